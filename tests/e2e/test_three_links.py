"""One program over each of the three links, and a vendor that frcsim has never heard of."""

import contextlib
import json
import math
import os
import shutil
import subprocess
import sys

import pytest

from frcsim_bridge.wire import ROLES, Control, DeviceSpec, Mode, Readings
from frcsim_py.links.halsim_ws import HalsimLink
from frcsim_py.links.networktables import NetworkTablesLink
from frcsim_py.programs.launch import start_program
from frcsim_py.programs.process import Launch
from halsim_support import Program, until
from hil_support import Controller, deployed
from support import FRCSIM, PATIENCE, ROOT, TANK_TOML, reports, write_project

CODE = """
import json, navx, rev, wpilib
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        brushless = rev.SparkMax.MotorType.kBrushless
        self.max, self.flex = rev.SparkMax(1, brushless), rev.SparkFlex(2, brushless)
        config = rev.SparkMaxConfig()
        config.inverted(True).closedLoop.P(0.25)
        config.encoder.positionConversionFactor(2.5).velocityConversionFactor(0.5)
        config.absoluteEncoder.positionConversionFactor(360).zeroOffset(0.125).inverted(True)
        self.max.configure(config, rev.ResetMode.kResetSafeParameters, rev.PersistMode.kNoPersistParameters)
        self.gyro, self.navx, self.step = wpilib.ADXRS450_Gyro(), navx.AHRS.create_spi(), ""
        self.encoder = wpilib.Encoder(0, 1, True)
        self.encoder.setDistancePerPulse(0.5)
    def robotPeriodic(self):
        rotor, absolute = self.max.getEncoder(), self.max.getAbsoluteEncoder()
        step = wpilib.DriverStation.getGameSpecificMessage()
        if step != self.step and step == "zero":
            rotor.setPosition(100), self.gyro.reset(), self.encoder.reset()
        self.step = step
        self.max.getClosedLoopController().setSetpoint(4, rev.SparkMax.ControlType.kPosition)
        print("REPORT", json.dumps(dict(
            step=step, rotor=rotor.getPosition(), rotor_speed=rotor.getVelocity(),
            absolute=absolute.getPosition(), absolute_speed=absolute.getVelocity(),
            flex=self.flex.getEncoder().getPosition(), flex_speed=self.flex.getEncoder().getVelocity(),
            output=self.max.getAppliedOutput(), amps=self.max.getOutputCurrent(), volts=self.max.getBusVoltage(),
            limit=self.max.getForwardLimitSwitch().get(), gyro=self.gyro.getAngle(), rate=self.gyro.getRate(),
            yaw=self.navx.getYaw(), roll=self.navx.getRoll(),
            distance=self.encoder.getDistance(), speed=self.encoder.getRate(),
        )), flush=True)
"""
# Only halsim_ws needs "code": it is what a [[code.spark]] table would give.
COPIED = {"code": {"parameters": [("Inverted", 0, True), ("closedLoop.P", 0, 0.25)]}}
SPECS = [
    DeviceSpec("sparkmax", 1, "onboard_motor", COPIED),
    DeviceSpec("sparkflex", 2, "onboard_motor", {}),
    DeviceSpec("spark_absolute", 1, "encoder", {}),
    DeviceSpec("spark_forward_limit", 1, "switch", {}),
    DeviceSpec("encoder", 0, "encoder", {"pulses_per_rev": 100}),
    DeviceSpec("adxrs450", 0, "imu", {}),
    DeviceSpec("navx", 4, "imu", {}),
]


def numbers_at(turns):
    """Every shaft has made these turns, and the robot has turned by ten degrees for each."""
    yaw = math.radians(10 * turns)
    known = {"angle": turns * math.tau, "speed": 2 * math.tau, "level": 0}
    known |= {"voltage": 3, "current": -7, "bus_voltage": 12, "pitch": math.radians(4)}
    known |= {"yaw": yaw, "turned_z": yaw, "rate_z": math.radians(20)}
    return [known.get(name, 0.0) for spec in SPECS for name in ROLES[spec.role].readings]


def expected_at(step, turns, zeroed_at=None):
    """From REV's, WPILib's and Studica's docs. Every relative sensor booted at one turn."""
    since = turns - (zeroed_at or 1)
    return {
        "step": step,
        **{"rotor": (100 if zeroed_at else 0) - 2.5 * since, "rotor_speed": -60},
        **{"absolute": -360 * (turns - 0.125) % 360, "absolute_speed": -120},
        **{"flex": turns - 1, "flex_speed": 120, "output": -0.25, "amps": 7, "volts": 12},
        **{"limit": True, "gyro": -10 * since, "rate": -20, "yaw": -10 * (turns - 1), "roll": 4},
        **{"distance": -50 * since, "speed": -100},
    }


@contextlib.contextmanager
def lockstep(project):
    lines = []
    link = start_program(Launch(project, None, lines.append, lines.append, is_first=False))
    with contextlib.closing(link):
        yield link, lambda: reports({"printed": "\n".join(lines[-3:])})


