"""Laying a scene out for stepping, after parts have been added: its trees and working space."""

from typing import Any

from numpy.typing import NDArray

from frcsim_py.physics.algebra import Z
from frcsim_py.physics.balls.pairs import BATCH, WINDOW
from frcsim_py.physics.collision.manifold import POLYGON_ROOM
from frcsim_py.physics.elementary import total
from frcsim_py.physics.lanes import WIDTH
from frcsim_py.physics.scene import (
    CYLINDER,
    DYNAMIC,
    GROUND,
    NO_BALLS,
    NONE,
    PLANE,
    WHEEL,
    BallKind,
    Scene,
)
from frcsim_py.physics.tables import Table


def update_masses(scene: Scene, index: int) -> None:
    """Update what a tree keeps about its masses."""
    tree = scene.trees[index]
    root = scene.bodies[tree.root]
    links = range(tree.first_link, tree.first_link + tree.link_count)
    link_mass = total(scene.bodies[scene.links[link]].mass for link in links)
    moment = root.inertia[0][0]
    root.inverse_mass = 0.0 if root.kinematic else 1.0 / (root.mass + link_mass)
    tree.has_mass_on_links = link_mass > 0
    is_sphere = root.inertia == ((moment, 0, 0), (0, moment, 0), (0, 0, moment))
    tree.isotropic = is_sphere and link_mass == 0


def _add_tree(scene: Scene, root: int, links: list[int]) -> None:
    tree, first_freedom = scene.trees.length, scene.freedoms.length
    body = scene.bodies[root]
    body.tree = tree
    for _ in range(6):
        scene.freedoms.append(tree=tree, prescribed=body.kinematic, end_coupled=6)
    for index in links:
        link = scene.bodies[index]
        joint = scene.joints[link.joint]
        link.tree = tree
        scene.links.append(index)
        if joint.leader < 0:
            joint.freedom = scene.freedoms.append(tree=tree, prescribed=joint.drive != DYNAMIC)
    for index in links:
        link = scene.bodies[index]
        joint = scene.joints[link.joint]
        if joint.leader >= 0:
            joint.freedom = scene.joints[joint.leader].freedom
        link.movable = (
            scene.bodies[link.parent].movable or not scene.freedoms[joint.freedom].prescribed
        )
    size = scene.freedoms.length - first_freedom
    for number in range(size):
        freedom = scene.freedoms[first_freedom + number]
        freedom.diagonal = scene.numbers.length + number * size + number
        freedom.force = scene.numbers.length + size * size + number
    scene.trees.append(
        root=root,
        first_link=scene.links.length - len(links),
        link_count=len(links),
        first_freedom=first_freedom,
        size=size,
        first_number=scene.numbers.length,
        is_round_piece=body.piece != NONE
        and scene.shapes[scene.pieces[body.piece].shape].kind == CYLINDER,
    )
    update_masses(scene, tree)
    scene.numbers.reserve(scene.numbers.length + size * (size + 1))
    scene.numbers.length += size * (size + 1)


def _find_floor(scene: Scene, kind: BallKind) -> None:
    for index, shape in enumerate(scene.shapes):
        if shape.kind == PLANE and shape.center[2] == 0 and shape.rotation[2] == Z:
            kind.floor = index
            kind.floor_friction = min(kind.friction, shape.friction)
            kind.floor_restitution = min(kind.restitution, shape.restitution)
            return


def _fill(table: Table[int], values: NDArray[Any]) -> None:
    table.reserve(len(values))
    table.data[: len(values)], table.length = values, len(values)


