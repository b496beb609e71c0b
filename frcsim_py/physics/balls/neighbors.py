"""Which balls are awake, and what each may touch within the step."""

import math

from frcsim_py.physics.algebra import (
    ZERO,
    Vector,
    Z,
    add,
    add_scaled,
    cross,
    dot,
    norm,
    scale,
    subtract,
    unit_or,
)
from frcsim_py.physics.balls.grid import column_at, row_at, spots_in, update_grid
from frcsim_py.physics.balls.pairs import SLACK, list_pairs
from frcsim_py.physics.collision.pairs import LEAST_MARGIN
from frcsim_py.physics.collision.spheres import distance_to, swept_gap
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.lanes import WIDTH, choose, lanes
from frcsim_py.physics.pieces.sleep import activate
from frcsim_py.physics.scene import (
    MOST_CONTACTS,
    NO_BALLS,
    NONE,
    OUT_OF_ROOM,
    Ball,
    BallKind,
    Scene,
)

STEPS_TO_SLEEP = 40
LOOK_AHEAD = 0.02  # m: fixed shapes further off than this are judged by their boxes alone


@kernel
def _activate(scene: Scene, index: int) -> None:
    ball = scene.balls[index]
    if not ball.active:
        ball.active = True
        scene.active_balls[scene.active_balls.length] = index
        scene.active_balls.length += 1


@kernel
def _add_touch(scene: Scene, ball: int, other: int, normal: Vector, gap: float) -> None:
    index = scene.touches.length
    scene.touches.length = index + 1
    if index < scene.touches.capacity:
        touch = scene.touches[index]
        touch.ball, touch.other, touch.normal, touch.gap = ball, other, normal, gap
        touch.surface_velocity, touch.give = ZERO, 0.0


@kernel
def _is_awake(scene: Scene, index: int) -> bool:
    ball = scene.balls[index]
    return (index < scene.balls.length) & (not ball.parked) & (ball.still_steps < STEPS_TO_SLEEP)


@kernel
def _list_awake(scene: Scene, kind: BallKind) -> None:
    """A group of balls that was asleep and still is costs one test.

    So whatever moves a ball between steps must wake or park it.
    """
    active, changed, furthest = 0, 0, 0.0
    for first in range(0, scene.balls.length, WIDTH):
        has_changed = False
        for lane in lanes(0, WIDTH):
            ball = scene.balls[first + lane]
            has_changed |= _is_awake(scene, first + lane) | ball.active
            has_changed |= ball.parked != ball.was_parked
        if not has_changed:
            continue
        for lane in lanes(0, WIDTH):
            ball, is_awake = scene.balls[first + lane], _is_awake(scene, first + lane)
            ball.active, ball.crowded, ball.was_parked = is_awake, False, ball.parked
            ball.travel = choose(is_awake, norm(ball.velocity) * scene.step, 0.0)
        for index in range(first, min(first + WIDTH, scene.balls.length)):
            scene.active_balls[active] = scene.changed_balls[changed] = index
            active, changed = active + scene.balls[index].active, changed + 1
            furthest = max(furthest, scene.balls[index].travel)
    scene.active_balls.length, scene.changed_balls.length, kind.furthest = active, changed, furthest


@kernel
def _distance_to_box(low: Vector, high: Vector, point: Vector) -> float:
    """A lower bound on the distance to anything in the box."""
    below, above = subtract(low, point), subtract(point, high)
    return max(below[0], below[1], below[2], above[0], above[1], above[2])


@kernel
def _touch_moving_shape(scene: Scene, kind: BallKind, shape_index: int) -> None:
    shape = scene.shapes[shape_index]
    body, first = scene.bodies[shape.body], scene.touches.length
    is_asleep = shape.piece != NONE and not scene.pieces[shape.piece].active
    reach = kind.radius + kind.furthest
    low_row, high_row = row_at(kind, shape.low[1] - reach), row_at(kind, shape.high[1] + reach)
    for column in range(
        column_at(kind, shape.low[0] - reach), column_at(kind, shape.high[0] + reach) + 1
    ):
        for spot in spots_in(scene, kind, column, low_row, high_row):
            index = scene.spots[spot].ball
            ball = scene.balls[index]
            if _distance_to_box(shape.low, shape.high, ball.position) > kind.radius + ball.travel:
                continue
            if is_asleep and ball.still_steps >= STEPS_TO_SLEEP:
                continue
            carried = cross(body.angular_velocity, subtract(ball.position, body.position))
            travel = scale(subtract(ball.velocity, add(body.velocity, carried)), scene.step)
            margin = norm(travel) + LEAST_MARGIN
            gap, normal = swept_gap(scene, shape, ball.position, kind.radius, travel, margin)
            if ball.passes == body.root and scene.steps_taken < ball.passes_until:
                if gap < 0.0:
                    ball.passes_until = scene.steps_taken + 2
            elif gap <= margin:
                _activate(scene, index)
                _add_touch(scene, index, -1 - shape_index, normal, gap)
    if scene.touches.length > first:
        if is_asleep:
            activate(scene, shape.piece)
        pusher = scene.pushers[scene.pushers.length]
        scene.pushers.length += 1
        pusher.shape, pusher.first_touch, pusher.end_touch = (
            shape_index,
            first,
            scene.touches.length,
        )


