"""Searching a Java team's classes and objects for the robot's sizes, for `frcsim init`."""

from collections.abc import Iterator
from typing import Any

from frcsim_bridge.events import Mounting
from frcsim_bridge.java import classes, hooks
from frcsim_bridge.java.classes import named
from frcsim_bridge.java.expressions import (
    PROGRAM,
    THIS,
    Held,
    java_class,
    simple_name,
)
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.team_constants import (
    LAUNCHER,
    MOST_CONSTANTS,
    MOUNTINGS,
    SIZE_NAMES,
    may_be_launcher,
)


class TeamsFields:
    """The values in the team's classes, and in the objects that those and the robot hold."""

    def __init__(self) -> None:
        self._robots: list[Held] = []
        hooks.tell(named("RobotBase"), "<init>", self._robots.append, THIS)

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        """The compiler copies constants into their users, so their classes are seldom loaded."""
        loaded, teams = set(jvm.get(PROGRAM.loadedClasses())), sorted(classes.teams)
        roots = [java_class(name) for name in teams if name in loaded or "Constants" in name]
        for owner, name, value in jvm.get(PROGRAM.fields([*roots, *self._robots], teams)):
            yield f"{simple_name(owner).replace('$', '.')}.{name}", value

    def constants(self) -> dict[str, float]:
        """Those whose names suggest a drivetrain. A length with a unit is given in metres."""
        found: dict[str, float] = {}
        for name, value in self:
            if SIZE_NAMES.search(simple_name(name)):
                if isinstance(value, Held) and value.class_name.endswith("Distance"):
                    value = jvm.get(value.baseUnitMagnitude())
                if type(value) in (int, float) and abs(value) < 1e6:
                    found.setdefault(name, float(value))
        return dict(list(found.items())[:MOST_CONSTANTS])

    def mountings(self) -> Iterator[Mounting]:
        for name, value in self:
            kind = simple_name(value.class_name) if isinstance(value, Held) else ""
            if kind in MOUNTINGS and LAUNCHER.search(name):
                is_3d, turn = kind.endswith("3d"), value.getRotation()
                yaw = 0.0 if "Translation" in kind else turn.getZ() if is_3d else turn.getRadians()
                asked = [value.getX(), value.getY(), value.getZ() if is_3d else 0.0, yaw]
                x, y, z, angle = jvm.get(asked)
                if may_be_launcher(simple_name(name), x, y, z):
                    yield {"name": name, "position": (x, y, z), "yaw": angle}
