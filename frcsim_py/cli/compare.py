"""frcsim compare"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from frcsim_py import files
from frcsim_py.cli import fit, options
from frcsim_py.cli.terminal import note, say

SHORTEST_STRETCH, LONGEST_STRETCH = 0.5, 160.0  # s

Log = Annotated[Path, Argument(metavar="LOG", help="The real robot's .wpilog, or SysId's JSON.")]
Seconds = Annotated[
    float | None,
    Option(
        metavar="N",
        help="The most seconds to replay in one stretch, such as 20 for a whole routine.",
        show_default="as `fit` cuts them",
    ),
]
Page = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="The HTML file in which to draw the real and the simulated path.",
        show_default="in .frcsim/compare",
    ),
]
View = Annotated[
    bool,
    Option("--view", help="Play the comparison in the browser, with the real robot as a ghost."),
]
Pose = Annotated[
    str | None,
    Option(
        metavar="ENTRY",
        help="The log's entry for the pose to take as the truth. The end of its name will do.",
    ),
]


def compare(
    project: options.Project,
    log: Log,
    model: options.Model = None,
    field: options.Field = None,
    origin: options.Origin = None,
    seconds: Seconds = None,
    page: Page = None,
    view: View = False,
    pose: Pose = None,
    units: fit.Units = None,
    volts: fit.Volts = None,
    velocity: fit.Velocity = None,
    position: fit.Position = None,
    gyro: fit.Gyro = None,
    as_json: options.Json = False,
) -> None:
    """Replay a real robot's log in the simulator, and measure how far apart the two end."""
    from frcsim_py.cli.log_flags import signals_of, unit_of
    from frcsim_py.cli.progress import progress_bar
    from frcsim_py.session.settings import Settings
    from frcsim_py.workflows.calibration.comparing import comparison, report
    from frcsim_py.workflows.calibration.comparing.page import PAGE, write_page
    from frcsim_py.workflows.calibration.comparing.scene import Scene
    from frcsim_py.workflows.calibration.reading.logs import parts_in, read_logs

    signals, unit = signals_of(volts, velocity, position, None, gyro, pose), unit_of(units)
    if seconds is not None and not SHORTEST_STRETCH <= seconds <= LONGEST_STRETCH:
        cure = f"Give from {SHORTEST_STRETCH:g} to {LONGEST_STRETCH:g} s."
        raise options.refuse("--seconds", f"{seconds:g}", cure)
    if page is not None:
        PAGE.check(page)
    scene = Scene(
        Settings(project, model, field or Settings.field, origin=options.origin_name(origin))
    )
    with progress_bar() as progress:
        logs = read_logs([log], scene.model, signals, unit, "drive" if volts else None, progress)
        parts_in(logs, scene.model, "drive")
        result = comparison.compare(logs[0], scene.model, seconds, progress)
    page = page or files.output_folder(project, "compare") / f"{log.stem}.html"
    write_page(result, scene, page)
    document = report.as_document(result)
    for warning in result.notes:
        note(f"warning: {warning}")
    if as_json:
        say(json.dumps(document | {"page": str(page)}))
    else:
        say("\n".join(report.as_lines(document)))
        say(f"Both paths are drawn in {page}." + " --view plays them." * (not view))
    if view:
        from frcsim_py.view.playback import show_track

        title = f"{log.name}: the ghost is the real robot"
        show_track(scene.scenery, list(scene.snapshots(result)), title)
