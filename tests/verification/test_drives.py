import math

import numpy as np
import pytest
from wpilib.simulation import DifferentialDrivetrainSim
from wpimath.geometry import Translation2d
from wpimath.kinematics import ChassisSpeeds, MecanumDriveKinematics, SwerveDrive4Kinematics
from wpimath.system.plant import DCMotor

from support import LOSSLESS, TANK, G, Rig, changed, rotation_of

CIM = DCMotor.CIM(1)
CORNERS = [(0.3, 0.28), (0.3, -0.28), (-0.3, 0.28), (-0.3, -0.28)]
MECANUM = changed(
    TANK,
    drive={"type": "mecanum", "left": None, "right": None}
    | {
        name: {"motors": [f"pwm:{channel}"]}
        for channel, name in enumerate(("front_left", "front_right", "back_left", "back_right"))
    },
)


def swerve(angles=(0, 0, 0, 0), kinematic=False, **drive):
    modules = [
        {
            "position": corner,
            "drive": {"motors": [f"pwm:{index}"]},
            "steer": {"motors": [f"pwm:{index + 4}"], "start": angle, "kinematic": kinematic},
        }
        for index, (corner, angle) in enumerate(zip(CORNERS, angles, strict=True))
    ]
    removed = dict.fromkeys(("left", "right", "track_width", "wheelbase"))
    own = {"type": "swerve", "steer_motor": "NEO", "steer_gearing": 20, "module": modules}
    return changed(TANK, drive=removed | own | drive)


@pytest.mark.parametrize("wheels", [4, 6])
def test_four_volt_step_matches_differential_drivetrain_sim(wheels, within):
    rig = Rig(changed(TANK, drive=LOSSLESS | {"wheels": wheels}))
    peer = DifferentialDrivetrainSim(DCMotor.CIM(2), 8.45, 5, 50, 0.0762, 0.56)
    rig.duty(4 / 12, 0, 1, 2, 3)
    peer.setInputs(4, 4)
    ours, theirs = [], []
    for _ in range(100):
        rig.run(0.02)
        peer.update(0.02)
        ours.append((rig.robot.placement()[0][0], rig.robot.chassis.velocity[0]))
        theirs.append((peer.getPose().x, peer.getLeftVelocity()))
    error = np.abs(np.subtract(ours, theirs)).max(axis=0) / theirs[-1]
    within("Tank's 4 V step against `DifferentialDrivetrainSim`", error.max(), 0.02)


@pytest.mark.parametrize("table", [TANK, swerve()], ids=["tank", "swerve"])
def test_on_ice_acceleration_is_mu_g_and_the_wheels_spin(table, within):
    rig = Rig(table, friction=0.2)
    rig.duty(1, 0, 1, 2, 3)
    rig.run(1)
    speed = rig.robot.chassis_speeds()[0]
    within("Acceleration on a slippery floor against μg", abs(speed / (0.2 * G) - 1), 0.05)
    assert rig.read("pwm:0")["angle"] / 8.45 * 0.0762 > 2 * rig.robot.placement()[0][0]


def test_robot_starts_at_rest_on_the_floor():
    for table in (TANK, MECANUM, swerve()):
        rig = Rig(table, start=(3, 2, 1))
        rig.run(1)
        assert rig.robot.placement()[0] == pytest.approx((3, 2, 0), abs=2e-5)
        assert rotation_of(rig.robot.chassis).as_rotvec() == pytest.approx((0, 0, 1), abs=1e-5)
        rig.robot.chassis.position += (0, 0, 0.01)  # It comes back to the same height.
        rig.run(1)
        assert rig.robot.placement()[0][2] == pytest.approx(0, abs=2e-5)


def test_drop_centre_rocks_back_by_its_drop_and_turns_more_easily():
    rig = Rig(changed(TANK, drive={"wheel_stiffness": 1e8}))
    rig.duty(1, 0, 1, 2, 3)
    rig.run(0.3)
    assert rotation_of(rig.robot.chassis).as_rotvec()[1] == pytest.approx(-0.003 / 0.3, rel=0.05)
    rates = []
    for wheels in (4, 6):
        rig = Rig(changed(TANK, drive={"wheels": wheels}))
        rig.duty(-0.5, 0, 1)
        rig.duty(0.5, 2, 3)
        rig.run(2)
        rates.append(rig.robot.chassis_speeds()[2])
    assert 0 < rates[0] < 0.7 * rates[1]


def test_free_speed_is_the_data_sheets():
    rig = Rig(changed(TANK, drive={"efficiency": 1}))
    rig.duty(1, 0, 1, 2, 3)
    rig.run(6)
    readings = rig.read("pwm:0")
    assert (readings["speed"], readings["current"]) == pytest.approx(
        (CIM.freeSpeed, CIM.freeCurrent), rel=1e-4
    )


