"""SysId's model, V = kS·sign(v) + kV·v + kA·a + gravity, fitted as SysId fits it.

It is the peer that a fit is tested against, so it gets every advantage that a patient user could
give it: the best filter and trimming, a tank's separate gains for turning, and the sensor's lag.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import median_filter

from frcsim_py.workflows.calibration.parameters import Values
from frcsim_py.workflows.calibration.parts import Part
from frcsim_py.workflows.calibration.residuals import as_logged
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.workflows.calibration.sampling import smoothed, widened
from frcsim_py.workflows.calibration.stretches import LEAST_VOLTS
from frcsim_py.world.checks import Array

WINDOWS = (1, 3, 7, 15)  # of SysId's median filter
MODES = np.array([[0.5, -0.5], [0.5, 0.5]])  # from a tank's left and right to ahead and turning


@dataclass(frozen=True)
class Feedforward:
    static: float  # kS
    velocity: float  # kV
    acceleration: float  # kA
    gravity: float  # kG
    offset: float | None  # an arm's angle at its sensor's zero; None if gravity is constant

    def simulate(self, run: Run, column: int) -> list[float]:
        """One gearbox's speeds, solved exactly between samples. Below kS, friction holds it."""
        speed, start = float(run.start_speed[column]), float(run.position[0, column])
        speeds, position = [speed], start
        decay = math.exp(-run.period * self.velocity / self.acceleration)
        for index, volts in enumerate(run.volts[:-1, column].tolist()):
            lean = 1.0 if self.offset is None else math.cos(position + self.offset)
            push = volts - self.gravity * lean
            direction = math.copysign(1.0, speed or push)
            final = (push - self.static * direction) / self.velocity
            after = final + (speed - final) * decay
            on_stop = index < run.stop_samples and run.stop_side * (position - start) >= 0
            sticks = after * direction < 0 and (speed == 0 or abs(push) < self.static)
            after = 0.0 if sticks or (on_stop and after * run.stop_side > 0) else after
            position, speed = position + run.period * (speed + after) / 2, after
            speeds.append(speed)
        return speeds


def _in_modes(run: Run) -> Run:
    return replace(run, volts=run.volts @ MODES, velocity=run.velocity @ MODES)


@dataclass(frozen=True)
class Baseline:
    gains: Feedforward
    turning: Feedforward | None = None  # a tank's, as from SysId's angular test
    sensors: Values | None = None  # the lag and filter, if it does better with them

    def velocity(self, run: Run) -> Array:
        if self.turning is None:
            columns = [self.gains.simulate(run, each) for each in range(run.volts.shape[1])]
            speed = np.transpose(columns)
        else:
            modes = _in_modes(run)
            columns = [self.gains.simulate(modes, 0), self.turning.simulate(modes, 1)]
            speed = np.transpose(columns) @ np.linalg.inv(MODES)
        return speed if self.sensors is None else as_logged(speed, run, self.sensors)


def _rows(run: Run, column: int, part: Part, window: int, trimmed: bool, on_time: bool) -> Array:
    logged = (run.speed if on_time else run.velocity)[:, column]
    velocity, volts = median_filter(logged, window, mode="nearest"), run.volts[:, column]
    acceleration = np.gradient(velocity, run.period)
    keep = abs(velocity) * part.volts_per_speed > LEAST_VOLTS
    keep &= ~widened(keep & ~run.volts.any(axis=1), 2 * run.lag, run.period)  # it may coast
    if on_time:  # the equation stays true if both of its sides are filtered alike
        volts = smoothed(volts, 2 * run.lag, run.period)
    keep[[0, -1]] = False
    if trimmed and run.test == "dynamic":  # from the greatest acceleration to 90% of the top speed
        keep[: np.argmax(acceleration * np.sign(velocity))] = False
        keep[np.argmax(abs(velocity) > 0.9 * abs(velocity).max()) + 1 :] = False
    columns = [acceleration, velocity, volts, np.sign(velocity)]
    if part.gravity == "constant":
        columns.append(np.ones(len(velocity)))
    elif part.gravity == "cosine":
        columns += [np.cos(run.position[:, column]), np.sin(run.position[:, column])]
    return np.asarray(np.column_stack(columns)[keep])


def _regress(
    runs: Sequence[Run], columns: Sequence[int], part: Part, settings: tuple[int, bool, bool]
) -> Feedforward | None:
    """a = α·v + β·V + γ·sign(v) + δ·cos + ε·sin, since the acceleration is the noisiest."""
    table = np.vstack([_rows(run, each, part, *settings) for run in runs for each in columns])
    alpha, beta, gamma, *weight = np.linalg.lstsq(table[:, 1:], table[:, 0], rcond=None)[0].tolist()
    if not alpha < -1e-9 < 1e-9 < beta:
        return None
    gravity, offset = -weight[0] / beta if weight else 0.0, None
    if len(weight) == 2:
        gravity, offset = math.hypot(*weight) / beta, math.atan2(weight[1], -weight[0])
    return Feedforward(-gamma / beta, -alpha / beta, 1 / beta, gravity, offset)


def fit_baseline(runs: Sequence[Run], part: Part, sensors: Values | None) -> Baseline | None:
    """The best on these runs over all its settings. Without `sensors` it is just as in SysId."""
    found, columns = [], range(runs[0].volts.shape[1])
    is_turning_tank = part.section.type == "differential" and any(run.turns for run in runs)
    trims = {False, any(run.test == "dynamic" for run in runs)}
    for settings in itertools.product(WINDOWS, trims, {False, sensors is not None}):
        seen_by = sensors if settings[2] else None
        if gains := _regress(runs, columns, part, settings):
            found.append(Baseline(gains, None, seen_by))
        if is_turning_tank:
            modes = [_in_modes(run) for run in runs]
            ahead = _regress(modes, [0], part, settings)
            turning = _regress([run for run in modes if run.turns], [1], part, settings)
            found += [Baseline(ahead, turning, seen_by)] if ahead and turning else []

    def miss(each: Baseline) -> float:
        return sum(((each.velocity(run) - run.velocity)[run.scored] ** 2).sum() for run in runs)

    return min(found, key=miss, default=None)
