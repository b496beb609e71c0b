"""What a season's rules decide that its field file can't say. These defaults suit most games."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from frcsim_py.field.bonuses import Achievement, Bonus, earned
from frcsim_py.field.format import Period
from frcsim_py.field.frame import other_alliance


class Call(NamedTuple):
    """A foul that the referee has called."""

    time: float  # s since the world began
    period: str
    clock: float | None  # what the match clock showed, if the match is timed
    robot: str
    name: str  # in the field file
    rule: str
    points: int  # for the other alliance


@dataclass
class Tally:
    """One alliance's scoring so far."""

    pieces: int = 0  # that counted
    points: Counter[str] = field(default_factory=Counter)  # from pieces, by period
    auto_points: int = 0  # the part of those that came in autonomous
    climbs: dict[str, list[int]] = field(default_factory=dict)  # each robot's points, by mode
    fouls: list[Call] = field(default_factory=list)  # that it committed
    parkings: dict[str, list[int]] = field(default_factory=dict)  # likewise
    scored: Counter[Achievement] = field(default_factory=Counter)  # pieces
    robot_results: dict[str, list[Achievement]] = field(default_factory=dict)  # by mode
    robots: int = 0

    def achievements(self) -> list[Achievement]:
        results = (each for own in self.robot_results.values() for each in own)
        return [*self.scored.elements(), *results]

    def by_goal(self) -> dict[str, int]:
        """The pieces that count in the goals of each name."""
        return dict(Counter(each.name for each in self.scored.elements() if each.name is not None))


class Rules:
    goals_take_turns = False  # whether the scoreboard should say what `is_active` does

    def __init__(self, tallies: dict[str, Tally], chance: random.Random) -> None:
        self.tallies, self.chance = tallies, chance
        self.message = ""  # the game-specific message
        self.bonuses: Sequence[Bonus] = ()  # the field file's

    def begin_teleop(self) -> None:
        """Autonomous has been scored."""

    def is_active(self, alliance: str, period: Period) -> bool:
        """Whether the alliance's goals count."""
        return True

    def climb_points(self, alliance: str) -> int:
        return sum(sum(robots) for robots in self.tallies[alliance].climbs.values())

    def foul_points(self, alliance: str) -> int:
        """What it gets for its opponents' fouls."""
        return sum(call.points for call in self.tallies[other_alliance(alliance)].fouls)

    def parking_points(self, alliance: str) -> int:
        return sum(sum(robots) for robots in self.tallies[alliance].parkings.values())

    def earned(self, alliance: str) -> list[Bonus]:
        achievements = {name: tally.achievements() for name, tally in self.tallies.items()}
        robots = {name: tally.robots for name, tally in self.tallies.items()}
        return earned(self.bonuses, achievements, robots)[alliance]

    def bonus_points(self, alliance: str) -> int:
        if not any(bonus.points for bonus in self.bonuses):  # the total is asked for every frame
            return 0
        return sum(bonus.points for bonus in self.earned(alliance))

    def total(self, alliance: str) -> int:
        robots = self.climb_points(alliance) + self.parking_points(alliance)
        extras = self.bonus_points(alliance) + self.foul_points(alliance)
        return self.tallies[alliance].points.total() + robots + extras

    def ranking_points(self, alliance: str) -> int:
        """If the match ended now: 3 for a win or 1 for a tie, and those of the bonuses."""
        lead = 2 * self.total(alliance) - sum(map(self.total, self.tallies))
        result = 3 if lead > 0 else int(lead == 0)
        return result + sum(bonus.ranking_points for bonus in self.earned(alliance))
