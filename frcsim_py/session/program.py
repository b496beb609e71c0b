"""What a robot's program says about itself: where it thinks it is, and what had to be silenced."""

import contextlib
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from frcsim_bridge.events import PathStart, RobotEvents
from frcsim_bridge.wire import Mode
from frcsim_py.errors import InputError
from frcsim_py.field.origin import Origin
from frcsim_py.physics.algebra import Vector
from frcsim_py.robot.robot import Robot
from frcsim_py.session.code_warnings import code_warnings
from frcsim_py.session.driver_station import PORTS
from frcsim_py.session.origin_check import OriginCheck, is_near_the_origin
from frcsim_py.session.starts import MOST_PUSH, clear_place
from frcsim_py.world.geometry import wrap_angle

UNMOVED = 0.05  # m or rad: a robot this near to where it was put has not set off
NOTICEABLE_PUSH = 0.025  # m: bumpers are seldom measured more finely
ELSEWHERE = 0.3  # m: further than cameras are wrong by
WRONG_HEADING = math.radians(20)
LONGEST_CORRECTION = 1.0  # m in one loop


class Remark(NamedTuple):
    text: str
    is_warning: bool  # otherwise it is a note, which only the terminal shows


def _is_near(pose: Vector, other: Vector) -> bool:
    turn = abs(wrap_angle(pose[2] - other[2]))
    return math.dist(pose[:2], other[:2]) < ELSEWHERE and turn < WRONG_HEADING


