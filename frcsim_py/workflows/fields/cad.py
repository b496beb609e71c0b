"""The parts in a glTF file of a field."""

import re
import struct
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.world.checks import Array

MOST_BYTES, MOST_PARTS, MOST_TRIANGLES = 200_000_000, 50_000, 50_000_000
COMPRESSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization"}
PLAIN_COLOR = (160, 160, 160, 255)
CURE = "Give AdvantageScope's model.glb, or export the field's CAD as uncompressed glTF."

Color = tuple[int, ...]  # red, green, blue and opacity, from 0 to 255


@dataclass(frozen=True, eq=False)
class Mesh:
    """A shape in its own frame. All the copies of a part share one."""

    vertices: Array
    faces: NDArray[np.int64]
    color: Color

    @cached_property
    def areas(self) -> Array:
        return np.asarray(trimesh.triangles.area(self.vertices[self.faces]))


@dataclass(frozen=True, eq=False)
class Part:
    names: tuple[str, ...]  # its own first, then those of the assemblies that it is in
    mesh: Mesh
    matrix: Array  # 4 by 4, from the mesh's frame

    def placed(self, points: Array) -> Array:
        """Points of the mesh's frame, in the field's."""
        return points @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    def moved(self, matrix: Array) -> "Part":
        return replace(self, matrix=matrix @ self.matrix)

    @cached_property
    def scale(self) -> float:
        """Metres in a unit of the mesh, along the axis that is stretched most."""
        return float(f"{np.linalg.norm(self.matrix[:3, :3], axis=0).max():.4g}")

    @cached_property
    def bounds(self) -> Array:
        points = self.placed(self.mesh.vertices)
        return np.array([points.min(axis=0), points.max(axis=0)])

    @property
    def span(self) -> float:
        return float(np.linalg.norm(self.bounds[1] - self.bounds[0]))


def plain_name(name: str) -> str:
    """The name without a copy's number, or the characters that AdvantageScope's loader changes."""
    return re.sub(r"(_<?\d+>?)+$", "", re.sub(r"[\[\].:/]", "", re.sub(r"\s", "_", name)))


def _check_header(path: Path) -> None:
    data = files.read_bytes(path, MOST_BYTES)
    if data.startswith(b"version https://git-lfs"):
        cause = "It only points to a model."
        raise InputError("file.syntax", str(path), cause, "Fetch that with `git lfs pull`.")
    if data.startswith(b"PK"):
        raise InputError("file.syntax", str(path), "It is a zip file.", "Unzip it first.")
    if data.startswith(b"glTF"):
        data = data[20 : 20 + struct.unpack("<I", data[12:16])[0]]
    header = files.parse_json(data.decode("utf-8-sig"))
    if used := COMPRESSIONS & set(header.get("extensionsRequired", ())):
        raise InputError("file.syntax", str(path), f"It is compressed, by {min(used)}.", CURE)


def _mesh(geometry: Any) -> Mesh:
    material = getattr(geometry.visual, "material", None)
    color = getattr(material, "baseColorFactor", None)
    if color is None:
        color = PLAIN_COLOR if material or not geometry.visual.kind else geometry.visual.main_color
    # CAD repeats a vertex for each face that meets there, which leaves the surface in pieces.
    whole = trimesh.Trimesh(geometry.vertices, geometry.faces, process=True)
    return Mesh(np.array(whole.vertices), np.array(whole.faces), tuple(map(int, color)))


def _parts(path: Path) -> list[Part]:
    with path.open("rb") as file:
        kind = "glb" if file.read(4) == b"glTF" else "gltf"
    scene = trimesh.load_scene(path, file_type=kind, process=False)
    nodes, parents = scene.graph.nodes_geometry, scene.graph.transforms.parents
    sizes = {name: len(getattr(each, "faces", ())) for name, each in scene.geometry.items()}
    if len(nodes) > MOST_PARTS or sum(sizes[scene.graph[n][1]] for n in nodes) > MOST_TRIANGLES:
        cause = f"It has over {MOST_PARTS} parts or {MOST_TRIANGLES} triangles."
        raise InputError("file.too-large", str(path), cause, "Export it with less detail.")
    shared: dict[Any, Mesh] = {}  # exporters often write a mesh again for each copy
    parts = []
    for node in nodes:
        matrix, name = scene.graph[node]
        if not sizes[name]:  # lines and points
            continue
        geometry, names = scene.geometry[name], [name]
        color = getattr(getattr(geometry.visual, "material", None), "baseColorFactor", None)
        key = (hash(geometry.vertices), hash(geometry.faces), name if color is None else (*color,))
        mesh = shared[key] = shared.get(key) or _mesh(geometry)
        while node is not None and len(names) < 50:
            names.append(str(node))
            node = parents.get(node)
        if len(mesh.faces) and np.isfinite(matrix).all():
            parts.append(Part(tuple(map(plain_name, names)), mesh, np.array(matrix)))
    return parts


def read_parts(path: Path) -> list[Part]:
    try:
        _check_header(path)
        parts = _parts(path)
    except InputError:
        raise
    except Exception as error:  # trimesh raises whatever a damaged file happens to cause
        cause = f"It can't be read as glTF ({error!s:.100})."
        raise InputError("file.syntax", str(path), cause, CURE) from None
    if not parts:
        raise InputError("file.syntax", str(path), "It holds no surfaces.", CURE)
    return parts
