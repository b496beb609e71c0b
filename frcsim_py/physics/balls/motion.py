"""A ball's step around the solver's sweeps: air and gravity before, moving and bouncing after."""

import math

from frcsim_py.physics.algebra import (
    IDENTITY,
    ZERO,
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    norm,
    scale,
    subtract,
    transform,
)
from frcsim_py.physics.balls.floor import relax_floor, start_floor
from frcsim_py.physics.balls.neighbors import STEPS_TO_SLEEP
from frcsim_py.physics.balls.touches import (
    arm_of,
    first_unpushed,
    push_back,
    push_touch,
    relax_pusher,
    relax_touch,
)
from frcsim_py.physics.constraints import add_body, move_at_final_speed, new_constraint
from frcsim_py.physics.contacts import BOUNCE_THRESHOLD, impact_speed, least_normal_speed
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.lanes import WIDTH, choose, lanes
from frcsim_py.physics.scene import LOCK, NONE, NOT_FINITE, Ball, BallKind, Pusher, Scene, Touch

STILL = 0.005  # m/s: a ball that stays slower than this on something falls asleep


@kernel
def _acceleration(scene: Scene, kind: BallKind, velocity: Vector, spin: Vector) -> Vector:
    drag = add_scaled(scene.gravity, velocity, -kind.drag * norm(velocity))
    return add_scaled(drag, cross(spin, velocity), kind.lift)


@kernel
def _move_freely(scene: Scene, kind: BallKind, ball: Ball) -> None:
    """Gravity and air, in flight by the midpoint rule; rolling resistance from last step's load."""
    start, spin, load, step = ball.velocity, ball.spin, ball.load, scene.step
    initial = _acceleration(scene, kind, start, spin)
    midway = _acceleration(scene, kind, add_scaled(start, initial, 0.5 * step), spin)
    velocity = add_scaled(start, choose(load == 0.0, midway, initial), step)
    loss, rate = kind.rolling_resistance * load / kind.inertia, norm(spin)
    slowed = choose(rate > loss, scale(spin, 1.0 - loss / choose(rate > loss, rate, 1.0)), ZERO)
    limit = least_normal_speed(ball.position[2] - kind.radius, step)
    ball.floor_limit = choose(kind.floor == NONE, -math.inf, limit)
    ball.start_velocity, ball.floor_impact, ball.pushed = start, 0.0, False
    ball.velocity = choose(ball.active, velocity, start)
    ball.spin = choose(ball.active & (load != 0.0), slowed, spin)
    ball.load = choose(ball.active, 0.0, load)


@kernel
def _note_landing(scene: Scene, kind: BallKind, ball: Ball) -> None:
    if ball.velocity[2] < min(ball.floor_limit, -BOUNCE_THRESHOLD):
        gap = ball.position[2] - kind.radius
        ball.floor_impact = impact_speed(ball.start_velocity[2], ball.velocity[2], gap, scene.step)


@kernel
def _measure_pusher(scene: Scene, kind: BallKind, pusher: Pusher) -> None:
    """Each of its n balls is told that the shape yields n times as much, since all push at once."""
    shape = scene.shapes[pusher.shape]
    body = scene.bodies[shape.body]
    pusher.linear, pusher.angular = scene.constraints.length, scene.constraints.length + 1
    linear = new_constraint(scene, LOCK, IDENTITY)
    add_body(scene, linear, body, shape.center, 1.0, False, False)
    angular = new_constraint(scene, LOCK, IDENTITY)
    add_body(scene, angular, body, shape.center, 1.0, True, False)
    sliding = max(linear.mobility[0][0], linear.mobility[1][1], linear.mobility[2][2])
    for index in range(pusher.first_touch, pusher.end_touch):
        touch = scene.touches[index]
        arm = arm_of(scene, kind, pusher, touch)
        lever = cross(arm, touch.normal)
        give = sliding + dot(lever, transform(angular.mobility, lever))
        if shape.piece == NONE:  # what it leans on may go away, where a piece would wake it
            scene.balls[touch.ball].still_steps = 0
        touch.give = give * (pusher.end_touch - pusher.first_touch)
        touch.surface_velocity = add(linear.base, cross(angular.base, arm))


