"""The wiring round CTRE's own simulated firmware, which runs the loops and the code's settings.

Each model gives that firmware's inputs in its own units, and takes a motor's volts from it.
"""

import math
from collections.abc import Callable, Iterator, Sequence

from frcsim_bridge.models.catalog import KINDS, kind_of, plugged_into
from frcsim_bridge.models.inputs import is_high
from frcsim_bridge.models.registry import Model
from frcsim_bridge.models.sensor import EDGES_PER_PULSE
from frcsim_bridge.models.talon_srx import MAG_ENCODER_PULSES
from frcsim_bridge.wire import EncoderReadings, ImuReadings, MotorReadings

TURNING = 1.0  # rad/s: above this, a braking motor shows a current
SPEED_SECONDS = 0.1  # a Talon SRX's speed is in counts per this time


class Firmware(Model):
    """A motor controller, a sensor, or something that is plugged into a controller."""

    volts: Callable[[], float] = staticmethod(lambda: 0.0)  # a motor's, at its terminals
    is_braking: Callable[[], bool | None] = staticmethod(lambda: None)  # None if it can't be told

    def inputs(self) -> dict[str, float]:
        """Angles are in turns, or for a gyro in degrees."""
        read, name = self.registry.read, self.name
        if motor := read(name, MotorReadings):
            bus = motor.bus_voltage
            return self._shaft(motor.angle, motor.speed) | {
                "bus_voltage": bus,
                "stator_current": abs(motor.current),
                "supply_current": abs(motor.current * motor.voltage / bus) if bus else 0.0,
            }
        if encoder := read(name, EncoderReadings):
            return self._shaft(encoder.angle, encoder.speed)
        if imu := read(name, ImuReadings):
            angles = ("roll", "pitch", "yaw", "rate_x", "rate_y", "rate_z")
            return {angle: math.degrees(getattr(imu, angle)) for angle in angles}
        return {"closed": not is_high(self.registry, name)}

    def _shaft(self, angle: float, speed: float) -> dict[str, float]:
        turns, speed = angle / math.tau, speed / math.tau
        if KINDS[kind_of(self.name)].library == "phoenix6":
            return {"position": turns, "velocity": speed}
        settings = self.registry.specs[self.name].settings
        edges = EDGES_PER_PULSE * settings.get("pulses_per_rev", MAG_ENCODER_PULSES)
        counts = {"position": turns * edges, "velocity": speed * edges * SPEED_SECONDS}
        return {name: round(count) for name, count in counts.items()} | {"connected": True}

    def command(self, role: str) -> Sequence[float]:
        volts, motor = self.volts(), self.registry.read(self.name, MotorReadings)
        if volts or not motor or abs(motor.speed) < TURNING:
            return (volts, 0.0)
        return (0.0, {True: 1.0, False: -1.0, None: 0.0}[self.is_braking()])

    def made(self) -> Iterator[str]:
        """The firmware reads what is plugged in, whether or not the code asks."""
        yield self.name
        yield from self.registry.specs.keys() & plugged_into(self.name)
