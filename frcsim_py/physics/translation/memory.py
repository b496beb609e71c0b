"""Reading and writing the rows and tables of `tables.py`."""

from typing import Any, NamedTuple, get_args

from llvmlite import ir

from frcsim_py.physics.tables import is_table, layout
from frcsim_py.physics.translation.values import (
    BIT,
    BYTE,
    INTEGER,
    POINTER,
    Kind,
    TableKind,
    UnsupportedError,
    Value,
    kind_of,
    part_types,
    widen,
)

HEADER = {"length": 8, "capacity": 16}  # offsets in bytes, after the address of the first item
PART_SIZE = 8  # bytes in a float, an int or an address


class Place(NamedTuple):
    """A field of a row, or an item of a table."""

    kind: Kind
    address: Any
    name: str  # Places with different names never overlap.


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
    offsets: Any = layout(owner.kind, scalar).fields
    return Place(kind, _offset(builder, owner.parts[0], INTEGER(offsets[name][1])), full_name)


def item_of(builder: Any, table: Value, index: Value, scalar: type) -> Place:
    size = INTEGER(layout(table.kind.item, scalar).itemsize)
    count = builder.mul(*widen(builder, index, int).parts, size, flags=["nsw"])
    address = _offset(builder, _load_address(builder, table.parts[0]), count)
    return Place(kind_of(table.kind.item, scalar), address, table.kind.name)


def _addresses(builder: Any, place: Place) -> list[Any]:
    later = range(1, len(part_types(place.kind)))
    return [place.address] + [
        _offset(builder, place.address, INTEGER(PART_SIZE * number)) for number in later
    ]


def _describe(builder: Any, access: Any, place: Place) -> Any:
    """Tell LLVM that a load or store touches only this field, so that a write to another field
    doesn't make it load this one again."""
    add = builder.module.add_metadata
    field = add([place.name, add(["rows"]), INTEGER(0)])
    access.set_metadata("tbaa", add([field, field, INTEGER(0)]))
    return access


def read(builder: Any, place: Place) -> Value:
    if isinstance(place.kind, TableKind):
        return Value(place.kind, (_load_address(builder, place.address),))
    if hasattr(place.kind, "fields"):  # A row stays where it is.
        return Value(place.kind, (place.address,))
    if place.kind is bool:
        byte = _describe(builder, builder.load(place.address, typ=BYTE), place)
        return Value(bool, (builder.trunc(byte, BIT),))
    parts = zip(_addresses(builder, place), part_types(place.kind), strict=True)
    loads = [builder.load(address, typ=part_type) for address, part_type in parts]
    return Value(place.kind, tuple(_describe(builder, load, place) for load in loads))


def read_flag(builder: Any, symbol: str) -> Value:
    """A ctypes.c_bool, whose address the loader gives to this symbol."""
    flag = builder.module.globals.get(symbol) or ir.GlobalVariable(builder.module, BYTE, symbol)
    return read(builder, Place(bool, flag, symbol))


def write(builder: Any, place: Place, value: Value) -> None:
    if POINTER in part_types(place.kind):
        raise UnsupportedError("A row or a table can't be assigned whole.")
    parts = widen(builder, value, place.kind).parts
    if place.kind is bool:
        parts = (builder.zext(*parts, BYTE),)
    for part, address in zip(parts, _addresses(builder, place), strict=True):
        _describe(builder, builder.store(part, address), place)
