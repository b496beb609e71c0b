"""Where the devices' models meet the frames: readings go to them, and commands come from them."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from frcsim_bridge.events import RobotEvents
from frcsim_bridge.models.catalog import number_of, plugged_into
from frcsim_bridge.settings import CodeSettings
from frcsim_bridge.wire import ROLES, DeviceSpec, Readings, device_name

NOMINAL_VOLTS = 12.0
_new_tuple = tuple.__new__
Record = TypeVar("Record", bound=tuple[float, ...])
AnyModel = TypeVar("AnyModel", bound="Model")


class Model:
    """One device that the code has made. The model file may lack it; it then has no readings."""

    def __init__(self, registry: "Registry", name: str) -> None:
        self.registry, self.name = registry, name

    @property
    def number(self) -> int:
        """Its channel, port or CAN id."""
        return number_of(self.name)

    def update(self) -> None:
        """Take what it needs of the latest readings."""

    def command(self, role: str) -> Sequence[float]:
        return (0.0,) * len(ROLES[role].commands)

    def settings(self) -> CodeSettings:
        """All that the code has set on it, for the simulator."""
        return {}

    def note_change(self) -> None:
        """Have its settings sent with the next commands."""
        self.registry.unsent.append(self.name)

    def made(self) -> Iterable[str]:
        """Its name, and those of the devices that the code uses through it."""
        return (self.name,)

    def describe(self) -> dict[str, Any]:
        """How the code has set it up, for `frcsim init` and `frcsim check`."""
        return {}


class Registry:
    def __init__(self) -> None:
        self.models: dict[str, Model] = {}
        self._buses: dict[tuple[str, int], str] = {}  # by kind and id
        self.now = 0.0  # s of simulated time; unlike a frame's time, it never starts again
        self.on_making: Callable[[], None] = lambda: None  # the code may have made a device
        self.on_read: Callable[[], None] = lambda: None  # the code is taking a reading
        self.getters: set[Callable[..., Any]] = set()  # the libraries' methods that call that
        self.before_commands: list[Callable[[], None]] = []
        self.unsent: list[str] = []  # the devices whose settings have changed
        self.not_finite: dict[str, float] = {}  # by device: such a command since the last frame
        self.team_readings: dict[str, Any] = {}  # the team's simulation's, by device
        self.warnings: dict[str, str] = {}  # by what each is about
        self._users: dict[str, list[str]] = {}  # of each thing that isn't simulated
        self._warned: dict[str, str] = {}
        self.booting, self.read_blind = True, False
        self.wire_up(())

    def add(self, model: AnyModel) -> AnyModel:
        """The table is replaced whole, since another thread may be going through it."""
        self.models = self.models | {model.name: model}
        model.update()
        model.note_change()
        self.on_making()
        return model

    def model(self, kind: type[AnyModel], name: str) -> AnyModel:
        """The one that has this name already, or else a new one."""
        found = self.models.get(name)
        return found if isinstance(found, kind) else self.add(kind(self, name))

    def name_for(self, kind: str, number: int, bus: str) -> str:
        """Of a CAN device. A name with no bus goes to the first bus that the code has it on."""
        if (address := (kind, number, bus)) not in self._names:  # A follower asks in every frame.
            self._names[address] = self._choose_name(*address)
        return self._names[address]

    def _choose_name(self, kind: str, number: int, bus: str) -> str:
        named = device_name(kind, number, bus)
        if any(each in self.specs for each in (named, *plugged_into(named))):
            return named
        bare, first = device_name(kind, number), self._buses.setdefault((kind, number), bus)
        if first != bus and bare in self.specs:
            self.warnings[bare] = (
                f"[device.two-buses] The code has {bare} on the buses {first} and {bus}. The "
                f"model's is taken to be the first: write {device_name(kind, number, first)} or "
                f"{named} to say which it is."
            )
        return bare if first == bus else named

    def warn_not_simulated(self, device: str, what: str, instead: str) -> None:
        """`what` is such as "the request MusicTone", and `instead` a sentence."""
        if device not in (users := self._users.setdefault(what, [])):
            users.append(device)
            names = ", ".join(users)
            self.warnings[what] = (
                f"[device.not-simulated] {names}: frcsim doesn't simulate {what}. {instead}"
            )

    def forget(self, name: str) -> None:
        self.models = {other: model for other, model in self.models.items() if other != name}

    def wire_up(self, specs: Sequence[DeviceSpec]) -> None:
        """Take the model file's devices, in the order of their numbers in a frame."""
        self.specs = {spec.name: spec for spec in specs}
        self._names: dict[tuple[str, int, str], str] = {}  # by kind, id and bus
        self.latest: Readings | None = None
        self._numbers: tuple[float, ...] = ()
        self._carried: list[float] = []  # added to the numbers, after `carry_back`
        # By device: its readings' type, their place in a frame, and those that its role lacks.
        self._places: dict[str, tuple[Any, slice, tuple[float, ...]]] = {}
        self._actuators = [(spec.name, spec.role) for spec in specs if ROLES[spec.role].commands]
        self.reading_count = 0
        for spec in specs:
            start, role = self.reading_count, ROLES[spec.role]
            self.reading_count += len(role.readings)
            if role.readings:
                lacking = role.record()[len(role.readings) :]
                self._places[spec.name] = (role.record, slice(start, self.reading_count), lacking)

    def _labels(self) -> list[tuple[str, str]]:
        """The device and the reading that each of a frame's numbers is."""
        specs = self.specs.values()
        return [(spec.name, reading) for spec in specs for reading in ROLES[spec.role].readings]

    def carry_back(self, specs: Sequence[DeviceSpec], first: Readings) -> None:
        """Begin a new session with the same program, as if the robot were carried to its start.

        So its wheels have not turned, and its gyro has turned the short way. Its mechanisms have
        moved back, and their sensors say so.
        """
        before = dict(zip(self._labels(), self._numbers, strict=False))
        self.wire_up(specs)
        self.unsent += self.specs
        for (name, reading), number in zip(self._labels(), first.numbers, strict=True):
            gap = before.get((name, reading), number) - number
            if reading in ("yaw", "turned_z"):
                gap = math.tau * round(gap / math.tau)
            elif reading != "angle" or not self.specs[name].settings.get("wheel"):
                gap = 0.0
            self._carried.append(gap)

    def carried_angle(self, name: str) -> float:
        """How far a device's angle here is ahead of the simulator's, after `carry_back`."""
        return dict(zip(self._labels(), self._carried, strict=False)).get((name, "angle"), 0.0)

    def show(self, frame: Readings) -> None:
        if self.latest is not None and frame.time > self.latest.time:
            self.now += (frame.time - self.latest.time) / 1e6
        numbers, carried = frame.numbers, self._carried
        self._numbers = tuple(map(operator.add, numbers, carried) if carried else numbers)
        self.latest = frame
        for model in self.models.values():
            model.update()

    def read(self, name: str, record: type[Record]) -> Record | None:
        """None until the simulator is there, and for a device that nothing simulates."""
        place = self._places.get(name)
        if place is None or not self._numbers:
            found = self.team_readings.get(name)
            return found if type(found) is record and place is None else None
        kind, part, lacking = place
        # A named tuple's own constructor is Python, and takes twice as long.
        return _new_tuple(kind, self._numbers[part] + lacking) if kind is record else None

    def note_absolute_reading(self) -> None:
        """Code often sets a relative encoder from an absolute one, once, as it starts."""
        self.read_blind |= self.booting and self.latest is None

    @property
    def voltage(self) -> float:
        return NOMINAL_VOLTS if self.latest is None else self.latest.voltage

    @property
    def current(self) -> float:
        return 0.0 if self.latest is None else self.latest.current

    def commands(self) -> list[float]:
        for action in self.before_commands:
            action()
        numbers: list[float] = []
        not_finite = self.not_finite
        for name, role in self._actuators:
            command = (self.models.get(name) or Model(self, name)).command(role)
            if not_finite and name in not_finite:  # the simulator reports it, and counts it as zero
                command = [not_finite.pop(name)] * len(command)
            numbers += command
        return numbers

    def made(self) -> set[str]:
        return {name for model in self.models.values() for name in model.made()}

    def events(self, again: bool = False) -> RobotEvents:
        """What has changed since the last call; or all of it `again`, if frames were lost."""
        events: RobotEvents = {}
        if self.unsent or again:
            unsent, self.unsent = self.unsent, []
            for name, model in self.models.items():
                wanted = name in self.specs and (again or name in unsent)
                if wanted and (settings := model.settings()):
                    events.setdefault("settings", {})[name] = settings
        if self.warnings != self._warned or (again and self.warnings):
            self._warned = dict(self.warnings)
            events["warnings"] = list(self._warned.values())
        if again and self.read_blind:
            events["read_blind"] = True
        return events
