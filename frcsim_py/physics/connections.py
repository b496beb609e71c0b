"""Ball, hinge, slider and fixed joints between separate bodies: impulses, then corrections."""

import math

from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import (
    ZERO,
    ZERO_MATRIX,
    Matrix,
    Quaternion,
    Vector,
    X,
    Y,
    add,
    add_outer,
    add_scaled,
    basis_around,
    compose,
    conjugate,
    cross,
    dot,
    from_rotation_vector,
    invert,
    multiply,
    norm,
    normalize,
    rotate,
    scale,
    subtract,
    to_rotation_vector,
    transform,
    transform_back,
    unit_or,
)
from frcsim_py.physics.constraints import (
    add_body,
    move_at_final_speed,
    new_constraint,
    velocity_of,
)
from frcsim_py.physics.corrections import (
    apply_position_correction,
    apply_velocity_correction,
    clamp_value,
    signed_twist_angle,
    world_anchor,
    world_axis_or_fallback,
)
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.kinematics import place_tree
from frcsim_py.physics.scene import BALL, HINGE, LOCK, SLIDER, Body, Connection, Constraint, Scene
from frcsim_py.physics.solver import TINY_MOBILITY
from frcsim_py.physics.stops import speed_to_reach

DRIFT_GAIN = 0.8  # the fraction of a joint's error that one pass removes
DRIFT_PASSES = 4


@kernel
def _frames(scene: Scene, connection: Connection) -> tuple[Quaternion, Quaternion, Vector]:
    """The world orientations of the joint's two ends, and its axis."""
    a, b = scene.bodies[connection.body_a], scene.bodies[connection.body_b]
    axis = world_axis_or_fallback(a, rotate(connection.frame_a, X), X)
    return (
        compose(a.orientation, connection.frame_a),
        compose(b.orientation, connection.frame_b),
        axis,
    )


@kernel
def _separation(scene: Scene, connection: Connection) -> Vector:
    anchor_a = world_anchor(scene.bodies[connection.body_a], connection.anchor_a)
    return subtract(world_anchor(scene.bodies[connection.body_b], connection.anchor_b), anchor_a)


@kernel
def coordinate(scene: Scene, connection: Connection) -> tuple[float, Vector]:
    """A slider's travel, a hinge's angle or a ball's swing, and the axis that it grows along."""
    frame_a, frame_b, axis = _frames(scene, connection)
    if connection.kind == SLIDER:
        return dot(_separation(scene, connection), axis), axis
    if connection.kind == BALL:
        other_axis = rotate(frame_b, X)
        swing = cross(axis, other_axis)
        return elementary.atan2(norm(swing), dot(axis, other_axis)), unit_or(
            swing, rotate(frame_a, Y)
        )
    angle = signed_twist_angle(frame_a, frame_b, axis)
    if math.isfinite(connection.low + connection.high):  # take the turn nearest to the range
        middle = 0.5 * (connection.low + connection.high)
        angle += math.tau * math.floor((middle - angle) / math.tau + 0.5)
    return angle, axis


@kernel
def _add_lock(scene: Scene, connection: Connection, axes: Matrix, angular: bool) -> Constraint:
    a, b = scene.bodies[connection.body_a], scene.bodies[connection.body_b]
    point_b = world_anchor(b, connection.anchor_b)
    point_a = point_b if connection.kind == SLIDER else world_anchor(a, connection.anchor_a)
    constraint = new_constraint(scene, LOCK, axes)
    add_body(scene, constraint, a, point_a, -1.0, angular, True)
    add_body(scene, constraint, b, point_b, 1.0, angular, True)
    if angular:
        connection.angular_constraint = constraint.load_from
        constraint.impulse = transform(axes, connection.angular_impulse)
    else:
        connection.linear_constraint = constraint.load_from
        constraint.impulse = transform(axes, connection.linear_impulse)
        # An anchor moves on an arc, h²/2·ω × (ω × r) off its tangent. Aiming for the end of the
        # arc leaves nothing to correct, and so takes no energy from a pendulum.
        if connection.kind != SLIDER:
            bend = subtract(_centripetal(scene, b, point_b), _centripetal(scene, a, point_a))
            constraint.base = add_scaled(constraint.base, transform(axes, bend), 0.5 * scene.step)
    return constraint


@kernel
def _centripetal(scene: Scene, body: Body, point: Vector) -> Vector:
    root = scene.bodies[body.root]
    spin = root.angular_velocity
    return cross(spin, cross(spin, subtract(point, root.position)))


