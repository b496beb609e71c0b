"""A robot's wiring: its devices in order, between a frame's numbers and the world."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse

import numpy as np

from frcsim_bridge.declared import WireError, parse
from frcsim_bridge.models.catalog import KINDS, USUAL_BUS
from frcsim_bridge.settings import CodeSettings, Reports, Sampling
from frcsim_bridge.wire import ROLES
from frcsim_py.errors import SimulationError
from frcsim_py.notation.section import Problem
from frcsim_py.robot.port import LARGEST, Port, clamp_finite
from frcsim_py.robot.sensors import Sensors
from frcsim_py.world.sensors import Signal
from frcsim_py.world.world import World

IDEAL = Sensors(ideal=True)


class Harness:
    def __init__(self, world: World, sensors: Sensors = IDEAL) -> None:
        self.store, self.sensors = world.store, sensors
        self.motors, self._signals = world.store.scene.motors, world.store.scene.signals
        self.settings: dict[str, CodeSettings] = {}  # the code's latest, by device
        self.not_finite: dict[str, float] = {}  # the first NaN or infinity sent to each device
        self._clear()

    def _clear(self) -> None:
        self.ports: list[Port] = []
        self.keys: dict[str, str] = {}  # where the model names each device
        self.command_count = 0
        self._by_name: dict[str, Port] = {}
        self._actuators: list[tuple[Port, slice]] = []
        self._signal_rows = np.zeros(0, np.intp)  # for each of a frame's readings
        self._read_in_python: list[tuple[Port, slice]] = []

    def add(self, port: Port, key: str) -> None:
        name, role = port.spec.name, ROLES[port.spec.role]
        if name in self.keys:
            cause = f"{name} is already used by {self.keys[name]}."
            raise Problem("device.repeated", cause, "Give each device once.", key)
        self.keys[name], self._by_name[name] = key, port
        self.ports.append(port)
        if KINDS[port.spec.kind].library == "phoenix6":
            port.spec.settings["reports"] = self._reports(port)
        if count := len(role.commands):
            self._actuators.append((port, slice(self.command_count, self.command_count + count)))
            self.command_count += count
        if port.sources:
            port.signals = port.signals or {
                reading: Signal(self.store, port.sources[reading]) for reading in role.readings
            }
            rows = [signal.index for signal in port.signals.values()]
            self._sample(port, {})
        elif rows := [0] * len(role.readings):
            start = len(self._signal_rows)
            self._read_in_python.append((port, slice(start, start + len(rows))))
        self._signal_rows = np.append(self._signal_rows, np.array(rows, np.intp))

    def _reports(self, port: Port) -> Reports:
        sensors = self.sensors
        reports = Reports(
            step=self.store.scene.step,
            delay=sensors.can_delay if port.delay is None else port.delay,
            ideal=sensors.ideal,
            classic_can=sensors.classic_can and port.spec.bus in ("", USUAL_BUS),
        )
        if periods := port.fixed_sampling.get("periods"):
            reports["period"] = max(periods.values())
        elif not port.sources:  # It is read afresh for every frame.
            reports["period"] = reports["delay"] = 0.0
        return reports

    def rewire(self, ports: Iterable[Port]) -> None:
        """Put these ports in place of those of the same names."""
        replacements, keys = list(ports), self.keys
        self._clear()
        for port in replacements:
            self.add(port, keys[port.spec.name])

    @property
    def may_sense_pieces(self) -> bool:
        """The physics takes its samples during a step. Other ports can see what the game did."""
        return bool(self._read_in_python)

    def read(self) -> list[float]:
        """A frame's readings, as the sensors gave them at the end of the latest step."""
        if self.store.unstarted:
            self.store.start_sensors()
        numbers: list[float] = self._signals.columns["reading"][self._signal_rows].tolist()
        for port, part in self._read_in_python:
            numbers[part] = port.read()
        return numbers

    def _sample(self, port: Port, sampling: Sampling) -> None:
        if unknown := sampling.get("periods", {}).keys() - ROLES[port.spec.role].readings:
            raise WireError(f"{min(unknown)!r:.40} is not a reading of {port.spec.name}")
        if not self.sensors.ideal:
            port.sample(sampling, self.sensors.can_delay)

    def _configure(self, name: str, document: object) -> None:
        settings = parse(CodeSettings, document)
        if (port := self._by_name.get(name)) is None:
            raise WireError("the model has no such device")
        port.configure(settings, self._by_name)
        settings.pop("integral", None)  # it acts only once
        before, self.settings[name] = self.settings.get(name, {}), settings
        if (own := settings.get("sampling", {})) != before.get("sampling", {}):
            self._sample(port, own)
        if (plugged_in := settings.get("plugged_in", {})) != before.get("plugged_in", {}):
            for device in sorted(plugged_in.keys() & self._by_name.keys()):
                self._sample(self._by_name[device], plugged_in[device])

    def configure(self, settings: Mapping[str, object]) -> None:
        """Apply the robot's "settings" event, which has `CodeSettings` by device."""
        for name, document in settings.items():
            try:
                self._configure(name, document)
            except WireError as error:
                cause = f"The robot's settings for {name:.40} can't be used: {error}."
                cure = "See docs/protocol.md for the format."
                raise SimulationError("link.garbled", "", cause, cure) from None

    def command(self, numbers: Sequence[float]) -> None:
        """A number that isn't finite counts as zero, as it does in the roboRIO's PWM."""
        if not math.hypot(*numbers) < LARGEST:
            for port, part in self._actuators:
                for number in filterfalse(math.isfinite, numbers[part]):
                    self.not_finite.setdefault(port.spec.name, number)
            numbers = [clamp_finite(number) for number in numbers]
        for port, part in self._actuators:
            port.command(numbers[part])

    def warnings(self) -> list[str]:
        return [warning for port in self.ports for warning in port.warnings()] + [
            f"[device.not-finite] {self.keys[name]}: The code sent {name} "
            f"{'NaN (not a number)' if math.isnan(number) else 'infinity'}. It counts as zero "
            "here, but a real controller may run at full power. Look for a division by zero, or "
            "a square root or arcsine out of range."
            for name, number in self.not_finite.items()
        ]
