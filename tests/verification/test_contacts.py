import itertools
import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from frcsim_py import Box, Cylinder, Hull, Sphere, World
from support import G, momentum_of, quaternion, rotation_of

CUBE = list(itertools.product((-0.1, 0.1), repeat=3))
ROCK = [*CUBE, (0.16, 0, 0), (0, -0.15, 0.02)]
SHAPES = {
    "sphere": Sphere(0.1),
    "box": Box((0.2, 0.2, 0.2)),
    "cylinder": Cylinder(0.1, 0.2),
    "hull": Hull(ROCK),
}
ON_ITS_SIDE = quaternion(Rotation.from_euler("x", math.pi / 2))


def add(world, shape, position, mass=1, orientation=(1, 0, 0, 0), velocity=(0, 0, 0), **material):
    inertia = (SHAPES["box"] if isinstance(shape, Hull) else shape).inertia(mass)
    body = world.add_body(mass, inertia, position, orientation, velocity)
    world.add_shape(body, shape, **material)
    return body


def add_ground(world, kind):
    """Each has its top at z = 0."""
    if kind == "plane":
        world.add_floor()
    else:
        slab = {"box": Box((40, 40, 1)), "cylinder": Cylinder(20, 1)}.get(kind)
        world.add_shape(None, slab or Hull(np.array(CUBE) * (200, 200, 5)), (0, 0, -0.5))


GROUNDS = ["plane", "box", "cylinder", "hull"]


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("shape", ["box", "cylinder", "hull"])
def test_sliding_stops_in_the_closed_form_distance(shape, ground, within):
    world = World()
    add_ground(world, ground)
    body = add(world, SHAPES[shape], (0, 0, 0.1), velocity=(2.4, 1.8, 0), friction=0.3)
    world.step(400)
    distance = np.linalg.norm(body.position[:2])
    within("Sliding distance against v²/2μg", abs(distance * 2 * 0.3 * G / 9 - 1), 0.01)
    assert body.position[1] / body.position[0] == pytest.approx(0.75, abs=0.005)
    assert body.position[2] == pytest.approx(0.1, abs=5e-4)


@pytest.mark.parametrize(("friction", "slides"), [(0.52, False), (0.48, True)])
def test_box_holds_on_a_slope_only_inside_the_cone(friction, slides):
    world = World(gravity=np.array([0.5, 0, -1]) * G)
    world.add_floor()
    body = add(world, SHAPES["box"], (0, 0, 0.1), friction=friction)
    world.step(400)
    assert body.velocity[0] == pytest.approx(2 * 0.02 * G if slides else 0, abs=2e-3)
    before, world.gravity = body.velocity[0], np.array([0.6, 0, -1]) * G  # outside both cones
    world.step(200)
    assert body.velocity[0] - before == pytest.approx((0.6 - friction) * G, abs=2e-3)


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize(("shape", "share"), [("sphere", 5 / 7), ("cylinder", 2 / 3)])
def test_rolling_downhill(shape, share, ground, within):
    world = World(gravity=(2, 0, -G))
    add_ground(world, ground)
    body = add(world, SHAPES[shape], (0, 0, 0.1), orientation=ON_ITS_SIDE)
    world.step(300)
    within("Rolling ball and cylinder: acceleration", abs(body.velocity[0] / (3 * share) - 1), 1e-3)
    assert body.angular_velocity == pytest.approx((0, body.velocity[0] / 0.1, 0), abs=0.02)


def test_skidding_ball_ends_up_rolling_at_five_sevenths():
    world = World()
    world.add_floor()
    ball = add(world, SHAPES["sphere"], (0, 0, 0.1), velocity=(7, 0, 0))
    world.step(200)
    assert ball.velocity == pytest.approx((5, 0, 0), abs=1e-6)


