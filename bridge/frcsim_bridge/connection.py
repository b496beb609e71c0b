"""The robot's end of the lockstep link, and the guard that ends an orphaned or stuck process."""

import _socket
import faulthandler
import sys
import threading
from time import monotonic, sleep  # the real ones, taken before the clock is installed
from typing import Any, Protocol

from frcsim_bridge import exits, team_code, wire
from frcsim_bridge.clock import bare_loops, callers
from frcsim_bridge.clock.scheduler import scheduler
from frcsim_bridge.clock.stalls import (
    BOOT_SECONDS,
    STUCK_SECONDS,
    stuck_error,
)
from frcsim_bridge.seasons import VERSION
from frcsim_bridge.stream import Stream

GUARD_SECONDS = 0.2  # between the guard's checks
SLOW_BOOT_SECONDS = 8.0  # show where the code is, but let it carry on


class Client(Protocol):
    def request(self, message: bytes) -> bytes: ...

    def watch(self, seconds: float) -> None:
        """Wait on another thread, and end the process if the simulator has gone unnoticed."""


class StreamClient:
    def __init__(self, port: int) -> None:
        link = _socket.socket()  # The clock patches `socket.socket`, but not this base of it.
        try:
            link.connect(("127.0.0.1", port))
        except OSError:
            exits.leave(exits.LINK_FAILED, exits.SIMULATOR_GONE)
        self._stream = Stream(link)

    def request(self, message: bytes) -> bytes:
        try:
            self._stream.send(message)
            return self._stream.receive()
        except ConnectionError:
            exits.leave(exits.LINK_FAILED, exits.SIMULATOR_GONE)

    def watch(self, seconds: float) -> None:
        sleep(seconds)  # The supervisor ends a process that is too busy to notice.


def _client(port: int, supervised: bool) -> Client:
    if supervised:
        return StreamClient(port)
    from frcsim_bridge.zeromq import ZeroMQClient  # Only frcsim's own Python need have pyzmq.

    return ZeroMQClient(port)


def checked(answer: bytes) -> bytes:
    """An END ends the process."""
    if answer[:1] == wire.END:
        reason = wire.unpack_document(wire.END, answer).get("error")
        exits.leave(
            exits.LINK_FAILED if reason else exits.DONE, f"error: {reason}" if reason else ""
        )
    return answer


class Connection:
    def __init__(self, port: int, supervised: bool) -> None:
        self.supervised, self.booted = supervised, False
        self.working_since: float | None = None  # None while it is the simulator's turn
        self._client = _client(port, supervised)
        guard = threading.Thread(target=self._guard, name="frcsim guard", daemon=True)
        # debugpy stops every thread at a breakpoint, except those that have these marks.
        vars(guard).update(pydev_do_not_trace=True, is_pydev_daemon_thread=True)
        guard.start()

    def request(self, message: bytes) -> bytes:
        self.working_since = None
        answer = checked(self._client.request(message))
        self.working_since = monotonic()
        return answer

    def greet(self) -> dict[str, Any]:
        hello = wire.pack_document(wire.HELLO, {"version": wire.VERSION, "wpilib": VERSION})
        return wire.unpack_document(wire.SETUP, self.request(hello))

    def _guard(self) -> None:
        excused_until, warned = monotonic(), False
        while True:
            self._client.watch(GUARD_SECONDS)
            bare_loops.look_for_one()
            if not self.supervised:
                continue
            if scheduler.is_bound_to_move_on() or callers.is_at_breakpoint():
                excused_until = monotonic()
            since = self.working_since
            if self.booted:  # fires if native code holds the interpreter and starves this thread
                faulthandler.dump_traceback_later(STUCK_SECONDS + 2, exit=True, file=2)
            busy = 0.0 if since is None else monotonic() - max(since, excused_until)
            if busy > (STUCK_SECONDS if self.booted else BOOT_SECONDS):
                exits.leave(exits.ROBOT_FAILED, stuck_report(f"has not returned for {busy:.0f} s"))
            if busy > SLOW_BOOT_SECONDS and not warned:
                warned = True
                exits.say(f"frcsim: the robot code is still starting. It is here:\n{_stacks()}")


def _stacks() -> str:
    """Of the main thread, and of any other that is in the team's code."""
    frames, report = sys._current_frames(), ""
    for thread in threading.enumerate():
        if thread.ident in frames:
            stack = exits.format_stack(frames[thread.ident])
            if thread is threading.main_thread() or str(team_code.project) in stack:
                report += f"Thread {thread.name!r} (most recent call last):\n{stack}"
    return report.rstrip()


def stuck_report(what: str) -> str:
    return f"{_stacks()}\n{stuck_error(what)}"
