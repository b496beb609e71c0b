"""Tubes, rings and hollow cones. To what is in its hole, such a shape is a circle of staves."""

import math

from frcsim_py.physics.algebra import (
    Vector,
    Z,
    add,
    add_scaled,
    multiply,
    rotation_matrix,
    subtract,
    transform,
    transform_back,
)
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import CYLINDER, NONE, PLANE, Scene, Shape

STAVES = 16
# The cosine and sine of a sixteenth of a turn. A square root has the same bits everywhere.
COSINE, SINE = math.sqrt(2 + math.sqrt(2)) / 2, math.sqrt(2 - math.sqrt(2)) / 2


@kernel
def to_next_stave(a: Vector) -> Vector:
    """Turn a vector about z, from one stave to the next."""
    return (a[0] * COSINE - a[1] * SINE, a[0] * SINE + a[1] * COSINE, a[2])


@kernel
def place_stave(scene: Scene, shape: Shape, outwards: Vector) -> Shape:
    """The stave in this direction of the shape's own frame. It is valid until the next call."""
    stave, (x, y, _) = scene.staves[shape.stave], outwards
    turned = multiply(shape.rotation, ((x, -y, 0.0), (y, x, 0.0), Z))
    stave.center = add(shape.center, transform(turned, stave.offset))
    stave.rotation = multiply(turned, rotation_matrix(stave.orientation))
    return stave


@kernel
def _admits(host: Shape, guest: Shape) -> bool:
    if host.stave == NONE or guest.kind == PLANE:
        return False
    return guest.kind != CYLINDER or guest.size[0] - guest.narrowing + guest.rounding < host.bore


@kernel
def is_host(host: Shape, guest: Shape) -> bool:
    """Whether the guest could go into the host. Of two cones, the host's wide end faces it."""
    if not (_admits(host, guest) and _admits(guest, host)):
        return _admits(host, guest)
    apart = subtract(guest.center, host.center)
    return transform_back(host.rotation, apart)[2] <= -transform_back(guest.rotation, apart)[2]


@kernel
def reaches_hole(scene: Scene, host: Shape, is_a: bool, first: int) -> bool:
    """Whether any contact from `first` on is over the host's hole, or halfway through its wall."""
    if scene.contacts.length > scene.contacts.capacity:  # the step will start again
        return False
    wall = host.size[0] + host.rounding - host.bore
    for index in range(first, scene.contacts.length):
        contact = scene.contacts[index]
        point = add_scaled(contact.point, contact.normal, -contact.gap if is_a else 0.0)
        x, y, z = transform_back(host.rotation, subtract(point, host.center))
        bore = host.bore + (host.top_bore - host.bore) * (0.5 + 0.5 * z / host.size[2])
        hole = bore + 0.7 * host.rounding  # a ring's top is flat only near its middle circle
        if contact.gap < -0.5 * wall or x * x + y * y < hole * hole:
            return True
    return False
