"""Roll, pitch and yaw."""

import math

from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import Quaternion, Vector
from frcsim_py.physics.kernel import kernel


@kernel
def yaw_of(orientation: Quaternion) -> float:
    """In (−π, π]."""
    w, x, y, z = orientation
    yaw = elementary.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return math.pi if yaw == -math.pi else yaw


@kernel
def to_euler(orientation: Quaternion) -> Vector:
    """(roll, pitch, yaw), with yaw in (−π, π]."""
    w, x, y, z = orientation
    roll = elementary.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    pitch = elementary.asin(max(-1.0, min(1.0, 2 * (w * y - z * x))))
    return roll, pitch, yaw_of(orientation)


@kernel
def wrap_angle(angle: float) -> float:
    """Into (−π, π]."""
    return math.pi - (math.pi - angle) % (2 * math.pi)
