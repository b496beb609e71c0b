"""A team pastes the lines that frcsim suggests, drives, and compares the log with its model."""

import json
import os
import subprocess
import textwrap
from pathlib import Path

import pytest
import tomlkit
from playwright.sync_api import expect

from browsers import assert_fits, browser_window
from frcsim_py.workflows.calibration.reading import advice
from support import FRCSIM, changed, frcsim, run_json, write_project
from team_logs import TANK, TURN

CODE = """
import math, pathlib, time, ntcore, rev, wpilib
from wpimath.estimator import DifferentialDrivePoseEstimator
from wpimath.geometry import Pose2d
from wpimath.kinematics import DifferentialDriveKinematics

class Robot(wpilib.TimedRobot):
    def robotInit(self):
        wpilib.DataLogManager.start({folder!r}, "match.wpilog")
        kind = rev.SparkLowLevel.MotorType.kBrushless
        self.motors = [rev.SparkMax(number, kind) for number in (11, 13)]
        self.gyro, self.timer = wpilib.AnalogGyro(0), wpilib.Timer()
        self.odometry = DifferentialDrivePoseEstimator(
            DifferentialDriveKinematics(0.5), self.gyro.getRotation2d(), 0, 0, Pose2d(2, 4, 0)
        )
{setup}

    def robotPeriodic(self):
        turns = [motor.getEncoder().getPosition() for motor in self.motors]
        self.odometry.update(self.gyro.getRotation2d(), *(each * {turn} / 6.75 for each in turns))
{periodic}

    def autonomousPeriodic(self):
        self.timer.start()
        t = self.timer.get()
        for motor, side in zip(self.motors, (-1, 1)):
            motor.set(0.3 * math.sin(0.5 * t) + 0.08 * side * math.sin(1.5 * t))

    def teleopInit(self):
        wpilib.DataLogManager.log("It is done")
        while b"is done" not in pathlib.Path({folder!r}, "match.wpilog").read_bytes():
            wpilib.DataLogManager.getLog().flush()
            time.sleep(0.05)
"""


def python_lines(text):
    block = text[text.index("  # Python") :].split("\n\n")[0]
    return textwrap.dedent(block).splitlines()[1:]


@pytest.mark.slow
def test_the_suggested_lines_give_a_log_that_compare_follows(tmp_path, chromium, within):
    *setup, periodic = python_lines(advice.POSE)
    lines = [periodic]
    for index, side in enumerate(("Left", "Right")):
        own = python_lines(advice.for_volts("drive", False).replace("Left", side))
        lines += [f"motor = self.motors[{index}]", *own]
    setup, periodic = (textwrap.indent("\n".join(each), " " * 8) for each in (setup, lines))
    code = CODE.format(folder=str(tmp_path), setup=setup, periodic=periodic, turn=TURN)
    sides = {"left": {"motors": ["sparkmax:11"]}, "right": {"motors": ["sparkmax:13"]}}
    table = changed(TANK, mechanism=[], gyro={"device": "analog_gyro:0"})
    table["drive"] = table["drive"] | sides
    project = write_project(tmp_path / "my robot", code, tomlkit.dumps(table))
    run_json(project, "--field", "open", "--auto", 6, "--teleop", 0.1)

    arguments = ["compare", project, tmp_path / "match.wpilog", "--seconds", "20"]
    result = frcsim(*arguments, "--json")
    report = json.loads(result.stdout or pytest.fail(result.stderr))
    (stretch,) = report["stretches"]
    assert stretch["truth_source"] == "NT:/Drive/Pose" and stretch["distance"] > 4
    within("compare: a robot program's own log", stretch["error"] / stretch["distance"], 0.03)

    command, environment = [*FRCSIM, *arguments, "--view"], os.environ | {"BROWSER": "true"}
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as viewer,
        browser_window(chromium) as window,
    ):
        try:
            link = next(line for line in viewer.stderr if "http" in line).split()[4].rstrip(".")
            (page := window.new_page()).goto(link)
            expect(page.locator("#ghost-name")).to_have_text("The real robot")
            expect(page.locator("#title")).to_contain_text("match.wpilog")
        finally:
            viewer.terminate()
    with chromium.new_context() as window:
        (page := window.new_page()).goto(Path(report["page"]).as_uri())
        expect(page.locator("h3")).to_contain_text("1 stretch longer than 1 m")
        assert_fits(page)
