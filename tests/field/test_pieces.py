"""Pieces of every shape on a field: how they are given, handled, sensed and shown."""

import math
import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from frcsim_bridge.wire import Mode
from frcsim_py import InputError
from frcsim_py.session import telemetry, track
from frcsim_py.session.recording import Recorder, made_by
from frcsim_py.session.replay import Recording
from matches import FEEDER, FLYWHEEL, INTAKE, SWERVE, Arena, duty
from sessions import held_session
from support import ROOT, TANK, G, changed, quaternion, rotation_of

SHAPES = {
    "tube": 'radius = 0.057, inner_radius = 0.051, length = 0.3, rotation = [0, "90 deg", 0]',
    "ring": 'radius = "7 in", inner_radius = "5 in"',
    "cone": "radius = 0.1, inner_radius = 0.094, top_radius = 0.025, length = 0.3",
    "disc": "radius = 0.14, length = 0.04",
    "box": "size = [0.2, 0.2, 0.2]",
    "sphere": "radius = 0.1",
}
PEG = '[[solid]]\nname = "peg"\ntype = "cylinder"\nradius = 0.02\nlength = 1\nposition = [6, 6, 0.5]\n'


def field_of(folder, *kinds, more=""):
    """One of each kind, 1 m apart along y from (4, 2)."""
    text = f"format = 1\n{more}"
    for number, kind in enumerate(kinds):
        text += f'[piece.{kind}]\nmass = 0.65\nshape = {{ type = "{kind}", {SHAPES[kind]} }}\n'
        text += f'[[pile]]\npiece = "{kind}"\nposition = [4, {2 + number}, 0.15]\ntwin = false\n'
    (path := folder / "field.toml").write_text(text)
    return path


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ('type = "tube", radius = 0.05, length = 1', "inner_radius.*given by its radius and"),
        ('type = "ring", radius = 0.1, inner_radius = 0.1', "inner_radius.*leaves no wall"),
        ('type = "ring", radius = 0.1, inner_radius = 0.05, length = 1', "length.*Remove it"),
        ('type = "cone", radius = 0.1, top_radius = 0.2, length = 1', "top_radius.*wider"),
    ],
)
def test_a_wrong_shape_is_refused_by_its_key(tmp_path, shape, message):
    (path := tmp_path / "a.toml").write_text(
        f"format = 1\n[piece.a]\nmass = 1\nshape = {{{shape}}}"
    )
    with pytest.raises(InputError, match=f"(?s)a.toml.*{message}"):
        Arena(path)


@pytest.mark.parametrize("kind", ["tube", "ring", "cone", "disc", "box"])
def test_a_robot_collects_each_shape_and_launches_it_along_its_line(tmp_path, kind):
    arena = Arena(field_of(tmp_path, kind))
    robot = arena.add(changed(SWERVE, hopper={"preload": 0}), (4, 1.36, math.pi / 2))
    duty(robot, 0.5, INTAKE, FLYWHEEL)
    arena.run(2)
    assert robot.hopper.held == [0]
    duty(robot, 0, INTAKE)
    duty(robot, 0.5, FEEDER)
    while robot.hopper.held:
        arena.run(0.02)
        assert arena.world.time < 4
    body = arena.pieces.bodies[0]
    start, velocity = body.position, body.velocity
    nose = rotation_of(body).apply((0, 0, 1) if kind == "tube" else (1, 0, 0))
    assert nose == pytest.approx(velocity / np.linalg.norm(velocity), abs=0.01)
    arena.run(0.4)
    assert body.position == pytest.approx(start + 0.4 * velocity - (0, 0, 0.08 * G), abs=1e-6)


def test_a_chute_feeds_tubes_that_come_to_rest(tmp_path):
    chute = '[chute.a]\npiece = "tube"\ncount = 6\nrelease = "always"\n'
    chute += "outlets = [{ position = [1, 1, 1], velocity = [2, 0, 0] }]\n"
    arena = Arena(field_of(tmp_path, "tube", more=chute))
    arena.game.set_mode("teleop")
    arena.run(12)
    assert arena.pieces.free.all() and all(map(arena.pieces.is_asleep, range(13)))


@pytest.mark.parametrize(
    ("kind", "place", "turn", "distance"),
    [
        ("tube", (3, 1, 0.5), 0, 1 - 0.057),
        ("tube", (3, 1, 0.5), 90, 4),  # through its hole
        ("tube", (3, 1.054, 0.5), 90, 1 - 0.15),
        ("ring", (3, 1, 0.5), 0, 1 - 0.1778),
        ("ring", (3, 1, 0.5), 90, 4),
        ("cone", (3, 1, 0.5), 0, 1 - 0.07),
    ],
)
def test_a_rangefinder_sees_the_true_shape(tmp_path, kind, place, turn, distance):
    arena = Arena(field_of(tmp_path, kind))
    sensor = {"device": "analog:1", "position": [0, 0, 0.5]}
    robot = arena.add(TANK | {"rangefinder": [sensor]}, (2, 1, 0))
    port = next(port for port in robot.harness.ports if port.spec.name == "analog:1")
    arena.pieces.place(0, place, quaternion(Rotation.from_euler("y", turn, degrees=True)))
    assert port.read()[0] == pytest.approx(distance, abs=0.002)
    arena.pieces.carry(0, "gripper", robot.chassis)
    assert port.read()[0] == pytest.approx(distance, abs=0.002)
    arena.pieces.take(0, "hopper")
    assert port.read()[0] == 4


