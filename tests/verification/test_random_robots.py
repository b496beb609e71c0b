"""Random valid robots under random commands, NaN and infinity among them, in a small pen."""

import itertools
import math
import random

import numpy as np
import pytest

from frcsim_py.physics.controller import SETTINGS
from frcsim_py.physics.scene import BOX, ONLY_BALLS
from support import G, Rig

MOTORS = ("CIM", "NEO", "NEO550", "neoVortex", "krakenX60", "falcon500FOC", "vex775Pro", "bag")
WILD = (math.nan, math.inf, -math.inf, 1e308, -1e308, 1e-320)
PEN = 3.0  # m from the middle to each wall, beyond the longest reach at the start
GAINS = ("proportional", "integral_gain", "derivative", "velocity_volts", "cruise_velocity")


def random_model(chance):
    between, numbers = chance.uniform, itertools.count()

    def spread(low, high):
        return math.exp(between(math.log(low), math.log(high)))

    def shaft():
        kind, number = chance.choice(["pwm", "talonfx", "sparkmax"]), next(numbers)
        return {"motors": [f"{kind}:{number}"], "inverted": chance.random() < 0.2}

    length, width = between(0.5, 1), between(0.5, 1)
    drive = {
        "type": chance.choice(["differential", "mecanum", "swerve"]),
        "motor": chance.choice(MOTORS),
        "gearing": spread(3, 20),
        "wheel_diameter": between(0.07, 0.2),
        "wheel_friction": between(0.4, 2),
        "neutral": chance.choice(["brake", "coast"]),
    }
    if drive["type"] == "swerve":
        corners = itertools.product((length / 3, -length / 3), (width / 3, -width / 3))
        drive |= {"steer_motor": chance.choice(MOTORS), "steer_gearing": spread(10, 50)}
        drive["module"] = [{"position": at, "drive": shaft(), "steer": shaft()} for at in corners]
    else:
        sides = ("left", "right")
        if drive["type"] == "mecanum":
            sides = [f"{end}_{side}" for end in ("front", "back") for side in sides]
        drive |= {"track_width": 0.7 * width, "wheelbase": 0.7 * length}
        drive |= {side: shaft() for side in sides}
    mechanisms, mounts, height = [], ["chassis"], between(0.2, 1)
    for number in range(chance.randrange(5)):
        kind = chance.choice(["arm", "elevator", "turret", "flywheel"])
        table = {"name": f"part {number}", "type": kind, "mount": chance.choice(mounts), **shaft()}
        table |= {"motor": chance.choice(MOTORS), "mass": spread(0.2, 8), "gearing": spread(3, 150)}
        if table["mount"] == "chassis":
            table["position"] = [between(-0.2, 0.2), between(-0.2, 0.2), height + 0.1]
        table |= {
            "arm": {"length": between(0.1, 0.6), "range": [0, between(0.5, 3)]},
            "elevator": {"range": [0, between(0.1, 1)], "cant": between(0, 1)},
            "turret": {"range": chance.choice([None, [0, 4]])},
            "flywheel": {"gearing": spread(0.5, 4)},
        }[kind]
        if kind != "flywheel":
            mounts.append(table["name"])
            table["shape"] = chance.choice([None, {"size": [0.1, 0.15, 0.1]}])
        mechanisms.append(table)
    mass = between(15, 40) + sum(table["mass"] for table in mechanisms)
    return {
        "format": 1,
        "chassis": {"mass": mass, "size": [length, width, height]},
        "battery": {"voltage": between(11, 13.5), "resistance": between(0, 0.03)},
        "drive": drive,
        "mechanism": mechanisms,
    }


def random_settings(chance, name):
    wild = {key: chance.choice([*WILD, 0, -1]) for key in chance.sample(SETTINGS, 2)}
    wild |= {key: chance.random() < 0.5 for key in ("replans", "winds_up")}
    if unit := chance.choice([None, None, "duty", "volts", "amps"]):
        wild = {"output_unit": unit, "output_low": -200, "output_high": 200, "jerk": 50} | wild
    return {"sensor": name} | {gain: 10 ** chance.uniform(-3, 2) for gain in GAINS} | wild


def random_commands(chance, harness):
    numbers = []
    for port in harness.ports:
        push = chance.choice([-1, 1, 1, chance.uniform(-1, 1)])
        numbers += {
            "motor": [push],
            "voltage_motor": [12 * push, chance.randint(-1, 1)],
            "onboard_motor": [chance.randrange(8), 12 * push, chance.uniform(-2, 2)],
        }[port.spec.role]
    return [chance.choice(WILD) if chance.random() < 0.1 else number for number in numbers]


