"""The numbers that a fit looks for: keys of the model, and a few that describe only the log."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from frcsim_py.errors import InputError
from frcsim_py.robot.drives.swerve import Swerve
from frcsim_py.robot.model import Model
from frcsim_py.robot.values import Path, with_values

MODULES = ("drive", "module")


class Otherwise(NamedTuple):
    """A more ordinary cause of the same effect, and how much of the effect it can explain.

    A gearing is a count of teeth, so it stays unless viscous friction can't explain the speeds.
    """

    name: str
    low: float  # of the ratio of the fitted value to the model's
    high: float


@dataclass(frozen=True)
class Parameter:
    name: str
    unit: str
    start: float  # as the model has it
    low: float
    high: float
    typical: float  # a change that would matter
    path: Path = ()  # empty for what describes the log, not the robot
    late: bool = False  # whether it waits until the others are near their values
    otherwise: Otherwise | None = None
    in_reserve: bool = False  # whether it is fitted only as the ordinary cause of another's effect
    tries: tuple[float, ...] = ()  # values to search from, if its effect begins at a threshold

    @property
    def key(self) -> str:
        return self.name.rpartition(".")[2]


Values = dict[Parameter, float]

LATENCY = Parameter("latency", "s", 0.0, -0.04, 0.3, 0.05)  # of the velocity behind the volts
WINDOW = Parameter("velocity_window", "s", 0.0, 0.0, 0.5, 0.2)  # of the sensor's moving average
GYRO_LATENCY = Parameter("gyro_latency", "s", 0.0, -0.1, 0.2, 0.05)
ANGLE_OFFSET = Parameter("angle_offset", "rad", 0.0, -7.0, 7.0, 0.4)  # at the sensor's zero


def implausible(place: str, cause: str) -> InputError:
    cure = "Check the model's other values and the log's units, or --hold that one."
    return InputError("fit.implausible", place, f"The fitted values make no robot. {cause}", cure)


def changes_to(model: Model, values: Mapping[Parameter, float]) -> dict[Path, Any]:
    """The values by the model's keys. One parameter scales all of a swerve's module places."""
    changes: dict[Path, Any] = {each.path: values[each] for each in values if each.path}
    if (factor := changes.pop(MODULES, None)) is not None:
        assert isinstance(model.drive, Swerve)
        for index, module in enumerate(model.drive.module):
            for axis, place in enumerate(module.position):
                changes[(*MODULES, index, "position", axis)] = place * factor
    return changes


def changed_model(model: Model, values: Mapping[Parameter, float]) -> Model:
    return with_values(model, changes_to(model, values))
