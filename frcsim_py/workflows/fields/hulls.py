"""A few hundred convex solids in place of the CAD's thousands of parts.

CoACD cuts each hollow part into convex pieces. Neighbours are then joined, always the two whose
common hull strays least from the real surfaces, until few enough are left.
"""

import heapq
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import coacd
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull

from frcsim_py.physics.algebra import add, rotate
from frcsim_py.robot.cameras.lens import TAG_SIZE, Placement
from frcsim_py.workflows.fields.cad import Mesh, Part
from frcsim_py.workflows.fields.surface import Surface, scatter
from frcsim_py.world.checks import Array

SPACING = 0.01  # m between the points that stand for the real surfaces
HARMLESS = 0.015  # m: a hull that strays less is as good as the parts that it replaces
CUT_ABOVE = 0.05  # m: a part whose hull strays more is cut up
FURTHEST = 0.5  # m: any greater distance counts as this
NEIGHBORS = 0.03  # m between the boxes round two hulls that may be joined
BUMPER_HEIGHT, BUMPER_WEIGHT = 0.25, 2.0  # m; below it a fault counts this many times
DRIVABLE, WHEEL_WEIGHT = 0.7, 6.0  # or this many, on a face whose normal's z is greater
MARGIN = 0.4  # m beyond the field's edge, where goals and chutes still need their shape
OUTSIDE_WEIGHT = 0.5  # of a fault there
SLACK = 0.01  # m that a piece may stand out of a larger one, and yet be left out
TAG_SKIN, TAG_ROOM = 0.003, 0.08  # m in front of a tag, between which no solid should be
THICKEST_COVER, THINNEST = 0.05, 0.004  # m
MOST_CORNERS, CORNER_ERROR = 20, 0.004  # m that leaving out corners may shave off
FEWEST_PROBES, MOST_PROBES, PROBE_SPACING = 60, 1500, 0.05  # on a hull; m


def _thickened(points: Array) -> Array:
    """A sheet or wire has no volume, and so no hull."""
    centered = points - points.mean(axis=0)
    for axis in np.linalg.eigh(centered.T @ centered)[1].T:
        if (missing := THINNEST - np.ptp(points @ axis)) > THINNEST / 2:
            points = np.concatenate([points - missing / 2 * axis, points + missing / 2 * axis])
    return points


def main_corners(points: Array, most: int) -> Array:
    """At most this many points whose hull is nearly that of them all.

    It begins with a few, and keeps adding the one that is furthest outside.
    """
    points = _thickened(points)
    points = points[ConvexHull(points, qhull_options="QJ").vertices]
    centered = points - points.mean(axis=0)
    along = centered @ np.linalg.eigh(centered.T @ centered)[1]
    chosen = {*along.argmin(axis=0), *along.argmax(axis=0)}
    while len(chosen) < most:
        planes = ConvexHull(_thickened(points[sorted(chosen)]), qhull_options="QJ").equations
        outside = (points @ planes[:, :3].T + planes[:, 3]).max(axis=1)
        if outside.max() < CORNER_ERROR or outside.argmax() in chosen:
            break
        chosen.add(outside.argmax())
    return _thickened(points[sorted(chosen)])


@dataclass(eq=False)
class Hull:
    name: str  # of the largest part in it
    points: Array

    def __post_init__(self) -> None:
        self.shape = ConvexHull(self.points, qhull_options="QJ")
        self.triangles = self.points[self.shape.simplices]
        self.points = self.points[self.shape.vertices]

    @cached_property
    def bounds(self) -> Array:
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])

    def probes(self) -> tuple[Array, Array]:
        """Points on it, and the z of its outward normal at each."""
        a, b, c = self.triangles.transpose(1, 0, 2)
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
        count = np.clip(areas.sum() / PROBE_SPACING**2, FEWEST_PROBES, MOST_PROBES)
        points, faces = scatter(self.triangles, areas, int(count))
        return points, self.shape.equations[faces, 2]

    def depths(self, points: Array) -> Array:
        """How far inside it each is."""
        planes = self.shape.equations
        return np.asarray(-(points @ planes[:, :3].T + planes[:, 3]).max(axis=1))

    def joined(self, other: "Hull") -> "Hull":
        name = max(self, other, key=lambda each: each.shape.area).name
        return Hull(name, np.concatenate([self.points, other.points]))


