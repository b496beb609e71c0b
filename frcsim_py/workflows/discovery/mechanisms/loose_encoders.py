"""Finds the loops that the code closes itself, by turning each loose encoder while a motor runs.

Where the motor's volts pass through zero is the loop's target. Their slope there gives the way that
the encoder must count for the loop to settle.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

from frcsim_bridge.models.catalog import kind_of, number_of
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.machine import Machine, OwnEncoder, Part
from frcsim_py.workflows.discovery.mechanisms.rehearsal import BY_POSITION, BY_VELOCITY, Rehearsal
from frcsim_py.workflows.discovery.probe import is_absolute

LOOK = 0.08  # s for the code to answer a new angle
POINTS, HALVINGS = 8, 5
MOST_SWEEPS = 3  # for each motor
ANSWER = 0.25  # V
MOTOR_SPEED = 50.0  # rad/s per volt, of most motors
BANDWIDTH = 6.0  # rad/s: a loop at 50 Hz is calm at this
GEARINGS = (5.0, 200.0)


def loose_name(device: str) -> str:
    return f"loose {device}".replace("/", " ")


def _crossings(volts_at: Callable[[float], float], reach: float) -> Iterator[tuple[float, ...]]:
    """For each place where the volts change sign: their jump, its angle and their slope."""
    angles = [reach * (2 * index / POINTS - 1) for index in range(POINTS + 1)]
    coarse = [(angle, volts_at(angle)) for angle in angles]
    answers = [point for point in coarse if abs(point[1]) > ANSWER]
    pairs = [(low, high) for low, high in pairwise(answers) if low[1] * high[1] < 0]
    for low, high in pairs if len(pairs) <= 3 else ():
        points = [low, high]
        for _ in range(HALVINGS):
            angle = (low[0] + high[0]) / 2
            points.append(middle := (angle, volts_at(angle)))
            low, high = (middle, high) if middle[1] * points[0][1] > 0 else (low, middle)
        zero, strongest = (low[0] + high[0]) / 2, max(abs(volts) for _, volts in points)
        slope = max(
            abs(volts / (angle - zero)) for angle, volts in points if abs(volts) >= strongest / 2
        )
        yield abs(high[1] - low[1]), zero, math.copysign(slope, points[1][1])


class Sweeper:
    """Turns each loose encoder through its range, and notes which motor answers to it."""

    def __init__(self) -> None:
        self.found: dict[str, OwnEncoder] = {}  # by the part's name
        self.targets: dict[str, list[float]] = {}
        self._tried: dict[str, list[float]] = {}  # the volts at which each part was

    def _is_worth_trying(self, rehearsal: Rehearsal, part: Part) -> bool:
        motion, tried = rehearsal.motion(part), self._tried.setdefault(part.name, [])
        words = f"{names.JOINT}|{names.HOOD}|{names.TURRET}|{names.CLIMBER}"
        may_be_joint = names.has(words, part.naming.words) or not names.has(
            f"{names.SPINNER}|{names.CONVEYOR}|{names.FLYWHEEL}|{names.INTAKE}", part.naming.words
        )
        if part.encoder or not may_be_joint or motion.control in BY_POSITION + BY_VELOCITY:
            return False
        is_new = all(abs(motion.volts - volts) > 2 * ANSWER for volts in [0.0, *tried])
        if is_worth := is_new and len(tried) < MOST_SWEEPS:
            tried.append(motion.volts)
        return is_worth

    def _sweep(self, rehearsal: Rehearsal, part: Part, sensor: str) -> bool:
        link = rehearsal.robot.mechanisms[loose_name(sensor)]

        def volts_at(angle: float) -> float:
            link.coordinate = angle
            rehearsal.session.advance(LOOK)
            return rehearsal.motion(part).volts

        # An absolute encoder also jumps where it wraps, but there the volts change all at once.
        best = min(_crossings(volts_at, math.pi if is_absolute(sensor) else math.tau), default=None)
        if best is not None:  # Volts that only change with time don't come back.
            _, zero, slope = best
            if not volts_at(zero - 0.3) * slope < 0 < volts_at(zero + 0.3) * slope:
                best = None
        volts_at(0.0)
        if best is None:
            return False
        gearing = min(max(MOTOR_SPEED * abs(slope) / BANDWIDTH, GEARINGS[0]), GEARINGS[1])
        source = "INFERRED: the code's own loop reads it; its gearing is a GUESS"
        self.found.setdefault(
            part.name, OwnEncoder(sensor, -math.copysign(1 / gearing, slope), source)
        )
        self.targets.setdefault(part.name, []).append(zero)
        return True

    def sweep(self, rehearsal: Rehearsal) -> None:
        machine = rehearsal.machine
        for part in machine.parts if machine.loose_sensors else ():
            if self._is_worth_trying(rehearsal, part):
                known = self.found.get(part.name)
                used = [each.device for each in self.found.values()]
                loose = [device for device in machine.loose_sensors if device not in used]
                for device in [known.device] if known else loose:
                    if self._sweep(rehearsal, part, device):
                        break


def connect_by_name(machine: Machine, loose: list[str], directions: dict[str, float]) -> None:
    """For counting encoders that no sweep placed: a flywheel's, or one on a roller's controller.

    `directions` have the sign of the volts that each controller takes for forwards.
    """
    for device in loose:
        if is_absolute(device) or device in machine.devices():
            continue
        naming, host = machine.namings[device], kind_of(device).partition("_")[0]
        for part in machine.parts:
            is_host = kind_of(part.device).startswith(host) and number_of(part.device) == number_of(
                device
            )
            own = set(naming.own.split()) - names.SENSOR_WORDS
            is_named = part.kind == "flywheel" and (
                names.has(names.FLYWHEEL, naming.own) if own else naming.owner == part.naming.owner
            )
            is_joints = names.has(f"{names.JOINT}|{names.HOOD}|{names.TURRET}", naming.own)
            if (
                part.encoder is None
                and not part.is_joint
                and (is_host or (is_named and not is_joints))
            ):
                sign = directions.get(part.device, 1.0) if is_host else part.forwards.value
                part.encoder = OwnEncoder(device, sign, "GUESS: from its name or its port")
                break
