"""Listening on a port, and the error when it is taken."""

import errno
import os
import socket

from frcsim_py.errors import InputError


def unusable(port: int, reason: str) -> InputError:
    cause = f"Port {port} can't be used ({reason})."
    return InputError("port.busy", "--port", cause, "Choose another.")


def listen(port: int, lan: bool = False) -> socket.socket:
    """Listen on loopback, or with `lan` on every interface. Port 0 is any free one."""
    try:
        return socket.create_server(("" if lan else "127.0.0.1", port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        reason = "it is in use" if is_taken else os.strerror(error.errno or 0)
        raise unusable(port, reason) from None
