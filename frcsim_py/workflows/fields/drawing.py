"""A light copy of the CAD for the page, in the field's frame, with one mesh for each colour."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
import trimesh
from numpy.typing import NDArray
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from frcsim_py.workflows.fields.cad import Color, Mesh, Part
from frcsim_py.workflows.fields.sorting import FLAT, TINY
from frcsim_py.workflows.fields.surface import group_in_cubes
from frcsim_py.world.checks import Array

GRAIN = 0.012  # m: a part's vertices that share a cube of this side become one
PLAIN = 60  # triangles: a part with no more is left as it is
LIFT = 0.002  # m, so that tape shows above the page's own carpet
MOST_OPACITY = 60  # of 255, for clear panels: several of them are often in line
CLEAR = 190  # of 255: what is less opaque is a clear panel

Faces = NDArray[np.int64]


def _coarse(mesh: Mesh, scale: float) -> tuple[Array, Faces]:
    """Most of CAD's triangles are round bolt holes, and those shrink to nothing."""
    if len(mesh.faces) <= PLAIN:
        return mesh.vertices, mesh.faces
    kept, cubes = group_in_cubes(mesh.vertices, GRAIN / scale)
    faces = cubes[mesh.faces]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    return mesh.vertices[kept], faces[np.unique(np.sort(faces), axis=0, return_index=True)[1]]


def _is_drawn(part: Part, size: tuple[float, float]) -> bool:
    length, width, _ = part.bounds[1] - part.bounds[0]
    is_carpet = part.bounds[1, 2] < FLAT and length * width > size[0] * size[1] / 4
    return part.span > 2 * TINY and not is_carpet


def light_model(parts: Sequence[Part], size: tuple[float, float]) -> bytes:
    """The content of a .glb file. It has no normals, so each triangle is shaded flat."""
    coarse, scene = cache(_coarse), trimesh.Scene()
    by_color: dict[Color, list[tuple[Array, Faces]]] = defaultdict(list)
    for part in parts:
        vertices, faces = coarse(part.mesh, part.scale)
        if len(faces) and _is_drawn(part, size):
            by_color[part.mesh.color].append(
                (part.placed(vertices) + np.array((0, 0, LIFT)), faces)
            )
    for number, ((*color, opacity), meshes) in enumerate(by_color.items()):
        material = PBRMaterial(
            baseColorFactor=np.array([*color, MOST_OPACITY if opacity < CLEAR else 255], np.uint8),
            alphaMode="BLEND" if opacity < CLEAR else "OPAQUE",
            metallicFactor=0.0,
            roughnessFactor=0.6,
            doubleSided=True,
        )
        vertices, faces = trimesh.util.append_faces(*zip(*meshes, strict=True))
        mesh = trimesh.Trimesh(
            vertices, faces, visual=TextureVisuals(material=material), process=False
        )
        scene.add_geometry(mesh, geom_name=f"colour {number}")
    return bytes(scene.export(file_type="glb", include_normals=False))
