"""frcsim practice"""

import contextlib
import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from frcsim_py.cli import halsim, options
from frcsim_py.cli.terminal import note, say
from frcsim_py.errors import InputError
from frcsim_py.session.entrants import MOST_PER_ALLIANCE, Entrant

if TYPE_CHECKING:
    from frcsim_py.links.link import Link
    from frcsim_py.session.settings import Settings
    from frcsim_py.view.server import Server
    from frcsim_py.workflows.practice.lineup import Lineup

Projects = Annotated[
    list[Path],
    Argument(
        metavar="PROJECT", help="The robot project of each driver. They go to blue and red in turn."
    ),
]
Port = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=65535,
        help="Port for the browser page.",
        show_default="5880, or any free one",
    ),
]
NoBrowser = Annotated[
    bool, Option("--no-browser", help="Print the page's address, and don't open a browser.")
]
Lan = Annotated[
    bool,
    Option(
        "--lan",
        help="Let other computers on the network watch, or drive with the links that are printed.",
    ),
]
RealStation = Annotated[
    bool,
    Option("--driver-station", help="Drive the first robot from FRC's Driver Station program."),
]
HistoryFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="The file in which the results of your matches are kept.",
        show_default="in your user folder",
    ),
]


def _print_links(server: "Server", lineup: "Lineup") -> None:
    for number, seat in enumerate(lineup.seats):
        say(f"Drive {seat.project} at {server.link(number)}")
        if server.access.lan:
            say(f"  or from another computer at {server.link(number, remote=True)}")
    if server.access.lan or len(lineup.seats) > 1:
        say(f"Watch at {server.link(remote=server.access.lan)}")
    note("Ctrl-C ends it.")


def serve_practice(
    settings: "Settings",
    python: str | None = None,
    port: int | None = None,
    browser: bool = True,
    lan: bool = False,
    driver_station: bool = False,
    kept_in: Path | None = None,
    with_match: bool = False,
    link: "Link | None" = None,
    may_save: bool = True,
) -> None:
    from frcsim_py.session.real_station import RealStation
    from frcsim_py.view.browser import open_page
    from frcsim_py.view.server import Server
    from frcsim_py.workflows.practice.history import History
    from frcsim_py.workflows.practice.lineup import Lineup
    from frcsim_py.workflows.practice.practice import Practice

    def on_ready() -> None:
        _print_links(server, lineup)
        if browser and not open_page(server.link(0)):
            note("No browser was found, so open the link yourself.")

    history = History(kept_in, settings.field)
    with contextlib.ExitStack() as resources, contextlib.suppress(KeyboardInterrupt):
        lineup = Lineup(settings, python, link)
        server = Server(port, len(lineup.seats), lan)
        resources.callback(server.close)
        if driver_station:
            lineup.seats[0].real = resources.enter_context(contextlib.closing(RealStation()))
        practice = Practice(lineup, server, history, note)
        practice.match_is_due, practice.may_save = with_match, may_save
        practice.run(on_ready)


def practice(
    projects: Projects,
    model: options.Model = None,
    field: options.Field = None,
    start: options.Start = None,
    origin: options.Origin = None,
    alliance: options.Alliance = "blue",
    robot: options.Robots = None,
    disabled: options.Disabled = None,
    put: options.Puts = None,
    seed: options.Seed = 0,
    step: options.Step = 0.005,
    python: options.Python = None,
    port: Port = None,
    no_browser: NoBrowser = False,
    lan: Lan = False,
    driver_station: RealStation = False,
    history: HistoryFile = None,
    link: halsim.Link = None,
    link_port: halsim.Port = halsim.PORT,
    wait: halsim.Wait = halsim.WAIT,
    tables_port: halsim.TablesPort = halsim.TABLES_PORT,
) -> None:
    """Drive a project's real code in the browser, with a gamepad or the keyboard."""
    from frcsim_py.field.frame import other_alliance

    settings = options.settings(
        projects[0], model, field, start, alliance, seed, step, robot, disabled, put, origin
    )
    if len(projects) + len(settings.others) > 2 * MOST_PER_ALLIANCE:
        raise InputError("limit.robots", "PROJECT", "A match has six robots.", "Leave some out.")
    sides = (other_alliance(settings.alliance), settings.alliance)
    drivers = [Entrant(sides[index % 2], each) for index, each in enumerate(projects[1:])]
    settings = dataclasses.replace(settings, others=(*drivers, *settings.others))
    with contextlib.ExitStack() as resources:
        socket = None
        if halsim.is_chosen(link, projects[0]):
            socket = halsim.open_link(link_port, wait, tables_port)
            resources.callback(socket.close)
            note(socket.invitation)
        serve_practice(
            settings, python, port, not no_browser, lan, driver_station, history, link=socket
        )
