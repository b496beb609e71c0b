"""Turning a value that a user typed into a NetworkTables value of a topic's own type."""

import contextlib
import json
import math
from typing import Any

from frcsim_bridge import wire

LARGEST = {"double": math.inf, "float": 3.4e38, "int": 2.0**63}
TRUTHS = {"true": True, "false": False, "1": True, "0": False}
WANTED = {
    "boolean": "true or false",
    "double": "a number",
    "float": "a number",
    "int": "a whole number",
    "string": "a text",
    "json": "JSON",
}


def _read(text: str) -> Any:
    """A list, a number, a boolean or a quoted text, if it is one; otherwise the text itself."""
    word = text.strip()
    if word.lower() in ("true", "false"):
        return word.lower() == "true"
    for read in (json.loads, float):
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(value := read(word), int | float | str | list):
                return value
    return text


def guess_type(text: str) -> str:
    """The type that a text suggests. Every number is a double, as on the SmartDashboard."""
    value = _read(text)
    items = value if isinstance(value, list) else [value]
    kinds = {bool: "boolean", int: "double", float: "double"}
    return kinds.get(type(items[0] if items else 0), "string") + "[]" * isinstance(value, list)


def _scalar(value: Any, kind: str) -> Any:
    """It raises a ValueError if the value can't be of that kind."""
    if kind == "string":
        return value if isinstance(value, str) else json.dumps(value)
    if kind == "boolean" and (word := str(value).strip().lower()) in TRUTHS:
        return TRUTHS[word]
    value = _read(value) if isinstance(value, str) else value
    if kind in LARGEST and type(value) in (int, float) and abs(value) < LARGEST[kind]:
        if kind != "int":
            return float(value)
        if value == int(value):
            return int(value)
    raise ValueError(value)


def typed_value(name: str, kind: str, text: str) -> wire.NamedValue:
    """It raises a ValueError that says what to give instead, if the text doesn't fit the type."""
    item_kind, value = kind.removesuffix("[]"), _read(text)
    if item_kind not in WANTED:
        raise ValueError("Only numbers, booleans, texts and lists of them can be set.")
    try:
        if kind in ("string", "json"):  # these keep their spelling, as in 007 or True
            return wire.encode_value(name, kind, value if isinstance(value, str) else text)
        if kind == item_kind:
            return wire.encode_value(name, kind, _scalar(value, kind))
        if not isinstance(value, list):
            words = str(value if isinstance(value, str) else text).strip().strip("[]")
            value = [word.strip() for word in words.split(",")] if words else []
        return wire.encode_value(name, kind, [_scalar(item, item_kind) for item in value])
    except (ValueError, OverflowError):
        each = " for each item, with commas between them" if kind != item_kind else ""
        raise ValueError(f"Give {WANTED[item_kind]}{each}.") from None
