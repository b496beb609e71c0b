"""Hardware in the loop: the code runs on a real controller, and we are its NetworkTables client.

The robot sets the pace. After each loop it sends commands and the time of its next loop. We step to
that time at once, and answer with its readings, which are thus waiting when that loop begins.
While the robot is silent its motors are neutral, and the world follows the wall clock.
"""

import dataclasses
import time
from collections.abc import Callable, Sequence

from frcsim_bridge import hil_wire, wire
from frcsim_bridge.events import RobotEvents, SimulatorEvents, picked
from frcsim_bridge.hil_wire import OLDEST_READINGS, SILENCE, STANDARD_PORT, CommandsHeader
from frcsim_py.errors import SimulationError
from frcsim_py.links.health import Health
from frcsim_py.links.hil_topics import HilTopics
from frcsim_py.links.link import Link, garbled
from frcsim_py.links.pacing import Pacer

FRAME = 20_000  # µs between readings while the robot is silent
LONGEST_CATCH_UP = 250_000  # µs: after a longer pause, that time is dropped
LASTING_EVENTS = ("joysticks", "game_message", "connected")
LONG_SILENCE = 500_000  # µs: far more than a slow loop or a lost packet explains
REFUSED_FRAMES = 25  # in a row, which is far more than a change of mode takes to go and return


