"""The test of a fit: the model as it would be written, on runs that the fit didn't see."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.robot.model import Model
from frcsim_py.workflows.calibration.baseline import Baseline, fit_baseline
from frcsim_py.workflows.calibration.parameters import ANGLE_OFFSET
from frcsim_py.workflows.calibration.part_fit import PartFit
from frcsim_py.workflows.calibration.parts import Part
from frcsim_py.workflows.calibration.residuals import as_logged
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.workflows.calibration.sampling import smoothed
from frcsim_py.world.checks import Array

POOR_FIT = 0.2  # of the velocity: an error that is more than noise, and this large, is a poor fit
SMOOTHING = 0.1  # s
LIGHTEST = 0.15  # of the model's mass: a robot that seems lighter had its wheels in the air
CURE = "Look at --plot for hits, slip, a load that the model lacks, or volts that weren't applied."


class Replay(NamedTuple):
    """A run's velocity by each model, as the log's sensors would have reported it."""

    run: Run
    curves: dict[str, Array]  # "before" and "fitted", as whole robots; and perhaps "baseline"


@dataclass
class Verdict:
    fit: PartFit
    unit: str  # of the errors
    errors: dict[str, float | None]  # root mean square on what was held out, by curve
    turning_errors: dict[str, float | None] = field(default_factory=dict)
    baseline: Baseline | None = None
    replays: list[Replay] = field(default_factory=list)
    objections: list[InputError] = field(default_factory=list)  # why it must not be written


def rms_errors(replays: Sequence[Replay]) -> dict[str, float | None]:
    found: dict[str, float | None] = {}
    for name in ("before", "fitted", "baseline"):
        misses = [
            (curves[name] - run.velocity)[run.scored].ravel()
            for run, curves in replays
            if name in curves
        ]
        found[name] = float(np.sqrt(np.mean(np.concatenate(misses) ** 2))) if misses else None
    return found


def _missed_share(replays: Sequence[Replay]) -> float:
    """The fitted model's error, without the noise, as a share of the velocity."""
    missed = size = 0.0
    for run, curves in replays:
        errors = (curves["fitted"] - run.velocity)[run.scored]
        missed += (smoothed(errors, SMOOTHING, run.period) ** 2).sum()
        size += (run.velocity[run.scored] ** 2).sum()
    return float(np.sqrt(missed / size)) if size else 0.0


def worse(name: str, errors: dict[str, float | None], where: str, unit: str) -> list[InputError]:
    before, after = errors["before"] or 0.0, errors["fitted"] or 0.0
    cause = (
        f"The fitted {name} is worse than the model before: its error on the {where} goes from "
        f"{before:.4g} to {after:.4g} {unit}."
    )
    return [] if after <= before else [InputError("fit.worse", "", cause, CURE)]


def _objections(part: Part, model: Model, replays: Sequence[Replay]) -> list[InputError]:
    """A fit is poor if it misses all the runs, or the held-out ones, by more than their noise."""
    found, held_out = [], [each for each in replays if each.run.held_out]
    if (share := max(_missed_share(runs) for runs in (replays, held_out) if runs)) > POOR_FIT:
        cause = f"The fitted {part.name} still misses the velocity by {share:.0%}."
        found.append(InputError("fit.poor", "", cause, CURE))
    share = model.chassis.mass / part.model.chassis.mass
    share *= (model.drive.motor_resistance or part.resistance) / part.resistance
    if part.name == "drive" and share < LIGHTEST:
        cause = f"The robot gains speed as if it weighed {share * part.model.chassis.mass:.3g} kg."
        cure = "If it was on blocks, record it on the floor. If not, correct chassis.mass first."
        found.append(InputError("fit.implausible", "", cause, cure))
    where = "held-out runs" if held_out else "runs"
    return found + worse(part.name, rms_errors(held_out or replays), where, f"{part.unit}/s")


def judge(part: Part, fit: PartFit, model: Model) -> Verdict:
    """`part` is of the model before, and `model` is what the changed file gives."""
    values = fit.estimate.values
    baseline = fit_baseline([run for run in fit.runs if not run.held_out], part, values)
    robots = {"before": part.whole(part.model), "fitted": part.whole(model)}
    replays = []
    for run in fit.runs:
        curves = {
            name: as_logged(robot.play(run, values.get(ANGLE_OFFSET, 0.0)).speed, run, values)
            for name, robot in robots.items()
        }
        replays.append(
            Replay(run, curves | ({"baseline": baseline.velocity(run)} if baseline else {}))
        )
    held_out = [each for each in replays if each.run.held_out]
    turning = rms_errors([each for each in held_out if each.run.turns])
    objections = _objections(part, model, replays)
    unit = f"{part.unit}/s"
    return Verdict(fit, unit, rms_errors(held_out), turning, baseline, replays, objections)
