"""serve and attach, another Python, and the truth in NetworkTables and logs."""

import contextlib
import json
import re
import resource
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import ntcore
import pytest
import zmq
from wpimath.geometry import Pose2d, Pose3d
from wpimath.kinematics import SwerveModuleState
from wpiutil import wpistruct
from wpiutil.log import DataLogReader

from frcsim_bridge import wire
from support import ROBOTS, frcsim, free_port, reports, run_json, started, write_project


@contextlib.contextmanager
def serving(project, *flags):
    port = free_port()
    with started(
        "serve", project, "--link", "zeromq", "--port", port, "--json", "--field", "empty", *flags
    ) as server:
        assert "Waiting" in server.stderr.readline()
        yield server, port


def test_attached_robot_gives_the_same_run():
    with serving(ROBOTS / "tank", "--auto", 3) as (server, port):
        busy = frcsim("serve", ROBOTS / "tank", "--port", port)
        assert busy.returncode == 2 and "port.busy" in busy.stderr
        assert frcsim("attach", ROBOTS / "tank", "--port", port).returncode == 0
        summary = json.loads(server.communicate(timeout=60)[0])
    assert summary["state_hash"] == run_json(ROBOTS / "tank", "--auto", 3)["state_hash"]


def test_attached_robot_may_pause_past_the_watchdog_and_its_crash_ends_the_server(tmp_path):
    code = "def autonomousInit(self):\n    __import__('time').sleep(9)\n    raise KeyError('later')"
    with serving(write_project(tmp_path, code)) as (server, port):
        robot = frcsim("attach", tmp_path, "--port", port)
        assert robot.returncode == 1 and "KeyError: 'later'" in robot.stderr
        assert "robot.gone" in server.communicate(timeout=60)[1] and server.returncode == 1


def test_client_written_from_the_protocol_drives_and_strays_are_refused(tmp_path):
    with (
        serving(write_project(tmp_path, "pass"), "--auto", 1) as (server, port),
        zmq.Context() as context,
    ):

        def connect():
            client = context.socket(zmq.REQ)
            client.rcvtimeo, client.linger = 120_000, 0
            client.connect(f"tcp://127.0.0.1:{port}")
            return client

        def ask(client, message):
            client.send(message)
            return client.recv()

        with connect() as robot, connect() as stray:
            assert b"link.garbled" in ask(stray, b"\xff")
            assert re.search(rb"version 9.*simulator 1", ask(stray, b'H{"version": 9}'))
            assert len(json.loads(ask(robot, b'H{"version": 1}')[1:])["devices"]) == 2
            assert b"link.taken" in ask(stray, b'H{"version": 1}')
            now = 0
            while (
                answer := ask(
                    robot, wire.pack_commands(wire.Commands(now, now + 20_000, [0.5, 0.5]))
                )
            )[:1] == b"R":
                now = wire.unpack_readings(answer).time
        assert json.loads(server.communicate(timeout=60)[0])["pose"]["x"] > 3


def test_another_python_runs_the_robot_and_borrows_no_package(tmp_path):
    environment = tmp_path / "team env"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    packages = next(environment.rglob("site-packages"))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if re.match("_?(wpi|hal|ntcore|native|robotpy|typing_extensions)", entry.name):
            (packages / entry.name).symlink_to(entry)
    code = """def robotInit(self):
    import importlib.util, json, sys
    print("REPORT", json.dumps([sys.prefix, [bool(importlib.util.find_spec(name)) for name in ("llvmlite", "frcsim_py", "tables", "zmq")]]))"""
    summary = run_json(
        write_project(tmp_path / "robot", code), "--auto", 0.1, "--python", environment
    )
    assert reports(summary) == [[str(environment), [False] * 4]]


def test_dashboard_sees_the_truth_beside_the_robots_own_topics():
    client = ntcore.NetworkTableInstance.create()
    with started("run", ROBOTS / "swerve", "--field", "empty", "--auto", 100) as simulator:
        port = next(
            found for line in simulator.stderr if (found := re.search(r"127.0.0.1:(\d+)", line))
        )[1]
        client.setServer("127.0.0.1", int(port))
        client.startClient4("test")
        truth = client.getStructTopic("/frcsim/pose", Pose3d).subscribe(Pose3d())
        belief = client.getStructTopic("/drivetrain/pose", Pose2d).subscribe(Pose2d())
        modules = client.getStructArrayTopic("/frcsim/modules", SwerveModuleState).subscribe([])
        schema = client.getRawTopic("/.schema/struct:Quaternion").subscribe("structschema", b"")
        voltage = client.getDoubleTopic("/frcsim/battery/voltage").subscribe(0)
        deadline = time.monotonic() + 60
        while min(truth.get().x, belief.get().x) < 4.9 and time.monotonic() < deadline:
            time.sleep(0.02)
        assert (truth.get().y, belief.get().y) == pytest.approx((0.64, 0.64), abs=0.3)
        assert len(modules.get()) == 4 and b"double w" in schema.get() and 7 < voltage.get() < 14
    client.stopClient()


def test_log_holds_every_frame(tmp_path):
    path = tmp_path / "run é.wpilog"
    summary = run_json(ROBOTS / "lift", "--auto", 4, "--log", path)
    names, records = {}, {}
    for record in DataLogReader(str(path)):
        if record.isStart():
            start = record.getStartData()
            names[start.entry] = (start.name, start.type)
        else:
            records.setdefault(names[record.getEntry()], []).append(
                (record.getTimestamp(), bytes(record.getRaw()))
            )
    poses = records["/frcsim/pose", "struct:Pose3d"]
    assert [time for time, _ in poses] == list(range(120_000, 4_100_001, 20_000))
    assert wpistruct.unpack(Pose3d, poses[-1][1]).x == summary["pose"]["x"] > 3
    carriage = wpistruct.unpackArray(
        Pose3d, records["/frcsim/components", "struct:Pose3d[]"][-1][1]
    )[0]
    assert (carriage.x, carriage.z) == pytest.approx(
        (-0.1, 0.45 + summary["mechanisms"]["elevator"]["position"])
    )
    assert {("/.schema/struct:Pose3d", "structschema"), ("/frcsim/currents/pwm:4", "double")} < set(
        records
    )


def test_laws_are_listed_with_their_limits():
    laws = {law["name"]: law for law in json.loads(frcsim("laws", "--json").stdout)["laws"]}
    assert (
        laws["midpoint"]["limits"]["rotation_per_step"] == 0.3 and laws["explicit"]["version"] == 1
    )
    assert all(name in frcsim("laws").stdout for name in ("midpoint", "kinematic-motor"))


def test_full_disk_is_a_short_error_and_the_log_stays_readable(tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    run_json(ROBOTS / "tank", "--auto", 0)  # so that no cache is left to write
    path = tmp_path / "run.wpilog"
    result = frcsim("run", ROBOTS / "tank", "--json", "--log", path, preexec_fn=limit_file_size)
    assert result.returncode == 2 and "file.unwritable" in result.stderr
    assert len(list(DataLogReader(str(path)))) > 500
