"""Scoring one piece at a time, with a gripper on a wrist, a slide and an elevator."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from frcsim_py.field.game import Game
from frcsim_py.field.goals import AllianceGoal
from frcsim_py.physics.algebra import Vector, add, add_scaled, rotate
from frcsim_py.robot.robot import Robot
from frcsim_py.session.routes import Routes, RoutesFrom
from frcsim_py.session.scorer.driving import Destination
from frcsim_py.session.scorer.motors import Motors
from frcsim_py.session.scorer.skills import Skill
from frcsim_py.session.scorer.tool import HEIGHT, TRIPS, WIDTH, Job, Tool
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import wrap_angle

LOWEST, HIGHEST, FURTHEST = 0.1, 2.3, 1.1  # m: the gripper's heights, and its reach from the centre
STOWED = HEIGHT + 0.15  # m above the floor
ROLLER_RADIUS, TRAVEL = 0.03, 0.02  # m; the latter is how far the roller moves a piece to free it
TAKING, PUSHING, DROPPING = 1.5, 1.0, 0.08  # m/s of the roller's surface
STAND_OFF, LINE_UP = 0.05, 0.2  # m from its bumper to a goal, and from there to the route's end
HEADINGS = tuple(math.tau * n / 8 for n in (0, 2, 4, 6, 1, 3, 5, 7))
MOST_ACROSS = 6  # places along each side of a zone
RAISING = 1.5  # m from the goal
LINED_UP, SQUARE, STEADY = 0.012, 0.04, 0.12  # m, rad and m/s
HURRY, GIVE_UP = 2.0, 5.0  # s late beside a goal, after which it takes less care, and then leaves
FOLLOW_THROUGH = 0.35  # s that it stays after letting go
ROUND_TRIP = 14.0  # m that stand for the time that any piece takes, besides the way to its goal


class Spot(NamedTuple):
    """One place to let a piece go."""

    goal: AllianceGoal
    point: Vector  # of the piece's centre
    direction: Vector  # in which to push it
    stand: Vector  # the robot's x, y and yaw
    cell: int


def _points_in(goal: AllianceGoal) -> Iterator[Vector]:
    """Points spread over a zone's floor, with room for a piece at each."""
    assert goal.settings.size is not None
    length, width, height = goal.settings.size
    counts = (min(max(int(side / goal.reach / 2), 1), MOST_ACROSS) for side in (length, width))
    z = min(goal.reach + 0.02 - height / 2, 0.0)
    for x, y in itertools.product(*((np.arange(n) + 0.5) / n - 0.5 for n in counts)):
        yield add(goal.middle, rotate(goal.orientation, (float(x * length), float(y * width), z)))


