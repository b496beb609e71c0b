"""What each robot touches at one moment, for the referee."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from frcsim_py.field.climbing import FLOOR_HEIGHT
from frcsim_py.field.contestant import Contestant
from frcsim_py.field.field import Field, Fixture
from frcsim_py.field.outlines import gap_between
from frcsim_py.physics.scene import WHEEL
from frcsim_py.world.arithmetic import total

# m. Bumpers that met at full speed just after one look are less than this apart at the next.
TOUCHING = 0.015
SAME_LEVEL = 0.15  # m: bumpers that differ in height by more than this pass each other
LEAST_PUSH = 100.0  # N: about a sixth of what a robot's wheels can give
LEAST_DUTY = 0.05  # of a motor that is being driven
OPPOSITE = -0.5  # the cosine between two pushes that squeeze a robot


class Touch(NamedTuple):
    root: int  # of the other thing, among the world's bodies
    fixture: Fixture | None  # if that is a part of the field
    normal: tuple[float, float]  # the level part of a unit vector from it towards the robot
    force: float  # N
    height: float  # m


class Touches:
    """It looks at the physics only when it is asked, so make a new one for each moment."""

    def __init__(self, field: Field) -> None:
        self._field, self._scene = field, field.world.store.scene

    @cached_property
    def _roots(self) -> np.ndarray:
        """The root body of each shape in the world."""
        return np.array(self._scene.bodies.column("root")[self._scene.shapes.column("body")])

    @cached_property
    def _partners(self) -> dict[int, dict[int, int]]:
        """For each root: the contacts that it has, each with the other side's shape."""
        column, roots = self._scene.contacts.column, self._roots.tolist()
        found: dict[int, dict[int, int]] = defaultdict(dict)
        rows = zip(*(column(name).tolist() for name in ("shape_a", "shape_b", "gap")), strict=True)
        for index, (a, b, gap) in enumerate(rows):
            if gap < TOUCHING:
                found[roots[a]][index], found[roots[b]][index] = b, a
        return found

    def of(self, robot: Contestant) -> Iterator[Touch]:
        partners, contacts = self._partners[robot.root], self._scene.contacts.columns
        impulses, step = self._scene.constraints.columns["impulse"], self._scene.step
        for index, other in partners.items():
            x, y, _ = contacts["normal"][index].tolist()
            sign = 1 if contacts["shape_a"].item(index) == other else -1
            yield Touch(
                self._roots.item(other),
                self._field.fixtures.get(other),
                (sign * x, sign * y),
                impulses.item(contacts["constraint"].item(index), 0) / step,
                contacts["point"].item(index, 2),
            )

    def _in_contact(self, robot: Contestant, other: Contestant) -> bool:
        return other.root in map(self._roots.item, self._partners[robot.root].values())

    def are_touching(self, robot: Contestant, other: Contestant) -> bool:
        if self._in_contact(robot, other):
            return True
        here, there = robot.placement()[0], other.placement()[0]
        return (
            math.dist(here, there) < robot.reach + other.reach + TOUCHING
            and abs(here[2] - there[2]) < SAME_LEVEL
            and gap_between(robot.outline(), other.outline()) < TOUCHING
        )

    def touches_solid(self, robot: Contestant, names: list[str], alliance: str) -> bool:
        fixtures = map(self._field.fixtures.get, self._partners[robot.root].values())
        return any(f and f.name in names and f.alliance in (alliance, None) for f in fixtures)

    def is_off_the_floor(self, robot: Contestant) -> bool:
        return not any(touch.fixture and touch.height < FLOOR_HEIGHT for touch in self.of(robot))

    def _is_driving(self, robot: Contestant) -> bool:
        scene = self._scene
        is_own_wheel = (self._roots == robot.root) & (scene.shapes.column("kind") == WHEEL)
        joints = scene.bodies.column("joint")[scene.shapes.column("body")[is_own_wheel]]
        duties = scene.motors.column("duty")[np.isin(scene.motors.column("joint"), joints)]
        return bool((np.abs(duties) > LEAST_DUTY).any())

    def squeezes(self, robot: Contestant, other: Contestant, blockers: set[int]) -> bool:
        """Whether it drives the other against the field, or against one of these robots."""
        if not self._in_contact(robot, other):
            return False
        touches = list(self.of(other))
        pushes = [touch for touch in touches if touch.root == robot.root]
        x, y = (total(touch.force * touch.normal[axis] for touch in pushes) for axis in (0, 1))
        if (force := math.hypot(x, y)) < LEAST_PUSH:
            return False
        is_blocked = any(
            (touch.fixture or touch.root in blockers)
            and touch.normal[0] * x + touch.normal[1] * y < OPPOSITE * force
            for touch in touches
        )
        return is_blocked and self._is_driving(robot)
