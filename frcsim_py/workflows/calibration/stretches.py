"""Cutting a log into runs that the simulator can follow."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from frcsim_py.workflows.calibration import odometry, runs
from frcsim_py.workflows.calibration.collisions import find_collisions
from frcsim_py.workflows.calibration.parts import DrivePart, Part, SteeringPart
from frcsim_py.workflows.calibration.reading.noise import Mask, noise_of
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, RobotLog, Span
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.workflows.calibration.sampling import pieces_of, smoothed, widened

SMOOTHING = 0.1  # s
FEWEST_SAMPLES = 10
LEAST_VOLTS = 0.15  # of back-EMF: a part that is slower than this counts as still
REST = 0.2  # s of stillness that go with the motion on each side
STRAIGHT = 0.15  # of their mean: how far the wheels' speeds may differ
LEAST_TURN_RATE = 0.5  # rad/s
LEAST_TURN = 0.35  # rad in all: a run with less goes straight
CRASH = 0.5  # of its top speed so far
NEAR_A_STOP = 0.03  # of the travel
LONGEST_GAP = 0.25  # s without a sample
MATCH_WINDOW = 4.0  # s: errors build up, so a match is followed afresh this often
LONGEST_RUN = 60.0  # s


def is_moving(run: Run, part: Part) -> Mask:
    """Where the smoothed speed of any gearbox stands clear of the noise."""
    noise = noise_of(run.velocity) * math.sqrt(run.period / SMOOTHING)
    speed = abs(smoothed(run.speed, SMOOTHING, run.period)).max(axis=1)
    return np.asarray(speed > max(5 * noise, LEAST_VOLTS / part.volts_per_speed))


def whole_runs(log: RobotLog, part: Part, spans: Sequence[Span]) -> list[Run]:
    if not runs.is_usable(motors := part.motors_in(log)):
        return []
    lag, steering = runs.lag_in(motors), log.steering if isinstance(part, DrivePart) else []
    found = [runs.sample(log, motors, span, lag, steering) for span in spans]
    if isinstance(part, SteeringPart):
        drive = DrivePart(part.model)
        for index, wheels in enumerate(whole_runs(log, drive, spans)):
            push = (wheels.volts - wheels.speed * drive.volts_per_speed) * (wheels.volts != 0)
            times = found[index].start + found[index].time - wheels.start
            columns = [np.interp(times, wheels.time, column) for column in push.T]
            found[index] = replace(found[index], wheel_push=np.column_stack(columns))
    return found


def is_logged(run: Run, motors: Sequence[MotorLog]) -> Mask:
    """A velocity that no longer changes, and isn't zero, is no longer being logged."""
    stamps = [each.time for motor in motors for each in (motor.velocity, motor.position) if each]
    times, now = np.sort(np.concatenate([[-math.inf, math.inf], *stamps])), run.start + run.time
    after = np.searchsorted(times, now + 1e-6)
    is_fresh = (times[after] - times[after - 1] < LONGEST_GAP) | (now - times[after - 1] < 1e-3)
    return np.asarray(is_fresh | (abs(run.velocity).max(axis=1) < runs.LEAST_SPEED))


def _path_is_known(run: Run, part: DrivePart) -> Mask:
    """Where the simulated robot can be steered as the real one was, and that was on the floor."""
    drive, speeds = part.model.drive, smoothed(run.speed, 5 * SMOOTHING, run.period)
    spread, mean = np.ptp(speeds, axis=1), abs(speeds.mean(axis=1))
    together = spread <= STRAIGHT * np.maximum(mean, 0.2 * mean.max())
    if run.test != "match":  # a test of SysId's is judged as a whole
        together = np.full(len(mean), spread.sum() <= 2 * STRAIGHT * mean.sum())
    if run.heading is None:
        return np.asarray(together | (run.angles is not None))
    by_gyro = abs(smoothed(np.gradient(run.heading, run.period), 5 * SMOOTHING, run.period))
    if drive.type == "swerve" and run.angles is None:
        return np.asarray(together & (by_gyro < LEAST_TURN_RATE))
    rates = odometry.chassis_speeds(drive, run.speed, run.angles)[:, 2]
    by_wheels = abs(smoothed(rates, 5 * SMOOTHING, run.period))
    in_the_air = (by_wheels > 2 * LEAST_TURN_RATE) & (by_gyro < 0.1 * by_wheels)
    unexplained = (by_gyro > 2 * LEAST_TURN_RATE) & (by_wheels < 0.1 * by_gyro)
    return np.asarray(~widened(in_the_air | unexplained, REST, run.period))


