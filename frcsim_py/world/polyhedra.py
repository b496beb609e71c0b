"""Storing flat-faced shapes: boxes, hulls, and the slices of round ones."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import cross
from frcsim_py.physics.collision.hollow import COSINE, SINE
from frcsim_py.physics.scene import HULL, Scene
from frcsim_py.world.arithmetic import matmul, total
from frcsim_py.world.checks import Array

Outline = Sequence[tuple[float, float]]  # corners as (radius, z), counter-clockwise
HALF_WIDTH = SINE / (1 + COSINE)  # of a slice, per unit of radius: the tangent of half its angle


def _add_vertices(scene: Scene, points: Array) -> None:
    table = scene.vertices
    start, end = table.length, table.length + len(points)
    table.reserve(end)
    table.data[start:end], table.length = points, end


def add_polyhedron(scene: Scene, vertices: Array, normals: Array) -> dict[str, Any]:
    """Store the vertices, then each face's corners counter-clockwise from outside."""
    fields = {
        "size": np.abs(vertices).max(axis=0),
        "first_vertex": scene.vertices.length,
        "vertex_count": len(vertices),
        "first_face": scene.faces.length,
        "face_count": len(normals),
    }
    _add_vertices(scene, vertices)
    for normal in normals:
        heights = matmul(vertices, normal)
        corners = vertices[heights > (distance := heights.max()) - 1e-8]
        spokes = corners - corners.sum(axis=0) / len(corners)
        across = cross(normal.tolist(), spokes[0].tolist())  # numpy's own takes ten times as long
        sines, cosines = matmul(spokes, across).tolist(), matmul(spokes, spokes[0]).tolist()
        angles = np.array(list(map(elementary.atan2, sines, cosines)))
        scene.faces.append(
            normal=normal,
            distance=distance,
            first_corner=scene.vertices.length,
            corner_count=len(corners),
        )
        _add_vertices(scene, corners[angles.argsort()])
    return fields


def _wedge(outline: Outline) -> tuple[Array, Array]:
    """The corners and face normals of the slice along +x of an outline turned about z."""
    vertices = [(r, side * r * HALF_WIDTH, z) for r, z in outline for side in (-1, 1)]
    normals = [(-HALF_WIDTH, side, 0.0) for side in (-1.0, 1.0)]
    for (r, z), (next_r, next_z) in itertools.pairwise([*outline, outline[0]]):
        normals.append((next_z - z, 0.0, r - next_r))
    lengths = [[math.sqrt(x * x + y * y + z * z)] for x, y, z in normals]
    return np.array(vertices), np.divide(normals, lengths)


def add_wedge_faces(scene: Scene, outline: Outline) -> dict[str, Any]:
    vertices, normals = _wedge(outline)
    first = scene.faces.length
    for normal in normals:
        scene.faces.append(normal=normal, distance=matmul(vertices, normal).max())
    return {"first_wedge_face": first, "wedge_face_count": len(normals)}


def add_stave(scene: Scene, outline: Outline) -> int:
    """Its inner face just touches the true hole, so whatever fits in that fits here."""
    vertices, normals = _wedge(outline)
    middle = (total(radius for radius, _ in outline) / len(outline), 0.0, 0.0)
    fields = add_polyhedron(scene, vertices - middle, normals)
    return scene.staves.append(kind=HULL, offset=middle, **fields)
