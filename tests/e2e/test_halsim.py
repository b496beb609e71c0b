"""Whole programs that drive the simulated robot through WPILib's halsim_ws extension."""

import contextlib
import math
import re
import shutil

import numpy as np
import pytest
from pytest import approx

import cpp
from drivers import Page
from frcsim_py.robot.model import load_model
from halsim_support import Program, gradle_project, served, until, waiting
from support import ROBOTS, ROOT, frcsim, free_port, run_json
from vendor_support import copy_robot, read_model

PAGE = ROOT / "docs/java-and-cpp.md"


@pytest.fixture(scope="module")
def tank(tmp_path_factory):
    """The C++ program, in a folder with its model."""
    folder = tmp_path_factory.mktemp("tank")
    shutil.copy(ROOT / "tests/halsim/frcsim.toml", folder)
    gradle_project(folder, {"Robot.cpp": (ROOT / "tests/halsim/tank.cpp").read_text("utf-8")})
    return cpp.compile_program(ROOT / "tests/halsim/tank.cpp", folder)


def place(summary):
    return summary["pose"]["x"], summary["pose"]["y"]


@pytest.mark.wall_clock
def test_a_cpp_robot_drives_closed_loop(tank, within):
    summary, reports = served(
        tank.parent, "--auto", 5, "--auto-name", "corner", "--wait", 0.1, executable=tank
    )
    within("C++ robot: from its goal, m", math.dist(place(summary), (3, 4.5)), 0.06)
    within("C++ robot: from its heading, rad", abs(summary["pose"]["yaw"] - math.pi / 2), 0.03)
    lift = summary["mechanisms"]["lift"]["position"]
    assert lift == approx(0.61, abs=0.015)  # just past its switch
    assert reports[-1]["lift"] == approx(5 * lift / (0.0254 * math.tau) / 10, abs=0.01)
    assert reports[-1]["leg"] == 2
    assert min(report["battery"] for report in reports) < 11.5
    assert summary["wall_time"] == approx(5, abs=0.3) and summary["warnings"] == []


@pytest.mark.wall_clock
def test_practice_drives_a_cpp_robot_through_a_reset_and_a_restart(tank, tmp_path):
    flags = ("--no-browser", "--history", tmp_path / "matches", "--field", "empty", "--wait", 0.1)
    flags += ("--alliance", "red", "--tables-port", tables := free_port())

    def sees(**expected):
        until(lambda: program.reports[-1].items() >= expected.items())

    with (
        waiting("practice", tank.parent, "--link", "halsim-ws", *flags) as (process, port),
        contextlib.ExitStack() as stack,
    ):
        program = stack.enter_context(Program(tank.parent, port, tank, tables))
        page = stack.enter_context(Page(process.stdout.readline().split()[-1]))
        sees(enabled=0, red=1, time=-1, pov=-1)
        until(lambda: page.seat()["choosers"][0]["options"] == ["Corner", "Stay"])
        start = page.numbers[0]
        page.enable()
        page.ports = [{"axes": [0, -0.3], "buttons": [3], "pov": 270}]
        sees(enabled=1, stopped=0, pov=270, button=1)
        until(lambda: bool(page.numbers[0] < start - 0.5))
        assert page.seat()["rumble"][0] == approx([0.5, 0], abs=1e-4)
        page.hold()
        page.send("stop")
        sees(enabled=0, stopped=1)

        page.reset()
        sees(stopped=0)
        assert page.next_picture() and page.numbers[0] == approx(start, abs=0.01)
        counts = [report["left"] for report in program.reports]
        assert counts[-1] > 0.45 and min(np.diff(counts)) > -0.01  # it never jumped back

        program.process.kill()
        until(lambda: "robot.gone" in page.latest["practice"]["failure"])
        program = stack.enter_context(Program(tank.parent, port, tank, tables))
        page.reset()
        page.enable()
        sees(enabled=1, left=0)


