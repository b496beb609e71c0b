"""Where a launched piece would go with nothing in its way, by the physics' own law for the air."""

import math
from typing import NamedTuple

from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import Vector, add_scaled, cross, norm, subtract

STEP = 0.02  # s: the midpoint rule is then right to about a millimetre
LONGEST = 10.0  # s


class Air(NamedTuple):
    gravity: Vector
    drag: float = 0.0  # 1/m
    lift: float = 0.0

    def acceleration(self, velocity: Vector, spin: Vector) -> Vector:
        slowed = add_scaled(self.gravity, velocity, -self.drag * norm(velocity))
        return add_scaled(slowed, cross(spin, velocity), self.lift)


class Descent(NamedTuple):
    """Where a piece comes down through a target's height, or its peak if it stays lower."""

    beyond: float  # m past the target, along the line to it from the muzzle
    left: float  # m to the left of that line
    below: float  # m; 0 unless it stays lower
    reach: float  # m over the floor from the muzzle
    turn: float  # rad counter-clockwise from its own bearing to the target's
    slope: float  # rad below the horizontal

    @property
    def miss(self) -> float:
        return math.hypot(self.beyond, self.left, self.below)


def descend(air: Air, start: Vector, velocity: Vector, spin: Vector, target: Vector) -> Descent:
    place = start
    for _ in range(round(LONGEST / STEP)):
        if velocity[2] <= 0 and place[2] <= target[2]:
            break
        midway = add_scaled(velocity, air.acceleration(velocity, spin), STEP / 2)
        drop, room = -midway[2] * STEP, place[2] - target[2]
        if 0 < room < drop:
            x, y, _ = add_scaled(place, midway, STEP * room / drop)
            place, velocity = (x, y, target[2]), midway
            break
        place = add_scaled(place, midway, STEP)
        velocity = add_scaled(velocity, air.acceleration(midway, spin), STEP)
    # As complex numbers, in which a quotient's angle is the angle between two bearings.
    flown, wanted = (complex(*subtract(end, start)[:2]) for end in (place, target))
    distance = math.hypot(wanted.real, wanted.imag)
    along = flown * (wanted.conjugate() / distance if wanted else 1)
    return Descent(
        beyond=along.real - distance,
        left=along.imag,
        below=max(target[2] - place[2], 0.0),
        reach=math.hypot(flown.real, flown.imag),
        turn=-elementary.atan2(along.imag, along.real),
        slope=elementary.atan2(-velocity[2], math.hypot(*velocity[:2])),
    )
