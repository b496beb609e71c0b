"""frcsim.toml: the robot's hardware. The code's own settings apply on top of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from frcsim_py.errors import suggest
from frcsim_py.notation import section
from frcsim_py.notation.section import Document, Doubt, Problem, by_type
from frcsim_py.robot.battery import Battery
from frcsim_py.robot.cameras.rangefinder import Rangefinder
from frcsim_py.robot.cameras.section import MOST_CAMERAS, Camera
from frcsim_py.robot.chassis import Chassis
from frcsim_py.robot.code import Code
from frcsim_py.robot.drives import AnyDrive
from frcsim_py.robot.fitted import Fitted
from frcsim_py.robot.gyro import Gyro
from frcsim_py.robot.handling.climber import Climber
from frcsim_py.robot.handling.gripper import Gripper
from frcsim_py.robot.handling.hopper import Hopper
from frcsim_py.robot.handling.intake import Intake
from frcsim_py.robot.handling.launcher import Launcher
from frcsim_py.robot.look import Look
from frcsim_py.robot.mechanisms import AnyMechanism
from frcsim_py.robot.mechanisms.mechanism import Motorized
from frcsim_py.robot.sensors import Sensors
from frcsim_py.robot.setup import Setup

FORMAT = 1
MOST_MECHANISMS = 24
NO_MOTORS = 'It lists no motor controller, so nothing drives it. Add one, as in ["sparkmax:5"].'


class Model(Document):
    """A robot for frcsim."""

    format: int
    """The version of this file's format, which is 1."""
    code: Code = Field(default_factory=Code)
    """How the team's program is run."""
    chassis: Chassis
    """The robot's mass and size."""
    battery: Battery = Field(default_factory=Battery)
    """The battery's voltage and resistance."""
    drive: Annotated[AnyDrive, by_type(AnyDrive)]
    """The drivetrain, with its wheels, motors and sensors."""
    gyro: Gyro | None = None
    """The gyro, if there is one."""
    sensors: Sensors = Field(default_factory=Sensors)
    """How late and how coarse the sensors are."""
    mechanism: list[Annotated[AnyMechanism, by_type(AnyMechanism)]] = Field(
        default=[], max_length=MOST_MECHANISMS
    )
    """The arms, elevators, wheels and other moving parts, with one `[[mechanism]]` table for
    each."""
    hopper: Hopper | None = None
    """Where the robot keeps game pieces. Default: it holds one piece, and starts with none."""
    intake: list[Intake] = Field(default=[], max_length=4)
    """What collects pieces from the floor: an `[intake]` table, or several `[[intake]]` tables."""
    launcher: list[Launcher] = Field(default=[], max_length=4)
    """What shoots pieces: a `[launcher]` table, or several `[[launcher]]` tables."""
    gripper: list[Gripper] = Field(default=[], max_length=4)
    """What picks up and places a piece: a `[gripper]` table, or several `[[gripper]]` tables."""
    climber: list[Climber] = Field(default=[], max_length=4)
    """The hook that the robot hangs by: a `[climber]` table, or several `[[climber]]` tables."""
    camera: list[Camera] = Field(default=[], max_length=MOST_CAMERAS)
    """The AprilTag cameras, with one `[[camera]]` table for each."""
    rangefinder: list[Rangefinder] = Field(default=[], max_length=16)
    """The distance sensors, with one `[[rangefinder]]` table for each."""
    setup: Setup = Field(default_factory=Setup)
    """What the drive team does before a match."""
    fitted: list[Fitted] = Field(default=[], max_length=MOST_MECHANISMS + 3)
    """How sure `frcsim fit` was of its values. It writes one `[[fitted]]` table for each part."""
    look: Look = Field(default_factory=Look)
    """How the robot is drawn in the browser."""

    @model_validator(mode="after")
    def _respell_references(self) -> Self:
        names = ["chassis", *(item.name for item in self.mechanism)]
        mounted = (*self.intake, *self.launcher, *self.climber, *self.camera, *self.rangefinder)
        zones = (each.zone for each in self.gripper if each.zone)
        for part in (*self.mechanism, *mounted, *self.gripper, *zones):
            part.respell("mount", names)
        self.look.check_components(names)
        users = [user for intake in self.intake for user in (intake.roller, intake.deployed)]
        users += [user for each in self.launcher for user in each.rollers]
        users += [user for each in self.gripper for user in (each.roller, each.jaw, each.deployed)]
        for user in filter(None, users):
            user.respell("mechanism", names)
        return self

    @model_validator(mode="after")
    def _check_mounts(self) -> Self:
        self.mechanisms_in_order()
        names = [camera.name for camera in self.camera]
        for number, name in enumerate(names, 1):
            if name in names[: number - 1]:
                key = f"camera[{number}].name"
                raise Problem("name.repeated", "That name is taken.", "Rename it.", key)
        return self

    def doubts(self) -> list[Doubt]:
        return super().doubts() + [
            Doubt("motor.missing", f"{key}.motors", NO_MOTORS) for key in self._unpowered()
        ]

    def _unpowered(self) -> Iterator[str]:
        """A drive whose lists of motors are all written out empty is meant to have none."""
        shafts = self.drive.shafts()
        has_motors = any(shaft.motors for shaft in shafts.values())
        for key, shaft in shafts.items():
            if not shaft.motors and (has_motors or "motors" not in shaft.model_fields_set):
                yield f"drive.{key}"
        for key, item in self.mechanisms_in_order():
            if isinstance(item, Motorized) and item.motor and not (item.motors or item.servo):
                yield key

    def mounts_of(self, name: str) -> list[AnyMechanism]:
        """The mechanism of this name, then the one that it rides on, and so on to the chassis."""
        by_name, found = {item.name: item for item in self.mechanism}, []
        while name in by_name:
            found.append(by_name[name])
            name = by_name[name].mount
        return found

    def turret_of(self, launcher: Launcher) -> str | None:
        mounts = self.mounts_of(launcher.mount)
        return next((item.name for item in mounts if item.type == "turret"), None)

    def mechanisms_in_order(self) -> list[tuple[str, AnyMechanism]]:
        """Each with its key in the file, and after the one that it is mounted on."""
        waiting = {f"mechanism[{number}]": item for number, item in enumerate(self.mechanism, 1)}
        names = ["chassis"]
        for key, item in waiting.items():
            if item.name in names:
                raise Problem("name.repeated", "That name is taken.", "Rename it.", f"{key}.name")
            names.append(item.name)
        ordered: list[tuple[str, AnyMechanism]] = []
        while waiting:
            placed = {"chassis", *(item.name for _, item in ordered)}
            key = next((key for key, item in waiting.items() if item.mount in placed), "")
            if not key:
                lost = [key for key, item in waiting.items() if item.mount not in names]
                key = (lost or list(waiting))[0]
                mount = waiting[key].mount
                cause = f'"{mount}" doesn\'t lead to the chassis.'
                cure = suggest(mount, names) if lost else "Break the loop of mounts."
                raise Problem("mount.unknown", cause, cure, f"{key}.mount")
            ordered.append((key, waiting.pop(key)))
        return ordered


def load_model(path: Path) -> Model:
    return section.validate(Model, section.read_versioned(path, FORMAT), path)


def json_schema() -> dict[str, Any]:
    return section.json_schema(Model)
