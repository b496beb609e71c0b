"""What a log shows directly, with no simulation: each is a ratio between two of its signals."""

from collections.abc import Sequence

import numpy as np

from frcsim_py.workflows.calibration import odometry
from frcsim_py.workflows.calibration.fitting import block_covariance
from frcsim_py.workflows.calibration.parts import DrivePart, Part
from frcsim_py.workflows.calibration.reading.noise import spread_of
from frcsim_py.workflows.calibration.reading.robot_log import RobotLog, Series
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.workflows.calibration.sampling import sensed, smoothed
from frcsim_py.world.checks import Array

SMOOTHING = 0.2  # s
LEAST_CURRENT = 5.0  # A
FEWEST_ROWS = 100
RESISTANCE_RANGE = (0.25, 3.0)  # of the data sheet's
VISION_LATENCIES = np.arange(0, 0.31, 0.05)  # s
LEAST_TRAVEL = 0.7  # m
FEWEST_PASSES = 4
DIAMETER_DOUBT = 0.015  # of it: vision that is less sure than this says nothing of a tread's wear


def regress(columns: Array, wanted: Array, times: Array) -> tuple[Array, Array]:
    """Weights for the columns and their covariance, with Cauchy's loss against outliers."""
    weights = np.ones(len(wanted))
    for _ in range(15):
        gains = np.linalg.lstsq(columns * weights[:, None], wanted * weights, rcond=None)[0]
        errors = columns @ gains - wanted
        noise = max(spread_of(errors), 1e-6)
        weights = (1 + (errors / noise / 2.4) ** 2) ** -0.5
    scale = weights / noise
    return np.asarray(gains), block_covariance(columns * scale[:, None], errors * scale, times)


def motor_resistance(part: Part, runs: Sequence[Run], latency: float) -> tuple[float, float] | None:
    """The ohms and their deviation, from V = I·R + k·v while the motors drive.

    Braking is left out, since a SPARK reports no current then.
    """
    rows, start = [np.empty((0, 4))], 0.0
    for run in (each for each in runs if each.current is not None):
        assert run.current is not None
        current = np.where(run.current > 1, run.current * np.sign(run.volts), np.nan)
        current[run.volts == 0] = np.nan
        width, gaps = max(SMOOTHING, 2 * run.lag), np.isnan(current).astype(float)
        amps, volts, gaps = (
            smoothed(smoothed(each, 2 * run.lag, run.period), width, run.period)
            for each in (np.nan_to_num(current), run.volts, gaps)
        )
        # The volts hold for a whole period, so they go with the speed at its middle.
        speed = sensed(run.velocity, -latency - run.period / 2, 0.0, run.period)
        speed = smoothed(speed, width, run.period)
        is_driving = (abs(amps) > LEAST_CURRENT) & (gaps < 0.02)
        is_driving &= (volts - speed * part.volts_per_speed) * amps > 0
        times = np.broadcast_to((start + run.time)[:, None], speed.shape)
        rows.append(np.stack([amps, speed, volts, times], axis=2)[is_driving])
        start += run.seconds
    if len(table := np.vstack(rows)) < FEWEST_ROWS:
        return None
    (ohms, _), covariance = regress(table[:, :2], table[:, 2], table[:, 3])
    deviation = float(np.sqrt(covariance[0, 0]))
    is_plausible = RESISTANCE_RANGE[0] < ohms / part.motor.R < RESISTANCE_RANGE[1]
    return (float(ohms), deviation) if is_plausible and deviation < 0.1 * ohms else None


def _passes(
    run: Run, part: DrivePart, camera: Series, latency: float
) -> tuple[Array, Array] | None:
    """Where the wheels put the robot at each sighting, and where the camera did, as x + iy."""
    seen = (camera.time - latency >= run.start) & (camera.time - latency <= run.start + run.seconds)
    if seen.sum() < 10 or run.heading is None:
        return None
    speeds = odometry.chassis_speeds(part.model.drive, run.speed, run.angles)
    path = np.cumsum(odometry.on_the_floor(speeds, run.heading), axis=0) * run.period
    rolled = np.interp(camera.time[seen] - latency - run.start, run.time, path @ (1, 1j))
    if abs(rolled - rolled[0]).max() < LEAST_TRAVEL:
        return None
    sighted = camera.values[seen, :2] @ (1, 1j)
    return rolled - rolled.mean(), sighted - sighted.mean()


def rolling_diameter(
    part: DrivePart, runs: Sequence[Run], logs: Sequence[RobotLog]
) -> tuple[float, float] | None:
    """The wheels' true diameter and its deviation, if the cameras show it.

    Each pass before a camera gives the scale that best lays the wheels' path on the camera's.
    """
    cameras, scales = {log.file: log.vision for log in logs}, []
    for run in runs:
        for camera in cameras[run.file]:
            fits = []
            for latency in VISION_LATENCIES:
                if (pair := _passes(run, part, camera, latency)) is not None:
                    rolled, sighted = pair
                    scale = np.vdot(rolled, sighted) / np.vdot(rolled, rolled)
                    fits.append((float(np.mean(abs(sighted - scale * rolled))), abs(scale)))
            scales += [min(fits)[1]] if fits else []
    if len(scales) < FEWEST_PASSES:
        return None
    usual = float(np.median(scales))
    deviation = 1.25 * spread_of(np.array(scales) - usual) / np.sqrt(len(scales) - 1)  # a median's
    bounds, diameter = part.rolling_diameter(), part.section.wheel_diameter
    if deviation > DIAMETER_DOUBT or not bounds.low < usual * diameter < bounds.high:
        return None
    return usual * diameter, float(deviation * diameter)


def effective_track_width(runs: Sequence[Run]) -> tuple[float, float] | None:
    """A tank drive's wheels scrub, so (right − left distance) / turn is more than their spacing."""
    rows = [
        [np.gradient(run.heading, run.period), run.speed[:, 1] - run.speed[:, 0]]
        for run in runs
        if run.turns and run.heading is not None
    ]
    if not rows:
        return None
    period = runs[0].period
    turn, lead = smoothed(np.hstack(rows).T, 2 * SMOOTHING, period).T
    (width,), covariance = regress(turn[:, None], lead, np.arange(len(turn), dtype=float) * period)
    deviation = float(np.sqrt(covariance[0, 0]))
    return (float(width), deviation) if deviation < 0.1 * width else None
