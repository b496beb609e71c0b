"""What the tests share: small models, small projects, and the real command."""

import contextlib
import copy
import json
import shutil
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from frcsim_bridge.wire import ROLES
from frcsim_py import World
from frcsim_py.notation.section import validate
from frcsim_py.robot.model import Model
from frcsim_py.robot.robot import Robot

ROOT = Path(__file__).parent.parent
ROBOTS = ROOT / "robots"
FRCSIM = [sys.executable, "-m", "frcsim_py"]
PATIENCE = 60  # s, far above what anything should take
G = 9.81
LOSSLESS = {"efficiency": 1, "friction": 0, "rotor_inertia": 0}
STIFF_BATTERY = {"voltage": 12, "resistance": 0}
TANK = {
    "format": 1,
    "chassis": {"mass": 50, "size": [0.85, 0.8, 0.4]},
    "battery": STIFF_BATTERY,
    "drive": {
        "type": "differential",
        "motor": "CIM",
        "gearing": 8.45,
        "wheel_diameter": 0.1524,
        "track_width": 0.56,
        "wheelbase": 0.6,
        "left": {"motors": ["pwm:0", "pwm:1"]},
        "right": {"motors": ["pwm:2", "pwm:3"]},
    },
}
TANK_TOML = """
format = 1
[chassis]
mass = 50
size = [0.85, 0.8, 0.4]
[drive]
type = "differential"
motor = "CIM"
gearing = 8.45
wheel_diameter = "6 in"
track_width = 0.56
wheelbase = 0.6
left = { motors = ["pwm:0"] }
right = { motors = ["pwm:1"] }
"""


def rotation_of(thing):
    w, x, y, z = thing.orientation
    return Rotation.from_quat([x, y, z, w])


def quaternion(rotation):
    return np.roll(rotation.as_quat(), 1)


def momentum_of(body):
    """Angular, about the body's own centre."""
    rotation = rotation_of(body)
    return rotation.apply(body.inertia @ rotation.inv().apply(body.angular_velocity))


def changed(base, **sections):
    """A model's table with some sections merged in; None removes a key."""
    table = copy.deepcopy(base)
    for name, section in sections.items():
        if isinstance(section, dict):
            section = {k: v for k, v in (table.get(name, {}) | section).items() if v is not None}
        table[name] = section
    return table


def readings_of(harness, name):
    """One device's part of a frame's readings, by their names."""
    numbers = iter(harness.read())
    by_device = {
        port.spec.name: {reading: next(numbers) for reading in ROLES[port.spec.role].readings}
        for port in harness.ports
    }
    return by_device[name]


class Rig:
    """A model on an endless floor, commanded by device name with no robot code."""

    def __init__(self, table, step=0.005, start=(0, 0, 0), **floor):
        self.world = World(step)
        self.world.add_floor(**floor)
        self.robot = Robot(self.world, validate(Model, table, Path("frcsim.toml")), start)
        self.ports = {port.spec.name: port for port in self.robot.harness.ports}
        self.mechanisms = self.robot.mechanisms

    def duty(self, value, *channels):
        for channel in channels:
            self.ports[f"pwm:{channel}"].command([value])

    def run(self, seconds):
        self.world.step(round(seconds / self.world.step_size))

    def read(self, name):
        return readings_of(self.robot.harness, name)


def write_project(folder, code, model=TANK_TOML):
    """`code` is the body of a TimedRobot, or with a class in it, a whole robot.py."""
    code = textwrap.dedent(code)
    if "class " not in code:
        body = textwrap.indent(code, "    ")
        code = f"import wpilib\nclass Robot(wpilib.TimedRobot):\n{body}"
    folder.mkdir(exist_ok=True)
    (folder / "robot.py").write_text(code, encoding="utf-8")
    (folder / "frcsim.toml").write_text(model, encoding="utf-8")
    return folder


def frcsim(*arguments, **options):
    command = [*FRCSIM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


@contextlib.contextmanager
def started(*arguments):
    """The real command in the background, with both its outputs piped. It is killed at the end."""
    command = [*FRCSIM, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, what="", patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, f"It never happened: {what or condition.__code__}"
        time.sleep(0.005)
    return result


def run_json(project, *arguments):
    """The summary of a successful run, with what the robot printed under "printed"."""
    result = frcsim("run", project, "--json", "--field", "empty", *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout) | {"printed": result.stderr}


def reports(summary):
    """The values that the robot code printed as `REPORT <json>`."""
    lines = summary["printed"].splitlines()
    return [json.loads(line[7:]) for line in lines if line.startswith("REPORT ")]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def share_compiled_physics(site):
    """It saves a minute. The cache is keyed on the sources, so it serves only a wheel with the same."""
    ours, theirs = (top / "frcsim_py" / "physics" for top in (ROOT, site))
    (theirs / "__pycache__").mkdir(exist_ok=True)
    for path in ours.glob("__pycache__/*.zip"):
        shutil.copy(path, theirs / "__pycache__")
