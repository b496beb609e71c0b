"""frcsim serve"""

from typing import Annotated

from typer import Option

from frcsim_bridge import shell
from frcsim_bridge.wire import DEFAULT_PORT
from frcsim_py.cli import halsim, options
from frcsim_py.cli.terminal import note
from frcsim_py.errors import InputError

Port = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=65535,
        help="The port at which the simulator listens on this computer.",
        show_default=f"{DEFAULT_PORT}, or {halsim.PORT} for halsim-ws",
    ),
]


def serve(
    project: options.Project,
    link: halsim.Link = None,
    port: Port = None,
    model: options.Model = None,
    field: options.Field = None,
    start: options.Start = None,
    origin: options.Origin = None,
    alliance: options.Alliance = "blue",
    auto: options.Auto = None,
    auto_name: options.AutoName = None,
    teleop: options.Teleop = None,
    whole_match: options.WholeMatch = False,
    robot: options.Robots = None,
    stick: options.Sticks = None,
    button: options.Buttons = None,
    speed: options.Speed = None,
    disabled: options.Disabled = None,
    put: options.Puts = None,
    seed: options.Seed = 0,
    step: options.Step = 0.005,
    log: options.Log = None,
    record: options.Record = None,
    as_json: options.Json = False,
    wait: halsim.Wait = halsim.WAIT,
    tables_port: halsim.TablesPort = halsim.TABLES_PORT,
) -> None:
    """Run the simulator alone. It waits for a robot program, then plays as `run` does."""
    from frcsim_py.cli.match import Match
    from frcsim_py.links.zeromq import ZeroMQLink
    from frcsim_py.session.setup import launch_session

    by_halsim = halsim.is_chosen(link, project, can_start=False)
    if by_halsim and options.speed(speed, as_json=False) != 1:
        cause = "Over halsim-ws the code follows the wall clock."
        raise InputError("flag.invalid", "--speed", cause, "Leave it out.")
    joysticks, pace = options.joysticks(stick, button), options.speed(speed, as_json)
    match = Match(
        options.periods(auto, teleop, whole_match),
        joysticks,
        pace,
        log,
        as_json,
        auto_name,
        record=record,
    )
    settings = options.settings(
        project, model, field, start, alliance, seed, step, robot, disabled, put, origin
    )
    if by_halsim:
        socket = halsim.open_link(port or halsim.PORT, wait, tables_port, "--port")
        session = launch_session(settings, link=socket)
        note(socket.invitation)
    else:
        port = port or DEFAULT_PORT
        session = launch_session(settings, link=ZeroMQLink(port))
        attach = shell.frcsim("attach", project, "--port", port)
        note(f"Waiting for the robot. Start it with: {attach}")
    match.play(session)
