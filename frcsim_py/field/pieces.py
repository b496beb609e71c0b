"""The game pieces: balls and bodies under one numbering, and who holds each."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from frcsim_py.errors import InputError
from frcsim_py.field.field import Field
from frcsim_py.field.format import Piece
from frcsim_py.field.frame import Side
from frcsim_py.field.zones import Zones
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import (
    NO_ROTATION,
    ZERO,
    Quaternion,
    Vector,
    add,
    compose,
    conjugate,
    dot,
    rotate,
    subtract,
    transform,
)
from frcsim_py.physics.balls.neighbors import STEPS_TO_SLEEP
from frcsim_py.physics.collision.pairs import place_shape
from frcsim_py.physics.collision.spheres import distance_to
from frcsim_py.physics.collision.support import support
from frcsim_py.physics.scene import GROUND, NONE, WHEEL, Shape
from frcsim_py.world import checks, overlap, parts, shapes
from frcsim_py.world.arithmetic import length
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import from_euler
from frcsim_py.world.pieces import Carrying, Grip


class Start(NamedTuple):
    kind: str
    side: Side
    position: Vector
    holder: str | None = None
    spare: bool = False
    rotation: Vector = ZERO  # roll, pitch and yaw, on top of its kind's


def _extent(piece: Piece) -> Array:
    """The whole size of a box around a piece, in the piece's own frame."""
    shape = piece.shape
    if shape.points is not None:
        return np.array(2 * np.abs(shape.points).max(axis=0))
    diameter = 2 * (shape.radius or 0.0)
    if shape.type == "ring":
        return np.array((diameter, diameter, diameter / 2 - (shape.inner_radius or 0.0)))
    if shape.type == "cone":  # its centre of mass is nearer its base
        length = (shape.length or 0.0) - 2 * shape.geometry.center_of_mass[2]
        return np.array((diameter, diameter, length))
    return np.array(shape.size or (diameter, diameter, shape.length or diameter))


def _starting_places(field: Field) -> list[Start]:
    places = []
    for pile in field.file.pile:
        offsets = [(np.arange(count) - (count - 1) / 2) * pile.pitch for count in pile.count]
        x, y, z = pile.position
        for side, along, across in itertools.product(
            field.sides_of(pile.twin), offsets[0], offsets[1]
        ):
            position = side.point((x + along, y + across, z))
            places.append(Start(pile.piece, side, position, None, pile.spare, pile.rotation))
    for (name, chute), side in itertools.product(field.file.chute.items(), field.sides.values()):
        place = Start(
            chute.piece, side, side.point(chute.outlets[0].position), f"{side.alliance} {name}"
        )
        places += [place] * chute.count
    return sorted(places, key=lambda place: place.kind != field.file.ball)


