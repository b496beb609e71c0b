"""The types that a kernel can use, and how their values are held in machine code.

A tuple is only its numbers, side by side. A row or a table is one pointer. The types are the
same for every world, so one compile serves all robots.
"""

from dataclasses import dataclass
from types import NoneType
from typing import Any, NamedTuple, get_args, get_origin

from llvmlite import ir

BIT, BYTE, INTEGER, REAL = ir.IntType(1), ir.IntType(8), ir.IntType(64), ir.DoubleType()
POINTER = ir.PointerType()
NUMBERS = (bool, int, float, complex)  # Each of these widens to any later one.
PARTS = {
    NoneType: (),
    bool: (BIT,),
    int: (INTEGER,),
    float: (REAL,),
    complex: (REAL, REAL),
    range: (INTEGER, INTEGER, INTEGER),
}

Kind = Any  # a key of PARTS, a row's class, a TableKind, or a tuple of kinds


class UnsupportedError(Exception):
    """A kernel uses a part of Python that can't be compiled."""


@dataclass(frozen=True)
class TableKind:
    item: Any  # the annotation of its items
    name: str  # of the field that holds it


class Value(NamedTuple):
    kind: Kind
    parts: tuple[Any, ...]  # LLVM's values, of the types that `part_types` lists


NOTHING = Value(NoneType, ())


def kind_of(hint: Any, scalar: type) -> Kind:
    """The kind that an annotation stands for, with `scalar` for every float."""
    if get_origin(hint) is tuple:
        return tuple(kind_of(each, scalar) for each in get_args(hint))
    return scalar if hint is float else hint


def part_types(kind: Kind) -> tuple[Any, ...]:
    if isinstance(kind, tuple):
        return tuple(part for each in kind for part in part_types(each))
    return PARTS.get(kind, (POINTER,))


def pack(values: list[Value]) -> Value:
    parts = tuple(part for value in values for part in value.parts)
    return Value(tuple(value.kind for value in values), parts)


def unpack(value: Value) -> list[Value]:
    if not isinstance(value.kind, tuple):
        raise UnsupportedError(f"{value.kind} is not a tuple.")
    items, start = [], 0
    for kind in value.kind:
        end = start + len(part_types(kind))
        items.append(Value(kind, value.parts[start:end]))
        start = end
    return items


def constant(item: Any) -> Value:
    if item is None:
        return NOTHING
    if isinstance(item, tuple):
        return pack([constant(each) for each in item])
    for kind in (bool, int, float):
        if isinstance(item, kind):
            return Value(kind, (PARTS[kind][0](kind(item)),))
    raise UnsupportedError(f"{item!r} is neither a number nor a tuple of numbers.")


def common_kind(*kinds: Kind) -> Kind:
    """The narrowest kind that can hold a value of any of these."""
    if len(set(kinds)) == 1:
        return kinds[0]
    if all(kind in NUMBERS for kind in kinds):
        return max(kinds, key=NUMBERS.index)
    if all(isinstance(kind, tuple) and len(kind) == len(kinds[0]) for kind in kinds):
        return tuple(map(common_kind, *kinds))
    raise UnsupportedError(f"One value can't be each of {kinds}.")


def widen(builder: Any, value: Value, kind: Kind) -> Value:
    if value.kind == kind:
        return value
    if common_kind(value.kind, kind) != kind:
        raise UnsupportedError(f"{value.kind} doesn't fit in {kind}.")
    if isinstance(kind, tuple):
        return pack([widen(builder, *each) for each in zip(unpack(value), kind, strict=True)])
    if kind is complex:
        return Value(complex, (*widen(builder, value, float).parts, REAL(0.0)))
    if kind is float:
        return Value(float, (builder.sitofp(*widen(builder, value, int).parts, REAL),))
    return Value(int, (builder.zext(*value.parts, INTEGER),))


def select(builder: Any, condition: Any, first: Value, second: Value) -> Value:
    """`first` if the condition holds, or else `second`, without a branch."""
    kind = common_kind(first.kind, second.kind)
    pairs = zip(widen(builder, first, kind).parts, widen(builder, second, kind).parts, strict=True)
    return Value(kind, tuple(builder.select(condition, *pair) for pair in pairs))
