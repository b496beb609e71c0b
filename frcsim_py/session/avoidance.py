"""How a built-in robot keeps out of other robots' way, and clear of fouls."""

import math

import numpy as np

from frcsim_py.field.contestant import Contestant
from frcsim_py.field.game import Game
from frcsim_py.field.outlines import distances_to
from frcsim_py.session.routes import BLOCKED, Circle, Routes
from frcsim_py.world.checks import Array

USUAL_GAP, WIDE_GAP = 1.0, 1.45  # m between centres; the wide one is for when contact is a foul
PASSING = 0.3  # m more that a route leaves
FORESIGHT = 0.4  # s ahead that it expects a robot to be
WATCHED = 4.0  # m: it doesn't ask about a robot that is further off
PIN_WARNING = 2.0  # s before a pin would be a foul, at which it backs off


class Avoidance:
    def __init__(self, game: Game, robot: Contestant, routes: Routes) -> None:
        self.game, self.robot = game, robot
        self._bodies = game.field.world.store.scene.bodies
        self.gaps: dict[Contestant, float] = {}  # m, that it keeps from each other robot
        areas = {name: area.outline for name, area in game.field.areas[robot.alliance].items()}
        # The fouls that it avoids by staying in their areas, with each cell's distance from those.
        self._bounds = [
            (foul, np.min([distances_to(areas[name], routes.points) for name in foul.outside], 0))
            for foul in game.field.file.foul.values()
            if foul.outside and foul.type in ("contact", "position")
            if not (foul.opponent_in or foul.opponent_touches)
        ]

    def look(self) -> None:
        """Ask the referee again about each robot."""
        referee, robot = self.game.referee, self.robot
        here = robot.placement()[0]
        for other in (each for side in self.game.contestants.values() for each in side):
            if other is not robot:
                is_near = math.dist(here, other.placement()[0]) < WATCHED
                is_opponent = other.alliance != robot.alliance
                is_protected = is_near and is_opponent and referee.must_keep_off(robot, other)
                self.gaps[other] = WIDE_GAP if is_protected else USUAL_GAP
        if (pin := referee.pin_of(robot)) and pin[1] < PIN_WARNING:
            self.gaps[pin[0]] = WIDE_GAP + pin[2]

    def circles(self, seconds: float = 0.0) -> list[Circle]:
        """A circle to keep out of round each other robot, where that will be after this long."""
        columns, found = self._bodies.columns, []
        for other, gap in self.gaps.items():
            x, y, _ = columns["position"][other.root].tolist()
            vx, vy, _ = columns["velocity"][other.root].tolist()
            found.append(((x + seconds * vx, y + seconds * vy), gap))
        return found

    def avoided(self) -> list[Circle]:
        return [(place, gap + PASSING) for place, gap in self.circles(FORESIGHT)]

    def extra_costs(self) -> Array | float:
        """The cost to add to each cell, which is high where being there could now be a foul."""
        applies = self.game.referee.applies
        return sum((BLOCKED * (out > 0) for foul, out in self._bounds if applies(foul)), 0.0)
