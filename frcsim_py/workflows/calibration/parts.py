"""What can be fitted: the drive, a swerve's steering or a mechanism, and the parameters of each."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.driven_joints import joints_of
from frcsim_py.robot.drives.swerve import Swerve
from frcsim_py.robot.harness import Harness
from frcsim_py.robot.mechanisms.arm import Arm
from frcsim_py.robot.mechanisms.elevator import Elevator
from frcsim_py.robot.mechanisms.mechanism import Motorized
from frcsim_py.robot.model import Model
from frcsim_py.robot.motors import motor_constants
from frcsim_py.robot.values import YAW_INERTIA, Path, value_at
from frcsim_py.workflows.calibration.log_playback import (
    DrivePlayback,
    Playback,
    SteeringPlayback,
    on_carpet,
)
from frcsim_py.workflows.calibration.parameters import (
    ANGLE_OFFSET,
    GYRO_LATENCY,
    LATENCY,
    MODULES,
    WINDOW,
    Otherwise,
    Parameter,
)
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, RobotLog
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.world import parts
from frcsim_py.world.world import World

# Each range is of the value that the logs suggest over the model's.
VISCOUS_RANGE = (0.98, 1.15)  # of gearing: viscous losses slow a gearbox, and nothing speeds it up
WEAR_RANGE = (0.98, 1.08)  # of the modules' spacing: a worn wheel turns the robot less
LOSS_RANGE = (0.96, 1.5)  # of a motor's resistance: a gearbox can lose more torque, but add none
SLIP_STIFFNESSES = (10.0, 25.0)
GRIPS = (0.5, 0.8, 1.4, 1.8)  # from a smooth floor to a good tread on carpet


def _bare_assembly(model: Model) -> Assembly:
    world = World()
    base = Base(world.add_body(kinematic=True))
    return Assembly(world, base, 0.0, model.battery.build(world), Harness(world))


class Part:
    """Its position and velocity are in metres if it is linear, and otherwise in radians."""

    is_linear = False
    has_stops = False
    gearboxes = 1
    gravity: Literal["none", "constant", "cosine"] = "none"
    shaft_ratio = 1.0  # radians of the output shaft per unit of its position
    prefix = ""  # of its keys in the model
    hold: Collection[str] = ()  # names or keys, in small letters, of values that the user knows

    def __init__(self, model: Model, name: str, path: Path, motor_count: int) -> None:
        """`motor_count` is of one gearbox."""
        self.model, self.name, self.path, self.motor_count = model, name, path, motor_count
        self.section: Any = value_at(model, path)
        self.motor = motor_constants(getattr(self.section, f"{self.prefix}motor"))
        self.gearing: float = getattr(self.section, f"{self.prefix}gearing")
        self.resistance: float = (
            getattr(self.section, f"{self.prefix}motor_resistance") or self.motor.R
        )

    @property
    def unit(self) -> str:
        return "m" if self.is_linear else "rad"

    @property
    def volts_per_speed(self) -> float:
        """The motors' back-EMF."""
        return float(self.gearing * self.shaft_ratio / self.motor.Kv)

    def is_held(self, parameter: Parameter) -> bool:
        return parameter.name.lower() in self.hold or parameter.key in self.hold

    def motors_in(self, log: RobotLog) -> list[MotorLog]:
        """Its logged motor for each gearbox, or none. One motor may stand for them all."""
        motors = log.motors_of(self.name)
        return motors * self.gearboxes if len(motors) == 1 else motors

    def playback(self, model: Model) -> Playback:
        """The least of the robot that moves as this part does in the whole, for the search."""
        raise NotImplementedError

    def whole(self, model: Model) -> Playback:
        """The part within the whole robot, on which the fit is tested."""
        return self.playback(model)

    def parameters(self, runs: Sequence[Run] | None) -> list[Parameter]:
        """Of two that the data can't tell apart, the earlier is fitted.

        With no runs it gives all that any could show.
        """
        raise NotImplementedError

    def _own(self, key: str, unit: str, start: float, *bounds: float, **options: Any) -> Parameter:
        """One of this part's keys. `bounds` are its least, its most and a typical change."""
        (low, high, typical), key = bounds, self.prefix + key
        name = f"{'drive' if self.prefix else self.name}.{key}"
        return Parameter(name, unit, start, low, high, typical, (*self.path, key), **options)

    def _losses(self, effort: str, ratio: float) -> list[Parameter]:
        """Friction, gearing and damping. `effort` is the unit of the joint's torque or force, and
        `ratio` is radians of the rotor for one of the joint, or one metre."""
        per_amp = self.motor_count * ratio * self.motor.Kt
        per_volt = per_amp / self.resistance
        given = getattr(self.section, f"{self.prefix}friction")
        friction = per_amp * self.motor.freeCurrent if given is None else given
        damping = self._own(
            "damping",
            "N·s/m" if effort == "N" else "N·m·s/rad",
            getattr(self.section, f"{self.prefix}damping"),
            *(0, math.inf, per_volt * ratio / self.motor.Kv / 5),
            late=True,
        )
        gearing, otherwise = self.gearing, Otherwise(damping.name, *VISCOUS_RANGE)
        bounds = (gearing / 5, gearing * 5, gearing / 5)
        return [
            self._own("friction", effort, friction, 0, math.inf, per_volt),
            self._own("gearing", "", gearing, *bounds, otherwise=otherwise),
            damping,
        ]

    def _strength(self, load: Parameter) -> list[Parameter]:
        """Both set the torque for each volt, which shows only if the `load` is known."""
        is_weighed = self.is_held(load)
        share = self._own("efficiency", "", self.section.efficiency, 0.2, 1.0, 0.1, late=True)
        ohms, otherwise = self.resistance, Otherwise(share.name, *LOSS_RANGE)
        bounds = (self.motor.R / 10, self.motor.R * 4, ohms / 2)
        resistance = self._own("motor_resistance", "Ω", ohms, *bounds, otherwise=otherwise)
        return [share, replace(resistance, late=not is_weighed, in_reserve=not is_weighed)]


