"""A .wpilog's records. WPILib's own reader can't tell a whole file from one that is cut off.

One pass finds where each record begins. Only the topics that are asked for are decoded.
"""

import struct
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from frcsim_py.errors import InputError
from frcsim_py.world.checks import Array

MAGIC = b"WPILOG"
HEADER = struct.Struct("<6sHI")  # the magic, the version, and the length of a free text
START, FINISH, SET_METADATA = 0, 1, 2  # kinds of control record
MOST_TOPICS = 20_000
MOST_CONTROL_RECORDS = 500_000
CHUNK = 2_000_000  # bytes between reports of progress
LONGEST_LOG = 7200.0  # s: a time further than this from a topic's middle is damage
# A record's first byte gives the widths of its topic's number, its size and its time, less one.
LAYOUTS = [
    (2 + (first & 3), 1 + (first >> 2 & 3), 4 + (first & 3) + (first >> 2 & 3) + (first >> 4 & 7))
    for first in range(256)
]  # where the size is, its width, and where the payload is

Places = NDArray[np.int64]


def gather(data: NDArray[np.uint8], places: Places, width: int) -> NDArray[np.uint8]:
    """A row of `width` bytes from each place."""
    if not len(places):
        return np.zeros((0, width), np.uint8)
    return np.asarray(np.lib.stride_tricks.sliding_window_view(data, width)[places])


def _integers(data: NDArray[np.uint8], places: Places, widths: Places) -> Places:
    """The little-endian integer at each place. Each has its own width in bytes."""
    total = np.zeros(len(places), np.int64)
    for index in range(int(widths.max(initial=0))):
        byte = data.take(places + index, mode="clip").astype(np.int64)
        total |= np.where(index < widths, byte, 0) << 8 * index
    return total