def _before_a_crash(test: Run, moving: Mask) -> Mask:
    """The samples of a test before it hits anything.

    A test's volts only hold or rise, so if it slows down it has hit something.
    """
    speed = abs(smoothed(test.speed, SMOOTHING, test.period)).mean(axis=1)
    volts, fastest = abs(test.volts).mean(axis=1), np.maximum.accumulate(speed * moving)
    has_slowed = (speed < CRASH * fastest) & (fastest > speed.max() / 2)
    has_slowed &= volts > 0.7 * np.maximum.accumulate(volts)
    if not has_slowed.any():
        return np.ones(len(speed), bool)
    first = int(has_slowed.argmax())
    last = int(np.flatnonzero(speed[:first] > 0.9 * fastest[first])[-1])
    return np.arange(len(speed)) <= last


def _turns(run: Run, part: Part) -> bool:
    if not isinstance(part, DrivePart):
        return False
    rates = odometry.chassis_speeds(part.model.drive, run.speed, run.angles)[:, 2]
    rates = rates if run.heading is None else np.gradient(run.heading, run.period)
    rates = abs(smoothed(rates, 5 * SMOOTHING, run.period))
    return bool(rates[rates > LEAST_TURN_RATE].sum() * run.period > LEAST_TURN)


def _cut(whole: Run, part: Part, usable: Mask, ends: tuple[float, float]) -> Iterator[Run]:
    moving, side = is_moving(whole, part), np.zeros(len(usable), int)
    if whole.test == "match":
        usable = usable & widened(moving, REST, whole.period)
    elif part.gravity == "none":
        usable = usable & _before_a_crash(whole, moving)
    if isinstance(part, DrivePart):
        usable = usable & _path_is_known(whole, part)
    if part.has_stops:  # hitting a stop tells nothing, but leaving one does
        margin, position = NEAR_A_STOP * (ends[1] - ends[0]), whole.position[:, 0]
        side = (position > ends[1] - margin).astype(int) - (position < ends[0] + margin)
        usable = usable & ~(
            moving & (side * smoothed(whole.speed[:, 0], SMOOTHING, whole.period) > 0)
        )
    longest = MATCH_WINDOW if whole.test == "match" else LONGEST_RUN
    for span in pieces_of(usable, longest / whole.period):
        if (
            moving[span].sum() >= FEWEST_SAMPLES
            and (run := whole.cut(span)).volts[moving[span]].any()
        ):
            on_stop = 0 if run.start_speed.any() else int(side[span.start])
            near = int(np.argmax(np.append(side[span] != on_stop, True))) if on_stop else 0
            yield replace(run, stop_side=on_stop, stop_samples=near, turns=_turns(run, part))


def cut_into_runs(log: RobotLog, part: Part) -> list[Run]:
    """SysId's tests, then the motion outside them, of which every third run is held out."""
    own = [span for span in log.spans_of(part.name) if span in log.tests]
    tests, enabled = (whole_runs(log, part, spans) for spans in (own, log.enabled))
    if not tests + enabled:
        return []
    masks = [is_logged(run, part.motors_in(log)) for run in tests + enabled]
    hits = find_collisions(part, enabled) if isinstance(part, DrivePart) else []
    for mask, run, hit in itertools.zip_longest(masks[len(tests) :], enabled, hits):
        if hit is not None:
            mask &= ~hit
        for test in own:
            mask &= (run.time < test.start - run.start) | (run.time > test.end - run.start)
    positions = np.concatenate([run.position[:, 0] for run in tests + enabled])
    ends = float(positions.min()), float(positions.max())
    found = [
        run
        for whole, mask in zip(tests + enabled, masks, strict=True)
        for run in _cut(whole, part, mask, ends)
    ]
    matches = [run for run in found if run.test == "match"]
    return [run for run in found if run.test != "match"] + [
        replace(run, held_out=number % 3 == 1) for number, run in enumerate(matches)
    ]
