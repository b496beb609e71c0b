"""How much frcsim takes from NetworkTables, where the code or any dashboard may put anything.

Whatever reads the tables stops just past a limit, so that its frame stays small. The simulator
then ends the run, in its `session/exchange.py`.
"""

import json
from collections.abc import Container, Mapping
from typing import Any, Protocol

from frcsim_bridge import wire
from frcsim_bridge.events import RobotEvents

MOST_TOPICS = 20_000
MOST_CHOOSERS = 200
MOST_VALUE_BYTES = 1_000_000
MOST_LIST_BYTES = 1_500_000  # of all the names, types and options, as JSON


class Listable(Protocol):
    def types(self) -> dict[str, str]: ...

    def choosers(self, types: dict[str, str]) -> dict[str, list[str]]: ...


def take_value(name: str, kind: str, value: Any) -> wire.NamedValue:
    """One that is too large is cut to a byte over the limit."""
    whole = wire.encode_value(name, kind, value)
    return wire.NamedValue(name, kind, whole.data[: MOST_VALUE_BYTES + 1])


def list_tables(
    tables: Listable, asked: Container[str], read_as: Mapping[str, str] | None = None
) -> RobotEvents:
    """The lists that were asked for. `read_as` has the topics that the code only reads."""
    events: RobotEvents = {}
    if "list_topics" not in asked and "list_choosers" not in asked:
        return events
    if len(types := tables.types()) > MOST_TOPICS:
        return {"too_much": f"{len(types):,} topics, and the limit is {MOST_TOPICS:,}"}
    if "list_topics" in asked:
        events["topics"] = {**(read_as or {}), **types}
    if "list_choosers" in asked:
        events["choosers"] = tables.choosers(types)
        if (count := len(events["choosers"])) > MOST_CHOOSERS:
            return {"too_much": f"{count:,} choosers, and the limit is {MOST_CHOOSERS}"}
    if (size := len(json.dumps(events))) > MOST_LIST_BYTES:
        what = f"{size:,} bytes of topics' names and choosers' options"
        return {"too_much": f"{what}, and the limit is {MOST_LIST_BYTES:,}"}
    return events
