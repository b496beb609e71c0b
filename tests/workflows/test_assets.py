"""AdvantageScope's assets, placed here by its rule and with scipy's rotations."""

import json
import math
import struct

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from frcsim_py import World
from frcsim_py.errors import InputError
from frcsim_py.field.origin import CORNER
from frcsim_py.robot import asset
from frcsim_py.robot.robot import Robot
from frcsim_py.session import telemetry
from frcsim_py.view.watching import robot_glb_files
from frcsim_py.workflows.assets.finding import add_asset
from frcsim_py.workflows.assets.writing import write_asset
from frcsim_py.workflows.editing.trying import build
from support import TANK_TOML, frcsim

TURRET = '[[mechanism]]\nname = "turret"\ntype = "turret"\nmass = 2\n'
MODEL = f"""{TANK_TOML}
[[mechanism]]
name = "arm"
type = "arm"
mount = "turret"
position = [0.1, 0, 0.2]
length = 0.5
mass = 1
start = "90 deg"
{TURRET}position = [-0.2, 0.1, 0.3]
start = "40 deg"
[[camera]]
name = "front"
type = "limelight"
position = [0.3, 0, 0.5]
rotation = [0, "-20 deg", "30 deg"]
"""


def turned(turns):
    result = Rotation.identity()
    for turn in turns:
        result = Rotation.from_euler(turn["axis"], turn["degrees"], degrees=True) * result
    return result


def points(path):
    return trimesh.load_scene(path).to_geometry().vertices


def shown(folder, robot, number):
    """A component's vertices on the robot, with /frcsim/components as its poses."""
    values = {each[0]: each[2] for each in telemetry._describe_robot(robot, CORNER)}
    pose = np.frombuffer(values["/frcsim/components"]).reshape(-1, 7)[number]
    zero = json.loads((folder / "config.json").read_text())["components"][number]
    vertices = np.array(points(folder / f"model_{number}.glb"))
    zeroed = turned(zero["zeroedRotations"]).apply(vertices) + zero["zeroedPosition"]
    return Rotation.from_quat(pose[[4, 5, 6, 3]]).apply(zeroed) + pose[:3]


def test_a_logged_pose_puts_the_arms_tip_where_it_is(tmp_path):
    (tmp_path / "frcsim.toml").write_text(MODEL)
    assert frcsim("asset", tmp_path).returncode == 0
    [folder] = (tmp_path / ".frcsim" / "assets").glob("Robot_*")
    robot = Robot.load(World(), tmp_path / "frcsim.toml", (3, 2, 1))
    robot.mechanisms["arm"].coordinate, robot.mechanisms["turret"].coordinate = 0.5, -2.0
    vertices, reach = shown(folder, robot, 0), 0.1 + 0.5 * math.cos(0.5)
    pivot = np.array([-0.2 + 0.1 * math.cos(-2), 0.1 + 0.1 * math.sin(-2), 0.5])
    end = np.unique(vertices[np.linalg.norm(vertices - pivot, axis=1) > 0.4].round(6), axis=0)
    tip = [-0.2 + reach * math.cos(-2), 0.1 + reach * math.sin(-2), 0.5 + 0.5 * math.sin(0.5)]
    assert end.mean(axis=0) == pytest.approx(tip, abs=1e-5)
    assert points(folder / "model_0.glb")[:, 2].max() == pytest.approx(1.0)  # with no poses
    [camera] = json.loads((folder / "config.json").read_text())["cameras"]
    assert camera["position"] == pytest.approx([0.3, 0, 0.5])
    assert turned(camera["rotations"]).apply([1, 0, 0]) == pytest.approx(
        [0.814, 0.470, 0.342], abs=1e-3
    )
    for path in folder.glob("*.glb"):  # AdvantageScope needs normals, and a material's colour
        data = path.read_bytes()
        meshes = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["meshes"]
        for part in (part for mesh in meshes for part in mesh["primitives"]):
            assert "NORMAL" in part["attributes"] and "material" in part


@pytest.fixture
def teams(tmp_path):
    """Exported with +y up, and facing −y once upright. The turret is 0.2 m back, and 0.4 m up."""
    (folder := tmp_path / "scope" / "Robot_Ours").mkdir(parents=True)
    for file, name, at in (
        ("model", "Frame", (0, 0, 0)),
        ("model_0", "Hopper", (0, 0.1, 0)),
        ("model_1", "26-Turret Assembly", (0, 0.35, -0.2)),
    ):
        scene = trimesh.Scene(base_frame=name)
        scene.add_geometry(trimesh.creation.box((0.1, 0.1, 0.3)).apply_translation(at), name)
        (folder / f"{file}.glb").write_bytes(scene.export(file_type="glb"))
    turns = [{"axis": "x", "degrees": 90}, {"axis": "z", "degrees": 90}]
    zeroed = [
        {"zeroedRotations": turns, "zeroedPosition": at} for at in ([0, 0, 0.05], [0.2, 0, -0.35])
    ]
    config = {"name": "Ours", "rotations": turns, "position": [0, 0, 0.05], "components": zeroed}
    (folder / "config.json").write_text(json.dumps(config), "utf-8-sig")
    return folder


def test_a_teams_asset_gives_the_look_and_a_joints_place(tmp_path, teams):
    path = tmp_path / "frcsim.toml"
    text = add_asset(TANK_TOML + TURRET, tmp_path, path, pytest.fail)
    robot = build(text, path)
    assert robot.model.look.asset == "scope/Robot_Ours"
    assert robot.model.look.components == ["chassis", "turret"]
    assert robot.model.mechanism[0].position == (-0.2, 0, 0.4)
    assert [each["mount"] for each in robot_glb_files(robot, 0)[0]] == [
        "chassis",
        "chassis",
        "turret",
    ]
    folder = write_asset(robot, "ours", teams.parent)
    robot.mechanisms["turret"].coordinate = math.pi / 2
    vertices = shown(folder, robot, 0)
    assert vertices.min(axis=0) == pytest.approx([-0.25, -0.15, 0.35], abs=1e-6)
    assert vertices.max(axis=0) == pytest.approx([-0.15, 0.15, 0.45], abs=1e-6)
    assert points(folder / "model.glb")[:, 2].max() == pytest.approx(0.2)
    assert add_asset(TANK_TOML + TURRET, tmp_path, path, pytest.fail) == text  # ours is passed over
    assert write_asset(robot, "ours", teams.parent) == folder
    teams.rename(teams := teams.with_name("Robot_theirs_frcsim"))
    with pytest.raises(InputError, match=r"file\.exists"):
        write_asset(build(TANK_TOML, path), "theirs", teams.parent)
    assert asset.read_config(teams).generator == ""


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("model_1.glb", "version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("config.json", "{ // a comment\n}", "isn't JSON"),
        ("config.json", '{"rotations": [{"axis": "w", "degrees": 1}]}', "rotations[1].axis"),
        ("config.json", '{"components": [{}, {}, {}]}', "model_2.glb"),
    ],
)
def test_a_spoilt_asset_is_passed_over_with_its_cause(tmp_path, teams, file, content, words):
    (teams / file).write_text(content)
    warnings = []
    assert add_asset(TANK_TOML, tmp_path, tmp_path / "frcsim.toml", warnings.append) == TANK_TOML
    assert words in warnings[0]
