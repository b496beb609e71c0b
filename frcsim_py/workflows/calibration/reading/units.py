"""The units that a log may be in, and the words for them."""

import re
from typing import Literal, NamedTuple

from frcsim_py.notation.unit_sizes import size_of

Measured = Literal["length", "angle", "rotor"]  # an angle is the output shaft's


class Unit(NamedTuple):
    """The unit of a position. A velocity is in this unit per second."""

    name: str
    measures: Measured
    size: float  # m or rad


def _unit(name: str, measures: Measured) -> Unit:
    size = size_of(name.removeprefix("rotor-"))
    assert size is not None
    return Unit(name, measures, size[0])


NAMES: dict[Measured, str] = {
    "length": "m ft in",
    "angle": "rad deg turns rpm",
    "rotor": "rotor-turns rotor-rpm",
}
UNITS = {name: _unit(name, kind) for kind, names in NAMES.items() for name in names.split()}
SPELLINGS = {
    "m": "m meter meters metre metres mps",
    "ft": "ft foot feet",
    "in": "inch inches",
    "rad": "rad rads radian radians",
    "deg": "deg degs degree degrees",
    "turns": "turns rot rots rotation rotations rev revs revolution revolutions rps",
    "rpm": "rpm",
}
UNIT_WORDS = {word: UNITS[name] for name, words in SPELLINGS.items() for word in words.split()}
# Telemetry gives a unit by its symbol. These are no words of their own.
SYMBOLS = {"R": "turns", "tr": "turns", "tps": "turns", "in": "inch", "fps": "ft", "°": "deg"}
SYMBOL = re.compile(rf'"unit":\s*"({"|".join(SYMBOLS)})(?:\\?/s)?"')


def words_of(name: str) -> list[str]:
    """ "NT:/Drive/LeftVelocityRPM2" has nt, drive, left, velocity, rpm and 2."""
    name = re.sub("(front|back|rear)(left|right)", r"\1 \2", name, flags=re.IGNORECASE)
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]+", name)]


def unit_named(words: list[str]) -> Unit | None:
    unit = next((UNIT_WORDS[word] for word in reversed(words) if word in UNIT_WORDS), None)
    return UNITS["rpm"] if unit == UNITS["turns"] and "minute" in words else unit


def stated_unit(name: str, metadata: str) -> Unit | None:
    """WPILib's C++ calls a rotation a "turn"; in a name that word means steering."""
    stated = ["turns" if word == "turn" else word for word in words_of(metadata)]
    if symbol := SYMBOL.search(metadata):
        stated.append(SYMBOLS[symbol[1]])
    leaf = words_of(re.sub(r"/\d+$", "", name).rpartition("/")[2])
    return unit_named(stated) or unit_named([word for word in leaf if word != "m"])
