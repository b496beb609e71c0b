"""Putting one motor into SI units, with the sign and scale that its own physics shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from frcsim_py.errors import InputError
from frcsim_py.workflows.calibration.reading.gearboxes import DRIVE, Gearbox
from frcsim_py.workflows.calibration.reading.motors import Motor
from frcsim_py.workflows.calibration.reading.noise import (
    FEWEST_SAMPLES,
    is_moving,
    likeness,
    smoothed,
    without_glitches,
)
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, Series, Span
from frcsim_py.workflows.calibration.reading.signals import (
    TOGETHER,
    grids,
    slope_of,
    unwrapped,
    wrapping_unit,
)
from frcsim_py.workflows.calibration.reading.unit_choice import (
    AGREES,
    WRONG_SCALE,
    is_near,
    per_second,
    position_size,
    unit_of,
)
from frcsim_py.workflows.calibration.reading.units import UNITS, Unit

MOST_VOLTS = 20.0
LEAST_VOLTS = 0.05
FRICTION = 1.0  # V: below this, friction decides the speed as much as the motor does
ONE_VOLTAGE = 0.7  # of the highest: volts that stay above it are all one step
FINEST = 0.01  # s between the samples that are judged
BLOCK = 30  # such samples: longer than any sensor's filter


@dataclass(frozen=True)
class Context:
    """What the log as a whole gives to each of its motors."""

    spans: Sequence[Span]
    battery: Series | None
    unit: Unit | None  # the user's
    notes: list[str]
    peers_unit: Unit | None = None  # that most of the part's other gearboxes are logged in


def volts_of(motor: Motor, battery: Series | None) -> Series:
    """Logged volts, or else a duty cycle times its supply."""
    if "volts" in motor.roles:
        return motor.roles["volts"].series
    duty = motor.roles["duty"].series
    supply = motor.roles["supply"].series if "supply" in motor.roles else battery
    if supply is None or not len(supply.time) or not len(duty.time):
        cause = "The log has its duty cycle, but not the volts that supply it."
        raise InputError("data.no-volts", motor.name, cause, "Log the battery's volts too.")
    times = np.union1d(duty.time, supply.time[supply.time >= duty.time[0]])
    return Series(times, duty.held(times) * supply.held(times), duty.source)


def _checked_volts(volts: Series, spans: Sequence[Span], place: str) -> Series:
    sizes = abs(np.concatenate([volts.held(grid) for grid in grids(spans, FINEST)]))
    if (peak := np.percentile(sizes, 99)) > MOST_VOLTS:
        cause = f"Its volts reach {peak:.4g}, which no robot's battery gives."
        raise InputError("data.units", place, cause, "Log volts, not millivolts or percent.")
    if (sizes > LEAST_VOLTS).sum() < FEWEST_SAMPLES:
        cause = "Its volts stay at zero, so the motor was never driven, or they weren't logged."
        raise InputError("data.no-volts", place, cause, "Log the motor's applied volts.")
    possible = abs(volts.values) <= MOST_VOLTS
    return Series(volts.time[possible], volts.values[possible], volts.source)


def _position_per_velocity(
    position: Series, velocity: Series, spans: Sequence[Span]
) -> float | None:
    """How many times the velocity the position's slope is; None if they don't move together.

    A sensor's filter makes the velocity late and smooth, so both are smoothed, and the delay found.
    """
    pairs = [
        uniform_filter1d([slope_of(position, grid), velocity.held(grid)], BLOCK, mode="nearest")
        for grid in grids(spans, FINEST)
    ]
    slope, speed = np.hstack(pairs)
    shifted = [
        (slope[: len(slope) - lag], speed[lag:]) for lag in range(0, min(BLOCK, len(slope)), 3)
    ]
    slope, speed = max(shifted, key=lambda pair: abs(likeness(*pair)))
    return (
        float(slope @ slope / (slope @ speed)) if abs(likeness(slope, speed)) > TOGETHER else None
    )


def _is_velocity_false(volts: Series, motion: dict[str, Series], spans: Sequence[Span]) -> bool:
    """Of a velocity and a position that disagree, the true one goes more as the volts do."""
    applied, velocity, slope = np.hstack(
        [
            (volts.held(grid), motion["velocity"].held(grid), slope_of(motion["position"], grid))
            for grid in grids(spans, FINEST)
        ]
    )
    return abs(likeness(applied, slope)) > max(TOGETHER, abs(likeness(applied, velocity)))


def _speed_per_volt(
    volts: Series, sensed: Series, is_position: bool, box: Gearbox, spans: Sequence[Span]
) -> float | None:
    """In the log's own unit; None if it never moves.

    Smoothing both sides of V = kV·v + kS·sign(v) + kA·a + gravity keeps the equation true.
    """
    rows = []
    for grid in grids(spans, float(np.clip(sensed.period, FINEST, 5 * FINEST))):
        raw = slope_of(sensed, grid) if is_position else sensed.held(grid)
        speed, applied = smoothed(grid, raw), smoothed(grid, volts.held(grid))
        columns = [applied, speed, np.sign(speed), np.gradient(speed, grid)]
        columns += [np.ones(len(grid))] * (box.gravity != "none")
        rows.append(np.column_stack(columns)[is_moving(grid, raw) & (volts.held(grid) != 0)])
    if sum(map(len, rows)) < FEWEST_SAMPLES:
        return None
    table = np.vstack(rows)
    low, high = np.percentile(abs(table[:, 0]), (10, 90))
    if low > ONE_VOLTAGE * high:  # then kS could stand in for kV, so go by the top speed alone
        fastest = table[abs(table[:, 1]) >= np.percentile(abs(table[:, 1]), 90)]
        with np.errstate(divide="ignore"):
            return float(np.median(fastest[:, 1] / fastest[:, 0]))
    weights = np.ones((len(table), 1))
    for _ in range(5):  # a hit on a wall or a stop fits no such equation, and counts for little
        gains = np.linalg.lstsq(weights * table[:, 1:], weights[:, 0] * table[:, 0], rcond=None)[0]
        misses = abs(table[:, 1:] @ gains - table[:, 0])[:, None]
        weights = 1 / np.hypot(1, misses / (np.median(misses) + LEAST_VOLTS))
    return 1 / float(gains[0]) if abs(gains[0]) > 1e-12 else math.inf


def _without_resets(position: Series, box: Gearbox) -> Series:
    """Code may zero a wheel's encoder at any time, and no wheel could roll so far so soon."""
    steps, gaps = np.diff(position.values), np.minimum(np.diff(position.time), 0.25)
    leaps = np.where(abs(steps) > 0.2 + MOST_VOLTS / box.volts_per_speed * gaps, steps, 0)
    return Series(position.time, position.values - np.append(0, leaps.cumsum()), position.source)


