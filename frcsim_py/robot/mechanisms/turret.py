"""A turret."""

from typing import Annotated, Literal

from frcsim_py.notation import units
from frcsim_py.notation.usual import DIAMETER_GIVEN, Usual
from frcsim_py.physics.algebra import ZERO, Z
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.mechanisms.mechanism import Rotary
from frcsim_py.world.arithmetic import square


class Turret(Rotary):
    """A turret, which turns about its mount's +z. Counter-clockwise is positive."""

    type: Literal["turret"]
    """The kind of mechanism."""
    inertia: Annotated[units.Inertia, units.POSITIVE, Usual(0, 5, "kg*m^2")] | None = None
    """The turret's inertia about its own centre of mass. Default: that of a disc with this mass and
    radius."""
    radius: Annotated[units.Size, Usual(0, 0.5, "m", (DIAMETER_GIVEN,))] = 0.15
    """The radius of the disc that gives the default `inertia`. The default is an estimate."""
    center_of_mass: units.Point = ZERO
    """Where the turret's centre of mass is, in its own frame."""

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