class Placing(Job):
    catches = True

    def __init__(self, game: Game, routes: Routes) -> None:
        super().__init__(game, routes)
        at_hand = {kind for kind in game.pieces.kinds if self.supply(kind)}
        self.spots: dict[str, list[Spot]] = {alliance: [] for alliance in game.contestants}
        for goal in game.goals:
            if goal.settings.points > 0 and any(map(goal.takes, at_hand)):
                self.spots[goal.alliance] += self._spots_for(goal)
        goals = [spot.goal for spot in self.spots["blue"]]
        self.kinds = {kind for kind in at_hand if any(goal.takes(kind) for goal in goals)}
        # A piece is pushed on to a slanted peg along its own axis. Otherwise it stays upright.
        self.threads = any(
            goal.settings.type == "peg" and goal.direction[2] < 0.95 for goal in goals
        )

    def _stands(self, goal: AllianceGoal, point: Vector, direction: Vector) -> Iterator[Vector]:
        """Where the robot might be, the best first."""
        back = WIDTH / 2 + STAND_OFF
        if goal.approach is not None:
            x, y, yaw = goal.approach
            back += (point[0] - x) * math.cos(yaw) + (point[1] - y) * math.sin(yaw)
            ways = [(back, yaw)]
        else:
            is_slanted = math.hypot(*direction[:2]) > 0.1
            headings = (math.atan2(direction[1], direction[0]),) if is_slanted else HEADINGS
            distances = np.arange(back + goal.reach, FURTHEST, 0.15).tolist()
            ways = list(itertools.product(distances, headings))
        for distance, yaw in ways:
            yield point[0] - distance * math.cos(yaw), point[1] - distance * math.sin(yaw), yaw

    def _spots_for(self, goal: AllianceGoal) -> Iterator[Spot]:
        routes, (drop, direction) = self.routes, goal.drop
        is_open = (
            goal.settings.type != "peg" and goal.approach is None and not goal.settings.swallows
        )
        for point in (
            _points_in(goal) if is_open else [goal.middle if goal.settings.swallows else drop]
        ):
            for x, y, yaw in self._stands(goal, point, direction):
                cell = routes.cell_of((x - LINE_UP * math.cos(yaw), y - LINE_UP * math.sin(yaw)))
                fits = goal.approach is not None or routes.nearest_solid((x, y))[0] > WIDTH / 2
                reaches = point[2] < HIGHEST and math.dist((x, y), point[:2]) < FURTHEST
                if fits and reaches and routes.is_clear[cell]:
                    yield Spot(goal, point, direction, (x, y, yaw), cell)
                    break

    def worth(self) -> float:
        points = max((spot.goal.settings.points for spot in self.spots["blue"]), default=0)
        return points * min(TRIPS, sum(map(self.supply, self.kinds)))

    def places(self, alliance: str) -> Array:
        return np.array([spot.stand[:2] for spot in self.spots[alliance]])

    def tables(self, skill: Skill) -> dict[str, Any]:
        slider = {"type": "elevator", "gearing": 8, "drum_radius": 0.025}
        top = max(STOWED + 0.6, *(spot.point[2] + 0.1 for spot in self.spots["blue"]))
        out = max(
            WIDTH / 2 + 0.15, *(math.dist(s.point[:2], s.stand[:2]) for s in self.spots["blue"])
        )
        radius = max(self.game.pieces.radii[kind] for kind in self.kinds)
        lift = {"name": "lift", "mass": 2, "position": [0, 0, LOWEST], "start": STOWED - LOWEST}
        slide = {"name": "slide", "mass": 1, "mount": "lift", "cant": math.pi / 2}
        wrist = {"name": "wrist", "type": "wrist", "mount": "slide", "mass": 0.5, "length": 0.1}
        rollers = {"name": "rollers", "type": "roller", "mount": "wrist", "mass": 0.3}
        gripper = {
            "mount": "wrist",
            "position": [0, 0, 0],
            "axis": "x" if self.threads else "z",
            "roller": "rollers",
            "travel": TRAVEL,
            "zone": {"mount": "slide", "position": [0, 0, 0], "size": [0.3 + radius, 0.7, 0.5]},
        }
        return {
            "mechanism": [
                slider | lift | {"range": [0, top - LOWEST]},
                slider | slide | {"range": [0, out + 0.1]},
                wrist | {"gearing": 30, "range": [-1.7, 1.7], "start": 0},
                rollers | {"gearing": 4, "radius": ROLLER_RADIUS},
            ],
            "gripper": gripper | ({"piece": min(self.kinds)} if len(self.kinds) == 1 else {}),
        }

    def tool(self, robot: Robot, motors: Motors, skill: Skill, chance: random.Random) -> Tool:
        return Placer(self, robot, motors, skill, chance)


