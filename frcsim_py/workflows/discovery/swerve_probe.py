"""Finds a swerve drive: which motors and sensors belong to which module, and their signs.

The probe answers the code's own call to its kinematics with module states of our choosing,
so that one module at a time is asked to reverse or to steer.
"""

import math
from dataclasses import replace
from typing import Any

from frcsim_py.robot.driven_joints import corner_name
from frcsim_py.workflows.discovery.layout import Axis, Layout, Module, Sensor
from frcsim_py.workflows.discovery.probe import (
    ANSWER_VOLTS,
    Inputs,
    Objects,
    Probe,
    Stick,
    is_absolute,
)
from frcsim_py.workflows.discovery.sensor_probe import (
    Slopes,
    allow_for_blending,
    allow_for_slow_pulses,
    attach_sensors,
    find_gyro,
    measure_slopes,
)
from frcsim_py.world.geometry import wrap_angle

_SPEED = 1.5  # m/s
_ASKED = 0.1  # m/s or rad/s: less than this is no request to move
_STEER = math.radians(30)  # small enough that no program reverses the wheel instead
# Held throughout, because many programs skip their kinematics while the sticks are centred.
DRIVING = Inputs({(0, 1): -0.6, (1, 1): -0.6})


def _asking(speeds: list[float], angles: list[float]) -> Inputs:
    return replace(DRIVING, modules=list(zip(speeds, angles, strict=True)))


def read_phoenix_swerve(described: dict[str, Any]) -> Layout:
    """Phoenix's SwerveDrivetrain is given every constant, so nothing needs a nudge."""
    layout = Layout("swerve", "the constants given to SwerveDrivetrain")
    for module in described["modules"]:
        drive = Axis({module["drive"]: module["drive_inverted"]})
        drive.rotor_slope = module["wheel_diameter"] / 2 / module["gearing"]
        steer = Axis({module["steer"]: module["steer_inverted"]})
        slope = -1.0 if module["encoder_inverted"] else 1.0
        # It reads slope × raw + offset, which is zero with the wheel straight.
        if module["encoder"]:
            steer.encoder = Sensor(
                module["encoder"], slope, wrap_angle(-slope * module["encoder_offset"])
            )
        layout.modules.append(Module((module["x"], module["y"]), drive, steer))
    first = described["modules"][0]
    layout.stated = {
        name: first[name] for name in ("wheel_diameter", "gearing", "steer_gearing", "coupling")
    }
    layout.gyro = Sensor(described["gyro"], 1.0)
    return layout


def _find_motors(probe: Probe, straight: list[float]) -> list[Axis] | str:
    """The drive axes, then the steering axes; or why they can't be told apart."""
    count = len(straight)
    speeds, angles = [_SPEED] * count, [angle + _STEER for angle in straight]
    usual = probe.settle(_asking(speeds, angles)).volts
    trials = [_asking([*speeds[:i], -_SPEED, *speeds[i + 1 :]], angles) for i in range(count)]
    trials += [
        _asking(speeds, [*angles[:i], straight[i] - _STEER, *angles[i + 1 :]]) for i in range(count)
    ]
    results = [probe.settle(trial).volts for trial in trials]
    axes = [Axis({}) for _ in trials]
    both = []  # the modules with a motor that both of their trials reverse
    for motor, volts in usual.items():
        # A motor belongs to the one trial that reverses it.
        reversing = [
            index
            for index, result in enumerate(results)
            if result[motor] * volts < 0 and abs(result[motor] - volts) > ANSWER_VOLTS / 2
        ]
        if len(reversing) == 1:
            axes[reversing[0]].motors[motor] = volts < 0
        elif len(reversing) == 2 and reversing[1] == reversing[0] + count:
            both.append(reversing[0])
    if any(not axes[index].motors for index in both):
        # Only a module that is about a quarter turn from its target reverses for so small a turn.
        return (
            "a small turn of a module reversed its wheel, so the angle that the code steers by is"
            " not the one that it gives its odometry: one of them may have the wrong sign or offset"
        )
    return axes


