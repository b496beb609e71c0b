"""Scoring with a hopper and a launcher, at an angle that suits the field."""

import math
import random
from typing import Any

import numpy as np

from frcsim_py.field.game import Game
from frcsim_py.field.goals import AllianceGoal
from frcsim_py.field.outlines import distances_to
from frcsim_py.physics.algebra import Vector
from frcsim_py.robot.robot import Robot
from frcsim_py.session.routes import Mask, Routes, RoutesFrom
from frcsim_py.session.scorer.driving import Destination
from frcsim_py.session.scorer.motors import Motors
from frcsim_py.session.scorer.ranges import ANGLES, DISTANCES, Range, find_range
from frcsim_py.session.scorer.skills import Skill
from frcsim_py.session.scorer.tool import HEIGHT, TRIPS, WIDTH, Job, Tool
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import wrap_angle

HOPPER_VOLUME = 0.11  # m³ at most, counting each piece as a cube
MOST_HELD = 40
MOST_GOALS = 4  # that are tried, the most valuable first
AIM_HEIGHTS = (1.0, 0.5, 0.1)  # up a goal, to try in turn, since its top may be under a roof
WHEEL_RADIUS, WHEEL_INERTIA, EFFICIENCY = 0.05, 0.008, 0.9  # m and kg·m², of the flywheel
FEED_TRAVEL, ROLLER_RADIUS = 0.1, 0.025  # m
FEED_SPEED, INTAKE_SPEED = 1.0, 2.5  # m/s
POOR_PLACE = 6.0  # m that it would drive to get from the worst place to shoot from to the best
SPIN_UP = 3.0  # m from that place
THERE, AIMED, STEADY, UP_TO_SPEED = 0.3, 0.03, 0.25, 0.02  # m, rad, m/s, and a share
ONCE_FIRING = 8  # times further off that its aim and speed may then be before it stops
AIM_TIME = 0.6  # s for which it believes in one wrong aim


class Launching(Job):
    def __init__(self, game: Game, routes: Routes, kind: str) -> None:
        super().__init__(game, routes)
        self.kind = kind
        self.kinds = {kind}
        self.radius = game.pieces.radius(game.pieces.names.index(kind))
        self.muzzle = HEIGHT + self.radius + 0.02
        room = int(HOPPER_VOLUME / (2 * self.radius) ** 3)
        limits = [
            foul.allowed
            for foul in game.field.file.foul.values()
            if foul.type == "holding" and foul.piece in (None, kind)
        ]
        self.capacity = max(1, min(room, MOST_HELD, *limits))
        tried = {angle: self._ranges("blue", angle) for angle in ANGLES}
        self.angle = max(
            ANGLES, key=lambda angle: sum(p * (r.merits**2).sum() for r, p in tried[angle])
        )
        self.ranges = {"blue": tried[self.angle], "red": self._ranges("red", self.angle)}

    def _allowed_cells(self, alliance: str) -> Mask:
        """The cells that are level and roomy, and from which a shot is no foul."""
        routes, areas = self.routes, self.game.field.areas[alliance]
        allowed = routes.is_clear & ~routes.is_ramp & (routes.clearance > 0.75 * WIDTH)
        for foul in self.game.field.file.foul.values():
            if foul.type == "shot" and foul.piece in (None, self.kind):
                inside = [
                    distances_to(areas[name].outline, routes.points) == 0 for name in foul.outside
                ]
                allowed &= np.any(inside, axis=0)
        return np.array(allowed)

    def _ranges(self, alliance: str, angle: float) -> list[tuple[Range, int]]:
        """The range and the points of each goal that has any place to shoot from."""
        game, found = self.game, []
        goals = [each for each in game.goals if each.alliance == alliance]
        goals = [each for each in goals if each.takes(self.kind) and _is_launched_at(each)]
        goals.sort(key=lambda each: -each.settings.points)
        piece = game.pieces.names.index(self.kind)
        air = game.shots.air_of(piece)
        radius = (self.radius + game.pieces.least_radius(piece)) / 2  # a flat one needs less room
        allowed = self._allowed_cells(alliance)
        for goal in goals[:MOST_GOALS]:
            x, y, top = goal.target.middle
            bottom = goal.corners[0][2].item()
            for share in AIM_HEIGHTS:
                aim = (x, y, bottom + share * (top - bottom))
                each = find_range(
                    self.routes, allowed, air, radius, angle, self.muzzle, aim, goal.corners
                )
                if len(each.cells):
                    found.append((each, goal.settings.points))
                    break
        return found

    def worth(self) -> float:
        points = max((points for _, points in self.ranges["blue"]), default=0)
        return points * min(self.capacity * TRIPS, self.supply(self.kind))

    def places(self, alliance: str) -> Array:
        return np.array([each.aim[:2] for each, _ in self.ranges[alliance]])

    def tables(self, skill: Skill) -> dict[str, Any]:
        roller = {"type": "roller", "gearing": 4, "radius": ROLLER_RADIUS, "mass": 0.5}
        flywheel = {"type": "flywheel", "gearing": 2, "radius": WHEEL_RADIUS, "mass": 2}
        reach = 0.2 + self.radius
        return {
            "mechanism": [
                roller | {"name": "intake", "position": [WIDTH / 2, 0, 0.18]},
                roller | {"name": "feeder", "position": [0, 0, 0.25]},
                flywheel
                | {"name": "flywheel", "position": [0, 0, HEIGHT], "inertia": WHEEL_INERTIA},
            ],
            "intake": {
                "roller": "intake",
                "position": [(WIDTH + reach) / 2, 0, self.radius],
                "size": [reach, WIDTH - 0.05, 2 * self.radius + 0.1],
                "piece": self.kind,
            },
            "hopper": {"capacity": math.ceil(self.capacity * skill.hopper)},
            "launcher": {
                "flywheel": "flywheel",
                "feeder": "feeder",
                "position": [0, 0, self.muzzle],
                "angle": self.angle,
                "rate": skill.shot_rate,
                "feed_travel": FEED_TRAVEL,
                "efficiency": EFFICIENCY,
                "counter_speed": 1,
            },
        }

    def tool(self, robot: Robot, motors: Motors, skill: Skill, chance: random.Random) -> Tool:
        return Shooter(self, robot, motors, skill, chance)


