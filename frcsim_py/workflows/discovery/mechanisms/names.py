"""A device's name, from the attributes, classes and labels of the code that made it."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from frcsim_bridge.events import Details
from frcsim_bridge.models.catalog import kind_of

LONGEST = 40
# Words that say what a thing is made of, not what it is for.
FILLER = re.compile(
    r"[a-z]|\d+|self|motors?|ctrl|control(ler|s)?|sub(sys(tem)?)?s?|system|component|module|io|real"
    r"|sim|base|config|can|id|talon(fxs?|srx)?|fxs?|srx|spark(max|flex)?|max|flex|victor|spx|rev"
    r"|kraken|falcon|neo|wpi|pwm|wrapper(ed)?|wrapped|lead(er)?|master|main|my|robot"
    r"|(robot)?container|motorcontrollers?|core"
    r"|device|hardware|hw|init|inst(ance)?|py|the|digital|input"
)


WRAPPERS = re.compile(r"wrap|spark|talon|kraken|button|(module|sensor|encoder)$")
SENSOR_WORDS = {"sensor", "encoder", "duty", "cycle", "dutycycle"}


class Naming(NamedTuple):
    name: str
    own: str  # the words for the device itself
    owner: str  # and those for what it belongs to
    line: str  # where the code names it

    @property
    def words(self) -> str:
        return f"{self.own} {self.owner}"


def split(text: str) -> list[str]:
    """ "m_shooterFeedMotor2" gives m, shooter, feed, motor and 2."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", text)]


def _telling(*texts: str) -> list[str]:
    words = (word for text in texts for word in split(text))
    return list(dict.fromkeys(word for word in words if not FILLER.fullmatch(word)))


def _wrappers(kind: str, owners: list[dict[str, str]], uses: Counter[tuple[str, ...]]) -> int:
    """A line that makes several devices can't tell them apart, nor can code for any motor."""
    nameless = []  # such as a function that makes any motor, if its caller says more
    for depth, owner in enumerate(owners):
        is_shared = uses[(kind, *(each["line"] for each in owners[: depth + 1]))] > 1
        is_general = WRAPPERS.search(" ".join(split(owner["class"])))
        is_named = set(_telling(owner["variable"])) - SENSOR_WORDS
        if not is_shared and (is_named or not is_general):
            if _telling(owner["variable"], owner["class"]):
                return depth
            nameless.append(depth)
    return next(iter(nameless), 0)


def _naming(device: str, details: dict[str, Any], uses: Counter[tuple[str, ...]]) -> Naming:
    line = details.get("line", "")
    plain = {"line": line, "variable": details.get("variable", ""), "class": "", "label": ""}
    owners: list[dict[str, str]] = details.get("owners") or [plain]
    start = _wrappers(kind_of(device), owners, uses)
    first, outer = owners[start], owners[start + 1 :]
    labels = _telling(*(each["label"] for each in owners[: start + 1]))
    # A method that makes a motor and returns it leaves the naming to its caller.
    callers = [each["variable"] for each in outer[:1] if each["class"] == first["class"]]
    own = _telling(first["variable"]) or labels or _telling(*callers)
    owner = (
        _telling(first["class"])
        or _telling(*(each["variable"] for each in outer[:1] if not callers))
        or _telling(PurePosixPath(first["line"].partition(":")[0]).stem)
    )
    # "shooter" and "feed" make "shooter feed", but "intake" and "intake arm" make "intake arm".
    words = own if set(own) & set(owner) else [*owner, *own]
    held_as = _telling(*(each["variable"] for each in outer[:1]))
    # A class that is made twice, such as a left and a right Shooter, still says what each is.
    inner = _telling(*(each["class"] for each in owners[:start] if has(JOBS, each["class"])))
    around = dict.fromkeys([*owner, *labels, *held_as, *inner])
    if not has(JOBS, " ".join(words)):
        words = [*inner, *words]
    return Naming(" ".join(words)[:LONGEST].strip(), " ".join(own), " ".join(around), first["line"])


def name_devices(devices: Details) -> dict[str, Naming]:
    # By kind, since a controller and the sensors that are plugged into it come from one line.
    uses = Counter(
        (kind_of(device), *(owner["line"] for owner in details["owners"][: depth + 1]))
        for device, details in devices.items()
        for depth in range(len(details.get("owners", ())))
    )
    return {device: _naming(device, details, uses) for device, details in devices.items()}


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats."""
    wanted = [name or "motor" for name in names]
    counts, seen = Counter([*wanted, "chassis"]), Counter[str]()
    unique = []
    for name in wanted:
        seen[name] += 1
        unique.append(name if counts[name] == 1 else f"{name} {seen[name]}")
    return unique


def has(pattern: str, text: str) -> bool:
    """Whether a word of the text begins with one of the pattern's alternatives."""
    return bool(re.search(rf"\b({pattern})", " ".join(split(text))))


INTAKE = "intak|collect|pickup|pick up|ingest|acquir|gather|harvest"
FLYWHEEL = "fly|shoot|launch|cannon|outtake"
FEEDER = "feed|kick|inject|index|spindex|transfer|load|uptake|tunnel|tower|trigger|gate"
CONVEYOR = "hopper|convey|belt|agitat|floor|serial|magazine|storage|funnel|elevator|accel|ramp"
SPINNER = f"roll|wheel|fly|spin|{FEEDER}|convey|belt|agitat|accel"
HOOD = "hood|pitch|elevation"
TURRET = "turret|yaw|azimuth|swivel"
CLIMBER = "climb|hook|winch|hang"
GRIPPER = "grip|grab|claw|hand|effector|manip|outtak|scor|shoot|launch|eject|dispens"
ELEVATOR = "elev(?!ation)|lift"
IDLE = "none|nothing|no auto|test|sys ?id|tun(e|ing)|calib|charac|wait|example|debug"
JOINT = r"arm\b|pivot|wrist|deploy|exten|tilt|angle|lift|rack|slide|slap|flip|up ?down|hinge|rotat"
SHOOTING = r"shoot|shot|launch|fire|score|feed|index|kick"
UNDOING = r"rever|eject|outtak|unjam|unclog|spit|purge|expel|vomit|dump|back ?driv|agitat|stop"
JOBS = f"{INTAKE}|{FLYWHEEL}|{FEEDER}|{HOOD}|{TURRET}|{CLIMBER}"
HOMING = "hom(e|ing)|zero|calibrat"
