"""Where the real robot went in a stretch, from the best evidence that the log has for it."""

from typing import Literal, NamedTuple

import numpy as np

from frcsim_py.robot.drives import AnyDrive
from frcsim_py.workflows.calibration import odometry
from frcsim_py.workflows.calibration.reading.noise import spread_of
from frcsim_py.workflows.calibration.reading.robot_log import RobotLog, Series
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.world.checks import Array

NEAR_AN_END = 0.4  # s: a camera's poses this near to an end of the stretch fix that end
FEWEST_POSES = 5
MOST_SCATTER = 0.05  # m: the standard deviation of a camera's poses about the path
MOST_TURN_SCATTER = 0.035  # rad, likewise
MOST_SLIP = 0.25  # of the distance: a camera that contradicts the wheels by more is in error
JUMP = 0.05  # m or rad, by which the code's pose may leap from the wheels' path in a loop or two

Kind = Literal["vision", "odometry"]


class Truth(NamedTuple):
    path: Array  # x, y and unwrapped heading on the field, for each sample of the run
    kind: Kind
    source: str


def placed(path: Array, start: Array) -> Array:
    """A path that begins at 0, 0, 0, moved so that it begins at this pose."""
    turned = odometry.on_the_floor(path[:, :2], start[2])
    return np.asarray(np.column_stack([turned, path[:, 2]]) + start)


def reckoned(run: Run, drive: AnyDrive) -> Array:
    """The path from 0, 0, 0 that the wheels and the gyro give, as in WPILib's odometry."""
    angles = None if run.angles is None else (run.angles[1:] + run.angles[:-1]) / 2
    steps = odometry.chassis_speeds(drive, np.diff(run.position, axis=0), angles)
    heading = np.append(0.0, np.cumsum(steps[:, 2]))
    if run.heading is not None:
        heading = run.heading - run.heading[0]
    moves = odometry.on_the_floor(steps[:, :2], (heading[1:] + heading[:-1]) / 2)
    return np.column_stack([np.cumsum(np.vstack([(0.0, 0.0), moves]), axis=0), heading])


def _at(times: Array, known: Array, path: Array) -> Array:
    return np.column_stack([np.interp(times, known, column) for column in path.T])


def _logged(poses: Series, times: Array) -> Array:
    columns = (*poses.values[:, :2].T, np.unwrap(poses.values[:, 2]))
    return np.column_stack([Series(poses.time, each, "").interpolated(times) for each in columns])


def by_camera(camera: Series, times: Array, by_wheels: Array) -> tuple[Array, float] | None:
    """The wheels' path, bent so that both its ends are where the camera saw them; and the scatter.

    One pose is too noisy to use alone. So near each end, each pose is compared with the wheels'
    path at its own time, and the median difference is that end's correction.
    """
    inside = (times[0] <= camera.time) & (camera.time <= times[-1])
    seen_at, seen = camera.time[inside], camera.values[inside]
    ends = [abs(seen_at - end) < NEAR_AN_END for end in times[[0, -1]]]
    if min(near.sum() for near in ends) < FEWEST_POSES:
        return None
    turns = np.exp(1j * (seen[:, 2] - _at(seen_at, times, by_wheels)[:, 2]))
    heading = np.angle(turns.mean())
    heading += np.median(np.angle(turns * np.exp(-1j * heading)))
    path = placed(by_wheels, np.array([0.0, 0.0, heading]))
    offsets = seen[:, :2] - _at(seen_at, times, path)[:, :2]
    first, last = (np.median(offsets[near], axis=0) for near in ends)
    # Wheels gain their error as they roll, so the correction grows with the distance.
    rolled = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(path[:, :2], axis=0), axis=1)))
    share = (rolled + 1e-9 * (times - times[0])) / (rolled[-1] + 1e-9 * np.ptp(times))
    before, after = (np.mean(np.interp(seen_at[near], times, share)) for near in ends)
    if after - before < 0.5:  # most of the motion was within the ends' own windows
        return None
    if np.linalg.norm(last - first) > MOST_SCATTER + MOST_SLIP * rolled[-1]:
        return None  # as when a camera's mount is mismeasured, so that a spin looks like a move
    path[:, :2] += first + np.outer((share - before) / (after - before), last - first)
    misses = seen[:, :2] - _at(seen_at, times, path)[:, :2]
    scatter = max(spread_of(misses[these]) for these in (*ends, slice(None)))
    turn_scatter = spread_of(np.angle(turns * np.exp(-1j * heading)))
    return (path, scatter) if scatter < MOST_SCATTER and turn_scatter < MOST_TURN_SCATTER else None


def _has_jump(path: Array, by_wheels: Array) -> bool:
    """Whether the code reset its pose, or vision pulled it, between two samples.

    The pose may be logged a loop before or after the wheels, so each step is allowed the longest
    of the wheels' steps around it, on top of `JUMP`.
    """
    for columns in (slice(0, 2), slice(2, 3)):
        own, wheels = (
            np.linalg.norm(np.diff(p[:, columns], axis=0), axis=1) for p in (path, by_wheels)
        )
        around = np.pad(wheels, 1, mode="edge")
        if (own > JUMP + np.max([around[:-2], wheels, around[2:]], axis=0)).any():
            return True
    return False


def truth_of(run: Run, log: RobotLog, drive: AnyDrive, otherwise_from: Array) -> Truth:
    """`otherwise_from` is where the stretch begins if the log has no pose at all."""
    times, by_wheels = run.start + run.time, reckoned(run, drive)
    views = [
        (view, each.source) for each in log.vision if (view := by_camera(each, times, by_wheels))
    ]
    if views:
        (path, _), source = min(views, key=lambda each: each[0][1])
        return Truth(path, "vision", source)
    sensors = "the wheels" if run.heading is None else "the wheels and the gyro"
    if log.odometry is None or not len(log.odometry.time):
        return Truth(placed(by_wheels, otherwise_from), "odometry", sensors)
    path = _logged(log.odometry, times)
    if _has_jump(path, by_wheels) or not np.ptp(path, axis=0).any():
        return Truth(placed(by_wheels, path[0]), "odometry", sensors)
    return Truth(path, "odometry", log.odometry.source)
