"""`frcsim init` on the unusual drives that teams write."""

import math

import pytest

from frcsim_py.robot.model import load_model
from support import frcsim, run_json, write_project


def init(folder, code, *flags):
    project = write_project(folder, code)
    (project / "frcsim.toml").unlink()
    result = frcsim("init", project, *flags)
    assert result.returncode == 0, result.stderr
    return load_model(project / "frcsim.toml"), result.stdout + result.stderr


def wiring(model):
    return {
        tuple(module.position): (
            *(str(shaft.motors[0].device) for shaft in (module.drive, module.steer)),
            *(shaft.inverted for shaft in (module.drive, module.steer)),
        )
        for module in model.drive.module
    }


OWN_ARITHMETIC = """
import math, wpilib
from wpimath.geometry import Translation2d
{imports}
class Module:
    def __init__(self, number, place):
        self.number, self.place, self.wheel = number, place, wpilib.Spark(3 - number)
        self.wheel.setInverted(number == 1)
        {making}
    def run(self, speed, angle):
        {steering}
        self.wheel.set(speed)
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.pad, self.gyro = wpilib.XboxController(0), wpilib.AnalogGyro(0)
        corners = [Translation2d(x, y) for x in (-0.3, 0.3) for y in (0.25, -0.25)]
        self.modules = [Module(*each) for each in enumerate(corners)]
    def teleopPeriodic(self):
        wanted = Translation2d(-self.pad.getLeftY(), -self.pad.getLeftX()).rotateBy(-self.gyro.getRotation2d())
        turn, throttle = -self.pad.getRightX(), {throttle}
        for module in self.modules:
            x, y = wanted.x - turn * module.place.y, wanted.y + turn * module.place.x
            module.run(throttle * math.hypot(x, y), math.atan2(y, x))
"""


def test_own_arithmetic_with_encoders_that_count_clockwise(tmp_path):
    code = OWN_ARITHMETIC.format(
        imports="",
        making="self.steer, self.angle = wpilib.Spark(4 + number), wpilib.AnalogEncoder(1 + number % 3) if number < 3 else wpilib.DutyCycleEncoder(0)",
        steering="""error = math.remainder(angle - math.tau * (0.1 * self.number - self.angle.get()), math.tau)
        if abs(error) > math.pi / 2: speed, error = -speed, math.remainder(error, math.pi)
        self.steer.set(error * (-0.5 if self.number == 2 else 0.5))""",
        throttle="1",
    )
    model, said = init(tmp_path, code)
    assert "warning" not in said and not model.gyro.inverted
    found = wiring(model)
    for number, place in enumerate([(-0.3, 0.25), (-0.3, -0.25), (0.3, 0.25), (0.3, -0.25)]):
        encoder = next(m for m in model.drive.module if tuple(m.position) == place).steer.encoder
        # Half a turn of the module, with its wheel reversed, is the same robot.
        half_turns = encoder.offset / math.pi - 0.2 * number
        assert encoder.inverted and half_turns == pytest.approx(round(half_turns), abs=0.005)
        reversed_wheel = (number == 1) != bool(round(half_turns) % 2)
        assert found[place] == (
            f"pwm:{3 - number}",
            f"pwm:{4 + number}",
            reversed_wheel,
            number == 2,
        )


def test_gains_that_are_only_on_the_talons_and_a_trigger_for_a_throttle(tmp_path):
    code = OWN_ARITHMETIC.format(
        imports="from phoenix6 import controls, hardware",
        making="self.steer = hardware.TalonFX(number)",
        steering="self.steer.set_control(controls.PositionDutyCycle(angle / math.tau))",
        throttle="self.pad.getRightTriggerAxis()",
    )
    model, said = init(tmp_path, code, "--test")
    assert "warning" not in said and "--stick 0:3=1" in said
    assert "axes={1: -1, 3: 1.0})" in (tmp_path / "tests/test_simulation.py").read_text("utf-8")
    assert model.code.talon[0].sensor_to_mechanism_ratio == model.drive.steer_gearing
    held = ("--stick", "0:3=1", "--stick", "0:0=-0.4", "--stick", "0:1=-0.4")
    speeds = run_json(tmp_path, "--teleop", 1, *held)["speeds"]
    assert speeds["vx"] > 1 and speeds["vy"] == pytest.approx(speeds["vx"], rel=0.05)


WITH_KINEMATICS = """
import math, wpilib
from wpimath.geometry import Rotation2d, Translation2d
from wpimath.kinematics import ChassisSpeeds, SwerveDrive4Kinematics, SwerveDrive4Odometry, SwerveModulePosition
class Module:
    def __init__(self, number):
        self.wheel, self.steer = wpilib.Spark(number), wpilib.Spark(4 + number)
        self.pulse = wpilib.DutyCycle(wpilib.DigitalInput(number))
        self.travel = wpilib.Encoder(10 + 2 * number, 11 + 2 * number)
        self.travel.setDistancePerPulse(math.pi * 0.1016 / 2048)
    def angle(self):  # from 1 to 4096 µs in a turn
        return Rotation2d(self.pulse.getOutput() / max(self.pulse.getFrequency(), 1) / 4096e-6 * math.tau - 1)
    def position(self):
        return SwerveModulePosition(self.travel.getDistance(), -self.angle())
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.pad, self.gyro = wpilib.XboxController(0), wpilib.AnalogGyro(0)
        self.modules = [Module(number) for number in range(4)]
        self.kinematics = SwerveDrive4Kinematics(*(Translation2d(x, y) for x in (0.3, -0.3) for y in (0.3, -0.3)))
        self.odometry = SwerveDrive4Odometry(self.kinematics, Rotation2d(), [each.position() for each in self.modules])
    def teleopPeriodic(self):
        self.odometry.update(self.gyro.getRotation2d(), [each.position() for each in self.modules])
        sticks = -2 * self.pad.getLeftY(), {sign} * -2 * self.pad.getLeftX(), {sign} * -3 * self.pad.getRightX()
        wanted = ChassisSpeeds.fromFieldRelativeSpeeds(*sticks, self.gyro.getRotation2d() * {sign})
        for module, state in zip(self.modules, self.kinematics.toSwerveModuleStates(wanted)):
            state.optimize(module.angle())
            module.wheel.set(state.speed / 4)
            module.steer.set(0.5 * (state.angle - module.angle()).radians())
"""


