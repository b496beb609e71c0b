"""Loose pieces of every shape, against closed forms and MuJoCo."""

import itertools
import math

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from frcsim_py import Box, Cone, Cylinder, Hull, InputError, Ring, Sphere, Tube, World
from support import G, quaternion, rotation_of

CUBE = Box((0.2, 0.2, 0.2))
CORAL = Tube(0.05715, 0.0508, 0.3016)
NOTE = Ring(0.1778, 0.127)
PYLON = Cone(0.1, 0.3, top_radius=0.025, inner_radius=0.094)
ROCK = Hull([*itertools.product((-0.1, 0.1), repeat=3), (0.16, 0, 0), (-0.16, 0, 0)])
# Each with the height of its centre of mass when it stands. The cone's is from the test of inertia.
STANDING = {
    "box": (CUBE, 0.1),
    "cylinder": (Cylinder(0.1, 0.2), 0.1),
    "disc": (Cylinder(0.14, 0.03), 0.015),
    "tube": (CORAL, 0.1508),
    "ring": (NOTE, 0.0254),
    "cone": (PYLON, 0.15 + PYLON.center_of_mass[2]),
    "hull": (ROCK, 0.1),
}


def turned(axis, degrees):
    return quaternion(Rotation.from_euler(axis, degrees, degrees=True))


def floored(ground="plane", **settings):
    world = World(**settings)
    if ground == "plane":
        world.add_floor()
    else:
        world.add_shape(None, Box((40, 40, 1)), (0, 0, -0.5))
    return world


def deepest(world):
    scene = world.store.scene
    return -min(
        table.column("gap").min(initial=0) for table in (scene.patch_points, scene.contacts)
    )


def is_inside(shape, x, y, z):
    r = np.hypot(x, y)
    if shape is NOTE:
        return np.hypot(r - 0.1524, z) < 0.0254
    if shape is ROCK:
        return np.maximum(abs(y), abs(z)) < np.minimum(0.1, (0.16 - abs(x)) / 0.6)
    outer = shape.radius + (getattr(shape, "top_radius", shape.radius) - shape.radius) * (
        z / shape.length + 0.5
    )
    wall = shape.radius - shape.inner_radius if shape.inner_radius else 1
    return (abs(z) < shape.length / 2) & (r < outer) & (r > outer - wall)


@pytest.mark.parametrize("shape", [CORAL, NOTE, PYLON, Cone(0.1, 0.3), ROCK])
def test_inertia_is_that_of_points_spread_through_the_shape(shape, within):
    points = np.random.default_rng(0).uniform(-0.18, 0.18, (1_500_000, 3))
    points = points[is_inside(shape, *points.T)]
    center = points.mean(axis=0)
    spread = np.cov(points.T)
    world = World()
    inertia = world.add_piece(shape, 2).inertia
    error = np.abs(inertia - 2 * (np.trace(spread) * np.eye(3) - spread)).max() / inertia.max()
    within("Pieces' inertias against sampled points", error, 0.02)
    assert world.store.scene.shapes[0].offset == pytest.approx(-center, abs=0.002)


@pytest.mark.parametrize("ground", ["plane", "box"])
@pytest.mark.parametrize("name", STANDING)
def test_a_dropped_piece_rests_at_its_height_and_sleeps(name, ground, within):
    (shape, height), world = STANDING[name], floored(ground)
    piece = world.add_piece(
        shape,
        1,
        (0, 0, height + 0.05),
        turned("xz", (3, 20)),
        restitution=0.2,
        rolling_resistance=0.002,
    )
    world.step(600)
    assert piece.asleep
    within("Resting piece: height, m", abs(piece.position[2] - height), 3e-4)
    before = world.store.scene.bodies.column("position").copy()
    world.step(2000)
    assert (world.store.scene.bodies.column("position") == before).all()


@pytest.mark.parametrize("ground", ["plane", "box"])
@pytest.mark.parametrize("name", ["box", "disc", "ring", "hull"])
def test_sliding_stops_in_the_closed_form_distance(name, ground, within):
    (shape, height), world = STANDING[name], floored(ground)
    piece = world.add_piece(shape, 1, (0, 0, height), velocity=(2.4, 1.8, 0), friction=0.3)
    world.step(400)
    distance = np.linalg.norm(piece.position[:2])
    within("Sliding piece: distance against v²/2μg", abs(distance * 2 * 0.3 * G / 9 - 1), 0.01)
    assert piece.position[1] / piece.position[0] == pytest.approx(0.75, abs=0.005)


