"""Turns each sensor a little, and watches which of the code's odometry inputs follows."""

import math
from dataclasses import dataclass, field

from frcsim_bridge.models.catalog import kind_of
from frcsim_py.workflows.discovery.layout import Axis, Sensor
from frcsim_py.workflows.discovery.probe import Belief, Inputs, Probe
from frcsim_py.world.geometry import wrap_angle

# Radians. A rotor's turn stays under half a turn of any real steering axis. A gyro's is small
# because some programs discard large jumps as glitches.
_TURNS = {"motor": 2 * math.tau, "shaft": math.tau / 8, "gyro": 0.2}
_NOISE = 0.003  # m or rad: a smaller change is rounding in a vendor's sensor
_MOST_GEARING = 150.0  # of a module's steering
_SLOWER = (0.06, 0.9)  # shares of the probe's frequency


@dataclass
class Slopes:
    """For each input of the odometry, its change per radian of each device that moves it."""

    heading: dict[str, float] = field(default_factory=dict)
    field_heading: dict[str, float] = field(default_factory=dict)  # for field-relative driving
    distances: list[dict[str, float]] = field(default_factory=list)
    angles: list[dict[str, float]] = field(default_factory=list)


def measure_slopes(probe: Probe, inputs: Inputs) -> Slopes:
    before = probe.settle(inputs).belief
    slopes = Slopes({}, {}, [{} for _ in before.distances], [{} for _ in before.angles])
    if not before.known:
        return slopes
    for device, role in probe.sensors().items():
        turn = _TURNS[role]
        with probe.turned(device, turn):
            after = probe.glance(inputs).belief
        for table, change in _changes(slopes, before, after):
            if abs(change) > _NOISE:
                table[device] = change / turn
        if any(device in table for table in slopes.angles):  # A filtered angle comes back slowly.
            before = probe.glance(inputs).belief
    probe.glance(inputs)
    return slopes


def _changes(slopes: Slopes, before: Belief, after: Belief) -> list[tuple[dict[str, float], float]]:
    changes = [
        (table, new - old)
        for table, old, new in zip(
            slopes.distances, before.distances, after.distances, strict=False
        )
    ]
    changes += [
        (table, wrap_angle(new - old))
        for table, old, new in zip(slopes.angles, before.angles, after.angles, strict=False)
    ]
    if before.heading is not None and after.heading is not None:
        changes.append((slopes.heading, wrap_angle(after.heading - before.heading)))
    if before.field_heading is not None and after.field_heading is not None:
        changes.append(
            (slopes.field_heading, wrap_angle(after.field_heading - before.field_heading))
        )
    return changes


def _strongest(probe: Probe, table: dict[str, float], role: str) -> Sensor | None:
    roles = probe.sensors()
    devices = [device for device in table if roles[device] == role]
    if not devices:
        return None
    device = max(devices, key=lambda name: abs(table[name]))
    return Sensor(device, table[device])


def find_gyro(probe: Probe, slopes: Slopes) -> Sensor | None:
    return _strongest(probe, slopes.heading, "gyro")


def allow_for_slow_pulses(sensor: Sensor) -> None:
    """Code that times the pulse sees only part of a turn, if it expects a slower encoder.

    An absolute encoder that was really geared up wouldn't show which way a module points.
    """
    if kind_of(sensor.device) == "dio" and _SLOWER[0] < abs(sensor.slope) < _SLOWER[1]:
        sensor.frequency = round(sensor.frequency * abs(sensor.slope))
        sensor.slope = math.copysign(1, sensor.slope)


def allow_for_blending(axis: Axis, table: dict[str, float]) -> bool:
    """Some code steers by the rotor, and eases that angle towards the encoder's. True if so.

    A glance then shows only part of the encoder's turn, which would pass for a gearing.
    """
    sensor, rotors = axis.encoder, [abs(table.get(motor, 0.0)) for motor in axis.motors]
    if sensor is None or abs(sensor.slope) > _SLOWER[1] or max(rotors) < 1 / _MOST_GEARING:
        return False
    sensor.slope = math.copysign(1, sensor.slope)
    return True


def attach_sensors(probe: Probe, axis: Axis, table: dict[str, float]) -> None:
    """Gives the axis whatever the code reads it with. Averaged rotors add up to one slope."""
    axis.encoder = _strongest(probe, table, "shaft")
    rotors = [
        -table[motor] if inverted else table[motor]
        for motor, inverted in axis.motors.items()
        if motor in table
    ]
    axis.rotor_slope = sum(rotors) if rotors and axis.encoder is None else None
