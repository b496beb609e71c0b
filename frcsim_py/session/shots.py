"""A robot's shots as plain data: for the summary and tests, and as arcs for the page."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from frcsim_py.field.origin import Origin
from frcsim_py.field.shots import Shot
from frcsim_py.physics.algebra import Quaternion, Vector, add_scaled, norm
from frcsim_py.session.player import Player
from frcsim_py.session.session import Session
from frcsim_py.world.geometry import to_euler

MOST_ARCS = 24
ARC_SHOWN = 8.0  # s from its launch


def pose_of(position: Vector, orientation: Quaternion, origin: Origin) -> dict[str, float]:
    position, orientation = origin.placement(position, orientation)
    numbers = (*position, *to_euler(orientation))
    return dict(zip(("x", "y", "z", "roll", "pitch", "yaw"), numbers, strict=True))


def final_shots(session: Session, player: Player) -> list[Shot]:
    """The robot's shots. As in `Game.score`, one that will arrive within the grace has scored."""
    shots, game = player.robot.shots, session.game
    if all(shot.is_over for shot in shots):
        return shots
    arriving = {
        id(game.shots.latest_of(piece))
        for goal, piece, _ in game.arrivals()
        if goal.alliance == player.station.alliance
    }
    return [replace(shot, entered="scored") if id(shot) in arriving else shot for shot in shots]


def _miss(shot: Shot) -> float | None:
    if shot.entered in ("scored", "inactive"):
        return 0.0
    return shot.descent and shot.descent.miss


def describe_shots(session: Session, shots: Sequence[Shot]) -> list[dict[str, Any]]:
    origin, described = session.origin, []
    for shot in shots:
        launch, descent = shot.launch, shot.descent
        described.append(
            {
                "time": session.since_warm_up(shot.time),
                "pose": pose_of(*shot.placement, origin),
                "speed": norm(launch.velocity),
                "result": shot.result,
                "miss": _miss(shot),
                "beyond": descent and descent.beyond,
                "left": descent and descent.left,
                "launcher": launch.launcher + 1,
                "muzzle": list(origin.point(launch.position)),
                "velocity": list(origin.direction(launch.velocity)),
            }
        )
    return described


def arcs(session: Session) -> list[dict[str, Any]]:
    """The latest shots. Each curve is a cubic Bézier's four points, in whole centimetres.

    It has the flight's position and velocity at both ends, which makes it exact in a vacuum.
    """
    found, now = [], session.game.time
    for shot in session.game.shots.all[-MOST_ARCS:]:
        if now - shot.time < ARC_SHOWN:
            start, third = shot.launch.position, shot.seconds / 3
            leaving = add_scaled(start, shot.launch.velocity, third)
            arriving = add_scaled(shot.position, shot.velocity, -third)
            curve = [
                math.floor(100 * x + 0.5) for x in (*start, *leaving, *arriving, *shot.position)
            ]
            miss = shot.is_over and _miss(shot)
            found.append({"curve": curve, "result": shot.result, "miss": round(miss or 0.0, 1)})
    return found
