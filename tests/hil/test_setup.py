"""All that needs no robot: addresses, copying, arming, limits, and the headers."""

import contextlib
import json
import socket
import subprocess
import sys
import threading

import paramiko
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frcsim_bridge import hil, hil_wire, wire
from frcsim_py.cli.hil_report import Limits
from frcsim_py.errors import FrcsimError, InputError
from frcsim_py.links.addresses import Address, controller_address
from frcsim_py.links.health import Health
from frcsim_py.workflows.hil import arming, installing
from support import ROBOTS, ROOT, frcsim, free_port, write_project


@pytest.mark.parametrize(
    ("team", "first"),
    [(1, "10.0.1.2"), (254, "10.2.54.2"), (1200, "10.12.0.2"), (10_507, "10.105.7.2")],
)
def test_a_teams_addresses_are_only_worked_out(team, first):
    hosts = (first, "172.22.11.2", f"roboRIO-{team}-FRC.local")
    hosts += ("172.27.0.1", "172.28.0.1", "172.30.0.1")  # a Systemcore's
    assert controller_address(team, None, 5810) == (hosts, 5810)


def test_hosts_and_bad_addresses():
    assert controller_address(None, " localhost:99 ", 22) == (("localhost",), 99)
    for team, host in [(None, None), (1, "a"), (0, None), (25_600, None)] + [
        (None, host) for host in ("", "a:0", "a:65536", "a b", "-a", "a..b", "http://a")
    ]:
        with pytest.raises(InputError):
            controller_address(team, host, 22)


@pytest.mark.parametrize(
    "flags", [("--seconds", 1, "--auto", 1), ("--stick", "0:1=1"), ("--max-jitter", "nan")]
)
def test_flags_that_cant_work_are_refused(flags):
    result = frcsim("hil", ROBOTS / "tank", "--host", f"127.0.0.1:{free_port()}", *flags)
    assert result.returncode == 2 and f"[flag.invalid] {flags[0]}" in result.stderr


def test_the_copy_is_replaced_unless_that_would_lose_an_edit(tmp_path):
    project = write_project(tmp_path / "robot", "pass")
    assert frcsim("hil-install", project).returncode == 0
    copy = project / "frcsim_bridge"
    assert json.loads((copy / "copy.json").read_text())["format"] == 1
    original = (copy / "wire.py").read_bytes()
    (copy / "wire.py").write_bytes(original.replace(b"\n", b"\r\n"))  # as Git on Windows does
    installing.copy_library(project)
    assert (copy / "wire.py").read_bytes() == original
    for name in ("wire.py", "mine.py"):
        (copy / name).write_text("mine")
        with pytest.raises(InputError, match=name):
            installing.copy_library(project)
        assert (copy / name).read_text() == "mine"
        (copy / name).unlink()
    assert {path.name for path in project.iterdir()} == {"robot.py", "frcsim.toml", copy.name}


def test_robotpy_gives_the_project_to_a_command_with_a_hyphen(tmp_path):
    command = [sys.executable, "-m", "robotpy", "frcsim", "hil-install"]
    result = subprocess.run(command, cwd=write_project(tmp_path, "pass"), capture_output=True)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "frcsim_bridge" / "copy.json").is_file()


def test_a_copy_from_an_older_release_is_replaced(tmp_path):
    copy = write_project(tmp_path, "pass") / "frcsim_bridge"
    copy.mkdir()
    (copy / "wire.py").write_text("VERSION = 0\n")
    (copy / "copy.json").write_bytes((ROOT / "tests/samples/hil-copy-1.json").read_bytes())
    installing.copy_library(tmp_path)
    assert f"VERSION = {wire.VERSION}" in (copy / "wire.py").read_text("utf-8")


class Login(paramiko.ServerInterface):
    """A controller's SSH account. It runs the marker's commands, and only notes the restart."""

    def __init__(self, user, password="", restart=b""):
        self.account, self.restart, self.restarts = (user, password), restart, 0

    def check_auth_password(self, username, password):
        good = (username, password) == self.account
        return paramiko.AUTH_SUCCESSFUL if good else paramiko.AUTH_FAILED

    def check_channel_request(self, kind, number):
        return paramiko.OPEN_SUCCEEDED

    def check_channel_exec_request(self, channel, command):
        if command.startswith((b"cat ", b"rm ")):
            channel.send_exit_status(subprocess.call(["sh", "-c", command]))
        else:
            self.restarts += (is_known := command.endswith(self.restart))
            channel.send_exit_status(0 if is_known else 127)
        return True


