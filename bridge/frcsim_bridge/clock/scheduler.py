"""Runs the code's threads one at a time, and moves the clock only when all of them wait.

A thread's turn takes no simulated time, and lasts until the thread waits. The next turn goes to
the thread that is due first, or among equals to the one that was made first. Whenever the main
thread waits, it hands out the turns and exchanges frames with the simulator, so a program with one
thread never switches threads. All times are in µs.
"""

import _thread
import contextlib
import itertools
import math
import operator
import os
import sys
import threading
from collections.abc import Callable, Iterator

from frcsim_bridge import exits, team_code
from frcsim_bridge.clock import callers
from frcsim_bridge.clock.long_turns import NEVER_SLEEPS, SAMPLE_SECONDS, TurnMeter
from frcsim_bridge.seasons import timing
from frcsim_bridge.wire import LONGEST_FRAME

NEVER = 2**62
# A thread that reads clocks or sensors this often at one instant is waiting for one to change.
FREE_READS = 2000
# From then on it waits once in so many reads, which makes 50 µs for each.
READS_PER_WAIT, POLLING_WAIT = 10, 500
# Python's usual 5 ms would be lost to a busy thread at every call of WPILib.
SWITCH_SECONDS = 0.0002

# It takes the time when readings are next needed, and returns the time of those that came.
Exchange = Callable[[int], int]


def microseconds(seconds: float) -> int:
    """A wait that is longer than nothing always moves the clock."""
    return max(1, round(min(seconds * 1e6, NEVER))) if seconds > 0 else 0


def _closed_gate() -> _thread.LockType:
    gate = _thread.allocate_lock()
    gate.acquire()
    return gate


class Task:
    """One thread of the team's code."""

    _orders = itertools.count()

    def __init__(self, thread: threading.Thread, is_plain: bool = False) -> None:
        self.thread = thread
        # A plain thread may block or compute for ever. The loop and its callbacks may not.
        self.is_plain = is_plain
        self.meter = TurnMeter(thread)
        self.order = next(self._orders)
        self.line = "" if thread is threading.main_thread() else team_code.current_line()
        self.due = NEVER
        self.yields = 0  # its place in the queue of those that have let others go first
        self.gate = _closed_gate()  # opened to end its wait
        self.is_free = False  # whether it runs without waiting for a turn
        self.is_exempt = False  # whether frcsim's own code, which waits in real time, is using it
        self.has_ended = False
        self.reads = 0  # of clocks and sensors, at this instant
        self.is_polling = False


_priority = operator.attrgetter("due", "yields", "order")


