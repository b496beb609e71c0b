"""The field's solids as the built-in robots see them: each is the convex hull of some points."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from frcsim_py.field.field import Field
from frcsim_py.physics.algebra import rotation_matrix
from frcsim_py.physics.scene import CYLINDER, PLANE, Scene, Shape
from frcsim_py.world.checks import Array
from frcsim_py.world.shapes import CUBE

FLAT = 0.05  # m: wheels roll over anything lower
HIGHEST_RAMP = 0.3  # m
SIDES = 12  # of the prism that stands for a round solid


def _round_hulls(shape: Shape) -> list[Array]:
    """A hollow one is a ring of wedges, so that a piece can be aimed through it."""
    radius, half = shape.size[0] + shape.rounding, shape.size[2] + shape.rounding
    wall = [(radius, -half), (radius - shape.narrowing, half)]
    wall += [(shape.bore, -half), (shape.top_bore, half)] if shape.bore else []
    angles = np.linspace(0, math.tau, SIDES + 1)
    ribs = np.array([[(r * math.cos(a), r * math.sin(a), z) for r, z in wall] for a in angles])
    if not shape.bore:
        return [ribs[:-1].reshape(-1, 3)]
    return [ribs[side : side + 2].reshape(-1, 3) for side in range(SIDES)]


def _hulls(scene: Scene, shape: Shape) -> list[Array]:
    """The points on the field of each convex hull that stands for a shape."""
    first, count = shape.first_vertex, shape.vertex_count
    if shape.kind == CYLINDER:
        hulls = _round_hulls(shape)
    elif count:
        hulls = [np.array([scene.vertices[index] for index in range(first, first + count)])]
    else:
        hulls = [CUBE * shape.radius]
    turn = np.array(rotation_matrix(shape.orientation)).T
    return [points @ turn + shape.offset for points in hulls]


def _slice(vertices: Array, low: float, high: float) -> tuple[Array, float] | None:
    """The outline and area, from above, of the part of a hull between two heights."""
    heights = vertices[:, 2]
    points = [vertices[(heights >= low) & (heights <= high)]]
    for level in (low, high):
        under, over = vertices[heights < level][:, None], vertices[heights > level]
        share = (level - under[..., 2:]) / (over[..., 2:] - under[..., 2:])
        points.append((under + share * (over - under)).reshape(-1, 3))
    try:
        hull = ConvexHull(np.vstack(points)[:, :2])
    except (QhullError, ValueError):  # there is no such part
        return None
    return hull.points[hull.vertices], hull.volume


class Solids:
    def __init__(self, field: Field) -> None:
        scene = field.world.store.scene
        shapes = [scene.shapes[index] for index in field.fixtures]
        self._hulls = [
            hull for shape in shapes if shape.kind != PLANE for hull in _hulls(scene, shape)
        ]
        self._planes: dict[int, Array] = {}  # of the hulls that have been needed

    def outlines(self, height: float) -> Iterator[tuple[Array, bool]]:
        """What is in the way of a robot this tall, each with whether it is a ramp to drive over."""
        for vertices in self._hulls:
            bottom, top = vertices[:, 2].min(), vertices[:, 2].max()
            if top > FLAT and bottom < height and (part := _slice(vertices, FLAT, height)):
                peak = _slice(vertices, top - 0.01, top) if top < HIGHEST_RAMP else None
                yield part[0], peak is not None and peak[1] < 0.8 * part[1]

    def distances(self, points: Array, most: float) -> Array:
        """The distance from each point to a solid, up to `most`, or a little less by an edge."""
        found = np.full(len(points), most)
        low, high = points.min(axis=0) - most, points.max(axis=0) + most
        for number, vertices in enumerate(self._hulls):
            start, end = vertices.min(axis=0), vertices.max(axis=0)
            if (start > high).any() or (end < low).any():
                continue
            near = np.flatnonzero(((points > start - most) & (points < end + most)).all(axis=1))
            if number not in self._planes:
                self._planes[number] = ConvexHull(vertices).equations
            planes, own = self._planes[number], points[near]
            beyond_faces = (planes[:, :3] @ own.T + planes[:, 3:]).max(axis=0)
            beyond_box = np.maximum(start - own, own - end).max(axis=1)
            found[near] = np.minimum(found[near], np.maximum(beyond_faces, beyond_box))
        return found
