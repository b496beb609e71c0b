"""Chooses between the code's simulation path and the one that it takes on a real robot."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from frcsim_bridge.project_files import project_files
from frcsim_py.workflows.discovery.crashes import Restarter
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.probe import ProbeLaunch
from frcsim_py.workflows.discovery.survey import Progress, Survey, Surveyor

MOST_FILES = 5000  # that are looked through
ASKS_IF_REAL = re.compile(rb"is_?(real|simulation)\b", re.IGNORECASE)


def _asks_if_real(project: Path) -> bool:
    for path in islice(project_files(project), MOST_FILES):
        if path.suffix in (".py", ".java") and path.is_file():
            with contextlib.suppress(OSError):
                if ASKS_IF_REAL.search(path.read_bytes()):
                    return True
    return False


def _has_launcher(found: Survey) -> bool:
    namings = names.name_devices(found.devices)
    return any(
        names.has(names.FLYWHEEL, namings[motor].words) for motor in found.devices_in_role("motor")
    )


def survey_best_path(
    launch: ProbeLaunch, progress: Progress, printed: Callable[[], Sequence[str]]
) -> tuple[Survey, list[str]]:
    """Surveys the code as in simulation, and as on a real robot if that falls short.

    It gives the better survey, and the reasons if that is the real robot's.
    """
    first, second = (
        Surveyor(replace(launch, real_robot=is_real), progress, Restarter(printed), [])
        for is_real in (False, True)
    )
    usual, real = first.found, second.found
    first.start()
    # Many programs simulate their mechanisms with no motors, even beside a drive that has them.
    if usual.boots and not _has_launcher(usual) and _asks_if_real(launch.project):
        second.start()
        more = len(real.devices_in_role("motor")) - len(usual.devices_in_role("motor"))
        usual.unmade_motors = max(more, 0)
    first.examine(may_give_up=True)
    at_rest = usual.shortcomings_at_rest()
    if not (reasons := at_rest or usual.shortcomings()):
        return usual, []
    progress(f"In simulation {' and '.join(reasons)}.")
    second.examine()
    if at_rest and real.shortcomings():
        reasons = first.examine().shortcomings()
    elif at_rest:
        return real, reasons
    if not real.boots:
        if not usual.boots and first.restarter.error is not None:
            raise first.restarter.error
        progress("The code fails on its real-robot path, so that stays off.")
        return usual, []
    better = not usual.boots or (
        real.layout is not None
        and (usual.layout is None or len(real.shortcomings()) < len(reasons))
    )
    return (real, reasons) if better else (usual, [])
