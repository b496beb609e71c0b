"""Writing an asset whose components are a model's mechanisms, as /frcsim/components has them.

Each file shows its part where the robot starts, in the robot's frame. A component's zeroed
rotations and position undo its starting pose, so a logged pose puts it in its place.
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import trimesh
from trimesh.transformations import quaternion_matrix, translation_matrix

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.physics.algebra import NO_ROTATION, ZERO, add_scaled, rotate
from frcsim_py.robot import asset
from frcsim_py.robot.cameras.lens import Placement, chain, inverse
from frcsim_py.robot.mechanisms.elevator import Elevator
from frcsim_py.robot.robot import Robot
from frcsim_py.session import track
from frcsim_py.workflows.assets import shapes
from frcsim_py.world.geometry import to_euler

Mesh = tuple[str, trimesh.Trimesh, Placement]  # what it rides on, and its place on the robot


def _matrix(placement: Placement) -> Any:
    return translation_matrix(placement[0]) @ quaternion_matrix(placement[1])


def _starts(robot: Robot) -> tuple[dict[str, Placement], list[tuple[float, Placement]]]:
    """The starting places of the chassis and mechanisms by name, and of the wheels with radii."""
    drawn = track.describe_robot(robot)
    rows = [drawn["start"][at : at + 7] for at in range(0, len(drawn["start"]), 7)]
    back = inverse(robot.placement())
    found = [chain(back, (tuple(row[:3]), tuple(row[3:]))) for row in rows]
    names = ["chassis", *robot.mechanisms]
    wheels = zip(drawn["wheels"], found[len(names) :], strict=True)
    return dict(zip(names, found, strict=False)), list(wheels)


def _plain(robot: Robot) -> Iterator[Mesh]:
    model, (starts, wheels) = robot.model, _starts(robot)
    yield from (("chassis", mesh, (ZERO, NO_ROTATION)) for mesh in shapes.chassis(model))
    yield from (("chassis", shapes.drum(size, 0.04, shapes.DARK), at) for size, at in wheels)
    for item in model.mechanism:
        position, orientation = start = starts[item.name]
        yield from ((item.name, x, start) for x in shapes.moving(item, model.chassis.size[1]))
        if isinstance(item, Elevator):
            joint = robot.mechanisms[item.name].row("joints")
            zero = add_scaled(position, rotate(orientation, joint.axis), -joint.position)
            yield from ((item.mount, mesh, (zero, orientation)) for mesh in shapes.rails(item))


def _from_cad(robot: Robot, parts: list[asset.Part]) -> Iterator[Mesh]:
    starts = _starts(robot)[0]
    for part in parts:
        try:
            meshes = trimesh.load_scene(part.path, process=False).dump()
        except Exception as error:  # trimesh raises whatever its parser meets
            cause, cure = f"It can't be read: {error!s:.100}.", "Export it uncompressed."
            raise InputError("file.syntax", str(part.path), cause, cure) from None
        place = chain(starts[part.mount], (part.position, part.orientation))
        yield from ((part.mount, x, place) for x in meshes if isinstance(x, trimesh.Trimesh))
    for name in starts.keys() - {part.mount for part in parts}:  # every component needs a file
        yield name, shapes.box((0.002,) * 3, shapes.DARK), starts[name]


def _entry(placement: Placement, turns: str = "rotations", at: str = "position") -> dict[str, Any]:
    """Roll, pitch and yaw are turns about the fixed x, y and z, in that order."""
    angles = zip("xyz", to_euler(placement[1]), strict=True)
    return {
        turns: [{"axis": axis, "degrees": round(math.degrees(x), 6) + 0.0} for axis, x in angles],
        at: [round(each, 6) + 0.0 for each in placement[0]],
    }


def _config(robot: Robot, name: str) -> dict[str, Any]:
    starts, back = _starts(robot)[0], inverse(robot.placement())
    return {
        "name": f"{name} (frcsim)",
        "generator": asset.GENERATOR,
        "disableSimplification": True,  # or it would drop small parts
        "rotations": [],
        "position": ZERO,
        "cameras": [
            {
                "name": camera.name,
                **_entry(chain(back, camera.placement())),
                "resolution": camera.settings.resolution,
                "fov": round(math.degrees(camera.settings.field_of_view), 3),
            }
            for camera in robot.cameras
        ],
        "components": [
            {"name": each, **_entry(inverse(starts[each]), "zeroedRotations", "zeroedPosition")}
            for each in robot.mechanisms
        ],
    }


def _require_own_folder(folder: Path) -> None:
    """It must be new, empty or ours: a team's own asset is never overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_empty = not any(folder.iterdir())
    except OSError as error:
        raise files.unwritable(folder, error) from None
    try:
        if is_empty or asset.read_config(folder).generator == asset.GENERATOR:
            return
    except InputError:
        pass
    cause = "It exists, and is not an asset that frcsim wrote."
    raise InputError("file.exists", str(folder), cause, "Give another folder, or move it away.")


def write_asset(robot: Robot, name: str, assets: Path) -> Path:
    """Returns its own folder, which is in `assets`."""
    scenes = {each: trimesh.Scene() for each in ("chassis", *robot.mechanisms)}
    parts = asset.parts(robot.model.look, robot.folder)
    for mount, mesh, place in _from_cad(robot, parts) if parts else _plain(robot):
        scenes[mount].add_geometry(mesh, transform=_matrix(place))
    names = ["model.glb", *(f"model_{number}.glb" for number in range(len(robot.mechanisms)))]
    # AdvantageScope leaves out a mesh that has no normals.
    data = [scene.export(file_type="glb", include_normals=True) for scene in scenes.values()]
    _require_own_folder(folder := assets / f"Robot_{re.sub(r'[^A-Za-z0-9_-]', '_', name)}_frcsim")
    files.write_text(folder / "config.json", json.dumps(_config(robot, name), indent=2) + "\n")
    for file, content in zip(names, data, strict=True):
        files.write_bytes(folder / file, content)
    return folder
