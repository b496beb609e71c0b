"""A human player's throws: the keys in a field file, and the aim."""

import functools
import math
from typing import Annotated

from pydantic import Field

from frcsim_py.field.flight import Air, descend
from frcsim_py.notation import units
from frcsim_py.notation.section import Section
from frcsim_py.notation.usual import Usual
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import ZERO, Vector, scale
from frcsim_py.world.arithmetic import Chance

FASTEST = 20.0  # m/s
HALVINGS = 14  # of that, which leaves about 1 mm/s


class Throw(Section):
    """The player throws pieces at the alliance's nearest goal, in teleop, while that counts."""

    position: units.Place
    """Where a piece starts its flight: over the field, and clear of any wall."""
    angle: Annotated[units.Tilt, Field(gt=0, lt=1.5)] = math.radians(55)
    """The angle of a throw above the horizontal."""
    interval: Annotated[units.Seconds, Usual(0, 60, "s")] = 2.5
    """The time between throws. The default is an estimate."""
    spread: units.Share = 0.055
    """The standard deviation of each part of the velocity, as a share of the speed. The default is
    an estimate."""
    keep: int | None = Field(default=None, ge=0)
    """How many pieces are kept for the robots. Default: the chute's `count`, or none if the
    alliance has a built-in scorer."""


@functools.lru_cache(maxsize=64)
def aim(air: Air, start: Vector, angle: float, target: Vector) -> Vector:
    """The velocity at this angle with which a piece comes down on the target."""
    bearing = elementary.atan2(target[1] - start[1], target[0] - start[0])
    level = elementary.cos(angle)
    direction = (
        level * elementary.cos(bearing),
        level * elementary.sin(bearing),
        elementary.sin(angle),
    )
    slow, fast = 0.0, FASTEST
    for _ in range(HALVINGS):
        speed = (slow + fast) / 2
        descent = descend(air, start, scale(direction, speed), ZERO, target)
        slow, fast = (speed, fast) if descent.beyond < 0 or descent.below else (slow, speed)
    return scale(direction, fast)


def with_error(velocity: Vector, spread: float, chance: Chance) -> Vector:
    x, y, z = (chance.gauss(part, spread * math.hypot(*velocity)) for part in velocity)
    return x, y, z
