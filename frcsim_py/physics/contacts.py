"""Contacts as constraints: friction, rolling resistance, bounce, and memory between steps.

Contacts are speculative. One is made while there is still a gap, and lets the gap close but no
more, so nothing passes through anything however fast it moves.
"""

import math

from frcsim_py.physics.algebra import (
    ZERO,
    Vector,
    add_scaled,
    basis_around,
    dot,
    subtract,
    transform,
    transform_back,
)
from frcsim_py.physics.constraints import (
    add_body,
    move_at_final_speed,
    new_constraint,
    velocity_of,
)
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import (
    CONTACT,
    NONE,
    ROLLING,
    SPHERE,
    WHEEL,
    Constraint,
    Contact,
    Scene,
)
from frcsim_py.physics.solver import relax
from frcsim_py.physics.wheels import constrain_wheel

ALLOWED_OVERLAP = 2e-4  # m: left alone, so that a resting contact doesn't flicker
RECOVERY_FRACTION = 0.2  # of the remaining overlap, removed each step
RECOVERY_SPEED = 1.0  # m/s at most, so that a deep overlap doesn't throw things
BOUNCE_THRESHOLD = 0.2  # m/s: slower impacts don't bounce, so that bouncing ends
SAME_POINT = 0.03  # m: a contact this near one of the last step starts from its impulse
SUNK = 1e-3  # m: a piece this deep in something is being crushed, not struck


@kernel
def least_normal_speed(gap: float, step: float) -> float:
    """How fast a gap may close, or an overlap must open."""
    recovery = RECOVERY_FRACTION * max(-gap - ALLOWED_OVERLAP, 0.0)
    return min((-gap if gap >= 0.0 else recovery) / step, RECOVERY_SPEED)


@kernel
def impact_speed(initial: float, final: float, gap: float, step: float) -> float:
    """The closing speed on arrival, v² = v₀² + 2·a·gap, from a free step's normal velocities."""
    square = initial * initial + 2.0 * (initial - final) / step * max(gap, 0.0)
    return min(math.sqrt(max(square, 0.0)), max(-initial, -final, 0.0)) if initial < 0.0 else 0.0


@kernel
def _between(scene: Scene, contact: Contact, kind: int) -> Constraint:
    shape_a = scene.shapes[contact.shape_a]
    a, b = scene.bodies[shape_a.body], scene.bodies[scene.shapes[contact.shape_b].body]
    constraint = new_constraint(scene, kind, basis_around(contact.normal))
    if a.in_motion:
        point_a = add_scaled(contact.point, contact.normal, -contact.gap)
        if shape_a.kind == SPHERE:  # its normal always passes through its centre
            point_a = add_scaled(shape_a.center, contact.normal, shape_a.radius)
        add_body(scene, constraint, a, point_a, -1.0, kind == ROLLING, False)
    if b.in_motion:
        add_body(scene, constraint, b, contact.point, 1.0, kind == ROLLING, False)
    return constraint


@kernel
def take_memory(scene: Scene, shape_a: int, shape_b: int, point: Vector) -> int:
    """The nearest contact that the same two shapes had a step ago, if there is one."""
    nearest, least = NONE, SAME_POINT * SAME_POINT
    index = scene.shapes[shape_b].first_memory
    while index != NONE:
        memory = scene.memories[index]
        offset = subtract(memory.point, point)
        if memory.shape_a == shape_a and dot(offset, offset) < least:
            nearest, least = index, dot(offset, offset)
        index = memory.following
    if nearest != NONE:
        scene.memories[nearest].shape_a = NONE  # used up
    return nearest


@kernel
def _start_from_memory(scene: Scene, contact: Contact) -> None:
    """Start from the last step's impulses."""
    point = subtract(contact.point, scene.shapes[contact.shape_b].center)
    nearest = take_memory(scene, contact.shape_a, contact.shape_b, point)
    if nearest == NONE:
        return
    memory = scene.memories[nearest]
    constraint = scene.constraints[contact.constraint]
    constraint.impulse = transform(constraint.axes, memory.impulse)
    if contact.rolling_constraint != NONE:
        rolling = scene.constraints[contact.rolling_constraint]
        rolling.impulse = transform(rolling.axes, memory.rolling_impulse)


