"""The robot's end of the link: its four topics, its alerts, and what counts as stale."""

import atexit
import collections
import contextlib
import threading
import time
from typing import Any

from frcsim_bridge import hil_wire, wire
from frcsim_bridge.adapters.base import refusal_listeners, registry
from frcsim_bridge.adapters.wpilib.station import Station
from frcsim_bridge.odometry import Odometry
from frcsim_bridge.seasons import VERSION, controller, ntcore, sync, unwrap, view
from frcsim_bridge.table_limits import list_tables
from frcsim_bridge.tables import Tables, frame_options

ARMED = "Hardware in the loop: no real motor will move. Reboot to drive the real robot."
FMS = "Hardware in the loop is armed and an FMS is attached, so the robot is disabled. Reboot it."
NO_SIMULATOR = "Hardware in the loop: no simulator is in touch. Run `frcsim hil`."
BOOT_WAIT = 2.5  # s: a running simulator dials again within 2 s of a restart
DRIVING_TIMEOUT = 1.0  # s of silence, after which the simulator stops setting the mode and sticks
REFUSAL_SECONDS = 0.1  # s for a refusal to reach the simulator, before the program ends with it
LARGEST = 2**32 - 1  # of a header's fields
BACKLOG = 256  # frames
now = controller.now  # µs


