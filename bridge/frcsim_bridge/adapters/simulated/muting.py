"""Silences WPILib's simulation classes on the model's devices, for the team's code alone."""

from collections.abc import Callable
from typing import Any

from frcsim_bridge import patching
from frcsim_bridge.adapters.base import adapter_of
from frcsim_bridge.models.catalog import from_simulated
from frcsim_bridge.seasons import optional, simulation, view
from frcsim_bridge.team_simulation import BATTERY, mute, silences

# By class: the kind of its device, and the method that gives the number of one with no adapter.
CLASSES = {
    "EncoderSim": ("encoder", ""),
    "DIOSim": ("dio", "getChannel"),
    "DutyCycleEncoderSim": ("dio", "getSourceChannel"),
    "AnalogInputSim": ("analog", "getChannel"),
    "AnalogEncoderSim": ("analog", "getChannel"),
    "AnalogGyroSim": ("analog_gyro", ""),
    "ADXRS450_GyroSim": ("adxrs450", ""),
    "ADIS16470_IMUSim": ("adis16470", ""),
    "ADIS16448_IMUSim": ("adis16448", ""),
    "OnboardIMUSim": ("imu", ""),
}


def _subclass(original: type, **members: Callable[..., Any]) -> type:
    """The bridge keeps the true class, and the team's code will import this one."""
    muted = type(original.__name__, (original,), members)
    patching.replace(simulation, original.__name__, muted)
    return muted


def _mute_class(original: Any, kind: str, method: str) -> None:
    def construct(simulated: Any, *arguments: Any, **keywords: Any) -> None:
        original.__init__(simulated, *arguments, **keywords)
        (source,) = (*arguments, *keywords.values()) or (0,)  # no argument, if there is only one
        if not isinstance(source, int) and not method:
            simulated.device = adapter_of(source)._name
        else:
            number = source if isinstance(source, int) else getattr(view(source), method)()
            simulated.device = f"{kind}:{number}"

    setters = {key: getattr(original, key) for key in vars(original) if key.startswith("set")}
    mute(_subclass(original, __init__=construct, **setters), lambda simulated: simulated.device)


def _open_device(original: Any, simulated: Any, *arguments: Any, **keywords: Any) -> None:
    name, *numbers = (*arguments, *keywords.values())
    title = f"{name}{numbers or ''}".replace(", ", ",")
    if silences(from_simulated(title)):  # there is no such device, so its writes do nothing
        arguments, keywords = (f"{title} (silenced)",), {}
    original(simulated, *arguments, **keywords)


def install() -> None:
    for name, row in CLASSES.items():
        if (original := optional(simulation, name)) is not None:
            _mute_class(original, *row)
    patching.instead(_subclass(simulation.SimDeviceSim), "__init__", _open_device)
    ignore = staticmethod(lambda *_, **__: silences(BATTERY) and None)
    patching.replace(_subclass(simulation.RoboRioSim), "setVInVoltage", ignore)