@pytest.mark.parametrize(
    ("size", "friction", "outcome"),
    [(0.2, 0.51, "holds"), (0.2, 0.49, "slides"), (0.102, 1, "holds"), (0.098, 1, "tips")],
)
def test_a_box_on_a_slope_holds_inside_its_cone_and_over_its_base(size, friction, outcome):
    world = floored(gravity=np.array([0.5, 0, -1]) * G)
    piece = world.add_piece(Box((size, 0.2, 0.2)), 1, (0, 0, 0.1), friction=friction)
    world.step(400)
    assert (rotation_of(piece).magnitude() > 1) == (outcome == "tips")
    if outcome == "slides":
        assert piece.velocity[0] == pytest.approx(2 * 0.01 * G, rel=0.01)
    if outcome == "holds":
        assert piece.asleep and abs(piece.position[0]) < 1e-4


@pytest.mark.parametrize("ground", ["plane", "box"])
@pytest.mark.parametrize("shape", [Cylinder(0.06, 0.3), CORAL, NOTE, Sphere(0.1)])
def test_round_pieces_roll_smoothly_at_the_closed_form_rate(shape, ground, within):
    world = floored(ground, gravity=np.array([0.1, 0, -1]) * G)
    motion = (2, 0, 0), (0, 2 / shape.radius, 0)  # a slower ring would fall over
    piece = world.add_piece(shape, 1, (0, 0, shape.radius), turned("x", 90), *motion)
    heights = []
    for _ in range(100):
        world.step(4)
        heights.append(piece.position[2])
    expected = 2 * 0.1 * G / (1 + shape.inertia(1)[2] / shape.radius**2)
    within("Rolling piece: acceleration", abs((piece.velocity[0] - 2) / expected - 1), 0.001)
    within("Rolling piece: rise and fall, m", np.ptp(heights), 5e-5)


def test_rolling_resistance_stops_a_tube_in_the_closed_form_distance(within):
    world, radius = floored(), CORAL.radius
    piece = world.add_piece(
        CORAL,
        1,
        (0, 0, radius),
        turned("x", 90),
        (1, 0, 0),
        (0, 1 / radius, 0),
        rolling_resistance=0.002,
    )
    world.step(1400)
    slowing = 0.002 * G / radius / (1 + CORAL.inertia(1)[2] / radius**2)
    within("Rolling tube: stopping distance", abs(piece.position[0] * 2 * slowing - 1), 0.005)
    assert piece.asleep


def test_a_cone_on_its_side_rolls_round_its_apex():
    world, cone = floored(), Cone(0.1, 0.3)
    lean, to_apex = math.atan(1 / 3), 0.15 - cone.center_of_mass[2]
    center = to_apex * np.array([-math.cos(lean), 0, math.sin(lean)])
    spin = np.array([5.0, 0, 0])  # about its line of contact
    pose = (center, turned("y", 90 + math.degrees(lean)))
    piece = world.add_piece(cone, 1, *pose, np.cross(spin, center), spin, friction=1)
    world.step(200)
    assert piece.position + rotation_of(piece).apply((0, 0, to_apex)) == pytest.approx(
        (0, 0, 0), abs=0.004
    )
    angle = math.atan2(piece.position[1], piece.position[0]) % math.tau - math.pi
    assert angle == pytest.approx(5 * math.tan(lean), rel=0.03)


def test_a_box_bounces_to_the_closed_form_height():
    world = floored()
    piece = world.add_piece(CUBE, 1, (0, 0, 1.1), restitution=0.5)
    world.step(100)
    heights = [world.step() or piece.position[2] for _ in range(80)]
    assert max(heights) - 0.1 == pytest.approx(0.25, abs=0.003)


@pytest.mark.parametrize("name", ["box", "cylinder", "disc", "tube", "ring"])
def test_a_stack_rests_without_creep_and_bears_its_weight(name, within):
    (shape, half), world = STANDING[name], floored()
    count, chance = 4 if name == "tube" else 10, np.random.default_rng(1)
    starts = [(*chance.uniform(-0.002, 0.002, 2), (2 * n + 1) * half) for n in range(count)]
    stack = [world.add_piece(shape, 1, at, turned("z", chance.uniform(0, 90))) for at in starts]
    world.step(800)
    assert all(piece.asleep for piece in stack)
    settled = np.array([piece.position for piece in stack])
    within("Stacks of ten pieces: shift as they settle, m", np.abs(settled - starts).max(), 0.001)
    for _ in range(100):  # kept awake for 10 s, since sleep would hide creep
        stack[0].force = (0, 0, 0)
        world.step(20)
    drift = np.abs([piece.position for piece in stack] - settled).max()
    within("The same, kept awake for 10 s more: creep, m", drift, 2e-4)
    scene = world.store.scene
    on_floor = scene.memories.column("impulse")[scene.memories.column("shape_a") == 0]
    within(
        "The same: load on the floor", abs(on_floor[:, 2].sum() / (0.005 * count * G) - 1), 0.001
    )


