"""How a run ended, as plain data."""

from typing import Any

from frcsim_py.field.origin import Origin
from frcsim_py.field.pieces import Pieces
from frcsim_py.session.explanation.finding import as_warning
from frcsim_py.session.explanation.scoring import explain
from frcsim_py.session.placements import describe_placements, placements
from frcsim_py.session.player import Player
from frcsim_py.session.session import Session
from frcsim_py.session.shots import describe_shots, final_shots, pose_of
from frcsim_py.world.geometry import to_euler

FORMAT = 1


def _describe(session: Session, player: Player) -> dict[str, Any]:
    robot, origin, shots = player.robot, session.origin, final_shots(session, player)
    placed = placements(session.game, robot)
    findings = explain(player, shots, placed) if player.has_code else []
    return {
        "name": robot.name,
        "pose": pose_of(*robot.placement(), origin),
        "speeds": dict(zip(("vx", "vy", "omega"), robot.chassis_speeds(), strict=True)),
        "mechanisms": {
            name: {
                "position": link.coordinate,
                "velocity": link.speed,
                "pose": pose_of(
                    link.row("bodies").position, link.row("bodies").orientation, origin
                ),
            }
            for name, link in robot.mechanisms.items()
        },
        "battery": {
            "voltage": robot.battery.voltage,
            "lowest_voltage": robot.battery.lowest_voltage,
            "brownouts": robot.battery.brownouts,
        },
        "hopper": {
            "held": len(robot.hopper.held),
            "collected": robot.hopper.collected,
            "launched": len(shots),
            "ejected": robot.hopper.ejected,
        },
        "shots": describe_shots(session, shots),
        "grippers": [
            {
                "held": None if gripper.held is None else session.game.pieces.names[gripper.held],
                "taken": gripper.taken,
                "released": len(gripper.releases),
            }
            for gripper in robot.grippers
        ],
        "placements": describe_placements(session, placed),
        "explanation": [finding.as_json() for finding in findings],
        "odometry": player.program.odometry_from(origin),
        "silenced": player.program.silenced,
    }


def _pieces(pieces: Pieces, origin: Origin) -> dict[str, Any]:
    positions: dict[str, list[list[float]]] = {name: [] for name in pieces.kinds}
    held: dict[str, int] = {}
    places = origin.points(pieces.positions()).round(4).tolist()
    for name, holder, place in zip(pieces.names, pieces.holders, places, strict=True):
        if holder is None:
            positions[name].append(place)
        else:
            held[holder] = held.get(holder, 0) + 1
    rotations: dict[str, list[list[float]]] = {body.name: [] for body in pieces.bodies}
    for index, body in enumerate(pieces.bodies, pieces.ball_count):
        if pieces.free[index]:
            angles = to_euler(origin.placement(*pieces.pose(index))[1])
            rotations[body.name].append([round(angle, 4) for angle in angles])
    return {"count": len(pieces), "held": held, "positions": positions, "rotations": rotations}


def fouls_of(session: Session, alliance: str) -> list[dict[str, Any]]:
    """The fouls that an alliance committed, timed from the end of the warm-up."""
    return [
        call._asdict() | {"time": session.since_warm_up(call.time)}
        for call in session.game.tallies[alliance].fouls
    ]


def score_of(session: Session) -> dict[str, dict[str, Any]]:
    score = session.game.score()
    return {side: score[side] | {"fouls": fouls_of(session, side)} for side in score}


def warnings_of(session: Session) -> list[str]:
    first, *others = session.players
    theirs = [
        f"{player.robot.name}: {text}"
        for player in others
        if player.has_code
        for text in player.warnings()
    ]
    from_hil = list(first.link.health.warnings.values()) if first.link.health else []
    return (
        first.warnings()
        + from_hil
        + theirs
        + session.world.warnings
        + list(session.settings.doubts)
    )


def follows_wall_clock(session: Session) -> bool:
    return any(player.link.real_time for player in session.players)


def summarize(session: Session) -> dict[str, Any]:
    first, *others = (_describe(session, player) for player in session.players)
    if health := session.players[0].link.health:
        first["bench"] = health.report()
    explained = [as_warning(each) for each in first["explanation"]] + [
        f"{other['name']}: {as_warning(each)}" for other in others for each in other["explanation"]
    ]
    return {
        "format": FORMAT,
        "time": session.time,
        "wall_time": session.wall_time,
        "origin": session.origin.name,
        **first,
        "others": others,
        "score": score_of(session),
        "game_message": session.game.rules.message,
        "pieces": _pieces(session.game.pieces, session.origin),
        "wall_clock": follows_wall_clock(session),
        "state_hash": session.world.state_hash,
        "warnings": warnings_of(session) + explained,
    }
