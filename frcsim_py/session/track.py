"""What a match looks like: its scenery once, and a snapshot for each picture.

The browser draws these, and recordings keep them. docs/protocol.md gives the format.
"""

import json
import math
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from frcsim_py.field.field import Field
from frcsim_py.field.frame import Side
from frcsim_py.field.game import Game
from frcsim_py.field.pieces import Pieces
from frcsim_py.notation.shape import DIMENSIONS, Shape
from frcsim_py.physics.algebra import compose
from frcsim_py.physics.scene import WHEEL
from frcsim_py.robot.robot import Robot
from frcsim_py.session.player import Player
from frcsim_py.session.session import Session
from frcsim_py.session.shots import arcs
from frcsim_py.world.geometry import from_euler
from frcsim_py.world.shapes import middle_of

FORMAT = 1
MOST_CALLS, CALL_SHOWN = 3, 5.0  # fouls in a snapshot, and the seconds for which each is
DRAWN_KEYS = {"name", "type", "mount", "position", "rotation", "length", "radius", "range", "cant"}


def _shape(shape: Shape, side: Side | None = None) -> dict[str, Any]:
    side = side or Side("blue")
    return {
        **shape.model_dump(include={"type", *DIMENSIONS}, exclude_none=True),
        "points": shape.points and [side.local(point) for point in shape.points],
        "position": side.point(shape.position),
        "orientation": side.orientation(from_euler(*shape.rotation)),
    }


def _field(field: Field) -> dict[str, Any]:
    file = field.file
    stations = file.stations or [file.size[1] * share for share in (5 / 6, 1 / 2, 1 / 6)]
    return {
        "size": file.size,
        "origin": field.origin.name,
        "boundary": file.boundary,
        "solids": [
            _shape(item, side)
            | {"alliance": side.alliance, "color": file.color.get(item.name)}
            | item.model_dump(include={"name", "in_model"})
            for item in (*file.solid, *file.marking)
            for side in field.sides_of(item.twin)
        ],
        "tags": [{"id": id, "position": at, "orientation": turn} for id, at, turn in field.tags()],
        "stations": {
            alliance: [side.point((0.0, y, 0.0)) for y in stations]
            for alliance, side in field.sides.items()
        },
        "periods": [period.model_dump() for period in file.period],
    }


def _wheels(robot: Robot) -> Iterator[Any]:
    scene = robot.chassis.store.scene
    rows = np.flatnonzero(scene.shapes.column("kind") == WHEEL).tolist()
    shapes = (scene.shapes[row] for row in rows)
    return (shape for shape in shapes if scene.bodies[shape.body].root == robot.root)


def _robot(player: Player) -> dict[str, Any]:
    return describe_robot(player.robot) | {
        "alliance": player.station.alliance,
        "station": player.station.station % 3,
        "has_code": player.has_code,
    }


def describe_robot(robot: Robot) -> dict[str, Any]:
    model = robot.model
    return {
        "name": robot.name,
        "size": model.chassis.size,
        "clearance": min(model.chassis.clearance, model.chassis.bumper_clearance),
        "capacity": model.hopper.capacity if model.hopper else 0,
        "start": _poses(robot),
        "look": model.look.model_dump(),
        "wheels": [wheel.radius for wheel in _wheels(robot)],
        "mechanisms": [
            item.model_dump(include=DRAWN_KEYS) | {"shape": item.shape and _shape(item.shape)}
            for item in model.mechanism
        ],
        "grippers": [
            item.model_dump(include={"mount", "position", "rotation", "axis"})
            | {"roller": item.roller and item.roller.mechanism}
            for item in model.gripper
        ],
    }


def scenery(session: Session) -> dict[str, Any]:
    """All that stays the same through a session, as JSON."""
    return field_scenery(session.game) | {"robots": [_robot(each) for each in session.players]}


def field_scenery(game: Game) -> dict[str, Any]:
    field, pieces = game.field, game.pieces
    return {
        "format": FORMAT,
        **_field(field),
        "has_score": bool(game.goals),
        "goals_take_turns": game.rules.goals_take_turns,
        "kinds": {
            name: _shape(kind.shape)
            | {"position": middle_of(kind.shape.geometry, kind.shape.position)}
            | {"color": field.file.color.get(name)}
            for name, kind in pieces.kinds.items()
        },
        "ball": field.file.ball,
        "ball_count": pieces.ball_count,
        "bodies": pieces.names[pieces.ball_count :],
    }


def _poses(robot: Robot) -> list[float]:
    """The robot, its mechanisms and its wheels. A wheel's frame doesn't roll, so we roll it."""
    scene, (position, orientation) = robot.chassis.store.scene, robot.placement()
    numbers = [*position, *orientation]
    for link in robot.mechanisms.values():
        body = link.row("bodies")
        numbers += (*body.position, *body.orientation)
    for wheel in _wheels(robot):
        body = scene.bodies[wheel.body]
        half = scene.joints[body.joint].position / 2
        roll = (math.cos(half), 0.0, math.sin(half), 0.0)  # It is only drawn, so any sine will do.
        numbers += (*body.position, *compose(body.orientation, roll))
    return numbers


def _robot_status(player: Player) -> dict[str, Any]:
    robot, believed = player.robot, player.program.odometry
    return {
        "mode": player.station.mode.name.lower(),
        "held": len(robot.hopper.held),
        "voltage": round(robot.battery.voltage, 2),
        "brownouts": robot.battery.brownouts,
        "ghost": believed and [round(believed[key], 3) for key in ("x", "y", "yaw")],
        "cameras": [
            {"position": [round(x, 3) for x in camera.placement()[0]], "seen": camera.seen}
            for camera in robot.cameras
        ],
    }


def _recent_calls(game: Game) -> list[dict[str, Any]]:
    calls = [call for tally in game.tallies.values() for call in tally.fouls[-MOST_CALLS:]]
    recent = [call for call in calls if game.time - call.time < CALL_SHOWN]
    recent.sort(key=lambda call: call.time)
    return [call._asdict() for call in recent[-MOST_CALLS:]]


def snapshot(session: Session) -> bytes:
    """A uint32 length, that much JSON, and then float32 poses. A hidden piece's are NaN."""
    game = session.game
    status = {
        "time": session.time,
        "clock": game.time_left(),
        "period": game.period.name if game.period and game.mode else None,
        "score": {alliance: game.rules.total(alliance) for alliance in game.tallies},
        "active": {alliance: game.is_active(alliance) for alliance in game.tallies},
        "fouls": {alliance: len(tally.fouls) for alliance, tally in game.tallies.items()},
        "calls": _recent_calls(game),
        "message": game.rules.message,
        "shots": arcs(session),
        "robots": [_robot_status(player) for player in session.players],
    }
    poses = [number for player in session.players for number in _poses(player.robot)]
    return pack(status, poses, game.pieces)


def pack(status: dict[str, Any], poses: list[float], pieces: Pieces) -> bytes:
    count, shown = pieces.ball_count, np.where(pieces.shown[:, None], pieces.poses(), np.nan)
    text = json.dumps(status, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    numbers = np.concatenate([poses, shown[count:].ravel(), shown[:count, :3].ravel()]).astype(
        "<f4"
    )
    return struct.pack("<I", len(text)) + text + numbers.tobytes()


def ask_for_ghosts(session: Session) -> None:
    """An observer that keeps each program's own idea of its pose fresh."""
    for player in session.players:
        if player.has_code:
            player.station.events["report_odometry"] = True


def status_of(snapshot: bytes) -> dict[str, Any]:
    return dict(json.loads(snapshot[4 : 4 + int.from_bytes(snapshot[:4], "little")]))
