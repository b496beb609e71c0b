"""The 2026 game, REBUILT: the hubs take turns to be active."""

from frcsim_py.field.format import Period
from frcsim_py.field.frame import ALLIANCES
from frcsim_py.field.rules import Rules

WINNER_IS_ACTIVE = {"shift 1": False, "shift 2": True, "shift 3": False, "shift 4": True}
MOST_AUTO_CLIMBS = 2
FUEL_FOR_RANKING_POINTS = (100, 360)
TOWER_POINTS_FOR_RANKING_POINT = 50


class Rebuilt(Rules):
    goals_take_turns = True
    auto_winner = ""

    def begin_teleop(self) -> None:
        """The alliance with more fuel in autonomous goes inactive first; a tie is drawn by lot."""
        most = max(tally.auto_points for tally in self.tallies.values())
        leaders = [each for each in ALLIANCES if self.tallies[each].auto_points == most]
        self.auto_winner = self.chance.choice(leaders)
        self.message = self.auto_winner[0].upper()

    def is_active(self, alliance: str, period: Period) -> bool:
        is_winner = alliance == self.auto_winner
        return WINNER_IS_ACTIVE.get(period.name, is_winner) == is_winner

    def climb_points(self, alliance: str) -> int:
        climbs = self.tallies[alliance].climbs
        auto = sorted(climbs.get("auto", []))[-MOST_AUTO_CLIMBS:]
        return sum(auto) + sum(climbs.get("teleop", []))

    def ranking_points(self, alliance: str) -> int:
        fuel = sum(self.tallies[alliance].pieces >= least for least in FUEL_FOR_RANKING_POINTS)
        tower = self.climb_points(alliance) >= TOWER_POINTS_FOR_RANKING_POINT
        return super().ranking_points(alliance) + fuel + tower
