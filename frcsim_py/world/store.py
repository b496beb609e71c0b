"""A scene, the parts that were added to it, and the calls that added them."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.physics import arrange, scene, tables
from frcsim_py.physics.algebra import rotation_matrix
from frcsim_py.physics.kinematics import place_tree
from frcsim_py.world import checks
from frcsim_py.world.laws import MOST_PARTS
from frcsim_py.world.shapes import Hull

Method = TypeVar("Method", bound=Callable[..., Any])


class Part:
    """Something in a world. `indices` says which row of which table holds it."""

    __slots__ = ("indices", "name", "store")

    def __init__(self, store: "Store", name: str, **indices: int) -> None:
        self.store, self.name, self.indices = store, name, indices

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def row(self, table: str) -> Any:
        row: tables.Row = getattr(self.store.scene, table)[self.indices[table]]
        return row

    def changed(self, field: str) -> None:
        self.store.links_placed = False

    def input_field(self, name: str) -> str | None:
        """The field that assigning to `name` writes, where that isn't the one that it reads."""
        return None


class Store:
    def __init__(self, step: float, gravity: Any, iterations: int) -> None:
        self.scene = tables.create(scene.Scene)
        self.scene.step = checks.positive(step, "step")
        self.scene.gravity = checks.vector(gravity, "gravity")
        self.scene.iterations = max(1, int(min(checks.positive(iterations, "iterations"), 1e4)))
        self.scene.bodies.append(kinematic=True)
        # The first encoder stands for any that is unplugged.
        self.scene.encoders.append(
            noise=self.scene.noises.append(), first_count=self.scene.counts.append()
        )
        self.body_names = ["ground"]
        self.parts: list[Part] = []
        self.part_numbers: dict[frozenset[tuple[str, int]], int] = {}  # by each part's indices
        self.calls: list[dict[str, Any]] = []
        self.adding = False  # whether an `add_…` call is under way
        self._geometries: dict[str, dict[str, Any]] = {}
        self.arranged = False
        self.links_placed = False
        self.unstarted: list[Callable[[], None]] = []  # each starts a sensor that was just added

    def start_sensors(self) -> None:
        """Sensors start when they are first read or stepped, so parts can be set in place first."""
        starts, self.unstarted = self.unstarted, []
        for start in starts:
            start()

    def arrange(self) -> None:
        if not self.arranged:
            arrange.arrange(self.scene)
            self.arranged = True

    def geometry(self, shape: Any) -> dict[str, Any]:
        """A shape's fields. Equal shapes share their vertices and faces."""
        if isinstance(shape, Hull):
            key = checks.numbers(shape.points, (-1, 3), "Hull.points").tobytes().hex()
        else:
            with np.printoptions(floatmode="unique"):
                key = repr(shape)
        if key not in self._geometries:
            self._geometries[key] = shape.store(self.scene)
        return self._geometries[key]

    def reweigh(self, body: int) -> None:
        if self.arranged:
            arrange.update_masses(self.scene, self.scene.bodies[body].tree)

    def placed(self, body: int) -> scene.Body:
        """A body's row, brought up to date if something was moved by hand."""
        row = self.scene.bodies[body]
        if row.parent == scene.NONE:
            row.rotation = rotation_matrix(row.orientation)
        elif not self.links_placed:
            self.arrange()
            place_tree(self.scene, self.scene.trees[row.tree], 0.0)
        return row

    def name_of(self, culprit: int) -> str:
        """A body's name by its index, or for −1 − n, that of ball n."""
        return self.body_names[culprit] if culprit >= 0 else f"ball {-1 - culprit}"

    def index_of(self, part: Part, table: str) -> int:
        if not isinstance(part, Part) or part.store is not self or table not in part.indices:
            cause = f"{part!r} isn't among this world's {table}."
            raise InputError("value.foreign", "", cause, "Pass what this world's add_… returned.")
        return part.indices[table]

    def link_of(self, joint: int) -> Part:
        """The part that was added with this joint."""
        return {part.indices.get("joints"): part for part in self.parts}[joint]

    def body_of(self, mount: Part | None) -> int:
        """The body that something is to be fixed to."""
        index = scene.GROUND if mount is None else self.index_of(mount, "bodies")
        if self.scene.bodies[index].piece != scene.NONE:
            cause, cure = "Nothing can be fixed to a piece.", "Make it with add_body."
            raise InputError("value.conflict", self.body_names[index], cause, cure)
        return index

    def plain(self, value: Any) -> Any:
        """An argument as JSON."""
        if isinstance(value, Part):  # a motor's rotor is known by its motor
            return {"part": self.part_numbers[frozenset(value.indices.items())]}
        if dataclasses.is_dataclass(value):
            fields = {name: self.plain(field) for name, field in vars(value).items()}
            return {"class": type(value).__name__, **fields}
        if checks.is_rotation(value):
            return checks.quaternion(value, "")
        if hasattr(value, "z"):
            return checks.vector(value, "")
        return np.asarray(value).tolist()


def recorded(method: Method) -> Method:
    """Keep a successful `add_…` call with all its arguments: a saved world is rebuilt by them."""
    signature = inspect.signature(method)

    @functools.wraps(method)
    def call(builder: Any, *arguments: Any, **keywords: Any) -> Any:
        store: Store = builder.store
        if store.adding:  # it is a part of another call, which will make it again
            return method(builder, *arguments, **keywords)
        if len(store.parts) >= MOST_PARTS:
            cause = f"A world holds at most {MOST_PARTS} parts, counting shapes and joints."
            raise InputError("limit.parts", method.__name__, cause, "Use fewer.")
        store.adding = True
        try:
            part = method(builder, *arguments, **keywords)
        finally:
            store.adding = False
        bound = signature.bind(builder, *arguments, **keywords)
        bound.apply_defaults()
        given = {name: store.plain(value) for name, value in list(bound.arguments.items())[1:]}
        store.calls.append({"add": method.__name__.removeprefix("add_"), **given})
        store.part_numbers.setdefault(frozenset(part.indices.items()), len(store.parts))
        store.parts.append(part)
        store.arranged = store.links_placed = False
        return part

    return cast(Method, call)
