"""The JSON that frc-characterization 2021 and SysId 2022 to 2023 saved.

Both hold turns of the output shaft, which `unitsPerRotation` takes to the file's `units`.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.workflows.calibration.reading.entries import LARGEST, Entry
from frcsim_py.workflows.calibration.reading.motors import Motor
from frcsim_py.workflows.calibration.reading.robot_log import USUAL_LOOP, Span, Test
from frcsim_py.workflows.calibration.reading.units import Unit, unit_named, words_of
from frcsim_py.world.checks import Array

RUNS: dict[str, Test] = {
    "slow-forward": "quasistatic",
    "slow-backward": "quasistatic",
    "fast-forward": "dynamic",
    "fast-backward": "dynamic",
    "track-width": "dynamic",
}
# By a row's length: each side's columns of volts, position and velocity; the battery's; the gyro's.
LAYOUTS: dict[int, tuple[dict[str, tuple[int, int, int]], int | None, int | None]] = {
    4: ({"motor": (1, 2, 3)}, None, None),
    9: ({"left": (1, 3, 5), "right": (2, 4, 6)}, None, 7),
    10: ({"left": (3, 5, 7), "right": (4, 6, 8)}, 1, 9),
}
MECHANISM_TYPES = {"arm": ("arm", "wrist"), "elevator": ("elevator",)}
STALE_VOLTS = 0.5  # a first row this far above the second is left over from the run before
LONGEST_RUN = 600.0  # s
AGAIN = "Save it again from the tool, or record the test again."


def _document(text: str, file: str) -> dict[str, Any]:
    try:
        document = files.parse_json(text)
    except ValueError as error:
        if not text.rstrip().endswith("}"):
            cause = "It ends in the middle of its data, as when saving or copying is interrupted."
            raise InputError("log.cut-off", file, cause, AGAIN) from None
        raise InputError("file.syntax", file, f"This isn't valid JSON: {error}.", AGAIN) from None
    tidied = {key.strip().lower(): value for key, value in document.items()}
    if not RUNS.keys() & tidied.keys():
        cause = f"It has none of the runs {', '.join(RUNS)}."
        raise InputError("log.unknown", file, cause, "Give a file of SysId's.")
    return tidied


def _units(document: dict[str, Any], file: str) -> tuple[Unit | None, Unit | None]:
    """The unit that the tools take the numbers in, and the unit without `unitsPerRotation`."""
    stated = document.get("units")
    bare = unit_named(words_of(str(stated)))
    try:
        factor = float(document.get("unitsperrotation") or 1.0)
    except (TypeError, ValueError, OverflowError):
        factor = math.nan
    if not 1e-6 < factor < 1e6 or (stated is not None and bare is None):
        cause = f"It gives {document.get('unitsperrotation')!r:.20} {stated!r:.20} per rotation."
        cure = 'Give a number above zero, and units such as "Meters" or "Degrees".'
        raise InputError("data.units", f"{file}: units", cause, cure)
    if bare is None or factor == 1:
        return bare, None
    return Unit(f"turns of {factor:.4g} {bare.name}", bare.measures, bare.size * factor), bare


def _rows(given: Any, place: str) -> Array:
    try:
        rows = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        rows = np.zeros(1)
    if rows.ndim != 2 or rows.shape[1] not in LAYOUTS:
        cause = "A run is a list of rows, all of 4, 9 or 10 numbers, and this is not."
        raise InputError("log.damaged", place, cause, AGAIN)
    rows = rows[abs(rows[:, 0]) < LARGEST]
    rows = rows[abs(rows[:, 0] - np.median(rows[:, 0] if len(rows) else 0)) < LONGEST_RUN]
    latest = np.maximum.accumulate(np.concatenate([[-np.inf], rows[:-1, 0]]))
    rows = rows[rows[:, 0] > latest[: len(rows)]]  # a stalled loop repeats its time
    volts = next(iter(LAYOUTS[rows.shape[1]][0].values()))[0]
    is_stale = len(rows) > 1 and abs(rows[0, volts]) > abs(rows[1, volts]) + STALE_VOLTS
    return np.asarray(rows[1:] if is_stale else rows)


def _signed(volts: Array, velocity: Array, name: str, spins: bool) -> Array:
    """Many controllers report only the size of their voltage."""
    if (volts < 0).any():
        return volts
    backwards = np.nansum(np.sign(velocity)) < 0 if spins else name.endswith("backward")
    return -volts if backwards else volts


class Characterization(NamedTuple):
    kind: str  # of test, in lower case, such as "drivetrain" or "arm"
    motors: list[Motor]
    tests: list[Span]
    others: list[Entry]  # the battery and the gyro


def _entry(name: str, pieces: list[Array]) -> Entry:
    times, values = np.hstack(pieces)
    return Entry(name, lambda: (times, values))


def read_characterization(text: str, file: str) -> Characterization:
    """The runs are laid end to end, a second apart: the robot may have restarted between them."""
    document = _document(text, file)
    units, kind = _units(document, file), str(document.get("test", "")).strip().lower()
    tests, signals = list[Span](), dict[tuple[str, str], list[Array]]()
    for name, test in RUNS.items():
        columns = _rows(document[name], f"{file}: {name}").T if document.get(name) else np.zeros(0)
        if not columns.size:
            continue
        sides, battery, gyro = LAYOUTS[len(columns)]
        kind = kind or ("drivetrain" if len(sides) == 2 else "simple")
        part, spins = "drive" * kind.startswith("drivetrain"), name == "track-width"
        time = columns[0] - columns[0, 0] + (tests[-1].end + 1 if tests else 0)
        tests.append(Span(name, test, float(time[0]), float(time[-1]) + USUAL_LOOP, part))
        others = {"battery voltage": battery, "gyro rad": gyro}
        found = {("", label): columns[at] for label, at in others.items() if at is not None}
        for side, (volts, position, velocity) in sides.items():
            if side != "right" or part:
                found[side, "position"] = columns[position]
                found[side, "velocity"] = speeds = columns[velocity]
                found[side, "volts"] = _signed(
                    columns[volts], speeds, name, spins or "angular" in kind
                )
        for key, values in found.items():
            signals.setdefault(key, []).append(np.array([time, values]))
    motors: dict[str, Motor] = {}
    for (side, role), pieces in signals.items():
        motor = motors.setdefault(side, Motor((side,), units=[each for each in units if each]))
        motor.roles[role] = _entry(f"{side} {role}".strip(), pieces)
    extras = motors.pop("", Motor(())).roles.values()
    return Characterization(kind, list(motors.values()), tests, list(extras))
