"""frcsim demo"""

import dataclasses
from pathlib import Path
from typing import Annotated

from typer import Option

from frcsim_py.cli import options, practice
from frcsim_py.cli.terminal import note, say


def example_projects() -> Path:
    """A wheel holds them inside the package, and a checkout beside it."""
    package = Path(__file__).parent.parent
    return package / "robots" if (package / "robots").is_dir() else package.parent / "robots"


def demo(
    headless: Annotated[
        bool,
        Option("--headless", help="Play the autonomous routine in the terminal, with no browser."),
    ] = False,
    model: options.Model = None,
    field: options.Field = None,
    start: options.Start = None,
    origin: options.Origin = None,
    alliance: options.Alliance = "blue",
    speed: options.Speed = None,
    seed: options.Seed = 0,
    log: options.Log = None,
    record: options.Record = None,
    as_json: options.Json = False,
) -> None:
    """Play a match in the browser: an example swerve scores in autonomous, and then you drive."""
    from frcsim_bridge.seasons import season
    from frcsim_py.session.setup import launch_session
    from frcsim_py.view import browser

    project, wants_view = example_projects() / season.DEMO, not (headless or as_json)
    if wants_view and (why_not_shown := browser.why_not_shown()):
        note(f"{why_not_shown}\nThe demo will play its autonomous in the terminal.")
        wants_view = False
    pace = options.speed(speed, as_json)
    settings = options.settings(
        project, model, field, start, alliance, seed, options.STEPS[0], origin=origin
    )
    settings = dataclasses.replace(settings, codes_origin="corner")  # as the examples are written
    if wants_view and (speed, log, record) == (None, None, None):
        return practice.serve_practice(settings, with_match=True, may_save=model is not None)
    session = launch_session(settings, None, note if as_json else say, note)

    from frcsim_py.cli.match import Match  # heavy, so it waits until the robot is starting

    plan = (options.periods(None, None, False), options.joysticks(None, None))
    Match(*plan, pace, log, as_json, view=wants_view, record=record).play(session)
