"""Running one task with a project's own Gradle, and saying why it failed."""

import locale
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.programs.process import new_scratch, start_supervisor, stop_supervisor
from frcsim_py.programs.supervisor import Run

INIT_SCRIPT = Path(__file__).with_name("frcsim.gradle")
OPTIONS = (
    "--no-daemon",
    "--no-configuration-cache",
    "--console=plain",
    "--quiet",
    "-Pkotlin.compiler.execution.strategy=in-process",
)
MOST_LINES = 60  # of Gradle's output in a message
COMPILE_ERROR = r"Compilation (failed|error)"
NOT_DOWNLOADED = r"offline mode|was not found in any of the following sources"
# By what Gradle printed. The first that fits is given.
CURES = {
    r"GradleWrapperMain|Unable to access jarfile": (
        "Copy gradle/wrapper/gradle-wrapper.jar from a new WPILib project into this one."
    ),
    r"class file (major )?version|invalid (source|target) release|release version \d+ not": (
        "The JDK doesn't suit the project. Run the WPILib installer of the project's year."
    ),
    rf"{NOT_DOWNLOADED}|Could not (resolve|GET|HEAD)|java\.net\.": (
        "A library or Gradle itself isn't on this computer yet. Build once with the internet."
    ),
    "": "Make the project build in VS Code, and try again.",
}


def _gradle(project: Path) -> list[str]:
    """The command, to be run in the project's folder."""
    if sys.platform == "win32" and (project / "gradlew.bat").is_file():
        return ["cmd", "/d", "/c", r".\gradlew.bat"]
    if sys.platform != "win32" and (project / "gradlew").is_file():
        # A copy that came through Windows has CRLF and no execute bit, so sh is given its text.
        return ["sh", "-c", files.read_text(project / "gradlew", 50_000), "./gradlew"]
    if installed := shutil.which("gradle"):
        return [installed]
    cause = "It has no gradlew, and there is no gradle on the PATH."
    cure = "Copy gradlew, gradlew.bat and the folder gradle into it from a new WPILib project."
    raise InputError("gradle.missing", str(project), cause, cure)


def _run(command: list[str], project: Path, jdk: Path) -> tuple[int, str]:
    """Gives the command's exit status and output.

    The supervisor ends every JVM of the build, even if frcsim is killed.
    """
    process = start_supervisor(
        Run(str(project), new_scratch(), None, command, os.getpid()),
        cwd=project,
        env=os.environ | {"JAVA_HOME": str(jdk)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert process.stdout is not None
    with process.stdout:
        try:
            printed = process.stdout.read()
        finally:
            stop_supervisor(process)
    # On Windows, Java may print in the system's code page.
    return process.returncode, files.decode(printed, locale.getencoding())


def _shorten(text: str) -> str:
    """Gradle's first lines, which matter most, without the stack of its own code."""
    lines = [line for line in text.strip().split("\n") if line and not line.startswith("\tat ")]
    more = [f"... and {len(lines) - MOST_LINES} more lines"] if len(lines) > MOST_LINES else []
    return "\n".join([line[:500] for line in lines[:MOST_LINES]] + more)


def _failure(project: Path, printed: str) -> InputError:
    before, _, after = printed.partition("* What went wrong:")
    reason = after.partition("* Try:")[0]
    if re.search(COMPILE_ERROR, reason):
        # The compiler's warnings may come first, and fill the message.
        first_error = re.search(r"(?m)^(.*\berror: |e: )", before)
        message = before[first_error.start() :].partition("FAILURE:")[0] if first_error else reason
        cause = f"The code doesn't compile:\n{_shorten(message)}"
        return InputError("gradle.compile", str(project), cause)
    where = "".join(re.findall(r"\* Where:\n(.*\n)", before)[:1])
    cause = f"Gradle failed:\n{_shorten(where + reason if reason else printed)}"
    cure = next(cure for pattern, cure in CURES.items() if re.search(pattern, cause))
    return InputError("gradle.failed", str(project), cause, f"\n{cure}")


def run_task(project: Path, task: str, jdk: Path) -> None:
    """It goes online only for what is missing: at an event, each attempt waits for a timeout."""
    # A path within the project has no character that Windows's cmd would take for its own.
    script = files.output_folder(project, "gradle") / INIT_SCRIPT.name
    files.write_bytes(script, INIT_SCRIPT.read_bytes())
    command = [*_gradle(project), *OPTIONS, "--init-script", str(script.relative_to(project))]
    status, printed = _run([*command, "--offline", f":{task}"], project, jdk)
    if status and re.search(NOT_DOWNLOADED, printed):
        status, printed = _run([*command, f":{task}"], project, jdk)
    if status:
        raise _failure(project, printed)
