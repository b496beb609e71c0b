"""Merging what `init` finds now into a model that its user has edited.

There are three versions: `last`, which init wrote before; `own`, the user's; and `new`. Whatever
differs between `last` and `own` is the user's work, and stays. With no `last`, all of `own` is.
"""

import copy
from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.notation.toml_text import Entry, Statement, Table, TomlText, header
from frcsim_py.workflows.editing.matching import Identity, Matcher, rename
from frcsim_py.workflows.editing.trying import build


class Merged(NamedTuple):
    text: str
    record: str  # the next merge's `last`: what was left out now is offered again then
    kept: list[str]  # where the user's work stands against init's


def remember(path: Path, draft: str) -> None:
    """Keep what init wrote for the model at `path`, for the next merge."""
    files.write_text(files.output_folder(path.parent, "init") / path.name, draft)


def recall(path: Path) -> str | None:
    """None if there is no such record, as in a fresh clone, or if it was spoilt."""
    record = path.parent / ".frcsim" / "init" / path.name
    try:
        return files.read_text(record, files.MOST_TOML_BYTES) if files.read_toml(record) else None
    except InputError:
        return None


def _remarks(lines: Iterable[str]) -> list[str]:
    return [line.strip() for line in lines if line.strip()]


def _merge_lines(last: list[str], own: list[str], new: list[str]) -> list[str]:
    if _remarks(new) == _remarks(last):
        return own
    return new if _remarks(own) == _remarks(last) and (last or not own) else own


def _is_same(one: Entry | None, other: Entry | None) -> bool:
    """A changed comment counts: whoever took a GUESS away has checked the value."""
    if one is None or other is None:
        return False
    return bool(one.value == other.value and one.comment.strip() == other.comment.strip())


def _content(table: Table | None) -> list[str]:
    return ["".join(line.split()) for line in _remarks(table.lines())] if table else []


def _title(table: Table) -> str:
    name, given = table.entry("name"), table.header
    title = str(header(given.typed_key, given.is_listed)) if given else ""
    return title + (f" {name.text}" if name else "")


def _with_above(entry: Entry, above: list[str]) -> Entry:
    entry = copy.copy(entry)
    entry.above = above
    return entry


def _merge_headers(last: Table, own: Statement, new: Statement) -> Statement:
    merged = copy.deepcopy(own)
    merged.above = _merge_lines(last.header.above if last.header else [], own.above, new.above)
    if own.comment.strip() == last.comment.strip() != new.comment.strip():
        merged.set_comment(new.comment)
    return merged


def _listed(table: Table) -> Table:
    """One of several with its key has two brackets."""
    if (given := table.header) is None or given.is_listed:
        return table
    listed = header(given.typed_key, True, given.above)
    listed.set_comment(given.comment)
    return replace(table, header=listed)