def test_slow_encoders_in_code_that_steers_in_a_mirror(tmp_path):
    model, said = init(tmp_path, WITH_KINEMATICS.format(sign=-1))
    assert [line[:28] for line in said.splitlines() if "warning" in line] == [
        "warning: [steering.mirrored]"
    ]
    assert wiring(model)[0.3, -0.3] == ("pwm:0", "pwm:4", False, True)
    encoder = model.drive.module[0].steer.encoder
    assert (encoder.frequency, encoder.gearing, encoder.inverted) == (244, 1, True)
    assert encoder.offset == pytest.approx(1, abs=0.005)


def test_a_drive_whose_odometry_fails_its_test_drive_is_marked(tmp_path):
    model, said = init(tmp_path, WITH_KINEMATICS.format(sign=1))
    assert wiring(model)[0.3, 0.3] == ("pwm:0", "pwm:4", False, False)
    assert "[sensor.backwards]" in said and "[drive.unproven]" in said
    text = (tmp_path / "frcsim.toml").read_text("utf-8")
    assert "# DOUBTFUL: In a test drive with the stick to the left, its odometry went 1" in text
    assert all("DOUBTFUL" in line for line in text.splitlines() if line.startswith("steer.encoder"))


def test_a_tank_behind_a_button_whose_own_simulation_crashes(tmp_path):
    code = """
        def robotInit(self):
            self.pad, self.left, self.right = wpilib.XboxController(0), wpilib.Spark(0), wpilib.Spark(1)
            if self.isSimulation():
                import a_simulator_that_is_not_installed
        def teleopPeriodic(self):
            held = self.pad.getLeftBumperButton()
            self.left.set(held * (-self.pad.getLeftY() + self.pad.getRightX()))
            self.right.set(held * (self.pad.getLeftY() + self.pad.getRightX()))
    """
    model, said = init(tmp_path, code)
    assert model.code.real_robot and model.drive.right.inverted and not model.drive.left.inverted
    assert "--button 0:5" in said and "warning" not in said
    assert frcsim("init", tmp_path, "--test").returncode == 0  # as init has just advised
    assert "buttons=[5])" in (tmp_path / "tests/test_simulation.py").read_text("utf-8")


def test_routines_that_are_chosen_by_a_topic_and_a_switch(tmp_path):
    code = """
        def robotInit(self):
            import ntcore
            self.pad, self.left, self.right = wpilib.XboxController(0), wpilib.Spark(0), wpilib.Spark(1)
            self.index = ntcore.NetworkTableInstance.getDefault().getIntegerTopic("/auto/wanted").subscribe(0)
            self.auto_switch = wpilib.DigitalInput(3)
        def autonomousPeriodic(self):
            speed = (0, 0.5, -0.25)[self.index.get()] if self.auto_switch.get() else 1
            self.left.set(speed), self.right.set(speed)
        def teleopPeriodic(self):
            self.left.set(-self.pad.getLeftY() + self.pad.getRightX())
            self.right.set(-self.pad.getLeftY() - self.pad.getRightX())
    """
    model, said = init(tmp_path, code)
    names = ["switches open", "dio:3 closed", "auto/wanted=0", "auto/wanted=1", "auto/wanted=2"]
    assert [routine.name for routine in model.setup.routine] == names and names[4] in said
    runs = [run_json(tmp_path, "--auto", 1, "--auto-name", names[index]) for index in (1, 4)]
    assert runs[0]["speeds"]["vx"] > 2.5 and -1.3 < runs[1]["speeds"]["vx"] < -0.5


@pytest.mark.slow
def test_an_encoder_that_is_blended_into_the_rotors_angle_is_not_taken_to_be_geared(tmp_path):
    start, end = WITH_KINEMATICS.index("    def angle"), WITH_KINEMATICS.index("class Robot")
    code = (
        WITH_KINEMATICS[:start]
        + """
        self.steer, self.offset = rev.SparkMax(1 + number, rev.SparkMax.MotorType.kBrushless), None
    def angle(self):
        rotor = self.steer.getEncoder().getPosition() * math.tau / STEER_GEAR_RATIO
        seen = self.pulse.getOutput() * math.tau - 1 - rotor
        before = seen if self.offset is None else self.offset
        self.offset = before + 0.01 * math.remainder(seen - before, math.tau)
        return Rotation2d(rotor + self.offset)
    def position(self):
        return SwerveModulePosition(self.travel.getDistance(), self.angle())
"""
        + WITH_KINEMATICS[end:]
    )
    model, said = init(tmp_path, "import rev\nSTEER_GEAR_RATIO = 26" + code.format(sign=1))
    assert "warning" not in said and model.drive.steer_gearing == 26
    for module in model.drive.module:
        assert (module.steer.encoder.gearing, module.steer.encoder.inverted) == (1, False)
        assert module.steer.encoder.offset == pytest.approx(1, abs=0.01)
