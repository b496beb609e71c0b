"""A model's driven joints as one list, each with its motors and encoders."""

from collections.abc import Iterator
from dataclasses import dataclass

from frcsim_py.robot.drives.mecanum import CORNERS
from frcsim_py.robot.drives.swerve import Swerve
from frcsim_py.robot.model import Model
from frcsim_py.robot.shaft import Encoder, Shaft

Point = tuple[float, float]  # m forwards and to the left


def corner_name(position: Point) -> str:
    x, y = position
    return f"{'front' if x > 0 else 'back' if x < 0 else 'middle'} {'left' if y > 0 else 'right'}"


@dataclass(frozen=True)
class Joint:
    label: str  # in words
    job: str  # "steer", "drive" (a module's), a side's name, or "mechanism"
    shaft: Shaft
    position: Point | None = None

    def motors(self) -> dict[str, bool]:
        """Whether positive volts turn the joint backwards, for each motor."""
        return {
            str(entry.device): entry.inverted != self.shaft.inverted for entry in self.shaft.motors
        }

    def encoders(self) -> dict[str, Encoder]:
        fitted = (self.shaft.encoder, self.shaft.absolute_encoder, self.shaft.potentiometer)
        return {str(encoder.device): encoder for encoder in fitted if encoder is not None}


def joints_of(model: Model) -> Iterator[Joint]:
    drive = model.drive
    if isinstance(drive, Swerve):
        for module in drive.module:
            corner = corner_name(module.position)
            yield Joint(f"the {corner} wheel", "drive", module.drive, module.position)
            yield Joint(f"the {corner} steering", "steer", module.steer, module.position)
    else:
        for side in ("left", "right") if drive.type == "differential" else CORNERS:
            label = f"the {side.replace('_', ' ')} {'wheel' if '_' in side else 'wheels'}"
            yield Joint(label, side, getattr(drive, side))
    for _, mechanism in model.mechanisms_in_order():
        if isinstance(mechanism, Shaft):
            yield Joint(f'"{mechanism.name}"', "mechanism", mechanism)
