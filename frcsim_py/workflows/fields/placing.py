"""Where the CAD's frame lies on the field: from AdvantageScope's config.json, or from the tags."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat
from trimesh.transformations import euler_matrix, quaternion_matrix, translation_matrix

from frcsim_py.errors import InputError
from frcsim_py.robot import asset
from frcsim_py.workflows.fields.cad import Part
from frcsim_py.workflows.fields.surface import Surface
from frcsim_py.world.checks import Array

UNITS = (1.0, 0.001, 0.01, 0.0254, 0.3048)  # m: glTF's is the metre, but not every exporter's
USUAL_LENGTH = 1.3  # of a model, as a share of the field's: it includes the drivers' places
SPACING, FURTHEST = 0.03, 0.5  # m, between points on the surfaces; any more counts as this
TIE = 0.02  # m: placings whose tags fit within this of the best are told apart by colour
MISFIT = 0.15  # m from the tags to the model, on average
ON_SURFACE = 0.03  # m
CARPET_THICKNESS = 0.05  # m, at the most


class GamePiece(BaseModel):
    staged: list[str] = Field([], alias="stagedObjects")


class FieldConfig(asset.Config):
    """AdvantageScope measures from the field's centre, with +x towards blue.

    Assets from before its 2026 release name no coordinate system, and have +x towards red.
    """

    system: str | None = Field(None, alias="coordinateSystem")
    stations: list[tuple[FiniteFloat, FiniteFloat]] = Field([], alias="driverStations")
    pieces: list[GamePiece] = Field([], alias="gamePieces")

    def to_corner(self, size: tuple[float, float]) -> Array:
        turn = euler_matrix(0, 0, math.pi * (self.system is not None))
        return np.asarray(translation_matrix((size[0] / 2, size[1] / 2, 0)) @ turn)


def _bounds(parts: Sequence[Part]) -> Array:
    corners = np.concatenate([part.bounds for part in parts])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _upright(parts: Sequence[Part], size: tuple[float, float]) -> Array:
    """The matrix that puts the model in metres, with z up and the carpet's top at 0.

    Up is the shortest side, since a field is less tall than it is wide.
    """
    low, high = _bounds(parts)
    longest, up = max((high - low).max(), 1e-9), int((high - low).argmin())
    unit = min(UNITS, key=lambda each: abs(math.log(each * longest / size[0] / USUAL_LENGTH)))
    sign = 1 if high[up] > -low[up] else -1
    turns = ((0, -sign * math.pi / 2), (sign * math.pi / 2, 0), ((sign < 0) * math.pi, 0))
    matrix = euler_matrix(*turns[up], 0) @ np.diag([unit, unit, unit, 1])
    for part in parts:
        extent = np.sort(part.bounds[1] - part.bounds[0]) * unit
        if extent[0] < CARPET_THICKNESS and extent[1] * extent[2] > size[0] * size[1] / 3:
            matrix[2, 3] = -part.moved(matrix).bounds[1, 2]
    return np.asarray(matrix)


def _guesses(parts: Sequence[Part], size: tuple[float, float]) -> Iterator[Array]:
    """Each quarter turn, with the CAD's origin at the centre, at a corner, or far away."""
    low, high = _bounds(parts)
    center = translation_matrix((size[0] / 2, size[1] / 2, 0))
    middle = translation_matrix((low + high) * (-0.5, -0.5, 0))
    corners = itertools.product((0, size[0]), (0, size[1]), [0])
    shifts = [(center, np.eye(4)), *((translation_matrix(each), np.eye(4)) for each in corners)]
    for (after, before), quarter in itertools.product([*shifts, (center, middle)], range(4)):
        yield after @ euler_matrix(0, 0, quarter * math.pi / 2) @ before


def _blueness_towards_red(parts: Sequence[Part], matrix: Array, length: float) -> float:
    """Negative when the blue parts are at blue's end, and the red ones at red's."""
    total = 0.0
    for part in parts:
        red, green, blue, _ = part.mesh.color
        side = (blue > 2 * red + 40) - (red > 2 * max(green, blue) + 40)
        x = matrix[0] @ (*part.bounds.mean(axis=0), 1)
        total += side * (x - length / 2) * part.span
    return total


def place_on_field(
    parts: Sequence[Part],
    size: tuple[float, float],
    tags: Array,
    config: FieldConfig | None,
    path: Path,
    say: Callable[[str], object],
) -> list[Part]:
    """The parts in the field's frame. `tags` are their centres, which should lie on surfaces."""
    upright = _upright(parts, size)
    parts = [part.moved(upright) for part in parts]
    surface = Surface(parts, SPACING)

    def distances(matrix: Array) -> Array:
        inverse = np.linalg.inv(matrix)
        return surface.distances(tags @ inverse[:3, :3].T + inverse[:3, 3], FURTHEST)

    def misfit(matrix: Array) -> float:
        return float(distances(matrix).sum()) / max(len(tags), 1)

    guesses = [(misfit(matrix), matrix) for matrix in _guesses(parts, size)]
    best = min(fit for fit, _ in guesses)
    good = [matrix for fit, matrix in guesses if fit <= best + TIE]
    # Both ways round may fit, if the field is the same when it is turned.
    chosen = next((m for m in good if _blueness_towards_red(parts, m, size[0]) < 0), good[0])
    if config is not None:
        position, orientation = asset.placement(config)
        stated = (
            config.to_corner(size) @ translation_matrix(position) @ quaternion_matrix(orientation)
        )
        if misfit(stated := stated @ np.linalg.inv(upright)) <= best + TIE:
            chosen = stated
        elif best <= MISFIT:
            say("warning: The tags don't fit where config.json puts the model, so they placed it.")
    if (fit := misfit(chosen)) > MISFIT:
        cause = f"However it is turned, the tags are {fit:.2f} m or more from it on average."
        cure = "Give the model and the tags of the same season's whole field."
        raise InputError("field.misfit", str(path), cause, cure)
    on_model = np.count_nonzero(distances(chosen) < ON_SURFACE)
    say(f"{on_model} of the {len(tags)} tags lie on the model's surfaces.")
    return [part.moved(chosen) for part in parts]
