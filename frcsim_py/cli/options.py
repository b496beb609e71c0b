"""The flags that several commands share, and their parsing."""

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from frcsim_bridge.seasons import OriginName, season
from frcsim_py.cli import slips
from frcsim_py.errors import InputError, suggest
from frcsim_py.session import driver_station, entrants
from frcsim_py.session.driver_station import Joystick
from frcsim_py.session.entrants import Entrant

if TYPE_CHECKING:
    from frcsim_py.session.settings import Settings

LONGEST_PERIOD = 86_400.0  # s
LONGEST_WAIT = 3600.0  # s
STEPS = (0.005, 0.004, 0.002, 0.001, 0.0005)  # s: each divides the usual 20 ms loop

Project = Annotated[
    Path, Argument(metavar="PROJECT", help="The folder with robot.py or build.gradle.")
]
Model = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="The file that describes the robot's hardware.",
        show_default="frcsim.toml in PROJECT",
    ),
]
Field = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="The field to play on: rebuilt, reefscape, crates, empty (only walls), open "
        "(endless carpet), or a field file.",
        show_default="that of the code's season",
    ),
]
Start = Annotated[
    str | None,
    Option(
        metavar="X,Y,DEGREES",
        help='Where the robot starts, in metres and degrees, such as "2,4,90". It is measured '
        "from the same origin on both alliances.",
        show_default="where autonomous resets the pose; else 2 m from its wall, facing downfield",
    ),
]
Origin = Annotated[
    str | None,
    Option(
        metavar="corner|center",
        help="Where the field's (0, 0) is, for the code and for every pose given or shown.",
        show_default="the model's, or else that of the robot's WPILib",
    ),
]
Alliance = Annotated[str, Option(metavar="blue|red", help="The alliance that the robot plays for.")]
Seed = Annotated[
    int,
    Option(
        metavar="N",
        min=0,
        max=2**32 - 1,
        help="The seed of everything random. The same seed gives the same run.",
    ),
]
Step = Annotated[
    float,
    Option(
        metavar="SECONDS", help="The length of one step of the physics, from 0.005 down to 0.0005."
    ),
]
Auto = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="How long autonomous lasts.",
        show_default="20, unless --teleop is given",
    ),
]
AutoName = Annotated[
    str | None, Option(metavar="NAME", help="Pick this routine from the code's chooser or OpModes.")
]
Teleop = Annotated[
    float | None, Option(metavar="SECONDS", help="How long teleop lasts, after autonomous.")
]
WholeMatch = Annotated[
    bool, Option("--match", help="Play the field's whole match, with its pause.")
]
Robots = Annotated[
    list[str] | None,
    Option(
        metavar="ALLIANCE:WHAT",
        help="Add a robot, as in red:defender. WHAT is a project's folder, scorer, "
        "scorer:easy, scorer:hard, defender, parked or path. Its start may follow an @, "
        'and then a path\'s points, as in "red:path@14,4,180,13,6". You can give several.',
    ),
]
Sticks = Annotated[
    list[str] | None,
    Option(
        metavar="PORT:AXIS=VALUE",
        help="Hold a controller's axis in teleop: 0:1=-1 pushes the left stick forwards. You "
        "can give several.",
    ),
]
Buttons = Annotated[
    list[str] | None,
    Option(
        metavar="PORT:NUMBER", help="Hold a controller's button in teleop. You can give several."
    ),
]
Disabled = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="How long the robot is disabled before its first period.",
        show_default="the model's, or 0.1",
    ),
]
Puts = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=VALUE",
        help="Set a NetworkTables value before the first period. A name with no leading slash "
        "is on the SmartDashboard. You can give several.",
    ),
]
Speed = Annotated[
    str | None,
    Option(
        metavar="N|max",
        help="How many times faster than real time to play. With max, it plays as fast as it can.",
        show_default="1; max with --json",
    ),
]
Log = Annotated[
    Path | None,
    Option(
        metavar="FILE.wpilog", help="Write the robot's true state to this log, for AdvantageScope."
    ),
]
Record = Annotated[
    Path | None,
    Option(metavar="FILE.frcsim", help="Write a recording to this file, for `frcsim replay`."),
]
Python = Annotated[
    str | None,
    Option(
        metavar="EXE",
        help="Run the robot's code with this Python, or in this virtual environment.",
    ),
]
View = Annotated[bool, Option("--view", help="Watch the run in the browser.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Port = Annotated[
    int,
    Option(
        metavar="N",
        min=1,
        max=65535,
        help="The port at which the simulator listens on this computer.",
    ),
]


def refuse(flag: str, given: object, cure: str) -> InputError:
    """If what was given is a number, or NAME=NUMBER, this names the slip that would explain it."""
    name, _, amount = str(given).rpartition("=")
    key = f"{flag} {name.strip().lower()}" if flag == "--vary" else flag
    cure = f"{slips.question(key, parse_number(amount))} {cure}".lstrip()
    return InputError("flag.invalid", flag, f'Got "{given}".', cure)


def parse_number(text: str) -> float:
    """NaN, which fails every test of range, if it isn't a number."""
    try:
        return float(text)
    except ValueError:
        return math.nan


def _parse_start(text: str) -> tuple[float, float, float]:
    numbers = [parse_number(part) for part in text.split(",")]
    if len(numbers) != 3 or not all(abs(number) < 1e6 for number in numbers):
        raise refuse("--start", text, 'Give X,Y,DEGREES in quotes, such as "2,4,90".')
    return numbers[0], numbers[1], math.radians(numbers[2])


def _parse_entrant(text: str) -> Entrant:
    match = re.fullmatch(r"\s*(blue|red)\s*:\s*(.+?)\s*(?:@([-+\d.,\s]+))?", text, re.IGNORECASE)
    numbers = [parse_number(part) for part in match[3].split(",")] if match and match[3] else []
    if not match or not all(abs(number) < 1e6 for number in numbers):
        raise refuse("--robot", text, 'Write it as red:defender, or as "blue:PROJECT@2,6,0".')
    what = match[2].lower() if match[2].lower() in entrants.BUILT_IN else Path(match[2])
    skill = entrants.USUAL_SKILL
    if skilled := re.fullmatch(r"scorer\s*:\s*(.*)", match[2].lower()):
        what, skill = "scorer", skilled[1]
        if skill not in entrants.SKILL_NAMES:
            raise refuse("--robot", text, suggest(skill, entrants.SKILL_NAMES))
    if isinstance(what, Path) and not what.exists():
        raise refuse(
            "--robot", text, f"There is no such folder. {suggest(match[2], entrants.BUILT_IN)}"
        )
    if not (len(numbers) >= 5 and len(numbers) % 2 if what == "path" else len(numbers) in (0, 3)):
        cure = (
            'After @ give X,Y,DEGREES. For a path, add X,Y of each point: "red:path@14,4,180,13,6".'
        )
        raise refuse("--robot", text, cure)
    start = (numbers[0], numbers[1], math.radians(numbers[2])) if numbers else None
    points = tuple(zip(numbers[3::2], numbers[4::2], strict=True))
    return Entrant(match[1].lower(), what, start, points, skill=skill)


def _parse_put(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if re.match(r"[A-Za-z]:/", name):
        raise refuse("--put", text, "Git Bash took the name for a file. Leave out its first slash.")
    if not equals or not name.strip("/ ") or not text.isprintable():
        raise refuse("--put", text, 'Give NAME=VALUE, as in /auto/index=1 or "Auto Delay=0.5".')
    return name.strip(), value.strip()


def origin_name(text: str | None) -> OriginName | None:
    if text is None:
        return None
    from frcsim_py.field.origin import origin_named  # it is slow to import

    return origin_named(text, "--origin", "flag.invalid")


def settings(
    project: Path,
    model: Path | None,
    field: str | None,
    start: str | None,
    alliance: str,
    seed: int,
    step: float,
    robots: list[str] | None = None,
    disabled: float | None = None,
    puts: list[str] | None = None,
    origin: str | None = None,
) -> "Settings":
    from frcsim_py.session.default_field import default_field
    from frcsim_py.session.settings import Settings

    if alliance.lower() not in ("blue", "red"):
        raise refuse("--alliance", alliance, suggest(alliance, ("blue", "red")))
    if step not in STEPS:
        raise refuse("--step", step, f"Give one of {', '.join(map(str, STEPS))}.")
    if len(robots or ()) >= 2 * entrants.MOST_PER_ALLIANCE:
        raise InputError("limit.robots", "--robot", "A match has six robots.", "Leave some out.")
    if not 0 <= (disabled or 0) <= LONGEST_WAIT:
        raise refuse("--disabled", disabled, f"Give 0 to {LONGEST_WAIT:g} seconds.")
    others = tuple(map(_parse_entrant, robots or ()))
    pose = None if start is None else _parse_start(start)
    starts = [("--start", pose), *(("--robot", other.start) for other in others)]
    doubts = [
        doubt
        for flag, at in starts
        if at
        for doubt in slips.heading_doubts(flag, math.degrees(at[2]))
    ]
    doubts += slips.doubts("--disabled", disabled or 0)
    return Settings(
        project,
        model,
        field or default_field(project, model),
        pose,
        alliance.lower(),
        seed,
        step,
        others,
        disabled,
        tuple(map(_parse_put, puts or ())),
        origin_name(origin),
        doubts=tuple(doubts),
    )


def periods(auto: float | None, teleop: float | None, whole: bool) -> tuple[float, float] | None:
    if whole and (auto, teleop) != (None, None):
        raise InputError(
            "flag.invalid", "--match", "It sets the periods.", "Drop --auto and --teleop."
        )
    if whole:
        return None
    for flag, seconds in (("--auto", auto), ("--teleop", teleop)):
        if not 0 <= (seconds or 0) <= LONGEST_PERIOD:
            raise refuse(flag, seconds, f"Give 0 to {LONGEST_PERIOD:g} seconds.")
    return (20.0, 0.0) if auto is None and teleop is None else (auto or 0.0, teleop or 0.0)


def speed(text: str | None, as_json: bool) -> float:
    text = text or ("max" if as_json else "1")
    factor = math.inf if text.lower() == "max" else parse_number(text.lower().removesuffix("x"))
    if not factor >= 0.001:
        raise refuse("--speed", text, 'Give a number from 0.001 up, or "max".')
    return factor


def joysticks(sticks: list[str] | None, buttons: list[str] | None) -> dict[int, Joystick]:
    held = {port: Joystick() for port in range(driver_station.PORTS)}
    ports = f"a port from 0 to {driver_station.PORTS - 1}"
    for text in sticks or ():
        match = re.fullmatch(r"([0-5]):(\d\d?)=(.+)", text.replace(" ", ""))
        if (
            not match
            or int(match[2]) >= driver_station.AXES
            or not abs(parse_number(match[3])) <= 1
        ):
            cure = f"Give {ports}, an axis from 0 to 11 and a value from -1 to 1, as in 0:1=-0.5."
            raise refuse("--stick", text, cure)
        held[int(match[1])].axes[int(match[2])] = float(match[3])
    for text in buttons or ():
        match = re.fullmatch(r"([0-5]):(\d\d?)", text.replace(" ", ""))
        if not match or int(match[2]) > driver_station.BUTTONS:
            raise refuse(
                "--button", text, f"Give {ports} and a button as the code numbers it, as in 0:1."
            )
        held[int(match[1])].buttons.add(int(match[2]))
    return held


def check_buttons(held: dict[int, Joystick]) -> None:
    """Refuse a button that this Python's season of WPILib doesn't have."""
    station = driver_station.DriverStation("blue")
    station.season = season
    station.from_codes_numbers(held, "--button")
