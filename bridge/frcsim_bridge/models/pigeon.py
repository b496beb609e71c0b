"""CTRE's Pigeon 2. Its angles are in degrees, counter-clockwise positive."""

import math
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import ClassVar

from frcsim_bridge.models.ctre import CtreDevice
from frcsim_bridge.models.gyros import quaternion
from frcsim_bridge.models.sensor import Sensor
from frcsim_bridge.wire import GRAVITY, ImuReadings

Vector = Sequence[float]
Matrix = Sequence[Vector]  # by rows


def _rotation(roll: float, pitch: float, yaw: float) -> Matrix:
    """Rz(yaw) · Ry(pitch) · Rx(roll)."""
    (cx, cy, cz), (sx, sy, sz) = (map(each, (roll, pitch, yaw)) for each in (math.cos, math.sin))
    return (
        (cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx),
        (sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx),
        (-sy, cy * sx, cy * cx),
    )


def _turn(matrix: Matrix, vector: Vector) -> Vector:
    x, y, z = vector
    return [a * x + b * y + c * z for a, b, c in matrix]


def _transposed(matrix: Matrix) -> Matrix:
    return list(zip(*matrix, strict=True))


def _product(first: Matrix, second: Matrix) -> Matrix:
    columns = _transposed(second)
    return [_turn(columns, row) for row in first]


def _angles(matrix: Matrix) -> tuple[float, float, float]:
    (xx, _, _), (yx, _, _), (zx, zy, zz) = matrix
    return math.atan2(zy, zz), math.atan2(-zx, math.hypot(zy, zz)), math.atan2(yx, xx)


class Pigeon(CtreDevice):
    """With the chassis at R, the unit mounted at M and the code's mount pose C, it reports R·M·Cᵀ.

    If the model file gives no M, the code's mount pose is taken to be right. Its accelerations,
    gravity, accumulated angles and device rates are along its own axes, whatever C is.
    """

    MODELLED: ClassVar[Mapping[str, str]] = {
        "mount_pose": "*",
        # The unit has no drift, so there is nothing for these to correct.
        "pigeon2_features": "disable_temperature_compensation disable_no_motion_calibration",
    }

    def set_up(self) -> None:
        self.readings, self.yaw = ImuReadings(), Sensor(self.name, 360.0)
        self.roll = self.pitch = 0.0  # rad, as it reports them
        self._to_device = _rotation(0.0, 0.0, 0.0)  # Mᵀ
        self._error: Matrix | None = None  # M·Cᵀ, unless they agree
        self._is_put_upright = False

    def plan_frames(self) -> None:
        super().plan_frames()
        self.configure()  # The model file says how it is mounted.

    def configure(self) -> None:
        pose, spec = self.config.mount_pose, self.registry.specs.get(self.name)
        degrees = (pose.mount_pose_roll, pose.mount_pose_pitch, pose.mount_pose_yaw)
        believed = _rotation(*map(math.radians, degrees))
        mount = spec.settings.get("mount") if spec else None
        true = believed if mount is None else _rotation(*mount)
        self._to_device = _transposed(true)
        self._error = None if mount is None else _product(true, _transposed(believed))
        # An `inverted` gyro's readings come upside down, which a mount pose can put right.
        self._is_put_upright = bool(spec and spec.settings.get("inverted") and believed[2][2] < 0)

    def measure(self) -> None:
        if (readings := self.registry.read(self.name, ImuReadings)) is None:
            return
        if self._is_put_upright:  # Half a turn about x negates the y and z of each vector.
            readings = ImuReadings(*(-n if i % 3 else n for i, n in enumerate(readings)))
        self.readings = readings
        self.roll, self.pitch, yaw = readings.roll, readings.pitch, readings.yaw
        if self._error is not None:
            tilted = _product(_rotation(self.roll, self.pitch, 0.0), self._error)
            self.roll, self.pitch, heading = _angles(tilted)
            yaw += math.remainder(heading - _angles(self._error)[2], math.tau)
        self.yaw.show(yaw, 0.0)

    def set_position(self, position: float) -> None:
        self.yaw.set_position(position)

    @property
    def quaternion(self) -> SimpleNamespace:
        return quaternion(self.roll, self.pitch, math.tau * self.yaw.unscaled)

    def gravity(self) -> Vector:
        """In g. It points up, as the acceleration of a unit at rest does."""
        return _turn(self._to_device, _rotation(self.readings.roll, self.readings.pitch, 0.0)[2])

    def acceleration(self) -> Vector:
        """In g, with gravity's."""
        readings = self.readings
        felt = (readings.acceleration_x, readings.acceleration_y, readings.acceleration_z)
        return [each / GRAVITY for each in _turn(self._to_device, felt)]

    def accumulated(self) -> Vector:
        turned = (self.readings.turned_x, self.readings.turned_y, self.readings.turned_z)
        return [*map(math.degrees, _turn(self._to_device, turned))]

    def device_rate(self) -> Vector:
        rate = (self.readings.rate_x, self.readings.rate_y, self.readings.rate_z)
        return [*map(math.degrees, _turn(self._to_device, rate))]

    def world_rate(self) -> Vector:
        """The world's x axis is where its yaw is zero."""
        rate: Vector = (self.readings.rate_x, self.readings.rate_y, self.readings.rate_z)
        if self._error is not None:
            rate = _turn(_transposed(self._error), rate)
        attitude = _rotation(self.roll, self.pitch, math.tau * self.yaw.unscaled)
        return [*map(math.degrees, _turn(attitude, rate))]