@kernel
def _decouple(scene: Scene, first: Constraint, second: Constraint) -> None:
    """Take from `second` the part that would disturb `first`: J₂ ← J₂ − A₂₁·A₁₁⁻¹·J₁.

    Where `first` holds, the rows mean what they did. One sweep then solves the whole joint,
    however long its lever arm. Both constraints have the same list of freedoms.
    """
    coupling = ZERO_MATRIX
    for offset in range(first.entry_count):
        jacobian = scene.entries[second.first_entry + offset].jacobian
        coupling = add_outer(coupling, jacobian, scene.entries[first.first_entry + offset].response)
    top, middle, bottom = first.mobility
    floor = TINY_MOBILITY + 1e-12 * (top[0] + middle[1] + bottom[2])
    padded = (
        add(top, (floor, 0.0, 0.0)),
        add(middle, (0.0, floor, 0.0)),
        add(bottom, (0.0, 0.0, floor)),
    )
    projection = multiply(coupling, invert(padded))
    second.base = subtract(second.base, transform(projection, first.base))
    second.mobility = ZERO_MATRIX
    for offset in range(first.entry_count):
        source = scene.entries[first.first_entry + offset]
        entry = scene.entries[second.first_entry + offset]
        entry.jacobian = subtract(entry.jacobian, transform(projection, source.jacobian))
        entry.response = subtract(entry.response, transform(projection, source.response))
        second.mobility = add_outer(second.mobility, entry.jacobian, entry.response)


@kernel
def constrain_connections(scene: Scene) -> None:
    """Two constraints a joint: one that is wholly locked, then the one with the coordinate."""
    for index in range(scene.connections.length):
        connection = scene.connections[index]
        position, axis = coordinate(scene, connection)
        axes = basis_around(axis)
        slides = connection.kind == SLIDER
        locked = _add_lock(scene, connection, axes, slides)
        if connection.kind == BALL:
            axes = (axis, ZERO, ZERO)
        moving = _add_lock(scene, connection, axes, not slides)
        _decouple(scene, locked, moving)
        if connection.kind in (BALL, HINGE, SLIDER):
            position = clamp_value(position, connection.low, connection.high)
            moving.low = speed_to_reach(connection.low, position, scene.step)
            moving.high = speed_to_reach(connection.high, position, scene.step)


@kernel
def settle_connections(scene: Scene) -> None:
    for index in range(scene.connections.length):
        connection = scene.connections[index]
        linear = scene.constraints[connection.linear_constraint]
        angular = scene.constraints[connection.angular_constraint]
        connection.linear_impulse = transform_back(linear.axes, linear.impulse)
        connection.angular_impulse = transform_back(angular.axes, angular.impulse)
        move_at_final_speed(scene, linear)


@kernel
def _turn_root(root: Body, turn: Vector) -> None:
    root.orientation = normalize(compose(from_rotation_vector(turn), root.orientation))


@kernel
def _correct_angle(scene: Scene, connection: Connection, root_a: Body, root_b: Body) -> None:
    """Remove angular drift, shared by inverse mass as positions are."""
    position, axis = coordinate(scene, connection)
    frame_a, frame_b, _ = _frames(scene, connection)
    beyond_limit = scale(axis, position - clamp_value(position, connection.low, connection.high))
    if connection.kind == BALL:
        error = beyond_limit
    elif connection.kind == HINGE:
        error = add(cross(axis, rotate(frame_b, X)), beyond_limit)
    else:
        error = to_rotation_vector(compose(frame_b, conjugate(frame_a)))
    total = root_a.inverse_mass + root_b.inverse_mass
    if root_a.inverse_mass > 0.0:
        _turn_root(root_a, scale(error, DRIFT_GAIN * root_a.inverse_mass / total))
    if root_b.inverse_mass > 0.0:
        _turn_root(root_b, scale(error, -DRIFT_GAIN * root_b.inverse_mass / total))


@kernel
def _place_both(scene: Scene, root_a: Body, root_b: Body) -> None:
    place_tree(scene, scene.trees[root_a.tree], 0.0)
    place_tree(scene, scene.trees[root_b.tree], 0.0)


@kernel
def correct_connections(scene: Scene) -> None:
    """Remove the velocity that the solver left, then the drift. A tree moves as one body."""
    for sweep in range(DRIFT_PASSES):
        for index in range(scene.connections.length):
            connection = scene.connections[index]
            root_a = scene.bodies[scene.bodies[connection.body_a].root]
            root_b = scene.bodies[scene.bodies[connection.body_b].root]
            if sweep == 0:
                linear = scene.constraints[connection.linear_constraint]
                along, first, second = velocity_of(scene, linear)
                left = (along - clamp_value(along, linear.low, linear.high), first, second)
                left = transform_back(linear.axes, left)
                apply_velocity_correction(root_a, root_b, left, DRIFT_GAIN)
            _place_both(scene, root_a, root_b)
            _correct_angle(scene, connection, root_a, root_b)
            _place_both(scene, root_a, root_b)
            error = _separation(scene, connection)
            if connection.kind == SLIDER:
                travel, axis = coordinate(scene, connection)
                error = add_scaled(
                    error, axis, -clamp_value(travel, connection.low, connection.high)
                )
            apply_position_correction(root_a, root_b, error, DRIFT_GAIN)
