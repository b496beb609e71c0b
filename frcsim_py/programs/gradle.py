"""Building a Java robot with its own Gradle, unless nothing has changed since the last build."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from frcsim_bridge.project_files import project_files
from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.programs import gradle_task
from frcsim_py.programs.jdk import find_jdk, program_of
from frcsim_py.programs.projects import declared_release, first_found

USUAL_SEASON = 2026  # of a project that names none
# The name of the folder that WPILib's installer made for the project's release.
YEAR_LINES = {
    "settings.gradle": r"""(?:frc|wpilib)Year\s*=\s*["'](\d{4}\w*)""",
    "settings.gradle.kts": r"""(?:frc|wpilib)Year[\w: ]*=\s*"(\d{4}\w*)""",
    ".wpilib/wpilib_preferences.json": r'"projectYear"\s*:\s*"(\d{4}\w*)',
}
BUILD_SUFFIXES = {".gradle", ".kts", ".properties", ".jar", ".java", ".kt", ".groovy"}
BUILD_FOLDERS = {"src", "vendordeps", "gradle"}  # any file in these may bear on the build
# These would open a window, or be a second driver station or a second set of devices.
UNWANTED_EXTENSIONS = r"halsim_(gui|ds_socket|ws_client|ws_server|xrp)"
LIBRARY_PATH = {"win32": "PATH", "darwin": "DYLD_LIBRARY_PATH"}.get(sys.platform, "LD_LIBRARY_PATH")
# GradleRIO gives these from 2027 on. Its commands need them to pause and resume.
OPTIONS_2027 = (
    "--add-opens=java.base/jdk.internal.vm=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
)
MOST_RECORD_BYTES = 50_000_000

Stamps = dict[str, tuple[int, int]]  # by URI: the time of change in ns, and the size


@dataclass(frozen=True)
class JavaBuild:
    """All that it takes to start the program."""

    java: Path  # the program of that name in a JDK
    class_path: tuple[Path, ...]
    main_class: str
    native_folder: Path  # WPILib's and the vendors' compiled libraries
    season: int
    extensions: tuple[Path, ...]  # of the HAL, which the project turns on and frcsim can share with
    environment: dict[str, str]  # to add to our own
    jvm_options: tuple[str, ...]


class _Extension(BaseModel):
    library: Annotated[Path, Field(validation_alias="libName")]
    is_on: Annotated[bool, Field(validation_alias="defaultEnabled")]


class _Program(BaseModel):
    """The built program, as frcsim.gradle describes it."""

    main_class: Annotated[str, Field(validation_alias="mainClassName")]
    native_folder: Annotated[Path, Field(validation_alias="libraryDir")]
    class_path: Annotated[tuple[Path, ...], Field(validation_alias="classPath")]
    extensions: tuple[_Extension, ...] = ()
    environment: dict[str, str] = {}
    folders: tuple[Path, ...]  # of the projects and their source, which may lie outside
    compiled_at: Annotated[int, Field(validation_alias="compiledAt")]  # ms since 1970


class _Record(BaseModel):
    """The files as they were at the last build that worked."""

    jdk: Path
    inputs: Stamps
    outputs: Stamps


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps = {}
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            stamps[path.as_uri()] = (status.st_mtime_ns, status.st_size)
    return stamps


def _inputs(project: Path, program: _Program | None) -> Iterator[Path]:
    """The program reads src/main/deploy as it runs, so a new path or routine needs no build."""

    def is_unbuilt(folder: Path) -> bool:
        is_output = folder.name in ("build", "bin") and any(folder.parent.glob("build.gradle*"))
        return is_output or folder.match("src/main/deploy") or folder.match("src/test")

    yield gradle_task.INIT_SCRIPT
    folders = [Path(os.path.normpath(each)) for each in program.folders] if program else []
    for top in (project, *(each for each in folders if not each.is_relative_to(project))):
        for path in project_files(top, is_unbuilt):
            if path.suffix in BUILD_SUFFIXES or BUILD_FOLDERS & {*path.relative_to(top).parts}:
                yield path


def _outputs(program: _Program) -> Iterator[Path]:
    for path in (*program.class_path, program.native_folder):
        yield from path.rglob("*") if path.is_dir() else [path]


def _read_program(folder: Path) -> _Program:
    return _Program.model_validate_json(files.read_text(folder / "program.json", MOST_RECORD_BYTES))


def _built_program(project: Path, jdk: Path, say: Callable[[str], object]) -> _Program:
    folder, program = files.output_folder(project, "gradle"), None
    record_file = folder / "record.json"
    with contextlib.suppress(InputError, ValidationError):  # there may be no earlier build
        program = _read_program(folder)
        record = _Record.model_validate_json(files.read_text(record_file, MOST_RECORD_BYTES))
        inputs, outputs = _stamps(_inputs(project, program)), _stamps(_outputs(program))
        if record == _Record(jdk=jdk, inputs=inputs, outputs=outputs):
            return program
    say(f"Building {project.name} with Gradle.")
    record_file.unlink(missing_ok=True)
    inputs = _stamps(_inputs(project, program))
    gradle_task.run_task(project, "frcsimJava", jdk)
    program = _read_program(folder)
    # Source that the build wrote before compiling is built. What was saved later may not be.
    for name, stamp in _stamps(_inputs(project, program)).items():
        is_source = name.endswith((".java", ".kt")) or name not in inputs
        if is_source and stamp[0] < program.compiled_at * 1_000_000:
            inputs[name] = stamp
    record = _Record(jdk=jdk, inputs=inputs, outputs=_stamps(_outputs(program)))
    files.write_text(record_file, record.model_dump_json())
    return program


def build_java(project: Path, say: Callable[[str], object] = lambda line: None) -> JavaBuild:
    """`say` is told when a build begins. Processes that ask at the same time share one build."""
    project, year = files.real_path(project), first_found(project, YEAR_LINES)
    season = int((declared_release(project) or year or str(USUAL_SEASON))[:4])
    jdk = find_jdk(season, year)
    lock = files.output_folder(project, "gradle") / "lock"
    files.check_writable(lock)
    with FileLock(lock):
        program = _built_program(project, jdk, say)
    native = str(program.native_folder)
    libraries = os.pathsep.join(filter(None, (native, os.environ.get(LIBRARY_PATH))))
    return JavaBuild(
        java=program_of(jdk, "java"),
        class_path=tuple(path for path in program.class_path if path.exists()),
        main_class=program.main_class,
        native_folder=program.native_folder,
        season=season,
        extensions=tuple(
            each.library
            for each in program.extensions
            if each.is_on and not re.search(UNWANTED_EXTENSIONS, each.library.name)
        ),
        environment=program.environment | {"JAVA_HOME": str(jdk), LIBRARY_PATH: libraries},
        jvm_options=(
            f"-Djava.library.path={native}",
            *(OPTIONS_2027 if season >= 2027 else ()),
            *(["-XstartOnFirstThread"] if sys.platform == "darwin" else []),
        ),
    )
