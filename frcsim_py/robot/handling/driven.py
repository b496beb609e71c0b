"""Naming the mechanisms that handle pieces, and reading their motion."""

import math
from typing import Annotated, ClassVar

from frcsim_py.errors import suggest
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.notation.usual import Usual
from frcsim_py.physics.algebra import Vector, add, cross, subtract, transform
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.world import parts
from frcsim_py.world.arithmetic import total


def find_base(assembly: Assembly, name: str, key: str) -> Base:
    bases = {"chassis": assembly.chassis} | assembly.mechanisms
    if name not in bases:
        raise Problem(
            "mount.unknown", f'There is no mechanism "{name}".', suggest(name, bases), key
        )
    return bases[name]


def find_link(assembly: Assembly, name: str, key: str) -> parts.Link:
    link = find_base(assembly, name, key).body
    if not isinstance(link, parts.Link):
        raise Problem("mount.unknown", "The chassis has no joint.", "Name a mechanism.", key)
    return link


def point_on(base: Base, position: Vector) -> Vector:
    body = base.body.row("bodies")
    return add(body.position, transform(body.rotation, base.locate(position)))


def velocity_at(base: Base, point: Vector) -> Vector:
    body = base.body.row("bodies")
    return add(body.velocity, cross(body.angular_velocity, subtract(point, body.position)))


class Roller(Section):
    """A mechanism that moves pieces along when it turns forwards. A lone string is its name."""

    shorthand: ClassVar = "mechanism"
    mechanism: str
    """The name of a roller or a flywheel."""
    inverted: bool = False
    """Whether the mechanism does this job when it turns backwards instead."""
    radius: Annotated[units.Size, Usual(0, 0.4, "m")] | None = None
    """The radius at which it meets the piece. Default: the mechanism's own."""

    def bind(self, assembly: Assembly, key: str) -> "Surface":
        link = find_link(assembly, self.mechanism, key)
        radius = self.radius or assembly.mechanisms[self.mechanism].radius
        if not radius:
            cure = "Name a roller or flywheel, or give a radius here."
            raise Problem("value.conflict", f'"{self.mechanism}" has no radius.', cure, key)
        return Surface(link, -radius if self.inverted else radius)


class Surface:
    def __init__(self, link: parts.Link, radius: float) -> None:
        self.link, self.joint, self.radius = link, link.row("joints"), radius
        self._motors = [  # each with the way that it turns the surface
            (motor, math.copysign(1.0, motor.ratio * radius))
            for motor in link.store.scene.motors
            if motor.joint == link.indices["joints"]
        ]

    @property
    def speed(self) -> float:
        """m/s, positive when it does its job."""
        return float(self.joint.speed * self.radius)

    def drive(self) -> float:
        """Its motors' duty, positive when they drive it to do its job."""
        duties = [motor.applied_duty * sign for motor, sign in self._motors]
        return total(duties) / len(duties) if duties else 0.0
