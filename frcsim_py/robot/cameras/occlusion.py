"""Whether the field or a robot stands between a lens and a tag."""

import math

from frcsim_py.physics.algebra import (
    Vector,
    add_scaled,
    conjugate,
    dot,
    norm,
    rotate,
    subtract,
)
from frcsim_py.physics.collision.hollow import STAVES, to_next_stave
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import CYLINDER, GROUND, PLANE, SPHERE, WHEEL, Face, Shape
from frcsim_py.physics.tables import Table
from frcsim_py.robot.cameras.lens import TAG_SIZE, Lens, Placement, Tag, chain, point_on

STAND_OFF = 0.005  # m: rays end this far in front of a tag, clear of what it is fixed to
Span = tuple[float, float]  # of t, along start + t·ray
NOWHERE: Span = (1.0, 0.0)


@kernel
def _clip_to_plane(span: Span, height: float, climb: float) -> Span:
    """The part of the span where height + t·climb ≤ 0."""
    if climb == 0.0:
        return NOWHERE if height > 0.0 else span
    crossing = -height / climb
    return (span[0], min(span[1], crossing)) if climb > 0.0 else (max(span[0], crossing), span[1])


@kernel
def within_radius(start: Vector, ray: Vector, radius: float) -> Span:
    """Where |start + t·ray| ≤ radius."""
    a, half_b, c = dot(ray, ray), dot(start, ray), dot(start, start) - radius * radius
    if a == 0.0:
        return NOWHERE if c > 0.0 else (-math.inf, math.inf)
    square = half_b * half_b - a * c
    if square < 0.0:
        return NOWHERE
    return (-half_b - math.sqrt(square)) / a, (-half_b + math.sqrt(square)) / a


@kernel
def _through_faces(
    faces: Table[Face], first: int, count: int, span: Span, start: Vector, ray: Vector
) -> float:
    for index in range(first, first + count):
        face = faces[index]
        span = _clip_to_plane(span, dot(face.normal, start) - face.distance, dot(face.normal, ray))
        if span[0] > min(span[1], 1.0):
            break
    return span[0] if 0.0 < span[0] < min(span[1], 1.0) else math.inf


@kernel
def entry(faces: Table[Face], shape: Shape, start: Vector, ray: Vector) -> float:
    """The t from 0 to 1 at which a ray, in the shape's frame, goes into it; or else infinity.

    A shape with the ray's start inside it is only a rough stand-in, and is passed over.
    """
    span = (-math.inf, math.inf)
    if shape.wedge_face_count > 0:  # a tube, ring or cone is seen as its slices
        nearest, first, count = math.inf, shape.first_wedge_face, shape.wedge_face_count
        for _ in range(STAVES):
            nearest = min(nearest, _through_faces(faces, first, count, span, start, ray))
            start, ray = to_next_stave(start), to_next_stave(ray)
        return nearest
    if shape.kind == SPHERE:
        span = within_radius(start, ray, shape.radius)
    elif shape.kind == PLANE:
        span = _clip_to_plane(span, start[2], ray[2])
    elif shape.kind == CYLINDER:
        span = within_radius((start[0], start[1], 0.0), (ray[0], ray[1], 0.0), shape.size[0])
        span = _clip_to_plane(span, start[2] - shape.size[2], ray[2])
        span = _clip_to_plane(span, -start[2] - shape.size[2], -ray[2])
    return _through_faces(faces, shape.first_face, shape.face_count, span, start, ray)


@kernel
def _hides(lens: Lens, shape: Shape, placement: Placement, eye: Vector, tag: Tag) -> bool:
    """A detector needs the whole square, so any of nine rays to its diagonals is enough."""
    center, back = placement[0], conjugate(placement[1])
    sight, aside = subtract(tag.position, eye), subtract(center, eye)
    nearest = max(0.0, min(1.0, dot(aside, sight) / dot(sight, sight)))
    miss = add_scaled(aside, sight, -nearest)
    reach = norm(shape.size) + shape.radius + shape.rounding + TAG_SIZE
    if dot(miss, miss) > reach * reach:
        return False
    start = rotate(back, subtract(eye, center))
    middle = rotate(back, subtract(tag.position, center))
    for index in range(shape.first_face, shape.first_face + shape.face_count):
        face = lens.faces[index]
        nearest = min(dot(face.normal, start), dot(face.normal, middle) - TAG_SIZE)
        if nearest > face.distance:  # the lens and the whole tag are outside this one face
            return False
    for right in (-1.0, 1.0, 0.0, -0.5, 0.5):
        for up in (right, -right):
            end = point_on(tag, STAND_OFF, right, up)
            if entry(lens.faces, shape, start, rotate(back, subtract(end, eye))) < 1.0:
                return True
    return False


@kernel
def drop_hidden_tags(lens: Lens, eye: Vector) -> None:
    """The camera's own chassis and mount are boxes around much air, and hide nothing."""
    for index in range(lens.shapes.length):
        shape = lens.shapes[index]
        body = lens.bodies[shape.body]
        is_own = shape.body == lens.chassis or shape.body == lens.body
        if is_own or body.parked or shape.kind == PLANE or shape.kind == WHEEL:
            continue
        placement = (shape.offset, shape.orientation)
        if shape.body != GROUND:
            placement = chain((body.position, body.orientation), placement)
        kept = 0
        for slot in range(lens.in_view.length):
            if not _hides(lens, shape, placement, eye, lens.tags[lens.in_view[slot]]):
                lens.in_view[kept] = lens.in_view[slot]
                kept += 1
        lens.in_view.length = kept