class DrivePart(Part):
    """It is always simulated whole, since its wheels slip and scrub."""

    is_linear = True

    def __init__(self, model: Model) -> None:
        shafts = [each.shaft for each in joints_of(model) if each.job not in ("steer", "mechanism")]
        super().__init__(model, "drive", ("drive",), max(len(each.motors) for each in shafts))
        self.shaft_ratio, self.gearboxes = 2 / model.drive.wheel_diameter, len(shafts)

    def playback(self, model: Model) -> Playback:
        return DrivePlayback(model)

    def rolling_diameter(self) -> Parameter:
        start, new = 2 * self.section.radius, self.section.wheel_diameter
        bounds = (0.85 * new, 1.1 * new, new / 25)
        return self._own("rolling_diameter", "m", start, *bounds, late=True, in_reserve=True)

    def _yaw_inertia(self) -> list[Parameter]:
        """A tensor comes from CAD, and stays."""
        chassis = self.model.chassis
        if chassis.inertia is not None and chassis.inertia[0][0] is not None:
            return []
        box = chassis.mass * (chassis.size[0] ** 2 + chassis.size[1] ** 2) / 12
        start = value_at(self.model, YAW_INERTIA) or box
        return [Parameter("chassis.inertia", "kg·m²", start, box / 20, 5 * box, box, YAW_INERTIA)]

    def _geometry(self) -> list[Parameter]:
        """What sets how far it turns as its wheels roll, which takes a gyro to see."""
        if isinstance(self.section, Swerve):
            otherwise = Otherwise("drive.rolling_diameter", *WEAR_RANGE)
            spacing = Parameter("drive.module_spacing", "×", 1.0, 0.5, 1.5, 0.1, MODULES)
            return [replace(spacing, otherwise=otherwise)]
        width, widest = self.section.track_width, self.model.chassis.size[1]
        return [self._own("track_width", "m", width, width / 2, max(width, widest), width / 5)]

    def parameters(self, runs: Sequence[Run] | None) -> list[Parameter]:
        drive, mass = self.section, self.model.chassis.mass
        friction, *top_speed = self._losses("N·m", self.gearing)
        weight = Parameter(
            "chassis.mass", "kg", mass, 0.1, max(150, mass), mass, ("chassis", "mass")
        )
        found = [friction, LATENCY, WINDOW, weight, *top_speed]
        if turning := runs is None or any(run.turns for run in runs):
            found += self._yaw_inertia()
        if runs is None or any(run.turns and run.heading is not None for run in runs):
            found += [GYRO_LATENCY, *self._geometry()]
        if isinstance(drive, Swerve) and (runs is None or (turning and not drive.coupling)):
            found.append(self._own("coupling", "", 0.0, -8, 8, 3))
        grip = self._own("wheel_friction", "", drive.wheel_friction, 0.25, 2.5, 0.5, late=True)
        found += [self.rolling_diameter(), *self._strength(weight), replace(grip, tries=GRIPS)]
        creep = self._own("slip_stiffness", "", drive.slip_stiffness, 8, 1e6, 30, late=True)
        return found + [replace(creep, tries=SLIP_STIFFNESSES)] * turning


class SteeringPart(Part):
    """The simulated wheels have no width, so `steer_friction` includes their scrub."""

    prefix = "steer_"

    def __init__(self, model: Model) -> None:
        assert isinstance(model.drive, Swerve)
        super().__init__(model, "steering", ("drive",), len(model.drive.module[0].steer.motors))
        self.gearboxes = len(model.drive.module)

    def playback(self, model: Model) -> Playback:
        assembly, drive, links = _bare_assembly(model), model.drive, []
        assert isinstance(drive, Swerve)
        for module in drive.module:
            link = assembly.world.add_link(assembly.chassis.body, armature=drive.steer_inertia)
            link.damping = drive.steer_damping
            drive.steer_gearbox.build(assembly, link, module.steer.motors, False, "steer")
            links.append(link)
        wheels = DrivePart(model)
        per_volt = wheels.motor_count * wheels.motor.Kt / wheels.resistance
        return SteeringPlayback(links, drive.coupling * per_volt)

    def parameters(self, runs: Sequence[Run] | None) -> list[Parameter]:
        friction, *top_speed = self._losses("N·m", self.gearing)
        start = self.section.steer_inertia
        rotor = float(self.playback(self.model).scene.motors[0].rotor_inertia)
        whole = start + self.motor_count * rotor * self.gearing**2
        inertia = self._own("inertia", "kg·m²", start, start / 100, math.inf, whole)
        # Its efficiency is the drive's key.
        return [friction, LATENCY, WINDOW, inertia, *top_speed, self._strength(inertia)[1]]


