"""How far a Java robot's main loop has got."""

from frcsim_bridge.clock.scheduler import NEVER
from frcsim_bridge.clock.stalls import (
    BLOCKED,
    BOOT_SECONDS,
    LONGEST_AWAIT,
    STILL_BOOTING,
    blocked_warning,
)
from frcsim_bridge.java import hooks, stacks
from frcsim_bridge.java.classes import named, teams
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.turns import turns


class Progress:
    """Counts the main loop's runs, for a simulator that waits until the code has seen something."""

    def __init__(self) -> None:
        self._loops = self._ran_at = 0
        self._period = NEVER  # the shortest time between two runs
        self._awaited: int | None = None
        # Every framework tells the Driver Station when it has booted, and then once in each loop.
        station = named("DriverStationJNI")
        hooks.tell(station, "observeUserProgramStarting", self._finish_booting)
        hooks.tell(station, "observeUserProgram(Disabled|Autonomous|Teleop|Test|)", self._count)

    def _finish_booting(self) -> None:
        turns.has_booted, self._ran_at = True, turns.now

    def _count(self) -> None:
        if self._loops and turns.now > self._ran_at:
            self._period = min(self._period, turns.now - self._ran_at)
        self._loops, self._ran_at = self._loops + 1, turns.now

    @property
    def loops(self) -> int:
        """A loop of the team's own, which tells nobody, has run whenever it waits."""
        return self._loops or jvm.threads[0].turns

    def await_loops(self, count: int) -> None:
        self._awaited = self.loops + count

    def _is_between_loops(self) -> bool:
        wait = jvm.waiting.get(jvm.threads[0])
        return not self._loops or (wait is not None and wait.is_alarm)

    def is_busy(self, wake_time: int) -> bool:
        """It stays busy until the next frame is the loop's, so that a period begins with a run."""
        if not turns.has_booted:
            if turns.now > BOOT_SECONDS * 1e6:
                turns.fail_as_stuck(STILL_BOOTING)
            return True
        if self._awaited is not None:
            is_early = turns.frame_for(wake_time) < self._ran_at + self._period < NEVER
            is_ready = self.loops >= self._awaited and not is_early
            if is_ready or turns.now - self._ran_at >= LONGEST_AWAIT:
                self._awaited = None
        return self._awaited is not None

    def warnings(self) -> list[str]:
        if self._is_between_loops() or turns.now - self._ran_at <= BLOCKED:
            return []
        calls = stacks.whole_stack(jvm.threads[0].id)
        place = next((call.place for call in calls if call.owner in teams), "Robot.java")
        return [blocked_warning(place)]
