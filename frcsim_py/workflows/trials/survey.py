"""One boot of the robot before its trials, to find its routines and what it loads."""

import tempfile
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from frcsim_py.errors import FrcsimError
from frcsim_py.field.field import Field
from frcsim_py.robot.model import Model
from frcsim_py.session import track
from frcsim_py.session.settings import Settings
from frcsim_py.workflows.testing.match import Match
from frcsim_py.workflows.testing.outputs import KEPT_LINES
from frcsim_py.workflows.trials.loaded import Digests, LoadList
from frcsim_py.workflows.trials.trial import launch


@dataclass(frozen=True)
class Survey:
    autos: list[str]
    field: Field
    scenery: dict[str, Any]
    pieces: list[list[float]]  # x, y and radius
    model: Model
    warnings: list[str]
    loaded: Digests


def take_survey(settings: Settings, python: str | None, note: Callable[[str], None]) -> Survey:
    """What the robot prints is shown only if it fails."""
    printed: deque[str] = deque(maxlen=KEPT_LINES)
    with tempfile.TemporaryDirectory(prefix="frcsim-") as scratch:
        loads = LoadList(Path(scratch, "loads"))
        try:
            with launch(settings, python, printed.append, loads, keep=None) as session:
                session.boot()
                match, field, pieces = Match(session), session.game.field, session.game.pieces
                autos = match.autos
        except FrcsimError:
            for line in printed:
                note(line)
            raise
        loaded = loads.digests(settings, field.path)
    places, loose = pieces.positions().tolist(), pieces.free.nonzero()[0].tolist()
    return Survey(
        autos,
        field,
        track.scenery(session),
        [[*places[each][:2], pieces.standing_height(each)] for each in loose],
        session.players[0].robot.model,
        match.warnings,
        loaded,
    )
