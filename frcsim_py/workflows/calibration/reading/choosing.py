"""Choosing among the motors and sensors that could be one gearbox's, by how they move."""

import collections
import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.workflows.calibration.reading import scaling
from frcsim_py.workflows.calibration.reading.gearboxes import Gearbox
from frcsim_py.workflows.calibration.reading.motors import Motor
from frcsim_py.workflows.calibration.reading.noise import likeness
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, Series, Span
from frcsim_py.workflows.calibration.reading.scaling import Context
from frcsim_py.workflows.calibration.reading.signals import (
    TOGETHER,
    sampled,
    unwrapped,
)
from frcsim_py.world.checks import Array

DRIVEN_BY = 0.5  # a correlation: this motion could come from those volts
MOST_CANDIDATES = 12
MOTION = ("velocity", "position")


def _speeds(motor: Motor, role: str, spans: Sequence[Span]) -> Array:
    entry = motor.roles[role]
    if role == "velocity":
        return sampled(entry.series, spans)
    return sampled(unwrapped(entry), spans, as_slope=True)


def _effort(motor: Motor) -> Series:
    return (motor.roles.get("volts") or motor.roles["duty"]).series


def is_active(motor: Motor, spans: Sequence[Span]) -> bool:
    return motor.is_driven and bool(sampled(_effort(motor), spans).any())


def _rank(motor: Motor) -> tuple[bool, bool, int]:
    """A follower reports seldom, and a sensor that isn't plugged in never changes."""
    changes = [
        np.count_nonzero(np.diff(motor.roles[r].series.values)) for r in MOTION if r in motor.roles
    ]
    is_alive = max(changes, default=0) > 0.1 * np.count_nonzero(np.diff(_effort(motor).values))
    return (
        motor.is_setpoint,
        not is_alive,
        -int(np.log2(1 + np.count_nonzero(np.diff(_effort(motor).values)))),
    )


def _with_sensor(motor: Motor, sensors: Sequence[Motor], spans: Sequence[Span]) -> Motor:
    """The motor with its missing position or velocity, from the sensor that moves most like it."""
    for role, other in (MOTION, MOTION[::-1]):
        if role in motor.roles or motor.device is not None:
            continue
        has_other = other in motor.roles
        own = _speeds(motor, other, spans) if has_other else sampled(_effort(motor), spans)
        scores = {
            s: abs(likeness(own, _speeds(s, role, spans))) for s in sensors if role in s.roles
        }
        best = max(scores, key=lambda sensor: round(scores[sensor], 2), default=None)
        if best is not None and scores[best] > (TOGETHER if has_other else DRIVEN_BY):
            motor = replace(motor, roles=motor.roles | {role: best.roles[role]})
    return motor


def _without(motor: Motor, *roles: str) -> Motor:
    return replace(motor, roles={role: e for role, e in motor.roles.items() if role not in roles})


def _options(driven: list[Motor], sensors: list[Motor], spans: Sequence[Span]) -> Iterator[Motor]:
    for motor in driven:
        yield (whole := _with_sensor(motor, sensors, spans))
        if all(role in whole.roles for role in MOTION):
            yield _without(whole, "velocity")
    for motor in driven[:1]:  # its volts, with another sensor's motion
        bare = replace(_without(motor, *MOTION), device=None)
        yield _with_sensor(bare, [each for each in sensors if each.device is None], spans)


def _check_one_shaft(driven: Sequence[Motor], box: Gearbox, spans: Sequence[Span]) -> None:
    """Motors that the names alone put on one gearbox must be driven together."""
    rivals = [m for m in driven if m.is_sensed and not m.is_setpoint and is_active(m, spans)]
    efforts = [sampled(_effort(motor), spans) for motor in rivals]
    if any(abs(likeness(efforts[0], each)) < TOGETHER for each in efforts[1:]):
        flags = dict.fromkeys(
            f'--volts "{_effort(motor).source}" --velocity "{motor.roles["velocity"].name}"'
            for motor in rivals
            if "velocity" in motor.roles and "volts" in motor.roles
        )
        names = ", ".join(dict.fromkeys(motor.name for motor in rivals))
        cause = f"These are driven apart, and any could be {box.label}: {names}."
        cure = "Put its CAN id in the model"
        if flags:
            cure += f', or give --part "{box.part}" and one of:\n  ' + "\n  ".join(flags)
        raise InputError("log.which-motor", "", cause, cure + "." * (not flags))


def _motor_log(motors: Sequence[Motor], box: Gearbox, context: Context) -> MotorLog | None:
    """The first that makes sense; None if none has volts and motion; else the first's error."""
    spans = context.spans
    driven = sorted((motor for motor in motors if motor.is_driven), key=_rank)[:MOST_CANDIDATES]
    sensors = [m for m in motors if m.is_sensed and not m.is_driven and not m.is_setpoint]
    own = {entry.device.number for entry in box.shaft.motors}
    _check_one_shaft([m for m in driven if not (m.device and m.device[1] in own)], box, spans)
    errors = []
    for option in _options(driven, sensors[:MOST_CANDIDATES], spans):
        try:
            if option.is_sensed:
                log = scaling.in_si(option, box, context)
                if option.is_setpoint:
                    context.notes.append(
                        f"[data.commanded-volts] {_effort(option).source}: These are the volts "
                        "that the code asked for. Under a current limit the motor got fewer. "
                        "Log the applied volts too."
                    )
                return log
        except InputError as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return None


def part_logs(
    placed: Mapping[Gearbox, Sequence[Motor]], context: Context
) -> dict[Gearbox, MotorLog]:
    """One part's gearboxes. Code logs them all alike, so the unit that most show goes for all."""
    shares = collections.Counter(motor for motors in placed.values() for motor in motors)
    own = {}  # a motor that stands for several wheels gives way to one that is this wheel's alone
    for box, motors in placed.items():
        fewest = min(
            (shares[m] for m in motors if m.is_driven and not m.is_setpoint), default=math.inf
        )
        own[box] = [motor for motor in motors if shares[motor] <= fewest]
    apart, notes = list[MotorLog](), list[str]()
    for box in own if len(own) > 1 else ():
        with contextlib.suppress(InputError):
            apart += filter(None, [_motor_log(own[box], box, replace(context, notes=notes))])
    if unused := [note for note in notes if note.startswith("[data.velocity-unused]")]:
        context.notes.extend(unused)
        own = {box: [_without(motor, "velocity") for motor in own[box]] for box in own}
    else:
        apart.sort(key=lambda log: abs(math.log(log.speed_ratio)))  # which settles a tie
        for unit, _ in collections.Counter(log.logged_in for log in apart).most_common(1):
            context = replace(context, peers_unit=unit)
    return {box: log for box in own if (log := _motor_log(own[box], box, context))}
