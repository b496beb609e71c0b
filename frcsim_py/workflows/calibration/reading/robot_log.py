"""What every log is read into: the real robot's signals, in SI units and in the model's terms."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.workflows.calibration.reading.units import Unit
from frcsim_py.world.checks import Array

Test = Literal["quasistatic", "dynamic", "match"]
SLACK = 1e-7  # s, for rounding
USUAL_LOOP = 0.02  # s
LONG_GAP = 4.5  # periods


@dataclass(frozen=True)
class Series:
    """One signal, with its own times. Most loggers write a value only when it changes."""

    time: Array  # s on the robot's clock, rising
    values: Array  # finite; one for each time, or for a pose a row of x, y and heading
    source: str  # the entry that it came from

    def held(self, times: Array) -> Array:
        """The latest value at each time; before the first, the first."""
        latest = np.searchsorted(self.time, times + SLACK, side="right") - 1
        return np.asarray(self.values[np.maximum(latest, 0)])

    @cached_property
    def period(self) -> float:
        """The usual time between samples."""
        gaps = np.diff(self.time)
        return float(np.median(gaps[gaps > 0])) if (gaps > 0).any() else USUAL_LOOP

    def interpolated(self, times: Array) -> Array:
        """Its values at these times, linear between samples.

        Across a long gap a value holds until the gap's last period.
        """
        first, last = np.searchsorted(self.time, (times.min(), times.max()))
        time, values = (each[max(0, first - 1) : last + 1] for each in (self.time, self.values))
        long = np.flatnonzero(np.diff(time) > LONG_GAP * self.period) + 1
        knots = np.insert(time, long, time[long] - self.period)
        return np.asarray(np.interp(times, knots, np.insert(values, long, values[long - 1])))

    def scaled(self, factor: float) -> "Series":
        return Series(self.time, self.values * factor, self.source)


@dataclass(frozen=True)
class MotorLog:
    """One gearbox. Positive volts make its position rise, whichever way its motors are mounted.

    A wheel's position is how far its rim has rolled forwards, in m; an elevator's is in m too. A
    module's steering is its angle from the robot's front, anticlockwise. That and all others are in
    radians of the output shaft, and never wrap. A mechanism's zero is its sensor's.

    The velocity is as the sensor reported it, so it may lag far behind the position's slope.
    """

    name: str  # such as "front left wheel"
    volts: Series | None = None  # applied to its motors
    position: Series | None = None
    velocity: Series | None = None
    current: Series | None = None  # A through one motor's windings, without a sign
    speed_ratio: float = 1.0  # its speed for each volt, over what the model's gearing allows
    logged_in: Unit | None = None  # the unit that its motion was read as

    def reversed(self) -> "MotorLog":
        signed = (self.volts, self.position, self.velocity)
        volts, position, velocity = (each and each.scaled(-1) for each in signed)
        return replace(self, volts=volts, position=position, velocity=velocity)


class Span(NamedTuple):
    """One of SysId's tests, or a time for which the robot was enabled."""

    name: str  # such as "quasistatic-forward", "autonomous" or "teleop"
    test: Test
    start: float  # s
    end: float
    part: str = ""  # "drive", "steering" or the mechanism, if the name of SysId's routine says


@dataclass(frozen=True)
class RobotLog:
    file: str
    digest: str = ""  # of the file's content, by which a model remembers what it was fitted to
    # In the order of `Robot.wheels`' gearboxes: the model's modules, left and right, or mecanum's
    # corners. Either all are there or none. A log that doesn't tell the wheels apart has just one.
    wheels: list[MotorLog] = field(default_factory=list)
    steering: list[MotorLog] = field(default_factory=list)  # likewise, for a swerve
    mechanisms: dict[str, MotorLog] = field(default_factory=dict)  # by the model's names
    heading: Series | None = None  # the gyro's: rad, anticlockwise, unwrapped, from any zero
    battery: Series | None = None  # V
    total_current: Series | None = None  # A from the battery
    enabled: list[Span] = field(default_factory=list)  # all of the log, if it doesn't say
    tests: list[Span] = field(default_factory=list)  # SysId's
    odometry: Series | None = None  # the code's own pose, which may take in vision or be reset
    vision: list[Series] = field(default_factory=list)  # each camera's poses of the robot
    notes: list[str] = field(default_factory=list)  # what was guessed or left out, for the user
    # Why a part that the log has can't be used, by the part's name; "" is for unnamed motors.
    problems: dict[str, InputError] = field(default_factory=dict)

    def motors_of(self, part: str) -> list[MotorLog]:
        """The gearboxes of "drive", "steering" or the mechanism of this name."""
        if part in self.mechanisms:
            return [self.mechanisms[part]]
        return {"drive": self.wheels, "steering": self.steering}.get(part, [])

    @property
    def driven_parts(self) -> list[str]:
        """The names of the parts whose volts and motion are both in the log."""
        parts = dict.fromkeys(("drive", "steering", *self.mechanisms))
        return [p for p in parts if (own := self.motors_of(p)) and all(m.volts for m in own)]

    def spans_of(self, part: str) -> list[Span]:
        """The part's SysId tests if there are any, and otherwise each time that it was enabled."""
        named = [span for span in self.tests if span.part == part]
        return named or [span for span in self.tests if not span.part] or self.enabled
