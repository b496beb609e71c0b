"""What is particular to WPILib 2026's Java. `wpilib2027.py` has the same members."""

from collections.abc import Callable

from frcsim_bridge.events import JoystickState
from frcsim_bridge.java import hooks
from frcsim_bridge.java.alarms import Alarms
from frcsim_bridge.java.classes import named, wpilib
from frcsim_bridge.java.expressions import ARGUMENTS, THIS, USUAL, Java, argument
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.wire import JOYSTICK_BUTTONS, Mode


class Wpilib2026:
    ticks = 1  # of its clock, in a µs
    CLOCK = "getFPGATime"
    STATION = "DriverStation"
    RUMBLE = ("setJoystickOutputs", 2)  # the method, and the place of its left side's argument
    GAME_MESSAGE = "setGameSpecificMessage"
    REAL_RUNTIME = "kRoboRIO2"
    ONLY_ONE_PORT: object = 0  # no port for NetworkTables 3
    THROTTLE = "set"
    # The channels of an Encoder, in its method `initEncoder`.
    ENCODER_CHANNELS = (THIS["m_aSource"].getChannel(), THIS["m_bSource"].getChannel())
    POSE = "getPoseMeters"
    MODULE_STATE, TO_MODULES = "SwerveModuleState", "toSwerveModuleStates"
    SPEEDS, TO_ROBOT_SPEEDS = "ChassisSpeeds", "fromFieldRelativeSpeeds"
    SPEED_FIELDS = ("vxMetersPerSecond", "vyMetersPerSecond", "omegaRadiansPerSecond")
    MODULE_SPEED, TRACK_WIDTH, METERS = "speedMetersPerSecond", "trackWidthMeters", "Meters"
    SPARK_DEFAULTS: tuple[tuple[str, float], ...] = ()

    def install(self, alarms: Alarms, note_gamepad: Callable[[int], None]) -> None:
        notifiers = named("NotifierJNI")
        hooks.ask(notifiers, "initializeNotifier", alarms.create, changes=False)
        hooks.drop(notifiers, "updateNotifierAlarm", lambda given: alarms.set(*given), ARGUMENTS)
        hooks.drop(notifiers, "cancelNotifierAlarm", alarms.set, argument(0))
        hooks.ask(notifiers, "stopNotifier|cleanNotifier", alarms.destroy, argument(0))
        hooks.ask(notifiers, "waitForNotifierAlarm", alarms.wait, argument(0), USUAL)

    def stop_clock(self) -> None:
        simulator = wpilib("SimulatorJNI")
        jvm.do(wpilib("HAL").initialize(500, 0), simulator.pauseTiming(), simulator.restartTiming())

    def opmodes(self) -> dict[Mode, dict[str, int]]:
        return {}

    def set_mode(self, mode: Mode, opmode: int) -> None:
        station = wpilib("DriverStationDataJNI")
        jvm.do(station.setAutonomous(mode == Mode.AUTONOMOUS), station.setTest(mode == Mode.TEST))

    def set_joystick(self, port: int, joystick: JoystickState, is_gamepad: bool) -> None:
        station = wpilib("DriverStationDataJNI")
        jvm.do(
            station.setJoystickAxes(port, joystick["axes"]),
            station.setJoystickButtons(port, joystick["buttons"], JOYSTICK_BUTTONS),
            station.setJoystickPOVs(port, [joystick["pov"]]),
        )

    def pwm_speed(self, channel: int) -> Java:
        return wpilib("PWMDataJNI").getSpeed(channel)

    def servo_position(self, channel: int) -> Java | None:
        """None if the pulse's width is all that there is to go by."""
        return wpilib("PWMDataJNI").getPosition(channel)
