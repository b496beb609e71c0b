"""Inputs that break a robot. Each lasts for the rest of the session."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from frcsim_py.errors import InputError, suggest
from frcsim_py.notation.section import tidy
from frcsim_py.robot.gyro import GyroPort
from frcsim_py.robot.harness import Harness
from frcsim_py.robot.motor_ports import MotorPort
from frcsim_py.session.session import Input, Session
from frcsim_py.world import checks
from frcsim_py.world.sensors import Encoder, Gyro

OPEN_CIRCUIT = 1e9  # Ω


Found = TypeVar("Found")


def _encoders(harness: Harness) -> dict[str, Encoder]:
    """The encoders, by device. A PWM controller has none that the code can read."""
    readable = [port for port in harness.ports if port.spec.role != "motor"]
    return {port.spec.name: port.encoder for port in readable if port.encoder}


def _gyros(harness: Harness) -> list[Gyro]:
    return [port.gyro for port in harness.ports if isinstance(port, GyroPort)]


def _plain(device: str) -> str:
    """Letter case and spacing don't matter in a device's name."""
    return tidy(device).replace(":_", ":")


def _find(by_name: Mapping[str, Found], device: str, what: str) -> Found:
    by_plain_name = {_plain(name): each for name, each in by_name.items()}
    if (found := by_plain_name.get(_plain(str(device)))) is None:
        cause = f'The model has no {what} "{device}".'
        raise InputError("device.unknown", "device", cause, suggest(str(device), by_name))
    return found


@dataclass
class KillMotor(Input):
    """Its windings are open: it neither drives nor brakes, and its encoder still counts."""

    robot: int
    device: str

    def act(self, session: Session) -> None:
        harness = session.players[self.robot].robot.harness
        motors = {port.spec.name: port for port in harness.ports if isinstance(port, MotorPort)}
        harness.motors[_find(motors, self.device, "motor").index].resistance = OPEN_CIRCUIT


@dataclass
class FreezeEncoder(Input):
    """It holds its angle, so its speed falls to zero, for the code and onboard loops alike."""

    robot: int
    device: str

    def act(self, session: Session) -> None:
        harness = session.players[self.robot].robot.harness
        _find(_encoders(harness), self.device, "encoder").freeze()
        harness.configure(dict(harness.settings))  # each loop takes its encoder's new offset


@dataclass
class DriftGyro(Input):
    """A bias in its rate about z, which its yaw adds up."""

    robot: int
    rate: float  # rad/s, counter-clockwise

    def act(self, session: Session) -> None:
        rate = checks.number(self.rate, "rate")
        if not (gyros := _gyros(session.players[self.robot].robot.harness)):
            raise InputError("device.unknown", "gyro", "The model has none.", "Add a [gyro].")
        for gyro in gyros:
            gyro.drift += rate


@dataclass
class AddNoise(Input):
    """White noise in each measurement, as standard deviations, for the code and onboard loops."""

    robot: int
    speed_share: float  # of each encoder's speed
    yaw: float  # rad
    seed: int

    def act(self, session: Session) -> None:
        harness, chance = session.players[self.robot].robot.harness, random.Random(self.seed)
        share, yaw = (checks.not_negative(each, "noise") for each in (self.speed_share, self.yaw))
        for encoder in _encoders(harness).values():
            encoder.add_noise(share, chance.getrandbits(32))
        for gyro in _gyros(harness):
            gyro.add_noise(yaw, chance.getrandbits(32))


@dataclass
class SetBattery(Input):
    robot: int
    voltage: float  # with no load
    resistance: float

    def act(self, session: Session) -> None:
        battery = session.players[self.robot].robot.battery
        battery.open_voltage, battery.resistance = (
            checks.not_negative(self.voltage, "voltage"),
            checks.not_negative(self.resistance, "resistance"),
        )


@dataclass
class Shove(Input):
    """A blow at the centre of mass, as the change that it makes in the velocity on the field."""

    robot: int
    vx: float
    vy: float
    omega: float

    def act(self, session: Session) -> None:
        vx, vy, omega = checks.vector((self.vx, self.vy, self.omega), "shove")
        if math.hypot(vx, vy, omega) > 100:
            cure = "Give a few m/s or rad/s."
            raise InputError("value.out-of-range", "shove", "No robot is hit that hard.", cure)
        chassis = session.players[self.robot].robot.chassis
        chassis.velocity += (vx, vy, 0.0)
        chassis.angular_velocity += (0.0, 0.0, omega)
