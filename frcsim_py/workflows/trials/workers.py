"""The pool of processes that run trials, one after another, on this computer.

A trial that takes its process down with it costs only that trial. A pool pickles whatever it
carries, so we give it only strings: a job's JSON goes out, and a result's JSON comes back.
"""

import contextlib
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent import futures
from pathlib import Path
from typing import Any

from filelock import FileLock
from pebble import ProcessExpired, ProcessPool

from frcsim_py.programs import forking, supervisor
from frcsim_py.workflows.trials.loaded import Digests, digests_now
from frcsim_py.workflows.trials.plan import Trial
from frcsim_py.workflows.trials.trial import run_trial

Jobs = Mapping[Trial, Mapping[str, Any]]
Results = Generator[tuple[Trial, dict[str, Any]], None, None]  # in the order that they finish
SAFE_PATH = "PYTHONSAFEPATH"  # With it, a team's signal.py can't stand in for Python's own.
CLOSING = "closing"  # a file in the pool's folder, which says to start no more robots
START_SECONDS = 10  # that closing waits for a robot's process to be started
WAIT_SECONDS = 0.2  # Windows has no Ctrl-C during a wait.


def crashed(cause: str) -> dict[str, Any]:
    return {"path": [], "error": f"[trial.crashed] {cause}", "retry": True}


def _prepare_worker() -> None:
    os.environ.pop(SAFE_PATH, None)
    os.dup2(2, 1)  # so that nothing that a library prints is taken for --json's output
    forking.enable()


@contextlib.contextmanager
def _starting(folder: str) -> Iterator[None]:
    """`close` waits for this, since a worker that is stopped now could leave a process behind."""
    with FileLock(Path(folder, f"{os.getpid()}.lock")):
        if Path(folder, CLOSING).exists():
            raise futures.CancelledError
        yield


def _run_in_worker(job: str, folder: str) -> str:
    """When the pool stops it, it still ends the robot and clears up."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return json.dumps(run_trial(json.loads(job), folder, _starting(folder)))
    finally:
        signal.signal(signal.SIGTERM, usual)


class Workers:
    def __init__(self, count: int) -> None:
        # Windows stops a worker with no warning, so its files are for us to remove.
        self._folder = tempfile.TemporaryDirectory(prefix="frcsim-", ignore_cleanup_errors=True)
        spawn: Any = multiprocessing.get_context("spawn")
        self._pool = ProcessPool(count, initializer=_prepare_worker, context=spawn)
        with contextlib.ExitStack() as afterwards:  # The processes inherit what is set here.
            if SAFE_PATH not in os.environ:
                os.environ[SAFE_PATH] = "1"
                afterwards.callback(os.environ.pop, SAFE_PATH)
            if threading.current_thread() is threading.main_thread():
                usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for us alone.
                afterwards.callback(signal.signal, signal.SIGINT, usual)
            self._pool.schedule(int)  # The first task starts them.

    @property
    def is_working(self) -> bool:
        return self._pool.active

    def start(self, job: Mapping[str, Any]) -> "futures.Future[str]":
        return self._pool.schedule(_run_in_worker, [json.dumps(job), self._folder.name])

    def close(self) -> None:
        with contextlib.suppress(OSError):  # That includes a lock's timeout.
            Path(self._folder.name, CLOSING).touch()
            for path in list(Path(self._folder.name).glob("*.lock")):
                with FileLock(path, START_SECONDS):
                    pass
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()
        # Windows can't remove a file until the robot that has it open has ended too.
        deadline = time.monotonic() + supervisor.GRACE + 1
        self._folder.cleanup()
        while Path(self._folder.name).exists() and time.monotonic() < deadline:
            time.sleep(0.05)
            self._folder.cleanup()


def result_of(future: "futures.Future[str]") -> dict[str, Any]:
    try:
        return dict(json.loads(future.result()))
    except ProcessExpired as error:
        return crashed(f"The simulator's process ended with status {error.exitcode}.")
    except Exception as error:
        return crashed(f"{error!r:.200}. Please report this.")


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def from_computer(name: str, result: dict[str, Any]) -> dict[str, Any]:
    """Say which computer's files the result loaded."""
    if "loaded" in result:
        result["loaded"] = {"computer": name, "digests": result["loaded"]}
    return result


class ThisComputer:
    NAME = ""

    def __init__(self, count: int) -> None:
        """It runs this many trials at once."""
        self._count = count

    def look(self, names: Iterable[str]) -> dict[str, Digests]:
        return {self.NAME: digests_now(names)}

    def close(self) -> None:
        """Each `run` ends its own workers."""

    def run(self, jobs: Jobs) -> Results:
        with contextlib.closing(Workers(min(self._count, len(jobs)))) as workers:
            trials = {workers.start(job): trial for trial, job in jobs.items()}
            while trials:
                for future in futures.wait(trials, WAIT_SECONDS, futures.FIRST_COMPLETED).done:
                    yield trials.pop(future), from_computer(self.NAME, result_of(future))