def _steer_gearing(probe: Probe, steer: Axis, straight: list[float]) -> float | None:
    """The gearing of a loop on the rotor, from how far that turns before the motor stops."""
    motor, inverted = next(iter(steer.motors.items()))
    if motor not in probe.sensors():
        return None
    sign = -1 if inverted else 1
    inputs = _asking([_SPEED] * len(straight), [angle + _STEER for angle in straight])

    def overshoots(gearing: float) -> bool:
        with probe.turned(motor, sign * gearing * _STEER):
            return sign * probe.settle(inputs).volts[motor] < 0

    high = next((gearing for gearing in (6.0, 18.0, 54.0, 162.0) if overshoots(gearing)), None)
    if high is None:
        return None
    low = high / 3
    for _ in range(9):
        middle = (low + high) / 2
        low, high = (low, middle) if overshoots(middle) else (middle, high)
    return (low + high) / 2


def _steers_by(probe: Probe, straight: list[float], steer: Axis, table: dict[str, float]) -> bool:
    """Whether the first module's motor reverses once its angle, of these slopes, has overshot."""
    if not table or not steer.motors:
        return False
    sensor, motor = max(table, key=lambda name: abs(table[name])), next(iter(steer.motors))
    inputs = _asking([_SPEED] * len(straight), [angle + _STEER for angle in straight])
    before = probe.settle(inputs).volts[motor]
    with probe.turned(sensor, 1.5 * _STEER / table[sensor]):
        return before * probe.settle(inputs).volts[motor] < 0


def _negated(slopes: Slopes) -> Slopes:
    angles = [{name: -slope for name, slope in table.items()} for table in slopes.angles]
    return replace(slopes, angles=angles)


def _mirror(probe: Probe, layout: Layout) -> None:
    """From the frame that the code steers in to that of its odometry, which is its mirror image.

    Either axis of the kinematics may be the mirrored one, so the turning stick decides.
    """
    turn = _turning_stick(probe)
    sign = -1 if turn is not None and turn[1] > 0 else 1
    layout.is_mirrored = True
    for module in layout.modules:
        module.position = (sign * module.position[0], -sign * module.position[1])
        steer = module.steer
        steer.motors = {motor: not inverted for motor, inverted in steer.motors.items()}
        if steer.encoder:
            steer.encoder.slope *= -1


def probe_swerve(probe: Probe, objects: Objects) -> Layout | str:
    """The layout, or why there is none."""
    positions = [(x, y) for x, y in objects.module_positions]
    count = len(positions)
    rolling = _asking([_SPEED] * count, [0.0] * count)
    straight = list(probe.settle(rolling).belief.angles)
    slopes = measure_slopes(probe, rolling)
    if len(straight) != count:
        return (
            "the code has swerve kinematics, but hands its module angles to no odometry class"
            " and never to SwerveModuleState.optimize"
        )
    axes, is_negated = _find_motors(probe, straight), False
    if isinstance(axes, str) or not _steers_by(probe, straight, axes[count], slopes.angles[0]):
        opposite, negated = [-angle for angle in straight], _negated(slopes)
        other = _find_motors(probe, opposite)
        if not isinstance(other, str) and _steers_by(
            probe, opposite, other[count], negated.angles[0]
        ):
            axes, straight, slopes, is_negated = other, opposite, negated, True
    if isinstance(axes, str):
        return axes
    if objects.odometry and not slopes.distances:  # some programs update it only in autonomous
        in_auto = measure_slopes(probe, Inputs(autonomous=True))
        slopes = replace(
            slopes, distances=in_auto.distances, heading=in_auto.heading or slopes.heading
        )
    layout = Layout(
        "swerve", "the motors and sensors that answer for each module of the kinematics"
    )
    is_blended = False
    for index, position in enumerate(positions):
        drive, steer = axes[index], axes[count + index]
        for axis, job in ((drive, "drive"), (steer, "steer")):
            if not axis.motors:
                return (
                    f"no motor answered when the {corner_name(position)} module was asked to {job}"
                )
        attach_sensors(probe, steer, slopes.angles[index])
        if steer.encoder and is_absolute(steer.encoder.device):
            is_blended |= allow_for_blending(steer, slopes.angles[index])
            allow_for_slow_pulses(steer.encoder)
            steer.encoder.offset = wrap_angle(-straight[index] / steer.encoder.slope)
        if len(slopes.distances) == count:
            # A distance that follows the steering is the code allowing for the module's coupling.
            table = slopes.distances[index]
            steering = {*steer.motors, steer.encoder and steer.encoder.device}
            own = {name: table[name] for name in table if name not in steering}
            attach_sensors(probe, drive, own)
        layout.modules.append(Module(position, drive, steer))
    first = layout.modules[0].steer
    gearing = (
        1 / abs(first.rotor_slope)
        if first.rotor_slope
        else objects.devices[next(iter(first.motors))].get("rotor_to_sensor")
        or (None if is_blended else _steer_gearing(probe, first, straight))
    )
    if gearing:
        layout.stated["steer_gearing"] = gearing
    layout.gyro = gyro = find_gyro(probe, slopes)
    if is_negated and gyro and gyro.slope * slopes.field_heading.get(gyro.device, 0.0) < 0:
        _mirror(probe, layout)
    else:
        layout.negates_odometry = is_negated
    return layout


