"""The page that draws both paths over the field."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from frcsim_py import files
from frcsim_py.workflows import pages
from frcsim_py.workflows.calibration.comparing import report
from frcsim_py.workflows.calibration.comparing.comparison import Comparison, Stretch
from frcsim_py.workflows.calibration.comparing.scene import Scene
from frcsim_py.workflows.field_picture import field_drawing, svg_points, view_box
from frcsim_py.world.checks import Array

PAGE = files.OutputKind("page of compare's", rb'<!doctype html>.{0,200}content="frcsim compare"')
SMALLEST_VIEW, MARGIN = 2.0, 0.7  # m
MOST_PICTURES = 60
MOST_POINTS = 100  # in a path


def _points(path: Array) -> str:
    return svg_points([*path[:: len(path) // MOST_POINTS + 1], path[-1]])


def _drawing(stretch: Stretch, scene: Scene) -> dict[str, Any]:
    paths = {"real": stretch.truth.path, "simulated": stretch.simulated}
    paths = {name: np.array([scene.origin.planar(row) for row in p]) for name, p in paths.items()}
    return {
        "paths": {name: _points(path) for name, path in paths.items()},
        "ends": {name: (*p[-1, :2], math.degrees(p[-1, 2])) for name, p in paths.items()},
        "start": paths["real"][0],
        "parting": None if stretch.parting is None else paths["real"][stretch.parting],
        "points": (points := np.vstack(list(paths.values()))[:, :2]),
        "view": view_box(points, MARGIN, SMALLEST_VIEW),
    }


def write_page(comparison: Comparison, scene: Scene, path: Path) -> None:
    document, (length, width) = report.as_document(comparison), scene.scenery["size"]
    drawings = [_drawing(stretch, scene) for stretch in comparison.stretches]
    everything = np.vstack([(0, 0), (length, width), *(each["points"] for each in drawings)])
    text = pages.render(
        "calibration/comparing/page.html",
        name=Path(comparison.log.file).name,
        findings=list(report.findings(document)),
        method=list(report.method(document)),
        warnings=document["warnings"],
        headings=report.HEADINGS,
        rows=[report.cells_of(row) for row in document["stretches"]],
        drawings=drawings,
        most_pictures=MOST_PICTURES,
        whole_view=view_box(everything, MARGIN, SMALLEST_VIEW, length / width),
        field=field_drawing(scene.scenery, []),
        size=scene.scenery["robots"][0]["size"],
    )
    PAGE.write(path, text.encode(errors="replace"))
