"""Drawing a model's fitted values from their covariance."""

import contextlib
import math
import random
from pathlib import Path

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.robot.model import Model
from frcsim_py.robot.robot import Robot
from frcsim_py.robot.values import load_with, path_of, value_at
from frcsim_py.world.world import World

REPLACES = {"mass": "chassis.mass", "friction": "drive.wheel_friction"}  # variations, by keys
MOST_TRIES = 30
UNCHANGED = 1e-4  # of a value, for rounding


def fitted_keys(model: Model) -> dict[str, tuple[float, float]]:
    """The value and standard deviation of each that nobody has changed since the fit."""
    found = {}
    for table in model.fitted:
        for key, value, deviation in zip(table.keys, table.values, table.deviations, strict=True):
            now = None if (path := path_of(model, key)) is None else value_at(model, path)
            if deviation and isinstance(now, float) and math.isclose(now, value, rel_tol=UNCHANGED):
                found[key] = now, deviation
    return found


def _normal(model: Model, chance: random.Random) -> dict[str, float]:
    """A random draw for each fitted key, in standard deviations.

    With correlations Q·Λ·Qᵀ, Q·√Λ times independent draws has those correlations.
    """
    found: dict[str, float] = {}
    for table in model.fitted:
        sizes, axes = np.linalg.eigh(table.correlations)
        root = axes * np.sqrt(sizes.clip(0)) @ axes.T  # the same, whichever way the axes point
        draws = root @ [chance.gauss() for _ in table.keys]
        found |= zip(table.keys, draws.tolist(), strict=True)
    return found


def draw_fitted(
    path: Path, model: Model, most: float, seed: str
) -> tuple[dict[str, float], dict[str, float]]:
    """How many standard deviations each key is off, up to `most`; and the values that that gives.

    Values that make no robot, such as a friction below zero, are drawn again.
    """
    keys, chance = fitted_keys(model), random.Random(seed)
    for _ in range(MOST_TRIES):
        draws = _normal(model, chance)
        steps = {key: round(min(max(draws[key], -most), most), 3) for key in keys}
        values = {key: keys[key][0] + keys[key][1] * step for key, step in steps.items()}
        with contextlib.suppress(InputError):
            Robot.from_file(World(), load_with(path, values), path, (0.0, 0.0, 0.0), "robot")
            return steps, values
    return dict.fromkeys(keys, 0.0), {}
