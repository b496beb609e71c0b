"""Programs for WPILib 2027, on its real wheels, and each season's simulator with the other's robot."""

import json
import math
import os
import re
import shutil
import subprocess
import tomllib

import pytest

from drivers import Page, practice
from frcsim_py.robot.model import load_model
from hil_support import deployed
from season_support import PROGRAMS, in_season, program, python_of, succeeds, summary_in
from support import PATIENCE, ROBOTS, ROOT, free_port, started, wait_for, write_project

ROUTINE = ("--field", "empty", "--auto", 3, "--auto-name", "Curve")


def place(summary):
    return summary["pose"]["x"], summary["pose"]["y"]


def test_installing_frcsim_left_2027s_packages_as_they_were():
    """The environment got these first, and then frcsim with all that it depends on."""
    pins = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]["wpilib2027"]
    script = "import importlib.metadata as m; print(*(f'{d.name}=={d.version}' for d in m.distributions()))"
    installed = succeeds(2027, "-c", script).split()
    assert {*pins, "frcsim-py==0.2.0"} <= set(installed)
    assert not [
        each for each in installed if "==2026" in each and re.search("wpi|robotpy|ntcore", each)
    ]


def test_twins_end_alike_and_each_repeats_under_either_seasons_simulator(tmp_path, within):
    ends = {}
    for year in (2026, 2027):
        project = program(f"timed_{year}", tmp_path)
        own, crossed = (
            summary_in(simulator, "run", project, *ROUTINE, "--python", python_of(year))
            for simulator in (year, 2026 + 2027 - year)
        )
        assert own["state_hash"] == crossed["state_hash"] and own["warnings"] == []
        assert own["odometry"]["error"] < 0.3
        ends[year] = place(own)
    assert math.dist(ends[2026], (2, 3)) > 1.4 and ends[2026][1] < 2.7  # It was placed, and curved.
    within("one routine in WPILib 2026 and 2027, m", math.dist(*ends.values()), 0.02)


def test_the_examples_tests_and_a_teams_pass_in_2027(tmp_path):
    checks = program("opmodes_2027", tmp_path) / "check_in_2027.py"
    example = shutil.copytree(ROBOTS / "swerve_2027", tmp_path / "example")
    assert "4 passed" in succeeds(2027, "-m", "pytest", checks, example, cwd=tmp_path)


def test_init_and_check_find_the_2027_swerve_on_its_two_buses(tmp_path):
    example, path = ROBOTS / "swerve_2027", tmp_path / "found.toml"
    succeeds(2027, "-m", "frcsim_py", "init", example, "--output", path)
    found, true = load_model(path), load_model(example / "frcsim.toml")
    assert "Faults: 0. Warnings: 0." in succeeds(2027, "-m", "frcsim_py", "check", example)
    assert found.gyro == true.gyro
    assert (found.drive.gearing, found.drive.wheel_diameter) == pytest.approx(
        (true.drive.gearing, true.drive.wheel_diameter), rel=1e-3
    )
    flags = ("--field", "empty", "--auto-name", "Preloads", "--auto", 1.5)
    summary = summary_in(2027, "run", example, "--model", path, *flags)
    assert place(summary) == pytest.approx((2.226, 4.035), abs=0.05)


def test_magicbot_2027_runs_its_routine_and_teleop(tmp_path):
    project = program("magicbot_2027", tmp_path)
    flags = ("--field", "empty", "--start", "2,4,0", "--auto-name", "Ahead", "--auto", 2)
    log = tmp_path / "match.frcsim"
    summary = summary_in(2027, "run", project, *flags, "--teleop", 2, "--record", log)
    assert place(summary) == pytest.approx((2.25, 4), abs=0.05)
    assert summary_in(2026, "replay", log)["state_hash"] == summary["state_hash"]


def test_robotpy_frcsim_writes_a_model_that_drives_a_2027_program(tmp_path):
    project = program("timed_2027", tmp_path)
    (project / "frcsim.toml").unlink()

    def robotpy(*arguments):
        return succeeds(2027, "-m", "robotpy", "frcsim", *arguments, cwd=project)

    robotpy("init", "--test")
    drive = tomllib.loads((project / "frcsim.toml").read_text("utf-8"))["drive"]
    assert (drive["left"]["motors"], drive["right"]["motors"]) == (["pwm:4"], ["pwm:5"])
    assert "from wpimath import Pose2d" in (project / "tests" / "test_simulation.py").read_text()
    flags = ("--field", "empty", "--start", "2,4,0", "--auto", 0, "--teleop", 1, "--button", "0:0")
    x, y = place(json.loads(robotpy("run", *flags, "--json")))
    assert x > 2.5 and y == pytest.approx(4, abs=0.05)  # Button 0 is A.