def test_rolling_resistance_stops_a_ball(within):
    world = World()
    world.add_floor()
    ball = add(world, SHAPES["sphere"], (0, 0, 0.1), velocity=(2, 0, 0), rolling_resistance=0.005)
    ball.angular_velocity = (0, 20, 0)
    world.step(1400)
    expected = 2**2 / (2 * 5 / 7 * 0.05 * G)
    within("Rolling resistance: stopping distance", abs(ball.position[0] / expected - 1), 0.005)
    assert np.abs(ball.angular_velocity).max() < 1e-4


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("restitution", [0.3, 0.8, 1.0])
def test_bounce_height_is_e_squared(shape, restitution, within):
    world = World()
    world.add_floor()
    body = add(world, SHAPES[shape], (0, 0, 1.1), restitution=restitution)
    world.step(95)
    heights = [world.step() or body.position[2] - 0.1 for _ in range(100)]
    within("Bounce height against e², m", abs(max(heights) - restitution**2), 0.002)
    assert heights[0] < 0.2  # it has just left the floor


@pytest.mark.parametrize(
    ("first", "second"), list(itertools.combinations_with_replacement(SHAPES, 2))
)
def test_head_on_impacts_follow_newton(first, second):
    world = World(gravity=(0, 0, 0))
    a = add(world, SHAPES[first], (0, 0, 0), 3, velocity=(0, 0, 4), restitution=0.5)
    b = add(world, SHAPES[second], (0, 0, 1.013), 1, velocity=(0, 0, -2), restitution=0.5)
    world.step(60)
    assert (a.velocity[2], b.velocity[2]) == pytest.approx((1.75, 4.75), abs=0.02)


@pytest.mark.filterwarnings("ignore::frcsim_py.RotationLimitWarning")
@pytest.mark.parametrize(
    ("first", "second"), list(itertools.combinations_with_replacement(SHAPES, 2))
)
def test_glancing_impacts_keep_momentum_and_make_no_energy(first, second):
    for seed in range(10):
        random, world = np.random.default_rng(seed), World(gravity=(0, 0, 0))
        turns = [quaternion(turn) for turn in Rotation.random(2, random_state=seed)]
        a = add(world, SHAPES[first], (0, 0, 0), 2, turns[0], (3, 0, 0), restitution=0.5)
        b = add(
            world,
            SHAPES[second],
            (0.6, *random.uniform(-0.1, 0.1, 2)),
            1,
            turns[1],
            restitution=0.5,
        )
        world.step(100)
        assert b.velocity[0] > 0.3
        assert 2 * a.velocity + b.velocity == pytest.approx((6, 0, 0), abs=1e-9)
        energy = sum(
            x.mass * x.velocity @ x.velocity + momentum_of(x) @ x.angular_velocity for x in (a, b)
        )
        assert energy < 18


