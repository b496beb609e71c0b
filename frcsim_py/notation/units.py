"""Quantities in a file: a bare number is SI, and a string names its unit."""

import functools
import math
import re
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, GetPydanticSchema
from pydantic_core import core_schema

from frcsim_py.notation.section import Problem
from frcsim_py.notation.unit_sizes import rounded_size_of, size_of
from frcsim_py.notation.usual import CHECKED, LOSS_GIVEN, PERCENT, Usual
from frcsim_py.physics.registry import PLATFORM_MATH

DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
# "6.75", "150/7", "6.75:1" or "3 1/2", and then the unit.
QUANTITY = re.compile(
    rf"([-+]?)\s*(?:(\d+)[ -](?=\d+/))?({DECIMAL})(?:\s*[/:]\s*({DECIMAL}))?\s*(.*)"
)
CLOCK = re.compile(r"(\d+):([0-5]\d(?:\.\d+)?)")  # "2:20"
FEET_AND_INCHES = re.compile(r"""(\d+ ?(?:['′’]|ft|feet))[ -]?(\d.*(?:["″”]|''|in\w*))""", re.I)
STAGE_SIGN = re.compile(r"(?<=[\d)]) ?[*×x] ?(?=[\d(])")  # in "50/14 * 17/27"
# pint would work out any arithmetic, such as 9**9**9, so it is given only names and small powers.
UNIT = re.compile(r"(?:[^\W\d]++(?:\^-?\d)?[ */]*){1,5}")
# What people type, and the spelling that pint knows.
SPELLINGS = {
    r"\"|''|″|”|“": "in",
    r"'|′|’": "ft",
    "[°º˚]": "deg",
    r"(?i)^#$|\blbm\b": "lb",
    r"(?i)\b(kg|rad)s\b": r"\1",
    r"(?i)\bgr\b": "g",  # pint would take it for grains
    r"(?i)^mv$": "mV",
    r"(?i)^kpa$": "kPa",
    "%": "percent",
    "²": "^2",
    r"\*\*": "^",
    r"(?<=[a-z])2": "^2",
    r"\.$": "",
    r"(?<!\^)[-·.]": "*",
    r"\b[Nn][Mm]\b": "N*m",
    r"(?i)\b(rot|rotations?|revs?)\b": "turn",
    r"Ohm": "ohm",
}
# These were exact even before the law "arithmetic".
ALWAYS_EXACT = ("in/m", "ft/m", "mm/m", "lb/kg", "lbf/N", "deg/rad", "turn/rad")
LARGEST = 1e9


@functools.cache
def _factor(unit: str, wanted: str, is_rounded: bool) -> float | None:
    """How many of the wanted SI unit make one of this, or None if it is something else."""
    for pattern, plain in SPELLINGS.items():
        unit = re.sub(pattern, plain, unit)
    size = (
        rounded_size_of
        if is_rounded and f"{unit.lower()}/{wanted}" not in ALWAYS_EXACT
        else size_of
    )
    if not UNIT.fullmatch(unit) or (target := size(wanted)) is None:
        return None
    for cased in (unit.lower(), unit, unit.upper()):  # so "20 Ms" isn't 20 megaseconds
        as_force = re.sub(r"\b(?:(lb|oz|kg)s?|pounds?)\b", lambda m: f"{m[1] or 'lb'}f", cased)
        for given in map(size, (cased, as_force)):
            # Unlike dimensions, base units tell a radian from a ratio.
            if given is not None and given[1] == target[1]:
                return given[0] / target[0]
    return None


