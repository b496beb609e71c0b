"""Replaying a log's volts through the whole simulated robot, a stretch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.robot.model import Model
from frcsim_py.workflows.calibration import stretches
from frcsim_py.workflows.calibration.collisions import find_collisions
from frcsim_py.workflows.calibration.comparing.truth import Truth, placed, truth_of
from frcsim_py.workflows.calibration.log_playback import DrivePlayback
from frcsim_py.workflows.calibration.parts import DrivePart
from frcsim_py.workflows.calibration.reading import advice
from frcsim_py.workflows.calibration.reading.logs import Progress
from frcsim_py.workflows.calibration.reading.robot_log import RobotLog
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.workflows.calibration.sampling import pieces_of, true_spans
from frcsim_py.world.checks import Array

APART = 0.1  # m: from here on, the two robots have parted
LONG = 1.0  # m: only longer stretches count towards the medians
SHORTEST = 0.1  # m: a robot that moves less, and turns less than this many rad, only trembles
SAME_TIME = 0.05  # s by which a stretch may overlap a fitted one, as their edges are rounded
STRIDE = 0.1  # s between the points of a path whose length is measured, so noise adds none
MOST_SECONDS = 600.0  # that are replayed


@dataclass(frozen=True)
class Stretch:
    run: Run
    truth: Truth
    simulated: Array  # like the truth's path
    is_fitted: bool  # whether `fit` saw any of it

    @property
    def gaps(self) -> Array:
        return np.asarray(np.linalg.norm((self.simulated - self.truth.path)[:, :2], axis=1))

    @property
    def error(self) -> float:
        return float(self.gaps[-1])

    @property
    def heading_error(self) -> float:
        return float(self.simulated[-1, 2] - self.truth.path[-1, 2])

    @property
    def distance(self) -> float:
        """The length of the real robot's path, in metres."""
        path = self.truth.path[:, :2]
        points = np.vstack([path[:: round(STRIDE / self.run.period)], path[-1]])
        return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())

    @property
    def parting(self) -> int | None:
        """The first sample at which they are apart."""
        return next(iter(np.flatnonzero(self.gaps > APART).tolist()), None)


@dataclass(frozen=True)
class Comparison:
    log: RobotLog
    stretches: list[Stretch]
    collisions: list[tuple[float, float]]  # the start and end of each, on the log's clock
    notes: list[str]


def _collisions(log: RobotLog, part: DrivePart) -> Iterator[tuple[float, float]]:
    runs = stretches.whole_runs(log, part, log.enabled)
    for run, mask in zip(runs, find_collisions(part, runs), strict=True):
        for test in log.tests:  # SysId's tests are replayed whole
            mask &= (run.start + run.time < test.start) | (run.start + run.time > test.end)
        for start, end in true_spans(mask):
            yield run.start + run.period * start, run.start + run.period * end


def _joined(runs: Sequence[Run], log: RobotLog, part: DrivePart, seconds: float) -> list[Run]:
    """Joins the runs that have no gap between them, and cuts them again to this length."""
    pieces: list[Run] = []
    for whole in stretches.whole_runs(log, part, [*log.tests, *log.enabled]):
        is_kept = np.zeros(len(whole.volts), bool)
        for run in (each for each in runs if each.test == whole.test):
            if 0 <= (first := round((run.start - whole.start) / whole.period)) < len(is_kept):
                is_kept[first : first + len(run.volts)] = True
        pieces += map(whole.cut, pieces_of(is_kept, seconds / whole.period))
    return sorted(pieces, key=lambda run: run.start)


def _is_fitted(run: Run, log: RobotLog, model: Model) -> bool:
    tables = [t for t in model.fitted if any(k.startswith(("drive.", "chassis.")) for k in t.keys)]
    tables = [t for t in tables if not all(k.startswith("drive.steer_") for k in t.keys)]
    return any(
        min(end, run.start + run.seconds) - max(start, run.start) > SAME_TIME
        for table in tables
        for start, end in table.spans.get(log.digest, ())
    )


def _nothing_to_compare(log: RobotLog, model: Model) -> InputError:
    if model.drive.type == "swerve" and not log.steering:
        cause = "It lacks the angles of the swerve's modules, and the robot never goes straight."
        return InputError("log.no-steering", log.file, cause, advice.MODULE_STATES)
    cause = f"The robot never drives {SHORTEST:g} m while it is enabled and clear of collisions."
    return InputError("data.no-runs", log.file, cause, "Give a log of the robot driving.")


def compare(log: RobotLog, model: Model, seconds: float | None, progress: Progress) -> Comparison:
    """Each stretch starts from the real robot's pose and speed. `seconds` is their longest."""
    part, notes, found = DrivePart(model), list(log.notes), list[Stretch]()
    runs = sorted(stretches.cut_into_runs(log, part), key=lambda run: run.start)
    runs = runs if seconds is None else _joined(runs, log, part, seconds)
    enough = int(np.searchsorted(np.cumsum([run.seconds for run in runs]), MOST_SECONDS)) + 1
    if enough < len(runs):
        notes.append(f"[limit.log] Only the first {MOST_SECONDS:g} s of motion are replayed.")
    playback, last = DrivePlayback(model), np.array([2.0, 4.0, 0.0])
    for number, run in enumerate(runs[:enough], 1):
        truth = truth_of(run, log, model.drive, last)
        if np.ptp(truth.path, axis=0).max() > SHORTEST:
            path, last = playback.play(run).pose, truth.path[-1]
            assert path is not None
            found.append(
                Stretch(run, truth, placed(path, truth.path[0]), _is_fitted(run, log, model))
            )
        progress("Replaying", number / len(runs[:enough]))
    if not found:
        raise _nothing_to_compare(log, model)
    if model.drive.type == "swerve" and not log.steering:
        notes.append(
            "[log.no-steering] The log lacks the modules' angles, so they are taken to point "
            f"ahead, and only straight stretches are compared. {advice.MODULE_STATES}"
        )
    if log.odometry is None and not log.vision:
        notes.append(
            f"[log.no-pose] The log has no pose, so the paths' place on the field is made up. "
            f"{advice.POSE}"
        )
    return Comparison(log, found, list(_collisions(log, part)), notes)
