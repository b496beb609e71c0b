"""Why a robot with a gripper, or one that needs a gripper, placed nothing."""

import math
from collections.abc import Iterator, Sequence

from frcsim_py.field.game import Game
from frcsim_py.physics.algebra import dot, rotate, subtract
from frcsim_py.robot.handling.activity import GripperActivity
from frcsim_py.robot.robot import Robot
from frcsim_py.session.explanation.feeding import unused_rollers
from frcsim_py.session.explanation.finding import (
    BRIEFLY,
    LONG_ENOUGH,
    Finding,
    count_of,
    degrees,
    find_mechanism,
    position_text,
    roller_with,
)
from frcsim_py.session.explanation.targets import explain_target
from frcsim_py.session.placements import (
    Placement,
    aim_from,
    mounting_for,
    nearest_goal,
)
from frcsim_py.world.geometry import from_euler

ON_TARGET = 0.025  # m across the piece's way
NEARLY_THERE = 0.15  # m along it
STRAIGHT = math.radians(12)
LOST = 0.1  # m between the code's pose and the truth
WAYS = (("beyond", "short of"), ("left of", "right of"), ("above", "below"))


def explain_no_gripper(robot: Robot) -> Finding | None:
    names = ", ".join(f'"{name}"' for name in unused_rollers(robot))
    if not names:
        return None
    cause = f"The code spun {names}, but the model has no gripper, so no piece can be placed."
    advice = "If the robot has one, add [gripper] with its mount, position, rotation and roller."
    return Finding("gripper.missing", "gripper", cause, advice)


def _stuck_mounts(robot: Robot, mount: str) -> list[Finding]:
    names = (item.name for item in robot.model.mounts_of(mount))
    found = (explain_target(robot, name, False) for name in names if name in robot.activity.joints)
    return list(filter(None, found))


def _explain_miss(game: Game, robot: Robot, missed: Sequence[Placement], lost: float) -> Finding:
    """It explains the first piece let go near a goal, since later ones may be for others."""
    tries = [(each, nearest_goal(robot, each.release)) for each in missed]
    (gripper, release, *_), goal = next((pair for pair in tries if pair[1]), tries[0])
    told = f"The gripper let go of {count_of(len(missed), 'piece')}, and none scored."
    where = f" The code's pose ended {lost:.2f} m from the truth." * (lost > LOST)
    if goal is None:
        cause = f"{told} At {game.field.origin.label(release.robot)}, no goal was in reach.{where}"
        roller = gripper.settings.roller
        if roller and release.time - robot.activity.began < LONG_ENOUGH:
            key = f"{gripper.key}.roller"
            changes = {key: roller_with(roller, inverted=not roller.inverted)}
            advice = "It let go at once, so the code may have meant to hold the piece in."
            return Finding("gripper.backwards", key, cause, advice, changes)
        advice = "Start the robot where the code expects it, and check its alliance."
        return Finding("placing.far", "--start", cause, advice)
    aim = aim_from(goal, release)
    name = f'"{goal.settings.name}"' if goal.settings.name else "a goal"
    offset = subtract(release.position, aim.position)
    along = dot(offset, aim.direction)
    angle = math.acos(min(max(dot(release.direction, aim.direction), -1.0), 1.0))
    is_across = dot(offset, offset) - along**2 > ON_TARGET**2
    if not (is_across or abs(along) > NEARLY_THERE or angle > STRAIGHT):
        cause = f"{told} The first left in line with {name}, at {release.speed:.1f} m/s."
        advice = "Another piece may be in the way. Or check the roller's gearing and radius."
        return Finding("placing.blocked", f"{gripper.key}.roller", cause, advice)
    parts = zip(rotate(from_euler(0, 0, -aim.yaw), offset), WAYS, strict=True)
    faults = [f"{abs(off):.2f} m {words[off < 0]}" for off, words in parts if abs(off) >= 0.015]
    cause = f"{told} The first left {' and '.join(faults) or 'at'} the place for {name}"
    cause += (
        f", pointing {math.degrees(angle):.0f}° off its line" * (angle > STRAIGHT) + f".{where}"
    )
    position, rotation = mounting_for(release, aim)
    cures: dict[str, object] = {
        f"{gripper.key}.position": [round(each, 3) + 0.0 for each in position],
        f"{gripper.key}.rotation": [degrees(each) for each in rotation],
    }
    advice = "If the real one isn't there, check its mounts' gearing, and where the robot stopped."
    return Finding("placing.missed", f"{gripper.key}.position", cause, advice, cures)


def _explain_unreleased(robot: Robot, activity: GripperActivity) -> Iterator[Finding]:
    gripper, turning = activity.gripper, activity.roller
    settings, key = gripper.settings, gripper.key
    if gripper.held is None:
        if turning.seconds > BRIEFLY or activity.jaw_moves:
            cause = "The gripper worked, but never held a piece."
            if activity.nearest < math.inf:
                cause += f" The nearest came within {activity.nearest:.2f} m of its zone's middle."
            advice = "Check its zone, and whether it should have a preload."
            yield Finding("gripper.empty", f"{key}.zone", cause, advice)
        return
    yield from (stuck := _stuck_mounts(robot, settings.mount))
    if stuck or not activity.at_goal:
        return
    if (roller := settings.roller) and activity.pulled_at_goal > BRIEFLY and not turning.forwards:
        cause = f'At the goal, "{roller.mechanism}" only pulled the piece in.'
        changes = {f"{key}.roller": roller_with(roller, inverted=not roller.inverted)}
        advice = "If pieces go in at one end and out at the other, set through = true instead."
        yield Finding("gripper.backwards", f"{key}.roller", cause, advice, changes)
    elif roller and turning.forwards > BRIEFLY:
        cause = (
            f'"{roller.mechanism}" moved the piece {gripper.slid:.2f} m, and it is free after '
            f"{settings.travel:g} m."
        )
        yield Finding("gripper.slow", f"{key}.travel", cause, "Check its gearing and radius too.")
    elif settings.jaw and gripper.jaw and activity.jaw_moves:
        jaw = find_mechanism(robot.model, settings.jaw.mechanism)[1]
        low, high = (position_text(jaw, end) for end in settings.jaw.range)
        cause = f'"{jaw.name}" moved, but stayed from {low} to {high}, where it counts as closed.'
        yield Finding("gripper.closed", f"{key}.jaw", cause, "Narrow its range.")
    elif robot.activity.autonomous and activity.at_goal > 2 * LONG_ENOUGH:
        cause = f"It stood at a goal with a piece for {activity.at_goal:.1f} s, and never let go."
        advice = "The code may be waiting for a sensor: check the gripper's, and their `inverted`."
        if others := ", ".join(f'"{name}"' for name in unused_rollers(robot)):
            advice += f" Or its roller is one of these, which did turn: {others}."
        yield Finding("gripper.waiting", f"{key}.sensors", cause, advice)


def explain_grippers(
    game: Game, robot: Robot, placed: Sequence[Placement], lost: float
) -> Iterator[Finding]:
    """`lost` is the distance between the code's pose and the truth."""
    if any(each.goal or each.is_falling for each in placed):
        return
    for activity in robot.activity.grippers:
        if missed := [each for each in placed if each.gripper is activity.gripper]:
            stuck = _stuck_mounts(robot, activity.gripper.settings.mount)
            yield from stuck or [_explain_miss(game, robot, missed, lost)]
        elif not placed:
            yield from _explain_unreleased(robot, activity)
