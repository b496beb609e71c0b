"""Mechanisms from frcsim.toml, on a real chassis, against WPILib and closed forms."""

import math

import numpy as np
import pytest
from wpilib.simulation import DCMotorSim, ElevatorSim, FlywheelSim, SingleJointedArmSim
from wpimath.system.plant import DCMotor, LinearSystemId

from frcsim_py import World
from support import LOSSLESS, TANK, G, Rig, changed, rotation_of

NEO = DCMotor.NEO(1)
DRIVEN = {"name": "it", "motor": "NEO", "motors": ["pwm:4"], **LOSSLESS}


def rig_with(*mechanisms, **sections):
    """Four rigid wheels that stay put, since WPILib's mechanisms stand on the ground."""
    drive = {"wheels": 4, "friction": 100, "wheel_stiffness": 1e9}
    return Rig(changed(TANK, mechanism=list(mechanisms), **{"drive": drive} | sections))


def worst_error(rig, peer, states, volts):
    """Relative to each state's largest value, over a list of volts held for 20 ms each."""
    link, ours, theirs = rig.mechanisms["it"], [], []
    for value in volts:
        rig.duty(value / 12, 4)
        rig.run(0.02)
        peer.setInputVoltage(value)
        for _ in range(20):
            peer.update(0.001)
        ours.append((link.coordinate, link.speed)[-len(states) :])
        theirs.append([state() for state in states])
    return (np.abs(np.subtract(ours, theirs)).max(axis=0) / np.abs(theirs).max(axis=0)).max()


def test_flywheel_matches_flywheel_sim(within):
    rig = rig_with(DRIVEN | {"type": "flywheel", "gearing": 1.5, "inertia": 0.004})
    peer = FlywheelSim(LinearSystemId.flywheelSystem(NEO, 0.004, 1.5), NEO)
    error = worst_error(rig, peer, [peer.getAngularVelocity], [10] * 75 + [-4] * 75)
    within("Flywheel against `FlywheelSim`", error, 0.005)


def test_elevator_matches_elevator_sim(within):
    elevator = {
        "type": "elevator",
        "gearing": 10,
        "drum_radius": 0.0254,
        "mass": 6,
        "range": [0, 3],
    }
    rig = rig_with(DRIVEN | elevator, chassis={"mass": 200})  # or the reversal would make it hop
    peer = ElevatorSim(NEO, 10, 6, 0.0254, 0, 3, True, 0)
    error = worst_error(rig, peer, [peer.getPosition, peer.getVelocity], [8] * 60 + [-3] * 40)
    within("Elevator against `ElevatorSim`", error, 0.005)


def test_arm_matches_single_jointed_arm_sim(within):
    rig = rig_with(
        DRIVEN | {"type": "arm", "gearing": 60, "length": 0.7, "mass": 4, "range": [-1, 4]}
    )
    peer = SingleJointedArmSim(NEO, 60, 4 * 0.7**2 / 3, 0.7, -1, 4, True, -1)
    error = worst_error(rig, peer, [peer.getAngle, peer.getVelocity], [4] * 60 + [-2] * 50)
    within("Arm against `SingleJointedArmSim`", error, 0.005)


@pytest.mark.parametrize("inertia", [1e-4, 0.004, 0.1, 10])
def test_motor_step_is_exact_however_stiff(inertia, within):
    kraken, world = DCMotor.krakenX60(1), World()
    link = world.add_link(None, armature=inertia)
    world.add_dc_motor(link, kraken, world.add_battery(), gearing=21.4).duty = 0.5
    peer = DCMotorSim(LinearSystemId.DCMotorSystem(kraken, inertia, 21.4), kraken)
    peer.setInputVoltage(6)
    for _ in range(20):
        world.step()
        peer.update(0.005)
        errors = (
            link.coordinate / peer.getAngularPosition(),
            link.speed / peer.getAngularVelocity(),
        )
        within(
            "Motor against `DCMotorSim`, stiff or not", np.abs(np.subtract(errors, 1)).max(), 1e-9
        )


def test_canted_cascade_accelerates_as_its_equivalent_mass():
    elevator = {"name": "it", "type": "elevator", "mass": 4, "range": [0, 2], "start": 1.5}
    rig = rig_with(
        elevator | {"stages": 3, "stage_mass": 2, "cant": "20 deg", "spring": {"force": 20}}
    )
    rig.run(0.4)
    weight, mass = (4 + 2 / 3 + 4 / 3) * G * math.cos(math.radians(20)), 4 + 2 / 9 + 8 / 9
    link = rig.mechanisms["it"]
    assert link.speed == pytest.approx(0.4 * (20 - weight) / mass, rel=0.003)
    assert link.position[0] == pytest.approx(
        link.coordinate * math.sin(math.radians(20)), abs=0.003
    )
    assert rig.world["it stage 2"].coordinate == pytest.approx(link.coordinate * 2 / 3)


