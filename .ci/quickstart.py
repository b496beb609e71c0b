"""Sets up frcsim in `.venv`, with nothing but Python, and runs it.

python .ci/quickstart.py test          the tests in simulated time, or pytest with arguments
python .ci/quickstart.py lint          ruff, mypy and import-linter
python .ci/quickstart.py install       only installs what those two need in `.venv`
python .ci/quickstart.py install-2027  only installs the tests' second environment
python .ci/quickstart.py demo          or any other frcsim command

`.venv` has WPILib 2026. The tests also use `.venv/2027`, which has WPILib 2027 and frcsim.
"""

import contextlib
import hashlib
import os
import subprocess
import sys
from pathlib import Path

import newer_glibc

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = PROGRAMS / ("python.exe" if sys.platform == "win32" else "python")
ENVIRONMENT_2027 = ENVIRONMENT / "2027"
EXTRAS = ("wpilib2026", "test", "lint")  # each includes those before it
MOST_WORKERS = 4


def status_of(*command: object, folder: "Path | None" = ROOT, output: "int | None" = None) -> int:
    process = subprocess.Popen([str(part) for part in command], cwd=folder, stdout=output)
    while process.poll() is None:
        with contextlib.suppress(KeyboardInterrupt):  # it got the Ctrl-C too, and is tidying up
            process.wait()
    return process.returncode


def call(*command: object, folder: "Path | None" = ROOT, output: "int | None" = None) -> None:
    if status := status_of(*command, folder=folder, output=output):
        sys.exit(status)


def marker(name: str) -> Path:
    """Installing needs the internet only the first time, and after pyproject.toml changes."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:12]
    return ENVIRONMENT / f"installed-{name}-{digest}"


def add_packages(python: Path, *packages: str) -> None:
    """uv is several times faster, but only pip reads the settings that a proxy may need."""
    errors = sys.stderr.fileno()
    if status_of(
        PYTHON, "-m", "uv", "pip", "install", "--python", python, *packages, output=errors
    ):
        call(PYTHON, "-m", "pip", "--python", python, "install", *packages, output=errors)


def install(extra: str) -> None:
    if any(marker(each).exists() for each in EXTRAS[EXTRAS.index(extra) :]):
        return
    print(f"Installing frcsim in {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    if not list(PROGRAMS.glob("pip*")):
        call(sys.executable, "-m", "venv", ENVIRONMENT)
    status_of(PYTHON, "-m", "pip", "install", "--quiet", "uv", output=sys.stderr.fileno())
    add_packages(PYTHON, "-e", f".[{extra}]")
    marker(extra).touch()


def install_2027() -> None:
    """As a team does it: first the season's packages, and then frcsim beside them."""
    import tomllib  # an older Python must get as far as being told that it is too old

    if marker("2027").exists():
        return
    if newer_glibc.is_needed() and not newer_glibc.debian_mirror():
        print("WPILib 2027 needs glibc 2.39, so its tests will fail here.", file=sys.stderr)
        return
    print(f"Installing WPILib 2027 in {ENVIRONMENT_2027}, for the tests.", file=sys.stderr)
    call(sys.executable, "-m", "venv", "--clear", "--without-pip", ENVIRONMENT_2027)
    if newer_glibc.is_needed():
        newer_glibc.provide(ENVIRONMENT_2027)
    python = ENVIRONMENT_2027 / PYTHON.relative_to(ENVIRONMENT)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    add_packages(python, *project["dependency-groups"]["wpilib2027"])
    add_packages(python, "-e", ".")
    marker("2027").touch()


def cores() -> int:
    """That this process may use: in a container, fewer than the computer has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def main(command: str = "--help", *arguments: str) -> None:
    install({"test": "test", "lint": "lint", "install": "lint"}.get(command, EXTRAS[0]))
    if command in ("test", "install-2027"):
        install_2027()
    pytest = (PYTHON, "-m", "pytest")
    if command == "test" and arguments:
        call(*pytest, *arguments)
    elif command == "test":
        workers = min(cores() + 1, MOST_WORKERS)  # one more, since tests also wait
        call(PYTHON, "tests/precompile.py")
        call(
            *pytest, "-n", workers, "--dist=worksteal", "-m", "not (wall_clock or slow or windows)"
        )
    elif command == "lint":
        call(PROGRAMS / "ruff", "check", ".", ".ci")
        call(PROGRAMS / "ruff", "format", "--check", ".", ".ci")
        call(PROGRAMS / "mypy", "--strict")
        call(PROGRAMS / "mypy", "--strict", "--platform", "win32")
        call(PROGRAMS / "lint-imports")
    elif command not in ("install", "install-2027"):
        call(PYTHON, "-m", "frcsim_py", command, *arguments, folder=None)


if __name__ == "__main__":
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit("frcsim needs Python 3.11 to 3.14. This is " + sys.version.split()[0] + ".")
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