class RealField:
    """How far a hull strays from the real field, where robots and pieces can get to it."""

    def __init__(
        self, parts: Sequence[Part], size: tuple[float, float], tags: Sequence[Placement]
    ) -> None:
        self.surface, self.half = Surface(parts, SPACING), np.array(size) / 2
        corners = itertools.product([0.0], *[(-TAG_SIZE / 2, TAG_SIZE / 2)] * 2)
        pairs = list(itertools.product(tags, [(0.0, 0.0, 0.0), *corners]))
        spots = [add(at, rotate(turn, (x, y, z))) for (at, turn), (x, y, z) in pairs]
        normals = [rotate(turn, (1.0, 0.0, 0.0)) for (_, turn), _ in pairs]
        self.spots, self.normals = np.reshape(spots, (-1, 3)), np.reshape(normals, (-1, 3))

    def distances(self, hull: Hull) -> tuple[Array, Array, Array]:
        """Points on it, how far each is from any real surface or the floor, and its weight."""
        probes, ups = hull.probes()
        is_near = (np.abs(probes[:, :2] - self.half) < self.half + MARGIN).all(axis=1)
        probes, ups, heights = probes[is_near], ups[is_near], probes[is_near, 2]
        low_weights = np.where(ups > DRIVABLE, WHEEL_WEIGHT, BUMPER_WEIGHT)
        weights = np.where(heights < BUMPER_HEIGHT, low_weights, 1.0)
        weights[~self.is_in_field(probes)] = OUTSIDE_WEIGHT
        return probes, np.minimum(self.surface.distances(probes, FURTHEST), heights), weights

    def is_in_field(self, points: Array) -> NDArray[np.bool_]:
        return np.asarray((np.abs(points[:, :2] - self.half) < self.half).all(axis=1))

    def strays(self, hull: Hull) -> float:
        """The hull's greatest weighted distance. Hiding a tag counts as the worst of all."""
        if self.covers(hull).any():
            return FURTHEST
        _, distances, weights = self.distances(hull)
        return float((distances * weights).max(initial=0.0))

    def covers(self, hull: Hull) -> Array:
        """How far in front of each tag's middle and corners the hull ends; 0 if it isn't there."""
        planes = hull.shape.equations
        heights = self.spots @ planes[:, :3].T + planes[:, 3]  # over each face
        slopes = self.normals @ planes[:, :3].T
        crossings = -heights / np.where(slopes == 0, 1e-12, slopes)
        enters = np.where(slopes < 0, crossings, -np.inf).max(axis=1)
        leaves = np.where(slopes >= 0, crossings, np.inf).min(axis=1)
        return np.where((enters < np.minimum(leaves, TAG_ROOM)) & (leaves > TAG_SKIN), leaves, 0.0)

    def behind_tags(self, hull: Hull) -> Hull:
        """A clear cover, or a panel that the layout sinks a tag into, is moved back behind it."""
        covers = self.covers(hull)
        if not 0 < covers.max(initial=0.0) < THICKEST_COVER:
            return hull
        return Hull(hull.name, hull.points - covers.max() * self.normals[covers.argmax()])


def _cut(mesh: Mesh, scale: float) -> list[Array]:
    """CoACD's own search and merging are turned down, since pieces are joined afterwards."""
    coacd.set_log_level("off")
    pieces = coacd.run_coacd(
        coacd.Mesh(mesh.vertices * scale, mesh.faces),
        threshold=0.8 * CUT_ABOVE,
        real_metric=True,
        merge=False,
        resolution=500,
        mcts_nodes=5,
        mcts_iterations=15,
        mcts_max_depth=1,
    )
    return [main_corners(points, 2 * MOST_CORNERS) / scale for points, _ in pieces]


