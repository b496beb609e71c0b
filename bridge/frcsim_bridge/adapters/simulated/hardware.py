"""The model's devices in lockstep: readings go into the robot's process, and commands come out."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from frcsim_bridge import adapters, patching, team_simulation
from frcsim_bridge.adapters import unsupported
from frcsim_bridge.adapters.base import overlay, registry
from frcsim_bridge.events import RobotEvents
from frcsim_bridge.models.catalog import LIBRARIES
from frcsim_bridge.wire import DeviceSpec, Readings


class Hardware:
    def __init__(self, specs: Sequence[DeviceSpec], first: Readings) -> None:
        """This runs before robot.py is imported, so its constructors see true readings."""
        self.changed = True  # whether the code may have made a device since the last survey
        self.writers: list[Callable[[], None]] = []  # each shows a reading to the simulated HAL
        self.before_reading: list[Callable[[], None]] = []
        self.on_making: list[Callable[[], None]] = []
        self.surveys: list[Callable[[], Iterable[str]]] = [registry.made]
        self.swerve_constants: dict[str, Any] = {}  # of CTRE's SwerveDrivetrain, if there is one
        self.events: RobotEvents = {}  # to go with the next commands
        registry.wire_up(specs)
        registry.on_making = self.bind
        self.write(first)
        team_simulation.install(registry.specs)
        for library in LIBRARIES:
            patching.after_import(library, self._adapt)
        unsupported.warn_of_all(on_controller=False)

    def _adapt(self, library: Any) -> None:
        if simulated := adapters.find(library.__name__, f"{adapters.__name__}.simulated"):
            simulated.install(self)
        elif plain := adapters.find(library.__name__):
            plain.install(overlay)

    def bind_after_making(self, *classes: type) -> None:
        """For classes with no adapter, since constructors often read the device at once."""
        for kind in classes:
            patching.after(kind, "__init__", self.bind)

    def bind(self, *_: Any, **__: Any) -> None:
        self.changed = True
        for action in self.on_making:
            action()
        for write in self.writers:
            write()

    def survey(self) -> list[str]:
        """The names of the devices that the code has made."""
        self.changed = False
        return sorted({name for survey in self.surveys for name in survey()})

    def describe(self) -> dict[str, dict[str, Any]]:
        """How the code has set up each of the model's devices."""
        models = registry.models
        return {name: models[name].describe() if name in models else {} for name in registry.specs}

    def write(self, readings: Readings) -> None:
        registry.show(readings)
        for write in self.writers:
            write()

    def read(self) -> list[float]:
        for action in self.before_reading:
            action()
        return registry.commands()

    def report(self) -> RobotEvents:
        """The events that go with the commands just read."""
        events = registry.events()
        if self.events:
            events, self.events = self.events | events, {}
        return events
