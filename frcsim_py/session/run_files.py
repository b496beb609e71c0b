"""The files that --log and --record name, and the moment at which they replace earlier ones."""

from pathlib import Path
from types import TracebackType
from typing import Self

from frcsim_bridge.wire import Mode
from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.session.log import LOG, Log
from frcsim_py.session.recording import Recorder
from frcsim_py.session.session import Session

# A routine's first loops can still show that an input is bad, such as a start inside a wall.
ENABLED_SECONDS = 0.5
LONGEST_WAIT = 60.0  # s: the files of a robot that stays disabled don't wait in memory for ever


def _is_one_file(first: Path, second: Path) -> bool:
    """Letter case is ignored, as Windows and macOS ignore it."""
    return str(files.real_path(first)).casefold() == str(files.real_path(second)).casefold()


class RunFiles:
    """An earlier file stays until the run is under way, so a run that can't start loses nothing.

    Make it before the robots boot, and leave it before the session is closed.
    """

    def __init__(self, session: Session, log: Path | None, record: Path | None) -> None:
        if log is not None and record is not None and _is_one_file(log, record):
            cause = f"Both name {record}."
            raise InputError("flag.invalid", "--log, --record", cause, "Give each its own file.")
        self._session = session
        self._log_file = None if log is None else files.GrowingFile(log, LOG)
        self._files = [] if self._log_file is None else [self._log_file]
        if record is not None:
            self._files.append(Recorder(session, record, begin=False).file)
        self._enabled_at: float | None = None

    def start(self) -> None:
        """Call it once the robots have booted and are set up. The log runs from here."""
        session = self._session
        if self._log_file is not None:
            session.late_observers.append(log := Log(self._log_file))
            session.resources.callback(log.close)
        for file in self._files:
            if not file.path.exists():
                file.begin()
        if self._files:
            session.late_observers.append(self._observe)

    def _begin(self) -> None:
        for file in self._files:
            file.begin()

    def _observe(self, session: Session) -> None:
        if self._enabled_at is None and session.players[0].station.mode != Mode.DISABLED:
            self._enabled_at = session.time
        enabled_for = 0.0 if self._enabled_at is None else session.time - self._enabled_at
        if enabled_for >= ENABLED_SECONDS or session.time >= LONGEST_WAIT:
            self._begin()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        """A run that the robot's code ended after it was enabled is worth keeping."""
        if error is None or (self._enabled_at is not None and not isinstance(error, InputError)):
            self._begin()
