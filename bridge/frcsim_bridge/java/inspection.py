"""Looks inside a running Java program for `frcsim init` and `frcsim check`."""

import math
from typing import Any

from frcsim_bridge.adapters.base import registry
from frcsim_bridge.events import Belief, Objects
from frcsim_bridge.inspection import Beliefs, is_lights
from frcsim_bridge.java import classes, hooks, stacks
from frcsim_bridge.java.cameras import JavaCameras
from frcsim_bridge.java.classes import named, wpilib
from frcsim_bridge.java.devices import Devices
from frcsim_bridge.java.expressions import (
    ARGUMENTS,
    ITEM,
    ORIGINAL,
    THIS,
    Held,
    argument,
    each,
    simple_name,
)
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.odometry import JavaOdometry
from frcsim_bridge.java.tables import Tables
from frcsim_bridge.java.team_constants import TeamsFields
from frcsim_bridge.java.wpilib2026 import Wpilib2026

WHEELS = {  # by the class of what an odometry is given
    "DifferentialDriveWheelPositions": ("left", "right"),
    "MecanumDriveWheelPositions": ("frontLeft", "frontRight", "rearLeft", "rearRight"),
}
XY = [ITEM.getX(), ITEM.getY()]


class JavaInspector(Beliefs):
    def __init__(
        self, season: Wpilib2026, devices: Devices, odometry: JavaOdometry, tables: Tables
    ) -> None:
        super().__init__(odometry)
        self.swerve: Any = None  # what knows of CTRE's SwerveDrivetrain, if the code has Phoenix
        self._season, self._devices, self._tables = season, devices, tables
        self._trackers = odometry.trackers
        self._fields, self._cameras = TeamsFields(), JavaCameras()
        self._origins: dict[str, dict[str, Any]] = {}  # where each device was made, and what for
        self._given: tuple[Held, float, Any] | None = None  # to an odometry's latest update
        self._kinematics: set[Held] = set()
        self.wanted: list[float] = []  # the chassis speeds that the code last asked of its modules
        heading = argument(0).getRadians()
        hooks.tell(named("Odometry"), "update", self._update, THIS, heading, argument(1))
        hooks.tell(
            named("Odometry3d"), "update", self._update, THIS, argument(0).getZ(), argument(1)
        )
        kinematics, state = named("SwerveDriveKinematics"), named(season.MODULE_STATE)
        speeds = [argument(0)[name] for name in season.SPEED_FIELDS]
        hooks.ask(
            kinematics, season.TO_MODULES, self._answer, THIS, speeds, parameters=2, changes=False
        )
        angle = argument(-1).getRadians()
        for count, module in ((1, THIS), (2, argument(0))):
            speed = module[season.MODULE_SPEED]
            hooks.tell(state, "optimize", self.note_optimized, speed, angle, parameters=count)
        hooks.tell(named(season.SPEEDS), season.TO_ROBOT_SPEEDS, self.note_field_heading, angle)
        width = THIS[season.TRACK_WIDTH]
        differential = named("DifferentialDriveKinematics")
        hooks.tell(differential, "<init>", self.sizes.setdefault, "track_width", width)
        hooks.tell(
            named("MecanumDriveKinematics"), "<init>", self._note_mecanum, each(ARGUMENTS, XY)
        )

    def note_origins(self) -> None:
        for name in sorted(registry.made() - self._origins.keys()):
            owners = stacks.owners()
            first = owners[0] if owners else {"line": "", "variable": ""}
            self._origins[name] = {"line": first["line"], "variable": first["variable"]}
            self._origins[name]["owners"] = owners
            if name.startswith("pwm:") and is_lights(owners):
                self._origins[name]["use"] = "lights"

    def _note_mecanum(self, corners: list[list[float]]) -> None:
        (front, left), (back, right) = corners[0], corners[3]
        self.sizes.setdefault("wheelbase", abs(front - back))
        self.sizes.setdefault("track_width", abs(left - right))

    def _update(self, tracker: Held, heading: float, wheels: Any) -> None:
        if self._given is None or self._given[0] == tracker:
            self._given = (tracker, heading, wheels)

    def _answer(self, kinematics: Held, speeds: list[float]) -> object:
        if kinematics not in self._kinematics and jvm.caller is not None:
            self._kinematics.add(kinematics)
            calls = stacks.without_ours(stacks.whole_stack(jvm.caller.id))
            user = next(call.owner for call in calls if call.owner != kinematics.class_name)
            if not self.module_positions or user in classes.teams:
                self.module_positions = jvm.get(each(kinematics.getModules(), XY))
        if self.asked is None:
            self.wanted = speeds
            return ORIGINAL
        state, rotation = wpilib(self._season.MODULE_STATE), wpilib("Rotation2d")
        return [state.new(speed, rotation.new(angle)) for speed, angle in self.states_to_give()]

    def odometry_inputs(self) -> Belief:
        if self._given is None:
            return {}
        (_, heading, wheels), meters = self._given, self._season.METERS
        if isinstance(wheels, list):
            parts = (ITEM[f"distance{meters}"], ITEM["angle"].getRadians())
            distances, angles = jvm.get([each(wheels, part) for part in parts])
            return {"heading": heading, "distances": distances, "angles": angles}
        names = WHEELS.get(simple_name(wheels.class_name), ())
        return {"heading": heading, "distances": jvm.get([wheels[each + meters] for each in names])}

    def wanted_speeds(self) -> list[float]:
        speeds = (self.swerve and self.swerve.wanted_speeds()) or self.wanted
        return speeds if math.isfinite(sum(speeds)) else []

    def objects(self) -> Objects:
        self.note_origins()
        devices = {name: dict(self._origins[name]) for name in sorted(registry.made())}
        for name, details in devices.items():
            if name in self._devices.uses:
                details["use"] = self._devices.uses[name]
            if name in registry.specs and name in registry.models:
                details.update(registry.models[name].describe())
        return {
            "devices": devices,
            "constants": self._fields.constants(),
            "sizes": self.sizes,
            "module_positions": self.module_positions,
            "phoenix_swerve": self.swerve.constants if self.swerve else {},
            "odometry": bool(self._trackers),
            "cameras": self._cameras.report(),
            "read_topics": dict(self._tables.read_as),
        }
