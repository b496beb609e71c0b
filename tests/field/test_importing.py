"""A field file from CAD and a tag layout, and what is said of things inside its solids."""

import json
import math
import re

import numpy as np
import pytest
import trimesh
from pytest import approx
from trimesh.transformations import euler_matrix, translation_matrix

import made_up_field as made_up
from frcsim_py.errors import InputError
from frcsim_py.field.clashes import find_clashes
from frcsim_py.field.loading import BUILT_IN, load_field
from frcsim_py.workflows.fields.cad import read_parts
from frcsim_py.workflows.fields.importing import new_field
from frcsim_py.workflows.fields.placing import FieldConfig, place_on_field
from made_up_field import BASKET, LENGTH, POST, WIDTH, write_model, write_tags
from matches import Arena, depth_in_solids

SIZE = (LENGTH, WIDTH)
TAGS = np.array([(0, 2, 1), (10, 4, 1), (3.15, 1, 0.8), (6.85, 5, 0.8)])


def make(folder, model, tags, pieces=()):
    new_field(tags, model, folder / "field.toml", pieces, 400, (said := []).append)
    return folder / "field.toml", "\n".join(said)


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("Équipe 1")
    return make(folder, write_model(folder / "cad.glb"), write_tags(folder / "tags.json"))


def with_lines(imported, tmp_path, lines):
    (path := tmp_path / "field.toml").write_text(f"{imported[0].read_text()}\n{lines}")
    return Arena(path)


def test_solids_stand_where_the_cad_does_and_nowhere_else(imported):
    arena = Arena(imported[0])
    file, world = arena.game.field.file, arena.world
    assert (file.size, file.symmetry, len(file.tag)) == (SIZE, "rotational", 4)
    assert world.warnings == []  # so the tags' covers hide nothing
    names = [solid.name.partition(" #")[0] for solid in file.solid]
    assert (names.count("Rail"), names.count("Post")) == (2, 2)
    assert set(names) == {"Rail", "Post", "Wall", "Basket"}
    world.store.arrange()
    assert depth_in_solids(world, np.array([(*POST, 0.5)])) == approx(0.15, abs=0.003)
    for angle in np.linspace(0, math.tau, 8, endpoint=False) + math.tau / 16:
        wall = (BASKET[0] + 0.29 * math.cos(angle), BASKET[1] + 0.29 * math.sin(angle), 0.15)
        assert depth_in_solids(world, np.array([wall])) > 0
    air = [(*BASKET, 0.15), (1.5, 1.5, 0.3), *((*xy, 0.12) for xy in made_up.BALLS)]
    assert depth_in_solids(world, np.array(air)) < -0.2


@pytest.mark.slow
def test_fewer_solids_still_leave_the_basket_and_the_floor_open(imported, tmp_path):
    sources = (imported[0].with_name(name) for name in ("tags.json", "cad.glb"))
    new_field(*sources, tmp_path / "few.toml", [], 14, lambda line: None)
    arena = Arena(tmp_path / "few.toml")
    assert len(arena.game.field.file.solid) == 14 < len(load_field(imported[0]).solid)
    arena.world.store.arrange()
    assert depth_in_solids(arena.world, np.array([(*BASKET, 0.15), (0.3, 0.3, 0.01)])) < -0.1


def test_the_pages_model_is_in_the_fields_frame_without_pieces_or_carpet(imported):
    drawn = trimesh.load_scene(imported[0].with_suffix(".glb"))
    assert drawn.bounds == approx(np.array([(-0.05, -0.05, 0), (10.05, 6.05, 1.5)]), abs=0.003)
    points = drawn.to_mesh().vertices
    assert np.linalg.norm(points[:, :2] - made_up.BALLS[0], axis=1).min() > 0.5
    blue = next(m for m in drawn.geometry.values() if m.visual.material.baseColorFactor[0] == 0)
    assert blue.bounds[1, 0] < LENGTH / 2


def test_the_suggested_lines_make_a_game_whose_ball_scores_in_the_hollow_basket(imported, tmp_path):
    assert "4 of Game_Ball_v21" in imported[1]
    text = re.sub(r"(?m)^# (?=\[|\w+ = )", "", imported[0].read_text())
    text = text.replace("[0.5, 4, 1]", f"[{BASKET[0]}, {BASKET[1]}, 0.1]")
    (tmp_path / "field.toml").write_text(text.replace("[0.5, 1, 0.5]", "[0.4, 0.4, 0.2]"))
    arena = Arena(tmp_path / "field.toml")
    assert sorted(map(tuple, arena.pieces.positions()[:, :2].round(3))) == sorted(made_up.BALLS)
    assert arena.pieces.radius(0) == approx(0.12)
    arena.game.set_mode("teleop")
    assert arena.pieces.release(0, (*BASKET, 1), (0.1, 0, 0))
    arena.run(2)
    assert arena.game.rules.total("blue") == 2


@pytest.mark.parametrize(
    "frame",
    [
        np.eye(4),
        euler_matrix(math.pi / 2, 0, 0) @ made_up.CENTER,
        np.diag([1000, 1000, 1000, 1]) @ euler_matrix(0, 0, math.pi / 2) @ made_up.CENTER,
        np.diag([1 / 0.0254] * 3 + [1]) @ euler_matrix(0, math.pi / 2, 0),
        translation_matrix((40, -7, 0.3)) @ euler_matrix(0, 0, math.pi),
    ],
)
def test_any_unit_turn_and_origin_is_found_from_the_tags_and_colours(frame, tmp_path):
    parts = read_parts(path := write_model(tmp_path / "cad.glb", frame))
    placed = place_on_field(parts, SIZE, TAGS, None, path, lambda line: None)
    post = next(part for part in placed if part.names[0] == "Post" and part.mesh.color[2])
    assert post.bounds.mean(axis=0) == approx((*POST, 0.5), abs=1e-4)


