"""Finding the place for a robot whose start is a little inside something."""

import math
from collections.abc import Iterator

from frcsim_py.errors import InputError
from frcsim_py.field.field import Overlap
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import Vector, add
from frcsim_py.robot.robot import Robot

MOST_PUSH = 0.1  # m: about what a guess at the bumpers' size, or a path's waypoint, may be out by
MOST_SURFACES = 4  # that a robot is pushed out of in turn, as in a corner
DIRECTIONS = 8
HALVINGS = 6  # of MOST_PUSH, which leaves under 2 mm


def _overlaps(robot: Robot, pose: Vector) -> list[Overlap]:
    assert robot.game is not None
    return robot.game.field.overlaps(robot.root, *robot.chassis_placement(pose))


def _pushed_straight_out(robot: Robot, start: Vector, most: float) -> Vector | None:
    """Push it along the floor, each time by the depth of its deepest overlap."""
    pose = start
    for _ in range(MOST_SURFACES + 1):
        if not (overlaps := _overlaps(robot, pose)):
            return pose
        (x, y, _), depth = overlaps[0].way_out, overlaps[0].depth
        factor = depth / max(x * x + y * y, 1e-9)
        pose = add(pose, (factor * x, factor * y, 0.0))
        if math.dist(pose, start) > most or x == y == 0:
            break
    return None


def _slid_off(robot: Robot, start: Vector, most: float) -> Iterator[Vector]:
    """The quickest way out of something low is upwards, which says nothing of where its edge is."""
    for index in range(DIRECTIONS):
        angle = math.tau * index / DIRECTIONS
        inside = start
        clear = add(start, (most * elementary.cos(angle), most * elementary.sin(angle), 0.0))
        if not _overlaps(robot, clear):
            for _ in range(HALVINGS):
                middle = ((inside[0] + clear[0]) / 2, (inside[1] + clear[1]) / 2, start[2])
                inside, clear = (middle, clear) if _overlaps(robot, middle) else (inside, middle)
            yield clear


def clear_place(robot: Robot, start: Vector, place: str, most: float = MOST_PUSH) -> Vector:
    """The x, y and yaw nearest to `start` at which the robot fits, which is mostly `start` itself.

    It raises an InputError, at `place`, if there is none within `most` metres.
    """
    try:
        robot.check_place(start, place)
    except InputError:
        pose = _pushed_straight_out(robot, start, most) or min(
            _slid_off(robot, start, most), key=lambda each: math.dist(each, start), default=None
        )
        if pose is None or pose == start:
            raise
        return pose
    return start
