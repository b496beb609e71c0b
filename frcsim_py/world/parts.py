"""Handles on the things in a world. Reading gives a copy; assign to change a value."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from frcsim_py.physics import algebra, connections, scene
from frcsim_py.physics.pieces.sleep import TIME_TO_SLEEP
from frcsim_py.world import checks, geometry
from frcsim_py.world.arithmetic import total
from frcsim_py.world.checks import Array
from frcsim_py.world.store import Part

if TYPE_CHECKING:
    from frcsim_bridge.seasons import geometry as wpimath
Value = TypeVar("Value")


class Field(Generic[Value]):
    """An attribute that is one field of a row. Without a check it is read-only."""

    def __init__(self, table: str, field: str, check: Callable[[Any, str], Any] | None) -> None:
        self.table, self.field, self.check = table, field, check

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, part: Part, owner: type) -> Value:
        value: Any = getattr(part.row(self.table), self.field)
        return np.array(value) if isinstance(value, tuple) else value  # type: ignore[return-value]

    def __set__(self, part: Part, value: Any) -> None:
        if self.check is None:
            raise AttributeError(f"{part.name}.{self.name} can't be set")
        setattr(part.row(self.table), self.field, self.check(value, f"{part.name}.{self.name}"))
        part.changed(self.field)


class Solid(Part):
    """A frame that things can be mounted on."""

    __slots__ = ()

    force: Field[Array] = Field("bodies", "force", checks.vector)
    torque: Field[Array] = Field("bodies", "torque", checks.vector)
    mass: Field[float] = Field("bodies", "mass", checks.positive)
    inertia: Field[Array] = Field("bodies", "inertia", checks.inertia_tensor)

    def changed(self, field: str) -> None:
        super().changed(field)
        if field in ("mass", "inertia"):
            self.store.reweigh(self.indices["bodies"])

    def apply_wrench(
        self, force: ArrayLike = (0, 0, 0), torque: ArrayLike = (0, 0, 0), at: Any = None
    ) -> None:
        """Add to `force` and `torque`, which act until changed. `at` is a point in the world."""
        push, twist = checks.vector(force, "force"), checks.vector(torque, "torque")
        if at is not None:
            body = self.store.placed(self.indices["bodies"])
            center = algebra.add(body.position, algebra.rotate(body.orientation, body.center))
            arm = algebra.subtract(checks.vector(at, "at"), center)
            twist = algebra.add(twist, algebra.cross(arm, push))
        self.force, self.torque = self.force + push, self.torque + twist


def turn_mobility(inertia: Array) -> float:
    """At least 1 / the least principal moment, and equal to it for a diagonal tensor."""
    first, second, third = (checks.vector(row, "inertia") for row in inertia)
    return max(float(total(map(abs, row))) for row in algebra.invert((first, second, third)))


class Body(Solid):
    """A free rigid body. Its pose and twist are those of its centre of mass, in the world frame."""

    __slots__ = ()

    position: Field[Array] = Field("bodies", "position", checks.vector)
    orientation: Field[Array] = Field("bodies", "orientation", checks.quaternion)
    velocity: Field[Array] = Field("bodies", "velocity", checks.vector)
    angular_velocity: Field[Array] = Field("bodies", "angular_velocity", checks.vector)
    background_force: Field[Array] = Field("bodies", "background_force", checks.vector)
    background_torque: Field[Array] = Field("bodies", "background_torque", checks.vector)
    kinematic: Field[bool] = Field("bodies", "kinematic", None)

    @property
    def is_piece(self) -> bool:
        return bool(self.row("bodies").piece != scene.NONE)

    @property
    def asleep(self) -> bool:
        """Whether it is a piece that has come to rest. Setting any attribute wakes it."""
        index = self.row("bodies").piece
        return self.is_piece and self.store.scene.pieces[index].still_time >= TIME_TO_SLEEP

    def changed(self, field: str) -> None:
        super().changed(field)
        if self.is_piece:
            piece = self.store.scene.pieces[self.row("bodies").piece]
            piece.still_time = 0.0
            if field == "inertia":
                piece.turn_mobility = turn_mobility(self.inertia)

    @property
    def inverse_mass(self) -> float:
        """1 / the mass of the body with all its links, or 0 if it is kinematic."""
        self.store.arrange()
        return float(self.row("bodies").inverse_mass)

    @property
    def pose(self) -> wpimath.Pose3d:
        return geometry.to_pose(self.row("bodies").position, self.row("bodies").orientation)

    @pose.setter
    def pose(self, pose: wpimath.Pose2d | wpimath.Pose3d) -> None:
        pose = geometry.as_pose3d(pose)
        self.position, self.orientation = pose.translation(), pose.rotation()


class Frame(Part):
    """A frame that follows its mount, so it can only be read. All in the world frame."""

    __slots__ = ()

    position: Field[Array] = Field("bodies", "position", None)
    orientation: Field[Array] = Field("bodies", "orientation", None)
    velocity: Field[Array] = Field("bodies", "velocity", None)
    angular_velocity: Field[Array] = Field("bodies", "angular_velocity", None)

    def row(self, table: str) -> Any:
        return self.store.placed(self.indices[table]) if table == "bodies" else super().row(table)

    @property
    def pose(self) -> wpimath.Pose3d:
        return geometry.to_pose(self.row("bodies").position, self.row("bodies").orientation)


class Link(Frame, Solid):
    """A body on a hinge or slider of its mount. The joint can't drift: it is a coordinate."""

    __slots__ = ()

    coordinate: Field[float] = Field("joints", "position", checks.number)
    speed: Field[float] = Field("joints", "speed", checks.number)
    target: Field[float] = Field("joints", "target", checks.number)  # a servo's
    effort: Field[float] = Field("joints", "effort", checks.number)
    friction: Field[float] = Field("joints", "friction", checks.not_negative)
    damping: Field[float] = Field("joints", "damping", checks.not_negative)
    preload: Field[float] = Field("joints", "preload", checks.number)
    stiffness: Field[float] = Field("joints", "stiffness", checks.not_negative)
    rest: Field[float] = Field("joints", "rest", checks.number)
    armature: Field[float] = Field("joints", "armature", checks.not_negative)
    center_of_mass: Field[Array] = Field("bodies", "center", checks.vector)


