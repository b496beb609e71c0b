"""Opening the logs, and reading each into a `RobotLog`."""

import functools
import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from frcsim_py import files
from frcsim_py.errors import InputError, suggest
from frcsim_py.robot.model import Model
from frcsim_py.workflows.calibration.reading import (
    advice,
    choosing,
    gyro,
    periods,
    placing,
    poses,
    urcl,
    wpilog,
)
from frcsim_py.workflows.calibration.reading.characterization import (
    MECHANISM_TYPES,
    read_characterization,
)
from frcsim_py.workflows.calibration.reading.drive import with_drive
from frcsim_py.workflows.calibration.reading.entries import Entry, entries_of, named
from frcsim_py.workflows.calibration.reading.gearboxes import DRIVE, STEERING, Gearbox, gearboxes_of
from frcsim_py.workflows.calibration.reading.motors import Motor, find_motors, role_and_rest
from frcsim_py.workflows.calibration.reading.placing import Parts
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, RobotLog, Series
from frcsim_py.workflows.calibration.reading.scaling import MOST_VOLTS, Context
from frcsim_py.workflows.calibration.reading.units import Unit, words_of

MOST_WPILOG_BYTES = 300_000_000
MOST_JSON_BYTES = 50_000_000
UNNAMED = ""  # in place of a part's name
# In order of trust. The controller's own "BatteryCurrent" is only what it draws itself.
BATTERIES = [
    r"battery.*volt|volt.*battery",
    r"(distribution|pd[hp]).*[/ ]voltage$",
    r"(talonfxs?|spark\w*)-\d+/((supply|bus|input)_?)?voltage$",
]
TOTAL_CURRENT = (r"total.?current",)
LEAST_BATTERY = 3.0  # V

Progress = Callable[[str, float], object]  # what is being done, and the share of it that is


@dataclass(frozen=True)
class Signals:
    """Entries that the user names. A leading minus reverses one."""

    volts: Sequence[str] = ()
    velocity: Sequence[str] = ()
    position: Sequence[str] = ()
    battery: str | None = None
    gyro: str | None = None
    pose: str | None = None


@dataclass
class Contents:
    """A file, before its motors are given to the model's gearboxes."""

    log: RobotLog  # without them
    entries: list[Entry]
    motors: list[Motor]
    part: str | None = None  # that all its motors are of, if the file or the user says


def _first(
    entries: Sequence[Entry], patterns: Sequence[str], low: float, high: float
) -> Series | None:
    """The first with such a name whose values are nearly all in the range; only those are kept."""
    for pattern in patterns:
        for entry in entries:
            if entry.kind in ("number", "flag") and re.search(pattern, entry.name, re.IGNORECASE):
                series = entry.series
                good = (low <= series.values) & (series.values <= high)
                if good.sum() > 0.9 * len(good):
                    return Series(series.time[good], series.values[good], series.source)
    return None


def _json_contents(path: Path, parts: Parts, wanted: str | None) -> Contents:
    text = files.read_text(path, MOST_JSON_BYTES)
    if not text.lstrip().startswith("{"):
        cause = "It is neither a .wpilog nor SysId's JSON." if text.strip() else "It is empty."
        raise InputError("log.unknown", str(path), cause, "Give a file that the robot recorded.")
    kind, motors, tests, others = read_characterization(text, str(path))
    types = MECHANISM_TYPES.get(kind, ("flywheel", "roller", "turret"))
    fitting = [name for name, boxes in parts.items() if boxes[0].type in types]
    part = wanted or (fitting[0] if len(fitting) == 1 else None)
    log = RobotLog(str(path), tests=tests, enabled=[t._replace(test="match") for t in tests])
    if kind.startswith("drivetrain"):
        return Contents(log, others, motors, DRIVE)
    return Contents(log, others, [replace(motor, words=("motor",)) for motor in motors], part)


def _named_motors(entries: Sequence[Entry], signals: Signals) -> list[Motor]:
    motors = []
    for index in range(len(signals.velocity)):
        roles = {
            role: named(entries, getattr(signals, role)[index], f"--{role}")
            for role in ("volts", "velocity", "position")
            if getattr(signals, role)
        }
        sides = [word for word in words_of(roles["velocity"].name) if word in placing.SIDES]
        motors.append(Motor((*sides, "motor", str(index + 1)), roles))
    return motors


