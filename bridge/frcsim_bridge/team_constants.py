"""Searching the team's modules, classes and objects for the robot's sizes, for `frcsim init`."""

import re
from collections.abc import Iterator
from typing import Any

from frcsim_bridge import team_code
from frcsim_bridge.events import Mounting
from frcsim_bridge.odometry import yaw_of
from frcsim_bridge.seasons import geometry

SIZE_NAMES = re.compile("wheel|gear|ratio|reduction|track", re.IGNORECASE)
MOST_CONSTANTS = 500
LAUNCHER = re.compile("launch|shoot|turret|muzzle", re.IGNORECASE)
NOT_A_LAUNCHER = re.compile("cam|lime|photon|quest|target|hub|goal|field", re.IGNORECASE)
MOUNTINGS = ("Transform3d", "Translation3d", "Transform2d", "Translation2d", "Pose3d")
FURTHEST = 0.7  # m from the robot's middle, beyond which it is a place on the field
MOST_MOUNTINGS = 20

Attribute = tuple[str, str, Any]  # its owner's name, its own name, and its value


def _attributes(owner: Any, owner_name: str, depth: int = 0) -> Iterator[Attribute]:
    """It also looks in the team's classes that are among them, to this depth."""
    for name, value in list(vars(owner).items()):
        if depth and isinstance(value, type) and team_code.is_teams(value.__module__):
            yield from _attributes(value, value.__qualname__, depth - 1)
        else:
            yield owner_name, name, value


def _sizes_among(attributes: Iterator[Attribute]) -> dict[str, float]:
    return {
        f"{owner}.{name}": float(value)
        for owner, name, value in attributes
        if isinstance(value, int | float) and not isinstance(value, bool)
        if SIZE_NAMES.search(name) and abs(value) < 1e6
    }


def named_constants() -> dict[str, float]:
    """The numbers whose names suggest a drivetrain."""
    found: dict[str, float] = {}
    for name, module in team_code.modules().items():
        found |= _sizes_among(_attributes(module, name, depth=2))
    for item in team_code.objects():
        found = _sizes_among(_attributes(item, type(item).__name__)) | found
    return dict(list(found.items())[:MOST_CONSTANTS])


def corner_spacings() -> dict[str, float]:
    """From four translations at the corners of a rectangle, if the team's objects hold any."""
    corners: dict[tuple[float, float], set[tuple[bool, bool]]] = {}
    for item in team_code.objects():
        for place in (x for x in vars(item).values() if type(x) is geometry.Translation2d):
            if 0.1 < abs(place.x) < 0.5 and 0.1 < abs(place.y) < 0.5:
                size = (round(2 * abs(place.x), 4), round(2 * abs(place.y), 4))
                corners.setdefault(size, set()).add((place.x > 0, place.y > 0))
    sizes = [size for size in corners if len(corners[size]) == 4]
    return {"wheelbase": sizes[0][0], "track_width": sizes[0][1]} if sizes else {}


def may_be_launcher(name: str, x: float, y: float, z: float) -> bool:
    is_on_robot = abs(x) < FURTHEST and abs(y) < FURTHEST and 0 <= z < 2 * FURTHEST
    return is_on_robot and any((x, y, z)) and not NOT_A_LAUNCHER.search(name)


def _mountings_among(attributes: Iterator[Attribute]) -> Iterator[Mounting]:
    for owner, name, value in attributes:
        if type(value).__name__ in MOUNTINGS and LAUNCHER.search(full := f"{owner}.{name}"):
            x, y, z = value.x, value.y, getattr(value, "z", 0.0)
            if may_be_launcher(name, x, y, z):
                yaw = yaw_of(value.rotation()) if hasattr(value, "rotation") else 0.0
                yield {"name": full, "position": (x, y, z), "yaw": yaw}


def launcher_mountings() -> list[Mounting]:
    """The transforms whose names suggest that they say where the launcher is."""
    found: list[Mounting] = []
    for name, module in team_code.modules().items():
        found += _mountings_among(_attributes(module, name, depth=3))
    for item in team_code.objects():
        found += _mountings_among(_attributes(item, type(item).__name__))
    return found[:MOST_MOUNTINGS]