class Exchange:
    def __init__(self, station: Station) -> None:
        self._station, self._tables, self._odometry = station, Tables(), Odometry()
        self._instance = instance = self._tables.instance
        options = frame_options()
        self._setups = view(instance.getStringTopic(hil_wire.SETUP).subscribe("", options))
        self._status = instance.getStringTopic(hil_wire.STATUS).publish()
        kind = hil_wire.FRAME_TYPE
        self._commands = instance.getRawTopic(hil_wire.COMMANDS).publish(kind, options)
        self._readings = instance.getRawTopic(hil_wire.READINGS).subscribe(kind, b"", options)
        self._inbox: collections.deque[tuple[int, bytes]] = collections.deque(maxlen=BACKLOG)
        self._listen()
        self._alerts = [
            view(controller.alert("frcsim-armed", ARMED, is_error=False)),
            view(controller.alert("frcsim-alone", NO_SIMULATOR, is_error=True)),
        ]
        self._alerts[0].set(True)
        self._state: dict[str, Any] = {"boot": hil_wire.new_id(), "runs": 0, "fms": False}
        self._alert_text = NO_SIMULATOR  # what the second alert says while the link is down
        self._begin_run(0)
        self._announce()
        refusal_listeners.append(self._refuse)
        registry.on_making = self._note_making

    def _listen(self) -> None:
        """A thread notes when each frame comes. ntcore's own would abort the program's exit."""
        poller = view(ntcore.NetworkTableListenerPoller(unwrap(self._instance)))
        poller.addListener(self._readings, view(ntcore.EventFlags).kValueAll)

        def note_arrivals() -> None:
            while sync.waitForObject(poller.getHandle()):
                events: list[Any] = poller.readQueue()
                self._inbox.extend([(now(), view(event.data.value).getRaw()) for event in events])

        thread = threading.Thread(target=note_arrivals, name="frcsim readings", daemon=True)
        thread.start()
        atexit.register(thread.join, 1.0)
        atexit.register(poller.close)  # the last to be registered runs first

    def _begin_run(self, run: int) -> None:
        self._run, self._is_in_touch, self._must_resend = run, False, False
        self._has_made = True  # whether the code may have made a device since the last survey
        self._sequence = self._seen = self._lost = self._round_trip = 0
        self._sent: collections.deque[tuple[int, int]] = collections.deque(maxlen=BACKLOG)
        self._arrived: int | None = None
        self._asked: set[str] = set()  # the names of the events since the last commands

    def _announce(self, **changes: Any) -> None:
        self._state |= changes
        self._status.set(hil_wire.pack_document(**self._state))
        self._instance.flush()

    def _note_making(self) -> None:
        self._has_made = True

    def _refuse(self, reason: str) -> None:
        self._announce(refused=reason)
        time.sleep(REFUSAL_SECONDS)

    def _take_setup(self, text: str) -> None:
        try:
            setup = hil_wire.unpack_document(text)
            if setup.get("version") != wire.VERSION:
                self._alert_text = hil_wire.mismatch(wire.VERSION, setup.get("version"))
                return
            run, specs = hil_wire.unpack_setup(setup)
        except wire.WireError as error:
            self._alert_text = f"Hardware in the loop: the simulator's setup is garbled: {error}."
            return
        self._alert_text = NO_SIMULATOR
        if run != self._run:
            registry.wire_up(specs)
            self._begin_run(run)
            self._announce(runs=self._state["runs"] + 1)

    def _take_readings(self, arrived: int, message: bytes) -> wire.Readings | None:
        header, readings = hil_wire.unpack_readings(message)
        wanted = header.run == self._run and len(readings.numbers) == registry.reading_count
        if not wanted or header.sequence <= self._seen:
            return None
        self._station.hear(readings, header.drives)
        if self._seen:
            self._lost += header.sequence - self._seen - 1
        while self._sent and self._sent[0][0] <= header.answers:
            sequence, sent = self._sent.popleft()
            if sequence == header.answers:
                self._round_trip = max(self._round_trip, arrived - sent)
        self._seen, self._arrived = header.sequence, arrived
        self._asked.update(readings.events)
        return readings

    def read(self) -> None:
        """Show the code the newest readings. It runs before each of the code's loops."""
        for setup in self._setups.readQueue()[-1:]:
            self._take_setup(setup.value)
        newest = None
        while self._inbox:
            with contextlib.suppress(wire.WireError):  # a garbled frame is as good as lost
                newest = self._take_readings(*self._inbox.popleft()) or newest
        silence = DRIVING_TIMEOUT if self._arrived is None else (now() - self._arrived) / 1e6
        if silence >= DRIVING_TIMEOUT:
            self._station.stop_driving()
        self._station.refresh()
        if self._station.fms and not self._state["fms"]:
            self._alert_text = FMS
            self._announce(fms=True)
        if newest is not None:
            registry.show(newest)
        was_in_touch = self._is_in_touch
        self._is_in_touch = silence < hil_wire.SILENCE and not self._station.fms
        self._must_resend |= self._is_in_touch and not was_in_touch  # Frames may have been lost.
        self._alerts[1].set(not self._is_in_touch)
        if not self._is_in_touch:
            self._alerts[1].setText(FMS if self._station.fms else self._alert_text)

    def wait_for_simulator(self) -> None:
        """For a moment only, so that the code's constructors see true readings if it is there."""
        deadline = time.monotonic() + BOOT_WAIT
        station: Any = view(controller.STATION)
        while registry.latest is None and not self._station.fms and time.monotonic() < deadline:
            time.sleep(0.01)
            station.refreshData()
            self.read()

    def write(self, wake_time: int, period: int, interval: int, busy: int) -> None:
        """Send the code's outputs, with how its last main loop kept time."""
        station, again, asked = self._station, self._must_resend, self._asked
        if not self._run or station.fms:
            return
        self._must_resend, self._asked = False, set()
        numbers = registry.commands()
        if not self._is_in_touch or station.mode == wire.Mode.DISABLED:
            numbers = [0.0] * len(numbers)
        events = registry.events(again)
        events |= self._odometry.report(station.mode, "report_odometry" in asked)
        if again:
            events["wpilib"] = VERSION
        if again or self._has_made:
            self._has_made, events["devices"] = False, sorted(registry.made())
        events |= list_tables(self._tables, asked | {"list_choosers"} if again else asked)
        self._sequence += 1
        counts = (self._lost, self._round_trip, period, interval, busy)
        header = hil_wire.CommandsHeader(
            self._run,
            self._state["boot"],
            self._sequence,
            self._seen,
            station.mode,
            station.position(),
            station.drivable,
            *(min(count, LARGEST) for count in counts),
        )
        self._round_trip = 0
        self._sent.append((self._sequence, sent := now()))
        frame = wire.Commands(sent, wake_time, numbers, events)
        self._commands.set(hil_wire.pack_commands(header, frame))
        self._instance.flush()
