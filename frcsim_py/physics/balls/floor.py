"""A ball's contact with the floor.

No ball's depends on another's, so they are solved in groups of `WIDTH`, one ball in each lane.
A ball that takes no part is worked out with its group, and then keeps what it had.
"""

import math

from frcsim_py.physics.algebra import ZERO, Vector, add_scaled, subtract
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.lanes import WIDTH, choose, lanes
from frcsim_py.physics.scene import Ball, BallKind, Scene


@kernel
def _solve(kind: BallKind, ball: Ball, old: Vector) -> tuple[Vector, bool]:
    """The floor's whole impulse, given that so far, and whether the floor acts at all."""
    velocity, spin = ball.velocity, ball.spin
    normal = max(old[2] + (ball.floor_limit - velocity[2]) * kind.mass, 0.0)
    x = old[0] - (velocity[0] - kind.radius * spin[1]) * kind.grip_mass
    y = old[1] - (velocity[1] + kind.radius * spin[0]) * kind.grip_mass
    bound, square = kind.floor_friction * normal, x * x + y * y
    factor = bound / math.sqrt(square) if square > bound * bound else 1.0
    return (x * factor, y * factor, normal), (normal != 0.0) | (old[2] != 0.0)


@kernel
def _push(kind: BallKind, ball: Ball, impulse: Vector, acts: bool) -> None:
    velocity, spin, turn = ball.velocity, ball.spin, (impulse[1], -impulse[0], 0.0)
    ball.velocity = choose(acts, add_scaled(velocity, impulse, kind.inverse_mass), velocity)
    ball.spin = choose(acts, add_scaled(spin, turn, kind.spin_per_impulse), spin)


@kernel
def relax_floor(kind: BallKind, ball: Ball, takes_part: bool) -> None:
    old = ball.floor_impulse
    new, acts = _solve(kind, ball, old)
    ball.floor_impulse = choose(takes_part & acts, new, old)
    _push(kind, ball, subtract(new, old), takes_part & acts)


@kernel
def start_floor(scene: Scene, kind: BallKind) -> None:
    """A crowded ball starts from last step's impulse. One on the floor alone is solved at once."""
    for slot in range(scene.active_groups.length):
        for lane in lanes(0, WIDTH):
            ball = scene.balls[scene.active_groups[slot] + lane]
            old, (new, acts) = ball.floor_impulse, _solve(kind, ball, ZERO)
            is_alone = ball.active & (not ball.crowded)
            ball.floor_impulse = choose(is_alone, choose(acts, new, ZERO), old)
            _push(kind, ball, ball.floor_impulse, ball.crowded | (is_alone & acts))


@kernel
def sweep_floor(scene: Scene, kind: BallKind) -> None:
    for slot in range(scene.crowded_groups.length):
        for lane in lanes(0, WIDTH):
            ball = scene.balls[scene.crowded_groups[slot] + lane]
            relax_floor(kind, ball, ball.crowded)
