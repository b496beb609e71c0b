"""How far a simulated part is from its runs, as the real robot's sensors would have seen it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from frcsim_py.errors import InputError, SimulationError
from frcsim_py.notation.section import Problem
from frcsim_py.workflows.calibration import odometry, sampling
from frcsim_py.workflows.calibration.log_playback import Motion
from frcsim_py.workflows.calibration.parameters import (
    ANGLE_OFFSET,
    GYRO_LATENCY,
    LATENCY,
    WINDOW,
    Values,
    changed_model,
)
from frcsim_py.workflows.calibration.parts import Part
from frcsim_py.workflows.calibration.reading.noise import spread_of
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.world.checks import Array

TURN_BLOCK = 0.2  # s over which the gyro's turn is compared
LEAST_NOISE = 2e-3  # V of back-EMF
LEAST_TURN_NOISE = 0.01  # rad/s
OF_THE_LOG = (LATENCY, WINDOW, GYRO_LATENCY)  # these change no simulation


def as_logged(speed: Array, run: Run, values: Values) -> Array:
    """The velocity that the sensors would report of these true speeds."""
    latency, window = values.get(LATENCY, run.lag), values.get(WINDOW, run.lag)
    return sampling.sensed(speed, latency, window, run.period)


@dataclass
class Residuals:
    """Each gearbox's velocity, and then a drive's rate of turn, in units of their own noise."""

    part: Part
    runs: Sequence[Run]
    scales: Array | float = 1.0
    _latest: dict[frozenset[object], list[Motion] | None] = field(default_factory=dict)

    def _simulate(self, values: Values) -> list[Motion] | None:
        """Each run's motion, or None if these values make no robot. The last few are cached."""
        key = frozenset(item for item in values.items() if item[0] not in OF_THE_LOG)
        if key not in self._latest:
            self._latest = dict(list(self._latest.items())[-20:])
            try:
                playback = self.part.playback(changed_model(self.part.model, values))
                offset = values.get(ANGLE_OFFSET, 0.0)
                self._latest[key] = [playback.play(run, offset) for run in self.runs]
            except (Problem, InputError, SimulationError):
                self._latest[key] = None
        return self._latest[key]

    def _marks(self, run: Run) -> NDArray[np.intp]:
        """The samples that end each span over which the turn is compared."""
        first = run.scored.start + round(TURN_BLOCK / run.period)
        end = len(run.volts) if run.heading is not None and run.turns else 0
        return np.arange(first, end)

    def _turn_errors(self, run: Run, motion: Motion, errors: Array, values: Values) -> Array:
        """The errors in the rate of turn, less what the wheels' own errors explain.

        What is left comes from the geometry and the slip.
        """
        if run.heading is None or motion.pose is None or not run.turns:
            return np.empty(0)
        latency, window = values.get(LATENCY, run.lag), values.get(WINDOW, run.lag)
        seen = sampling.sensed(motion.pose[:, 2], values.get(GYRO_LATENCY, 0.0), 0.0, run.period)
        drift = sampling.sensed(seen - run.heading, latency, window, run.period)
        by_wheels = odometry.chassis_speeds(self.part.model.drive, errors, run.angles)[:, 2]
        drift -= np.cumsum(by_wheels) * run.period
        marks = self._marks(run)
        return np.asarray(drift[marks] - drift[marks - round(TURN_BLOCK / run.period)]) / TURN_BLOCK

    def _groups(self, values: Values) -> tuple[Array, Array] | None:
        if (motions := self._simulate(values)) is None:
            return None
        speeds, turns = [], []
        for run, motion in zip(self.runs, motions, strict=True):
            errors = as_logged(motion.speed, run, values) - run.velocity
            speeds.append(errors[run.scored].ravel())
            turns.append(self._turn_errors(run, motion, errors, values))
        return np.concatenate(speeds), np.concatenate(turns)

    def __call__(self, values: Values) -> Array:
        """They are infinite if the values make no robot, which turns the search back."""
        if (groups := self._groups(values)) is None:
            return np.full(len(self.times()), math.inf)
        return np.concatenate(groups) / self.scales

    def rescale(self, values: Values) -> None:
        """Take each kind's noise to be its spread at these values."""
        if (groups := self._groups(values)) is not None:
            floors = (LEAST_NOISE / self.part.volts_per_speed, LEAST_TURN_NOISE)
            spreads = [spread_of(each[abs(each) > 1e-9]) for each in groups]
            self.scales = np.repeat(np.maximum(spreads, floors), [len(each) for each in groups])

    def times(self) -> Array:
        """The time of each residual, with the runs laid end to end."""
        speeds, turns, start = [], [], 0.0
        for run in self.runs:
            speeds.append(np.repeat(start + run.time[run.scored], run.volts.shape[1]))
            turns.append(start + run.time[self._marks(run)])
            start += run.seconds + run.period
        return np.concatenate(speeds + turns)
