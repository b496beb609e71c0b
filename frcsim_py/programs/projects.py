"""Telling what kind of robot project a folder holds."""

import contextlib
import re
from pathlib import Path

from frcsim_py import files
from frcsim_py.errors import InputError

_GRADLE_PLUGIN = r"""(?m)^[^/\n]*GradleRIO["']\)?\s+version\s*\(?["'](\d{4}\.[\w.-]+)"""
RELEASE_LINES = {
    "pyproject.toml": r"""(?m)^\s*robotpy_version\s*=\s*["'](\d{4}\.[\w.-]+)""",
    "build.gradle": _GRADLE_PLUGIN,
    "build.gradle.kts": _GRADLE_PLUGIN,
}


def is_gradle_project(project: Path) -> bool:
    has_script = any((project / name).is_file() for name in ("build.gradle", "build.gradle.kts"))
    return has_script and not (project / "robot.py").exists()


def is_java(project: Path) -> bool:
    """Kotlin counts, since it runs in the same way."""
    return is_gradle_project(project) and not (project / "src" / "main" / "cpp").is_dir()


def require_robot(project: Path) -> None:
    """Refuse a folder that holds no robot that frcsim can start."""
    if is_java(project) or (project / "robot.py").is_file():
        return
    if is_gradle_project(project):
        cause = "It is a C++ project, which frcsim can't start."
        cure = "Use `frcsim init`, then `practice` or `serve`, as docs/java-and-cpp.md shows."
    else:
        is_there = project.is_dir()
        cause = "There is no robot.py in it." if is_there else "There is no such folder."
        cure = "Give the folder with robot.py or build.gradle."
    raise InputError("project.no-robot", str(project), cause, cure)


def require_python(project: Path) -> None:
    if is_gradle_project(project):
        cause = "It is a Java or C++ project, and this is only for Python's."
        raise InputError("project.no-robot", str(project), cause, "See docs/java.md.")
    require_robot(project)


def deploy_folder(project: Path) -> Path:
    return project / ("src/main/deploy" if is_gradle_project(project) else "deploy")


def declared_release(project: Path) -> str | None:
    """The release of WPILib that deploying the project would put on the robot."""
    return first_found(project, RELEASE_LINES)


def first_found(project: Path, patterns: dict[str, str]) -> str | None:
    """The group of the first pattern that matches in the file that it is listed under."""
    for name, pattern in patterns.items():
        with contextlib.suppress(InputError):
            if match := re.search(pattern, files.read_text(project / name, files.MOST_TOML_BYTES)):
                return match[1]
    return None
