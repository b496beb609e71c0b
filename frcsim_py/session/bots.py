"""Robots that need no code. Each is a link, so the session treats it as it does any other."""

import math
from collections.abc import Callable, Sequence

from frcsim_bridge.wire import Commands, DeviceSpec, Readings
from frcsim_py.links.link import Link
from frcsim_py.physics.algebra import rotate
from frcsim_py.physics.euler import yaw_of
from frcsim_py.robot.generic import CORNERS, generic_swerve
from frcsim_py.robot.model import Model
from frcsim_py.world.geometry import wrap_angle

SIZE = (0.85, 0.85, 0.5)
PERIOD = 20_000  # µs
TOP_DUTY, DUTY_STEP = 0.7, 0.03  # the ramp keeps it clear of a brownout
DUTY_PER_METRE, DUTY_PER_RADIAN, STEERING_DUTY_PER_RADIAN = 0.7, 0.3, 0.6
ARRIVED = 0.2  # m
Point = tuple[float, float]
Plan = Callable[[int, Point], Point | None]  # from the time and the place, where to head for


def model() -> Model:
    return generic_swerve({"size": SIZE}, {}, motor="NEO", steer_motor="NEO")


def parked(time: int, place: Point) -> None:
    """It stays put with its brakes on, and can be pushed."""


class Patrol:
    """Visits points in straight lines, and stops at the last."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = list(points)

    def __call__(self, time: int, place: Point) -> Point:
        if len(self.points) > 1 and math.dist(place, self.points[0]) < ARRIVED:
            self.points.pop(0)
        return self.points[0]


class BotLink(Link):
    """Drives `model()` towards wherever its plan says, keeping its first heading."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.duty = (0.0, 0.0)  # in the field's frame

    def start(self, devices: Sequence[DeviceSpec], readings: Readings, seed: int) -> None:
        self.heading = self._yaw(readings)
        self.steer_gearing = model().drive.model_dump()["steer_gearing"]
        self.send(readings)

    @staticmethod
    def _yaw(readings: Readings) -> float:
        w, x, y, z = readings.pose[3:]
        return yaw_of((w, x, y, z))

    def send(self, readings: Readings) -> None:
        self.readings = readings

    def receive(self) -> Commands:
        readings = self.readings
        place = (readings.pose[0], readings.pose[1])
        goal = self.plan(readings.time, place) if readings.mode else None
        duties = [0.0] * 2 * len(CORNERS)
        if goal is None:
            self.duty = (0.0, 0.0)
        else:
            wanted = _limited([DUTY_PER_METRE * (goal[i] - place[i]) for i in (0, 1)], TOP_DUTY)
            change = _limited([wanted[i] - self.duty[i] for i in (0, 1)], DUTY_STEP)
            self.duty = (self.duty[0] + change[0], self.duty[1] + change[1])
            duties = self._module_duties(readings)
        return Commands(readings.time, readings.time + PERIOD, duties)

    def _module_duties(self, readings: Readings) -> list[float]:
        yaw = self._yaw(readings)
        forward, left, _ = rotate(
            (math.cos(yaw / 2), 0.0, 0.0, -math.sin(yaw / 2)), (*self.duty, 0.0)
        )
        turn = DUTY_PER_RADIAN * wrap_angle(self.heading - yaw)
        # Each module has its drive's readings, and then its steering's.
        per_module = len(readings.numbers) // len(CORNERS)
        duties: list[float] = []
        for index, (x, y) in enumerate(CORNERS):
            wheel = (forward - turn * y, left + turn * x)
            angle = readings.numbers[index * per_module + per_module // 2] / self.steer_gearing
            error = math.atan2(wheel[1], wheel[0]) - angle if math.hypot(*wheel) > 0.01 else 0.0
            steering = STEERING_DUTY_PER_RADIAN * math.remainder(error, math.pi)
            duties += (math.hypot(*wheel) * math.cos(error), max(-0.4, min(0.4, steering)))
        return duties

    def close(self) -> None:
        """There is no process to end."""


def _limited(vector: Sequence[float], most: float) -> Point:
    factor = most / max(math.hypot(*vector), most)
    return vector[0] * factor, vector[1] * factor
