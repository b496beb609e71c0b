"""Looks inside a running program for `frcsim init` and `frcsim check`. A run does none of it."""

import math
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from frcsim_bridge import patching, team_code, topic_types
from frcsim_bridge.adapters.simulated.hardware import Hardware
from frcsim_bridge.cameras import CameraFinder
from frcsim_bridge.events import Belief, Inspection, Objects, RobotEvents
from frcsim_bridge.odometry import (
    MODULES,
    Odometry,
    PoseWatcher,
    is_estimator,
    tracker_classes,
    yaw_of,
)
from frcsim_bridge.seasons import geometry, optional, season, spell, view, wpilib
from frcsim_bridge.team_constants import corner_spacings, named_constants

LIGHTS = re.compile(r"(?<![a-zA-Z])(LED|(?i:leds?\b|led_|led[sc]|lights?|blinkin|underglow))")
# Classes that say what a roboRIO channel is used for.
USES = {
    kind: use
    for kind, use in (
        (optional(wpilib, "Servo"), ("pwm", "getChannel", "servo")),
        (wpilib.DutyCycleEncoder, ("dio", "getSourceChannel", "encoder")),
        (wpilib.DutyCycle, ("dio", "getSourceChannel", "encoder")),
    )
    if kind is not None
}


def is_lights(owners: list[dict[str, str]]) -> bool:
    """An LED driver such as REV's Blinkin takes the pulses of a motor controller."""
    names = " ".join(owner[key] for owner in owners[:2] for key in ("variable", "class"))
    return bool(LIGHTS.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", names)))


class Beliefs(ABC):
    """What is the same for a program in any language."""

    def __init__(self, odometry: PoseWatcher) -> None:
        self._poses = odometry
        self.sizes: dict[str, float] = {}
        self.module_positions: list[tuple[float, float]] = []
        self.asked: list[tuple[float, float]] | None = None  # to answer the kinematics with
        self._hints: Belief = {}  # what an odometry would be given, from programs that have none
        self._optimized: list[tuple[float, float]] = []

    @abstractmethod
    def objects(self) -> Objects: ...

    @abstractmethod
    def odometry_inputs(self) -> Belief:
        """The latest that the odometry was given."""

    @abstractmethod
    def wanted_speeds(self) -> list[float]:
        """The chassis speeds that the code last asked of its modules, if it has."""

    def states_to_give(self) -> list[tuple[float, float]]:
        """Slightly different speeds show later which state was whose."""
        self._optimized, asked = [], enumerate(self.asked or ())
        return [(speed * (1 + index / 1000), angle) for index, (speed, angle) in asked]

    def note_optimized(self, speed: float, current_angle: float) -> None:
        self._optimized.append((abs(speed), current_angle))
        if self.asked is not None and len(self._optimized) == len(self.asked):
            self._hints["angles"] = [angle for _, angle in sorted(self._optimized)]

    def note_field_heading(self, heading: float) -> None:
        self._hints["heading"] = self._hints["field_heading"] = heading

    def report(self, request: Inspection | None) -> RobotEvents:
        belief, pose = self._hints | self.odometry_inputs(), self._poses.pose()
        numbers = [
            belief.get("heading", 0.0),
            *belief.get("distances", ()),
            *belief.get("angles", ()),
        ]
        belief = belief if math.isfinite(sum(numbers)) else {}
        belief |= {"resets": self._poses.frames_reset, "speeds": [], "pose": pose}
        if speeds := self.wanted_speeds():
            (vx, vy, omega), yaw = speeds, pose[2] if pose else 0.0
            belief["speeds"] = [vx, vx * math.cos(yaw) - vy * math.sin(yaw), omega]
        events: RobotEvents = {"belief": belief}
        if request is not None:
            self.asked = request.get("modules", self.asked)
            if request.get("objects"):
                events["objects"] = self.objects()
        return events


class Inspector(Beliefs):
    def __init__(self, hardware: Hardware, odometry: Odometry) -> None:
        super().__init__(odometry)
        self.hardware, self.odometry = hardware, odometry
        self.origins: dict[str, dict[str, Any]] = {}  # where each device was made, and what for
        self.inputs: Belief = {}
        self.updated: Any = None  # the odometry object that we listen to
        self.wanted: Any = None
        self.cameras = CameraFinder()
        for name in MODULES:
            patching.after_import(name, self._watch_odometry)
        patching.after_import(season.LIBRARIES["kinematics"], self._watch_kinematics)
        hardware.on_making.append(self._note_origins)
        hardware.bind_after_making(
            *(wpilib.PWM, wpilib.PWMMotorController, wpilib.Encoder),
            *(wpilib.AnalogInput, wpilib.AnalogEncoder, wpilib.AnalogPotentiometer),
        )
        patching.after_import(
            season.LIBRARIES["drivers"],
            lambda _: hardware.bind_after_making(*wpilib.PWMMotorController.__subclasses__()),
        )
        for kind in USES:
            patching.after(kind, "__init__", self._note_use)

    def _note_origins(self) -> None:
        for name in self.hardware.survey():
            if name not in self.origins:
                owners = team_code.owners()
                self.origins[name] = {
                    "line": team_code.current_line(),
                    "variable": team_code.assigned_name(),
                    "owners": owners,
                }
                if name.startswith("pwm:") and is_lights(owners):
                    self.origins[name]["use"] = "lights"
        self.hardware.changed = True

    def _note_use(self, device: Any, *_: Any, **__: Any) -> None:
        kind, method, use = next(row for source, row in USES.items() if isinstance(device, source))
        number = getattr(view(device), method)()
        self._note_origins()
        self.origins.setdefault(f"{kind}:{number}", {})["use"] = use

    def _watch_odometry(self, module: Any) -> None:
        kinds = tracker_classes(module)
        for kind in patching.definers(kinds, "update"):
            patching.after(kind, "update", self._update)
        if estimators := list(filter(is_estimator, kinds)):
            for kind in patching.definers(estimators, "updateWithTime"):
                patching.after(kind, "updateWithTime", self._update)

    def _update(self, tracker: Any, *arguments: Any, **keywords: Any) -> None:
        if self.updated is None and not team_code.is_simulating():
            self.updated = tracker
        if tracker is not self.updated:
            return
        given = [*arguments, *(keywords[name] for name in sorted(keywords))]
        start = next(index for index, item in enumerate(given) if "Rotation" in type(item).__name__)
        heading, *wheels = given[start:]
        self.inputs = {"heading": yaw_of(heading), "distances": wheels}
        if not wheels:  # an odometry of dead wheels, which tells nothing of the driven ones
            return
        if hasattr(first := view(wheels[0]), "frontLeft"):
            self.inputs["distances"] = [
                first.frontLeft,
                first.frontRight,
                first.rearLeft,
                first.rearRight,
            ]
        elif hasattr(first, "left"):
            self.inputs["distances"] = [first.left, first.right]
        elif len(wheels) == 1:
            self.inputs["distances"] = [module.distance for module in wheels[0]]
            self.inputs["angles"] = [module.angle.radians() for module in wheels[0]]

    def _watch_kinematics(self, module: Any) -> None:
        def answer(
            original: Callable[..., Any], kinematics: Any, *rest: Any, **keywords: Any
        ) -> Any:
            if not self.module_positions or team_code.relative_path(
                sys._getframe(2).f_code.co_filename
            ):
                self.module_positions = [
                    (place.x, place.y) for place in view(kinematics).getModules()
                ]
            if self.asked is None:
                states = original(kinematics, *rest, **keywords)
                self.wanted = view(kinematics).toChassisSpeeds(states)
                return states
            return tuple(
                module.SwerveModuleState(speed, geometry.Rotation2d(angle))
                for speed, angle in self.states_to_give()
            )

        def field_relative(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
            self.note_field_heading(yaw_of(keywords.get(spell("robotAngle")) or arguments[-1]))
            return original(*arguments, **keywords)

        module = view(module)
        for count in (3, 4, 6):
            patching.instead(
                getattr(module, f"SwerveDrive{count}Kinematics"), "toSwerveModuleStates", answer
            )
        patching.after(module.SwerveModuleState, "optimize", self._optimize)
        patching.instead(module.ChassisSpeeds, season.TO_ROBOT_SPEEDS, field_relative)
        patching.after(module.DifferentialDriveKinematics, "__init__", self._note_differential)
        patching.after(module.MecanumDriveKinematics, "__init__", self._note_mecanum)

    def _optimize(self, state: Any, *arguments: Any, **keywords: Any) -> None:
        (current_angle,) = (*arguments, *keywords.values())
        self.note_optimized(view(state).speed, current_angle.radians())

    def _note_differential(self, kinematics: Any, *_: Any, **__: Any) -> None:
        self.sizes.setdefault("track_width", view(kinematics).trackWidth)

    def _note_mecanum(self, kinematics: Any, *_: Any, **__: Any) -> None:
        diagonal = view(kinematics).getFrontLeft() - view(kinematics).getRearRight()
        self.sizes = {"wheelbase": abs(diagonal.x), "track_width": abs(diagonal.y)} | self.sizes

    def objects(self) -> Objects:
        self._note_origins()
        devices: dict[str, dict[str, Any]] = {
            name: dict(origin) for name, origin in self.origins.items()
        }
        for name, described in self.hardware.describe().items():
            devices.get(name, {}).update(described)
        return {
            "devices": devices,
            "constants": named_constants(),
            "sizes": self.sizes or ({} if self.module_positions else corner_spacings()),
            "module_positions": self.module_positions,
            "phoenix_swerve": self.hardware.swerve_constants,
            "odometry": self.odometry.tracker is not None,
            "cameras": self.cameras.report(),
            "read_topics": dict(topic_types.read_as),
        }

    def odometry_inputs(self) -> Belief:
        return self.inputs

    def wanted_speeds(self) -> list[float]:
        tracker, speeds = self.odometry.tracker, self.wanted
        if hasattr(tracker, "get_state"):  # Phoenix's SwerveDrivetrain
            targets = tuple(tracker.get_state().module_targets)
            speeds = view(tracker.kinematics).toChassisSpeeds(targets)
        return [] if speeds is None else [speeds.vx, speeds.vy, speeds.omega]