class Scheduler:
    def __init__(self) -> None:
        self.now = 0
        self.main = Task(threading.main_thread())
        self.main_turns = 0
        self.tasks: dict[int, Task] = {}  # by thread id
        self.waiting: set[Task] = set()
        self.running: Task | None = None  # whose turn it is, unless it is the main thread's
        self.mutex = _thread.RLock()  # free threads and native ones also end waits
        self.warnings: list[str] = []  # about threads that can't be made to repeat
        self.on_frame: list[Callable[[], None]] = []  # called when new readings are in place
        self.step = timing.step
        self.is_forked = False
        self.frame_time = 0  # of the latest readings: the clock may go this far
        self._grid = 0  # The simulator's steps, or a multiple of them: every frame has been on it.
        self._warned: set[tuple[str, str]] = set()
        self._last_seen = (self.main, 0)
        self._yields = itertools.count(1)
        self._turn_ended = _closed_gate()
        self._woken = _closed_gate()

    def start(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self.tasks[_thread.get_ident()] = self.main
        # A thread that is ending the process waits in real time, and lets no simulated time pass.
        exits.before_leaving.append(lambda: self.tasks.pop(_thread.get_ident(), None))
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._leave_child)

    def _leave_child(self) -> None:
        """A forked process has no link to the simulator, so it keeps real time."""
        self.tasks.clear()
        self.mutex, self.is_forked = _thread.RLock(), True

    def current(self) -> Task | None:
        """The calling thread, unless its waits are in real time."""
        task = self.tasks.get(_thread.get_ident())
        return None if task is None or task.is_exempt else task

    @contextlib.contextmanager
    def in_real_time(self) -> Iterator[None]:
        """Within this, the calling thread keeps its turn while it waits."""
        task = self.current()
        if task is not None:
            task.is_exempt = True
        try:
            yield
        finally:
            if task is not None:
                task.is_exempt = False

    def is_bound_to_move_on(self) -> bool:
        """Whether the present turn will end by itself. Only the watchdog asks this.

        A plain thread is set free in the end, and a thread that has read a clock since the last
        call will come to count as polling.
        """
        task = self.running or self.main
        before, self._last_seen = self._last_seen, (task, task.reads)
        return task.is_plain or (before[0] is task and before[1] < task.reads <= FREE_READS)

    def has_thread_due(self, plain: bool = False) -> bool:
        """Whether any thread, or any plain one, is waiting for a turn or for a time."""
        with self.mutex:
            return any(task.due < NEVER and (task.is_plain or not plain) for task in self.waiting)

    def after(self, seconds: float | None) -> int:
        """The time at which a timeout ends."""
        return NEVER if seconds is None else min(self.now + microseconds(seconds), NEVER)

    def frame_for(self, time: int) -> int:
        """The time of the readings that will come if they are asked for at this one."""
        return time + -time % (self._grid or 1)

    def enlist(self, task: Task, due: int) -> None:
        """The first half of a wait. From here on, `wake` ends it."""
        with self.mutex:
            task.due = due if due > self.now else self.now
            self.waiting.add(task)

    def block(self, task: Task, for_thread: bool = False) -> None:
        """The second half. `for_thread` says that another thread is expected to end the wait."""
        began, task.is_exempt = self.now, True
        try:
            if task is self.main:
                self._run_others(for_thread)
            else:
                self.end_turn(task)
                task.gate.acquire()
        finally:
            task.is_exempt = False
        if task.due > began:
            task.reads, task.is_polling = 0, False
        if task is self.main:
            self.main_turns += 1
            self._step_to(task.due)  # This comes last, since it starts a native loop's turn.

    def wait(self, task: Task, due: int) -> None:
        self.enlist(task, due)
        self.block(task)

    def yield_turn(self, task: Task) -> None:
        """Let the other threads that are due at this instant run first."""
        task.yields = next(self._yields)
        self.wait(task, self.now)
        task.yields = 0

    def wake(self, task: Task, due: int = 0) -> None:
        """Bring the end of a task's wait forward, by default to this instant."""
        with self.mutex:
            if task not in self.waiting:
                return
            task.due = max(min(task.due, due), self.now)
            if task.is_free and task.due == self.now:
                self.waiting.remove(task)
                task.gate.release()
            elif self._woken.locked():
                self._woken.release()

    def end_turn(self, task: Task) -> None:
        with self.mutex:
            if self.running is task:
                self.running = None
                self._turn_ended.release()

    def count_read(self, whoever_asks: bool = False, depth: int = 1) -> None:
        """Let time pass in a loop that polls. Only the count decides, so the run repeats.

        The code that is reading is at least `depth` calls up from here.
        """
        task = self.tasks.get(_thread.get_ident())
        if task is None or task.is_exempt:
            return
        task.reads += 1
        if task.reads <= FREE_READS:
            return
        if whoever_asks or not callers.wants_real_time(sys._getframe(depth)):
            if task.is_plain and task.meter.polls_too_slowly(self.now / 1e6, not task.is_polling):
                self.set_free(task, NEVER_SLEEPS)
            self.wait(task, self.now + POLLING_WAIT)
            task.reads, task.is_polling = FREE_READS + 1 - READS_PER_WAIT, True

    def warn(self, task: Task, reason: str) -> None:
        """It warns once for each line that starts threads, however many it starts."""
        if (key := (task.line, reason)) in self._warned:
            return
        self._warned.add(key)
        place = f", started at {task.line}," if task.line else ""
        self.warnings.append(
            f'[thread.not-repeatable] Thread "{task.thread.name}"{place} {reason}. Its timing '
            "depends on this computer, so two runs may differ. "
            "Leave it out in simulation, if runs must repeat.",
        )

    def set_free(self, task: Task, reason: str) -> None:
        """Carry on without waiting for this thread. Its sleeps still follow simulated time."""
        with self.mutex:
            self.warn(task, reason)
            sys.setswitchinterval(SWITCH_SECONDS)
            task.is_free = True
            self.end_turn(task)

    def _step_to(self, time: int) -> None:
        if time > self.now:
            duration, self.now = time - self.now, time
            self.step(duration)

    def _run_others(self, for_thread: bool) -> None:
        """Return when the main thread is the next that is due, with the readings for that time."""
        while True:
            with self.mutex:
                task = min(self.waiting, key=_priority) if len(self.waiting) > 1 else self.main
                due = task.due
                if due <= self.frame_time:
                    self.waiting.remove(task)
            if due > self.frame_time:
                if not (for_thread and self._woken_in_real_time(due)):
                    self._next_frame(due)
            elif task is self.main:
                return
            else:
                self._step_to(due)
                self._give_turn(task)

    def _woken_in_real_time(self, due: int) -> bool:
        """Don't race through a timeout while the awaited thread may be working in real time."""
        tasks = list(self.tasks.values())
        if any(task.is_free and task not in self.waiting for task in tasks):
            return self._woken.acquire(timeout=min(due - self.now, LONGEST_FRAME) / 1e6)
        if due == NEVER:  # Every thread waits for another, which the watchdog will report.
            self._woken.acquire(timeout=SAMPLE_SECONDS)
            return True
        return False

    def _next_frame(self, due: int) -> None:
        self._step_to(self.frame_time)
        wait = due - self.now
        wait = LONGEST_FRAME if wait >= LONGEST_FRAME else max(wait, 1)
        self.frame_time = self._exchange(self.now + wait)
        self._grid = math.gcd(self._grid, self.frame_time)
        for action in self.on_frame:
            action()

    def _give_turn(self, task: Task) -> None:
        if task.is_free:
            task.gate.release()
            return
        self.running = task
        task.gate.release()
        task.meter.begin_turn()
        while not self._turn_ended.acquire(timeout=SAMPLE_SECONDS):
            if task.is_plain and (reason := task.meter.sample()):
                self.set_free(task, reason)
        if task.has_ended:
            task.thread.join()  # so that `is_alive` changes at the same instant in every run


scheduler = Scheduler()
