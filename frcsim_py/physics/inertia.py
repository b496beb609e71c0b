"""Each tree's equation of motion, A·Δu = h·f, and its solution before any constraint.

A tree without links is the rigid inertial body. In its own frame, with g = ω × Iω and
G = [ω]×I − [Iω]×:

    (m + hR) Δv = h (F − Rv)        (I + (h/2) G + hR) Δω = h (τ − g − Rω)

We write the same equations in the world frame, where the links and the contacts are.
"""

from frcsim_py.physics.algebra import (
    IDENTITY,
    ZERO,
    Matrix,
    Vector,
    add,
    add_scaled,
    compose,
    cross,
    dot,
    from_rotation_vector,
    scale,
    subtract,
    tensor_in_world,
    transform,
)
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.kinematics import joint_column, own_step, place_tree
from frcsim_py.physics.scene import MIDPOINT, Body, Scene, Tree


@kernel
def row_start(tree: Tree, freedom: int) -> int:
    """Where a freedom's row of the matrix starts. One row past the last holds the forces."""
    return tree.first_number + (freedom - tree.first_freedom) * tree.size


@kernel
def add_to_matrix(scene: Scene, tree: Tree, row: int, column: int, value: float) -> None:
    scene.numbers[row_start(tree, row) + column - tree.first_freedom] += value


@kernel
def add_force(scene: Scene, tree: Tree, freedom: int, value: float) -> None:
    add_to_matrix(scene, tree, tree.first_freedom + tree.size, freedom, value)


@kernel
def _add_vector(scene: Scene, start: int, values: Vector) -> None:
    scene.numbers[start] += values[0]
    scene.numbers[start + 1] += values[1]
    scene.numbers[start + 2] += values[2]


@kernel
def _add_wrench(
    scene: Scene, row: int, body: Body, point: Vector, force: Vector, torque: Vector
) -> None:
    """Add Jᵀ·(force, torque) to a row: what each freedom under this body feels of the wrench."""
    tree = scene.trees[body.tree]
    while body.parent >= 0:
        joint = scene.joints[body.joint]
        linear, angular = joint_column(joint, body, point)
        add_to_matrix(scene, tree, row, joint.freedom, dot(linear, force) + dot(angular, torque))
        body = scene.bodies[body.parent]
    start = row_start(tree, row)
    _add_vector(scene, start, force)
    _add_vector(scene, start + 3, add(torque, cross(subtract(point, body.position), force)))


@kernel
def _add_root(scene: Scene, tree: Tree, root: Body, spin: Vector) -> None:
    first = tree.first_freedom
    torque = add(root.torque, root.background_torque)
    inertia, momentum = root.inertia, ZERO
    if not tree.isotropic:
        inertia = tensor_in_world(root.rotation, root.inertia)
        momentum = transform(inertia, spin)
        torque = subtract(torque, cross(spin, momentum))
    for axis in range(3):
        add_to_matrix(scene, tree, first + axis, first + axis, root.mass)
        row = inertia[axis]
        if root.law == MIDPOINT and not tree.isotropic:
            unit = IDENTITY[axis]  # row i of G is I·(eᵢ × ω) − eᵢ × Iω
            gyroscopic = subtract(transform(inertia, cross(unit, spin)), cross(unit, momentum))
            row = add_scaled(row, gyroscopic, 0.5 * tree.step)
        _add_vector(scene, row_start(tree, first + 3 + axis) + 3, row)
    forces = row_start(tree, first + tree.size)
    weight = add_scaled(root.background_force, scene.gravity, root.mass)
    _add_vector(scene, forces, add(root.force, weight))
    _add_vector(scene, forces + 3, torque)


@kernel
def _carried_acceleration(body: Body, arm: Vector) -> Vector:
    """The bias acceleration of a point fixed to the body: a + α × r + ω × (ω × r)."""
    spin = body.angular_velocity
    return add(add(body.bias, cross(body.angular_bias, arm)), cross(spin, cross(spin, arm)))


