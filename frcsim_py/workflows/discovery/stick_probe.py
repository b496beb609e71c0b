"""Finds a differential or mecanum drive by nudging the sticks to see which motors answer.

The one assumption is the driver's: forward on the stick is forward, and left is left.
"""

import math
import re
from itertools import product

from frcsim_bridge.events import Details
from frcsim_bridge.models.catalog import kind_of
from frcsim_py.workflows.discovery.layout import Axis, Layout, Sensor
from frcsim_py.workflows.discovery.probe import (
    ANSWER_VOLTS,
    PULSES_PER_REV,
    Inputs,
    Objects,
    Probe,
    Stick,
    is_absolute,
)
from frcsim_py.workflows.discovery.sensor_probe import attach_sensors, find_gyro, measure_slopes

_PORTS = (0, 1, 2)
_UP_DOWN = (1, 5, 3)  # left stick, an Xbox's right stick, other pads' right stick or a trigger
_LEFT_RIGHT = (0, 4, 2)
_PUSH = 0.8

# Each motor that answers, and whether its volts fall when the stick goes forward or left.
Answer = dict[str, bool]


class _Nudger:
    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self._answers: dict[tuple[Stick, Stick | None], Answer] = {}

    def answer(self, stick: Stick, throttle: Stick | None = None) -> Answer:
        if (stick, throttle) not in self._answers:
            held = {throttle: -_PUSH / 2} if throttle else {}
            forward, back = (
                self._probe.settle(Inputs({**held, stick: value})).volts
                for value in (-_PUSH, _PUSH)
            )
            self._answers[stick, throttle] = {
                motor: forward[motor] < back[motor]
                for motor in forward
                if abs(forward[motor] - back[motor]) > ANSWER_VOLTS
            }
        return self._answers[stick, throttle]

    def forward(self, stick: Stick) -> Answer:
        """A right trigger is a throttle when the left trigger is its reverse; it counts up."""
        answer = self.answer(stick)
        reverse = {motor: not falls for motor, falls in answer.items()}
        return reverse if stick[1] == 3 and self.answer((stick[0], 2)) == reverse else answer


def _backing(forward: Answer, lateral: Answer) -> frozenset[str] | None:
    """The motors that a leftward stick runs backwards, if that stick splits the drive in two."""
    if lateral.keys() != forward.keys():
        return None
    backing = frozenset(motor for motor in forward if lateral[motor] != forward[motor])
    return backing if 0 < len(backing) < len(forward) else None


def _sides(forward: Answer, groups: dict[str, set[str]]) -> dict[str, Axis]:
    return {
        name: Axis({motor: inverted for motor, inverted in forward.items() if motor in group})
        for name, group in groups.items()
    }


def _name(stick: Stick) -> str:
    return f"{stick[0]}:{stick[1]}"


def _arcade(nudger: _Nudger, throttle: Stick, moving: bool) -> Layout | None:
    forward = nudger.forward(throttle)
    if len(forward) < 2:
        return None
    splits: dict[frozenset[str], Stick] = {}
    for port in sorted(_PORTS, key=lambda port: port != throttle[0]):
        for axis in _LEFT_RIGHT:
            backing = _backing(forward, nudger.answer((port, axis), throttle if moving else None))
            if backing and frozenset(forward) - backing not in splits:
                splits.setdefault(backing, (port, axis))
        if len(splits) >= 2 or (splits and len(forward) % 4):
            break
    if not splits:
        return None
    everything = set(forward)
    source = f"the motors that answer sticks {', '.join(map(_name, [throttle, *splits.values()]))}"
    first, *others = splits
    is_trigger = forward != nudger.answer(throttle)
    ahead, turning = {throttle: 1.0 if is_trigger else -1.0}, [*splits.values()][-1]
    if not others:
        sides = {"left": set(first), "right": everything - first}
        return Layout(
            "differential", source, sides=_sides(forward, sides), forward=ahead, turning=turning
        )
    # Sliding left, a mecanum drive backs its front left and back right wheels.
    sliding, left = first, others[0]
    corners = {
        "front_left": set(left & sliding),
        "front_right": everything - left - sliding,
        "back_left": set(left - sliding),
        "back_right": set(sliding - left),
    }
    return (
        Layout("mecanum", source, sides=_sides(forward, corners), forward=ahead, turning=turning)
        if all(corners.values())
        else None
    )


