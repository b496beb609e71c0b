"""The model's [sensors] table."""

from typing import Annotated

from frcsim_py.notation import units
from frcsim_py.notation.section import Section
from frcsim_py.notation.usual import Usual

Lag = Annotated[units.Seconds, units.at_most(1, "s", "20 ms"), Usual(0, 0.25, "s")]


class Sensors(Section):
    """How the [sensors](sensors.md) are sampled."""

    ideal: bool = False
    """Whether every sensor is exact and instant, with no period, filter, counts or delay."""
    can_delay: Lag = 0.001
    """How long a status frame takes to reach the code. The default is an estimate, for a bus that
    isn't full."""
    classic_can: bool = False
    """Whether CTRE's devices on the controller's own bus send at the slower rates of CAN 2.0."""