def in_mujoco(places, half, seconds):
    spec = mujoco.MjSpec()
    spec.option.timestep, spec.option.cone = 0.001, mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.default.geom.friction[0], spec.default.geom.solref[0] = 0.5, 0.004
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1))
    for place in places:
        body = spec.worldbody.add_body(pos=place)
        body.add_freejoint()
        body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=half, mass=1)
    data = mujoco.MjData(model := spec.compile())
    mujoco.mj_step(model, data, round(seconds * 1000))
    return data.qpos.reshape(-1, 7)[:, :3]


@pytest.mark.parametrize("share", [0.9, 1.1])
def test_an_overhanging_stack_stands_or_falls_as_in_mujoco(share, within):
    """The most that the nth plank from the top can jut out is its length over 2n."""
    reaches = np.cumsum([0] + [share * 0.4 / (2 * n) for n in (4, 3, 2, 1)])
    places = [(x, 0, 0.03 + 0.06 * level) for level, x in enumerate(reaches)]
    world = floored()
    planks = [world.add_piece(Box((0.4, 0.2, 0.06)), 1, place) for place in places]
    world.step(600)
    ours, theirs = (
        np.array([plank.position for plank in planks]),
        in_mujoco(places, (0.2, 0.1, 0.03), 3),
    )
    assert (ours[-1, 2] > 0.26) == (theirs[-1, 2] > 0.26) == (share < 1)
    if share < 1:
        within(
            "Overhanging stack and pyramid against MuJoCo, m", np.abs(ours - theirs).max(), 0.002
        )
        planks[-1].force = (0, 0, -2 * G)  # The top one is now too heavy for its reach.
        world.step(200)
        assert planks[-1].position[2] < 0.2


def test_a_dropped_pyramid_settles_as_in_mujoco(within):
    places = [
        (0.22 * (n + row / 2), 0, 0.11 + 0.21 * row) for row in range(5) for n in range(5 - row)
    ]
    world = floored()
    boxes = [world.add_piece(CUBE, 1, place) for place in places]
    world.step(300)
    error = np.abs([box.position for box in boxes] - in_mujoco(places, (0.1,) * 3, 1.5)).max()
    within("Overhanging stack and pyramid against MuJoCo, m", error, 0.002)
    assert all(box.asleep for box in boxes)


def add_peg(world, kind, degrees):
    """It is 0.3 m long, and rises along +x from an upright at the height of 1 m."""
    along = np.array([math.cos(math.radians(degrees)), 0, math.sin(math.radians(degrees))])
    square = list(itertools.product((-0.015, 0.015), (-0.015, 0.015), (-0.15, 0.15)))
    peg = {"cylinder": Cylinder(0.021, 0.3), "box": Box((0.03, 0.03, 0.3)), "hull": Hull(square)}
    world.add_shape(None, peg[kind], (0, 0, 1) + 0.15 * along, turned("y", 90 - degrees))
    world.add_shape(None, Cylinder(0.021, 2), (0, 0, 1))
    return along


@pytest.mark.parametrize("kind", ["cylinder", "box", "hull"])
@pytest.mark.parametrize("speed", [1, 5])
def test_a_tube_slides_over_a_peg_and_hangs_there(kind, speed, within):
    world = floored()
    along = add_peg(world, kind, 35)
    pose = ((0, 0.005, 1) + 0.47 * along, turned("y", 55))
    tube = world.add_piece(
        CORAL, 0.65, *pose, -speed * along, friction=0.3, restitution=0.2, rolling_resistance=0.002
    )
    world.step(800)
    offset = tube.position - (0, 0, 1)
    assert tube.asleep and 0.15 < offset @ along < 0.3
    if kind == "cylinder":
        sag = np.linalg.norm(offset - (offset @ along) * along)
        within("Tube on a peg: its axis from the peg's, m", abs(sag - (0.0508 - 0.021)), 0.001)


def test_a_tube_that_misses_the_peg_falls():
    world = floored()
    along = add_peg(world, "cylinder", 35)
    tube = world.add_piece(CORAL, 0.65, (0, 0.09, 1) + 0.47 * along, turned("y", 55), -along)
    world.step(400)
    assert tube.position[2] < 0.16


