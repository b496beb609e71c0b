"""Named values for a link that can't carry them: we join the program's NetworkTables instead."""

import time

from frcsim_bridge.events import RobotEvents
from frcsim_bridge.seasons import SEASONS, ntcore, unwrap, view
from frcsim_bridge.table_limits import list_tables
from frcsim_bridge.tables import Tables
from frcsim_bridge.wire import NamedValue, Readings
from frcsim_py.links.camera_times import on_servers_clock

CHOOSER_TABLES = [table for season in SEASONS.values() for table in season.DASHBOARD_TABLES]
FIRST_VALUES = 0.25  # s


class Dashboard:
    def __init__(self, port: int) -> None:
        self._instance = instance = view(view(ntcore.NetworkTableInstance).create())
        self._tables = Tables(instance)
        self._choosers = ntcore.MultiSubscriber(unwrap(instance), CHOOSER_TABLES)
        self._names = self._tables.follow_names()
        self._events: RobotEvents = {}
        self._unconnected_at = time.monotonic()
        instance.setServer("127.0.0.1", port)
        instance.startClient4("frcsim")

    def is_ready(self) -> bool:
        """Whether it has been connected for long enough to have the first values."""
        now = time.monotonic()
        if not self._instance.isConnected():
            self._unconnected_at = now
        return now - self._unconnected_at > FIRST_VALUES

    def send(self, readings: Readings) -> None:
        self._tables.watch(readings.events.get("watch", ()))
        if readings.values:
            self._tables.publish(on_servers_clock(readings.values, self._tables))
            self._instance.flush()
        self._events |= list_tables(self._tables, readings.events)

    def receive(self) -> tuple[RobotEvents, list[NamedValue]]:
        events, self._events = self._events, {}
        return events, self._tables.changes()

    def close(self) -> None:
        """Handles are let go first, since ntcore gives a new instance the same ones."""
        self._instance.stopClient()
        self._choosers.close()
        self._names.close()
        del self._tables
        ntcore.NetworkTableInstance.destroy(unwrap(self._instance))
