"""The truth about a match, as the WPILib structs that AdvantageScope shows."""

import contextlib
import itertools
import re
import struct
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from frcsim_bridge.project_files import project_files
from frcsim_bridge.wire import NamedValue, encode_value
from frcsim_py.field.origin import Origin
from frcsim_py.field.pieces import Pieces
from frcsim_py.physics.algebra import compose, conjugate, rotate, subtract
from frcsim_py.robot.motor_ports import MotorPort
from frcsim_py.robot.robot import Robot
from frcsim_py.session.default_field import SOURCES
from frcsim_py.session.player import Player
from frcsim_py.session.session import Session
from frcsim_py.world.geometry import to_euler

PREFIX = "/frcsim"
NAMES_OUR_TOPICS = re.compile(rb"""["']/?frcsim[/"']""")
MOST_FILES = 5000  # as in the robot's working copy
PERIOD = 0.015  # s of wall time: no dashboard draws faster
FAST_PERIOD = 0.1  # when the run is too fast to follow anyway
# The topics keep these types in every season, though WPILib 2027 renamed the last two.
SCHEMAS = {
    "Translation2d": "double x;double y",
    "Rotation2d": "double value",
    "Pose2d": "Translation2d translation;Rotation2d rotation",
    "Translation3d": "double x;double y;double z",
    "Quaternion": "double w;double x;double y;double z",
    "Rotation3d": "Quaternion q",
    "Pose3d": "Translation3d translation;Rotation3d rotation",
    "ChassisSpeeds": "double vx;double vy;double omega",
    "SwerveModuleState": "double speed;Rotation2d angle",
}


def schemas() -> list[NamedValue]:
    return [
        NamedValue(f"/.schema/struct:{name}", "structschema", text.encode())
        for name, text in SCHEMAS.items()
    ]


def _struct(name: str, kind: str, numbers: Iterable[float]) -> NamedValue:
    """All these structs are plain rows of doubles."""
    doubles = list(numbers)
    return NamedValue(
        f"{PREFIX}/{name}", f"struct:{kind}", struct.pack(f"<{len(doubles)}d", *doubles)
    )


def _double(name: str, number: float) -> NamedValue:
    return encode_value(f"{PREFIX}/{name}", "double", number)


def _describe_robot(robot: Robot, origin: Origin) -> list[NamedValue]:
    position, orientation = robot.placement()
    shown_at, shown_turn = origin.placement(position, orientation)
    states = [number for state in robot.wheel_states() for number in state]
    values = [
        _struct("pose", "Pose3d", (*shown_at, *shown_turn)),
        _struct("pose2d", "Pose2d", (*shown_at[:2], to_euler(shown_turn)[2])),
        encode_value(f"{PREFIX}/origin", "string", origin.name),
        _struct("speeds", "ChassisSpeeds", robot.chassis_speeds()),
        _struct("modules", "SwerveModuleState[]", states),
        _double("battery/voltage", robot.battery.voltage),
        _double("battery/current", robot.battery.current),
        encode_value(f"{PREFIX}/battery/browned_out", "boolean", robot.battery.browned_out),
    ]
    values.append(encode_value(f"{PREFIX}/held", "int", len(robot.hopper.held)))
    currents = robot.harness.motors.column("current")
    for port in robot.harness.ports:
        if isinstance(port, MotorPort):
            values.append(_double(f"currents/{port.spec.name}", currents[port.index]))
    components: list[float] = []
    for name, link in robot.mechanisms.items():
        values.append(_double(f"mechanisms/{name}/position", link.coordinate))
        values.append(_double(f"mechanisms/{name}/velocity", link.speed))
        body, back = link.row("bodies"), conjugate(orientation)
        components += (
            *rotate(back, subtract(body.position, position)),
            *compose(back, body.orientation),
        )
    if components:
        values.append(_struct("components", "Pose3d[]", components))
    return values


def _describe_pieces(pieces: Pieces, origin: Origin) -> Iterator[NamedValue]:
    """The loose and the carried ones. Balls need no orientation."""
    count, shown = pieces.ball_count, pieces.shown
    if count:
        data = origin.points(pieces.positions()[:count][shown[:count]]).astype("<f8").tobytes()
        yield NamedValue(f"{PREFIX}/pieces/{pieces.names[0]}", "struct:Translation3d[]", data)
    if pieces.bodies:
        poses, names = origin.poses(pieces.poses()[count:]), np.array(pieces.names[count:])
        for name in dict.fromkeys(pieces.names[count:]):
            data = poses[shown[count:] & (names == name)].astype("<f8").tobytes()
            yield NamedValue(f"{PREFIX}/pieces/{name}", "struct:Pose3d[]", data)


def describe(session: Session, player: Player) -> list[NamedValue]:
    """The match as one player's dashboard shows it. Another's has its own code's origin."""
    game = session.game
    origin = session.origin if player is session.players[0] else player.program.origin
    values = [*_describe_robot(player.robot, origin), *_describe_pieces(game.pieces, origin)]
    robots = [other.robot for other in session.players if other is not player]
    if others := [origin.placement(*robot.placement()) for robot in robots]:
        values.append(
            _struct("others", "Pose3d[]", (x for pose in others for part in pose for x in part))
        )
    for alliance in game.tallies if game.goals else ():
        values.append(encode_value(f"{PREFIX}/score/{alliance}", "int", game.rules.total(alliance)))
        values.append(
            encode_value(f"{PREFIX}/active/{alliance}", "boolean", game.is_active(alliance))
        )
    return values


def _reads_truth(project: Path) -> bool:
    """Whether the source names our topics. Code that opens one may read it at once."""
    paths = project_files(project, lambda folder: folder.name == "tests")
    for path in itertools.islice(paths, MOST_FILES):
        with contextlib.suppress(OSError):
            if path.suffix in SOURCES and NAMES_OUR_TOPICS.search(path.read_bytes()):
                return True
    return False


class Publisher:
    """Sends each robot its own truth, to publish in its NetworkTables.

    A dashboard needs it only now and then. Code that reads it gets every frame's, or what it saw
    would depend on the computer's speed.
    """

    def __init__(self, session: Session) -> None:
        self.last = (0.0, 0)  # the wall time and the session's clock
        self.players = [player for player in session.players if player.has_code]
        for player in self.players:
            player.outbox += schemas()
        programs = (session.settings.project, *(each.program for each in session.settings.others))
        self.is_read = any(_reads_truth(each) for each in programs if isinstance(each, Path))

    def __call__(self, session: Session) -> None:
        now = time.perf_counter()
        waited, simulated = now - self.last[0], (session.clock - self.last[1]) / 1e6
        if self.is_read or waited >= (FAST_PERIOD if simulated > 3 * waited else PERIOD):
            self.last = (now, session.clock)
            for player in self.players:
                player.outbox += describe(session, player)
