"""Solving a ball's contacts.

A sphere's normal and friction impulses don't affect each other, and friction meets the same mass
in every direction: 1/m + r²/I. So each contact has a closed form.
"""

import math

from frcsim_py.physics.algebra import ZERO, Vector, add, add_scaled, cross, dot, scale, subtract
from frcsim_py.physics.balls.floor import relax_floor, sweep_floor
from frcsim_py.physics.constraints import apply_impulse, velocity_of
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import Ball, BallKind, Pusher, Scene, Touch

# Between a robot and a wall or robot, a light ball passes on little of the load in a sweep. While
# any contact still changes this fast (m/s), those that bear this many ball weights get more sweeps.
CRUSH_SPEED = 0.25
CRUSH_WEIGHTS = 20.0
SQUEEZE_DEPTH = 0.03  # m: between robots, the extra sweeps are worth their cost only this deep


@kernel
def push(kind: BallKind, ball: Ball, impulse: Vector, turn: Vector) -> None:
    """`turn` is friction × normal."""
    ball.velocity = add_scaled(ball.velocity, impulse, kind.inverse_mass)
    ball.spin = add_scaled(ball.spin, turn, kind.spin_per_impulse)


@kernel
def push_touch(scene: Scene, kind: BallKind, touch: Touch, normal: float, grip: Vector) -> Vector:
    impulse, turn = add_scaled(grip, touch.normal, normal), cross(grip, touch.normal)
    push(kind, scene.balls[touch.ball], impulse, turn)
    if touch.other >= 0:
        push(kind, scene.balls[touch.other], scale(impulse, -1.0), turn)
    return impulse


@kernel
def relax_touch(scene: Scene, kind: BallKind, touch: Touch) -> Vector:
    """Returns the impulse that it added to the ball."""
    ball, normal = scene.balls[touch.ball], touch.normal
    velocity, spin = subtract(ball.velocity, touch.surface_velocity), ball.spin
    if touch.other >= 0:
        other = scene.balls[touch.other]
        velocity, spin = subtract(velocity, other.velocity), add(spin, other.spin)
    opening = dot(velocity, normal)
    impulse = max(touch.impulse + (touch.limit - opening) * touch.normal_mass, 0.0)
    if impulse == 0.0 and touch.impulse == 0.0:
        return ZERO
    slip = add_scaled(add_scaled(velocity, normal, -opening), cross(normal, spin), kind.radius)
    grip = add_scaled(touch.grip, slip, -touch.grip_mass)
    bound, square = touch.friction * impulse, dot(grip, grip)
    if square > bound * bound:
        grip = scale(grip, bound / math.sqrt(square))
    added, added_grip = impulse - touch.impulse, subtract(grip, touch.grip)
    touch.impulse, touch.grip = impulse, grip
    return push_touch(scene, kind, touch, added, added_grip)


@kernel
def arm_of(scene: Scene, kind: BallKind, pusher: Pusher, touch: Touch) -> Vector:
    point = add_scaled(scene.balls[touch.ball].position, touch.normal, -kind.radius)
    return subtract(point, scene.shapes[pusher.shape].center)


@kernel
def push_back(scene: Scene, pusher: Pusher, impulse: Vector, moment: Vector) -> None:
    apply_impulse(scene, scene.constraints[pusher.linear], scale(impulse, -1.0))
    apply_impulse(scene, scene.constraints[pusher.angular], scale(moment, -1.0))


@kernel
def relax_pusher(scene: Scene, kind: BallKind, pusher: Pusher, bouncing: bool) -> float:
    """Its balls all see the shape's velocity as it is now, and it then takes their sum.

    Returns the square of the largest impulse that it added to a ball which has sunk into it.
    """
    velocity = velocity_of(scene, scene.constraints[pusher.linear])
    spin = velocity_of(scene, scene.constraints[pusher.angular])
    total = moment = ZERO
    largest = 0.0
    for index in range(pusher.first_touch, pusher.end_touch):
        touch = scene.touches[index]
        if bouncing and touch.rebound == 0.0:
            continue
        arm = arm_of(scene, kind, pusher, touch)
        touch.surface_velocity = add(velocity, cross(spin, arm))
        impulse = relax_touch(scene, kind, touch)
        total, moment = add(total, impulse), add(moment, cross(arm, impulse))
        if touch.gap < -SQUEEZE_DEPTH:
            largest = max(largest, dot(impulse, impulse))
    push_back(scene, pusher, total, moment)
    return largest


@kernel
def first_unpushed(scene: Scene) -> int:
    """The first touch that isn't a moving shape's."""
    return scene.pushers[scene.pushers.length - 1].end_touch if scene.pushers.length else 0


@kernel
def sweep_balls(scene: Scene, whole: bool) -> bool:
    """Relax all the contacts, or else only the crushed ones. Returns whether those need more."""
    if scene.touches.length == 0:
        return False
    kind = scene.ball_kinds[0]
    heavy = CRUSH_WEIGHTS * kind.mass * abs(scene.gravity[2]) * scene.step
    largest = 0.0
    for index in range(scene.pushers.length):
        pushed = relax_pusher(scene, kind, scene.pushers[index], False)
        if scene.resolves_squeezes and scene.pushers.length > 1:  # it may end on another robot
            largest = max(largest, pushed)
    for index in range(first_unpushed(scene), scene.touches.length):
        touch = scene.touches[index]
        if whole or touch.impulse > heavy:
            added = relax_touch(scene, kind, touch)
            if touch.other < 0:  # the crush ends on a fixed shape
                largest = max(largest, dot(added, added))
    if whole:
        sweep_floor(scene, kind)
    for index in range(0 if whole else scene.crowded_balls.length):
        ball = scene.balls[scene.crowded_balls[index]]
        if ball.floor_impulse[2] > heavy or ball.velocity[2] < ball.floor_limit:
            relax_floor(kind, ball, True)
    crushing = CRUSH_SPEED * kind.mass
    return largest > crushing * crushing
