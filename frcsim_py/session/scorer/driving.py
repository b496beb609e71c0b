"""Driving a swerve robot along a route, clear of solids and robots, and out of trouble."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from frcsim_py.physics.algebra import Vector
from frcsim_py.robot.generic import CORNERS, WHEEL_DIAMETER
from frcsim_py.session.avoidance import USUAL_GAP
from frcsim_py.session.routes import Circle, Point, Routes
from frcsim_py.session.scorer.motors import Motors
from frcsim_py.session.scorer.skills import Skill
from frcsim_py.world.geometry import wrap_angle

LOOK_AHEAD, LOOK_AHEAD_TIME = 0.45, 0.15  # m, and s more at its speed
CLOSING_RATE = 4.0  # 1/s: its speed towards a thing is at most this times the gap
BRAKING = 6.0  # m/s², at any skill
BEND_CELLS = 6  # of its route, in which it looks for a bend
NUDGE = 0.25  # m/s at which it may touch a solid
RAMP_SPEED = 1.8  # m/s
TURN_RATE, TURN_ACCELERATION = 4.0, 12.0  # rad/s and rad/s²
STUCK_TIME, STUCK_DISTANCE, TRYING = 1.2, 0.08, 0.12  # s in which it moves less, m, m/s wanted
ESCAPE_TIME, ESCAPE_SPEED = 0.7, 1.5  # s and m/s
AVOIDING_TIME = 6.0  # s for which routes avoid the place where it stuck
MODULES = [(f"drive.module[{n}].drive", f"drive.module[{n}].steer") for n in range(1, 5)]


class Destination(NamedTuple):
    """Where to go."""

    cell: int  # that the route ends in
    place: Point  # for the robot's centre
    heading: float | None  # None keeps the one that it has
    arrival_speed: float = 0.0  # m/s


class Driver:
    def __init__(self, routes: Routes, motors: Motors, skill: Skill, chance: random.Random) -> None:
        self.routes, self.motors, self.skill, self.chance = routes, motors, skill, chance
        self.route: list[Point] = []  # what is left of it
        self.stuck_places: list[tuple[float, Point]] = []  # until when to avoid each
        self.stop()

    def stop(self) -> None:
        self.velocity, self.turn = (0.0, 0.0), 0.0  # as commanded, in the field's frame
        self._progress: tuple[float, Point] | None = None  # when and where it last got anywhere
        self._escape = (-math.inf, (0.0, 0.0), 0.0)  # until when, the velocity, and the turn

    def _along_route(self, here: Point, destination: Destination) -> Point:
        """The velocity towards a point a little way ahead, from which it can still stop."""
        route, skill = self.route, self.skill
        look_ahead = LOOK_AHEAD + LOOK_AHEAD_TIME * math.hypot(*self.velocity)
        while route and math.dist(route[0], here) < look_ahead:
            del route[0]
        x, y = ahead = route[0] if route else destination.place
        left = max(math.dist(here, destination.place), len(route) * self.routes.cell)
        stopping = min(math.sqrt(skill.acceleration * left), CLOSING_RATE * left)
        arriving = min(destination.arrival_speed, 2 * CLOSING_RATE * left)
        speed = min(skill.speed, max(arriving, stopping if left > 1 or not arriving else 0.0))
        if self.routes.is_ramp[self.routes.cell_of(ahead)]:
            speed = min(speed, RAMP_SPEED)
        if len(route) > BEND_CELLS:  # On a bend of angle θ and length s, v² = a·s/θ.
            far_x, far_y = route[BEND_CELLS]
            bend = math.atan2(far_y - y, far_x - x) - math.atan2(y - here[1], x - here[0])
            length = BEND_CELLS * self.routes.cell
            speed = min(speed, math.sqrt(BRAKING * length / max(abs(wrap_angle(bend)), 0.01)))
        factor = speed / max(math.dist(ahead, here), 1e-9)
        return factor * (x - here[0]), factor * (y - here[1])

    def _kept_clear(self, pose: Vector, wanted: Point, others: Sequence[Circle]) -> Point:
        """It drops the part of the velocity that closes on something too fast, and so slides by."""
        (x, y), here, limits = wanted, pose[:2], []
        for place, radius in others:
            if 0 < (distance := math.dist(here, place)) < radius + 1.5:
                out_x, out_y = (here[0] - place[0]) / distance, (here[1] - place[1]) / distance
                most = CLOSING_RATE / 2 * (distance - radius)
                # It gives way only to avoid a foul, or a defender could herd it anywhere.
                limits.append((out_x, out_y, most if radius > USUAL_GAP else max(most, 0.0)))
        distance, out_x, out_y = self.routes.nearest_solid(here)
        if (slope := math.hypot(out_x, out_y)) > 0.6:
            angle = math.atan2(out_y, out_x) - pose[2]
            reach = self.routes.half_width * (abs(math.cos(angle)) + abs(math.sin(angle)))
            gap = max(0.0, distance - reach)
            limits.append(
                (
                    out_x / slope,
                    out_y / slope,
                    NUDGE + min(CLOSING_RATE * gap, math.sqrt(BRAKING * gap)),
                )
            )
        for out_x, out_y, most in limits:
            if (excess := -(x * out_x + y * out_y) - most) > 0:
                x, y = x + excess * out_x, y + excess * out_y
        return x, y

    def _watch_progress(self, time: float, here: Point, wanted: Point) -> None:
        """If it is getting nowhere, it backs out at a random angle while it turns."""
        since, place = self._progress or (time, (math.inf, math.inf))
        if math.hypot(*wanted) < TRYING or math.dist(here, place) > STUCK_DISTANCE:
            self._progress = (time, here)
        elif time - since > STUCK_TIME:
            bearing = math.atan2(wanted[1], wanted[0])
            stuck_at = (here[0] + 0.6 * math.cos(bearing), here[1] + 0.6 * math.sin(bearing))
            self.stuck_places = [each for each in self.stuck_places if each[0] > time] + [
                (time + AVOIDING_TIME, stuck_at)
            ]
            way = bearing + math.pi + self.chance.uniform(-1.6, 1.6)
            velocity = (ESCAPE_SPEED * math.cos(way), ESCAPE_SPEED * math.sin(way))
            self._escape = (time + ESCAPE_TIME, velocity, self.chance.uniform(-2.5, 2.5))
            self._progress = (time + ESCAPE_TIME, here)

    def drive(
        self,
        time: float,
        seconds: float,
        pose: Vector,
        destination: Destination,
        others: Sequence[Circle],
    ) -> None:
        """Drive for one frame, keeping the robot's centre out of the circles in `others`."""
        here, turn = pose[:2], 0.0
        wanted = self._along_route(here, destination)
        if destination.heading is not None:
            error = wrap_angle(destination.heading - pose[2])
            rate = min(TURN_RATE, 6 * abs(error), math.sqrt(TURN_ACCELERATION * abs(error)))
            turn = math.copysign(rate, error)
        self._watch_progress(time, here, wanted)
        if time < self._escape[0]:
            _, wanted, turn = self._escape
        x, y = self._kept_clear(pose, wanted, others)
        x, y = x - self.velocity[0], y - self.velocity[1]
        is_braking = x * self.velocity[0] + y * self.velocity[1] < 0
        most = seconds * (BRAKING if is_braking else self.skill.acceleration)
        share = most / max(math.hypot(x, y), most)
        self.velocity = (self.velocity[0] + share * x, self.velocity[1] + share * y)
        most = 2 * TURN_ACCELERATION * seconds
        self.turn += min(max(turn - self.turn, -most), most)
        self._set_modules(pose[2] + 2 * self.turn * seconds)  # the steering takes that long

    def _set_modules(self, yaw: float) -> None:
        (x, y), cos, sin, motors = self.velocity, math.cos(yaw), math.sin(yaw), self.motors
        forward, left = cos * x + sin * y, cos * y - sin * x
        for (corner_x, corner_y), (wheel, steering) in zip(CORNERS, MODULES, strict=True):
            along, across = forward - self.turn * corner_y, left + self.turn * corner_x
            speed, angle = math.hypot(along, across), motors.position(steering)
            if speed < 0.01:
                motors.spin(wheel, 0.0)
                continue
            error = math.atan2(across, along) - angle
            motors.move(steering, angle + math.remainder(error, math.pi))
            motors.spin(wheel, 2 * speed * math.cos(error) / WHEEL_DIAMETER)