@kernel
def _update_bias(scene: Scene, link: Body) -> None:
    """The centripetal and Coriolis accelerations, passed outwards from the root."""
    parent = scene.bodies[link.parent]
    arm = subtract(link.position, parent.position)
    spin = parent.angular_velocity
    sliding = subtract(link.velocity, add(parent.velocity, cross(spin, arm)))
    link.bias = add_scaled(_carried_acceleration(parent, arm), cross(spin, sliding), 2.0)
    link.angular_bias = add(parent.angular_bias, cross(spin, link.angular_velocity))


@kernel
def _add_link_mass(scene: Scene, tree: Tree, link: Body, center: Vector, inertia: Matrix) -> None:
    """A += Jᵀ·diag(m, I)·J, one row for each freedom that moves the link."""
    body = link
    while body.parent >= 0:
        joint = scene.joints[body.joint]
        linear, angular = joint_column(joint, body, center)
        force, torque = scale(linear, link.mass), transform(inertia, angular)
        _add_wrench(scene, joint.freedom, link, center, force, torque)
        body = scene.bodies[body.parent]
    for axis in range(3):
        unit = IDENTITY[axis]
        _add_wrench(scene, tree.first_freedom + axis, link, center, scale(unit, link.mass), ZERO)
        force = scale(cross(unit, subtract(center, body.position)), link.mass)
        _add_wrench(scene, tree.first_freedom + 3 + axis, link, center, force, inertia[axis])


@kernel
def _add_link(scene: Scene, tree: Tree, link: Body) -> None:
    _update_bias(scene, link)
    arm = transform(link.rotation, link.center)
    center = add(link.position, arm)
    inertia = tensor_in_world(link.rotation, link.inertia)
    if link.mass != 0.0:
        _add_link_mass(scene, tree, link, center, inertia)
    falling = subtract(scene.gravity, _carried_acceleration(link, arm))
    force = add_scaled(add(link.force, link.background_force), falling, link.mass)
    torque = add(link.torque, link.background_torque)
    torque = subtract(torque, transform(inertia, link.angular_bias))
    if not scene.joints[link.joint].spins:
        spin = link.angular_velocity
        torque = subtract(torque, cross(spin, transform(inertia, spin)))
    _add_wrench(scene, tree.first_freedom + tree.size, link, center, force, torque)


@kernel
def _add_bodies_at_midstep(scene: Scene, tree: Tree, root: Body) -> None:
    """Take the links where they will be at half the step, so that a swinging arm keeps its energy.

    Speeds at half the step are predicted from the previous step's change.
    """
    orientation, spin = root.orientation, root.angular_velocity
    first = tree.first_freedom + 3
    change = (
        scene.freedoms[first].change,
        scene.freedoms[first + 1].change,
        scene.freedoms[first + 2].change,
    )
    tree.orientation = compose(from_rotation_vector(scale(spin, 0.5 * tree.step)), orientation)
    root.orientation, root.angular_velocity = tree.orientation, add_scaled(spin, change, 0.5)
    place_tree(scene, tree, 0.5)
    _add_root(scene, tree, root, spin)
    for index in range(tree.first_link, tree.first_link + tree.link_count):
        link = scene.bodies[scene.links[index]]
        if not scene.joints[link.joint].rolls:
            _add_link(scene, tree, link)
    root.orientation, root.angular_velocity = orientation, spin
    place_tree(scene, tree, 0.0)


@kernel
def assemble_inertia(scene: Scene) -> None:
    """Start each tree's matrix and forces from its masses and the loads on them."""
    for index in range(scene.trees.length):
        tree = scene.trees[index]
        root = scene.bodies[tree.root]
        if root.resting:
            tree.step = 0.0
            continue
        tree.step = 0.0 if root.parked else own_step(scene, root.period, root.phase)
        tree.orientation, tree.blend = root.orientation, 0.5
        for axis in range(3):
            scene.freedoms[tree.first_freedom + axis].speed = root.velocity[axis]
            scene.freedoms[tree.first_freedom + 3 + axis].speed = root.angular_velocity[axis]
        for number in range(tree.size * (tree.size + 1)):
            scene.numbers[tree.first_number + number] = 0.0
        if tree.has_mass_on_links:
            _add_bodies_at_midstep(scene, tree, root)
        elif not root.kinematic:
            _add_root(scene, tree, root, root.angular_velocity)