def _arrange_obstacles(scene: Scene) -> None:
    shapes, boxes = scene.shapes.column, scene.obstacle_boxes
    movable = scene.bodies.column("movable")[shapes("body")]
    is_fixed, is_piece = shapes("body") == GROUND, shapes("piece") != NONE
    order = movable.argsort(kind="stable")
    rows = order[((shapes("kind") != WHEEL) & ~is_piece)[order]]
    scene.immovable_obstacles = int((~movable).sum())
    _fill(scene.obstacles, rows)
    _fill(scene.moving_obstacles, (~is_fixed[rows]).nonzero()[0])
    _fill(scene.moving_shapes, (~is_fixed & ~is_piece).nonzero()[0])
    scene.near_obstacles.reserve(len(rows) + 1)
    boxes.reserve(len(rows))
    boxes.length = len(rows)
    boxes.column("low")[:], boxes.column("high")[:] = shapes("low")[rows], shapes("high")[rows]
    boxes.column("stops_balls")[:] = (is_fixed & (shapes("touches") != NO_BALLS))[rows]


def _arrange_balls(scene: Scene, kind: BallKind) -> None:
    count = scene.balls.length
    _find_floor(scene, kind)
    is_floor = scene.obstacles.data[: scene.obstacles.length] == kind.floor
    scene.obstacle_boxes.column("stops_balls")[is_floor] = False
    scene.balls.reserve(count + WIDTH)  # The last group may have lanes with no ball.
    scene.balls.column("clearance")[:] = scene.balls.column("still_steps")[:] = 0
    scene.balls.column("first_touch")[:] = NONE
    scene.balls.column("active")[:] = True  # so that the next step looks at them all
    scene.cells.reserve(64 + 8 * count)
    scene.cells.length = 0  # The balls must be sorted afresh.
    scene.spots.reserve(count + WINDOW)
    for windows in (scene.windows, scene.near_windows):
        windows.reserve(count + BATCH + 1)
    scene.pairs.reserve(count + WINDOW * BATCH + 1)
    lists = (scene.active_balls, scene.crowded_balls, scene.active_groups, scene.crowded_groups)
    for table in (*lists, scene.changed_balls):
        table.reserve(count + WIDTH)


def _arrange_pieces(scene: Scene) -> None:
    count = scene.pieces.length
    for table in (scene.extents, scene.active_extents, scene.near_pieces, scene.active_pieces):
        table.reserve(count)
    scene.extents.length = count
    scene.extents.column("piece")[:] = range(count)
    scene.pieces.column("still_time")[:] = scene.pieces.column("placed")[:] = 0
    scene.patch_points.reserve(8 * count)


def arrange(scene: Scene) -> None:
    for table in (scene.trees, scene.links, scene.freedoms, scene.numbers):
        table.length = 0
    members: dict[int, list[int]] = {}
    for index, root in enumerate(scene.bodies.column("root").tolist()):
        members.setdefault(root, []).append(index)
    for root, bodies in members.items():
        _add_tree(scene, root, bodies[1:])
    scene.numbers.data[:] = 0
    _arrange_obstacles(scene)
    scene.points.reserve(3 * POLYGON_ROOM)
    for kind in scene.ball_kinds:
        _arrange_balls(scene, kind)
    scene.pushers.reserve(scene.shapes.length)
    _arrange_pieces(scene)
    make_room(scene, contacts=16, touches=4 * scene.balls.length)


def make_room(scene: Scene, contacts: int, touches: int) -> None:
    """Reserve all that a step with this many contacts can need. Untouched room costs no memory."""
    scene.contacts.reserve(contacts)
    scene.touches.reserve(touches)
    scene.old_touches.reserve(scene.touches.capacity)
    scene.patch_points.reserve(scene.patch_points.length)  # the step has counted those it needs
    scene.patches.reserve(scene.patch_points.capacity)
    scene.contacts.length = scene.touches.length = scene.patch_points.length = 0
    most_new = scene.contacts.capacity + scene.patch_points.capacity
    scene.memories.reserve(scene.memories.length + most_new)  # sleeping pieces keep theirs
    held_points = 6 * int(scene.confinements.column("point_count").max(initial=0))
    pairs = scene.connections.length + scene.contacts.capacity + scene.shapes.length
    scene.constraints.reserve(scene.joints.length + 2 * pairs + held_points)
    largest_tree = int(scene.trees.column("size").max())
    scene.columns.reserve(largest_tree)
    scene.entries.reserve(2 * largest_tree * scene.constraints.capacity)
