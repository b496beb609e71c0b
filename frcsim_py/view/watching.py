"""Showing a running session in the page."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from frcsim_py.errors import InputError
from frcsim_py.field.field import Field
from frcsim_py.field.loading import beside_field
from frcsim_py.robot import asset
from frcsim_py.robot.robot import Robot
from frcsim_py.session import track
from frcsim_py.session.session import Session
from frcsim_py.view.browser import open_page
from frcsim_py.view.server import Server
from frcsim_py.world.geometry import from_euler

PERIOD = 0.015  # s of wall time: the least between pictures
PATIENCE = 20.0  # s for a browser to start


def robot_glb_files(robot: Robot, number: int) -> tuple[list[dict[str, Any]], dict[str, Path]]:
    """Where the page puts each .glb file of a robot; and the files, by their names there."""
    look = robot.model.look
    try:
        parts = asset.parts(look, robot.folder)
        if look.model is not None:
            path = asset.check_glb(robot.folder / look.model)
            parts = [asset.Part(path, "chassis", look.position, from_euler(*look.rotation))]
    except InputError as error:
        raise error.within(f"{robot.folder}: look.{'model' if look.model else 'asset'}") from None
    named = {f"{number}-{place}" if place else f"{number}": x for place, x in enumerate(parts)}
    drawn = [
        {"url": f"/model/{name}", "mount": mount, "position": position, "orientation": orientation}
        for name, (_, mount, position, orientation) in named.items()
    ]
    return drawn, {name: part.path for name, part in named.items()}


def field_glb_file(field: Field) -> tuple[dict[str, Any], dict[str, Path]]:
    """What the scenery gains if the field has a .glb file; and the file, by its name there."""
    if field.file.model is None:
        return {}, {}
    try:
        path = asset.check_glb(beside_field(field.path, field.file.model), "field")
    except InputError as error:
        raise error.within(f"{field.path}: model") from None
    return {"model": f"/model/field?{path.stat().st_mtime_ns}"}, {"field": path}


def show_session(server: Server, session: Session) -> None:
    drawn, models = field_glb_file(session.game.field)
    scenery = track.scenery(session) | drawn
    for number, player in enumerate(session.players):
        scenery["robots"][number]["files"], paths = robot_glb_files(player.robot, number)
        models |= paths
    server.show(scenery, track.snapshot(session), models)


def watch(session: Session, note: Callable[[str], object]) -> None:
    """Show a booted session until it closes. This returns once the page is open."""
    server, due = Server(), 0.0
    session.resources.callback(server.close)
    session.resources.callback(lambda: server.draw(track.snapshot(session)))
    show_session(server, session)
    note(f"The view is at {server.link()}")
    deadline = time.monotonic() + PATIENCE * open_page(server.link())
    while not server.pages and time.monotonic() < deadline:
        time.sleep(0.05)

    def draw(session: Session) -> None:
        nonlocal due
        if (now := time.perf_counter()) >= due:
            due = now + PERIOD
            server.draw(track.snapshot(session))
            track.ask_for_ghosts(session)

    session.late_observers.append(draw)
