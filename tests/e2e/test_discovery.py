"""`frcsim init` and `frcsim check`, on programs whose hardware we know."""

import json
import math
import re

import pytest

from frcsim_py.robot.driven_joints import joints_of
from frcsim_py.robot.model import load_model
from support import ROBOTS, TANK_TOML, frcsim, run_json, write_project
from vendor_support import change_corners, copy_robot


def init(project, folder):
    path = folder / "found.toml"
    result = frcsim("init", project, "--output", path)
    assert result.returncode == 0, result.stderr
    return load_model(path), path, result


def wiring(model):
    """Each drive device's joint, sign, zero in turns, and pulses."""
    found = {}
    for joint in joints_of(model):
        if joint.job != "mechanism":
            found |= {name: (joint.label, sign) for name, sign in joint.motors().items()}
            for name, encoder in joint.encoders().items():
                zero = round(encoder.offset / math.tau % 1, 3) % 1
                found[name] = (joint.label, encoder.inverted, zero, encoder.pulses_per_rev)
    return found


def check(project):
    result = frcsim("check", project, "--json")
    report = json.loads(result.stdout)
    assert result.returncode == (1 if report["faults"] else 0) and report["ok"] == (
        not report["faults"]
    )
    return {(each["code"], each["subject"]) for each in report["faults"] + report["warnings"]}


@pytest.mark.parametrize(
    "name",
    ["rev_swerve", "ctre_swerve", "swerve", "tank"],
)
def test_init_finds_the_hardware_that_each_example_was_written_for(name, tmp_path):
    true = load_model(ROBOTS / name / "frcsim.toml")
    found, path, result = init(ROBOTS / name, tmp_path)
    assert wiring(found) == wiring(true)
    assert found.gyro == true.gyro
    assert found.drive.wheel_diameter == pytest.approx(true.drive.wheel_diameter)
    assert [j.position for j in joints_of(found)] == [
        joint.position and pytest.approx(joint.position) for joint in joints_of(true)
    ]
    if name.endswith("_swerve"):
        for key in ("gearing", "steer_gearing", "coupling"):
            assert getattr(found.drive, key) == pytest.approx(getattr(true.drive, key), rel=1e-4)
        assert (found.drive.motor, found.drive.steer_motor) == (
            true.drive.motor,
            true.drive.steer_motor,
        )
    if name == "swerve":  # Its own loop holds its flywheel's speed, and its feeder waits for that.
        assert [each.name for each in found.mechanism] == [
            f"shooter {each.name}" for each in true.mechanism
        ]
        assert found.intake[0].roller.mechanism == "shooter intake"
        assert found.mechanism[2].encoder == true.mechanism[2].encoder
        assert int(re.search(r"scored (\d+)", result.stdout)[1]) >= 4
    lines = path.read_text(encoding="utf-8").splitlines()
    assert all(re.search("UNVERIFIED|INFERRED|GUESS", line) for line in lines if "inverted" in line)
    assert "warning" not in result.stderr  # so `check` passes with what `init` wrote


SEEDED_SWERVE = """
import math, rev, wpilib
from wpimath.geometry import Rotation2d, Translation2d
from wpimath.kinematics import ChassisSpeeds, SwerveDrive4Kinematics
class Module:
    def __init__(self, number):
        brushless = rev.SparkMax.MotorType.kBrushless
        self.drive, self.steer = rev.SparkMax(20 - number, brushless), rev.SparkMax(number + 1, brushless)
        config = rev.SparkMaxConfig().inverted(True)
        config.encoder.positionConversionFactor(math.tau / 12.8)
        config.closedLoop.P(0.5).positionWrappingEnabled(True).positionWrappingInputRange(0, math.tau)
        self.steer.configure(config, rev.ResetMode.kResetSafeParameters, rev.PersistMode.kNoPersistParameters)
        self.absolute = wpilib.DutyCycleEncoder(3 - number)
        self.steer.getEncoder().setPosition(math.tau * (0.1 * (number + 1) - self.absolute.get()))
    def run(self, state):
        state.optimize(Rotation2d(self.steer.getEncoder().getPosition()))
        self.drive.set(state.speed / 4)
        self.steer.getClosedLoopController().setSetpoint(state.angle.radians(), rev.SparkMax.ControlType.kPosition)
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        corners = [Translation2d(x, y) for x in (-0.3, 0.3) for y in (0.25, -0.25)]
        self.kinematics, self.stick = SwerveDrive4Kinematics(*corners), wpilib.XboxController(0)
        self.modules = [Module(number) for number in range(4)]
        self.intake, self.flap = wpilib.Spark(3), wpilib.Servo(4)
    def teleopPeriodic(self):
        speeds = ChassisSpeeds(-4 * self.stick.getLeftY(), -4 * self.stick.getLeftX(), 5 * self.stick.getRightX())
        for module, state in zip(self.modules, self.kinematics.toSwerveModuleStates(speeds)):
            module.run(state)
        self.intake.set(self.stick.getLeftY())
"""


