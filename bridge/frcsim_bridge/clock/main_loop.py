"""The robot's main loop, of whichever framework, and how far it has got.

`TimedRobot`'s loop is native and waits where we can't see it, so its schedule is kept here.
"""

import _thread
import operator
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from frcsim_bridge import patching, team_code
from frcsim_bridge.clock import threads
from frcsim_bridge.clock.scheduler import NEVER, microseconds, scheduler
from frcsim_bridge.clock.stalls import (
    BLOCKED,
    LONGEST_AWAIT,
    blocked_warning,
)
from frcsim_bridge.seasons import hal_simulation, season, timing, view, wpilib


class Progress:
    """Counts the main loop's runs, for a simulator that waits until the code has seen something."""

    def __init__(self) -> None:
        self.has_booted = False
        self._finished: int | None = None  # None until a framework's loop shows itself
        self._began: int | None = None  # the time at which the present run began, if one has
        self._next_run = 0  # the time at which the loop is next due
        self._awaited: int | None = None

    def count_loop(self) -> None:
        self._finished = (self._finished or 0) + 1

    def wait_between_loops(self, due: int, next_run: int | None = None) -> None:
        """`next_run` is when the loop itself is due, if some other callback comes first."""
        self._next_run = due if next_run is None else next_run
        self._finished, self._began = self._finished or 0, None
        scheduler.wait(scheduler.main, due)
        self._began = scheduler.now

    @property
    def loops(self) -> int:
        """A loop that merely sleeps between its runs has finished one whenever it waits."""
        return scheduler.main_turns if self._finished is None else self._finished

    def await_loops(self, count: int) -> None:
        self._awaited = self.loops + count + (self._began is not None)

    def _time_in_loop(self) -> int:
        return 0 if self._began is None else scheduler.now - self._began

    def is_busy(self, wake_time: int) -> bool:
        """Whether the code is still booting, or hasn't run the loops that are awaited.

        It stays busy until the next frame is the loop's, so that a period begins with a run of it.
        """
        if not self.has_booted:
            self.has_booted = bool(hal_simulation.getProgramStarted())
        if self._awaited is not None:
            is_early = scheduler.frame_for(wake_time) < self._next_run < NEVER
            is_ready = self.loops >= self._awaited and not is_early
            if is_ready or self._time_in_loop() >= LONGEST_AWAIT:
                self._awaited = None
        return self._awaited is not None or not self.has_booted

    def warnings(self) -> list[str]:
        """Call this on the main thread."""
        if self._began is None or self._time_in_loop() <= BLOCKED:
            return []
        return [blocked_warning(team_code.current_line() or "robot.py")]


progress = Progress()


@dataclass
class _Callback:
    function: Callable[[], object]
    period: int
    due: int


_due = operator.attrgetter("due")


class _TimedLoop:
    """The schedule that WPILib documents. Callbacks of one instant run in the order of adding."""

    def __init__(self) -> None:
        self.callbacks: list[_Callback] = []
        self.made_at = self.began_at = 0
        self.has_ended = False
        self.next_slice = self.slice_period = 0.0  # s, of a TimesliceRobot

    def begin(self, robot: Any, *_: Any, **__: Any) -> None:
        timing.drop_native_alarm(robot)
        self.callbacks, self.made_at = [], scheduler.now
        self.add(view(robot)._loopFunc, view(robot).getPeriod())

    def add(self, callback: Callable[[], object], period: float, offset: float = 0.0) -> None:
        interval = max(1, microseconds(period))
        periods = 1 + (scheduler.now - self.made_at) // interval
        due = self.made_at + round(offset * 1e6) + periods * interval
        self.callbacks.append(_Callback(callback, interval, due))

    def begin_slices(self, robot: Any, *arguments: float, **keywords: float) -> None:
        self.begin(robot)  # Its native constructor doesn't pass through TimedRobot's Python one.
        # The keywords sort as "controller period" and then "robot periodic allocation".
        named = [keywords[name] for name in sorted(keywords, reverse=True)]
        self.next_slice, self.slice_period = (*arguments, *named)

    def add_slice(self, _: Any, func: Callable[[], object], allocation: float) -> None:
        self.add(func, self.slice_period, self.next_slice)
        self.next_slice += allocation

    def run(self, robot: Any) -> None:
        timing.finish_boot(robot)
        while not self.has_ended:
            main = self.callbacks[0]
            callback = min(self.callbacks, key=_due) if len(self.callbacks) > 1 else main
            progress.wait_between_loops(callback.due, main.due)
            self.began_at = scheduler.now
            # Periods that were missed while an earlier callback waited are skipped.
            missed = (self.began_at - callback.due) // callback.period
            callback.due += (1 + missed) * callback.period
            callback.function()
            if callback is main:
                progress.count_loop()

    def end(self) -> None:
        self.has_ended = True


def _wait_for_native_loop(loop: Any) -> None:
    """Do the main thread's waiting for it, since it waits in native code."""
    while loop.next_alarm() is None:
        time.sleep(0.002)
    scheduler.tasks[_thread.get_ident()] = scheduler.main
    while (due := loop.next_alarm()) is not None:
        is_overdue = due <= scheduler.now
        progress.wait_between_loops(due)
        if is_overdue:  # An alarm rings only in a step.
            loop.step(0)
        loop.wait_until_idle()
        progress.count_loop()


def _follow_native_loop(loop: Any) -> None:
    scheduler.step = loop.step
    threads.start_in_real_time(
        threading.Thread(target=_wait_for_native_loop, args=[loop], name="frcsim loop", daemon=True)
    )


def install() -> None:
    loop, robot = _TimedLoop(), wpilib.TimedRobot
    ticks = season.TICKS_PER_MICROSECOND
    patching.after(robot, "__init__", loop.begin)
    patching.replace(robot, "addPeriodic", lambda _, *rest, **named: loop.add(*rest, **named))
    patching.replace(robot, "startCompetition", lambda robot: loop.run(robot))
    patching.replace(robot, "endCompetition", lambda _: loop.end())
    patching.replace(robot, "getLoopStartTime", lambda _: loop.began_at * ticks)
    patching.after(wpilib.TimesliceRobot, "__init__", loop.begin_slices)
    patching.after(wpilib.TimesliceRobot, "schedule", loop.add_slice)
    if (native := timing.native_loop()) is not None:
        patching.after(native.robot_class, "__init__", lambda *_, **__: _follow_native_loop(native))
