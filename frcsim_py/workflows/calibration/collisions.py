"""When something other than its wheels was stopping the robot, judged from the log alone.

V = kS·sign(v) + kV·v + kA·a is fitted to all the wheels. A collision, or a push against a wall, is
where volts are left over in the direction in which the robot is being driven.
"""

from collections.abc import Sequence

import numpy as np

from frcsim_py.workflows.calibration import odometry
from frcsim_py.workflows.calibration.parts import DrivePart
from frcsim_py.workflows.calibration.reading.noise import Mask, spread_of
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.workflows.calibration.sampling import smoothed, widened
from frcsim_py.world.checks import Array

SMOOTHING = 0.2  # s
MARGIN = 0.2  # s on each side that go with a collision
ROLLING = 0.05  # m/s
LEAST_VOLTS = 0.7  # left over; on most drives it is a push of about 100 N
DEVIATIONS = 4.0  # of the usual volts left over, if that is more


def _terms(run: Run) -> Array:
    """For each sample and wheel: the volts, then what kS, kV and kA multiply."""
    speed = smoothed(run.speed, SMOOTHING, run.period)
    volts = smoothed(smoothed(run.volts, SMOOTHING, run.period), 2 * run.lag, run.period)
    direction = np.sign(speed) * (abs(speed) > ROLLING)
    return np.stack([volts, direction, speed, np.gradient(speed, run.period, axis=0)], axis=2)


def find_collisions(part: DrivePart, runs: Sequence[Run]) -> list[Mask]:
    """A mask for each run."""
    terms = [_terms(run) for run in runs]
    coasting = [widened((run.volts == 0).any(axis=1), SMOOTHING, run.period) for run in runs]
    rows = [each[~off].reshape(-1, 4) for each, off in zip(terms, coasting, strict=True)]
    table = np.vstack([np.empty((0, 4)), *rows])
    kept = table = table[table[:, 1] != 0]
    if len(table) < 100:
        return [np.zeros(len(run.volts), bool) for run in runs]
    for _ in range(4):  # each pass leaves out what the last one missed by far
        gains = np.linalg.lstsq(kept[:, 1:], kept[:, 0], rcond=None)[0]
        misses = table[:, 0] - table[:, 1:] @ gains
        kept = table[abs(misses) <= 3 * spread_of(misses)]
    masks, limit = [], max(LEAST_VOLTS, DEVIATIONS * spread_of(misses))
    for run, each in zip(runs, terms, strict=True):
        volts, at_rest = each[..., 0], each[..., 1] == 0
        left = volts - each[..., 1:] @ gains - at_rest * volts.clip(-abs(gains[0]), abs(gains[0]))
        push, aim = (
            odometry.chassis_speeds(part.model.drive, own, run.angles)[:, :2]
            for own in (left, volts)
        )
        is_held_back = (push * aim).sum(axis=1) > limit * np.linalg.norm(aim, axis=1) + 1e-9
        masks.append(widened(is_held_back, MARGIN, run.period))
    return masks
