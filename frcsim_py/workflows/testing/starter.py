"""The first test, which `frcsim init --test` writes."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from frcsim_bridge.seasons import season
from frcsim_py import files
from frcsim_py.programs.projects import require_robot

NAME = Path("tests", "test_simulation.py")
TEXT = f'''\
"""Run these with `pytest` or `robotpy test`. A failure prints the command that shows it."""

import pytest
from {season.LIBRARIES["geometry"]} import Pose2d


@pytest.mark.parametrize("alliance", ["blue", "red"])
def test_autonomous_stays_upright(frcsim, alliance):
    match = frcsim.start(alliance=alliance)  # auto="Name" picks one from the chooser
    match.autonomous(seconds=20)
    assert not match.robot.tipped
    # Say what it should achieve, such as:
    # assert match.score >= 8
    # assert match.robot.collisions == []


def test_the_stick_drives_it(frcsim):
    start = Pose2d(2, 4, 0)
    match = frcsim.start(field="open", start=start)
    match.hold(port=0, axes={{1: -1}})  # the left stick fully forwards: many programs soften it
    match.teleop(seconds=2)
    assert match.robot.pose.translation().distance(start.translation()) > 0.3
'''


def _holding(axes: Mapping[int, float], buttons: Sequence[int]) -> str:
    held = f"axes={ {1: -1, **axes} }" + f", buttons={list(buttons)}" * bool(buttons)
    return TEXT.replace("axes={1: -1}", held)


def check_free(project: Path) -> None:
    """Refuse at once if the project has a starter test already."""
    if os.path.lexists(project / NAME):
        raise files.already_exists(project / NAME, "Rename it, or leave out --test.")


def write_starter(project: Path, axes: Mapping[int, float], buttons: Sequence[int]) -> Path:
    """`axes` and `buttons` are what the code needs held on port 0, before it will drive."""
    require_robot(project)
    check_free(project)
    path = project / NAME
    try:
        path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise files.unwritable(path, error) from None
    files.write_text(path, _holding(axes, buttons))
    return path
