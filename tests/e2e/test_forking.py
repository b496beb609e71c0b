"""A forked robot can't be told from one that was started afresh."""

import json
import os

import psutil
import pytest

from frcsim_bridge.wire import Mode
from frcsim_py.errors import RobotCodeError
from frcsim_py.programs import forking
from frcsim_py.session.settings import Settings
from frcsim_py.session.setup import launch_session
from support import write_project

# The supervisor has imported the real psutil, and this project has its own.
ROBOT = """
import json, os, random, sys, psutil, wpilib
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.motor = wpilib.PWMSparkMax(0)
        seen = hasattr(wpilib, "left_behind"), list({"a", "b", "c", "d"}), random.random()
        wpilib.left_behind = True
        print("seen", json.dumps([*seen, psutil.OURS, sys.path[1:], sys.stdin.read()]))
    def autonomousPeriodic(self):
        self.motor.set(random.random())
"""


@pytest.fixture
def project(tmp_path):
    project = write_project(tmp_path, ROBOT)
    (project / "psutil.py").write_text("OURS = True")
    return project


@pytest.fixture
def servers(monkeypatch):
    monkeypatch.setattr(forking, "_servers", servers := {})
    yield servers
    for server in servers.values():
        server.close()


def play(project, seed):
    lines = []
    settings = Settings(project, field="empty", seed=seed)
    with launch_session(settings, output=lines.append, any_port=True) as session:
        session.boot()
        session.play(Mode.AUTONOMOUS, 0.2)
        command = psutil.Process(session.players[0].link.process.id).cmdline()
        state_hash = session.world.state_hash
    [seen] = [json.loads(line[5:]) for line in lines if line.startswith("seen ")]
    return "fork_server" in command[-1], seen, state_hash


def test_forks_see_and_do_what_fresh_processes_do(project, request):
    fresh = [play(project, seed) for seed in (1, 5)]
    servers = request.getfixturevalue("servers")
    forked = [play(project, seed) for seed in (1, 5)]
    assert [each[0] for each in fresh + forked] == [False, False, True, True]
    assert [each[1:] for each in forked] == [each[1:] for each in fresh]
    assert fresh[0][2] != fresh[1][2] and len(servers) == 1


def test_a_server_whose_library_has_changed_is_not_used(project, servers, tmp_path, monkeypatch):
    (library := tmp_path / "site" / "sitecustomize.py").parent.mkdir()
    library.touch()
    monkeypatch.setenv("PYTHONPATH", str(library.parent))
    assert play(project, 0)[0]
    os.utime(library, (1, 1))
    assert not play(project, 0)[0] and not servers


def test_a_forked_robot_ends_with_its_killed_supervisor(project, servers):
    with launch_session(Settings(project, field="empty"), any_port=True) as session:
        session.boot()
        process = session.players[0].link.process
        robot = psutil.Process(process.id)
        robot.suspend()  # so that it can't notice for itself
        (supervisor := robot.parent()).kill()
        with pytest.raises(RobotCodeError):
            while supervisor.is_running():
                process.check()
    assert not psutil.wait_procs([robot], 5)[1]
