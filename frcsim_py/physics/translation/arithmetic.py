"""Python's operators and built-in functions on real numbers, with Python's results.

Each operation is rounded by itself, never fused or reordered, so that the bits are the same on
every processor. Nothing raises: a float over zero is infinite, which the step then reports.
"""

import ast
import functools
import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from frcsim_py.physics.lanes import choose, lanes, lowest_bit
from frcsim_py.physics.translation.values import (
    BIT,
    INTEGER,
    REAL,
    UnsupportedError,
    Value,
    common_kind,
    constant,
    select,
    unpack,
    widen,
)

ON_FLOATS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
ON_INTS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr"}
ON_BITS = {ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"}
COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
FROM_C_LIBRARY = "acos asin atan atan2 cos cosh exp expm1 hypot log log1p sin sinh tan"


def compare(builder: Any, symbol: str, left: Value, right: Value) -> Any:
    """Tuples are in the order of their first items that differ."""
    kind = common_kind(left.kind, right.kind)
    kind = int if kind is bool else kind
    if symbol == "!=":
        return builder.not_(compare(builder, "==", left, right))
    if symbol != "==" and isinstance(kind, tuple):
        *earlier, last = zip(unpack(left), unpack(right), strict=True)
        holds = compare(builder, symbol, *last)
        for pair in reversed(earlier):
            is_tie = compare(builder, "==", *pair)
            holds = builder.select(is_tie, holds, compare(builder, symbol, *pair))
        return holds
    if symbol != "==" and kind not in (int, float):
        raise UnsupportedError(f"Values of {kind} have no order.")
    pairs = zip(widen(builder, left, kind).parts, widen(builder, right, kind).parts, strict=True)
    tests = [
        (builder.fcmp_ordered if a.type == REAL else builder.icmp_signed)(symbol, a, b)
        for a, b in pairs
    ]
    return functools.reduce(builder.and_, tests)


def is_true(builder: Any, value: Value) -> Any:
    return value.parts[0] if value.kind is bool else compare(builder, "!=", value, constant(0))


def negate(builder: Any, value: Value) -> Value:
    if value.kind in (float, complex):
        return Value(value.kind, tuple(map(builder.fneg, value.parts)))
    return Value(int, (builder.neg(*widen(builder, value, int).parts),))


def _divide_down(builder: Any, operator: type, left: Value, right: Value) -> Value:
    """The processor rounds a quotient towards zero, and Python rounds it down."""
    zero = constant(0)
    if left.kind is int:  # The processor would end the program on a division by zero.
        right = select(builder, is_true(builder, right), right, constant(1))
    instruction = builder.srem if left.kind is int else builder.frem
    rest = Value(left.kind, (instruction(*left.parts, *right.parts),))
    signs = [compare(builder, "<", each, zero) for each in (rest, right)]
    went_up = builder.and_(is_true(builder, rest), builder.xor(*signs))
    if operator is ast.FloorDiv:
        quotient = Value(int, (builder.sdiv(*left.parts, *right.parts),))
        return operate(builder, ast.Sub, quotient, Value(bool, (went_up,)))
    rest = select(builder, went_up, operate(builder, ast.Add, rest, right), rest)
    return rest if left.kind is int else _call("llvm.copysign.f64", builder, rest, right)


def operate(builder: Any, operator: type, left: Value, right: Value) -> Value:
    kind = common_kind(left.kind, right.kind)
    if operator not in ON_BITS:
        kind = common_kind(kind, float if operator is ast.Div else int)
    left, right = widen(builder, left, kind), widen(builder, right, kind)
    if (operator, kind) in ((ast.Mod, int), (ast.Mod, float), (ast.FloorDiv, int)):
        return _divide_down(builder, operator, left, right)
    names = {float: ON_FLOATS, int: ON_INTS | ON_BITS, bool: ON_BITS}.get(kind, {})
    if operator not in names:
        raise UnsupportedError(f"{operator.__name__} can't be done on {kind}.")
    # An int must fit in 64 bits. Knowing that, LLVM can simplify the arithmetic of indices.
    promises = {"flags": ["nsw"]} if names[operator] in ("add", "sub", "mul") else {}
    return Value(kind, (getattr(builder, names[operator])(*left.parts, *right.parts, **promises),))


def _call(name: str, builder: Any, *arguments: Value) -> Value:
    """One of LLVM's or C's functions from floats to a float."""
    if name not in builder.module.globals:
        signature = ir.FunctionType(REAL, [REAL] * len(arguments))
        ir.Function(builder.module, signature, name).attributes.add("readnone")
    parts = [widen(builder, each, float).parts[0] for each in arguments]
    return Value(float, (builder.call(builder.module.globals[name], parts),))


def _extreme(symbol: str, builder: Any, best: Value, second: Value, *others: Value) -> Value:
    for other in (second, *others):
        best = select(builder, compare(builder, symbol, other, best), other, best)
    return best


def _absolute(builder: Any, value: Value) -> Value:
    if value.kind is int:
        return _extreme(">", builder, value, negate(builder, value))
    return _call("llvm.fabs.f64", builder, value)


def _to_int(builder: Any, value: Value) -> Value:
    if value.kind is float:
        return Value(int, (builder.fptosi(*value.parts, INTEGER),))
    return widen(builder, value, int)


def _is_finite(builder: Any, value: Value) -> Value:
    return Value(bool, (compare(builder, "<", _absolute(builder, value), constant(math.inf)),))


def _is_nan(builder: Any, value: Value) -> Value:
    return Value(bool, (compare(builder, "!=", value, value),))


def _to_complex(builder: Any, real: Value, imaginary: Value) -> Value:
    return Value(
        complex, widen(builder, real, float).parts + widen(builder, imaginary, float).parts
    )


def _range(builder: Any, *arguments: Value) -> Value:
    given = [widen(builder, each, int).parts[0] for each in arguments]
    bounds = given if len(given) > 1 else [INTEGER(0), *given]
    return Value(range, (*bounds, INTEGER(1))[:3])


BUILT_IN: dict[Any, Callable[..., Value]] = {
    abs: _absolute,
    min: functools.partial(_extreme, "<"),
    max: functools.partial(_extreme, ">"),
    bool: lambda builder, value: Value(bool, (is_true(builder, value),)),
    int: _to_int,
    float: lambda builder, value: widen(builder, value, float),
    complex: _to_complex,
    range: _range,
    lanes: _range,
    choose: lambda builder, test, *values: select(builder, is_true(builder, test), *values),
    lowest_bit: lambda builder, bits: Value(int, (builder.cttz(*bits.parts, BIT(0)),)),
    math.sqrt: functools.partial(_call, "llvm.sqrt.f64"),
    math.copysign: functools.partial(_call, "llvm.copysign.f64"),
    math.floor: lambda builder, value: _to_int(builder, _call("llvm.floor.f64", builder, value)),
    math.isfinite: _is_finite,
    math.isnan: _is_nan,
    math.degrees: lambda builder, value: operate(builder, ast.Mult, value, constant(180 / math.pi)),
    **{getattr(math, name): functools.partial(_call, name) for name in FROM_C_LIBRARY.split()},
}
