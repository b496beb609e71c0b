"""WPILib 2027, on Systemcore: how its names differ from 2026's."""

import functools
import re
import sys
from typing import Any

from frcsim_bridge.seasons import wpilib2026
from frcsim_bridge.seasons.interface import Controller, OriginName, StickLayout
from frcsim_bridge.wire import Mode

YEAR = 2027
TESTED_RELEASE = "2027.0.0a7"
DEMO = "swerve_2027"
TICKS_PER_MICROSECOND = 1000

# Over USB it is where ntcore looks, or else where RobotPy's installer does; the last is its own
# Wi-Fi. "robot.local" is left out, because every team's answers to it.
_OVER_USB = "172.26.0.1" if sys.platform == "win32" else "172.27.0.1"
CONTROLLER = Controller(
    "Systemcore",
    (_OVER_USB, "172.28.0.1", "172.30.0.1"),
    "systemcore",
    "systemcore",
    "sudo systemctl restart robot",
)

LIBRARIES = {
    "drive": "wpilib",
    "drivers": "wpilib_drivers",
    "estimator": "wpimath",
    "geometry": "wpimath",
    "hal": "hal",
    "hal_simulation": "hal.simulation",
    "interfaces": "wpilib",
    "kinematics": "wpimath",
    "ntcore": "ntcore",
    "plant": "wpimath",
    "simulation": "wpilib.simulation",
    "sync": "wpiutil.sync",
    "wpilib": "wpilib",
    "wpistruct": "wpiutil.wpistruct",
    "wpiutil": "wpiutil",
}

RENAMED = {
    "ChassisSpeeds": "ChassisVelocities",
    "DifferentialDriveWheelSpeeds": "DifferentialDriveWheelVelocities",
    "MecanumDriveWheelSpeeds": "MecanumDriveWheelVelocities",
    "SwerveModuleState": "SwerveModuleVelocity",
    "SwerveModuleVelocity.speed": "velocity",
    "toChassisSpeeds": "to_chassis_velocities",
    "toSwerveModuleStates": "to_swerve_module_velocities",
    "toWheelSpeeds": "to_wheel_velocities",
    **{
        f"DCMotor.{name}": name.lower()
        for name in ("R", "Kt", "Kv", "CIM", "NEO", "NEO550", "RS775_125")
    },
    "falcon500FOC": "falcon500_foc",
    "krakenX44FOC": "kraken_x44_foc",
    "krakenX60FOC": "kraken_x60_foc",
    "get5VRegulatedVoltage": "get_5v_regulated_voltage",
    "getCurrent3V3": "get_current_3v3",
    "trackWidth": "trackwidth",
    "MotorController.get": "get_throttle",
    "MotorController.set": "set_throttle",
    "TalonFX.get": "get_throttle",
    "TalonFX.set": "set_throttle",
    "getFPGATimestamp": "get_monotonic_timestamp",
    "getGameSpecificMessage": "get_game_data",
    "setGameSpecificMessage": "set_game_data",
    "getVInVoltage": "get_vin_voltage",
    "setVInVoltage": "set_vin_voltage",
    "isTest": "is_utility",
    "isTestEnabled": "is_utility_enabled",
    "testExit": "utility_exit",
    "testInit": "utility_init",
    "testPeriodic": "utility_periodic",
    "_simulationInit": "simulation_init",
    "_simulationPeriodic": "simulation_periodic",
    "kRoboRIO2": "SYSTEMCORE",
    "EncodingType.k1X": "X1",
    "EncodingType.k2X": "X2",
    "EncodingType.k4X": "X4",
    "kLogCritical": "CRITICAL",
    "kLogInfo": "INFO",
    "kNetModeStarting": "STARTING",
    "startClient4": "start_client",
    "createEvent": "make_event",
}

ABSENT = {
    *("ADIS16448_IMU", "ADIS16448_IMUSim", "ADIS16470_IMU", "ADIS16470_IMUSim"),
    *("ADXL345_SPI", "ADXL362", "ADXL362Sim", "ADXRS450_Gyro", "ADXRS450_GyroSim"),
    *("AnalogGyro", "AnalogGyroSim", "AnalogOutput", "AnalogOutputSim"),
    *("AnalogTrigger", "AnalogTriggerOutput", "AnalogTriggerSim"),
    *("BuiltInAccelerometer", "BuiltInAccelerometerSim", "Counter", "DigitalGlitchFilter"),
    *("DSControlWord", "Relay", "RelaySim", "SPI", "Servo", "SynchronousInterrupt"),
    *("SmartDashboard", "Ultrasonic", "UltrasonicSim"),
    *("Encoder.getPeriod", "Encoder.setMaxPeriod", "Encoder.setMinRate"),
    *("DriverStation.getBatteryVoltage", "SparkClosedLoopController.setReference"),
    *("PS4Controller", "PS5Controller", "StadiaController"),
}

