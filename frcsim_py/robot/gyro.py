"""The gyro: an inertial unit on the chassis. Each maker's signs are in the bridge."""

from typing import ClassVar, Self

from pydantic import model_validator

from frcsim_bridge.wire import ROLES
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.devices import ImuDevice
from frcsim_py.robot.port import Port
from frcsim_py.robot.sensors import Lag


class Gyro(Section):
    """The robot's gyro. It reads 0 at boot, and has no noise or drift."""

    shorthand: ClassVar = "device"
    device: ImuDevice
    """The gyro's device, such as "analog_gyro:0" or "adis16470:0"."""
    inverted: bool = False
    """Whether the gyro is mounted upside down, so that it turns the other way."""
    rotation: units.Rotation | None = None
    """A Pigeon's roll, pitch and yaw on the chassis. Default: what the code's mount pose says."""
    period: Lag | None = None
    """The time between the gyro's reports. Default: the code's setting, or else the usual one for
    its kind."""
    delay: Lag | None = None
    """How old a report is when it arrives. Default: an estimate for its kind of gyro."""

    @model_validator(mode="after")
    def _check_rotation(self) -> Self:
        if self.rotation is not None and (self.inverted or self.device.kind != "pigeon2"):
            cause = "It is only for a Pigeon 2, in place of inverted."
            raise Problem("value.conflict", cause, "Leave it out.", "rotation")
        return self

    def build(self, assembly: Assembly) -> None:
        assembly.harness.add(GyroPort(self, assembly), "gyro.device")


class GyroPort(Port):
    def __init__(self, gyro: Gyro, assembly: Assembly) -> None:
        super().__init__(gyro.device, "imu")
        self.gyro = assembly.world.add_gyro(assembly.chassis.body, gyro.inverted)
        self.sources = self.gyro.sources()
        if gyro.rotation is not None:
            self.spec.settings["mount"] = gyro.rotation
        elif gyro.inverted and gyro.device.kind == "pigeon2":
            self.spec.settings["inverted"] = True
        if gyro.delay is not None:
            self.delay = gyro.delay
        if gyro.period is not None:
            self.fixed_sampling = {"periods": dict.fromkeys(ROLES["imu"].readings, gyro.period)}
