"""Runs the code's commands and places its odometry, while `frcsim init` looks for mechanisms."""

import sys
from typing import Any

from frcsim_bridge import exits, patching
from frcsim_bridge.events import Pose, Rehearsal, RobotEvents
from frcsim_bridge.odometry import MODULES, pose_for, tracker_classes, wpilib_pose
from frcsim_bridge.seasons import view
from frcsim_bridge.team_constants import launcher_mountings


def _named_commands() -> dict[str, Any]:
    """Those that PathPlanner's routines can call."""
    registry = getattr(sys.modules.get("pathplannerlib.auto"), "NamedCommands", None)
    return dict(getattr(registry, "_namedCommands", {}))


class Rehearser:
    def __init__(self) -> None:
        self._trackers: list[Any] = []
        self._scheduled: list[str] = []
        self._running: Any = None
        for name in MODULES:
            patching.after_import(name, self._watch_trackers)
        patching.after_import(
            "phoenix6.swerve",
            lambda swerve: patching.after(swerve.SwerveDrivetrain, "__init__", self._note_tracker),
        )
        patching.after_import(
            "commands2.commandscheduler",
            lambda module: patching.after(module.CommandScheduler, "schedule", self._note_commands),
        )

    def _watch_trackers(self, module: Any) -> None:
        for kind in tracker_classes(module):
            patching.after(kind, "__init__", self._note_tracker)

    def _note_tracker(self, tracker: Any, *_: Any, **__: Any) -> None:
        if not any(tracker is known for known in self._trackers):
            self._trackers.append(tracker)

    def _note_commands(self, _: Any, *commands: Any) -> None:
        self._scheduled += [str(each.getName())[:60] for each in commands if each is not None]

    def _place(self, pose: Pose) -> None:
        for tracker in self._trackers:
            reset = getattr(tracker, "reset_pose", None) or view(tracker).resetPose
            reset(pose_for(tracker, wpilib_pose(pose)))

    def _run(self, name: str | None) -> None:
        if self._running is not None:
            self._running.cancel()
        self._running = None if name is None else _named_commands()[name]
        if self._running is not None:
            # PathPlanner schedules a wrapper too, since the command may be part of a composition.
            self._running = sys.modules["pathplannerlib.auto"].NamedCommands.getCommand(name)
            sys.modules["commands2"].CommandScheduler.getInstance().schedule(self._running)

    def report(self, request: Rehearsal) -> RobotEvents:
        events: RobotEvents = {}
        if "place" in request:
            self._place(request["place"])
        if "command" in request:
            try:
                self._run(request["command"])
            except Exception as error:  # Starting and ending a command runs the team's code.
                exits.fail(error)
        if request.get("list"):
            events["named_commands"] = [name for name in _named_commands() if isinstance(name, str)]
            events["mountings"] = launcher_mountings()
        if self._scheduled:
            events["scheduled"], self._scheduled = list(dict.fromkeys(self._scheduled)), []
        return events
