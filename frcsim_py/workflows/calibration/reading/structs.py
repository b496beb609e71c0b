"""Where the numbers lie in a struct, by the schema that the log holds for it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from frcsim_py.workflows.calibration.reading.wpilog import Topic

NUMBERS = {"double": "<f8", "float64": "<f8", "float": "<f4", "float32": "<f4"}
NUMBERS |= {"bool": "u1", "char": "u1"}
NUMBERS |= {f"{u}int{8 * size}": f"<{u or 'i'}{size}" for u in ("", "u") for size in (1, 2, 4, 8)}
MEMBER = re.compile(r"(?:(?:enum\s*)?\{[^}]*\}\s*)?([\w:]+)\s+(\w+)\s*(?:\[\s*(\d{1,3})\s*\])?")
MOST_MEMBERS = 200
LONGEST_SCHEMA = 4000  # bytes
DEEPEST = 6
# A log that began before NetworkTables had published the schemas lacks them.
WPILIBS = {
    "Rotation2d": "double value",
    "Translation2d": "double x;double y",
    "Pose2d": "Translation2d translation;Rotation2d rotation",
    "Quaternion": "double w;double x;double y;double z",
    "Rotation3d": "Quaternion q",
    "Translation3d": "double x;double y;double z",
    "Pose3d": "Translation3d translation;Rotation3d rotation",
    "SwerveModuleState": "double speed;Rotation2d angle",
    "SwerveModuleVelocity": "double velocity;Rotation2d angle",  # 2027's name for the last
    "SwerveModulePosition": "double distance;Rotation2d angle",
}
# These structs name their members for the wheels, and say what they hold only in their own name.
WHEELS = re.compile(r"(?:Differential|Mecanum)DriveWheel(Speeds|Velocities|Positions|Voltages)")
HELD = {"Speeds": "speed", "Velocities": "velocity", "Positions": "distance", "Voltages": "volts"}
WHEEL_NAMES = {
    "Differential": ("left", "right"),
    "Mecanum": ("front_left", "front_right", "rear_left", "rear_right"),
}
POSES = ("Pose2d", "Pose3d")


class Member(NamedTuple):
    path: str  # such as "/angle"
    offset: int  # bytes
    kind: str  # numpy's name for a number, or one of `POSES`
    within: str  # the struct that it is a member of


class Layout(NamedTuple):
    size: int
    members: list[Member]


def schemas_of(topics: Sequence[Topic]) -> dict[str, str]:
    return WPILIBS | {
        topic.name.rpartition("struct:")[2]: str(topic.texts(LONGEST_SCHEMA)[1][-1])
        for topic in topics
        if topic.type == "structschema" and sum(map(len, topic.places)) < 1000
    }


def layout_of(name: str, schemas: Mapping[str, str], depth: int = 0) -> Layout | None:
    """A struct's size and members, or None if a schema is missing or has bit fields."""
    if name in NUMBERS:
        return Layout(np.dtype(NUMBERS[name]).itemsize, [Member("", 0, NUMBERS[name], "")])
    if name in POSES:
        return Layout(24 if name == "Pose2d" else 56, [Member("", 0, name, name)])
    if name == "Rotation2d":
        return Layout(8, [Member("", 0, "<f8", name)])
    if wheels := WHEELS.fullmatch(name):
        paths = [f"/{each}/{HELD[wheels[1]]}" for each in WHEEL_NAMES[name.partition("Drive")[0]]]
        return Layout(8 * len(paths), [Member(p, 8 * n, "<f8", name) for n, p in enumerate(paths)])
    if name not in schemas or depth > DEEPEST:
        return None
    size, members = 0, list[Member]()
    for text in filter(None, map(str.strip, schemas[name].split(";"))):
        match = MEMBER.fullmatch(text)
        inner = match and layout_of(match[1], schemas, depth + 1)
        if not match or not inner:
            return None
        for index in [f"/{n}" for n in range(int(match[3]))] if match[3] else [""]:
            members += [
                Member(f"/{match[2]}{index}{path}", size + offset, kind, within or name)
                for path, offset, kind, within in inner.members
            ]
            size += inner.size
            if len(members) > MOST_MEMBERS:
                return None
    return Layout(size, members) if size else None
