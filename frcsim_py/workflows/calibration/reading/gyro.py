"""The gyro, in the unit and direction in which it turns as the wheels do."""

import math
from collections.abc import Sequence

import numpy as np

from frcsim_py.workflows.calibration.reading.entries import Entry
from frcsim_py.workflows.calibration.reading.gearboxes import Gearbox
from frcsim_py.workflows.calibration.reading.motors import ROLES, SETPOINT_WORDS, UNMEASURED
from frcsim_py.workflows.calibration.reading.noise import likeness
from frcsim_py.workflows.calibration.reading.robot_log import USUAL_LOOP, MotorLog, Series, Span
from frcsim_py.workflows.calibration.reading.signals import (
    TOGETHER,
    sample_times,
    sampled,
    speeds_of,
    unwrapped,
    wrapping_unit,
)
from frcsim_py.workflows.calibration.reading.units import Unit, stated_unit, words_of
from frcsim_py.world.checks import Array

GYROS = {"gyro", "pigeon", "navx", "imu"}
HEADINGS = {"yaw", "heading"}
NOT_YAW = {"pitch", "roll", "x", "y", "connected", "lock", "temperature", "timestamp", "timestamps"}
NOT_YAW |= {"vision", "camera", "photonvision", "limelight", "turret", "odometry", "voltage"}
NOT_YAW |= {"acceleration", "accel", "quat", *ROLES["velocity"], *SETPOINT_WORDS, *UNMEASURED}
SCRUB = 2.4  # at most, a tank's wheels imply this many times its turn; a turn is 6.28 rad
ROUGH = 6.0  # likewise, where nothing else is in question; a radian is 57 degrees
TURNING = 0.8  # rad/s
LEAST_TURN = 0.05  # rad in all
RESET = 0.35  # rad: a step that the wheels contradict by this much is the code zeroing the gyro
MOST_CANDIDATES = 8


def candidates(entries: Sequence[Entry]) -> list[Entry]:
    """A gyro's own reading comes before a heading, which vision may have corrected."""
    ranked: list[tuple[bool, int, Entry]] = []
    for entry in (each for each in entries if each.kind == "number"):
        words, leaf = set(words_of(entry.name)), set(words_of(entry.name.rpartition("/")[2]))
        is_yaw = leaf & (HEADINGS | GYROS) or (
            words & GYROS and leaf & {"angle", "rotation", "value"}
        )
        if is_yaw and not words & NOT_YAW:
            ranked.append((not words & (GYROS | {"raw"}), len(ranked), entry))
    return [entry for *_, entry in sorted(ranked)[:MOST_CANDIDATES] if len(entry.series.time)]


def wheels_yaw_rate(
    wheels: Sequence[MotorLog],
    angles: Sequence[Series],
    boxes: Sequence[Gearbox],
    spans: Sequence[Span],
) -> Array | None:
    """How fast the robot turns if no wheel slips. `angles` is empty unless it is a swerve."""
    if len(wheels) != len(boxes) or not boxes:
        return None
    places = np.array([box.place for box in boxes])
    x, y = (places - places.mean(axis=0)).T[:, :, None]
    speeds = np.array([speeds_of(wheel, spans) for wheel in wheels])
    if not angles:  # a tank's wheels have no x, and a mecanum's rollers add it to their lever
        return np.asarray(np.mean(-speeds * np.sign(y) / (abs(x) + abs(y)), axis=0))
    grid = sample_times(spans)
    turned = np.array([angle.held(grid) for angle in angles])
    moments = speeds * (x * np.sin(turned) - y * np.cos(turned))
    return np.asarray(moments.sum(axis=0) / (x**2 + y**2).sum())


def _known_unit(entry: Entry) -> Unit | None:
    unit = wrapping_unit(entry) or stated_unit(entry.name, entry.metadata)
    return unit if unit and unit.measures == "angle" else None


