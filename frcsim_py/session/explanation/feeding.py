"""Why a launcher that the code used launched nothing."""

import re
from collections.abc import Iterator

from frcsim_py.robot.handling.activity import LauncherActivity, Turning
from frcsim_py.robot.robot import Robot
from frcsim_py.session.explanation.finding import (
    BRIEFLY,
    LONG_ENOUGH,
    Finding,
    find_mechanism,
    roller_with,
)
from frcsim_py.session.explanation.targets import explain_target

LAUNCHING_WORDS = re.compile("shoot|launch|flywheel", re.IGNORECASE)
CARRYING_WORDS = re.compile("intake|roller|feed|dex|kick|hopper|convey|transfer", re.IGNORECASE)
SPIN_UP = 1.45  # s: a flywheel that has turned for less may be fed yet


def unused_rollers(robot: Robot) -> list[str]:
    """The rollers that spun but have no part in handling pieces, with the fastest first."""
    model, joints = robot.model, robot.activity.joints
    used = {each.mechanism for launcher in model.launcher for each in launcher.rollers}
    used |= {intake.roller.mechanism for intake in model.intake}
    used |= {each.roller.mechanism for each in model.gripper if each.roller}
    spun = [
        item.name
        for item in model.mechanism
        if item.type in ("roller", "flywheel") and item.name in joints.keys() - used
        if joints[item.name].turning.seconds > BRIEFLY
    ]
    return sorted(spun, key=lambda name: -joints[name].turning.fastest)


def _other_roller(robot: Robot) -> str:
    names = ", ".join(f'"{name}"' for name in unused_rollers(robot))
    return names and f" These did turn, and have no role: {names}."


def explain_no_launcher(robot: Robot) -> Finding | None:
    """It takes two wheels: one that is called a launcher's, or in autonomous one that may be."""
    spun = unused_rollers(robot)
    is_named = any(
        LAUNCHING_WORDS.search(name) or find_mechanism(robot.model, name)[1].type == "flywheel"
        for name in spun
    )
    may_be = robot.activity.autonomous and not all(map(CARRYING_WORDS.search, spun))
    if len(spun) < 2 or not (is_named or may_be):
        return None
    names = ", ".join(f'"{name}"' for name in spun)
    return Finding(
        "launcher.missing",
        "launcher",
        f"The code spun {names}, but the model has no launcher, so no piece can be shot.",
        "If the robot has one, add [launcher] with its flywheel, feeder, position and angle"
        + (", and [hopper] with its capacity." if robot.model.hopper is None else "."),
    )


def _is_backwards(turning: Turning) -> bool:
    return turning.backwards > max(BRIEFLY, 4 * turning.forwards)


def _was_used(robot: Robot, activity: LauncherActivity) -> bool:
    """A wheel that also collects, or that idles all through teleop, says nothing by turning."""
    flywheel = activity.launcher.settings.flywheel.mechanism
    if any(intake.roller.mechanism == flywheel for intake in robot.model.intake):
        return False
    return activity.was_idle or bool(robot.activity.autonomous or unused_rollers(robot))


def _empty_hopper(robot: Robot) -> Finding:
    hopper, cause = robot.model.hopper, "The launcher was fed, but the hopper was empty."
    if hopper is None:
        cause += " With no [hopper], a robot starts with nothing."
        return Finding("hopper.empty", "hopper", cause, "", {"hopper.capacity": 20})
    if hopper.preload == 0:
        advice = "It starts with none, and collected none. Remove preload to start with the game's."
        return Finding("hopper.empty", "hopper.preload", cause, advice)
    advice = "Collect first." if robot.model.intake else "The model has no [intake] to fill it."
    return Finding("hopper.empty", "intake", cause, advice)


