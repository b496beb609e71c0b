"""The complex arithmetic that the derivative needs, as kernels on the real and imaginary parts."""

import ast
import cmath
import math
from collections.abc import Callable
from typing import Any


def add(a: complex, b: complex) -> complex:
    return complex(a.real + b.real, a.imag + b.imag)


def subtract(a: complex, b: complex) -> complex:
    return complex(a.real - b.real, a.imag - b.imag)


def multiply(a: complex, b: complex) -> complex:
    return complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


def divide(a: complex, b: complex) -> complex:
    """Smith's method, which squares nothing and so doesn't overflow."""
    if abs(b.real) < abs(b.imag):
        a, b = complex(a.imag, -a.real), complex(b.imag, -b.real)
    ratio = b.imag / b.real
    size = b.real + b.imag * ratio
    return complex((a.real + a.imag * ratio) / size, (a.imag - a.real * ratio) / size)


def sqrt(z: complex) -> complex:
    larger = math.sqrt(0.5 * (abs(z.real) + math.hypot(z.real, z.imag)))
    smaller = 0.5 * abs(z.imag) / larger if larger > 0.0 else 0.0
    if z.real < 0.0:
        return complex(smaller, math.copysign(larger, z.imag))
    return complex(larger, math.copysign(smaller, z.imag))


def sin(z: complex) -> complex:
    return complex(math.sin(z.real) * math.cosh(z.imag), math.cos(z.real) * math.sinh(z.imag))


def cos(z: complex) -> complex:
    return complex(math.cos(z.real) * math.cosh(z.imag), -math.sin(z.real) * math.sinh(z.imag))


def exp(z: complex) -> complex:
    size = math.exp(z.real)
    return complex(size * math.cos(z.imag), size * math.sin(z.imag))


OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: add,
    ast.Sub: subtract,
    ast.Mult: multiply,
    ast.Div: divide,
}
FUNCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    cmath.sqrt: sqrt,
    cmath.sin: sin,
    cmath.cos: cos,
    cmath.exp: exp,
}
