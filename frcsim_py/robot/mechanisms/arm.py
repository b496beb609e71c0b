"""An arm, or a wrist: an arm on another's tip."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem
from frcsim_py.notation.usual import Usual
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.mechanisms.mechanism import Rotary
from frcsim_py.world.arithmetic import square

UPWARDS = (0.0, -1.0, 0.0)  # turning about −y lifts +x


class Arm(Rotary):
    """An arm or a wrist. Its angle is 0 along its mount's +x, and positive upwards. Its frame is at
    its pivot."""

    type: Literal["arm", "wrist"]
    """The kind of mechanism."""
    length: Annotated[units.Size, Usual(0, 2.2, "m")]
    """The distance from the pivot to the tip."""
    center_of_mass: Annotated[units.Length, Usual(0, 1.6, "m")] | None = None
    """How far the centre of mass is along the arm from the pivot. Default: half the length."""
    inertia: Annotated[units.Inertia, units.POSITIVE, Usual(0, 20, "kg*m^2")] | None = None
    """The arm's inertia about its pivot. Default: that of a rod with this length and this centre of
    mass."""

    @property
    def reach(self) -> float:
        return self.length / 2 if self.center_of_mass is None else self.center_of_mass

    @model_validator(mode="after")
    def _check_inertia(self) -> Self:
        least = (self.mass or 0.0) * square(self.reach)
        if self.inertia is not None and self.inertia < least * (1 - 1e-9):
            cause = f"The mass at its centre alone gives {least:.4g} kg·m² about the pivot."
            raise Problem("value.conflict", cause, "Raise it, or set center_of_mass.", "inertia")
        return self

    def add_moving_part(self, assembly: Assembly, base: Base) -> Base:
        mass = self.mass or 0.0
        across = mass * square(self.length) / 12
        if self.inertia is not None and mass:
            across = max(self.inertia - mass * square(self.reach), 0.0)
        link = assembly.world.add_link(
            base.body,
            "hinge",
            inertia=(0.0, across, across),
            center_of_mass=(self.reach, 0.0, 0.0),
            **self.link_settings(base, UPWARDS),
        )
        return Base(link, tip=(self.length, 0.0, 0.0))
