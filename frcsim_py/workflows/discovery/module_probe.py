"""Finds a swerve drive from the sticks alone, for code that does its own arithmetic.

With a stick held, each steering sensor is turned until its motor stops pushing. That is the angle
that the code wants. The one assumption is the driver's: forward is forward, and left is left.
"""

import math
from statistics import median
from typing import NamedTuple

from frcsim_py.robot.driven_joints import Point
from frcsim_py.workflows.discovery.dimensions import Evidence, Value, guess
from frcsim_py.workflows.discovery.layout import Axis, Layout, Module, Sensor
from frcsim_py.workflows.discovery.probe import (
    ANSWER_VOLTS,
    Inputs,
    Objects,
    Probe,
    Stick,
    is_absolute,
)
from frcsim_py.world.geometry import wrap_angle

MODULES = 4
_PUSH, _GENTLE, _TWIST = 0.65, 0.45, 0.45
_FIRST_STEP, _GROWTH = 0.15, 1.5  # rad: a search's steps grow, since the gearing is unknown
_FURTHEST = {"shaft": 1.2 * math.tau, "motor": 60 * math.tau}  # rad
_TRIES = {"shaft": (2.1, -2.1, 4.2), "motor": (2.1, -25.0, 100.0)}  # rad
_HALVINGS = 8
_GYRO_TURN = 0.3  # rad


class _Rest(NamedTuple):
    angles: list[float]  # of the sensors, raw
    volts: dict[str, float]  # with the modules there
    jumps: list[float]  # V across each one's last bracket; infinite if it never reversed


class _Steering:
    def __init__(self, probe: Probe, motors: list[str], sensors: list[str]) -> None:
        self._probe, self.motors, self.sensors = probe, motors, sensors
        self.pushes = [1.0] * len(motors)  # the sign of the volts that make each sensor count up

    def _volts(self, inputs: Inputs, angles: list[float]) -> list[float]:
        for sensor, angle in zip(self.sensors, angles, strict=True):
            self._probe.set_angle(sensor, angle)
        volts = self._probe.glance(inputs).volts
        return [volts[motor] * push for motor, push in zip(self.motors, self.pushes, strict=True)]

    def rest(self, inputs: Inputs, start: list[float]) -> _Rest:
        """Turns each sensor the way that its motor pushes, until that reverses."""
        self._volts(inputs, start)
        self._probe.settle(inputs)
        first = self._volts(inputs, start)
        # For each module: an angle and its volts before the reversal, and the same after it.
        before = list(zip(start, first, strict=True))
        after: dict[int, tuple[float, float]] = {i: x for i, x in enumerate(before) if not x[1]}

        def attempt(angles: list[float]) -> None:
            for index, point in enumerate(zip(angles, self._volts(inputs, angles), strict=True)):
                if point[1] * first[index] > 0:
                    before[index] = point
                else:
                    after[index] = point

        def middles() -> list[float]:
            return [(each[0] + after.get(i, each)[0]) / 2 for i, each in enumerate(before)]

        reach, furthest = _FIRST_STEP, _FURTHEST[self._probe.roles[self.sensors[0]]]
        while len(after) < len(start) and reach < _GROWTH * furthest:
            attempt(
                [
                    middle if index in after else start[index] + math.copysign(reach, first[index])
                    for index, middle in enumerate(middles())
                ]
            )
            reach *= _GROWTH
        for _ in range(_HALVINGS):
            attempt(middles())
        jumps = [abs(after[i][1] - x[1]) if i in after else math.inf for i, x in enumerate(before)]
        self._volts(inputs, angles := middles())
        return _Rest(angles, self._probe.settle(inputs).volts, jumps)

    def find_pushes(self, inputs: Inputs) -> None:
        """Volts pass smoothly through zero at the target, and jump where the error wraps round."""
        if self.sensors == self.motors:
            return
        zeros = [0.0] * len(self.motors)
        up = self.rest(inputs, zeros).jumps
        self.pushes = [-1.0] * len(zeros)
        down = self.rest(inputs, zeros).jumps
        self.pushes = [1.0 if a <= b else -1.0 for a, b in zip(up, down, strict=True)]


