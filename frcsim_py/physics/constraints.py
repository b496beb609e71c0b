"""Writing down a constraint: its Jacobian, and how the trees answer an impulse on it."""

from frcsim_py.physics.algebra import (
    ZERO,
    ZERO_MATRIX,
    Matrix,
    Vector,
    add,
    add_outer,
    add_scaled,
    cross,
    dot,
    scale,
    subtract,
    transform,
    transpose,
)
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.kinematics import joint_column
from frcsim_py.physics.scene import Body, Constraint, Scene, Tree


@kernel
def clear_constraints(scene: Scene) -> None:
    scene.constraints.length = scene.stop_count = 0
    scene.entries.length = 0


@kernel
def new_constraint(scene: Scene, kind: int, axes: Matrix) -> Constraint:
    index = scene.constraints.length
    scene.constraints.length = index + 1
    constraint = scene.constraints[index]
    constraint.kind, constraint.axes, constraint.load_from = kind, axes, index
    constraint.first_entry, constraint.entry_count = scene.entries.length, 0
    constraint.base, constraint.impulse, constraint.mobility = ZERO, ZERO, ZERO_MATRIX
    constraint.low = constraint.high = 0.0
    constraint.friction = constraint.softness = constraint.creep = 0.0
    return constraint


@kernel
def _list_joint_columns(
    scene: Scene, body: Body, point: Vector, axes: Matrix, angular: bool, count: int
) -> int:
    """Add the Jacobian of each joint under a body to the `count` in `scene.columns`.

    Those are in the order of their freedoms, counted within the tree. Returns the new count.
    """
    columns, first = scene.columns, scene.trees[body.tree].first_freedom
    while body.parent >= 0:
        joint = scene.joints[body.joint]
        linear, turning = joint_column(joint, body, point)
        slot, freedom = 6, joint.freedom - first
        while slot < count and columns[slot].freedom < freedom:
            slot += 1
        if slot == count or columns[slot].freedom != freedom:  # a cascade shares one
            for later in range(count, slot, -1):
                earlier = columns[later - 1]
                columns[later].freedom, columns[later].jacobian = earlier.freedom, earlier.jacobian
            columns[slot].freedom, columns[slot].jacobian = freedom, ZERO
            count += 1
        jacobian = transform(axes, turning if angular else linear)
        columns[slot].jacobian = add(columns[slot].jacobian, jacobian)
        body = scene.bodies[body.parent]
    return count


@kernel
def _add_entry(
    scene: Scene, constraint: Constraint, freedom: int, jacobian: Vector, response: Vector
) -> None:
    constraint.mobility = add_outer(constraint.mobility, jacobian, response)
    entry = scene.entries[scene.entries.length]
    entry.freedom, entry.jacobian, entry.response = freedom, jacobian, response
    scene.entries.length += 1


@kernel
def _add_lone_root(
    scene: Scene, constraint: Constraint, tree: Tree, moving: Matrix, turning: Matrix
) -> None:
    """`_add_blocks` for the root's six freedoms, faster, where their blocks are m, m, m and I."""
    for axis in range(3):
        freedom, inverse = tree.first_freedom + axis, tree.first_number + axis * (tree.size + 1)
        constraint.base = add_scaled(constraint.base, moving[axis], scene.freedoms[freedom].speed)
        response = add_scaled(ZERO, moving[axis], scene.numbers[inverse])
        if response != ZERO:
            _add_entry(scene, constraint, freedom, moving[axis], response)
    for axis in range(3):
        freedom, row = tree.first_freedom + 3 + axis, tree.first_number + (3 + axis) * tree.size
        constraint.base = add_scaled(constraint.base, turning[axis], scene.freedoms[freedom].speed)
        response = ZERO
        for column in range(3):
            response = add_scaled(response, turning[column], scene.numbers[row + 3 + column])
        if response != ZERO:
            _add_entry(scene, constraint, freedom, turning[axis], response)


