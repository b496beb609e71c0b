"""The robot's NetworkTables: its server, on loopback, and the named values that frames carry.

Frames name a dashboard's values and a chooser's topics as WPILib 2026 does. They are looked for in
every season's places, since the simulator's client may have another WPILib than the robot.
"""

import socket
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from frcsim_bridge import wire
from frcsim_bridge.hil_wire import FRAME_OPTIONS, STANDARD_PORT
from frcsim_bridge.seasons import SEASONS, ntcore, season, spell, unwrap, view
from frcsim_bridge.table_limits import take_value

SCHEMA_PREFIX = "/.schema/"
CHOOSER_TYPES = {each.CHOOSER_TYPE for each in SEASONS.values()}
SETTERS = {  # a publisher's method for each type; any other is raw bytes
    "double": "setDouble",
    "float": "setFloat",
    "int": "setInteger",
    "boolean": "setBoolean",
    "string": "setString",
    "json": "setString",
    "double[]": "setDoubleArray",
    "float[]": "setFloatArray",
    "int[]": "setIntegerArray",
    "boolean[]": "setBooleanArray",
    "string[]": "setStringArray",
}


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _is_free(port: int) -> bool:
    """Windows lets a server on loopback start beside one on all interfaces, so look for both."""
    try:
        for address in ("", "127.0.0.1"):
            with socket.socket() as probe:  # it never listens
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
                probe.bind((address, port))
    except OSError:
        return False
    return True


def server_port(any_port: bool) -> int:
    """The one where dashboards look, if it is wanted and free."""
    return STANDARD_PORT if not any_port and _is_free(STANDARD_PORT) else _free_port()


def now() -> int:
    """The time with which this process stamps values, in µs."""
    return int(ntcore._now()) // season.TICKS_PER_MICROSECOND


def frame_options() -> ntcore.PubSubOptions:
    """For the topics that carry frames to and from a real controller."""
    return ntcore.PubSubOptions(**{spell(name): value for name, value in FRAME_OPTIONS.items()})


def topics_to_read(name: str) -> list[str]:
    """Every topic at which some season may show this value, the likeliest first."""
    topics = (topic for each in SEASONS.values() for topic in each.topics_to_read(name))
    return list(dict.fromkeys(topics))


def typed_tables(types: Mapping[str, str]) -> list[str]:
    """The tables that have a ".type" topic, which says what kind of widget each is."""
    return [name.removesuffix("/.type") for name in types if name.endswith("/.type")]


def chooser_tables(types: Mapping[str, str], widgets: Mapping[str, str]) -> list[str]:
    """`widgets` has the value of each table's ".type". A chooser of the team's own has none."""

    def is_chooser(table: str) -> bool:
        if table in widgets:
            return widgets[table] in CHOOSER_TYPES
        pair = types.get(f"{table}/options"), types.get(f"{table}/selected", "string")
        return pair == ("string[]", "string")

    return sorted(filter(is_chooser, {name.rpartition("/")[0] for name in types}))


class _Source(NamedTuple):
    """A topic at which a watched value may be."""

    topic: ntcore.Topic
    subscriber: ntcore.GenericSubscriber


