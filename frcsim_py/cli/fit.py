"""frcsim fit"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from frcsim_py import files
from frcsim_py.cli import options
from frcsim_py.cli.terminal import note, say
from frcsim_py.errors import InputError

Logs = Annotated[
    list[Path],
    Argument(
        metavar="LOG...",
        help="The real robot's logs: .wpilog files from matches or SysId, or SysId's JSON.",
    ),
]
Part = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Fit only this part: drive, steering or a mechanism's name.",
        show_default="all that the logs have",
    ),
]
Hold = Annotated[
    list[str] | None,
    Option(
        metavar="KEY",
        help="Keep the model's value for a key that you have measured, such as chassis.mass. "
        "You can give several.",
    ),
]
Holdout = Annotated[
    list[str] | None,
    Option(
        metavar="RUN|none",
        help="Keep this run out of the fit, and test the fit on it. You can give several.",
        show_default="a slow test and a fast one, or every third run",
    ),
]
Units = Annotated[
    str | None,
    Option(
        metavar="UNIT",
        help="The unit of the logged motion: m, ft, in, rad, deg, turns, rpm, rotor-turns or "
        "rotor-rpm.",
        show_default="as the logs say, or else SI",
    ),
]
Plot = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Plot the measured and simulated motion in this .png, .svg or .pdf file.",
    ),
]
Apply = Annotated[
    bool,
    Option("--apply", help="Write a good fit into the model file, and keep a copy of the old one."),
]
Volts = Annotated[
    list[str] | None,
    Option(
        metavar="ENTRY",
        help="The log's entry for a motor's volts, if frcsim can't tell by the names. The end "
        'of a name will do, and a leading minus reverses it, as in "-Left/Volts". Give '
        "one for each motor.",
    ),
]
Velocity = Annotated[
    list[str] | None,
    Option(
        metavar="ENTRY", help="The log's entry for a motor's velocity. Give one for each --volts."
    ),
]
Position = Annotated[
    list[str] | None,
    Option(
        metavar="ENTRY",
        help="The log's entry for a motor's position, which an arm needs. Give one for each "
        "--volts.",
    ),
]
Battery = Annotated[
    str | None, Option(metavar="ENTRY", help="The log's entry for the battery's volts.")
]
Gyro = Annotated[
    str | None, Option(metavar="ENTRY", help="The log's entry for the robot's heading.")
]


def fit(
    project: options.Project,
    logs: Logs,
    model: options.Model = None,
    part: Part = None,
    hold: Hold = None,
    holdout: Holdout = None,
    units: Units = None,
    plot: Plot = None,
    apply: Apply = False,
    volts: Volts = None,
    velocity: Velocity = None,
    position: Position = None,
    battery: Battery = None,
    gyro: Gyro = None,
    as_json: options.Json = False,
) -> None:
    """Fit the model to the real robot's logs, and test it on runs that the fit didn't see."""
    from frcsim_py.cli.log_flags import signals_of, unit_of
    from frcsim_py.cli.progress import progress_bar
    from frcsim_py.notation.toml_text import difference
    from frcsim_py.session.settings import Settings
    from frcsim_py.workflows.calibration import job, plots, report

    signals, unit = signals_of(volts, velocity, position, battery, gyro), unit_of(units)
    if plot is not None:
        plots.check_plot_path(plot)
    path = Settings(project, model).model_path
    if apply:
        files.check_writable(path)
    request = job.Request(path, logs, part, hold or (), holdout or (), unit, signals)
    with progress_bar() as progress:
        result = job.calibrate(request, progress)
    document, change = report.as_document(result), ""
    if result.text_after != result.text_before:
        change = difference(path, result.text_before, result.text_after, "fitted")
    if plot is not None:
        plots.write_plot(result, plot)
    refusal = result.objections[0] if apply and change and result.objections else None
    copy = None
    if apply and change and refusal is None:
        copy = files.rewrite_text(path, result.text_before, result.text_after)
    for warning in result.notes:
        if warning != str(refusal):
            note(f"warning: {warning}")
    if as_json:
        written = {"applied": copy is not None, "backup": copy and str(copy)}
        say(json.dumps(document | {"change": change} | written))
    else:
        say("\n".join(report.as_lines(document)))
        ending = "Nothing was written: --apply makes this change."
        if copy is not None:
            ending = f"Wrote {path}. The model before is kept as {copy}."
        elif result.objections:
            ending = "Nothing was written: --apply refuses a fit that fails its test."
        say(f"\n{change}\n\n{ending}" if change else "\nThe model needs no change.")
        say(f"The runs are drawn in {plot}." if plot else "--plot FILE.png draws the runs.")
    if refusal is not None:
        raise InputError(
            refusal.code, str(path), f"It was not changed. {refusal.cause}", refusal.cure
        )
