"""Putting a log's signals on one even grid of times, and the filters that sensors apply."""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy.ndimage import correlate1d, maximum_filter1d, uniform_filter1d

from frcsim_py.workflows.calibration.reading.noise import Mask
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, Series
from frcsim_py.world.checks import Array

STEP = 0.005  # s: the simulator's, of which a sample is a whole number
LONGEST_PERIOD = 0.02  # s
SLOPE_WINDOW = 0.1  # s over which a position's change gives a speed
LONGEST_LAG = 0.3  # s
TAPS = 31  # points at which a moving average is taken


def period_of(series: Series) -> float:
    return STEP * max(1, round(min(series.period, LONGEST_PERIOD) / STEP))


def mean_until_next(series: Series, times: Array, period: float) -> Array:
    """Each value holds until the next. This is their mean over the period after each time."""
    steps = (np.arange(round(period / STEP)) + 0.5) * STEP
    return np.asarray(np.mean([series.held(times + each) for each in steps], axis=0))


def smoothed(values: Array, seconds: float, period: float) -> Array:
    """A centred moving average down the rows."""
    size = round(seconds / period) // 2 * 2 + 1
    return np.asarray(uniform_filter1d(values, size, axis=0, mode="nearest"))


def widened(mask: Mask, seconds: float, period: float) -> Mask:
    """The mask, made true for this long before and after each true sample too."""
    return np.asarray(maximum_filter1d(mask, 2 * round(seconds / period) + 1))


def true_spans(mask: Mask) -> list[tuple[int, int]]:
    """The start and end of each unbroken series of true samples, as for a slice."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def pieces_of(mask: Mask, most_samples: float) -> Iterator[slice]:
    """The true samples, cut into equal pieces wherever too many follow each other."""
    for start, end in true_spans(mask):
        cuts = np.linspace(start, end, int((end - start) / most_samples) + 2).astype(int)
        yield from itertools.starmap(slice, itertools.pairwise(cuts.tolist()))


def sensed(values: Array, latency: float, window: float, period: float) -> Array:
    """The values as a sensor gives them: an average over `window`, centred `latency` ago."""
    places = (np.linspace(-window / 2, window / 2, TAPS) - latency) / period
    reach = int(abs(places).max()) + 1
    before, share = np.divmod(places + reach, 1.0)
    weights = np.zeros(2 * reach + 1)
    np.add.at(weights, before.astype(int), (1 - share) / TAPS)
    np.add.at(weights, before.astype(int) + 1, share / TAPS)
    return np.asarray(correlate1d(values, weights, axis=0, mode="nearest"))


def updates_of(position: Series) -> Series:
    """The series without repeated values.

    Code may log every 20 ms what its controller reports only every 250 ms.
    """
    is_new = np.append(True, np.diff(position.values) != 0)
    is_new[1:] |= np.diff(position.time) > LONGEST_LAG  # where logging starts again
    return Series(position.time[is_new], position.values[is_new], position.source)


def velocity_of(motor: MotorLog, times: Array) -> Array:
    """The logged one, or else the position's change over the time just before."""
    if motor.velocity is not None:
        return motor.velocity.interpolated(times)
    assert motor.position is not None
    position, earlier = updates_of(motor.position), np.maximum(times - SLOPE_WINDOW, times[0])
    return (position.interpolated(times) - position.interpolated(earlier)) / SLOPE_WINDOW


def lag_of(motor: MotorLog) -> float | None:
    """How late its velocity is, against its position's slope. None if it has no position."""
    if motor.position is None:
        return None
    if motor.velocity is None:
        return SLOPE_WINDOW / 2
    position = updates_of(motor.position)
    times = position.time[:: len(position.time) // 5000 + 1]
    ahead, behind = (position.interpolated(times + way * SLOPE_WINDOW / 2) for way in (1, -1))
    slope, lags = (ahead - behind) / SLOPE_WINDOW, np.arange(0, LONGEST_LAG, STEP)
    misses = abs(np.array([motor.velocity.interpolated(times + lag) for lag in lags]) - slope)
    # The cap keeps a position that was reset from deciding it.
    return float(lags[np.minimum(misses, np.percentile(abs(slope), 90)).sum(axis=1).argmin()])
