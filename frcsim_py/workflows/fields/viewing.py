"""`frcsim field view`: showing a field file in the page, again each time that it is saved."""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from frcsim_py.errors import InputError
from frcsim_py.field.field import Field
from frcsim_py.field.game import Game
from frcsim_py.field.loading import find_field
from frcsim_py.physics.algebra import NO_ROTATION, ZERO, Vector
from frcsim_py.session import track
from frcsim_py.view.browser import open_page
from frcsim_py.view.server import Server
from frcsim_py.view.watching import field_glb_file
from frcsim_py.world.geometry import from_euler
from frcsim_py.world.world import World

PERIOD = 0.25  # s between looks at the file


def _guides(field: Field) -> Iterator[dict[str, Any]]:
    """What the file places but a match doesn't show: boxes, and arrows from a point."""
    file = field.file
    for side in field.sides.values():
        boxes: list[tuple[Vector, Vector, Vector]] = [
            (goal.position, goal.size or (0.06, 0.06, 0.06), goal.rotation) for goal in file.goal
        ]
        refills = [chute.refill for chute in file.chute.values() if chute.refill]
        boxes += [(zone.position, zone.size, (0, 0, 0)) for zone in refills]
        boxes += [((x, y, 0.1), (0.9, 0.9, 0.2), (0, 0, yaw)) for x, y, yaw in file.starts]
        own = {"alliance": side.alliance}
        for position, size, rotation in boxes:
            turn = side.orientation(from_euler(*rotation))
            yield own | {"position": side.point(position), "size": size, "orientation": turn}
        for area in file.area.values():
            corners = [(x, y, z) for x, y in area.outline(side).tolist() for z in (0.0, 0.01)]
            placement = {"position": ZERO, "orientation": NO_ROTATION}
            yield own | placement | {"type": "hull", "points": corners}
        outlets = [each for goal in file.goal for each in goal.exits]
        for outlet in (
            *outlets,
            *(each for chute in file.chute.values() for each in chute.outlets),
        ):
            way = side.direction(outlet.velocity)
            yield own | {"position": side.point(outlet.position), "velocity": way}


def _show(server: Server, path: Path, save: int) -> list[str]:
    """Returns the warnings. `save` counts the saves, so that the page gets each one."""
    game = Game(field := Field(World(), path))
    drawn, models = field_glb_file(field)
    scenery = track.field_scenery(game) | drawn
    scenery |= {
        "save": save,
        "guides": list(_guides(field)),
        "clashes": [{"text": str(clash), "place": clash.place} for clash in game.clashes],
        "warnings": field.world.warnings,
    }
    active = dict.fromkeys(field.sides, True)
    server.show(scenery, track.pack({"active": active}, [], game.pieces), models)
    return field.world.warnings


def _stamp(path: Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):  # some editors remove the file for a moment as they save
        return (status := path.stat()).st_mtime_ns, status.st_size
    return None


def show_field(name: str, note: Callable[[str], object]) -> NoReturn:
    """It runs until Ctrl-C. After a mistake the page shows the message over the last good field."""
    path, shown, saves = find_field(name), None, 0
    if not path.is_file():
        raise InputError("file.missing", str(path), "There is no such file.", "Check the path.")
    with contextlib.closing(Server()) as server:
        link = f"{server.link()}field.html#watch"
        note(f"The field is at {link} and follows {path}. Ctrl-C ends it.")
        open_page(link)
        while True:
            if (stamp := _stamp(path)) and stamp != shown:
                shown, saves, error = stamp, saves + 1, ""
                try:
                    lines = [f"warning: {each}" for each in _show(server, path, saves)]
                except InputError as fault:
                    lines = [f"error: {(error := str(fault))}"]
                server.tell("file", {"name": str(path), "error": error})
                note("\n".join(lines) or "Nothing is inside a solid.")
            time.sleep(PERIOD)