def _motion_of(motor: Motor, box: Gearbox) -> dict[str, Series]:
    motion = {}
    for role in ("velocity", "position"):
        if (entry := motor.roles.get(role)) and len((series := entry.series).time):
            plain = Series(series.time, without_glitches(series.values), series.source)
            motion[role] = unwrapped(entry) if role == "position" and not box.is_linear else plain
    return motion


def _refuse_small_volts(
    motor: Motor, volts: Series, ratios: Sequence[float], is_unit_given: bool
) -> None:
    """`ratios` are its speed over the model's, in each likely unit, with the likeliest first."""
    peak = abs(volts.values).max()
    if peak <= 1 and 8 < abs(ratios[0]) < 16:  # it is too fast by about a battery's volts
        cause = "Its volts look like a duty cycle."
        raise InputError("data.units", motor.name, cause, "Multiply them by the battery's.")
    is_plausible = is_unit_given or any(is_near(ratio, WRONG_SCALE) for ratio in ratios)
    if not is_plausible and peak < FRICTION:
        cause = f"It never gets {FRICTION:g} V, which is too little to show the unit of its motion."
        raise InputError("data.no-motion", motor.name, cause, "Drive it faster, or give --units.")


def _current_of(motor: Motor) -> Series | None:
    """Its size only, since some controllers log no sign."""
    if "current" not in motor.roles or not len((current := motor.roles["current"].series).time):
        return None
    return Series(current.time, abs(current.values), current.source)