def test_an_assets_config_settles_what_the_tags_cannot(tmp_path):
    parts = read_parts(path := write_model(tmp_path / "cad.glb"))
    turns = [*made_up.CONFIG["rotations"], {"axis": "z", "degrees": 180}]
    for keys, x, warns in (
        (made_up.CONFIG, 3, False),
        (made_up.CONFIG | {"rotations": turns}, 7, False),
        ({"rotations": turns}, 3, False),  # as before AdvantageScope 2026
        ({}, 3, True),
    ):
        config, said = FieldConfig.model_validate(keys), []
        placed = place_on_field(parts, SIZE, TAGS, config, path, said.append)
        post = next(part for part in placed if part.names[0] == "Post" and part.mesh.color[2])
        assert (post.bounds[:, 0].mean(), "warning" in said[0]) == (approx(x), warns)


def test_an_asset_with_2027s_layout_gives_its_staged_pieces_and_stations(tmp_path):
    folder = write_model(tmp_path / "Field3d" / "model.glb", is_mirrored=True).parent
    staged = [{"stagedObjects": ["Game_Ball_v21_3"]}, {"stagedObjects": ["Basket", "Basket_1"]}]
    extra = {"gamePieces": staged, "driverStations": [[5, -2], [5, 0], [5, 2.5]] * 2}
    (folder / "config.json").write_text(json.dumps(made_up.CONFIG | extra), "utf-8-sig")
    tags = write_tags(tmp_path / "tags.json", is_centered=True, is_mirrored=True)
    file = load_field(make(tmp_path, folder, tags)[0])
    assert (file.symmetry, file.stations) == ("mirrored", (5, 3, 0.5))
    assert file.tag[0].position == approx(made_up.COVERED_TAG)
    assert {solid.name.partition(" #")[0] for solid in file.solid} == {"Rail", "Post", "Wall"}


def test_bad_input_is_refused_and_nothing_is_written(imported, tmp_path):
    model, tags = (imported[0].with_name(name) for name in ("cad.glb", "tags.json"))
    whole = model.read_bytes()
    draco = json.dumps({"extensionsRequired": ["KHR_draco_mesh_compression"]}).encode()
    for data, message in (
        (b"", "can't be read as glTF"),
        (whole[: len(whole) // 2], "can't be read as glTF"),
        (b"version https://git-lfs.github.com", "git lfs pull"),
        (b"PK\3\4", "Unzip"),
        (draco, "compressed"),
        (trimesh.Scene(trimesh.creation.box()).export(file_type="glb"), "field.misfit"),
    ):
        (tmp_path / "bad.glb").write_bytes(data)
        with pytest.raises(InputError, match=message):
            make(tmp_path, tmp_path / "bad.glb", tags)
    with pytest.raises(InputError, match='Did you mean "Basket"'):
        make(tmp_path, model, tags, ["baskit"])
    assert [path.name for path in tmp_path.iterdir()] == ["bad.glb"]
    before = imported[0].read_bytes()
    with pytest.raises(InputError, match=r"file\.exists"):
        make(imported[0].parent, model, tags)
    assert imported[0].read_bytes() == before


def test_a_model_of_only_the_carpet_is_refused(tmp_path):
    trimesh.creation.box((LENGTH, WIDTH, 0.01)).export(model := tmp_path / "carpet.glb")
    layout = {"tags": [], "field": {"length": LENGTH, "width": WIDTH}}
    (tags := tmp_path / "tags.json").write_text(json.dumps(layout))
    with pytest.raises(InputError, match="Nothing in it stands on the field"):
        make(tmp_path, model, tags)


def test_whatever_is_inside_a_solid_is_named(imported, tmp_path):
    arena = with_lines(
        imported,
        tmp_path,
        """
        [[tag]]
        id = 9
        position = [3.1, 1, 0.4]
        [piece.ring]
        shape = { type = "ring", radius = 0.4, inner_radius = 0.3 }
        mass = 1
        [[pile]] # round the post, as a ring may be
        piece = "ring"
        position = [3, 1, 0.05]
        [[pile]]
        piece = "ring"
        position = [3.35, 1, 0.5]
        twin = false
        [[pile]]
        piece = "ring"
        position = [5, 3, 0]
        twin = false
        [[goal]]
        position = [2, 4.5, 0.15]
        size = [0.4, 0.4, 0.3]
        [[goal]]
        position = [3, 1, 0.8]
        size = [0.4, 0.4, 0.3]
        exits = [{ position = [1, 1, 1] }, { position = [1, -0.02, 0.2] }]
        """,
    )
    found = [re.match(r'.*?field\.(\S+): .*inside "(\w+)', each) for each in arena.world.warnings]
    assert [each.groups() for each in found] == [
        ("tag", "Post"),
        *[("goal", "Post"), ("goal.exits", "Rail")] * 2,
        ("pile", "Post"),
        ("pile", "floor"),
    ]


@pytest.mark.parametrize("name", BUILT_IN)
def test_nothing_is_inside_a_solid_on_a_built_in_field(name):
    arena = Arena(name)
    assert find_clashes(arena.game.field, arena.pieces) == []
