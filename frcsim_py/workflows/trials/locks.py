"""Locks between processes. The system releases one when its process ends, however that ends."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

LOCK = ".lock"


@contextlib.contextmanager
def locking(folder: Path, wait: bool) -> Iterator[bool]:
    """Gives whether it holds the folder's lock, which with `wait` it always does."""
    lock = FileLock(folder / LOCK, blocking=wait)
    with contextlib.ExitStack() as held:
        with contextlib.suppress(Timeout):
            held.enter_context(lock)
        yield lock.is_locked