def in_si(motor: Motor, box: Gearbox, context: Context) -> MotorLog:
    """It raises an InputError that says why the motor can't be used."""
    spans, motion, volts = context.spans, _motion_of(motor, box), volts_of(motor, context.battery)
    if not (motion and len(volts.time) and any(True for _ in grids(spans, FINEST))):
        cause = f"No test or enabled period has {FEWEST_SAMPLES} whole samples."
        raise InputError("data.too-short", motor.name, cause, "Record for a second or more.")
    volts, role = _checked_volts(volts, spans, motor.name), next(iter(motion))
    slope_ratio = None
    if len(motion) == 2:
        slope_ratio = _position_per_velocity(motion["position"], motion["velocity"], spans)
    notes = []
    if len(motion) == 2 and not slope_ratio and _is_velocity_false(volts, motion, spans):
        notes.append(
            f"[data.velocity-unused] {motion.pop(role).source}: It follows neither the volts nor "
            "the position, so the position alone is used. Check how the velocity is logged."
        )
        role = "position"
    if slope_ratio and is_near(slope_ratio, AGREES) and not motor.stated_units(role):
        by_wrap = wrapping_unit(motor.roles["position"])
        motor = replace(motor, units=[by_wrap] if by_wrap else motor.stated_units("position"))
    if slope_ratio and motion["position"].period < 5 * FINEST:  # no filter delays a position
        per_volt = (_speed_per_volt(volts, motion["position"], True, box, spans) or 0) / slope_ratio
    else:
        per_volt = _speed_per_volt(volts, motion[role], role == "position", box, spans) or 0
    if not per_volt:
        cause = f"It is given volts, but its {role} shows no motion."
        cure = "Check that the sensor is plugged in and logged, and that the part was free to move."
        raise InputError("data.no-motion", motor.name, cause, cure)
    usual = [*motor.stated_units(role), UNITS["m" if box.is_linear else "rad"]][0]
    expected = [usual] if motor.units else [usual, *motor.stated_units(role)]
    ratios = [per_volt * (box.size_of(each) or 0) * box.volts_per_speed for each in expected]
    _refuse_small_volts(motor, volts, ratios, is_unit_given=context.unit is not None)
    unit = unit_of(motor, role, per_volt, box, context.unit, context.peers_unit)
    is_inferred = context.unit is None and box.size_of(unit) not in map(box.size_of, expected)
    size = math.copysign(box.size_of(unit) or 1.0, per_volt)
    scaled = {role: motion[role].scaled(size)}
    if len(motion) == 2:
        units = [per_second(unit), *motor.stated_units("position")]
        if slope_ratio and (own := position_size(size / slope_ratio, units, box)):
            scaled["position"] = motion["position"].scaled(own)
        else:
            notes.append(
                f"[data.position-unused] {motion['position'].source}: In no unit does it change as "
                f"{motion[role].source} says, so it is left out. Check that they are one motor's."
            )
    if box.gravity == "cosine" and "position" not in scaled:
        cause = "An arm's weight depends on its angle, and the log has only its velocity."
        raise InputError("data.no-position", motor.name, cause, "Log it, or give --position.")
    if "position" in scaled and box.type == DRIVE:
        scaled["position"] = _without_resets(scaled["position"], box)
    if is_inferred:
        code = "data.already-scaled" if unit in motor.units else "data.units-inferred"
        notes.append(
            f"[{code}] {box.part}: Its {role} is read as {unit.name}, in which it agrees with "
            f"{box.gearing_key}. --units settles it."
        )
    log = MotorLog(
        box.label,
        volts,
        scaled.get("position"),
        scaled.get("velocity"),
        _current_of(motor),
        per_volt * size * box.volts_per_speed,
        unit,
    )
    context.notes.extend(notes)
    return log.reversed() if per_volt < 0 and _are_volts_reversed(volts, spans, box) else log


def _are_volts_reversed(volts: Series, spans: Sequence[Span], box: Gearbox) -> bool:
    """When volts and motion disagree, it is the sensor that is reversed, unless this shows.

    SysId's forward tests push forwards, and a lift's volts mostly hold its load up.
    """
    ways = [(span, 1 if "forward" in span.name else -1) for span in spans if span.test != "match"]
    if not ways and box.gravity == "constant":
        ways = [(span, 1) for span in spans]
    pushes = (way * volts.held(grid).sum() for span, way in ways for grid in grids([span], FINEST))
    return sum(pushes) < 0
