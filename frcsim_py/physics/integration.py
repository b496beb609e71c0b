"""From the solved changes of velocity to the next state."""

import math

from frcsim_py.physics.algebra import (
    Vector,
    add,
    add_scaled,
    compose,
    conjugate,
    cross,
    dot,
    from_rotation_vector,
    norm,
    normalize,
    rotate,
    scale,
    transform,
    transform_back,
)
from frcsim_py.physics.corrections import clamp_value
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.kinematics import own_step, prescribed_position
from frcsim_py.physics.scene import DYNAMIC, NONE, NOT_FINITE, Body, Freedom, Scene

# The largest |ω|·h for a body with unequal moments. At this limit a free tumble's energy is off
# by about 1% and its momentum by 4%.
ROTATION_LIMIT = 0.3


@kernel
def changes_from(scene: Scene, first: int) -> Vector:
    freedoms = scene.freedoms
    return (freedoms[first].change, freedoms[first + 1].change, freedoms[first + 2].change)


@kernel
def advance_positions(scene: Scene) -> None:
    """x ← x + h (u + θ Δu), and q ← q · exp(h (ω + θ Δω)) in the body's frame."""
    for index in range(scene.trees.length):
        tree = scene.trees[index]
        root = scene.bodies[tree.root]
        if tree.step == 0.0 or not root.in_motion:
            continue
        velocity = add_scaled(root.velocity, changes_from(scene, tree.first_freedom), tree.blend)
        spin = add_scaled(
            root.angular_velocity, changes_from(scene, tree.first_freedom + 3), tree.blend
        )
        turn = scale(rotate(conjugate(tree.orientation), spin), tree.step)
        root.position = add_scaled(root.position, velocity, tree.step)
        root.turned = add(root.turned, turn)
        orientation = root.orientation
        if tree.is_round_piece and tree.blend == 1.0:
            # Its axis must swing just as the contacts allowed, however fast it rolls. So it
            # swings first, and then turns about that axis.
            zero = 0.0 * tree.step  # complex, in the derivative
            orientation = compose(orientation, from_rotation_vector((turn[0], turn[1], zero)))
            turn = (zero, zero, turn[2])
        root.orientation = normalize(compose(orientation, from_rotation_vector(turn)))
    for index in range(scene.joints.length):
        joint = scene.joints[index]
        step = own_step(scene, joint.period, joint.phase)
        if joint.leader >= 0 or step == 0.0:
            continue
        if joint.drive != DYNAMIC:
            joint.position = prescribed_position(joint, step)
            continue
        freedom = scene.freedoms[joint.freedom]
        blend = scene.trees[freedom.tree].blend if joint.rolls else freedom.blend
        position = joint.position + step * (joint.speed + blend * freedom.change)
        joint.position = clamp_value(position, joint.low, joint.high)


@kernel
def _take_change(freedom: Freedom) -> float:
    """A compensated sum: a change too small to show in the speed is carried until it does."""
    change = freedom.change + freedom.carry
    speed = freedom.speed + change
    freedom.carry = change - (speed - freedom.speed)
    return speed


@kernel
def _take_changes(scene: Scene, first: int) -> Vector:
    freedoms = scene.freedoms
    x, y = _take_change(freedoms[first]), _take_change(freedoms[first + 1])
    return (x, y, _take_change(freedoms[first + 2]))


@kernel
def advance_velocities(scene: Scene) -> None:
    for index in range(scene.trees.length):
        tree = scene.trees[index]
        root = scene.bodies[tree.root]
        if tree.step == 0.0 or root.kinematic:
            continue
        root.velocity = _take_changes(scene, tree.first_freedom)
        spin = _take_changes(scene, tree.first_freedom + 3)
        if not tree.isotropic:  # the law holds in the body's frame, which has turned
            spin = rotate(root.orientation, rotate(conjugate(tree.orientation), spin))
        root.angular_velocity = spin
    for index in range(scene.joints.length):
        joint = scene.joints[index]
        if joint.drive == DYNAMIC and joint.leader < 0:
            joint.speed = _take_change(scene.freedoms[joint.freedom])


@kernel
def _wobble(body: Body) -> float:
    """The part of ω that is across Iω. A piece may roll or spin about its own axis at any speed."""
    spin = transform_back(body.rotation, body.angular_velocity)
    momentum = transform(body.inertia, spin)
    return norm(cross(spin, momentum)).real / norm(momentum).real


@kernel
def check_bodies(scene: Scene) -> None:
    """Stop at the first body that isn't finite, and note those that spin past the law's limit."""
    for index in range(scene.bodies.length):
        body = scene.bodies[index]
        spin_squared = dot(body.angular_velocity, body.angular_velocity).real
        others = dot(body.position, body.position) + dot(body.velocity, body.velocity)
        if not math.isfinite(spin_squared + others.real + body.orientation[0].real):
            scene.status, scene.culprit = NOT_FINITE, index
            return
        tree = scene.trees[body.tree]
        if tree.isotropic or body.mass == 0.0 or not body.movable:
            continue
        turn = math.sqrt(spin_squared) * tree.step.real
        if turn > ROTATION_LIMIT and body.piece != NONE:
            turn = _wobble(body) * tree.step.real
        is_scalar_spin = body.joint >= 0 and scene.joints[body.joint].spins
        if turn > ROTATION_LIMIT and turn > body.peak_turn.real and not is_scalar_spin:
            body.peak_turn, scene.past_limit = turn, True
