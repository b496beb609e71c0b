"""A SPARK's requests, from REVLib's simulated device; and silencing REV's simulation classes."""

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import rev

from frcsim_bridge import patching, team_simulation
from frcsim_bridge.adapters import rev as adapters
from frcsim_bridge.adapters.base import adapter_of, overlay
from frcsim_bridge.adapters.simulated import not_finite
from frcsim_bridge.adapters.simulated.hardware import Hardware
from frcsim_bridge.adapters.simulated.wpilib import simulated_device
from frcsim_bridge.models.spark import Spark

FEEDFORWARD = "Arbitrary Feedforward"
CHOICES = ("Control Mode", "Closed Loop Slot", "ArbFF Units")


def _request_reader(spark: Spark) -> Callable[[], None]:
    device = simulated_device(spark.name)
    setpoint, feedforward = (device.getDouble(name).get for name in ("Setpoint", FEEDFORWARD))
    control, slot, units = (device.getInt(name).get for name in CHOICES)

    def read() -> None:
        more = feedforward()
        spark.request(setpoint(), control(), slot(), more, more and units())

    return read


def _mute_simulation() -> None:
    """A SPARK's simulation classes are silenced together, when the model has its motor."""
    devices: WeakKeyDictionary[Any, str] = WeakKeyDictionary()

    def made(simulation: Any, *arguments: Any, **keywords: Any) -> None:
        for given in (*arguments, *keywords.values()):
            if isinstance(given, rev.SparkBase):
                devices[simulation] = adapter_of(given)._name

    def inherit(original: Callable[[Any], Any], simulation: Any) -> Any:
        part = original(simulation)
        devices[part] = devices.get(simulation, "")
        return part

    for name, kind in vars(rev).items():
        if name.startswith("Spark") and name.endswith("Sim"):
            patching.after(kind, "__init__", made)
            team_simulation.mute(kind, devices.get)
            for method in list(vars(kind)):
                if method.startswith("get") and method.lower().endswith("sim"):
                    patching.instead(kind, method, inherit)


def _name(part: Any) -> str:
    return str(adapter_of(part)._spark.name)


def install(hardware: Hardware) -> None:
    readers: dict[str, Callable[[], None]] = {}

    def made(device: Any, *_: Any, **__: Any) -> None:
        spark = adapter_of(device)._spark
        readers[spark.name] = _request_reader(spark)

    def read_requests() -> None:
        for read in list(readers.values()):
            read()

    adapters.install(overlay)
    for kind in (rev.SparkMax, rev.SparkFlex):
        patching.after(kind, "__init__", made)
    hardware.before_reading.append(read_requests)
    not_finite.watch(rev.SparkBase, ("set", "setVoltage"), _name)
    not_finite.watch(rev.SparkClosedLoopController, ("setSetpoint", "setReference"), _name)
    _mute_simulation()
