"""The folder of results: a folder for each campaign, and at the top a copy of the latest one.

A campaign writes only in its own folder, and holds that folder's lock while it runs. It holds the
lock of `campaigns` while it chooses its folder, renews the copy or removes old campaigns.
"""

import contextlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.workflows.trials.journal import (
    JOURNAL,
    LOADED,
    RECORDINGS,
    REPORTS,
    Journal,
    link,
    own_files,
)
from frcsim_py.workflows.trials.locks import LOCK, locking

CAMPAIGNS = "campaigns"
CAMPAIGN_NAME = re.compile(r"(\d+)_\d{4}-\d\d-\d\d_\d{4}")  # its number, date and time
MOST_CAMPAIGNS, MOST_BYTES = 20, 2_000_000_000
ALWAYS_KEPT = 2  # the latest campaigns, whatever their size
BOUND = f"The latest {MOST_CAMPAIGNS} campaigns are kept, up to {MOST_BYTES // 10**9} GB."
KINDS = {
    JOURNAL: files.OutputKind("journal of trials", rb".*?\n[0-9a-f]{8} [\[{]"),
    REPORTS["json"]: files.OutputKind("result of trials", rb'\{"format": \d+, "release": '),
    REPORTS["junit"]: files.OutputKind("JUnit file", rb'.{0,50}<testsuites name="frcsim trials"'),
    REPORTS["html"]: files.OutputKind("report", rb"<!doctype html>.{0,150}<title>Trials of "),
}


def holds_results(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        has_campaign = any(folder.glob(f"{CAMPAIGNS}/*/{JOURNAL}"))
        return has_campaign or "release" in Journal(folder).header
    return False


def check_output(folder: Path) -> None:
    """A folder that the user names must be new, empty or ours, and so must each file's place."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir() if path.name[0] != "."}
        is_empty = names <= {CAMPAIGNS} and not any(folder.glob(f"{CAMPAIGNS}/[!.]*"))
    except OSError as error:
        raise files.unwritable(folder, error) from None
    if not (is_empty or JOURNAL in names or holds_results(folder)):
        cause = "It holds other files than trials' results."
        raise InputError("file.exists", str(folder), cause, "Give a new or empty folder.")
    for name, kind in KINDS.items():
        kind.check(folder / name)


def _number(campaign: Path) -> int:
    return int(campaign.name.partition("_")[0])


def _remove(campaign: Path) -> None:
    """Whatever people have added to it stays, and so does a file that Windows has open."""
    with contextlib.suppress(OSError):
        for name in (*reversed(own_files(campaign)), Path(LOCK)):
            (campaign / name).unlink(missing_ok=True)
        for folder in (campaign / RECORDINGS, campaign / LOADED, campaign):
            with contextlib.suppress(OSError):
                folder.rmdir()


def _is_running(campaign: Path) -> bool:
    with locking(campaign, wait=False) as is_held:
        return not is_held


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path, self._campaigns = path, path / CAMPAIGNS

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this while calling any other method."""
        self._campaigns.mkdir(exist_ok=True)
        with locking(self._campaigns, wait=True):
            self._archive_loose_results()
            yield

    def _folders(self) -> list[Path]:
        named = (path for path in self._campaigns.iterdir() if CAMPAIGN_NAME.fullmatch(path.name))
        return sorted((path for path in named if path.is_dir()), key=_number, reverse=True)

    def journals(self) -> list[Journal]:
        """Every campaign's journal, the newest first."""
        return [Journal(folder) for folder in self._folders() if (folder / JOURNAL).is_file()]

    def _new_folder(self, when: float) -> Path:
        number = max(map(_number, self._folders()), default=0) + 1
        date = time.strftime("%Y-%m-%d_%H%M", time.localtime(when))
        (folder := self._campaigns / f"{number}_{date}").mkdir()
        return folder

    def begin(self, header: dict[str, Any]) -> Journal:
        journal = Journal(folder := self._new_folder(time.time()))
        journal.begin(header | {"campaign": folder.name})
        return journal

    def _archive_loose_results(self) -> None:
        """Results at the top that are no campaign's copy, as release 0.1 leaves them, get a folder.

        They stay at the top as well, until a new campaign has results to put there.
        """
        if not (top := self.path / JOURNAL).is_file():
            return
        name, content = Journal(self.path).header.get("campaign"), top.read_bytes()
        kept = [journal.folder for journal in self.journals()]
        if any(each.name == name for each in kept):
            return
        if any((each / JOURNAL).read_bytes() == content for each in kept):
            return
        folder = self._new_folder(top.stat().st_mtime)
        moved = folder.relative_to(self.path) / RECORDINGS
        old, new = f"{os.sep}{RECORDINGS}{os.sep}", f"{os.sep}{moved}{os.sep}"
        for each in reversed(own_files(self.path)):
            if each.name in (REPORTS["html"], REPORTS["junit"]) and name is None:
                text = (self.path / each).read_bytes()  # it has commands that name the recordings
                files.write_bytes(folder / each, text.replace(old.encode(), new.encode()))
            else:
                link(self.path / each, folder / each)

    def show(self, campaign: Path) -> None:
        """Make the top a copy of this campaign. No report outlives the results that it is about."""
        for name in own_files(self.path):
            if name.name != JOURNAL:
                (self.path / name).unlink()
        for name in own_files(campaign):
            if name.name in REPORTS.values():  # an editor that saves one must not change both
                files.write_bytes(self.path / name, (campaign / name).read_bytes())
            elif name.parent.name != LOADED:
                link(campaign / name, self.path / name)

    def remove_oldest(self) -> list[Path]:
        """Keep within the bounds, by when each campaign last ran. Gives those that it removed."""
        folders = []
        for folder in (journal.folder for journal in self.journals()):
            if len(own_files(folder)) > 1:
                folders.append(folder)
            elif not Journal(folder).results() and not _is_running(folder):
                _remove(folder)  # It was stopped before its first result.
        folders.sort(key=lambda folder: -(folder / JOURNAL).stat().st_mtime_ns)
        sizes: dict[object, int] = {}  # by file, of which several campaigns may share one
        removed = []
        for count, folder in enumerate(folders, 1):
            for path in (folder / name for name in own_files(folder)):
                with contextlib.suppress(FileNotFoundError):
                    status = path.stat()
                    sizes[status.st_ino or path] = status.st_size
            is_over = count > MOST_CAMPAIGNS or sum(sizes.values()) > MOST_BYTES
            if is_over and count > ALWAYS_KEPT and not _is_running(folder):
                _remove(folder)
                removed.append(folder)
        return removed
