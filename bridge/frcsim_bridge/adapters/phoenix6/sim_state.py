"""A device's `sim_state`, through which the team's own simulation drives one that the model lacks.

Its writes to the model's devices are dropped before they get here.
"""

import math
from typing import Any, NamedTuple

from phoenix6 import StatusCode, signals
from phoenix6.sim.device_type import DeviceType

from frcsim_bridge.adapters.base import registry
from frcsim_bridge.adapters.phoenix6 import devices, native
from frcsim_bridge.adapters.phoenix6.team_motor import WINDINGS, TeamMotor
from frcsim_bridge.models.catalog import sibling
from frcsim_bridge.models.ctre import CtreDevice
from frcsim_bridge.models.ctre_sensors import Candi
from frcsim_bridge.wire import (
    DistanceReadings,
    EncoderReadings,
    ImuReadings,
    MotorReadings,
    SwitchReadings,
)

TURN, DEGREE = math.tau, math.tau / 360


class Input(NamedTuple):
    """Where one of the setters' values goes among the readings."""

    record: Any
    reading: str
    scale: float = 1.0
    port: str = ""  # how its kind ends, if it is of something that is plugged in


def _shaft(record: Any, angle: str, speed: str, port: str = "") -> dict[str, Input]:
    return {angle: Input(record, "angle", TURN, port), speed: Input(record, "speed", TURN, port)}


INPUTS = {  # by Phoenix's name for each. One that begins with "Add" is a change to its "Raw" one.
    **_shaft(MotorReadings, "RawRotorPosition", "RotorVelocity"),
    **_shaft(EncoderReadings, "RawPosition", "Velocity"),
    **_shaft(EncoderReadings, "RawQuadraturePosition", "QuadratureVelocity", "quadrature"),
    **_shaft(EncoderReadings, "PulseWidthPosition", "PulseWidthVelocity", "pulse_width"),
    **_shaft(EncoderReadings, "PWM1Position", "PWM1Velocity", "pwm1"),
    **_shaft(EncoderReadings, "PWM2Position", "PWM2Velocity", "pwm2"),
    "ForwardLimit": Input(SwitchReadings, "level", port="forward_limit"),
    "ReverseLimit": Input(SwitchReadings, "level", port="reverse_limit"),
    "RawYaw": Input(ImuReadings, "yaw", DEGREE),
    "Pitch": Input(ImuReadings, "pitch", DEGREE),
    "Roll": Input(ImuReadings, "roll", DEGREE),
    **{
        f"AngularVelocity{axis}": Input(ImuReadings, f"rate_{axis.lower()}", DEGREE)
        for axis in "XYZ"
    },
    "Distance": Input(DistanceReadings, "distance"),
}
# The battery is the model's, and an acceleration follows from the speeds.
IMPLIED = (
    "SupplyVoltage",
    "RotorAcceleration",
    "QuadratureAcceleration",
    "PWM1Connected",
    "PWM2Connected",
)
OUTPUTS = {
    "MotorVoltage": lambda talon: talon.readings.voltage,
    "TorqueCurrent": lambda talon: talon.readings.current,
    "SupplyCurrent": lambda talon: talon.supply_current,
}

_motors: dict[CtreDevice, TeamMotor] = {}


def find(device_type: int, number: int) -> CtreDevice | None:
    """Phoenix's simulation knows no buses, so a device that the model lacks comes first."""
    kind = DeviceType(device_type).name.removeprefix("P6_").removesuffix("Type").lower()
    found = [each for each in devices.by_hash.values() if each.address[:2] == (kind, number)]
    return min(found, key=lambda model: model.name in registry.specs, default=None)


def _motor(talon: Any) -> TeamMotor | None:
    """None if the physics runs it."""
    if talon.name in registry.specs:
        return None
    if talon not in _motors:
        _motors[talon] = TeamMotor(talon)
    return _motors[talon]


def _write(model: CtreDevice, place: Input, value: float, adds: bool) -> None:
    name = sibling(model.name, f"{model.address.kind}_{place.port}") if place.port else model.name
    if name not in registry.team_readings:  # A relative sensor counts from its first reading.
        registry.team_readings[name] = place.record()
        model.update()
    before, value = registry.team_readings[name], value * place.scale
    if place.port == "quadrature":  # Phoenix gives edges.
        group = getattr(model.config, "quadrature", None) or model.config.external_feedback
        value /= group.quadrature_edges_per_rotation or 1
    if place.record is SwitchReadings:  # A limit switch that is closed is low.
        value = float(not value)
    elif adds:
        value += getattr(before, place.reading)
    registry.team_readings[name] = before._replace(**{place.reading: value})


@native.provides
def platform_sim_set_physics_input(device_type: int, number: int, key: Any, value: float) -> int:
    if (model := find(device_type, number)) is None:
        return StatusCode.INVALID_DEVICE_SPEC.value
    setter = native.text(key)
    if place := INPUTS.get(setter.replace("Add", "Raw")):
        _write(model, place, value, adds=setter.startswith("Add"))
    elif isinstance(model, Candi) and setter.endswith("State"):
        if model.part(port := setter[:2].lower()) not in registry.specs:
            model.given_states[port] = signals.S1StateValue(value).name
    elif setter == "MotorType" and (motor := _motor(model)):
        motor.winding = WINDINGS[int(value)]
    elif setter not in IMPLIED:
        model.warn(f"the sim_state's {setter}")
    return native.OK


@native.provides
def platform_sim_get_physics_value(device_type: int, number: int, key: Any, result: Any) -> int:
    if (model := find(device_type, number)) is None:
        return StatusCode.INVALID_DEVICE_SPEC.value
    if (output := OUTPUTS.get(native.text(key))) is None:
        model.warn(f"the sim_state's {native.text(key)}", "It always reads 0.")
        return native.OK
    if motor := _motor(model):
        motor.run()
    native.target(result).value = output(model)
    return native.OK