class NetworkTablesLink(Link):
    real_time = True

    def __init__(
        self,
        host: str | Sequence[str],
        port: int = STANDARD_PORT,
        *,
        drives: bool = True,
        patience: float = 30.0,
        earlier_runs: int = 0,
    ) -> None:
        """Nothing is dialled until `start`. Of several hosts, the first to answer is used.

        With `drives`, the session sets the mode and the sticks, as far as the robot allows.
        Without, the robot's Driver Station does, and `on_mode` hears of each change.
        `patience` is how many seconds to wait for the robot at first. `earlier_runs` is how many
        links this command has made to it already, which are no restarts of the simulator.
        """
        hosts = [host] if isinstance(host, str) else host
        self.place, self.drives, self.patience = f"{hosts[0]}:{port}", drives, patience
        self.health: Health = Health()
        self.on_mode: Callable[[wire.Mode], None] = lambda mode: None
        self.on_news: Callable[[str], None] = lambda text: None  # of the controller's absences
        self._topics, self._own_runs = HilTopics(hosts, port), earlier_runs + 1
        self._run, self._sequence = hil_wire.new_id(), 0
        self._sent: dict[int, float] = {}  # the wall time of recent readings, by sequence number
        self._lasting: SimulatorEvents = {}  # repeated until the robot is in touch
        self._unsent: SimulatorEvents = {}  # events on their way to the robot
        self._unheard: RobotEvents = {}  # and to the session
        self._header: CommandsHeader | None = None  # of the newest commands that were fresh
        self._answers = self._refusals = 0
        self._heard: float | None = None  # when those came; None while the robot is out of touch
        self._offset = 0  # µs: the session's clock less the robot's
        self._target = 0  # µs: the robot wants readings for this time next
        self._pacer = Pacer()
        self._left = 0.0  # when `receive` last returned
        self._silent_since: int | None = None  # µs on the session's clock, during an outage
        self._unarmed_since: int | None = None  # the same, while the robot answers unarmed

    def start(self, devices: Sequence[wire.DeviceSpec], readings: wire.Readings, seed: int) -> None:
        count = sum(len(wire.ROLES[device.role].commands) for device in devices)
        self._neutral = [0.0] * count
        self._numbers: Sequence[float] = self._neutral
        self.send(readings)  # a robot that is booting finds these as soon as we connect
        specs = [device.document() for device in devices]
        self._topics.connect(hil_wire.pack_document(run=self._run, devices=specs))

    def send(self, readings: wire.Readings) -> None:
        self._readings = readings
        # We are up to a loop ahead of the robot, and its code dates a picture by the value's stamp.
        ahead = self._pacer.lead(readings.time / 1e6) if self._header else 0.0
        if self._unarmed_since is None:  # or our cameras would steer a real robot
            self._topics.publish_values(readings.values, ahead)
        self._topics.tables.watch(readings.events.get("watch", ()))
        self._unsent |= readings.events
        if readings.time >= self._target:
            self._publish()

    def _publish(self) -> None:
        events, self._unsent = self._unsent, {}
        self._lasting |= picked(events, LASTING_EVENTS)
        if self._heard is None:
            events |= self._lasting
        self._sequence += 1
        now = time.perf_counter()
        self._sent = {key: at for key, at in self._sent.items() if now - at < OLDEST_READINGS}
        self._sent[self._sequence] = now
        header = hil_wire.ReadingsHeader(self._run, self._sequence, self._answers, self.drives)
        frame = dataclasses.replace(self._readings, events=events, values=())
        self._topics.publish(hil_wire.pack_readings(header, frame))
        self._answers = 0

    def receive(self) -> wire.Commands:
        now = self._readings.time
        if self._header is None:
            self._wait_for_robot()
        elif self._header.mode == wire.Mode.DISABLED and time.perf_counter() > self._left + SILENCE:
            # It was we who paused, to open a view or between a test's steps, and it cost nothing.
            self._heard, self._target = None, now
            self._pacer.align(now / 1e6)
        while now >= self._target:
            self._listen(now)
        events, self._unheard = self._unheard, {}
        values = self._topics.tables.changes()
        self._left = time.perf_counter()
        return wire.Commands(now, self._target, self._numbers, events, values)

    def _wait_for_robot(self) -> None:
        """The world stands still until the robot is in touch, and if we drive, lets us."""
        deadline = time.perf_counter() + self.patience
        while self._header is None or (self.drives and not self._header.drivable):
            if time.perf_counter() > deadline:
                raise self._absence()
            self._publish()
            self._heard = None
            self._take_commands(FRAME / 1e6)
        self.health.reset(self._header)  # The robot may have been sending while we loaded.
        runs = self._topics.status.get("runs")
        self.health.simulator_restarts = (
            max(runs - self._own_runs, 0) if isinstance(runs, int) else 0
        )

    def _absence(self) -> SimulationError:
        if self._header is not None:
            code, cause = "hil.not-enabled", "The Driver Station has not enabled the robot."
            cure = "Enable it there, in any mode: only then may the simulator drive it."
        elif self._topics.status:
            code, cause = "hil.no-frames", "The robot is armed, but no commands came in time."
            cure = "Check that its loop runs, and that the round trip is under 70 ms."
        elif self._topics.is_connected():
            code, cause = "hil.not-armed", "The robot answers, but is not in the loop."
            cure = "Call hil.enable() at the top of robot.py, and run `frcsim hil-arm`."
        else:
            code, cause = "link.no-robot", f"Nothing answered in {self.patience:g} s."
            cure = "Check the cable, the address, and that the robot's code is running."
        return SimulationError(code, self.place, cause, cure)

    def _listen(self, now: int) -> None:
        """Wait for commands, or for it to be time to go on without."""
        if self._heard is None:
            self._take_commands(self._pacer.lead(now / 1e6))
        else:
            self._take_commands(self._heard + SILENCE - time.perf_counter())
        if self._heard is not None and time.perf_counter() >= self._heard + SILENCE:
            self._heard, self._numbers, self._silent_since = None, self._neutral, now
            self.health.outages += 1
        if self._heard is None and (behind := round(-1e6 * self._pacer.lead(now / 1e6))) >= 0:
            if behind > LONGEST_CATCH_UP:
                behind = 0
                self._pacer.align(now / 1e6)
            self._target = now + FRAME * (1 + behind // FRAME)
            if self._silent_since is not None:
                self.health.outage_time += (self._target - now) / 1e6
                self._explain_silence(self._silent_since, now)

    def _tell(self, code: str, text: str) -> None:
        """The latest account of an absence replaces the word that the robot is silent."""
        earlier = self.health.warnings.get(code)
        self.health.warnings.pop("hil.silent", None)
        self.health.warn(code, text)
        if self.health.warnings[code] != earlier:
            self.on_news(text)

    def _explain_silence(self, since: int, now: int) -> None:
        if not self._topics.is_unarmed():
            self._unarmed_since = None
        elif self._unarmed_since is None:
            self._unarmed_since = now
        began = f"The controller fell silent at {since / 1e6:.1f} s"
        if self._unarmed_since is not None and now - self._unarmed_since >= LONG_SILENCE:
            self._tell(
                "hil.rebooted",
                f"{began}, and came back unarmed, as it does after a reboot. The simulated motors "
                "stay neutral, and its code now drives the real ones. Disable it, and run "
                "`frcsim hil-arm` to go on.",
            )
        elif self._unarmed_since is None and now - since >= LONG_SILENCE:
            self._tell(
                "hil.silent",
                f"{began}, and the simulated motors have been neutral since. It may have lost "
                "power or its cable, or its code may have ended. If it is rebooting, it will come "
                "back unarmed, and drive the real motors.",
            )

    def _note_return(self, header: CommandsHeader, now: int) -> None:
        since, self._silent_since, self._unarmed_since = self._silent_since, None, None
        away = f"from {(now if since is None else since) / 1e6:.1f} s to {now / 1e6:.1f} s"
        if self._header is not None and header.boot != self._header.boot:
            self._tell(
                "hil.restarted",
                f"The controller's code restarted. The simulated motors were neutral {away}, and "
                "the code then began afresh from wherever the robot stood. "
                "If you didn't restart it, look for a crash in the Driver Station's log.",
            )
        elif "hil.silent" in self.health.warnings:
            self._tell(
                "hil.outage",
                f"The link was down {away}, so the motors were neutral. Check the cable.",
            )

    def _take_commands(self, seconds: float) -> None:
        for header, commands in self._topics.poll(seconds):
            if header.run != self._run:
                if self._header is not None and header.boot == self._header.boot:
                    cause = "Another simulator has connected to this robot."
                    raise SimulationError("link.taken", self.place, cause, "Run one at a time.")
                continue
            if len(commands.numbers) != len(self._neutral):
                raise garbled(f"{len(commands.numbers)} commands came, not {len(self._neutral)}")
            self.health.hear(header)
            self._keep_events(commands.events)
            wall = time.perf_counter()
            if wall - self._sent.get(header.answers, -OLDEST_READINGS) < OLDEST_READINGS:
                self._obey(header, commands, wall)

    def _keep_events(self, events: RobotEvents) -> None:
        """Several frames may come at once, or too late to obey. Their events still count."""
        earlier, later = self._unheard.get("settings"), events.get("settings")
        self._unheard |= events
        if earlier and later:
            self._unheard["settings"] = earlier | later
        if events.get("read_blind"):
            self.health.warn(
                "hil.read-blind",
                "The code read an absolute sensor as it started, before the simulator was there, "
                "and got 0. If it relies on that reading, restart it while the simulator runs.",
            )

    def _obey(self, header: CommandsHeader, commands: wire.Commands, wall: float) -> None:
        now, before = self._readings.time, self._header
        ahead = commands.wake_time + self._offset - now
        if self._heard is None or not -FRAME < ahead < LONGEST_CATCH_UP:
            if self._heard is not None and ahead > 0:
                self.health.warn(
                    "clock.behind",
                    "The simulator fell behind the robot, and skipped time. Close other programs.",
                )
            self._offset = now + FRAME - commands.wake_time
        self._target = round(commands.wake_time + self._offset, -3)  # a stray µs would cost a step
        until_wake = min(max(commands.wake_time - commands.time, 0), LONGEST_CATCH_UP)
        self._pacer.align((self._target - until_wake) / 1e6)
        self._note_return(header, now)
        self._header, self._heard, self._answers = header, wall, header.sequence
        self._numbers = commands.numbers if header.mode != wire.Mode.DISABLED else self._neutral
        if self.drives:
            self._check_obedience(header)
        else:
            self._follow(header, before.mode if before else wire.Mode.DISABLED)

    def _check_obedience(self, header: CommandsHeader) -> None:
        refused = self._readings.mode != wire.Mode.DISABLED and not header.drivable
        self._refusals = self._refusals + 1 if refused else 0
        if self._refusals == REFUSED_FRAMES:
            self.health.warn(
                "hil.not-enabled",
                "The Driver Station kept the robot disabled for part of the run. "
                "Enable it there first.",
            )

    def _follow(self, header: CommandsHeader, mode_before: int) -> None:
        if header.mode != mode_before:
            self.on_mode(wire.Mode(header.mode))
        theirs, ours = self.alliance(), wire.STATIONS[self._readings.station][0]
        if header.mode and theirs not in (None, ours):
            self.health.warn(
                "hil.alliance",
                f"The Driver Station says {theirs}, but the simulated robot plays for {ours}. "
                "Start `frcsim hil` again, with no --alliance, to follow the Driver Station.",
            )

    def alliance(self) -> str | None:
        """The one that the code sees, or None if its Driver Station hasn't said."""
        if self._header is None or self._header.station >= len(wire.STATIONS):
            return None
        return wire.STATIONS[self._header.station][0]

    def close(self) -> None:
        self._topics.close()
