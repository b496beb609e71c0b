import math

import pytest

from frcsim_py import InputError
from frcsim_py.field.loading import BUILT_IN
from frcsim_py.physics.collision.support import to_world
from frcsim_py.session.default_field import default_field
from made_up_field import LENGTH, WIDTH, write_tags
from matches import Arena, duty
from support import TANK

CRATES = BUILT_IN["crates"].read_text("utf-8")


def arena_from(tmp_path, text):
    path = tmp_path / "my field.toml"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    return Arena(path)


@pytest.mark.parametrize(
    ("alliance", "start"), [("blue", (4.3, 4, math.pi)), ("red", (9.7536 - 4.3, 4, 0))]
)
def test_crate_scores_while_it_lies_in_the_mirrored_bay(alliance, start):
    arena = Arena("crates")
    robot = arena.add(TANK, start, alliance)
    arena.game.set_mode("auto")
    duty(robot, 0.25, 0, 1, 2, 3)
    arena.run(3.2)
    assert {
        side: score["total"] for side, score in arena.game.score().items() if score["total"]
    } == {alliance: 5}
    crate = next(iter(next(goal for goal in arena.game.goals if goal.credits).credits))
    arena.pieces.take(crate, "test")
    arena.run(0.1)
    assert arena.game.rules.total(alliance) == 0
    assert arena.pieces.release(crate, (5, 5, 1))
    arena.run(2)
    assert arena.pieces.positions()[crate] == pytest.approx((5, 5, 0.127), abs=0.002)


def test_mirror_reflects_a_turned_hull(tmp_path):
    wedge = '[[solid]]\nname = "wedge"\ntype = "hull"\nposition = [3, 1, 0]\nrotation = [0.1, 0.2, 0.7]\n'
    arena = arena_from(
        tmp_path,
        'format = 1\nsymmetry = "mirrored"\n'
        + wedge
        + "points = [[0,0,0], [1,0,0], [0,2,0], [0,0,3]]",
    )
    scene = arena.world.store.scene
    blue, red = (
        sorted(to_world(shape, scene.vertices[shape.first_vertex + i]) for i in range(4))
        for shape in list(scene.shapes)[-2:]
    )
    for (x, y, z), twin in zip(blue, reversed(red), strict=True):
        assert twin == pytest.approx((16.541 - x, y, z))


def test_extending_a_built_in_field_changes_only_what_is_given(tmp_path):
    arena = arena_from(
        tmp_path, 'format = 1\nEXTENDS = "Rebuilt"\n[Piece.Fuel]\nRestitution = "30%"'
    )
    kind = arena.world.store.scene.ball_kinds[0]
    assert (kind.restitution, kind.mass, len(arena.pieces)) == (0.3, 0.215, 504)


@pytest.mark.parametrize(
    ("old", "new", "code", "said"),
    [
        (
            'material = "wood"',
            'material = "wod"',
            "value.unknown",
            'solid[1].material: There is no [material.wod]. Did you mean "wood"?',
        ),
        ('piece = "crate"', 'piece = "crates"', "value.unknown", "pile[1].piece"),
        ("symmetry", "symetry", "key.unknown", '"symmetry"'),
        ("radius = 0.2\n", "", "key.missing", "solid[2].radius"),
        ("count = [1, 3]", "count = [500, 3]", "limit.pieces", "200"),
        ("twin_id = 2", "twin_id = 1", "name.repeated", "tag"),
        ("0.25]", "-0.08]", "shape.flat", "piece"),
        ("format = 1", "format = 3", "load.version", "format"),
        ("format = 1", 'format = 1\nrules = "rebilt"', "value.unknown", '"rebuilt"'),
        ("format = 1", 'format = 1\nextends = "rebilt"', "value.unknown", '"rebuilt"'),
    ],
)
def test_fault_names_the_file_and_key(tmp_path, old, new, code, said):
    assert old in CRATES
    with pytest.raises(InputError) as caught:
        arena_from(tmp_path, CRATES.replace(old, new))
    assert (
        caught.value.code == code
        and said in str(caught.value)
        and "my field.toml" in str(caught.value)
    )


def test_low_chute_lets_crates_out_turned_for_each_side(tmp_path):
    arena = arena_from(
        tmp_path,
        """format = 1
extends = "crates"
piece.crate.shape.rotation = [0, 0, "30 deg"]
chute.slot = { piece = "crate", count = 1, release = "always", outlets = [{ position = [2, 1, 0.14] }] }""",
    )
    arena.game.set_mode("teleop")
    arena.run(1)
    assert arena.pieces.free.all()
    assert [body.pose.rotation().z_degrees for body in arena.pieces.bodies[-2:]] == pytest.approx(
        [30, 150], abs=0.1
    )


def test_a_mode_carries_on_after_a_pause(tmp_path):
    periods = ", ".join(f'{{ name = "{name}", mode = "teleop", seconds = 1 }}' for name in "ab")
    arena = arena_from(tmp_path, f'format = 1\nextends = "crates"\nperiod = [{periods}]')
    for mode, seconds in (("teleop", 1), (None, 1), ("teleop", 0.5)):
        arena.game.set_mode(mode)
        arena.run(seconds)
    assert (arena.game.period.name, arena.game.time_left()) == ("b", 0.5)


def test_a_hull_with_no_points_is_refused_at_its_key(tmp_path):
    text = 'format = 1\n[piece.rock]\nmass = 1\nshape = { type = "hull", points = [] }\n'
    with pytest.raises(InputError, match=r"shape\.flat.*piece\.rock\.shape\.points"):
        arena_from(tmp_path, text)


def test_a_path_may_have_a_backslash_that_toml_takes_for_an_escape(tmp_path):
    (folder := tmp_path / "games" / "deploy").mkdir(parents=True)
    write_tags(folder / "tags.json")
    (tmp_path / "frcsim.toml").write_text('[code]\nfield = "games\\next.toml"\n')
    text = f'format = 1\nsize = [{LENGTH}, {WIDTH}]\ntag_layout = "deploy\\tags.json"\n'
    (tmp_path / "games" / "next.toml").write_text(text)
    assert len(list(Arena(default_field(tmp_path)).game.field.tags())) == 4


def test_a_path_with_a_null_character_is_a_missing_file(tmp_path):
    (path := tmp_path / "field.toml").write_text(
        'format = 1\nsize = [16, 8]\ntag_layout = "a\\u0000b"\n'
    )
    with pytest.raises(InputError, match=r"file\.missing"):
        Arena(path)
