"""From a model and some logs to fitted values, a test of them, and the change to the file."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from frcsim_py import files
from frcsim_py.errors import InputError, suggest
from frcsim_py.robot.battery import RECOVERY_MARGIN
from frcsim_py.robot.model import Model
from frcsim_py.robot.robot import Robot
from frcsim_py.workflows.calibration import battery, edits, holdout, parts, selection
from frcsim_py.workflows.calibration.holdout import Verdict
from frcsim_py.workflows.calibration.part_fit import PartFit, fit_part
from frcsim_py.workflows.calibration.parts import Part
from frcsim_py.workflows.calibration.reading.logs import Progress, Signals, parts_in, read_logs
from frcsim_py.workflows.calibration.reading.robot_log import RobotLog
from frcsim_py.workflows.calibration.reading.units import Unit
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.world.world import World


@dataclass(frozen=True)
class Request:
    model: Path
    logs: Sequence[Path]
    part: str | None = None
    hold: Sequence[str] = ()
    holdout: Sequence[str] = ()
    unit: Unit | None = None
    signals: Signals = field(default_factory=Signals)


@dataclass(frozen=True)
class Calibration:
    verdicts: list[Verdict]  # the drive's first, if the logs have it; the battery's last
    text_before: str
    text_after: str  # without the later parts that fail their tests
    notes: list[str]

    @property
    def objections(self) -> list[InputError]:
        """Why nothing may be written: the first part fails its test."""
        return self.verdicts[0].objections


def _check_hold(hold: set[str], found: dict[Part, list[Run]], model: Model) -> None:
    """A parameter may be held by its whole name or by its key."""
    known = battery.parameters(model)
    for part in found:
        known += [*part.parameters(None), parts.neutral_of(part)]
    for name in sorted(hold - {word for each in known for word in (each.name.lower(), each.key)}):
        cure = suggest(name, [each.name for each in known])
        raise InputError("value.unknown", "--hold", f'"{name}" is not fitted here.', cure)


def _runs_by_part(
    request: Request, model: Model, logs: Sequence[RobotLog], notes: list[str]
) -> dict[Part, list[Run]]:
    hold, driven = {name.strip().lower() for name in request.hold}, parts.driven_types(model)
    names = [name for name in parts_in(logs, model, request.part) if name in driven]
    every = {
        part: selection.runs_in(logs, part)
        for part in (parts.part_named(model, name, hold) for name in names)
    }
    if not (found := {part: runs for part, runs in every.items() if runs}):
        cause = "There is no stretch in which it is driven, and moves freely."
        cure = (
            "Record it moving on the floor. A drive's turns need the gyro, or the modules' angles."
        )
        raise InputError("data.no-runs", ", ".join(names), cause, cure)
    _check_hold(hold, found, model)
    selection.check_holdout([run for runs in found.values() for run in runs], request.holdout)
    for part, runs in found.items():
        runs = selection.hold_out(runs, part, request.holdout)
        groups = ([run for run in runs if run.held_out == side] for side in (False, True))
        found[part] = [run for group in groups for run in selection.most_telling(group)]
        if len(found[part]) < len(runs):
            notes.append(
                f"[limit.log] Of {len(runs)} runs of {part.name}, {len(found[part])} are used: "
                f"{selection.MOST_SECONDS:g} s to fit, and at most as long to test."
            )
    return found


def _brownouts(model: Model, runs: Sequence[Run]) -> list[str]:
    """A log that shows outputs being cut off has their true volts."""
    sags = [run.battery.min() for run in runs if run.battery is not None and run.test != "match"]
    if (lowest := min(sags, default=20.0)) >= model.battery.brownout_voltage + RECOVERY_MARGIN:
        return []
    return [
        f"[fit.brownout] The battery fell to {lowest:.1f} V in a test, so the outputs may have cut "
        "out while volts were logged. Record again with a smaller step or a fresh battery."
    ]


@dataclass
class Draft:
    """The model file with the changes of the parts that are in it so far."""

    path: Path
    text: str
    model: Model

    def plus(self, fit: PartFit) -> "Draft":
        changes = fit.changes(self.model)
        return Draft(self.path, *edits.edited(self.path, self.text, self.model, changes))


def _passing(before: Draft, fits: dict[Part, PartFit]) -> tuple[Draft, list[Verdict]]:
    """Each is tested in the model that would be written. A later part that fails is left out."""
    verdicts: dict[Part, Verdict] = {}
    kept = list(fits)
    while True:
        draft = before
        for part in kept:
            draft = draft.plus(fits[part])
        verdicts |= {part: holdout.judge(part, fits[part], draft.model) for part in kept}
        if not (failing := [part for part in kept[1:] if verdicts[part].objections]):
            return draft, list(verdicts.values())
        kept = [part for part in kept if part not in failing]


def _battery(draft: Draft, logs: Sequence[RobotLog], first: Part) -> tuple[Draft, list[Verdict]]:
    """It comes last, since its current is worked out from the fitted motors."""
    model = draft.model
    drain = battery.drain_in(logs, [parts.part_named(model, n) for n in parts.driven_types(model)])
    candidates = [each for each in battery.parameters(model) if not first.is_held(each)]
    if drain is None or not (found := battery.fit_battery(drain, model, candidates)).values:
        return draft, []
    after = draft.plus(fit := PartFit("battery", found))
    errors: dict[str, float | None] = {
        "before": drain.error(model),
        "fitted": drain.error(after.model),
    }
    objections = holdout.worse("battery", errors, "held-out stretches", "V")
    return draft if objections else after, [Verdict(fit, "V", errors, objections=objections)]


def calibrate(request: Request, progress: Progress) -> Calibration:
    model, notes = Robot.load(World(), request.model, (0.0, 0.0, 0.0)).model, list[str]()
    if not parts.driven_types(model):
        cause = "Nothing in it has motors and feels its load."
        raise InputError("fit.no-motors", str(request.model), cause, "Add the motors.")
    before = Draft(request.model, files.read_text(request.model, files.MOST_TOML_BYTES), model)
    logs = read_logs(request.logs, model, request.signals, request.unit, request.part, progress)
    found = _runs_by_part(request, model, logs, notes)
    notes += [note for log in logs for note in log.notes]
    notes += [str(each) for log in logs for each in log.problems.values() if request.part is None]

    fits: dict[Part, PartFit] = {}
    draft = before  # a later part is fitted with the earlier ones' values
    for part, runs in found.items():
        seconds = sum(run.seconds for run in runs if not run.held_out)
        progress(text := f"Fitting {part.name} to {seconds:.0f} s of motion", 0.0)
        try:
            fit = fit_part(
                parts.part_named(draft.model, part.name, part.hold),
                runs,
                logs,
                functools.partial(progress, text),
            )
            draft = draft.plus(fit)
        except InputError as error:
            if not fits:
                raise
            notes.append(f"{error} {part.name} is left as it is.")
        else:
            fits[part] = fit
    progress("Testing the fit", 0.0)
    draft, verdicts = _passing(before, fits)
    draft, of_battery = _battery(draft, logs, next(iter(fits)))
    verdicts += of_battery

    written = [verdicts[0], *(each for each in verdicts[1:] if not each.objections)]
    digests = {log.file: log.digest for log in logs}
    text = edits.with_uncertainties(draft.text, draft.model, [v.fit for v in written], digests)
    notes += map(str, draft.model.doubts())
    notes += [note for each in written for note in each.fit.notes]
    notes += _brownouts(model, [run for runs in found.values() for run in runs])
    notes += [str(objection) for each in verdicts for objection in each.objections]
    return Calibration(verdicts, before.text, text, list(dict.fromkeys(notes)))
