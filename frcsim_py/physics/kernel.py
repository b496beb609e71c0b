"""`@kernel` marks a function to compile; `Program` compiles, caches and calls a tree of them.

Kernels allocate nothing and use tuples as vectors. The smooth ones also run on complex numbers,
for the derivative, so they compare `.real` parts and take their functions from `algebra`.
"""

import functools
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

import numpy as np

from frcsim_py.physics.registry import KERNELS
from frcsim_py.physics.tables import Root, address_of

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile this function wherever a kernel calls it. From Python it stays plain Python."""
    KERNELS[function] = (function, None)
    return function


def array_kernel(function: Function) -> Function:
    """A kernel that users call too: they get its vector as an array, for arithmetic."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return np.array(function(*arguments, **keywords), dtype=float)

    KERNELS[call] = (function, None)
    return cast(Function, call)


def scalar_kernel(
    for_real: Callable[[float], float], for_complex: Callable[[complex], complex]
) -> Callable[[float], float]:
    """One name for a pair of functions, such as `math.sqrt` and `cmath.sqrt`."""

    def call(value: Any) -> Any:
        return for_complex(value) if isinstance(value, complex) else for_real(value)

    KERNELS[call] = (for_real, for_complex)
    return call


class Program(Generic[Root]):
    """A kernel `(root row, count) -> int` that Python can call. Its code loads on first use."""

    def __init__(
        self, function: Callable[[Root, int], int], root: type[Root], scalar: type = float
    ) -> None:
        self._function = function
        self._root = root
        self._scalar = scalar

    @functools.cached_property
    def machine_code(self) -> Callable[[int, int], int]:
        from frcsim_py.physics.machine_code import load

        return load(self._function, self._root, self._scalar)

    def __call__(self, root: Root, count: int) -> int:
        return self.machine_code(address_of(root), count)
