"""Who is on the field, and starting a session for them."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from frcsim_py.errors import InputError
from frcsim_py.field.frame import ALLIANCES, other_alliance
from frcsim_py.field.origin import CORNER
from frcsim_py.links.link import Link
from frcsim_py.programs.process import Printer
from frcsim_py.programs.running import RunningProgram
from frcsim_py.session.entrants import MOST_PER_ALLIANCE, Entrant
from frcsim_py.session.session import Session
from frcsim_py.session.settings import Settings
from frcsim_py.session.setup import launch_session
from frcsim_py.workflows.practice.seat import Seat


class Lineup:
    def __init__(self, settings: Settings, python: str | None, link: Link | None) -> None:
        """Each project in the settings gets a seat. With `link`, the first comes by that."""
        self.settings, self.python, self.link = settings, python, link and RunningProgram(link)
        entrants = [Entrant(settings.alliance, settings.project, settings.start), *settings.others]
        self.bots = [each for each in entrants if not isinstance(each.program, Path)]
        self.fill: str | None = None  # the skill of the scorers that take the empty places
        self._origin = CORNER  # the latest session's
        self.seats: list[Seat] = []
        for entrant in entrants:
            if isinstance(entrant.program, Path):
                allies = sum(seat.entrant.alliance == entrant.alliance for seat in self.seats)
                self._add_seat(Seat(entrant, min(allies + 1, MOST_PER_ALLIANCE)))

    def _add_seat(self, seat: Seat) -> None:
        """Two drivers of one project who give no names must not share their progress."""
        if any(other.project == seat.project for other in self.seats):
            seat.default_name = f"Driver {len(self.seats) + 1}"
        self.seats.append(seat)

    def _chosen(self) -> list[Entrant]:
        defenders = [
            Entrant(other_alliance(seat.entrant.alliance), "defender")
            for seat in self.seats
            if seat.has_defender
        ]
        return [seat.entrant for seat in self.seats] + self.bots + defenders

    def _entrants(self) -> list[Entrant]:
        entrants = self._chosen()
        for alliance in ALLIANCES if self.fill else ():
            empty = MOST_PER_ALLIANCE - sum(each.alliance == alliance for each in entrants)
            entrants += [Entrant(alliance, "scorer", skill=str(self.fill))] * empty
        return entrants

    def is_legal(self) -> bool:
        counts = Counter(entrant.alliance for entrant in self._chosen())
        return max(counts.values()) <= MOST_PER_ALLIANCE

    def _launch(self, entrants: Sequence[Entrant], printer: Printer) -> Session:
        first, *others = entrants
        settings = dataclasses.replace(
            self.settings, alliance=first.alliance, start=first.start, others=tuple(others)
        )
        session = launch_session(settings, self.python, printer, printer, self.link)
        self._origin = session.origin
        for seat, player in zip(self.seats, session.players, strict=False):
            seat.take(player)
        return session

    def launch(self, printer: Printer) -> Session:
        return self._launch(self._entrants(), printer)

    def relaunch(self, printer: Printer, in_place: bool) -> Session:
        """If a robot doesn't fit, as when it hangs, all go to their starts, or the usual ones."""
        at_starts = self._entrants()
        where_they_are, usual = list(at_starts), list(at_starts)
        for index, seat in enumerate(self.seats):
            pose = self._origin.planar(seat.player.robot.planar_pose())
            where_they_are[index] = dataclasses.replace(seat.entrant, start=pose)
            usual[index] = dataclasses.replace(seat.entrant, start=None)
        for entrants in [where_they_are, at_starts] if in_place else [at_starts]:
            try:
                return self._launch(entrants, printer)
            except InputError as error:
                if not error.code.startswith("start."):
                    raise
                printer(f"warning: The robots were put elsewhere. {error.cause}")
        return self._launch(usual, printer)
