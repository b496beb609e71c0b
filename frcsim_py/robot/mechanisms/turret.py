"""A turret."""

from typing import Annotated, Literal

from frcsim_py.notation import units
from frcsim_py.notation.usual import DIAMETER_GIVEN, Usual
from frcsim_py.physics.algebra import ZERO, Z
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.mechanisms.mechanism import Rotary
from frcsim_py.world.arithmetic import square


class Turret(Rotary):
    """It turns about its mount's +z, counter-clockwise positive."""

    type: Literal["turret"]
    inertia: Annotated[units.Inertia, units.POSITIVE, Usual(0, 5, "kg*m^2")] | None = None
    """About its own centre of mass. If left out, a disc's."""
    radius: Annotated[units.Size, Usual(0, 0.5, "m", (DIAMETER_GIVEN,))] = 0.15
    """Of that disc. An estimate."""
    center_of_mass: units.Point = ZERO
    """In its own frame."""

    def add_moving_part(self, assembly: Assembly, base: Base) -> Base:
        moment = (self.inertia or self.mass * square(self.radius) / 2) if self.mass else 0.0
        link = assembly.world.add_link(
            base.body,
            "hinge",
            inertia=(moment / 2, moment / 2, moment),
            center_of_mass=self.center_of_mass,
            **self.link_settings(base, Z),
        )
        return Base(link)
