"""Counts the code's reads of timers, sensors and other inputs, so that a loop can wait for one."""

import functools
import inspect
import re
import threading
from collections.abc import Callable
from typing import Any

from frcsim_bridge import patching
from frcsim_bridge.clock.scheduler import scheduler
from frcsim_bridge.models.registry import Registry
from frcsim_bridge.seasons import ntcore, unwrap, wpilib

# The classes whose readings change with time, and their methods that give a reading.
SENSORS = re.compile(
    r"(?!.*(Sim|Config))"
    r".*(Timer|RobotController|DriverStation|RobotState|MatchState|PowerDistribution|Compressor"
    r"|Encoder|Counter|DutyCycle|Input|Potentiometer|Ultrasonic|SharpIR|Sensor|LimitSwitch"
    r"|Gyro|IMU|Accelerometer|ADXL|AHRS|Navx|Spark(Base|Max|Flex)$|TalonSRX|BaseMotorController"
    r"|RobotBase|GenericHID|Joystick|Gamepad|(Xbox|PS4|PS5|Stadia)Controller"
    r"|SmartDashboard|NetworkTable$|NetworkTableEntry|Subscriber)"
)
READINGS = re.compile(
    r"(?!is_?real|is_?simulation|get_?runtime)(get|is|has|advance|refresh|read)", re.I
)


class _Counted:
    """Counts a method when it is looked up.

    A function around it would look to pybind11 like an override of a virtual method, and be called
    again from within.
    """

    def __init__(self, method: Any) -> None:
        self._bind = method.__get__

    def __get__(self, instance: object, kind: type | None = None) -> Any:
        if instance is not None:
            scheduler.count_read()
        return self._bind(instance, kind)


def _counted(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def read(*arguments: Any, **keywords: Any) -> Any:
        scheduler.count_read()
        return function(*arguments, **keywords)

    return read


def _count_sensors(registry: Registry, library: Any) -> None:
    kinds = {item for item in vars(library).values() if isinstance(item, type)}
    for kind in {base for each in kinds for base in each.__mro__ if SENSORS.match(base.__name__)}:
        for name, member in list(vars(kind).items()):
            if not READINGS.match(name) or not inspect.isroutine(member):
                continue
            if inspect.isfunction(member) and member in registry.getters:
                continue  # It counts itself.
            if isinstance(member, staticmethod):
                setattr(kind, name, staticmethod(_counted(member.__func__)))
            elif kind.__name__ == "Timer":  # Programs keep its bound methods, and none is virtual.
                setattr(kind, name, _counted(member))
            elif not isinstance(member, _Counted):
                setattr(kind, name, _Counted(member))


def _refresh(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    scheduler.count_read(whoever_asks=True)  # Phoenix's own getters call it for the team.
    return original(*arguments, **keywords)


def _count_signals(phoenix: Any) -> None:
    for method in ("refresh", "wait_for_update"):
        patching.instead(phoenix.StatusSignal, method, _refresh)
    for method in ("refresh_all", "wait_for_all"):
        patching.instead(phoenix.BaseStatusSignal, method, _refresh)


def install(registry: Registry) -> None:
    registry.on_read = functools.partial(scheduler.count_read, False, 2)
    for module in (wpilib, ntcore):
        _count_sensors(registry, unwrap(module))
    for library in ("rev", "navx", "phoenix5", "phoenix5.sensors"):
        patching.after_import(library, functools.partial(_count_sensors, registry))
    patching.after_import("phoenix6", _count_signals)
    for kind, name in ((threading.Event, "is_set"), (threading.Thread, "is_alive")):
        patching.replace(kind, name, _counted(getattr(kind, name)))
