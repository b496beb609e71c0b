"""A test's robot: the truth about it, and the ways to move and break it."""

import math
from typing import Any, NamedTuple

from frcsim_bridge.seasons import geometry, kinematics
from frcsim_py.errors import InputError
from frcsim_py.physics.algebra import Vector
from frcsim_py.session import faults
from frcsim_py.session.collisions import Collision, Collisions
from frcsim_py.session.inputs import MoveRobot
from frcsim_py.session.session import Session
from frcsim_py.world import checks
from frcsim_py.world.geometry import to_pose

TIPPED = math.radians(45)


class Mechanism(NamedTuple):
    position: float  # m or rad
    velocity: float


class Shot(NamedTuple):
    """One launched piece, as in the summary's `shots`."""

    time: float
    pose: geometry.Pose2d  # the robot's
    speed: float
    result: str
    miss: float | None
    beyond: float | None
    left: float | None


def as_shot(described: dict[str, Any]) -> Shot:
    pose = geometry.Pose2d(*(described["pose"][key] for key in ("x", "y", "yaw")))
    return Shot(*(described[key] for key in Shot._fields))._replace(pose=pose)


def planar(pose: Any, place: str) -> Vector:
    if not isinstance(pose, geometry.Pose2d):
        cure = "Give a wpimath Pose2d, such as Pose2d(2, 4, 0)."
        raise InputError("value.wrong-type", place, f"Got {pose!r:.60}.", cure)
    return checks.vector((pose.x, pose.y, pose.rotation().radians()), place)


class Robot:
    """All that it reports is the truth, apart from `odometry`."""

    def __init__(self, session: Session) -> None:
        self._session, self._player = session, session.players[0]
        self._robot, self._hits = self._player.robot, Collisions(session)
        self._body = self._robot.chassis.row("bodies")
        self._clock, self._origin = session.clock, session.origin
        self.distance = 0.0  # m along its path, not counting being placed
        self.greatest_tilt = 0.0  # rad from upright
        session.late_observers.append(self._observe)

    def __repr__(self) -> str:
        return "match.robot"

    def _observe(self, session: Session) -> None:
        seconds, self._clock = (session.clock - self._clock) / 1e6, session.clock
        self.distance += math.hypot(*self._body.velocity[:2]) * seconds
        tilt = math.acos(max(-1.0, min(1.0, self._body.rotation[2][2])))
        self.greatest_tilt = max(self.greatest_tilt, tilt)

    @property
    def pose(self) -> geometry.Pose2d:
        return geometry.Pose2d(*self._origin.planar(self._robot.planar_pose()))

    @property
    def pose3d(self) -> geometry.Pose3d:
        return to_pose(*self._origin.placement(*self._robot.placement()))

    @property
    def speeds(self) -> kinematics.ChassisSpeeds:
        """Its true speeds, in its own frame."""
        return kinematics.ChassisSpeeds(*self._robot.chassis_speeds())

    @property
    def turned(self) -> float:
        """Radians counter-clockwise since it booted, counting whole turns."""
        return float(self._body.turned[2])

    @property
    def odometry(self) -> geometry.Pose2d | None:
        """Where the code believed it was in its latest loop, if it has any odometry."""
        believed = self._player.program.odometry_from(self._origin)
        return (
            None
            if believed is None
            else geometry.Pose2d(*(believed[key] for key in ("x", "y", "yaw")))
        )

    @property
    def mechanisms(self) -> dict[str, Mechanism]:
        links = self._robot.mechanisms
        return {name: Mechanism(link.coordinate, link.speed) for name, link in links.items()}

    @property
    def held(self) -> int:
        return len(self._robot.hopper.held)

    @property
    def gripped(self) -> list[str]:
        """The kinds of piece in its grippers."""
        game, grippers = self._robot.game, self._robot.grippers
        return [
            game.pieces.names[gripper.held]
            for gripper in grippers
            if game and gripper.held is not None
        ]

    @property
    def collisions(self) -> list[Collision]:
        return [hit for hit in self._hits.events if hit.robot == self._robot.name]

    @property
    def tipped(self) -> bool:
        """Whether it has ever leaned past 45°."""
        return self.greatest_tilt > TIPPED

    @property
    def brownouts(self) -> int:
        return self._robot.battery.brownouts

    @property
    def lowest_voltage(self) -> float:
        return self._robot.battery.lowest_voltage

    def place(self, pose: geometry.Pose2d) -> None:
        """Put it down at rest. Its sensors don't notice, and autonomous won't move it back."""
        self._session.apply(MoveRobot(0, *self._origin.planar(planar(pose, "pose"))))

    def shove(self, vx: float = 0.0, vy: float = 0.0, omega: float = 0.0) -> None:
        """A blow that adds this to its velocity on the field, in m/s and rad/s."""
        change = self._origin.direction(checks.vector((vx, vy, omega), "shove"))
        self._session.apply(faults.Shove(0, *change))

    def kill_motor(self, device: str) -> None:
        """Make a motor, such as "pwm:0", neither drive nor brake."""
        self._session.apply(faults.KillMotor(0, str(device)))

    def freeze_encoder(self, device: str) -> None:
        """Stop an encoder counting: "encoder:0", say, or "sparkmax:5" for a motor's own."""
        self._session.apply(faults.FreezeEncoder(0, str(device)))

    def drift_gyro(self, rate: float) -> None:
        """Make the gyro drift by this many rad/s, counter-clockwise."""
        self._session.apply(faults.DriftGyro(0, checks.number(rate, "rate")))

    def weaken_battery(self, voltage: float = 11.8, resistance: float = 0.035) -> None:
        """Volts with no load, and ohms. The defaults are an estimate of a tired one."""
        numbers = checks.number(voltage, "voltage"), checks.number(resistance, "resistance")
        self._session.apply(faults.SetBattery(0, *numbers))
