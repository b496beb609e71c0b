"""A model's text as a form: a row for each key, with a box for each value in it."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from frcsim_py.notation.descriptions import describe_fields
from frcsim_py.notation.section import Section, tidy
from frcsim_py.notation.toml_text import Address, Entry, Table, TomlText, written
from frcsim_py.robot.model import Model

MARK = re.compile(r"\b(?:GUESS|UNVERIFIED|INFERRED|UNPROVEN|DOUBTFUL)\b")
SETTLED = ("(edited)", "(checked)")  # a comment that ends so marks nothing any more
# A page doesn't choose which of this computer's files are served to it.
LOCKED = {("format",), ("look", "model"), ("look", "asset"), ("fitted",)}
FIT = ("fitted",)  # only `frcsim fit` writes these tables


class Box(NamedTuple):
    address: Address
    value: Any  # None for a key that the file leaves out
    shorthand: str | None = None  # if set, the table above is a lone string that stands for this


def marks(table: Table, entry: Entry) -> list[str]:
    """From its own comment, or with none, from those above it and beside its table's header."""
    if entry.comment.rstrip().endswith(SETTLED) or not table.header:
        return []
    comments = [entry.comment, *entry.above, "" if entry.comment else table.comment]
    return list(dict.fromkeys(MARK.findall("\n".join(comments))))


@functools.cache
def _meanings(kind: type[Section]) -> dict[str, str]:
    kinds = reversed(kind.mro()[: kind.mro().index(Section)])
    found = {key: text for each in kinds for key, text in describe_fields(each).items()}
    return {key: re.sub(r"\[([^]]*)\]\([^)]*\)|`", r"\1", text) for key, text in found.items()}


def _at(model: Model, address: Address) -> Any:
    """The checked value, in which a lone table has become a list of one."""
    value: Any = model
    for step in address:
        if isinstance(step, str):
            value = getattr(_lone(value), step, None)
        else:
            value = value[step] if isinstance(value, list | tuple) else value
    return _lone(value)


def _lone(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _meaning(model: Model, address: Address) -> str:
    section = _at(model, address[:-1])
    meanings = _meanings(type(section)) if isinstance(section, Section) else {}
    return meanings.get(str(address[-1]), "")


def _boxes(model: Model, address: Address, value: Any) -> Iterator[Box]:
    """A motor, a roller or an encoder has a box for `inverted`, though the file leaves it out."""
    if address in LOCKED:
        return
    section = _at(model, address)
    has_sign = isinstance(section, Section) and "inverted" in type(section).model_fields
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _boxes(model, (*address, key if "/" in key else tidy(key)), item)
        if has_sign and "inverted" not in map(tidy, value):
            yield Box((*address, "inverted"), False)
    elif isinstance(value, list) and value:
        for place, item in enumerate(value):
            yield from _boxes(model, (*address, place), item)
    else:
        yield Box(address, value)
        if has_sign and isinstance(value, str) and "motors" not in address:
            yield Box((*address, "inverted"), False, section.shorthand)


def _absent(model: Model, address: Address) -> Iterator[tuple[Box, str]]:
    """The keys that a table leaves to their defaults, and those defaults."""
    section = _at(model, address)
    for key in type(section).model_fields if isinstance(section, Section) else ():
        default = getattr(section, key)
        if key not in section.model_fields_set and (*address, key) not in LOCKED:
            is_plain = isinstance(default, bool | int | float | str | tuple)
            yield Box((*address, key), None), _shown(default) if is_plain else ""


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else written(value)


class Sheet:
    def __init__(self, document: TomlText, model: Model) -> None:
        self._model = model
        self.boxes: dict[Address, Box] = {}
        self.tables = [self._table(*each) for each in document.addressed() if each[1].key != FIT]

    def _row(self, address: Address, key: str, boxes: Iterable[Box]) -> dict[str, Any]:
        shown = []
        for box in boxes:
            self.boxes[box.address] = box
            named = [step for step in box.address[len(address) :] if isinstance(step, str)]
            shown.append(
                {
                    "address": box.address,
                    "label": ".".join(named),
                    "text": "" if box.value is None else _shown(box.value),
                    "is_switch": isinstance(box.value, bool),
                }
            )
        return {"key": key, "meaning": _meaning(self._model, address), "boxes": shown}

    def _title(self, address: Address) -> str:
        """No two are alike: a table of a list goes by its name, or else by its number."""
        words = []
        for length, step in enumerate(address, 1):
            name = getattr(_at(self._model, address[:length]), "name", None)
            words.append(step if isinstance(step, str) else name or str(step + 1))
        return " ".join(words)

    def _table(self, address: Address, table: Table) -> dict[str, Any]:
        rows = []
        for entry in table.entries:
            at = (*address, *entry.key)
            row = self._row(at, ".".join(entry.key), _boxes(self._model, at, entry.value))
            comment = entry.comment.strip(" \t#")
            rows.append(row | {"comment": comment, "marks": marks(table, entry)})
        absent = [
            self._row(box.address, str(box.address[-1]), [box]) | {"default": default}
            for box, default in (_absent(self._model, address) if address else ())
        ]
        return {
            "address": address,
            "title": self._title(address),
            "comment": table.comment.strip(" \t#"),
            "rows": [row for row in rows if row["boxes"]],
            "absent": absent,
        }