def _sticks(port: int, ahead: float, left: float, twist: Stick | None = None) -> Inputs:
    return Inputs({(port, 1): -ahead, (port, 0): -left} | ({twist: -_TWIST} if twist else {}))


def _motors(probe: Probe, port: int) -> tuple[list[str], list[str]]:
    """A wheel's motor minds how far the stick is pushed, and a steering motor only which way."""
    ahead, less_ahead, left, less_left, between = (
        probe.settle(_sticks(port, *push)).volts
        for push in ((_PUSH, 0), (_GENTLE, 0), (0, _PUSH), (0, _GENTLE), (_PUSH, _PUSH))
    )
    wheels = [
        motor
        for motor in ahead
        if any(
            abs(more[motor]) > max(1.15 * abs(less[motor]), abs(less[motor]) + ANSWER_VOLTS / 2)
            for more, less in ((ahead, less_ahead), (left, less_left))
        )
    ]
    return wheels, [
        motor
        for motor in ahead
        if motor not in wheels
        and any(abs(each[motor] - ahead[motor]) > ANSWER_VOLTS for each in (left, between))
    ]


def _sensors(probe: Probe, motors: list[str], inputs: Inputs) -> list[str] | None:
    """The sensor that each steering motor answers to: an encoder, or else its own rotor."""
    found: dict[str, str] = {}
    shafts = [name for name, role in probe.sensors().items() if role == "shaft"]
    for sensor in [*shafts, *(motor for motor in motors if motor in probe.sensors())]:
        if sensor in found or len(found) == len(motors):
            continue
        before = probe.settle(inputs).volts
        for turn in _TRIES[probe.roles[sensor]]:
            with probe.turned(sensor, turn):
                after = probe.glance(inputs).volts
            if moved := [each for each in motors if abs(after[each] - before[each]) > ANSWER_VOLTS]:
                found.setdefault(max(moved, key=lambda x: abs(after[x] - before[x])), sensor)
                break
    return [found[motor] for motor in motors] if len(found) == len(motors) else None


def _twisting_stick(probe: Probe, port: int, wheels: list[str]) -> Stick | None:
    for stick in ((port, 4), (port, 2), (port + 1, 0), (port, 3), (port, 5)):
        idle, volts = (probe.settle(Inputs({stick: push})).volts for push in (0.0, -0.9))
        if sum(abs(volts[motor] - idle[motor]) > ANSWER_VOLTS / 2 for motor in wheels) >= 2:
            return stick
    return None


