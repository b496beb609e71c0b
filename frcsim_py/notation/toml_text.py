"""A TOML file as its user typed it: each value with its comments, to change and to write back.

`str(TomlText(text))` is `text`. tomlkit reads, edits and writes each header and each `key = value`
as a document of its own, and this module keeps them in order. Given the whole file, tomlkit would
move a [[mechanism]] up to the one before it, and leave the comments that introduce it behind.
"""

import contextlib
import difflib
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import tomlkit
from tomlkit import items
from tomlkit.container import Container

from frcsim_py import files
from frcsim_py.notation.section import tidy
from frcsim_py.notation.units import DECIMAL

Address = tuple[str | int, ...]  # tidy keys, and places in lists from 0
WITH_UNIT = re.compile(rf"\s*(-?{DECIMAL})(\s*[^\d\s/:.].*)")  # but not "3 1/2 in" or "6.75:1"


def inline(value: Any) -> Any:
    """A value as tomlkit's item, written on one line."""
    if isinstance(value, items.Item):
        return value
    if isinstance(value, dict):
        table = tomlkit.inline_table().add(tomlkit.ws(" "))
        table.update({key: inline(each) for key, each in value.items()})
        return table.add(tomlkit.ws(" "))
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(inline, value))
        return array
    return tomlkit.item(value)


def written(value: Any) -> str:
    return str(inline(value).as_string())


def comment_line(text: str) -> str:
    return tomlkit.comment(text).as_string().rstrip()


def _is_toml(text: str) -> bool:
    with contextlib.suppress(tomllib.TOMLDecodeError):
        tomllib.loads(text)
        return True
    return False


def _after(start: Address, address: Address) -> Address | None:
    """The rest of an address that begins so. A lone table may stand for a list of one."""
    rest = list(address)
    for step in start:
        if rest[:1] == [0] and isinstance(step, str):
            rest.pop(0)
        if rest[:1] != [step]:
            return None
        rest.pop(0)
    return tuple(rest)


def _spelling(table: Any, step: str | int) -> str | int:
    given = table if isinstance(table, dict) else ()
    return next((key for key in given if tidy(key) == step), step)


class Statement:
    """One header, or one `key = value`, with the comment beside it."""

    def __init__(self, document: Container, above: Sequence[str] = ()) -> None:
        self.above = list(above)  # comments and empty lines
        self._document = document
        holder: Any = document  # a dotted key is a table in a table
        self.typed_key: list[str] = []
        while True:
            name, item = holder.body[0]
            self.typed_key.append(name.key)
            if not isinstance(item, items.Table) or not item:
                break
            holder = item.value
        self._holder: Any = holder
        # A NetworkTables name keeps its letter case.
        self.key = tuple(part if "/" in part else tidy(part) for part in self.typed_key)
        self.is_listed = isinstance(item, items.AoT)

    @property
    def _item(self) -> Any:
        item = self._holder.body[0][1]
        return item[0] if self.is_listed else item

    @property
    def comment(self) -> str:
        """From its #."""
        return str(self._item.trivia.comment)

    def set_comment(self, text: str, column: int = 0) -> None:
        """It takes the place of an earlier one, or else begins at that column if there is room."""
        trivia = self._item.trivia
        gap, trivia.comment_ws, trivia.comment = trivia.comment_ws, "", ""
        if text := text.strip():
            gap = gap or " " * max(1, column - len(str(self)))
            self._item.comment(text)
            trivia.comment_ws = gap

    def __str__(self) -> str:
        return self._document.as_string().removesuffix("\n")


class Entry(Statement):
    @classmethod
    def new(cls, key: Sequence[str], value: Any) -> Self:
        name = tomlkit.key(key if len(key) > 1 else key[0])
        return cls(tomlkit.document().add(name, inline(value)))

    @property
    def value(self) -> Any:
        return self._item.unwrap()

    @property
    def text(self) -> str:
        """The value, as it is typed."""
        return str(self._item.as_string())

    def set(self, within: Address, value: Any) -> None:
        """Change the value or a part of it. A comment that was lined up stays in its column."""
        before, is_new = self.text, False
        part = self._holder
        last: str | int = self.typed_key[-1]
        for step in within:
            if isinstance(last, str):
                part = part.setdefault(last, tomlkit.inline_table())
            elif isinstance(part, list):  # a lone table stands for a list of one
                part = part[last]
            last = _spelling(part, step)
            is_new |= isinstance(last, str) and last not in part
        part[last] = inline(value)
        if is_new and "\n" not in self.text:  # tomlkit spaces a new key unevenly
            self._holder[self.typed_key[-1]] = inline(self.value)
        trivia = self._item.trivia
        if (gap := len(trivia.comment_ws)) > 2:
            trivia.comment_ws = " " * max(1, gap + len(before) - len(self.text))


