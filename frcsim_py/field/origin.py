"""WPILib's two field frames, and converting between them and the simulator's own.

The simulator works in the corner frame. In the centre frame, (0, 0) is the middle of the carpet
and +x points to blue: x′ = L/2 − x, y′ = W/2 − y, and yaw′ = yaw + 180°. That map is its own
inverse, so each method here converts in both directions.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from frcsim_bridge.seasons import ORIGINS, OriginName
from frcsim_py.errors import InputError, suggest
from frcsim_py.field.frame import HALF_TURN, LENGTH, WIDTH
from frcsim_py.physics.algebra import Quaternion, Vector, compose
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import wrap_angle

DESCRIPTIONS = {"corner": "blue's corner", "center": "the field's centre"}


def origin_named(text: object, place: str, code: str = "value.unknown") -> OriginName:
    wanted = str(text).strip().lower().replace("centre", "center")
    for name in ORIGINS:
        if name == wanted:
            return name
    raise InputError(code, place, f'Got "{text!s:.40}".', suggest(str(text), ORIGINS))


@dataclass(frozen=True)
class Origin:
    name: OriginName = "corner"
    size: tuple[float, float] = (LENGTH, WIDTH)

    @property
    def is_center(self) -> bool:
        return self.name == "center"

    @property
    def other(self) -> "Origin":
        return Origin("corner" if self.is_center else "center", self.size)

    @property
    def description(self) -> str:
        return DESCRIPTIONS[self.name]

    def xy(self, point: Sequence[float]) -> tuple[float, float]:
        x, y = point[:2]
        return (self.size[0] / 2 - x, self.size[1] / 2 - y) if self.is_center else (x, y)

    def point(self, point: Sequence[float]) -> Vector:
        return (*self.xy(point), point[2])

    def points(self, points: Array) -> Array:
        """Converts an array that has a point in each row."""
        return points * (-1, -1, 1) + self.point((0.0, 0.0, 0.0)) if self.is_center else points

    def direction(self, vector: Vector) -> Vector:
        x, y, z = vector
        return (-x, -y, z) if self.is_center else vector

    def yaw(self, yaw: float) -> float:
        return wrap_angle(yaw + math.pi) if self.is_center else yaw

    def planar(self, pose: Sequence[float]) -> Vector:
        """x, y and yaw."""
        return (*self.xy(pose), self.yaw(pose[2]))

    def placement(self, position: Vector, orientation: Quaternion) -> tuple[Vector, Quaternion]:
        if not self.is_center:
            return position, orientation
        return self.point(position), compose(HALF_TURN, orientation)

    def poses(self, poses: Array) -> Array:
        """`placement` for rows of position and quaternion."""
        if not self.is_center:
            return poses
        return np.hstack([self.points(poses[:, :3]), poses[:, :2:-1] * (-1, -1, 1, 1)])

    def is_on_field(self, point: Sequence[float]) -> bool:
        """`point` is in this frame."""
        x, y = self.xy(point)
        return 0 < x < self.size[0] and 0 < y < self.size[1]

    def label(self, point: Sequence[float], decimals: int = 2) -> str:
        """One of the simulator's points as text for a message, measured from this origin."""
        x, y = self.xy(point)
        return f"({x:z.{decimals}f}, {y:z.{decimals}f})"


CORNER = Origin()
