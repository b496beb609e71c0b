"""The contact points between two shapes. A sphere or a wheel, if there is one, is shape b."""

import math

from frcsim_py.physics.algebra import (
    Vector,
    X,
    Z,
    add_scaled,
    cross,
    dot,
    norm,
    scale,
    subtract,
    transform,
    transform_back,
)
from frcsim_py.physics.collision.distance import box_separation, separation
from frcsim_py.physics.collision.hollow import (
    STAVES,
    is_host,
    place_stave,
    reaches_hole,
    to_next_stave,
)
from frcsim_py.physics.collision.spheres import distance_to, swept_gap
from frcsim_py.physics.collision.support import (
    MOST_VERTICES,
    support,
    to_world,
    write_feature,
    write_round_feature,
)
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import BOX, CYLINDER, NONE, PLANE, SPHERE, WHEEL, Scene, Shape
from frcsim_py.physics.wheels import lowest_point

# `scene.points` holds three polygons: the reference, and two that clipping alternates between.
POLYGON_ROOM = 2 * MOST_VERTICES
FLAT = 0.95  # a face whose normal is within this cosine of the contact's is clipped against


@kernel
def _add_contact(
    scene: Scene, pair: tuple[int, int], point: Vector, normal: Vector, gap: float
) -> None:
    """Past the table's capacity, only count, so that Python knows how much room is needed."""
    index = scene.contacts.length
    scene.contacts.length = index + 1
    if index < scene.contacts.capacity:
        contact = scene.contacts[index]
        contact.shape_a, contact.shape_b = pair
        contact.point, contact.normal, contact.gap = point, normal, gap


@kernel
def _touch_sphere(scene: Scene, pair: tuple[int, int], a: Shape, b: Shape, reach: float) -> None:
    if b.kind == WHEEL:
        distance, normal = distance_to(scene, a, b.center, b.radius + reach)
        point = lowest_point(scene, b, normal)
        gap = distance + dot(subtract(point, b.center), normal)
        if distance > b.radius + reach:
            return
    else:
        velocity = subtract(scene.bodies[b.body].velocity, scene.bodies[a.body].velocity)
        gap, normal = swept_gap(scene, a, b.center, b.radius, scale(velocity, scene.step), reach)
        point = add_scaled(b.center, normal, -b.radius)
    if gap <= reach:
        _add_contact(scene, pair, point, normal, gap)


@kernel
def _touch_plane(scene: Scene, pair: tuple[int, int], a: Shape, b: Shape, reach: float) -> None:
    normal = transform(a.rotation, Z)
    count = b.vertex_count
    if b.kind == CYLINDER:
        down = scale(normal, -1.0)
        lowest = transform_back(b.rotation, subtract(support(scene, b, down), b.center))
        count = write_round_feature(scene, b, transform_back(b.rotation, down), lowest, 0)[0]
    for index in range(b.vertex_count):
        scene.points[index] = to_world(b, scene.vertices[b.first_vertex + index])
    for index in range(count):
        gap = dot(subtract(scene.points[index], a.center), normal)
        if gap <= reach:
            _add_contact(scene, pair, scene.points[index], normal, gap)


@kernel
def _clip(scene: Scene, source: int, count: int, target: int, inward: Vector, at: Vector) -> int:
    """Copy the part of a polygon, or of a segment, that is on the inward side of a plane."""
    kept = 0
    for index in range(count):
        here = scene.points[source + index]
        following = scene.points[source + index + 1 if index + 1 < count else source]
        depth = dot(subtract(here, at), inward) + 1e-9
        next_depth = dot(subtract(following, at), inward) + 1e-9
        if depth >= 0.0:
            scene.points[target + kept] = here
            kept += 1
        crosses = (depth >= 0.0) != (next_depth >= 0.0)
        if crosses and not (count == 2 and index == 1) and kept < POLYGON_ROOM - 1:
            fraction = depth / (depth - next_depth)
            scene.points[target + kept] = add_scaled(here, subtract(following, here), fraction)
            kept += 1
    return kept


@kernel
def _clip_to_reference(scene: Scene, corners: int, count: int, normal: Vector) -> tuple[int, int]:
    """Trim the second polygon to the outline of the first; returns its start and its count."""
    source, target = POLYGON_ROOM, 2 * POLYGON_ROOM
    for index in range(corners):
        corner = scene.points[index]
        edge = subtract(scene.points[index + 1 if index + 1 < corners else 0], corner)
        count = _clip(
            scene, source, count, target, edge if corners == 2 else cross(normal, edge), corner
        )
        source, target = target, source
    return source, count