def _wpilog_contents(
    path: Path, data: bytes, parts: Parts, signals: Signals, progress: Callable[[float], object]
) -> Contents:
    topics, is_cut = wpilog.read_topics(data, str(path), progress)
    entries = entries_of(topics) + urcl.entries_of(topics)
    motors = _named_motors(entries, signals) or find_motors(entries)
    odometry, vision = poses.find_poses(entries)
    if signals.pose is not None:
        entry = named(entries, signals.pose, "--pose", is_pose=True)
        own = poses.real_poses(entry, poses.is_vision(entry))
        odometry, vision = (odometry, [own]) if poses.is_vision(entry) else (own, [])
    if is_cut and not motors and odometry is None:
        cause = "It is cut off before any motor's signals."
        raise InputError("log.cut-off", str(path), cause, "Copy it from the robot again.")
    roles = ("volts", "duty", "velocity")
    timed = [e.series for m in motors if m.is_driven for r, e in m.roles.items() if r in roles]
    ends = [each.time[[0, -1]] for each in (*timed, odometry) if each and len(each.time)]
    middle = np.median(ends) if ends else 0.0
    start, end = np.clip(
        (np.min(ends), np.max(ends)) if ends else (0, 0),
        middle - wpilog.LONGEST_LOG,
        middle + wpilog.LONGEST_LOG,
    ).tolist()
    tests = [each for each in periods.test_spans(entries, parts, end) if each.start > start - 60]
    enabled = periods.enabled_spans(entries, start, end)
    log = RobotLog(str(path), enabled=enabled, tests=tests, odometry=odometry, vision=vision)
    if is_cut:
        log.notes.append(
            f"[log.cut-off] {path}: It ends within a record, as when the robot loses power. "
            "All before that is used."
        )
    return Contents(log, entries, motors)


def _give_unnamed(
    contents: Contents, parts: Parts, wanted: str | None
) -> tuple[dict[Gearbox, list[Motor]], list[Motor]]:
    """Motors with no part's name or id go to a part that has none, if only one is in question."""
    placed, rest = placing.place_motors(contents.motors, parts)
    if contents.part is not None:
        placed, rest = {box: [] for box in placed}, contents.motors
    tested = {span.part for span in contents.log.tests} - {UNNAMED}
    likely = {contents.part or wanted} - {None} or tested or parts.keys() - {STEERING}
    if len(likely) != 1 or (part := likely.pop()) not in parts:
        return placed, rest
    boxes, spans = parts[str(part)], contents.log.spans_of(str(part))
    if any(motor.is_driven for box in boxes for motor in placed[box]):
        return placed, rest
    own = [m for m in rest if contents.part or not m.is_driven or choosing.is_active(m, spans)]
    for motor in own:
        for box in placing.places_of(motor, own, boxes) if motor.device is None else boxes:
            placed[box].append(motor)
    return placed, []


def _read(
    contents: Contents, parts: Parts, signals: Signals, unit: Unit | None, wanted: str | None
) -> RobotLog:
    entries = contents.entries
    batteries, patterns = entries, BATTERIES
    if signals.battery:
        batteries, patterns = [named(entries, signals.battery, "--battery")], [""]
    log = replace(
        contents.log,
        battery=_first(batteries, patterns, LEAST_BATTERY, MOST_VOLTS),
        total_current=_first(entries, TOTAL_CURRENT, 0, 1000),
    )
    placed, rest = _give_unnamed(contents, parts, wanted)
    if names := [m.name for m in rest if m.is_driven and m.is_sensed]:
        listed = ", ".join(dict.fromkeys(names))
        cause = f"No part of the model has the name or CAN id of: {listed:.300}."
        cure = f"Give --part, with one of: {', '.join(parts)}."
        log.problems[UNNAMED] = InputError("log.which-part", log.file, cause, cure)
    read: dict[Gearbox, MotorLog] = {}
    driven = [box.part for box in placed if any(motor.is_driven for motor in placed[box])]
    for part in dict.fromkeys(driven):
        own_unit = unit if part == (wanted or driven[0]) else None
        context = Context(log.spans_of(part), log.battery, own_unit, log.notes)
        try:
            read |= choosing.part_logs({box: placed[box] for box in parts[part]}, context)
        except InputError as error:
            log.problems[part] = error.within(log.file)
    gyros = [named(entries, signals.gyro, "--gyro")] if signals.gyro else gyro.candidates(entries)
    mechanisms = {box.part: m for box, m in read.items() if box.type not in (DRIVE, STEERING)}
    log = with_drive(log, read, placed, parts, entries, gyros)
    return replace(log, mechanisms=mechanisms, notes=list(dict.fromkeys(log.notes)))