def test_trials_take_each_autonomous_opmode_for_a_routine(tmp_path):
    project = program("opmodes_2027", tmp_path)
    flags = ("--field", "empty", "--auto", 2, "--alliance", "blue", "-n", 1, "--workers", 1)
    autos = summary_in(2026, "trials", project, *flags, "--python", python_of(2027))["autos"]
    ends = {auto["name"]: auto["trials"][0]["path"][-1][0] for auto in autos}
    assert ends == pytest.approx({"Ahead": 3, "Back": 1.5}, abs=0.05)


def test_a_2027_program_attaches_to_a_2026_simulator(tmp_path):
    project, port = program("opmodes_2027", tmp_path), free_port()
    flags = ("--field", "empty", "--auto", 2, "--teleop", 0, "--port", port, "--json")
    with started("serve", project, *flags) as server:
        succeeds(2027, "-m", "frcsim_py", "attach", project, "--port", port)
        summary = json.loads(server.communicate(timeout=PATIENCE)[0])
    assert place(summary) == pytest.approx((3, 4), abs=0.05)  # "Ahead" is the first OpMode.


@pytest.mark.wall_clock
def test_the_page_offers_opmodes_and_2027s_sticks(tmp_path):
    project = program("opmodes_2027", tmp_path)
    flags = ("--field", "empty", "--python", python_of(2027))
    with practice(tmp_path, project, *flags) as ([link], _), Page(link) as page:

        def choosers():
            return {each["table"].split("/")[-1]: each for each in page.seat()["choosers"]}

        wait_for(lambda: "practice" in page.latest and len(choosers()) == 3)
        assert page.seat()["test_mode"] == "Utility"
        assert page.seat()["layouts"]["Xbox"]["axes"][2] == "rightX"
        assert choosers()["Autonomous"]["options"] == ["Ahead", "Back"]
        page.send("choose", table=choosers()["Autonomous"]["table"], option="Back")
        page.enable("autonomous")
        wait_for(lambda: any("Starting OpMode Back" in str(line) for line in page.printed()))


@pytest.mark.wall_clock
@pytest.mark.parametrize(
    ("name", "simulator", "flags", "end"),
    [
        ("opmodes_2027", 2027, ("--auto-name", "Back", "--auto", 1.5), (1.45, 1.55)),
        ("magicbot_2027", 2026, ("--auto-name", "Ahead", "--auto", 2), (2.9, 3.1)),
        ("timed_2027", 2026, ("--teleop", 1, "--button", "0:0"), (2.5, 3.5)),  # A drives it.
    ],
)
def test_hardware_in_the_loop_with_a_2027_desktop(tmp_path, name, simulator, flags, end):
    project, port = deployed(program(name, tmp_path)), free_port()
    command = [python_of(2027), PROGRAMS / "desktop_2027.py", str(port)]
    flags += ("--host", f"127.0.0.1:{port}", "--field", "empty", "--start", "2,4,0")
    with subprocess.Popen(command, cwd=project, env=os.environ | {"FRCSIM_HIL": "1"}) as desktop:
        try:
            x, y = place(summary_in(simulator, "hil", project, *flags))
        finally:
            desktop.kill()
    assert end[0] < x < end[1] and y == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize(
    ("year", "code", "sign"),
    [
        (2026, "def teleop_periodic(self): pass", "WPILib 2027, since it defines teleop_periodic"),
        (2027, "import wpimath.geometry", "WPILib 2026, since it imports wpimath.geometry"),
    ],
)
def test_a_program_of_the_other_season_is_told_so(tmp_path, year, code, sign):
    result = in_season(year, "-m", "frcsim_py", "run", write_project(tmp_path, code))
    assert result.returncode == 2 and sign in result.stderr and "--python" in result.stderr


@pytest.mark.parametrize(
    ("loss", "named"),
    [
        ("del hal.simulation.pause_timing", "pause_timing"),
        ("del wpimath.DifferentialDriveOdometryBase.reset_pose", "has no reset_pose"),
    ],
)
def test_a_later_release_is_told_by_what_it_lacks(tmp_path, loss, named):
    """This is 2027's real WPILib, which takes a later version and loses one name as it starts."""
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nif '--port' in sys.orig_argv:\n"
        "    import hal.simulation, wpimath, wpiutil.version\n"
        f"    wpiutil.version.version = '2028.1.1'\n    {loss}\n"
    )
    project, environment = (
        program("timed_2027", tmp_path),
        os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    result = in_season(2027, "-m", "frcsim_py", "run", project, *ROUTINE, env=environment)
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert all(words in result.stderr for words in ("wpilib.unsupported", "2028.1.1", named))