def header(key: Sequence[str], is_listed: bool = False, above: Sequence[str] = ("",)) -> Statement:
    """[key], or [[key]] for one of a list."""
    nested: Any = [{}] if is_listed else {}
    for name in reversed(key):
        nested = {name: nested}
    return Statement(tomlkit.parse(tomlkit.dumps(nested)), above)


@dataclass
class Table:
    """A header and its entries. The file's first has no header."""

    header: Statement | None = None
    entries: list[Entry] = field(default_factory=list)
    below: list[str] = field(default_factory=list)  # comments that follow with no empty line

    @property
    def key(self) -> tuple[str, ...]:
        return self.header.key if self.header else ()

    @property
    def comment(self) -> str:
        return self.header.comment if self.header else ""

    def entry(self, *key: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    def lines(self) -> Iterator[str]:
        for statement in filter(None, [self.header, *self.entries]):
            yield from (*statement.above, str(statement))
        yield from self.below


class TomlText:
    def __init__(self, text: str = "") -> None:
        """The text is one that `files.read_toml` accepts."""
        if not _is_toml(text):
            text = text.translate(files.TYPOGRAPHY)
        self.tables, self.end = [Table()], list[str]()
        lines = ""
        for line in text.removesuffix("\n").split("\n") if text else ():
            if not lines and line.strip()[:1] in ("", "#"):
                self.end.append(line)
            elif _is_toml(lines := f"{lines}{line}\n"):
                kind = Statement if lines.lstrip().startswith("[") else Entry
                self.append(kind(tomlkit.parse(lines)))
                lines = ""
        self._close_table()

    def _close_table(self) -> None:
        if "" in (lines := [line.strip() for line in self.end]):
            cut = lines.index("")
            self.tables[-1].below, self.end = self.end[:cut], self.end[cut:]

    def append(self, statement: Statement) -> None:
        """An entry or a header. The comments that ended the file now stand above it."""
        if isinstance(statement, Entry):
            self.tables[-1].entries.append(statement)
        else:
            self._close_table()
            self.tables.append(Table(statement))
        statement.above, self.end = self.end + statement.above, []

    def __str__(self) -> str:
        lines = [line for table in self.tables for line in table.lines()]
        return "\n".join([*lines, *self.end, ""])

    def addressed(self) -> Iterator[tuple[Address, Table]]:
        counts: dict[Address, int] = {}
        for table in self.tables:
            address: Address = ()
            for number, step in enumerate(key := table.key, 1):
                address += (step,)
                if number == len(key) and table.header and table.header.is_listed:
                    counts[address] = counts.get(address, -1) + 1
                if address in counts:
                    address += (counts[address],)
            yield address, table

    def _table_for(self, address: Address) -> tuple[Table, Address]:
        """The innermost one that leads there, and the rest of the way."""
        found = [(table, _after(start, address)) for start, table in self.addressed()]
        leading = [(table, rest) for table, rest in found if rest is not None]
        table, rest = min(leading, key=lambda each: len(each[1]))
        return table, rest[1:] if rest[:1] == (0,) else rest

    def find(self, address: Address) -> tuple[Entry, Address] | None:
        """The entry that holds an address, and the way on within its value."""
        table, rest = self._table_for(address)
        for entry in table.entries:
            if (within := _after(entry.key, rest)) is not None:
                return entry, within
        return None

    def get(self, address: Address) -> Any:
        """The value at this address, or None if the file doesn't give it."""
        if (found := self.find(address)) is None:
            return None
        value = found[0].value
        for step in found[1]:
            if isinstance(value, dict) and isinstance(step, str):
                value = value.get(_spelling(value, step))
            elif isinstance(value, list) and isinstance(step, int):
                value = value[step]
            elif step != 0:
                return None
        return value

    def set(self, address: Address, value: Any) -> Entry:
        """A new key goes below the last one of its table."""
        if found := self.find(address):
            found[0].set(found[1], value)
            return found[0]
        table, rest = self._table_for(address)
        steps = [step for step in rest if isinstance(step, str)]
        related = [entry for entry in table.entries if entry.key[0] == steps[0]]
        if related:
            steps[0] = related[0].typed_key[0]
        elif not table.header and len(steps) > 1:
            self.tables.append(table := Table(header([steps.pop(0)])))
        table.entries.append(Entry.new(steps, value))
        return table.entries[-1]


def difference(path: Path, before: str, after: str, label: str) -> str:
    lines = difflib.unified_diff(
        before.splitlines(), after.splitlines(), str(path), label, n=2, lineterm=""
    )
    return "\n".join(lines)
