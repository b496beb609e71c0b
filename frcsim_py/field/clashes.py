"""The tags, goals, piles and outlets that a field file puts inside one of its solids."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from frcsim_py.field.field import Field
from frcsim_py.field.format import Goal, Outlet, Piece
from frcsim_py.field.frame import Side
from frcsim_py.field.pieces import Pieces
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import ZERO, Quaternion, Vector, add, add_scaled, rotate, unit_or
from frcsim_py.physics.collision.spheres import distance_to
from frcsim_py.world.geometry import from_euler

TAG_HALF = 0.0825  # m from a tag's middle to its edge
IN_FRONT = 0.005  # m: where a camera's rays to a tag end
PAST_THE_TIP = 0.02  # m of room that a peg needs
SQUEEZE = 0.7  # a piece that has this share of its thickness free is only resting on something
MOST_LISTED = 20


class Clash(NamedTuple):
    key: str  # of the file
    message: str
    place: Vector

    def __str__(self) -> str:
        return f"[field.inside] field.{self.key}: {self.message}"


def _in_frame(position: Vector, orientation: Quaternion, points: Sequence[Vector]) -> list[Vector]:
    return [add(position, rotate(orientation, point)) for point in points]


def _material_points(kind: Piece) -> tuple[list[Vector], float] | None:
    """For a hollow piece: points round the middle of its wall, and half the wall's thickness."""
    radius, inner = kind.shape.radius, kind.shape.inner_radius
    if radius is None or inner is None:
        return None
    angles, middle = np.linspace(0, math.tau, 12, endpoint=False), (radius + inner) / 2
    if kind.shape.type == "cone":  # it is narrower at the height of its centre of mass
        cone = kind.shape.geometry
        middle -= (radius - cone.top_radius) * (0.5 + cone.center_of_mass[2] / cone.length)
    points = [(middle * elementary.cos(a), middle * elementary.sin(a), 0.0) for a in angles]
    return points, (radius - inner) / 2


class _Checker:
    def __init__(self, field: Field, pieces: Pieces) -> None:
        self.field, self.pieces, self.scene = field, pieces, field.world.store.scene
        field.world.store.arrange()
        self.rows = np.array(list(field.fixtures))
        self.low, self.high = (self.scene.shapes.column(key)[self.rows] for key in ("low", "high"))

    def solid_at(self, point: Vector, radius: float = 0.0) -> str | None:
        """The name of one that reaches into a ball of this radius."""
        is_near = np.maximum(self.low - point, point - self.high).max(axis=1) < radius
        for row in self.rows[is_near].tolist():
            if distance_to(self.scene, self.scene.shapes[row], point, radius + 0.01)[0] < radius:
                return self.field.fixtures[row].name
        return None

    def solids_at(self, points: Sequence[Vector], radius: float = 0.0) -> list[str]:
        return [name for point in points if (name := self.solid_at(point, radius)) is not None]

    def clash(self, key: str, what: str, names: list[str], place: Vector, cure: str) -> Clash:
        where = ", ".join(f"{each:z.2f}" for each in place)
        name = Counter(names).most_common(1)[0][0]
        return Clash(key, f'{what} at ({where}) is inside "{name}", so {cure}.', place)

    def tags(self) -> Iterator[Clash]:
        corners = itertools.product((-TAG_HALF, TAG_HALF), repeat=2)
        spots = [(IN_FRONT, y, z) for y, z in ((0.0, 0.0), *corners)]
        for number, position, orientation in self.field.tags():
            if names := self.solids_at(_in_frame(position, orientation, spots)):
                yield self.clash("tag", f"Tag {number}", names, position, "no camera can see it")

    def goal(self, goal: Goal, side: Side) -> Iterator[Clash]:
        place = side.point(goal.position)
        if goal.size is None:
            out = side.direction(unit_or(goal.direction or ZERO, ZERO))
            points = [add_scaled(place, out, PAST_THE_TIP)]
        else:
            thirds = itertools.product(*((-each / 3, 0.0, each / 3) for each in goal.size))
            orientation = side.orientation(from_euler(*goal.rotation))
            points = _in_frame(place, orientation, [(x, y, z) for x, y, z in thirds])
        if len(names := self.solids_at(points)) > len(points) / 2:
            yield self.clash("goal", "Most of the goal", names, place, "pieces can't get there")
        yield from self.outlets("goal.exits", goal.exits, side)

    def outlets(self, key: str, outlets: Sequence[Outlet], side: Side) -> Iterator[Clash]:
        for place in (side.point(outlet.position) for outlet in outlets):
            if names := self.solids_at([place]):
                yield self.clash(key, "The outlet", names, place, "nothing can come out")

    def piles(self) -> Iterator[Clash]:
        pieces = self.pieces
        for index in np.flatnonzero(pieces.free).tolist():
            name, (place, orientation) = pieces.names[index], pieces.pose(index)
            points, half = _material_points(pieces.kinds[name]) or (
                [ZERO],
                pieces.least_radius(index),
            )
            if names := self.solids_at(_in_frame(place, orientation, points), SQUEEZE * half):
                yield self.clash("pile", f"The {name}", names, place, "it would be thrown out")

    def all(self) -> Iterator[Clash]:
        file = self.field.file
        yield from self.tags()
        for side in self.field.sides.values():
            for goal in file.goal:
                yield from self.goal(goal, side)
            for name, chute in file.chute.items():
                yield from self.outlets(f"chute.{name}.outlets", chute.outlets, side)
        yield from self.piles()


def find_clashes(field: Field, pieces: Pieces) -> list[Clash]:
    """The first few, before anything has moved. The floor and walls count as solids."""
    return list(itertools.islice(_Checker(field, pieces).all(), MOST_LISTED))
