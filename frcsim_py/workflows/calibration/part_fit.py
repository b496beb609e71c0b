"""Fitting one part: from its runs to its values, and the changes that they make to the model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from frcsim_py.robot.mechanisms.arm import Arm
from frcsim_py.robot.model import Model
from frcsim_py.robot.values import Path, value_at, with_values
from frcsim_py.workflows.calibration import fitting, measuring, parts
from frcsim_py.workflows.calibration.baseline import fit_baseline
from frcsim_py.workflows.calibration.fitting import Estimate, Measured
from frcsim_py.workflows.calibration.parameters import (
    ANGLE_OFFSET,
    LATENCY,
    MODULES,
    WINDOW,
    Parameter,
    Values,
    changed_model,
    changes_to,
)
from frcsim_py.workflows.calibration.parts import DrivePart, Part
from frcsim_py.workflows.calibration.reading.robot_log import RobotLog
from frcsim_py.workflows.calibration.residuals import Residuals
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.workflows.calibration.stretches import is_moving

EFFECTIVE_WIDTH = Parameter("effective_track_width", "m", math.nan, 0, math.inf, 1)
LEAST_CHANGE = 0.005  # of a value: a smaller change isn't written
LONG_LATENCY = 0.03  # s: more than a loop's delay, so it comes from a sensor's filter
WINDOW_PER_LAG = 1.5  # a moving average is late by half its length, and there are other delays
SLIPPERY = 0.75  # a coefficient of friction
LIGHT = 0.6  # of the model's mass
LEAST_COUPLING = 0.5  # it is a ratio of gears, so less than this is none
LEAST_COASTING = 0.2  # s of motion at zero volts, to tell whether the motors brake


@dataclass
class PartFit:
    name: str
    estimate: Estimate
    runs: list[Run] = field(default_factory=list)
    choices: dict[Path, str] = field(default_factory=dict)  # keys that are words
    notes: list[str] = field(default_factory=list)

    def changes(self, model: Model) -> dict[Path, Any]:
        """A key that the file leaves out may follow others, so it is written if any is."""
        values = {each: value for each, value in self.estimate.values.items() if each.path}
        changed = {
            each: value
            for each, value in values.items()
            if abs(value - each.start)
            > LEAST_CHANGE * min(abs(each.start) or math.inf, each.typical)
        }
        if changed:
            changed |= {p: v for p, v in values.items() if value_at(model, p.path) is None}
        return changes_to(model, {p: v for p, v in values.items() if p in changed}) | self.choices


def _measure(
    part: Part, runs: Sequence[Run], logs: Sequence[RobotLog], candidates: Sequence[Parameter]
) -> Measured:
    found = {"motor_resistance": measuring.motor_resistance(part, runs, runs[0].lag)}
    if isinstance(part, DrivePart):
        found["rolling_diameter"] = measuring.rolling_diameter(part, runs, logs)
    return {
        each: own
        for each in candidates
        if (own := found.get(each.key.removeprefix(part.prefix))) is not None
    }


def _guesses(
    part: Part, runs: Sequence[Run], logs: Sequence[RobotLog], candidates: Sequence[Parameter]
) -> Values:
    """Where the search begins. SysId's regression tells where an arm is level."""
    guesses = {LATENCY: runs[0].lag, WINDOW: WINDOW_PER_LAG * runs[0].lag}
    baseline = fit_baseline(runs, part, guesses) if part.gravity == "cosine" else None
    if baseline is not None and baseline.gains.offset is not None:
        guesses[ANGLE_OFFSET] = baseline.gains.offset
    ratio = np.median([motor.speed_ratio for log in logs for motor in part.motors_in(log)])
    return guesses | {each: each.start / ratio for each in candidates if "gearing" in each.key}


def _other_neutral(part: Part, runs: Sequence[Run]) -> dict[Path, str]:
    """The model's choice reversed, if the runs could tell. Steering shares the drive's key."""
    coasting = sum(
        (is_moving(run, part) & (run.volts == 0).all(axis=1)).sum() * run.period for run in runs
    )
    if part.prefix or coasting < LEAST_COASTING or part.is_held(parts.neutral_of(part)):
        return {}
    return {(*part.path, "neutral"): "coast" if part.section.neutral == "brake" else "brake"}


def _too_light(part: Part, rough: Values) -> Parameter | None:
    """A load that seems too small to be true. Then its motors are stronger than they are rated.

    A real NEO's logged current can show a quarter of the resistance that its rating implies.
    """
    for each, value in rough.items():
        if each.name == "chassis.mass" and "neo" in part.section.motor.lower():
            return each if value < LIGHT * each.start else None
        if each.key.endswith("inertia") and part.gravity == "none" and part.name != "drive":
            return each if value < each.low + 1e-3 * each.typical else None
    return None