def test_init_finds_encoders_that_are_read_only_at_boot_in_a_swerve_with_no_odometry(tmp_path):
    found, path, result = init(write_project(tmp_path, SEEDED_SWERVE), tmp_path)
    assert found.drive.steer_gearing == pytest.approx(12.8)
    assert wiring(found)["dio:3"] == ("the back left steering", True, 0.1, None)
    assert wiring(found)["dio:0"] == ("the front right steering", True, 0.4, None)
    assert [(each.name, str(each.motors[0].device)) for each in found.mechanism] == [
        ("intake", "pwm:3")
    ]
    assert "pushing stick 0:4 left turns right" in result.stderr
    summary = run_json(tmp_path, "--model", path, "--teleop", 1, "--stick", "0:0=-0.4")
    assert summary["pose"]["y"] > 5 and summary["pose"]["x"] == pytest.approx(2, abs=0.1)


DRIVE_STYLES = {
    "tank.tankDrive(-pad.getLeftY(), -pad.getRightY())": "differential",
    "tank.curvatureDrive(-pad.getLeftY(), -pad.getRightX(), False)": "differential",
    "tank.arcadeDrive(pad.getRightTriggerAxis() - pad.getLeftTriggerAxis(), -pad.getLeftX())": "differential",
    "mecanum.driveCartesian(-pad.getLeftY(), pad.getLeftX(), pad.getRightX())": "mecanum",
}


@pytest.mark.parametrize(("call", "kind"), DRIVE_STYLES.items())
def test_init_finds_a_drive_from_the_sticks(call, kind, tmp_path):
    code = f"""
import wpilib, wpilib.drive
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.motors = fl, bl, fr, br = [wpilib.Spark(channel) for channel in (3, 0, 2, 1)]
        fr.setInverted(True), br.setInverted({kind == "mecanum"})
        self.pad, self.operator, self.arm = wpilib.XboxController(0), wpilib.Joystick(1), wpilib.Spark(7)
        if {kind == "mecanum"}:
            self.drive = wpilib.drive.MecanumDrive(fl, bl, fr, br)
        else:
            fl.addFollower(bl), fr.addFollower(br)
            self.drive = wpilib.drive.DifferentialDrive(fl, fr)
    def teleopPeriodic(self):
        pad, tank, mecanum = self.pad, self.drive, self.drive
        {call}
        self.arm.set(self.operator.getY())
"""
    found = init(write_project(tmp_path, code), tmp_path)[0]
    corners = ("front left", "back left", "front right", "back right")
    labels = [
        f"the {c} wheel" if kind == "mecanum" else f"the {c.split()[1]} wheels" for c in corners
    ]
    signs = (False, False, True, True)
    assert found.drive.type == kind
    assert wiring(found) == {
        f"pwm:{n}": pair
        for n, pair in zip((3, 0, 2, 1), zip(labels, signs, strict=True), strict=True)
    }
    assert [str(each.motors[0].device) for each in found.mechanism] == ["pwm:7"]


def test_with_no_odometry_encoders_are_placed_by_their_names(tmp_path):
    code = """
        def robotInit(self):
            self.motors, self.stick = [wpilib.Spark(0), wpilib.Spark(1)], wpilib.Joystick(0)
            self.left_arm_encoder = wpilib.Encoder(4, 5)
            self.leftEncoder = wpilib.Encoder(0, 1)
            self.right_drive_encoder = wpilib.Encoder(2, 3, True)
            self.leftEncoder.setDistancePerPulse(6 * 3.14159265 / 360)
        def teleopPeriodic(self):
            for motor, side in zip(self.motors, (1, -1)):
                motor.set(-self.stick.getY() + side * self.stick.getX())
    """
    found, path, _ = init(write_project(tmp_path, code), tmp_path)
    assert wiring(found)["encoder:0"] == ("the left wheels", False, 0, 360)
    assert wiring(found)["encoder:2"][:2] == ("the right wheels", True)
    assert "# encoder:4  left_arm_encoder" in path.read_text(encoding="utf-8")


