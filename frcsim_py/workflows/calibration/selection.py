"""Choosing which of a part's runs are fitted, and which are held out to test the fit."""

import collections
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from frcsim_py.errors import InputError, suggest
from frcsim_py.workflows.calibration.parts import Part
from frcsim_py.workflows.calibration.reading.robot_log import RobotLog
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.workflows.calibration.stretches import cut_into_runs

MOST_SECONDS = 60.0  # that are fitted, and that are held out


def _numbered(found: Sequence[Run]) -> list[Run]:
    totals, seen = collections.Counter(run.name for run in found), collections.Counter[str]()
    numbered = []
    for run in found:
        seen[run.name] += 1
        suffix = f"-{seen[run.name]}" if totals[run.name] > 1 else ""
        numbered.append(replace(run, name=run.name + suffix))
    return numbered


def runs_in(logs: Sequence[RobotLog], part: Part) -> list[Run]:
    """SysId's tests are cleaner than matches, so with them a match gives only its turns."""
    found = _numbered([run for log in logs for run in cut_into_runs(log, part)])
    has_tests = any(run.test != "match" for run in found)
    return [run for run in found if run.test != "match" or run.turns or not has_tests]


def _usual_holdout(found: Sequence[Run], part: Part) -> set[str]:
    """A slow test forwards and a fast one backwards leave both kinds and both directions to fit.

    But only slow tests in both directions tell a weight from friction, so then both are fitted.
    """
    wanted = {run.name for run in found if run.held_out}
    slow = [("quasistatic", 1)] if part.gravity == "none" else []
    for test, direction in *slow, ("dynamic", -1):
        own = [run for run in found if run.test == test]
        straight = [run for run in own if not run.turns]
        own = straight if len(straight) > 1 else own
        if len(own) > 1:
            wanted.add(max(own, key=lambda run: direction * run.velocity.sum()).name)
    if 0 < len(wanted) < len(found):
        return wanted
    return {next((run for run in found if run.test == "quasistatic"), found[-1]).name}


def hold_out(found: Sequence[Run], part: Part, names: Sequence[str]) -> list[Run]:
    """The runs, with those of these names held out: "none", or by default the usual ones."""
    wanted = {name.strip().lower() for name in names}
    if wanted >= (known := {run.name for run in found}):
        raise InputError("value.conflict", "--holdout", "That leaves none to fit.", "Name fewer.")
    if len(found) == 1 and wanted != {"none"}:
        (run,), cut = found, 2 * len(found[0].volts) // 3
        end = replace(run.cut(slice(cut, None)), name=f"{run.name}-end", stop_side=0, held_out=True)
        return [replace(run.cut(slice(cut)), name=f"{run.name}-start", held_out=False), end]
    if wanted != {"none"} and not wanted & known:
        wanted = _usual_holdout(found, part)
    return [replace(run, held_out=run.name in wanted) for run in found]


def check_holdout(found: Sequence[Run], names: Sequence[str]) -> None:
    known = [run.name for run in found]
    for name in sorted({name.strip().lower() for name in names} - {*known, "none"}):
        cure = suggest(name, known[:20])
        raise InputError("value.unknown", "--holdout", f'There is no run "{name}".', cure)


def most_telling(found: Sequence[Run]) -> list[Run]:
    """At most MOST_SECONDS of them: tests first, then runs from all over the livelier half."""
    if sum(run.seconds for run in found) <= MOST_SECONDS:
        return list(found)
    usual = np.median([run.speed.std(axis=0).sum() for run in found])

    def rank(number: int) -> tuple[bool, bool, float]:
        run = found[number]
        is_dull = run.test == "match" and bool(run.speed.std(axis=0).sum() < usual)
        return run.test == "match", is_dull, number * (math.sqrt(5) - 1) / 2 % 1  # an even spread

    order = sorted(range(len(found)), key=rank)
    enough = np.searchsorted(np.cumsum([found[number].seconds for number in order]), MOST_SECONDS)
    return [found[number] for number in sorted(order[: enough + 1])]