def rotor_speeds(scene):
    speeds, column = scene.joints.column("speed"), scene.motors.column
    own, coupled = speeds[column("joint")], speeds[column("coupled_joint")]
    return column("ratio") * own + column("coupled_ratio") * coupled


def energy_of(rig):
    """Of the bodies, the wheels, the rotors, and the treads that the floor squeezes."""
    scene = rig.world.store.scene
    rig.world.store.placed(scene.bodies.length - 1)
    rotation, mass, spin = map(scene.bodies.column, ("rotation", "mass", "angular_velocity"))
    arm = np.einsum("nij,nj->ni", rotation, scene.bodies.column("center"))
    velocity = scene.bodies.column("velocity") + np.cross(spin, arm)
    own_spin = np.einsum("nji,nj->ni", rotation, spin)
    own_speed = scene.joints.column("speed") * (scene.joints.column("leader") < 0)
    shape = scene.shapes.column
    upright = np.sqrt(np.maximum(1 - rotation[shape("body"), 2, 1] ** 2, 0))
    squeeze = shape("radius") * upright - scene.bodies.column("position")[shape("body"), 2]
    return (
        mass @ ((velocity**2).sum(axis=1) / 2 + G * (scene.bodies.column("position") + arm)[:, 2])
        + np.einsum("ni,nij,nj", own_spin, scene.bodies.column("inertia"), own_spin) / 2
        + scene.joints.column("armature") @ own_speed**2 / 2
        + shape("stiffness") @ np.maximum(squeeze, 0) ** 2 / 2
        + scene.motors.column("rotor_inertia") @ rotor_speeds(scene) ** 2 / 2
    )


def depth_in_walls(scene):
    bodies, shape = scene.bodies.column, scene.shapes.column
    boxes = (shape("kind") == BOX) & (shape("touches") != ONLY_BALLS)
    rotation = bodies("rotation")[shape("body")[boxes]]
    centers = bodies("position")[shape("body")[boxes]]
    centers = centers + np.einsum("nij,nj->ni", rotation, shape("offset")[boxes])
    reach = np.einsum("nij,nj->ni", np.abs(rotation), shape("size")[boxes])
    return max((np.abs(centers) + reach)[:, :2].max() - PEN, (reach - centers)[:, 2].max())


@pytest.mark.filterwarnings("ignore::frcsim_py.RotationLimitWarning")
@pytest.mark.parametrize("first_seed", range(0, 200, 20))
def test_no_state_breaks_no_energy_appears_and_nothing_leaves(first_seed, within):
    for seed in range(first_seed, first_seed + 20):
        chance = random.Random(seed)
        rig = Rig(random_model(chance), start=(0, 0, chance.uniform(-3, 3)))
        for normal in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)):
            rig.world.add_wall(np.multiply(normal, -PEN), normal)
        scene, harness = rig.world.store.scene, rig.robot.harness
        harness.configure({name: random_settings(chance, name) for name in rig.ports})
        rig.robot.chassis.position += (0, 0, chance.choice([0, 0.3]))
        rig.robot.chassis.velocity = (chance.uniform(-7, 7), chance.uniform(-7, 7), 0)
        budget = most = energy_of(rig)
        gained = depth = 0.0
        start = rig.robot.chassis.position.copy()
        for step in range(500):
            if step % 60 == 0:
                harness.command(random_commands(chance, harness))
            before = rotor_speeds(scene)
            rig.world.step()
            # The motors' work, at the speed within the step that makes it most.
            torque = scene.motors.column("torque_constant") * scene.motors.column("current")
            budget += np.maximum(torque * before, torque * rotor_speeds(scene)).sum() * 0.005
            if step % 10 == 0:
                energy = energy_of(rig)
                most = max(most, energy)
                gained, depth = (
                    max(gained, (energy - budget) / most),
                    max(depth, depth_in_walls(scene)),
                )
                budget = min(budget, energy)  # what has been lost can't come back
                assert np.isfinite([energy, *harness.read()]).all(), seed
        assert np.linalg.norm(rig.robot.chassis.position - start) > 0.01, seed
        within("Random robots: energy beyond the motors' work, over the most held", gained, 1e-3)
        within("Random robots: depth in a wall or the floor, m", depth, 0.002)
