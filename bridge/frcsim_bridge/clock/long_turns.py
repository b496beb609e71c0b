"""Notices a thread that will never end its turn, because it blocks in native code or never rests.

It goes by the thread's own processor time, so a busy computer doesn't change the verdict.
"""

import ctypes
import sys
import threading
import time

from frcsim_bridge.clock import callers

SAMPLE_SECONDS = 0.05
BLOCKED_SAMPLES = 20  # A thread that held its turn for this many samples is blocked
BLOCKED_SECONDS = 0.005  # if it used less processor time than this meanwhile.
COMPUTING_SECONDS = 5.0  # of processor time in one turn
MOST_SAMPLES = 2400  # in one turn, whatever the thread does
NEVER_SLEEPS = "runs without ever sleeping"
QUERY_ACCESS = 0x0800  # Windows' THREAD_QUERY_LIMITED_INFORMATION


def _processor_seconds(thread: threading.Thread) -> float:
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        handle = kernel.OpenThread(QUERY_ACCESS, False, thread.native_id)
        times = [ctypes.c_uint64() for _ in ("created", "ended", "kernel", "user")]
        kernel.GetThreadTimes(handle, *map(ctypes.byref, times))
        kernel.CloseHandle(handle)
        return (times[2].value + times[3].value) / 1e7
    if sys.platform == "linux":
        return time.clock_gettime(time.pthread_getcpuclockid(thread.ident or 0))
    # On macOS, Python has no clock of another thread, so this counts all but the caller.
    return time.process_time() - time.thread_time()


class TurnMeter:
    def __init__(self, thread: threading.Thread) -> None:
        self._thread = thread
        self._turn_samples = self._samples = 0
        self._turn_began = self._window_began = 0.0  # in processor time
        self._lag_at_first_poll = 0.0

    def polls_too_slowly(self, now: float, is_first: bool) -> bool:
        """Whether the calling thread, which polls, has put the run far behind real time."""
        lag = time.thread_time() - now
        if is_first:
            self._lag_at_first_poll = lag
        return lag - self._lag_at_first_poll > COMPUTING_SECONDS

    def begin_turn(self) -> None:
        self._turn_samples = 0

    def sample(self) -> str | None:
        """Call this every `SAMPLE_SECONDS` of a turn. It returns a reason to wait no longer."""
        if not self._thread.is_alive() or callers.is_at_breakpoint():
            return None
        used = _processor_seconds(self._thread)
        if not self._turn_samples:
            self._turn_began = used
        # The window spans turns, to catch a thread that blocks briefly between its sleeps.
        if not self._samples or used - self._window_began > BLOCKED_SECONDS:
            self._samples, self._window_began = 0, used
        self._turn_samples += 1
        self._samples += 1
        if self._samples > BLOCKED_SAMPLES:
            return "waits for something outside the simulation"
        if used - self._turn_began > COMPUTING_SECONDS or self._turn_samples > MOST_SAMPLES:
            return NEVER_SLEEPS
        return None
