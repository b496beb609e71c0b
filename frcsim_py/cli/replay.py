"""frcsim replay"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from frcsim_py.cli import options
from frcsim_py.cli.terminal import note, say


def replay(
    file: Annotated[
        Path,
        Argument(metavar="FILE", help="The recording, from --record, a failed test or a trial."),
    ],
    view: Annotated[
        bool,
        Option(
            "--view",
            help="Show the recording in the browser, where you can pause it and skip about.",
        ),
    ] = False,
    origin: Annotated[
        str | None,
        Option(
            metavar="corner|center",
            help="Where the field's (0, 0) is, for every pose that is shown.",
            show_default="as recorded",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Repeat a recorded run without the robot code, and check that it comes out the same."""
    from frcsim_py.cli.summary import print_summary
    from frcsim_py.session.replay import Recording

    shown = options.origin_name(origin)
    recording, reproduced = Recording(file), True
    if as_json or not view:
        summary = recording.replay(shown)
        reproduced = summary["reproduced"]
        for warning in summary["warnings"]:
            note(f"warning: {warning}")
        if as_json:
            say(json.dumps(summary))
        else:
            print_summary(summary)
            note(
                f"It {'matches' if reproduced else 'differs from'} the recording. --view shows it."
            )
    if view:
        from frcsim_py.view.playback import show_track

        scenery = recording.scenery() | ({"origin": shown} if shown else {})
        show_track(scenery, recording.track(), str(scenery.get("title") or file.name))
    raise Exit(0 if reproduced else 1)