@pytest.mark.filterwarnings("ignore::frcsim_py.RotationLimitWarning")
@pytest.mark.parametrize("moving_wall", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_nothing_tunnels_through_a_thin_plate_at_25_metres_a_second(shape, moving_wall):
    small = {"sphere": Sphere(0.02), "box": Box((0.04,) * 3), "cylinder": Cylinder(0.02, 0.04)}
    for seed in range(25):
        world, turn = World(gravity=(0, 0, 0)), quaternion(Rotation.random(random_state=seed))
        plate = world.add_body(kinematic=True, velocity=(-25 * moving_wall, 0, 0))
        world.add_shape(plate, Box((0.003, 20, 20)))
        geometry = small.get(shape) or Hull(np.array(ROCK) / 5)
        body = add(
            world, geometry, (-0.5 - seed / 200, 0, 0), 0.1, turn, (0 if moving_wall else 25, 0, 0)
        )
        for _ in range(15):
            world.step()
            assert body.position[0] < plate.position[0]
        assert body.velocity[0] - plate.velocity[0] < 25  # it reached the plate


def test_a_struck_ball_is_not_driven_through_the_wall_behind_it():
    for start in np.linspace(-1, -0.9, 11):
        world = World(gravity=(0, 0, 0))
        world.add_shape(None, Box((0.003, 2, 2)), (0.05, 0, 0))
        ball = add(world, Sphere(0.02), (0, 0, 0), 0.05)
        striker = add(world, Sphere(0.1), (start, 0, 0), 0.2, velocity=(25, 0, 0))
        world.step(40)
        assert ball.position[0] < 0.05 and striker.velocity[0] < 20


def test_fast_ball_is_not_deflected_by_an_edge_that_it_clears():
    for start in np.linspace(-1, -0.9, 11):
        world = World(gravity=(0, 0, 0))
        world.add_shape(None, Box((0.05, 1, 1)), (0, 0, -0.5))
        ball = add(world, Sphere(0.075), (start, 0, 0.078), velocity=(25, 0, 0))
        world.step(20)
        assert tuple(ball.velocity) == (25, 0, 0) and ball.position[0] > 1


def test_stack_of_mixed_shapes_stands_still(within):
    world = World()
    world.add_floor()
    names = ["box", "cylinder", "hull", "box", "cylinder", "hull"]
    stack = [
        add(world, SHAPES[name], (0, 0, 0.1 + 0.2 * level)) for level, name in enumerate(names)
    ]
    world.step(2000)
    drift = max(
        np.linalg.norm(body.position - (0, 0, 0.1 + 0.2 * level))
        for level, body in enumerate(stack)
    )
    within("Stack of six mixed shapes after 10 s: drift, m", drift, 0.005)
    stack[0].position = (1, 0, 0.1)  # Without its base, the rest drops by that height.
    world.step(200)
    assert stack[1].position[2] == pytest.approx(0.1, abs=0.005)


def test_crossed_cylinders_and_edges_meet_where_geometry_says():
    diamond = quaternion(Rotation.from_euler("x", math.pi / 4))
    crossed = quaternion(Rotation.from_euler("y", math.pi / 4))
    along_x = quaternion(Rotation.from_euler("y", math.pi / 2))
    for below, above, turns, height in (
        (Cylinder(0.1, 1), Cylinder(0.1, 1), (ON_ITS_SIDE, along_x), 0.2),
        (Box((1, 0.2, 0.2)), Box((0.2, 1, 0.2)), (diamond, crossed), 0.2 * math.sqrt(2)),
    ):
        world = World()
        world.add_shape(None, below, orientation=turns[0])
        body = add(world, above, (0, 0, height + 0.02), orientation=turns[1])
        world.step(40)
        assert body.position == pytest.approx((0, 0, height), abs=5e-4)


@pytest.mark.filterwarnings("ignore::frcsim_py.RotationLimitWarning")
def test_heap_settles_inside_its_pen():
    world = World()
    world.add_floor()
    for normal in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)):
        world.add_wall(-0.35 * np.array(normal), normal)
    shapes, turns = itertools.cycle(SHAPES.values()), Rotation.random(24, random_state=3)
    heap = [
        add(
            world,
            next(shapes),
            (0.1 * (-1) ** level, 0, 0.3 + 0.35 * level),
            1,
            quaternion(turn),
            rolling_resistance=0.005,
        )
        for level, turn in enumerate(turns)
    ]
    world.step(2000)
    positions = np.array([body.position for body in heap])
    assert 0.099 < positions[:, 2].min() < 0.15 and np.abs(positions[:, :2]).max() < 0.251
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(positions, 2)) > 0.198
    assert max(np.linalg.norm(body.velocity) for body in heap) < 0.02


def test_a_kinematic_turntable_carries_a_box_round():
    world = World()
    table = world.add_kinematic_motor()
    world.add_shape(table, Cylinder(1, 0.2), (0, 0, -0.1))
    box, table.speed = add(world, SHAPES["box"], (0.5, 0, 0.1)), 1.0
    world.step(400)
    assert box.angular_velocity == pytest.approx((0, 0, 1), abs=1e-3)
    assert rotation_of(box).magnitude() == pytest.approx(2, abs=0.1)
