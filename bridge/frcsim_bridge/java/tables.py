"""A Java robot's NetworkTables: its server, on loopback, and the named values that frames carry."""

from collections.abc import Iterable
from typing import Any

from frcsim_bridge import wire
from frcsim_bridge.java import hooks
from frcsim_bridge.java.classes import named, wpilib
from frcsim_bridge.java.expressions import ITEM, NAME, THIS, Held, Java, each
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.wpilib2026 import Wpilib2026
from frcsim_bridge.opmodes import OpModes
from frcsim_bridge.seasons import OPMODE_TABLES, SEASONS
from frcsim_bridge.table_limits import take_value
from frcsim_bridge.tables import (
    SCHEMA_PREFIX,
    SETTERS,
    chooser_tables,
    server_port,
    topics_to_read,
    typed_tables,
)
from frcsim_bridge.topic_types import TABLE_TYPES, TYPES


def instance() -> Java:
    return wpilib("NetworkTableInstance").getDefault()


class JavaOpModes(OpModes):
    def _set(self, mode: wire.Mode, key: str, value: str | list[str]) -> None:
        entry = instance().getEntry(f"{OPMODE_TABLES[mode]}/{key}")
        jvm.do(entry.setString(value) if isinstance(value, str) else entry.setStringArray(value))

    def _selected(self, mode: wire.Mode) -> str:
        return str(jvm.get(instance().getEntry(f"{OPMODE_TABLES[mode]}/selected").getString("")))


class Tables:
    def __init__(self, season: Wpilib2026) -> None:
        self.read_as: dict[str, str] = {}  # the type of each topic that the code has read
        self._season = season
        self._publishers: dict[tuple[str, str], Held] = {}
        self._watched: dict[str, list[Held]] = {}  # each name's subscribers
        self._sent: dict[str, wire.NamedValue] = {}
        # WPILib's own call would listen on every interface, and then wait in real time.
        hooks.drop(named("NetworkTableInstance"), "startServer")

    def note_reads(self) -> None:
        """A topic that the code only reads has no type of its own, yet takes only that one."""
        kinds = {f"get{word}": kind for word, kind in (TYPES | TABLE_TYPES).items()}

        def note(topic: str, method: str) -> None:
            self.read_as[topic] = kinds[method]

        hooks.tell(named("NetworkTableEntry"), "|".join(kinds), note, THIS.getName(), NAME)
        for word in TYPES:
            owner = named(f"{word}Topic")
            hooks.tell(owner, "subscribe|getEntry", note, THIS.getName(), f"get{word}")

    def serve(self, any_port: bool) -> int:
        port, handle = server_port(any_port), instance().getHandle()
        # A subscriber to everything makes the server load the persistent values.
        self._everything = jvm.get(wpilib("MultiSubscriber").new(instance(), [""], []))
        where = ("networktables.json", "127.0.0.1", self._season.ONLY_ONE_PORT, port)
        jvm.do(wpilib("NetworkTablesJNI").startServer(handle, *where))
        return port

    def is_starting(self) -> bool:
        return "starting" in str(jvm.get(instance().getNetworkMode().toString())).lower()

    def _open(self, name: str, kind: str) -> Held:
        places = [pair for each in SEASONS.values() for pair in each.topics_to_write(name).items()]
        exist = jvm.get([instance().getTopic(shown).exists() for shown, _ in places])
        taken = (taken for (_, taken), is_there in zip(places, exist, strict=True) if is_there)
        topic = instance().getTopic(next(taken, name))
        options = [wpilib("PubSubOption").periodic(0.02)]
        self._publishers[name, kind] = jvm.get(topic.genericPublish(kind, options))
        if kind.startswith("photonstruct:"):  # PhotonLib checks this against its own.
            jvm.do(topic.setProperty("message_uuid", f'"{kind.rpartition(":")[2]}"'))
        return self._publishers[name, kind]

    def publish(self, values: Iterable[wire.NamedValue], time: int) -> None:
        for value in values:
            name, kind, data = value
            if name.startswith(SCHEMA_PREFIX):
                jvm.do(instance().addSchema(name.removeprefix(SCHEMA_PREFIX), kind, data))
                continue
            publisher = self._publishers.get((name, kind)) or self._open(name, kind)
            setter = getattr(publisher, SETTERS.get(kind, "setRaw"))
            jvm.do(setter(wire.decode_value(value), time * self._season.ticks))

    def watch(self, names: Iterable[str]) -> None:
        for name in names:
            wanted = [instance().getTopic(topic) for topic in topics_to_read(name)]
            self._watched[name] = jvm.get(each(wanted, ITEM.genericSubscribe([])))
            self._sent.pop(name, None)

    def question(self) -> list[Java]:
        """Its answer is for `changes`."""
        reading = [ITEM.getTopic().getTypeString(), ITEM.get().getValue()]
        return [each(subscribers, reading) for subscribers in self._watched.values()]

    def changes(self, answer: list[list[tuple[str, Any]]]) -> list[wire.NamedValue]:
        """Of a name's topics, the first with a value counts. Empty text gives way to any other."""
        changed = []
        for name, readings in zip(self._watched, answer, strict=True):
            if found := [each for each in readings if each[1] is not None]:
                value = take_value(name, *min(found, key=lambda each: each[1] == ""))
                if value != self._sent.get(name):
                    changed.append(value)
                    self._sent[name] = value
        return changed

    def types(self) -> dict[str, str]:
        """The type of each topic that is published, by its name."""
        return dict(jvm.get(each(instance().getTopics(), [ITEM.getName(), ITEM.getTypeString()])))

    def choosers(self, types: dict[str, str]) -> dict[str, list[str]]:
        """The options of each chooser, by its table."""
        tables = typed_tables(types)
        kinds = jvm.get([instance().getEntry(f"{table}/.type").getString("") for table in tables])
        return {
            table: jvm.get(instance().getEntry(f"{table}/options").getStringArray([]))
            for table in chooser_tables(types, dict(zip(tables, kinds, strict=True)))
        }
