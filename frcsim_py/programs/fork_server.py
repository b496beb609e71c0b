"""The process that `forking.py` starts. Its standard input is a socket, on which runs arrive.

It ends when that closes, and whenever a fork would differ from a fresh process.
"""

import contextlib
import gc
import importlib
import inspect
import json
import os
import runpy
import signal
import socket
import sys
from pathlib import Path
from typing import NoReturn

assert sys.platform == "linux"
importlib.import_module("frcsim_bridge.agent")
importlib.import_module("frcsim_bridge.adapters.simulated.wpilib")  # It only defines classes.
ROBOTS_MODULES = set(sys.modules)

from frcsim_py.programs import descendants, supervisor  # noqa: E402

MOST_BYTES = 65536  # of a run's JSON


class ForkedRobot:
    """It has the parts of `subprocess.Popen` that the supervisor uses."""

    def __init__(self, run: supervisor.Run, status_pipe: int) -> None:
        self.pid, self.returncode = os.fork(), 0
        self._has_ended = False
        if not self.pid:
            os.close(status_pipe)
            _be_the_robot(run)

    def wait(self) -> int:
        self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        self._has_ended = True
        return self.returncode

    def kill(self) -> None:
        with contextlib.suppress(OSError):
            if not self._has_ended:
                os.kill(self.pid, signal.SIGKILL)


def _be_the_robot(run: supervisor.Run) -> NoReturn:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.environ[descendants.MARK] = run.scratch
    for name in set(sys.modules) - ROBOTS_MODULES:  # The team may have a module of such a name.
        del sys.modules[name]
    sys.argv = run.command[1:]
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    finally:
        os._exit(supervisor.NOT_STARTED)  # The bridge ends the process itself, once it has started.


def _be_the_supervisor(run: supervisor.Run, pipes: list[int]) -> NoReturn:
    *streams, status_pipe = pipes
    try:
        os.setsid()
        for number, pipe in enumerate(streams):
            os.dup2(pipe, number)
            os.close(pipe)
        descendants.hold_descendants()
        status = supervisor.supervise(run, ForkedRobot(run, status_pipe))
        supervisor.clear_away(run)
        os.write(status_pipe, bytes([status]))
    finally:
        os._exit(0)


def _modified_times(paths: list[Path]) -> list[int]:
    return [path.stat().st_mtime_ns for path in paths]


def main() -> None:
    modules = list(sys.modules.values())
    paths = [Path(name) for each in modules if (name := vars(each).get("__file__"))]
    times = _modified_times(paths)
    # commands2 asks which module a frame is in, and the first answer takes a look at every module.
    inspect.getmodule(sys._getframe())
    gc.freeze()  # A fork then never has to copy these objects' memory to collect garbage.
    requests = socket.socket(fileno=0)
    while len(list(Path("/proc/self/task").iterdir())) == 1:  # A fork would lose other threads.
        message, pipes, *_ = socket.recv_fds(requests, MOST_BYTES, 4)
        # Collect the supervisors that have ended. Once the socket has closed, wait for them all.
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG if message else 0)[0]:
                pass
        # A fresh process would load the new version of a module that has been edited.
        if not message or _modified_times(paths) != times:
            return
        if not (pid := os.fork()):
            requests.detach()
            _be_the_supervisor(supervisor.Run(*json.loads(message)), pipes)
        for pipe in pipes:
            os.close(pipe)
        requests.send(str(pid).encode())


if __name__ == "__main__":
    main()
