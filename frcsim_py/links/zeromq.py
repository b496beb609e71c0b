"""Lockstep over ZeroMQ, with a robot that something else started."""

import contextlib

import zmq
from zmq.utils.monitor import recv_monitor_message

from frcsim_bridge import wire
from frcsim_py.errors import RobotCodeError
from frcsim_py.links import ports
from frcsim_py.links.lockstep import CHECK_SECONDS, LockstepLink

MORE = int(zmq.RCVMORE)


class ZeroMQLink(LockstepLink):
    def __init__(self, port: int = 0) -> None:
        """Listen on loopback. Port 0 is any free one."""
        super().__init__()
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.REP)
        self._socket.setsockopt(zmq.MAXMSGSIZE, wire.MOST_BYTES)
        self._socket.setsockopt(zmq.RCVTIMEO, round(1000 * CHECK_SECONDS))
        self._monitor = self._socket.get_monitor_socket(zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self._peers = 0
        try:
            self._socket.bind(f"tcp://127.0.0.1:{port or '*'}")
        except zmq.ZMQError as error:
            self.close()
            raise ports.unusable(port, zmq.strerror(error.errno or 0)) from None
        self.port = int(self._socket.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])

    def _check_alive(self) -> None:
        while self._monitor.poll(0):
            accepted = recv_monitor_message(self._monitor)["event"] == zmq.EVENT_ACCEPTED
            self._peers += 1 if accepted else -1
        if self._started and self._peers <= 0:
            cure = "Look in its own terminal for the reason."
            raise RobotCodeError("robot.gone", "", "The robot's process has disconnected.", cure)

    def _next_message(self) -> bytes:
        while True:
            try:
                message = self._socket.recv()
            except zmq.Again:
                self._check_alive()
                continue
            while self._socket.get(MORE):  # several parts make no valid message
                message = self._socket.recv()[:0]
            return message

    def _answer(self, message: bytes) -> None:
        self._socket.send(message)

    def close(self) -> None:
        if self._context.closed:
            return
        with contextlib.suppress(zmq.ZMQError):
            if self._started and not self._owes_answer:
                self._socket.recv()  # a frame may be under way
            self._socket.send(wire.pack_document(wire.END, {}))
        self._context.destroy(linger=200)
