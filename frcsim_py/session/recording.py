"""Writing a session to a file as it runs. docs/testing.md gives the format."""

import contextlib
import json
import platform
import struct
import zlib
from importlib import metadata
from pathlib import Path
from typing import Any

from frcsim_py import files
from frcsim_py.field.loading import whole_text
from frcsim_py.robot.values import text_with
from frcsim_py.session import track
from frcsim_py.session.session import Input, Session
from frcsim_py.world.laws import LAWS

MAGIC, VERSION = b"frcsim-recording ", 1
SUFFIX = ".frcsim"
RECORDING = files.OutputKind("recording", MAGIC + rb"\d+\n")
CHUNK = struct.Struct("<cI")  # its kind, and the length of its compressed content
LENGTH = struct.Struct("<I")
HEADER, SCENERY, INPUTS, TRACK, END = b"H", b"S", b"I", b"T", b"E"
PICTURE_PERIOD = 40_000  # µs
FLUSH_PERIOD = 500_000  # µs of simulated time: the most that a killed run loses


def made_by() -> dict[str, Any]:
    """What must be the same for a replay's hash to be promised."""
    return {
        "release": metadata.version("frcsim-py"),
        "platform": f"{platform.system()} {platform.machine()}",
        "laws": {law.name: law.version for law in LAWS},
    }


def _text(path: Path) -> str:
    return files.read_text(path, files.MOST_TOML_BYTES)


def _header(session: Session) -> dict[str, Any]:
    settings = session.settings
    own = {
        "model": text_with(settings.model_path, dict(settings.values)),
        "alliance": settings.alliance,
    }
    robots: list[dict[str, Any]] = [own | {"start": settings.start}]
    for other, player in zip(settings.others, session.players[1:], strict=True):
        model = _text(other.program / "frcsim.toml") if isinstance(other.program, Path) else None
        robots.append({"model": model, "alliance": other.alliance, "start": other.start})
        if other.program == "scorer":
            robots[-1]["scorer"] = player.model_text
    for robot, player in zip(robots, session.players, strict=True):
        robot["ctre_firmware"] = player.has_ctre_firmware
        robot["origin"] = player.program.origin.name
    return made_by() | {
        "origin": session.origin.name,
        "seed": settings.seed,
        "step": settings.step,
        "most_push": session.players[0].program.most_push,
        "field": whole_text(session.game.field.path, session.game.field.file),
        "robots": robots,
    }


class Recorder:
    """Making one starts it, which must be before any input. It ends with the session."""

    def __init__(
        self, session: Session, path: Path, title: str = "", *, begin: bool = True
    ) -> None:
        """`title` names the run in the replay's page, which otherwise shows the file's name.

        Without `begin`, nothing reaches the disk until the caller begins `file`.
        """
        self._session, self.path = session, path
        self.file = files.GrowingFile(path, RECORDING)
        self._inputs: list[str] = []
        self._pictures = bytearray()
        self._clock, self._picture_time, self._flush_time = 0, 0, FLUSH_PERIOD
        header = json.dumps(_header(session)).encode()
        session.resources.callback(self._close)
        scenery = json.dumps(track.scenery(session) | {"title": title}).encode()
        # With a first, empty block, a run that is killed while the robot boots still replays.
        opening = {HEADER: header, SCENERY: scenery, INPUTS: self._take_inputs(None)}
        self._write(opening, b"%b%d\n" % (MAGIC, VERSION))
        if begin:
            self.file.begin()
        session.recorders.append(self._note)
        session.late_observers.append(self._observe)

    def _write(self, chunks: dict[bytes, bytes], data: bytes = b"") -> None:
        for kind, content in chunks.items():
            packed = zlib.compress(content, 3)
            data += CHUNK.pack(kind, len(packed)) + packed
        self.file.append(data)

    def _note(self, change: Input) -> None:
        self._inputs.append(json.dumps([type(change).__name__, *vars(change).values()]))
        self._clock = self._session.clock

    def _take_picture(self) -> None:
        picture = track.snapshot(self._session)
        self._pictures += LENGTH.pack(len(picture)) + picture
        self._picture_time = self._session.clock - self._session.start + PICTURE_PERIOD

    def _observe(self, session: Session) -> None:
        if session.start and session.clock - session.start >= self._picture_time:
            self._take_picture()
        session.odometry_due = session.start + self._picture_time
        if session.clock >= self._flush_time:
            self._flush_time = session.clock + FLUSH_PERIOD
            self._flush(session.world.state_hash)

    def _take_inputs(self, state_hash: str | None) -> bytes:
        mark = json.dumps({"start": self._session.start, "state_hash": state_hash})
        lines, self._inputs = [*self._inputs, mark], []
        return "\n".join(lines).encode()

    def _flush(self, state_hash: str | None) -> None:
        pictures, self._pictures = bytes(self._pictures), bytearray()
        self._write({TRACK: pictures, INPUTS: self._take_inputs(state_hash)})

    def _close(self) -> None:
        session = self._session
        # After Ctrl-C or a failed step the world may be ahead of the inputs, so it has no hash.
        is_whole = self._clock > 0 and round(session.world.time * 1e6) == self._clock
        with contextlib.closing(self.file):
            if is_whole:
                self._take_picture()
            self._flush(session.world.state_hash if is_whole else None)
            self._write({END: b""})
