"""Each practice match's report, kept across sessions as a line of JSON."""

import contextlib
import datetime
import json
from pathlib import Path
from typing import Any, Literal, Self

import platformdirs
from pydantic import BaseModel, ValidationError, model_validator

from frcsim_py import files

MOST_BYTES = 2_000_000  # read from the end of the file: some thousands of matches
MOST_SHOWN = 30
HISTORY = files.OutputKind("history", rb'(.*\n|\xef\xbb\xbf)?\{"format": \d+, "date"')


class _Foul(BaseModel):
    time: float
    period: str
    clock: float | None
    robot: str
    name: str
    rule: str
    points: int


class _Score(BaseModel):
    total: int
    climb: int
    by_period: dict[str, int]
    parking: int = 0
    foul_points: int = 0
    fouls: list[_Foul] = []


class _Line(BaseModel):
    format: Literal[1] = 1
    date: str
    project: str
    driver: str
    field: str
    alliance: Literal["blue", "red"]
    score: dict[str, _Score]
    partners: int = 0
    shots: int
    hits: int
    cycles: list[float]
    collisions: int
    brownouts: int
    explanation: list[str] = []

    @model_validator(mode="after")
    def _check_alliances(self) -> Self:
        if self.score.keys() != {"blue", "red"}:
            raise ValueError("an alliance has no score")
        return self


class History:
    """The file is only added to. Lines that we can't read are passed over."""

    def __init__(self, path: Path | None, field: str) -> None:
        usual = platformdirs.user_data_path("frcsim", appauthor=False) / "practice.jsonl"
        self.path, self.field = path or usual, Path(field).stem.lower()
        if self.path.exists():
            HISTORY.check(self.path)
        self._lines: list[_Line] = []
        with contextlib.suppress(OSError), self.path.open("rb") as file:
            file.seek(max(0, self.path.stat().st_size - MOST_BYTES))
            for text in file.read(MOST_BYTES).decode("utf-8-sig", errors="replace").split("\n"):
                with contextlib.suppress(ValidationError):
                    self._lines.append(_Line.model_validate_json(text))

    def add(
        self, project: str, driver: str, figures: dict[str, Any], problem: str = ""
    ) -> dict[str, Any]:
        """Returns the match's report. Its `problem`, given or met here, is why it wasn't kept."""
        date = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
        line = _Line(date=date, project=project, driver=driver, field=self.field, **figures)
        earlier = [
            each["score"][each["alliance"]]["total"]
            for each in self.matches(project, driver)
            if each["partners"] == line.partners
        ]
        if not problem:
            try:
                self._append(line)
            except OSError as error:
                problem = str(files.unwritable(self.path, error))
        return line.model_dump() | {"problem": problem, "earlier": earlier}

    def _append(self, line: _Line) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            start = b"" if file.read(1) in (b"", b"\n") else b"\n"  # the last was cut off
            file.write(start + json.dumps(line.model_dump()).encode() + b"\n")
        self._lines.append(line)

    def matches(self, project: str, driver: str) -> list[dict[str, Any]]:
        """One driver's latest matches with one robot on this field, oldest first."""
        wanted = (project, driver.casefold(), self.field)
        found = [
            line
            for line in self._lines
            if (line.project, line.driver.casefold(), line.field) == wanted
        ]
        return [line.model_dump() for line in found[-MOST_SHOWN:]]