def test_a_program_with_no_drivetrain_still_gets_a_model_that_runs(tmp_path):
    code = """
        def robotInit(self):
            self.shooter = wpilib.Spark(5)
        def autonomousPeriodic(self):
            self.shooter.set(0.5)
    """
    (tmp_path / "deploy/pathplanner").mkdir(parents=True)
    (tmp_path / "deploy/pathplanner/settings.json").write_text('{"driveGearing": 6.2}', "utf-8")
    _, path, result = init(write_project(tmp_path, code), tmp_path)
    assert "[drive.not-found]" in result.stderr and "file.disagrees" not in result.stderr
    assert "can't move until you fill in [drive]" in result.stdout
    assert (
        run_json(tmp_path, "--model", path, "--auto", 1)["mechanisms"]["shooter"]["velocity"] > 100
    )


def test_a_drive_that_no_stick_steers_goes_by_its_motors_names(tmp_path):
    code = """
        def robotInit(self):
            self.right_motor = wpilib.Spark(0)
            self.left_motor = wpilib.Spark(1)
            self.stick = wpilib.Joystick(0)
        def teleopPeriodic(self):
            self.left_motor.set(-self.stick.getY())
            self.right_motor.set(self.stick.getY())
    """
    found, _, _ = init(write_project(tmp_path, code), tmp_path)
    assert wiring(found) == {
        "pwm:1": ("the left wheels", False),
        "pwm:0": ("the right wheels", True),
    }


def test_a_swerve_whose_two_ideas_of_an_angle_differ_is_told_so(tmp_path):
    code = """
        def robotInit(self):
            from wpimath import geometry, kinematics
            self.turn, self.position = geometry.Rotation2d, kinematics.SwerveModulePosition
            corners = [geometry.Translation2d(x, y) for x in (0.3, -0.3) for y in (0.3, -0.3)]
            self.kinematics, self.speeds = kinematics.SwerveDrive4Kinematics(*corners), kinematics.ChassisSpeeds(1, 0, 0)
            self.odometry = kinematics.SwerveDrive4Odometry(self.kinematics, self.turn(), (self.position(),) * 4)
            self.motors = [wpilib.Spark(channel) for channel in range(8)]
        def teleopPeriodic(self):
            self.odometry.update(self.turn(), (self.position(0, self.turn(-0.7)),) * 4)
            for index, state in enumerate(self.kinematics.toSwerveModuleStates(self.speeds)):
                state.optimize(self.turn(0.7))
                self.motors[index].set(state.speed / 4)
                self.motors[index + 4].set((state.angle - self.turn(0.7)).radians())
    """
    _, _, result = init(write_project(tmp_path, code), tmp_path)
    assert "not the one that it gives its odometry" in result.stderr


def test_init_never_overwrites_and_leaves_nothing_when_the_code_fails(tmp_path):
    project = write_project(tmp_path, "def robotInit(self):\n    raise KeyError('ours')")
    assert frcsim("init", project, "--merge").returncode == 1
    assert (project / "frcsim.toml").read_text(encoding="utf-8") == TANK_TOML
    (project / "frcsim.toml").unlink()
    result = frcsim("init", project)
    assert result.returncode == 1 and "KeyError: 'ours'" in result.stderr
    assert [path.name for path in project.iterdir()] == ["robot.py"]


def test_check_passes_the_rev_example():
    assert check(ROBOTS / "rev_swerve") == set()


def test_check_names_each_flipped_sign_of_a_rev_swerve(tmp_path):
    gyro = ("drivetrain.py", "-self._gyro.getAngle()", "self._gyro.getAngle()")
    project = copy_robot("rev_swerve", tmp_path / "robot", gyro)
    flips = [{"drive_inverted": True}, {"steer_inverted": True}, {"encoder_inverted": False}]
    change_corners(project, [*flips, {"zero_offset": 0.7}])
    assert check(project) == {
        ("motor.backwards", "sparkmax:1"),
        ("motor.backwards", "sparkmax:4"),
        ("sensor.backwards", "spark_absolute:6"),
        ("sensor.offset", "spark_absolute:8"),
        ("gyro.backwards", "navx:4"),
    }


