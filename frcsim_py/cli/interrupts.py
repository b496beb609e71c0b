"""Ctrl-C between two frames, where the world, the recording and the log all agree."""

import _thread
import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

ENDINGS = (signal.SIGINT, signal.SIGTERM)
PATIENCE = 3.0  # s for the frame to end; a robot that is stuck never ends it


@contextlib.contextmanager
def deferring_ctrl_c() -> Iterator[Callable[[], bool]]:
    """Gives a function that says whether Ctrl-C was pressed. A second press interrupts at once."""
    pressed = False
    second_press = threading.Timer(PATIENCE, _thread.interrupt_main)

    def on_press(*_: object) -> None:
        nonlocal pressed
        if pressed:
            raise KeyboardInterrupt
        pressed = True
        second_press.start()

    with contextlib.ExitStack() as afterwards:
        for ending in ENDINGS:
            afterwards.callback(signal.signal, ending, signal.signal(ending, on_press))
        afterwards.callback(second_press.cancel)
        yield lambda: pressed