@contextlib.contextmanager
def ssh_server(login):
    key = paramiko.ECDSAKey.generate()
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def serve():
            with contextlib.suppress(OSError):
                while True:
                    transport = paramiko.Transport(listener.accept()[0])
                    transport.add_server_key(key)
                    transport.start_server(threading.Event(), login)

        threading.Thread(target=serve, daemon=True).start()
        yield Address(("127.0.0.1",), listener.getsockname()[1])
        listener.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize(
    "account",
    [
        ("lvuser", "", b"frcKillRobot.sh -t -r"),
        ("systemcore", "systemcore", b"sudo systemctl restart robot"),
    ],
)
def test_arming_lasts_until_a_reboot_or_until_it_is_turned_off(tmp_path, monkeypatch, account):
    boot, login = tmp_path / "boot_id", Login(*account)
    monkeypatch.setattr(hil_wire, "MARKER", str(tmp_path / "marker"))
    monkeypatch.setattr(hil_wire, "BOOT_ID", str(boot))
    monkeypatch.setenv("FRCSIM_HIL", "0")
    for off in (False, True):
        boot.write_text(f"a boot {off}\n")
        assert not hil._is_armed()  # the second time, the marker is from the boot before
        with ssh_server(login) as address:
            assert arming.set_armed(address, True) == ("127.0.0.1", True)
        assert hil._is_armed()
    with ssh_server(login) as address:
        arming.set_armed(Address(("127.0.0.2", *address.hosts), address.port), False)
    assert not hil._is_armed() and login.restarts == 3


def test_arming_says_why_it_failed():
    with ssh_server(Login("someone else")) as address:
        refused = frcsim("hil-arm", "--host", f"127.0.0.1:{address.port}")
    absent = frcsim("hil-arm", "--host", f"127.0.0.1:{free_port()}")
    for result, words in ((refused, "refused lvuser and systemcore"), (absent, "Nothing answered")):
        assert (
            result.returncode == 3 and words in result.stderr and "Traceback" not in result.stderr
        )


def header(**fields):
    return hil_wire.CommandsHeader(*[0] * 12)._replace(period=20_000, **fields)


def test_the_report_and_its_limits():
    health = Health()
    with pytest.raises(FrcsimError, match="no measurement"):
        Limits(1, None, None, None, None, None).check(health.report())
    for n in range(1, 101):  # five commands and two readings go missing half way
        timing = {"round_trip": 100 * n, "interval": 20_000 - n, "busy": 19_903 + n}
        health.hear(header(sequence=n + 5 * (n > 50), lost=9 + 2 * (n > 50), **timing))
    health.hear(header(boot=2, sequence=500))
    report = health.report()
    assert report["round_trip"] == {"median": 0.005, "p99": 0.0099, "max": 0.01}
    assert report["jitter"]["max"] == 0.0001 and report["loop_time"]["max"] == 0.020003
    assert [report[key] for key in ("overruns", "lost_frames", "robot_restarts")] == [3, 7, 1]
    Limits(9.95, 20.003, 0.1, 3, 7, 0).check(report)
    with pytest.raises(FrcsimError) as failure:
        Limits(9.8, 20, 0.09, 2, 6, 0).check(report)
    assert str(failure.value).count("--max-") == 5


@given(st.integers(0, 200), st.binary(max_size=8), st.integers(0, 250))
def test_a_damaged_frame_is_refused_or_read(at, junk, length):
    commands = hil_wire.pack_commands(header(), wire.Commands(1, 2, [3.0], {"read_blind": True}))
    frame = wire.Readings(0, 0, 0, False, 0, 12, 0, [0] * 7, [1.0], {"real_robot": True})
    readings = hil_wire.pack_readings(hil_wire.ReadingsHeader(1, 2, 3, True), frame)
    for message, unpack in (
        (commands, hil_wire.unpack_commands),
        (readings, hil_wire.unpack_readings),
    ):
        assert unpack(message)[1].events in ({"read_blind": True}, {"real_robot": True})
        with contextlib.suppress(wire.WireError):
            unpack((message[:at] + junk + message[at + len(junk) :])[:length])


JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["motor", "pwm"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.fixed_dictionaries(dict.fromkeys(wire.DeviceSpec._fields, inner))
    ),
    max_leaves=8,
)


@given(JSON, JSON)
def test_any_setup_is_refused_or_usable(run, devices):
    with contextlib.suppress(wire.WireError):
        run, specs = hil_wire.unpack_setup({"run": run, "devices": devices})
        assert run > 0 and all(spec.role in wire.ROLES for spec in specs)