class Tables:
    def __init__(self, instance: ntcore.NetworkTableInstance | None = None) -> None:
        """With hardware in the loop, the simulator has one of these for its own client."""
        self.instance = view(instance or view(ntcore.NetworkTableInstance).getDefault())
        self._setters: dict[tuple[str, str], Callable[[Any, int], object]] = {}
        self._watched: dict[str, list[_Source]] = {}
        self._seen: dict[str, wire.NamedValue] = {}  # the latest of each watched value

    def serve(self, any_port: bool) -> int | None:
        """Start the server, so that WPILib's own attempt does nothing, and return its port."""
        instance = unwrap(self.instance)
        self._everything = ntcore.MultiSubscriber(instance, [""])  # loads persistent values
        levels = view(ntcore.NetworkTableInstance.LogLevel)
        poller = view(ntcore.NetworkTableListenerPoller(instance))
        poller.addLogger(levels.kLogInfo, levels.kLogCritical)
        try:
            for attempt in range(5):
                port = server_port(any_port or attempt > 0)
                self.instance.startServer(
                    "networktables.json", "127.0.0.1", season.ONLY_ONE_PORT, port
                )
                if self._is_listening(poller):
                    return port
                self.instance.stopServer()  # another run took the port first
            self.instance.startLocal()
            return None
        finally:
            poller.close()

    def _is_listening(self, poller: ntcore.NetworkTableListenerPoller) -> bool:
        """ntcore tells of a busy port only in its log."""
        starting = int(view(ntcore.NetworkTableInstance.NetworkMode).kNetModeStarting)
        deadline = time.monotonic() + 5
        while int(self.instance.getNetworkMode()) & starting and time.monotonic() < deadline:
            time.sleep(0.002)
        messages = [getattr(event.data, "message", "") for event in poller.readQueue()]
        return not any("socket error" in message for message in messages)

    def follow_names(self) -> ntcore.MultiSubscriber:
        """A client knows of only the topics that it subscribes to. Close this when it stops."""
        options = ntcore.PubSubOptions(**{spell("topicsOnly"): True})
        return ntcore.MultiSubscriber(unwrap(self.instance), [""], options)

    def servers_time(self) -> int:
        """The time on the server that this client is connected to, in µs."""
        return now() + (self.instance.getServerTimeOffset() or 0) // season.TICKS_PER_MICROSECOND

    def topic(self, name: str) -> ntcore.Topic:
        return view(self.instance.getTopic(name))

    def _entry(self, name: str) -> ntcore.NetworkTableEntry:
        return view(self.instance.getEntry(name))

    def writable_name(self, name: str) -> str:
        """The topic at which the code takes a value of this name."""
        for each in SEASONS.values():
            for shown, taken in each.topics_to_write(name).items():
                if self.topic(shown).exists():
                    return taken
        return name

    def _open(self, name: str, kind: str) -> Callable[[Any, int], object]:
        if name.startswith(SCHEMA_PREFIX):
            schema = name.removeprefix(SCHEMA_PREFIX)
            return lambda data, _: self.instance.addSchema(schema, kind, data)
        topic = self.topic(self.writable_name(name))
        publisher = view(topic.genericPublish(kind, ntcore.PubSubOptions(periodic=0.02)))
        if kind.startswith("photonstruct:"):  # PhotonLib checks this against its own
            topic.setProperty("message_uuid", kind.rpartition(":")[2])
        self._setters[name, kind] = getattr(publisher, SETTERS.get(kind, "setRaw"))
        return self._setters[name, kind]

    def publish(self, values: Iterable[wire.NamedValue], time: int = 0) -> None:
        """`time` stamps them, in µs; 0 is now. Code takes a camera's latency from that stamp."""
        time *= season.TICKS_PER_MICROSECOND
        for value in values:
            setter = self._setters.get(value[:2]) or self._open(value.name, value.type)
            setter(wire.decode_value(value), time)

    def watch(self, names: Iterable[str]) -> None:
        for name in names:
            found = map(self.topic, topics_to_read(name))
            self._watched[name] = [_Source(each, view(each.genericSubscribe())) for each in found]
            self._seen.pop(name, None)

    def changes(self) -> list[wire.NamedValue]:
        """The watched values that differ from when we last looked."""
        changed = []
        for name, sources in self._watched.items():
            value = _read(name, sources)
            if value is not None and value != self._seen.get(name):
                self._seen[name] = value
                changed.append(value)
        return changed

    def types(self) -> dict[str, str]:
        """The type of each topic that is published, by its name."""
        topics = map(view, self.instance.getTopics())
        return {topic.getName(): topic.getTypeString() for topic in topics}

    def choosers(self, types: dict[str, str]) -> dict[str, list[str]]:
        """The options of each chooser, by its table."""
        widgets = {each: self._entry(f"{each}/.type").getString("") for each in typed_tables(types)}
        return {
            table: self._entry(f"{table}/options").getStringArray([])
            for table in chooser_tables(types, widgets)
        }


def _read(name: str, sources: list[_Source]) -> wire.NamedValue | None:
    """The first of the topics that has a value. Empty text gives way to a later one's value."""
    found = None
    for topic, subscriber in sources:
        # Most have no value, and asking whether the topic exists takes a quarter of the time.
        if topic.exists() and (current := subscriber.get().value()) is not None:
            found = take_value(name, topic.getTypeString(), current)
            if current != "":
                break
    return found
