"""Lockstep over a plain socket or shared memory, with a process that frcsim started itself."""

import contextlib
import socket
import time
from typing import NoReturn

from frcsim_bridge import wire
from frcsim_bridge.stream import Stream
from frcsim_py.links.link import garbled
from frcsim_py.links.lockstep import CHECK_SECONDS, LockstepLink


class OwnProcessLink(LockstepLink):
    def __init__(self) -> None:
        """Listen on a free port of loopback, until the process has connected."""
        super().__init__()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(CHECK_SECONDS)
        self.port: int = self._listener.getsockname()[1]
        self._stream: Stream | None = None
        self._polls = False

    def _check_alive(self) -> None:
        assert self.process is not None
        self.process.check()

    def _await_end(self) -> NoReturn:
        """A process that has hung up is ending, and its status says why."""
        while True:
            self._check_alive()
            time.sleep(CHECK_SECONDS / 10)

    def _connected(self) -> Stream:
        while self._stream is None:
            try:
                connection, _ = self._listener.accept()
            except TimeoutError:
                self._check_alive()
                continue
            self._listener.close()
            connection.settimeout(CHECK_SECONDS)
            self._stream = Stream(connection, self._check_alive)
            self._stream.share_memory()
        return self._stream

    def _next_message(self) -> bytes:
        try:
            return (self._stream or self._connected()).receive()
        except ConnectionError:
            pass
        except wire.WireError as error:
            raise garbled(error) from None
        self._await_end()

    def _answer(self, message: bytes) -> None:
        stream = self._stream or self._connected()
        if stream.polls != self._polls:
            stream.set_polling(self._polls)
        try:
            return stream.send(message)
        except ConnectionError:
            pass
        self._await_end()

    def set_polling(self, polls: bool) -> None:
        self._polls = polls

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            with contextlib.suppress(OSError):  # It may have gone, and nobody need wait for it.
                Stream(stream.socket, _give_up).send(wire.pack_document(wire.END, {}))
        if self.process is not None:
            self.process.close(patience=2.0 if self._started else 0.0)
        if stream is not None:
            stream.close()
        self._listener.close()


def _give_up() -> NoReturn:
    raise TimeoutError
