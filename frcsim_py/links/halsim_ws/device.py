"""One of the model's devices, in terms of the protocol's messages."""

import re
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, ClassVar

from frcsim_bridge.models.catalog import KINDS, from_simulated, kind_of, number_of
from frcsim_bridge.models.registry import Model, Registry
from frcsim_bridge.models.sensor import Sensor
from frcsim_bridge.wire import DeviceSpec
from frcsim_py.links.halsim_ws.mirror import Address, Channel, Mirror

Keys = Mapping[str, str]


def simulated_address(kind: str, number: int, part: str = "") -> Address:
    """The address of a device that WPILib's simulation knows by name. `part` ends that name."""
    message, _, title = KINDS[kind].simulated.rpartition(":")
    return (message or "SimDevice", f"{title}[{number}]{part}")


def bus_in(title: str, mirror: Mirror) -> str | None:
    """The CAN bus, if a device's title gives its number before the id, as in "SPARK MAX [1,5]"."""
    buses, match = mirror.season.BUSES, re.search(r"\[([0-9]{1,2}),", title)
    return buses[int(match[1])] if match and int(match[1]) < len(buses) else None


def name_of(title: str, mirror: Mirror, registry: Registry) -> str | None:
    """The model file's name for a device. A title with no bus fits a name with any."""
    if (name := from_simulated(title)) is None:
        return None
    if bus := bus_in(title, mirror):
        return registry.name_for(kind_of(name), number_of(name), bus)
    return next((each for each in registry.specs if each.partition("@")[0] == name), name)


class Device:
    MODEL: ClassVar[type[Model]] = Model
    # By key, the path to an attribute of the model:
    INPUTS: ClassVar[Keys] = {}  # what the code reads
    STATUS: ClassVar[Keys] = {}  # the same, where no fast loop needs it; sent once a robot loop
    SETTABLE: ClassVar[Keys] = {}  # the relative sensor behind an input, which the code can set
    OUTPUTS: ClassVar[Keys] = {}  # what the code commands

    def __init__(self, spec: DeviceSpec, mirror: Mirror, registry: Registry) -> None:
        self.spec, self.mirror, self.registry = spec, mirror, registry
        self.code = spec.settings.get("code", {})  # from the model's [code]
        self.model: Any = self.make_model()

    def make_model(self) -> Model:
        return self.registry.model(self.MODEL, self.spec.name)

    @property
    def channel(self) -> Channel:
        return self.mirror[self.address()]

    def address(self) -> Address:
        """The address of its messages. A motor with an encoder inside gives that encoder's."""
        return simulated_address(self.spec.kind, self.spec.number)

    def follow(self, key: str, sensor: Sensor) -> None:
        """Let a relative sensor go on from wherever the code has set this value of it."""
        if setting := self.channel.take_setting(key, sensor.turns or 0.0):
            sensor.set_position(*setting)
            self.model.note_change()

    def show(self, channel: Channel, keys: Keys) -> None:
        for key, path in keys.items():
            channel.show(key, attrgetter(path)(self.model))

    def write(self) -> None:
        """Show the code the readings. It may not have made the device yet."""
        for key, path in self.SETTABLE.items():
            self.follow(key, attrgetter(path)(self.model))
        self.show(self.channel, self.INPUTS)

    def write_status(self) -> None:
        self.show(self.channel, self.STATUS)

    def read(self) -> None:
        for key, attribute in self.OUTPUTS.items():
            setattr(self.model, attribute, self.channel.get(key))

    def is_overdue(self, time: int) -> bool:
        """Whether the world should wait for the program, at this time in µs, before it goes on."""
        return False

    def has_output(self) -> bool:
        """Whether the code asks its motor for anything."""
        return False

    def is_made(self) -> bool:
        """Whether it is there though no survey lists it, as what plugs into a controller is."""
        return bool(KINDS[self.spec.kind].hosts) and self.address() in self.mirror.channels

    def warnings(self) -> Iterable[str]:
        return ()


class Unreachable(Device):
    """WPILib's extension has no message for it."""

    def address(self) -> Address:
        return ("", self.spec.name)

    def is_made(self) -> bool:
        return True  # there is no telling

    def warnings(self) -> Iterable[str]:
        yield (
            f"[device.unreachable] {self.spec.name}: halsim_ws has no message for it, so it is "
            "connected to nothing. See docs/java-and-cpp.md for what to use instead."
        )


Devices = dict[tuple[str, str], type[Device]]  # by kind and role
