"""The sensors on the robot controller's own digital and analog inputs."""

import math
import sys
from typing import Any

from frcsim_bridge.models.outputs import limited
from frcsim_bridge.models.registry import Model, Registry
from frcsim_bridge.models.sensor import Sensor
from frcsim_bridge.wire import DistanceReadings, EncoderReadings, SwitchReadings

SUPPLY_VOLTS = 5.0
DUTY_CYCLE_HERTZ = 976  # a REV Through Bore encoder's
PULSE_HERTZ = 100  # a distance sensor's; an estimate
SLOWEST_RATE = 1e-6  # pulses/s
UNPLUGGED = SwitchReadings()


def is_high(registry: Registry, name: str) -> bool:
    """The level of a switch's input, wherever it is plugged in."""
    return (registry.read(name, SwitchReadings) or UNPLUGGED).level > 0.5


class Switch(Model):
    @property
    def level(self) -> bool:
        return is_high(self.registry, self.name)


class Quadrature(Model):
    """It counts whole pulses, in 32 bits."""

    other_input = ""  # the one that has its B channel
    distance_per_pulse = 1.0
    longest_period = 0.5  # s between pulses, beyond which it counts as stopped
    forwards = False  # the way that it last turned

    def __init__(self, registry: Registry, name: str) -> None:
        super().__init__(registry, name)
        self.sensor = Sensor(name)  # in pulses

    def update(self) -> None:
        if readings := self.registry.read(self.name, EncoderReadings):
            sensor, pulses = self.sensor, self.registry.specs[self.name].settings["pulses_per_rev"]
            sensor.position_factor = sensor.velocity_factor = pulses
            angle, speed = readings
            sensor.show(angle, speed)
            if abs(speed) > SLOWEST_RATE:
                self.forwards = sensor.sign * speed > 0

    def reverse(self, is_reversed: bool) -> None:
        """The count goes on from where it is."""
        if is_reversed != (self.sensor.sign < 0):
            position = self.sensor.position
            self.sensor.invert(is_reversed)
            self.sensor.set_position(position)

    @property
    def count(self) -> int:
        return (round(self.sensor.position) + 2**31) % 2**32 - 2**31

    @property
    def distance(self) -> float:
        return self.count * self.distance_per_pulse

    @property
    def rate(self) -> float:
        return self.sensor.velocity * self.distance_per_pulse

    @property
    def period(self) -> float:
        """Seconds per pulse, with the sign of the motion."""
        rate = self.sensor.velocity
        return 1 / rate if abs(rate) > SLOWEST_RATE else sys.float_info.max

    @property
    def stopped(self) -> bool:
        return abs(self.period) > self.longest_period

    def describe(self) -> dict[str, Any]:
        return {"reversed": self.sensor.sign < 0, "distance_per_pulse": self.distance_per_pulse}


class AbsoluteInput(Model):
    """A sensor whose signal is a share of its input's range: a voltage, or a duty cycle.

    An encoder wraps each turn. A potentiometer spans its `turns`, and stops at its ends. A
    distance sensor's volts, or seconds of pulse, go in a line through its `signal` at 0 m and 1 m.
    """

    full_range, expected_zero, inverted = 1.0, 0.0, False
    low, high = 0.0, 1.0  # the shares at which the code takes a turn to begin and end

    @property
    def connected(self) -> bool:
        return self.registry.read(self.name, EncoderReadings) is not None

    @property
    def frequency(self) -> int:
        spec = self.registry.specs.get(self.name)
        return round(spec.settings.get("frequency", DUTY_CYCLE_HERTZ) if spec else DUTY_CYCLE_HERTZ)

    @property
    def share(self) -> float:
        if readings := self.registry.read(self.name, EncoderReadings):
            turns = readings.angle / math.tau
            span = self.registry.specs[self.name].settings.get("turns")
            return turns % 1.0 if span is None else limited(turns / span, 0.0)
        if seen := self.registry.read(self.name, DistanceReadings):
            spec = self.registry.specs[self.name]
            near, far = spec.settings["signal"]
            level = near + (far - near) * seen.distance
            return limited(level * PULSE_HERTZ if spec.kind == "dio" else level / SUPPLY_VOLTS, 0.0)
        self.registry.note_absolute_reading()
        return 0.0

    @property
    def volts(self) -> float:
        return SUPPLY_VOLTS * self.share

    @property
    def position(self) -> float:
        share = (limited(self.share, self.low, self.high) - self.low) / (self.high - self.low)
        # WPILib's wrap leaves a reading of exactly zero at the top of the range.
        angle = (share * self.full_range - self.expected_zero) % self.full_range or self.full_range
        return self.full_range - angle if self.inverted else angle
