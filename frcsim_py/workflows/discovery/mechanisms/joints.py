"""Tells joints from rollers, and gives each its gearing, stops, encoder and switches."""

import math
from collections.abc import Iterator
from itertools import groupby

from frcsim_bridge.models.catalog import sibling
from frcsim_bridge.settings import CodeSettings
from frcsim_py.notation.usual import INCH
from frcsim_py.workflows.discovery.dimensions import Value, guess
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.machine import (
    DRUM_RADIUS,
    USUAL_GEARING,
    Kind,
    Machine,
    Part,
)
from frcsim_py.workflows.discovery.mechanisms.names import has
from frcsim_py.workflows.discovery.mechanisms.rehearsal import (
    BY_POSITION,
    BY_VELOCITY,
    LEAST_SPEED,
    Attempt,
    Frame,
    Motion,
)
from frcsim_py.workflows.discovery.probe import is_absolute
from frcsim_py.world.geometry import wrap_angle

# rad of the output shaft from end to end: the least, the usual and the most
SWEEPS = {
    "hood": (0.1, 0.45, 1.3),
    "arm": (0.3, 1.75, 5.0),
    "turret": (1.0, 5.0, 13.0),
    "climber": (4.0, 0.3 / DRUM_RADIUS, 0.8 / DRUM_RADIUS),
    "elevator": (0.4 / DRUM_RADIUS, 1.3 / DRUM_RADIUS, 2.2 / DRUM_RADIUS),
}
# How many of each unit make one turn of the output shaft.
TURN_UNITS = {"turns": 1.0, "degrees": 360.0, "radians": math.tau}
LENGTH_UNITS = {"metres": math.tau * DRUM_RADIUS, "inches": math.tau * DRUM_RADIUS / INCH}
MARGIN = 0.15  # of the travel, past the furthest place that the code asks for
LIMIT_MARGIN = 0.02  # past a soft limit
HOMING_VOLTS = (0.25, 5.0)
LONG_PUSH = 2.0  # s: no arm takes this long to cross its range
NEAREST = 0.05  # rad of a rotor: a place within it is the start, but for rounding or a tremor
FURTHEST = 5000.0  # rad of a rotor: a limit beyond it is no limit


def _motions(part: Part, attempts: list[Attempt]) -> Iterator[Motion]:
    return (frame.motions[part.name] for attempt in attempts for frame in attempt.frames)


def _kind(part: Part, settings: CodeSettings, attempts: list[Attempt]) -> Kind:
    own, words = part.naming.own, part.naming.words
    asked = {(each.control, each.setpoint) for each in _motions(part, attempts)}
    is_placed = any(control in BY_POSITION for control, _ in asked)
    is_spun = any(control in BY_VELOCITY and setpoint for control, setpoint in asked)
    is_bounded = is_placed or "soft_low" in settings or "soft_high" in settings
    joint = f"{names.JOINT}|{names.HOOD}|{names.CLIMBER}"
    spinner = f"{names.SPINNER}|{names.FLYWHEEL}|{names.CONVEYOR}"
    is_turning = is_placed and has(f"{names.TURRET}|{names.HOOD}", words)
    if has(names.SPINNER, own) and not (is_turning or (is_bounded and has(joint, own))):
        return "roller"
    if is_spun and not has(f"{joint}|{names.TURRET}", part.naming.name):
        return "roller"  # A class for any motor may offer a position loop that it never needs.
    is_named = has(joint, own) or (has(f"{joint}|{names.TURRET}", words) and not has(spinner, own))
    is_geared_down = part.encoder is not None and abs(part.encoder.per_rotor) < 1
    if not (is_bounded or ((is_named or is_geared_down) and not is_spun)):
        return "roller"
    for text in (own, words):
        if has(names.CLIMBER, text):
            return "climber"
        if has(names.HOOD, text):
            return "hood"
        if has(names.TURRET, text):
            return "hood" if has("tilt", own) else "turret"
    if has(names.FLYWHEEL, words) and not has(f"{names.INTAKE}|{names.FEEDER}", words):
        return "turret" if has("rotat|turn", own) else "hood"
    return "arm"