def _parse_quantity(text: str, wanted: str, example: str) -> float:
    cure = f'Write a number{f" in {wanted}" if wanted else ""}, or a string such as "{example}".'
    match = QUANTITY.fullmatch(text)
    if match is None or float(match[4] or 1) == 0 or (":" in text and wanted):
        raise Problem("value.not-a-number", f'"{text:.40}" is not a number.', cure)
    sign, whole, numerator, denominator, unit = match.groups()
    if ":" in text and float(numerator) < float(denominator or 0):
        cause = f'"{text:.40}" could be a reduction or a step up.'
        cure = f'Write "{denominator}:{numerator}" for a reduction, or "{numerator}/{denominator}".'
        raise Problem("value.ambiguous", cause, cure)
    is_rounded = PLATFORM_MATH.value
    sizes = (_factor(unit, each, is_rounded) for each in wanted.split(" or ")) if unit else [1.0]
    size = next(filter(None, sizes), None)
    if size is None:
        raise Problem("value.wrong-unit", f'"{unit:.40}" is not a unit that fits here.', cure)
    amount = float(whole or 0) + float(numerator) / float(denominator or 1)
    return (-amount if sign == "-" else amount) * size


def _parse_text(text: str, wanted: str, example: str) -> float:
    """One quantity, or else a time on the clock, feet and inches, or a gear train's stages."""
    text = CHECKED.sub("", text)
    if re.search(r"\d,\d", text):
        raise Problem("value.comma", f'"{text:.40}" has a comma.', "Write decimals with a point.")
    text = re.sub("[¼-¾⅐-⅞]", lambda part: f" {unicodedata.normalize('NFKC', part[0])}", text)
    text = " ".join(re.sub("[−–]", "-", text).replace("⁄", "/").split())
    if wanted == "s" and (clock := CLOCK.fullmatch(text)):
        return 60 * float(clock[1]) + float(clock[2])
    if lengths := FEET_AND_INCHES.fullmatch(text):
        return sum(_parse_quantity(part, wanted, example) for part in lengths.groups())
    if not wanted and len(stages := STAGE_SIGN.split(text)) > 1:
        bare = (re.sub(r"^\((.*)\)$", r"\1", stage) for stage in stages)
        return math.prod(_parse_quantity(stage, wanted, example) for stage in bare)
    return _parse_quantity(text, wanted, example)


def measured_in(wanted: str, example: str) -> GetPydanticSchema:
    """The annotation that makes a float accept units."""

    def parse(value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float | str):
            raise Problem(
                "value.not-a-number", f"Got {value!r:.40}.", f'Give one like "{example}".'
            )
        number = _parse_text(value, wanted, example) if isinstance(value, str) else value
        if not abs(number) <= LARGEST:
            raise Problem("value.not-finite", f"Got {value!r:.40}.", "Give a real robot's value.")
        return float(number)

    schema = {"type": ["number", "string"], "examples": [example], "x-unit": wanted}
    return GetPydanticSchema(
        lambda *_: core_schema.no_info_plain_validator_function(parse), lambda *_: dict(schema)
    )


def _positive(value: float) -> float:
    if value < 1e-12:
        raise Problem("value.not-positive", f"Got {value:g}.", "Give a value above zero.")
    return value


def _not_negative(value: float) -> float:
    if value < 0:
        raise Problem("value.negative", f"Got {value:g}.", "Give zero or more.")
    return value


def _fraction(value: float) -> float:
    if not 0 <= value <= 1:
        raise Problem("value.out-of-range", f"Got {value:g}.", 'Give 0 to 1, or "90%".')
    return value


def _low_then_high(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] >= ends[1]:
        raise Problem(
            "value.reversed", f"Got {ends[0]:g} to {ends[1]:g}.", "Put the low end first."
        )
    return ends


def _compressed(pascals: float) -> float:
    if pascals < 1000:
        cure = 'A bare number is in Pa; for another unit write "60 psi".'
        raise Problem("value.implausible", f"{pascals:g} Pa is too small.", cure)
    return pascals


def at_most(limit: float, unit: str, example: str) -> AfterValidator:
    """Catches inches or degrees that were written without their unit."""

    def check(value: float) -> float:
        if abs(value) > limit:
            cure = f'A bare number is in {unit}; for another unit write "{example}".'
            raise Problem("value.implausible", f"{value:g} {unit} is too large.", cure)
        return value

    return AfterValidator(check)


