"""Copying the bridge into a project, so that a deploy carries it to the controller."""

import hashlib
import json
import os
import shutil
from pathlib import Path

from frcsim_bridge import hil_wire
from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.programs.projects import require_python

LIBRARY = Path(hil_wire.__file__).parent
STAMP = "copy.json"  # in the copy: each file's digest, to tell later whether it has been edited
STAMP_FORMAT = 1
DISPOSABLE = ("*.pyc", ".DS_Store", "._*", "desktop.ini", "Thumbs.db")  # computers make these


def _digests(folder: Path) -> dict[str, str]:
    """Line ends don't count, since Git may change them."""
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(
            path.read_bytes().replace(b"\r\n", b"\n")
        ).hexdigest()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path != folder / STAMP and not any(map(path.match, DISPOSABLE))
    }


def _refuse_to_lose(copy: Path) -> None:
    try:
        known = dict(json.loads((copy / STAMP).read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        known = {}
    edited = [name for name, digest in _digests(copy).items() if known.get(name) != digest]
    if edited or copy.is_symlink() or not copy.is_dir():
        cause = "It is not as frcsim left it, so it would be lost."
        raise InputError("file.exists", str(copy.joinpath(*edited[:1])), cause, "Move it away.")


def copy_library(project: Path) -> Path:
    """All of the bridge is copied, since Python may find the copy first when it runs there."""
    require_python(project)
    copy = project / LIBRARY.name
    if copy.resolve() == LIBRARY.resolve():
        cause = "Python found the project's own copy of the library."
        raise InputError("file.exists", str(copy), cause, "Run this from another folder.")
    fresh, old = (project / f".{LIBRARY.name}.{os.getpid()}.{age}" for age in ("new", "old"))
    try:
        if replacing := copy.exists():
            _refuse_to_lose(copy)
        shutil.copytree(LIBRARY, fresh, ignore=shutil.ignore_patterns("__pycache__"))
        stamp = {"format": STAMP_FORMAT, "files": _digests(fresh)}
        (fresh / STAMP).write_text(json.dumps(stamp, indent=1) + "\n", "utf-8")
        if replacing:
            copy.rename(old)
        fresh.rename(copy)
    except OSError as error:
        if old.exists():
            old.rename(copy)
        raise files.unwritable(copy, error) from None
    finally:
        shutil.rmtree(fresh, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)
    return copy
