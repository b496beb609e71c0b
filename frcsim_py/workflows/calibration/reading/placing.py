"""Which of the model's gearboxes a log's motor belongs to: by its CAN id, or else by its name."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence

from frcsim_py.robot.devices import DeviceName
from frcsim_py.workflows.calibration.reading.gearboxes import DRIVE, STEERING, Gearbox
from frcsim_py.workflows.calibration.reading.motors import FILLERS, Motor
from frcsim_py.workflows.calibration.reading.units import words_of

STEERING_WORDS = {"turn", "turning", "steer", "steering", "azimuth", "angle"}
DRIVING_WORDS = {"drive", "driving", "drivetrain", "drivebase", "chassis", "swerve", "module"}
DRIVING_WORDS |= {"modules", "mod", "wheel", "wheels", "tank", "translation"}
NOT_WHEELS = {
    "gyro",
    "yaw",
    "pitch",
    "roll",
    "heading",
    "pose",
    "vision",
    "camera",
    "accelerometer",
}
NOT_WHEELS |= {"shooter", "intake", "arm", "elevator", "climber", "turret", "odometry", "average"}
SIDES = {"left", "right", "front", "back", "rear", "fl", "fr", "bl", "br", "rl", "rr"}
SIDES |= {"lf", "rf", "lb", "rb", "lr"}
# Within "Shooter/", these are other mechanisms than the shooter, unless they are of its type.
OTHER_MECHANISMS = {
    **dict.fromkeys(("pivot", "wrist", "hood", "arm", "deploy"), ("arm", "wrist")),
    **dict.fromkeys(("feeder", "indexer", "kicker", "roller", "rollers"), ("roller",)),
    "turret": ("turret",),
}

Parts = Mapping[str, Sequence[Gearbox]]


def part_named_by(words: Sequence[str], parts: Parts) -> str | None:
    """The mechanism whose name is among the words, or else the drive or the steering."""
    runs = {"".join(words[a:b]) for a, b in itertools.combinations(range(len(words) + 1), 2)}
    named = {}
    for name, (first, *_) in parts.items():
        own = [word for word in words_of(name) if word not in FILLERS]
        others = [OTHER_MECHANISMS[w] for w in words if w in OTHER_MECHANISMS and w not in own]
        is_other = any(first.type not in types for types in others)
        if first.type not in (DRIVE, STEERING) and "".join(own) in runs and not is_other:
            named[name] = len("".join(own))
    if named:
        return max(named, key=lambda name: named[name])
    known = set(words)
    is_wheel = DRIVING_WORDS & known or (known & SIDES and known <= SIDES | STEERING_WORDS)
    if not is_wheel or known & (NOT_WHEELS | OTHER_MECHANISMS.keys()):
        return None
    part = STEERING if STEERING_WORDS & known else DRIVE
    return part if part in parts else None


def _corner(words: Sequence[str]) -> tuple[int, int]:
    """How far forwards and to the left the words put a motor: 1, −1, or 0 if they don't say."""
    ahead = left = 0
    for word in (word for word in words if word in SIDES):
        if len(word) == 2:
            end, side = list(word if word[1] in "lr" and word != "lr" else word[::-1])
            ahead, left = 1 if end == "f" else -1, 1 if side == "l" else -1
        elif word in ("left", "right"):
            left = 1 if word == "left" else -1
        else:
            ahead = 1 if word == "front" else -1
    return ahead, left


def number_of(motor: Motor) -> tuple[tuple[str, ...], int] | None:
    """For one of a numbered set: the words that the set shares, and its own number."""
    digits = [word for word in motor.words if word.isdecimal() and len(word) < 4]
    shared = tuple(word for word in motor.words if word not in digits)
    return (shared, int(digits[-1])) if digits else None


def places_of(motor: Motor, peers: Sequence[Motor], boxes: Sequence[Gearbox]) -> list[Gearbox]:
    """Numbered wheels are in the model's order. A motor with no place stands for all of them."""
    ahead, left = _corner(motor.words)
    if len(boxes) > 1 and not ahead and not left and (own := number_of(motor)):
        numbers = sorted({n[1] for n in map(number_of, peers) if n and n[0] == own[0]})
        if len(numbers) == len(boxes):
            return [boxes[numbers.index(own[1])]]
    return [box for box in boxes if box.place[0] * ahead >= 0 and box.place[1] * left >= 0]


def _is_device(motor: Motor, name: DeviceName) -> bool:
    """Raw frames don't say whether a SPARK is a MAX or a Flex."""
    kind, number = motor.device or ("", -1)
    return number == name.number and name.kind.startswith("spark" if "spark" in kind else kind)


def is_encoder_of(motor: Motor, box: Gearbox) -> bool:
    encoders = (box.shaft.encoder, box.shaft.absolute_encoder)
    return any(
        _is_device(motor, each.device) and motor.sensor in each.device.kind
        for each in encoders
        if each and (motor.sensor or each.device.kind == "cancoder")
    )


def place_motors(
    motors: Sequence[Motor], parts: Parts
) -> tuple[dict[Gearbox, list[Motor]], list[Motor]]:
    """The motors and sensors of each gearbox, and those that belong to none."""
    boxes = [box for own in parts.values() for box in own]
    placed: dict[Gearbox, list[Motor]] = {box: [] for box in boxes}
    by_part: dict[str | None, list[Motor]] = {}
    devices = [(entry.device, box) for box in boxes for entry in box.shaft.motors]
    # Ids repeat from one CAN bus to another, and a .hoot is of one bus: that with most matches.
    buses = Counter(name.bus for name, _ in devices if any(_is_device(m, name) for m in motors))
    devices.sort(key=lambda each: -buses[each[0].bus])
    for motor in motors:
        if motor.device is None:
            by_part.setdefault(part_named_by(motor.words, parts), []).append(motor)
            continue
        own = [box for name, box in devices if _is_device(motor, name)]
        own = own or [box for box in boxes if is_encoder_of(motor, box)]
        (placed[own[0]] if own else by_part.setdefault(None, [])).append(motor)
    for part, peers in by_part.items():
        for motor in peers:
            for box in places_of(motor, peers, parts[part]) if part else ():
                placed[box].append(motor)
    return placed, by_part.get(None, [])
