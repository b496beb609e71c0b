"""What the searches for a launcher and for a gripper share: trying all of the code's controls."""

import abc

from frcsim_bridge.models.catalog import kind_of
from frcsim_bridge.settings import CodeSettings
from frcsim_py.errors import FrcsimError
from frcsim_py.robot.model import MOST_MECHANISMS
from frcsim_py.workflows.discovery.cameras import with_told_mountings
from frcsim_py.workflows.discovery.mechanisms import controls, names, routines
from frcsim_py.workflows.discovery.mechanisms.loose_encoders import Sweeper
from frcsim_py.workflows.discovery.mechanisms.machine import (
    free_machine,
)
from frcsim_py.workflows.discovery.mechanisms.rehearsal import Attempt, DraftStarter, Rehearsal
from frcsim_py.workflows.discovery.survey import Progress, Survey

MOST_STARTS = 3  # while the controls are tried: one more after each crash
MOST_LOOSE_SENSORS = 4
MOST_PIECE_SENSORS = 8  # of each kind
RANGING = "dist|range|prox|tof|laser"


class Search(abc.ABC):
    def __init__(self, found: Survey, starter: DraftStarter, progress: Progress) -> None:
        self.found, self.starter, self.progress = found, starter, progress
        self.machine = free_machine(found)
        self.attempts: list[Attempt] = []
        self.settings: dict[str, CodeSettings] = {}  # the controllers', at boot
        self.routines: list[str] = []
        self.calls = routines.read_calls(starter.project)
        self.loose: list[str] = []  # the encoders that no controller's loop reads
        self.failure = ""  # why the code last stopped
        self.switches = [
            device
            for device, details in found.devices.items()
            if kind_of(device) == "dio" and "use" not in details
        ]

    @abc.abstractmethod
    def connect_piece_sensors(self) -> None:
        """Give the machine the sensors whose names say that they see game pieces."""

    @abc.abstractmethod
    def infer(self) -> None:
        """Work out each part's job from the attempts so far."""

    def note_field(self, rehearsal: Rehearsal) -> None:  # noqa: B027  Only a launcher needs it.
        """It is called once the controls have been tried, even if the code crashed."""

    @property
    def directions(self) -> dict[str, float]:
        """The sign of the volts that each controller takes for forwards."""
        return {name: each.get("direction", 1.0) for name, each in self.settings.items()}

    def measures_distance(self, device: str, pattern: str = RANGING) -> bool:
        """An analog or duty-cycle input does if its name has one of the pattern's words."""
        if kind_of(device) == "canrange":
            return True
        is_input = self.found.devices[device].get("use") == "encoder" or kind_of(device) == "analog"
        return is_input and names.has(pattern, self.machine.namings[device].words)

    def find_roles(self) -> bool:
        """Returns whether the code boots, and has any mechanism to try."""
        if not (parts := self.machine.parts) or not self.found.boots:
            return False
        self.progress(f"Trying its commands and controls on its {len(parts)} mechanisms.")
        self.try_controls()
        self.infer()
        return True

    def try_controls(self) -> None:
        machine, sweeper, found, layout = self.machine, Sweeper(), self.found, self.found.layout
        self.connect_piece_sensors()
        taken = machine.devices() | (layout.devices() if layout else set())
        room = min(MOST_LOOSE_SENSORS, MOST_MECHANISMS - len(machine.parts))
        loose = [each for each in self.found.devices_in_role("shaft") if each not in taken]
        machine.loose_sensors, self.loose = loose[:room], loose
        called = {call for calls in self.calls.values() for call in calls}
        for _ in range(MOST_STARTS):
            count = len(self.attempts)
            try:
                with self.starter.open(machine) as rehearsal:
                    self.settings = rehearsal.boot_settings
                    machine.first_button = rehearsal.player.station.season.FIRST_BUTTON
                    self.routines = routines.list_routines(rehearsal)
                    try:
                        controls.try_everything(rehearsal, self.attempts, sweeper, called)
                    finally:
                        found.cameras = with_told_mountings(found.cameras, rehearsal.robot)
                        self.note_field(rehearsal)
                break
            except FrcsimError as error:
                self.failure = error.cause
                if len(self.attempts) == count:
                    break
        machine.loose_sensors = []
        for part in machine.parts:
            if part.name in sweeper.found:
                part.encoder, part.targets = (
                    sweeper.found[part.name],
                    set(sweeper.targets[part.name]),
                )
