"""A patch before and after the solver's sweeps: its masses and limits, and its memory."""

import math

from frcsim_py.physics.algebra import (
    ZERO,
    Matrix,
    Vector,
    add,
    add_scaled,
    basis_around,
    cross,
    dot,
    subtract,
    transform,
)
from frcsim_py.physics.contacts import (
    ALLOWED_OVERLAP,
    BOUNCE_THRESHOLD,
    SUNK,
    impact_speed,
    least_normal_speed,
    take_memory,
)
from frcsim_py.physics.integration import changes_from
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import GROUND, NONE, Patch, PatchPoint, Scene, Tree
from frcsim_py.physics.solver import SETTLED

ALWAYS = 1 << 40  # as `Tree.stirred`, it has the piece relaxed in every sweep
QUIET = 0.3  # rad/s: two shapes that turn less than this on each other are at rest together
LIFTED = 3e-4  # m: a loaded contact at rest still counts as touching with this gap


@kernel
def _inverse_inertia(scene: Scene, tree: Tree) -> Matrix:
    """The lower right block of a piece's inverted 6×6 matrix."""
    numbers, at = scene.numbers, tree.first_number + 3 * 6 + 3  # row 3, column 3
    if tree.root == GROUND:
        return (ZERO, ZERO, ZERO)
    return (
        (numbers[at], numbers[at + 1], numbers[at + 2]),
        (numbers[at + 6], numbers[at + 7], numbers[at + 8]),
        (numbers[at + 12], numbers[at + 13], numbers[at + 14]),
    )


@kernel
def _response(patch: Patch, point: PatchPoint, impulse: Vector) -> Vector:
    """The change that an impulse makes to the point's velocity: P/m + I⁻¹(r × P) × r, for both."""
    turn_a = transform(patch.inverse_inertia_a, cross(point.arm_a, impulse))
    turn_b = transform(patch.inverse_inertia_b, cross(point.arm_b, impulse))
    turning = add(cross(turn_a, point.arm_a), cross(turn_b, point.arm_b))
    return add_scaled(turning, impulse, patch.inverse_mass_a + patch.inverse_mass_b)


@kernel
def _find_masses(patch: Patch, point: PatchPoint) -> None:
    """Friction's mass is 1 / the larger eigenvalue of its 2×2 mobility, so it never overshoots."""
    normal, first, second = basis_around(point.normal)
    point.response = _response(patch, point, normal)
    point.normal_mass = 1.0 / dot(point.response, normal)
    along = _response(patch, point, first)
    a, b, d = dot(along, first), dot(along, second), dot(_response(patch, point, second), second)
    point.grip_mass = 2.0 / (a + d + math.sqrt((a - d) * (a - d) + 4.0 * b * b))


@kernel
def _resting_gap(gap: float, is_loaded: bool) -> float:
    """The gap that a lasting, quiet contact corrects: none from SUNK deep to LIFTED clear.

    Sweeps solve a tall stack's sway slowly, over many steps. If each step also corrected the
    tiny gaps of that sway, the corrections would come late, and would make it grow.
    """
    if gap < 0.0:
        return min(gap + SUNK - ALLOWED_OVERLAP, 0.0)
    return max(gap - LIFTED, 0.0) if is_loaded else gap


