"""WPILib 2027's classes for joysticks and gamepads."""

from collections.abc import Callable
from typing import Any

import wpilib

from frcsim_bridge.events import JoystickState
from frcsim_bridge.seasons.wpilib2027 import dpad_buttons, pov_bits

EDGES = ("", "Pressed", "Released")

# Each of these has an `Axis` and a `Button` enumeration, and methods named after their members.
CONTROLLERS: list[type] = [
    kind for kind in wpilib.HIDDevice.__subclasses__() if hasattr(kind, "Axis")
]
RUMBLERS: list[type] = [wpilib.GenericHID, *CONTROLLERS]  # each has its own `setRumble`
# Those that read the D-pad as four buttons, and the methods that return one.
GAMEPADS: list[type] = [kind for kind in CONTROLLERS if not kind.__name__.startswith("NiDs")]
GAMEPAD_MAKERS: list[tuple[type, str]] = [(wpilib.DriverStation, "get_gamepad")]
# The methods that tell how many controls a stick has, by the end of their names.
COUNTS: dict[str, Callable[[int], int]] = {
    "{}MaximumIndex": lambda count: count,
    "{}Available": lambda count: (1 << count) - 1,
}
COUNTED = ("Axes", "Buttons", "Povs")
_RAW = ["Axis", *(f"Button{edge}" for edge in EDGES)]
# Methods that only call one of `GenericHID`'s.
FORWARDED: dict[type, dict[str, str]] = {
    wpilib.Joystick: {name: name for name in ("getPOV", *(f"getRaw{part}" for part in _RAW))},
    **{
        kind: {f"get{part}": f"getRaw{part}" for part in _RAW} | {"isConnected": "isConnected"}
        for kind in GAMEPADS
    },
}


def hid_of(controller: Any) -> Any:
    """The `GenericHID` through which a controller reads."""
    return controller.get_hid()


def pov_of(degrees: int) -> Any:
    return wpilib.POVDirection(pov_bits(degrees))


def buttons_of(joystick: JoystickState, is_gamepad: bool) -> int:
    return joystick["buttons"] | (dpad_buttons(joystick["pov"]) if is_gamepad else 0)


def deadband_setter(kind: type, axis_getter: str) -> str | None:
    return f"s{axis_getter[1:]}_deadband" if kind in GAMEPADS else None


def usual_deadband(axis_getter: str) -> float:
    """A stick's is larger than a trigger's. The classes can't be asked for theirs."""
    return 0.1 if axis_getter.endswith(("_x", "_y")) else 0.01
