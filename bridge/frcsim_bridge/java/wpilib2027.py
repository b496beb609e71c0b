"""What is particular to WPILib 2027's Java."""

from collections.abc import Callable
from typing import Any

from frcsim_bridge.clock.alarm_table import FIRST_HANDLE
from frcsim_bridge.events import JoystickState
from frcsim_bridge.java import hooks
from frcsim_bridge.java.alarms import Alarms
from frcsim_bridge.java.classes import named, wpilib
from frcsim_bridge.java.expressions import (
    ARGUMENTS,
    ITEM,
    ORIGINAL,
    THIS,
    USUAL,
    Java,
    argument,
    each,
)
from frcsim_bridge.java.hooks import Wait
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.turns import turns
from frcsim_bridge.java.wpilib2026 import Wpilib2026
from frcsim_bridge.seasons.wpilib2027 import (
    HALSIM_MODES,
    MODE_SHIFT,
    SPARK_DEFAULTS,
    dpad_buttons,
    pov_bits,
)
from frcsim_bridge.wire import JOYSTICK_BUTTONS, Mode

MODES = {mode: message[">robotMode"] for mode, message in HALSIM_MODES.items()}
# The classes that read the D-pad as four buttons.
GAMEPADS = (
    "Gamepad XboxController DualSenseController DualSenseEdgeController DualShock4Controller "
    "GameCubeController LogitechF310Controller SteamController Switch2GCController "
    "Switch2ProController SwitchN64Controller SwitchProController"
)


class Wpilib2027(Wpilib2026):
    CLOCK = "getMonotonicTime"
    STATION = "DriverStationBackend"
    RUMBLE = ("setJoystickRumble", 1)
    GAME_MESSAGE = "setGameData"
    REAL_RUNTIME = "SYSTEMCORE"
    ONLY_ONE_PORT = ""  # no announcement by mDNS
    THROTTLE = "setThrottle"
    ENCODER_CHANNELS = (argument(0), argument(1))
    POSE = "getPose"
    MODULE_STATE, TO_MODULES = "SwerveModuleVelocity", "toSwerveModuleVelocities"
    SPEEDS, TO_ROBOT_SPEEDS = "ChassisVelocities", "toRobotRelative"
    SPEED_FIELDS = ("vx", "vy", "omega")
    MODULE_SPEED, TRACK_WIDTH, METERS = "velocity", "trackwidth", ""
    SPARK_DEFAULTS = tuple(SPARK_DEFAULTS.items())

    def install(self, alarms: Alarms, note_gamepad: Callable[[int], None]) -> None:
        def set_alarm(given: tuple[int, int, int, bool, bool]) -> None:
            """It rounds up, so that an alarm never rings early."""
            handle, time, period, is_absolute, _ = given
            due = -(-time // self.ticks) + (0 if is_absolute else turns.now)
            alarms.set(handle, due, -(-period // self.ticks))

        def wait(handle: int, answers: Any) -> Wait | Java | int:
            return alarms.wait(handle, answers) if handle >= FIRST_HANDLE else ORIGINAL

        notifiers = named("NotifierJNI")
        hooks.ask(notifiers, "createNotifier", alarms.create, changes=False)
        hooks.drop(notifiers, "setNotifierAlarm", set_alarm, ARGUMENTS)
        hooks.drop(notifiers, "cancelNotifierAlarm", alarms.set, argument(0))
        hooks.ask(notifiers, "destroyNotifier", alarms.destroy, argument(0))
        hooks.ask(named("WPIUtilJNI"), "waitForObject", wait, argument(0), USUAL, changes=False)
        for name in GAMEPADS.split():
            hooks.tell(named(name), "<init>", note_gamepad, THIS.getHID().getPort())

    def stop_clock(self) -> None:
        """It starts at the computer's uptime. It counts µs in the early alphas, and ns since."""
        simulator, now = wpilib("SimulatorJNI"), wpilib("RobotController").getMonotonicTime()
        jvm.do(wpilib("HAL").initialize(), simulator.pauseTiming(), simulator.stepTimingAsync(1))
        ticks, seconds = jvm.get([now, wpilib("Timer").getMonotonicTimestamp()])
        self.ticks = round(ticks / seconds / 1e6)
        jvm.do(simulator.stepTimingAsync(-ticks), simulator.restartTiming())

    def opmodes(self) -> dict[Mode, dict[str, int]]:
        found: dict[Mode, dict[str, int]] = {}
        options = wpilib("DriverStationDataJNI").getOpModeOptions()
        for name, number in jvm.get(each(options, [ITEM["name"], ITEM["id"]])):
            for mode in (mode for mode in MODES if MODES[mode] == number >> MODE_SHIFT & 3):
                found.setdefault(mode, {})[name] = number
        return found

    def set_mode(self, mode: Mode, opmode: int) -> None:
        station = wpilib("DriverStationDataJNI")
        chosen = wpilib("RobotMode").fromInt(MODES[mode])
        jvm.do(station.setRobotMode(chosen), station.setOpMode(opmode))

    def set_joystick(self, port: int, joystick: JoystickState, is_gamepad: bool) -> None:
        station, axes, degrees = wpilib("DriverStationDataJNI"), joystick["axes"], joystick["pov"]
        dpad = dpad_buttons(degrees) if is_gamepad else 0
        jvm.do(
            station.setJoystickIsGamepad(port, is_gamepad),
            station.setJoystickAxesAvailable(port, 2 ** len(axes) - 1),
            *(station.setJoystickAxis(port, axis, value) for axis, value in enumerate(axes)),
            station.setJoystickButtonsAvailable(port, 2**JOYSTICK_BUTTONS - 1),
            station.setJoystickButtonsValue(port, joystick["buttons"] | dpad),
            station.setJoystickPOVsAvailable(port, 1),
            station.setJoystickPOV(port, 0, pov_bits(degrees)),
        )

    def pwm_speed(self, channel: int) -> Java:
        """It is null until the code has made the controller."""
        device = wpilib("SimDeviceSim").new("PWMMotorController", channel)
        return device.getDouble("Throttle").get()

    def servo_position(self, channel: int) -> Java | None:
        return None
