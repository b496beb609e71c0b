"""Adding loose pieces to a world, and carrying them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.physics.algebra import NO_ROTATION, ZERO, Quaternion, Vector
from frcsim_py.physics.pieces.carrying import move_carried
from frcsim_py.physics.scene import NONE
from frcsim_py.world import checks, parts, shapes
from frcsim_py.world.arithmetic import length, total
from frcsim_py.world.bodies import BodyBuilder
from frcsim_py.world.checks import Array
from frcsim_py.world.inertia import parallel_axis_term, turned_inertia
from frcsim_py.world.store import Store, recorded


class PieceBuilder(BodyBuilder):
    @recorded
    def add_piece(
        self,
        shape: shapes.Solid,
        mass: float,
        position: Any = ZERO,
        orientation: Any = NO_ROTATION,
        velocity: Any = ZERO,
        angular_velocity: Any = ZERO,
        *,
        offset: Any = ZERO,
        friction: float = 0.5,
        restitution: float = 0.0,
        rolling_resistance: float = 0.0,
        name: str | None = None,
    ) -> parts.Body:
        """A body of one shape and even density. It sleeps, and costs far less than `add_body`'s.

        Its pose is that of its centre of mass. `offset` moves the shape away from there, as if
        the piece were weighted. A box has no rolling resistance. Nothing can be fixed to a piece.
        """
        scene, name = self.store.scene, self._new_name(name, "piece")
        if not isinstance(shape, shapes.Solid):
            cure = "Give a Sphere, Box, Cylinder, Tube, Ring, Cone or Hull."
            raise InputError("value.conflict", f"{name}.shape", f"It can't be {shape!r:.60}.", cure)
        self.store.geometry(shape)  # all is checked before anything is added
        middle = shapes.middle_of(shape, checks.vector(offset, f"{name}.offset"))
        rolling = checks.not_negative(rolling_resistance, f"{name}.rolling_resistance")
        material: dict[str, Any] = {
            "friction": checks.not_negative(friction, f"{name}.friction"),
            "restitution": checks.fraction(restitution, f"{name}.restitution"),
            "rolling_resistance": 0.0 if isinstance(shape, shapes.Box) else rolling,
        }
        inertia = shape.inertia(checks.positive(mass, f"{name}.mass"))
        state = (position, orientation, velocity, angular_velocity)
        body = self.add_body(mass, inertia, *state, name=name)
        index = self.add_shape(body, shape, middle, **material).indices["shapes"]
        row = scene.shapes[index]
        row.piece = body.row("bodies").piece = scene.pieces.append(
            body=body.indices["bodies"],
            shape=index,
            radius=length(np.abs(middle) + row.size) + row.radius + row.rounding,
            turn_mobility=parts.turn_mobility(body.inertia),
        )
        return body


@dataclass(frozen=True)
class Grip:
    """How a piece is carried, in its carrier's own frame."""

    carrier: parts.Body | parts.Link
    position: Vector
    orientation: Quaternion
    mass: float
    inertia: Array  # in the piece's frame


class Carrying:
    """The parked pieces and balls that follow a body and load it.

    A link takes their mass and inertia where they are. A tree's root takes their mass at its own
    centre of mass, as from a hopper.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.grips: dict[int, Grip] = {}  # by `Carried.item`
        self._unloaded: dict[int, tuple[float, Array, Array]] = {}  # a link's own, by its body

    def _weigh(self, grip: Grip, sign: int) -> None:
        link, index = grip.carrier, grip.carrier.indices["bodies"]
        row = self._store.scene.bodies[index]
        if row.parent == NONE:
            link.mass += sign * grip.mass
            return
        own = self._unloaded.setdefault(
            index, (row.mass, np.array(row.center), np.array(row.inertia))
        )
        masses = [own]
        for each in self.grips.values():
            if each.carrier.indices["bodies"] == index:
                turned = turned_inertia(each.inertia, each.orientation)
                masses.append((each.mass, np.array(each.position), turned))
        mass, center, inertia = own
        if len(masses) == 1:
            del self._unloaded[index]
        else:
            mass = total(part for part, _, _ in masses)
            center = np.sum([part * place for part, place, _ in masses], axis=0) / mass
            moved = [tensor + parallel_axis_term(part, at - center) for part, at, tensor in masses]
            inertia = np.sum(moved, axis=0)
        row.mass, row.center, row.inertia = mass, tuple(center), tuple(inertia)
        self._store.reweigh(index)

    def _write_table(self) -> None:
        table = self._store.scene.carried
        table.length = 0
        for item, grip in self.grips.items():
            carrier = grip.carrier.indices["bodies"]
            self._store.placed(carrier)
            table.append(
                item=item, carrier=carrier, offset=grip.position, orientation=grip.orientation
            )
        move_carried(self._store.scene)

    def _mark(self, item: int, carried: bool) -> None:
        scene = self._store.scene
        (scene.bodies[item] if item >= 0 else scene.balls[-1 - item]).carried = carried

    def start(self, item: int, grip: Grip) -> None:
        self.grips[item] = grip
        self._weigh(grip, 1)
        self._mark(item, True)
        self._write_table()

    def end(self, item: int) -> None:
        """Stop carrying it. It is left where it is, with its carrier's motion."""
        if item in self.grips:
            move_carried(self._store.scene)
            self._weigh(self.grips.pop(item), -1)
            self._mark(item, False)
            self._write_table()
