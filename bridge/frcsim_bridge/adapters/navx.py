"""The navX. Its own simulation lags on a thread and doesn't count whole turns, so we stand in."""

import math
from typing import Any

from frcsim_bridge import patching
from frcsim_bridge.adapters import base
from frcsim_bridge.adapters.base import Adapt, OnDashboard, answering, calls, reads, registry, sets
from frcsim_bridge.adapters.unsupported import UNSIMULATED_METHODS
from frcsim_bridge.models.gyros import AXES, Navx
from frcsim_bridge.seasons import geometry

PORTS = (4, 1, 2, 3, 0)  # the number of the library's simulated device, by its NavXComType
MXP_SPI = 0


@answering(False, "isCalibrating isAltitudeValid isMagneticDisturbance")
@answering(False, "isMagnetometerCalibrated isBoardlevelYawResetEnabled")
@answering(None, "configureVelocity enableBoardlevelYawReset enableLogging")
@answering(None, "resetDisplacement updateDisplacement")
@answering(0.0, UNSIMULATED_METHODS["navx"]["AHRS"])
@answering(True, "isConnected")
@answering(2, "getAccelFullScaleRangeG")
@answering(2000, "getGyroFullScaleRangeDPS")
@answering("frcsim", "getFirmwareVersion")
class AHRS(OnDashboard):
    """Yaw, angle and rate are clockwise positive, and rotations counter-clockwise."""

    _widget, _getter, _ALWAYS_STANDS_IN = "Gyro", "getYaw", True
    getYaw, getRate, getPort = reads("wrapped_yaw"), reads("yaw.velocity"), reads("number")
    getPitch, getRoll = reads("degrees.roll"), reads("degrees.pitch")
    getFusedHeading = getCompassHeading = reads("heading")
    getRawGyroX, getRawGyroY, getRawGyroZ = (reads(f"degrees.rate_{axis}") for axis in AXES)
    getRawAccelX, getRawAccelY, getRawAccelZ = (reads(f"gravities.{axis}") for axis in AXES)
    getWorldLinearAccelX, getWorldLinearAccelY, getWorldLinearAccelZ = (
        reads(f"linear_gravities.{axis}") for axis in AXES
    )
    getQuaternionW, getQuaternionX, getQuaternionY, getQuaternionZ = (
        reads(f"quaternion.{part}") for part in "wxyz"
    )
    getRequestedUpdateRate, getActualUpdateRate = reads("requested_rate"), reads("update_rate")
    zeroYaw = reset = base.unless_simulating(calls("yaw.set_position", 0.0))
    setAngleAdjustment = base.unless_simulating(sets("adjustment"))
    getAngleAdjustment = reads("adjustment")

    def __init__(self, comType: Any, updateRate: Any = Navx.requested_rate) -> None:
        model = Navx(registry, f"navx:{PORTS[int(comType)]}")
        model.requested_rate = int(updateRate)
        super().__init__(model)

    @staticmethod
    def create_spi() -> "AHRS":
        return AHRS(MXP_SPI)

    def getAngle(self) -> float:
        return float(self._model.yaw.position + self._model.adjustment)

    def getRotation2d(self) -> Any:
        return geometry.Rotation2d(-math.radians(self.getAngle()))

    def getRotation3d(self) -> Any:
        return geometry.Rotation3d(*self._model.attitude())

    def getLastSensorTimestamp(self) -> int:
        return round(1000 * registry.now)

    def getBoardYawAxis(self) -> Any:
        axis = self.BoardYawAxis()
        axis.board_axis, axis.up = self.BoardAxis.kBoardAxisZ, True
        return axis


def install(adapt: Adapt) -> None:
    import navx  # A Java program uses the adapter without it.

    patching.replace(navx.AHRS, "create_spi", staticmethod(AHRS.create_spi))
    adapt(AHRS, navx)
