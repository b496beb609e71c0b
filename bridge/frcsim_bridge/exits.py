"""Ending the robot's process from any thread, with the team's traceback and none of ours."""

import contextlib
import os
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import NoReturn

from frcsim_bridge.seasons import MissingError, explain, install_command

DONE, ROBOT_FAILED, BAD_INPUT, LINK_FAILED = range(4)
INTERRUPTED = 130
SIMULATOR_GONE = "error: [link.lost] The simulator has gone. Start it again, and then the robot."
# Libraries that robot programs import, and the packages that they come in.
PACKAGES = {
    "choreo": "sleipnirgroup-choreolib",
    "commands2": "robotpy-commands-v2",
    "cscore": "robotpy-cscore",
    "magicbot": "robotpy-wpilib-utilities",
    "navx": "robotpy-navx",
    "pathplannerlib": "robotpy-pathplannerlib",
    "phoenix5": "robotpy-ctre",
    "phoenix6": "phoenix6",
    "photonlibpy": "photonlibpy",
    "rev": "robotpy-rev",
    "robotpy_apriltag": "robotpy-apriltag",
    "robotpy_fields": "robotpy-fields",
    "urcl": "robotpy-urcl",
    "wpilib_drivers": "wpilib-drivers",
}
cleanups: list[Callable[[], object]] = []
before_leaving: list[Callable[[], object]] = []  # every thread that leaves calls these
_leaving = threading.Lock()


def say(text: str) -> None:
    with contextlib.suppress(Exception):  # nobody may be listening any more
        print(text, file=sys.__stderr__, flush=True)


def leave(status: int, message: str = "") -> NoReturn:
    """A normal exit would wait for ever on threads that sleep on the paused clock."""
    for action in before_leaving:
        action()
    _leaving.acquire()  # the first caller's status stands
    with contextlib.suppress(Exception):  # The team's code may have put anything in its place.
        sys.stdout.flush()
    if message:
        say(message)
    for action in cleanups:
        with contextlib.suppress(Exception):
            action()
    os._exit(status)


def _is_ours(frame: traceback.FrameSummary) -> bool:
    path = Path(frame.filename)
    return Path(__file__).parent in path.parents or frame.filename.startswith("<frozen")


def teams_frames(stack: traceback.StackSummary) -> list[traceback.FrameSummary]:
    """The frames since our code first handed over to the team's, less our own."""
    first = next((index for index, entry in enumerate(stack) if _is_ours(entry)), 0)
    return [entry for entry in stack[first:] if not _is_ours(entry)]


def format_stack(frame: FrameType) -> str:
    return "".join(traceback.format_list(teams_frames(traceback.extract_stack(frame))))


def fail_in_bridge(error: BaseException) -> NoReturn:
    """Report an exception from our own code."""
    if cause := explain(error):
        leave(BAD_INPUT, f"error: [wpilib.unsupported] {sys.executable}: {cause}")
    leave(LINK_FAILED, f"error: [bridge.failed] {error!r}. Please report this.")


def fail_to_copy(scratch: object) -> NoReturn:
    cause = "There is no room for a copy of the project. Free some."
    leave(BAD_INPUT, f"error: [file.unwritable] {scratch}: {cause}")


def fail(error: BaseException) -> NoReturn:
    """Report an exception from the team's code."""
    if isinstance(error, MissingError):  # Our patches of a vendor's library run as it is imported.
        fail_in_bridge(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not _is_ours(frame)]
    text = "".join(report.format()).rstrip()
    if isinstance(error, ModuleNotFoundError) and (package := PACKAGES.get(error.name or "")):
        leave(
            BAD_INPUT,
            f"{text}\nerror: [python.missing-package] {sys.executable}: It has no {package}. "
            f"Install it with: {install_command(package)}\n"
            "Or pass --python, with the Python that has the robot's packages.",
        )
    leave(ROBOT_FAILED, text)