class Pieces:
    """Balls come first. A piece that has a holder is out of the physics, or carried."""

    def __init__(self, field: Field) -> None:
        self.world, self.kinds = field.world, field.file.piece
        places = _starting_places(field)
        self.names = [place.kind for place in places]
        self.holders: list[str | None] = [None] * len(places)
        self.free = np.ones(len(places), bool)
        self.radii = {  # of a sphere around each kind
            name: (kind.shape.radius or 0.0)
            if kind.shape.type == "sphere"
            else length(_extent(kind)) / 2
            for name, kind in self.kinds.items()
        }
        self._radii = np.array([self.radii[name] for name in self.names])
        self._largest_radius = float(self._radii.max(initial=0))
        self.ball_count = self.names.count(field.file.ball or "")
        self.bodies: list[parts.Body] = []
        self.carried: dict[int, Grip] = {}
        self._carrying = Carrying(self.world.store)
        self._are_plain_bodies = False
        self._upright: list[Quaternion] = []  # how each body starts, and comes back
        try:
            if self.ball_count:
                ball = self.kinds[self.names[0]]
                self.balls = self.world.add_balls(
                    [place.position for place in places[: self.ball_count]],
                    radius=self.radius(0),
                    **ball.model_dump(exclude={"shape"}),
                )
            for place in places[self.ball_count :]:
                self._add_body(place)
        except InputError as error:
            raise error.within(f"{field.path}: piece") from None
        self._body_rows = np.array([body.indices["bodies"] for body in self.bodies], int)
        self._scene = self.world.store.scene
        self.zones = Zones(self._scene, self._body_rows.tolist())
        center = np.array([*field.file.size, 0]) / 2
        spares = [index for index, place in enumerate(places) if place.spare]
        self.spares = sorted(
            spares,
            key=lambda index: -round(length(places[index].position - center), 6),
        )
        for index, place in enumerate(places):
            if place.holder is not None:
                self.take(index, place.holder)

    def turned(self, kind: str, rotation: Vector, side: Side) -> Quaternion:
        """The orientation of a piece that is given a rotation on top of its shape's."""
        own = from_euler(*self.kinds[kind].shape.rotation)
        return side.orientation(compose(from_euler(*rotation), own) if any(rotation) else own)

    def _add_body(self, place: Start) -> None:
        name, position, kind = place.kind, place.position, self.kinds[place.kind]
        orientation = self.turned(name, place.rotation, place.side)
        self._upright.append(orientation)
        material = kind.model_dump(include={"friction", "restitution", "rolling_resistance"})
        material |= {"offset": kind.shape.position, "name": name}
        self.bodies.append(
            self.world.add_piece(kind.shape.geometry, kind.mass, position, orientation, **material)
        )

    def make_plain_bodies(self) -> None:
        """For a recording without the law "piece": none sleeps, and a hull turns as its box."""
        scene, self._are_plain_bodies = self._scene, True
        for body in self.bodies:
            kind, row = self.kinds[body.name], body.row("bodies")
            shape = scene.shapes[scene.pieces[row.piece].shape]
            row.piece, shape.piece, shape.rolling_resistance = NONE, NONE, kind.rolling_resistance
            if kind.shape.type == "hull":
                body.inertia = shapes.Box(_extent(kind)).inertia(kind.mass)
            self.world.store.arranged = False
        scene.pieces.length = 0

    def __len__(self) -> int:
        return len(self.names)

    def mass(self, index: int) -> float:
        return self.kinds[self.names[index]].mass

    def radius(self, index: int) -> float:
        return float(self._radii[index])

    def extent(self, index: int) -> Array:
        """The whole size of a box around it, in its own frame."""
        return _extent(self.kinds[self.names[index]])

    def least_radius(self, index: int) -> float:
        """Roughly the radius of the largest sphere that fits inside the piece."""
        shape = self.kinds[self.names[index]].shape
        if shape.points is not None:
            return float(
                min(np.max(shape.points, axis=0).min(), -np.min(shape.points, axis=0).max())
            )
        least = float(_extent(self.kinds[self.names[index]]).min() / 2)
        if shape.type == "cone":
            return min(least, float((shape.length or 0.0) / 2 + shape.geometry.center_of_mass[2]))
        return least

    def standing_height(self, index: int) -> float:
        """The height of the piece's centre when it stands on the floor, turned as it starts."""
        if self.kinds[self.names[index]].shape.type == "sphere":
            return self.radius(index)
        shape = self._scene.shapes[self._scene.pieces[self._row(index).piece].shape]
        down = rotate(conjugate(self._upright[index - self.ball_count]), (0.0, 0.0, -1.0))
        outwards = transform(shape.rotation, down)
        reach = dot(subtract(support(self._scene, shape, outwards), shape.center), outwards)
        return max(reach + dot(shape.offset, down) + shape.rounding, self.least_radius(index))

    def _column(self, name: str) -> Array:
        balls: Array = self._scene.balls.column(name)
        if not self.bodies:
            return balls
        return np.concatenate([balls, self._scene.bodies.columns[name][self._body_rows]])

    def positions(self) -> Array:
        """The position of every piece, held ones too. Don't write to the array."""
        return self._column("position")

    def poses(self) -> Array:
        """A row of position and quaternion for each, held ones too. A ball is never turned."""
        poses = np.empty((len(self), 7))
        poses[:, :3], poses[: self.ball_count, 3:] = self.positions(), NO_ROTATION
        poses[self.ball_count :, 3:] = self._scene.bodies.column("orientation")[self._body_rows]
        return poses

    def _row(self, index: int) -> Any:
        if index < self.ball_count:
            return self._scene.balls[index]
        return self.bodies[index - self.ball_count].row("bodies")

    def pose(self, index: int) -> tuple[Vector, Quaternion]:
        row = self._row(index)
        return row.position, NO_ROTATION if index < self.ball_count else row.orientation

    @property
    def shown(self) -> NDArray[np.bool_]:
        """Which are in sight: the free and the carried."""
        shown = self.free.copy()
        shown[list(self.carried)] = True
        return shown

    def is_asleep(self, index: int) -> bool:
        if index < self.ball_count:
            return bool(self._row(index).still_steps >= STEPS_TO_SLEEP)
        return self.bodies[index - self.ball_count].asleep

    def wake(self, index: int) -> None:
        if index < self.ball_count:
            self._row(index).still_steps = 0
        else:
            self.bodies[index - self.ball_count].changed("velocity")

    def motion(self, index: int) -> tuple[Vector, Vector]:
        """Its position and its velocity."""
        row = self._row(index)
        return row.position, row.velocity

    def velocity(self, index: int) -> Array:
        return np.array(self._row(index).velocity)

    def select(self, low: ArrayLike, high: ArrayLike, inside: bool = True) -> list[int]:
        """The free pieces whose centres are inside, or outside, a box."""
        return self.zones.select(low, high, inside)

    def held_by(self, holder: str) -> list[int]:
        return [index for index, each in enumerate(self.holders) if each == holder]

    def _item(self, index: int) -> int:
        """The number that the physics knows a carried piece by, in `Carried.item`."""
        count = self.ball_count
        return -1 - index if index < count else int(self._body_rows[index - count])

    def _stop_carrying(self, index: int) -> None:
        if self.carried.pop(index, None):
            self._carrying.end(self._item(index))

    def take(self, index: int, holder: str) -> None:
        self._stop_carrying(index)
        self.holders[index], self.free[index] = holder, False
        if index < self.ball_count:
            self.balls.park(index)
        else:
            row = self.bodies[index - self.ball_count].row("bodies")
            row.parked, row.velocity, row.angular_velocity = True, ZERO, ZERO

    def carry(
        self,
        index: int,
        holder: str,
        mount: parts.Body | parts.Link,
        position: Vector | None = None,
        orientation: Quaternion | None = None,
    ) -> None:
        """Let a piece follow a mount and load it. It collides with nothing until it is dropped.

        The placement is in the mount's own frame. What is left out stays as the piece lies now.
        """
        base, (at, turn) = self.world.store.placed(mount.indices["bodies"]), self.pose(index)
        back, mass = conjugate(base.orientation), self.mass(index)
        if index < self.ball_count:
            inertia = self._scene.ball_kinds[0].inertia * np.eye(3)
        else:
            inertia = self.bodies[index - self.ball_count].inertia
        position = rotate(back, subtract(at, base.position)) if position is None else position
        orientation = compose(back, turn) if orientation is None else orientation
        grip = Grip(mount, position, orientation, mass, inertia)
        self.take(index, holder)
        self.carried[index] = grip
        self._carrying.start(self._item(index), grip)

    def drop(self, index: int, velocity: Vector = ZERO, spin: Vector = ZERO) -> None:
        """Let a carried piece go where it is, with its mount's motion and this much more."""
        root = self.carried[index].carrier.row("bodies").root
        self._stop_carrying(index)
        row = self._row(index)
        own_spin = row.spin if index < self.ball_count else row.angular_velocity
        self.place(index, *self.pose(index), add(row.velocity, velocity), add(own_spin, spin), root)

    def fits(
        self, index: int, position: Vector, orientation: Quaternion, through: int | None = None
    ) -> bool:
        """Whether its true shape could be put here. `through` is a robot's root, to leave out."""
        if index < self.ball_count or self._are_plain_bodies:
            return self.has_room(index, position, through)
        return overlap.fits(self.world.store, self._item(index), position, orientation, through)

    def has_room(self, index: int, position: Vector, through: int | None = None) -> bool:
        """Whether the piece could be put here, however it and the others are turned."""
        radius = self.radius(index)
        reach, positions = (radius + self._largest_radius,) * 3, self.positions()
        for other in self.select(subtract(position, reach), add(position, reach)):
            if other != index and math.dist(position, positions[other]) < radius + self.radius(
                other
            ):
                return False
        return self.is_clear_of_shapes(index, position, through)

    def is_clear_of_shapes(self, index: int, position: Vector, through: int | None = None) -> bool:
        """Whether the field and the robots leave room for it here. Other pieces don't count."""
        scene = self._scene
        column, radius = scene.shapes.column, self.least_radius(index)  # contacts settle the rest
        # A moving shape's box was drawn before the last step, but around all that it could reach.
        point = np.array(position)
        outside = np.maximum(column("low") - point, point - column("high")).max(axis=1)
        for row in (outside < radius).nonzero()[0].tolist():
            shape = scene.shapes[row]
            body = shape.body
            if shape.kind == WHEEL or scene.bodies[body].root == through or body in self._body_rows:
                continue
            if body != GROUND:
                place_shape(scene, shape)
            if distance_to(scene, shape, position, radius)[0] < radius:
                return False
        return True

    def overlapping(self, shape: Shape) -> list[int]:
        """The free pieces that are well inside a shape."""
        place_shape(self._scene, shape)
        most, positions = self._largest_radius, self.positions()
        near = np.maximum(shape.low - positions, positions - shape.high).max(axis=1) < most
        return [
            index
            for index in np.flatnonzero(near & self.free).tolist()
            if distance_to(self._scene, shape, positions[index], most)[0] < 0.7 * self.radius(index)
        ]

    def facing(self, index: int, direction: Vector) -> Quaternion | None:
        """How a robot sends it out: as blue's pieces start, with x turned to this direction."""
        if index < self.ball_count or self._are_plain_bodies:
            return None
        x, y, z = direction
        aim = from_euler(0, -elementary.atan2(z, math.sqrt(x * x + y * y)), elementary.atan2(y, x))
        return compose(aim, from_euler(*self.kinds[self.names[index]].shape.rotation))

    def place(
        self,
        index: int,
        position: Vector,
        orientation: Quaternion | None = None,
        velocity: Vector = ZERO,
        spin: Vector = ZERO,
        through: int | None = None,
    ) -> None:
        """Put a piece in play here, whatever is there. With no orientation, it is as it started.

        It passes through the robot whose root is `through`, until they no longer overlap.
        """
        self._stop_carrying(index)
        self.holders[index], self.free[index] = None, True
        self.zones.forget()
        if index < self.ball_count:
            self.balls.place(index, position, velocity, spin)
            row = self._row(index)
        else:
            body = self.bodies[index - self.ball_count]
            body.position, body.velocity = position, velocity
            upright = self._upright[index - self.ball_count]
            body.orientation = upright if orientation is None else orientation
            body.row("bodies").parked = False
            if self._are_plain_bodies:
                return
            body.row("bodies").angular_velocity = checks.vector(spin, "spin")
            row = self._scene.pieces[body.row("bodies").piece]
        row.passes = through or GROUND
        row.passes_until = 0 if through is None else self._scene.steps_taken + 1

    def release(
        self,
        index: int,
        position: Vector,
        velocity: Vector = ZERO,
        spin: Vector = ZERO,
        orientation: Quaternion | None = None,
        through: int | None = None,
    ) -> bool:
        """`place`, unless something is in the way. Given an orientation, its true shape decides."""
        if orientation is None:
            is_clear = self.has_room(index, position, through)
        else:
            is_clear = self.fits(index, position, orientation, through)
        if is_clear:
            self.place(index, position, orientation, velocity, spin, through)
        return is_clear
