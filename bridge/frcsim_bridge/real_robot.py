"""Telling the team's code that it is on a real robot, so that it skips its own simulation."""

import sys
from collections.abc import Callable
from typing import Any

from frcsim_bridge import patching, team_code
from frcsim_bridge.seasons import optional, view, wpilib

# Besides the team's own files, these ask whether it is a simulation on the team's behalf.
FRAMEWORKS = ("commands2", "magicbot")


def _is_told_real() -> bool:
    """Whether the caller's caller is to be told that it runs on a robot."""
    frame = sys._getframe(2)
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return package in FRAMEWORKS or team_code.relative_path(frame.f_code.co_filename) is not None


def pretend_to_be_real() -> None:
    """Vendors' libraries still hear the truth, since they need their simulated devices."""
    runtime = view(wpilib.RuntimeType)
    answers: dict[str, Callable[[], Any]] = {
        "isReal": lambda: _is_told_real(),  # That function counts on one call in between.
        "isSimulation": lambda: not _is_told_real(),
        "getRuntimeType": lambda: runtime.kRoboRIO2 if _is_told_real() else runtime.kSimulation,
    }
    for name, answer in answers.items():
        patching.replace(wpilib.RobotBase, name, staticmethod(answer))
    patching.after_import(
        "phoenix6.utils",
        lambda utils: patching.replace(utils, "is_simulation", answers["isSimulation"]),
    )

    def skip_simulation(robot: wpilib.RobotBase, *_: Any, **__: Any) -> None:
        for name in ("_simulationInit", "_simulationPeriodic"):
            patching.replace(type(robot), name, lambda robot: None)

    for kind in filter(None, (wpilib.TimedRobot, optional(wpilib, "OpModeRobotBase"))):
        patching.after(kind, "__init__", skip_simulation)
