"""A run: a stretch of one part's log, sampled evenly, that the simulator can follow."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from frcsim_py.workflows.calibration import sampling
from frcsim_py.workflows.calibration.reading.noise import noise_of
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, RobotLog, Series, Span, Test
from frcsim_py.world.checks import Array

LEAST_SPEED = 1e-3  # m/s or rad/s
NEAR_REST = (0.25, 0.05)  # of the top speed of a test, which is meant to start at rest; of a match


@dataclass(frozen=True)
class Run:
    """Each array has a row for each sample, and the first five a column for each gearbox."""

    name: str
    test: Test
    file: str
    start: float  # s on the log's clock
    period: float
    lag: float  # s by which the velocity is late
    volts: Array  # the mean until the next sample
    velocity: Array  # as logged
    position: Array
    current: Array | None = None
    angles: Array | None = None  # of a swerve's modules
    heading: Array | None = None
    battery: Array | None = None
    wheel_push: Array | None = None  # for steering: each drive motor's volts, less its back-EMF
    stop_side: int = 0  # −1 or 1 if it starts on its low or high hard stop
    stop_samples: int = 0  # for how many samples it is near that stop
    turns: bool = False  # whether the robot turns in it
    held_out: bool = False  # whether it is kept from the fit, to test it

    @property
    def time(self) -> Array:
        return np.arange(len(self.volts), dtype=float) * self.period

    @property
    def seconds(self) -> float:
        return (len(self.volts) - 1) * self.period

    @cached_property
    def speed(self) -> Array:
        """The velocity without its lag."""
        return sampling.sensed(self.velocity, -self.lag, 0.0, self.period)

    @cached_property
    def starts_in_motion(self) -> bool:
        top = abs(self.velocity).max()
        return bool(abs(self.velocity[0]).max() > NEAR_REST[self.test == "match"] * top)

    @cached_property
    def start_speed(self) -> Array:
        """The speed at which a simulation of the run begins.

        Near rest the lag is not taken out, since that would bring in the start that is to come.
        """
        first, still = self.velocity[0], max(3 * noise_of(self.velocity), LEAST_SPEED)
        if self.starts_in_motion:
            return np.asarray(self.speed[0])
        return np.asarray(first * (abs(first) > still))

    @cached_property
    def scored(self) -> slice:
        """If it starts in motion, its first velocities are averages over what came before it."""
        unseen = round(2 * self.lag / self.period) if self.starts_in_motion else 0
        return slice(min(unseen, len(self.volts) // 2), None)

    def cut(self, span: slice) -> Self:
        arrays = {
            field.name: value[span]
            for field in dataclasses.fields(self)
            if isinstance(value := getattr(self, field.name), np.ndarray)
        }
        start = self.start + (span.start or 0) * self.period
        return dataclasses.replace(self, start=start, **arrays)  # type: ignore[arg-type]


def is_usable(motors: Sequence[MotorLog]) -> bool:
    return bool(motors) and all(each.volts and (each.velocity or each.position) for each in motors)


def motion_of(motor: MotorLog) -> Series:
    series = motor.velocity or motor.position
    assert series is not None
    return series


def _columns(series: Sequence[Series | None], times: Array) -> Array | None:
    """A column for each series at these times, or None if any series is missing."""
    whole = [each.interpolated(times) for each in series if each is not None]
    return np.column_stack(whole) if whole and len(whole) == len(series) else None


def _with_battery_sag(volts: Array, battery: Array) -> Array:
    """The duty is what holds until the next sample, so the volts follow the battery as it sags.

    But when an output is cut off, that is why the battery's voltage leaps.
    """
    later = np.minimum(np.arange(len(volts))[:, None] + (1, 2), len(volts) - 1)
    stays_on = (volts[later] != 0).all(axis=1)
    return np.where(stays_on, volts * (battery[later[:, 0]] / battery)[:, None], volts)


def lag_in(motors: Sequence[MotorLog]) -> float:
    lags = [lag for lag in map(sampling.lag_of, motors) if lag is not None]
    return float(np.median(lags)) if lags else 0.0


def sample(
    log: RobotLog, motors: Sequence[MotorLog], span: Span, lag: float, steering: Sequence[MotorLog]
) -> Run:
    """These motors for the whole of a span. It begins on a sample, if one comes soon enough."""
    own = motion_of(motors[0])
    period, start = sampling.period_of(own), span.start
    first = np.searchsorted(own.time, start - 1e-6)
    if first < len(own.time) and own.time[first] < start + period:
        start = float(own.time[first])
    end = span.end
    if motors[0].velocity is None:  # its speed is unknown after its position's last report
        reports = sampling.updates_of(own).time
        end = reports[reports <= end].max(initial=start) if span.test != "match" else end
    times = start + period * np.arange(max(2, int((end - start) / period + 0.999)))
    volts = np.column_stack(
        [sampling.mean_until_next(each.volts, times, period) for each in motors if each.volts]
    )
    battery = None if log.battery is None else log.battery.held(times).clip(1.0)
    if battery is not None:
        volts = _with_battery_sag(volts, battery)
    velocity = np.column_stack([sampling.velocity_of(each, times) for each in motors])
    position = _columns([each.position for each in motors], times)
    heading = None if log.heading is None else log.heading.interpolated(times)
    return Run(
        span.name,
        span.test,
        log.file,
        start,
        period,
        lag,
        volts,
        velocity,
        np.cumsum(velocity, axis=0) * period if position is None else position,
        _columns([each.current for each in motors], times),
        _columns([each.position for each in steering], times),
        heading,
        battery,
    )
