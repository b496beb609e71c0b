"""How a run at full speed uses the cores.

In lockstep with one robot only one process works at a time, and waking the other on a core that has
gone idle takes longer than the frame's own work. So if two cores are free, each process has one,
and polls for its turn. If not, both sleep between turns, and on Linux they stay on one core.
"""

import contextlib
import ctypes
import math
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from frcsim_py.links.link import Link
from frcsim_py.session.session import Session

STAY = 0.25  # s between looks at how busy the computer is
FIRST_STAY = 0.1  # s: Windows counts its cores' time in ticks of 16 ms
ROAM = 0.005  # s in which the system may move the run to a less busy core


def _threads(process: int) -> Iterator[Path]:
    with contextlib.suppress(OSError):  # it may have ended
        yield from Path(f"/proc/{process}/task").iterdir()


def _status(thread: Path) -> list[str]:
    """The fields of proc(5)'s stat, from the third, which is "R" while it runs or waits to."""
    return (thread / "stat").read_text().rpartition(")")[2].split()


def _keep_to(process: int, cores: set[int]) -> None:
    if sys.platform == "linux":
        for thread in _threads(process):
            with contextlib.suppress(OSError):
                os.sched_setaffinity(int(thread.name), cores)


def _quota() -> float:
    """How many cores' worth of time a container allows."""
    try:
        allowed, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return int(allowed) / int(period)
    except (OSError, ValueError):  # With no limit, it says "max".
        return math.inf


def _whole_cores() -> int:
    """The two threads of one core share its power, so one that polls would slow the other."""
    return psutil.cpu_count(logical=False) or 1


def _idle_seconds() -> float:
    """Of all Windows's processors together. psutil's call for this fails under Wine."""
    idle = ctypes.c_uint64()  # in units of 100 ns
    if sys.platform == "win32":
        others = (ctypes.byref(ctypes.c_uint64()) for _ in ("kernel", "user"))
        ctypes.WinDLL("kernel32").GetSystemTimes(ctypes.byref(idle), *others)
    return idle.value / 1e7


class _WindowsCores:
    """Windows says only how busy its cores have been, and a core that polls looks busy."""

    def __init__(self, session: Session, link: Link) -> None:
        self.link, self.polls, self.due = link, False, time.perf_counter() + FIRST_STAY
        self.threads = os.cpu_count() or 1
        # One is left over, since other work could not be seen on cores that polling has filled.
        self.cores = min(_whole_cores(), self.threads - 1)
        self.looked_at, self.idle = time.perf_counter(), _idle_seconds()
        session.late_observers.append(self)

    def __call__(self, session: Session) -> None:
        if (now := time.perf_counter()) >= self.due:
            idle = _idle_seconds()
            busy = self.threads - (idle - self.idle) / (now - self.looked_at)
            self.due, self.looked_at, self.idle = now + STAY, now, idle
            others = busy - (2 if self.polls else 1)
            self.polls = round(self.cores - max(others, 0)) >= 2
            self.link.set_polling(self.polls)


class _LinuxCores:
    def __init__(self, session: Session, link: Link, robot_process: int) -> None:
        self.link, self.processes = link, (os.getpid(), robot_process)
        self.due, self.is_confined = 0.0, False
        self.all_cores: set[int] = set()
        self.cores = 0.0  # how many there are to work with
        if sys.platform == "linux":
            self.all_cores = os.sched_getaffinity(0)
            self.cores = min(len(self.all_cores), _whole_cores(), _quota())
            session.late_observers.append(self)
            session.resources.callback(self._confine, self.all_cores)
            # Each loop wakes WPILib's watchdog several times. As a batch thread, it waits its turn.
            for thread in _threads(robot_process):
                with contextlib.suppress(OSError):
                    os.sched_setscheduler(int(thread.name), os.SCHED_BATCH, os.sched_param(0))

    def _confine(self, cores: set[int]) -> None:
        self.is_confined = cores != self.all_cores
        for process in self.processes:
            _keep_to(process, cores)

    def _free_cores(self) -> float:
        threads = [each for process in self.processes for each in _threads(process)]
        running = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[0])
        return self.cores - running + sum(_status(each)[0] == "R" for each in threads)

    def __call__(self, session: Session) -> None:
        if (now := time.perf_counter()) < self.due:
            return
        self.due = now + (ROAM if self.is_confined else STAY)
        with contextlib.suppress(OSError):
            if self.is_confined:
                self._confine(self.all_cores)
                return
            has_two = any(self._free_cores() >= 2 for _ in range(2))  # A thread may be passing.
            self.link.set_polling(has_two)
            here = {int(_status(Path("/proc/thread-self"))[36])}  # the current core
            if has_two:  # A thread of the robot's that woke here would wait behind our polling.
                _keep_to(self.processes[1], self.all_cores - here)
            else:
                self._confine(here)


def arrange_cores(session: Session) -> None:
    """Several programs can work at once, so they are left to spread out."""
    link, *others = [player.link for player in session.players if player.has_code]
    if others or link.process is None:
        return
    if sys.platform == "win32":
        _WindowsCores(session, link)
    else:
        _LinuxCores(session, link, link.process.id)
