"""Unwrapping a log's signals, and sampling them at the same times so that they can be compared."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.ndimage import rank_filter

from frcsim_py.workflows.calibration.reading.entries import Entry
from frcsim_py.workflows.calibration.reading.noise import FEWEST_SAMPLES, smoothed, without_glitches
from frcsim_py.workflows.calibration.reading.robot_log import USUAL_LOOP, MotorLog, Series, Span
from frcsim_py.workflows.calibration.reading.units import UNITS, Unit
from frcsim_py.world.checks import Array

LEAP = 5.0  # times the steps around it: such a step is no motion
TOGETHER = 0.8  # a correlation: these two are on one shaft
FULL_TURNS = {UNITS["turns"]: 1.0, UNITS["rad"]: math.tau, UNITS["deg"]: 360.0}


def grids(spans: Sequence[Span], step: float) -> Iterator[Array]:
    """Evenly spaced times through each span that is long enough to judge."""
    for span in spans:
        if len(grid := np.arange(span.start, span.end, step) + step / 4) >= FEWEST_SAMPLES:
            yield grid


def wrapping_unit(entry: Entry) -> Unit | None:
    """An angle that wraps leaps by one whole turn, which shows its unit."""
    if entry.within == "Rotation2d":
        return UNITS["rad"]
    values = entry.series.values
    if not (leap := abs(np.diff(values)).max(initial=0)):
        return None
    for unit, turn in FULL_TURNS.items():
        if 0.85 < leap / turn <= np.ptp(values) / turn < 1.02:
            return unit
    return None


def unwrapped(entry: Entry) -> Series:
    series, unit = entry.series, wrapping_unit(entry)
    values = np.unwrap(series.values, period=FULL_TURNS[unit]) if unit else series.values
    return Series(series.time, without_glitches(values), series.source)


def slope_of(position: Series, grid: Array) -> Array:
    """Its slope, without the leap of a sensor that is reset or the steps of a slow one."""
    near = slice(*np.searchsorted(position.time, (grid[0] - 1, grid[-1] + 1)))
    time, values = position.time[near], position.values[near]
    changes = np.append(True, values[1:] != values[:-1])[: len(values)]
    if changes.sum() < 2:
        return np.zeros(len(grid))
    steps = np.diff(values[changes])
    usual = rank_filter(abs(steps), -3, 11, mode="mirror")  # the third largest nearby
    steady = np.append(0.0, np.cumsum(np.where(abs(steps) > LEAP * usual, 0, steps)))
    return np.asarray(np.gradient(Series(time[changes], steady, "").interpolated(grid), grid))


def sample_times(spans: Sequence[Span]) -> Array:
    """The times of the values that `sampled` gives."""
    return np.concatenate([np.zeros(0), *grids(spans, USUAL_LOOP)])


def sampled(series: Series, spans: Sequence[Span], as_slope: bool = False) -> Array:
    """The signal or its slope, smoothed, at the same times for every signal."""
    pieces = [
        smoothed(grid, slope_of(series, grid) if as_slope else series.held(grid))
        if len(series.time)
        else 0 * grid
        for grid in grids(spans, USUAL_LOOP)
    ]
    return np.concatenate([np.zeros(0), *pieces])


def speeds_of(motor: MotorLog, spans: Sequence[Span]) -> Array:
    """Its logged velocity, or else the slope of its position."""
    series = motor.velocity or motor.position
    assert series is not None
    return sampled(series, spans, as_slope=motor.velocity is None)
