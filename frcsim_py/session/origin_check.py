"""Noticing that a robot's code has the other field origin. A pose doesn't say which it has."""

import math

from frcsim_bridge.seasons import origin_of
from frcsim_bridge.wire import Mode
from frcsim_py.errors import InputError
from frcsim_py.field.origin import Origin
from frcsim_py.physics.algebra import Vector
from frcsim_py.world.geometry import wrap_angle

NEAR_THE_ORIGIN = 0.5  # m: code that measures from wherever it stands resets to within this
SAME_PLACE, SAME_HEADING = 0.5, math.radians(20)  # m and rad


def is_near_the_origin(pose: Vector) -> bool:
    return math.hypot(*pose[:2]) <= NEAR_THE_ORIGIN


class OriginCheck:
    """The code's poses are given here as the code has them."""

    def __init__(self, origin: Origin, has_edges: bool, has_cameras: bool) -> None:
        self.origin, self._has_edges = origin, has_edges
        self.is_assumed = False  # whether it was chosen before the robot could give its release
        self.warning: str | None = None
        self._knows_the_field = has_cameras  # otherwise its poses may count from its start
        self._reset_in: set[Mode] = set()

    def check_release(self, release: str) -> None:
        """Refuse a release with the other origin. halsim_ws gives only a year, which can't tell."""
        if self.is_assumed and not release.isdigit() and origin_of(release) != self.origin.name:
            other = self.origin.other
            cause = (
                f"The robot has WPILib {release:.40}, whose origin is {other.description}, but the "
                f"match was set up with {self.origin.description} before the robot connected."
            )
            cure = f"Pass --origin {other.name}, or {self.origin.name} if the code keeps to that."
            raise InputError("origin.unknown", "--origin", cause, cure)

    def fits_only_the_other(self, pose: Vector) -> bool:
        if not self._has_edges or is_near_the_origin(pose):
            return False
        return self.origin.other.is_on_field(pose) and not self.origin.is_on_field(pose)

    def check_reset(self, pose: Vector, line: str, mode: Mode) -> None:
        """Only a mode's first reset counts: later ones may follow odometry that has drifted."""
        if mode in self._reset_in:
            return
        self._reset_in.add(mode)
        self._knows_the_field |= not is_near_the_origin(pose)
        if mode in (Mode.DISABLED, Mode.AUTONOMOUS) and self.fits_only_the_other(pose):
            fact = (
                f"The code resets its pose to ({pose[0]:.2f}, {pose[1]:.2f}), which is on the field"
            )
            self._warn(f"{line}: {fact}")

    def check_belief(self, believed: Vector, true: Vector) -> None:
        """`true` is the simulator's. The frames' headings differ by 180°, so only one can agree."""
        x, y, yaw = self.origin.other.planar(true)
        agrees = (
            math.dist(believed[:2], (x, y)) < SAME_PLACE
            and abs(wrap_angle(believed[2] - yaw)) < SAME_HEADING
        )
        if agrees and self._knows_the_field and not is_near_the_origin(believed):
            self._warn(
                f"The code believes it is at ({believed[0]:.2f}, {believed[1]:.2f}), which is true"
            )

    def _warn(self, fact: str) -> None:
        other = self.origin.other
        self.warning = self.warning or (
            f"[origin.other] {fact} only if the origin is {other.description}. This run's is "
            f"{self.origin.description}. If the code is right, pass --origin {other.name}, or set "
            f'origin = "{other.name}" under [code] in the model.'
        )
