"""Plays the code on the field with a draft of its model, and records what each mechanism does."""

import contextlib
import functools
import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from frcsim_bridge import events
from frcsim_bridge.wire import Control, Mode
from frcsim_py.errors import RobotCodeError
from frcsim_py.field.format import FieldFile
from frcsim_py.field.loading import find_field, load_field
from frcsim_py.physics.algebra import Vector
from frcsim_py.robot.motor_ports import MotorPort, OnboardPort
from frcsim_py.session.default_field import default_field
from frcsim_py.session.driver_station import Joystick
from frcsim_py.session.session import Session
from frcsim_py.workflows.discovery.crashes import KEPT_LINES, crash_cause
from frcsim_py.workflows.discovery.draft_session import draft_session
from frcsim_py.workflows.discovery.mechanisms.machine import Machine, Part
from frcsim_py.workflows.discovery.probe import BUS_VOLTS

PERIOD = 40_000  # µs between the frames that are kept
AROUND = np.array([0.8, 0.8, 0.2])  # m
LEAST_SPEED = 3.0  # rad/s of a rotor
LAUNCHING_SPEED = 80.0  # rad/s of the rotor: slower than any flywheel shoots at
LONGEST_COAST = 0.7  # s between the pushes of a loop that is only ever on or off
BY_POSITION = (Control.POSITION, Control.PROFILED_POSITION)
BY_VELOCITY = (Control.VELOCITY, Control.PROFILED_VELOCITY)


class Motion(NamedTuple):
    angle: float  # rad of the rotor
    speed: float
    volts: float  # 0 unless the code asks for something
    control: int
    setpoint: float  # in the code's units
    asked_speed: float = 0.0  # rad/s either way, of a loop on the rotor's own encoder
    stiffness: float = 0.0  # N·m that such a loop adds for each rad/s that it is too slow

    @property
    def direction(self) -> int:
        """It is 1 or −1 while the code has the part turning, and otherwise 0."""
        is_running = self.volts * self.speed > 0 and abs(self.speed) > LEAST_SPEED
        is_held = self.control in BY_VELOCITY and self.setpoint and abs(self.speed) > LEAST_SPEED
        return int(math.copysign(1, self.speed)) if is_running or is_held else 0


class Frame(NamedTuple):
    time: float
    pose: Vector
    velocity: tuple[float, float]  # on the field
    motions: dict[str, Motion]  # by the part's name
    pieces: int  # how many lie around the robot


