"""Starting robots quickly on Linux, as copies of a process that has already imported WPILib.

Python and those imports take longer than the rest of a robot's start, and trials start hundreds.
A server imports them once, and forks a supervisor for each robot, which forks the robot's process.
The server itself runs none of the team's code, so nothing passes from one trial to the next.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from select import select

from frcsim_py.programs.supervisor import Run

_servers: "dict[str, _Server] | None" = None  # by the environment, which has the hash seed


class ForkedSupervisor:
    """It has the parts of `subprocess.Popen` that `RobotProcess` uses."""

    def __init__(self, pid: int, stdin: int, stdout: int, stderr: int, status: int) -> None:
        self.pid, self._status = pid, status
        self.stdin, self.stdout = os.fdopen(stdin, "wb"), os.fdopen(stdout, "rb")
        self.stderr = os.fdopen(stderr, "rb")
        self.returncode: int | None = None

    def poll(self) -> int | None:
        is_ending = self.returncode is None and select([self._status], [], [], 0)[0]
        return self.wait() if is_ending else self.returncode

    def wait(self) -> int:
        if self.returncode is None:
            status = os.read(self._status, 1)
            os.close(self._status)
            self.returncode = status[0] if status else -signal.SIGTERM
            if not status and sys.platform == "linux":  # Something killed it, but not its robot.
                with contextlib.suppress(OSError):
                    os.killpg(self.pid, signal.SIGKILL)
        return self.returncode


class _Server:
    def __init__(self, environment: dict[str, str]) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "frcsim_py.programs.fork_server"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=environment,
                start_new_session=True,
            )

    def fork(self, run: Run) -> ForkedSupervisor | None:
        """None if the server has ended."""
        pipes = [os.pipe()[::-1], os.pipe(), os.pipe(), os.pipe()]  # each with our end first
        ours, theirs = zip(*pipes, strict=True)
        pid = b""
        with contextlib.suppress(OSError):
            if sys.platform == "linux":
                socket.send_fds(self._socket, [json.dumps(run).encode()], theirs)
                pid = self._socket.recv(64)
        for end in theirs if pid else (*theirs, *ours):
            os.close(end)
        return ForkedSupervisor(int(pid), *ours) if pid else None

    def close(self) -> None:
        self._socket.close()
        self._process.wait()


def enable() -> None:
    """For the robots that this process starts from now on."""
    global _servers
    _servers = {} if sys.platform == "linux" else None


def start(run: Run, environment: dict[str, str]) -> ForkedSupervisor | None:
    """None if the robot must be started the usual way, which also reports any error."""
    if _servers is None:
        return None
    key = json.dumps(environment)
    if key not in _servers:
        _servers[key] = _Server(environment)
    if (supervisor := _servers[key].fork(run)) is None:
        _servers.pop(key).close()
    return supervisor
