"""Which shapes may meet within the step, judged by boxes around their paths."""

import math

from frcsim_py.physics.algebra import (
    Vector,
    absolute,
    add,
    add_scaled,
    cross,
    dot,
    multiply,
    norm,
    rotation_matrix,
    subtract,
    transform,
    transpose,
)
from frcsim_py.physics.collision.manifold import touch
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.lanes import lanes
from frcsim_py.physics.scene import (
    MOST_CONTACTS,
    ONLY_BALLS,
    OUT_OF_ROOM,
    PLANE,
    WHEEL,
    Scene,
    Shape,
)

LEAST_MARGIN = 2e-3  # m: covers what a step's acceleration adds to a shape's travel
ROUNDING = (1e-6, 1e-6, 1e-6)  # m: so that no box meets what the box around it misses
FAST = 0.02  # m a step: a shape this fast may knock its neighbours along at its own speed


@kernel
def _widen(shape: Shape, margin: float) -> None:
    shape.margin += margin
    shape.low = add_scaled(shape.low, (1.0, 1.0, 1.0), -margin)
    shape.high = add_scaled(shape.high, (1.0, 1.0, 1.0), margin)


@kernel
def place_shape(scene: Scene, shape: Shape) -> None:
    body = scene.bodies[shape.body]
    arm = transform(body.rotation, shape.offset)
    shape.center = add(body.position, arm)
    speed = norm(add(body.velocity, cross(body.angular_velocity, arm)))
    extent = (shape.radius, shape.radius, shape.radius)
    if shape.radius == 0.0:
        shape.rotation = multiply(body.rotation, rotation_matrix(shape.orientation))
        x, y, z = shape.rotation
        extent = transform((absolute(x), absolute(y), absolute(z)), shape.size)
        extent = add_scaled(extent, (1.0, 1.0, 1.0), shape.rounding)
        speed += norm(body.angular_velocity) * norm(shape.size)
    if shape.kind == PLANE:
        extent = (math.inf, math.inf, math.inf)
    shape.low, shape.high = subtract(shape.center, extent), add(shape.center, extent)
    shape.margin = 0.0
    _widen(shape, speed * scene.step + (LEAST_MARGIN if body.in_motion else 0.0))


@kernel
def boxes_overlap(low: Vector, high: Vector, shape: Shape) -> bool:
    if shape.kind == PLANE:
        normal = transpose(shape.rotation)[2]
        height = dot(subtract(add_scaled(low, subtract(high, low), 0.5), shape.center), normal)
        return height <= 0.5 * dot(subtract(high, low), absolute(normal)) + shape.margin
    other_low, other_high = shape.low, shape.high
    return (
        low[0] <= other_high[0]
        and high[0] >= other_low[0]
        and low[1] <= other_high[1]
        and high[1] >= other_low[1]
        and low[2] <= other_high[2]
        and high[2] >= other_low[2]
    )


@kernel
def _may_collide(scene: Scene, a: Shape, b: Shape) -> bool:
    """Not parts of one tree, nor joined bodies."""
    body_a, body_b = scene.bodies[a.body], scene.bodies[b.body]
    if body_a.parked or body_b.parked or b.touches == ONLY_BALLS:
        return False
    if body_a.root == body_b.root and body_b.in_motion:
        return False
    for index in range(scene.connections.length):
        ends = (scene.connections[index].body_a, scene.connections[index].body_b)
        if body_b.in_motion and a.body in ends and b.body in ends:
            return False
    return True


@kernel
def _share_margins(scene: Scene) -> None:
    for number in range(scene.moving_shapes.length):
        fast = scene.shapes[scene.moving_shapes[number]]
        if fast.margin < FAST or fast.kind == WHEEL:
            continue
        for slot in range(scene.immovable_obstacles, scene.obstacles.length):
            shape = scene.shapes[scene.obstacles[slot]]
            body = scene.bodies[shape.body]
            slower = shape.margin < fast.margin and body.root != scene.bodies[fast.body].root
            if slower and boxes_overlap(fast.low, fast.high, shape):
                _widen(shape, fast.margin - shape.margin)


@kernel
def _place_moving_shapes(scene: Scene) -> None:
    for number in range(scene.moving_shapes.length):
        place_shape(scene, scene.shapes[scene.moving_shapes[number]])
    _share_margins(scene)
    for number in range(scene.moving_obstacles.length):
        slot = scene.moving_obstacles[number]
        box, shape = scene.obstacle_boxes[slot], scene.shapes[scene.obstacles[slot]]
        box.low, box.high = shape.low, shape.high


@kernel
def _list_near_obstacles(scene: Scene, first: int) -> int:
    """Those near one tree's run of `moving_shapes`, which begins at `first`. Returns its end."""
    end, shape = first, scene.shapes[scene.moving_shapes[first]]
    low, high, root = shape.low, shape.high, scene.bodies[shape.body].root
    while end < scene.moving_shapes.length:
        shape = scene.shapes[scene.moving_shapes[end]]
        if scene.bodies[shape.body].root != root:
            break
        below, above, end = shape.low, shape.high, end + 1
        low = (min(low[0], below[0]), min(low[1], below[1]), min(low[2], below[2]))
        high = (max(high[0], above[0]), max(high[1], above[1]), max(high[2], above[2]))
    low, high, count = subtract(low, ROUNDING), add(high, ROUNDING), 0
    for slot in lanes(0, scene.obstacles.length):
        box = scene.obstacle_boxes[slot]
        below, above = subtract(box.low, high), subtract(low, box.high)
        box.gap = max(below[0], below[1], below[2], above[0], above[1], above[2])
    for slot in range(scene.obstacles.length):
        is_near = scene.obstacle_boxes[slot].gap <= 0.0  # as every plane is, with its endless box
        if is_near and boxes_overlap(low, high, scene.shapes[scene.obstacles[slot]]):
            scene.near_obstacles[count] = slot
            count += 1
    scene.near_obstacles.length = count
    return end


@kernel
def find_contacts(scene: Scene) -> None:
    """Those of all but pieces and balls. A wheel meets only what no force can move."""
    _place_moving_shapes(scene)
    scene.contacts.length = listed = 0
    for number in range(scene.moving_shapes.length):
        first = scene.moving_shapes[number]
        a = scene.shapes[first]
        if not scene.bodies[a.body].movable or a.touches == ONLY_BALLS:
            continue
        if number >= listed:
            listed = _list_near_obstacles(scene, number)
        for near in range(scene.near_obstacles.length):
            slot = scene.near_obstacles[near]
            if a.kind == WHEEL and slot >= scene.immovable_obstacles:
                break
            second = scene.obstacles[slot]
            b = scene.shapes[second]
            if second <= first and scene.bodies[b.body].movable:
                continue
            if boxes_overlap(a.low, a.high, b) and _may_collide(scene, a, b):
                touch(scene, first, second, 0.0)
        if scene.contacts.length > max(MOST_CONTACTS, scene.contacts.capacity):
            break
    if scene.contacts.length > scene.contacts.capacity:
        scene.status = OUT_OF_ROOM
