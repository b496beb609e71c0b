"""When the robot was enabled, in which mode, and when SysId's tests ran."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from frcsim_py.workflows.calibration.reading.entries import Entry
from frcsim_py.workflows.calibration.reading.gearboxes import DRIVE
from frcsim_py.workflows.calibration.reading.motors import FILLERS
from frcsim_py.workflows.calibration.reading.placing import Parts, part_named_by
from frcsim_py.workflows.calibration.reading.robot_log import Series, Span, Test
from frcsim_py.workflows.calibration.reading.units import words_of
from frcsim_py.world.checks import Array

STATE = re.compile(r"k?(quasistatic|dynamic)[-_ ]?(forward|reverse)", re.IGNORECASE)
ENABLED = re.compile(r"(DS:enabled|DriverStation/Enabled|RobotEnable)$")
AUTONOMOUS = re.compile(r"(DS:autonomous|DriverStation/Autonomous)$")
TEST_STATE = re.compile("state|sys.?id|test", re.IGNORECASE)
DISABLED, IN_AUTONOMOUS, IN_TELEOP = 0, 1, 2
LAST_LOOP = 1e-4  # s: a span that the log's end cuts short still holds its last sample


def _stretches(times: Array, labels: Any, end: float) -> Iterator[tuple[Any, float, float]]:
    changes = np.flatnonzero(np.append(True, labels[1:] != labels[:-1])[: len(labels)])
    edges = np.minimum([*times[changes], np.inf], end + LAST_LOOP).tolist()
    for label, (start, stop) in zip(labels[changes], itertools.pairwise(edges), strict=True):
        if stop > start:
            yield label, start, stop


def _first(entries: Sequence[Entry], pattern: re.Pattern[str] | str) -> Series | None:
    found = (each.series for each in entries if re.search(pattern, each.name))
    return next((series for series in found if len(series.time)), None)


def _modes(entries: Sequence[Entry]) -> tuple[Array, Any] | None:
    flags = [each for each in entries if each.kind in ("flag", "number")]
    if words := _first([each for each in flags if each.within == "ControlWord"], ""):
        bits = words.values.astype(int)
        return words.time, np.where(bits & 3 == 1, IN_AUTONOMOUS, IN_TELEOP) * (bits >> 2)
    if enabled := _first(flags, ENABLED):
        autonomous = _first(flags, AUTONOMOUS)
        if mode := _first([each for each in entries if each.kind == "text"], "RobotMode$"):
            autonomous = Series(mode.time, np.asarray(mode.values == "Autonomous", float), "")
        times = np.union1d(enabled.time, autonomous.time) if autonomous else enabled.time
        times = times[times >= enabled.time[0]]
        is_autonomous = autonomous.held(times) == 1 if autonomous else False
        return times, np.where(is_autonomous, IN_AUTONOMOUS, IN_TELEOP) * (enabled.held(times) == 1)
    if control := _first(flags, "FMSInfo/FMSControlData$"):
        bits = control.values.astype(int)
        return control.time, np.where(bits & 2, IN_AUTONOMOUS, IN_TELEOP) * (bits & 1)
    return None


def enabled_spans(entries: Sequence[Entry], start: float, end: float) -> list[Span]:
    """When the robot was enabled, between the motors' first sample and their last."""
    if (modes := _modes(entries)) is None:
        return [Span("match", "match", start, end + LAST_LOOP)]
    return [
        Span("autonomous" if mode == IN_AUTONOMOUS else "teleop", "match", max(first, start), last)
        for mode, first, last in _stretches(*modes, end)
        if mode != DISABLED and last > start
    ]


def test_spans(entries: Sequence[Entry], parts: Parts, end: float) -> list[Span]:
    spans = []
    for entry in (each for each in entries if each.kind == "text" and TEST_STATE.search(each.name)):
        words = [word for word in words_of(entry.name) if word not in FILLERS]
        words = [word for word in words if word not in ("sysid", "sys", "id", "test")]
        part = part_named_by(words, parts) or ""
        if "SysIdRotation" in entry.name:  # CTRE's test that spins the whole robot
            part = DRIVE
        for state, start, stop in _stretches(entry.series.time, entry.series.values, end):
            if match := STATE.fullmatch(state):
                test: Test = "dynamic" if match[1].lower() == "dynamic" else "quasistatic"
                name = f"{test}-{match[2].lower()}"
                spans.append(Span(name, test, start, stop, part))
    return spans
