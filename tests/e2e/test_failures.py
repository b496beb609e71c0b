"""Faults in the robot's code, in the flags, and sudden ends."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from support import FRCSIM, ROBOTS, frcsim, wait_for, write_project

CRASHES = {
    "periodic": "def autonomousPeriodic(self):\n    1 / 0",
    "start-up": "def robotInit(self):\n    1 / 0",
    "stdout-without-flush": """def autonomousInit(self):
    import sys, types
    sys.stdout = types.SimpleNamespace(write=len)
    1 / 0""",
    "import": "import wpilib\n1 / 0\nclass Robot(wpilib.TimedRobot): pass",
    "notifier": """def autonomousInit(self):
    self.notifier = wpilib.Notifier(lambda: 1 / 0)
    self.notifier.startPeriodic(0.05)""",
    "thread": """def autonomousInit(self):
    import threading
    thread = threading.Thread(target=lambda: 1 / 0)
    thread.start()
    thread.join()""",
    "command": """import commands2
class Robot(commands2.TimedCommandRobot):
    def autonomousInit(self):
        commands2.cmd.run(lambda: 1 / 0).schedule()""",
    "magicbot": """import magicbot
class Robot(magicbot.MagicRobot):
    def createObjects(self): pass
    def teleopPeriodic(self):
        1 / 0""",
}
STUCK = {
    "loop": """def autonomousInit(self):
    while True: pass""",
    "notifier": """def autonomousInit(self):
    self.notifier = wpilib.Notifier(self.spin)
    self.notifier.startSingle(0.05)
def spin(self):
    while True: pass""",
    "deadlock": """def autonomousInit(self):
    __import__("threading").Event().wait()""",
    "boot": """def robotInit(self):
    while True: wpilib.wait(1)""",
    "native": """def autonomousInit(self):
    __import__("ctypes").PyDLL(None).sleep(99)  # holds the interpreter's lock""",
}
SLOW_BOOT = 'def robotInit(self):\n    __import__("select").select([], [], [], 10)'


@pytest.mark.parametrize("where", CRASHES)
def test_exception_gives_the_teams_traceback_and_status_1(tmp_path, where):
    result = frcsim(
        "run", write_project(tmp_path, CRASHES[where]), "--auto", 1, "--teleop", 1, "--json"
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert (
        f'File "{tmp_path / "robot.py"}"' in result.stderr and "ZeroDivisionError" in result.stderr
    )
    assert "frcsim_bridge" not in result.stderr and "frcsim_py" not in result.stderr


def test_stuck_code_gives_its_stack_and_a_slow_boot_is_fine(tmp_path):
    def run(name):
        code = STUCK.get(name, SLOW_BOOT)
        return frcsim("run", write_project(tmp_path / name, code), "--auto", 1, "--json")

    with ThreadPoolExecutor(len(STUCK) + 1) as pool:
        *stuck, slow = pool.map(run, [*STUCK, "slow"])
    functions = ("autonomousInit", "spin", "autonomousInit", "robotInit", "autonomousInit")
    for result, function in zip(stuck, functions, strict=True):
        assert result.returncode == 1 and f"in {function}" in result.stderr
    assert slow.returncode == 0 and "still starting" in slow.stderr


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import wpilib\nclass Helper: pass", "robot.no-class"),
        ("def autonomousInit(self):\n    raise SystemExit(0)", "SystemExit"),
        ("def autonomousInit(self):\n    __import__('os')._exit(0)", "status 0"),
        ("def autonomousInit(self):\n    __import__('ctypes').string_at(0)", "in autonomousInit"),
        ("def broken(:", "SyntaxError"),
    ],
)
def test_other_ends_of_the_robot_fail_the_run(tmp_path, code, said):
    result = frcsim("run", write_project(tmp_path, code), "--json")
    assert result.returncode == 1 and said in result.stderr


@pytest.mark.parametrize("stuck", [False, True])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_the_simulator_leaves_no_process_or_folder(tmp_path, ending, stuck):
    code = f"def autonomousInit(self):\n    print('ready')\n    while {stuck}: pass"
    (tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    command = [*FRCSIM, "run", write_project(tmp_path / "robot", code)]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as simulator:
        next(line for line in simulator.stdout if line.strip() == "ready")
        supervisor, robot = psutil.Process(simulator.pid).children(recursive=True)
        sockets = [*psutil.Process(simulator.pid).net_connections(), *robot.net_connections()]
        addresses = [entry.laddr for entry in sockets if entry.status == psutil.CONN_LISTEN]
        assert [address.ip for address in addresses] == ["127.0.0.1"]  # for NetworkTables
        simulator.send_signal(ending)
        output, errors = simulator.communicate(timeout=30)
    assert "Traceback" not in errors
    has_summary = "State hash" in output and "[run.stopped]" in errors
    assert has_summary == (not stuck and ending != signal.SIGKILL)
    _, alive = psutil.wait_procs([robot], timeout=5)  # short of the watchdog, so it isn't that
    assert not alive or robot.status() == psutil.STATUS_ZOMBIE
    wait_for(lambda: not supervisor.is_running() or supervisor.status() == psutil.STATUS_ZOMBIE)
    assert simulator.returncode != 0 and not list((tmp_path / "temporary").iterdir())


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--start", "1,2"], "X,Y,DEGREES"),
        (["--start", "0,0,0"], "start.outside"),
        (["--stick", "0:1=2"], "--stick"),
        (["--button", "0:0"], "--button"),
        (["--speed", "0"], "--speed"),
        (["--auto", "nan"], "--auto"),
        (["--alliance", "bleu"], 'Did you mean "blue"?'),
        (["--field", "emty"], 'Did you mean "empty"?'),
        (["--model", "nowhere.toml"], "nowhere.toml"),
        (["--python", "no-such-python"], "python.missing"),
        (["--log", "no/such/folder.wpilog"], "file.unwritable"),
        (["--log", ROBOTS / "tank" / "robot.py"], "file.exists"),
    ],
)
def test_bad_flag_is_one_short_message_and_status_2(flags, said):
    result = frcsim("run", ROBOTS / "tank", "--json", *flags)
    assert (result.returncode, result.stdout) == (2, "")
    assert said in result.stderr and result.stderr.count("\n") == 1


def test_folder_without_a_robot_or_a_model(tmp_path):
    assert "project.no-robot" in frcsim("run", tmp_path).stderr
    (tmp_path / "robot.py").touch()
    assert "no model file" in frcsim("run", tmp_path).stderr


def test_python_without_robotpy_gets_the_install_command(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    result = frcsim("run", ROBOTS / "tank", "--python", tmp_path)
    assert result.returncode == 2 and "-m pip install robotpy" in result.stderr
