"""The robot's battery."""

from typing import Annotated

from frcsim_py.notation import units
from frcsim_py.notation.section import Section
from frcsim_py.notation.usual import Usual
from frcsim_py.world import parts
from frcsim_py.world.world import World

RECOVERY_MARGIN = 0.75  # V: a roboRIO 2 browns out at 6.75 V and recovers at 7.5 V
COULOMBS_IN_AN_AMP_HOUR = 3600.0


class Battery(Section):
    """The battery, as a voltage behind a resistance. It sags under load, and with a `droop` it runs
    down."""

    voltage: Annotated[
        units.Voltage, units.POSITIVE, units.at_most(60, "V", "12600 mV"), Usual(4, 15, "V")
    ] = 12.6
    """The battery's voltage with no load."""
    resistance: Annotated[
        units.Resistance, units.at_most(2, "ohm", "20 mohm"), Usual(0, 0.1, "ohm")
    ] = 0.02
    """The resistance of the battery and its wiring. With 0 it never sags. The default is an
    estimate."""
    droop: Annotated[
        float, units.measured_in("V/Ah", "0.5 V/Ah"), units.NOT_NEGATIVE, Usual(0, 2, "V/Ah")
    ] = 0.0
    """How far `voltage` falls for each amp-hour that is drawn. A match draws two or three."""
    brownout_voltage: Annotated[units.Voltage, Usual(0, 11, "V")] = 6.75
    """The voltage below which the outputs turn off, until it is 0.75 V higher. A roboRIO 1 has
    6.3."""

    def build(self, world: World) -> parts.Battery:
        return world.add_battery(
            self.voltage,
            self.resistance,
            droop=self.droop / COULOMBS_IN_AN_AMP_HOUR,
            brownout_voltage=self.brownout_voltage,
            recovery_voltage=min(self.brownout_voltage + RECOVERY_MARGIN, self.voltage),
        )
