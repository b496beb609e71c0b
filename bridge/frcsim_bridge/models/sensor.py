"""A sensor of an angle, with the code's inversion, zero and scale."""

from math import tau

from frcsim_bridge.settings import FeedbackSettings

EDGES_PER_PULSE = 4  # of a quadrature encoder's two channels
SMALLEST_FACTOR = 1e-12  # below this, no zero gives the position that the code asks for


class Sensor:
    """It reads `factor × (sign × turns − zero)`.

    An absolute one wraps, from `low` to a turn above it. A relative one boots at zero.
    """

    def __init__(self, name: str, factor: float = 1.0, absolute: bool = False) -> None:
        self.name, self.absolute = name, absolute
        self.position_factor = self.velocity_factor = factor  # per turn, and per turn/s
        self.sign = 1.0
        self.zero = self.low = 0.0  # turns
        self.turns: float | None = None  # raw; None until the first reading
        self.speed = 0.0  # raw, in turns/s

    def show(self, angle: float, speed: float) -> None:
        if self.turns is None and not self.absolute:
            self.zero += self.sign * angle / tau
        self.turns, self.speed = angle / tau, speed / tau

    def invert(self, inverted: bool) -> None:
        """A change negates the reading, so one that was zero stays zero wherever the shaft is."""
        if inverted != (self.sign < 0):
            self.sign, self.zero = -self.sign, -self.zero

    def set_position(self, position: float, as_of: float | None = None) -> None:
        """`as_of` is the raw turns when the code asked, if that was before the latest reading."""
        if abs(self.position_factor) > SMALLEST_FACTOR:
            turns = (self.turns or 0.0) if as_of is None else as_of
            self.zero = self.sign * turns - position / self.position_factor

    @property
    def unscaled(self) -> float:
        """In turns."""
        if self.turns is None:
            return 0.0 if self.absolute else 0.0 - self.zero
        turns = self.sign * self.turns - self.zero
        return self.low + (turns - self.low) % 1.0 if self.absolute else turns

    @property
    def position(self) -> float:
        if self.absolute or self.turns is None:
            return self.position_factor * self.unscaled
        return self.position_factor * (self.sign * self.turns - self.zero)

    @property
    def velocity(self) -> float:
        return self.velocity_factor * self.sign * self.speed

    def feedback(self, carried_angle: float = 0.0) -> FeedbackSettings:
        """The same rule, as the settings of the simulator's onboard controller."""
        span = self.position_factor
        scale = span * self.sign / tau
        settings: FeedbackSettings = {
            "sensor": self.name,
            "position_scale": scale,
            "position_offset": scale * carried_angle - span * self.zero,
            "velocity_scale": self.velocity_factor * self.sign / tau,
        }
        if self.absolute:
            settings["position_low"] = min(self.low * span, (self.low + 1) * span)
            settings["position_span"] = abs(span)
        return settings
