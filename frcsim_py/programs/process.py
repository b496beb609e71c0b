"""A robot's process in any language: running it under a supervisor, and relaying its output."""

import contextlib
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from frcsim_py.errors import InputError, RobotCodeError, SimulationError
from frcsim_py.programs import forking, supervisor
from frcsim_py.programs.descendants import end_descendants
from frcsim_py.programs.supervisor import Run

Printer = Callable[[str], object]
LONGEST_LINE = 65536
HASH_SEEDS = 4  # Each needs a fork server of its own.
CODE_FAILED = "The robot code failed."  # the cause, when it raised an exception
RUNS = "runs"  # the usual folder under .frcsim for what a robot's code writes


@dataclass(frozen=True)
class Launch:
    project: Path
    python: str | None  # None is the one that runs frcsim
    output: Printer
    errors: Printer
    seed: int = 0
    is_first: bool = True  # whether it serves NetworkTables where dashboards look
    keep: str | None = None  # the folder under .frcsim for what it writes; None discards that


def folder_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


def _relay(stream: IO[bytes], printer: Printer) -> None:
    with stream:
        while line := stream.readline(LONGEST_LINE):
            with contextlib.suppress(OSError, ValueError):  # keep reading, or the robot would block
                printer(line.decode(errors="replace").rstrip("\r\n"))


def start_supervisor(run: Run, **options: Any) -> "subprocess.Popen[bytes]":
    """It cleans up once a line is written to its standard input, or that is closed."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", supervisor.__name__, json.dumps(run)],
        stdin=subprocess.PIPE,
        # In its own group, Ctrl-C reaches only us, and we end it in good order.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )


def stop_supervisor(
    process: "subprocess.Popen[bytes] | forking.ForkedSupervisor", patience: float = 0.0
) -> None:
    """The robot has this many seconds to end by itself."""
    assert process.stdin is not None
    with contextlib.suppress(OSError, ValueError), process.stdin:  # it may have ended
        process.stdin.write(f"{patience}\n".encode())
    process.wait()


def new_scratch() -> str:
    """On Windows, WPILib fails in a folder whose path isn't ASCII, as a user's own may be."""
    parent = os.path.realpath(tempfile.gettempdir())
    if sys.platform == "win32" and not parent.isascii():
        with contextlib.suppress(KeyError, OSError):  # any user may make a private folder there
            return tempfile.mkdtemp(prefix="frcsim-", dir=os.environ["PROGRAMDATA"])
    return tempfile.mkdtemp(prefix="frcsim-", dir=parent)


class RobotProcess:
    def __init__(
        self, launch: Launch, scratch: str, command: list[str], place: Path, may_fork: bool = False
    ) -> None:
        """Errors name the `place`. `may_fork` is for a script in frcsim's own Python."""
        # A fixed hash seed makes the order of the code's sets repeat.
        settings = {
            "PYTHONHASHSEED": str(launch.seed % HASH_SEEDS),
            "PYTHONUNBUFFERED": "1",
            "PYTHONIOENCODING": "utf-8",
        }
        self._place, self._closed = place, False
        project = os.path.realpath(launch.project)
        self._run = Run(project, scratch, launch.keep, command, os.getpid())
        environment = os.environ | settings
        forked = forking.start(self._run, environment) if may_fork else None
        self._supervisor = forked or start_supervisor(
            self._run, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        self._relays = [
            threading.Thread(target=_relay, args=pair, daemon=True)
            for pair in (
                (self._supervisor.stdout, launch.output),
                (self._supervisor.stderr, launch.errors),
            )
        ]
        for relay in self._relays:
            relay.start()

    @property
    def id(self) -> int:
        """The robot's process id, or its supervisor's until that has started the robot."""
        with contextlib.suppress(OSError, ValueError):
            return int(Path(self._run.scratch, supervisor.PID_FILE).read_text())
        return self._supervisor.pid

    def check(self) -> None:
        """Raise if the process has ended. Its own message, printed first, says why."""
        status = self._supervisor.poll()
        if status is None:
            return
        self.close()
        place, cure = str(self._place), "See the message above."
        if status == InputError.exit_status:
            raise InputError("robot.not-started", place, "It could not be started.", cure)
        if status == SimulationError.exit_status:
            raise SimulationError("link.failed", place, "The link to it failed.", cure)
        has_raised = status == RobotCodeError.exit_status
        cause = CODE_FAILED if has_raised else f"Its process ended with status {status}."
        raise RobotCodeError("robot.failed", place, cause, cure)

    def close(self, patience: float = 0.0) -> None:
        """End it, after waiting this many seconds for it to end by itself."""
        if self._closed:
            return
        self._closed = True
        stop_supervisor(self._supervisor, patience)
        if self._supervisor.wait() < 0:  # something killed it, so its work falls to us
            end_descendants(None, self._run.scratch)
            supervisor.clear_away(self._run)
        for relay in self._relays:
            relay.join(0.5)
