"""Boots a program on the probe, and works out the robot that it believes it is driving."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

from frcsim_bridge.events import Details
from frcsim_py.workflows.discovery import feedforward, saved_gains, swerve_probe
from frcsim_py.workflows.discovery.cameras import FoundCamera, found_cameras
from frcsim_py.workflows.discovery.crashes import Crash, Restarter
from frcsim_py.workflows.discovery.drive_probe import find_layout
from frcsim_py.workflows.discovery.layout import Layout
from frcsim_py.workflows.discovery.probe import (
    Inputs,
    Objects,
    Probe,
    ProbeLaunch,
    is_absolute,
    role_of,
)

Progress = Callable[[str], object]
STEADY_RESETS = 4  # in the ten loops of two glances
WANDERING = 0.002  # m in a glance


class FoundRoutine(NamedTuple):
    name: str
    put: dict[str, int]
    closed: list[str]  # switches


@dataclass
class Survey:
    """All that the probes have found out about a program."""

    real_robot: bool = False  # whether the code was told that it is on a real robot
    devices: Details = field(default_factory=dict)
    constants: dict[str, float] = field(default_factory=dict)
    layout: Layout | None = None
    why_no_layout: str = ""
    volts: list[dict[str, float]] = field(default_factory=list)  # every motor's, in each trial
    edits_odometry: bool = False
    has_odometry: bool = False
    cameras: list[FoundCamera] = field(default_factory=list)
    boots: bool = True
    read_topics: dict[str, str] = field(default_factory=dict)  # each one's type
    has_routine_chooser: bool = False
    routines: list[FoundRoutine] = field(default_factory=list)  # that no chooser lists
    routine_advice: str = ""  # how to choose a routine, if they couldn't be listed
    duty_feedforward: list[str] = field(default_factory=list)  # SPARKs
    unmade_motors: int = 0  # how many more its real-robot path makes
    wanders: bool = False  # whether its pose moves while every sensor is still
    crashes: list[Crash] = field(default_factory=list)

    def devices_in_role(self, role: str) -> list[str]:
        return [name for name in self.devices if role_of(name, self.devices[name]) == role]

    def shortcomings_at_rest(self) -> list[str]:
        found = [f"it leaves out {self.unmade_motors} of its motors"] * bool(self.unmade_motors)
        if self.edits_odometry:
            return [*found, "it sets its odometry in every loop"]
        return found + ["its pose wanders while it stands still"] * self.wanders

    def shortcomings(self) -> list[str]:
        """Signs that the code runs a simulation of its own in place of its devices."""
        if self.layout is None:
            return ["it crashes" if self.crashes else "no drivetrain answers"]
        found = self.shortcomings_at_rest()
        if self.has_odometry and self.layout.gyro is None and self.devices_in_role("gyro"):
            found.append("its odometry ignores the gyro")
        read = [wheel.encoder or wheel.rotor_slope for wheel in self.layout.wheels()]
        if self.has_odometry and not any(read):
            found.append("its odometry ignores the wheels")
        return found


def _watch_at_rest(probe: Probe) -> tuple[bool, bool]:
    """Whether the code keeps setting its pose, and whether that wanders with every sensor still."""
    beliefs = [probe.glance(swerve_probe.DRIVING).belief for _ in range(3)]
    places = [belief.pose[:2] for belief in beliefs if belief.pose]
    moves = [math.dist(*pair) for pair in pairwise(places)]
    return beliefs[2].resets - beliefs[0].resets >= STEADY_RESETS, min(moves, default=0) > WANDERING


def _controls() -> list[Inputs]:
    """Each button and stick of two controllers. In WPILib 2027 the right bumper is the 11th."""
    buttons = [Inputs(button=button) for button in product((0, 1), range(1, 12))]
    return buttons + [Inputs({stick: 0.8}) for stick in product((0, 1), range(6))]


class Surveyor:
    """Its jobs keep what they have found, so after a crash they carry on from there."""

    def __init__(
        self, launch: ProbeLaunch, progress: Progress, restarter: Restarter, controls: list[Inputs]
    ) -> None:
        self.launch, self.restarter, self._controls = launch, restarter, controls
        self.found = Survey(launch.real_robot, crashes=restarter.crashes)
        self._progress = progress
        self._has_started = self._needs_another_boot = self._may_give_up = False
        self._from_zero: list[float] = []  # the modules' angles, with every encoder at zero

    def list_devices(self, probe: Probe) -> None:
        self._note_devices(probe.objects())
        self.found.duty_feedforward = feedforward.in_duty_cycle(probe.harness.settings)

    def _note_devices(self, objects: Objects) -> None:
        found = self.found
        found.devices = {
            name: found.devices.get(name, {}) | details for name, details in objects.devices.items()
        }
        found.read_topics |= objects.read_topics
        found.constants, found.cameras = objects.constants, found_cameras(objects.cameras)

    def _has_given_up(self) -> bool:
        return self._may_give_up and bool(self.found.shortcomings_at_rest())

    def _find_drive(self, probe: Probe) -> None:
        found = self.found
        found.edits_odometry, found.wanders = _watch_at_rest(probe)
        if self._has_given_up():
            return
        self._note_devices(objects := probe.objects())
        if self.launch.model is None and saved_gains.assume_gains(found.devices):
            self._needs_another_boot = True
            return
        layout = find_layout(probe, objects)
        if isinstance(layout, str):
            found.why_no_layout = layout
            return
        saved_gains.forget_unknown_gearing(layout, found.devices)
        if layout.modules and "gearing" not in layout.stated:
            self._from_zero = swerve_probe.believed_angles(probe, len(layout.modules))
        probe.held = Inputs()
        found.layout, found.has_odometry = layout, bool(probe.glance(Inputs()).belief.distances)

    def nudge(self, probe: Probe) -> None:
        found, probe.history = self.found, self.found.volts
        if self.restarter.can_enable and not (found.layout or found.why_no_layout):
            self._find_drive(probe)
        if self._has_given_up():
            return
        while self.restarter.can_enable and self._controls:
            probe.settle(self._controls.pop(0))
        choosers = probe.choosers()
        found.has_routine_chooser = any("auto" in x.lower() and choosers[x][1:] for x in choosers)
        if self.launch.model is None and not found.has_routine_chooser:
            probe.glance(Inputs(autonomous=True))  # to see which topics that reads
        self.list_devices(probe)

    def find_seeding_encoders(self) -> None:
        layout = self.found.layout
        if layout is None or not self._from_zero:
            return
        shafts = self.found.devices_in_role("shaft")
        spare = [name for name in shafts if is_absolute(name) and name not in layout.devices()]
        raw = swerve_probe.seeding_angles(spare)

        def compare_boots(probe: Probe) -> None:
            probe.held = layout.held
            from_raw = swerve_probe.believed_angles(probe, len(self._from_zero))
            swerve_probe.attach_seeding_encoders(layout, raw, self._from_zero, from_raw)

        if spare and any(module.steer.encoder is None for module in layout.modules):
            self.restarter.run(compare_boots, self.launch, self.found.devices, raw)

    def start(self, known: Iterable[str] = ()) -> None:
        """`known` are a model's devices. One that it names with its bus keeps that name."""
        if not self._has_started:
            path = " on its real-robot path" if self.launch.real_robot else ""
            self._progress(f"Starting the code{path}, to list its devices.")
            on_buses: Details = {name: {} for name in known if "@" in name}
            self.found.boots = self.restarter.run(self.list_devices, self.launch, on_buses)
        self._has_started = True

    def examine(self, may_give_up: bool = False) -> Survey:
        """With `may_give_up`, it looks for no drive in code that has shortcomings at rest."""
        self.start()
        found, self._may_give_up = self.found, may_give_up
        if not found.boots or self._has_given_up():
            return found
        count = len(found.devices)
        self._progress(f"Starting it again with its {count} devices held still, and nudging each.")
        self.restarter.run(self.nudge, self.launch, found.devices)
        if self._needs_another_boot:
            self._needs_another_boot = False
            self._progress("Some Talons close loops with no gains. Starting again with usual ones.")
            self.restarter.run(self.nudge, self.launch, found.devices)
        if found.layout is None and not found.why_no_layout and not self._has_given_up():
            found.why_no_layout = "the code crashes when it is driven"
        self.find_seeding_encoders()
        return found


def survey(
    launch: ProbeLaunch,
    progress: Progress,
    restarter: Restarter,
    work_the_controls: bool = False,
    known: Iterable[str] = (),
) -> Survey:
    """With `work_the_controls`, it also tries every button and stick, to see mechanisms move."""
    surveyor = Surveyor(launch, progress, restarter, _controls() if work_the_controls else [])
    surveyor.start(known)
    return surveyor.examine()
