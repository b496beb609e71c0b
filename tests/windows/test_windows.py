"""The main jobs on Windows's own Python under Wine, from the built wheel.

Run `python .ci/windows.py` first, and again after each change. A process is slow to start there,
so the tests are few and wide. They count that Python's processes, so they run one at a time.
"""

import contextlib
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from wpiutil.log import DataLogReader

import tutorial
from drivers import Page
from frcsim_py.session.replay import Recording
from support import ROBOTS, ROOT, frcsim, wait_for, write_project

pytestmark = pytest.mark.windows
WINE = ROOT / ".venv" / "windows" / "wine"
LONGEST = 600  # s for a command


@pytest.fixture(scope="module", autouse=True)
def wine():
    """Wine's services would otherwise start with each command, and hold its pipes open."""
    assert WINE.exists(), "Run python .ci/windows.py."
    for left_over in temporary_folders():
        shutil.rmtree(left_over)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([WINE, "cmd"], stdin=subprocess.PIPE, **quiet):
        subprocess.run([WINE, "cmd", "/c", "exit"], stdin=subprocess.DEVNULL, check=True, **quiet)
        yield


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "Équipe 254's robot").mkdir()
    return path


def on_windows(folder, *command):
    """What it printed on its standard output."""
    result = subprocess.run(
        [WINE, *command],
        cwd=folder,
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=LONGEST,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def typed(folder, line):
    """cmd itself splits the line into words."""
    (folder.parent / "typed.bat").write_text(f"@{line}\r\n", "ascii")
    return on_windows(folder, "cmd", "/c", r"..\typed.bat")


def temporary_folders():
    drive = WINE.parent / "prefix" / "drive_c"
    return [*drive.glob("ProgramData/frcsim-*"), *drive.glob("users/*/AppData/Local/Temp/frcsim-*")]


class Console:
    def __init__(self, process, folder):
        self._process, self._folder = process, folder

    def printed(self, stream="out"):
        return (self._folder / f"{stream}.txt").read_text("utf-8")

    def wait_for(self, condition):
        wait_for(lambda: condition() or "error:" in self.printed("err"), patience=LONGEST)
        assert condition(), self.printed("err")

    def end(self, how):
        """Returns the exit status, once nothing that the command started is left."""
        self._process.communicate(f"{how}\n".encode(), LONGEST)
        assert "Traceback" not in self.printed("err"), self.printed("err")
        return self._process.returncode


@contextlib.contextmanager
def in_console(folder, *command, **variables):
    script, logs = Path(__file__).with_name("console.py"), folder.parent
    settings = [word for name, value in variables.items() for word in ("set", f"{name}={value}&")]
    with (
        (logs / "out.txt").open("wb") as out,
        (logs / "err.txt").open("wb") as err,
        subprocess.Popen(
            [WINE, "cmd", "/c", *settings, "python", f"Z:{script}", *command],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=out,
            stderr=err,
        ) as process,
    ):
        yield Console(process, logs)


def test_the_tutorial_works_as_typed_in_cmd(folder):
    leave_out = shutil.ignore_patterns("frcsim.toml", "tests", ".frcsim", "__pycache__")
    shutil.copytree(ROBOTS / "kitbot", folder, ignore=leave_out, dirs_exist_ok=True)
    version, _install, init, practice, run, tests, trials = tutorial.commands()
    assert "Python 3" in typed(folder, version)
    assert "launched 8 and scored 8" in typed(folder, init)

    with in_console(folder, *practice.split()) as console:
        console.wait_for(lambda: "\n" in console.printed())
        with Page(console.printed().splitlines()[0].split()[-1]) as page:
            start = page.numbers[:2].copy()
            page.hold(axes=[0, -1])
            wait_for(lambda: page.enable() or abs(page.numbers[:2] - start).max() > 0.2)
        assert console.end("ctrl-c") == 0

    assert "blue 8, red 0" in typed(folder, run)
    with (folder / "tests" / "test_simulation.py").open("a") as file:
        file.write(tutorial.first_test())
    assert "4 passed" in typed(folder, tests)

    with in_console(folder, *trials.split(), "--workers", "2") as console:
        console.wait_for(
            lambda: any(
                b'"path"' in path.read_bytes()
                for path in folder.glob(".frcsim/trials/**/journal.txt")
            )
        )
        assert console.end("ctrl-c") == 130 and "carries on" in console.printed("err")
    assert not temporary_folders()
    printed = typed(folder, f"{trials} 2>&1")
    assert "done already" in printed and "reliable, 6 of 6 passed" in printed
    # Each was varied, on Windows, in its start, mass, grip, battery, noise and pieces.
    recordings = list(folder.glob(".frcsim/trials/**/*.frcsim"))
    assert len(recordings) >= 6 and all(
        Recording(path).replay()["reproduced"] for path in recordings
    )


MATCHES = {
    "rev_swerve": "--auto 4",
    "swerve": "--auto 10 --teleop 4 --stick 0:4=0.7 --robot red:scorer --robot blue:scorer",
    "placer": "--field reefscape --auto 6",
}


@pytest.mark.parametrize("name", MATCHES)
def test_a_recording_from_either_system_replays_on_the_other(folder, name):
    project = shutil.copytree(ROBOTS / name, folder / name)
    model = project / "frcsim.toml"
    model.write_text(model.read_text("utf-8"), "utf-8-sig", newline="\r\n")  # as Notepad may
    run = ("run", name, *MATCHES[name].split(), "--json", "--record")

    there = json.loads(on_windows(folder, "frcsim", *run, "on Windows.frcsim"))
    replayed = Recording(folder / "on Windows.frcsim").replay()
    assert replayed["reproduced"] and replayed["state_hash"] == there["state_hash"]

    here = json.loads(frcsim(*run, "on Linux.frcsim", cwd=folder).stdout)
    replayed = json.loads(on_windows(folder, "frcsim", "replay", "on Linux.frcsim", "--json"))
    assert replayed["reproduced"] and replayed["state_hash"] == here["state_hash"]
    assert name == "rev_swerve" or here["score"]["blue"]["total"] > 0


UNTIDY = """
def robotInit(self):
    import subprocess, sys
    wpilib.DataLogManager.start()
    self.motor = wpilib.PWMSparkMax(0)
    forever = [sys.executable, "-c", "import time; time.sleep(120)"]
    subprocess.Popen(forever, creationflags=subprocess.DETACHED_PROCESS)
def autonomousPeriodic(self):
    self.motor.set(0.3)
    if wpilib.Timer.getFPGATimestamp() > 1.5 and not hasattr(self, "said"):
        self.said = wpilib.DataLogManager.log("logged") or print("θ = 90° 机器人")
"""


@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_ending_a_run_loses_nothing_and_leaves_nothing(folder, ending):
    """The temporary folder's name, and what the robot prints, are outside the code page."""
    write_project(folder, UNTIDY)
    (temporary := folder.parent / "机器人").mkdir()
    flags = (
        "--field",
        "empty",
        "--auto",
        "300",
        "--speed",
        "1",
        "--json",
        "--record",
        "é.frcsim",
        "--log",
        "é.wpilog",
    )
    place = f"Z:{temporary}".replace("/", "\\")
    with in_console(
        folder, "py", "-m", "frcsim_py", "run", ".", *flags, TEMP=place, TMP=place
    ) as console:
        console.wait_for(lambda: "θ = 90° 机器人" in console.printed("err"))
        status = console.end(ending)

    replayed = Recording(folder / "é.frcsim").replay()
    logged = max(record.getTimestamp() for record in DataLogReader(str(folder / "é.wpilog"))) / 1e6
    assert replayed["reproduced"] and min(replayed["time"], logged) > 0.8
    (robots_log,) = folder.glob(".frcsim/**/*.wpilog")
    assert b"logged" in robots_log.read_bytes()
    assert not [*temporary.iterdir(), *temporary_folders()]
    if ending == "ctrl-c":
        summary = json.loads(console.printed())
        assert status == 130 and summary["warnings"][-1].startswith("[run.stopped]")
        assert summary["state_hash"] == replayed["state_hash"] and logged > summary["time"]