@kernel
def add_resistances(scene: Scene) -> None:
    """A += hR and f −= R·u: wholly implicit, so no resistance is too large."""
    for index in range(scene.resistances.length):
        resistance = scene.resistances[index]
        body = scene.bodies[resistance.body]
        tree = scene.trees[body.tree]
        blocks = (
            resistance.force_per_velocity,
            resistance.force_per_spin,
            resistance.torque_per_velocity,
            resistance.torque_per_spin,
        )
        for which in range(4):
            block = blocks[which]
            if resistance.turns_with_body:
                block = tensor_in_world(body.rotation, block)
            twist = body.angular_velocity if which % 2 else body.velocity
            for axis in range(3):
                row = tree.first_freedom + 3 * (which // 2) + axis
                start = row_start(tree, row) + 3 * (which % 2)
                _add_vector(scene, start, scale(block[axis], tree.step))
                add_force(scene, tree, row, -dot(block[axis], twist))


@kernel
def _find_blocks(scene: Scene, tree: Tree) -> None:
    """A robot's matrix is mostly zeros, in blocks down its diagonal: the chassis, each module."""
    start = end = 0
    is_plain = not tree.has_mass_on_links and scene.resistances.length == 0
    was_simple, tree.is_simple = tree.is_simple, is_plain and not tree.has_coupled_motors
    if tree.is_simple and was_simple:
        return
    for row in range(tree.size):
        if is_plain and row < 3:  # then moving along an axis is coupled to nothing
            freedom = scene.freedoms[tree.first_freedom + row]
            freedom.first_coupled, freedom.end_coupled, start = row, row + 1, row + 1
            continue
        end = max(end, row + 1, 6)
        for column in range(end, tree.size):
            if scene.numbers[tree.first_number + row * tree.size + column] != 0.0:
                end = column + 1
        if end == row + 1:
            for index in range(tree.first_freedom + start, tree.first_freedom + end):
                freedom = scene.freedoms[index]
                freedom.first_coupled, freedom.end_coupled = start, end
            start = end


@kernel
def _invert(scene: Scene, tree: Tree) -> None:
    """Gauss-Jordan in place, block by block; G makes the matrix unsymmetric.

    A prescribed freedom gets a row and a column of zeros: no force changes it.
    """
    numbers, size = scene.numbers, tree.size
    for pivot in range(size):
        freedom = scene.freedoms[tree.first_freedom + pivot]
        start, end = freedom.first_coupled, freedom.end_coupled
        pivot_row = tree.first_number + pivot * size
        reciprocal = 0.0 if freedom.prescribed else 1.0 / numbers[pivot_row + pivot]
        if end == start + 1:
            numbers[pivot_row + pivot] = reciprocal
            continue
        numbers[pivot_row + pivot] = 1.0
        for column in range(start, end):
            numbers[pivot_row + column] *= reciprocal
        for other in range(start, end):
            row = tree.first_number + other * size
            factor = numbers[row + pivot]
            if other != pivot and factor != 0.0:
                numbers[row + pivot] = 0.0
                for column in range(start, end):
                    numbers[row + column] -= factor * numbers[pivot_row + column]


@kernel
def solve_free_motion(scene: Scene) -> None:
    """Δu = h·A⁻¹·f. The inverse stays, for the constraints."""
    for index in range(scene.trees.length):
        tree = scene.trees[index]
        root = scene.bodies[tree.root]
        if root.resting or (root.kinematic and tree.link_count == 0):
            continue
        _find_blocks(scene, tree)
        _invert(scene, tree)
        forces = row_start(tree, tree.first_freedom + tree.size)
        for number in range(tree.first_freedom, tree.first_freedom + tree.size):
            freedom, row = scene.freedoms[number], row_start(tree, number)
            acceleration = 0.0
            for column in range(freedom.first_coupled, freedom.end_coupled):
                acceleration += scene.numbers[row + column] * scene.numbers[forces + column]
            freedom.change = tree.step * acceleration