@pytest.mark.parametrize("kind", ["tube", "sphere"])
def test_a_carried_piece_loads_its_link_and_leaves_with_its_motion(tmp_path, kind):
    arena = Arena(field_of(tmp_path, kind))
    world, pieces = arena.world, arena.pieces
    arm = world.add_link(None, "hinge", (2, 2, 2), (0, 1, 0), mass=1, inertia=0.1)
    pieces.carry(0, "gripper", arm, (0.5, 0, 0), (1, 0, 0, 0))
    world.step(2)
    own = 0.4 * 0.65 * 0.1**2 if kind == "sphere" else pieces.bodies[0].inertia[1, 1]
    assert arm.speed == pytest.approx(0.01 * 0.65 * G * 0.5 / (0.1 + 0.65 * 0.25 + own), rel=1e-4)
    world.step(40)
    angle, speed = arm.coordinate, arm.speed
    tip = pytest.approx((2 + math.cos(angle) / 2, 2, 2 - math.sin(angle) / 2))
    assert pieces.pose(0)[0] == tip
    pieces.drop(0)
    assert pieces.pose(0)[0] == tip
    assert pieces.velocity(0) == pytest.approx(
        -speed / 2 * np.array([math.sin(angle), 0, math.cos(angle)])
    )
    world.step(20)
    assert (arm.mass, arm.speed) == (1, pytest.approx(speed)) and pieces.free[0]


@pytest.mark.parametrize("kind", ["tube", "sphere"])
def test_a_piece_dropped_inside_a_robot_passes_through_it_only_once(tmp_path, kind):
    arena = Arena(field_of(tmp_path, kind))
    robot, pieces = arena.add(TANK, (2, 4, 0)), arena.pieces
    pieces.carry(0, "gripper", robot.chassis, (0, 0, 0))
    pieces.drop(0)
    duty(robot, -0.3, 0, 1, 2, 3)
    arena.run(1.2)
    assert pieces.pose(0)[0] == pytest.approx((2, 4, pieces.least_radius(0)), abs=0.1)
    duty(robot, 0.3, 0, 1, 2, 3)
    arena.run(2)
    assert pieces.pose(0)[0][0] > robot.chassis.position[0] > 2


def test_a_tube_fits_round_a_peg_but_not_through_it_or_another(tmp_path):
    pieces, upright = Arena(field_of(tmp_path, "tube", "box", more=PEG)).pieces, (1, 0, 0, 0)
    assert pieces.fits(0, (6.02, 6, 0.5), upright)
    assert not pieces.fits(0, (6.05, 6, 0.5), upright)
    assert pieces.fits(0, (4.16, 3, 0.15), upright)
    assert not pieces.fits(0, (4.14, 3, 0.15), upright)
    assert pieces.pose(0)[0] == (4, 2, 0.15)


@pytest.mark.parametrize("origin", ["corner", "center"])
def test_poses_reach_telemetry_pictures_and_replays(tmp_path, origin):
    field = str(field_of(tmp_path, *SHAPES))
    with held_session(tmp_path, [0.5, 0.5], field=field, start=None, origin=origin) as session:
        Recorder(session, tmp_path / "a.frcsim")
        session.boot()
        session.play(Mode.TELEOP, 1)
        pieces = session.game.pieces
        values = {each.name: each for each in telemetry.describe(session, session.players[0])}
        for index, name in enumerate(pieces.names[1:], 1):
            position, orientation = session.origin.placement(*pieces.pose(index))
            sent = struct.unpack("<7d", values[f"/frcsim/pieces/{name}"][2])
            assert sent == pytest.approx((*position, *orientation))
        shown = np.frombuffer(track.snapshot(session)[-4 * (5 * 7 + 3) : -12], "<f4")
        assert shown == pytest.approx(pieces.poses()[1:].ravel(), abs=1e-6)
    summary = Recording(tmp_path / "a.frcsim").replay()
    assert summary["reproduced"]
    axis = Rotation.from_euler("xyz", summary["pieces"]["rotations"]["tube"][0]).apply((0, 0, 1))
    assert axis == pytest.approx((1 if origin == "corner" else -1, 0, 0), abs=0.01)


def test_a_piece_put_down_at_its_standing_height_stays_there(tmp_path):
    field = field_of(tmp_path, *SHAPES)
    field.write_text(
        field.read_text().replace('"90 deg"', "0").replace("inner_radius = 0.094,", "")
    )
    arena = Arena(field)
    heights = [arena.pieces.standing_height(index) for index in range(6)]
    assert all(arena.pieces.release(n, (8, 1 + n, height)) for n, height in enumerate(heights))
    arena.run(1)
    assert arena.pieces.positions()[:, 2] == pytest.approx(heights, abs=1e-4)


def test_a_recording_from_before_pieces_slept_replays_to_its_hash():
    """A robot pushes crates and pylons along."""
    summary = Recording(ROOT / "tests" / "samples" / "crates-1.frcsim").replay()
    assert summary["reproduced"] or made_by()["platform"] != "Linux x86_64"
    assert min(x for x, _, _ in summary["pieces"]["positions"]["crate"]) < 3