@kernel
def _prepare(scene: Scene, patch: Patch) -> None:
    shape_a, shape_b = scene.shapes[patch.shape_a], scene.shapes[patch.shape_b]
    a, b = scene.bodies[shape_a.body], scene.bodies[shape_b.body]
    tree_a, tree_b = scene.trees[a.tree], scene.trees[b.tree]
    patch.tree_a, patch.tree_b = a.tree, b.tree
    tree_a.stirred = 0
    patch.inverse_mass_a, patch.inverse_mass_b = a.inverse_mass, b.inverse_mass
    patch.inverse_inertia_a = _inverse_inertia(scene, tree_a)
    patch.inverse_inertia_b = _inverse_inertia(scene, tree_b)
    patch.friction = min(shape_a.friction, shape_b.friction)
    patch.rolling_resistance = max(shape_a.rolling_resistance, shape_b.rolling_resistance)
    turn_mobility = 0.0 if shape_a.piece == NONE else scene.pieces[shape_a.piece].turn_mobility
    patch.rolling_mass = 1.0 / (turn_mobility + scene.pieces[shape_b.piece].turn_mobility)
    patch.spin, patch.rolling_impulse = subtract(b.angular_velocity, a.angular_velocity), ZERO
    change = subtract(
        changes_from(scene, tree_b.first_freedom), changes_from(scene, tree_a.first_freedom)
    )
    for index in range(patch.first_point, patch.end_point):
        point = scene.patch_points[index]
        normal = point.normal
        _find_masses(patch, point)
        point.velocity = subtract(
            add(b.velocity, cross(b.angular_velocity, point.arm_b)),
            add(a.velocity, cross(a.angular_velocity, point.arm_a)),
        )
        point.impulse, point.grip, point.impact_speed = 0.0, ZERO, 0.0
        initial, gap = dot(point.velocity, normal), point.gap
        if point.gap > -SUNK:
            final = initial + dot(change, normal)
            point.impact_speed = impact_speed(initial, final, point.gap, scene.step)
        found = take_memory(scene, patch.shape_a, patch.shape_b, point.arm_b)
        if found != NONE:
            memory = scene.memories[found]
            point.impulse = max(dot(memory.impulse, normal), 0.0)
            point.grip = add_scaled(memory.impulse, normal, -dot(memory.impulse, normal))
            patch.rolling_impulse = memory.rolling_impulse
            if dot(patch.spin, patch.spin) < QUIET * QUIET:
                gap = _resting_gap(gap, point.impulse > 0.0)
        point.limit = least_normal_speed(gap, scene.step)


@kernel
def _mark_as_pressed(scene: Scene, index: int) -> None:
    """Sweeps that the patches don't see will push on this shape, if it is a piece's."""
    shape = scene.shapes[index]
    if shape.piece != NONE:
        scene.trees[scene.bodies[shape.body].tree].stirred = ALWAYS
        scene.has_pressed_pieces = True


@kernel
def prepare_patches(scene: Scene) -> None:
    scene.has_pressed_pieces, scene.patch_tolerance = False, SETTLED
    if scene.active_pieces.length == 0:
        return
    for index in range(scene.patches.length):
        _prepare(scene, scene.patches[index])
    for index in range(scene.patches.length):  # the first sweep relaxes them all
        scene.trees[scene.patches[index].tree_b].stirred = 1
    for index in range(scene.contacts.length):
        _mark_as_pressed(scene, scene.contacts[index].shape_a)
        _mark_as_pressed(scene, scene.contacts[index].shape_b)
    for index in range(scene.pushers.length):
        _mark_as_pressed(scene, scene.pushers[index].shape)


@kernel
def settle_patches(scene: Scene) -> None:
    """Remember the lasting impulses. A point with none is kept too, or it would take another's."""
    for number in range(scene.patches.length):
        patch = scene.patches[number]
        load, patch.bouncing = 0.0, False
        for index in range(patch.first_point, patch.end_point):
            point = scene.patch_points[index]
            load += point.impulse
            if point.impact_speed <= BOUNCE_THRESHOLD or point.impulse == 0.0:
                point.impact_speed = 0.0
            patch.bouncing = patch.bouncing or point.impact_speed > 0.0
        if load == 0.0:
            continue
        scene.trees[patch.tree_b].blend = 1.0  # a contact bounds the final speed
        if scene.shapes[patch.shape_a].piece != NONE:
            scene.trees[patch.tree_a].blend = 1.0
        for index in range(
            patch.first_point, patch.first_point if patch.bouncing else patch.end_point
        ):
            point, memory = scene.patch_points[index], scene.memories[scene.memories.length]
            scene.memories.length += 1
            memory.shape_a, memory.shape_b, memory.point = patch.shape_a, patch.shape_b, point.arm_b
            memory.impulse = add_scaled(point.grip, point.normal, point.impulse)
            memory.rolling_impulse = patch.rolling_impulse
