"""How this season's devices differ from another's by more than their names."""

from collections.abc import Callable
from typing import Any, TypeVar

import wpiutil

Function = TypeVar("Function", bound=Callable[..., Any])
CHANNELS = {"pwm": 20, "dio": 26, "analog": 8}  # how many the controller has, by kind
UNSIMULATED = ""  # the classes of this season alone that read hardware, and have no adapter
BUS_ARGUMENT: tuple[type, ...] = ()  # the types of a constructor's argument that names a CAN bus
SPARK_DEFAULTS: dict[str, float] = {}  # the parameters that start with another value in this season


class Displayed(wpiutil.Sendable):
    """A stand-in that can be put on a dashboard, where it shows one value."""

    _widget, _getter = "", "get"

    def initSendable(self, builder: wpiutil.SendableBuilder) -> None:
        builder.setSmartDashboardType(self._widget)
        getter = getattr(self, self._getter)
        builder.addDoubleProperty("Value", lambda: float(getter()), lambda _: None)


def returning_as(real: Any, method: Function) -> Function:
    """`method`, with its plain result in the form that the library's `real` method gives."""
    return method


def pwm_readers(output: Any, channel: int) -> tuple[Callable[[], float], Callable[[], float]]:
    """From a `PWMSim`: its pulse as a motor's speed, and as a servo's position."""
    return output.getSpeed, output.getPosition


def lights_channel(lights: Any) -> int | None:
    """From the class `AddressableLEDSim`: the PWM channel that a strip has taken."""
    return int(lights().getOutputPort()) if lights().getInitialized() else None


def has_duty_cycle(channel: int) -> bool:
    """Whether a channel reads a duty cycle without being opened as a digital input."""
    return False


def period_setter(encoder: Any) -> Callable[[float], object]:
    """Of an `EncoderSim`. It takes the seconds between pulses, with the sign of the motion."""
    setter: Callable[[float], object] = encoder.setPeriod
    return setter
