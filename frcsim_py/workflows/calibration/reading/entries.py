"""A log's topics as entries of one number, text or pose each: structs and arrays are split up."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from frcsim_py.errors import InputError, suggest
from frcsim_py.workflows.calibration.reading import structs
from frcsim_py.workflows.calibration.reading.robot_log import Series
from frcsim_py.workflows.calibration.reading.wpilog import Topic, gather
from frcsim_py.world.checks import Array

NUMBERS = {"double": "<f8", "float": "<f4", "int64": "<i8", "boolean": "u1"}
CONTROL_WORD = "struct:ControlWord"  # WPILib 2027's Driver Station
MODE_BIT = 56  # of a control word: two bits of mode, and then whether it is enabled
LONGEST_TEXT = 32  # bytes: only a mode or a test's state is of use
LONGEST_ARRAY = 16
LARGEST = 1e9  # beyond this a number is damage
# CTRE's generated Telemetry class of 2025 writes each module's angle and then its speed.
CTRE_STATES = re.compile(r"DriveState/Module(States|Targets)$")
POSE_ARRAY = re.compile(r"(pose|/Robot|botpose(_orb)?_wpiblue|odometry)$", re.IGNORECASE)
LIMELIGHT_LATENCY = 6  # its index in a botpose; it is in ms

Samples = tuple[Array, Any]


@dataclass(eq=False)
class Entry:
    name: str
    load: Callable[[], Samples]
    kind: Literal["number", "flag", "text", "pose"] = "number"
    metadata: str = ""
    within: str = ""  # the struct that it is a member of; WPILib's are in SI units

    @functools.cached_property
    def series(self) -> Series:
        """Its samples, without the values that are missing or damaged."""
        with np.errstate(invalid="ignore", over="ignore"):
            times, values = self.load()
            if self.kind == "text":
                return Series(times, values, self.name)
            values = values.astype(float)
            whole = (abs(values) < LARGEST).all(axis=tuple(range(1, values.ndim)))
        return Series(times[whole], values[whole], self.name)


def _struct_poses(topic: Topic, member: structs.Member, size: int, clock: int | None) -> Samples:
    """The poses in a struct, or in each item of an array of structs.

    `clock` is the offset of an item's own timestamp, if it has one.
    """
    times, _, items = topic.items(np.dtype((np.void, size)))
    data, starts = np.frombuffer(items.tobytes(), np.uint8), np.arange(len(items)) * size
    rows = gather(data, starts + member.offset, 24 if member.kind == "Pose2d" else 56).view("<f8")
    if member.kind == "Pose3d":
        w, x, y, z = rows[:, 3:].T
        yaw = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
        rows = np.column_stack([rows[:, :2], yaw])
    if clock is not None:
        taken = gather(data, starts + clock, 8).view("<f8")[:, 0]
        times = np.where(abs(times - taken) < 1, taken, times)
    order = np.argsort(times, kind="stable")
    return times[order], rows[order]


def _array_poses(topic: Topic) -> Samples:
    """Field2d's x, y and degrees; or a Limelight's x, y, z, roll, pitch, yaw and latency."""
    times, starts, sizes = topic.records()
    is_limelight = "botpose" in topic.name.lower()
    count = LIMELIGHT_LATENCY + 1 if is_limelight else 3
    whole = sizes >= 8 * count if is_limelight else sizes == 8 * count
    times, rows = times[whole], gather(topic.data, starts[whole], 8 * count).view("<f8")
    if is_limelight:
        times = times - np.clip(np.nan_to_num(rows[:, LIMELIGHT_LATENCY]) / 1e3, 0, 1)
        rows = rows[:, [0, 1, 5]]
    order = np.argsort(times, kind="stable")
    return times[order], (rows * (1, 1, np.pi / 180))[order]


def _of_struct(topic: Topic, schemas: Mapping[str, str]) -> Iterator[Entry]:
    name = topic.type.removeprefix("struct:")
    if (layout := structs.layout_of(name.removesuffix("[]"), schemas)) is None:
        return
    clocks = [m.offset for m in layout.members if (m.path, m.kind) == ("/timestamp", "<f8")]
    poses = [member for member in layout.members if member.kind in structs.POSES]
    for pose in poses:
        load = functools.partial(_struct_poses, topic, pose, layout.size, next(iter(clocks), None))
        yield Entry(topic.name + pose.path, load, "pose", within=name)
    size = topic.usual_size()
    count = 0 if poses and name.endswith("[]") else size // layout.size
    for index in range(count if count <= LONGEST_ARRAY else 0):
        stem = f"{topic.name}/{index}" if name.endswith("[]") else topic.name
        for path, offset, kind, within in layout.members:
            if kind not in structs.POSES:
                load_one = functools.partial(topic.member, kind, index * layout.size + offset, size)
                yield Entry(stem + path, load_one, "number" if "f" in kind else "flag", "", within)


def _of_array(topic: Topic) -> Iterator[Entry]:
    if topic.type == "double[]" and POSE_ARRAY.search(topic.name):
        yield Entry(topic.name, functools.partial(_array_poses, topic), "pose")
        return
    kind, size = NUMBERS[topic.type.removesuffix("[]")], topic.usual_size()
    width = np.dtype(kind).itemsize
    for index in range(size // width if size // width <= LONGEST_ARRAY else 0):
        load = functools.partial(topic.member, kind, index * width, size)
        if CTRE_STATES.search(topic.name):
            path, within = (("angle", "Rotation2d"), ("speed", "SwerveModuleState"))[index % 2]
            yield Entry(f"{topic.name}/{index // 2}/{path}", load, within=within)
        else:
            yield Entry(f"{topic.name}/{index}", load, metadata=topic.metadata)


def _control_bits(topic: Topic) -> Samples:
    times, words = topic.member("<u8", 0, 8)
    return times, words >> np.uint64(MODE_BIT) & np.uint64(7)


def entries_of(topics: Sequence[Topic]) -> list[Entry]:
    """AdvantageScope's exports repeat each member of a struct or array, and those are left out."""
    schemas, split, plain = structs.schemas_of(topics), list[Entry](), list[Entry]()
    for topic in topics:
        if kind := NUMBERS.get(topic.type):
            load = functools.partial(topic.member, kind, 0, np.dtype(kind).itemsize)
            is_real = topic.type in ("double", "float")
            plain.append(Entry(topic.name, load, "number" if is_real else "flag", topic.metadata))
        elif topic.type == "string":
            plain.append(Entry(topic.name, functools.partial(topic.texts, LONGEST_TEXT), "text"))
        elif topic.type == CONTROL_WORD:
            load_bits = functools.partial(_control_bits, topic)
            plain.append(Entry(topic.name, load_bits, "flag", within="ControlWord"))
        elif topic.type in ("double[]", "float[]"):
            split += _of_array(topic)
        elif topic.type.startswith("struct:"):
            split += _of_struct(topic, schemas)
    names = {entry.name for entry in split}
    return split + [each for each in plain if each.name.removesuffix("/value") not in names]


def named(entries: Sequence[Entry], name: str, flag: str, is_pose: bool = False) -> Entry:
    """The entry with this whole name, or the only one with this ending.

    A leading minus reverses a number.
    """
    kinds = ("pose",) if is_pose else ("number", "flag")
    known = {entry.name: entry for entry in entries if entry.kind in kinds}
    wanted = name if is_pose else name.removeprefix("-")
    matches = [wanted] if wanted in known else []
    matches = matches or [each for each in known if each.lower().endswith(wanted.lower())]
    if len(matches) != 1:
        subject = "Several entries end" if matches else f"No {kinds[0]} ends"
        cure = suggest(wanted, matches or known)[:400]
        raise InputError("log.no-entry", flag, f'{subject} in "{wanted}".', cure)
    entry = known[matches[0]]
    if wanted == name:
        return entry
    negated = entry.series.time, -entry.series.values
    return Entry(entry.name, lambda: negated, "number", entry.metadata, entry.within)
