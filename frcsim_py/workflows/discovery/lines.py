"""The lines of a model file, each with its source in a comment."""

import math
import re
import textwrap
from typing import Any

from frcsim_py.notation.toml_text import Entry, TomlText, comment_line, header
from frcsim_py.notation.usual import INCH
from frcsim_py.workflows.discovery.dimensions import Value

SOURCE_COLUMN = 33


def number(value: float, digits: int = 6) -> float:
    """A whole one is written with no point."""
    rounded = float(f"{value:.{digits}g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def length(metres: float) -> float | str:
    """In inches if that is how it was measured."""
    inches = metres / INCH
    is_whole = abs(inches * 16 - round(inches * 16)) < 1e-3
    return f"{number(inches)} in" if is_whole else number(metres)


def point(*metres: float) -> list[float]:
    return [number(round(each, 3)) for each in metres]


def degrees(angle: float, decimals: int = 2) -> str:
    return f"{round(math.degrees(angle), decimals):zg} deg"


def given(**entries: Any) -> dict[str, Any]:
    """Without those that are None or False, which is their default."""
    return {key: each for key, each in entries.items() if each is not None and each is not False}


def motor_list(motors: dict[str, bool]) -> tuple[list[Any], bool]:
    """The list, and whether its first motor is inverted: the rest are written relative to that."""
    first = next(iter(motors.values()))
    entries = [
        device if inverted == first else {"device": device, "inverted": True}
        for device, inverted in motors.items()
    ]
    return entries, first


def one_line(text: str) -> str:
    """Names come from the team's files, and must not be able to end a comment."""
    return re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", text)


class Lines:
    def __init__(self) -> None:
        self.document = TomlText()

    def gap(self) -> None:
        self.document.end.append("")

    def comment(self, text: str) -> None:
        for paragraph in text.splitlines():
            self.document.end += map(comment_line, textwrap.wrap(paragraph, 98))

    def table(self, name: str, remark: str = "", is_listed: bool = False) -> None:
        statement = header(name.split("."), is_listed)
        statement.set_comment(one_line(remark))
        self.document.append(statement)

    def key(self, name: str | list[str], value: Any, source: str = "") -> None:
        """`name` is a dotted key, or its parts."""
        entry = Entry.new(name.split(".") if isinstance(name, str) else name, value)
        entry.set_comment(one_line(source), SOURCE_COLUMN)
        self.document.append(entry)

    def value(self, name: str, value: Value, is_length: bool = False) -> None:
        self.key(name, length(value.value) if is_length else number(value.value), value.source)