def believed_angles(probe: Probe, count: int) -> list[float]:
    return list(probe.settle(_asking([_SPEED] * count, [0.0] * count)).belief.angles)


def seeding_angles(devices: list[str]) -> dict[str, float]:
    """A different raw angle for each encoder, so that its reading can be recognised."""
    return {device: (index + 1) / (len(devices) + 1) for index, device in enumerate(devices)}


def attach_seeding_encoders(
    layout: Layout, raw: dict[str, float], from_zero: list[float], from_raw: list[float]
) -> None:
    """Many programs read an absolute encoder only at boot, to set the steering rotor's count.

    Two boots show it: one with every encoder at zero, and one with them at `raw`.
    """
    for module, zero, moved in zip(layout.modules, from_zero, from_raw, strict=False):
        change = wrap_angle(moved - zero)
        for device, angle in raw.items():
            if module.steer.encoder is None and abs(abs(change) - angle) < 0.01:
                slope = math.copysign(1, change)
                module.steer.encoder = Sensor(device, slope, wrap_angle(-zero * slope))


def _speeds_asked(probe: Probe, stick: Stick) -> list[float]:
    """What pushing a stick forwards or left adds to the speeds, by the code's own kinematics."""
    pushed, pulled = (probe.settle(Inputs({stick: push})).belief.speeds for push in (-0.7, 0.7))
    return [a - b for a, b in zip(pushed, pulled, strict=False)] or [0.0] * 3


def driving_port(probe: Probe) -> int | None:
    ports = (port for port in (0, 1, 2) if max(map(abs, _speeds_asked(probe, (port, 1)))) > _ASKED)
    return next(ports, None)


def _turning_stick(probe: Probe, port: int = 0) -> tuple[Stick, float] | None:
    """It comes with the turn that it asks for when pushed left."""
    turns = ((x, _speeds_asked(probe, x)[2]) for x in ((port, 4), (port, 2), (port + 1, 0)))
    return next((turn for turn in turns if abs(turn[1]) > _ASKED), None)


def note_sticks(probe: Probe, layout: Layout, port: int) -> None:
    """Which sticks drive it, and what they do the wrong way round."""
    layout.forward, turn = {(port, 1): -1.0}, _turning_stick(probe, port)
    layout.turning = turn and turn[0]
    if layout.is_mirrored:
        return
    if max(_speeds_asked(probe, (port, 1))[:2]) < -_ASKED:
        layout.reversed_sticks.append(f"pushing stick {port}:1 forwards drives backwards")
    if turn is not None and turn[1] < 0:
        layout.reversed_sticks.append(f"pushing stick {turn[0][0]}:{turn[0][1]} left turns right")
