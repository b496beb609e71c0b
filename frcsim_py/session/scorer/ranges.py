"""Where a launcher can score from, and how fast it must shoot there.

A fan of arcs is worked out by the physics' own law for the air. A place is good if the arc from it
to the goal misses every solid, and the wider it misses them the better.
"""

import math
from typing import NamedTuple

import numpy as np

from frcsim_py.field.flight import Air
from frcsim_py.physics.algebra import Vector
from frcsim_py.session.routes import Cells, Mask, Routes
from frcsim_py.world.checks import Array

ANGLES = tuple(map(math.radians, (72, 62, 50, 35, 20)))  # to choose among
MUZZLE_SPEEDS = np.linspace(1.5, 12, 43)  # m/s
STEP, STEPS = 0.02, 130  # s
DISTANCES = np.arange(0, 4.0, 0.04)  # m over the floor
NEAREST = 1.0  # m
AMPLE = 0.35  # m between a piece and the solids: more is no better
LEAST_MARGIN = 0.01  # m


class Range(NamedTuple):
    """The places from which one goal can be shot at, and the speeds that they need."""

    aim: Vector
    speeds: Array  # m/s at the muzzle for each of DISTANCES, or NaN where none will do
    cells: Cells  # that it can be shot at from
    merits: Array  # of each: the angle in radians by which a shot may be off


def _heights(air: Air, angle: float, muzzle: float) -> Array:
    """The height of each speed's arc at each distance, by the midpoint rule and with no spin."""
    velocity = MUZZLE_SPEEDS * complex(math.cos(angle), math.sin(angle))
    places = [np.full(len(velocity), 1j * muzzle)]
    for _ in range(STEPS):
        midway = velocity + STEP / 2 * (1j * air.gravity[2] - air.drag * abs(velocity) * velocity)
        velocity = velocity + STEP * (1j * air.gravity[2] - air.drag * abs(midway) * midway)
        places.append(places[-1] + STEP * midway)
    arcs = np.transpose(places)
    return np.array([np.interp(DISTANCES, arc.real, arc.imag, right=-100) for arc in arcs])


def find_range(
    routes: Routes,
    allowed: Mask,
    air: Air,
    radius: float,
    angle: float,
    muzzle: float,
    aim: Vector,
    box: tuple[Array, Array],
) -> Range:
    """`allowed` says of each cell whether to try it, and `muzzle` is the launcher's height.

    `box` has the goal's corners. What an arc would hit once it is in there doesn't matter.
    """
    heights = _heights(air, angle, muzzle)
    rows = np.arange(len(MUZZLE_SPEEDS))
    # For each distance, the arc that passes through the aim, as a fractional row.
    through = np.array([np.interp(aim[2], column, rows, np.nan, np.nan) for column in heights.T])
    speeds = np.interp(through, rows, MUZZLE_SPEEDS)
    offsets = np.array(aim[:2]) - routes.points
    steps = np.round(np.hypot(*offsets.T) / DISTANCES[1]).astype(int)
    is_spaced = ~(np.indices(routes.shape) % 2).any(axis=0).ravel()  # a quarter are enough
    in_range = (steps * DISTANCES[1] >= NEAREST) & (steps < len(DISTANCES) - 10)
    cells = np.flatnonzero(allowed & is_spaced & in_range)
    cells = cells[np.isfinite(through[steps[cells]] + through[steps[cells] + 10])]
    if not len(cells):
        return Range(aim, speeds, cells, np.zeros(0))
    steps, row = steps[cells], np.minimum(through[steps[cells]], len(rows) - 1.001)
    share = (row % 1)[:, None]
    arcs = (1 - share) * heights[row.astype(int)] + share * heights[row.astype(int) + 1]
    along = np.arange(len(DISTANCES)) / steps[:, None]  # 1 at the aim
    level = routes.points[cells, None] + along[..., None] * offsets[cells, None]
    points = np.dstack([level, arcs])
    has_entered = ((points > box[0]) & (points < box[1])).all(axis=2).cumsum(axis=1) > 0
    is_on_the_way = (along <= 1) & (DISTANCES > 0.2) & ~has_entered
    margins = np.full(arcs.shape, AMPLE)
    margins[is_on_the_way] = routes.solids.distances(points[is_on_the_way], AMPLE + radius) - radius
    margin = margins.min(axis=1)
    is_good = margin > LEAST_MARGIN
    return Range(aim, speeds, cells[is_good], (margin / (DISTANCES[steps] + 1))[is_good])