@kernel
def _list_crowded(scene: Scene) -> None:
    count = 0
    for slot in range(scene.touches.length):
        touch = scene.touches[slot]
        for index in (touch.ball, choose(touch.other >= 0, touch.other, touch.ball)):
            scene.crowded_balls[count] = index
            count += not scene.balls[index].crowded
            scene.balls[index].crowded = True
    scene.crowded_balls.length = count


@kernel
def _list_groups(scene: Scene) -> None:
    """Work in lanes passes over a group of balls if none of them needs it."""
    active = crowded = 0
    for first in range(0, scene.balls.length, WIDTH):
        is_active = is_crowded = False
        for lane in lanes(0, WIDTH):
            is_active |= scene.balls[first + lane].active
            is_crowded |= scene.balls[first + lane].crowded
        scene.active_groups[active] = scene.crowded_groups[crowded] = first
        active, crowded = active + is_active, crowded + is_crowded
    scene.active_groups.length, scene.crowded_groups.length = active, crowded


@kernel
def _prepare_touch(scene: Scene, kind: BallKind, touch: Touch) -> None:
    ball, normal = scene.balls[touch.ball], touch.normal
    if touch.other >= 0:
        other = scene.balls[touch.other]
        start, end, restitution = other.start_velocity, other.velocity, kind.mutual_restitution
        touch.friction, touch.normal_mass = kind.friction, 0.5 * kind.mass
        touch.grip_mass = 0.5 * kind.grip_mass
    else:
        shape = scene.shapes[-1 - touch.other]
        start = end = touch.surface_velocity
        restitution = min(kind.restitution, shape.restitution)
        touch.friction = min(kind.friction, shape.friction)
        touch.normal_mass = 1.0 / (kind.inverse_mass + touch.give)
        touch.grip_mass = 1.0 / (1.0 / kind.grip_mass + 4.0 * touch.give)
    touch.limit = least_normal_speed(touch.gap, scene.step)
    initial, touch.rebound = dot(subtract(ball.start_velocity, start), normal), 0.0
    if initial < -BOUNCE_THRESHOLD:
        final = dot(subtract(ball.velocity, end), normal)
        touch.rebound = restitution * impact_speed(initial, final, touch.gap, scene.step)
    touch.impulse, touch.grip = 0.0, ZERO
    index = ball.first_touch
    while index != NONE and scene.old_touches[index].other != touch.other:
        index = scene.old_touches[index].following
    if index != NONE:
        old = scene.old_touches[index]
        touch.impulse, touch.grip = (
            old.impulse,
            add_scaled(old.grip, normal, -dot(old.grip, normal)),
        )


@kernel
def prepare_balls(scene: Scene) -> None:
    """Set up the touches from last step's impulses. A ball on the floor alone is solved."""
    if scene.ball_kinds.length == 0:
        return
    kind = scene.ball_kinds[0]
    _list_crowded(scene)
    _list_groups(scene)
    for slot in range(scene.active_groups.length):
        for lane in lanes(0, WIDTH):
            _move_freely(scene, kind, scene.balls[scene.active_groups[slot] + lane])
    for slot in range(scene.active_balls.length):
        _note_landing(scene, kind, scene.balls[scene.active_balls[slot]])
    for index in range(scene.old_touches.length):
        old = scene.old_touches[index]
        old.following, scene.balls[old.ball].first_touch = scene.balls[old.ball].first_touch, index
    for index in range(scene.pushers.length):
        _measure_pusher(scene, kind, scene.pushers[index])
    for index in range(scene.touches.length):
        _prepare_touch(scene, kind, scene.touches[index])
    for index in range(scene.old_touches.length):
        scene.balls[scene.old_touches[index].ball].first_touch = NONE
    for slot in range(scene.pushers.length):
        pusher = scene.pushers[slot]
        total = moment = ZERO
        for index in range(pusher.first_touch, pusher.end_touch):
            touch = scene.touches[index]
            impulse = push_touch(scene, kind, touch, touch.impulse, touch.grip)
            total = add(total, impulse)
            moment = add(moment, cross(arm_of(scene, kind, pusher, touch), impulse))
        push_back(scene, pusher, total, moment)
    for index in range(first_unpushed(scene), scene.touches.length):
        touch = scene.touches[index]
        if touch.impulse > 0.0:
            push_touch(scene, kind, touch, touch.impulse, touch.grip)
    start_floor(scene, kind)