def part_called(name: str, model: Model) -> str:
    """The part that the user means, in the model's spelling."""
    by_lower_case = {part.lower(): part for part in gearboxes_of(model)}
    if name.strip().lower() not in by_lower_case:
        cause = f'The model has no driven part "{name}".'
        raise InputError("value.unknown", "--part", cause, suggest(name, by_lower_case.values()))
    return by_lower_case[name.strip().lower()]


def read_logs(
    paths: Sequence[Path],
    model: Model,
    signals: Signals | None = None,
    unit: Unit | None = None,
    part: str | None = None,
    progress: Progress = lambda text, share: None,
) -> list[RobotLog]:
    """`part` gets the motors that the user names, or that have no part's name."""
    parts, signals, logs = gearboxes_of(model), signals or Signals(), []
    wanted = None if part is None else part_called(part, model)
    for path in dict.fromkeys(paths):
        if path.suffix.lower() in (".hoot", ".revlog"):
            tool = "Tuner X's Log Extractor" if path.suffix.lower() == ".hoot" else "AdvantageScope"
            cause = "Only its maker's tools read this format."
            raise InputError("log.unknown", str(path), cause, f"Export a .wpilog with {tool}.")
        data = files.read_bytes(path, MOST_WPILOG_BYTES)
        try:
            if data and wpilog.MAGIC.startswith(data[: len(wpilog.MAGIC)]):
                report = functools.partial(progress, f"Reading {path.name}")
                contents = _wpilog_contents(path, data, parts, signals, report)
                if signals.velocity:
                    words = role_and_rest(contents.motors[0].roles["velocity"].name)[1]
                    contents.part = wanted or placing.part_named_by(words, parts)
            else:
                contents = _json_contents(path, parts, wanted)
            contents.log = replace(contents.log, digest=f"{zlib.crc32(data):08x}")
            logs.append(_read(contents, parts, signals, unit, wanted))
        except InputError as error:
            raise (
                error if error.place.startswith(str(path)) else error.within(str(path))
            ) from None
        del data, contents  # so that two large files are never in memory together
    return logs


def parts_in(logs: Sequence[RobotLog], model: Model, wanted: str | None = None) -> list[str]:
    """The parts whose volts and motion the logs have, or only the wanted one; or else why not."""
    found = list(dict.fromkeys(part for log in logs for part in log.driven_parts))
    part = None if wanted is None else part_called(wanted, model)
    if part in found or (found and part is None):
        return found if part is None else [part]
    for log in logs:
        for name in sorted(log.problems, key=lambda name: name == UNNAMED):
            if part in (None, name):
                raise log.problems[name]
    known = gearboxes_of(model)
    part = part or next(iter(known), DRIVE)
    has = {"the robot's pose": any(log.odometry for log in logs)}
    has |= {"vision": any(log.vision for log in logs)}
    has |= {"the wheels' motion": any(log.wheels for log in logs)}
    what = ", ".join([*(text for text in has if has[text]), *(f"motors of {n}" for n in found)])
    cause = f'It lacks the volts and motion of "{part}"' + (
        f", though it has {what}." if what else "."
    )
    if unnamed := [log.problems[UNNAMED] for log in logs if UNNAMED in log.problems]:
        cause += f" {unnamed[0].cause}"
    cure = advice.for_volts(part, STEERING in known)
    raise InputError("log.no-motors", ", ".join(log.file for log in logs), cause, cure)