def test_cascade_travels_its_stages_times_the_drum():
    encoder = {"device": "encoder:0", "pulses_per_rev": 1}
    elevator = {"type": "elevator", "gearing": 10, "drum_radius": 0.02, "mass": 2, "range": [0, 2]}
    rig = rig_with(DRIVEN | elevator | {"stages": 2, "encoder": encoder})
    rig.duty(0.5, 4)
    rig.run(0.5)
    drum = rig.mechanisms["it"].coordinate / (2 * 0.02)
    assert drum > 5
    assert (rig.read("encoder:0")["angle"], rig.read("pwm:4")["angle"]) == pytest.approx(
        (drum, 10 * drum)
    )


def test_hard_stops_hold_a_stalled_motor_and_press_the_switches():
    switches = [
        {"device": "dio:0", "at": "low"},
        {"device": "dio:1", "at": "high", "normally_closed": True},
    ]
    arm = {"type": "arm", "gearing": 20, "length": 0.3, "mass": 1, "range": [0, 1]}
    rig = rig_with(DRIVEN | arm | {"limit_switches": switches})
    link = rig.mechanisms["it"]
    for duty, end, level in ((0.3, 1, True), (-0.3, 0, False)):
        rig.duty(duty, 4)
        for _ in range(200):
            rig.world.step()
            assert 0 <= link.coordinate <= 1
        assert (link.coordinate, link.speed) == pytest.approx((end, 0), abs=1e-7)
        assert rig.read("pwm:4")["current"] == pytest.approx(duty * NEO.stallCurrent)
        assert rig.read("dio:0") == rig.read("dio:1") == {"level": level}


@pytest.mark.parametrize(("friction", "holds"), [(1.02, True), (0.98, False)])
def test_friction_holds_an_arm_only_above_its_weight(friction, holds):
    arm = {"name": "it", "type": "arm", "length": 1, "mass": 2, "friction": friction * G}
    rig = rig_with(arm)
    rig.run(2)
    assert (abs(rig.mechanisms["it"].coordinate) < 0.01) == holds
    rig.world.gravity = (0, 0, -1.04 * G)  # Now its weight is above both.
    rig.run(2)
    assert abs(rig.mechanisms["it"].coordinate) > 0.01


def test_spring_rests_where_it_balances_gravity():
    spring = {"torque": 1, "stiffness": 30, "rest": 0.5}
    rig = rig_with(
        {"name": "it", "type": "arm", "length": 1, "mass": 2, "spring": spring, "damping": 5}
    )
    rig.run(5)
    angle = rig.mechanisms["it"].coordinate
    assert 1 - 30 * (angle - 0.5) == pytest.approx(G * math.cos(angle), rel=1e-3)


def test_gearbox_loses_its_share_both_ways():
    """Lifting, the motor must give weight/η. Overhauled, it brakes with only weight/(2 − η)."""
    elevator = {"type": "elevator", "gearing": 10, "drum_radius": 0.02, "mass": 8, "range": [0, 4]}
    rig = rig_with(DRIVEN | elevator | {"efficiency": 0.8})
    for duty, share in ((0.5, 1 / 0.8), (0, 1 / 1.2)):
        rig.duty(duty, 4)
        rig.run(1)
        assert rig.read("pwm:4")["current"] * NEO.Kt * 10 / 0.02 == pytest.approx(
            8 * G * share, rel=1e-3
        )


@pytest.mark.parametrize("kinematic", [False, True])
def test_only_a_driven_turret_turns_the_chassis_back(kinematic):
    turret = DRIVEN | {
        "type": "turret",
        "gearing": 30,
        "mass": 5,
        "inertia": 0.4,
        "kinematic": kinematic,
    }
    rig = rig_with(turret, chassis={"inertia": 4}, drive={"wheel_friction": 0})
    rig.duty(0.3, 4)
    rig.run(1)
    speed = rig.mechanisms["it"].speed
    assert speed == pytest.approx(0.3 * 12 * NEO.Kv / 30, rel=1e-3)
    expected = 0 if kinematic else -speed * 0.4 / 4
    assert rig.robot.chassis.angular_velocity[2] == pytest.approx(expected, abs=1e-4)


def test_servo_slews_at_its_rated_speed_and_stops_without_pulses():
    servo = {"device": "pwm:9", "speed": "90 deg/s"}
    rig = rig_with({"name": "it", "type": "turret", "range": [0, "180 deg"], "servo": servo})
    for command, seconds, degrees in (((1, 0.75), 1, 90), ((0, 0.75), 1, 90), ((1, 0.75), 2, 135)):
        rig.ports["pwm:9"].command(command)
        rig.run(seconds)
        assert math.degrees(rig.mechanisms["it"].coordinate) == pytest.approx(degrees)


