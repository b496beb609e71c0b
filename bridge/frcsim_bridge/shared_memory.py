"""Memory in which two processes take turns to leave each other a message. Both sides import this.

It has no lasting name, so nothing is left of it however the processes end.
"""

import mmap
import os
import struct
import sys
import tempfile
from binascii import crc32
from os import open as open_descriptor  # the real one, taken before the code's files are redirected
from typing import IO

# Each process writes only to its own half. That begins with three bytes, then has a header and
# the message.
_COUNT, _IS_AWAKE, _IS_OPEN = range(3)
_HEADER, _HEADER_AT, _MESSAGE_AT = struct.Struct("<II"), 8, 16  # a length and a checksum
_HALF = 2**18  # bytes
CAPACITY = _HALF - _MESSAGE_AT


def _map(address: int) -> mmap.mmap:
    if sys.platform == "win32":
        return mmap.mmap(-1, 2 * _HALF, f"frcsim-{address}")
    process, number = divmod(address, 2**32)
    descriptor = open_descriptor(f"/proc/{process}/fd/{number}", os.O_RDWR)
    try:
        return mmap.mmap(descriptor, 2 * _HALF)
    finally:
        os.close(descriptor)


class SharedMemory:
    def __init__(self, address: int | None = None) -> None:
        """Make it, or open it by the `address` that the other process has. It may raise OSError."""
        self._file: IO[bytes] | None = None
        self._ours, self._theirs = (0, _HALF) if address is None else (_HALF, 0)
        self._sent = self._taken = 0  # counts of messages, which wrap at a byte
        try:
            self.address = self._make() if address is None else address
            self._memory = _map(self.address)
        except OSError:
            self._close_file()
            raise
        self._memory[self._ours + _IS_OPEN] = True

    def _make(self) -> int:
        if sys.platform == "win32":
            return int.from_bytes(os.urandom(8))
        if sys.platform != "linux":
            raise OSError("This system has no memory that goes with its processes.")
        self._file = tempfile.TemporaryFile(dir="/dev/shm", buffering=0)  # noqa: SIM115
        os.posix_fallocate(self._file.fileno(), 0, 2 * _HALF)
        return os.getpid() * 2**32 + self._file.fileno()

    def is_open_at_both_ends(self) -> bool:
        return bool(self._memory[self._theirs + _IS_OPEN])

    def is_other_awake(self) -> bool:
        """Whether the other process will find a message without being woken."""
        return bool(self._memory[self._theirs + _IS_AWAKE])

    def note_sleep(self) -> None:
        self._memory[self._ours + _IS_AWAKE] = False

    def put(self, message: bytes) -> None:
        """The last one must have been answered. The caller is awake until it says otherwise."""
        memory, ours, length = self._memory, self._ours, len(message)
        count = self._sent = (self._sent + 1) % 256
        start = ours + _MESSAGE_AT
        memory[start : start + length] = message
        _HEADER.pack_into(memory, ours + _HEADER_AT, length, crc32(message, count))
        memory[ours + _IS_AWAKE] = True
        memory[ours + _COUNT] = count

    def take(self, looks: int = 1) -> bytes | None:
        """The other's new message, if it comes within so many looks."""
        memory, theirs, taken = self._memory, self._theirs, self._taken
        count_at = theirs + _COUNT
        for _ in range(looks):
            if (count := memory[count_at]) != taken:
                length, checksum = _HEADER.unpack_from(memory, theirs + _HEADER_AT)
                start = theirs + _MESSAGE_AT
                message = memory[start : start + length]
                # An ARM processor may show another core's writes out of order.
                if crc32(message, count) == checksum:
                    self._taken = count
                    return message
        return None

    def _close_file(self) -> None:
        if self._file is not None:
            self._file.close()

    def close(self) -> None:
        self._memory.close()
        self._close_file()
