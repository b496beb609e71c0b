"""A swerve's module angles, each with the direction of its wheel that goes with it."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from frcsim_py.workflows.calibration.reading import placing
from frcsim_py.workflows.calibration.reading.entries import Entry
from frcsim_py.workflows.calibration.reading.gearboxes import Gearbox
from frcsim_py.workflows.calibration.reading.motors import Motor, role_and_rest
from frcsim_py.workflows.calibration.reading.noise import likeness
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, Series, Span
from frcsim_py.workflows.calibration.reading.signals import (
    sample_times,
    sampled,
    speeds_of,
    unwrapped,
    wrapping_unit,
)
from frcsim_py.workflows.calibration.reading.units import UNITS

IN_ORDER = 0.002  # of a correlation: what another order of the modules must gain
COHERENT = 0.85  # a correlation of a module's velocity with what the robot's pose implies
NO_OFFSET = math.radians(5)

Module = tuple[Series, MotorLog]  # its angle, and its wheel's motion


def _struct_sets(entries: Sequence[Entry], boxes: Sequence[Gearbox]) -> Iterator[list[Module]]:
    """Each whole set of WPILib's module structs, in the order that their names give."""
    by_name, sets = {each.name: each for each in entries}, dict[tuple[str, ...], list[Motor]]()
    for entry in entries:
        angle = by_name.get(re.sub(r"/\w+$", "/angle", entry.name))
        if entry.within.startswith("SwerveModule") and angle is not None:
            role, words = role_and_rest(entry.name)
            motor = Motor(words, {str(role): entry, "angle": angle})
            if role and not motor.is_setpoint and len(entry.series.time) and len(angle.series.time):
                shared = (w for w in words if w not in placing.SIDES and not w.isdecimal())
                sets.setdefault((entry.within, *shared), []).append(motor)
    for peers in sets.values():
        places = {tuple(placing.places_of(motor, peers, boxes)): motor for motor in peers}
        if all((box,) in places for box in boxes):
            yield [_module(places[box,], box) for box in boxes]


def _module(motor: Motor, box: Gearbox) -> Module:
    series = {role: entry.series for role, entry in motor.roles.items()}
    wheel = MotorLog(box.label, None, series.get("position"), series.get("velocity"))
    return unwrapped(motor.roles["angle"]), wheel


def by_structs(
    entries: Sequence[Entry],
    wheels: list[MotorLog],
    boxes: Sequence[Gearbox],
    spans: Sequence[Span],
) -> tuple[list[MotorLog], list[Series]] | None:
    """The wheels and the angles. An array's order is checked against the wheels' own speeds."""
    sets = list(_struct_sets(entries, boxes))
    if not sets:
        return None
    modules = min(sets, key=lambda each: each[0][1].velocity is None)
    if len(wheels) != len(boxes):
        return wheels or [wheel for _, wheel in modules], [angle for angle, _ in modules]
    own = [speeds_of(wheel, spans) for wheel in wheels]
    theirs = [speeds_of(wheel, spans) for _, wheel in modules]
    scores = np.array([[likeness(first, second) for second in theirs] for first in own])
    order = linear_sum_assignment(abs(scores) + IN_ORDER * np.eye(len(boxes)), maximize=True)[1]
    wheels = [w.reversed() if scores[n, order[n]] < 0 else w for n, w in enumerate(wheels)]
    return wheels, [modules[index][0] for index in order]


def _sensor_angles(motors: Sequence[Motor], box: Gearbox) -> Iterator[Series]:
    """The angles whose unit is clear without volts. The model's own encoder comes first."""
    for motor in sorted(motors, key=lambda motor: not placing.is_encoder_of(motor, box)):
        entry = motor.roles.get("position")
        if entry is not None and len(entry.series.time) and not motor.is_setpoint:
            by_wrap = wrapping_unit(entry)
            stated = [unit for unit in motor.stated_units("position") if unit.measures == "angle"]
            for unit in [by_wrap] if by_wrap else stated[:1] or [UNITS["rad"]]:
                yield unwrapped(entry).scaled(unit.size)


def _aligned(
    angles: Sequence[Series], wheel: MotorLog, box: Gearbox, pose: Series, spans: Sequence[Span]
) -> Series | None:
    """The angle, sign and zero with which the wheel rolls the way that the pose moves there.

    As complex numbers the module's velocity is v·e^(iθ), and the pose gives ṗ·e^(−iψ) + i·ψ̇·r.
    The argument of the sum of one times the other's conjugate is the angle's zero.
    """
    grid = sample_times(spans)
    x, y, yaw = (Series(pose.time, column, "") for column in pose.values.T)
    yaw = Series(yaw.time, np.unwrap(yaw.values), "")
    along_x, along_y, rate = (sampled(each, spans, as_slope=True) for each in (x, y, yaw))
    wanted = (along_x + 1j * along_y) * np.exp(-1j * yaw.held(grid)) + 1j * rate * complex(
        *box.place
    )
    speeds, best, found = speeds_of(wheel, spans), COHERENT, None
    size = np.linalg.norm(wanted) * np.linalg.norm(speeds)
    for angle in (each.scaled(sign) for each in angles for sign in (1, -1)):
        overlap = np.vdot(speeds * np.exp(1j * angle.held(grid)), wanted) / (size or 1)
        if abs(overlap) > best:
            zero = float(np.angle(overlap))
            quarter = round(zero / (math.pi / 2)) * math.pi / 2  # as code turns each module
            zero = quarter if abs(zero - quarter) < NO_OFFSET else zero
            best, found = abs(overlap) + 0.01, replace(angle, values=angle.values + zero)
    return found


def by_sensors(
    wheels: Sequence[MotorLog],
    steered: Mapping[Gearbox, tuple[MotorLog | None, Sequence[Motor]]],
    pose: Series | None,
    spans: Sequence[Span],
    notes: list[str],
) -> list[Series] | None:
    """`steered` has each module's steering motor if it could be read, and all its sensors."""
    found, unchecked = [], False
    for index, (box, (motor, sensors)) in enumerate(steered.items()):
        angles = list(_sensor_angles(sensors, box))
        if motor and motor.position:
            is_absolute = any(placing.is_encoder_of(each, box) for each in sensors)
            angles.insert(int(is_absolute), motor.position)
        if not angles:
            return None
        aligned = None
        if pose is not None and len(wheels) == len(steered):
            aligned = _aligned(angles, wheels[index], box, pose, spans)
        found.append(aligned or angles[0])
        unchecked |= aligned is None
    if unchecked:
        notes.append(
            f"[data.steering-unchecked] {found[0].source}: It is taken to be zero when the module "
            "points forwards, as no logged pose confirms. Log the modules' states to be sure."
        )
    return found


def with_motor(
    angle: Series, motor: MotorLog | None, box: Gearbox, spans: Sequence[Span]
) -> MotorLog:
    """The motor's volts and velocity get the angle's sign."""
    if motor is None:
        return MotorLog(box.label, position=angle)
    if likeness(speeds_of(motor, spans), sampled(angle, spans, as_slope=True)) < 0:
        motor = motor.reversed()
    return replace(motor, position=angle)
