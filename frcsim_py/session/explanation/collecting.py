"""Why an intake that ran took nothing."""

from frcsim_py.robot.handling.activity import IntakeActivity
from frcsim_py.robot.robot import Robot
from frcsim_py.session.explanation.finding import (
    BRIEFLY,
    LONG_ENOUGH,
    Finding,
    count_of,
    find_mechanism,
    position_text,
    position_value,
    roller_with,
    slides,
)

SIDES = {(1, 0): "front", (-1, 0): "back", (0, 1): "left", (0, -1): "right"}
LEAST_TOUCHES = 5  # looks
ZONE_DEPTH = 0.3  # m, of the zone that it suggests


def _ran_backwards(robot: Robot, activity: IntakeActivity, key: str) -> Finding:
    roller, ejected = activity.intake.settings.roller, robot.hopper.ejected
    thrown = f", and threw out {count_of(ejected, 'piece')}" if ejected else ""
    return Finding(
        "intake.backwards",
        f"{key}.roller",
        f'The intake "{roller.mechanism}" only ran backwards{thrown}.',
        "If the code meant to eject, the model is right.",
        {f"{key}.roller": roller_with(roller, inverted=not roller.inverted)},
    )


def _not_deployed(robot: Robot, activity: IntakeActivity, key: str) -> Finding:
    deployed = activity.intake.settings.deployed
    assert deployed is not None
    (position, _), (low, high) = activity.arm_positions.most_common(1)[0], deployed.range
    arm_key, arm = find_mechanism(robot.model, deployed.mechanism)
    margin = 0.03 if slides(arm) else 0.15
    span = [position_value(arm, position + side) for side in (-margin, margin)]
    return Finding(
        "intake.not-deployed",
        f"{key}.deployed",
        f'The intake ran, but "{arm.name}" was at {position_text(arm, position)}, and it counts as '
        f"deployed from {position_text(arm, low)} to {position_text(arm, high)}.",
        f"If it should have moved, check inverted, gearing and start in {arm_key} instead.",
        {f"{key}.deployed": {"mechanism": arm.name, "range": span}},
    )


def _missed_pieces(robot: Robot, activity: IntakeActivity, key: str) -> Finding:
    (x, y), _ = activity.touches.most_common(1)[0]
    length, width, _ = robot.model.chassis.size
    position = [x * (length + ZONE_DEPTH) / 2, y * (width + ZONE_DEPTH) / 2, 0.1]
    size = [ZONE_DEPTH if x else 0.8 * length, ZONE_DEPTH if y else 0.8 * width, 0.3]
    changes: dict[str, object] = {
        f"{key}.position": [round(each, 2) for each in position],
        f"{key}.size": [round(each, 2) for each in size],
    }
    if activity.intake.settings.mount != "chassis":
        changes[f"{key}.mount"] = "chassis"
    cause = (
        f"While the intake ran, pieces touched the robot's {SIDES[x, y]} bumper, but none came "
        "into its zone."
    )
    return Finding("intake.misplaced", f"{key}.position", cause, "", changes)


def explain_intake(robot: Robot, activity: IntakeActivity, key: str) -> Finding | None:
    """Why this intake collected nothing. If no piece came near, there is nothing to say."""
    roller, intake = activity.roller, activity.intake.settings
    launches = {
        (each.mechanism, each.inverted) for one in robot.model.launcher for each in one.rollers
    }
    feeds_backwards = (intake.roller.mechanism, not intake.roller.inverted) in launches
    if roller.forwards < BRIEFLY and (
        robot.hopper.ejected or (roller.backwards > LONG_ENOUGH and not feeds_backwards)
    ):
        return _ran_backwards(robot, activity, key)
    if not roller.seconds and activity.creeping > LONG_ENOUGH:
        return Finding(
            "intake.slow",
            f"{key}.least_speed",
            f"The intake's surface reached {roller.fastest:.2f} m/s, and it takes pieces from "
            f"{intake.least_speed:g} m/s.",
            f'Or check the gearing and radius of "{intake.roller.mechanism}".',
            {f"{key}.least_speed": float(f"{roller.fastest / 2:.2g}")},
        )
    only_collects = all(intake.roller.mechanism != name for name, _ in launches)
    if roller.forwards > LONG_ENOUGH and not activity.deployed and only_collects:
        return _not_deployed(robot, activity, key)
    if activity.deployed and max(activity.touches.values(), default=0) >= LEAST_TOUCHES:
        return _missed_pieces(robot, activity, key)
    return None
