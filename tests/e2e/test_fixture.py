"""The pytest plugin, as a team meets it: in a project of its own, outside the checkout."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from wpimath.geometry import Pose2d, Translation3d

import support
from frcsim_py.errors import InputError
from frcsim_py.workflows.testing import starter
from frcsim_py.workflows.testing.simulator import Simulator
from hil_support import Controller, deployed
from support import ROBOTS, ROOT, write_project

EXAMPLE = """
from wpimath.geometry import Pose2d

def test_leaves_the_line(frcsim):
    match = frcsim.start(field="empty", start=Pose2d(2, 4, 0))
    match.autonomous(seconds=3)
    assert match.robot.pose.x > 4
"""
FORWARDS = """
def robotInit(self):
    self.left, self.right = wpilib.Spark(0), wpilib.Spark(1)
    self.right.setInverted(False)
def autonomousPeriodic(self):
    self.left.set(0.5), self.right.set(0.5)
"""
DASHBOARD = """
import ntcore, wpilib
from wpimath.geometry import Pose2d
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.motors, self.stick = [wpilib.Spark(0), wpilib.Spark(1)], wpilib.Joystick(2)
        self.loops = self.presses = 0
        self.poses = ntcore.NetworkTableInstance.getDefault().getStructArrayTopic("/poses", Pose2d).publish()
        self.poses.set([Pose2d(1, 2, 3)])
        self.level = ntcore.NetworkTableInstance.getDefault().getIntegerTopic("/level").subscribe(0)
    def robotPeriodic(self):
        wpilib.SmartDashboard.putNumber("seen level", self.level.get())
        self.loops += 1
        self.presses += self.stick.getRawButtonPressed(3)
        wpilib.SmartDashboard.putNumberArray("counts", [self.loops, self.presses, self.stick.getPOV()])
        for motor in self.motors:
            motor.set(-self.stick.getRawAxis(1) * wpilib.SmartDashboard.getNumber("gain", 0))
