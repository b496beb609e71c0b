"""The field from above, as the reports of `trials` and `compare` draw it in SVG."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from frcsim_py.physics.algebra import add, rotate
from frcsim_py.world.checks import Array

ASPECT = 1.3  # of a picture of the field
FLAT = 0.02  # m: anything lower is paint


def svg_points(points: Iterable[Sequence[float]]) -> str:
    """SVG's y points down the page, and the field's up it."""
    return " ".join(f"{x:.3f},{-y:.3f}" for x, y, *_ in points)


def _corners(solid: dict[str, Any]) -> Any:
    points = solid["points"]
    if "size" in solid:
        points = list(itertools.product(*((-side / 2, side / 2) for side in solid["size"])))
    elif not points:
        radius, angles = solid["radius"], np.linspace(0, math.tau, 16, endpoint=False)
        half = solid.get("length", 2 * radius) / 2
        points = [
            (radius * math.cos(a), radius * math.sin(a), z) for a in angles for z in (-half, half)
        ]
    return np.array([add(solid["position"], rotate(solid["orientation"], p)) for p in points])


def field_drawing(scenery: dict[str, Any], pieces: Sequence[Sequence[float]]) -> dict[str, Any]:
    """The field's outlines, for the macro `field` in trials/plots.html."""
    (length, width), height = scenery["size"], scenery["robots"][0]["size"][2]
    solids = []
    for corners in sorted(map(_corners, scenery["solids"]), key=lambda each: each[:, 2].max()):
        low, high = corners[:, 2].min(), corners[:, 2].max()
        kind = "overhead" if low > height else "paint" if high < FLAT else "solid"
        kind = "ramp" if kind == "solid" and high < 0.2 else kind
        outline = corners[ConvexHull(corners[:, :2], qhull_options="QJ").vertices]
        solids.append((kind, svg_points(outline)))
    return {"length": length, "width": width, "solids": solids, "pieces": pieces}


def view_box(points: Array, margin: float, smallest: float, aspect: float = ASPECT) -> list[float]:
    """The left, top, width and height of a view of these points, at least `smallest` m tall."""
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    tall = max(smallest, (high - low)[1], (high - low)[0] / aspect)
    (x, y), wide = (low + high) / 2, tall * aspect
    return [x - wide / 2, -y - tall / 2, wide, tall]