def _kind_on_a_placer(part: Part, settings: CodeSettings, attempts: list[Attempt]) -> Kind:
    """A gripper's roller often belongs to a class that is named for the joints that carry it."""
    own, gripping = part.naming.own, f"{names.INTAKE}|{names.GRIPPER}"
    is_placed = any(each.control in BY_POSITION for each in _motions(part, attempts))
    is_joint = is_placed or part.encoder or "soft_high" in settings or has(names.JOINT, own)
    if has(gripping, own) and not is_joint:
        return "roller"
    others = f"{names.SPINNER}|{names.CLIMBER}|{gripping}|arm|pivot|wrist"
    if has(names.ELEVATOR, part.naming.words) and not has(others, own):
        return "elevator"
    return "arm" if part.kind in ("hood", "turret") else part.kind


def _homes(part: Part, attempts: list[Attempt]) -> int:
    """The code homes a joint by driving it one way until it stalls, which a free one never does.

    It does so unasked, on a command of that name, or as a routine begins. There an intake may
    just be dropping, so it counts only if it is gentle and steady, and is no arm.
    """
    for attempt in attempts:
        frames = attempt.frames[5:20] if attempt.kind == "routine" else attempt.settled
        motions = [frame.motions[part.name] for frame in frames]
        volts = [each.volts if each.control not in BY_POSITION else 0.0 for each in motions] or [0]
        low, high = min(volts), max(volts)
        if low * high <= 0 or min(abs(low), abs(high)) < HOMING_VOLTS[0]:
            continue
        is_gentle = max(-low, high) < HOMING_VOLTS[1]
        if attempt.kind == "routine":
            is_homing = is_gentle and high - low < 0.1 and part.kind != "arm"
        else:
            is_homing = attempt.kind == "idle" or (is_gentle and has(names.HOMING, attempt.words))
        if is_homing and abs(motions[-1].speed) > LEAST_SPEED:
            return int(math.copysign(1, low))
    return 0


def _first_push(part: Part, attempts: list[Attempt]) -> float:
    """The volts with which a routine, or a command of a telling name, moves it from its start."""
    outwards = [
        attempt
        for attempt in reversed(attempts)
        if attempt.kind == "routine" or has("deploy|exten|raise", attempt.words)
    ]
    return next((each.volts for each in _motions(part, outwards) if abs(each.volts) > 1), 0.0)


def _pushes_to_a_stop(part: Part, attempts: list[Attempt]) -> int:
    """The way that a routine first moves it, if it ever drives it on as if against a stop."""

    def way(frame: Frame) -> int:
        motion = frame.motions[part.name]
        return 0 if motion.control in BY_POSITION else motion.direction

    for attempt in attempts:
        pushes = [(sign, list(run)) for sign, run in groupby(attempt.frames, way) if sign]
        if attempt.kind == "routine" and any(
            run[-1].time - run[0].time > LONG_PUSH for _, run in pushes
        ):
            return pushes[0][0]
    return 0


def _stated_gearing(part: Part, settings: CodeSettings, travel: float) -> Value | None:
    """A conversion factor gives turns, degrees or radians: whichever makes a likely travel."""
    per_turn = abs(settings.get("position_scale", 0.0)) * math.tau
    if part.encoder is not None:
        per_turn *= abs(part.encoder.per_rotor)
    least, usual, most = SWEEPS[part.kind]
    if per_turn == 0 or math.isclose(per_turn, 1, rel_tol=1e-4):
        return None
    likely = [
        (abs(math.log(travel * per_turn / turn / usual)), turn / per_turn, unit)
        for unit, turn in (LENGTH_UNITS if part.kind == "elevator" else TURN_UNITS).items()
        if turn / per_turn >= 2 and least <= travel * per_turn / turn <= most
    ]
    if not likely:
        return None
    _, gearing, unit = min(likely)
    if part.encoder is not None and "rotor_to_sensor" not in part.details:
        return guess(gearing, "a typical arm")
    return Value(gearing, f"the controller's conversion factor, taken to give {unit}")