def test_a_ring_thrown_onto_a_peg_hangs_straight_below_it():
    world = floored()
    world.add_shape(None, Cylinder(0.02, 0.6), (0, 0, 1), turned("x", 90))
    pose = (0.04, 0.33, 1), turned("x", 90)
    ring = world.add_piece(NOTE, 0.235, *pose, (0, -1, 0), rolling_resistance=0.002)
    world.step(2000)
    assert ring.asleep and abs(ring.position[0]) < 0.107 * math.sin(math.pi / 16)
    assert np.hypot(*(ring.position - (0, 0, 1))[::2]) == pytest.approx(0.107, rel=0.021)


def test_a_ring_drops_over_a_pole_to_the_floor():
    world = floored()
    world.add_shape(None, Cylinder(0.03, 1), (0, 0, 0.5))
    ring = world.add_piece(
        NOTE, 0.235, (0.04, 0, 1.2), turned("x", 10), (0.3, 0, 0), rolling_resistance=0.002
    )
    world.step(600)
    assert ring.asleep and np.hypot(*ring.position[:2]) < 0.1
    assert ring.position[2] == pytest.approx(0.0254, abs=3e-4)


def test_a_cone_sits_over_a_pole_where_its_hole_is_as_wide(within):
    world = floored()
    world.add_shape(None, Cylinder(0.021, 1), (0, 0, 0.5))
    cone = world.add_piece(PYLON, 0.65, (0, 0, 1.2), friction=0.1, rolling_resistance=0.002)
    askew = world.add_piece(
        PYLON, 0.65, (1.03, 0.02, 1.2), turned("x", 8), rolling_resistance=0.002
    )
    world.add_shape(None, Cylinder(0.021, 1), (1, 0, 0.5))
    world.step(1000)
    base = cone.position[2] - STANDING["cone"][1]
    within("Cone on a pole: height, m", abs(1 - base - (0.094 - 0.021) * 4), 0.002)
    assert (
        cone.asleep
        and askew.asleep
        and askew.position == pytest.approx(np.add(cone.position, (1, 0, 0)), abs=0.06)
    )


def test_cones_nest_as_deep_as_their_walls_allow():
    world, height = floored(), STANDING["cone"][1]
    cones = [
        world.add_piece(PYLON, 0.65, (0, 0, height + 0.31 * n), friction=0.1) for n in range(3)
    ]
    world.step(600)
    assert np.diff([cone.position[2] for cone in cones]) == pytest.approx(0.006 * 4, abs=0.002)
    assert all(cone.asleep for cone in cones)


def test_a_ball_sits_in_an_upright_tube_until_that_is_taken_away():
    world = floored()
    tube = world.add_piece(CORAL, 0.65, (0, 0, 0.1508), rolling_resistance=0.002)
    balls = world.add_balls([(0.01, 0, 0.51)], radius=0.206, mass=0.68, restitution=0.2)
    world.step(1000)
    seated = 0.3016 + math.sqrt(0.206**2 - 0.0508**2)
    assert balls.positions[0] == pytest.approx((0, 0, seated), abs=0.003)
    assert tube.asleep and not world.store.scene.active_balls.length
    tube.position = (2, 0, 0.1508)
    world.step(400)
    assert balls.positions[0, 2] == pytest.approx(0.206, abs=0.001)


def test_a_small_ball_falls_through_a_tube_and_a_fast_one_knocks_a_sleeping_box():
    world = floored()
    world.add_shape(None, CORAL, (0, 0, 1))
    box = world.add_piece(CUBE, 0.2, (2, 0, 0.1))
    balls = world.add_balls([(0.005, 0, 1.3), (5, 0, 0.04)], radius=0.04, mass=0.2, drag=0)
    world.step(200)
    assert balls.positions[0, 2] < 0.3 and box.asleep
    balls.place(1, (1.7, 0, 0.1), (8, 0, 0))
    world.step(8)
    assert box.velocity[0] + balls.velocities[1, 0] == pytest.approx(8, abs=0.3)
    assert box.velocity[0] > 3


def test_a_stack_wakes_when_its_foot_goes_or_is_pushed():
    world = floored()
    stack = [world.add_piece(CUBE, 1, (0, 0, 0.1 + 0.2 * n)) for n in range(3)]
    world.step(100)
    assert all(piece.asleep for piece in stack)
    stack[0].position = (1, 0, 0.1)
    world.step(200)
    assert [piece.position[2] for piece in stack] == pytest.approx([0.1, 0.1, 0.3], abs=5e-4)
    stack[1].force = (11, 0, 0)  # against the friction of both
    world.step(200)
    assert stack[2].velocity[0] == pytest.approx((11 - 2 * 0.5 * G) / 2, rel=0.01)