TO_ROBOT_SPEEDS = "to_robot_relative"
ONLY_ONE_PORT: Any = ""  # no announcement by mDNS

TEST_MODE = "Utility"
NO_GAME_MESSAGE: str | None = None
FIRST_BUTTON = 0
_GAMEPAD: StickLayout = {
    "axes": ["leftX", "leftY", "rightX", "rightY", "leftTrigger", "rightTrigger"],
    "buttons": [
        *("south", "east", "west", "north", "back", "home", "start", "leftStick", "rightStick"),
        *("leftBumper", "rightBumper", "up", "down", "left", "right"),
        *[""] * 5,  # a browser has no names for the paddles
        "touchpad",
    ],
}
# Every make of gamepad has the same numbers, except to the classes for 2026's Driver Station.
STICK_LAYOUTS: dict[str, StickLayout] = {
    "Xbox": _GAMEPAD,
    "PlayStation": _GAMEPAD,
    **{f"NiDs {make}": layout for make, layout in wpilib2026.STICK_LAYOUTS.items()},
}
POV_BITS = {0: 1, 45: 3, 90: 2, 135: 6, 180: 4, 225: 12, 270: 8, 315: 9}

DPAD_BUTTONS = {0: 11, 180: 12, 270: 13, 90: 14}  # a gamepad's button for each way, by degrees
MODE_SHIFT = 56  # An OpMode's id holds its robot mode in the two bits above its name's hash.
SPARK_DEFAULTS = {"closedLoop.PositionWrappingMaxInput": 1.0}  # A loop always wraps at one turn.
BUSES = (*(f"can_s{number}" for number in range(5)), *(f"can_d{number}" for number in range(20)))
SERVO_PULSES = wpilib2026.SERVO_PULSES
HALSIM_MODES = {
    Mode.AUTONOMOUS: {">robotMode": 1},
    Mode.TELEOP: {">robotMode": 2},
    Mode.TEST: {">robotMode": 3},
}
HAS_OPMODES = True

CHOOSER_TYPE = "Selectable"
CHOOSER_ADVICE = "Pass a Selectable to tunables.publish, or publish autonomous OpModes."
DASHBOARD_TABLES: tuple[str, ...] = ("/Tunables/", "/Telemetry/")

# A word starts at a capital after a small letter, or at the last capital of an abbreviation.
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


@functools.cache
def spell(name: str) -> str:
    """`getFPGAIndex` is `get_fpga_index`, `kLeftX` is `LEFT_X`, and a class keeps its name."""
    if name[:1].isupper():
        return name
    words = _WORD_START.sub("_", name)
    return words[2:].upper() if re.match("k[A-Z][A-Za-z]", name) else words.lower()


def pov_bits(degrees: int) -> int:
    """Of the nearest of the eight directions, or 0 for the center, which is −1."""
    return 0 if degrees < 0 else POV_BITS[round(degrees / 45) % 8 * 45]


def dpad_buttons(degrees: int) -> int:
    """The bits of the buttons that a gamepad's POV presses, since that is its D-pad."""
    pov = pov_bits(degrees)
    return sum(1 << button for way, button in DPAD_BUTTONS.items() if pov & POV_BITS[way])


def origin(release: str) -> OriginName:
    """The alphas keep 2026's. RobotPy writes "2027.0.0a7", and Gradle "2027.0.0-alpha-7"."""
    return "corner" if re.match(r"2027[\d.]*(a\d|-alpha)", release) else "center"


def _on_dashboard(name: str, table: str) -> str:
    return re.sub("^/SmartDashboard/", table, name)


def topics_to_read(name: str) -> list[str]:
    """A tunable that confirms what it is sent shows that under "value"."""
    tunable = _on_dashboard(name, "/Tunables/")
    if not tunable.startswith("/Tunables/"):
        return []
    found = [_on_dashboard(name, "/Telemetry/"), tunable, f"{tunable}/value"]
    if (chooser := tunable.removesuffix("/active")) != tunable:
        found += [f"{chooser}/selected/value", f"{chooser}/default"]
    return found


def topics_to_write(name: str) -> dict[str, str]:
    tunable = _on_dashboard(name, "/Tunables/")
    if not tunable.startswith("/Tunables/"):
        return {}
    return {tunable: tunable, f"{tunable}/value": f"{tunable}/tune"}
