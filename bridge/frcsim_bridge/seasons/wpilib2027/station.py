"""WPILib 2027's simulated Driver Station."""

import hal
import hal.simulation
import wpilib
from wpilib.simulation import DriverStationSim

from frcsim_bridge.events import JoystickState
from frcsim_bridge.seasons.wpilib2027 import MODE_SHIFT
from frcsim_bridge.seasons.wpilib2027.controller import ROBOT_MODES, mode_of
from frcsim_bridge.seasons.wpilib2027.sticks import buttons_of, pov_of
from frcsim_bridge.wire import JOYSTICK_BUTTONS, Mode

# Each of these has `getMatchTime`.
MATCH_TIMERS: tuple[type, ...] = (wpilib.MatchState, wpilib.DriverStationBackend, wpilib.Timer)


def opmodes() -> dict[Mode, dict[str, int]]:
    """The id of each OpMode that the code has published, by its mode and name."""
    found: dict[Mode, dict[str, int]] = {}
    for option in DriverStationSim.get_opmode_options():
        found.setdefault(mode_of(option.id >> MODE_SHIFT & 3), {})[option.name] = option.id
    return found


def set_mode(enabled: bool, mode: Mode, opmode: int) -> None:
    DriverStationSim.set_enabled(enabled)
    DriverStationSim.set_robot_mode(ROBOT_MODES[mode])
    DriverStationSim.set_opmode(opmode)


def set_joystick(port: int, joystick: JoystickState, is_gamepad: bool) -> None:
    DriverStationSim.set_joystick_is_gamepad(port, is_gamepad)
    DriverStationSim.set_joystick_axes_maximum_index(port, len(joystick["axes"]))
    for axis, value in enumerate(joystick["axes"]):
        DriverStationSim.set_joystick_axis(port, axis, value)
    buttons = hal.JoystickButtons()
    buttons.available, buttons.buttons = 2**JOYSTICK_BUTTONS - 1, buttons_of(joystick, is_gamepad)
    hal.simulation.set_joystick_buttons(port, buttons)
    DriverStationSim.set_joystick_povs_maximum_index(port, 1)
    DriverStationSim.set_joystick_pov(port, 0, pov_of(joystick["pov"]))