def test_check_names_flipped_signs_wrong_ids_and_stale_files_of_a_ctre_swerve(tmp_path):
    project = copy_robot("ctre_swerve", tmp_path / "robot")
    flips = [{"drive_inverted": True}, {"steer_inverted": False}, {"encoder_inverted": True}]
    change_corners(project, [*flips, {"encoder_id": 15}])
    (project / "deploy" / "pathplanner").mkdir(parents=True)
    settings = {"driveGearing": 5.36, "driveWheelRadius": 0.0508}
    (project / "deploy" / "pathplanner" / "settings.json").write_text(json.dumps(settings))
    assert check(project) == {
        ("motor.backwards", "talonfx:1"),
        ("motor.backwards", "talonfx:4"),
        ("sensor.backwards", "cancoder:13"),
        ("device.not-in-code", "cancoder:14"),
        ("device.not-in-model", "cancoder:15"),
        ("file.disagrees", "deploy/pathplanner/settings.json"),
    }


FIGHTING = """
import math, rev, wpilib
from wpimath.kinematics import DifferentialDriveOdometry
def spark(number, setup=lambda config: None):
    made, config = rev.SparkMax(number, rev.SparkMax.MotorType.kBrushless), rev.SparkMaxConfig()
    setup(config)
    made.configure(config, rev.ResetMode.kResetSafeParameters, rev.PersistMode.kNoPersistParameters)
    return made
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.left, self.right = spark(1), spark(3, lambda c: c.inverted(True))
        self.followers = spark(2, lambda c: c.follow(1, True)), spark(4, lambda c: c.follow(3))
        self.arm = spark(5, lambda c: c.closedLoop.setFeedbackSensor(rev.FeedbackSensor.kAbsoluteEncoder).P(1))
        self.arm_follower, self.rollers = spark(6, lambda c: c.follow(5)), [wpilib.Spark(n) for n in range(4)]
        self.stick, self.gyro = wpilib.Joystick(0), wpilib.AnalogGyro(0)
        self.odometry = DifferentialDriveOdometry(self.gyro.getRotation2d(), 0, 0)
    def teleopPeriodic(self):
        self.left.set(-self.stick.getY() + self.stick.getX()), self.right.set(-self.stick.getY() - self.stick.getX())
        for roller in self.rollers:
            roller.set(self.stick.getRawButton(7))
        left, right = (m.getEncoder().getPosition() * math.pi * 0.1524 for m in (self.left, self.right))
        self.odometry.update(self.gyro.getRotation2d(), left / 10.71, -right / 8.45)
"""
FIGHTING_MODEL = TANK_TOML.replace('"pwm:0"', '"sparkmax:1", "sparkmax:2"').replace(
    '["pwm:1"]', '["sparkmax:3", "sparkmax:4"], inverted = true'
) + "".join(
    f'[[mechanism]]\nname = "{name}"\ntype = "roller"\nmotor = "NEO"\nmotors = ["{first}", '
    f'{{ device = "{second}", inverted = {opposed} }}]\n{extra}\n'
    for name, first, second, opposed, extra in [
        (
            "arm",
            "sparkmax:5",
            "sparkmax:6",
            "true",
            'encoder = { device = "spark_absolute:5", inverted = true }',
        ),
        ("opposed", "pwm:0", "pwm:1", "true", ""),
        ("alike", "pwm:2", "pwm:3", "false", ""),
    ]
)


def test_check_finds_fighting_motors_backwards_sensors_and_wrong_scales(tmp_path):
    assert check(write_project(tmp_path, FIGHTING, FIGHTING_MODEL)) == {
        ("motor.fighting", "sparkmax:2"),
        ("odometry.scale", "sparkmax:1"),
        ("sensor.backwards", "sparkmax:3"),
        ("motor.fighting", "sparkmax:6"),
        ("sensor.backwards", "spark_absolute:5"),
        ("motor.fighting", "pwm:1"),
        ("device.not-in-model", "analog_gyro:0"),
    }
