"""Turning a caller's arguments into the core's numbers, or refusing them by name."""

import math
import operator
import struct
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from frcsim_py.errors import InputError, suggest
from frcsim_py.physics.algebra import Quaternion, Vector

Array = NDArray[np.float64]
MOST_ROWS = 30_000  # of any argument; it is checked before the argument is copied


def numbers(value: Any, shape: tuple[int, ...], place: str) -> Array:
    """Finite numbers of a given shape, in which −1 stands for any count."""
    if (rows := operator.length_hint(value)) > MOST_ROWS:
        cause = f"It has {rows} items; the limit is {MOST_ROWS}."
        raise InputError("limit.size", place, cause, "Give fewer.")
    try:
        array = np.array(value, dtype=float)
        fits = (
            value is not None
            and array.ndim == len(shape)
            and all(wanted in (-1, size) for wanted, size in zip(shape, array.shape, strict=True))
        )
    except (TypeError, ValueError, OverflowError):
        fits = False
    if not fits:
        wanted = (
            " × ".join(map(str, shape)).replace("-1", "N") + " numbers" if shape else "a number"
        )
        raise InputError("value.wrong-shape", place, f"Got {value!r:.60}.", f"Give {wanted}.")
    if not np.isfinite(array).all():
        raise InputError("value.not-finite", place, f"Got {value!r:.60}.", "Give finite numbers.")
    return array


def number(value: Any, place: str) -> float:
    return float(numbers(value, (), place))


def positive(value: Any, place: str) -> float:
    if (isinstance(value, int | float) and not value > 0) or number(value, place) <= 0:
        raise InputError("value.not-positive", place, f"Got {value}.", "Give a value above zero.")
    return float(value)


def not_negative(value: Any, place: str) -> float:
    if number(value, place) < 0:
        raise InputError("value.negative", place, f"Got {value}.", "Give zero or more.")
    return float(value)


def fraction(value: Any, place: str) -> float:
    if not 0 <= number(value, place) <= 1:
        raise InputError("value.out-of-range", place, f"Got {value}.", "Give 0 to 1.")
    return float(value)


def vector(value: Any, place: str) -> Vector:
    """Three numbers, or a wpimath `Translation3d`."""
    if hasattr(value, "z"):
        value = (value.x, value.y, value.z)
    is_plain = type(value) is tuple and [type(each) for each in value[:4]] == [float] * 3
    if is_plain and math.isfinite(value[0] + value[1] + value[2]):  # Most are, and numpy is slow.
        return cast(Vector, value)
    return cast(Vector, tuple(numbers(value, (3,), place).tolist()))


def _normalized(array: Array, place: str) -> tuple[float, ...]:
    length = math.hypot(*array)
    if length < 1e-9:
        raise InputError("value.zero-length", place, "It has no length.", "Give a direction.")
    return tuple((array if abs(length - 1) < 1e-15 else array / length).tolist())


def direction(value: Any, place: str) -> Vector:
    return cast(Vector, _normalized(np.array(vector(value, place)), place))


def is_rotation(value: Any) -> bool:
    """Whether it is a wpimath `Rotation3d`. It doesn't import wpimath to find out."""
    return any(kind.__name__ == "Rotation3d" for kind in type(value).__mro__)


def quaternion(value: Any, place: str) -> Quaternion:
    """(w, x, y, z), or a wpimath `Rotation3d`."""
    if is_rotation(value):
        from frcsim_bridge.seasons import wpistruct

        value = struct.unpack("<4d", wpistruct.pack(value))  # Every season stores its quaternion.
    return cast(Quaternion, _normalized(numbers(value, (4,), place), place))


def _square(value: Any, size: int, place: str) -> Array:
    """A matrix from one number, its diagonal, or all of it."""
    if np.isscalar(value):
        return number(value, place) * np.eye(size)
    if isinstance(value, Sequence | np.ndarray) and len(value) and np.isscalar(value[0]):
        return np.diag(numbers(value, (size,), place))
    return numbers(value, (size, size), place)


def inertia_tensor(value: Any, place: str, allow_zero: bool = False) -> Array:
    tensor = _square(value, 3, place)
    if not np.allclose(tensor, tensor.T, rtol=0, atol=1e-6 * np.abs(tensor).max()):
        cure = "Give the same product of inertia on both sides of the diagonal."
        raise InputError("value.not-symmetric", place, "The tensor isn't symmetric.", cure)
    tensor = (tensor + tensor.T) / 2
    moments = np.linalg.eigvalsh(tensor)
    if moments[0] <= 0 and not (allow_zero and moments[0] >= -1e-12 * moments[2]):
        cause = f"A principal moment is {moments[0]:g}."
        raise InputError("value.not-positive", place, cause, "All three must be above zero.")
    return tensor


def resistance_matrix(value: Any, place: str) -> Array:
    matrix = _square(value, 6, place)
    rates = np.linalg.eigvalsh(matrix + matrix.T)
    if rates[0] < -1e-12 * abs(rates[-1]):
        cause = "This resistance would add energy to some motions."
        raise InputError("value.negative", place, cause, "Make it positive semi-definite.")
    return matrix


def limits(value: Any, place: str) -> tuple[float, float]:
    if value is None:
        return -math.inf, math.inf
    low, high = numbers(value, (2,), place).tolist()
    if low > high:
        raise InputError(
            "value.reversed", place, f"Got {low:g} to {high:g}.", "Put the low end first."
        )
    return low, high


def choice(value: Any, choices: Sequence[str], place: str, code: str = "value.unknown") -> int:
    if value not in choices:
        raise InputError(code, place, f"{value!r} is unknown.", suggest(str(value), choices))
    return choices.index(value)


def period(rate: float | None, step: float, place: str) -> int:
    """The number of base steps in one step at `rate` Hz."""
    if rate is None:
        return 1
    steps = 1 / (positive(rate, place) * step)
    if steps < 1 - 1e-9:
        cause = f"{rate:g} Hz is faster than the world's {1 / step:g} Hz."
        raise InputError("rate.too-fast", place, cause, "Lower it, or shorten the world's step.")
    if steps > 1e9 or abs(steps - round(steps)) > 1e-9 * steps:
        cause = f"{rate:g} Hz is not a whole number of the world's {step:g} s steps."
        nearest = 1 / (step * min(round(steps), 1e9))
        raise InputError("rate.not-a-divisor", place, cause, f"Try {nearest:.12g} Hz, the nearest.")
    return round(steps)