POSITIVE = AfterValidator(_positive)
NOT_NEGATIVE = AfterValidator(_not_negative)
ORDERED = AfterValidator(_low_then_high)

Number = Annotated[float, measured_in("", "6.75:1")]
Ratio = Annotated[Number, POSITIVE]
Coefficient = Annotated[Number, NOT_NEGATIVE]
Fraction = Annotated[Number, AfterValidator(_fraction)]
Length = Annotated[float, measured_in("m", "6 in"), at_most(5, "m", "6 in")]
Size = Annotated[Length, POSITIVE]
Distance = Annotated[float, measured_in("m", "6 in"), at_most(200, "m", "6 in")]  # on a field
Span = Annotated[Distance, POSITIVE]
Seconds = Annotated[float, measured_in("s", "20 s"), NOT_NEGATIVE]
Radians = Annotated[float, measured_in("rad", "90 deg")]
Angle = Annotated[Radians, at_most(4.001 * math.tau, "rad", "90 deg")]
Coordinate = Annotated[float, measured_in("m or rad", "90 deg")]  # of any mechanism
Mass = Annotated[float, measured_in("kg", "115 lb")]
Inertia = Annotated[float, measured_in("kg*m^2", "4 lb*in^2")]
Force = Annotated[float, measured_in("N", "10 lbf")]
Torque = Annotated[float, measured_in("N*m", "5 in*lbf")]
Voltage = Annotated[float, measured_in("V", "12.6 V"), NOT_NEGATIVE]
Resistance = Annotated[float, measured_in("ohm", "20 mohm"), NOT_NEGATIVE]
Pressure = Annotated[float, measured_in("Pa", "60 psi"), AfterValidator(_compressed)]
Speed = Annotated[float, measured_in("m/s", "2 ft/s"), POSITIVE]
SignedSpeed = Annotated[float, measured_in("m/s", "2 ft/s"), at_most(50, "m/s", "2 ft/s")]
AngularSpeed = Annotated[float, measured_in("rad/s", "60 rpm"), POSITIVE]
Stiffness = Annotated[float, measured_in("N/m", "5 lbf/in"), NOT_NEGATIVE]
AngularStiffness = Annotated[float, measured_in("N*m/rad", "0.1 N*m/deg"), NOT_NEGATIVE]
Damping = Annotated[float, measured_in("N*s/m", "100 N*s/m"), NOT_NEGATIVE]
AngularDamping = Annotated[float, measured_in("N*m*s/rad", "0.001 N*m/rpm"), NOT_NEGATIVE]

# Quantities that have the same usual range wherever they appear.
Share = Annotated[Fraction, Usual(0, 1, slips=(PERCENT,))]
Efficiency = Annotated[Fraction, Usual(0.2, 1, slips=(PERCENT, LOSS_GIVEN))]
Friction = Annotated[Coefficient, Usual(0, 3, slips=(PERCENT,))]
Offset = Annotated[Length, Usual(0, 2.5, "m")]  # within a robot
Point = tuple[Offset, Offset, Offset]
Along = Annotated[Distance, Usual(0, 30, "m")]  # a field's length or width
Height = Annotated[Distance, Usual(0, 8, "m")]  # on a field
Place = tuple[Along, Along, Height]
Tilt = Annotated[Angle, Usual(0, 3.2, "rad")]
Heading = Annotated[Angle, Usual(0, 6.3, "rad")]
Rotation = tuple[Tilt, Tilt, Heading]
Sweep = Annotated[Angle, Usual(0, 9.5, "rad")]  # a joint's angle: a turret may pass a whole turn
Travel = Annotated[Length, Usual(0, 3, "m")]  # a slider's position
MotorResistance = Annotated[Resistance, POSITIVE, Usual(0.005, 6, "ohm")]
RotorInertia = Annotated[Inertia, NOT_NEGATIVE, Usual(0, 0.002, "kg*m^2")]