class _Merge:
    def __init__(self, last: str, own: str, new: str) -> None:
        matcher, documents = Matcher(), [TomlText(text) for text in (last, own, new)]
        self.last, self.own, self.new = map(matcher.identify, documents)
        self.end = _merge_lines(*(document.end for document in documents))
        self.new_end = documents[-1].end
        self.kept: list[str] = []

    def agree_on_names(self) -> None:
        """A mechanism takes init's new name unless the user named it, or has used that name."""
        own, last, new = (
            {
                identity: entry.value
                for identity, table in tables.items()
                if table.key == ("mechanism",) and (entry := table.entry("name"))
            }
            for tables in (self.own, self.last, self.new)
        )
        names = dict(own)
        for identity, name in new.items():
            if own.get(identity) == last.get(identity, "") and name not in own.values():
                names[identity] = name
        for tables in (self.last, self.own, self.new):
            rename(tables, names)

    def _entry(self, title: str, last: Entry | None, own: Entry, new: Entry | None) -> Entry | None:
        above = _merge_lines(last.above if last else [], own.above, new.above if new else [])
        if new is None:
            return None if _is_same(last, own) and not _remarks(above) else own
        if _is_same(last, own) and not _is_same(last, new):
            return _with_above(new, above)
        if own.value != new.value and (last is None or last.value != new.value):
            key = ".".join(own.typed_key)
            self.kept.append(f"{title} {key}: yours is {own.text}, and init finds {new.text}")
        return _with_above(own, above)

    def _table(self, last: Table, own: Table, new: Table) -> Table:
        title = _title(own)
        merged = (
            self._entry(title, last.entry(*entry.key), entry, new.entry(*entry.key))
            for entry in own.entries
        )
        entries, place = list(filter(None, merged)), 0
        for entry in new.entries:
            key, before = entry.key, last.entry(*entry.key)
            # `encoder` and `encoder.device` are one value, written in two ways.
            same = [n for n, e in enumerate(entries) if e.key[: len(key)] == key[: len(e.key)]]
            if same:
                place = same[-1] + 1
            elif before is None:
                entries.insert(place, entry)
                place += 1
            elif before.value != entry.value:
                self.kept.append(f"{title}: you removed {Entry.new(entry.typed_key, entry.value)}")
        top = own.header and new.header and _merge_headers(last, own.header, new.header)
        return Table(top, entries, _merge_lines(last.below, own.below, new.below))

    def _has_own_type(self, identity: Identity) -> bool:
        """The keys of an arm mean nothing in what the user made an elevator."""
        last, own, new = (
            tables.get(identity[:1], Table()).entry("type")
            for tables in (self.last, self.own, self.new)
        )
        return bool(own and new and own.value != new.value and not _is_same(last, own))

    def _is_edited(self, identity: Identity) -> bool:
        within = (each for each in self.own if each[: len(identity)] == identity)
        return any(_content(self.own[each]) != _content(self.last.get(each)) for each in within)

    def changes(self) -> dict[Identity, Table | None]:
        """Each table as it should be. None removes it."""
        result: dict[Identity, Table | None] = {}
        for identity in self.own | self.new:
            last, own, new = (each.get(identity) for each in (self.last, self.own, self.new))
            if self._has_own_type(identity):
                if own and new and len(identity) == 1 and _content(last) != _content(new):
                    kinds = [entry.text for each in (own, new) if (entry := each.entry("type"))]
                    what = "yours is {}, and init finds {}".format(*kinds)
                    self.kept.append(f"{_title(own)}, all of it: {what}")
            elif own and new:
                result[identity] = self._table(last or Table(), own, new)
            elif own and not self._is_edited(identity):
                result[identity] = None
            elif own and last:
                self.kept.append(f"{_title(own)}: you edited it, and init no longer finds it")
            elif new and not last and (identity[:1] in self.own or identity[:1] not in self.last):
                result[identity] = new
        return result

    def _order(self) -> list[Identity]:
        """A new table goes after those of its kind, or else after the one that init puts first."""
        order, tables = list(self.own), self.new | self.own
        before = order[0]
        for identity, table in self.new.items():
            if identity not in self.own:
                if len(identity) > 1 and identity[:1] in order:
                    leaders = {identity[:1]}
                else:
                    alike = {each[:1] for each in order if tables[each].key == table.key}
                    kind = tables[before[:1]].key
                    leaders = alike or {each[:1] for each in order if tables[each].key == kind}
                last = max(place for place, each in enumerate(order) if each[:1] in leaders)
                order.insert(last + 1, identity)
            before = identity
        return order

    def text(self, changes: dict[Identity, Table | None], groups: Container[int]) -> str:
        """With the changes to these top-level tables, and to the tables in them."""
        chosen = self.own | {each: table for each, table in changes.items() if each[0] in groups}
        tables = [table for each in self._order() if (table := chosen.get(each))]
        document, keys = TomlText(), [table.key for table in tables]
        document.tables, document.end = tables, self.end
        for place, key in enumerate(keys):
            if len(key) == 1 and keys.count(key) > 1:
                tables[place] = _listed(tables[place])
        return str(document)

    def record(self, left_out: Container[int]) -> str:
        document = TomlText()
        document.tables = [table for each, table in self.new.items() if each[0] not in left_out]
        document.tables += [table for each, table in self.last.items() if each[0] in left_out]
        document.end = self.new_end
        return str(document)


def _fault(text: str, path: Path) -> InputError | None:
    try:
        build(text, path)
    except InputError as error:
        return error
    return None


def merge(last: str | None, own: str, new: str, path: Path) -> Merged:
    """`own` must make a robot, and so will the result: a table's changes are left out if not."""
    work = _Merge(last or "", own, new)
    work.agree_on_names()
    changes = work.changes()
    waiting = dict.fromkeys((identity[0] for identity in changes), "")
    taken = set(waiting)
    if _fault(work.text(changes, taken), path):
        taken, count = set(), -1
        while count < (count := len(taken)):  # one change may make room for another
            for group in [each for each in waiting if each not in taken]:
                if error := _fault(work.text(changes, taken | {group}), path):
                    waiting[group] = error.cause
                else:
                    taken.add(group)
    for group in (each for each in waiting if each not in taken):
        title = _title((work.new | work.own)[(group,)])
        work.kept.append(f"{title}: init's changes don't fit yours. {waiting[group]}")
    text = work.text(changes, taken)
    if _fault(text, path):  # a key that names a mechanism was missed
        return Merged(own, last or "", ["all of it: init's changes don't fit yours"])
    record = _Merge(last or "", own, new).record(waiting.keys() - taken)
    return Merged(own if text == str(TomlText(own)) else text, record, work.kept)