class _Command(Field[float]):
    """Reads a kinematic motor's state; assigning sets what it does in the next step."""

    def __init__(self, field: str, drive: int) -> None:
        super().__init__("joints", field, checks.number)
        self.drive = drive

    def __set__(self, part: Part, value: Any) -> None:
        joint = part.row("joints")
        joint.target, joint.drive = checks.number(value, f"{part.name}.{self.name}"), self.drive
        if self.drive == scene.AT_SPEED:
            joint.speed = joint.target
            part.changed("speed")


@dataclass(frozen=True)
class Stator:
    """A kinematic motor's housing at one moment, in the world frame."""

    position: Array
    orientation: Array
    velocity: Array
    angular_velocity: Array

    @property
    def pose(self) -> wpimath.Pose3d:
        place = "stator"
        return geometry.to_pose(
            checks.vector(self.position, place), checks.quaternion(self.orientation, place)
        )


class KinematicMotor(Part):
    """An ideal rotor. Set its `speed` or its `angle`; it takes no load and gives no reaction."""

    __slots__ = ()

    angle = _Command("position", scene.AT_POSITION)
    speed = _Command("speed", scene.AT_SPEED)

    def input_field(self, name: str) -> str | None:
        return "target" if self.row("joints").drive == vars(KinematicMotor)[name].drive else None

    @property
    def rotor(self) -> Frame:
        return Frame(self.store, f"{self.name}.rotor", **self.indices)

    @property
    def stator(self) -> Stator:
        rotor = self.store.placed(self.indices["bodies"])
        mount = self.store.scene.bodies[rotor.parent]
        orientation = algebra.compose(mount.orientation, self.row("joints").orientation)
        values = (rotor.position, orientation, rotor.velocity, mount.angular_velocity)
        return Stator(*map(np.array, values))


class Battery(Part):
    __slots__ = ()

    open_voltage: Field[float] = Field("batteries", "open_voltage", checks.not_negative)
    resistance: Field[float] = Field("batteries", "resistance", checks.not_negative)
    voltage: Field[float] = Field("batteries", "voltage", None)
    current: Field[float] = Field("batteries", "current", None)
    lowest_voltage: Field[float] = Field("batteries", "lowest_voltage", None)
    browned_out: Field[bool] = Field("batteries", "browned_out", None)
    brownouts: Field[int] = Field("batteries", "brownouts", None)


def _duty(value: Any, place: str) -> float:
    return max(-1.0, min(1.0, checks.number(value, place)))


class DCMotor(Part):
    """Command it with `duty`, from −1 to 1. At 0 it brakes or coasts."""

    __slots__ = ()

    duty: Field[float] = Field("motors", "duty", _duty)
    brakes: Field[bool] = Field("motors", "brakes", lambda value, _: bool(value))
    gearing: Field[float] = Field("motors", "ratio", checks.number)
    resistance: Field[float] = Field("motors", "resistance", checks.positive)
    torque_constant: Field[float] = Field("motors", "torque_constant", checks.positive)
    speed_constant: Field[float] = Field("motors", "speed_constant", checks.positive)
    rotor_inertia: Field[float] = Field("motors", "rotor_inertia", checks.not_negative)
    efficiency: Field[float] = Field("motors", "efficiency", checks.fraction)
    voltage: Field[float] = Field("motors", "voltage", None)
    current: Field[float] = Field("motors", "current", None)


class Resistance(Part):
    """A load of −R·(v, ω). The attributes are R's four 3×3 blocks."""

    __slots__ = ()
    BLOCKS: ClassVar = (
        "force_per_velocity",
        "force_per_spin",
        "torque_per_velocity",
        "torque_per_spin",
    )

    force_per_velocity: Field[Array] = Field("resistances", "force_per_velocity", None)
    force_per_spin: Field[Array] = Field("resistances", "force_per_spin", None)
    torque_per_velocity: Field[Array] = Field("resistances", "torque_per_velocity", None)
    torque_per_spin: Field[Array] = Field("resistances", "torque_per_spin", None)


class Joint(Part):
    """A joint between separate bodies."""

    __slots__ = ()

    @property
    def coordinate(self) -> float:
        """A hinge's angle, a slider's travel, or how far a ball joint has swung."""
        row = self.row("connections")
        self.store.placed(row.body_a)
        self.store.placed(row.body_b)
        return connections.coordinate(self.store.scene, row)[0]


Mount = Body | Frame | KinematicMotor | None
