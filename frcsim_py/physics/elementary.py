"""Sines, exponentials and their inverses, with the same bits on every computer.

Windows's and Linux's own versions differ in their last bit, and a pile of balls soon turns that
into another match. IEEE 754 fixes every bit of +, −, ×, ÷ and √, so these use nothing else. Each
brings its argument near zero and sums a Taylor series there. None raises: as in machine code, a
result that doesn't exist is NaN, and one that is too large is infinite.
"""

import functools
import math
import operator
from collections.abc import Iterable
from typing import Any

from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.registry import PLATFORM_MATH

# π/2 and ln 2, each as a sum. The leading parts are short, so their whole multiples are exact.
QUARTER_TURN = (1.570796325802803, 9.920935791635221e-10, 5.170182981794105e-19)
LN_2 = (0.6931471805592082, 7.371002565167799e-13)
MOST_RADIANS = 1e7  # past this, the multiples of π/2 would no longer be exact
LARGEST_EXPONENT = 750.0  # e to this power is infinite as a float, and e to minus it is zero
ROOT_2 = math.sqrt(2.0)
ATAN_OF_EIGHTHS = (
    0.0,
    0.12435499454676144,
    0.24497866312686414,
    0.35877067027057225,
    0.4636476090008061,
    0.5585993153435624,
    0.6435011087932844,
    0.7188299996216245,
    0.7853981633974483,
)

# The coefficients that follow each series' first term, from the highest power down.
SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(8, 0, -1))
COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in range(8, 0, -1))
ARCTANGENT = tuple((-1) ** n / (2 * n + 1) for n in range(8, 0, -1))
EXPONENTIAL = tuple(1 / math.factorial(n) for n in range(13, 1, -1))
LOGARITHM = tuple(2 / (2 * n + 1) for n in range(12, 0, -1))


def total(values: Iterable[Any]) -> Any:
    """Added from the left, as `sum` did until Python 3.12."""
    return sum(values) if PLATFORM_MATH.value else functools.reduce(operator.add, values, 0)


@kernel
def _series(coefficients: tuple[float, ...], x: float) -> float:
    """… + c₂·x² + c₁·x, by Horner's rule."""
    total = 0.0
    for coefficient in coefficients:
        total = (total + coefficient) * x
    return total


@kernel
def _sine_past(angle: float, quarter_turns: int) -> float:
    """sin(angle + quarter_turns·π/2)"""
    if not abs(angle) <= math.pi / 4:
        if not math.isfinite(angle):
            return math.nan
        if abs(angle) > MOST_RADIANS:
            angle %= math.tau  # This is off by less than the gap between such large floats.
        count = math.floor(angle * (2 / math.pi) + 0.5)
        angle = angle - count * QUARTER_TURN[0] - count * QUARTER_TURN[1] - count * QUARTER_TURN[2]
        quarter_turns += count
    if quarter_turns & 1:
        value = 1.0 + _series(COSINE, angle * angle)
    else:
        value = angle + angle * _series(SINE, angle * angle)
    return -value if quarter_turns & 2 else value


@kernel
def sin(angle: float) -> float:
    return math.sin(angle) if PLATFORM_MATH.value else _sine_past(angle, 0)


@kernel
def cos(angle: float) -> float:
    return math.cos(angle) if PLATFORM_MATH.value else _sine_past(angle, 1)


@kernel
def atan2(y: float, x: float) -> float:
    if PLATFORM_MATH.value:
        return math.atan2(y, x)
    rise, run = abs(y), abs(x)
    if math.isnan(rise + run):
        return math.nan
    slope = 0.0 if rise == 0.0 else 1.0 if rise == run else min(rise, run) / max(rise, run)
    # atan t = atan c + atan((t − c) / (1 + t·c)), where c is a whole number of eighths near t.
    eighths = int(8.0 * slope + 0.125)
    rest = (slope - eighths / 8.0) / (1.0 + slope * (eighths / 8.0))
    angle = ATAN_OF_EIGHTHS[eighths] + (rest + rest * _series(ARCTANGENT, rest * rest))
    if rise > run:
        angle = math.pi / 2 - math.copysign(angle, x)
    elif math.copysign(1.0, x) < 0.0:
        angle = math.pi - angle
    return math.copysign(angle, y)


@kernel
def asin(sine: float) -> float:
    if not abs(sine) <= 1.0:
        return math.nan
    if PLATFORM_MATH.value:
        return math.asin(sine)
    return atan2(sine, math.sqrt((1.0 - sine) * (1.0 + sine)))


@kernel
def _doubled(value: float, times: int) -> float:
    """value·2ⁿ"""
    while times != 0:
        part = min(abs(times), 60)  # An integer in machine code has only 63 bits.
        value = value * (1 << part) if times > 0 else value / (1 << part)
        times -= part if times > 0 else -part
    return value


@kernel
def _split_exponential(x: float) -> tuple[int, float]:
    """The n and r with eˣ = 2ⁿ·(1 + r), where r is small."""
    if math.isnan(x):
        return 0, math.nan
    x = min(max(x, -LARGEST_EXPONENT), LARGEST_EXPONENT)
    count = math.floor(x * (1.0 / LN_2[0]) + 0.5)
    rest = x - count * LN_2[0] - count * LN_2[1]
    return count, rest + rest * _series(EXPONENTIAL, rest)


@kernel
def exp(x: float) -> float:
    if PLATFORM_MATH.value:
        return math.exp(x)
    count, rest = _split_exponential(x)
    return _doubled(1.0 + rest, count)


@kernel
def expm1(x: float) -> float:
    """eˣ − 1, which keeps its digits when x is small."""
    if PLATFORM_MATH.value:
        return math.expm1(x)
    count, rest = _split_exponential(x)
    return _doubled(rest + (1.0 - _doubled(1.0, -count)), count) if count > -60 else -1.0


@kernel
def log(x: float) -> float:
    if not 0.0 < x < math.inf:
        return -math.inf if x == 0.0 else x if x > 0.0 else math.nan
    if PLATFORM_MATH.value:
        return math.log(x)
    count = 0
    while x > ROOT_2:
        x, count = 0.5 * x, count + 1
    while x < 0.5 * ROOT_2:
        x, count = 2.0 * x, count - 1
    # ln(1 + f) = 2·(s + s³/3 + s⁵/5 + …) with s = f / (2 + f), and 2·s = f − s·f.
    f = x - 1.0
    s = f / (2.0 + f)
    return count * LN_2[0] + (f - (s * (f - _series(LOGARITHM, s * s)) - count * LN_2[1]))


@kernel
def log1p(x: float) -> float:
    """ln(1 + x), which keeps its digits when x is small."""
    whole = 1.0 + x
    if not 0.0 < whole < math.inf:
        return log(whole)
    if PLATFORM_MATH.value:
        return math.log1p(x)
    return log(whole) + (x - (whole - 1.0)) / whole  # The second term is what 1 + x rounded away.
