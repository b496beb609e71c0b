"""Follows docs/tutorial.md, from installing frcsim in a new environment to the trials."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import tutorial
from drivers import Page
from java_support import compile_libraries, scripted_project
from support import PATIENCE, ROBOTS, ROOT, share_compiled_physics, wait_for

pytestmark = pytest.mark.slow


class Reader:
    """Their Python borrows the tests' libraries, so that pip has only frcsim to install."""

    def __init__(self, folder):
        self.home = folder / "Python"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.home], check=True)
        self.site = Path(sysconfig.get_path("purelib", vars={"base": self.home}))
        (self.site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        # pip reads the first of these backwards: 0 builds with the hatchling that is installed.
        self.variables = {"PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_INDEX": "1", "BROWSER": "true"}
        self.variables |= {"XDG_DATA_HOME": str(folder), "PYTHONPATH": ""}

    def start(self, command, folder):
        program, *arguments = shlex.split(command)
        assert program == "py"
        return subprocess.Popen(
            [self.home / "bin" / "python", *arguments],
            cwd=folder,
            env=os.environ | self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def type(self, command, folder):
        with self.start(command, folder) as process:
            printed = process.communicate(timeout=10 * PATIENCE)[0]
        assert process.returncode == 0, printed
        return printed

    def practise(self, command, folder):
        with self.start(command, folder) as process:
            try:
                link = next(line for line in process.stdout if line.startswith("Drive")).split()[-1]
                with Page(link) as page:
                    wait_for(lambda: page.latest.get("practice", {}).get("seats"))
                    page.enable()
                    start = page.numbers[0]
                    page.hold(axes=[0, -1])
                    wait_for(lambda: page.numbers[0] > start + 0.3)
            finally:
                process.send_signal(signal.SIGINT)
                printed = process.communicate(timeout=PATIENCE)[0]
        assert process.returncode == 0, printed


def python_robot(project):
    shutil.copytree(ROBOTS / "kitbot", project, ignore=shutil.ignore_patterns(".*"))
    # Only the robot's code may import a module of the team's that has a library's name.
    (project / "typer.py").write_text("1 / 0")


def java_robot(project):
    scripted_project(
        project, [compile_libraries(project.parent / "libraries", "wpilib", "rev", "phoenix")]
    )


@pytest.mark.parametrize(("language", "write"), [("Python", python_robot), ("Java", java_robot)])
def test_a_reader_gets_from_the_install_to_the_trials(language, write, tmp_path, monkeypatch):
    monkeypatch.setenv("ROBOT", "KitBot")
    write(project := tmp_path / "Équipe's robot")
    (project / "frcsim.toml").unlink()
    reader = Reader(tmp_path)
    version, install, init, practice, run, test, trials = tutorial.commands(language)

    assert reader.type(version, ROOT).startswith("Python 3.")
    reader.type(install, ROOT)
    share_compiled_physics(reader.site)
    printed = reader.type(init, project)
    assert f"{reader.home}/bin/python -m frcsim_py practice .\n" in printed
    choice = ["--auto-name", 'far "é"'] * (language == "Java")
    watch = shlex.split(re.search("Watch it score with: (.*)", printed)[1])
    assert watch[3:] == ["run", ".", *choice, "--view"]
    reader.practise(practice, project)
    printed += reader.type(run, project)
    with (project / "tests" / "test_simulation.py").open("a") as file:
        file.write(tutorial.first_test())
    assert "4 passed" in reader.type(test, project)
    printed += reader.type(trials, project)
    assert Path(printed.splitlines()[-1].removeprefix("Report: ")).is_file()

    assert int(re.search(r"Score +blue (\d+)", printed)[1]) >= 4
    if language == "Java":
        assert 'far "é": reliable' in printed
        assert (tmp_path / "builds").read_text() == "\n"  # All the commands shared one build.
    else:
        shown = [text for kind, text in tutorial.blocks(language) if kind == "text"]
        assert [text for text in shown if text not in printed] == []
