"""Which pieces are in which goals: zones that hold a piece's centre, and pegs that go into one."""

import itertools
import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from frcsim_py.field.format import Goal, Period
from frcsim_py.field.frame import Side
from frcsim_py.field.human_players import Queue
from frcsim_py.field.pieces import Pieces
from frcsim_py.field.shots import Target
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import (
    Quaternion,
    Vector,
    Z,
    add_scaled,
    conjugate,
    rotate,
    rotation_matrix,
    scale,
    subtract,
    unit_or,
)
from frcsim_py.world.arithmetic import Chance, matmul
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import from_euler


class Scene(Protocol):
    """Where the pieces are, now or in a forecast."""

    def select(self, low: Array, high: Array) -> list[int]: ...
    def positions(self) -> Array: ...
    def pose(self, index: int) -> tuple[Vector, Quaternion]: ...


class AllianceGoal:
    """One alliance's copy of a goal in the field file, and the pieces that have scored in it."""

    def __init__(
        self, number: int, settings: Goal, side: Side, pieces: Pieces, chance: Chance
    ) -> None:
        self.settings, self.alliance, self.pieces = settings, side.alliance, pieces
        self.middle = side.point(settings.position)  # a peg's tip
        self.direction = unit_or(side.direction(settings.direction or Z), Z)  # out along a peg
        self.orientation = side.orientation(from_euler(*settings.rotation))
        self.approach = settings.approach and side.planar(settings.approach)
        self.reach = max((r for kind, r in pieces.radii.items() if self.takes(kind)), default=0.0)
        if settings.size is None:
            ends = np.array([self.middle, add_scaled(self.middle, self.direction, -self.length)])
            self.corners = ends.min(axis=0) - self.reach, ends.max(axis=0) + self.reach
            self.target = Target(self.middle, settings.radius or 0.0)
        else:
            half = matmul(np.abs(rotation_matrix(self.orientation)), settings.size) / 2
            self.corners = self.middle - half, self.middle + half
            (x, y, z), (length, width, height) = self.middle, settings.size
            self.target = Target((x, y, z + height / 2), min(length, width) / 2)
        self.queue = Queue(f"{side.alliance} goal {number}", pieces, settings.exits, side, chance)
        self.credits: dict[int, tuple[Period, int]] = {}  # for the pieces that lie in it
        self.swallowed: list[tuple[float, int]] = []  # when, and which piece, of those that counted
        self.lost: list[Period] = []  # of each piece that ended autonomous in it, and has left
        # Those that were on their way in when autonomous gave way to teleop with no pause: each
        # one's period, and the time until which it counts for that.
        self.late: dict[int, tuple[Period, float]] = {}

    @property
    def length(self) -> float:
        return self.settings.length or 0.0

    @property
    def room(self) -> float:
        """How many more pieces would count."""
        most = self.settings.capacity or (1 if self.settings.type == "peg" else math.inf)
        return most - len(self.credits)

    @property
    def is_full(self) -> bool:
        return self.room <= 0

    @property
    def drop(self) -> tuple[Vector, Vector]:
        """Where to bring a piece's centre, and which way to push it from there."""
        if self.settings.type == "peg":
            return add_scaled(self.middle, self.direction, self.reach), scale(self.direction, -1.0)
        if self.approach is None:
            return self.target.middle, scale(Z, -1.0)
        return self.middle, (
            elementary.cos(self.approach[2]),
            elementary.sin(self.approach[2]),
            0.0,
        )

    def takes(self, kind: str) -> bool:
        return self.settings.piece in (None, kind)

    def points(self, period: Period) -> int:
        if period.mode == "auto" and self.settings.auto_points is not None:
            return self.settings.auto_points
        return self.settings.points

    def holds(self, index: int, position: Vector, orientation: Quaternion) -> bool:
        if (size := self.settings.size) is not None:
            own = rotate(conjugate(self.orientation), subtract(position, self.middle))
            return all(abs(part) <= side / 2 + 1e-9 for part, side in zip(own, size, strict=True))
        # In the piece's frame, its bore runs along z. Take the peg's point nearest to z = 0.
        radius = self.pieces.kinds[self.pieces.names[index]].shape.inner_radius or 0.0
        length, back = self.pieces.extent(index)[2], conjugate(orientation)
        tip, out = rotate(back, subtract(self.middle, position)), rotate(back, self.direction)
        depth = min(max(tip[2] / out[2] if out[2] else 0.0, self.settings.depth), self.length)
        x, y, z = add_scaled(tip, out, -depth)
        return math.hypot(x, y) < radius and bool(abs(z) < length / 2)


class GoalFinder:
    """Finds the pieces in all of a field's goals together, since there may be a hundred goals."""

    def __init__(self, goals: Sequence[AllianceGoal]) -> None:
        self._goals = sorted(goals, key=lambda goal: goal.settings.type != "peg")
        boxes = np.array([goal.corners for goal in self._goals]).reshape(-1, 2, 3)
        self._low, self._high = boxes[:, 0], boxes[:, 1]
        self.around = (
            self._low.min(axis=0, initial=np.inf),
            self._high.max(axis=0, initial=-np.inf),
        )
        # By piece: where it was at the last look, and the goals that held it then.
        self._resting: dict[int, tuple[list[float], list[AllianceGoal]]] = {}

    def _holders(
        self, index: int, scene: Scene, near: Sequence[AllianceGoal]
    ) -> list[AllianceGoal]:
        """A piece on a peg is in no other goal, and one is in only one goal of each name."""
        found: list[AllianceGoal] = []
        pose = scene.pose(index)
        for goal in near:
            name = goal.settings.name
            is_repeat = name is not None and any(
                (name, goal.alliance) == (each.settings.name, each.alliance) for each in found
            )
            if not is_repeat and goal.holds(index, *pose):
                found.append(goal)
                if goal.settings.type == "peg":
                    break
        return found

    def contents(self, scene: Scene) -> dict[AllianceGoal, list[int]]:
        """The loose pieces in each goal that has any, of whatever kind."""
        if not self._goals or not (near := scene.select(*self.around)):
            return {}
        places, contents = scene.positions()[near], dict[AllianceGoal, list[int]]()
        before, self._resting = self._resting, {}
        for index, place in zip(near, places.tolist(), strict=True):
            known, holders = before.get(index, ([], []))
            if known != place:
                within = ((self._low <= place) & (place <= self._high)).all(axis=1)
                boxed = list(itertools.compress(self._goals, within.tolist()))
                holders = self._holders(index, scene, boxed) if boxed else []
            self._resting[index] = place, holders
            for goal in holders:
                contents.setdefault(goal, []).append(index)
        return contents