def _explain_feeder(robot: Robot, activity: LauncherActivity) -> Iterator[Finding]:
    """Code that waits for its aim or speed may reverse the feeder meanwhile, to stir the pile."""
    launcher, key = activity.launcher.settings, f"{activity.launcher.key}.feeder"
    stages, pairs = launcher.feeder, list(zip(launcher.feeder, activity.stages, strict=True))
    aiming = {item.name for item in robot.model.mounts_of(launcher.mount)}
    stuck = {
        name: found
        for name in robot.activity.joints
        if (found := explain_target(robot, name, name in aiming))
    }
    own = {*aiming, launcher.flywheel.mechanism}
    may_wait = [found for name, found in stuck.items() if name in own]
    is_brief = max(turns.backwards for turns in activity.stages) < activity.flywheel.seconds / 2
    backwards = [_is_backwards(turns) and not (may_wait and is_brief) for turns in activity.stages]
    if any(backwards):
        flags = list(zip(stages, backwards, strict=True))
        names = ", ".join(f'"{one.mechanism}"' for one, flips in flags if flips)
        flipped = [roller_with(one, inverted=one.inverted != flips) for one, flips in flags]
        cause = f"While the flywheel turned, the feeder {names} ran backwards."
        advice = "If that was to clear a jam, the code never fed: see what it waits for." * is_brief
        changes = {key: flipped if len(flipped) > 1 else flipped[0]}
        yield Finding("feeder.backwards", key, cause, advice, changes)
    pairs = [pair for pair, flips in zip(pairs, backwards, strict=True) if not flips]
    names = ", ".join(f'"{one.mechanism}"' for one, turns in pairs if not turns.forwards)
    if names and activity.flywheel.seconds > SPIN_UP:
        cause = (
            f"The flywheel turned for {activity.flywheel.seconds:.1f} s, but the feeder {names} "
            f"never ran forwards with it.{_other_roller(robot)}"
        )
        advice = (
            "The code may have waited for a speed, an angle, a sensor or a camera, or the model "
            "may name the wrong mechanism. Check both."
        )
        if len(stages) > 1:
            advice += " Every stage in the list must run."
        collecting = {intake.roller.mechanism for intake in robot.model.intake}
        yield from may_wait or (stuck[name] for name in stuck if name not in collecting)
        yield Finding("feeder.never-ran", key, cause, advice)


def explain_launcher(robot: Robot, activity: LauncherActivity) -> list[Finding]:
    """Why this launcher launched nothing."""
    launcher, flywheel = activity.launcher, activity.flywheel
    key, wheel = launcher.key, launcher.settings.flywheel
    if not flywheel.seconds:
        if activity.fed_alone < LONG_ENOUGH:
            return []
        cause = (
            f'The feeder ran, but the flywheel "{wheel.mechanism}" never got going: its surface '
            f"reached {flywheel.fastest:.2f} m/s.{_other_roller(robot)}"
        )
        advice = "Check that it is the right mechanism, and its motors and gearing."
        return [Finding("flywheel.never-ran", f"{key}.flywheel", cause, advice)]
    found = []
    was_fed = all(stage.seconds > BRIEFLY for stage in activity.stages)
    shares_intake = any(each.roller.mechanism == wheel.mechanism for each in robot.model.intake)
    if _was_used(robot, activity) or (was_fed and not shares_intake):
        if _is_backwards(flywheel):
            changes = {f"{key}.flywheel": roller_with(wheel, inverted=not wheel.inverted)}
            cause = f'The flywheel "{wheel.mechanism}" ran backwards.'
            found.append(Finding("flywheel.backwards", f"{key}.flywheel", cause, "", changes))
        found += _explain_feeder(robot, activity)
    if found:
        return found
    if launcher.blocked > BRIEFLY:
        cause = f"For {launcher.blocked:.1f} s a piece was ready, but something was in its way."
        advice = "Move the muzzle clear of the robot's own shapes, or the robot off the wall."
        return [Finding("launcher.blocked", f"{key}.position", cause, advice)]
    if activity.fed_loaded > LONG_ENOUGH:
        pace = min(stage.fastest for stage in activity.stages)
        cause = (
            f"The feeder's surface moved at {pace:.2f} m/s at most, and never the "
            f"{launcher.settings.feed_travel:g} m that bring one piece."
        )
        travel = {f"{key}.feed_travel": float(f"{pace / launcher.settings.rate:.2g}")}
        advice = "Or check the feeder's gearing and radius."
        return [Finding("feeder.slow", f"{key}.feed_travel", cause, advice, travel)]
    if activity.fed_empty > BRIEFLY and not activity.fed_loaded and not robot.shots:
        return [_empty_hopper(robot)]
    return []
