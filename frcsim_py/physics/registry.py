"""All that the compiler must know of the running program: its kernels, and two values."""

import ctypes
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]

# What Python calls → (the source to compile, the source for a complex first argument).
KERNELS: dict[Function, tuple[Function, Function | None]] = {}

# True only while a recording from before the law "arithmetic" replays. Machine code reads it too.
PLATFORM_MATH = ctypes.c_bool(False)
# Adding it changes no number. LLVM can't know that, since it sees only the symbol.
MINUS_ZERO = ctypes.c_double(-0.0)
SYMBOLS: dict[str, Any] = {"frcsim_platform_math": PLATFORM_MATH, "frcsim_minus_zero": MINUS_ZERO}
