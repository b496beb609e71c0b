"""The chassis: what is left of the robot's mass without its mechanisms, inside its bumpers."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, WithJsonSchema, model_validator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.notation.usual import Usual
from frcsim_py.physics.algebra import Vector, add, rotate
from frcsim_py.robot.assembly import Base
from frcsim_py.world import checks, parts
from frcsim_py.world.arithmetic import total
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import from_euler
from frcsim_py.world.inertia import parallel_axis_term, turned_inertia
from frcsim_py.world.shapes import Box
from frcsim_py.world.world import World

USUAL_CENTER_HEIGHT = 0.18  # m, an estimate: the battery and drivetrain are low
USUAL_MOMENT = Usual(0, 30, "kg*m^2")
Moment = Annotated[units.Inertia, USUAL_MOMENT]
Row = tuple[Moment | None, Moment | None, Moment | None]
Extent = Annotated[units.Size, Usual(0.03, 2.2, "m")]


def _as_tensor(value: Any) -> Any:
    """One moment or three as a 3×3 tensor, in which None is left to the estimate."""
    if not isinstance(value, list):
        value = [None, None, value]
    if len(value) == 3 and not any(isinstance(item, list) for item in value):
        return [
            [moment if row == column else 0 for column in range(3)]
            for row, moment in enumerate(value)
        ]
    return value


Tensor = Annotated[
    tuple[Row, Row, Row],
    BeforeValidator(_as_tensor),
    WithJsonSchema(
        {"type": ["number", "string", "array"], "x-unit": "kg*m^2"} | USUAL_MOMENT.schema()
    ),
]


class Chassis(Section):
    """The whole robot as it starts, mechanisms included, in a frame at its centre on the floor."""

    mass: Annotated[
        units.Mass, units.POSITIVE, units.at_most(500, "kg", "115 lb"), Usual(0.2, 80, "kg")
    ]
    """The mass of the whole robot, with its battery, bumpers and mechanisms."""
    size: tuple[Extent, Extent, Extent]
    """The robot's length and width over the bumpers, and the height of its top above the floor."""
    center_of_mass: units.Point | None = None
    """Where the whole robot's centre of mass is. Default: the chassis's own is estimated as
    central, and at most 0.18 m up."""
    inertia: Tensor | None = None
    """The robot's inertia about its centre of mass: the yaw moment, three moments, or a 3×3 tensor.
    Default: that of a box."""
    clearance: Annotated[units.Length, units.POSITIVE, Usual(0, 0.3, "m")] = 0.08
    """The gap under the chassis on a ramp, where the soft bumpers give way. The default is an
    estimate."""
    bumper_clearance: Annotated[units.Size, Usual(0, 0.3, "m")] = 0.045
    """The gap under the bumpers, as a game piece meets them. It is at most `clearance`. The default
    is an estimate."""
    bumper_friction: units.Friction = 0.5
    """The bumpers' coefficient of friction against walls, robots and the floor. The default is an
    estimate."""
    bumper_restitution: units.Share = 0.1
    """The share of an impact's speed that comes back off the bumpers. The default is an
    estimate."""

    @model_validator(mode="after")
    def _check_height(self) -> Self:
        if self.size[2] <= self.clearance:
            cause = f"The top is not above the clearance of {self.clearance:g} m."
            raise Problem("value.conflict", cause, "Raise it, or lower `clearance`.", "size")
        return self

    def _own_share(self, links: Sequence[parts.Link]) -> tuple[float, Vector, Array]:
        """Mass, centre and inertia, less those of links that stand in the robot's frame."""
        rows = [link.row("bodies") for link in links]
        centers = [np.array(add(row.position, rotate(row.orientation, row.center))) for row in rows]
        mass = self.mass - total(row.mass for row in rows)
        if mass < 0.01 * self.mass:
            cause = f"The mechanisms alone weigh {self.mass - mass:g} kg."
            raise Problem("value.conflict", cause, "Give the whole robot's mass.", "chassis.mass")
        moment = total(row.mass * center for row, center in zip(rows, centers, strict=True))
        center = np.array([0, 0, min(USUAL_CENTER_HEIGHT, self.size[2] / 2)])
        if self.center_of_mass is not None:
            center = (self.mass * np.array(self.center_of_mass) - moment) / mass
        inertia = np.diag(Box(self.size).inertia(mass))
        if self.inertia is not None:
            whole_center = (mass * center + moment) / self.mass
            rest = np.array(self.inertia, dtype=float)
            rest -= parallel_axis_term(mass, center - whole_center)
            for row, place in zip(rows, centers, strict=True):
                turned = turned_inertia(row.inertia, row.orientation)
                rest -= turned + parallel_axis_term(row.mass, place - whole_center)
            if np.isnan(rest).any():  # only the yaw moment was given
                rest = np.diag([inertia[0, 0], inertia[1, 1], rest[2, 2]])
            inertia = checks.inertia_tensor(rest, "chassis.inertia, less the mechanisms'")
        return mass, checks.vector(center, "chassis.center_of_mass"), inertia

    def build(self, world: World, start: Vector, links: Sequence[parts.Link], name: str) -> Base:
        """`start` is x, y and yaw on the field."""
        mass, center, inertia = self._own_share(links)
        orientation = from_euler(0, 0, start[2])
        position = add((start[0], start[1], 0.0), rotate(orientation, center))
        base = Base(world.add_body(mass, inertia, position, orientation, name=name), center)
        length, width, height = self.size
        bottoms = {"everything": self.clearance}
        if self.bumper_clearance < self.clearance:
            bottoms = {"no balls": self.clearance, "only balls": self.bumper_clearance}
        for touches, bottom in bottoms.items():
            world.add_shape(
                base.body,
                Box((length, width, height - bottom)),
                base.locate((0, 0, (height + bottom) / 2)),
                friction=self.bumper_friction,
                restitution=self.bumper_restitution,
                touches=touches,
            )
        return base
