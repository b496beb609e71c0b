"""Loading the team's code from the working copy, as a deployed robot does: with asserts off.

`robotpy deploy` runs Python with -O. Installed libraries have no bytecode for that, so the flag
would compile them all at every start, and `frcsim attach` couldn't use it. Instead, each module
that has an assert is compiled as -O would, and the others keep their bytecode.
"""

import compileall
import importlib.abc
import importlib.util
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from frcsim_bridge import patching
from frcsim_bridge.workspace.paths import Paths

# Their asserts check only their own workings, and they are too large to compile at every start.
LEFT_ALONE = {
    *sys.stdlib_module_names,
    "frcsim_bridge",
    "zmq",
    "numpy",
    "scipy",
    "typing_extensions",
}
keeps_asserts = False


class _NeighbourFinder(importlib.abc.MetaPathFinder):
    """It finds no module itself, but has the folders that the other finders search copied first."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths

    def find_spec(self, name: str, path: Sequence[str] | None, *_: Any) -> None:
        for index, entry in enumerate(sys.path if path is None else ()):
            if isinstance(entry, str):
                sys.path[index] = folder = self._paths.redirect(entry)
                for file in (name, f"{name}.py"):
                    self._paths.redirect(os.path.join(folder, file))  # noqa: PTH118


def _has_asserts(source: bytes) -> bool:
    """A search for the plain word is quickest, but most of what it finds is in comments.

    A statement begins its line, or follows a colon or a semicolon.
    """
    starts = (match.start() for match in re.finditer(rb"assert\b", source))
    before = (source[source.rfind(b"\n", 0, start) + 1 : start].strip() for start in starts)
    return b"__debug__" in source or any(text[-1:] in (b"", b":", b";") for text in before)


def _installed_without_asserts(file: Path, name: str) -> CodeType | None:
    """An installed library keeps its bytecode where -O would, if that folder can be written."""
    if "site-packages" in file.parts and compileall.compile_file(file, quiet=2, optimize=1):
        cache = importlib.util.cache_from_source(str(file), optimization=1)
        return SourcelessFileLoader(name, cache).get_code(name)
    return None


def install(paths: Paths) -> None:
    def get_code(usual: Callable[..., CodeType], loader: SourceFileLoader, name: str) -> CodeType:
        file = Path(paths.redirect(os.fspath(loader.path))).absolute()
        original = paths.original(file)
        is_teams = original != file
        if not is_teams and (keeps_asserts or name.partition(".")[0] in LEFT_ALONE):
            return usual(loader, name)
        source = loader.get_data(str(file))
        if not is_teams and not _has_asserts(source):
            return usual(loader, name)
        if not is_teams and (code := _installed_without_asserts(file, name)):
            return code
        # Tracebacks and breakpoints go by the name given here, which is the team's own file's.
        shown = os.path.normpath(original)
        return compile(source, shown, "exec", dont_inherit=True, optimize=int(not keeps_asserts))

    sys.dont_write_bytecode = True
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # for any Python that the code starts
    patching.instead(SourceFileLoader, "get_code", get_code)
    sys.meta_path.insert(0, _NeighbourFinder(paths))
