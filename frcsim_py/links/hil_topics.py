"""The client of a real controller: its four topics, and what the robot's status forbids."""

import socket
import time
from collections.abc import Sequence
from typing import Any

from frcsim_bridge import hil_wire, wire
from frcsim_bridge.seasons import ntcore, sync, unwrap, view
from frcsim_bridge.tables import Tables, frame_options, now
from frcsim_py.errors import FrcsimError, RobotCodeError, SimulationError
from frcsim_py.links.camera_times import on_servers_clock
from frcsim_py.links.link import garbled, too_much_in_tables

LONGEST_WAIT = 0.1  # s, so that Ctrl-C is noticed
LONGEST_REASON = 400  # characters of the robot's own words
MOST_PER_SECOND, MOST_BYTES_PER_SECOND = 2000, 10_000_000  # A robot's loop sends 50 small frames.
LONGEST_BURST = 5.0  # s: so much may come at once, after a delay in the network


def _fault(status: dict[str, Any]) -> FrcsimError | None:
    if status.get("version") != wire.VERSION:
        cause = hil_wire.mismatch(status.get("version"), wire.VERSION)
        return SimulationError("link.version", "", cause)
    if status.get("fms"):
        cause = "An FMS has been attached, so the robot refuses to be simulated."
        return SimulationError("hil.fms", "", cause, "Detach it, and restart the robot's code.")
    if reason := status.get("refused"):
        text = "".join(filter(str.isprintable, str(reason)[:LONGEST_REASON]))
        return RobotCodeError("hil.unsupported", "", text)
    return None


class HilTopics:
    def __init__(self, hosts: Sequence[str], port: int) -> None:
        self._servers = (list(hosts), port)
        self._instance = instance = view(view(ntcore.NetworkTableInstance).create())
        self.tables = Tables(instance)  # named values go straight out, as a coprocessor's do
        self._names = self.tables.follow_names()
        self.status: dict[str, Any] = {}
        options = frame_options()
        self._setup = instance.getStringTopic(hil_wire.SETUP).publish()
        self._readings = instance.getRawTopic(hil_wire.READINGS).publish(
            hil_wire.FRAME_TYPE, options
        )
        self._subscribers = (
            instance.getStringTopic(hil_wire.STATUS).subscribe("", options),
            instance.getRawTopic(hil_wire.COMMANDS).subscribe(hil_wire.FRAME_TYPE, b"", options),
        )
        self._poller = view(ntcore.NetworkTableListenerPoller(unwrap(instance)))
        for subscriber in self._subscribers:
            self._poller.addListener(subscriber, view(ntcore.EventFlags).kValueAll)
        self._closed = False
        self._allowance, self._polled = LONGEST_BURST, time.monotonic()

    def connect(self, setup: str) -> None:
        """ntcore goes on trying, once a second, whenever there is no connection."""
        self._setup.set(setup)
        self._instance.setServer(*self._servers)
        self._instance.startClient4(f"frcsim on {socket.gethostname()}")

    def is_connected(self) -> bool:
        return self._instance.isConnected()

    def is_unarmed(self) -> bool:
        """Whether the robot's code answers, but without the library, which publishes its status."""
        status, _ = self._subscribers
        return self.is_connected() and not status.exists()

    def publish_values(self, values: Sequence[wire.NamedValue], ahead: float) -> None:
        """They are stamped this many seconds from now; one from the past might be dropped."""
        lead = round(max(ahead, 0) * 1e6)
        self.tables.publish(on_servers_clock(values, self.tables, lead), now() + lead)

    def publish(self, readings: bytes) -> None:
        self._readings.set(readings)
        self._instance.flush()

    def poll(self, seconds: float) -> list[tuple[hil_wire.CommandsHeader, wire.Commands]]:
        """The commands that have come. It waits for some, for at most this long."""
        if seconds > 0:
            sync.waitForObject(self._poller.getHandle(), min(seconds, LONGEST_WAIT))
        events: list[Any] = self._poller.readQueue()
        values = [view(event.data.value) for event in events]
        self._check_rate(values)
        try:
            for value in values:
                if value.isString():
                    self.status = hil_wire.unpack_document(value.getString())
                    if fault := _fault(self.status):
                        raise fault
            # Until the status has come, a frame may be of any version.
            frames = [value.getRaw() for value in values if value.isRaw() and self.status]
            return [hil_wire.unpack_commands(frame) for frame in frames]
        except wire.WireError as error:
            raise garbled(error) from None

    def _check_rate(self, values: list[Any]) -> None:
        """Each message uses up its share of a second, by the stricter of the two limits."""
        before, self._polled = self._polled, time.monotonic()
        self._allowance = min(self._allowance, LONGEST_BURST) + self._polled - before
        for value in values:
            size = len(value.getRaw() if value.isRaw() else str(value.value()))
            self._allowance -= max(1 / MOST_PER_SECOND, size / MOST_BYTES_PER_SECOND)
            if self._allowance < 0:
                rate = f"{MOST_PER_SECOND:,} messages or {MOST_BYTES_PER_SECOND:,} bytes a second"
                raise too_much_in_tables(f"over {rate} for frcsim")

    def close(self) -> None:
        """Handles are let go first, since ntcore gives a new instance the same ones."""
        if not self._closed:
            self._closed = True
            self._instance.stopClient()
            self._poller.close()
            for handle in (self._names, self._setup, self._readings, *self._subscribers):
                handle.close()
            del self.tables
            ntcore.NetworkTableInstance.destroy(unwrap(self._instance))
