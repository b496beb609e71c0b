"""The `frcsim` fixture: it starts matches, and keeps their recordings if the test fails."""

import contextlib
import math
import os
import re
import shutil
import sys
import tempfile
import warnings
import zlib
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from frcsim_bridge.seasons import geometry
from frcsim_py.errors import FrcsimError, InputError, RobotCodeError
from frcsim_py.field.frame import ALLIANCES
from frcsim_py.field.loading import BUILT_IN
from frcsim_py.field.origin import origin_named
from frcsim_py.files import output_folder
from frcsim_py.links.addresses import Address
from frcsim_py.links.link import Link
from frcsim_py.notation.section import Problem
from frcsim_py.programs.projects import is_java
from frcsim_py.robot.setup import parse_values
from frcsim_py.session.default_field import default_field
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.recording import SUFFIX, Recorder
from frcsim_py.session.settings import Settings
from frcsim_py.session.setup import launch_session
from frcsim_py.workflows.testing.match import Match
from frcsim_py.workflows.testing.outputs import KEPT_LINES, replay_command
from frcsim_py.workflows.testing.robot import planar
from frcsim_py.world import checks

MOST_LISTED = 6  # hits, and warnings, that a failure lists
SPINNING_DISTANCE = 0.4  # m for each turn: a robot that travels less is spinning on the spot


def find_project(test_file: Path) -> Path:
    """The nearest robot's folder above, or else the only one beside the tests' folder."""
    for folder in test_file.parents:
        if (folder / "robot.py").is_file() or is_java(folder):
            return folder
    beside = list(test_file.parent.parent.glob("*/robot.py"))
    if test_file.parent.name == "tests" and len(beside) == 1:  # `robotpy test` allows this layout
        return beside[0].parent
    cure = "Keep the tests in the robot's folder, or pass project= to frcsim.start."
    raise InputError("project.no-robot", str(test_file), "No robot is above it.", cure)


def _hil_link(address: Address) -> Link:
    from frcsim_py.links.networktables import NetworkTablesLink

    return NetworkTablesLink(address.hosts, address.port)


def _as_typed(values: Mapping[str, object]) -> tuple[tuple[str, str], ...]:
    try:
        return tuple(parse_values(values).items())
    except Problem as problem:
        raise InputError(problem.code, "put", problem.cause, problem.cure) from None


def _account(match: Match) -> list[str]:
    robot = match.robot
    pose, hits = robot.pose, robot.collisions
    lines = [
        f"At {match.time:.2f} s the robot was at x {pose.x:z.2f} m, y {pose.y:z.2f} m, heading "
        f"{pose.rotation().degrees():z.0f}°. It had travelled {robot.distance:.2f} m, and turned "
        f"{math.degrees(robot.turned):z.0f}° in all."
    ]
    turns = abs(robot.turned) / math.tau
    if turns > 1 and robot.distance < SPINNING_DISTANCE * turns:
        lines.append("It spun on the spot. `frcsim check` finds a wrong inversion.")
    if robot.tipped:
        lines.append(f"It tipped, by up to {math.degrees(robot.greatest_tilt):.0f}°.")
    lines += [
        f'At {hit.time:.2f} s it hit "{hit.other}" at {hit.speed:.1f} m/s.'
        for hit in hits[:MOST_LISTED]
    ]
    warnings_listed = match.explanation + match.warnings[:MOST_LISTED]
    return lines + [f"warning: {warning}" for warning in warnings_listed]