def _convex_pieces(parts: Sequence[Part], real: RealField) -> Iterator[Hull]:
    @cache
    def whole(mesh: Mesh, scale: float) -> Array:
        return main_corners(mesh.vertices * scale, 2 * MOST_CORNERS) / scale

    cut = cache(_cut)
    for part in parts:
        hull = real.behind_tags(Hull(part.names[0], part.placed(whole(part.mesh, part.scale))))
        if real.strays(hull) <= CUT_ABOVE:
            yield hull
        else:
            pieces = (Hull(hull.name, part.placed(each)) for each in cut(part.mesh, part.scale))
            yield from map(real.behind_tags, pieces)


def gaps(bounds: Array, others: Array) -> Array:
    """The gap from a box to each of some others, along the axis on which it is greatest."""
    return np.asarray(np.maximum(others[:, 0] - bounds[1], bounds[0] - others[:, 1]).max(axis=1))


def _without_inner(hulls: list[Hull]) -> list[Hull]:
    """Bolts, tape and brackets lie almost within what they are fixed to."""
    hulls = sorted(hulls, key=lambda hull: -hull.shape.area)
    bounds, is_kept = np.array([hull.bounds for hull in hulls]), np.zeros(len(hulls), bool)
    for index, hull in enumerate(hulls):
        larger = np.flatnonzero(is_kept & (gaps(hull.bounds[::-1], bounds) < SLACK))
        is_kept[index] = not any(hulls[each].depths(hull.points).min() > -SLACK for each in larger)
    return list(itertools.compress(hulls, is_kept))


def _join(hulls: list[Hull], real: RealField, most: int) -> list[Hull]:
    """A joined hull is assumed to stray no less than its halves, and is measured only when that
    brings it to the top of the heap."""
    bounds = np.array([hull.bounds for hull in hulls])
    alive = dict(enumerate(hulls))
    costs: dict[int, dict[int, float]] = {index: {} for index in alive}  # of joining neighbours
    heap: list[tuple[float, float, int, int, bool]] = []

    def offer(a: int, b: int, cost: float, is_measured: bool) -> None:
        costs[a][b] = costs[b][a] = cost
        area = alive[a].shape.area + alive[b].shape.area  # of equal costs, the smallest goes first
        heapq.heappush(heap, (cost, area, a, b, is_measured))

    for a, hull in alive.items():
        for b in np.flatnonzero(gaps(hull.bounds, bounds[:a]) < NEIGHBORS).tolist():
            offer(a, b, 0.0, False)
    numbers = itertools.count(len(hulls))
    while heap and (len(alive) > most or heap[0][0] < HARMLESS):
        cost, _, a, b, is_measured = heapq.heappop(heap)
        if a not in alive or b not in alive:
            continue
        joined = alive[a].joined(alive[b])
        if not is_measured:
            offer(a, b, real.strays(joined), True)
            continue
        del alive[a], alive[b]
        alive[new := next(numbers)], costs[new] = joined, {}
        for other in sorted((costs[a].keys() | costs[b].keys()) & alive.keys()):
            offer(new, other, max(cost, *(costs[each].get(other, 0.0) for each in (a, b))), False)
    return list(alive.values())


class Solids(NamedTuple):
    hulls: list[Hull]
    usual: float  # m: within the field, 95% of their surface is this near to a real one
    worst: float  # m
    worst_place: Array


def make_solids(
    parts: Sequence[Part],
    size: tuple[float, float],
    tags: Sequence[Placement],
    most: int,
    say: Callable[[str], object],
) -> Solids:
    """There are more than `most` only if that many touch no other."""
    real = RealField(parts, size, tags)
    say(f"Cutting {len(parts)} parts into convex pieces.")
    pieces = _without_inner(list(_convex_pieces(parts, real)))
    say(f"Joining {len(pieces)} pieces into {most} solids or fewer.")
    joined = _join(pieces, real, most)
    hulls = [Hull(each.name, main_corners(each.points, MOST_CORNERS)) for each in joined]
    probes, distances, _ = map(np.concatenate, zip(*map(real.distances, hulls), strict=True))
    counted = np.flatnonzero(real.is_in_field(probes)) if real.is_in_field(probes).any() else [0]
    probes, distances = probes[counted], distances[counted]
    usual = float(np.percentile(distances, 95))
    return Solids(hulls, usual, float(distances.max()), probes[distances.argmax()])
