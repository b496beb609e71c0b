"""What a robot's mechanisms did while it was enabled, kept to explain why nothing scored.

It looks ten times a second, and changes nothing. Times are in seconds.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from frcsim_py.field.pieces import Pieces
from frcsim_py.physics import controller
from frcsim_py.physics.algebra import add, subtract
from frcsim_py.physics.control_loops import sensed_position, shortest
from frcsim_py.physics.encoders import true_angle
from frcsim_py.physics.sensor import UNPLUGGED
from frcsim_py.robot.handling.driven import point_on
from frcsim_py.robot.handling.gripper import MountedGripper
from frcsim_py.robot.handling.intake import MountedIntake
from frcsim_py.robot.handling.launcher import LEAST_SPEED, MountedLauncher
from frcsim_py.world import parts
from frcsim_py.world.arithmetic import matmul

PERIOD = 0.1  # s
JOINT_PERIOD = 0.3  # s: loops cost more to look at, and only their long failures matter
CREEPING = 0.02  # m/s of a surface: slower than this, it stands still
SPINNING = 30.0  # rad/s
SPEED_TOLERANCE, POSITION_TOLERANCE = 0.04, 0.035  # a share, and rad or m; estimates of teams' own
PUSHING = 0.05  # duty
NEAR = 0.5  # m from a gripper's zone
TOUCHING = 0.03  # m between a piece and the bumpers
POSITION_MODES = (controller.POSITION, controller.PROFILED_POSITION)
SPEED_MODES = (controller.VELOCITY, controller.PROFILED_VELOCITY)


@dataclass
class Turning:
    forwards: float = 0.0
    backwards: float = 0.0
    fastest: float = 0.0  # either way

    def note(self, speed: float, least: float, seconds: float) -> None:
        self.forwards += seconds * (speed > least)
        self.backwards += seconds * (speed < -least)
        self.fastest = max(self.fastest, abs(speed))

    @property
    def seconds(self) -> float:
        return self.forwards + self.backwards


class JointActivity:
    """A mechanism, and how well it followed the loop on its motor controller, if it has one."""

    def __init__(self, link: parts.Link) -> None:
        self.scene, self.index = link.store.scene, link.indices["joints"]
        self.joint = link.row("joints")
        self.turning = Turning()
        self.asked = self.missed = 0.0  # for how long it had a target, and was away from it
        self.pushed = 0.0  # against a hard stop
        # At the latest look at which it was away, in the joint's own units.
        self.is_speed = self.has_sensor = self.has_own_sensor = False
        self.target = self.reached = self.gain = 0.0  # the gain is since the look before
        self._motors = [motor for motor in self.scene.motors if motor.joint == self.index]
        self._loops = [
            each
            for each in self.scene.controllers
            if self.scene.motors[each.motor].joint == self.index
        ]

    def note(self, seconds: float) -> None:
        joint = self.joint
        self.turning.note(joint.speed, SPINNING, seconds)
        if self._motors and not joint.low + 0.005 < joint.position < joint.high - 0.005:
            self.pushed += seconds * (abs(self._motors[0].applied_duty) > PUSHING)
        for loop in self._loops:
            if loop.leader < 0 and (loop.mode in POSITION_MODES or loop.mode in SPEED_MODES):
                return self._note_loop(loop, seconds)

    def _note_loop(self, loop: controller.Controller, seconds: float) -> None:
        is_speed = loop.mode in SPEED_MODES
        if is_speed and not loop.setpoint:
            return
        row = loop.speed_encoder if is_speed else loop.encoder
        encoder, motor = self.scene.encoders[row], self.scene.motors[loop.motor]
        scale = encoder.ratio * (loop.velocity_scale if is_speed else loop.position_scale)
        reached = target = self.joint.speed if is_speed else self.joint.position
        if has_sensor := row != UNPLUGGED and encoder.joint == self.index and scale != 0:
            if is_speed:
                target = loop.setpoint / scale
            else:
                sensed = sensed_position(loop, true_angle(self.scene, encoder))
                target += shortest(loop, loop.setpoint - sensed) / scale
        self.asked += seconds
        tolerance = SPEED_TOLERANCE * abs(target) if is_speed else POSITION_TOLERANCE
        if not has_sensor or abs(target - reached) > tolerance:
            self.missed += seconds
            self.is_speed, self.has_sensor = is_speed, has_sensor
            self.has_own_sensor = encoder.ratio == motor.ratio
            self.target, self.reached, self.gain = target, reached, reached - self.reached


class IntakeActivity:
    def __init__(self, intake: MountedIntake, size: Sequence[float]) -> None:
        self.intake, self.half = intake, np.array(size[:2]) / 2
        self._body, reach = intake.chassis.body.row("bodies"), math.hypot(*self.half) + 0.3
        self._reach = (reach, reach, 0.5)  # of a box that holds any piece at its bumpers
        self.roller, self.creeping = Turning(), 0.0
        self.deployed = 0.0  # of the time that it ran
        self.arm_positions: Counter[float] = Counter()  # looks while it ran, but wasn't deployed
        self.touches: Counter[tuple[int, int]] = Counter()  # looks, by the side that a piece was on

    def note(self, pieces: Pieces, seconds: float) -> bool:
        """Returns whether it runs."""
        intake, speed = self.intake, self.intake.roller.speed
        self.roller.note(speed, intake.settings.least_speed, seconds)
        if abs(speed) <= intake.settings.least_speed:
            self.creeping += seconds * (abs(speed) > CREEPING)
            return False
        if intake.is_deployed():
            self.deployed += seconds
        elif intake.arm:
            self.arm_positions[round(intake.arm.coordinate, 2)] += 1
        if speed > 0 and not intake.hopper.collected and intake.hopper.has_room:
            self._note_touches(pieces)
        return True

    def _note_touches(self, pieces: Pieces) -> None:
        chassis = self.intake.chassis
        centre = self._body.position
        if not (near := pieces.select(subtract(centre, self._reach), add(centre, self._reach))):
            return
        middle = np.array(point_on(chassis, (0.0, 0.0, 0.0)))
        rotation, sides = np.array(self._body.rotation), set()
        for index in near:
            place = matmul(pieces.positions()[index] - middle, rotation)[:2]
            gaps = np.abs(place) - self.half
            is_low = pieces.positions()[index, 2] < middle[2] + 2 * pieces.radius(index)
            touches = is_low and gaps.min() < 0 and gaps.max() < pieces.radius(index) + TOUCHING
            if touches and self.intake.settings.takes(pieces.names[index]):
                x, y = np.sign(place) * (gaps == gaps.max())
                sides.add((int(x), int(y)))
        self.touches.update(sides)


class LauncherActivity:
    def __init__(self, launcher: MountedLauncher) -> None:
        self.launcher, self.flywheel = launcher, Turning()
        self.stages = [Turning() for _ in launcher.feeders]  # while the flywheel turned
        self.fed_empty = self.fed_loaded = 0.0  # with every stage and the flywheel forwards
        self.fed_alone = 0.0  # with neither the flywheel nor an intake turning
        self.was_idle = False  # whether the flywheel stood still once the robot had settled

    def note(self, seconds: float, is_collecting: bool, is_settled: bool) -> None:
        launcher = self.launcher
        speed, feeds = launcher.flywheel.speed, [stage.speed for stage in launcher.feeders]
        self.flywheel.note(speed, LEAST_SPEED, seconds)
        if abs(speed) <= LEAST_SPEED:
            self.was_idle |= is_settled
            self.fed_alone += seconds * (min(feeds) > CREEPING and not is_collecting)
            return
        for stage, feed in zip(self.stages, feeds, strict=True):
            stage.note(feed, CREEPING, seconds)
        if speed > 0 and min(feeds) > CREEPING:
            self.fed_loaded += seconds * bool(launcher.hopper.held)
            self.fed_empty += seconds * (not launcher.hopper.held)


class GripperActivity:
    def __init__(self, gripper: MountedGripper) -> None:
        self.gripper, self.roller = gripper, Turning()  # whose forwards is outwards here
        self.at_goal = self.pulled_at_goal = 0.0  # while it held a piece
        self.nearest = math.inf  # m from its zone's middle to a piece, while it was empty
        self.jaw_moves = False

    def note(self, pieces: Pieces, seconds: float, is_at_goal: Callable[[int], object]) -> None:
        gripper = self.gripper
        self.roller.note(gripper.outwards, CREEPING, seconds)
        self.jaw_moves |= gripper.jaw is not None and abs(gripper.jaw.speed) > CREEPING
        if gripper.held is None:
            for index in gripper.within_reach(pieces, NEAR)[:1]:
                middle = point_on(gripper.zone_base, gripper.zone_middle)
                self.nearest = min(self.nearest, math.dist(pieces.positions()[index], middle))
        elif is_at_goal(gripper.held):
            self.at_goal += seconds
            if (roller := gripper.roller) is not None:
                way = -1 if gripper.settings.through else 1
                self.pulled_at_goal += seconds * (way * roller.drive() > PUSHING)


class Activity:
    def __init__(
        self,
        mechanisms: Mapping[str, parts.Link],
        intakes: Sequence[MountedIntake],
        launchers: Sequence[MountedLauncher],
        grippers: Sequence[MountedGripper],
        size: Sequence[float],
    ) -> None:
        self._mechanisms = mechanisms
        self.joints: dict[str, JointActivity] = {}  # empty until the robot is enabled
        self.intakes = [IntakeActivity(intake, size) for intake in intakes]
        self.launchers = [LauncherActivity(launcher) for launcher in launchers]
        self.grippers = [GripperActivity(gripper) for gripper in grippers]
        self.began = 0.0  # when it was first enabled
        self.enabled = self.autonomous = self._unseen = self._joints_seen = 0.0

    def note(
        self, pieces: Pieces, mode: str, seconds: float, is_at_goal: Callable[[int], object]
    ) -> None:
        self._unseen += seconds
        if self._unseen < PERIOD - 1e-9:
            return
        seconds, self._unseen = self._unseen, 0.0
        if not self.enabled:  # by now every motor has its controller
            self.began = pieces.world.time - seconds
            self.joints = {name: JointActivity(link) for name, link in self._mechanisms.items()}
        self.enabled += seconds
        self.autonomous += seconds * (mode == "auto")
        if (since := self.enabled - self._joints_seen) > JOINT_PERIOD - 1e-9:
            self._joints_seen = self.enabled
            for joint in self.joints.values():
                joint.note(since)
        for gripper in self.grippers:
            gripper.note(pieces, seconds, is_at_goal)
        running = [intake.note(pieces, seconds) for intake in self.intakes]
        for launcher in self.launchers:
            launcher.note(seconds, any(running), self.enabled > 0.5)
