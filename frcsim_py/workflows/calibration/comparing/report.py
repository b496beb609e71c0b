"""A comparison as a JSON document, and as text."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from frcsim_py.workflows.calibration import collisions
from frcsim_py.workflows.calibration.comparing.comparison import APART, LONG, Comparison, Stretch
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import wrap_angle

FORMAT = 1
COLLISION_RULE = (
    f"A collision is where the wheels get at least {collisions.LEAST_VOLTS:g} V more than their "
    f"speed and acceleration account for, with {collisions.MARGIN:g} s on each side."
)
HEADINGS = ("From", "For", "Distance", "Error", "Share", "Heading", "They part", "Truth", "Fitted")

Document = dict[str, Any]


def _pose(row: Array) -> dict[str, float]:
    x, y, yaw = row.tolist()
    return {"x": x, "y": y, "yaw": wrap_angle(yaw)}


def _of_stretch(stretch: Stretch) -> Document:
    run, parting = stretch.run, None
    if (index := stretch.parting) is not None:
        parting = {"time": run.start + index * run.period, **_pose(stretch.truth.path[index])}
    return {
        "start": run.start,
        "seconds": run.seconds,
        "distance": stretch.distance,
        "error": stretch.error,
        "heading_error": stretch.heading_error,
        "parting": parting,
        "real_end": _pose(stretch.truth.path[-1]),
        "simulated_end": _pose(stretch.simulated[-1]),
        "truth": stretch.truth.kind,
        "truth_source": stretch.truth.source,
        "fitted": stretch.is_fitted,
    }


def _median(rows: Sequence[Document]) -> Document | None:
    if not (long := [row for row in rows if row["distance"] > LONG]):
        return None
    return {
        "stretches": len(long),
        "error": statistics.median(row["error"] for row in long),
        "share": statistics.median(row["error"] / row["distance"] for row in long),
    }


def as_document(comparison: Comparison) -> Document:
    rows = [_of_stretch(stretch) for stretch in comparison.stretches]
    return {
        "format": FORMAT,
        "log": comparison.log.file,
        "stretches": rows,
        "median": _median(rows),
        "median_not_fitted": _median([row for row in rows if not row["fitted"]]),
        "collisions": [{"start": a, "seconds": b - a} for a, b in comparison.collisions],
        "warnings": comparison.notes,
    }


def cells_of(row: Document) -> list[str]:
    """One stretch's row of the table, with a text for each of `HEADINGS`."""
    parting = row["parting"]
    return [
        f"{row['start']:.1f} s",
        f"{row['seconds']:.1f} s",
        f"{row['distance']:.2f} m",
        f"{100 * row['error']:.1f} cm",
        f"{row['error'] / row['distance']:.1%}" if row["distance"] > LONG else "–",
        f"{math.degrees(row['heading_error']):+z.1f}°",
        "{time:.1f} s, ({x:.2f}, {y:.2f})".format(**parting) if parting else "never",
        row["truth"],
        "yes" if row["fitted"] else "no",
    ]


def _stretches(count: int) -> str:
    return f"{count} stretch{'es' * (count != 1)}"


def findings(document: Document) -> Iterator[str]:
    """The medians. One that `fit` had no hand in comes first, as it is the fair test."""
    whole, fair = document["median"], document["median_not_fitted"]
    line = "Median error over {} longer than {:g} m{}: {:.1f} cm, or {:.1%} of the distance."
    if whole is None:
        yield f"No stretch is longer than {LONG:g} m, so there is no median error."
    elif fair is None:
        yield f"Every stretch longer than {LONG:g} m was fitted. Another log gives a fairer test."
    for median, which in (
        (fair, ", not fitted"),
        (None if whole == fair else whole, ", fitted or not"),
    ):
        if median is not None:
            count = _stretches(median["stretches"])
            yield line.format(count, LONG, which, 100 * median["error"], median["share"])


def method(document: Document) -> Iterator[str]:
    """What was taken as the truth, and what was left out."""
    rows, hits = document["stretches"], document["collisions"]
    for (kind, source), count in Counter((r["truth"], r["truth_source"]) for r in rows).items():
        yield f"The truth in {_stretches(count)} is {kind}, from {source}."
    if any(row["truth"] == "odometry" for row in rows):
        yield "Odometry can't see the wheels slip, so the real error may be larger."
    yield f"The two have parted when they are {100 * APART:g} cm apart."
    seconds = sum(hit["seconds"] for hit in hits)
    yield f"Collisions left out: {len(hits)}, lasting {seconds:.1f} s. {COLLISION_RULE}"


def as_lines(document: Document) -> list[str]:
    table = [HEADINGS, *map(cells_of, document["stretches"])]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.rjust, cells, widths)) for cells in table]
    return [*lines, "", *method(document), "", *findings(document)]