def _faster_half(wheels: list[str], volts: dict[str, float]) -> list[str]:
    return sorted(wheels, key=lambda motor: abs(volts[motor]))[MODULES // 2 :]


def _spacing(objects: Objects, name: str) -> Value:
    if name in objects.sizes:
        return Value(objects.sizes[name], "the code's four corners")
    return next(iter(Evidence(objects.constants, []).spacings(name)), guess(0.56, "a usual frame"))


def _steer_axis(motor: str, sensor: str, push: float, slope: float, ahead: float) -> Axis:
    """`slope` is the module's turn for each of the sensor's, which reads `ahead` when straight."""
    axis = Axis({motor: push * slope < 0})
    if sensor == motor:
        axis.rotor_slope = abs(slope)
    elif is_absolute(sensor):
        is_direct = abs(abs(slope) - 1) < 0.1
        slope = math.copysign(1, slope) if is_direct else slope
        axis.encoder = Sensor(sensor, slope, wrap_angle(ahead))
    else:
        axis.encoder = Sensor(sensor, slope)
    if sensor == motor or not is_absolute(sensor):
        axis.start = wrap_angle(-ahead * slope)
    return axis


def _layout(
    probe: Probe, objects: Objects, port: int, wheels: list[str], steering: _Steering
) -> Layout | str:
    if (twist := _twisting_stick(probe, port, wheels)) is None:
        return "no stick turns it"
    steering.find_pushes(_sticks(port, _PUSH, 0.6 * _PUSH))
    ahead = steering.rest(_sticks(port, _PUSH, 0), [0.0] * MODULES)
    ahead_turning = steering.rest(_sticks(port, _PUSH, 0, twist), ahead.angles)
    gyro, yawed = next((name for name, role in probe.roles.items() if role == "gyro"), ""), ahead
    if gyro:
        with probe.turned(gyro, _GYRO_TURN):
            yawed = steering.rest(_sticks(port, _PUSH, 0), ahead.angles)
    # By way of the diagonal, so that no module reverses its wheel instead of turning.
    between = steering.rest(_sticks(port, _PUSH, _PUSH), ahead.angles)
    left = steering.rest(_sticks(port, 0, _PUSH), between.angles)
    left_turning = steering.rest(_sticks(port, 0, _PUSH, twist), left.angles)
    quarters = [b - a for a, b in zip(ahead.angles, left.angles, strict=True)]
    if math.inf in ahead.jumps + left.jumps or min(map(abs, quarters)) < _FIRST_STEP:
        return "a steering motor never stops pushing, however far its sensor is turned"
    slopes = [math.pi / 2 / quarter for quarter in quarters]

    def turns(old: _Rest, new: _Rest) -> list[float]:
        return [s * (b - a) for s, a, b in zip(slopes, old.angles, new.angles, strict=True)]

    # Turning left adds (−ωy, ωx) to the velocity of the module at (x, y).
    steered = list(zip(turns(ahead, ahead_turning), turns(left, left_turning), strict=True))
    on_the_right = _faster_half(wheels, ahead_turning.volts)
    in_front = _faster_half(wheels, left_turning.volts)
    driven = {(motor in in_front, motor not in on_the_right): motor for motor in wheels}
    corners = [(x > 0, y > 0) for x, y in steered]
    if len(driven) < MODULES or len(set(corners)) < MODULES:
        return "its modules don't turn as four corners would"
    source = (
        f"the motors and sensors that answer sticks {port}:1, {port}:0 and {twist[0]}:{twist[1]}"
    )
    length, width = _spacing(objects, "wheelbase"), _spacing(objects, "track_width")
    layout = Layout("swerve", source, position_source=min(length.source, width.source))
    layout.forward, layout.turning = {(port, 1): -1.0}, twist
    for index in sorted(range(MODULES), key=lambda index: corners[index], reverse=True):
        (is_front, is_left), wheel = corners[index], driven[corners[index]]
        position: Point = (length.value * (is_front - 0.5), width.value * (is_left - 0.5))
        steer = _steer_axis(
            steering.motors[index],
            steering.sensors[index],
            steering.pushes[index],
            slopes[index],
            ahead.angles[index],
        )
        layout.modules.append(Module(position, Axis({wheel: ahead.volts[wheel] < 0}), steer))
    if steering.sensors == steering.motors:
        layout.stated["steer_gearing"] = 1 / median(map(abs, slopes))
    if abs(turned := median(turns(ahead, yawed))) > _GYRO_TURN / 2:  # it is field-relative
        layout.gyro = Sensor(gyro, -turned / _GYRO_TURN)
    return layout


def probe_modules(probe: Probe, objects: Objects) -> Layout | str | None:
    """The layout, or why there is none. None if the sticks don't steer modules at all."""
    if sum(role == "motor" for role in probe.roles.values()) < 2 * MODULES:
        return None
    for port in (0, 1):
        wheels, steers = _motors(probe, port)
        # With no wheels it may need a trigger held, but on port 1 it is rather the operator's.
        if len(steers) < MODULES - 1 or (port and not wheels):
            continue
        found: Layout | str = f"it has {len(wheels)} wheels and {len(steers)} steering motors"
        if len(wheels) == len(steers) == MODULES:
            found = "a steering motor answers to no sensor"
            if sensors := _sensors(probe, steers, _sticks(port, _PUSH, _PUSH)):
                found = _layout(probe, objects, port, wheels, _Steering(probe, steers, sensors))
                for sensor in sensors:
                    probe.set_angle(sensor, 0.0)
        return f"it steers like a swerve, but {found}" if isinstance(found, str) else found
    return None
