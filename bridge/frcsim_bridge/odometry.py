"""Watches the code's own idea of where the robot is, and the times that it sets that idea."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from frcsim_bridge import patching, team_code
from frcsim_bridge.events import Pose, RobotEvents
from frcsim_bridge.seasons import MissingError, geometry, season, view

MODULES = sorted({season.LIBRARIES["kinematics"], season.LIBRARIES["estimator"]})
MOST_TRACKERS = 4


def tracker_classes(module: Any) -> list[type]:
    """The odometry and pose-estimator classes of a wpimath module."""
    kinds = [
        kind for name, kind in vars(module).items() if re.search("Odometry|PoseEstimator", name)
    ]
    if not kinds:
        raise MissingError(module, "odometry or pose estimator")
    return kinds


def is_estimator(kind: type) -> bool:
    return any("PoseEstimator" in base.__name__ for base in kind.__mro__)


def yaw_of(rotation: Any) -> float:
    return float(rotation.z if isinstance(rotation, geometry.Rotation3d) else rotation.radians())


def planar(pose: Any) -> Pose | None:
    numbers = (pose.x, pose.y, yaw_of(pose.rotation()))
    return numbers if math.isfinite(sum(numbers)) else None


def wpilib_pose(pose: Pose) -> Any:
    return geometry.Pose2d(pose[0], pose[1], geometry.Rotation2d(pose[2]))


def pose_for(tracker: Any, pose: Any) -> Any:
    """A Pose2d as this tracker takes it, which may be in three dimensions."""
    is_3d = any("3d" in base.__name__ for base in type(tracker).__mro__)
    return geometry.Pose3d(pose) if is_3d else pose


class PoseWatcher(ABC):
    """What is the same for a program in any language."""

    def __init__(self) -> None:
        self.first_reset: Pose | None = None  # since this was last cleared
        self.reset_line = ""
        self.frames_reset = 0  # how many frames have had a reset
        self.on_reset: list[Callable[[Pose], None]] = []
        self._is_setting = False
        self._mode = 0

    @abstractmethod
    def pose(self) -> Pose | None:
        """By the first tracker that the code made."""

    @abstractmethod
    def reset_all(self, pose: Pose) -> None: ...

    def set_pose(self, pose: Pose) -> None:
        """This doesn't count as a reset by the code."""
        self._is_setting = True
        self.reset_all(pose)
        self._is_setting = False

    def note_reset(self, pose: Pose | None) -> None:
        if self._is_setting or pose is None:
            return
        for action in self.on_reset:
            action(pose)
        if self.first_reset is None:
            self.first_reset = pose
            self.reset_line = team_code.current_line()
            self.frames_reset += 1

    def report(self, mode: int, asked: bool) -> RobotEvents:
        """The events for a frame that the code has just run in this mode."""
        events: RobotEvents = {}
        if self.first_reset is not None:
            events["pose_reset"] = {"pose": self.first_reset, "line": self.reset_line}
            self.first_reset = None
        new_period, self._mode = mode != self._mode, mode
        if (new_period or asked) and (pose := self.pose()):
            events["odometry"] = pose
        return events


class Odometry(PoseWatcher):
    def __init__(self) -> None:
        super().__init__()
        self.tracker: Any = None  # the first that the code made
        self._read_pose: Callable[[], Any] | None = None  # the tracker's
        self._setters: list[Callable[[Any], object]] = []  # of the first few trackers' poses
        for name in MODULES:
            patching.after_import(name, self._watch_wpimath)
        patching.after_import("phoenix6.swerve", self._watch_phoenix)

    def _watch_wpimath(self, module: Any) -> None:
        kinds = tracker_classes(module)
        for kind in kinds:
            patching.after(kind, "__init__", self._made)
        for method in ("resetPosition", "resetPose"):
            for kind in patching.definers(kinds, method):
                patching.after(kind, method, self._reset)

    def _watch_phoenix(self, swerve: Any) -> None:
        patching.after(swerve.SwerveDrivetrain, "__init__", self._made_by_phoenix)
        patching.after(swerve.SwerveDrivetrain, "reset_pose", self._reset)

    def _made(self, tracker: Any, *_: Any, **__: Any) -> None:
        if len(self._setters) < MOST_TRACKERS:
            self._setters.append(lambda pose: view(tracker).resetPose(pose_for(tracker, pose)))
        if self.tracker is None:
            method = "getEstimatedPosition" if is_estimator(type(tracker)) else "getPose"
            self.tracker, self._read_pose = tracker, getattr(view(tracker), method)

    def _made_by_phoenix(self, drivetrain: Any, *_: Any, **__: Any) -> None:
        self._setters.append(drivetrain.reset_pose)
        if self.tracker is None:
            self.tracker, self._read_pose = drivetrain, lambda: drivetrain.get_state().pose

    def _reset(self, tracker: Any, *arguments: Any, **keywords: Any) -> None:
        self.note_reset(planar(keywords.get("pose") or arguments[-1]))

    def reset_all(self, pose: Pose) -> None:
        for setter in self._setters:
            setter(wpilib_pose(pose))

    def pose(self) -> Pose | None:
        return None if self._read_pose is None else planar(self._read_pose())
