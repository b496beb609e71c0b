"""The frame loop: exchange frames with each robot's code that is due, then step the world."""

import time
import warnings
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from frcsim_bridge.wire import LONGEST_FRAME
from frcsim_py.session.exchange import Exchange
from frcsim_py.world.world import RotationLimitWarning, World

WARM_UP = 0.1  # s disabled before the clock starts: real code always runs disabled first
BEFORE_CONNECTING = 0.04  # s of that, in which a 20 ms loop runs once with no Driver Station
LATEST_CONNECTION = 5_000_000  # µs after which it connects, even if the code is still booting
TWO_LOOPS = 0.06  # s: enough for a frame to go out and for a 20 ms loop to act on it
PlayerType = TypeVar("PlayerType", bound=Exchange)


class FrameLoop(Generic[PlayerType]):
    """It owns the clock. Robots' code runs only when its loop is due, and takes no time.

    A `Session` is this with a field and a match. `init` and `check` use it as it is.
    """

    def __init__(self, world: World, players: Sequence[PlayerType], seed: int = 0) -> None:
        self.world, self.players, self.seed = world, players, seed
        self.step = round(world.step_size * 1e6)  # µs, as are the next four
        self.clock = 0  # the robots' time
        self.booted_at = 0  # when their code began to loop
        self.start = 0  # it stays 0 until the warm-up is over
        self.odometry_due = 0  # when something next shows where the code believes it is
        self.wall_time = 0.0  # s
        self._is_connected = self._is_waiting = False

    @property
    def time(self) -> float:
        """Seconds since the warm-up."""
        return (self.clock - self.start) / 1e6

    def since_warm_up(self, world_time: float) -> float:
        """A time of the world's, which began at boot, as users are shown it. Both are seconds."""
        return round(world_time - self.start / 1e6, 6)

    def boot(self) -> None:
        """A robot boots before its Driver Station connects, so at first it has no alliance."""
        for player in self.players:
            player.station.events["connected"] = False
            player.start(self.seed)
        self.world.step(0)  # the machine code loads while the robots boot
        for player in self.players:
            self.collect_commands(player)
        self._advance_while_busy()  # The code may sleep while it boots.
        self.booted_at = self.clock
        self.await_loops(1, BEFORE_CONNECTING)
        self._connect()
        self.await_loops(2, WARM_UP - BEFORE_CONNECTING)
        self.start, self.wall_time = self.clock, 0.0

    def _connect(self) -> None:
        if not self._is_connected:
            self._is_connected = True
            for player in self.players:
                player.station.events["connected"] = True

    def await_loops(self, count: int, at_least: float = TWO_LOOPS) -> None:
        """Let each robot's main loop run this many times, however slow it is.

        It doesn't count as time played. Code that isn't in lockstep doesn't report its loops, and
        gets only the `at_least` seconds.
        """
        for player in self.players:
            player.station.events["await_loops"] = count
        self.wait(at_least)
        self._advance_while_busy()

    def _advance_while_busy(self) -> None:
        def is_ready() -> bool:
            return not any(player.reports.get("busy") for player in self.players)

        while not is_ready():
            if self.clock >= LATEST_CONNECTION:  # the code may be waiting for that
                self._connect()
            self.wait(LONGEST_FRAME / 1e6, is_ready)

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> None:
        """As `advance`, but this is more warm-up: it doesn't count as time played."""
        wall_time, self._is_waiting = self.wall_time, True
        try:
            self.advance(seconds, until)
        finally:
            self.wall_time, self._is_waiting = wall_time, False

    def advance(self, seconds: float, until: Callable[[], object] = bool) -> None:
        """It stops early once `until()` is true, which the default never is."""
        end = self.clock + round(seconds * 1e6 / self.step) * self.step
        started = time.perf_counter()
        try:
            with warnings.catch_warnings(action="ignore", category=RotationLimitWarning):
                while self.clock < end and not until():  # those warnings are in the summary
                    self._frame(end)
                    if until is not bool:  # A condition may look at the game.
                        self._finish_frame()
        finally:
            self._finish_frame()
            self.wall_time += time.perf_counter() - started

    def _frame(self, end: int) -> None:
        clock, match_time = self.clock, self._match_time()
        # This may be a robot's last frame before a period ends or its odometry is shown.
        is_last = end - clock <= LONGEST_FRAME or 0 < self.odometry_due - clock <= LONGEST_FRAME
        due = [player for player in self.players if player.wake_time <= clock]
        for player in due:
            if is_last:
                player.station.events["report_odometry"] = True
            self._send_readings(player, match_time)
        self._finish_frame()  # The frame before this one, while the robots' code is running.
        for player in due:
            self.collect_commands(player)
        for player in self.players:
            end = min(end, player.wake_time)
        count = -((clock - end) // self.step)  # rounded up
        if self._is_waiting and self.start:
            self.start += count * self.step
        self._take_steps(count)

    def _match_time(self) -> float:
        """Seconds left in the period, or −1."""
        return -1.0

    def _send_readings(self, player: PlayerType, match_time: float) -> None:
        player.link.send(player.readings(self.clock, match_time))

    def _finish_frame(self) -> None:
        """Do whatever `_take_steps` left for later, if that hasn't been done."""

    def collect_commands(self, player: PlayerType) -> None:
        commands = player.receive()
        player.obey(commands.numbers, commands.events)

    def _take_steps(self, count: int) -> None:
        self.world.step(count)
        self.clock += count * self.step