def _set_reading_at_boot(part: Part, places: list[float], zero: float | None) -> None:
    """An absolute encoder can boot anywhere: at the code's zero if that is in reach, or an end."""
    assert part.encoder is not None
    if is_absolute(part.encoder.device) and places:
        start = places[0] if zero is None else min(max(zero, min(places)), max(places))
        part.encoder.at_boot = start


def _places(part: Part, settings: CodeSettings, attempts: list[Attempt]) -> tuple[list[float], ...]:
    """Its soft limits, and the places that the code sends it to."""
    scale, offset = settings.get("position_scale"), settings.get("position_offset", 0.0)
    is_onboard = part.encoder is None or part.encoder.device == part.details.get("sensor")
    limits, targets = [], sorted(part.targets)
    if scale and is_onboard:
        asked = {each.setpoint for each in _motions(part, attempts) if each.control in BY_POSITION}
        targets = [(setpoint - offset) / scale for setpoint in sorted(asked)]
        ends = (settings.get("soft_low"), settings.get("soft_high"))
        limits = [(end - offset) / scale for end in ends if end is not None]
    if encoder := part.encoder:
        if not is_onboard and is_absolute(encoder.device):
            targets = [targets[0] + wrap_angle(each - targets[0]) for each in targets]
        _set_reading_at_boot(
            part, limits or targets, -offset / scale if scale and is_onboard else None
        )
        limits, targets = (
            [(each - encoder.at_boot) / encoder.per_rotor for each in places]
            for places in (limits, targets)
        )
    return tuple(
        [each * (abs(each) > NEAREST) for each in places if abs(each) < FURTHEST]
        for places in (limits, targets)
    )


def _set_stops(part: Part, limits: list[float], targets: list[float], wraps: bool) -> None:
    has_limits = len(limits) == 2
    places = [0.0, *limits, *([] if has_limits else targets)]
    low, high = min(places), max(places)
    margin = (high - low) * (LIMIT_MARGIN if has_limits else MARGIN)
    usual = SWEEPS[part.kind][1] * part.gearing.value
    part.stops = None
    part.stops_source = (
        "the soft limits, and a little more"
        if has_limits
        else "GUESS: a little past the places that the code asks for"
    )
    if part.homes:
        travel = high - low + margin or usual
        part.stops = (-travel, 0.0) if part.homes > 0 else (0.0, travel)
        part.stops_source = "GUESS: it starts at the stop that the code homes it against"
    elif high > low and not wraps and (has_limits or part.kind != "turret"):
        # One that only ever moves one way from its start rests on a stop there.
        rests = part.encoder is None or not is_absolute(part.encoder.device)
        part.stops = (
            low - margin * (low < 0 or not rests),
            high + margin * (high > 0 or not rests),
        )
    elif part.pushed:
        part.stops = (0.0, usual) if part.pushed > 0 else (-usual, 0.0)
        part.stops_source = "GUESS: the code drives it against its stops"
    elif part.slides:
        part.stops = (0.0, usual) if part.forwards.value > 0 else (-usual, 0.0)
        part.stops_source = "GUESS"


