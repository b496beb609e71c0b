"""A small process that cleans up after a robot, even if frcsim is killed or the robot crashes.

It starts the robot's process, and waits for that to end or for frcsim to close its standard input.
It then ends whatever the robot's code started, keeps the files that the code wrote, removes the
temporary folder, and exits with the robot's status.
"""

import contextlib
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple, NoReturn, Protocol

from frcsim_bridge.working_copy import WorkingCopy
from frcsim_py.programs.descendants import MARK, end_descendants, hold_descendants

GRACE = 3.0  # s for a robot that has lost frcsim to notice that, and to write out its logs
PID_FILE = "robot.pid"
NOT_STARTED = 2  # an exit status


class Run(NamedTuple):
    """It goes to the supervisor as JSON."""

    project: str
    scratch: str  # the temporary folder, whose name also marks the robot's processes
    keep: str | None  # the folder under .frcsim for what the code writes; None discards that
    command: list[str]  # empty if the robot runs in the process that starts the supervisor
    owner: int  # that process's id


class Child(Protocol):
    pid: int
    returncode: int

    def wait(self) -> int: ...

    def kill(self) -> None: ...


def _say(line: str) -> None:
    with contextlib.suppress(OSError):  # frcsim may be gone
        print(line, file=sys.stderr, flush=True)


def clear_away(run: Run) -> None:
    """Keep what the robot wrote, and remove its temporary folder."""
    try:
        if run.keep and (written := list(WorkingCopy(Path(run.scratch)).written_files())):
            from frcsim_py.programs.kept_files import keep

            _say(keep(written, Path(run.project), run.keep))
    except OSError as error:
        _say(f"What the robot's code wrote can't be moved ({error.strerror}): see {run.scratch}")
    else:
        shutil.rmtree(run.scratch, ignore_errors=True)


def _start_robot(run: Run) -> "subprocess.Popen[bytes]":
    hold_descendants()
    try:
        environment = os.environ | {MARK: run.scratch}
        robot = subprocess.Popen(run.command, stdin=subprocess.DEVNULL, env=environment)
    except OSError as error:
        cause = f'"{run.command[0]}" can\'t be run ({error.strerror}).'
        _say(f"error: [python.missing] --python: {cause} Give a Python.")
        clear_away(run)
        sys.exit(NOT_STARTED)
    return robot


def supervise(run: Run, robot: Child) -> int:
    """Returns the robot's exit status, which is 128 plus the number of any signal that ended it."""
    # Each item is how many more seconds the robot may have. frcsim sends one when it is done.
    endings: queue.SimpleQueue[float] = queue.SimpleQueue()
    ended = threading.Event()
    with contextlib.suppress(OSError):
        Path(run.scratch, PID_FILE).write_text(str(robot.pid))

    def wait_for_robot() -> None:
        robot.wait()
        ended.set()
        endings.put(0.0)

    signal.signal(signal.SIGTERM, lambda *_: endings.put(0.0))
    for wait in (wait_for_robot, lambda: endings.put(float(os.read(0, 64) or GRACE))):
        threading.Thread(target=wait, daemon=True).start()
    ended.wait(endings.get())
    robot.kill()
    ended.wait()
    end_descendants(os.getpid(), None if sys.platform in ("linux", "win32") else run.scratch)
    return robot.returncode if robot.returncode >= 0 else 128 - robot.returncode


def main() -> NoReturn:
    run, status = Run(*json.loads(sys.argv[1])), 0
    if run.command:
        status = supervise(run, _start_robot(run))
    else:
        is_owner_alive = bool(os.read(0, 64))
        end_descendants(run.owner if is_owner_alive else None, run.scratch)
    clear_away(run)
    os._exit(status if status < 2**31 else status - 2**32)  # Windows's are unsigned


if __name__ == "__main__":
    main()
