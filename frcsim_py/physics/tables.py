"""Rows and tables that Python and the compiled kernels share, byte for byte.

A row class lists its fields as annotations. A field reads as a number or a tuple, both here
and in a kernel, so kernels also run as plain Python, with bounds checks, under a debugger.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")

PART_SIZE = 8  # bytes in a float, an int or an address
# The numbers in each column of a `ColumnRow` table: a few more than a world may have balls or
# shapes. It is fixed so that machine code finds a row's fields at constant offsets.
COLUMN_LENGTH = 20_040
CACHE_LINE = 64  # bytes. A vector is loaded faster if it lies within one.


class Row:
    """A view of one row of a table. Class attributes are the defaults of a new row."""

    fields: ClassVar[dict[str, Any]]
    defaults: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls)
        cls.fields = {name: hints[name] for name in cls.__annotations__}
        cls.defaults = {name: getattr(cls, name) for name in cls.fields if hasattr(cls, name)}
        for name, hint in cls.fields.items():
            setattr(cls, name, _nested(name) if is_table(hint) else _column(name, shape_of(hint)))

    def __init__(self, table: Table[Any], index: int) -> None:
        self._table = table
        self._index = index


class ColumnRow(Row):
    """A row of a table that is stored by columns: all the x, then all the y, and so on.

    A vector instruction can then load one field of several rows. A bool takes as much room as an
    int. Complex numbers are stored by rows as usual.
    """


def is_in_columns(item: Any, scalar: type) -> bool:
    return scalar is float and get_origin(item) is None and issubclass(item, ColumnRow)


@cache
def first_columns(item: Any) -> tuple[dict[str, int], int]:
    """Where each field of a `ColumnRow` begins, and how many columns there are."""
    firsts, count = {}, 0
    for name, hint in item.fields.items():
        firsts[name] = count
        count += math.prod(shape_of(hint))
    return firsts, count


def _empty_columns(item: Any, capacity: int) -> tuple[NDArray[Any], dict[str, NDArray[Any]]]:
    """An array with a line of numbers for each row, and a view of each field in it."""
    firsts, count = first_columns(item)
    if capacity > COLUMN_LENGTH:
        raise ValueError(f"A table in columns holds at most {COLUMN_LENGTH} rows.")
    length = COLUMN_LENGTH if capacity else 0
    memory = np.zeros(count * length + CACHE_LINE // PART_SIZE, np.int64)
    start = -memory.ctypes.data % CACHE_LINE // PART_SIZE
    data = memory[start : start + count * length].reshape(count, length).T[:capacity]
    views = {}
    for name, hint in item.fields.items():
        parts = data[:, firsts[name] : firsts[name] + math.prod(shape_of(hint))]
        typed = parts.view(layout(hint, float).base)
        views[name] = typed if shape_of(hint) else typed[:, 0]  # A bool is its lowest byte.
    return data, views


def is_table(hint: Any) -> bool:
    return get_origin(hint) is Table


def shape_of(hint: Any) -> tuple[int, ...]:
    """() for a number, (3,) for a vector, (3, 3) for a matrix."""
    parts = get_args(hint)
    return (len(parts), *shape_of(parts[0])) if get_origin(hint) is tuple else ()


def _column(name: str, shape: tuple[int, ...]) -> property:
    readers: tuple[Callable[[Row], Any], ...] = (  # of a number, a vector and a matrix
        lambda row: row._table.columns[name].item(row._index),
        lambda row: tuple(row._table.columns[name][row._index].tolist()),
        lambda row: tuple(map(tuple, row._table.columns[name][row._index].tolist())),
    )

    def write(row: Row, value: Any) -> None:
        row._table.columns[name][row._index] = value

    return property(readers[len(shape)], write)


def _nested(name: str) -> property:
    return property(lambda row: row._table.nested[name])


@cache
def layout(item: Any, scalar: type) -> np.dtype[Any]:
    """The bytes of one item, with `scalar` (float or complex) for every float."""
    if item is int or is_table(item):  # a table is held by the address of its header
        return np.dtype(np.int64)
    if item is bool:
        return np.dtype(np.bool_)
    if item is float or shape_of(item):
        return np.dtype((scalar, shape_of(item)))
    return np.dtype([(name, layout(hint, scalar)) for name, hint in item.fields.items()], True)


class Table(Generic[Item]):
    """A list of rows, numbers or vectors. Only Python can grow it; kernels fill what is there."""

    def __init__(self, item: Any, scalar: type = float) -> None:
        self.item = item
        self.scalar = scalar
        self.holds_rows = get_origin(item) is None and issubclass(item, Row)
        self.header = np.zeros(3, np.int64)  # address, length, capacity: what a kernel sees
        self.nested: dict[str, Table[Any]] = {}
        self.is_in_columns = is_in_columns(item, scalar)
        self._allocate(0 if self.is_in_columns else 1)

    def _allocate(self, capacity: int) -> None:
        self.data: NDArray[Any]
        self.columns: dict[str, NDArray[Any]]
        if self.is_in_columns:
            self.data, self.columns = _empty_columns(self.item, capacity)
        else:
            self.data = np.zeros(capacity, layout(self.item, self.scalar))
            self.columns = {name: self.data[name] for name in self.data.dtype.names or ()}
        self.address: int = self.data.ctypes.data
        self.header[0], self.header[2] = self.address, capacity

    @property
    def length(self) -> int:
        return int(self.header.item(1))

    @length.setter
    def length(self, length: int) -> None:
        self.header[1] = length

    @property
    def capacity(self) -> int:
        return len(self.data)

    def reserve(self, capacity: int) -> None:
        """Make room for at least `capacity` items."""
        if capacity <= self.capacity:
            return
        kept, doubled = self.data[: self.length], 2 * self.capacity
        self._allocate(
            max(capacity, min(doubled, COLUMN_LENGTH) if self.is_in_columns else doubled)
        )
        self.data[: len(kept)] = kept

    def append(self, value: Any = None, /, **fields: Any) -> int:
        """Add a value, or a row with these fields, and return its index."""
        index = self.length
        self.reserve(index + 1)
        self.data[index] = 0 if value is None else value
        if self.holds_rows:
            for name, field in (self.item.defaults | fields).items():
                self.columns[name][index] = field
        self.length = index + 1
        return index

    def column(self, name: str) -> NDArray[Any]:
        """One field of every row, as a live array that is valid until the table grows."""
        return self.columns[name][: self.length]

    def __getitem__(self, index: int) -> Item:
        if not 0 <= index < self.capacity:
            raise IndexError(index)
        if self.holds_rows:
            return cast(Item, self.item(self, index))
        value = self.data[index].tolist()
        return cast(Item, tuple(value) if isinstance(value, list) else value)

    def __setitem__(self, index: int, value: Item) -> None:
        self.data[index] = value

    def __iter__(self) -> Iterator[Item]:
        return (self[index] for index in range(self.length))


Root = TypeVar("Root", bound=Row)


def create(kind: type[Root], scalar: type = float) -> Root:
    """A lone row whose table fields are new, empty tables."""
    holder: Table[Root] = Table(kind, scalar)
    for name, hint in kind.fields.items():
        if is_table(hint):
            holder.nested[name] = Table(get_args(hint)[0], scalar)
    holder.append(**{name: table.header.ctypes.data for name, table in holder.nested.items()})
    return holder[0]


def share(root: Row, name: str, table: Table[Any]) -> None:
    """Let a row made by `create` see another's table, in place of its own of this name."""
    root._table.nested[name] = table
    root._table.columns[name][0] = table.header.ctypes.data


def duplicate(root: Root, scalar: type = float) -> Root:
    """A deep copy of a row made by `create`, optionally in complex numbers."""
    copy = create(type(root), scalar)
    for name, hint in root.fields.items():
        if is_table(hint):
            source, target = getattr(root, name), getattr(copy, name)
            target.reserve(source.capacity)
            target.length = source.length
            if source.is_in_columns:
                for field in source.columns:
                    target.column(field)[:] = source.column(field)
            else:
                target.data[: source.length] = source.data[: source.length]
        else:
            setattr(copy, name, getattr(root, name))
    return copy


def address_of(root: Row) -> int:
    return root._table.address


def view_of(root: Row, name: str) -> memoryview:
    """One number of a row made by `create`, as item 0 of a view that is quicker to read."""
    return root._table.columns[name].data