@kernel
def _nearest_edge_point(scene: Scene, count_a: int, count_b: int) -> Vector:
    """The point on the edges of the second polygon that is nearest to the edges of the first."""
    best, least = scene.points[POLYGON_ROOM], math.inf
    for index_a in range(count_a):
        start_a = scene.points[index_a]
        edge_a = subtract(scene.points[(index_a + 1) % count_a], start_a)
        for index_b in range(count_b):
            start_b = scene.points[POLYGON_ROOM + index_b]
            edge_b = subtract(scene.points[POLYGON_ROOM + (index_b + 1) % count_b], start_b)
            apart, skew = subtract(start_a, start_b), cross(edge_b, edge_a)
            along_b = dot(cross(apart, edge_a), skew) / max(dot(skew, skew), 1e-30)
            on_b = add_scaled(start_b, edge_b, min(max(along_b, 0.0), 1.0))
            along_a = dot(subtract(on_b, start_a), edge_a) / dot(edge_a, edge_a)
            on_a = add_scaled(start_a, edge_a, min(max(along_a, 0.0), 1.0))
            along_b = dot(subtract(on_a, start_b), edge_b) / dot(edge_b, edge_b)
            on_b = add_scaled(start_b, edge_b, min(max(along_b, 0.0), 1.0))
            if norm(subtract(on_a, on_b)) < least:
                best, least = on_b, norm(subtract(on_a, on_b))
    return best


@kernel
def _touch_convex(scene: Scene, pair: tuple[int, int], a: Shape, b: Shape, reach: float) -> None:
    """Clip the two facing features against each other; crossing edges give a single point."""
    if a.kind == b.kind == BOX and max(a.piece, b.piece) != NONE:
        gap, normal, is_box_face = box_separation(a, b, reach)
    else:
        gap, normal = separation(scene, a, b, reach)
        is_box_face = False
    if gap > reach:
        return
    backwards = scale(normal, -1.0)
    count_a, facing_a = write_feature(scene, a, normal, 0)
    count_b, facing_b = write_feature(scene, b, backwards, POLYGON_ROOM)
    side_a = cross(subtract(scene.points[1], scene.points[0]), normal)
    along_b = subtract(scene.points[POLYGON_ROOM + 1], scene.points[POLYGON_ROOM])
    parallel_lines = count_a == count_b == 2 and abs(dot(side_a, along_b)) < 1e-2 * norm(
        side_a
    ) * norm(along_b)
    flat_a = dot(facing_a, normal) if count_a > 2 or parallel_lines else 0.0
    flat_b = dot(facing_b, backwards) if count_b > 2 else 0.0
    on_a = flat_a + 1e-6 >= flat_b  # whose feature is the reference
    if not on_a:
        write_feature(scene, b, backwards, 0)
        write_feature(scene, a, normal, POLYGON_ROOM)
    deepest = math.inf
    if max(flat_a, flat_b) > FLAT:
        outward, facing = (normal, facing_a) if on_a else (backwards, facing_b)
        corners, count = (count_a, count_b) if on_a else (count_b, count_a)
        start, count = _clip_to_reference(scene, corners, count, outward)
        for index in range(start, start + count):
            point = scene.points[index]
            own_gap = dot(subtract(point, scene.points[0]), facing) / dot(outward, facing)
            if own_gap <= reach:
                deepest = min(deepest, own_gap)
                point = point if on_a else add_scaled(point, normal, own_gap)
                _add_contact(scene, pair, point, normal, max(own_gap, gap))
    if deepest > gap + 1e-3 and not is_box_face:
        write_feature(scene, a, normal, 0)
        write_feature(scene, b, backwards, POLYGON_ROOM)
        _add_contact(scene, pair, _nearest_edge_point(scene, count_a, count_b), normal, gap)


@kernel
def _touch_outsides(scene: Scene, pair: tuple[int, int], a: Shape, b: Shape, reach: float) -> None:
    """As if neither had a hole. A rounded shape's contacts are its core's, moved outwards."""
    first, rounding = scene.contacts.length, a.rounding + b.rounding
    if a.kind == PLANE:
        _touch_plane(scene, pair, a, b, reach + rounding)
    else:
        _touch_convex(scene, pair, a, b, reach + rounding)
    if rounding > 0.0:
        for index in range(first, min(scene.contacts.length, scene.contacts.capacity)):
            contact = scene.contacts[index]
            contact.point = add_scaled(contact.point, contact.normal, -b.rounding)
            contact.gap -= rounding


@kernel
def touch(scene: Scene, first: int, second: int, extra_reach: float) -> None:
    """Add the contacts of two shapes that may meet within the step.

    A hollow shape is smooth outside. Only what reaches into its hole meets its staves instead.
    """
    swapped = scene.shapes[first].kind < scene.shapes[second].kind
    pair = (second, first) if swapped else (first, second)
    a, b = scene.shapes[pair[0]], scene.shapes[pair[1]]
    if a.kind == WHEEL:  # and b is a fixed sphere
        pair, a, b = (pair[1], pair[0]), b, a
    reach, start = a.margin + b.margin + extra_reach, scene.contacts.length
    if b.kind in (SPHERE, WHEEL):
        _touch_sphere(scene, pair, a, b, reach)
        return
    _touch_outsides(scene, pair, a, b, reach)
    in_a = is_host(a, b)
    host = a if in_a else b
    if (in_a or is_host(b, a)) and reaches_hole(scene, host, in_a, start):
        scene.contacts.length, outwards = start, X
        for _ in range(STAVES):
            stave = place_stave(scene, host, outwards)
            _touch_outsides(scene, pair, stave if in_a else a, b if in_a else stave, reach)
            outwards = to_next_stave(outwards)
