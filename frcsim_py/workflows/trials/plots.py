"""The shapes in the report's pictures, which plots.html draws. Their y points down the page."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from frcsim_py.field.origin import Origin
from frcsim_py.workflows.field_picture import svg_points, view_box
from frcsim_py.workflows.trials import wording
from frcsim_py.workflows.trials.analysis import Row

SMALLEST_VIEW, MARGIN = 4.0, 0.9  # m
MOST_PATHS = 150  # in one picture: more would only make the file large
MOST_BARS = 16


def _kind(row: Row) -> str:
    return "failed" if row["failures"] else str(row["alliance"])


def _tip(row: Row) -> str:
    return f"{wording.trial_name(row)}: {'; '.join(row['failures']) or 'passed'}"


def _line(row: Row, kind: str) -> Row:
    pose = None if row["error"] else row["pose"]
    end = pose and (pose["x"], -pose["y"], -math.degrees(pose["yaw"]))
    return {"kind": kind, "points": svg_points(row["path"]), "tip": _tip(row), "end": end}


def _from_the_corner(row: Row, origin: Origin) -> Row:
    """Blue is on the left of every picture, whatever the origin."""
    row = row | {"path": [origin.xy(point) for point in row["path"]]}
    if "pose" in row:
        keys = ("x", "y", "yaw")
        row["pose"] = dict(
            zip(keys, origin.planar([row["pose"][key] for key in keys]), strict=True)
        )
    return row


def paths(rows: Sequence[Row], origin: Origin) -> Row | None:
    """One alliance's paths, on the part of the field that they cover. The nominal comes first."""
    nominal, *varied = (_from_the_corner(row, origin) for row in rows[: MOST_PATHS + 1])
    shown = sorted(varied, key=lambda row: bool(row["failures"]))
    points = np.array([point for row in (nominal, *shown) for point in row["path"]])
    if not points.size:
        return None
    return {
        "box": view_box(points, MARGIN, SMALLEST_VIEW),
        "lines": [*(_line(row, _kind(row)) for row in shown), _line(nominal, "nominal")],
        "starts": nominal["path"][:1],
    }


def _round_up(number: float) -> float:
    power = 10.0 ** math.floor(math.log10(number))
    return next(step * power for step in (1, 1.5, 2, 3, 5, 7.5, 10) if step * power >= number)


def _length(metres: float) -> str:
    return f"{metres:g} m" if metres >= 1 else f"{metres * 100:g} cm"


def end_positions(rows: Sequence[Row], limit: float) -> Row:
    """Each end, seen from the nominal one. The dashed circle is the limit."""
    rows = [row for row in rows if row["offset"] is not None]
    reach = _round_up(max([0.01, *(1.05 * abs(part) for row in rows for part in row["offset"])]))
    scale = 100 / reach
    dots = [
        (_kind(row), scale * row["offset"][0], -scale * row["offset"][1], _tip(row))
        for row in sorted(rows, key=lambda row: bool(row["failures"]))
    ]
    return {"dots": dots, "limit": limit * scale, "reach": _length(reach)}


def scores(rows: Sequence[Row]) -> Row:
    """A histogram, stacked by alliance and by whether the trial passed."""
    rows = [row for row in rows if "score" in row]
    low, high = (pick((row["score"] for row in rows), default=0) for pick in (min, max))
    low, high = max(min(low, 0), low - 1), high + 1
    step = math.ceil((high - low + 1) / MOST_BARS)
    counts = Counter(((row["score"] - low) // step, _kind(row)) for row in rows)
    totals = Counter((row["score"] - low) // step for row in rows)
    bars, tallest = (high - low) // step + 1, max(totals.values(), default=1)
    pitch, blocks, labels = 280 / bars, [], []
    width = min(pitch - 3, 40)
    for bar in range(bars):
        middle, top = pitch * (bar + 0.5), 200.0
        for kind in ("blue", "red", "failed"):
            if height := 180 * counts[bar, kind] / tallest:
                top -= height
                blocks.append((kind, middle - width / 2, top, height))
        if totals[bar]:
            labels.append((middle, top - 5, f"{totals[bar]}×"))
        if bar % math.ceil(bars / 10) == 0:
            labels.append((middle, 215, str(low + bar * step)))
    return {"bars": blocks, "width": width, "labels": labels}
