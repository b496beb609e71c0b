"""The true state under /frcsim, as the robot's own code reads it."""

import numpy as np
import pytest

from frcsim_py.session.telemetry import Publisher
from sessions import held_session
from support import reports, run_json, write_project

CODE = """
import json, ntcore, wpilib
from wpimath.geometry import Pose2d
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.motors = [wpilib.Spark(0), wpilib.Spark(1)]
        self.pose = ntcore.NetworkTableInstance.getDefault().getStructTopic("/frcsim/pose2d", Pose2d).subscribe(Pose2d())
    def autonomousPeriodic(self):
        for motor in self.motors:
            motor.set(0.3)
        print("REPORT", json.dumps(self.pose.get().x))
"""


def test_it_is_fresh_in_every_loop_at_full_speed(tmp_path):
    summary = run_json(write_project(tmp_path, CODE), "--auto", 2)
    seen = reports(summary)
    assert len(seen) == 100 and (np.diff(seen[10:]) > 0).all()
    assert seen[-1] == pytest.approx(
        summary["pose"]["x"] - 0.02 * summary["speeds"]["vx"], abs=0.002
    )


@pytest.mark.parametrize(("topic", "is_read"), [("/frcsim/pose2d", True), ("/own/pose", False)])
def test_java_that_names_it_gets_every_frame_too(tmp_path, topic, is_read):
    (source := tmp_path / "src" / "main" / "java").mkdir(parents=True)
    (source / "Robot.java").write_text(
        f'var pose = tables.getStructTopic("{topic}", Pose2d.struct);'
    )
    assert Publisher(held_session(tmp_path, field="open")).is_read == is_read
