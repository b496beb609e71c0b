"""Finding the JDK that builds and runs a team's Java."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from frcsim_py.errors import InputError

PATIENCE = 60  # s for a `java` to say what it is


def program_of(jdk: Path, name: str) -> Path:
    return jdk / "bin" / (f"{name}.exe" if sys.platform == "win32" else name)


def wpilib_folder(year: str) -> Path:
    """Where WPILib's installer puts a year's tools. A year is as "2026" or "2027_alpha5"."""
    if sys.platform == "win32":
        return Path(os.environ.get("PUBLIC", r"C:\Users\Public"), "wpilib", year)
    return Path.home() / "wpilib" / year


def _jdk_on_path() -> Path | None:
    """The JDK that the PATH's `java` says it belongs to.

    On Windows and macOS that `java` is often a stub in another folder.
    """
    if java := shutil.which("java"):
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            command = [java, "-XshowSettings:properties", "-version"]
            answer = subprocess.run(command, capture_output=True, timeout=PATIENCE).stderr
            if home := re.search(rb"java\.home = (.*)", answer):
                return Path(os.fsdecode(home[1].strip()))
    return None


def _version(jdk: Path) -> int:
    """A JDK's major version, such as 17.

    It is 0 for a folder with no compiler, and 1 for Java 8, which is named 1.8.
    """
    with contextlib.suppress(OSError):
        found = re.search(rb'JAVA_VERSION="(\d+)', (jdk / "release").read_bytes())
        if found and program_of(jdk, "javac").is_file():
            return int(found[1])
    return 0


def find_jdk(season: int, year: str | None = None) -> Path:
    """The folder of WPILib's JDK, or else of JAVA_HOME's or the PATH's, if that is new enough."""
    own = wpilib_folder(year or str(season)) / "jdk"
    if program_of(own, "javac").is_file():
        return own
    needed = 25 if season >= 2027 else 17
    named = os.environ.get("JAVA_HOME", "").strip('" ')
    if named and _version(Path(named)) >= needed:
        return Path(named).absolute()
    if (found := _jdk_on_path()) and _version(found) >= needed:
        return found
    cause = f"WPILib's JDK isn't there, and JAVA_HOME and the PATH have no JDK {needed} or later."
    cure = f"Run the installer of WPILib {season}, or set JAVA_HOME to a JDK {needed}."
    raise InputError("gradle.no-jdk", str(own), cause, cure)
