"""frcsim trials"""

import json
import math
import re
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from frcsim_py.cli import options, slips
from frcsim_py.cli.terminal import note, say
from frcsim_py.errors import InputError, suggest
from frcsim_py.workflows.trials.plan import VARIATIONS, Limits

if TYPE_CHECKING:
    from frcsim_py.workflows.trials.campaign import Campaign

QUIET_PERIOD = 10.0  # s between lines of progress, where there is no terminal for a bar
USUAL = ", ".join(f"{name}={kind.usual:g} ({kind.unit})" for name, kind in VARIATIONS.items())

Count = Annotated[
    int,
    Option(
        "--trials",
        "-n",
        metavar="N",
        min=1,
        max=1000,
        help="How many trials to run for each routine on each alliance.",
    ),
]
Autos = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Try only this routine. You can give several.", show_default="all"),
]
Seconds = Annotated[float, Option("--auto", metavar="SECONDS", help="How long autonomous lasts.")]
Alliance = Annotated[
    str | None,
    Option(metavar="blue|red", help="Run the trials only on this alliance.", show_default="both"),
]
Vary = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=AMOUNT",
        help="The most that one thing varies between trials. You can give several. "
        f"The usual amounts are {USUAL}.",
    ),
]
Tolerance = Annotated[
    float,
    Option(
        metavar="METRES",
        help="How far a trial may end from the nominal one, in which nothing varies.",
    ),
]
HeadingTolerance = Annotated[
    float,
    Option(
        metavar="DEGREES",
        help="How far a trial's final heading may be from that of the nominal trial.",
    ),
]
LeastScore = Annotated[
    int | None,
    Option(
        metavar="N",
        min=0,
        help="The fewest points with which a trial passes.",
        show_default="half of the nominal",
    ),
]
Output = Annotated[
    Path | None,
    Option(
        metavar="FOLDER",
        help="The folder for the report, results and recordings.",
        show_default=".frcsim/trials in PROJECT",
    ),
]
Fresh = Annotated[
    bool, Option("--fresh", help="Run every trial again, even those that have a stored result.")
]
Workers = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        max=256,
        help="How many trials to run at the same time.",
        show_default="one for each core",
    ),
]
Scheduler = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="Spread the trials over the workers of the Dask scheduler at this address.",
    ),
]


def _amounts(given: list[str]) -> tuple[dict[str, float], list[str]]:
    """They come with a warning for each that looks like a slip."""
    amounts, doubts = {name: float(kind.usual) for name, kind in VARIATIONS.items()}, []
    for text in given:
        name, _, amount = (part.strip() for part in text.lower().partition("="))
        if name not in VARIATIONS:
            raise options.refuse("--vary", text, suggest(name, VARIATIONS))
        kind = VARIATIONS[name]
        amounts[name] = options.parse_number(amount.removesuffix(kind.unit.lower()))
        if not 0 <= amounts[name] <= kind.most:
            cure = f"Give 0 to {kind.most:g} ({kind.unit}), as in {name}={kind.usual:g}."
            raise options.refuse("--vary", text, cure)
        if not amount.endswith(kind.unit.lower()):
            doubts += slips.doubts(f"--vary {name}", amounts[name])
    return amounts, doubts


def _run(campaign: "Campaign") -> dict[str, Any]:
    from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn

    from frcsim_py.cli.progress import new_bar

    bar, due = new_bar(BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()), 0.0
    task = bar.add_task("", visible=False)

    def show(done: int, total: int) -> None:
        nonlocal due
        bar.update(task, completed=done, total=total, visible=True)
        if bar.disable and time.monotonic() >= due:
            due = time.monotonic() + QUIET_PERIOD
            note(f"{done} of {total} trials done")

    try:
        with bar:
            return campaign.run(note, show)
    except KeyboardInterrupt:
        note("Stopped. The same command carries on from here.")
        raise


def _print(document: dict[str, Any]) -> None:
    from frcsim_py.workflows.trials import wording

    report = Path(document["files"]["html"])
    for auto in document["autos"]:
        worst, cause = auto["trials"][auto["worst"]], wording.main_cause(auto)
        tally = f"{auto['passed']} of {len(auto['trials'])} passed"
        say(f"{wording.title(auto)}: {auto['verdict']}, {tally}.")
        lines: list[str | None] = [*wording.notes(auto, document)]
        if worst["failures"]:
            lines += [
                cause and f"What matters most: {cause}.",
                f"Worst: {wording.trial_name(worst)}, {'; '.join(worst['failures'])}",
                *worst.get("printed", ()),
                wording.command(worst, report.parent),
            ]
        for line in filter(None, lines):
            say(f"  {line}")
    for line in wording.general_warnings(document):
        say(line)
    say(f"Report: {report}")


def trials(
    project: options.Project,
    count: Count = 10,
    auto_name: Autos = None,
    seconds: Seconds = 20.0,
    alliance: Alliance = None,
    model: options.Model = None,
    field: options.Field = None,
    start: options.Start = None,
    origin: options.Origin = None,
    robot: options.Robots = None,
    disabled: options.Disabled = None,
    put: options.Puts = None,
    seed: options.Seed = 0,
    vary: Vary = None,
    tolerance: Tolerance = 0.5,
    heading_tolerance: HeadingTolerance = 15.0,
    least_score: LeastScore = None,
    output: Output = None,
    fresh: Fresh = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    python: options.Python = None,
    as_json: options.Json = False,
) -> None:
    """Run every autonomous routine many times, on both alliances, as real matches vary."""
    settings = options.settings(
        project, model, field, start, alliance or "blue", seed, 0.005, robot, disabled, put, origin
    )
    if not 0.1 <= seconds <= 300:
        raise options.refuse("--auto", seconds, "Give 0.1 to 300 seconds.")
    amounts, doubts = _amounts(vary or [])
    for flag, limit in (("--tolerance", tolerance), ("--heading-tolerance", heading_tolerance)):
        if not 0 < limit < math.inf:
            raise options.refuse(flag, limit, "Give a number above zero.")
        doubts += slips.doubts(flag, limit)
    settings = replace(settings, doubts=(*settings.doubts, *doubts))
    if scheduler is not None and (workers or python):
        cause = "The cluster has its own workers and its own Python."
        raise InputError("flag.invalid", "--scheduler", cause, "Drop --workers and --python.")
    address = re.fullmatch(r"(?:tcp://)?[\w.-]{1,253}:(\d{1,5})", scheduler or "", re.ASCII)
    if scheduler is not None and not (address and 0 < int(address[1]) < 2**16):
        cure = "Give what `dask scheduler` printed, such as tcp://HOST:8786."
        raise options.refuse("--scheduler", scheduler, cure)

    from frcsim_py.workflows.trials.analysis import has_passed
    from frcsim_py.workflows.trials.campaign import Campaign

    document = _run(
        Campaign(
            settings,
            (settings.alliance,) if alliance else ("blue", "red"),
            auto_name or [],
            count,
            seconds,
            amounts,
            Limits(tolerance, heading_tolerance, least_score),
            output,
            fresh,
            workers,
            scheduler,
            python,
            frozenset(text.partition("=")[0].strip().lower() for text in vary or ()),
        )
    )
    if as_json:
        say(json.dumps(document))
    else:
        _print(document)
    raise Exit(0 if has_passed(document["autos"]) else 1)