def _tank(nudger: _Nudger) -> Layout | None:
    for port in _PORTS[:-1]:
        left = nudger.answer((port, 1))
        for stick in ((port, 5), (port, 3), (port + 1, 1)) if left else ():
            right = nudger.answer(stick)
            if len(right) == len(left) and not right.keys() & left.keys():
                source = f"the motors that answer sticks {port}:1 (left) and {_name(stick)} (right)"
                sides = {"left": Axis(left), "right": Axis(right)}
                ahead = {(port, 1): -1.0, stick: -1.0}
                return Layout("differential", source, sides=sides, forward=ahead, turning=stick)
    return None


def _straight(nudger: _Nudger, devices: Details, motors: set[str]) -> Layout | None:
    """No stick steers it, so its sides go by their names. With other motors, it may be a lift."""
    sides = {
        side: {motor for motor in motors if side in devices[motor].get("variable", "").lower()}
        for side in ("left", "right")
    }
    if not sides["left"] or sides["right"] != motors - sides["left"] or not sides["right"]:
        return None
    for throttle in product(_PORTS, _UP_DOWN):
        if (forward := nudger.forward(throttle)).keys() == motors:
            source = f"the motors that answer stick {_name(throttle)}, and their names"
            return Layout(
                "differential", source, sides=_sides(forward, sides), forward={throttle: -1.0}
            )
    return None


def _find_drive(probe: Probe, devices: Details) -> Layout | None:
    nudger = _Nudger(probe)
    # A curvature drive turns only while it moves, so the last try holds the throttle.
    for moving in (False, True):
        for throttle in product(_PORTS, _UP_DOWN):
            if layout := _arcade(nudger, throttle, moving):
                return layout
        if layout := _tank(nudger):
            return layout
    motors = {name for name, role in probe.roles.items() if role == "motor"}
    return _straight(nudger, devices, motors)


def _guess_encoders(probe: Probe, layout: Layout, devices: Details) -> None:
    """With no odometry to watch, an encoder goes by its name or the controller it plugs into."""
    for side, axis in layout.sides.items():
        hosts = {motor.partition(":")[2]: motor for motor in axis.motors if kind_of(motor) != "pwm"}
        for device in (name for name, role in probe.sensors().items() if role == "shaft"):
            details, number = devices[device], device.partition(":")[2]
            name = details.get("variable", "").lower().replace("rear", "back")
            rest = re.sub(f"{side.replace('_', '|')}|encoder|drive|[^a-z]", "", name)
            if (
                "reversed" in details
                and all(word in name for word in side.split("_"))
                and len(rest) < 2
            ):
                per_radian = details["distance_per_pulse"] * PULSES_PER_REV / math.tau
                axis.encoder = Sensor(
                    device, -per_radian if details["reversed"] else per_radian, seen=False
                )
            elif "_" in kind_of(device) and number in hosts and not is_absolute(device):
                axis.encoder = Sensor(
                    device, -1.0 if axis.motors[hosts[number]] else 1.0, seen=False
                )


def probe_sticks(probe: Probe, objects: Objects) -> Layout | None:
    layout = _find_drive(probe, objects.devices)
    if layout is None:
        return None
    inputs = Inputs()
    if not probe.glance(inputs).belief.distances and objects.odometry:
        inputs = Inputs(autonomous=True)  # some programs update their odometry only then
    slopes = measure_slopes(probe, inputs)
    if len(slopes.distances) == len(layout.sides):
        for axis, table in zip(layout.sides.values(), slopes.distances, strict=True):
            attach_sensors(probe, axis, table)
    else:
        _guess_encoders(probe, layout, objects.devices)
    layout.gyro = find_gyro(probe, slopes)
    layout.stated = dict(objects.sizes)
    return layout