@kernel
def _swept_pair(apart: Vector, travel: Vector, diameter: float) -> tuple[float, Vector]:
    """The gap between two balls, along their normal as it will be about when they meet."""
    normal = unit_or(apart, Z)
    gap, closing = dot(apart, normal) - diameter, -dot(travel, normal)
    if closing > gap > SLACK:
        normal = unit_or(add_scaled(apart, travel, gap / closing), normal)
        gap = dot(apart, normal) - diameter
    return gap, normal


@kernel
def _touch_pair(scene: Scene, kind: BallKind, index: int, other_index: int) -> None:
    """A pair belongs to its faster ball, which looks far enough for both. Touching wakes."""
    ball, other = scene.balls[index], scene.balls[other_index]
    owns = (ball.travel, index) > (other.travel, other_index)
    if other.active and not owns:
        return
    apart = subtract(ball.position, other.position)
    travel = scale(subtract(ball.velocity, other.velocity), scene.step)
    gap, normal = _swept_pair(apart, travel, 2.0 * kind.radius)
    if gap <= max(-dot(travel, normal), 0.0) + SLACK:
        _activate(scene, other_index)
        if owns and index < other_index:
            _add_touch(scene, index, other_index, normal, gap)
        elif owns:
            _add_touch(scene, other_index, index, scale(normal, -1.0), gap)


@kernel
def _touch_balls(scene: Scene, kind: BallKind) -> None:
    done = 0
    while done < scene.active_balls.length:  # the list grows as balls wake
        done = list_pairs(scene, kind, done)
        for slot in range(scene.pairs.length):
            _touch_pair(scene, kind, scene.pairs[slot].ball, scene.pairs[slot].other)
        if scene.touches.length > max(MOST_CONTACTS, scene.touches.capacity):
            break


@kernel
def _touch_fixed_shapes(
    scene: Scene, kind: BallKind, index: int, ball: Ball, margin: float
) -> None:
    count = min(scene.immovable_obstacles, scene.obstacles.length)
    for slot in lanes(0, count):
        box = scene.obstacle_boxes[slot]
        gap = _distance_to_box(box.low, box.high, ball.position) - kind.radius
        box.gap = choose(box.stops_balls, gap, math.inf)
    ball.clearance = math.inf
    for slot in range(count):
        gap, shape_index = scene.obstacle_boxes[slot].gap, scene.obstacles[slot]
        shape = scene.shapes[shape_index]
        if gap < LOOK_AHEAD + margin:
            gap = distance_to(scene, shape, ball.position, kind.radius + margin)[0] - kind.radius
        ball.clearance = min(ball.clearance, gap)
        if gap <= margin:
            travel = scale(ball.velocity, scene.step)
            gap, normal = swept_gap(scene, shape, ball.position, kind.radius, travel, margin)
            _add_touch(scene, index, -1 - shape_index, normal, gap)


@kernel
def find_touches(scene: Scene) -> None:
    """In the order that they are solved: moving shapes, other balls, and last what can't yield."""
    scene.touches.length = scene.pushers.length = 0
    if scene.ball_kinds.length == 0:
        return
    kind = scene.ball_kinds[0]
    _list_awake(scene, kind)
    update_grid(scene, kind)
    for slot in range(scene.moving_obstacles.length):
        index = scene.obstacles[scene.moving_obstacles[slot]]
        shape = scene.shapes[index]
        if shape.touches != NO_BALLS and not scene.bodies[shape.body].parked:
            _touch_moving_shape(scene, kind, index)
    for index in range(scene.pieces.length):
        if scene.pieces[index].was_in_play:
            _touch_moving_shape(scene, kind, scene.pieces[index].shape)
    _touch_balls(scene, kind)
    knocked = 0.3 * kind.radius  # how far a push within the step may carry a ball at rest
    for slot in range(scene.active_balls.length):
        ball = scene.balls[scene.active_balls[slot]]
        if ball.clearance <= ball.travel + knocked:
            _touch_fixed_shapes(scene, kind, scene.active_balls[slot], ball, ball.travel + knocked)
    if scene.touches.length > scene.touches.capacity:
        scene.status = OUT_OF_ROOM
