"""The change to frcsim.toml: only the values move, and each keeps its comment and its unit."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.notation.section import validate
from frcsim_py.notation.toml_text import WITH_UNIT, Address, Entry, Table, TomlText, header, inline
from frcsim_py.robot.model import Model
from frcsim_py.robot.robot import Robot
from frcsim_py.robot.values import path_of, value_at
from frcsim_py.workflows.calibration.fitting import Estimate
from frcsim_py.workflows.calibration.parameters import implausible
from frcsim_py.workflows.calibration.part_fit import PartFit
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.world.world import World

REMARK = "how sure `frcsim fit` was; trials vary these keys"


def _digits(value: float, count: int) -> float:
    return float(f"{value:.{count}g}")


def _rounded(value: float | str, old: Any, old_value: Any) -> float | str:
    if isinstance(value, str):
        return value
    if isinstance(old, str) and old_value and (match := WITH_UNIT.fullmatch(old)):
        return f"{float(match[1]) * value / old_value:.4g}{match[2]}"
    return _digits(value, 4)


def edited(
    path: Path, text: str, model: Model, changes: Mapping[Address, float | str]
) -> tuple[str, Model]:
    """The file's text with these keys changed, and the model that it then gives."""
    document = TomlText(text)
    for address, value in changes.items():
        new = _rounded(value, document.get(address), value_at(model, address))
        document.set(address, new)
    try:
        changed = validate(Model, tomllib.loads(str(document)), path)
        Robot.from_file(World(), changed, path, (0.0, 0.0, 0.0), "robot")
    except InputError as error:
        raise implausible(error.place, error.cause) from None
    return str(document) if changes else text, changed


def _spans(runs: Sequence[Run], digests: Mapping[str, str]) -> dict[str, list[list[float]]]:
    spans: dict[str, list[list[float]]] = {}
    for run in sorted((run for run in runs if not run.held_out), key=lambda run: run.start):
        own = spans.setdefault(digests[run.file], [])
        start = own.pop()[0] if own and run.start - own[-1][1] < 3 * run.period else run.start
        own.append([round(start, 2), round(run.start + run.seconds, 2)])
    return spans


def _uncertainty_of(found: Estimate, model: Model) -> dict[str, Any]:
    """A `[[fitted]]` table, for those of its values that are numbers in the model."""
    keys, values, rows = [], [], []
    for row, (each, deviation) in enumerate(found.uncertainties.items()):
        is_key = each.path and path_of(model, each.name) == each.path
        if is_key and deviation > 0 and (value := value_at(model, each.path)) is not None:
            keys.append(each.name)
            values.append(_digits(value, 6))
            rows.append(row)
    covariance = found.covariance[np.ix_(rows, rows)]
    deviations = np.sqrt(np.diag(covariance))
    correlations = (covariance + covariance.T) / 2 / np.outer(deviations, deviations)
    return {
        "keys": keys,
        "values": values,
        "deviations": [_digits(each, 3) for each in deviations],
        "correlations": (correlations.round(3) + 0.0).tolist(),  # adding zero turns −0 into 0
    }


def with_uncertainties(
    text: str, model: Model, fits: Sequence[PartFit], digests: Mapping[str, str]
) -> str:
    """At the end of the file, in place of earlier tables that have any of the same keys."""
    tables = [
        table | {"spans": _spans(each.runs, digests)}
        for each in fits
        if (table := _uncertainty_of(each.estimate, model))["keys"]
    ]
    keys, document = {key for table in tables for key in table["keys"]}, TomlText(text)
    kept = [each.model_dump() for each in model.fitted if not keys & set(each.keys)]
    top = document.tables[0]
    top.entries = [entry for entry in top.entries if entry.key != ("fitted",)]
    document.tables = [table for table in document.tables if table.key != ("fitted",)]
    for table in kept + tables:
        values = {key: inline(value) for key, value in table.items() if value}
        values["correlations"] = inline(table["correlations"]).multiline(True)
        fitted = header(["fitted"], is_listed=True)
        fitted.set_comment(REMARK)
        document.tables.append(Table(fitted, [Entry.new([key], values[key]) for key in values]))
    return str(document)
