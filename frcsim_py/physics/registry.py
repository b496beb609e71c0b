"""All that the compiler must know of the running program: its kernels, and one flag."""

import ctypes
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]

# What Python calls → (the source to compile, the source for a complex first argument).
KERNELS: dict[Function, tuple[Function, Function | None]] = {}

# True only while a recording from before the law "arithmetic" replays. Machine code reads it too.
PLATFORM_MATH = ctypes.c_bool(False)
PLATFORM_MATH_SYMBOL = "frcsim_platform_math"
