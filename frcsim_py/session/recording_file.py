"""Reading a recording's chunks, and its track as it was seen. `replay.py` runs it again."""

import bisect
import contextlib
import itertools
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, overload

from frcsim_py import files
from frcsim_py.errors import DAMAGED_DATA, FrcsimError, InputError
from frcsim_py.session import recording
from frcsim_py.session.recording import CHUNK, LENGTH, MAGIC, VERSION
from frcsim_py.session.track import status_of

MOST_BYTES, MOST_CHUNKS = 1_000_000_000, 500_000  # a day's run has 350,000 chunks
MOST_CHUNK_BYTES = 16_000_000  # once inflated
MOST_INFLATION = 250  # of the whole file: our level of zlib packs even zeros less than this
MOST_PICTURES = 100  # in a chunk; we write about 13


def _inflate(packed: bytes) -> bytes | None:
    """A chunk's content, or None unless it is whole and its checksum is right."""
    inflater = zlib.decompressobj()
    with contextlib.suppress(zlib.error):
        content = inflater.decompress(packed, MOST_CHUNK_BYTES)
        return content if inflater.eof else None
    return None


def _split(pictures: bytes) -> list[bytes]:
    found, start = [], LENGTH.size
    while start < len(pictures):
        end = start + LENGTH.unpack_from(pictures, start - LENGTH.size)[0]
        found.append(pictures[start:end])
        start = end + LENGTH.size
        if len(found) > MOST_PICTURES:
            raise ValueError("a chunk has too many pictures")
    return found


class Track(Sequence[bytes]):
    """The snapshots. They stay compressed, so a long recording needs little memory."""

    def __init__(self, chunks: list[bytes]) -> None:
        self._chunks = chunks
        self._starts = [0, *itertools.accumulate(map(self._count, chunks))]
        self._latest: tuple[int, list[bytes]] = (-1, [])

    @staticmethod
    def _open(chunk: bytes) -> list[bytes]:
        return _split(zlib.decompress(chunk))

    def _count(self, chunk: bytes) -> int:
        """It raises now if a picture lacks what playback needs, rather than when that is shown."""
        statuses = map(status_of, self._open(chunk))
        return len([float(each["time"]) + each["robots"][0]["brownouts"] for each in statuses])

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> bytes: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[bytes]: ...
    def __getitem__(self, index: int | slice) -> bytes | Sequence[bytes]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        number, (opened, pictures) = bisect.bisect(self._starts, index) - 1, self._latest
        if number != opened:
            self._latest = (number, pictures := self._open(self._chunks[number]))
        return pictures[index - self._starts[number]]


class RecordingFile:
    """A file's chunks, up to the first that is cut short or damaged."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._chunks: dict[bytes, list[bytes]] = {}
        try:
            with path.open("rb") as file:
                self._check_version(file.readline(len(MAGIC) + 20))
                self._read_chunks(file, path.stat().st_size)
        except OSError as error:
            raise files.unreadable(path, error) from None
        self.is_whole = recording.END in self._chunks

    def _read_chunks(self, file: BinaryIO, size: int) -> None:
        room, count = MOST_CHUNK_BYTES + MOST_INFLATION * size, 0
        while size <= MOST_BYTES and count <= MOST_CHUNKS and room >= 0:
            if len(head := file.read(CHUNK.size)) < CHUNK.size:
                return
            kind, length = CHUNK.unpack(head)
            if (content := _inflate(packed := file.read(min(length, MOST_CHUNK_BYTES)))) is None:
                return
            self._chunks.setdefault(kind, []).append(packed)
            room, count = room - len(content), count + 1
        cause = (
            f"It is over {MOST_BYTES / 1e6:g} MB or {MOST_CHUNKS} chunks, or it inflates more "
            f"than {MOST_INFLATION} times."
        )
        raise InputError("file.too-large", str(self.path), cause, "Record a shorter run.")

    def _check_version(self, line: bytes) -> None:
        if not line.startswith(MAGIC) or not line.endswith(b"\n"):
            cure = "Give a file that --record wrote."
            raise InputError("recording.foreign", str(self.path), "It isn't a recording.", cure)
        if (version := line[len(MAGIC) :].decode(errors="replace").strip()) != str(VERSION):
            cause = f"It has format version {version}, and this release reads {VERSION}."
            cure = "Open it with the release of frcsim that wrote it, or a newer one."
            raise InputError("load.version", str(self.path), cause, cure)

    @contextlib.contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (FrcsimError, *DAMAGED_DATA) as error:
            reason = str(error) if isinstance(error, FrcsimError) else repr(error)
            cause = f"This release can't use what it holds ({reason:.200})."
            cure = "If another release wrote it, pass --view, which still shows it."
            raise InputError("recording.damaged", str(self.path), cause, cure) from None

    def _require(self, kind: bytes) -> list[bytes]:
        if kind not in self._chunks:
            cause = "It is cut off, or damaged, before anything happens."
            raise InputError("recording.empty", str(self.path), cause, "Record it again.")
        return self._chunks[kind]

    def _document(self, kind: bytes) -> dict[str, Any]:
        chunk = self._require(kind)[0]
        with self._reporting_damage():
            return dict(files.parse_json(zlib.decompress(chunk).decode()))

    def scenery(self) -> dict[str, Any]:
        return self._document(recording.SCENERY)

    def track(self) -> Track:
        chunks = self._require(recording.TRACK)
        with self._reporting_damage():
            pictures = Track(chunks)
        if not pictures:
            cause = "It ends before the robot had booted."
            raise InputError("recording.empty", str(self.path), cause, "Record it again.")
        return pictures
