"""Copies of a field's parts, in a row or round a point, so that a file gives each part once."""

import math
from collections.abc import Sequence
from typing import Any, Self, TypeVar

from pydantic import Field, model_validator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.physics.algebra import ZERO, Vector, add, rotate, scale, subtract
from frcsim_py.world.geometry import from_euler, wrap_angle

MOST_COPIES = 100


class Repeat(Section):
    """Copies of a part, in a row or evenly round a point. In a list, each repeat copies all that
    came before it."""

    count: int = Field(ge=1, le=MOST_COPIES)
    """How many there are in all, counting the first."""
    step: units.Place | None = None
    """The offset from each copy to the next, in a row."""
    about: tuple[units.Along, units.Along] | None = None
    """The x and y of the point that the copies stand round."""

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if (self.step is None) == (self.about is None):
            cause = "Copies are either in a row or round a point."
            raise Problem("value.conflict", cause, "Give one of `step` and `about`.", "step")
        return self

    def changes(self, item: Any, number: int) -> dict[str, Any]:
        """The keys in which this copy differs from the item."""
        yaw = math.tau * number / self.count if self.about else 0.0
        turn, pivot = from_euler(0, 0, yaw), (*(self.about or (0.0, 0.0)), 0.0)
        shift = add(pivot, scale(self.step or ZERO, number))

        def moved(point: Vector) -> Vector:
            return add(shift, rotate(turn, subtract(point, pivot)))

        roll, pitch, heading = item.rotation
        changes = {
            "position": moved(item.position),
            "rotation": (roll, pitch, wrap_angle(heading + yaw)),
        }
        if approach := getattr(item, "approach", None):
            x, y, _ = moved((approach[0], approach[1], 0.0))
            changes["approach"] = (x, y, wrap_angle(approach[2] + yaw))
        if direction := getattr(item, "direction", None):
            changes["direction"] = rotate(turn, direction)
        return changes


class Repeated(Section):
    repeat: list[Repeat] = Field(default=[], max_length=3)
    """How to make copies of this part, such as { count = 6, about = [4.5, 4] }."""

    @property
    def times(self) -> int:
        return math.prod(each.count for each in self.repeat)


Item = TypeVar("Item", bound=Repeated)


def with_copies(items: Sequence[Item]) -> list[Item]:
    """The copies come last, so that each item keeps the number that messages know it by."""
    firsts, copies = [], []
    for item in items:
        family = [item.model_copy(update={"repeat": []})]
        for repeat in item.repeat:
            family += [
                each.model_copy(update=repeat.changes(each, number))
                for number in range(1, repeat.count)
                for each in family
            ]
        firsts.append(family[0])
        copies += family[1:]
    return firsts + copies