def test_coasting_slows_by_friction_alone_and_braking_stops_it():
    for neutral in ("coast", "brake"):
        drive = {"neutral": neutral, "friction": 2, "rotor_inertia": 1e-4, "wheel_inertia": 1e-3}
        rig = Rig(changed(TANK, drive=drive))
        rig.duty(0.6, 0, 1, 2, 3)
        rig.run(2)
        speed = rig.robot.chassis_speeds()[0]
        rig.duty(0, 0, 1, 2, 3)
        rig.run(1)
        mass = 50 + (4 * 1e-4 * 8.45**2 + 6 * 1e-3) / 0.0762**2
        expected = speed - 2 * 2 / 0.0762 / mass if neutral == "coast" else 0
        assert rig.robot.chassis_speeds()[0] == pytest.approx(expected, abs=0.01)


SPEEDS = [(1, 0, 0), (0, 1, 0), (0, 0, 2), (0.8, -0.5, 0.4)]


@pytest.mark.parametrize("speeds", SPEEDS)
def test_mecanum_moves_as_wpimath_says(speeds, within):
    kinematics = MecanumDriveKinematics(*(Translation2d(*corner) for corner in CORNERS))
    wheels, rig = (
        kinematics.toWheelSpeeds(ChassisSpeeds(*speeds)),
        Rig(changed(MECANUM, drive=LOSSLESS)),
    )
    for channel, name in enumerate(("frontLeft", "frontRight", "rearLeft", "rearRight")):
        rig.duty(getattr(wheels, name) / 0.0762 * 8.45 / CIM.Kv / 12, channel)
    rig.run(2)
    actual = kinematics.toWheelSpeeds(ChassisSpeeds(*rig.robot.chassis_speeds()))
    true_speeds = (actual.frontLeft, actual.frontRight, actual.rearLeft, actual.rearRight)
    treads = [speed for speed, _ in rig.robot.wheel_states()]
    within(
        "Mecanum against wpimath's kinematics, m/s",
        np.abs(np.subtract(treads, true_speeds)).max(),
        0.01,
    )
    assert np.dot(rig.robot.chassis_speeds(), speeds) > 0.95 * np.dot(speeds, speeds)


@pytest.mark.parametrize("kinematic", [False, True])
@pytest.mark.parametrize("speeds", SPEEDS)
def test_swerve_moves_as_wpimath_says(speeds, kinematic, within):
    kinematics = SwerveDrive4Kinematics(*(Translation2d(*corner) for corner in CORNERS))
    states = kinematics.toSwerveModuleStates(ChassisSpeeds(*speeds))
    rig = Rig(swerve([state.angle.radians() for state in states], kinematic, **LOSSLESS))
    for channel, state in enumerate(states):
        rig.duty(state.speed / 0.0762 * 8.45 / CIM.Kv / 12, channel)
    rig.run(2)
    error = np.abs(np.subtract(rig.robot.chassis_speeds(), speeds)).max()
    within("Swerve against wpimath's kinematics, m/s and rad/s", error, 0.01)


def test_steering_turns_the_drive_motor_by_the_coupling():
    rig = Rig(swerve(coupling=3.5, neutral="coast", friction=1))
    rig.duty(0.2, 4)
    rig.run(0.5)
    steering = rig.read("pwm:4")["angle"] / 20
    assert steering > 2
    assert rig.read("pwm:0")["angle"] == pytest.approx(3.5 * steering, rel=1e-3)


def test_stalled_against_a_wall_the_battery_divides_as_resistors_do():
    battery = {"voltage": 12.6, "resistance": 0.02}
    rig = Rig(changed(TANK, battery=battery, drive={"wheels": 4}))
    rig.world.add_wall((0.5, 0, 0), (-1, 0, 0))
    rig.duty(0.3, 0, 1, 2, 3)
    rig.run(2)
    load = CIM.R / 4 / 0.3**2
    assert rig.robot.battery.voltage == pytest.approx(12.6 * load / (load + 0.02), rel=1e-4)
    assert rig.robot.placement()[0][0] == pytest.approx(0.5 - 0.425, abs=2e-3)


def test_brownout_cuts_the_outputs_until_the_voltage_recovers():
    rig = Rig(changed(TANK, battery={"voltage": 12, "resistance": 0.05}))
    rig.duty(1, 0, 1, 2, 3)
    rig.world.step()
    assert rig.robot.battery.browned_out and rig.robot.battery.voltage < 6.75
    rig.world.step()
    assert rig.read("pwm:0")["voltage"] == 0 and not rig.robot.battery.browned_out


def test_robot_parks_on_a_slope_and_its_gyro_feels_the_tilt():
    rig = Rig(changed(TANK, drive={"wheels": 4, "friction": 30}, gyro={"device": "adis16470"}))
    slope = math.radians(15)
    rig.world.gravity = (-G * math.sin(slope), 0, -G * math.cos(slope))
    rig.run(1)
    before = rig.robot.placement()[0]
    rig.run(5)
    assert rig.robot.placement()[0] == pytest.approx(before, abs=1e-4)
    felt = [rig.read("adis16470:0")[f"acceleration_{axis}"] for axis in "xyz"]
    assert felt == pytest.approx(-rig.world.gravity, abs=0.02)
    rig.world.gravity = (-G * math.sin(4 * slope), 0, -G * math.cos(4 * slope))  # too steep
    rig.run(1)
    assert rig.robot.placement()[0][0] < before[0] - 0.5
