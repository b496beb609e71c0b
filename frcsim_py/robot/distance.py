"""What all distance sensors share: the device, and how one on a pin signals its distance."""

from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.notation.usual import Usual
from frcsim_py.robot.devices import DistanceDevice
from frcsim_py.robot.port import Port

Pulse = Annotated[units.Seconds, units.at_most(0.01, "s", "1.5 ms"), Usual(0, 0.007, "s")]
Level = Annotated[units.Voltage, Usual(0, 5, "V")]


class DistanceSensor(Section):
    shorthand: ClassVar = "device"
    device: DistanceDevice
    """The sensor's device: a "canrange:N", a "dio:N" that the code reads with `DutyCycle`, or an
    "analog:N"."""
    pulse: tuple[Pulse, Pulse] = (0.001, 0.0015)
    """The width of a "dio" sensor's pulse at 0 m and at 1 m. The default is 1 ms, and 1 µs more for
    each 2 mm."""
    volts: tuple[Level, Level] = (0.0, 1.0)
    """The voltage of an "analog" sensor at 0 m and at 1 m. It stays within 0 to 5 V."""

    @model_validator(mode="after")
    def _check_signal(self) -> Self:
        for key, kind in (("pulse", "dio"), ("volts", "analog")):
            if key in self.model_fields_set and self.device.kind != kind:
                cause = f'Only a sensor on "{kind}:N" has it.'
                raise Problem("value.conflict", cause, "Remove it.", key)
        return self


class DistancePort(Port):
    def __init__(self, sensor: DistanceSensor) -> None:
        super().__init__(sensor.device, "distance")
        if signal := {"dio": sensor.pulse, "analog": sensor.volts}.get(sensor.device.kind):
            self.spec.settings["signal"] = signal
