"""From a project and some settings to a session that is ready to boot."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from frcsim_py.links.link import Link
from frcsim_py.programs.launch import start_program
from frcsim_py.programs.process import RUNS, Launch, Printer
from frcsim_py.session.settings import Settings

if TYPE_CHECKING:
    from frcsim_py.session.session import Session


def _to_stderr(line: str) -> None:
    sys.stderr.write(line + "\n")  # in one write, since two threads call this


def _labelled(printer: Printer, label: str) -> Printer:
    return lambda line: printer(f"[{label}] {line}")


def launch_session(
    settings: Settings,
    python: str | None = None,
    output: Printer = _to_stderr,
    errors: Printer = _to_stderr,
    link: Link | None = None,
    any_port: bool = False,
    keep: str | None = RUNS,
) -> "Session":
    """A session with each project's robot running in a process of its own.

    With `link`, the first robot comes by that instead. The session closes all the links, and so
    does a failure here. With `any_port`, no robot serves NetworkTables where dashboards look.
    `keep` is the folder under each project's .frcsim for what its code writes, or None for none.
    """
    programs = [(settings.project, output, errors)] if link is None else []
    for other in settings.others:
        if isinstance(other.program, Path):
            label = f"{other.alliance} {other.program.absolute().name}"
            programs.append((other.program, _labelled(output, label), _labelled(errors, label)))
    links: list[Link] = [] if link is None else [link]
    with contextlib.ExitStack() as on_failure:
        if link is not None:
            on_failure.callback(link.close)
        for project, prints, complains in programs:
            is_first = not links and not any_port
            launch = Launch(project, python, prints, complains, settings.seed, is_first, keep)
            links.append(start_program(launch))
            on_failure.callback(links[-1].close)
        # This takes most of a second to load, which the robots' processes spend starting.
        from frcsim_py.session.building import build_session

        session = build_session(settings, links)
        on_failure.pop_all()
    return session
