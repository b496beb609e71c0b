"""Which code keeps real time: ours, debuggers, and libraries that deal with the real world."""

import functools
import sys
from collections.abc import Callable
from types import FrameType


def _among(*prefixes: str) -> Callable[[str | None], bool]:
    """A quick test of a module's name. A prefix that ends in a dot is a whole package."""
    return functools.cache(lambda name: f"{name}.".startswith(prefixes))


DEBUGGERS = ("bdb.", "pdb.", "debugpy.", "pydev", "_pydev")
_is_debugger = _among(*DEBUGGERS)
_keeps_real_time = _among(
    *DEBUGGERS,
    "frcsim_bridge.",
    *("cscore.", "ntcore.", "wpilib.cameraserver."),
    *("http.", "selectors.", "socket.", "socketserver.", "ssl.", "serial.", "urllib3.", "zmq."),
    *("multiprocessing.", "subprocess."),
)
# These wait on behalf of whoever called them.
_waits_for_caller = _among(
    *("threading.", "queue.", "concurrent.futures."),
    *("frcsim_bridge.clock.", "frcsim_bridge.patching."),
)


def module(frame: FrameType | None = None) -> str:
    """The name of the module that called into the clock; empty if a thread began there.

    `frame` is where to start looking, for a caller that is short of time.
    """
    frame = frame or sys._getframe(1)
    while frame is not None:
        if not _waits_for_caller(name := frame.f_globals.get("__name__")):
            return str(name)
        frame = frame.f_back
    return ""


def wants_real_time(frame: FrameType | None = None) -> bool:
    return _keeps_real_time(module(frame))


def is_at_breakpoint() -> bool:
    """Whether a debugger has stopped any thread. These are the functions in which they wait."""
    for top in sys._current_frames().values():
        frame: FrameType | None = top
        while frame is not None:
            stops = frame.f_code.co_name in ("interaction", "do_wait_suspend")
            if stops and _is_debugger(frame.f_globals.get("__name__")):
                return True
            frame = frame.f_back
    return False