@pytest.mark.parametrize(("mass", "lifts"), [(11, True), (13, False)])
def test_cylinder_lifts_up_to_pressure_times_area(mass, lifts):
    cylinder = {
        "name": "it",
        "type": "pneumatic",
        "bore": "3/4 in",
        "range": [0, 0.1],
        "mass": mass,
    }
    rig = rig_with(
        cylinder | {"extend": "pcm:0", "retract": "pcm:1", "rotation": [0, "-90 deg", 0]}
    )
    link, force = rig.mechanisms["it"], 60 * 4.4482216 * math.pi * 0.375**2
    rig.ports["pcm:0"].command([1])
    rig.ports["pcm:0"].command([0])  # a double solenoid stays switched
    rig.run(0.8)
    assert link.speed == pytest.approx(max(0, 1 - mass * G / force), abs=1e-3)
    rig.run(2)
    assert link.coordinate == pytest.approx(0.1 if lifts else 0, abs=1e-6)
    rig.world.gravity = (0, 0, -G / 2)  # Now it can lift both.
    rig.run(1)
    assert link.coordinate == pytest.approx(0.1, abs=1e-6)
    rig.ports["pcm:1"].command([1])
    rig.run(1)
    assert link.coordinate == pytest.approx(0, abs=1e-6)


def test_mechanisms_ride_on_each_other_in_any_order_in_the_file():
    ideal = {"kinematic": True}
    rig = rig_with(
        ideal | {"name": "wrist", "type": "wrist", "mount": "arm", "length": 0.2, "start": -0.5},
        ideal | {"name": "arm", "type": "arm", "mount": "lift", "length": 0.6, "start": 0.5},
        ideal | {"name": "lift", "type": "elevator", "mount": "turret", "range": [0.7, 1]},
        ideal | {"name": "turret", "type": "turret", "position": [0.1, 0, 0.2], "start": "90 deg"},
    )
    wrist = rig.mechanisms["wrist"]
    expected = (0.1, 0.6 * math.cos(0.5), 0.9 + 0.6 * math.sin(0.5))
    assert wrist.position == pytest.approx(expected)
    assert rotation_of(wrist).apply((1, 0, 0)) == pytest.approx((0, 1, 0), abs=1e-12)


@pytest.mark.parametrize(
    "shape", [None, {"type": "sphere", "radius": 0.05, "position": [0.8, 0, 0]}]
)
def test_a_mechanism_collides_only_with_a_shape(shape):
    arm = {"name": "it", "type": "arm", "length": 0.8, "mass": 1, "position": [0.3, 0, 0.45]}
    rig = rig_with(arm | {"damping": 1} | ({"shape": shape} if shape else {}))
    rig.run(4)
    expected = -math.asin(0.4 / 0.8) if shape else -math.pi / 2
    assert rig.mechanisms["it"].coordinate == pytest.approx(expected, abs=0.005)


def largest_tilt(height, acceleration):
    """The floor's own wheels pull the robot, at a steady acceleration, with its elevator locked."""
    elevator = {"name": "it", "type": "elevator", "mass": 20, "range": [0, 1.6], "friction": 5000}
    drive = LOSSLESS | {
        "wheels": 4,
        "wheel_friction": 2,
        "wheel_inertia": 0,
        "gearing": 3,
        "motor": "krakenX60",
    }
    elevator |= {"position": [0, 0, 0.2], "start": height}
    rig = rig_with(elevator, chassis={"clearance": 0.1}, drive=drive)
    kraken, tilt = DCMotor.krakenX60(1), 0
    for step in range(300):
        current = min(1, step / 60) * 50 * acceleration * 0.0762 / (4 * 3 * kraken.Kt)
        rig.duty((current * kraken.R + rig.read("pwm:0")["speed"] / kraken.Kv) / 12, 0, 1, 2, 3)
        rig.world.step()
        tilt = max(tilt, rotation_of(rig.robot.chassis).magnitude())
    return tilt


def test_tall_robot_tips_at_the_closed_form_and_a_low_one_does_not(within):
    center = (30 * 0.18 + 20 * 1.8) / 50
    closed_form = G * 0.3 / center
    low, high = 0.8 * closed_form, 1.2 * closed_form
    for _ in range(8):
        middle = (low + high) / 2
        low, high = (low, middle) if largest_tilt(1.6, middle) > 0.2 else (middle, high)
    within("Tipping acceleration against g·d/h", abs(high / closed_form - 1), 0.05)
    assert largest_tilt(0, 1.5 * closed_form) < 0.01