def test_a_blow_passes_through_a_sleeping_row_with_its_momentum():
    world = floored()
    row = [world.add_piece(CUBE, 1, (0.2 * n, 0, 0.1), friction=0) for n in range(5)]
    world.step(100)
    pusher = world.add_body(60, 5, (-0.8, 0, 0.1), velocity=(4, 0, 0))
    world.add_shape(pusher, Box((0.8, 0.8, 0.2)), friction=0)
    overlap = max(world.step() or deepest(world) for _ in range(60))
    assert 60 * pusher.velocity[0] + sum(box.velocity[0] for box in row) == pytest.approx(240)
    assert row[-1].velocity[0] >= 240 / 65 - 0.01 and overlap < 0.01


@pytest.mark.parametrize("name", ["box", "tube", "ring"])
def test_pieces_rammed_into_a_wall_never_sink_into_it(name, within):
    (shape, height), world = STANDING[name], floored()
    width = 2 * getattr(shape, "radius", 0.1)
    world.add_wall((0, 0, 0), (1, 0, 0))
    pieces = [world.add_piece(shape, 0.65, ((n + 0.5) * width, 0, height)) for n in range(3)]
    robot = world.add_body(60, 5, (3 * width + 0.7, 0, 0.15), velocity=(4, 0, 0) * np.array(-1))
    world.add_shape(robot, Box((0.8, 0.8, 0.3)), friction=0)
    robot.force = (-600, 0, 0)
    overlap = max(world.step() or deepest(world) for _ in range(300))
    within("Pieces rammed into a wall at 4 m/s: deepest overlap, m", overlap, 0.03)
    assert deepest(world) < 0.002 and min(piece.position[0] for piece in pieces) > 0
    assert robot.position[0] < 3 * width + 0.41  # It has reached them, or squeezed them out.


def heap(seed):
    world, chance = floored(), np.random.default_rng(seed)
    for normal in [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]:
        world.add_wall(-0.6 * np.array(normal), normal)
    shapes = itertools.cycle([shape for shape, _ in STANDING.values()])
    pieces = [
        world.add_piece(
            next(shapes),
            0.5,
            (x, y, 0.3 + 0.45 * level),
            quaternion(Rotation.random(rng=chance)),
            restitution=0.2,
            rolling_resistance=0.002,
        )
        for level, x, y in itertools.product(range(7), (-0.25, 0.25), (-0.25, 0.25))
    ]
    return world, pieces


@pytest.mark.filterwarnings("ignore::frcsim_py.RotationLimitWarning")
@pytest.mark.parametrize("seed", range(3))
def test_a_heap_of_every_shape_comes_to_rest(seed, within):
    world, pieces = heap(seed)
    world.step(1600)
    assert all(piece.asleep for piece in pieces)
    pieces[0].force = (0, 0, 0)
    world.step()
    within("Heap of 28 mixed pieces at rest: deepest overlap, m", deepest(world), 0.001)


@pytest.mark.filterwarnings("ignore::frcsim_py.RotationLimitWarning")
@pytest.mark.parametrize("steps", [150, 1600])
def test_a_saved_heap_carries_on_bit_for_bit(steps, tmp_path):
    world, _ = heap(0)
    world.step(steps)
    world.save(tmp_path / "heap.json")
    twin = World.load(tmp_path / "heap.json")
    for each in (world, twin):
        each.step(10)
        each.parts[5].position = (0, 0, 1.5)
        each.step(150)
    assert twin.state_hash == world.state_hash and twin.parts[5].position[2] < 1


def test_bad_pieces_are_refused_and_leave_nothing_behind():
    world = floored()
    for shape in (Tube(0.05, 0.05, 1), Ring(0.1, 0.2), Cone(0.1, 1, 0.2), Cone(0.1, 1, 0, 0.1), 3):
        with pytest.raises(InputError):
            world.add_piece(shape, 1)
    with pytest.raises(InputError, match="friction"):
        world.add_piece(CUBE, 1, friction=-1)
    assert world.store.scene.bodies.length == 1
    piece = world.add_piece(CUBE, 1)
    with pytest.raises(InputError, match="fixed to a piece"):
        world.add_shape(piece, CUBE)
    with pytest.raises(InputError, match="fixed to a piece"):
        world.add_joint("ball", None, piece, (0, 0, 0))
