"""The robot's clock. Its threads take turns, and time passes only while all of them wait."""

import math
import re
import time
from collections.abc import Callable
from typing import Any, NoReturn

import psutil

from frcsim_bridge import exits
from frcsim_bridge.clock.scheduler import NEVER
from frcsim_bridge.clock.stalls import (
    BOOT_SECONDS,
    STUCK_SECONDS,
    stuck_error,
)
from frcsim_bridge.java import classes, hooks, stacks
from frcsim_bridge.java.expressions import PROGRAM, argument, as_usual
from frcsim_bridge.java.jvm import Thread, jvm
from frcsim_bridge.wire import LONGEST_FRAME

# These are in seconds of real time.
LOOK_SECONDS = 0.005  # between looks at a thread that has yet to wait
BLOCKED_SECONDS = 0.05  # for which the main thread must be blocked, before time passes without it
LONGEST_TURN = 5.0  # by `_Turn.length`, after which the run stops waiting for any other thread
SLOWEST = 5  # the most by which a busy computer is taken to stretch a turn
# The native methods in which a thread waits for something outside the program.
WAITS_OUTSIDE = re.compile("(?i)wait|accept|receive|recv|poll|grab|read0")
MOST_THREADS = 64  # connections, beyond which those of threads that have ended are closed


class _Turn:
    """A JVM loads and compiles as it goes, so on a busy computer an ordinary turn can be long."""

    def __init__(self) -> None:
        self.began = self.ran_at = time.perf_counter()
        self._used_before: float | None = None

    def length(self) -> float:
        """In seconds of the JVM's processor time, or of real time while nothing runs."""
        now = time.perf_counter()
        if now < self.began + 0.5:
            return now - self.began
        used = sum(psutil.Process(jvm.process.pid).cpu_times()[:2])
        self._used_before = used - 0.5 if self._used_before is None else self._used_before
        working = min(used - self._used_before, now - self.began)
        return max(working, now - self.ran_at, (now - self.began) / SLOWEST)