@dataclass(eq=False)
class Topic:
    name: str
    type: str
    metadata: str
    data: NDArray[np.uint8] = field(repr=False)  # the whole file
    places: list[NDArray[np.uint32]] = field(default_factory=list, repr=False)  # of its records

    def records(self, most: int | None = None) -> tuple[Array, Places, Places]:
        """Each one's time in seconds, and where its payload is and how long, in order of time.

        A file's times are in µs in both seasons, though WPILib 2027's clock counts ns.
        """
        places = np.concatenate(self.places)
        places = places[:: 1 if most is None else len(places) // most + 1].astype(np.int64)
        first = self.data[places].astype(np.int64)
        size_at, size_width = places + 2 + (first & 3), 1 + (first >> 2 & 3)
        time_width = 1 + (first >> 4 & 7)
        times = _integers(self.data, size_at + size_width, time_width) / 1e6
        order = np.argsort(times, kind="stable")
        order = order[abs(times[order] - times[order[len(order) // 2]]) < LONGEST_LOG]
        sizes = _integers(self.data, size_at, size_width)
        return times[order], (size_at + size_width + time_width)[order], sizes[order]

    def items(self, kind: np.dtype[Any], skip: Any = 0) -> tuple[Array, Places, NDArray[Any]]:
        """Every item of every record, with its time and its index within the record."""
        times, starts, sizes = self.records()
        counts = np.where((sizes - skip) % kind.itemsize, 0, (sizes - skip) // kind.itemsize)
        counts = np.maximum(counts, 0)
        index = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        places = np.repeat(starts + skip, counts) + index * kind.itemsize
        values = gather(self.data, places, kind.itemsize).view(kind)[:, 0]
        return np.repeat(times, counts), index, values

    def member(self, kind: str, offset: int, size: int) -> tuple[Array, NDArray[Any]]:
        """One number from each record that has this size."""
        times, starts, sizes = self.records()
        whole, number = sizes == size, np.dtype(kind)
        values = gather(self.data, starts[whole] + offset, number.itemsize).view(number)
        return times[whole], values[:, 0]

    def usual_size(self) -> int:
        """The commonest size in bytes among the records that aren't empty."""
        sizes = self.records(most=50)[2]
        values, counts = np.unique(sizes[sizes > 0], return_counts=True)
        return int(values[counts.argmax()]) if len(values) else 0

    def texts(self, longest: int) -> tuple[Array, NDArray[np.str_]]:
        """Each time that the text changes. One that is longer counts as empty."""
        times, starts, sizes = self.records()
        sizes = np.where(sizes > longest, 0, sizes)
        columns = [
            np.where(index < sizes, self.data.take(starts + index, mode="clip"), 0)
            for index in range(max(1, int(sizes.max())))
        ]
        raw = np.column_stack(columns).view(f"S{len(columns)}")[:, 0]
        changes = np.append(True, raw[1:] != raw[:-1])
        return times[changes], np.char.decode(raw[changes], errors="replace")


def _record_places(data: bytes, at: int) -> Iterator[tuple[NDArray[np.uint32], int]]:
    """A chunk at a time: where whole records begin, and where the last one ends or should."""
    length, layouts = len(data), LAYOUTS
    while at < length:
        places, end = array("I"), min(length, at + CHUNK)
        add = places.append
        try:
            while at < end:
                add(at)
                size_at, width, payload_at = layouts[data[at]]
                if width == 1:
                    at += payload_at + data[at + size_at]
                else:
                    size = data[at + size_at : at + size_at + width]
                    at += payload_at + int.from_bytes(size, "little")
        except IndexError:
            at = length + 1
        yield np.array(places[:-1] if at > length else places, np.uint32), at


def _texts(payload: bytes, count: int) -> list[str]:
    """The texts of a control record, which follow its kind and its topic's number."""
    texts, at = [], 5
    for _ in range(count):
        end = at + 4 + int.from_bytes(payload[at : at + 4], "little")
        texts.append(payload[at + 4 : end].decode(errors="replace"))
        at = end
    return texts


def _too_many(file: str) -> InputError:
    return InputError("limit.log", file, f"It has over {MOST_TOPICS} entries.", "Log fewer.")


def read_topics(
    data: bytes, file: str, progress: Callable[[float], object] = float
) -> tuple[list[Topic], bool]:
    """The topics that have records, and whether the file ends within a record."""
    if len(data) < HEADER.size:
        cause = f"It ends after {len(data)} bytes, before any record."
        raise InputError("log.cut-off", file, cause, "Copy it from the robot again.")
    _, version, extra = HEADER.unpack_from(data)
    if version >> 8 != 1:
        cause = f"It is version {version >> 8} of the format, and this release reads version 1."
        raise InputError("load.version", file, cause, "Upgrade frcsim.")
    view, end, controls = np.frombuffer(data, np.uint8), HEADER.size + extra, 0
    topics: dict[tuple[str, str], Topic] = {}
    live: dict[int, Topic] = {}  # by number, which a later topic may take over
    for places, end in _record_places(data, HEADER.size + extra):
        numbers = _integers(view, places.astype(np.int64) + 1, 1 + (view[places] & 3).astype(int))
        owners = {number: [(0, topic)] for number, topic in live.items()}  # each from a place on
        for place in places[numbers == 0].tolist():
            size_at, width, payload_at = LAYOUTS[data[place]]
            size = int.from_bytes(data[place + size_at : place + size_at + width], "little")
            payload = data[place + payload_at : place + payload_at + size]
            number, controls = int.from_bytes(payload[1:5], "little"), controls + 1
            if number and payload[0] == START:
                name, kind, metadata = _texts(payload, 3)
                live[number] = topics.setdefault((name, kind), Topic(name, kind, metadata, view))
                owners.setdefault(number, []).append((place, live[number]))
            elif number in live and payload[0] == SET_METADATA:
                (live[number].metadata,) = _texts(payload, 1)
            elif number in live and payload[0] == FINISH:
                del live[number]
            if max(len(topics), len(live)) > MOST_TOPICS or controls > MOST_CONTROL_RECORDS:
                raise _too_many(file)
        order = np.argsort(numbers, kind="stable")
        places, numbers = places[order], numbers[order]
        lows, highs = (np.searchsorted(numbers, list(owners), side) for side in ("left", "right"))
        for turns, low, high in zip(owners.values(), lows, highs, strict=True):
            if high > low:
                own = places[low:high]
                shares = np.split(own, np.searchsorted(own, [place for place, _ in turns]))[1:]
                for (_, topic), share in zip(turns, shares, strict=True):
                    topic.places += [share] * bool(len(share))
        progress(min(1.0, end / len(data)))
    return [topic for topic in topics.values() if topic.places], end > len(data)
