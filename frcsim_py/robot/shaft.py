"""A shaft: the motors that turn it, and the encoders and potentiometer that measure it."""

import math
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from frcsim_bridge.models.inputs import DUTY_CYCLE_HERTZ
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.notation.usual import INVERTED, Slip, Usual
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.devices import EncoderDevice
from frcsim_py.robot.motors import Gearbox, MotorEntry
from frcsim_py.robot.port import Port
from frcsim_py.world import parts
from frcsim_py.world.world import World

DEGREES_FOR_TURNS = Slip("Is it in degrees?", lambda value: value / 360)
RawAngle = Annotated[units.Radians, units.at_most(10 * math.tau, "rad", "90 deg")]


class Encoder(Section):
    """A sensor on the output shaft. It counts up as the joint moves forwards."""

    shorthand: ClassVar = "device"
    device: EncoderDevice
    """The sensor's device, such as "encoder:N" (quadrature, by its A channel), "dio:N" (duty cycle)
    or "cancoder:N"."""
    pulses_per_rev: Annotated[units.Ratio, Usual(0.1, 1e7, slips=(INVERTED,))] | None = None
    """A quadrature encoder's pulses in one turn, as `setDistancePerPulse` counts them."""
    counts_per_turn: Annotated[units.Ratio, Usual(6, 1e7)] | None = None
    """The number of steps that the sensor resolves in one turn. Default: [that of its
    kind](sensors.md)."""
    inverted: bool = False
    """Whether the sensor counts down as the joint moves forwards."""
    offset: Annotated[RawAngle, Usual(0, 6.3, "rad")] = 0.0
    """An absolute sensor's raw reading at the joint's zero, such as "0.25 turn"."""
    gearing: Annotated[units.Ratio, Usual(0.001, 1000)] = 1.0
    """The turns of the sensor for each turn of the output shaft."""
    frequency: Annotated[
        float, units.measured_in("Hz", "244 Hz"), Field(ge=1, le=1e6), Usual(50, 5000, "Hz")
    ] = DUTY_CYCLE_HERTZ
    """The frequency of a duty-cycle encoder's pulses: 976 for a Through Bore, or 244 for a CTRE Mag
    Encoder."""

    @model_validator(mode="after")
    def _check_pulses(self) -> Self:
        if self.device.kind == "encoder" and self.pulses_per_rev is None:
            cure = "Add it from the encoder's data sheet."
            raise Problem("key.missing", "A quadrature encoder needs it.", cure, "pulses_per_rev")
        return self


class Potentiometer(Encoder):
    """An analog sensor that goes from 0 to 5 V over its turns, and doesn't wrap."""

    offset: Annotated[RawAngle, Usual(0, 63, "rad")] = 0.0
    """The potentiometer's raw reading at the joint's zero, such as "135 deg"."""
    turns: Annotated[units.Ratio, Usual(0.1, 30, slips=(DEGREES_FOR_TURNS,))] = 1.0
    """The potentiometer's whole travel in turns: 10 for a ten-turn one, or 0.75 for one of 270°."""

    @model_validator(mode="after")
    def _check_analog(self) -> Self:
        if self.device.kind != "analog":
            raise Problem("device.wrong-kind", "It gives a voltage.", 'Write "analog:N".', "device")
        return self


class EncoderPort(Port):
    def __init__(
        self, world: World, encoder: Encoder, link: parts.Link, shaft_ratio: float
    ) -> None:
        super().__init__(encoder.device, "encoder")
        kind = encoder.device.kind
        if encoder.pulses_per_rev is not None:
            self.spec.settings["pulses_per_rev"] = encoder.pulses_per_rev
        if encoder.frequency != DUTY_CYCLE_HERTZ:
            self.spec.settings["frequency"] = encoder.frequency
        if isinstance(encoder, Potentiometer):
            self.spec.settings["turns"] = encoder.turns
            self.usual_sampling["counts_per_turn"] /= encoder.turns
        if encoder.counts_per_turn is not None:
            self.fixed_sampling = {"counts_per_turn": encoder.counts_per_turn}
        ratio = shaft_ratio * encoder.gearing * (-1 if encoder.inverted else 1)
        # CTRE's devices take our angle as it is, but no sensor knows its turns before boot.
        offset, at_boot = encoder.offset, ratio * link.coordinate
        if kind.endswith("_quadrature"):
            offset = -at_boot
        elif kind == "cancoder" or kind.endswith(("_pulse_width", "_pwm1", "_pwm2")):
            offset -= math.tau * math.trunc(at_boot / math.tau)
        self.encoder = world.add_encoder(link, ratio, offset)
        self.sources = self.encoder.sources()


class Shaft(Section):
    """The devices on one joint."""

    motors: list[MotorEntry] = Field(default=[], max_length=8)
    """The motor controllers that drive this joint, such as ["pwm:0", "pwm:1"]."""
    inverted: bool = False
    """Whether positive volts at the motors' terminals turn the joint backwards."""
    encoder: Encoder | None = None
    """The joint's encoder, which may be quadrature or absolute."""
    absolute_encoder: Encoder | None = None
    """A second encoder on the same joint."""
    potentiometer: Potentiometer | None = None
    """A potentiometer on the joint."""

    def wire(
        self,
        assembly: Assembly,
        link: parts.Link,
        gearbox: Gearbox | None,
        key: str,
        shaft_ratio: float = 1.0,
        coupling: tuple[parts.Link | None, float] = (None, 0.0),
    ) -> None:
        """`shaft_ratio` is radians of the output shaft per radian, or metre, of the joint."""
        if gearbox is not None:
            gearbox.build(assembly, link, self.motors, self.inverted, key, coupling)
        for name in ("encoder", "absolute_encoder", "potentiometer"):
            if (sensor := getattr(self, name)) is not None:
                assembly.harness.add(
                    EncoderPort(assembly.world, sensor, link, shaft_ratio), f"{key}.{name}"
                )