def _keep_arm_possible(part: Part, fit: PartFit, candidates: Sequence[Parameter]) -> None:
    arm = value_at(changed_model(part.model, fit.estimate.values), part.path)
    if not isinstance(arm, Arm) or arm.inertia is None:
        return
    least = 1.002 * (arm.mass or 0) * arm.reach**2  # with room for rounding
    for inertia in (each for each in candidates if each.key == "inertia" and arm.inertia < least):
        fit.estimate.add(inertia, least, least - arm.inertia)
        fit.notes.append(
            f"[fit.inertia-raised] {inertia.name} is raised from {arm.inertia:.3g} to what "
            "its mass alone gives. Check the arm's mass, which is probably too low."
        )


def _doubts(values: Values) -> list[str]:
    notes = []
    for each, value in values.items():
        if "gearing" in each.key and abs(value / each.start - 1) > 0.02:
            notes.append(
                f"[fit.gearing] The speeds need {each.name} = {value:.3g}, not {each.start:.3g}. "
                "Count the teeth. If the model is right, the sensor's scale, the motor's type or "
                f"a diameter is wrong; pass --hold {each.name} to keep it."
            )
        if each.key == "wheel_friction" and value < min(SLIPPERY, 0.9 * each.start):
            notes.append(
                f"[fit.grip] The wheels slipped at a friction of {value:.2g}, which is low for "
                f"carpet. If the floor was something else, pass --hold {each.name}."
            )
        if each.path == MODULES and abs(value - 1) > 0.02:
            notes.append(
                f"[fit.module-spacing] By the gyro, the modules are {value:.3g} times as far apart "
                "as the model has them. Measure between the wheels' centres, and check the code's "
                f"kinematics too; --hold {each.name} keeps them."
            )
    return notes


def fit_part(
    part: Part, runs: list[Run], logs: Sequence[RobotLog], progress: Callable[[float], object]
) -> PartFit:
    """Only the runs that aren't held out are looked at."""
    fitted = [run for run in runs if not run.held_out]
    candidates = [each for each in part.parameters(fitted) if not part.is_held(each)]
    measured = _measure(part, fitted, logs, candidates)
    guesses = _guesses(part, fitted, logs, candidates)
    residuals, choices = Residuals(part, fitted), _other_neutral(part, fitted)
    rough = fitting.first_search(residuals, candidates, guesses, measured)
    if all(each.unit != "Ω" for each in measured) and (load := _too_light(part, rough)):
        weighed = parts.part_named(part.model, part.name, {*part.hold, load.name.lower()})
        fit = fit_part(weighed, runs, logs, progress)
        fit.estimate.held[load] = [p for p in fit.estimate.values if p.key.endswith("resistance")]
        return fit
    progress(0.2)
    if choices:
        other = parts.part_named(with_values(part.model, choices), part.name, part.hold)
        theirs = Residuals(other, fitted)
        best = fitting.first_search(theirs, candidates, rough, measured)
        theirs.scales = residuals.scales
        if fitting.cost(theirs(best)) < 0.95 * fitting.cost(residuals(rough)):
            residuals, rough = theirs, best
        else:
            choices = {}
    if (latency := rough.get(LATENCY, fitted[0].lag)) > LONG_LATENCY + fitted[0].lag:
        # The log didn't show this lag by itself, and a run's first speed depends on it.
        runs = [replace(run, lag=latency) for run in runs]
        residuals = Residuals(residuals.part, [run for run in runs if not run.held_out])
        rough |= {WINDOW: WINDOW_PER_LAG * latency} if WINDOW in rough else {}
    for each in [each for each in measured if each.unit == "Ω"]:  # 10 ms of timing moves it by 8%
        measured[each] = measuring.motor_resistance(part, fitted, latency) or measured[each]
        rough[each] = measured[each][0]
    progress(0.35)
    for spacing in (each for each in candidates if each.path == MODULES):
        for diameter in [each for each in measured if each.key == "rolling_diameter"]:
            low, high = parts.WEAR_RANGE
            if low < (unworn := rough[spacing] * diameter.start / rough[diameter]) < high:
                del measured[diameter]  # the modules are where they should be, and a gyro is surer
                rough |= {spacing: unworn, diameter: diameter.start}
    found = fitting.estimate(residuals, candidates, rough, measured, progress)
    if part.section.type == "differential" and (width := measuring.effective_track_width(fitted)):
        found.add(EFFECTIVE_WIDTH, *width)
    for each in [each for each in found.values if each.key == "coupling"]:
        if abs(found.values[each]) < LEAST_COUPLING:
            found.add(each, 0.0, math.nan)
    fit = PartFit(part.name, found, runs, choices, _doubts(found.values))
    _keep_arm_possible(part, fit, candidates)
    return fit