@dataclass
class Attempt:
    """What happened while one control was held, or one command or routine ran."""

    kind: Literal["idle", "command", "control", "routine", "table", "pointing"]
    name: str  # the command's, the routine's, or the control's, such as "0:1"
    frames: list[Frame] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)  # that the code scheduled
    launches: list[Frame] = field(default_factory=list)  # the frame before each piece left
    scored: int = 0
    collected: int = 0

    @property
    def title(self) -> str:
        """What a message or a comment calls it."""
        if self.kind == "control":
            return f"control {self.name}"
        return f'{self.kind} "{self.name}"' if self.name else "its routine"

    @property
    def words(self) -> str:
        return " ".join([self.name * (self.kind == "command"), *self.commands])

    @property
    def settled(self) -> list[Frame]:
        """Its frames, less the first half of a short one, when earlier motion is ending."""
        return self.frames if self.kind == "routine" else self.frames[len(self.frames) // 2 :]


def _speed_loop(port: OnboardPort) -> tuple[float, float]:
    """The speed that it asks for, and its stiffness: Kt·(kP + 1/Kv)/R, or Kt·kP in amps."""
    loop, motor = port.controllers[port.controller], port.table[port.index]
    scale = abs(loop.velocity_scale) or 1.0
    gain = loop.proportional * scale
    if loop.output_unit != Control.CURRENT:
        volts = gain * (1.0 if loop.output_unit == Control.VOLTS else BUS_VOLTS)
        gain = (volts + 1 / motor.speed_constant) / motor.resistance
    return abs(loop.setpoint) / scale, gain * motor.torque_constant


def _fill_in_coasting(frames: list[Frame]) -> None:
    """A bang-bang loop lets its flywheel coast, just as the code feeds. That counts as running."""
    for name in frames[0].motions if frames else ():
        driven = [at for at, frame in enumerate(frames) if frame.motions[name].direction]
        for first, last in pairwise(driven):
            before, after = frames[first].motions[name], frames[last].motions[name]
            is_kept_up = abs(before.speed) > LAUNCHING_SPEED and after.speed / before.speed > 0.8
            if is_kept_up and frames[last].time - frames[first].time < LONGEST_COAST:
                for frame in frames[first + 1 : last]:
                    frame.motions[name] = frame.motions[name]._replace(volts=before.volts)


def sticks_for(control: str) -> dict[int, Joystick]:
    """A control is "PORT:BUTTON", "PORT:axisN" or a direction of the D-pad, such as "0:up"."""
    port, _, name = control.partition(":")
    if name.isdigit():
        return {int(port): Joystick(buttons={int(name)})}
    if name.startswith("axis"):
        return {int(port): Joystick(axes={int(name[4:]): 1.0})}
    return {int(port): Joystick(pov=90 * ("up", "right", "down", "left").index(name))}


class Rehearsal:
    def __init__(self, session: Session, machine: Machine) -> None:
        self.session, self.machine, self.player = session, machine, session.players[0]
        self.robot = self.player.robot
        self._ports = {port.spec.name: port for port in self.robot.harness.ports}
        self._attempt: Attempt | None = None
        self._next_frame, self._shots = 0, 0
        self.ask({})
        session.boot()
        self.boot_settings = {
            name: each.copy() for name, each in self.robot.harness.settings.items()
        }
        session.observers.append(self._observe)

    def ask(self, request: events.Rehearsal) -> None:
        self.player.station.events.setdefault("rehearse", {}).update(request)

    def motion(self, part: Part) -> Motion:
        link, port = self.robot.mechanisms[part.name], self._ports[part.device]
        angle = float((link.coordinate - part.start) * part.ratio)
        speed = float(link.speed * part.ratio)
        if not isinstance(port, MotorPort):
            return Motion(angle, speed, 0.0, Control.NEUTRAL, 0.0)
        motors = port.table.columns
        control, setpoint = int(Control.DUTY), motors["duty"].item(port.index)
        is_asked = bool(setpoint)
        if isinstance(port, OnboardPort):
            control, setpoint, extra = (
                port.controllers.columns[name].item(port.controller)
                for name in ("mode", "setpoint", "feedforward")
            )
            is_asked = control in BY_POSITION or bool(control and (setpoint or extra))
        volts = motors["voltage"].item(port.index) if is_asked else 0.0
        if isinstance(port, OnboardPort) and control in BY_VELOCITY and not part.encoder:
            return Motion(angle, speed, volts, control, setpoint, *_speed_loop(port))
        return Motion(angle, speed, volts, control, setpoint)

    def _observe(self, session: Session) -> None:
        if (attempt := self._attempt) is None:
            return
        attempt.commands += self.player.reports.pop("scheduled", [])
        shots = sum(launcher.shots for launcher in self.robot.launchers)
        attempt.launches += attempt.frames[-1:] * (shots - self._shots)
        self._shots = shots
        if session.clock >= self._next_frame:
            self._next_frame = session.clock + PERIOD
            motions = {part.name: self.motion(part) for part in self.machine.parts}
            x, y, _ = self.robot.chassis.velocity.tolist()
            pose = self.robot.planar_pose()
            middle = np.array([pose[0], pose[1], 0.0])
            near = len(session.game.pieces.select(middle - AROUND, middle + AROUND))
            attempt.frames.append(Frame(session.time, pose, (x, y), motions, near))

    def record(self, attempt: Attempt, seconds: float, until: Callable[[], object] = bool) -> None:
        self._attempt, self._next_frame = attempt, 0
        self.player.reports.pop("scheduled", None)
        self.session.advance(seconds, until)
        self._attempt = None
        _fill_in_coasting(attempt.frames)

    def enable(self, mode: Mode) -> None:
        self.session.wait_disabled()
        self.session.set_mode(mode)

    def begin(self, attempt: Attempt) -> None:
        """Start the command, or press the control."""
        if attempt.kind == "command":
            self.ask({"command": attempt.name})
        elif attempt.kind == "control":
            self.player.station.hold(sticks_for(attempt.name))

    def release(self) -> None:
        self.ask({"command": None})
        self.player.station.hold({})

    def place(self, pose: Vector) -> None:
        """Put the robot down there, and tell its code so."""
        self.robot.stand_up()
        self.robot.move_to(pose)
        self.ask({"place": self.player.program.origin.planar(pose)})


@dataclass(frozen=True)
class DraftStarter:
    """Starts the program afresh, with the model that `draft` writes of a machine."""

    project: Path
    python: str | None
    draft: Callable[[Machine], str]

    @functools.cached_property
    def field(self) -> FieldFile:
        return load_field(find_field(default_field(self.project)))

    @contextlib.contextmanager
    def open(self, machine: Machine) -> Iterator[Rehearsal]:
        printed: deque[str] = deque(maxlen=KEPT_LINES)
        text, keep = self.draft(machine), printed.append
        try:
            with draft_session(text, self.project, self.python, keep, keep) as session:
                yield Rehearsal(session, machine)
        except RobotCodeError as error:
            cause = crash_cause(list(printed), error)
            raise RobotCodeError(error.code, error.place, cause, error.cure) from None
