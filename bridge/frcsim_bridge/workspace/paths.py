"""Where each path that the robot's code names really leads.

A controller's own folders, such as /home/lvuser and /u, lead into the run's temporary disk. The
folders above the working copy stand for those above the project: when the code first reaches for
something there, such as `../common`, that is copied too.
"""

import _thread
import contextlib
import importlib
import os
import re
import sys
from pathlib import Path

from frcsim_bridge import exits
from frcsim_bridge.project_files import OUTPUT_FOLDERS
from frcsim_bridge.working_copy import HOME, MOST_BYTES, MOST_FILES, WorkingCopy

HOMES = ("/home/lvuser", "/home/systemcore")
USB_DRIVES = {  # a controller has three names for each of its first two
    **dict.fromkeys(("/u", "/U", "/media/sda1"), "u"),
    **dict.fromkeys(("/v", "/V", "/media/sdb1"), "v"),
}
_ROOTS = "|".join((*HOMES, r"/media/sd[a-z]\d*"))
CONTROLLER_PATH = re.compile(rf"({_ROOTS}|/[uUvV])(?:/(.*))?", re.DOTALL)
# A lone /U or /V in a command may be one of Windows's switches.
PATH_IN_A_COMMAND = re.compile(rf"(?<![^\s'\"=<>(])(?:(?:{_ROOTS})\b|/[uUvV](?=/))[\w./-]*")
SAFE_IN_A_SHELL = re.compile(r"[\w./:~-]+")


class Paths:
    def __init__(self, project: Path, copy: WorkingCopy) -> None:
        """Making one copies the project."""
        self.copy, self._disk = copy, str(copy.disk)
        self._inside_copy = os.path.join(copy.folder, "")  # noqa: PTH118  it ends with a slash
        self._drive = copy.disk.drive.lower()
        self._home = copy.disk / HOME.name  # as on a desktop, it isn't there until it is made
        self._is_controller = False
        # The real folder that the copy, and each folder above it on the disk, stands for.
        stand_ins = (copy.folder, *copy.folder.parents[: len(HOME.parts) + 1])
        self._originals = dict(zip(stand_ins, (project, *project.parents), strict=False))
        self._fetched = set(stand_ins)
        self._lock = _thread.RLock()
        # A computer may really keep these under /u or /media, and they must stay within reach.
        needed = (sys.prefix, sys.base_prefix, *filter(None, sys.path))
        self._needed = [project, copy.scratch, *(Path(folder).absolute() for folder in needed)]
        self._missing_parents = {name for name in ("/home", "/media") if not Path(name).exists()}
        self._add(project, copy.folder)
        for name in OUTPUT_FOLDERS:  # their files stay behind, but the code may write there
            if (project / name).is_dir():
                (copy.folder / name).mkdir(exist_ok=True)

    def become_controller(self) -> None:
        """The project is at /home/lvuser/py, and a USB drive is plugged in."""
        self._home, self._is_controller = self.copy.disk / HOME, True
        self._fetched.add(drive := self.copy.disk / USB_DRIVES["/u"])
        drive.mkdir(exist_ok=True)

    def home(self) -> Path | None:
        """What `~` means, if that isn't the user's own folder."""
        return self._home if self._is_controller else None

    def original(self, path: Path) -> Path:
        is_on_disk = os.path.normcase(path).startswith(os.path.normcase(self._disk))  # a quick test
        for stand_in, real in self._originals.items() if is_on_disk else ():
            if path.is_relative_to(stand_in):
                return real / path.relative_to(stand_in)
        return path

    def redirect(self, path: str) -> str:
        """The path to use in this one's place, which is mostly the same."""
        try:
            full = os.path.abspath(path)  # noqa: PTH100  this runs for every file operation
        except (OSError, ValueError):
            return path
        if full.startswith(self._inside_copy):
            return path
        if full.startswith(self._disk):
            self._fetch(Path(full))
            return path
        # Windows puts the current drive before a path that begins with a slash.
        drive, rest = os.path.splitdrive(full)
        rest = "/" + rest.replace(os.sep, "/").lstrip("/")
        if drive.lower() != self._drive:
            return path
        if rest in self._missing_parents:  # `os.makedirs` would make it
            return self._disk
        match = CONTROLLER_PATH.fullmatch(rest)
        if match is None or self._is_needed(Path(full)):
            return path
        root = self.copy.disk / USB_DRIVES.get(match[1], match[1].rpartition("/")[2])
        root = self._home if match[1] in HOMES else root
        target = root / (match[2] or "")
        # What the code writes here is its own, so nothing may be fetched over it.
        self._fetched.update(each for each in (target, *target.parents) if self._is_beside(each))
        return str(target)

    def redirect_command(self, command: str) -> str:
        """The same for the controller's paths within a command line."""

        def redirected(match: re.Match[str]) -> str:
            target = self.redirect(match[0]).replace(os.sep, "/")
            target += "/" * (match[0].endswith("/") and not target.endswith("/"))
            return target if SAFE_IN_A_SHELL.fullmatch(target) else match[0]

        return PATH_IN_A_COMMAND.sub(redirected, command)

    def _is_needed(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._needed))

    def _is_beside(self, path: Path) -> bool:
        return path.parent in self._originals and path.parent != self.copy.folder

    def _fetch(self, path: Path) -> None:
        """Copy the file or folder beside the project that holds this path, the first time."""
        target = next(filter(self._is_beside, (path, *path.parents)), None)
        with self._lock:
            if target is None or target in self._fetched:
                return
            self._fetched.add(target)
            with contextlib.suppress(OSError):  # the code then finds it missing
                source = self.original(target)
                if source.is_dir() and source.name.startswith("."):
                    target.mkdir()  # code looks for .git only to find the top of its repository
                elif source.exists():
                    self._add(source, target)
                    importlib.invalidate_caches()

    def _add(self, source: Path, target: Path) -> None:
        if left_out := self.copy.add(source, target):
            limits = f"{MOST_FILES} files and {MOST_BYTES // 10**6} MB"
            exits.say(f"frcsim: the robot sees only {limits} of the project, so not {left_out[0]}.")
