"""What each piece may touch within the step.

Its contacts with a robot or another moving body are ordinary ones. The rest become patches.
"""

from frcsim_py.physics.algebra import add_scaled, scale, subtract
from frcsim_py.physics.collision.manifold import touch
from frcsim_py.physics.collision.pairs import LEAST_MARGIN, boxes_overlap
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.pieces.extents import find_near, list_active_extents, sort_extents
from frcsim_py.physics.pieces.sleep import activate
from frcsim_py.physics.scene import GROUND, MOST_CONTACTS, NO_BALLS, OUT_OF_ROOM, Scene, Shape

PASSED_ON = 0.8  # of a shove, from one piece to the next


@kernel
def _wake_near(scene: Scene, shape: Shape, shove: float, travel: float) -> None:
    """Activate the pieces that a shape may reach. Each may be shoved as far as that travels."""
    for slot in range(find_near(scene, scene.extents, shape.low, shape.high, shove)):
        piece = scene.pieces[scene.near_pieces[slot]]
        other = scene.shapes[piece.shape]
        below, above = subtract(shape.low, other.high), subtract(other.low, shape.high)
        apart = max(below[0], below[1], below[2], above[0], above[1], above[2])
        gap = max(apart + shape.margin + other.margin, 0.0)
        piece.shove = max(piece.shove, travel - gap - piece.travel)
        activate(scene, scene.near_pieces[slot])


@kernel
def _make_patch(scene: Scene, first: int, shape_a: int, shape_b: int) -> None:
    """Move the contacts from `first` on into a patch. Without room for them, only count."""
    contacts, points = scene.contacts, scene.patch_points
    if contacts.length == first or contacts.length > contacts.capacity:
        return
    start, count = points.length, contacts.length - first
    points.length, contacts.length = start + count, first
    if points.length > points.capacity:
        return
    patch = scene.patches[scene.patches.length]
    scene.patches.length += 1
    patch.shape_a, patch.shape_b = shape_a, shape_b
    patch.first_point, patch.end_point = start, start + count
    center_a = scene.bodies[scene.shapes[shape_a].body].position
    center_b = scene.bodies[scene.shapes[shape_b].body].position
    for offset in range(count):
        contact, point = contacts[first + offset], points[start + offset]
        on_a, on_b = add_scaled(contact.point, contact.normal, -contact.gap), contact.point
        point.normal, point.gap = contact.normal, contact.gap
        if contact.shape_b != shape_b:
            on_a, on_b, point.normal = on_b, on_a, scale(contact.normal, -1.0)
        point.arm_a, point.arm_b = subtract(on_a, center_a), subtract(on_b, center_b)


@kernel
def _touch_obstacle(scene: Scene, index: int, most_shove: float) -> None:
    shape, contacts = scene.shapes[index], scene.contacts
    for slot in range(find_near(scene, scene.active_extents, shape.low, shape.high, most_shove)):
        piece = scene.pieces[scene.near_pieces[slot]]
        own, first = scene.shapes[piece.shape], contacts.length
        shove = piece.shove if shape.body == GROUND else 0.0
        low = add_scaled(own.low, (1.0, 1.0, 1.0), -shove)
        if not boxes_overlap(low, add_scaled(own.high, (1.0, 1.0, 1.0), shove), shape):
            continue
        touch(scene, index, piece.shape, shove)
        passes = piece.passes == scene.bodies[shape.body].root
        if shape.body == GROUND:
            _make_patch(scene, first, index, piece.shape)
        elif passes and scene.steps_taken < piece.passes_until:
            for number in range(first, min(contacts.length, contacts.capacity)):
                if contacts[number].gap < 0.0:
                    piece.passes_until = scene.steps_taken + 2
            if contacts.length <= contacts.capacity:
                contacts.length = first


@kernel
def _is_past_limit(scene: Scene) -> bool:
    contacts, points = scene.contacts, scene.patch_points
    has_too_many = contacts.length > max(MOST_CONTACTS, contacts.capacity)
    return has_too_many or points.length > max(MOST_CONTACTS, points.capacity)


@kernel
def _touch_active(scene: Scene) -> None:
    """In the order that they are solved: between pieces, and last with what can't yield."""
    list_active_extents(scene)
    extents, most_shove = scene.active_extents, 0.0
    for place in range(extents.length):
        extent = extents[place]
        piece = scene.pieces[extent.piece]
        most_shove = max(most_shove, piece.shove)
        for slot in range(find_near(scene, extents, extent.low, extent.high, piece.shove)):
            other = scene.pieces[scene.near_pieces[slot]]
            if (piece.shove, piece.shape) > (other.shove, other.shape):  # one of the two looks
                a, b = min(piece.shape, other.shape), max(piece.shape, other.shape)
                first = scene.contacts.length
                touch(scene, a, b, piece.shove)
                _make_patch(scene, first, a, b)
        if _is_past_limit(scene):
            return
    for slot in range(scene.obstacles.length):
        shape = scene.shapes[scene.obstacles[slot]]
        if shape.touches != NO_BALLS and not scene.bodies[shape.body].parked:
            _touch_obstacle(scene, scene.obstacles[slot], most_shove)
        if _is_past_limit(scene):
            return


@kernel
def find_patches(scene: Scene) -> None:
    """Wake all that may be reached, and then find the contacts of all that are active."""
    scene.patches.length = scene.patch_points.length = 0
    if scene.pieces.length == 0:
        return
    sort_extents(scene)
    for slot in range(scene.obstacles.length):
        shape = scene.shapes[scene.obstacles[slot]]
        is_solid = shape.touches != NO_BALLS and not scene.bodies[shape.body].parked
        if shape.body != GROUND and is_solid:
            _wake_near(scene, shape, 0.0, shape.margin - LEAST_MARGIN)
    done = 0
    while done < scene.active_pieces.length:  # the list grows as pieces wake
        piece = scene.pieces[scene.active_pieces[done]]
        travel = PASSED_ON * (piece.travel + piece.shove)
        _wake_near(scene, scene.shapes[piece.shape], piece.shove, travel)
        done += 1
    if done > 0:
        _touch_active(scene)
    contacts, points, memories = scene.contacts, scene.patch_points, scene.memories
    is_full = contacts.length > contacts.capacity or points.length > points.capacity
    if is_full or memories.length + contacts.length + points.length > memories.capacity:
        scene.status = OUT_OF_ROOM