def size_against(entry: Entry, rate: Array, spans: Sequence[Span]) -> float | None:
    """The signed size of the unit in which the gyro turns at this rate, if it does."""
    own = sampled(unwrapped(entry), spans, as_slope=True)
    if abs(rate).sum() * USUAL_LOOP < LEAST_TURN or abs(likeness(own, rate)) < TOGETHER / 2:
        return None
    fast = abs(rate) >= np.percentile(abs(rate[rate != 0]), 99) / 2  # it may turn only briefly
    ratio = float(np.median(own[fast] / rate[fast]))
    # Going straight, wheels of unequal size imply a turn, so then only a rough match can be had.
    is_turning, sizes = abs(rate).max() > TURNING, [1.0, math.radians(1)]
    if unit := _known_unit(entry):
        sizes = [unit.size]
    elif is_turning:
        sizes.append(math.tau)
    low, high = (1 / SCRUB, 1.5) if len(sizes) == 3 else (1 / ROUGH, ROUGH)
    return next((math.copysign(s, ratio) for s in sizes if low < abs(s * ratio) < high), None)


def pose_yaw_rate(pose: Series, spans: Sequence[Span]) -> Array:
    return sampled(Series(pose.time, np.unwrap(pose.values[:, 2]), ""), spans, as_slope=True)


def _without_resets(heading: Series, rate: Array, spans: Sequence[Span]) -> Series:
    grid = sample_times(spans)
    if not len(grid):
        return heading
    order = np.argsort(grid, kind="stable")
    expected = np.diff(np.interp(heading.time, grid[order], np.cumsum(rate[order]) * USUAL_LOOP))
    steps = np.diff(heading.values)
    leaps = np.where(abs(steps) > RESET + 2 * abs(expected), steps - expected, 0)
    return Series(heading.time, heading.values - np.append(0, leaps.cumsum()), heading.source)


def heading_of(
    gyros: Sequence[Entry], wheels: Array | None, pose: Series | None, spans: Sequence[Span]
) -> Series | None:
    """The first that turns as the wheels do, or as the pose does, or else that states its unit."""
    if pose is not None and len(pose.time):  # its heading is the gyro's, if that isn't logged
        turns = pose.time, pose.values[:, 2]
        gyros = [*gyros, Entry(pose.source, lambda: turns, within="Rotation2d")]
    rates = [] if wheels is None else [wheels]
    rates += [pose_yaw_rate(pose, spans)] if pose else []
    for rate in rates:
        for entry in gyros:
            if size := size_against(entry, rate, spans):
                return _without_resets(unwrapped(entry).scaled(size), rates[0], spans)
    for entry in gyros:
        unit = _known_unit(entry)
        if unit is not None and np.ptp(entry.series.values) * unit.size < RESET:
            return unwrapped(entry).scaled(unit.size)  # it went straight: no sign matters
    return None


def forwards(
    wheels: list[MotorLog],
    boxes: Sequence[Gearbox],
    gyros: Sequence[Entry],
    pose: Series | None,
    spans: Sequence[Span],
) -> list[MotorLog]:
    """A tank's sides, one of which is often logged as its motor turns, and so backwards."""
    left, right = (speeds_of(wheel, spans) for wheel in wheels)
    rate = wheels_yaw_rate(wheels, [], boxes, spans)
    assert rate is not None
    if likeness(left, right) > -0.5 or (pose is None and not gyros):
        return wheels
    if pose is not None:
        if abs(pose_yaw_rate(pose, spans)).sum() > abs(rate).sum() / SCRUB:
            return wheels  # it really did spin
        grid = sample_times(spans)
        x, y = (sampled(Series(pose.time, pose.values[:, n], ""), spans, True) for n in (0, 1))
        yaw = pose.held(grid)[:, 2]
        ahead = likeness(left, x * np.cos(yaw) + y * np.sin(yaw))
    else:
        if any(size_against(entry, rate, spans) for entry in gyros):
            return wheels
        tests = [span for span in spans if "forward" in span.name]
        ahead = speeds_of(wheels[0], tests).sum() if tests else 1.0
    return [wheels[0], wheels[1].reversed()] if ahead >= 0 else [wheels[0].reversed(), wheels[1]]
