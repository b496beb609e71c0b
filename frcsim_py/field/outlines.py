"""Convex outlines on the floor, each an array of its corners in order."""

from typing import Protocol

import numpy as np

from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import Quaternion, Vector
from frcsim_py.world.arithmetic import lengths, matmul
from frcsim_py.world.checks import Array

UNIT_SQUARE = np.array([(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)])


def rectangle(x: float, y: float, yaw: float, length: float, width: float) -> Array:
    cos, sin = elementary.cos(yaw), elementary.sin(yaw)
    turned = matmul(UNIT_SQUARE * (length, width), [[cos, sin], [-sin, cos]])
    return np.array(np.add(turned, (x, y)))


def _edges(outline: Array) -> Array:
    return np.concatenate([outline[1:], outline[:1]]) - outline


def _normals(outline: Array) -> Array:
    edges = _edges(outline)
    return np.array(edges[:, ::-1] * (1, -1) / lengths(edges)[:, None])


def gap_between(first: Array, second: Array) -> float:
    """The widest gap along any edge's normal, in metres. It is negative if they overlap."""
    normals = np.concatenate([_normals(first), _normals(second)])
    ones, others = matmul(first, normals.T), matmul(second, normals.T)
    return float(np.maximum(ones.min(0) - others.max(0), others.min(0) - ones.max(0)).max())


def distances_to(outline: Array, points: Array) -> Array:
    """The distance from each point to the outline, which is 0 inside it."""
    edges, spokes = _edges(outline), points[:, None] - outline
    along = np.clip((spokes * edges).sum(axis=2) / (edges * edges).sum(axis=1), 0, 1)
    nearest = lengths(spokes - along[..., None] * edges).min(axis=1)
    sides = edges[:, 0] * spokes[..., 1] - edges[:, 1] * spokes[..., 0]
    return np.where((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1), 0.0, nearest)


class Footprint(Protocol):
    """What an area needs to know of a robot."""

    reach: float  # m from its centre to a corner of its bumpers

    def placement(self) -> tuple[Vector, Quaternion]: ...
    def outline(self) -> Array: ...


class Region:
    """One alliance's area."""

    def __init__(self, outline: Array) -> None:
        self.outline, normals = outline, _normals(outline)
        normals *= np.sign((normals * (outline - outline.mean(axis=0))).sum(axis=1))[:, None]
        # Each side as an outward normal and a distance: normal·x = distance.
        self._sides = np.column_stack([normals, (normals * outline).sum(axis=1)]).tolist()

    def has_part_of(self, robot: Footprint) -> bool:
        """Whether any of the bumpers is over it. Away from an edge, the centre settles that."""
        x, y, _ = robot.placement()[0]
        beyond: float = max(out_x * x + out_y * y - side for out_x, out_y, side in self._sides)
        if beyond <= 0 or beyond > robot.reach:
            return beyond <= 0
        return gap_between(robot.outline(), self.outline) <= 0
