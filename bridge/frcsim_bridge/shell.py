"""Command lines for a user to paste. Each works as it is in PowerShell, in cmd and in bash."""

import re
import shlex
import shutil
import sys
from pathlib import Path


def quoted(argument: object) -> str:
    """One argument, in double quotes if a shell would split it or act on it."""
    text = str(argument)
    if re.fullmatch(r"[\w./:=+-]+", text):
        return text
    if sys.platform != "win32":
        return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'
    # No quotes keep these from both PowerShell and cmd. A new terminal has PowerShell.
    if re.search(r"[$`]|%.*%", text):
        return "'{}'".format(text.replace("'", "''"))
    return f'"{text}"'


def _is_on_path(name: str) -> bool:
    """Whether typing this name starts a program of this Python's, and not of another's."""
    found, folder = shutil.which(name), Path(sys.executable).parent
    return found is not None and Path(found).parent in (folder, folder / "Scripts")


def python() -> str:
    """What to type to start this very Python."""
    if _is_on_path("python"):
        return "python"
    if sys.platform != "win32":
        return quoted(sys.executable)
    if sys.prefix == sys.base_prefix and shutil.which("py"):
        return f"py -{sys.version_info.major}.{sys.version_info.minor}"
    if re.fullmatch(r"[\w.:\\/-]+", sys.executable):
        return sys.executable
    # PowerShell takes a line that begins with a quote for a piece of text, and doesn't run it.
    return f"cmd /c call {quoted(sys.executable)}"


def python_module(module: str, *arguments: object) -> str:
    return " ".join([python(), "-m", module, *map(quoted, arguments)])


def pip_install(*arguments: str) -> str:
    return python_module("pip", "install", *arguments)


def frcsim(*arguments: object) -> str:
    """On Windows, pip usually puts the `frcsim` program in a folder that isn't on the PATH."""
    if _is_on_path("frcsim"):
        return " ".join(["frcsim", *map(quoted, arguments)])
    return python_module("frcsim_py", *arguments)