class Program:
    """Events have their poses from `origin`, the code's. All else here has the simulator's."""

    def __init__(self, robot: Robot, origin: Origin) -> None:
        assert robot.game is not None
        self.robot, self.origin, self._field = robot, origin, robot.game.field
        self._has_edges = self._field.file.boundary != "none"
        self.origin_check = OriginCheck(origin, self._has_edges, bool(robot.cameras))
        self.mode = Mode.DISABLED  # of the frame before
        # While this is set, the first reset of the pose in autonomous is where the robot starts.
        self.follows_reset = False
        self.follows_path = False  # and while this is, failing that, where its first path begins
        self.found_at: Vector | None = None  # what the code is yet to be told of its pose
        self._lifted_from: Vector | None = None  # where it stood until it was put on its path
        self._set_while_disabled: tuple[Vector, str] | None = None  # the latest pose, and its line
        self.refuses_start = True  # whether a reset to where it can't be is an error, or a warning
        self.most_push = MOST_PUSH  # m
        self.misplace: Callable[[Vector], Vector] = lambda pose: pose  # where it really ends up
        self.odometry: dict[str, float] | None = None  # as the latest period began or ended
        self.silenced: dict[str, str] = {}  # by device: the line that wrote to it
        self._start = self.robot.planar_pose()
        self.rumble: list[list[float]] = []  # left and right, by port
        self.choosers: dict[str, list[str]] = {}  # each one's options, by its table
        self._eased: dict[str, tuple[Vector, bool]] = {}  # by line: its pose, and if by a step
        self._resets: dict[str, int] = {}  # while enabled, by line
        self.remarks: list[Remark] = []

    def hear(self, events: RobotEvents, mode: Mode) -> None:
        if "wpilib" in events:
            self.origin_check.check_release(events["wpilib"])
        if "pose_reset" in events:
            pose, line = events["pose_reset"]["pose"], events["pose_reset"]["line"]
            self.origin_check.check_reset(pose, line, mode)
            is_correction = self._is_correction(pose, line, mode)
            if mode == Mode.DISABLED:
                self._set_while_disabled = pose, line
            else:
                self._resets[line] = self._resets.get(line, 0) + 1
            if mode == Mode.AUTONOMOUS and not is_correction:
                self._start_at(pose, line)
        if "odometry" in events:
            self._compare(events["odometry"], mode)
        if "path_start" in events:
            self._start_on_path(events["path_start"], events.get("odometry"))
        elif "odometry" in events and (self.mode, mode) == (Mode.DISABLED, Mode.AUTONOMOUS):
            self._start_as_believed(events["odometry"])
        if "rumble" in events:
            ports = events["rumble"][:PORTS]
            self.rumble = [[min(max(side, 0.0), 1.0) for side in port] for port in ports]
        self.silenced = events.get("silenced", self.silenced)
        self.choosers = events.get("choosers", self.choosers)

    def _is_correction(self, pose: Vector, line: str, mode: Mode) -> bool:
        """Some programs ease their pose towards their cameras' in every loop, disabled or not."""
        before, was_step = self._eased.get(line, (pose, False))
        is_step = 0 < math.dist(before[:2], pose[:2]) < LONGEST_CORRECTION
        if mode == Mode.DISABLED or (is_step and was_step):
            self._eased[line] = pose, is_step
        return is_step and was_step

    def _has_moved(self) -> bool:
        now, start = self.robot.planar_pose(), self._start
        return max(math.dist(now[:2], start[:2]), abs(wrap_angle(now[2] - start[2]))) > UNMOVED

    def _start_at(self, pose: Vector, line: str) -> None:
        if self._lifted_from and _is_near(self.origin.planar(pose), self._lifted_from):
            return  # It is from a picture that was taken there.
        follows_reset, self.follows_reset = self.follows_reset, False
        if not follows_reset or self._has_moved():
            return
        if self.origin_check.fits_only_the_other(pose):
            return self._stay(line, "It is outside the field.")
        # Code that measures from wherever it stands resets to the origin, where no match starts.
        if is_near_the_origin(pose) and self.origin.is_center and self._has_edges:
            return self._stay(line, "It is the field's centre.")
        try:
            place = self.find_place(self.origin.planar(pose), line)
            # A reset to where it stands already is from its cameras, and names no start.
            self.follows_path &= _is_near(place, self._start)
            self.put_down(place)
        except InputError as error:
            if self.refuses_start and not is_near_the_origin(pose):
                cause = f"Autonomous starts where the robot doesn't fit. {error.cause}"
                cure = "Correct that pose or the model's chassis.size, or pass --start."
                raise InputError(error.code, line, cause, cure) from None
            self._stay(line, error.cause)

    def _is_in_own_half(self, pose: Vector) -> bool:
        assert self.robot.game is not None
        is_blue = self.robot in self.robot.game.contestants["blue"]
        return (pose[0] < self._field.file.size[0] / 2) == is_blue

    def _start_as_believed(self, believed: Vector) -> None:
        """Some programs set their pose as soon as a routine is chosen."""
        if not (self.follows_reset and self.follows_path and self._set_while_disabled):
            return
        pose, line = self._set_while_disabled
        place = self.origin.planar(pose)
        if (
            _is_near(pose, believed)
            and self._is_in_own_half(place)
            and not (is_near_the_origin(pose) or _is_near(place, self._start) or self._has_moved())
        ):
            with contextlib.suppress(InputError):
                self.put_down(self.find_place(place, line))

    def _start_on_path(self, path: PathStart, believed: Vector | None) -> None:
        follows_path, self.follows_path = self.follows_path, False
        if not follows_path or self._has_moved() or is_near_the_origin(path["pose"]):
            return
        start, name = self.origin.planar(path["pose"]), "The first path"
        name += f' "{path["name"]:.60}"' if path["name"] else ""
        if path["may_be_flipped"] and not self._is_in_own_half(start):
            start = self._field.sides["red"].planar(start)
        try:
            place = self.find_place(start, name)
        except InputError as error:
            text = f"[start.not-used] {name}: The robot doesn't fit at its start. {error.cause}"
            return self.remarks.append(Remark(f"{text} Choose the place with --start.", True))
        self._lifted_from = None if _is_near(place, self._start) else self._start
        self.put_down(place)
        text = f"{name} begins at {self._field.origin.label(start)}, so the robot started there."
        if believed is not None and (self.robot.cameras or path["uses_vision"]):
            self.found_at = self.origin.planar(self._start)
            self._compare(self.found_at, Mode.AUTONOMOUS)
            text += " Its odometry was given that pose, as its cameras would before a match."
        elif believed is not None and not _is_near(self.origin.planar(believed), start):
            text = (
                f"[start.lost] {text} Its code believes it is at "
                f"{self._field.origin.label(self.origin.planar(believed))}, and has no cameras. "
                "Reset the odometry as the routine begins."
            )
        self.remarks.append(Remark(text, text.startswith("[")))

    def _stay(self, line: str, reason: str) -> None:
        text = (
            f"[start.not-used] {line}: Autonomous resets the pose, but the robot was not put "
            f"there. {reason} Choose the place with --start."
        )
        self.remarks.append(Remark(text, True))

    def find_place(self, start: Vector, place: str) -> Vector:
        """Where the robot fits, as `clear_place` finds it. A push is noted in the remarks."""
        pose = clear_place(self.robot, start, place, self.most_push)
        if push := math.dist(pose, start):
            label = self._field.origin.label
            text = (
                f"{place}: The start at {label(start, 3)} overlaps something, so "
                f"the robot was pushed {1000 * push:.0f} mm, to {label(pose, 3)}."
            )
            is_far = push > NOTICEABLE_PUSH
            self.remarks.append(Remark("[start.pushed] " * is_far + text, is_far))
        return pose

    def put_down(self, pose: Vector) -> None:
        """Put the robot here, as a drive team does. It still counts as not having moved."""
        self._start = self.misplace(pose)
        self.robot.move_to(self._start)

    def _compare(self, believed: Vector, mode: Mode) -> None:
        x, y, yaw = self.origin.planar(believed)
        true = self.robot.planar_pose()
        self.origin_check.check_belief(believed, true)
        self.odometry = {"x": x, "y": y, "yaw": yaw, "error": math.dist((x, y), true[:2])}
        sets_off_by_hand = self.mode == Mode.DISABLED and mode == Mode.TELEOP
        if (
            self.follows_reset
            and sets_off_by_hand
            and abs(wrap_angle(yaw - true[2])) > WRONG_HEADING
        ):
            self.follows_reset = self.follows_path = False
            true, yaw = self._field.origin.planar(true), self._field.origin.yaw(yaw)
            text = (
                f"[start.heading] The robot faces {math.degrees(true[2]):z.0f}°, but its code "
                f"believes {math.degrees(yaw):z.0f}°, so field-relative driving will be turned. To "
                f"agree with the code, pass "
                f'--start "{true[0]:g},{true[1]:g},{math.degrees(yaw):z.0f}".'
            )
            self.remarks.append(Remark(text, True))

    def odometry_from(self, origin: Origin) -> dict[str, float] | None:
        if self.odometry is None:
            return None
        keys = ("x", "y", "yaw")
        pose = origin.planar([self.odometry[key] for key in keys])
        return self.odometry | dict(zip(keys, pose, strict=True))

    def notes(self) -> list[str]:
        by_line: dict[str, list[str]] = {}
        for device, line in self.silenced.items():
            by_line.setdefault(line, []).append(device)
        return [remark.text for remark in self.remarks if not remark.is_warning] + [
            f"Silenced the code's own simulation: {', '.join(devices)}{line and f' ({line})'}."
            for line, devices in by_line.items()
        ]

    def warnings(self, never_made: Sequence[str]) -> list[str]:
        """`never_made` are the model's devices that the code doesn't have."""
        found = [remark.text for remark in self.remarks if remark.is_warning]
        if self.origin_check.warning:
            found.insert(0, self.origin_check.warning)
        return found + code_warnings(self.robot, never_made, self._resets)
