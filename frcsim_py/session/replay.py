"""Reading a recording: its track as it was seen, and its inputs applied to a new world."""

import bisect
import contextlib
import itertools
import tempfile
import time
import warnings
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, overload

from frcsim_bridge.seasons import OriginName
from frcsim_py import files
from frcsim_py.errors import DAMAGED_DATA, FrcsimError, InputError
from frcsim_py.field.origin import origin_named
from frcsim_py.session import bots, faults, inputs, recording, variation  # noqa: F401 (inputs)
from frcsim_py.session.building import build_session
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.recording import CHUNK, LENGTH, MAGIC, VERSION
from frcsim_py.session.session import Input, Session
from frcsim_py.session.settings import Settings
from frcsim_py.session.starts import MOST_PUSH
from frcsim_py.session.summary import summarize
from frcsim_py.session.track import status_of
from frcsim_py.world.arithmetic import platform_math
from frcsim_py.world.world import RotationLimitWarning

MOST_BYTES, MOST_CHUNKS = 1_000_000_000, 500_000  # a day's run has 350,000 chunks
MOST_CHUNK_BYTES = 16_000_000  # once inflated
MOST_INFLATION = 250  # of the whole file: our level of zlib packs even zeros less than this
MOST_PICTURES = 100  # in a chunk; we write about 13
SHORTEST_STEP = 0.0001  # s


def _inflate(packed: bytes) -> bytes | None:
    """None unless it is whole, and its checksum is right."""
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


class Recording:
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
    def _understanding(self) -> Iterator[None]:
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
        with self._understanding():
            return dict(files.parse_json(zlib.decompress(chunk).decode()))

    def scenery(self) -> dict[str, Any]:
        return self._document(recording.SCENERY)

    def track(self) -> Track:
        chunks = self._require(recording.TRACK)
        with self._understanding():
            pictures = Track(chunks)
        if not pictures:
            cause = "It ends before the robot had booted."
            raise InputError("recording.empty", str(self.path), cause, "Record it again.")
        return pictures

    def replay(self, origin: OriginName | None = None) -> dict[str, Any]:
        """The summary of a run, with `reproduced`: whether every recorded hash came out again.

        Its poses are from `origin`, or else from the one that the run had.
        """
        header, blocks = self._document(recording.HEADER), self._require(recording.INPUTS)
        notes = (
            []
            if self.is_whole
            else ["[replay.cut] The recording is cut off, and ends here. Record it again."]
        )
        diverged: float | None = None
        with (
            self._understanding(),
            warnings.catch_warnings(action="ignore", category=RotationLimitWarning),
            contextlib.nullcontext() if "arithmetic" in header["laws"] else platform_math(),
        ):
            session = _rebuild(header)
            session.world.store.scene.resolves_squeezes = "squeeze" in header["laws"]
            if "piece" not in header["laws"]:
                session.game.pieces.make_plain_bodies()
            if "launcher" not in header["laws"]:  # without that law only the feeder sets the pace
                for launcher in (each for one in session.players for each in one.robot.launchers):
                    launcher.interval, launcher.passes_pieces = 0.0, False
            session.game.field.origin = replace(session.origin, name=origin or session.origin.name)
            session.world.step(0)
            started = time.perf_counter()
            for block in blocks:
                lines = zlib.decompress(block).decode().rstrip().replace("\n", ",")
                *inputs, mark = files.parse_json(f"[{lines}]")
                for kind, *fields in inputs:
                    if kind == "AddNoise" and "sensor" not in header["laws"]:
                        continue  # without that law only the code saw noise, and no code runs here
                    session.apply(Input.kinds[kind].from_json(*fields))
                session.start = int(mark["start"])
                if diverged is None and mark["state_hash"] not in (None, session.world.state_hash):
                    diverged = session.time
            session.wall_time = time.perf_counter() - started
            summary = summarize(session)
            if diverged is not None:
                notes.append(_divergence(header, diverged))
        return summary | {"reproduced": diverged is None, "warnings": summary["warnings"] + notes}


def _divergence(header: dict[str, Any], seconds: float) -> str:
    reason = "Its release and platform are these, so please report it."
    if any(header[key] != value for key, value in recording.made_by().items()):
        reason = f"It was made by frcsim {header['release']:.20} on {header['platform']:.40}."
    return (
        f"[replay.diverged] By {seconds:.2f} s this replay differs from the recording. {reason} "
        "Pass --view to see what really happened."
    )


def _rebuild(header: dict[str, Any]) -> Session:
    """The recorded files are checked as any others are. No robot gets any code."""
    if not SHORTEST_STEP <= header["step"] <= 0.02:
        raise ValueError("the step is out of range")
    with tempfile.TemporaryDirectory(prefix="frcsim-") as scratch:
        field = Path(scratch, "field.toml")
        field.write_text(header["field"], encoding="utf-8")
        entrants = []
        for number, robot in enumerate(header["robots"][:7]):
            program: Path | str = "parked"
            if robot["model"] is not None:
                (program := Path(scratch, f"robot {number + 1}")).mkdir()
                (program / "frcsim.toml").write_text(robot["model"], encoding="utf-8")
            start = robot["start"] and tuple(robot["start"])
            origin = origin_named(robot.get("origin", "corner"), "origin")
            entrants.append(Entrant(robot["alliance"], program, start, origin=origin))
            if robot.get("scorer"):
                (model := Path(scratch, f"{number}.toml")).write_text(robot["scorer"], "utf-8")
                entrants[-1] = replace(entrants[-1], program="scorer", model=model)
        own, *others = entrants
        settings = Settings(
            project=Path(own.program),
            model=Path(own.program, "frcsim.toml"),
            field=str(field),
            start=own.start,
            alliance=own.alliance,
            seed=header["seed"],
            step=header["step"],
            others=tuple(others),
            origin=origin_named(header.get("origin", own.origin), "origin"),
            codes_origin=own.origin,
            # The first release ran CTRE's firmware for every robot but a real controller's.
            ctre_firmware=tuple(
                bool(robot.get("ctre_firmware", number > 0 or not header.get("on_bench")))
                for number, robot in enumerate(header["robots"][:7])
            ),
        )
        session = build_session(settings, [bots.BotLink(bots.parked) for _ in entrants])
    for player in session.players:  # a start that ended the run is not among its inputs
        player.program.refuses_start = False
        player.program.most_push = min(float(header.get("most_push", 0)), MOST_PUSH)
    return session