class Placer(Tool):
    capacity = 1

    def __init__(
        self, job: Placing, robot: Robot, motors: Motors, skill: Skill, chance: random.Random
    ) -> None:
        super().__init__(robot, motors, skill, chance)
        self.job, self.game, self.gripper = job, job.game, robot.grippers[0]
        self.spots = job.spots[robot.alliance]
        self._spot: Spot | None = None
        self._error = (0.0, 0.0, 0.0)  # in where it believes that spot to be
        self._arrived = math.inf  # when it came beside the spot
        self._is_letting_go, self._busy_until = False, 0.0
        self._attempt: tuple[Spot, int] | None = None  # the last, and its piece
        self._failures: Counter[Spot] = Counter()

    def unloading_time(self) -> float:
        return 0.5 + self.skill.lining_up

    def is_busy(self, time: float) -> bool:
        return time < self._busy_until

    def _begin_at(self, spot: Spot | None) -> None:
        x, y, z = (self.chance.gauss(0, self.skill.placing_error) for _ in "xyz")
        self._spot, self._error, self._arrived = spot, (x, y, z), math.inf

    def _judge_attempt(self) -> None:
        if self._attempt is not None:
            (spot, piece), self._attempt, self._spot = self._attempt, None, None
            self._failures[spot] += (
                not spot.goal.settings.swallows and piece not in spot.goal.credits
            )

    def _is_vacant(self, spot: Spot, piece: int) -> bool:
        """Whether no other piece is where this one would go. Those on pegs make room enough."""
        pieces, radius = self.game.pieces, self.game.pieces.least_radius(piece)
        inside, places = add_scaled(spot.point, spot.direction, radius), pieces.positions()
        near = set(pieces.select(np.subtract(inside, 0.6), np.add(inside, 0.6)))
        near.difference_update(
            *(s.goal.credits for s in self.spots if s.goal.settings.type == "peg")
        )
        return all(math.dist(places[each], inside) > radius + pieces.radius(each) for each in near)

    def choose(self, pose: Vector, ways: RoutesFrom) -> Destination | None:
        piece, period = self.gripper.held, self.game.period
        assert piece is not None and period is not None
        if not self._is_letting_go:
            self._judge_attempt()

            def worth(spot: Spot) -> float:
                points = spot.goal.points(period) * 0.75 ** self._failures[spot]
                return (
                    points
                    * (1.15 if spot is self._spot else 1)
                    / (float(ways.costs[spot.cell]) + ROUND_TRIP)
                )

            kind = self.game.pieces.names[piece]
            spots = [spot for spot in self.spots if spot.goal.takes(kind) and not spot.goal.is_full]
            spots.sort(key=worth, reverse=True)
            best = next((spot for spot in spots if self._is_vacant(spot, piece)), None)
            if best is not self._spot:
                self._begin_at(best)
        spot = self._spot
        return spot and Destination(spot.cell, spot.stand[:2], spot.stand[2])

    def _reach(self, height: float, ahead: float, pitch: float, roller: float) -> None:
        """Move the gripper there. The slide comes in before the elevator moves far."""
        motors = self.motors
        is_level = abs(motors.position("lift") + LOWEST - height) < 0.25
        motors.move("slide", max(ahead, 0.0) * is_level)
        if is_level or motors.position("slide") < WIDTH / 2:
            motors.move("lift", max(height - LOWEST, 0.0))
        motors.move("wrist", pitch)
        motors.spin("rollers", roller / ROLLER_RADIUS)

    def collect(self, near: Vector | None) -> None:
        self._is_letting_go = False
        if (
            piece := self.gripper.held
        ) is not None:  # It has no goal for it, so it may put it down.
            is_useless = self.game.pieces.names[piece] not in self.job.kinds
            self._reach(STOWED, 0.0, 0.0, -PUSHING * is_useless)
        elif near is None:
            self._reach(STOWED, 0.0, 0.0, 0.0)
        elif near[2] > HEIGHT:
            self._reach(max(near[2] - 0.15, HEIGHT + 0.1), WIDTH / 4, 0.0, TAKING)
        else:
            self._reach(near[2], WIDTH / 2 + 0.15, 0.0, TAKING)

    def score(
        self, time: float, pose: Vector, destination: Destination, counts: bool
    ) -> Destination:
        spot, motors = self._spot, self.motors
        assert spot is not None
        x, y, z = add(spot.point, self._error)
        cos, sin = math.cos(pose[2]), math.sin(pose[2])
        ahead = (x - pose[0]) * cos + (y - pose[1]) * sin
        aside = (y - pose[1]) * cos - (x - pose[0]) * sin
        away = math.dist(pose[:2], destination.place)
        is_threaded = self.job.threads and spot.goal.settings.type == "peg"
        pitch = math.asin(spot.direction[2]) if is_threaded else 0.0
        if away < 0.3 and counts:
            self._arrived = min(self._arrived, time)
        late = time - self._arrived - self.skill.lining_up
        slack = 3 if late > HURRY else 1
        gaps = (
            aside,
            motors.position("slide") - ahead,
            motors.position("lift") + LOWEST - max(z, LOWEST),
        )
        turns = (wrap_angle(spot.stand[2] - pose[2]), motors.position("wrist") - pitch)
        self._is_letting_go |= (
            counts
            and late >= 0
            and max(map(abs, gaps)) < slack * LINED_UP
            and max(map(abs, turns)) < slack * SQUARE
            and math.hypot(*self.robot.chassis_speeds()[:2]) < STEADY
        )
        if (piece := self.gripper.held) is not None and self._is_letting_go:
            self._attempt, self._busy_until = (spot, piece), time + FOLLOW_THROUGH
        elif late > GIVE_UP:
            self._failures[spot] += 2
            self._begin_at(spot)
        roller = -(PUSHING if is_threaded else DROPPING) * self._is_letting_go
        self._reach(z if away < RAISING else STOWED, ahead * (away < 0.3), pitch, roller)
        place = (spot.stand[0] + self._error[0], spot.stand[1] + self._error[1])
        return destination._replace(place=place)