@kernel
def _advance(scene: Scene, ball: Ball) -> None:
    position, end, clearance = ball.position, ball.velocity, ball.clearance
    mean = scale(add(end, ball.start_velocity), 0.5)
    ball.pushed |= ball.floor_impulse[2] > 0.0
    x, y, z = velocity = choose(ball.pushed, end, mean)
    ball.position = choose(ball.active, add_scaled(position, velocity, scene.step), position)
    ball.clearance = clearance - (abs(x) + abs(y) + abs(z)) * scene.step


@kernel
def move_balls(scene: Scene) -> None:
    """Keep the lasting impulses, and move each ball: at its final speed if anything pushed it."""
    scene.old_touches.length = 0
    for index in range(scene.touches.length):
        touch = scene.touches[index]
        if touch.impulse == 0.0:
            touch.rebound = 0.0
            continue
        scene.balls[touch.ball].pushed = True
        if touch.other >= 0:
            scene.balls[touch.other].pushed = True
        else:
            scene.balls[touch.ball].load += touch.impulse if touch.rebound == 0.0 else 0.0
        if touch.rebound == 0.0:
            old = scene.old_touches[scene.old_touches.length]
            scene.old_touches.length += 1
            old.ball, old.other, old.impulse, old.grip = (
                touch.ball,
                touch.other,
                touch.impulse,
                touch.grip,
            )
    for index in range(scene.pushers.length):
        move_at_final_speed(scene, scene.constraints[scene.pushers[index].linear])
    for slot in range(scene.active_groups.length):
        for lane in lanes(0, WIDTH):
            _advance(scene, scene.balls[scene.active_groups[slot] + lane])


@kernel
def _motion(kind: BallKind, ball: Ball) -> float:
    """The squares of its centre's speed, and of its rim's about that."""
    rim_squared = dot(ball.spin, ball.spin) * (kind.radius * kind.radius)
    return dot(ball.velocity, ball.velocity) + rim_squared


@kernel
def _rest(kind: BallKind, ball: Ball) -> bool:
    """Count how long it has been still. Returns whether its motion is finite."""
    motion, steps, load = _motion(kind, ball), ball.still_steps, ball.load
    velocity, spin, total = ball.velocity, ball.spin, ball.load + ball.floor_impulse[2]
    counted = choose(ball.pushed & (motion < STILL * STILL), steps + 1, 0)
    ball.still_steps, ball.load = choose(ball.active, (counted, total), (steps, load))
    falls_asleep = ball.active & (counted == STEPS_TO_SLEEP)
    ball.velocity, ball.spin = choose(falls_asleep, (ZERO, ZERO), (velocity, spin))
    return math.isfinite(motion)


@kernel
def bounce_balls(scene: Scene) -> None:
    if scene.ball_kinds.length == 0:
        return
    kind = scene.ball_kinds[0]
    for index in range(scene.touches.length):
        touch = scene.touches[index]
        touch.limit = max(touch.limit, touch.rebound)
    for index in range(scene.pushers.length):
        relax_pusher(scene, kind, scene.pushers[index], True)
    for index in range(first_unpushed(scene), scene.touches.length):
        if scene.touches[index].rebound > 0.0:
            relax_touch(scene, kind, scene.touches[index])
    for slot in range(scene.active_balls.length):
        ball = scene.balls[scene.active_balls[slot]]
        if ball.floor_impact > BOUNCE_THRESHOLD and ball.floor_impulse[2] > 0.0:
            ball.floor_limit = kind.floor_restitution * ball.floor_impact
            relax_floor(kind, ball, True)
            ball.floor_impulse = ZERO
    is_finite = True
    for slot in range(scene.active_groups.length):
        for lane in lanes(0, WIDTH):
            is_finite &= _rest(kind, scene.balls[scene.active_groups[slot] + lane])
    for slot in range(0 if is_finite else scene.active_balls.length):
        if not math.isfinite(_motion(kind, scene.balls[scene.active_balls[slot]])):
            scene.status, scene.culprit = NOT_FINITE, -1 - scene.active_balls[slot]
