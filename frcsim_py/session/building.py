"""Building a session's world from its settings."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from frcsim_bridge.seasons import VERSION, OriginName, origin_of
from frcsim_py.errors import InputError
from frcsim_py.field.field import Field
from frcsim_py.field.game import Game
from frcsim_py.field.origin import Origin
from frcsim_py.links.link import Link
from frcsim_py.physics.algebra import Vector
from frcsim_py.programs.projects import declared_release
from frcsim_py.robot.model import Model
from frcsim_py.robot.motor_ports import run_loops_here
from frcsim_py.robot.robot import Robot
from frcsim_py.robot.values import load_with
from frcsim_py.session.built_in import BuiltIns
from frcsim_py.session.driver_station import DriverStation
from frcsim_py.session.entrants import MOST_PER_ALLIANCE, Entrant
from frcsim_py.session.player import Player
from frcsim_py.session.session import Session
from frcsim_py.session.settings import Settings
from frcsim_py.world.world import World

TAKEN = 1.0  # m from a robot's centre, within which no other is started


def _usual_start(game: Game, alliance: str, number: int) -> Vector:
    """A robot takes the next place if one that was put down by hand stands in its own."""
    places = [game.field.sides[alliance].planar(start) for start in game.field.file.starts]
    taken = [robot.placement()[0][:2] for side in game.contestants.values() for robot in side]
    free = (
        place
        for place in places[number - 1 :] + places[: number - 1]
        if all(math.dist(place[:2], other) > TAKEN for other in taken)
    )
    return next(free, places[number - 1])


def _codes_origin(entrant: Entrant, model: Model, link: Link) -> tuple[OriginName, bool]:
    """The code's origin, and whether that is only assumed because it has yet to connect."""
    if chosen := entrant.origin or model.code.origin:
        return chosen, False
    if release := link.wpilib_release():
        return origin_of(release), False
    return origin_of(declared_release(Path(entrant.program)) or VERSION), True


def _add_player(
    built_ins: BuiltIns,
    settings: Settings,
    entrant: Entrant,
    path: Path | None,
    link: Link | None,
    flag: str,
) -> Player:
    game, field, alliance = built_ins.game, built_ins.game.field, entrant.alliance
    number = len(game.contestants[alliance]) + 1
    if number > MOST_PER_ALLIANCE:
        cause = f"An alliance has at most {MOST_PER_ALLIANCE} robots."
        raise InputError("limit.robots", flag, cause, "Leave one out.")
    is_first = not any(game.contestants.values())
    values = dict(settings.values) if is_first else {}
    model, model_text = (
        built_ins.model(entrant) if path is None else (load_with(path, values), None)
    )
    origin_name, is_assumed = _codes_origin(entrant, model, link) if link else ("corner", False)
    origin = Origin(origin_name, field.file.size)
    if is_first:  # the first robot settles the match's origin
        field.origin = Origin(settings.origin or origin_name, field.file.size)
    usual = _usual_start(game, alliance, number)
    start = field.origin.planar(entrant.start) if entrant.start else usual
    name = f"{alliance} {number}"
    if path is None:
        robot = Robot(field.world, model, start, name)
    else:
        robot = Robot.from_file(field.world, model, path, start, name)
    robot.join(game, alliance)
    player = Player(
        robot, link or built_ins.link(entrant, robot), DriverStation(alliance, number), origin
    )
    player.program.origin_check.is_assumed = is_assumed
    player.has_code = link is not None
    player.model_file, player.model_text = str(path), model_text
    player.program.follows_reset = player.program.follows_path = entrant.start is None
    if (place := player.program.find_place(start, flag)) != start:
        player.program.put_down(place)
    return player


def _has_ctre_firmware(settings: Settings, number: int, player: Player) -> bool:
    if settings.ctre_firmware:
        return settings.ctre_firmware[number]
    return player.link.has_ctre_firmware


def build_session(settings: Settings, links: Sequence[Link]) -> Session:
    """There is a link for each robot that has a project, in order."""
    game = Game(Field(World(settings.step), settings.field), settings.seed)
    built_ins = BuiltIns(game)
    own = Entrant(
        settings.alliance,
        settings.project,
        settings.start,
        origin=settings.codes_origin or settings.origin,
    )
    players = [_add_player(built_ins, settings, own, settings.model_path, links[0], "--start")]
    others = iter(links[1:])
    for entrant in settings.others:
        if isinstance(entrant.program, Path):
            model = entrant.program / "frcsim.toml"
            entrant = replace(entrant, origin=entrant.origin or settings.origin)
            players.append(
                _add_player(built_ins, settings, entrant, model, next(others), "--robot")
            )
        else:
            players.append(_add_player(built_ins, settings, entrant, None, None, "--robot"))
    for number, player in enumerate(players):
        if _has_ctre_firmware(settings, number, player):
            player.has_ctre_firmware = True
        else:
            run_loops_here(game.field.world, player.robot.harness)
    game.make_room_for_robots()
    return Session(game, players, settings)
