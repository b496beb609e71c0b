"""Telling a signal from its noise."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter, uniform_filter1d

from frcsim_py.world.checks import Array

Mask = NDArray[np.bool_]
FEWEST_SAMPLES = 10
SMOOTHING = 0.1  # s
MEDIAN_TO_DEVIATION = 1.4826  # of the size of Gaussian noise


def period_of(time: Array) -> float:
    return float(np.median(np.diff(time)))


def smoothed(time: Array, values: Array) -> Array:
    size = min(len(time), round(SMOOTHING / period_of(time)) // 2 * 2 + 1)
    result: Array = uniform_filter1d(values, size, mode="nearest")
    return result


def spread_of(errors: Array) -> float:
    """A standard deviation that outliers hardly move."""
    return MEDIAN_TO_DEVIATION * float(np.median(abs(errors))) if errors.size else 0.0


def noise_of(values: Array) -> float:
    """Its standard deviation, from the second differences, which smooth motion hardly moves."""
    return spread_of(np.diff(values, 2, axis=0)) / math.sqrt(6)


def is_moving(time: Array, velocity: Array) -> Mask:
    """Where the smoothed speed stands clear of the noise."""
    smooth = abs(smoothed(time, velocity))
    left = noise_of(velocity) * math.sqrt(min(1.0, period_of(time) / SMOOTHING))
    moving: Mask = smooth > max(5 * left, 0.02 * smooth.max())
    return moving


def without_glitches(values: Array) -> Array:
    """A sample or two that leap further than all the rest ranges take their neighbours' value."""
    if len(values) < FEWEST_SAMPLES:
        return values
    usual = median_filter(values, 5, mode="mirror")
    return np.where(abs(values - usual) > 2 * np.ptp(usual) + 10 * noise_of(values), usual, values)


def likeness(first: Array, second: Array) -> float:
    """Their correlation about zero: 1 if they are in proportion, and −1 if they are opposite."""
    size = float(np.linalg.norm(first) * np.linalg.norm(second))
    return float(first @ second) / size if size else 0.0
