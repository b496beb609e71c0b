"""WPILib's gyros."""

import math
from typing import Any

from frcsim_bridge.adapters.base import (
    Adapter,
    OnDashboard,
    answering,
    calls,
    reads,
    registry,
    unless_simulating,
)
from frcsim_bridge.adapters.wpilib.inputs import channel_of
from frcsim_bridge.models.gyros import AXES, SYSTEMCORE_MOUNTS, RateGyro, SystemcoreImu
from frcsim_bridge.seasons import geometry, view

X, Y, Z, YAW, PITCH, ROLL = range(6)  # as WPILib numbers an ADIS unit's axes


@answering(None, "calibrate")
@answering(True, "isConnected")
class Gyro(OnDashboard):
    _widget, _getter = "Gyro", "getAngle"
    _LEFT_TO_LIBRARY = "getPort getYawAxis getPitchAxis getRollAxis"
    getPort = reads("number")

    def __init__(self, kind: str, port: Any, *attitude_axes: Any) -> None:
        """`attitude_axes` are those that the code takes for yaw, pitch and roll."""
        self._axes = [X, Y, Z, *map(int, attitude_axes or [Z])]
        super().__init__(RateGyro(registry, f"{kind}:{int(port)}"))

    def _about(self, axis: Any) -> Any:
        return getattr(self._model, AXES[self._axes[int(axis)]])

    def getAngle(self, axis: Any = YAW) -> Any:
        return self._about(axis).position

    def getRate(self, axis: Any = YAW) -> Any:
        return self._about(axis).velocity

    @unless_simulating
    def reset(self) -> None:
        for axis in (X, Y, Z):
            self._about(axis).set_position(0.0)


class ADXRS450_Gyro(Gyro):
    def __init__(self, port: Any = 0) -> None:
        super().__init__("adxrs450", port)

    def getRotation2d(self) -> Any:
        return geometry.Rotation2d(-math.radians(self.getAngle()))


@answering(None, "initGyro setDeadband setSensitivity")
class AnalogGyro(ADXRS450_Gyro):
    def __init__(self, channel: Any, center: int = 0, offset: float = 0.0) -> None:
        Gyro.__init__(self, "analog_gyro", channel_of(channel, "analog"))


@answering(0, "configCalTime configDecRate")
class Adis(Gyro):
    getAccelX, getAccelY, getAccelZ = (reads(f"readings.acceleration_{axis}") for axis in AXES)
    getYawAxis, getPitchAxis, getRollAxis = (
        lambda imu, axis=axis: imu.IMUAxis(imu._axes[axis]) for axis in (YAW, PITCH, ROLL)
    )


class ADIS16470_IMU(Adis):
    setGyroAngleX, setGyroAngleY, setGyroAngleZ = (
        unless_simulating(calls(f"{axis}.set_position")) for axis in AXES
    )

    def __init__(
        self,
        yaw_axis: Any = Z,
        pitch_axis: Any = Y,
        roll_axis: Any = X,
        port: Any = 0,
        cal_time: Any = None,
    ) -> None:
        super().__init__("adis16470", port, yaw_axis, pitch_axis, roll_axis)

    @unless_simulating
    def setGyroAngle(self, axis: Any, angle: float) -> None:
        self._about(axis).set_position(angle)


class ADIS16448_IMU(Adis):
    getGyroAngleX, getGyroAngleY, getGyroAngleZ = (reads(f"{axis}.position") for axis in AXES)
    getGyroRateX, getGyroRateY, getGyroRateZ = (reads(f"{axis}.velocity") for axis in AXES)

    def __init__(self, yaw_axis: Any = Z, port: Any = 4, cal_time: Any = None) -> None:
        super().__init__("adis16448", port, yaw_axis)

    def setYawAxis(self, yaw_axis: Any) -> int:
        self._axes[YAW] = int(yaw_axis)
        return 0


class OnboardIMU(Adapter):
    """As in WPILib, each object has its own zero, which only its yaw and `Rotation2d` use.

    Its angles allow for the mount. Its rates, accelerations and quaternion are the board's own.
    """

    _name = "imu:0"
    getAngleX, getAngleY, getAngleZ = (
        lambda imu, axis=axis: imu._model.attitude()[axis] for axis in (X, Y, Z)
    )
    getGyroRateX, getGyroRateY, getGyroRateZ = (
        lambda imu, axis=axis: imu._model.on_board("rate", imu._mount)[axis] for axis in (X, Y, Z)
    )
    getAccelX, getAccelY, getAccelZ = (
        lambda imu, axis=axis: imu._model.on_board("acceleration", imu._mount)[axis]
        for axis in (X, Y, Z)
    )

    def __init__(self, mountOrientation: Any) -> None:
        self._mount, self._zero = int(mountOrientation), 0.0
        self._model = registry.model(SystemcoreImu, self._name)

    def _yaw(self) -> float:
        return float(self._model.attitude()[Z] - self._zero)

    def _rotation(self) -> Any:
        mount = geometry.Rotation3d(*SYSTEMCORE_MOUNTS[self._mount])
        return view(mount).rotateBy(geometry.Rotation3d(*self._model.attitude()))

    def getYaw(self) -> float:
        return self._yaw()

    @unless_simulating
    def resetYaw(self) -> None:
        self._zero = self._model.attitude()[Z]

    def getRotation2d(self) -> Any:
        return geometry.Rotation2d(self._yaw())

    def getRotation3d(self) -> Any:
        return self._rotation()

    def getQuaternion(self) -> Any:
        return view(self._rotation()).getQuaternion()


ADAPTERS = (AnalogGyro, ADXRS450_Gyro, ADIS16470_IMU, ADIS16448_IMU, OnboardIMU)
