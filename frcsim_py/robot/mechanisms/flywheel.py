"""A flywheel or a roller."""

from typing import Annotated, Literal

from frcsim_py.notation import units
from frcsim_py.notation.usual import INVERTED, Usual
from frcsim_py.physics.algebra import Y
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.mechanisms.mechanism import Rotary
from frcsim_py.world.arithmetic import square


class Flywheel(Rotary):
    """A flywheel or a roller. It spins about its mount's +y, so its top moves forwards. It has no
    gyroscopic torque."""

    type: Literal["flywheel", "roller"]
    """The kind of mechanism."""
    gearing: Annotated[units.Ratio, Usual(0.24, 2000, slips=(INVERTED,))] = 1.0
    """The turns of a motor for each turn of the wheel."""
    mass: Annotated[units.Mass, units.POSITIVE, Usual(0, 12, "kg")] = 1.0
    """The mass of the spinning part."""
    inertia: Annotated[units.Inertia, units.POSITIVE, Usual(0, 0.3, "kg*m^2")] | None = None
    """The wheel's inertia about its axle. Default: that of a disc with this mass and radius."""
    radius: Annotated[units.Size, Usual(0, 0.4, "m")] = 0.0508
    """The wheel's radius, at which it meets a game piece."""

    def add_moving_part(self, assembly: Assembly, base: Base) -> Base:
        moment = self.inertia or self.mass * square(self.radius) / 2
        inertia = (moment / 2, moment, moment / 2)
        settings = self.link_settings(base, Y)
        link = assembly.world.add_link(base.body, "spinner", inertia=inertia, **settings)
        return Base(link, radius=self.radius)
