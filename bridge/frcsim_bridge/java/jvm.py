"""The JVM's process, and a connection to each of its threads. Link.java is the other side."""

import os
import secrets
import selectors
import socket
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from frcsim_bridge import exits
from frcsim_bridge.java import hooks
from frcsim_bridge.java.expressions import PROGRAM, Java, decode, encode, java_class, released
from frcsim_bridge.java.start import Start
from frcsim_bridge.working_copy import WorkingCopy

ANSWER_SECONDS = 60.0  # for one expression, which may run the team's own code
MANY_RELEASED = 200
TURNS_REMEMBERED = 100  # after this many, a thread's reads are learnt again
SOURCE_SUFFIXES = (".java", ".kt")


class JavaError(Exception):
    """An expression threw. The text is its Java stack."""


@dataclass(eq=False)
class Thread:
    socket: socket.socket
    id: int = 0  # Java's, which goes up in the order that threads are made; 0 before its hello
    arrived: bytes = b""
    values: list[Any] = field(default_factory=list)  # of the expressions that it has finished
    evaluating: int = 0  # how many expressions it is in the middle of
    reads: list[tuple[hooks.Handler, list[Any]]] = field(default_factory=list)
    turns: int = 0


class Jvm:
    def __init__(self) -> None:
        self.threads: list[Thread] = []  # The main one is the first.
        self.waiting: dict[Thread, hooks.Wait] = {}
        self.caller: Thread | None = None  # the thread whose question is being answered
        self.questions: dict[str, Callable[[], object]] = {}  # the agent's own, as it starts
        self.service: Thread | None = None  # the agent's own, which is never busy
        self._to_do: list[Java] = []
        self._selector = selectors.DefaultSelector()
        self._token = secrets.token_hex(16)

    def launch(self, start: Start) -> None:
        """It runs in a copy of the project, so that nothing that it writes lands in the team's."""
        copy, project = WorkingCopy(Path(start.scratch)), Path(start.project)
        try:
            copy.add(project, copy.folder, leave_out=SOURCE_SUFFIXES)
            if not (saved := copy.folder / "networktables.json").exists():
                saved.write_text("[]")  # ntcore would warn that it is missing.
        except OSError:
            exits.fail_to_copy(start.scratch)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._selector.register(self._listener, selectors.EVENT_READ)
        link = {"FRCSIM_JAVA_LINK": f"{self._listener.getsockname()[1]} {self._token}"}
        environment = os.environ | start.environment | link
        self.process = subprocess.Popen(start.command, cwd=copy.folder, env=environment)
        exits.cleanups.extend([self.process.kill, self.process.wait])

    def _ended(self) -> NoReturn:
        """WPILib or the JVM has printed why."""
        status = self.process.wait()
        if self.service is None:
            exits.leave(
                exits.BAD_INPUT,
                f"error: [java.not-started] Java ended with {status}. See its message above.",
            )
        exits.leave(
            exits.ROBOT_FAILED,
            "error: [robot.ended] The robot's program has ended. See its last lines above.",
        )

    def _send(self, thread: Thread, kind: str, *rest: object) -> None:
        if len(released) > MANY_RELEASED:  # The latest may be in a message that is yet to be read.
            old = released[: MANY_RELEASED // 2]
            del released[: len(old)]
            self.do(java_class("frcsim.Json").release(old))
        to_do, self._to_do = self._to_do, []
        try:
            thread.socket.sendall(f"{encode([kind, to_do, *rest])}\n".encode())
        except OSError:
            self._ended()

    def do(self, *expressions: Java) -> None:
        """They are evaluated before anything else of the robot's goes on."""
        self._to_do += expressions

    def get(self, expression: object, aside: bool = False) -> Any:
        """The value of an expression, or of a list of them.

        `aside` is for a question whose timing won't repeat, and so mustn't touch a robot's thread.
        """
        is_main_free = not aside and self.threads[0] in self.waiting
        thread = self.caller or (self.threads[0] if is_main_free else self.service)
        assert thread is not None
        thread.evaluating += 1
        self._send(thread, "get", expression)
        deadline = time.monotonic() + ANSWER_SECONDS
        while not thread.values:
            self.serve(0.2)
            if time.monotonic() > deadline:
                exits.leave(exits.ROBOT_FAILED, "error: [robot.stuck] Java has stopped answering.")
        thread.evaluating -= 1
        return thread.values.pop()

    def resume(self, thread: Thread) -> None:
        """End its wait, and answer in advance all that it usually reads."""
        wait = self.waiting.pop(thread)
        thread.turns += 1
        if thread.turns % TURNS_REMEMBERED == 3:  # By the third, the boot's reads are over.
            thread.reads.clear()
        self.caller = thread
        answer, reads = wait.answer(), [handler(*values) for handler, values in thread.reads]
        self.caller = None
        self._send(thread, "resume", answer, reads, wait.is_alarm or thread is self.threads[0])

    def serve(self, seconds: float) -> None:
        """Handle the messages that have come, or else wait this long for one."""
        ready = self._selector.select(seconds)
        if not ready and self.process.poll() is not None:
            self._ended()
        for key, _ in ready[:1]:  # Handling one may read the others.
            if key.data is None:
                self._accept()
            else:
                self._receive(key.data)

    def _accept(self) -> None:
        connection, _ = self._listener.accept()
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._selector.register(connection, selectors.EVENT_READ, Thread(connection))

    def _close(self, thread: Thread) -> None:
        self._selector.unregister(thread.socket)
        thread.socket.close()

    def forget_ended_threads(self) -> None:
        known = list(self.threads)
        alive = self.get(PROGRAM.threadIds())
        for thread in known:
            if thread.id not in alive:
                self.threads.remove(thread)
                self._close(thread)

    def _receive(self, thread: Thread) -> None:
        try:
            chunk = thread.socket.recv(65536)
        except OSError:
            chunk = b""
        if not thread.id:
            return self._greet(thread, chunk)
        if not chunk and thread in (self.threads[0], self.service):
            self._ended()
        if not chunk:  # Java has cleared away a thread that had ended.
            self.threads.remove(thread)
            return self._close(thread)
        thread.arrived += chunk
        if chunk.endswith(b"\n"):  # It sends one message, and then waits.
            notes, message = decode(thread.arrived.decode())
            thread.arrived = b""
            for number, values in notes:
                hooks.made[number].handler(*values)
            self._handle(thread, *message)

    def _greet(self, thread: Thread, chunk: bytes) -> None:
        """Another program on this computer could connect, but it doesn't know the token."""
        token, _, number = chunk.partition(b" ")
        if not secrets.compare_digest(token, self._token.encode()):
            return self._close(thread)
        thread.id = int(number)
        self.threads.append(thread)
        thread.socket.sendall(b"\n")

    def _handle(self, thread: Thread, kind: str, *rest: Any) -> None:
        if kind == "value":
            thread.values += rest
        elif kind == "failed":
            raise JavaError(*rest)
        elif kind == "service":
            self.service = thread
        else:
            outer, self.caller = self.caller, thread
            if kind == "call":
                self._answer(thread, *rest)
            else:
                self._send(thread, "answer", self.questions.get(kind, bool)())
            self.caller = outer

    def _answer(self, thread: Thread, number: int, values: list[Any], slot: int) -> None:
        hook = hooks.made[number]
        if slot == len(thread.reads):
            thread.reads.append((hook.handler, values))
        answer = hook.handler(*values)
        if not isinstance(answer, hooks.Wait):
            self._send(thread, "changed" if hook.changes else "answer", answer)
        elif thread.evaluating:  # No time can pass while frcsim itself waits for the thread.
            self._send(thread, "changed", answer.answer())
        else:
            self.waiting[thread] = answer


jvm = Jvm()