class Turns:
    def __init__(self) -> None:
        self.now = 0  # µs
        self.frame_time = 0  # of the latest readings: the clock may go this far
        self.has_booted = False
        self.warnings: list[str] = []
        self.on_step: Callable[[int], None] = lambda duration: None
        # Each runs when all that was due has run, and returns when it next needs a frame.
        self.followers: list[Callable[[int], int]] = []
        self._grid = 0  # the simulator's steps, or a multiple of them
        self._free: set[int] = set()  # the threads that the run doesn't wait for
        self._most_threads = MOST_THREADS
        # To save two messages in each frame, a notifier's thread answers this as it begins to wait.
        self._question: object = None
        self._answers: tuple[Thread | None, Any] = (None, None)  # whose they are, and the values

    def install(self, seed: int) -> None:
        hooks.ask("frcsim.Clock", "seed", lambda: seed)
        hooks.read("frcsim.Clock", "now", lambda: self.now)
        hooks.ask("frcsim.Clock", "pass", lambda time: hooks.Wait(self.now + time), argument(0))

    def ask_each_frame(self, question: object) -> None:
        """`answer` gives its value."""
        self._question, self._answers = question, (None, None)
        jvm.do(as_usual([PROGRAM.running(sorted(self._free)), question]))

    def take_answers(self, answers: Any) -> None:
        self._answers = (jvm.caller if answers else None, answers)

    def answer(self) -> Any:
        (thread, answers), self._answers = self._answers, (None, None)
        return jvm.get(self._question) if thread is None else answers[1]

    def frame_for(self, time: int) -> int:
        """The time of the readings that will come if they are asked for at this one."""
        return time + -time % (self._grid or 1)

    def fail_as_stuck(self, what: str) -> NoReturn:
        calls = stacks.without_ours(stacks.whole_stack(jvm.threads[0].id))
        stack = "".join(f"\tat {call}\n" for call in calls)
        exits.leave(exits.ROBOT_FAILED, f'Thread "main":\n{stack}{stuck_error(what)}')

    def _consider_freeing(self, number: int, name: str, seconds: float) -> None:
        calls = stacks.whole_stack(number)
        if not calls:
            return  # It has ended.
        is_native = calls[0].line < -1 and all(call.owner != "frcsim.Link" for call in calls)
        is_outside = is_native and WAITS_OUTSIDE.search(calls[0].method)
        if is_outside or seconds > LONGEST_TURN:
            self._free.add(number)
            self.ask_each_frame(self._question)
            if teams := [call for call in calls if call.owner in classes.teams]:
                reason = "waits outside the program" if is_outside else "never sleeps"
                self.warnings.append(
                    f'[thread.not-repeatable] {teams[0].place}: The thread "{name:.60}" {reason}, '
                    "so it runs beside the simulation, and the run may not repeat. "
                    "Leave it out in simulation, if runs must repeat."
                )

    def _running(self, turn: Thread) -> dict[int, str]:
        thread, answers = self._answers
        if thread is turn and not (running := self._not_waiting(answers[0])):
            return running
        self._answers = (None, None)  # Another thread may yet change them.
        return self._not_waiting(jvm.get(PROGRAM.running(sorted(self._free)), aside=True))

    @staticmethod
    def _not_waiting(running: list[tuple[int, str]]) -> dict[int, str]:
        idle = {thread.id for thread in jvm.waiting}
        return {number: name for number, name in running if number not in idle and name != "frcsim"}

    def _wait_for_threads(self, turn: Thread) -> None:
        """Return once every thread waits, for simulated time or for another thread."""
        main, timer = jvm.threads[0], _Turn()
        main_took = 0.0  # Another thread's time counts from the end of the main thread's.
        while True:
            look_at = time.perf_counter() + LOOK_SECONDS
            while turn not in jvm.waiting and time.perf_counter() < look_at:
                jvm.serve(LOOK_SECONDS)
            if (
                turn is main
                and turn not in jvm.waiting
                and time.perf_counter() < timer.ran_at + 0.02
            ):
                continue  # The main thread seldom blocks, and a look would slow it.
            running, now = self._running(turn), time.perf_counter()
            timer.ran_at = now if running else timer.ran_at
            is_anything_due = any(wait.due < NEVER for wait in jvm.waiting.values())
            is_main_held = is_anything_due and now > timer.ran_at + BLOCKED_SECONDS
            if not running and (main in jvm.waiting or is_main_held):
                return
            length = timer.length()
            main_took = length if main.id in running else main_took
            is_long = length > (STUCK_SECONDS if self.has_booted else BOOT_SECONDS)
            if is_long and main not in jvm.waiting and (main.id in running or not running):
                self.fail_as_stuck(f"has not returned for {now - timer.began:.0f} s")
            for number, name in running.items():
                if number != main.id and length > LOOK_SECONDS:
                    self._consider_freeing(number, name, length - main_took)
            jvm.serve(0.0005)

    def _step_to(self, time: int) -> None:
        if time > self.now:
            self.on_step(time - self.now)
            self.now = time

    def run(self, exchange: Callable[[int], int]) -> NoReturn:
        """`exchange` is given the time at which readings are wanted, and returns theirs."""
        self._wait_for_threads(jvm.threads[0])
        while True:
            thread = min(jvm.waiting, key=lambda each: (jvm.waiting[each].due, each.id))
            if (due := jvm.waiting[thread].due) <= self.frame_time:
                self._step_to(due)
                self._answers = (None, None)
                jvm.resume(thread)
                self._wait_for_threads(thread)
                continue
            self._step_to(self.frame_time)
            due = min([due, *(follow(due) for follow in self.followers)])
            self.frame_time = exchange(max(min(due, self.now + LONGEST_FRAME), self.now + 1))
            self._grid = math.gcd(self._grid, self.frame_time)
            if len(jvm.threads) > self._most_threads:
                jvm.forget_ended_threads()
                self._most_threads = len(jvm.threads) + MOST_THREADS
            if jvm.threads[0] not in jvm.waiting:  # It is blocked, and may have been let go.
                self._wait_for_threads(jvm.threads[0])


turns = Turns()
