"""Sums, products and random errors with the same bits on every computer.

Whatever can change the world uses these and `physics/elementary.py`, so that a recording replays
anywhere. numpy's `@` adds in an order that suits the processor, and `**` is the platform's own.
"""

import contextlib
import math
import random
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from frcsim_py.physics import elementary
from frcsim_py.physics.elementary import total as total
from frcsim_py.physics.registry import PLATFORM_MATH

Number = TypeVar("Number", float, NDArray[np.float64])


@contextlib.contextmanager
def platform_math() -> Iterator[None]:
    """The whole process computes as it did before the law "arithmetic", for a recording of then."""
    PLATFORM_MATH.value = True
    try:
        yield
    finally:
        PLATFORM_MATH.value = False


def square(value: Number) -> Number:
    return value**2 if PLATFORM_MATH.value else value * value


def matmul(left: ArrayLike, right: ArrayLike) -> Any:
    """`left @ right`, where each is a vector or a matrix."""
    a, b = np.asarray(left), np.asarray(right)
    if PLATFORM_MATH.value:
        return a @ b
    return np.add.reduce(a * b, -1) if b.ndim == 1 else np.add.reduce(a[..., None] * b, -2)


def length(vector: ArrayLike) -> float:
    return math.sqrt(matmul(vector, vector))


def lengths(vectors: ArrayLike) -> Any:
    """The length of each vector along the last axis."""
    return np.sqrt(np.add.reduce(np.square(vectors), -1))


class Chance(random.Random):
    """Python's generator gives the same uniform numbers everywhere. This adds normal ones."""

    _spare: float | None = None

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """By Box and Muller's method, each random point in the plane gives two of them."""
        if self._spare is None:
            angle = math.tau * self.random()
            radius = math.sqrt(-2.0 * elementary.log(1.0 - self.random()))
            normal, self._spare = radius * elementary.cos(angle), radius * elementary.sin(angle)
        else:
            normal, self._spare = self._spare, None
        return mu + sigma * normal