"""


def team(folder, code, test=EXAMPLE):
    write_project(folder, code)
    (folder / "tests").mkdir()
    (folder / "tests" / f"test_{folder.name.split()[0]}.py").write_text(test, encoding="utf-8")
    return folder


def python(folder, *arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def test_the_example_passes_and_its_failures_read_well_on_two_workers(tmp_path):
    good = team(tmp_path / "good", FORWARDS)
    team(tmp_path / "flipped é", FORWARDS.replace("False", "True"))
    team(tmp_path / "crashing", "def autonomousInit(self):\n    1 / 0")
    python(tmp_path, "pytest", "-n", "2", "--junitxml=out.xml")
    cases = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    failures = {case.get("classname").split("_")[-1]: case.findtext("failure") for case in cases}
    assert failures["good"] is None and not (good / ".frcsim").exists()

    flipped = failures["flipped"]
    assert re.search(r"assert [12]\.\d+ > 4", flipped) and "It spun on the spot" in flipped
    *command, view = shlex.split(re.search("Watch it with: .*? (replay .*)", flipped)[1])
    replayed = json.loads(support.frcsim(*command, "--json").stdout)
    assert view == "--view" and Path(command[1]).is_relative_to(tmp_path / "flipped é" / ".frcsim")
    assert replayed["reproduced"] and f"assert {replayed['pose']['x']} > 4" in flipped

    crashing = failures["crashing"]
    assert "ZeroDivisionError" in crashing and "Watch it with: " in crashing
    assert "session.py" not in crashing and len(crashing.splitlines()) < 40


def test_the_starter_test_passes_under_robotpy_test_beside_its_own(tmp_path):
    project = shutil.copytree(
        ROBOTS / "tank", tmp_path / "a", ignore=shutil.ignore_patterns("tests", ".*")
    )
    assert support.frcsim("init", project, "--test").returncode == 0
    assert "never overwritten" in support.frcsim("init", project, "--test").stderr
    (project / "tests" / "pyfrc_test.py").write_text("from pyfrc.tests import test_disabled")
    result = python(project, "robotpy", "test", "--", "-k", "not blue")
    assert result.returncode == 0 and "3 passed" in result.stdout, result.stdout + result.stderr


def test_the_starter_test_passes_in_a_slow_mode_with_squared_sticks(tmp_path):
    code = """
        def robotInit(self):
            self.motors = [wpilib.Spark(channel) for channel in range(2)]
        def teleopPeriodic(self):
            for motor in self.motors:
                motor.set((0.4 * wpilib.DriverStation.getStickAxis(0, 1)) ** 2)
    """
    exec(starter.TEXT, names := {})
    with Simulator(write_project(tmp_path, code) / "test_a.py", "test_a", None) as frcsim:
        names["test_the_stick_drives_it"](frcsim)


def test_the_command_line_loads_nothing_heavy_until_a_command_runs():
    """It also tells numpy to start no threads, which works only before numpy is imported."""
    script = (
        "import sys, frcsim_py.cli.main; print(*{'numpy', 'scipy', 'wpimath'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_the_plugin_loads_nothing_heavy_until_it_is_used(tmp_path):
    (tmp_path / "test_a.py").write_text(
        "import sys\ndef test_light(request):\n"
        "    assert request.config.pluginmanager.has_plugin('frcsim')\n"
        "    assert not {'numpy', 'llvmlite', 'zmq', 'wpimath', 'pydantic'} & set(sys.modules)"
    )
    result = python(tmp_path, "pytest")
    assert result.returncode == 0, result.stdout


def test_controls_tables_pieces_and_collisions(frcsim, tmp_path):
    project = write_project(tmp_path, DASHBOARD)
    match = frcsim.start(
        project=project, alliance="RED", start=Pose2d(6, 7, 0), opponents=[Pose2d(8, 7, 0)]
    )
    loops = match.get("counts")[0]
    assert match.get("/poses") == [Pose2d(1, 2, 3)] and match.get("absent", 7) == 7
    assert match.time == 0 and match.get("counts")[0] == loops  # looking takes no time
    match.hold(2, pov=90)
    for _ in range(2):
        match.press(3, port=2)
    assert match.get("counts") == [loops + 12, 2, 90]

    match.clear_pieces()
    match.place_piece(14, 2)
    match.place_piece(14, 3, 1, velocity=(1, 0, 0), kind="fuel")
    assert match.pieces == [Translation3d(14, 2, 0.075), Translation3d(14, 3, 1)]
    match.put("gain", 0.5)
    match.put("/level", 3)  # which the code only reads, as an integer
    match.hold(2, axes={1: -1})
    match.teleop(3, until=lambda: match.robot.collisions)
    assert match.get("seen level") == 3
    [hit] = match.robot.collisions
    assert hit.other == "blue 1" and 0 <= match.time - hit.time <= 0.02
    assert [match.robot.pose.x, match.robot.distance] == pytest.approx([7.15, 1.15], abs=0.03)

    match.robot.place(Pose2d(6.5, 4, 0))
    match.robot.weaken_battery(9, 0.2)
    match.teleop(0.2)
    assert (
        match.robot.brownouts > 0 and match.robot.lowest_voltage < 6.75 and not match.robot.tipped
    )
    match.robot.place(Pose2d(3.2, 2.5, 1.57))
    match.robot.shove(vx=12)  # sideways, over the bump
    match.disabled(2, until=lambda: match.robot.tipped)

    with pytest.raises(AssertionError, match=r"still false after 0\.1 s of autonomous"):
        match.autonomous(0.1, until=lambda: False)
    for code, mistake in (
        ("topic.missing", lambda: match.get("absent")),
        ("value.wrong-type", lambda: match.teleop(1, until=match.score > 1)),
        ("value.wrong-type", lambda: match.robot.place((1, 2, 3))),
        ("value.wrong-type", lambda: match.put("gain", {})),
        ("value.wrong-type", lambda: match.put("/level", 2.5)),
        ("value.not-positive", lambda: match.teleop(-1)),
        ("value.out-of-range", lambda: match.press(0)),
        ("value.out-of-range", lambda: match.hold(axes={1: 2})),
        ("piece.blocked", lambda: match.place_piece(4.6, 4)),
        ("auto.no-chooser", lambda: match.choose_auto("Left")),
        ("value.unknown", lambda: frcsim.start(project=project, alliance="green")),
        ("project.no-robot", frcsim.start),
    ):
        with pytest.raises(InputError, match=code):
            mistake()


@pytest.mark.wall_clock
def test_the_same_fixture_drives_a_controller_from_one_test_to_the_next(tmp_path):
    second = """
def test_reads_its_tables(frcsim):
    match = frcsim.start(field="empty")
    assert match.session.players[0].link.real_time
    match.autonomous(seconds=3, until=lambda: match.get("power", 0) == pytest.approx(0.5, abs=0.01))
"""
    code = FORWARDS + '    wpilib.SmartDashboard.putNumber("power", self.left.get())'
    project = deployed(team(tmp_path / "bench", code, f"import pytest{EXAMPLE}{second}"))
    with Controller(project, "teleop") as controller:
        result = python(project, "pytest", "--frcsim-host", controller.host)
    assert result.returncode == 0 and "2 passed" in result.stdout, result.stdout


def test_the_manuals_examples_pass():
    [examples] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/testing.md").read_text("utf-8"), re.DOTALL
    )
    exec(examples, names := {})
    for name in filter(lambda name: name.startswith("test_"), names):
        with Simulator(ROBOTS / "tank" / "test_manual.py", name, None) as frcsim:
            names[name](frcsim)
    assert "test_leaves_the_line" in names
