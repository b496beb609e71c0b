"""The shapes that can collide, each in its own frame."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from frcsim_py.errors import InputError
from frcsim_py.physics.algebra import Vector
from frcsim_py.physics.collision.support import MOST_VERTICES
from frcsim_py.physics.scene import BOX, CYLINDER, HULL, PLANE, SPHERE, Scene
from frcsim_py.world import checks
from frcsim_py.world.arithmetic import matmul, square, total
from frcsim_py.world.checks import Array
from frcsim_py.world.polyhedra import HALF_WIDTH, add_polyhedron, add_stave, add_wedge_faces

CUBE = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
THIN = 1e-5  # m: the least radius or thickness, since a face or an edge must have some size
LEAST_WALL = 5e-4  # m: contacts may overlap by 0.2 mm


def _hole(inner_radius: float, radius: float, name: str) -> float:
    place = f"{name}.inner_radius"
    if checks.positive(inner_radius, place) > radius - LEAST_WALL:
        cause = f"It is {inner_radius:g} m, which leaves no wall inside a radius of {radius:g} m."
        raise InputError("value.out-of-range", place, cause, "Leave at least 0.5 mm.")
    return float(inner_radius)


def _store_wall(
    scene: Scene, length: float, outside: tuple[float, float], inside: tuple[float, float]
) -> dict[str, Any]:
    """A tube or cone, from its radii at −z and at +z."""
    half = length / 2
    outline = [(inside[0], -half), (outside[0], -half), (outside[1], half), (inside[1], half)]
    fields = {
        "kind": CYLINDER,
        "size": (outside[0], outside[0], half),
        "narrowing": outside[0] - outside[1],
        **add_wedge_faces(scene, outline),
    }
    if inside[0] > 0:
        fields |= {"bore": inside[0], "top_bore": inside[1], "stave": add_stave(scene, outline)}
    return fields


@dataclass(frozen=True)
class Sphere:
    radius: float

    def inertia(self, mass: float) -> Array:
        """The principal moments of the solid shape."""
        return np.full(3, 0.4 * mass * square(self.radius))

    def store(self, scene: Scene) -> dict[str, Any]:
        return {"kind": SPHERE, "radius": checks.positive(self.radius, "Sphere.radius")}


@dataclass(frozen=True)
class Box:
    size: ArrayLike  # whole lengths along x, y and z

    def inertia(self, mass: float) -> Array:
        """The principal moments of the solid shape."""
        squares = square(np.array(self.size, dtype=float))
        return np.array(mass * (squares.sum() - squares) / 12)

    def store(self, scene: Scene) -> dict[str, Any]:
        size = [
            checks.positive(length, "Box.size") for length in checks.vector(self.size, "Box.size")
        ]
        normals = np.vstack([np.eye(3)[::-1], -np.eye(3)])
        return {"kind": BOX, **add_polyhedron(scene, CUBE * size / 2, normals)}


@dataclass(frozen=True)
class Cylinder:
    """Its axis is z."""

    radius: float
    length: float

    def inertia(self, mass: float) -> Array:
        """The principal moments of the solid shape."""
        across = mass * (3 * square(self.radius) + square(self.length)) / 12
        return np.array([across, across, mass * square(self.radius) / 2])

    def store(self, scene: Scene) -> dict[str, Any]:
        radius = checks.positive(self.radius, "Cylinder.radius")
        length = checks.positive(self.length, "Cylinder.length")
        return {"kind": CYLINDER, "size": (radius, radius, length / 2)}


@dataclass(frozen=True)
class Tube:
    """A cylinder with a hole along its axis, which is z."""

    radius: float
    inner_radius: float
    length: float

    def inertia(self, mass: float) -> Array:
        """The principal moments of its wall."""
        squares = square(self.radius) + square(self.inner_radius)
        across = mass * (3 * squares + square(self.length)) / 12
        return np.array([across, across, mass * squares / 2])

    def store(self, scene: Scene) -> dict[str, Any]:
        radius = checks.positive(self.radius, "Tube.radius")
        bore = _hole(self.inner_radius, radius, "Tube")
        length = checks.positive(self.length, "Tube.length")
        return _store_wall(scene, length, (radius, radius), (bore, bore))


@dataclass(frozen=True)
class Ring:
    """A torus about z. `radius` is to its outside, and `inner_radius` is its hole's."""

    radius: float
    inner_radius: float

    @property
    def _radii(self) -> tuple[float, float]:
        """The radius of its middle circle, and that of its cross-section."""
        return (self.radius + self.inner_radius) / 2, (self.radius - self.inner_radius) / 2

    def inertia(self, mass: float) -> Array:
        """The principal moments of the solid shape."""
        middle, section = self._radii
        across = mass * (square(middle) / 2 + 5 * square(section) / 8)
        return np.array([across, across, mass * (square(middle) + 3 * square(section) / 4)])

    def store(self, scene: Scene) -> dict[str, Any]:
        bore = _hole(self.inner_radius, checks.positive(self.radius, "Ring.radius"), "Ring")
        middle, section = self._radii
        rounded = {"kind": CYLINDER, "rounding": section - THIN}
        stave = scene.staves.append(  # a rod along y
            size=(THIN, THIN, middle * HALF_WIDTH),
            offset=(middle, 0.0, 0.0),
            orientation=(math.sqrt(0.5), math.sqrt(0.5), 0.0, 0.0),
            **rounded,
        )
        far, near = section, section * (math.sqrt(2) - 1)
        octagon = [(far, -near), (far, near), (near, far), (-near, far)]
        octagon += [(-r, -z) for r, z in octagon]
        return {
            "size": (middle, middle, THIN),
            "bore": bore,
            "top_bore": bore,
            "stave": stave,
            **rounded,
            **add_wedge_faces(scene, [(middle + r, z) for r, z in octagon]),
        }


