"""Plain shapes for a robot with no CAD, after those that the page draws."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import trimesh
from trimesh.transformations import euler_matrix, translation_matrix
from trimesh.visual.material import PBRMaterial

from frcsim_py.robot.mechanisms import AnyMechanism
from frcsim_py.robot.mechanisms.arm import Arm
from frcsim_py.robot.mechanisms.elevator import Elevator
from frcsim_py.robot.mechanisms.flywheel import Flywheel
from frcsim_py.robot.mechanisms.turret import Turret
from frcsim_py.robot.model import Model

# Linear red, green and blue, as glTF has them.
BLUE, METAL, DARK, ACCENT = (0.01, 0.13, 0.78), (0.5, 0.53, 0.6), (0.02,) * 3, (0.01, 0.46, 0.25)
BUMPER_DEPTH, BUMPER_HEIGHT, TUBE = 0.085, 0.125, 0.025  # m
Numbers = Sequence[float]


def _finished(mesh: trimesh.Trimesh, color: Numbers, at: Numbers, turn: Numbers) -> trimesh.Trimesh:
    """AdvantageScope takes a mesh's colour from its material. Faces share no vertex, to be flat."""
    mesh.apply_transform(translation_matrix(at) @ euler_matrix(*turn))
    mesh.unmerge_vertices()
    material = PBRMaterial(baseColorFactor=np.array([*color, 1.0]), metallicFactor=0.0)
    mesh.visual = trimesh.visual.TextureVisuals(material=material)
    return mesh


def box(
    size: Numbers, color: Numbers, at: Numbers = (0, 0, 0), pitch: float = 0
) -> trimesh.Trimesh:
    return _finished(trimesh.creation.box(size), color, at, (0, pitch, 0))


def drum(radius: float, width: float, color: Numbers, roll: float = math.pi / 2) -> trimesh.Trimesh:
    """Its axis is y, as a wheel's and a roller's are."""
    return _finished(trimesh.creation.cylinder(radius, width, 24), color, (0, 0, 0), (roll, 0, 0))


def chassis(model: Model) -> Iterator[trimesh.Trimesh]:
    *outside, top = model.chassis.size
    length, width = (max(0.05, side - 2 * BUMPER_DEPTH) for side in outside)
    low = min(model.chassis.clearance, model.chassis.bumper_clearance)
    yield box((length, width, 0.01), DARK, (0, 0, low + 0.03))
    for side in (-1, 1):
        x, y = (side * (each - BUMPER_DEPTH) / 2 for each in outside)
        yield box((BUMPER_DEPTH, outside[1], BUMPER_HEIGHT), BLUE, (x, 0, low + BUMPER_HEIGHT / 2))
        yield box((length, BUMPER_DEPTH, BUMPER_HEIGHT), BLUE, (0, y, low + BUMPER_HEIGHT / 2))
        x, y = side * (length - TUBE) / 2, side * (width - TUBE) / 2
        yield box((length, TUBE, TUBE), METAL, (0, y, top - TUBE / 2))
        yield box((TUBE, width, TUBE), ACCENT if side > 0 else METAL, (x, 0, top - TUBE / 2))
        for across in (y, -y):
            yield box((TUBE, TUBE, top - low), METAL, (x, across, (top + low) / 2))


def moving(item: AnyMechanism, robot_width: float) -> list[trimesh.Trimesh]:
    """The meshes of a mechanism's moving part, in its own frame."""
    if isinstance(item, Arm):
        beam = box((item.length, 0.05, 0.05), ACCENT, (item.length / 2, 0, 0))
        return [beam, drum(0.045, 0.1, DARK)]
    if isinstance(item, Elevator):
        return [box((0.07, 0.25, 0.14), ACCENT)]
    if isinstance(item, Turret):
        pointer = box((item.radius, 0.04, 0.04), ACCENT, (item.radius / 2, 0, 0.02))
        return [drum(item.radius, 0.03, DARK, roll=0), pointer]
    if isinstance(item, Flywheel):
        width = 0.7 * robot_width if item.type == "roller" else 0.22
        stripe = box((item.radius / 2, width + 0.004, 2.02 * item.radius), DARK)
        return [drum(item.radius, width, ACCENT), stripe]
    length = item.range[1] - item.range[0] + 0.05
    return [box((length, 0.014, 0.014), METAL, (-length / 2, 0, 0))]


def rails(item: Elevator) -> Iterator[trimesh.Trimesh]:
    """An elevator's fixed rails, in the frame of its carriage at zero travel."""
    middle, length = sum(item.range) / 2, item.range[1] - item.range[0] + 0.2
    for y in (-0.14, 0.14):
        at = (middle * math.sin(item.cant), y, middle * math.cos(item.cant))
        yield box((0.04, 0.03, length), METAL, at, item.cant)