@pytest.mark.wall_clock
def test_sparks_with_gains_from_the_model_drive_as_in_lockstep(tmp_path, within):
    project = copy_robot("rev_swerve", tmp_path / "robot")
    with (project / "frcsim.toml").open("a", encoding="utf-8") as model:
        model.write(re.findall(r"```toml\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[0])
    flags = ("--auto", 2, "--start", "3.4,2.2,0")  # it is then in mid-route, at full speed
    summary, _ = served(project, *flags, "--wait", 0.3)
    lockstep = run_json(project, *flags)
    within(
        "REV swerve over halsim_ws: from lockstep, m",
        math.dist(place(summary), place(lockstep)),
        0.15,
    )
    assert summary["pose"]["yaw"] == approx(lockstep["pose"]["yaw"], abs=0.15)
    assert math.dist(place(summary), (3.4, 2.2)) > 1.5 and summary["warnings"] == []


@pytest.mark.wall_clock
def test_a_phoenix_swerve_follows_its_path(tmp_path, within):
    project = copy_robot("ctre_swerve", tmp_path / "robot")
    summary, _ = served(project, "--auto", 3, "--start", "3.4,2.2,0")
    within("CTRE swerve over halsim_ws: from its goal, m", math.dist(place(summary), (2, 4.4)), 0.1)
    assert summary["pose"]["yaw"] == approx(math.pi / 2, abs=0.07) and summary["warnings"] == []


def initialised(project, folder, executable=None):
    """The model that `frcsim init` writes, while the program in `folder` connects."""
    output = project / "written.toml"
    with (
        waiting(
            "init",
            project,
            "--link",
            "halsim-ws",
            "--output",
            output,
            "--wait",
            0.05 if executable else 0.4,
        ) as (
            process,
            port,
        ),
        Program(folder, port, executable),
    ):
        printed, errors = process.communicate(timeout=120)
    assert process.returncode == 0 and " practice " in printed, errors
    return output


@pytest.mark.wall_clock
def test_init_finds_a_cpp_tank_from_its_devices_and_source(tank):
    written = read_model(initialised(tank.parent, tank.parent, tank))
    truth = read_model(tank.parent / "frcsim.toml")
    assert written["drive"]["wheel_diameter"] == truth["drive"]["wheel_diameter"]
    for side in ("left", "right"):
        assert written["drive"][side] == {"inverted": False} | truth["drive"][side]
    assert written["gyro"]["device"] == "adxrs450:0"
    assert [each["motors"] for each in written["mechanism"]] == [["pwm:2"]]


@pytest.mark.wall_clock
def test_init_finds_a_spark_swerve_from_its_ids_names(tmp_path):
    """The example's Python stands in for the Java that the constants would belong to."""
    lines = [
        "kTrackWidth = Units.inchesToMeters(23.5)",
        "kWheelBase = kTrackWidth",
        "kWheelDiameter = 0.0762",
    ]
    for index, corner in enumerate(("FrontLeft", "FrontRight", "RearLeft", "RearRight")):
        lines += [
            f"k{corner}DrivingCanId = {2 * index + 1}",
            f"k{corner}TurningCanId = {2 * index + 2}",
        ]
    java = "class Constants {" + "".join(f"static final double {line};" for line in lines) + "}"
    project = gradle_project(tmp_path / "java", {"Constants.java": java})
    path = initialised(project, copy_robot("rev_swerve", tmp_path / "python"))
    written, truth = load_model(path), load_model(ROBOTS / "rev_swerve/frcsim.toml")
    assert written.drive.gearing == approx(truth.drive.gearing, rel=1e-3)
    for found, true in zip(written.drive.module, truth.drive.module, strict=True):
        assert found.position == approx(true.position) and found.drive == true.drive
        assert found.steer.encoder.model_dump(exclude={"offset"}) == true.steer.encoder.model_dump(
            exclude={"offset"}
        )
        assert math.remainder(
            found.steer.encoder.offset - true.steer.encoder.offset, math.tau
        ) == approx(0, abs=1e-3)
    drive, steer = written.code.spark
    assert drive.kv == approx(2.69, abs=0.01) and len(drive.devices) == 4
    assert (steer.p, steer.feedback_sensor) == (approx(1), "absolute")


@pytest.mark.parametrize(
    "flags",
    [
        ("--link", "halsim"),
        ("--link", "halsim_WS", "--wait", "nan"),
        ("--link", "halsim-ws", "--speed", "max"),
    ],
)
def test_unfit_flags_are_refused(flags):
    result = frcsim("serve", ROOT / "tests/halsim", *flags)
    assert result.returncode == 2 and f"[flag.invalid] {flags[-2]}:" in result.stderr
