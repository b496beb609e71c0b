"""What became of each piece that a gripper let go, and where it should have been let go."""

import math
from typing import Any, NamedTuple

from frcsim_py.field.game import Game
from frcsim_py.field.goals import AllianceGoal
from frcsim_py.physics.algebra import Vector, add_scaled, compose, conjugate, rotate, subtract
from frcsim_py.robot.handling.gripper import MountedGripper, Release
from frcsim_py.robot.robot import Robot
from frcsim_py.session.session import Session
from frcsim_py.world.geometry import from_euler, to_euler

OFF_THE_TIP = 0.03  # m, of a piece's centre, which puts nearly half of it on a peg
INTO_A_ZONE = math.radians(50)  # below level
STEEP = math.radians(88)
FALLING = 0.7  # s


class Placement(NamedTuple):
    gripper: MountedGripper
    release: Release
    goal: AllianceGoal | None  # that it counts in
    is_falling: bool


class Aim(NamedTuple):
    """Where a piece should leave a gripper, on the field."""

    position: Vector
    pitch: float  # below level
    yaw: float

    @property
    def direction(self) -> Vector:
        return rotate(from_euler(0, self.pitch, self.yaw), (1.0, 0.0, 0.0))


def placements(game: Game, robot: Robot) -> list[Placement]:
    """Each piece that was let go, in order. One on its way counts as it will in the score."""
    releases = [(gripper, each) for gripper in robot.grippers for each in gripper.releases]
    releases.sort(key=lambda pair: pair[1].time)
    is_late = any(game.time - each.time < FALLING for _, each in releases)
    coming = {index: goal for goal, index, _ in game.arrivals()} if is_late else {}
    found = []
    for number, (gripper, release) in enumerate(releases):
        again = (each.time for _, each in releases[number + 1 :] if each.piece == release.piece)
        until = next(again, math.inf)
        goal = game.goal_of(release.piece, release.time, until)
        goal = goal or (coming.get(release.piece) if until == math.inf else None)
        found.append(Placement(gripper, release, goal, game.time - release.time < FALLING))
    return found


def aim_at(goal: AllianceGoal, heading: float) -> Aim:
    """`heading` is the way from the robot to the goal, for one that doesn't give its own."""
    yaw = goal.approach[2] if goal.approach else heading
    if goal.settings.type == "zone":
        is_open_above = not goal.settings.swallows or goal.approach is None
        (x, y, z), top = goal.middle, goal.target.middle[2]
        return (
            Aim((x, y, (z + top) / 2), INTO_A_ZONE, yaw)
            if is_open_above
            else Aim((x, y, z), 0, yaw)
        )
    x, y, z = goal.direction
    if (level := math.hypot(x, y)) > 1e-6:
        yaw = math.atan2(-y, -x)
    return Aim(add_scaled(goal.middle, goal.direction, OFF_THE_TIP), math.atan2(z, level), yaw)


def aim_from(goal: AllianceGoal, release: Release) -> Aim:
    x, y, _ = subtract(goal.middle, release.robot)
    return aim_at(goal, math.atan2(y, x))


def nearest_goal(robot: Robot, release: Release) -> AllianceGoal | None:
    """The goal that a piece was most likely meant for."""
    near = robot.goals_in_reach(release.piece, release.robot)
    return min(
        near,
        key=lambda goal: math.dist(aim_from(goal, release).position, release.position),
        default=None,
    )


def mounting_for(release: Release, aim: Aim) -> tuple[Vector, Vector]:
    """The gripper's position and rotation, in its mount's frame, that would have met this aim."""
    origin, back = release.mount[0], conjugate(release.mount[1])
    held_at = add_scaled(aim.position, aim.direction, -release.slid)
    turn = compose(back, from_euler(0, aim.pitch, aim.yaw))
    roll, pitch, yaw = to_euler(turn)
    if abs(pitch) > STEEP:  # Roll and yaw are then one turn, so the gripper's y decides it.
        x, y, _ = rotate(turn, (0.0, 1.0, 0.0))
        roll, pitch, yaw = 0.0, math.copysign(math.pi / 2, pitch), math.atan2(-x, y)
    return rotate(back, subtract(held_at, origin)), (roll, pitch, yaw)


def describe_placements(session: Session, found: list[Placement]) -> list[dict[str, Any]]:
    """The placements as the summary has them."""
    return [
        {
            "time": session.since_warm_up(release.time),
            "piece": session.game.pieces.names[release.piece],
            "position": session.origin.point(release.position),
            "speed": release.speed,
            "result": "scored" if goal else "falling" if is_falling else "missed",
            "goal": goal and goal.settings.name,
        }
        for _, release, goal, is_falling in found
    ]