class MechanismPart(Part):
    """All other mechanisms are held where they start."""

    def __init__(self, model: Model, index: int) -> None:
        section = model.mechanism[index]
        assert isinstance(section, Motorized)
        super().__init__(model, section.name, ("mechanism", index), len(section.motors))
        self.index, self.shaft_ratio = index, section.shaft_ratio
        self.is_linear, self.has_stops = isinstance(section, Elevator), section.range is not None
        if isinstance(section, Elevator | Arm):
            self.gravity = "constant" if self.is_linear else "cosine"

    def _is_related(self, model: Model, name: str) -> bool:
        """Whether it carries this one or rides on it."""
        chains = [{item.name for item in model.mounts_of(each)} for each in (name, self.name)]
        return self.name in chains[0] or name in chains[1]

    def _alone(self, model: Model) -> parts.Link:
        assembly = _bare_assembly(model)
        for key, item in model.mechanisms_in_order():
            if self._is_related(model, item.name):
                item.build(assembly, key)
        link, own = assembly.mechanisms[self.name].body, model.mechanism[self.index]
        assert isinstance(link, parts.Link)
        if isinstance(own, Arm) and own.inertia is not None:
            # A search may pass through less inertia than the arm's mass alone has.
            link.row("joints").armature += min(0.0, own.inertia - (own.mass or 0) * own.reach**2)
        link.store.scene.shapes.length = 0
        return link

    def playback(self, model: Model) -> Playback:
        return Playback([self._alone(model)])

    def whole(self, model: Model) -> Playback:
        return Playback([on_carpet(model).mechanisms[self.name]])

    def parameters(self, runs: Sequence[Run] | None) -> list[Parameter]:
        link, section = self._alone(self.model), self.section
        ratio = self.gearing * self.shaft_ratio
        friction, *top_speed = self._losses("N" if self.is_linear else "N·m", ratio)
        motors = link.store.scene.motors
        rotor = motors.column("rotor_inertia")[motors.column("joint") == link.indices["joints"]][0]
        if isinstance(section, Elevator):
            mass = section.mass or 0.0
            whole = rotor + mass / self.motor_count / ratio**2  # all that moves, as at a rotor
            weight = [self._own("mass", "kg", mass, 0.01, 200, mass)]
            inertia = self._own("rotor_inertia", "kg·m²", float(rotor), 0, math.inf, float(whole))
        else:
            axis, center = np.array(link.row("joints").axis), link.center_of_mass
            moment = axis @ link.inertia @ axis + link.mass * (np.cross(axis, center) ** 2).sum()
            start = float(moment if section.inertia is None else section.inertia)
            whole = start + self.motor_count * float(rotor) * ratio**2
            weight = []
            inertia = self._own("inertia", "kg·m²", start, start / 1e3, math.inf, whole)
        if isinstance(section, Arm):
            reach = self._own("center_of_mass", "m", section.reach, -5, 5, section.length / 2)
            weight = [reach, ANGLE_OFFSET]
        strength = self._strength([*weight, inertia][0])
        return [friction, *weight, LATENCY, WINDOW, inertia, *top_speed, *strength]


def driven_types(model: Model) -> dict[str, str]:
    """The type of each part that has motors and feels its load, by its name."""
    drive, found = model.drive, {}
    if any(
        each.shaft.motors for each in joints_of(model) if each.job not in ("steer", "mechanism")
    ):
        found["drive"] = "drive"
    if isinstance(drive, Swerve) and all(
        module.steer.motors and not module.steer.kinematic for module in drive.module
    ):
        found["steering"] = "steering"
    return found | {
        item.name: item.type
        for item in model.mechanism
        if isinstance(item, Motorized) and item.motors and not item.kinematic
    }


def part_named(model: Model, name: str, hold: Collection[str] = ()) -> Part:
    part: Part
    if (kind := driven_types(model)[name]) in ("drive", "steering"):
        part = DrivePart(model) if kind == "drive" else SteeringPart(model)
    else:
        part = MechanismPart(model, [item.name for item in model.mechanism].index(name))
    part.hold = hold
    return part


def neutral_of(part: Part) -> Parameter:
    """Brake or coast is a word, so this only gives it a name that can be held."""
    return Parameter(f"{part.name}.neutral", "", math.nan, 0, 1, 1, (*part.path, "neutral"))
