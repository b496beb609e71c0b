"""Why a mechanism never got to where the code wanted it. Code often waits for that to shoot."""

import math

from frcsim_py.robot.handling.activity import POSITION_TOLERANCE, JointActivity
from frcsim_py.robot.mechanisms import AnyMechanism
from frcsim_py.robot.robot import Robot
from frcsim_py.session.explanation.finding import (
    LONG_ENOUGH,
    Finding,
    find_mechanism,
    position_text,
    position_value,
)

MOSTLY = 0.8  # of the time
RPM = 60 / math.tau
STILL_GAINING = 0.01  # of its target, between two looks


def _sensor_key(item: AnyMechanism) -> str | None:
    sensors = ("encoder", "absolute_encoder", "potentiometer")
    return next((name for name in sensors if getattr(item, name, None)), None)


def _off_speed(joint: JointActivity, key: str, item: AnyMechanism) -> Finding:
    cause = (
        f'"{item.name}" never got to its speed: it turned at {joint.reached * RPM:z.0f} rpm, and '
        f"the code asked for {joint.target * RPM:z.0f}."
    )
    sensor = None if joint.has_own_sensor else _sensor_key(item)
    if sensor and joint.reached * joint.target < 0:
        name, advice = f"{sensor}.inverted", "Its sensor counts against its motor. Invert one."
    elif joint.gain / joint.target > STILL_GAINING:
        name = "inertia"
        advice = "It was still gaining speed: its inertia may be too large."
    elif joint.reached / joint.target > 1:
        name, advice = "damping", "The code's feedforward may be for a wheel with more drag."
    else:
        name = "motor"
        advice = "Check the motor, gearing and friction: the code's gains may be for others."
    return Finding("mechanism.off-speed", f"{key}.{name}", cause, advice)


def _off_position(joint: JointActivity, key: str, item: AnyMechanism) -> Finding:
    target, reached = joint.target, joint.reached
    cause = (
        f'"{item.name}" never arrived: it was at {position_text(item, reached)}, and the code '
        f"asked for {position_text(item, target)}."
    )
    low, high = item.range or (-math.inf, math.inf)
    is_at_stop = min(reached - low, high - reached) < POSITION_TOLERANCE
    sensor = None if joint.has_own_sensor else _sensor_key(item)
    if is_at_stop and not low <= target <= high and abs(target - reached) < high - low + math.tau:
        ends = (min(low, target - POSITION_TOLERANCE), max(high, target + POSITION_TOLERANCE))
        changes: dict[str, object] = {f"{key}.range": [position_value(item, end) for end in ends]}
        if item.start is None and ends[0] < low:
            changes[f"{key}.start"] = position_value(item, low)
        advice = "If its range is right, check its start, inverted and gearing."
        cause += " A hard stop was in the way."
        return Finding("mechanism.not-arrived", f"{key}.range", cause, advice, changes)
    if sensor and (is_at_stop or joint.gain * (target - reached) < 0):
        advice = "It ran from its target, so its sensor counts against its motor. Invert one."
        return Finding("mechanism.not-arrived", f"{key}.{sensor}.inverted", cause, advice)
    advice = (
        "The code's gains were tuned for the real gearing, mass and friction, so check those. "
        "kinematic = true takes the load away."
    )
    return Finding("mechanism.not-arrived", f"{key}.gearing", cause, advice)


def explain_target(robot: Robot, name: str, aims: bool) -> Finding | None:
    """`aims` says that a launcher rides on it, so that it has no reason to push on a stop."""
    joint, (key, item) = robot.activity.joints[name], find_mechanism(robot.model, name)
    if joint.asked > LONG_ENOUGH and joint.missed > MOSTLY * joint.asked:
        if not joint.has_sensor:
            cause = f'The loop of "{name}" reads a sensor that the model doesn\'t put on it.'
            return Finding("mechanism.no-sensor", f"{key}.encoder", cause, "Add that encoder.")
        return (_off_speed if joint.is_speed else _off_position)(joint, key, item)
    if aims and joint.pushed > max(LONG_ENOUGH, robot.activity.enabled / 2):
        cause = f'"{name}" pushed against a hard stop for {joint.pushed:.1f} s.'
        advice = "Check its range, start and inverted, and the sign of its encoder."
        return Finding("mechanism.not-arrived", f"{key}.range", cause, advice)
    return None
