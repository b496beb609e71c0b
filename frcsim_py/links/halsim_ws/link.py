"""The link itself. The program follows the wall clock, so the link holds the session to it."""

import time
from collections.abc import Sequence

from frcsim_bridge.events import Details
from frcsim_bridge.wire import Commands, DeviceSpec, Readings
from frcsim_py.errors import RobotCodeError, SimulationError
from frcsim_py.links.dashboard import Dashboard
from frcsim_py.links.halsim_ws import station
from frcsim_py.links.halsim_ws.hardware import Hardware
from frcsim_py.links.halsim_ws.mirror import Mirror
from frcsim_py.links.halsim_ws.server import PATH, Server
from frcsim_py.links.link import Link
from frcsim_py.links.pacing import Pacer

FRAME = 5000  # µs
# s. Lateness beyond this is given up: while we raced to catch up, the code's loops would be blind.
LONGEST_LAG = 0.015
NOTICEABLE_LOSS = LONGEST_STALL = 0.25  # s
TABLES_PATIENCE = 3.0  # s: ntcore tries to connect once a second
POLL = 0.1  # s: on Windows, Ctrl-C can't interrupt a wait
# The protocol doesn't say when the code has booted, so we wait for it to stop making devices: for
# `wait` once it has all of the model's, and for a multiple of that while it has some, or none.
WITH_SOME, WITH_NONE = 5, 15


class HalsimLink(Link):
    real_time = has_ctre_firmware = True

    def __init__(self, port: int = 0, wait: float = 1.0, tables_port: int = 0) -> None:
        """Listen on loopback; port 0 is any free one.

        `tables_port` is where the program serves NetworkTables. With 0, named values are dropped.
        """
        self._server, self._wait, self._tables_port = Server(port), wait, tables_port
        self.port = self._server.port
        self.invitation = (
            f"Waiting for the robot at ws://127.0.0.1:{self.port}{PATH}. Start it with "
            "./gradlew simulateJava or simulateNative, set up as in docs/java-and-cpp.md."
        )
        self._hardware: Hardware | None = None
        self._dashboard: Dashboard | None = None
        self._has_tables, self._is_silent = True, False
        self._pacer = Pacer()

    def _connected(self) -> Hardware:
        """The hardware, if this session's program is still connected. Hold the server's lock."""
        server, hardware = self._server, self._hardware
        if server.closed:
            raise SimulationError(
                "link.closed", "", "The link has been closed.", "Run the command again."
            )
        if hardware is not None and hardware.mirror is server.mirror:
            return hardware
        if server.fault:
            cause = f"The robot's program broke the WebSocket protocol ({server.fault:.100})."
            raise SimulationError(
                "link.garbled", "", cause, "See docs/java-and-cpp.md for the limits."
            )
        cure = "Look in its own terminal for the reason."
        raise RobotCodeError("robot.gone", "", "The robot's program has disconnected.", cure)

    def start(self, devices: Sequence[DeviceSpec], readings: Readings, seed: int) -> None:
        """Waits for a program to connect and boot. One that is still connected simply goes on."""
        server, earlier = self._server, self._hardware
        with server.changed:
            while server.mirror is None and not server.closed:
                server.changed.wait(POLL)
            mirror, self._pacer = server.mirror or Mirror(), Pacer()
            goes_on = earlier.registry if earlier and earlier.mirror is mirror else None
            self._hardware = hardware = Hardware(devices, mirror, readings, goes_on)
            if goes_on is None:
                self._wait_for_boot(hardware)
                self._join_tables()
        self.send(readings)

    def _wait_for_boot(self, hardware: Hardware) -> None:
        """Each device gets its readings as it is made, since constructors often read them."""
        made, since = hardware.made(), time.perf_counter()
        while True:
            self._connected().write()
            self._server.flush()
            if hardware.made() != made:
                made, since = hardware.made(), time.perf_counter()
            has_all = bool(hardware.devices) and hardware.devices.keys() <= set(made)
            patience = self._wait * (1 if has_all else WITH_SOME if made else WITH_NONE)
            if time.perf_counter() - since >= patience:
                return
            self._server.changed.wait(FRAME / 1e6)

    def _join_tables(self) -> None:
        self._leave_tables()
        if self._tables_port:
            self._dashboard = dashboard = Dashboard(self._tables_port)
            deadline = time.perf_counter() + TABLES_PATIENCE
            while not dashboard.is_ready() and time.perf_counter() < deadline:
                self._server.changed.wait(FRAME / 1e6)
                self._connected()
            self._has_tables = dashboard.is_ready()

    def _leave_tables(self) -> None:
        if self._dashboard is not None:
            self._dashboard.close()
            self._dashboard = None

    def send(self, readings: Readings) -> None:
        with self._server.changed:
            hardware = self._connected()
            hardware.take(readings)
            hardware.write()
            self._server.flush()
            if self._dashboard is not None:
                self._dashboard.send(readings)

    def _keep_pace(self, now: int) -> int:
        """Sleeps until the next frame is due. Gives its time, which is later if we are behind."""
        if now <= FRAME:  # what comes between booting and the first step is not lateness
            self._pacer.align(now / 1e6)
        due = (now + FRAME) / 1e6
        if (excess := -self._pacer.lead(due) - LONGEST_LAG) > 0:
            self._pacer.lost += excess
            self._pacer.align(due + LONGEST_LAG)
        lag = self._pacer.wait(due)
        return now + FRAME * (1 + int(lag * 1e6 / FRAME))

    def _wait_while_overdue(self) -> None:
        """A program that stays silent, as at a breakpoint, is waited for only once."""
        deadline = time.perf_counter() + (0.0 if self._is_silent else LONGEST_STALL)
        while (overdue := self._connected().is_overdue()) and time.perf_counter() < deadline:
            self._server.changed.wait(0.001)
            self._server.flush()
        self._is_silent = overdue

    def _warnings(self) -> list[str]:
        found = []
        if self._pacer.lost > NOTICEABLE_LOSS:
            found.append(
                f"[clock.behind] The run lost {self._pacer.lost:.1f} s to the wall clock, which "
                "the code follows, so its timers ran ahead of the robot. Close other programs."
            )
        if not self._has_tables:
            found.append(
                f"[link.no-tables] No NetworkTables server answers at port {self._tables_port}, so "
                "choosers and cameras won't work. Give the program's port with --tables-port."
            )
        return found

    def receive(self) -> Commands:
        assert self._hardware is not None
        now = self._hardware.readings.time
        wake_time = self._keep_pace(now)
        with self._server.changed:
            self._wait_while_overdue()
            hardware = self._connected()
            events, values = self._dashboard.receive() if self._dashboard else ({}, [])
            numbers = hardware.read()
            return Commands(
                now, wake_time, numbers, events | hardware.events(self._warnings()), values
            )

    def survey(self) -> Details:
        """The devices that the code has made, and what the protocol shows of each."""
        with self._server.changed:
            return self._connected().survey()

    def close(self) -> None:
        with self._server.changed:
            if self._server.mirror is not None:
                station.leave(self._server.mirror)
        self._server.close()
        with self._server.changed:
            self._leave_tables()
