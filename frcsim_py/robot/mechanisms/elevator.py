"""An elevator: upright or canted, with one stage or a cascade."""

import math
from typing import Annotated, Literal

from pydantic import Field

from frcsim_py.notation import units
from frcsim_py.notation.usual import DIAMETER_GIVEN, Usual
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import ZERO
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.mechanisms import attachments
from frcsim_py.robot.mechanisms.mechanism import Motorized


class Elevator(Motorized):
    """An elevator, whose position is the carriage's travel. The carriage's frame stays level,
    however the elevator is canted."""

    type: Literal["elevator"]
    """The kind of mechanism."""
    range: Annotated[tuple[units.Travel, units.Travel], units.ORDERED]
    """The carriage's positions at its low and high hard stops."""
    start: units.Travel | None = None
    """The carriage's position when the robot boots. Default: the low end of its range."""
    drum_radius: Annotated[
        units.Size, units.at_most(0.3, "m", "1 in"), Usual(0, 0.08, "m", (DIAMETER_GIVEN,))
    ] = 0.0254
    """The radius of the drum or sprocket on the output shaft."""
    cant: Annotated[
        units.Angle, units.at_most(math.pi + 1e-9, "rad", "30 deg"), Usual(0, 3.2, "rad")
    ] = 0.0
    """How far the elevator leans forwards from upright. With "90 deg" it slides straight out."""
    stages: int = Field(default=1, ge=1, le=5)
    """The number of moving stages in a cascade, counting the carriage. The carriage moves this many
    times the drum's travel."""
    stage_mass: Annotated[units.Mass, units.NOT_NEGATIVE, Usual(0, 12, "kg")] = 0.0
    """The mass of each moving stage below the carriage."""
    center_of_mass: units.Point = ZERO
    """Where the carriage's centre of mass is, in its own frame."""
    friction: Annotated[units.Force, units.NOT_NEGATIVE, Usual(0, 1000, "N")] | None = None
    """The dry friction at the carriage. Default: what the motors' free current implies."""
    damping: Annotated[units.Damping, Usual(0, 5000, "N*s/m")] = 0.0
    """The friction that grows with the carriage's speed."""
    spring: attachments.LinearSpring | None = None
    """A spring that counterbalances the elevator."""
    servo: attachments.LinearServo | None = None
    """A linear servo that moves the carriage in place of motors. That makes it kinematic."""
    limit_switches: list[attachments.LinearSwitch] = Field(default=[], max_length=8)
    """The elevator's limit switches, such as [{ device = "dio:0", at = "low" }]."""

    @property
    def shaft_ratio(self) -> float:
        return 1 / (self.drum_radius * self.stages)

    def add_moving_part(self, assembly: Assembly, base: Base) -> Base:
        settings = self.link_settings(
            base, (elementary.sin(self.cant), 0.0, elementary.cos(self.cant))
        )
        add_link = assembly.world.add_link
        carriage = add_link(base.body, "slider", center_of_mass=self.center_of_mass, **settings)
        for stage in range(1, self.stages if self.stage_mass else 1):
            settings |= {
                "mass": self.stage_mass,
                "limits": None,
                "name": f"{self.name} stage {stage}",
            }
            add_link(base.body, "slider", follows=carriage, ratio=stage / self.stages, **settings)
        return Base(carriage)
