"""Fitting the battery: V = V₀ − R·I − droop·∫I dt, with I as logged, or else from the motors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from frcsim_py.robot.battery import COULOMBS_IN_AN_AMP_HOUR
from frcsim_py.robot.model import Model
from frcsim_py.workflows.calibration import stretches
from frcsim_py.workflows.calibration.fitting import DOUBT, Estimate
from frcsim_py.workflows.calibration.measuring import regress
from frcsim_py.workflows.calibration.parameters import Parameter
from frcsim_py.workflows.calibration.parts import Part
from frcsim_py.workflows.calibration.reading.robot_log import RobotLog, Span
from frcsim_py.workflows.calibration.sampling import smoothed
from frcsim_py.world.checks import Array

PERIOD = 0.02  # s
SMOOTHING = 0.3  # s: the battery and the motors are logged by different devices, with their delays
TEST_BLOCK = 1.0  # s, of which every third is held out
LEAST_CURRENT = 0.5  # A, as a standard deviation
LEAST_CHARGE = 0.2  # Ah: a battery soon recovers from less, so that shows no droop


class Drain(NamedTuple):
    """One battery's voltage, and the columns that its voltage, resistance and droop multiply."""

    time: Array
    voltage: Array
    columns: Array
    held_out: Array  # 1 or 0

    def error(self, model: Model) -> float:
        """The model's root mean square error in volts, on the samples that are held out."""
        expected = self.columns @ [each.start for each in parameters(model)]
        return float(np.sqrt(np.average((expected - self.voltage) ** 2, weights=self.held_out)))


def parameters(model: Model) -> list[Parameter]:
    def own(key: str, unit: str, low: float, high: float, typical: float) -> Parameter:
        start = getattr(model.battery, key)
        return Parameter(f"battery.{key}", unit, start, low, high, typical, ("battery", key))

    return [
        own("voltage", "V", 5, 20, 0.5),
        own("resistance", "Ω", 0, 0.2, 0.02),
        own("droop", "V/Ah", 0, 2, 0.5),
    ]


def _power(log: RobotLog, parts: Sequence[Part], spans: Sequence[Span], times: Array) -> Array:
    """A motor at V volts with back-EMF e takes V·(V − e)/r from the battery."""
    total = np.zeros(len(times))
    for part in parts:
        for run in stretches.whole_runs(log, part, spans):
            speed = np.append(run.speed[1:], run.speed[-1:], axis=0)  # as each period ends
            amps = (run.volts - speed * part.volts_per_speed) / part.resistance
            watts = part.motor_count * (run.volts * amps).sum(axis=1)
            watts *= stretches.is_logged(run, part.motors_in(log))
            total += np.interp(times, run.start + run.time + run.period, watts, 0, 0)
    return total


def drain_in(logs: Sequence[RobotLog], parts: Sequence[Part]) -> Drain | None:
    """Each log may be of another battery, so this is from the one that worked it hardest."""
    found = []
    for log in logs:
        if log.battery is None or not (spans := log.tests or log.enabled):
            continue
        spans = sorted(spans, key=lambda span: span.start)
        times = np.concatenate([np.arange(each.start, each.end, PERIOD)[2:] for each in spans])
        if len(times) < 3 * TEST_BLOCK / PERIOD:
            continue
        voltage = log.battery.interpolated(times).clip(1.0)
        if log.total_current is not None and np.ptp(log.total_current.values) > 0:
            current = log.total_current.interpolated(times)
        else:
            current = _power(log, parts, spans, times) / voltage
        charge = np.cumsum(current) * PERIOD / COULOMBS_IN_AN_AMP_HOUR
        if current.std() > LEAST_CURRENT and np.ptp(voltage) > 0:
            table = np.column_stack([voltage, np.ones(len(times)), -current, -charge])
            table = smoothed(table, SMOOTHING, PERIOD)
            elapsed = np.arange(len(times), dtype=float) * PERIOD
            found.append(Drain(elapsed, table[:, 0], table[:, 1:], elapsed // TEST_BLOCK % 3 == 1))
    return max(found, key=lambda each: np.linalg.norm(each.columns[:, 1]), default=None)


def fit_battery(drain: Drain, model: Model, candidates: Sequence[Parameter]) -> Estimate:
    """While any is unsure or impossible, the last is left as the model has it."""
    every, fitted, free = parameters(model), drain.held_out == 0, list(candidates)
    if np.ptp(drain.columns[:, 2]) < LEAST_CHARGE:
        free = [each for each in free if each.key != "droop"]
    while free:
        is_free = np.array([each in free for each in every])
        known = drain.columns[:, ~is_free] @ [each.start for each in every if each not in free]
        columns, rest = drain.columns[:, is_free], drain.voltage - known
        values, covariance = regress(columns[fitted], rest[fitted], drain.time[fitted])
        deviations = np.sqrt(np.diag(covariance))
        if all(
            each.low + 2 * deviation < value < each.high and deviation < DOUBT * each.typical
            for each, value, deviation in zip(free, values, deviations, strict=True)
        ):
            held: dict[Parameter, list[Parameter]] = {p: [] for p in candidates if p not in free}
            return Estimate(dict(zip(free, values.tolist(), strict=True)), covariance, held)
        free.pop()
    return Estimate(held={each: [] for each in candidates})
