"""frcsim hil, hil-install and hil-arm"""

from dataclasses import replace
from typing import Annotated, Any

from typer import Option

from frcsim_bridge.hil_wire import STANDARD_PORT
from frcsim_py.cli import options
from frcsim_py.cli.hil_report import Limits, print_report
from frcsim_py.cli.terminal import note, say
from frcsim_py.errors import InputError
from frcsim_py.links.addresses import controller_address

DRIVING, LIMITS = "Drive it from here, while the Driver Station has it enabled", "Fail the run past"
Team = Annotated[int | None, Option(metavar="N", help="Find the controller by its team's number.")]
Host = Annotated[
    str | None, Option(metavar="HOST[:PORT]", help="Find the controller at this address.")
]


def _limit(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel=LIMITS)


def _check_seconds(flag: str, seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds <= options.LONGEST_PERIOD:
        cure = f"Give more than 0 seconds, and at most {options.LONGEST_PERIOD:g}."
        raise options.refuse(flag, seconds, cure)


def hil(
    project: options.Project,
    team: Team = None,
    host: Host = None,
    seconds: Annotated[
        float | None,
        Option(
            metavar="S",
            help="End the run after following the Driver Station for this many seconds.",
            show_default="until Ctrl-C",
        ),
    ] = None,
    wait: Annotated[
        float,
        Option(metavar="S", help="How many seconds to wait for the robot to answer at the start."),
    ] = 30.0,
    model: options.Model = None,
    field: options.Field = None,
    start: options.Start = None,
    origin: options.Origin = None,
    alliance: Annotated[
        str | None,
        Option(
            metavar="blue|red",
            help="The alliance that the simulated robot plays for.",
            show_default="the Driver Station's; blue if the simulator drives",
        ),
    ] = None,
    robot: options.Robots = None,
    disabled: options.Disabled = None,
    put: options.Puts = None,
    seed: options.Seed = 0,
    step: options.Step = 0.005,
    log: options.Log = None,
    record: options.Record = None,
    view: options.View = False,
    as_json: options.Json = False,
    auto: Annotated[
        float | None,
        Option(metavar="SECONDS", help="How long autonomous lasts.", rich_help_panel=DRIVING),
    ] = None,
    teleop: Annotated[
        float | None,
        Option(
            metavar="SECONDS",
            help="How long teleop lasts, after autonomous.",
            rich_help_panel=DRIVING,
        ),
    ] = None,
    whole_match: Annotated[
        bool,
        Option(
            "--match", help="Play the field's whole match, with its pause.", rich_help_panel=DRIVING
        ),
    ] = False,
    auto_name: options.AutoName = None,
    stick: options.Sticks = None,
    button: options.Buttons = None,
    max_round_trip: Annotated[
        float | None,
        _limit("MS", "Fail if over 1% of the round trips to the simulator take longer."),
    ] = None,
    max_loop_time: Annotated[
        float | None, _limit("MS", "Fail if over 1% of the code's loops run for longer.")
    ] = None,
    max_jitter: Annotated[
        float | None,
        _limit("MS", "Fail if over 1% of the code's loops start further from their time."),
    ] = None,
    max_overruns: Annotated[
        int | None,
        _limit("N", "Fail if more than this many of the code's loops outlast their period."),
    ] = None,
    max_lost_frames: Annotated[
        int | None,
        _limit("N", "Fail if more than this many frames are lost, counting both directions."),
    ] = None,
    max_outages: Annotated[
        int | None, _limit("N", "Fail if stale data cuts the motors more than this many times.")
    ] = None,
) -> None:
    """Simulate the robot for code that runs on a real controller, and report on its timing."""
    address = controller_address(team, host, STANDARD_PORT)
    _check_seconds("--seconds", seconds)
    _check_seconds("--wait", wait)
    drives = whole_match or (auto, teleop) != (None, None)
    if drives and seconds is not None:
        cause = "It follows the Driver Station, while --auto, --teleop and --match stand in for it."
        raise InputError("flag.invalid", "--seconds", cause, "Give one or the other.")
    if disabled is not None and not drives:
        cause = "The Driver Station enables the robot, unless the simulator drives it."
        raise InputError("flag.invalid", "--disabled", cause, "Add --auto, --teleop or --match.")
    if (stick or button) and not (teleop or whole_match):
        cause = "The simulator's sticks count only in a teleop period that it drives."
        raise InputError("flag.invalid", "--stick, --button", cause, "Add --teleop SECONDS.")
    limits = Limits(
        max_round_trip, max_loop_time, max_jitter, max_overruns, max_lost_frames, max_outages
    )
    following = (seconds or options.LONGEST_PERIOD, 0.0)
    periods = options.periods(auto, teleop, whole_match) if drives else following

    from frcsim_py.cli.hil_match import Following, OtherAlliance
    from frcsim_py.cli.match import Match
    from frcsim_py.links.networktables import NetworkTablesLink
    from frcsim_py.session.session import Session
    from frcsim_py.session.settings import Settings
    from frcsim_py.session.setup import launch_session

    kind = Match if drives else Following
    match = kind(
        periods, options.joysticks(stick, button), 1.0, log, as_json, auto_name, view, record
    )
    settings = options.settings(
        project, model, field, start, alliance or "blue", seed, step, robot, disabled, put, origin
    )

    def connect(settings: Settings, earlier_runs: int) -> tuple[Session, NetworkTablesLink]:
        link = NetworkTablesLink(
            address.hosts, address.port, drives=drives, patience=wait, earlier_runs=earlier_runs
        )
        session = launch_session(settings, link=link)
        link.on_mode, link.on_news = session.set_mode, note
        return session, link

    session, link = connect(settings, 0)
    consent = ", and for its Driver Station to enable it" if drives else ""
    note(f"Waiting for the robot at {link.place}{consent}.")
    first = match
    if alliance is None and isinstance(match, Following):
        first = replace(match, alliance=link.alliance)
    try:
        report = first.play(session)["bench"]
    except OtherAlliance:
        note("The Driver Station says red, so the simulated robot plays for red.")
        report = match.play(connect(replace(settings, alliance="red"), 1)[0])["bench"]
    if not as_json:
        print_report(report)
    limits.check(report)


def hil_install(project: options.Project) -> None:
    """Copy frcsim's library into a project, so that `robotpy deploy` carries it."""
    from frcsim_py.workflows.hil.installing import copy_library

    say(f"Copied the library to {copy_library(project)}.")
    say("Put these lines at the top of robot.py, deploy, and run `frcsim hil-arm`:\n")
    say("    from frcsim_bridge import hil\n    hil.enable()")


def hil_arm(
    team: Team = None,
    host: Host = None,
    off: Annotated[
        bool, Option("--off", help="Disarm the controller, so that it drives the real robot again.")
    ] = False,
) -> None:
    """Arm a controller for `frcsim hil` until it reboots, and restart its code. It uses SSH."""
    from frcsim_py.workflows.hil.arming import SSH_PORT, set_armed

    place, restarted = set_armed(controller_address(team, host, SSH_PORT), not off)
    state = "disarmed" if off else "armed until it reboots"
    effect = "drive the real motors" if off else "drive no real motor, if it calls hil.enable()"
    if restarted:
        say(f"{place} is {state}. Its code is restarting, and will {effect}.")
    else:
        say(f"{place} is {state}, but its code is still running as it was.")
        say(f"Restart the code from the Driver Station. It will then {effect}.")
