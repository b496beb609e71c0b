"""Tells the simulator where an autonomous routine's first path begins.

A drive team puts the robot there, and its cameras then have minutes to find it. Here that place is
known only once the routine has begun. So the code waits for one step while the robot is moved, and
is given the pose that its cameras would have found.
"""

import contextlib
import math
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from frcsim_bridge import patching, team_code, wire, workspace
from frcsim_bridge.clock.scheduler import scheduler
from frcsim_bridge.events import PathStart, Pose, RobotEvents
from frcsim_bridge.odometry import Odometry, PoseWatcher, is_estimator, planar, tracker_classes
from frcsim_bridge.seasons import season

ELSEWHERE = 0.3  # m: further than cameras are wrong by
STALE_PICTURES = 200_000  # µs after a move, in which a picture may still be of the old place
VISION = re.compile(rb"^[^#\n]*add_?vision_?measurement", re.IGNORECASE | re.MULTILINE)
# What these commands will run, or where from, is decided only when they start.
UNDECIDED = re.compile("Conditional|Select|Deferred|Proxy|Pathfind")


def _in_order(command: Any, base: type, seen: set[int]) -> Iterator[Any]:
    """A command, and then those that it is made of."""
    if isinstance(command, base) and id(command) not in seen:
        seen.add(id(command))
        yield command
        for member in list(vars(command).values()):
            for part in member if isinstance(member, list | tuple | dict | set) else [member]:
                yield from _in_order(part, base, seen)


class PathWatcher(ABC):
    """What is the same for a program in any language."""

    def __init__(
        self, odometry: PoseWatcher, readings: Callable[[], wire.Readings], now: Callable[[], int]
    ) -> None:
        self._odometry, self._readings, self._now = odometry, readings, now
        self._has_begun = self._has_reset = False  # in this autonomous period
        self._start: PathStart | None = None  # until it is reported
        self._ignore_until = 0  # µs
        odometry.on_reset.append(self._reset)

    @abstractmethod
    def _mentions_vision(self) -> bool: ...

    def is_awaited(self) -> bool:
        return not self._has_begun and self._readings().mode == wire.Mode.AUTONOMOUS

    def ignores_vision(self) -> bool:
        return self._now() < self._ignore_until

    def _reset(self, pose: Pose) -> None:
        is_elsewhere = math.dist(pose[:2], self._readings().pose[:2]) > ELSEWHERE
        if self.is_awaited() and is_elsewhere and not self._has_reset:
            self._has_reset = True
            self._ignore_until = self._now() + STALE_PICTURES

    def begin(self, name: str, pose: Pose | None, may_be_flipped: bool) -> bool:
        """Returns whether the code is to wait while the robot is moved."""
        self._has_begun = True
        if pose is None or self._has_reset:
            return False
        self._start = {
            "pose": pose,
            "name": str(name),
            "may_be_flipped": may_be_flipped,
            "uses_vision": self._mentions_vision(),
        }
        return True

    def hear(self, readings: wire.Readings) -> None:
        if (self._has_begun or self._has_reset) and readings.mode != wire.Mode.AUTONOMOUS:
            self._has_begun = self._has_reset = False
        if "localize" in readings.events:
            self._odometry.set_pose(readings.events["localize"])
            self._ignore_until = readings.time + STALE_PICTURES

    def report(self) -> RobotEvents:
        events: RobotEvents = {}
        if self._start is not None:
            events["path_start"], self._start = self._start, None
            if believed := self._odometry.pose():
                events["odometry"] = believed
        return events


class FirstPath(PathWatcher):
    def __init__(self, odometry: Odometry, readings: Callable[[], wire.Readings]) -> None:
        super().__init__(odometry, readings, lambda: scheduler.now)
        self._follower: type | None = None
        patching.after_import(season.LIBRARIES["estimator"], self._watch_estimators)
        patching.after_import("phoenix6.swerve", self._watch_phoenix)
        patching.after_import("pathplannerlib.commands", self._watch_pathplanner)
        patching.after_import("choreo.trajectory", self._watch_choreo)

    def _mentions_vision(self) -> bool:
        for module in list(sys.modules.values()):
            name = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(name, str) and team_code.relative_path(str(workspace.original(name))):
                with contextlib.suppress(OSError):
                    if VISION.search(Path(name).read_bytes()):
                        return True
        return False

    def _add_vision(self, original: Callable[..., Any], *arguments: Any, **keywords: Any) -> None:
        if not self.ignores_vision():
            original(*arguments, **keywords)

    def _watch_estimators(self, module: Any) -> None:
        estimators = filter(is_estimator, tracker_classes(module))
        for kind in patching.definers(estimators, "addVisionMeasurement"):
            patching.instead(kind, "addVisionMeasurement", self._add_vision)

    def _watch_phoenix(self, swerve: Any) -> None:
        patching.instead(swerve.SwerveDrivetrain, "add_vision_measurement", self._add_vision)

    def _watch_pathplanner(self, commands: Any) -> None:
        def initialize(original: Callable[..., Any], command: Any) -> Any:
            self._follows(command)
            return original(command)

        self._follower = commands.FollowPathCommand
        patching.instead(self._follower, "initialize", initialize)
        patching.after(sys.modules["commands2"].CommandScheduler, "schedule", self._look_ahead)

    def _look_ahead(self, _: Any, *commands: Any) -> None:
        """A routine may shoot, or wait, before it sets off."""
        for routine in commands if self.is_awaited() else ():
            for command in _in_order(routine, sys.modules["commands2"].Command, set()):
                if UNDECIDED.match(type(command).__name__):
                    break
                if self._follower is not None and isinstance(command, self._follower):
                    self._follows(command)
                    break

    def _follows(self, command: Any) -> None:
        if not self.is_awaited():
            return
        with contextlib.suppress(AttributeError):  # another release of the library
            path = command._originalPath
            names = [name for name, each in path._pathCache.items() if each is path]
            if command._shouldFlipPath() and not path.preventFlipping:
                path = path.flipPath()
            if command._robotConfig.isHolonomic:
                pose = path.getStartingHolonomicPose()  # None for one that was made on the spot
            else:
                pose = path.getStartingDifferentialPose()
            self._begin(names[0] if names else path.name, pose, False)

    def _watch_choreo(self, trajectories: Any) -> None:
        def sample(original: Callable[..., Any], path: Any, *rest: Any, **keywords: Any) -> Any:
            if self.is_awaited():
                flip = rest[1] if len(rest) > 1 else keywords.get("flip_for_red_alliance", False)
                if first := original(path, 0.0, flip):
                    self._begin(path.name, first.get_pose(), not flip)
            return original(path, *rest, **keywords)

        for kind in (trajectories.SwerveTrajectory, trajectories.DifferentialTrajectory):
            patching.instead(kind, "sample_at", sample)

    def _begin(self, name: str, start: Any, may_be_flipped: bool) -> None:
        task = scheduler.current()
        if self.begin(name, planar(start) if task and start else None, may_be_flipped) and task:
            scheduler.wait(task, scheduler.now + 1)
