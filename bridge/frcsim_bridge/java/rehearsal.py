"""Runs a Java program's commands and places its odometry, while `init` looks for mechanisms."""

from frcsim_bridge.events import Rehearsal, RobotEvents
from frcsim_bridge.java import classes, hooks
from frcsim_bridge.java.classes import named, wpilib
from frcsim_bridge.java.expressions import (
    Held,
    argument,
    java_class,
)
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.odometry import JavaOdometry
from frcsim_bridge.java.team_constants import TeamsFields
from frcsim_bridge.team_constants import MOST_MOUNTINGS

NAMED_COMMANDS = "com.pathplanner.lib.auto.NamedCommands"


class JavaRehearser:
    def __init__(self, odometry: JavaOdometry) -> None:
        self._odometry, self._fields = odometry, TeamsFields()
        self._scheduled: list[str] = []
        self._running: Held | None = None
        name = argument(0).getName()
        hooks.tell(named("CommandScheduler"), "initCommand", self._scheduled.append, name)

    def _run(self, name: str | None) -> None:
        if self._running is not None:
            jvm.get(self._running.cancel())
        self._running = jvm.get(java_class(NAMED_COMMANDS).getCommand(name)) if name else None
        if self._running is not None:
            jvm.get(wpilib("CommandScheduler").getInstance().schedule([self._running]))

    def report(self, request: Rehearsal) -> RobotEvents:
        events: RobotEvents = {}
        if "place" in request:
            self._odometry.reset_all(request["place"])
        if "command" in request:
            self._run(request["command"])
        if request.get("list"):
            names = java_class(NAMED_COMMANDS)["namedCommands"].keySet()
            events["named_commands"] = jvm.get(names) if classes.has(NAMED_COMMANDS) else []
            events["mountings"] = list(self._fields.mountings())[:MOST_MOUNTINGS]
        if self._scheduled:
            events["scheduled"] = list(dict.fromkeys(name[:60] for name in self._scheduled))
            self._scheduled.clear()
        return events
