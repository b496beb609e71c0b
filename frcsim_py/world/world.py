"""`World`: the physics core's public face."""

import operator
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from frcsim_py.errors import DAMAGED_DATA, InputError, SimulationError
from frcsim_py.physics import arrange
from frcsim_py.physics.integration import ROTATION_LIMIT
from frcsim_py.physics.scene import HEALTHY, MOST_CONTACTS, OUT_OF_ROOM
from frcsim_py.physics.step import compiled_steps
from frcsim_py.physics.tables import address_of, view_of
from frcsim_py.world import checks, derivative, saving
from frcsim_py.world.balls import BallBuilder
from frcsim_py.world.checks import Array
from frcsim_py.world.machines import MachineBuilder
from frcsim_py.world.pieces import PieceBuilder
from frcsim_py.world.sensors import SensorBuilder
from frcsim_py.world.store import Part, Store

EARTH = (0.0, 0.0, -9.81)
STEPS_PER_CALL = 2000  # Ctrl-C is seen only between calls into machine code


class RotationLimitWarning(UserWarning):
    """A body turns too far in one step for its law to be accurate."""


class World(MachineBuilder, SensorBuilder, BallBuilder, PieceBuilder):
    """Bodies, motors and joints, advanced in steps of `step` seconds. It starts with no floor."""

    def __init__(self, step: float = 0.005, gravity: Any = EARTH, iterations: int = 8) -> None:
        self.store = Store(step, gravity, iterations)
        self.warnings: list[str] = []
        self._warned_about: set[int] = set()
        # A step takes only microseconds, so `step` reaches these two by the shortest way.
        self._address = address_of(self.store.scene)
        self._past_limit = view_of(self.store.scene, "past_limit")

    @property
    def step_size(self) -> float:
        return self.store.scene.step

    @property
    def time(self) -> float:
        return self.store.scene.steps_taken * self.step_size

    @property
    def gravity(self) -> Array:
        return np.array(self.store.scene.gravity)

    @gravity.setter
    def gravity(self, gravity: Any) -> None:
        self.store.scene.gravity = checks.vector(gravity, "gravity")
        self.store.scene.balls.column("still_steps")[:] = 0
        self.store.scene.pieces.column("still_time")[:] = 0

    @property
    def parts(self) -> list[Any]:
        """What the `add_…` methods returned, in order. A loaded world has the same list."""
        return list(self.store.parts)

    def __getitem__(self, name: str) -> Any:
        """The first part with this name."""
        named: dict[str, Part] = {part.name: part for part in reversed(self.store.parts)}
        checks.choice(name, list(named), "name")
        return named[name]

    @property
    def state_hash(self) -> str:
        """Equal for two worlds exactly when their motion is equal, bit for bit."""
        self.step(0)
        return saving.state_hash(self.store)

    def step(self, count: int = 1) -> None:
        """Advance by `count` steps."""
        store, scene = self.store, self.store.scene
        if type(count) is not int or count < 0:
            count = _step_count(count)
        if not store.arranged:
            store.arrange()
        if store.unstarted:
            store.start_sensors()
        while True:
            batch = count if count < STEPS_PER_CALL else STEPS_PER_CALL
            status = compiled_steps.machine_code(self._address, batch)
            count -= batch
            if status != HEALTHY:
                count += scene.steps_left
                self._recover(status)
            elif count == 0:
                break
        store.links_placed = True
        if self._past_limit[0]:
            self._warn_of_fast_bodies()

    def _recover(self, status: int) -> None:
        scene = self.store.scene
        if status != OUT_OF_ROOM:
            cause = f"Its state stopped being finite at {self.time:g} s."
            cure = "Check the loads on it, or shorten the step."
            raise SimulationError(
                "state.not-finite", self.store.name_of(scene.culprit), cause, cure
            )
        if (
            max(scene.contacts.length, scene.touches.length, scene.patch_points.length)
            > MOST_CONTACTS
        ):
            cause = f"There are over {MOST_CONTACTS} contacts."
            raise SimulationError("limit.contacts", "", cause, "Start the bodies further apart.")
        arrange.make_room(scene, scene.contacts.length, scene.touches.length)

    def _warn_of_fast_bodies(self) -> None:
        self.store.scene.past_limit = False
        turns = self.store.scene.bodies.column("peak_turn")
        for index in sorted(set(np.flatnonzero(turns).tolist()) - self._warned_about):
            self._warned_about.add(index)
            self.warnings.append(
                f"[law.rotation-limit] {self.store.body_names[index]}: In one step it turned "
                f"{turns[index]:.2f} rad, past the limit of {ROTATION_LIMIT}. Shorten the step."
            )
            warnings.warn(self.warnings[-1], RotationLimitWarning, stacklevel=3)

    def derivative(
        self, of: Sequence[derivative.Quantity], by: Sequence[derivative.Quantity], steps: int = 1
    ) -> Array:
        """The exact Jacobian of quantities after `steps` steps, by quantities as they are now.

        A quantity is a part and an attribute, such as `(body, "velocity")`, `(motor, "duty")` or
        `(world, "gravity")`; vectors and matrices give a row or column for each component. The
        world doesn't advance. It refuses if a contact would act.
        """
        self.step(0)
        return derivative.derivative(self.store, of, by, _step_count(steps))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole world as JSON. `load` carries on from it bit for bit."""
        self.step(0)
        saving.write(self.store, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            document = saving.read(Path(path))
            world = cls(**document["world"])
            saving.rebuild(world, document)
        except InputError as error:
            raise error.within(str(path)) from None
        except DAMAGED_DATA as error:
            cause = f"This isn't a whole saved world ({error!r:.100})."
            raise InputError("load.damaged", str(path), cause, "Save it again.") from None
        return world


def _step_count(count: Any) -> int:
    if not hasattr(count, "__index__") or count < 0:
        cure = "Give a whole number of steps, 0 or more."
        raise InputError("value.not-a-count", "count", f"Got {count!r}.", cure)
    return operator.index(count)