@kernel
def _add_blocks(
    scene: Scene, constraint: Constraint, tree: Tree, first_slot: int, count: int, keep_zeros: bool
) -> None:
    """response = A⁻¹·Jᵀ, in each block of A that these of `scene.columns` reach."""
    columns, first = scene.columns, tree.first_freedom
    while first_slot < count:
        block, end_slot = scene.freedoms[first + columns[first_slot].freedom], first_slot + 1
        while end_slot < count and columns[end_slot].freedom < block.end_coupled:
            end_slot += 1
        own = first_slot
        if block.end_coupled == block.first_coupled + 1:  # as for most joints: it needs no sums
            jacobian, freedom = columns[own].jacobian, first + block.first_coupled
            constraint.base = add_scaled(constraint.base, jacobian, block.speed)
            response = add_scaled(ZERO, jacobian, scene.numbers[block.diagonal])
            if keep_zeros or response != ZERO:
                _add_entry(scene, constraint, freedom, jacobian, response)
            first_slot = end_slot
            continue
        for row in range(block.first_coupled, block.end_coupled):
            at, jacobian, response = tree.first_number + row * tree.size, ZERO, ZERO
            for slot in range(first_slot, end_slot):
                inverse = scene.numbers[at + columns[slot].freedom]
                response = add_scaled(response, columns[slot].jacobian, inverse)
            if own < end_slot and columns[own].freedom == row:
                jacobian, own = columns[own].jacobian, own + 1
                speed = scene.freedoms[first + row].speed
                constraint.base = add_scaled(constraint.base, jacobian, speed)
            if keep_zeros or response != ZERO:
                _add_entry(scene, constraint, first + row, jacobian, response)
        first_slot = end_slot


@kernel
def add_body(
    scene: Scene,
    constraint: Constraint,
    body: Body,
    point: Vector,
    sign: float,
    angular: bool,
    keep_zeros: bool,
) -> None:
    """Add ± the velocity of a point of the body, or its spin, along the constraint's axes."""
    tree, axes, columns = scene.trees[body.tree], constraint.axes, scene.columns
    axes = (scale(axes[0], sign), scale(axes[1], sign), scale(axes[2], sign))
    count = tree.size if keep_zeros else 6
    for slot in range(6, count):
        columns[slot].freedom, columns[slot].jacobian = slot, ZERO
    count = _list_joint_columns(scene, body, point, axes, angular, count)
    arm = subtract(point, scene.bodies[tree.root].position)
    moving = transpose(axes)
    turning = transpose((cross(arm, axes[0]), cross(arm, axes[1]), cross(arm, axes[2])))
    if angular:
        moving, turning = ZERO_MATRIX, moving
    start, turn = scene.entries.length, scene.freedoms[tree.first_freedom + 3]
    is_lone = turn.first_coupled == 3 and turn.end_coupled == 6 and not keep_zeros
    if is_lone:
        _add_lone_root(scene, constraint, tree, moving, turning)
    else:
        for axis in range(3):
            columns[axis].jacobian, columns[3 + axis].jacobian = moving[axis], turning[axis]
            columns[axis].freedom, columns[3 + axis].freedom = axis, 3 + axis
    _add_blocks(scene, constraint, tree, 6 if is_lone else 0, count, keep_zeros)
    constraint.entry_count += scene.entries.length - start


@kernel
def velocity_of(scene: Scene, constraint: Constraint) -> Vector:
    """The three rows' velocities at the end of the step, as things stand."""
    velocity = constraint.base
    for index in range(constraint.first_entry, constraint.first_entry + constraint.entry_count):
        entry = scene.entries[index]
        velocity = add_scaled(velocity, entry.jacobian, scene.freedoms[entry.freedom].change)
    return velocity


@kernel
def apply_impulse(scene: Scene, constraint: Constraint, impulse: Vector) -> None:
    for index in range(constraint.first_entry, constraint.first_entry + constraint.entry_count):
        entry = scene.entries[index]
        scene.freedoms[entry.freedom].change += dot(entry.response, impulse)


@kernel
def move_at_final_speed(scene: Scene, constraint: Constraint) -> None:
    """A hard constraint bounds the final speed, so the freedoms in it must move at that speed."""
    for index in range(constraint.first_entry, constraint.first_entry + constraint.entry_count):
        entry = scene.entries[index]
        if entry.jacobian != ZERO:
            freedom = scene.freedoms[entry.freedom]
            tree = scene.trees[freedom.tree]
            freedom.blend = 1.0
            if entry.freedom < tree.first_freedom + 6:
                tree.blend = 1.0
