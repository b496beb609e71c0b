"""Which tables are the same in several versions of a model, though renamed or moved."""

from collections.abc import Iterator, Mapping
from typing import Any

from frcsim_py.notation.section import tidy
from frcsim_py.notation.toml_text import Address, Table, TomlText

Identity = tuple[int, ...]  # a number for the table, after those of the tables that it is in
OPTIONAL = {("look",), ("code",), ("setup",)}  # tables in these may come without them
NAMES_A_MECHANISM = {
    "mount",
    "roller",
    "flywheel",
    "counter_wheel",
    "feeder",
    "mechanism",
    "components",
}


def _texts(
    value: Any, keys: Address, within: Address = ()
) -> Iterator[tuple[Address, Address, str]]:
    """Each string in a value, with its place there and the keys that lead to it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _texts(item, (*keys, tidy(key)), (*within, tidy(key)))
    elif isinstance(value, list):
        for place, item in enumerate(value):
            yield from _texts(item, keys, (*within, place))
    elif isinstance(value, str):
        yield within, keys, value


def _motors(table: Table) -> set[str]:
    found = (each for entry in table.entries for each in _texts(entry.value, entry.key))
    return {"".join(text.lower().split()) for _, keys, text in found if "motors" in keys}


def _label(table: Table) -> set[str]:
    keys = ("position",) if table.key[-1:] == ("module",) else ("name", "device")
    return {str(entry.value).lower() for key in keys if (entry := table.entry(key))}


class Matcher:
    """Of a list's tables, one is known by its motors, else by its name, else by its place."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Identity, tuple[str, ...], int, str], int] = {}
        self._count = 0

    def _number(self, parent: Identity, tables: list[Table]) -> list[int]:
        """`tables` have one key, and are in one table."""
        clues = []
        for place, table in enumerate(tables):
            named = [_motors(table), _label(table)]
            is_listed = table.key in {("mechanism",), ("camera",), ("rangefinder",)}
            is_listed |= table.key[-1:] == ("module",)
            ranked = named if is_listed and any(named) else [set(), {f"#{place}"}]
            clues.append([(parent, table.key, r, x) for r in (0, 1) for x in sorted(ranked[r])])
        numbers = [0] * len(tables)
        for rank in (0, 1):
            for place, own in enumerate(clues):
                known = (self._numbers.get(clue) for clue in own if clue[2] == rank)
                free = (number for number in known if number and number not in numbers)
                numbers[place] = numbers[place] or next(free, 0)
        for place, own in enumerate(clues):
            self._count += 1
            numbers[place] = numbers[place] or self._count
            for clue in own:
                self._numbers.setdefault(clue, numbers[place])
        return numbers

    def identify(self, document: TomlText) -> dict[Identity, Table]:
        """In the file's order."""
        tables = dict(document.addressed())
        groups: dict[tuple[Address, tuple[str, ...]], list[Address]] = {}
        for address in sorted(tables, key=len):
            outer = (address[:length] for length in range(len(address) - 1, 0, -1))
            parent = next((each for each in outer if each in tables and each not in OPTIONAL), ())
            groups.setdefault((parent, tables[address].key), []).append(address)
        found: dict[Address, Identity] = {}
        for (parent, _), addresses in groups.items():
            start = found[parent] if parent else ()
            numbers = self._number(start, [tables[address] for address in addresses])
            found |= {each: (*start, n) for each, n in zip(addresses, numbers, strict=True)}
        return {found[address]: table for address, table in tables.items()}


def rename(tables: Mapping[Identity, Table], names: Mapping[Identity, str]) -> None:
    """Give mechanisms these names, wherever they are named."""
    changes = {}
    for identity, table in tables.items():
        entry = table.entry("name")
        if identity in names and entry and entry.value != names[identity]:
            changes[tidy(entry.value)] = names[identity]
            entry.set((), names[identity])
    for entry in (entry for table in tables.values() for entry in table.entries):
        for within, keys, name in _texts(entry.value, entry.key):
            if keys[-1] in NAMES_A_MECHANISM and tidy(name) in changes:
                entry.set(within, changes[tidy(name)])
