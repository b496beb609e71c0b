"""One campaign's folder. Each result is added to a journal as it comes, so that it can resume."""

import base64
import contextlib
import json
import os
import re
import shutil
import zlib
from pathlib import Path
from typing import Any

from frcsim_py import files
from frcsim_py.session.recording import SUFFIX
from frcsim_py.workflows.trials.loaded import digest_of
from frcsim_py.workflows.trials.plan import Trial

FORMAT = 1
JOURNAL, RECORDINGS, LOADED = "journal.txt", "recordings", "loaded"
REPORTS = {"json": "results.json", "junit": "junit.xml", "html": "report.html"}
NAMES_WITHIN = {
    RECORDINGS: re.compile(rf"[\w-]*-[0-9a-f]{{8}}-(blue|red)-\d+\{SUFFIX}"),
    LOADED: re.compile(r"[0-9a-f]{32}\.json"),
}


def own_files(folder: Path) -> list[Path]:
    """The files that a campaign wrote, by their paths within it. People may have added others."""
    found = [Path(name) for name in (JOURNAL, *REPORTS.values()) if (folder / name).is_file()]
    for name, pattern in NAMES_WITHIN.items():
        paths = sorted(folder.glob(f"{name}/*"))
        found += [path.relative_to(folder) for path in paths if pattern.fullmatch(path.name)]
    return found


def link(source: Path, target: Path) -> None:
    """Give a file a second name, which takes no room. On a disk that can't do that, copy it."""
    target.parent.mkdir(exist_ok=True)
    target.unlink(missing_ok=True)
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def _line(document: object) -> bytes:
    """A line with a checksum, so that a trial whose line was cut short or edited runs again."""
    text = json.dumps(document).encode()
    return b"\n%08x %b" % (zlib.crc32(text), text)


def _document(line: bytes) -> Any:
    checksum, _, text = line.strip().partition(b" ")
    if checksum == b"%08x" % zlib.crc32(text):
        with contextlib.suppress(ValueError):
            return json.loads(text)
    return None


class Journal:
    """Its header says what the campaign was. It is empty if the file is missing or damaged."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.header: dict[str, Any] = {}
        with contextlib.suppress(FileNotFoundError), (folder / JOURNAL).open("rb") as file:
            first = _document(next((line for line in file if line.strip()), b""))
            self.header = first if isinstance(first, dict) else {}

    def begin(self, header: dict[str, Any]) -> None:
        self.header = {"format": FORMAT, **header}
        files.write_bytes(self.folder / JOURNAL, _line(self.header))

    def results(self) -> dict[Trial, dict[str, Any]]:
        entries = map(_document, (self.folder / JOURNAL).read_bytes().splitlines())
        return {Trial(*entry[0]): entry[1] for entry in entries if isinstance(entry, list)}

    def loaded(self, name: str) -> dict[str, Any] | None:
        """What a result's `loaded` names, unless that file is missing or damaged."""
        with contextlib.suppress(OSError, ValueError):
            document = json.loads((self.folder / name).read_bytes())
            if digest_of(document) == Path(name).stem:
                return dict(document)
        return None

    def _store(self, name: str, content: bytes) -> str:
        (self.folder / name).parent.mkdir(exist_ok=True)
        files.write_bytes(self.folder / name, content)
        return name

    def _append(self, trial: Trial, result: dict[str, Any]) -> None:
        with (self.folder / JOURNAL).open("ab") as file:
            file.write(_line([trial, result]))

    def add(self, trial: Trial, result: dict[str, Any]) -> None:
        """A result's `recording` and `loaded` go to files, and become those files' names.

        One with `retry` is left out of the journal, so that the next campaign runs it again.
        """
        auto = trial.auto or "auto"
        words = "-".join(re.findall(r"\w+", auto, re.ASCII))[:40]
        name = f"{words}-{zlib.crc32(ascii(auto).encode()):08x}-{trial.alliance}-{trial.number}"
        content, result["recording"] = result.get("recording"), None
        if content:
            recording = base64.b64decode(content)
            result["recording"] = self._store(f"{RECORDINGS}/{name}{SUFFIX}", recording)
        if result.pop("retry", False):
            result["loaded"] = None
            return
        loaded = result["loaded"]
        result["loaded"] = f"{LOADED}/{digest_of(loaded)}.json"
        if not (self.folder / result["loaded"]).exists():  # most trials load just the same
            self._store(result["loaded"], json.dumps(loaded, indent=0).encode())
        self._append(trial, result)

    def copy_from(self, other: "Journal", trial: Trial, result: dict[str, Any]) -> None:
        for name in filter(None, (result["recording"], result["loaded"])):
            if not (self.folder / name).exists():
                link(other.folder / name, self.folder / name)
        self._append(trial, result)
