"""The model's [setup] table: what the drive team does between booting and the first period."""

import json
import re
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, PlainValidator, TypeAdapter, WithJsonSchema, model_validator

from frcsim_bridge.wire import JOYSTICK_BUTTONS, JOYSTICK_PORTS
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section, pick
from frcsim_py.notation.usual import Usual
from frcsim_py.robot.devices import DeviceName, SwitchDevice
from frcsim_py.robot.harness import Harness
from frcsim_py.robot.port import Port

LONGEST_WAIT = 3600.0  # s
MOST_VALUES = 200
DPAD = {"up": 0, "right": 90, "down": 180, "left": 270}  # degrees


class ControllerButton(NamedTuple):
    port: int
    number: int | None  # as the code numbers it; None for the D-pad
    pov: int = -1


def _parse_button(text: Any) -> ControllerButton | DeviceName:
    match = (
        re.fullmatch(r"(\d{1,9}):(\w+)", text.replace(" ", "")) if isinstance(text, str) else None
    )
    if match is None and isinstance(text, str) and re.match(r"\s*[A-Za-z].*:", text):
        return DeviceName(*TypeAdapter(SwitchDevice).validate_python(text))
    if match is None or int(match[1]) >= JOYSTICK_PORTS:
        cure = f'Write "0:1" or "0:up" with a port from 0 to {JOYSTICK_PORTS - 1}, or "dio:0".'
        raise Problem("value.malformed", f"Got {text!r:.40}.", cure)
    if not match[2].isdecimal():
        return ControllerButton(int(match[1]), None, DPAD[pick(match[2], DPAD)])
    if int(match[2]) > JOYSTICK_BUTTONS:
        cure = f"A controller has {JOYSTICK_BUTTONS} buttons."
        raise Problem("value.out-of-range", f'Got "{text:.40}".', cure)
    return ControllerButton(int(match[1]), int(match[2]))


def parse_values(table: Any) -> dict[str, str]:
    """Each value becomes the text that `--put` would take for it."""
    if not isinstance(table, dict) or len(table) > MOST_VALUES:
        cure = f'Give a table of up to {MOST_VALUES} values, such as {{ "/auto/index" = 1 }}.'
        raise Problem("value.wrong-type", f"Got {table!r:.40}.", cure)
    for name, value in table.items():
        items = value if isinstance(value, list | tuple) else [value]
        if not (isinstance(name, str) and name.strip()) or not all(
            isinstance(item, int | float | str) for item in items
        ):
            cure = "Quote the name, and give a number, true, false, a text, or a list of one kind."
            raise Problem("value.wrong-type", f"Got {value!r:.40}.", cure, name)
    return {name.strip(): json.dumps(value, ensure_ascii=False) for name, value in table.items()}


class ButtonPort(Port):
    """A button on the robot itself."""

    def __init__(self, device: DeviceName, normally_closed: bool) -> None:
        super().__init__(device, "switch")
        self.normally_closed, self.is_pressed = normally_closed, False

    def read(self) -> Sequence[float]:
        return (self.is_pressed == self.normally_closed,)


class Press(Section):
    """A button that is pressed and let go while the robot is disabled."""

    shorthand = "button"

    button: Annotated[
        ControllerButton | DeviceName,
        PlainValidator(_parse_button),
        WithJsonSchema({"type": "string"}),
    ]
    """The button to press: a controller's "PORT:NUMBER", its D-pad's "PORT:up", or one on the
    robot, such as "dio:0"."""
    seconds: Annotated[units.Seconds, units.POSITIVE, Field(le=LONGEST_WAIT), Usual(0, 15, "s")] = (
        0.1
    )
    """How long the button is held."""
    normally_closed: bool = False
    """Whether a button on the robot reads true when pressed. Most read false."""


Values = Annotated[dict[str, str], PlainValidator(parse_values), WithJsonSchema({"type": "object"})]


class Routine(Section):
    """An autonomous routine that the code chooses by its own topics or switches."""

    name: str = Field(min_length=1, max_length=80)
    """The routine's name in `--auto-name`, in trials and on the page."""
    put: Values = Field(default={})
    """The NetworkTables values that choose this routine, by name."""
    closed: list[SwitchDevice] = Field(default=[], max_length=10)
    """The switches that are closed for this routine, and so read false, such as `["dio:3"]`."""


class Setup(Section):
    """What the drive team does [before a match](running.md#before-the-match)."""

    disabled: Annotated[units.Seconds, Field(le=LONGEST_WAIT), Usual(0, 120, "s")] = 0.1
    """How long the robot is disabled before its first period."""
    put: Values = Field(default={})
    """The NetworkTables values to set, by name, such as `{ "/auto/index" = 1 }`."""
    press: list[Press] = Field(default=[], max_length=50)
    """The buttons to press, one after another, such as `["0:1", "dio:0"]`."""
    routine: list[Routine] = Field(default=[], max_length=100)
    """The routines of code that has no chooser, with one `[[setup.routine]]` table for each."""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [routine.name for routine in self.routine]
        for number, name in enumerate(names, 1):
            if name in names[: number - 1]:
                cause, key = f'Two routines are named "{name}".', f"routine[{number}].name"
                raise Problem("name.repeated", cause, "Rename one.", key)
        return self

    @property
    def sets_values(self) -> bool:
        return bool(self.put) or any(routine.put for routine in self.routine)

    def add_buttons(self, harness: Harness) -> None:
        """Wire up the buttons that are on the robot. One may be pressed several times."""
        wired = set()
        for number, press in enumerate(self.press, 1):
            if isinstance(press.button, DeviceName) and press.button not in wired:
                wired.add(press.button)
                port = ButtonPort(press.button, press.normally_closed)
                harness.add(port, f"setup.press[{number}].button")
        for number, routine in enumerate(self.routine, 1):
            for switch in (each for each in routine.closed if each not in wired):
                wired.add(switch)
                harness.add(ButtonPort(switch, False), f"setup.routine[{number}].closed")
