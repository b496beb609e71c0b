"""Finding ways round the field's solids, for the built-in robots. The floor is a grid of cells."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from frcsim_py.field.field import Field
from frcsim_py.field.outlines import distances_to
from frcsim_py.session.solids import Solids
from frcsim_py.world.checks import Array

CELL = 0.15  # m, unless the field would then have too many
MOST_CELLS = 8000
ROOMY = 0.45  # m beside a robot, beyond which a solid makes no difference to a route
BLOCKED = 60.0  # times the cost of a clear cell; it is finite, so there is always a way out
RAMP = 0.8  # more cost, for crossing one slowly
NEIGHBORS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
Point = tuple[float, float]
Circle = tuple[Point, float]  # its middle and its radius
Cells = NDArray[np.intp]
Mask = NDArray[np.bool_]  # says yes or no of each cell


class RoutesFrom:
    """The cheapest route from one place to every cell."""

    def __init__(self, routes: "Routes", costs: Array, before: NDArray[np.int32]) -> None:
        self.costs = costs  # of each cell, in metres of clear floor
        self._routes, self._before = routes, before

    def route_to(self, cell: int) -> list[Point]:
        cells = [cell]
        while (cell := self._before.item(cell)) >= 0:
            cells.append(cell)
        return [(x, y) for x, y in self._routes.points[cells[::-1]].tolist()]


class Routes:
    def __init__(self, field: Field, half_width: float, height: float) -> None:
        """The routes are for a robot of this size, in metres."""
        self.solids, self.half_width = Solids(field), half_width
        size = np.array(field.file.size)
        self.cell = max(CELL, math.sqrt(size.prod() / MOST_CELLS))
        along, across = (np.arange(self.cell / 2, max(end, 0.3), self.cell) for end in size)
        self.shape = (len(along), len(across))
        self.points = points = np.stack(np.meshgrid(along, across, indexing="ij"), 2).reshape(-1, 2)
        far = half_width + ROOMY + self.cell
        to_edge = np.minimum(points, size - points).min(axis=1)
        # From each cell's middle to the nearest solid, in metres.
        self.clearance = np.minimum(far, np.inf if field.file.boundary == "none" else to_edge)
        self.clearance = self.clearance * np.ones(len(points))
        self.is_ramp = np.zeros(len(points), bool)  # for a robot whose centre is there
        for outline, is_ramp in self.solids.outlines(height):
            low, high = outline.min(axis=0) - far, outline.max(axis=0) + far
            near = np.flatnonzero(((points > low) & (points < high)).all(axis=1))
            distances = distances_to(outline, points[near])
            if is_ramp:
                self.is_ramp[near] |= distances < half_width + self.cell
            else:
                self.clearance[near] = np.minimum(self.clearance[near], distances)
        # Only the largest open part counts, since the others are walled off from it.
        parts = ndimage.label((self.clearance > half_width).reshape(self.shape))[0].ravel()
        self.is_clear = parts == 1 + np.bincount(parts, minlength=2)[1:].argmax()
        tightness = np.clip(1 - (self.clearance - half_width) / ROOMY, 0, 1)
        self._costs = np.where(self.is_clear, 1 + 2 * tightness**2 + RAMP * self.is_ramp, BLOCKED)
        self._slopes = np.stack(np.gradient(self.clearance.reshape(self.shape), self.cell), 2)
        self._slopes = self._slopes.reshape(-1, 2)
        self._graph = self._join_neighbors()
        self._lengths = self._graph.data.copy()

    def _join_neighbors(self) -> csr_array:
        places = np.indices(self.shape).reshape(2, -1).T
        ends = places[:, None] + NEIGHBORS
        starts, ways = np.nonzero(((ends >= 0) & (ends < self.shape)).all(axis=2))
        others = np.ravel_multi_index(tuple(ends[starts, ways].T), self.shape)
        lengths = self.cell * np.hypot(*np.transpose(NEIGHBORS))[ways]
        return csr_array((lengths, (starts.astype(np.int32), others.astype(np.int32))))

    def cell_of(self, place: Point) -> int:
        rows, columns = self.shape
        row = min(max(int(place[0] / self.cell), 0), rows - 1)
        return row * columns + min(max(int(place[1] / self.cell), 0), columns - 1)

    def cells_of(self, places: Array) -> Cells:
        rows, columns = np.clip((places / self.cell).astype(int), 0, np.array(self.shape) - 1).T
        return np.array(rows * self.shape[1] + columns)

    def nearest_solid(self, place: Point) -> tuple[float, float, float]:
        """The distance to it, and the x and y of the way out, which are small between two."""
        cell = self.cell_of(place)
        (x, y), (out_x, out_y) = self.points[cell].tolist(), self._slopes[cell].tolist()
        offset = out_x * (place[0] - x) + out_y * (place[1] - y)
        return self.clearance.item(cell) + offset, out_x, out_y

    def search_from(
        self, start: Point, avoided: Iterable[Circle] = (), extra_costs: Array | float = 0.0
    ) -> RoutesFrom:
        """Find a route to every cell, keeping out of each circle in `avoided` where it can.

        A cell with an extra cost may be passed through, but is no place to go to.
        """
        costs = self._costs + extra_costs
        grid, points = costs.reshape(self.shape), self.points.reshape(*self.shape, 2)
        for place, radius in avoided:
            window = tuple(
                slice(
                    max(0, int((at - radius) / self.cell)),
                    max(0, int((at + radius) / self.cell) + 1),
                )
                for at in place
            )
            depth = 1 - np.linalg.norm(points[window] - place, axis=2) / radius
            grid[window] += BLOCKED / 2 * np.maximum(depth, 0)
        self._graph.data = self._lengths * costs[self._graph.indices]
        totals, before = dijkstra(
            self._graph, indices=[self.cell_of(start)], return_predecessors=True
        )
        return RoutesFrom(self, np.where(extra_costs, np.inf, totals[0]), before[0])
