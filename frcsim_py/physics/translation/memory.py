"""Reading and writing the rows and tables of `tables.py`."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from llvmlite import ir

from frcsim_py.physics.registry import MINUS_ZERO, SYMBOLS
from frcsim_py.physics.tables import (
    COLUMN_LENGTH,
    PART_SIZE,
    first_columns,
    is_in_columns,
    is_table,
    layout,
)
from frcsim_py.physics.translation.values import (
    BIT,
    BYTE,
    INTEGER,
    POINTER,
    REAL,
    Kind,
    TableKind,
    UnsupportedError,
    Value,
    kind_of,
    part_types,
    widen,
)

HEADER = {"length": 8, "capacity": 16}  # offsets in bytes, after the address of the first item
COLUMN_SIZE = COLUMN_LENGTH * PART_SIZE


class Place(NamedTuple):
    """A field of a row, or an item of a table."""

    kind: Kind
    address: Any
    name: str  # Places with different names never overlap.
    in_columns: bool = False


def _offset(builder: Any, address: Any, count: Any) -> Any:
    return builder.gep(address, [count], inbounds=True, source_etype=BYTE)


def _load_address(builder: Any, address: Any) -> Any:
    """Only Python moves a table, so its address is the same throughout a call."""
    loaded = builder.load(address, typ=POINTER)
    loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
    return loaded


def field_of(builder: Any, owner: Value, name: str, scalar: type) -> Place:
    if isinstance(owner.kind, TableKind) and name in HEADER:
        address = _offset(builder, owner.parts[0], INTEGER(HEADER[name]))
        return Place(int, address, f"{owner.kind.name}.{name}")
    if name not in getattr(owner.kind, "fields", ()):
        raise UnsupportedError(f"{owner.kind} has no field {name}.")
    hint, full_name = owner.kind.fields[name], f"{owner.kind.__name__}.{name}"
    kind = TableKind(get_args(hint)[0], full_name) if is_table(hint) else kind_of(hint, scalar)
    if is_in_columns(owner.kind, scalar):
        offset = INTEGER(first_columns(owner.kind)[0][name] * COLUMN_SIZE)
        return Place(kind, _offset(builder, owner.parts[0], offset), full_name, True)
    offsets: Any = layout(owner.kind, scalar).fields
    return Place(kind, _offset(builder, owner.parts[0], INTEGER(offsets[name][1])), full_name)


def item_of(builder: Any, table: Value, index: Value, scalar: type) -> Place:
    item = table.kind.item
    size = INTEGER(PART_SIZE if is_in_columns(item, scalar) else layout(item, scalar).itemsize)
    count = builder.mul(*widen(builder, index, int).parts, size, flags=["nsw"])
    address = _offset(builder, _load_address(builder, table.parts[0]), count)
    return Place(kind_of(item, scalar), address, table.kind.name)


def _parts(builder: Any, place: Place) -> Iterator[tuple[Any, Any, Any]]:
    """For each number there: its type in memory, its address, and a tag that names it.

    The tag tells LLVM that a write to another field doesn't make it load this one again.
    """
    add = builder.module.add_metadata
    for number, part_type in enumerate(part_types(place.kind)):
        offset = INTEGER(number * (COLUMN_SIZE if place.in_columns else PART_SIZE))
        address = _offset(builder, place.address, offset) if number else place.address
        field = add([f"{place.name}.{number}", add(["rows"]), INTEGER(0)])
        stored = part_type if part_type != BIT else INTEGER if place.in_columns else BYTE
        yield stored, address, add([field, field, INTEGER(0)])


def read(builder: Any, place: Place) -> Value:
    if isinstance(place.kind, TableKind):
        return Value(place.kind, (_load_address(builder, place.address),))
    if hasattr(place.kind, "fields"):  # A row stays where it is.
        return Value(place.kind, (place.address,))
    loads = []
    for stored, address, tag in _parts(builder, place):
        loads.append(builder.load(address, typ=stored))
        loads[-1].set_metadata("tbaa", tag)
    if place.kind is bool:
        return Value(bool, (builder.icmp_signed("!=", loads[0], loads[0].type(0)),))
    return Value(place.kind, tuple(loads))


def read_shared(builder: Any, shared: Any) -> Value:
    """The value of one of the registry's `SYMBOLS`."""
    (name,) = (name for name, each in SYMBOLS.items() if each is shared)
    address = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, BYTE, name)
    return read(builder, Place(type(shared.value), address, name))


def write(builder: Any, place: Place, value: Value) -> None:
    if POINTER in part_types(place.kind):
        raise UnsupportedError("A row or a table can't be assigned whole.")
    parts = widen(builder, value, place.kind).parts
    for part, (stored, address, tag) in zip(parts, _parts(builder, place), strict=True):
        if part.type == BIT:
            part = builder.zext(part, stored)
        elif place.in_columns and part.type == REAL and isinstance(part, ir.SelectInstr):
            # LLVM would store a choice under a mask, which is very slow on AMD's processors.
            part = builder.fadd(part, *read_shared(builder, MINUS_ZERO).parts)
        builder.store(part, address).set_metadata("tbaa", tag)
