"""PWM motor controllers, servos and solenoids."""

import math
from collections.abc import Sequence

from frcsim_bridge.models.registry import Model, Registry


def limited(value: float, low: float = -1.0, high: float = 1.0) -> float:
    """What isn't finite is left as it is, so that the simulator can report it."""
    return min(max(value, low), high) if math.isfinite(value) else value


class WithMotorSafety(Model):
    """A motor under WPILib's motor safety: once that is enabled, it stops unless it is fed."""

    safety, expiration, fed_at = False, 0.1, 0.0  # the last two in s

    def feed(self) -> None:
        self.fed_at = self.registry.now

    @property
    def alive(self) -> bool:
        return not self.safety or self.registry.now < self.fed_at + self.expiration


class Pwm(WithMotorSafety):
    def __init__(self, registry: Registry, name: str) -> None:
        super().__init__(registry, name)
        self.active = self.inverted = False  # the first is whether it sends pulses at all
        self.speed = self.position = 0.0  # one pulse, as a motor and as a servo take it
        self.followers: list[Pwm] = []

    def drive(self, throttle: float) -> None:
        speed = -throttle if self.inverted else throttle
        self.active, self.speed = True, limited(speed)
        self.position = (self.speed + 1) / 2
        self.feed()
        for follower in self.followers:
            follower.drive(speed)

    def aim(self, position: float) -> None:
        self.drive(2 * position - 1)

    def switch_off(self) -> None:
        self.active, self.speed, self.position = False, 0.0, 0.0
        for follower in self.followers:
            follower.switch_off()

    @property
    def throttle(self) -> float:
        return -self.speed if self.inverted else self.speed

    def command(self, role: str) -> Sequence[float]:
        if not self.alive:
            self.switch_off()
        return (bool(self.active), self.position) if role == "servo" else (self.speed,)


class Valve(Model):
    """One channel of a pneumatics module."""

    pulse_seconds = _on_until = 0.0

    @property
    def on(self) -> bool:
        return self.registry.now < self._on_until

    @on.setter
    def on(self, on: bool) -> None:
        self._on_until = math.inf if on else 0.0

    def toggle(self) -> None:
        self.on = not self.on

    def start_pulse(self) -> None:
        """Less a nanosecond, so that rounding can't add a frame to a whole number of them."""
        self._on_until = self.registry.now + self.pulse_seconds - 1e-9

    def command(self, role: str) -> Sequence[float]:
        return (self.on,)
