"""A practice match by the field's clock."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from frcsim_bridge.wire import Mode
from frcsim_py.session.collisions import Collisions
from frcsim_py.session.inputs import ROBOT_MODES
from frcsim_py.session.session import Session
from frcsim_py.workflows.practice.match_stats import MatchStats
from frcsim_py.workflows.practice.seat import Seat

COUNTDOWN = 3.0  # s


class TimedMatch:
    def __init__(self, session: Session, seats: Sequence[Seat]) -> None:
        self.session, self.start = session, session.time
        session.game.periods = session.game.field.file.period
        modes, lengths = zip((None, COUNTDOWN), *session.game.schedule(), strict=True)
        self.ends: list[tuple[float, str | None]] = list(
            zip(itertools.accumulate(lengths), modes, strict=True)
        )
        self.collisions = Collisions(session)
        self.stats = {seat: MatchStats(session, seat.player) for seat in seats}
        self._names = dict[Seat, str]()  # as each was when its robot was first enabled
        self.took_part: set[Seat] = set()  # those that have been enabled after the countdown
        session.observers.append(self._note_drivers)

    def _note_drivers(self, _: Session) -> None:
        for seat in self.stats:
            if seat.enabled:
                self._names.setdefault(seat, seat.name)
            if seat.player.station.mode != Mode.DISABLED:
                self.took_part.add(seat)

    @property
    def elapsed(self) -> float:
        return round(self.session.time - self.start, 6)

    @property
    def countdown(self) -> int:
        return max(0, math.ceil(COUNTDOWN - self.elapsed))

    @property
    def is_time_up(self) -> bool:
        """Whether the last period has ended. Pieces in the air still count for a while."""
        return self.elapsed >= self.ends[-2][0]

    def mode(self) -> Mode | None:
        """The mode that the field gives the robots now, or None once the match is over."""
        return next((ROBOT_MODES[mode] for end, mode in self.ends if self.elapsed < end), None)

    def driver(self, seat: Seat) -> str:
        """The match belongs to whoever began it, though the next driver's name is in the box."""
        return self._names.get(seat) or seat.driver

    def report(self, seat: Seat) -> dict[str, Any]:
        return self.stats[seat].report(self.collisions)
