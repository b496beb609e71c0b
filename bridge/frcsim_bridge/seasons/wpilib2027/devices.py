"""How this season's devices differ from another's by more than their names."""

import functools
import re
import sys
from collections.abc import Callable
from typing import Any

import telemetry
import wpilib

from frcsim_bridge.seasons import wpilib2027

# Systemcore has six ports in all, but WPILib's simulation has these, and its examples use them.
CHANNELS = {"pwm": 20, "dio": 31, "analog": 8}
UNSIMULATED = (
    "EdgeCounter ExpansionHub ExpansionHubCRServo ExpansionHubMotor ExpansionHubServo Tachometer"
)
BUS_ARGUMENT = (wpilib.CANPort,)
SPARK_DEFAULTS = wpilib2027.SPARK_DEFAULTS


@telemetry.TelemetryLoggable.register
class Displayed:
    """It is registered, since a compiled class can't share a subclass with an abstract one."""

    _widget, _getter = "", "get"

    def log_to(self, table: Any) -> None:
        table.log("Value", float(getattr(self, self._getter)()))


def returning_as(real: Any, method: Callable[..., Any]) -> Callable[..., Any]:
    """REVLib gives each reading in a signal, whose class the method's signature names."""
    if not (match := re.search(r"-> [\w.]*\.(Signal_\w+)", real.__doc__ or "")):
        return method
    rev = sys.modules["rev"]
    signal = getattr(rev._rev, match[1])

    @functools.wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        milliseconds = wpilib.RobotController.get_time() // 1_000_000
        return signal(method(*arguments, **keywords), rev.REVLibError.OK, milliseconds)

    return call


def pwm_readers(output: Any, channel: int) -> tuple[Callable[[], float], Callable[[], float]]:
    """A motor controller's speed is in a simulated device, which exists once it has been made."""
    low, high = wpilib2027.SERVO_PULSES

    @functools.cache
    def controller() -> Any:
        return wpilib.simulation.PWMMotorControllerSim(channel)

    return (
        lambda: controller().get_throttle() if output.get_initialized() else 0.0,
        lambda: min(max((output.get_pulse_microsecond() - low) / (high - low), 0.0), 1.0),
    )


def lights_channel(lights: Any) -> int | None:
    """A strip doesn't open its channel as a PWM output."""
    return None


def has_duty_cycle(channel: int) -> bool:
    duty_cycle: Any = wpilib.simulation.DutyCycleSim
    is_port = channel < wpilib.SensorUtil.get_num_smart_io_ports()
    return is_port and bool(duty_cycle.create_for_channel(channel).get_initialized())


def period_setter(encoder: Any) -> Callable[[float], object]:
    return lambda period: encoder.set_rate(encoder.get_distance_per_pulse() / period)
