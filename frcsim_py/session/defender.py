"""The built-in defender's plan."""

import math

from frcsim_py.field.frame import other_alliance
from frcsim_py.field.game import Game
from frcsim_py.robot.robot import Robot
from frcsim_py.session.avoidance import USUAL_GAP, WIDE_GAP, Avoidance
from frcsim_py.session.bots import SIZE
from frcsim_py.session.routes import Point, Routes

THINKING_TIME = 200_000  # µs between decisions
PUSHING = 0.6  # m from the opponent's centre: less than a robot's length, so it pushes
BLOCKING = 1.2  # m from it, when contact would be a foul
LOOK_AHEAD = 6  # cells along its route; its speed is in proportion
PASSING = 1.6  # m from the centre of a robot that it must not touch
CAREFUL = 3.0  # m from such a robot, within which it goes at half speed


class Defender:
    """It gets between the nearest opponent and the opponents' goal, and backs off from a pin."""

    def __init__(self, game: Game, robot: Robot) -> None:
        alliance = other_alliance(robot.alliance)
        self.opponents, goals = game.contestants[alliance], game.field.file.goal
        self.goal = game.field.sides[alliance].point(
            goals[0].position if goals else (0.0, 4.0, 0.0)
        )
        self.routes = Routes(game.field, SIZE[0] / 2 + 0.05, SIZE[2])
        self.avoidance = Avoidance(game, robot, self.routes)
        self.is_open = game.field.file.boundary == "none"
        self.next_decision = 0
        self.heading_for: Point | None = None

    def __call__(self, time: int, place: Point) -> Point | None:
        if self.opponents and time >= self.next_decision:
            self.next_decision = time + THINKING_TIME
            self.heading_for = self._decide(place)
        return self.heading_for

    def _decide(self, place: Point) -> Point:
        self.avoidance.look()
        nearest = min(self.opponents, key=lambda other: math.dist(other.placement()[0][:2], place))
        (x, y, _), gap = nearest.placement()[0], self.avoidance.gaps[nearest]
        is_pinning = gap > WIDE_GAP
        towards = place if is_pinning else self.goal
        bearing = math.atan2(towards[1] - y, towards[0] - x)
        distance = gap + 1 if is_pinning else PUSHING if gap == USUAL_GAP else BLOCKING
        block = (x + distance * math.cos(bearing), y + distance * math.sin(bearing))
        if self.is_open:
            return block
        avoided = [(at, PASSING) for at, gap in self.avoidance.circles() if gap == WIDE_GAP]
        is_careful = any(math.dist(at, place) < CAREFUL for at, _ in avoided)
        cells = LOOK_AHEAD // 2 if is_careful else LOOK_AHEAD
        route = self.routes.search_from(place, avoided).route_to(self.routes.cell_of(block))
        return route[cells] if len(route) > cells else block
