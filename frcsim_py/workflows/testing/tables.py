"""A test's view of the robot's NetworkTables, as Python values."""

import dataclasses
import json
from typing import Any

from frcsim_bridge import wire
from frcsim_bridge.events import SimulatorEvents
from frcsim_bridge.seasons import SEASONS, geometry, kinematics, wpistruct
from frcsim_py.errors import InputError
from frcsim_py.session.preparation import Put, ask_for_topics, topic_type, typed
from frcsim_py.session.session import Command, Session

HIL_PATIENCE = 1.0  # s for a real controller to answer a new subscription
# The robot's WPILib may be of another season than the test's, and call a struct by another name.
OUR_NAMES = {theirs: ours for each in SEASONS.values() for ours, theirs in each.RENAMED.items()}
TYPES = ((bool, "boolean"), (int | float, "double"), (str, "string"))


def full_name(name: str) -> str:
    return name if name.startswith("/") else f"/SmartDashboard/{name}"


def _ask(session: Session, events: SimulatorEvents) -> None:
    """This takes no time: we repeat the latest frame, for which the code has run."""
    player = session.players[0]
    player.link.send(dataclasses.replace(player.latest, events=events, values=()))
    if (commands := player.receive()).events:
        session.apply(Command(0, list(commands.numbers), commands.events))


def subscribe(session: Session, name: str) -> None:
    player = session.players[0]
    if player.link.real_time:
        player.watch(name)
        session.advance(HIL_PATIENCE, until=lambda: name in player.watched)
    else:
        _ask(session, {"watch": [name]})


def type_of(session: Session, name: str) -> str | None:
    """The type in which the code publishes or reads this topic, if it does."""
    player = session.players[0]
    if topic_type(player, name) is None:
        if player.link.real_time:
            ask_for_topics(session, player)
        else:
            _ask(session, {"list_topics": True})
    return topic_type(player, name)


def decode(value: wire.NamedValue) -> Any:
    """A struct of wpimath's becomes its object. Any other stays as bytes."""
    name = value.type.removeprefix("struct:").removesuffix("[]")
    name = OUR_NAMES.get(name, name)
    kind = getattr(geometry, name, None) or getattr(kinematics, name, None)
    if kind is None or not value.type.startswith("struct:"):
        return wire.decode_value(value)
    unpack: Any = wpistruct.unpackArray if value.type.endswith("[]") else wpistruct.unpack
    return unpack(kind, value.data)


def encode(name: str, value: Any, wanted: str | None) -> wire.NamedValue:
    """The value in the `wanted` type. With none, a number is a double, as on the SmartDashboard."""
    is_list = isinstance(value, list | tuple)
    for kinds, kind in TYPES:
        if all(isinstance(item, kinds) for item in (value if is_list else [value])):
            if wanted in (None, own := kind + "[]" * is_list):
                return wire.encode_value(name, own, value)
            return typed(Put(name, json.dumps(value), name), name, str(wanted))
    cure = "Give a bool, a number or a string, or a list of one of those."
    raise InputError("value.wrong-type", name, f"Got {value!r:.60}.", cure)