@contextlib.contextmanager
def hardware_in_the_loop(project):
    with Controller(deployed(project), "teleop") as controller:
        link = NetworkTablesLink("127.0.0.1", controller.port, patience=PATIENCE)
        with contextlib.closing(link):
            yield link, controller.reports


@contextlib.contextmanager
def halsim_ws(project):
    with contextlib.closing(HalsimLink(wait=0)) as link, Program(project, link.port) as program:
        yield link, lambda: program.reports


def play(link, heard):
    """The settings that the link sent, after checking what the code read at each step."""
    frame = Readings(0, Mode.TELEOP, 3, False, -1, 12, 0, [0] * 7, numbers_at(1))
    settings, commands = {}, []
    link.start(SPECS, frame, 0)

    def step():
        answer = link.receive()
        settings.update(answer.events.get("settings", {}))
        commands[:] = answer.numbers
        frame.time = max(answer.wake_time, frame.time + 1)
        link.send(frame)

    for name, turns, zeroed_at in (("a", 1, None), ("b", 3.25, None), ("zero", 3.25, 3.25), ("c", 5.5, 3.25)):  # fmt: skip
        frame.numbers, frame.events = numbers_at(turns), {"game_message": name}

        def check(wanted=expected_at(name, turns, zeroed_at)):  # noqa: B008
            assert heard()[-1] == pytest.approx(wanted, abs=1e-4)  # REV's values are 32-bit
            assert commands[:3] == [Control.POSITION, 4, 0]

        until(check, step, PATIENCE)
    return settings


def test_one_program_reads_and_sends_the_same_over_all_three_links(tmp_path):
    sent = []
    for connect in (lockstep, hardware_in_the_loop, halsim_ws):
        with connect(write_project(tmp_path / connect.__name__, CODE)) as (link, heard):
            sent.append(json.loads(json.dumps(play(link, heard)), parse_float=round_to_nine))
    assert sent[0] == sent[1] == sent[2]
    assert sent[0]["sparkmax:1"]["position_offset"] == 100 + 2.5 * 3.25
    assert sent[0]["sparkmax:1"]["sampling"]["speed_filter"]["depth"] == 8


def round_to_nine(text):
    return round(float(text), 9)


KIND = '    "acme_encoder": Kind("acme", ("encoder",)),\n'
MODEL = """
from frcsim_bridge.models.registry import Model
from frcsim_bridge.wire import EncoderReadings
class AcmeEncoder(Model):
    @property
    def gradians(self):
        return 400 / 6.283185307179586 * (self.registry.read(self.name, EncoderReadings) or EncoderReadings()).angle
"""
ADAPTER = """
import acme
from frcsim_bridge.adapters.base import Adapter, registry
from frcsim_bridge.models.acme import AcmeEncoder
class Encoder(Adapter):
    def __init__(self, can_id):
        self._name = f"acme_encoder:{can_id}"
        self._model = registry.model(AcmeEncoder, self._name)
    def getGradians(self):
        return self._model.gradians
def install(adapt):
    adapt(Encoder, acme)
"""
LIBRARY = """
class Encoder:
    def __init__(self, can_id): pass
    def getGradians(self): return -1.0
"""
ACME_CODE = """
import json, acme, wpilib
class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.motors, self.encoders = [wpilib.Spark(n) for n in range(3)], [acme.Encoder(7), acme.Encoder(8)]
    def autonomousPeriodic(self):
        print("REPORT", json.dumps([encoder.getGradians() for encoder in self.encoders]))
"""
ACME_MODEL = """
[[mechanism]]
name = "turret"
type = "turret"
kinematic = true
motor = "NEO"
motors = ["pwm:2"]
start = "45 deg"
encoder = "acme_encoder:7"
"""


def test_a_new_vendor_takes_one_line_of_the_catalog_one_model_and_one_adapter(tmp_path):
    bridge = shutil.copytree(ROOT / "bridge/frcsim_bridge", tmp_path / "path/frcsim_bridge")
    catalog = bridge / "models/catalog.py"
    catalog.write_text(
        catalog.read_text("utf-8").replace("KINDS = {\n", "KINDS = {\n" + KIND), "utf-8"
    )
    (bridge / "models/acme.py").write_text(MODEL)
    (bridge / "adapters/acme.py").write_text(ADAPTER)
    (bridge.parent / "acme.py").write_text(LIBRARY)
    project = write_project(tmp_path / "robot", ACME_CODE, TANK_TOML + ACME_MODEL)
    in_step = [sys.executable, ROOT / "tests/hil/in_step.py", project, 0.1, 0.02]
    for command, absent in (([*FRCSIM, "run", project, "--auto", 0.1, "--field", "empty"], -1), (in_step, 0)):  # fmt: skip
        result = subprocess.run(
            list(map(str, command)),
            env=os.environ | {"PYTHONPATH": str(bridge.parent)},
            cwd=project,
            capture_output=True,
            text=True,
        )
        printed = result.stdout + result.stderr
        # In lockstep, a device that the model file lacks is left to the vendor's own simulation.
        assert reports({"printed": printed})[-1] == pytest.approx([50, absent], abs=0.1), printed
        assert "The code makes acme_encoder:8" in " ".join(printed.split())