def _shape(part: Part, settings: CodeSettings, attempts: list[Attempt]) -> None:
    limits, targets = _places(part, settings, attempts)
    part.homes = part.homes or (0 if part.encoder else _homes(part, attempts))
    if part.kind == "arm" and part.encoder is None:
        part.pushed = part.pushed or _pushes_to_a_stop(part, attempts)
    places = [0.0, *limits, *([] if len(limits) == 2 else targets)]
    travel, usual = max(places) - min(places), SWEEPS[part.kind][1]
    is_onboard = part.encoder is None or part.encoder.device == part.details.get("sensor")
    if stated := travel and is_onboard and _stated_gearing(part, settings, travel):
        part.gearing = stated
    elif part.encoder is not None and (part.kind != "hood" or not travel):
        is_stated = "rotor_to_sensor" in part.details
        source = "the controller's configuration" if is_stated else "GUESS"
        part.gearing = Value(1 / abs(part.encoder.per_rotor), source)
    elif travel:
        part.gearing = guess(min(max(travel / usual, 1), 2000), "for a usual travel")
    else:
        part.gearing = guess(USUAL_GEARING, "a typical one")
    furthest = max(places, key=abs) or part.pushed or _first_push(part, attempts)
    furthest = furthest or settings.get("direction", 1)
    away = -part.homes or math.copysign(1, furthest)
    if part.kind == "turret":
        part.forwards = Value(settings.get("direction", 1), "UNVERIFIED: the code's own forwards")
    elif part.slides:
        part.forwards = guess(away, "it starts at the bottom")
    else:
        part.forwards = guess(-away, "it starts at the top")
    _set_stops(part, limits, targets, bool(settings.get("wrap")))
    part.start = math.pi / 2 if part.kind == "arm" else 0.0


def _assume_stops(part: Part) -> None:
    """The code drives it until a switch closes, so it must have ends."""
    if part.stops is None and part.kind != "turret":
        travel = -part.forwards.value * SWEEPS[part.kind][1] * part.gearing.value
        part.stops, part.stops_source = (min(travel, 0.0), max(travel, 0.0)), "GUESS"


def _attach_sparks_switches(part: Part, direction: float) -> None:
    """`direction` is the sign of the volts that its controller takes for forwards."""
    for end, is_closed in part.details.get("limit_switches", {}).items():
        _assume_stops(part)
        if part.stops is not None:
            device = sibling(part.device, f"spark_{end}_limit")
            part.switches.append((device, part.stops[(end == "forward") == (direction > 0)]))
            part.normally_closed |= {device} if is_closed else set()


def _attach_switches(
    machine: Machine, settings: dict[str, CodeSettings], inputs: list[str]
) -> None:
    joints = [part for part in machine.parts if part.is_joint and not part.servo]
    for part in joints:
        part.switches = []
        _attach_sparks_switches(part, settings.get(part.device, {}).get("direction", 1.0))
    for device in inputs:
        naming = machine.namings[device]
        if not has("limit|switch|home|zero|hall|magnet", naming.own):
            continue
        words = set(naming.words.split())
        shared = [(len(words & set(part.naming.words.split())), part) for part in joints]
        if not shared:
            return
        count, part = max(shared, key=lambda each: each[0])
        if count:
            _assume_stops(part)
        if count and part.stops is not None:
            near, far = sorted(part.stops, key=abs)
            is_far = has("exten|deploy|out|max|forward|fwd", naming.own) or has(
                "top|up|high" if part.kind != "arm" else "bottom|down|low", naming.own
            )
            taken = [place for _, place in part.switches]
            if (place := far if is_far or near in taken else near) not in taken:
                part.switches.append((device, place))


def find_joints(
    machine: Machine,
    settings: dict[str, CodeSettings],
    attempts: list[Attempt],
    inputs: list[str],
    has_elevators: bool = False,
) -> None:
    """`settings` are the controllers' at boot, on the free machine. `inputs` are spare switches.

    `has_elevators` is for a game in which that word means a lift, and not a belt for balls.
    """
    has_hood = any(part.servo or has(names.HOOD, part.naming.own) for part in machine.parts)
    for part in machine.parts:
        if not part.servo:
            own = settings.get(part.device, {})
            part.kind = _kind(part, own, attempts)
            if part.kind == "hood" and has_hood and not has(names.HOOD, part.naming.words):
                part.kind = "turret"  # the launcher's other joint
            if has_elevators:
                part.kind = _kind_on_a_placer(part, own, attempts)
            if part.is_joint:
                _shape(part, own, attempts)
    _attach_switches(machine, settings, inputs)
