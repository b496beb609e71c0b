"""The exact derivative of the smooth step, by running its own source on complex numbers.

With an input x + iε, a result is f(x) + iε·f′(x) + O(ε²). Nothing is subtracted, so ε can be
1e-100 and f′ is exact to rounding: this is no finite difference.
"""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from frcsim_py.errors import InputError, suggest
from frcsim_py.physics import tables
from frcsim_py.physics.algebra import normalize
from frcsim_py.physics.scene import HEALTHY, OUT_OF_ROOM, Scene
from frcsim_py.physics.step import compiled_steps, complex_steps
from frcsim_py.world.checks import Array
from frcsim_py.world.parts import Field
from frcsim_py.world.store import Part, Store

EPSILON = 1e-100
Quantity = tuple[Any, str]  # a part, or the world, and the name of one of its attributes


def _cells(store: Store, scene: Scene, quantity: Quantity, is_input: bool) -> NDArray[Any]:
    """The memory of one quantity in a copy of the scene."""
    owner, name = quantity
    if getattr(owner, "store", None) is not store:
        raise InputError("value.foreign", name, f"{owner!r} isn't in this world.")
    if not isinstance(owner, Part):
        choices = {"gravity": "gravity", "step_size": "step"}
        if name in choices:
            return scene._table.column(choices[name])
    else:
        fields = dict(inspect.getmembers_static(type(owner), lambda item: isinstance(item, Field)))
        choices = {key: field.field for key, field in fields.items()}
        if name in fields:
            table, field = fields[name].table, fields[name].field
            index = owner.indices[table]
            field = (is_input and owner.input_field(name)) or field
            cells: NDArray[Any] = getattr(scene, table).column(field)[index : index + 1]
            if cells.dtype.kind in "fc":
                return cells
            del choices[name]
    raise InputError("value.unknown", name, "It has no derivative.", suggest(name, choices))


def _require_smooth(store: Store, steps: int) -> None:
    """Run the real step on a copy, and refuse if it does anything that the smooth one doesn't."""
    real, smooth = tables.duplicate(store.scene), tables.duplicate(store.scene)
    for table in (smooth.moving_shapes, smooth.memories, smooth.connections, smooth.confinements):
        table.length = 0
    smooth.ball_kinds.length = smooth.pieces.length = 0
    smooth.bodies.column("resting")[:] = False
    statuses = {compiled_steps(real, steps), compiled_steps(smooth, steps)}
    if not statuses <= {HEALTHY, OUT_OF_ROOM}:
        raise InputError("state.not-finite", "derivative", "The motion isn't finite.")
    fields = ("position", "orientation", "velocity", "angular_velocity")
    if real.connections.length or not all(
        np.array_equal(real.bodies.column(name), smooth.bodies.column(name)) for name in fields
    ):
        cause = "A contact, a confinement or a joint between bodies acts in these steps."
        cure = "Take fewer steps, or model the joint with add_link."
        raise InputError("derivative.not-smooth", "derivative", cause, cure)


def _nudge(scene: Scene, quantity: Quantity, cells: NDArray[Any], component: int) -> None:
    owner, name = quantity
    cells.flat[component] += EPSILON * 1j
    if name == "orientation":  # as on assignment, it is kept at unit length
        cells[0] = normalize(tuple(cells[0].tolist()))
    if name == "inertia":  # and this symmetric; equal moments no longer stay equal
        cells[0] = (cells[0] + cells[0].T) / 2
        scene.trees[scene.bodies[owner.indices["bodies"]].tree].isotropic = False


def derivative(store: Store, of: Sequence[Quantity], by: Sequence[Quantity], steps: int) -> Array:
    height = sum(_cells(store, store.scene, quantity, False).size for quantity in of)
    widths = [_cells(store, store.scene, quantity, True).size for quantity in by]
    _require_smooth(store, steps)
    columns = []
    for quantity, width in zip(by, widths, strict=True):
        for component in range(width):
            scene = tables.duplicate(store.scene, complex)
            scene.bodies.column("resting")[:] = False
            _nudge(scene, quantity, _cells(store, scene, quantity, True), component)
            complex_steps(scene, steps)
            columns += [_cells(store, scene, result, False).imag.ravel() for result in of]
    jacobian: Array = np.concatenate([[], *columns]).reshape(sum(widths), height).T / EPSILON
    return jacobian
