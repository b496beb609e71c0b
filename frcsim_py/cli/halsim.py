"""The flags for a Java or C++ program, which connects through WPILib's halsim_ws extension."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from frcsim_bridge.hil_wire import STANDARD_PORT
from frcsim_py.cli import options
from frcsim_py.errors import InputError, suggest
from frcsim_py.programs.projects import is_gradle_project, is_java

if TYPE_CHECKING:
    from frcsim_py.links.halsim_ws import HalsimLink

LINKS = ("zeromq", "halsim-ws")
PORT, TABLES_PORT = 3300, STANDARD_PORT  # WPILib's defaults
WAIT, LONGEST_WAIT = 1.0, 600.0  # s
PANEL = "Over halsim-ws"

Link = Annotated[
    str | None,
    Option(
        metavar="zeromq|halsim-ws",
        help="How the robot's code connects to the simulator.",
        show_default="halsim-ws for C++, and for Java in serve",
    ),
]
Port = Annotated[
    int,
    Option(
        metavar="N",
        min=1,
        max=65535,
        help="The port that a halsim-ws program connects to, as in its HALSIMWS_PORT.",
        rich_help_panel=PANEL,
    ),
]
TablesPort = Annotated[
    int,
    Option(
        metavar="N",
        min=0,
        max=65535,
        help="The port at which a halsim-ws program serves NetworkTables. Give 0 to do without.",
        rich_help_panel=PANEL,
    ),
]
Wait = Annotated[
    float,
    Option(
        metavar="SECONDS",
        help="How long a halsim-ws program may go on booting after it makes its last device.",
        rich_help_panel=PANEL,
    ),
]


def is_chosen(link: str | None, project: Path, can_start: bool = True) -> bool:
    """`can_start` is whether the command can start the robot's program itself."""
    if link is None:
        return is_gradle_project(project) and not (can_start and is_java(project))
    if (name := link.lower().replace("_", "-")) not in LINKS:
        raise options.refuse("--link", link, suggest(link, LINKS))
    return name == "halsim-ws"


def open_link(
    port: int, wait: float, tables_port: int = 0, flag: str = "--link-port"
) -> "HalsimLink":
    """`flag` is the one that gave the port."""
    from frcsim_py.links.halsim_ws import HalsimLink

    if not 0 <= wait <= LONGEST_WAIT:
        cure = f"Give 0 to {LONGEST_WAIT:g} seconds."
        raise options.refuse("--wait", wait, cure)
    try:
        return HalsimLink(port, wait, tables_port)
    except InputError as error:
        cure = f"End the other simulator, or change both {flag} and HALSIMWS_PORT."
        raise InputError(error.code, flag, error.cause, cure) from None
