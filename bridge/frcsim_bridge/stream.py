"""Messages between frcsim and a process that it started. Both sides import this.

They go on a plain socket, each after its length. ZeroMQ would pass each through a thread of its own
at both ends, which takes longer than a frame's work. When each process has a core to itself, they
go through shared memory, which the receiver polls. That needs no call to the system at all.
"""

import _socket
import contextlib
import struct
from collections.abc import Callable
from time import perf_counter  # the real one, taken before the robot's clock is installed

from frcsim_bridge.shared_memory import CAPACITY, SharedMemory
from frcsim_bridge.wire import MOST_BYTES, WireError

_HEADER = struct.Struct("<IB")  # the length of what follows, and its kind
_MESSAGE, _WAKE_UP, _ADDRESS = range(3)  # The last is that of the shared memory.
POLLING_SECONDS = 0.002  # after which the receiver sleeps until it is woken
_LOOKS = 500  # at the memory, for each look at the clock
_CHUNK = 65536  # bytes


class Stream:
    """`send` and `receive` raise ConnectionError once the other end has closed."""

    def __init__(self, connected: _socket.socket, on_timeout: Callable[[], object] = bool) -> None:
        """`on_timeout` is called whenever the socket times out, and may raise to stop waiting."""
        connected.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, True)
        self.socket, self._on_timeout, self._arrived = connected, on_timeout, b""
        self._memory: SharedMemory | None = None
        self._may_open_memory, self._has_woken = True, False
        # Whether the latest message, either way, went through the memory. Each end answers as it
        # was asked, unless `set_polling` says otherwise. While they poll, they must take turns.
        self.polls = False

    def share_memory(self) -> None:
        """One end calls this first of all. If either can't have the memory, they never poll."""
        self._may_open_memory = False
        try:
            self._memory = SharedMemory()
        except OSError:
            return
        self._write(_ADDRESS, self._memory.address.to_bytes(8))

    def set_polling(self, polls: bool) -> None:
        """This is for the next message."""
        self.polls = polls and self._memory is not None and self._memory.is_open_at_both_ends()

    def send(self, message: bytes) -> None:
        memory = self._memory
        if self.polls and memory is not None and len(message) <= CAPACITY:
            memory.put(message)
            self._has_woken = not memory.is_other_awake()
            if self._has_woken:
                self._write(_WAKE_UP)
        else:
            if memory is not None:
                memory.note_sleep()
            self.polls = False
            self._write(_MESSAGE, message)

    def _write(self, kind: int, content: bytes = b"") -> None:
        unsent = _HEADER.pack(len(content), kind) + content
        while unsent:
            try:
                unsent = unsent[self.socket.send(unsent) :]
            except TimeoutError:
                self._on_timeout()

    def receive(self) -> bytes:
        memory = self._memory
        if self.polls and memory is not None and (message := self._poll(memory)) is not None:
            return message
        while True:
            kind, content = self._read()
            if kind == _MESSAGE:
                self.polls = False
                return content
            if kind == _ADDRESS and self._may_open_memory:
                self._may_open_memory = False
                with contextlib.suppress(OSError):
                    self._memory = memory = SharedMemory(int.from_bytes(content))
            elif kind != _WAKE_UP:
                raise WireError(f"a message is of the unknown kind {kind}")
            elif memory is not None and (message := memory.take()) is not None:
                self.polls = True
                return message

    def _poll(self, memory: SharedMemory) -> bytes | None:
        end_time = perf_counter() + POLLING_SECONDS
        while (message := memory.take(_LOOKS)) is None and perf_counter() < end_time:
            pass
        if message is not None:
            return message
        memory.note_sleep()
        # If one end falls asleep just as the other sends, each may miss what the other wrote. The
        # sender then gets no answer, and finds out here.
        if not self._has_woken and not memory.is_other_awake():
            self._write(_WAKE_UP)
        return memory.take()

    def _read(self) -> tuple[int, bytes]:
        while True:
            if len(arrived := self._arrived) >= _HEADER.size:
                length, kind = _HEADER.unpack_from(arrived)
                if length > MOST_BYTES:
                    raise WireError(f"a message has {length:,} bytes, over {MOST_BYTES:,}")
                if len(arrived) >= (end := _HEADER.size + length):
                    self._arrived = arrived[end:]
                    return kind, arrived[_HEADER.size : end]
            try:
                chunk = self.socket.recv(_CHUNK)
            except TimeoutError:
                self._on_timeout()
                continue
            if not chunk:
                raise ConnectionError("The other end has closed.")
            self._arrived = arrived + chunk

    def close(self) -> None:
        memory, self._memory = self._memory, None
        if memory is not None:
            memory.close()
        self.socket.close()
