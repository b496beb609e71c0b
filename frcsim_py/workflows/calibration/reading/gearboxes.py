"""The model's gearboxes, which are the places that a log's motors can have."""

from dataclasses import dataclass
from typing import Literal

from frcsim_py.errors import InputError
from frcsim_py.robot.driven_joints import joints_of
from frcsim_py.robot.drives.swerve import Swerve
from frcsim_py.robot.mechanisms.arm import Arm
from frcsim_py.robot.mechanisms.elevator import Elevator
from frcsim_py.robot.mechanisms.mechanism import Motorized
from frcsim_py.robot.model import Model
from frcsim_py.robot.motors import motor_constants
from frcsim_py.robot.shaft import Shaft
from frcsim_py.workflows.calibration.reading.units import Unit

DRIVE, STEERING = "drive", "steering"


@dataclass(frozen=True, eq=False)
class Gearbox:
    part: str  # "drive", "steering" or a mechanism's name
    type: str  # "drive", "steering" or the mechanism's type
    label: str
    shaft: Shaft
    gearing: float
    speed_constant: float  # of its motors, in rad/s per volt
    shaft_ratio: float = 1.0  # radians of the output shaft per unit of its position
    is_linear: bool = False
    gravity: Literal["none", "constant", "cosine"] = "none"
    place: tuple[float, float] = (0.0, 0.0)  # m forwards and to the left, if it is the drive's

    @property
    def volts_per_speed(self) -> float:
        """The motors' back-EMF."""
        return self.gearing * self.shaft_ratio / self.speed_constant

    @property
    def gearing_key(self) -> str:
        return "drive.steer_gearing" if self.type == STEERING else f"{self.part}.gearing"

    def size_of(self, unit: Unit) -> float | None:
        """One of this unit as a change of its position; None for a length if it only turns."""
        if unit.measures == "length":
            return unit.size if self.is_linear else None
        return unit.size / self.shaft_ratio / (self.gearing if unit.measures == "rotor" else 1.0)


def _of_drive(model: Model) -> list[Gearbox]:
    """A wheel's metres are by `wheel_diameter`, as the robot's code reckons them."""
    drive, found = model.drive, []
    for joint in joints_of(model):
        label = joint.label.removeprefix("the ")
        if joint.job == "steer" and isinstance(drive, Swerve) and joint.position:
            gearing, kv = drive.steer_gearing, motor_constants(drive.steer_motor).Kv
            place = joint.position
            found.append(Gearbox(STEERING, STEERING, label, joint.shaft, gearing, kv, place=place))
        elif joint.job != "mechanism":
            if isinstance(drive, Swerve):
                place = joint.position or (0.0, 0.0)
            else:
                ahead = joint.job.startswith("front") - joint.job.startswith(("rear", "back"))
                left = 1 if joint.job.endswith("left") else -1
                place = ahead * (drive.wheelbase or 0.0) / 2, left * drive.track_width / 2
            kv, ratio = motor_constants(drive.motor).Kv, 2 / drive.wheel_diameter
            found.append(
                Gearbox(
                    DRIVE, DRIVE, label, joint.shaft, drive.gearing, kv, ratio, True, place=place
                )
            )
    return found


def gearboxes_of(model: Model) -> dict[str, list[Gearbox]]:
    """The gearboxes of every part that has motors and feels its load, by the part's name."""
    found: dict[str, list[Gearbox]] = {}
    if any(each.shaft.motors for each in _of_drive(model)):
        for each in _of_drive(model):
            found.setdefault(each.part, []).append(each)
    for item in model.mechanism:
        if isinstance(item, Motorized) and item.motor and item.motors and not item.kinematic:
            if item.name.lower() in (DRIVE, STEERING, "battery"):
                cause = "A log's mechanism of this name can't be told from the robot's own part."
                raise InputError("name.repeated", f'mechanism "{item.name}"', cause, "Rename it.")
            is_linear, kv = isinstance(item, Elevator), motor_constants(item.motor).Kv
            gravity: Literal["none", "constant", "cosine"] = "none"
            if isinstance(item, Arm | Elevator):
                gravity = "constant" if is_linear else "cosine"
            numbers = item.gearing, kv, item.shaft_ratio
            found[item.name] = [
                Gearbox(item.name, item.type, item.name, item, *numbers, is_linear, gravity)
            ]
    return found