@kernel
def _constrain(scene: Scene, contact: Contact) -> None:
    a, b = scene.shapes[contact.shape_a], scene.shapes[contact.shape_b]
    contact.constraint, contact.rolling_constraint = scene.constraints.length, NONE
    contact.impact_speed = 0.0
    if b.kind == WHEEL:
        constraint = constrain_wheel(scene, contact, a, b)
    else:
        constraint = _between(scene, contact, CONTACT)
        constraint.low = least_normal_speed(contact.gap, scene.step)
        final = velocity_of(scene, constraint)[0]
        if contact.gap > -SUNK or max(a.piece, b.piece) == NONE:
            contact.impact_speed = impact_speed(constraint.base[0], final, contact.gap, scene.step)
        if a.rolling_resistance > 0.0 or b.rolling_resistance > 0.0:
            contact.rolling_constraint = scene.constraints.length
            rolling = _between(scene, contact, ROLLING)
            rolling.friction = max(a.rolling_resistance, b.rolling_resistance)
            rolling.load_from = contact.constraint
    constraint.friction = min(a.friction, b.friction)
    _start_from_memory(scene, contact)


@kernel
def constrain_contacts(scene: Scene) -> bool:
    """Returns whether any is between two movable bodies.

    Contacts with what can't move go last: the solver meets its last constraints best.
    """
    stacked = False
    for index in range(scene.memories.length):
        memory = scene.memories[index]
        shape = scene.shapes[memory.shape_b]
        memory.following, shape.first_memory = shape.first_memory, index
    for both_movable in (True, False):
        for index in range(scene.contacts.length):
            contact = scene.contacts[index]
            a = scene.bodies[scene.shapes[contact.shape_a].body]
            b = scene.bodies[scene.shapes[contact.shape_b].body]
            if (a.movable and b.movable) == both_movable:
                _constrain(scene, contact)
                stacked = stacked or both_movable
    return stacked


@kernel
def _drop_memories(scene: Scene) -> None:
    """Only a sleeping piece keeps its memories, so that a stack wakes with its loads in place."""
    memories, count = scene.memories, 0
    for index in range(memories.length):
        memory = memories[index]
        scene.shapes[memory.shape_b].first_memory = NONE
        piece = scene.shapes[memory.shape_b].piece
        if piece == NONE or scene.pieces[piece].active or not scene.pieces[piece].was_in_play:
            continue
        if count < index:
            kept = memories[count]
            kept.shape_a, kept.shape_b, kept.point = memory.shape_a, memory.shape_b, memory.point
            kept.impulse, kept.rolling_impulse = memory.impulse, memory.rolling_impulse
        count += 1
    memories.length = count


@kernel
def settle_contacts(scene: Scene) -> None:
    """Remember the lasting impulses. An impact's would be far too large to start from."""
    _drop_memories(scene)
    for index in range(scene.contacts.length):
        contact = scene.contacts[index]
        constraint = scene.constraints[contact.constraint]
        shape = scene.shapes[contact.shape_b]
        if constraint.impulse[0] <= 0.0:
            continue
        if shape.kind != WHEEL:
            move_at_final_speed(scene, constraint)
        if contact.impact_speed > BOUNCE_THRESHOLD:
            continue
        memory = scene.memories[scene.memories.length]
        scene.memories.length += 1
        memory.shape_a, memory.shape_b = contact.shape_a, contact.shape_b
        memory.point = subtract(contact.point, shape.center)
        memory.impulse = transform_back(constraint.axes, constraint.impulse)
        memory.rolling_impulse = ZERO
        if contact.rolling_constraint != NONE:
            rolling = scene.constraints[contact.rolling_constraint]
            memory.rolling_impulse = transform_back(rolling.axes, rolling.impulse)


@kernel
def _note_impact(scene: Scene, contact: Contact) -> None:
    if scene.impacts.length < scene.impacts.capacity:
        impact = scene.impacts[scene.impacts.length]
        scene.impacts.length += 1
        impact.shape_a, impact.shape_b = contact.shape_a, contact.shape_b
        impact.speed, impact.steps_taken = contact.impact_speed, scene.steps_taken + 1


@kernel
def bounce(scene: Scene) -> None:
    """The step has brought each impact to the surface; now it leaves at e × its arrival speed."""
    bouncing = False
    for index in range(scene.contacts.length):
        contact = scene.contacts[index]
        constraint = scene.constraints[contact.constraint]
        a, b = scene.shapes[contact.shape_a], scene.shapes[contact.shape_b]
        if contact.impact_speed > BOUNCE_THRESHOLD and constraint.impulse[0] > 0.0:
            constraint.low = min(a.restitution, b.restitution) * contact.impact_speed
            bouncing = True
            _note_impact(scene, contact)
        else:
            contact.impact_speed = 0.0
    for _ in range(scene.iterations if bouncing else 0):
        for index in range(scene.contacts.length):
            if scene.contacts[index].impact_speed > 0.0:
                relax(scene, scene.constraints[scene.contacts[index].constraint])
