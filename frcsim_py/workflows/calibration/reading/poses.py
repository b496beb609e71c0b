"""Finding the robot's own pose, and its cameras' estimates of it, among all the logged poses."""

from collections.abc import Sequence

import numpy as np

from frcsim_py.workflows.calibration.reading.entries import Entry
from frcsim_py.workflows.calibration.reading.motors import FILLERS, SETPOINT_WORDS
from frcsim_py.workflows.calibration.reading.placing import DRIVING_WORDS
from frcsim_py.workflows.calibration.reading.robot_log import Series
from frcsim_py.workflows.calibration.reading.units import words_of

VISION = {"vision", "limelight", "limelights", "ll", "photon", "photonvision", "camera", "cam"}
VISION |= {"cameras", "arducam", "botpose", "megatag", "mt", "questnav", "accepted"}
NOT_THE_ROBOT = {"tag", "tags", "trajectory", "path", "rejected", "alternate", "note", "notes"}
NOT_THE_ROBOT |= {"module", "modules", "component", "components", "mechanism", "sim", "replay"}
NOT_THE_ROBOT |= {"simulation", "space", "targetspace", "piece", "pieces", "start", *SETPOINT_WORDS}
ODOMETRY = {"odometry", "odom", "pose", "estimated", "estimate", "estimator", "field", "2", "d"}
ODOMETRY |= {"subsystem", "telemetry", "position", "field2d", *FILLERS, *DRIVING_WORDS}
FEWEST_POSES = 10
FURTHEST = 100.0  # m from the origin


def real_poses(entry: Entry, is_vision: bool) -> Series:
    """A camera that sees no tag gives zeros, and some loggers repeat its last pose."""
    series = entry.series
    keep = abs(series.values[:, :2]).max(axis=1) < FURTHEST
    if is_vision:
        keep &= series.values[:, :2].any(axis=1)
        keep[1:] &= np.diff(series.values, axis=0).any(axis=1)
    return Series(series.time[keep], series.values[keep], series.source)


def is_vision(entry: Entry) -> bool:
    return bool(VISION & set(words_of(entry.name)))


def find_poses(entries: Sequence[Entry]) -> tuple[Series | None, list[Series]]:
    """The odometry is the pose whose name says nothing else, and that is logged most often."""
    odometry, vision = [], []
    for entry in (each for each in entries if each.kind == "pose"):
        words = set(words_of(entry.name))
        if words & NOT_THE_ROBOT:
            continue
        if is_vision(entry):
            vision.append(real_poses(entry, True))
        elif "3d" not in entry.within and (words <= ODOMETRY or words & {"odometry", "robot"}):
            leaf = set(words_of(entry.name.rpartition("/")[2]))
            if leaf <= ODOMETRY and len((series := real_poses(entry, False)).time) >= FEWEST_POSES:
                odometry.append(((len(words - ODOMETRY), -len(series.time)), series))
    best = min(odometry, key=lambda each: each[0], default=(0, None))[1]
    return best, [series for series in vision if len(series.time) >= FEWEST_POSES]
