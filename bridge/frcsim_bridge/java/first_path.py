"""Finds where a Java routine's first PathPlanner or Choreo path begins."""

import contextlib
from collections.abc import Callable, Iterator

from frcsim_bridge import team_code
from frcsim_bridge.first_path import UNDECIDED, VISION, PathWatcher
from frcsim_bridge.java import hooks
from frcsim_bridge.java.classes import named
from frcsim_bridge.java.expressions import ORIGINAL, THIS, Held, Java, argument, simple_name
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.odometry import JavaOdometry, finite, numbers_of
from frcsim_bridge.java.turns import turns
from frcsim_bridge.wire import Readings

FOLLOWER = "com.pathplanner.lib.commands.FollowPathCommand"
# By a command's class: an expression for the commands that it is made of.
PARTS: dict[str, Callable[[Java], object]] = {
    "SequentialCommandGroup": lambda group: group["m_commands"],
    "ParallelRaceGroup": lambda group: group["m_commands"],
    "ParallelCommandGroup": lambda group: group["m_commands"].keySet(),
    "ParallelDeadlineGroup": lambda group: group["m_commands"].keySet(),
    "PathPlannerAuto": lambda routine: [routine["autoCommand"]],
}


def _in_order(command: Held) -> Iterator[Held]:
    yield command
    if parts := PARTS.get(simple_name(command.class_name)):
        for part in filter(None, jvm.get(parts(command))):
            yield from _in_order(part)


class JavaFirstPath(PathWatcher):
    def __init__(self, odometry: JavaOdometry, readings: Callable[[], Readings]) -> None:
        super().__init__(odometry, readings, lambda: turns.now)
        for name in ("PoseEstimator", "PoseEstimator3d"):
            hooks.read(named(name), "addVisionMeasurement", self._unless_stale)
        hooks.ask(FOLLOWER, "initialize", self._follows, THIS, changes=False)
        scheduler, routine = named("CommandScheduler"), argument(0)
        hooks.ask(scheduler, "initCommand", self._look_ahead, routine, changes=False)
        trajectory = "choreo.trajectory.Trajectory"
        hooks.ask(trajectory, "sampleAt", self._samples, THIS, argument(1), changes=False)

    def _unless_stale(self) -> Java | None:
        """A picture from before the robot was moved would pull its odometry back."""
        return None if self.ignores_vision() else ORIGINAL

    def _mentions_vision(self) -> bool:
        for path in (team_code.project / "src" / "main").rglob("*.java"):
            with contextlib.suppress(OSError):
                if VISION.search(path.read_bytes()):
                    return True
        return False

    def _wait_at(self, name: Java, start: Java, may_be_flipped: bool) -> object:
        self._has_begun = True  # Asking for the pose may call a hook of ours again.
        label, numbers = jvm.get([name, numbers_of(start)])
        if not self.begin(label, finite(numbers), may_be_flipped):
            return ORIGINAL
        return hooks.Wait(turns.now + 1, lambda: ORIGINAL)

    def _look_ahead(self, routine: Held) -> object:
        """A routine may shoot, or wait, before it sets off."""
        for command in _in_order(routine) if self.is_awaited() else ():
            if UNDECIDED.match(simple_name(command.class_name)):
                break
            if command.class_name == FOLLOWER:
                return self._follows(command)
        return ORIGINAL

    def _follows(self, command: Held) -> object:
        if not self.is_awaited():
            return ORIGINAL
        path, config = command["originalPath"], command["robotConfig"]
        asked = [command["shouldFlipPath"].getAsBoolean(), path["preventFlipping"]]
        is_red, is_fixed, is_holonomic = jvm.get([*asked, config["isHolonomic"]])
        driven = path.flipPath() if is_red and not is_fixed else path
        if is_holonomic:  # One that was made on the spot has no such pose.
            return self._wait_at(
                path["name"], driven.getStartingHolonomicPose().orElse(None), False
            )
        return self._wait_at(path["name"], driven.getStartingDifferentialPose(), False)

    def _samples(self, path: Held, flips: bool) -> object:
        if not self.is_awaited():
            return ORIGINAL
        return self._wait_at(path.name(), path.getInitialPose(flips).orElse(None), not flips)
