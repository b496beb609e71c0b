"""Whether a piece would fit somewhere, by the step's own collision tests in plain Python."""

import numpy as np

from frcsim_py.physics import tables
from frcsim_py.physics.algebra import Quaternion, Vector
from frcsim_py.physics.collision.manifold import touch
from frcsim_py.physics.collision.pairs import boxes_overlap, place_shape
from frcsim_py.physics.collision.spheres import distance_to
from frcsim_py.physics.scene import GROUND, NO_BALLS, WHEEL, Scene
from frcsim_py.world.arithmetic import lengths
from frcsim_py.world.store import Store

ALLOWED = 0.005  # m of overlap, which contacts then remove
MOST_CONTACTS = 256  # between two shapes


def _is_clear(store: Store, index: int, through: int | None) -> bool:
    scene, own = store.scene, store.scene.shapes[store.scene.pieces[index].shape]
    trial = tables.create(Scene)  # with contacts of its own, so that the last step's are kept
    for name in ("bodies", "shapes", "staves", "vertices", "faces", "points"):
        tables.share(trial, name, getattr(scene, name))
    trial.contacts.reserve(MOST_CONTACTS)
    shapes, bodies = scene.shapes.column, scene.bodies.column
    owners, reach = shapes("body"), scene.pieces[index].radius
    apart = lengths(bodies("position")[owners] - scene.bodies[own.body].position)
    sizes = lengths(np.abs(shapes("offset")) + shapes("size"))
    is_near = np.where(
        owners == GROUND,
        ((shapes("low") <= own.high) & (shapes("high") >= own.low)).all(axis=1),
        apart < reach + sizes + shapes("radius") + shapes("rounding"),
    )
    is_solid = (shapes("kind") != WHEEL) & (shapes("touches") != NO_BALLS)
    is_other = (owners != own.body) & (bodies("root")[owners] != through)
    for row in np.flatnonzero(is_near & is_solid & is_other & ~bodies("parked")[owners]).tolist():
        if (shape := scene.shapes[row]).body != GROUND:
            store.placed(shape.body)
            place_shape(scene, shape)
        if boxes_overlap(own.low, own.high, shape):
            trial.contacts.length = 0
            touch(trial, row, scene.pieces[index].shape, -own.margin - shape.margin)
            if trial.contacts.column("gap").min(initial=0) < -ALLOWED:
                return False
    for kind in scene.ball_kinds:
        places = scene.balls.column("position")[~scene.balls.column("parked")]
        for place in places[lengths(places - own.center) < 2 * reach + kind.radius]:
            if distance_to(scene, own, tuple(place), kind.radius)[0] < kind.radius - ALLOWED:
                return False
    return True


def fits(
    store: Store, body: int, position: Vector, orientation: Quaternion, through: int | None
) -> bool:
    """Whether the piece with this body fits there. The tree with root `through` doesn't count."""
    store.arrange()
    scene, row = store.scene, store.scene.bodies[body]
    piece, pose = scene.pieces[row.piece], (row.position, row.orientation)
    row.position, row.orientation = position, orientation
    try:
        store.placed(body)
        place_shape(scene, scene.shapes[piece.shape])
        return _is_clear(store, row.piece, through)
    finally:
        row.position, row.orientation = pose
        store.placed(body)
        piece.placed = False