def _is_launched_at(goal: AllianceGoal) -> bool:
    """A piece would bounce out of a low goal that doesn't swallow it."""
    is_open = goal.settings.type != "peg" and goal.approach is None and goal.settings.points > 0
    return is_open and bool(goal.settings.swallows or goal.corners[0][2] > HEIGHT)


class Shooter(Tool):
    def __init__(
        self, job: Launching, robot: Robot, motors: Motors, skill: Skill, chance: random.Random
    ) -> None:
        super().__init__(robot, motors, skill, chance)
        self.routes, self.ranges = job.routes, job.ranges[robot.alliance]
        self.capacity = robot.hopper.capacity
        inertia = robot.launchers[0].inertia
        kept = inertia / (inertia + job.game.pieces.kinds[job.kind].mass * WHEEL_RADIUS**2)
        self._per_speed = 1 / (kept * EFFICIENCY * WHEEL_RADIUS)  # rad/s for each m/s of a shot
        self._range: Range | None = None
        self._cell = -1
        self._aim_until = self._aim_error = self._speed_error = 0.0
        self._is_firing = False

    def unloading_time(self) -> float:
        return 1 + len(self.robot.hopper.held) / self.skill.shot_rate

    def choose(self, pose: Vector, ways: RoutesFrom) -> Destination | None:
        most_points = max((points for _, points in self.ranges), default=0)
        least, previous = math.inf, self._cell
        for each, points in self.ranges:
            share = each.merits / each.merits.max() * points / most_points
            costs = ways.costs[each.cells] + POOR_PLACE * (1 - share) - (each.cells == previous)
            if costs.min() < least:
                least, self._range, self._cell = costs.min(), each, int(each.cells[costs.argmin()])
        if least == math.inf:
            return None
        x, y = self.routes.points[self._cell].tolist()
        return Destination(self._cell, (x, y), None)

    def collect(self, near: Vector | None) -> None:
        has_room = self.robot.hopper.has_room
        self.motors.spin("intake", has_room * INTAKE_SPEED / ROLLER_RADIUS)
        self.motors.spin("feeder", 0.0)
        self.motors.spin("flywheel", 0.0)

    def score(
        self, time: float, pose: Vector, destination: Destination, counts: bool
    ) -> Destination:
        assert self._range is not None
        motors, skill, (x, y, _) = self.motors, self.skill, self._range.aim
        if time >= self._aim_until:
            self._speed_error = self.chance.gauss(0, skill.speed_error)
            self._aim_until = time + AIM_TIME
            self._aim_error = self.chance.gauss(0, skill.aim_error)
        away = math.dist(pose[:2], destination.place)
        place = pose[:2] if away < THERE else destination.place
        heading = math.atan2(y - place[1], x - place[0]) + self._aim_error
        speed = float(np.interp(math.dist(place, (x, y)), DISTANCES, self._range.speeds))
        wanted = speed * (1 + self._speed_error) * self._per_speed if speed > 0 else 0.0
        slack = ONCE_FIRING if self._is_firing else 1
        self._is_firing = (
            counts
            and away < THERE
            and abs(wrap_angle(heading - pose[2])) < slack * AIMED
            and abs(motors.speed("flywheel") - wanted) < slack * UP_TO_SPEED * wanted
            and math.hypot(*self.robot.chassis_speeds()[:2]) < STEADY
        )
        motors.spin("intake", self.robot.hopper.has_room * INTAKE_SPEED / ROLLER_RADIUS)
        motors.spin("flywheel", wanted * (away < SPIN_UP))
        motors.spin("feeder", self._is_firing * FEED_SPEED / ROLLER_RADIUS)
        return destination._replace(heading=heading)