@dataclass(frozen=True)
class Cone:
    """Its base is at −length/2 along z. With an `inner_radius` there, it has an even wall."""

    radius: float
    length: float
    top_radius: float = 0.0
    inner_radius: float = 0.0

    @property
    def _outside(self) -> tuple[float, float]:
        return self.radius, max(self.top_radius, 2 * THIN)

    @property
    def _inside(self) -> tuple[float, float]:
        """Where the top is no wider than the wall, the hole ends in a point there."""
        top = max(self.top_radius - (self.radius - self.inner_radius), THIN)
        return (self.inner_radius, top) if self.inner_radius else (0.0, 0.0)

    def _moments(self) -> tuple[float, float, float]:
        """The means of z, z² and r² over its wall. Three Gauss points are exact for these."""
        shares = 0.5 + 0.5 * math.sqrt(0.6) * np.array([-1.0, 0.0, 1.0])
        outer, inner = (a + (b - a) * shares for a, b in (self._outside, self._inside))
        areas, z = (square(outer) - square(inner)) * (5, 8, 5), (shares - 0.5) * self.length
        means = np.average(
            [z, square(z), (square(outer) + square(inner)) / 2], axis=1, weights=areas
        )
        return float(means[0]), float(means[1]), float(means[2])

    @property
    def center_of_mass(self) -> Vector:
        return (0.0, 0.0, self._moments()[0])

    def inertia(self, mass: float) -> Array:
        """The principal moments about its centre of mass."""
        z, z_squared, r_squared = self._moments()
        across = r_squared / 2 + z_squared - square(z)
        return np.array([mass * across, mass * across, mass * r_squared])

    def store(self, scene: Scene) -> dict[str, Any]:
        radius = checks.positive(self.radius, "Cone.radius")
        length = checks.positive(self.length, "Cone.length")
        if max(checks.not_negative(self.top_radius, "Cone.top_radius"), 2 * THIN) > radius:
            cure = "Give the wide end as the radius, and turn it over."
            raise InputError("value.reversed", "Cone.top_radius", "It is the wider end.", cure)
        if checks.not_negative(self.inner_radius, "Cone.inner_radius"):
            _hole(self.inner_radius, radius, "Cone")
        return _store_wall(scene, length, self._outside, self._inside)


@dataclass(frozen=True)
class Hull:
    """The convex hull of some points."""

    points: ArrayLike

    def inertia(self, mass: float) -> Array:
        """The solid shape's tensor about its centroid, summed over tetrahedra."""
        from scipy.spatial import ConvexHull

        points = np.array(self.points, dtype=float)
        points -= points.mean(axis=0)
        corners = points[ConvexHull(points).simplices]  # the fourth of each is the origin
        shares = np.abs((corners[:, 0] * np.cross(corners[:, 1], corners[:, 2])).sum(axis=1))
        shares, sums = shares / shares.sum(), corners.sum(axis=1)
        centroid = matmul(shares, sums) / 4
        spread = (
            total(matmul(each.T * shares, each) for each in (*corners.swapaxes(0, 1), sums)) / 20
        )
        spread -= np.outer(centroid, centroid)
        return np.array(mass * (np.trace(spread) * np.eye(3) - spread))

    def store(self, scene: Scene) -> dict[str, Any]:
        from scipy.spatial import ConvexHull, QhullError

        points = checks.numbers(self.points, (-1, 3), "Hull.points")
        try:
            hull = ConvexHull(points)
        except (QhullError, ValueError):
            cure = "Give at least four points that aren't in one plane."
            raise InputError("shape.flat", "Hull.points", "They hold no volume.", cure) from None
        if len(hull.vertices) > MOST_VERTICES:
            cause = f"The hull has {len(hull.vertices)} corners; the limit is {MOST_VERTICES}."
            raise InputError("limit.hull", "Hull.points", cause, "Simplify it.")
        normals = hull.equations[:, :3]  # one for each triangle, so a flat face has several
        _, distinct = np.unique(normals.round(9) + 0.0, axis=0, return_index=True)
        return {"kind": HULL, **add_polyhedron(scene, points[hull.vertices], normals[distinct])}


@dataclass(frozen=True)
class Plane:
    """Everything below z = 0. Only the ground can have one."""

    def store(self, scene: Scene) -> dict[str, Any]:
        return {"kind": PLANE}


Solid = Sphere | Box | Cylinder | Tube | Ring | Cone | Hull
Geometry = Solid | Plane


def middle_of(shape: Solid, offset: Vector) -> Vector:
    """Where a piece's shape is, from its centre of mass. A hull's points are given about that."""
    x, y, z = offset
    return (x, y, z - shape.center_of_mass[2]) if isinstance(shape, Cone) else offset
