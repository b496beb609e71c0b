"""frcsim init"""

import contextlib
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from frcsim_bridge import shell
from frcsim_py import files
from frcsim_py.cli import halsim, options
from frcsim_py.cli.terminal import note, say
from frcsim_py.errors import InputError

if TYPE_CHECKING:
    from frcsim_py.workflows.discovery.jobs import Written
    from frcsim_py.workflows.discovery.layout import Layout

Output = Annotated[
    Path | None,
    Option(metavar="FILE", help="Where to write the model.", show_default="frcsim.toml in PROJECT"),
]


Test = Annotated[
    bool,
    Option(
        "--test",
        help="Write a starter test. If the project has a model already, write only the test.",
    ),
]
Merge = Annotated[
    bool,
    Option("--merge", help="Merge the findings into the model that you have, and keep your edits."),
]


def _write_test(project: Path, layout: "Layout | None") -> None:
    from frcsim_py.workflows.testing.starter import write_starter

    axes = {axis: push for (_, axis), push in layout.held.sticks.items()} if layout else {}
    buttons = [layout.held_button] if layout and layout.held_button is not None else []
    path = write_starter(project, axes, buttons)
    # A bare `pytest` would also take a team's command named like swerve_test.py for a test.
    say(f"Wrote a starter test. Run it with: {shell.python_module('pytest', path)}")


def _probe(
    project: Path, path: Path, python: str | None, socket: tuple[int, float] | None
) -> "Written":
    """`socket` is the port and the wait for a program that comes by halsim_ws."""
    from frcsim_py.workflows.discovery.jobs import write_model

    with contextlib.ExitStack() as resources:
        link = None
        if socket is not None:
            link = resources.enter_context(contextlib.closing(halsim.open_link(*socket)))
        written = write_model(project, path, python, note, link)
    for finding in written.findings:
        note(f"warning: {finding}")
    return written


def _compare(path: Path, own: str, draft: str, is_merging: bool) -> None:
    from frcsim_py.notation.toml_text import difference
    from frcsim_py.workflows.editing import merge

    last = merge.recall(path)
    merged = merge.merge(last, own, draft, path)
    if merged.text != own:
        say(difference(path, own, merged.text, "merged"))
    for line in merged.kept:
        say(f"Kept {line}")
    if last is None and merged.kept:
        say("Nothing here says what init last wrote, so all of the file counts as your edits.")
        say("For init's own version, add --output with another name.")
    if merged.text == own:
        say(f"There is nothing to merge into {path}.")
    elif is_merging:
        copy = files.rewrite_text(path, own, merged.text)
        say(f"Merged into {path}. The file as it was is {copy}.")
    else:
        say(f"{path} was left as it is. To make these changes, add --merge.")
    if is_merging:
        merge.remember(path, merged.record)


def _probe_again(
    project: Path, path: Path, python: str | None, socket: tuple[int, float] | None, merge: bool
) -> "Written":
    """Show how a new draft differs from the model at `path`, and merge it if asked to."""
    from frcsim_py.workflows.assets.finding import add_asset
    from frcsim_py.workflows.editing.trying import build

    build(own := files.read_text(path, files.MOST_TOML_BYTES), path)
    if merge:
        files.check_writable(path)
    with tempfile.TemporaryDirectory() as folder:
        written = _probe(project, Path(folder, path.name), python, socket)
    _compare(path, own, add_asset(written.text, project, path, note), merge)
    return written


def _print_survey(path: Path, written: "Written") -> None:
    layout = written.survey.layout
    body = written.text.partition("format =")[2]
    drive = f"a {layout.type} drive" if layout else "no drive"
    say(f"Wrote {path}: {drive}, and {written.machine.summary()}.")
    if written.machine.proof:
        say(written.machine.proof)
    say(f"It marks {body.count('GUESS')} guesses and {body.count('UNVERIFIED')} unverified signs.")
    if routines := written.survey.routines:
        names = ", ".join(f'"{routine.name}"' for routine in routines)
        say(f"Its code has no chooser. For --auto-name, its routines are {names}.")
    if sparks := written.survey.duty_feedforward:
        say(
            f"The kV of {', '.join(sparks)} suits REV's firmware 25, so the model assumes that. "
            "On firmware 26 the real motors run slow: see duty_feedforward in the file."
        )
    if written.survey.routine_advice:
        say(written.survey.routine_advice)
    if layout and layout.held_flag:
        say(f"Its code drives only while a control is held, as with {layout.held_flag} for run.")


def init(
    project: options.Project,
    output: Output = None,
    python: options.Python = None,
    test: Test = False,
    merge: Merge = False,
    link: halsim.Link = None,
    link_port: halsim.Port = halsim.PORT,
    wait: halsim.Wait = halsim.WAIT,
) -> None:
    """Write a project's frcsim.toml, by probing its running code.

    If there is a model already, this shows what has changed, and only --merge changes it.
    """
    from frcsim_py.workflows.assets.finding import add_asset
    from frcsim_py.workflows.discovery.jobs import find_drive
    from frcsim_py.workflows.editing.merge import remember
    from frcsim_py.workflows.testing.starter import check_free

    path = output or project / "frcsim.toml"
    socket = (link_port, wait) if halsim.is_chosen(link, project) else None
    if test and socket:
        cause = "Only a program that frcsim starts can be tested."
        raise InputError("flag.invalid", "--test", cause, "Leave it out.")
    if path.exists() and test and not merge and output is None:
        check_free(project)
        return _write_test(project, find_drive(project, path, python, note))
    if path.exists():
        layout = _probe_again(project, path, python, socket, merge).survey.layout
        return _write_test(project, layout) if test else None
    written = _probe(project, path, python, socket)
    if (draft := add_asset(written.text, project, path, note)) != written.text:
        files.write_text(path, draft)
        say("The page will draw it from the project's AdvantageScope asset.")
    remember(path, draft)
    _print_survey(path, written)
    layout = written.survey.layout
    python_flag = ["--python", python] * (python is not None)
    flags = ["--model", path] * (output is not None) + python_flag
    if socket:
        flags += ["--link", "halsim-ws"] * (link is not None)
    practice = shell.frcsim("practice", project, *flags)
    if socket:
        return say(f"Stop the program, and start it again after you run: {practice}")
    first = "Drive" if layout else "It can't move until you fill in [drive]. Then drive"
    say(f"{first} it with: {practice}")
    if written.machine.is_proven:  # The code's default routine is often one that does nothing.
        choice = ["--auto-name", written.machine.routine] * bool(written.machine.routine)
        say(f"Watch it score with: {shell.frcsim('run', project, *flags, *choice, '--view')}")
    if test:
        _write_test(project, layout)
    else:
        say(f"For a starter test: {shell.frcsim('init', project, '--test', *python_flag)}")
