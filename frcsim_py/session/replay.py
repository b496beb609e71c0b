"""Running a recording again, by applying its inputs to a new world."""

import contextlib
import tempfile
import time
import warnings
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from frcsim_bridge.seasons import OriginName
from frcsim_py import files
from frcsim_py.field.origin import origin_named
from frcsim_py.session import bots, faults, inputs, recording, variation  # noqa: F401 (Input.kinds)
from frcsim_py.session.building import build_session
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.recording_file import RecordingFile
from frcsim_py.session.session import Input, Session
from frcsim_py.session.settings import Settings
from frcsim_py.session.starts import MOST_PUSH
from frcsim_py.session.summary import summarize
from frcsim_py.world.arithmetic import platform_math
from frcsim_py.world.world import RotationLimitWarning

SHORTEST_STEP = 0.0001  # s


class Recording(RecordingFile):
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
            self._reporting_damage(),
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
                *changes, mark = files.parse_json(f"[{lines}]")
                for kind, *fields in changes:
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