class Simulator:
    def __init__(self, test_file: Path, test_id: str, controller: Address | None) -> None:
        self._test_file, self._test_id, self._controller = test_file, test_id, controller
        self._resources = contextlib.ExitStack()
        self._matches: list[tuple[Match, Path]] = []  # each with its recording
        self._complaints: deque[str] = deque(maxlen=KEPT_LINES)

    def __repr__(self) -> str:
        return "<fixture>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def start(
        self,
        *,
        field: str | os.PathLike[str] | None = None,
        start: geometry.Pose2d | None = None,
        origin: str | None = None,
        alliance: str = "blue",
        auto: str | None = None,
        disabled: float | None = None,
        put: Mapping[str, object] | None = None,
        seed: int = 0,
        opponents: Sequence[geometry.Pose2d] = (),
        model: str | os.PathLike[str] | None = None,
        project: str | os.PathLike[str] | None = None,
    ) -> Match:
        """Boot the robot, disabled. These mean what the flags of `frcsim run` do.

        `auto` is an option of the code's chooser, and `opponents` are where robots stand parked.
        Files are found from the project, and `project` from the test's folder.
        """
        side = checks.choice(str(alliance).lower(), ALLIANCES, "alliance")
        if not isinstance(seed, int) or not 0 <= seed < 2**32:
            raise InputError("value.not-a-count", "seed", f"Got {seed!r}.", "Give 0 to 2³² − 1.")
        folder = self._test_file.parent / project if project else find_project(self._test_file)
        if field is None:
            field = default_field(folder, (folder / (model or "frcsim.toml")).absolute())
        is_file = str(field).lower() not in BUILT_IN and Path(field).suffix
        settings = Settings(
            folder,
            None if model is None else folder / model,
            str(folder / field if is_file else field),
            None if start is None else planar(start, "start"),
            ALLIANCES[side],
            seed,
            disabled=None if disabled is None else checks.not_negative(disabled, "disabled"),
            puts=_as_typed(put or {}),
            origin=None if origin is None else origin_named(origin, "origin"),
            others=tuple(
                Entrant(ALLIANCES[1 - side], "parked", planar(pose, "opponents"))
                for pose in opponents
            ),
        )
        scratch = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="frcsim-"))
        link = _hil_link(self._controller) if self._controller else None
        session = launch_session(
            settings, None, print, self._complain, link, any_port=True, keep="test-runs"
        )
        self._resources.enter_context(session)
        for doubt in (*session.players[0].robot.model.doubts(), *session.game.field.file.doubts()):
            warnings.warn(str(doubt), stacklevel=2)  # pytest lists it even if the test passes
        recording = Recorder(session, Path(scratch, f"match{SUFFIX}")).path
        self._matches.append((match := Match(session), recording))
        session.players[0].station.events["note_topics"] = True  # for `match.put`
        session.boot()
        if auto is not None:
            match.choose_auto(auto)
        session.wait_disabled()
        return match

    def _complain(self, line: str) -> None:
        self._complaints.append(line)
        sys.stderr.write(line + "\n")

    def tidy(self, error: FrcsimError) -> None:
        """Make it read well in pytest's report, where what the robot printed is far below."""
        error.__suppress_context__ = True
        if isinstance(error, RobotCodeError):
            error.cure = "\n".join(("It printed:", *self._complaints))

    def _keep(self, recording: Path, project: Path, number: int) -> Path:
        words = re.findall(r"\w+", self._test_id.partition("::")[2], re.ASCII)
        unique = zlib.crc32(f"{self._test_id} {number}".encode())
        name = f"{'-'.join(words):.60}-{unique:08x}{SUFFIX}"
        try:
            return Path(shutil.copyfile(recording, output_folder(project, "failures") / name))
        except (OSError, InputError):  # the test's own failure matters more than this one
            return Path(shutil.copyfile(recording, Path(tempfile.mkdtemp(prefix="frcsim-"), name)))

    def explain_failure(self) -> str:
        """End the matches, keep their recordings, and say how each stood."""
        lines, matches, self._matches = [], self._matches, []
        for number, (match, recording) in enumerate(matches):
            match.session.resources.close()
            if match.session.start:  # it booted
                kept = self._keep(recording, match.session.settings.project, number)
                lines += [*_account(match), f"Watch it with: {replay_command(kept)}"]
        return "\n".join(lines)
