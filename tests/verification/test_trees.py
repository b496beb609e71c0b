"""Links on a floating base, against MuJoCo and the conservation laws."""

import mujoco
import numpy as np
import pytest

from frcsim_py import World
from support import G, momentum_of, rotation_of

LENGTHS, MASSES = (0.6, 0.5, 0.3), (0.2, 1.0, 10.0)  # 50:1
AXES = ((0, -1, 0), (0, 0, 1), (0, -1, 0))


def mujoco_arm(stiffness, damping):
    bodies = ""
    for index in reversed(range(3)):
        length, mass = LENGTHS[index], MASSES[index]
        across = mass * length**2 / 12
        bodies = f"""<body pos="{LENGTHS[index - 1] if index else 0.1} 0 {0 if index else 0.3}">
            <joint axis="{" ".join(map(str, AXES[index]))}" stiffness="{stiffness}" damping="{damping}"/>
            <inertial pos="{length / 2} 0 0" mass="{mass}" diaginertia="{across / 9} {across} {across}"/>
            {bodies or f'<site pos="{length} 0 0"/>'}</body>"""
    return mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option timestep="0.0001" integrator="RK4" gravity="0 0 0"/>
        <worldbody><body><freejoint/><inertial pos="0 0 0" mass="50" diaginertia="3 4 5"/>
        {bodies}</body></worldbody></mujoco>""")


def add_arm(world, mount, stiffness=0, damping=0):
    links = []
    for index, (length, mass, axis) in enumerate(zip(LENGTHS, MASSES, AXES, strict=True)):
        across = mass * length**2 / 12
        mount = world.add_link(
            mount,
            position=(LENGTHS[index - 1], 0, 0) if index else (0.1, 0, 0.3),
            axis=axis,
            mass=mass,
            inertia=(across / 9, across, across),
            center_of_mass=(length / 2, 0, 0),
        )
        mount.stiffness, mount.damping = stiffness, damping
        links.append(mount)
    return links


def tip_of(link):
    return link.position + rotation_of(link).apply((LENGTHS[2], 0, 0))


@pytest.mark.parametrize(("stiffness", "damping"), [(3000, 30), (200, 2)])
def test_arm_on_a_floating_pushed_chassis_matches_mujoco(stiffness, damping, within):
    model = mujoco_arm(stiffness, damping)
    data, world = mujoco.MjData(model), World(gravity=(0, 0, 0))
    chassis = world.add_body(50, (3, 4, 5))
    links = add_arm(world, chassis, stiffness, damping)
    chassis.force, chassis.torque = (200, 100, 150), (2, -15, 8)
    data.xfrc_applied[1] = *chassis.force, *chassis.torque
    worst = 0
    for _ in range(100):
        world.step(4)
        mujoco.mj_step(model, data, 200)
        mujoco.mj_kinematics(model, data)
        worst = max(worst, np.linalg.norm(tip_of(links[2]) - data.site_xpos[0]))
    assert rotation_of(chassis).magnitude() > 0.5
    within("50:1 three-link arm on a floating chassis: tip against MuJoCo, m", worst, 0.005)


def test_sagging_arm_on_an_accelerating_cart_matches_mujoco(within):
    model = mujoco_arm(3000, 30)
    model.opt.gravity[2] = -G
    model.body_mass[1], model.body_inertia[1] = 1e7, 1e7  # as if on rails
    data, world = mujoco.MjData(model), World()
    mujoco.mj_setConst(model, data)
    data.xfrc_applied[1, :3] = 3e7, 4e7, G * 1e7
    cart = world.add_link(None, "slider", axis=(3, 4, 0), mass=1e7)
    cart.effort = 5e7
    links, worst = add_arm(world, cart, 3000, 30), 0
    for _ in range(100):
        world.step(4)
        mujoco.mj_step(model, data, 200)
        mujoco.mj_kinematics(model, data)
        worst = max(worst, np.linalg.norm(tip_of(links[2]) - data.site_xpos[0]))
    assert tip_of(links[2])[2] < 0.3 - 0.04
    within("The same arm sagging on an accelerating cart, m", worst, 0.005)


def totals(parts):
    """Energy, and linear and angular momentum."""
    energy, linear, angular = 0, np.zeros(3), np.zeros(3)
    for part in parts:
        arm = rotation_of(part).apply(getattr(part, "center_of_mass", np.zeros(3)))
        velocity = part.velocity + np.cross(part.angular_velocity, arm)
        energy += (part.mass * velocity @ velocity + momentum_of(part) @ part.angular_velocity) / 2
        linear += part.mass * velocity
        angular += momentum_of(part) + part.mass * np.cross(part.position + arm, velocity)
    return energy, linear, angular


def test_free_tree_keeps_its_energy_and_momentum(within):
    world = World(gravity=(0, 0, 0))
    chassis = world.add_body(50, (3, 4, 5), velocity=(0.3, 0, 0), angular_velocity=(1, 0.5, 1))
    slide = world.add_link(chassis, "slider", (0, 0.2, 0), mass=3, inertia=0.1)
    arm = world.add_link(slide, axis=(1, 1, 0), mass=2, inertia=0.05, center_of_mass=(0, 0, 0.3))
    arm.speed, slide.speed = 3, 0.2

    def center_of_mass():
        arms_center = arm.position + rotation_of(arm).apply(arm.center_of_mass)
        return (50 * chassis.position + 3 * slide.position + 2 * arms_center) / 55

    before, start = totals([chassis, slide, arm]), center_of_mass()
    world.step(600)
    after = totals([chassis, slide, arm])
    errors = [np.linalg.norm(b - a) / np.linalg.norm(a) for a, b in zip(before, after, strict=True)]
    within("Free tree over 3 s: energy and momenta", max(errors), 1e-3)
    assert center_of_mass() - start == pytest.approx(3 * before[1] / 55, abs=1e-3)


def test_pendulum_link_keeps_its_energy_for_a_minute(within):
    world = World()
    link = world.add_link(None, axis=(0, -1, 0), mass=1, center_of_mass=(0.5, 0, 0))
    world.step(11_600)
    lowest = min(world.step() or link.coordinate for _ in range(400))  # over a period of 1.7 s
    assert lowest == pytest.approx(-np.pi, abs=0.01)
    energy = 0.25 * link.speed**2 / 2 + G * 0.5 * np.sin(link.coordinate)
    within("Pendulum link after 60 s: energy", abs(energy) / (G * 0.5), 1e-3)


def test_flywheel_at_full_speed_is_stable_and_warns_of_nothing():
    world = World(gravity=(0, 0, 0))
    body = world.add_body(5, (0.1, 0.2, 0.3))
    wheel = world.add_link(body, "spinner", mass=1, inertia=(0.002, 0.002, 0.004))
    wheel.effort = 1.0
    world.step(600)
    assert wheel.angular_velocity[2] == pytest.approx(3 / 0.004)
    assert body.angular_velocity == pytest.approx((0, 0, -3 / 0.3))
    assert world.warnings == []


@pytest.mark.parametrize("height", [0.5, 0.505, 0.51])
def test_a_falling_slider_lands_on_its_stop_and_never_passes_it(height):
    world = World()
    link = world.add_link(None, "slider", axis=(0, 0, 1), mass=2, inertia=1, limits=(0, 1))
    link.coordinate = height
    heights = np.array([world.step() or link.coordinate for _ in range(100)])
    falling = height + world.gravity[2] * (world.step_size * np.arange(1, 101)) ** 2 / 2
    assert heights == pytest.approx(np.maximum(falling, 0), abs=1e-9)


def test_friction_holds_a_chain_of_arms_without_creep():
    """The sweeps of one step can't find these loads alone, so each step starts from the last's."""
    world, links = World(), [None]
    rod = {"mass": 2, "inertia": 0.03, "center_of_mass": (0.2, 0, 0)}
    for _ in range(3):
        links.append(world.add_link(links[-1], "hinge", (0.4, 0, 0), (0, 1, 0), **rod))
        links[-1].friction = 40  # N·m; the first bears 35
    world.step(200)
    before = [link.coordinate for link in links[1:]]
    world.step(400)
    assert [link.coordinate for link in links[1:]] == pytest.approx(before, abs=1e-9)
    links[1].friction = 30
    world.step(100)
    assert links[1].coordinate > 0.1
