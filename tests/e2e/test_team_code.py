"""A team's own simulation, its real-robot path, its starting pose and its missing libraries."""

import math

import pytest

from support import TANK_TOML, frcsim, reports, run_json, write_project

SENSED_TANK = (
    TANK_TOML.replace(
        '["pwm:0"] }', '["pwm:0"], encoder = { device = "encoder:0", pulses_per_rev = 100 } }'
    ).replace('"pwm:1"', '"sparkmax:1"')
    + '[gyro]\ndevice = "adxrs450"\n'
)
MEDDLING = """
import json, rev, wpilib, wpilib.simulation as sim
from wpimath.system.plant import DCMotor
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.left, self.gyro = wpilib.Spark(0), wpilib.ADXRS450_Gyro()
        self.right = rev.SparkMax(1, rev.SparkMax.MotorType.kBrushless)
        self.ours, self.theirs = wpilib.Encoder(0, 1), wpilib.Encoder(2, 3)
    def _simulationPeriodic(self):
        sim.EncoderSim(self.ours).setCount(9999), sim.EncoderSim(self.theirs).setCount(42)
        sim.ADXRS450_GyroSim(self.gyro).setAngle(90)
        sim.SimDeviceSim("Gyro:ADXRS450", 0).getDouble("angle_x").set(90)
        sim.RoboRioSim.setVInVoltage(3)
        spark = rev.SparkMaxSim(self.right, DCMotor.NEO(1))
        spark.iterate(5000, 12, 0.02), spark.getRelativeEncoderSim().setPosition(9999)
        self.right.getEncoder().setPosition(9999)
        values = [self.ours.get(), self.right.getEncoder().getPosition(), self.gyro.getAngle()]
        print("REPORT", json.dumps([*values, self.theirs.get(), wpilib.RobotController.getBatteryVoltage()]))
"""


def test_a_teams_simulation_is_silenced_only_on_the_models_devices(tmp_path):
    (tmp_path / "physics.py").write_text("raise SystemExit")
    summary = run_json(write_project(tmp_path, MEDDLING, SENSED_TANK), "--auto", 0.2)
    assert reports(summary)[-1] == pytest.approx([0, 0, 0, 42, 12.6], abs=1e-3)
    assert summary["silenced"] == {
        "physics.py": "",
        "encoder:0": "robot.py:10",
        "adxrs450:0": "robot.py:11",
        "battery": "robot.py:13",
        "sparkmax:1": "robot.py:15",
    }
    assert "Silenced the code's own simulation: encoder:0 (robot.py:10)." in summary["printed"]


TWO_PATHS = """
import commands2, wpilib
from wpimath.geometry import Pose2d, Rotation2d
from wpimath.kinematics import DifferentialDriveOdometry
class Drive(commands2.Subsystem):
    def __init__(self):
        super().__init__()
        self.odometry = DifferentialDriveOdometry(Rotation2d(), 0, 0)
        self.motors = [wpilib.Spark(0), wpilib.Spark(1)] if wpilib.RobotBase.isReal() else []
    def simulationPeriodic(self):
        self.odometry.resetPose(Pose2d(5, 5, 0))
class Robot(commands2.TimedCommandRobot):
    def robotInit(self):
        self.drive, self.stick = Drive(), wpilib.Joystick(0)
    def _simulationInit(self):
        assert self.isSimulation()
    def teleopPeriodic(self):
        for motor, side in zip(self.drive.motors, (1, -1)):
            motor.set(-self.stick.getY() + side * self.stick.getX())
"""


def test_what_cant_be_silenced_is_named_and_init_switches_it_off(tmp_path):
    flags = ("--teleop", 1, "--stick", "0:1=-0.5")
    summary = run_json(write_project(tmp_path, TWO_PATHS), *flags)
    warnings = {warning.split()[0]: warning for warning in summary["warnings"]}
    assert "real_robot = true" in warnings["[code.no-motors]"]
    assert "robot.py:11" in warnings["[code.edits-odometry]"]

    (tmp_path / "frcsim.toml").unlink()
    assert frcsim("init", tmp_path).returncode == 0
    summary = run_json(tmp_path, *flags)
    assert summary["warnings"] == [] and summary["pose"]["x"] > 3


RESETS = """
import json, wpilib
from wpimath.estimator import DifferentialDrivePoseEstimator
from wpimath.geometry import Pose2d
from wpimath.kinematics import DifferentialDriveKinematics
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.gyro, self.loops = wpilib.ADIS16470_IMU(), 0
        self.motors = [wpilib.Spark(0), wpilib.Spark(1)]
        start = Pose2d(9, 1, 3)
        self.pose = DifferentialDrivePoseEstimator(DifferentialDriveKinematics(0.5), start.rotation(), 0, 0, start)
        self.pose.resetPose(start)
    def autonomousPeriodic(self):
        self.loops += 1
        for motor in self.motors:
            motor.set(SPEED)
        if self.loops == 20:
            self.pose.resetPosition(Pose2d().rotation(), 0, 0, pose=Pose2d(*FIRST))
        if self.loops == 25:
            self.pose.resetPose(Pose2d(12, 2, 0))
        print("REPORT", json.dumps(self.gyro.getAngle()))
"""


def run_resets(folder, *flags, first=(6, 5, 2), speed=0):
    code = f"FIRST, SPEED = {first}, {speed}\n{RESETS}"
    summary = run_json(
        write_project(folder, code, TANK_TOML + '[gyro]\ndevice = "adis16470"'), *flags
    )
    return summary, [summary["pose"][name] for name in ("x", "y", "yaw")]


def test_only_the_first_reset_in_autonomous_places_the_robot(tmp_path):
    summary, pose = run_resets(tmp_path, "--auto", 1)
    assert pose == pytest.approx([6, 5, 2], abs=1e-3)
    assert reports(summary)[-1] == pytest.approx(0, abs=0.01)  # the gyro felt nothing


def test_start_wins_over_the_codes_pose(tmp_path):
    assert run_resets(tmp_path, "--auto", 1, "--start", "3,3,0")[1] == pytest.approx(
        [3, 3, 0], abs=1e-3
    )


def test_a_robot_that_has_set_off_is_not_moved(tmp_path):
    x, y, _ = run_resets(tmp_path, "--auto", 1, speed=0.3)[1]
    assert 2.5 < x < 4 and y == pytest.approx(4, abs=0.01)


def test_a_reset_into_a_wall_is_refused_with_a_warning(tmp_path):
    summary, pose = run_resets(tmp_path, "--auto", 1, first=(0, 0, 0))
    assert pose == pytest.approx([2, 4, 0], abs=1e-3)
    assert summary["warnings"][0].startswith("[start.not-used] robot.py:19")


def test_teleop_from_a_heading_that_the_code_doesnt_expect_is_pointed_out(tmp_path):
    summary, pose = run_resets(tmp_path, "--teleop", 0.1)
    assert pose == pytest.approx([2, 4, 0], abs=1e-3)
    assert f'--start "2,4,{math.degrees(3):.0f}"' in summary["warnings"][0]


def test_a_missing_vendor_library_gives_the_install_command(tmp_path):
    code = "import sys, wpilib\nsys.modules['rev'] = None\nimport rev\nclass Robot(wpilib.TimedRobot): ..."
    result = frcsim("run", write_project(tmp_path, code), "--field", "open")
    assert result.returncode == 2
    assert "-m pip install robotpy-rev" in result.stderr
