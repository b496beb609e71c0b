"""A match with hardware in the loop, in which the simulator only follows."""

from collections.abc import Callable
from dataclasses import dataclass

from frcsim_bridge.wire import Mode
from frcsim_py.cli.interrupts import deferring_ctrl_c
from frcsim_py.cli.match import Match
from frcsim_py.cli.terminal import note
from frcsim_py.session.session import Session

STATION_PATIENCE = 0.5  # s for a controller that has just booted to hear its alliance


class OtherAlliance(Exception):
    """The Driver Station shows the alliance that the session was not built for."""


@dataclass(frozen=True)
class Following(Match):
    """The robot's Driver Station sets the mode. Ctrl-C ends the run, with its summary."""

    alliance: Callable[[], str | None] | None = None  # the Driver Station's, if it is to be obeyed

    def _boot(self, session: Session) -> None:
        session.boot()
        if self.alliance is not None:
            session.wait(STATION_PATIENCE, self.alliance)
            if self.alliance() not in (None, session.settings.alliance):
                raise OtherAlliance

    def _play_periods(self, session: Session, schedule: list[tuple[Mode, float]]) -> bool:
        note("The robot is in the loop. Enable it from the Driver Station; Ctrl-C ends the run.")
        with deferring_ctrl_c() as is_stopped:
            session.advance(sum(seconds for _, seconds in schedule), is_stopped)
        return False  # Ctrl-C is how such a run usually ends.
