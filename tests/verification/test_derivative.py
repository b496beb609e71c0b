import math

import numpy as np
import pytest
from wpimath.system.plant import DCMotor

from frcsim_py import InputError, Sphere, World

MOTION = ("position", "orientation", "velocity", "angular_velocity")


def machine():
    """A tumbling body, chained kinematic motors, and a floating base with driven links."""
    world = World()
    top = world.add_body(2, (1, 2, 3), (1, 2, 3), (1, 2, 3, 4), (1, 0, 2), (3, 3, 3), name="top")
    world.add_resistance(top, np.eye(6) + 0.3, frame="body")
    top.force, top.torque = (1, 2, 3), (3, 1, 2)
    first = world.add_kinematic_motor(top, (0, 0, 0.1), (1, 1, 0), name="first")
    second = world.add_kinematic_motor(first, (0.4, 0, 0), name="second")
    first.speed, second.angle = 2.0, 0.3
    base = world.add_body(30, (2, 3, 4), angular_velocity=(0.5, 1, 0.2), name="base")
    lift = world.add_link(base, "slider", mass=3, inertia=0.1, limits=(-5, 5), name="lift")
    arm = world.add_link(
        lift, axis=(0, 1, 0), mass=2, inertia=0.05, center_of_mass=(0.3, 0, 0), name="arm"
    )
    arm.stiffness, arm.damping, arm.friction, arm.speed, lift.speed = 3, 0.2, 0.1, 1, 0.2
    battery = world.add_battery(12.6, 0.02)
    for link, gearing in ((lift, 300), (arm, 40)):
        settings = {"gearing": gearing, "rotor_inertia": 6e-5, "efficiency": 0.9}
        world.add_dc_motor(link, DCMotor.NEO(1), battery, **settings).duty = 0.4
    world["lift.motor"].brakes = False
    return world


OUTPUTS = [
    *((name, field) for name in ("top", "base", "arm") for field in MOTION),
    ("arm", "coordinate"),
    ("lift", "speed"),
    ("first", "angle"),
    ("battery", "voltage"),
    ("arm.motor", "current"),
]
INPUTS = [
    *(
        (name, field)
        for name in ("top", "base")
        for field in (*MOTION, "mass", "inertia", "torque")
    ),
    *(("arm", field) for field in ("coordinate", "speed", "mass", "center_of_mass", "effort")),
    *(("arm", field) for field in ("friction", "damping", "stiffness", "inertia")),
    *(("arm.motor", field) for field in ("duty", "gearing", "resistance", "efficiency")),
    *(("lift.motor", field) for field in ("torque_constant", "speed_constant", "rotor_inertia")),
    ("top", "force"),
    ("first", "speed"),
    ("second", "angle"),
    ("battery", "resistance"),
    ("battery", "open_voltage"),
    ("world", "gravity"),
]


def outputs_of(world):
    rotor = world["second"].rotor
    return [(world[name], field) for name, field in OUTPUTS] + [(rotor, field) for field in MOTION]


@pytest.mark.parametrize("steps", [1, 20])
@pytest.mark.parametrize(("name", "field"), INPUTS)
def test_agrees_with_central_differences(name, field, steps, within):
    def owner(world):
        return world if name == "world" else world[name]

    world = machine()
    exact = world.derivative(outputs_of(world), [(owner(world), field)], steps)
    value = np.array(0.3 if field == "angle" else getattr(owner(world), field))
    delta, columns = 1e-5 * (np.abs(value).max() or 1), []
    for nudge in np.eye(value.size).reshape(-1, *value.shape):
        ends = []
        for sign in (1, -1):
            world = machine()
            setattr(owner(world), field, value + sign * delta * (nudge + nudge.T) / 2)
            world.step(steps)
            ends.append(np.hstack([getattr(part, key) for part, key in outputs_of(world)]))
        columns.append((ends[0] - ends[1]) / (2 * delta))
    assert np.abs(exact).max() > 0 and np.abs(world["top"].position - (1, 2, 3)).max() > 0.005
    error = np.abs(exact - np.transpose(columns)).max() / max(1, np.abs(exact).max())
    within("Derivative against central differences", error, 1e-6)


def test_agrees_with_cases_derived_by_hand(within):
    h, m, r, force, v = 0.005, 2.0, 7.0, 3.0, 1.5
    world = World(h, gravity=(0, 0, 0))
    body = world.add_body(m, 1, velocity=(v, 0, 0))
    drag, body.force = world.add_resistance(body, r), (force, 0, 0)
    by = [(body, "velocity"), (body, "force"), (body, "mass"), (drag, "force_per_velocity")]
    row = world.derivative([(body, "velocity")], by)[0, [0, 3, 6, 7]]
    # v' = (m·v + h·F)/(m + h·r)
    total = m + h * r
    by_hand = [
        m / total,
        h / total,
        h * (r * v - force) / total**2,
        -h * (m * v + h * force) / total**2,
    ]
    within("Derivative against cases derived by hand", np.abs(row / by_hand - 1).max(), 1e-12)

    neo, inertia = DCMotor.NEO(1), 1e-4
    link = world.add_link(None, armature=inertia)
    motor = world.add_dc_motor(link, neo, world.add_battery(12))
    motor.duty = 0.5
    row = world.derivative(
        [(link, "speed")], [(link, "speed"), (motor, "duty"), (link, "armature")]
    )[0]
    # ω' = ω·e^−z + 12·duty·Kv·(1 − e^−z), with z = h·Kt/(Kv·R·J)
    z = h * neo.Kt / (neo.Kv * neo.R * inertia)
    by_hand = [
        math.exp(-z),
        -12 * neo.Kv * math.expm1(-z),
        -6 * neo.Kv * math.exp(-z) * z / inertia,
    ]
    within("Derivative against cases derived by hand", np.abs(row / by_hand - 1).max(), 1e-12)
    assert world.time == 0


def test_refuses_once_a_contact_acts():
    world = World()
    world.add_floor()
    ball = world.add_body(1, 1, (0, 0, 1))
    world.add_shape(ball, Sphere(0.1))
    quantities = [(ball, "position")], [(ball, "velocity")]
    assert world.derivative(*quantities, steps=40) == pytest.approx(0.2 * np.eye(3))
    with pytest.raises(InputError, match=r"derivative\.not-smooth"):
        world.derivative(*quantities, steps=100)
