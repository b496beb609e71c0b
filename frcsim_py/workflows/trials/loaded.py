"""What a trial loaded, and whether that is still the same. A result is reused only if it is.

Each thing is named by its use and its path, as in "read /team/common/speeds.py", and has a digest
that changes when it does. The robot's process lists them: see `frcsim_bridge/loaded_files.py`.
"""

import contextlib
import functools
import hashlib
import importlib.machinery
import json
import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path

import frcsim_bridge.wire
from frcsim_bridge.project_files import project_files
from frcsim_py import files
from frcsim_py.programs.projects import is_gradle_project
from frcsim_py.session.settings import Settings

Digests = dict[str, str]

ABSENT, CHANGING = "absent", "changing"
MOST_BYTES_HASHED = 4_000_000  # a larger file is known by its size and the time of its last change
MODULE_SUFFIXES = ("", ".py", *importlib.machinery.EXTENSION_SUFFIXES)
NOT_FILES = ("/dev/", "/proc/", "/sys/")


def digest_of(document: object) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()[:32]


@functools.lru_cache(maxsize=50_000)
def _content_digest(path: Path, _version: tuple[int, ...]) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with contextlib.suppress(OSError, ValueError):
        status = path.stat()
        if stat.S_ISREG(status.st_mode):
            version = (status.st_size, status.st_mtime_ns)
            if status.st_size > MOST_BYTES_HASHED:
                return digest_of(version)
            return _content_digest(path, (*version, status.st_ctime_ns, status.st_ino))
    return ABSENT


@functools.lru_cache(maxsize=50_000)  # Every trial loads much the same files.
def path_of(name: str) -> Path:
    return Path(name.partition(" ")[2])


def _digest(name: str) -> str:
    use, path = name.partition(" ")[0], path_of(name)
    if use == "read":
        return file_digest(path)
    if use == "missing":
        is_there = any(os.access(f"{path}{suffix}", os.F_OK) for suffix in MODULE_SUFFIXES)
        return "present" if is_there else ABSENT
    if use == "listed":
        with contextlib.suppress(OSError):
            names = {entry.name for entry in path.iterdir() if entry.name[0] != "."}
            return digest_of(sorted(names - {"__pycache__"}))
        return ABSENT
    return use


def digests_now(names: Iterable[str]) -> Digests:
    return {name: _digest(name) for name in names}


@functools.cache
def simulator_digest() -> str:
    """Of frcsim's own source, which a checkout changes without changing the release."""
    sources = {}
    for package in (Path(files.__file__).parent, Path(frcsim_bridge.wire.__file__).parent):
        for path in project_files(package, lambda folder: folder.name in ("page", "robots")):
            if path.suffix in (".py", ".toml", ".java"):
                name = path.relative_to(package.parent).as_posix()
                sources[name] = path.read_text("utf-8")
    return digest_of(sources)


class LoadList:
    """The list that one session's robots write. Make it before they start."""

    def __init__(self, path: Path) -> None:
        self.path, self._began = path, time.time_ns()
        path.touch()

    def _names(self) -> set[str]:
        """What the robot itself wrote is its output, even if it read that too."""
        entries = []
        for line in self.path.read_bytes().splitlines():
            with contextlib.suppress(ValueError):  # a killed process may leave half a line
                entries.append(json.loads(line))
        written = {Path(path) for use, path in entries if use == "written"}
        outputs = written | {path.parent for path in written}
        return {
            f"{use} {path}"
            for use, path in entries
            if (use == "searched" or path_of(f"{use} {path}") not in outputs)
            and "\0" not in path
            and not (path.startswith(NOT_FILES) and not path.startswith("/dev/shm/"))
        }

    def _was_edited(self, name: str) -> bool:
        with contextlib.suppress(OSError):
            changed = path_of(name).stat().st_mtime_ns
            return name.startswith("read ") and self._began <= changed <= time.time_ns()
        return False

    def digests(self, settings: Settings, field: Path) -> Digests:
        """Call it once the robots have ended.

        Native code reads the deploy folder unseen, and Gradle builds from src/main, which holds a
        Java robot's deploy folder too. So all of those count. Which files the project has is part
        of a campaign's plan, so the lists of its own folders are left out.
        """
        project, read = settings.project.resolve(), [settings.model_path, field]
        others = [each.program for each in settings.others if isinstance(each.program, Path)]
        read += [each / "frcsim.toml" for each in others]
        for each in (project, *map(Path.resolve, others)):
            folder = each / ("src/main" if is_gradle_project(each) else "deploy")
            read += [path for path in project_files(folder) if path.name[0] != "."]
        names = self._names() | {f"read {path.absolute()}" for path in read}
        return {
            name: CHANGING if self._was_edited(name) else digest
            for name, digest in digests_now(sorted(names)).items()
            if not name.startswith("listed ")
            or not Path(os.path.normpath(path_of(name))).is_relative_to(project)
        }
