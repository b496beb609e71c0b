"""The probe: a robot program whose every motor is held still, while we turn its sensors."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from frcsim_bridge import wire
from frcsim_bridge.events import Details
from frcsim_bridge.models.catalog import KINDS, kind_of, number_of
from frcsim_bridge.seasons import origin_of
from frcsim_py.links.link import Link
from frcsim_py.programs.launch import start_program
from frcsim_py.programs.process import Launch
from frcsim_py.robot.devices import DeviceName
from frcsim_py.robot.harness import Harness
from frcsim_py.robot.model import Model
from frcsim_py.robot.motor_ports import MotorPort, motor_port, run_loops_here
from frcsim_py.robot.port import Port
from frcsim_py.robot.setup import Setup
from frcsim_py.robot.shaft import Encoder, EncoderPort
from frcsim_py.session.driver_station import DriverStation, Joystick
from frcsim_py.session.exchange import Exchange
from frcsim_py.session.loop import FrameLoop
from frcsim_py.session.preparation import prepare
from frcsim_py.session.typed_values import typed_value
from frcsim_py.world import parts
from frcsim_py.world.machines import Winding
from frcsim_py.world.world import World

ANSWER_VOLTS = 0.2  # a smaller change is not an answer
PULSES_PER_REV = 1024  # what the probe takes every quadrature encoder to have
GLANCE = 0.1  # s: a few loops, and time for a CAN signal to arrive
LONGEST_SETTLE = 10  # glances
STEP = 0.005  # s
RELATIVE_KINDS = (
    "encoder",
    "spark_alternate",
    "spark_encoder",
    "talonfxs_quadrature",
    "talonsrx_quadrature",
)
COUNTS_PULSES = ("encoder", "talonsrx_quadrature")  # the rest report turns
BUS_VOLTS = 12.0

Stick = tuple[int, int]  # a port and an axis


@dataclass(frozen=True)
class ProbeLaunch(Launch):
    real_robot: bool = False
    model: Model | None = None  # if there is one, for its [setup] and its asserts
    model_file: str = ""


@dataclass(frozen=True)
class Inputs:
    sticks: dict[Stick, float] = field(default_factory=dict)
    button: tuple[int, int] | None = None
    modules: list[tuple[float, float]] | None = None  # the speed and angle to ask of each
    autonomous: bool = False

    def joysticks(self, held: "Inputs") -> dict[int, Joystick]:
        """The controllers with these inputs, and with those of `held` besides."""
        joysticks: dict[int, Joystick] = {}
        for (port, axis), value in (held.sticks | self.sticks).items():
            joysticks.setdefault(port, Joystick()).axes[axis] = value
        for port, number in filter(None, (held.button, self.button)):
            joysticks.setdefault(port, Joystick()).buttons.add(number)
        return joysticks


@dataclass
class InputHistory:
    """It outlives the robot's process, so that the next one is spared what crashed the last."""

    held: Inputs | None = None  # None while the robot is disabled
    avoided: list[Inputs] = field(default_factory=list)

    def hold(self, inputs: Inputs) -> None:
        """Idle sticks replace avoided inputs. If even those crash the code, it stays disabled."""
        if Inputs() in self.avoided:
            self.held = None
        else:
            self.held = Inputs() if inputs in self.avoided else inputs


@dataclass(frozen=True)
class Belief:
    """What the code last gave its odometry."""

    heading: float | None = None
    field_heading: float | None = None  # the one that it drives field-relative by
    pose: Sequence[float] | None = None  # what the odometry makes of it all
    distances: Sequence[float] = ()
    angles: Sequence[float] = ()
    speeds: Sequence[float] = ()  # asked of a swerve: forwards, downfield and counter-clockwise
    resets: int = 0  # how many frames have set the pose outright

    @property
    def known(self) -> bool:
        return self.heading is not None or bool(self.distances or self.angles)


class Sample(NamedTuple):
    volts: dict[str, float]  # at each motor's terminals
    belief: Belief


@dataclass(frozen=True)
class Objects:
    """What the bridge finds among the code's live objects, as `events.Objects` describes it."""

    devices: Details
    constants: dict[str, float] = field(default_factory=dict)
    sizes: dict[str, float] = field(default_factory=dict)
    module_positions: list[tuple[float, float]] = field(default_factory=list)
    phoenix_swerve: dict[str, Any] = field(default_factory=dict)
    odometry: bool = False
    cameras: Details = field(default_factory=dict)
    read_topics: dict[str, str] = field(default_factory=dict)


def role_of(device: str, details: dict[str, Any]) -> str | None:
    """It is "motor", "shaft" or "gyro", or None for a device that the probe leaves unconnected."""
    kind = kind_of(device)
    roles = KINDS[kind].roles if kind in KINDS else ()
    if "motor" in roles:
        return None if "use" in details else "motor"
    if "encoder" in roles and (kind != "dio" or details.get("use") == "encoder"):
        return "shaft"
    return "gyro" if "imu" in roles else None


def is_absolute(device: str) -> bool:
    return kind_of(device) not in RELATIVE_KINDS


class _TurntablePort(Port):
    """A gyro that lies flat on a joint."""

    def __init__(self, device: DeviceName, link: parts.Link) -> None:
        super().__init__(device, "imu")
        self.link = link

    def read(self) -> Sequence[float]:
        yaw = self.link.coordinate
        return wire.ImuReadings(yaw=yaw, turned_z=yaw)


class Probe:
    def __init__(
        self,
        link: Link,
        devices: Details,
        angles: dict[str, float],
        inputs: InputHistory | None = None,
    ) -> None:
        self._inputs = inputs or InputHistory()
        self._inputs.held = None
        self.world = World(STEP, gravity=(0, 0, 0))
        self.harness, self.station = Harness(self.world), DriverStation("blue")
        self.code = Exchange(self.harness, link, self.station)
        self._loop = FrameLoop(self.world, [self.code])
        self.roles = {name: role for name in devices if (role := role_of(name, devices[name]))}
        self.history: list[dict[str, float]] = []  # the volts at the end of every settled trial
        self.held = Inputs()  # a trigger or a button without which the code doesn't drive
        self._joints: dict[str, parts.Link] = {}
        battery = self.world.add_battery(BUS_VOLTS)
        for name, role in self.roles.items():
            self.harness.add(port := self._port(name, role, battery), name)
            if "saved" in devices[name]:
                port.spec.settings["saved"] = devices[name]["saved"]
            self.set_angle(name, angles.get(name, 0.0))
        if not link.has_ctre_firmware:
            run_loops_here(self.world, self.harness)

    def _port(self, name: str, role: str, battery: parts.Battery) -> Port:
        # A servo that is never told to move stays where it is put, whatever its motor does.
        link = self.world.add_link(self.world.add_body(kinematic=True), top_speed=1.0)
        self._joints[name] = link
        device = DeviceName(kind_of(name), number_of(name), name.partition("@")[2])
        if role == "motor":
            motor = self.world.add_winding(link, Winding(1.0, 1.0, 1.0), battery)
            return motor_port(self.world, device, motor)
        if role == "gyro":
            return _TurntablePort(device, link)
        encoder = Encoder.model_validate({"device": name, "pulses_per_rev": PULSES_PER_REV})
        return EncoderPort(self.world, encoder, link, 1.0)

    def set_angle(self, device: str, angle: float) -> None:
        self._joints[device].coordinate = self._joints[device].target = angle

    def boot(self, real_robot: bool, model: Model | None = None, model_file: str = "") -> None:
        setup = Setup() if model is None else model.setup
        setup.add_buttons(self.harness)
        for port in self.harness.ports:
            if model and (saved := model.code.saved_on(port.device)):
                port.spec.settings["saved"] = saved
        release = self.code.link.wpilib_release()
        if ((model and model.code.origin) or (release and origin_of(release))) == "center":
            self.station.place("red", 1)  # the alliance whose downfield is a heading of zero
        self.station.events |= {
            "real_robot": real_robot,
            "asserts": model is not None and model.code.asserts,
            "note_topics": True,
            "inspect": {},
        }
        self._loop.boot()
        prepare(self._loop, self.code, setup, model_file, {})
        self._loop.advance(max(GLANCE, setup.disabled))
        self.glance(Inputs())

    def glance(self, inputs: Inputs) -> Sample:
        """Hold these inputs for a moment, with the robot enabled."""
        self._inputs.hold(inputs)
        inputs = self._inputs.held or Inputs()
        self.station.hold(inputs.joysticks(self.held))
        self.station.mode = wire.Mode.AUTONOMOUS if inputs.autonomous else wire.Mode.TELEOP
        if self._inputs.held is None:
            self.station.mode = wire.Mode.DISABLED
        self.station.events["inspect"] = {"modules": inputs.modules}
        # An integral would only wind up against a held motor, and hide the next answer.
        self.world.store.scene.controllers.column("integral")[:] = 0.0
        self._loop.advance(GLANCE)
        voltages = self.world.store.scene.motors.column("voltage").tolist()
        volts = {
            port.spec.name: voltages[port.index]
            for port in self.harness.ports
            if isinstance(port, MotorPort)
        }
        return Sample(volts, Belief(**self.code.reports.get("belief", {})))

    def settle(self, inputs: Inputs) -> Sample:
        """Hold these inputs until ramps and slew limits have run their course."""
        sample = self.glance(inputs)
        for _ in range(LONGEST_SETTLE):
            before, sample = sample.volts, self.glance(inputs)
            if all(abs(before[motor] - sample.volts[motor]) < ANSWER_VOLTS / 4 for motor in before):
                break
        self.history.append(sample.volts)
        return sample

    @contextlib.contextmanager
    def turned(self, device: str, angle: float) -> Iterator[None]:
        start = self._joints[device].coordinate
        self.set_angle(device, start + angle)
        yield
        self.set_angle(device, start)

    def objects(self) -> Objects:
        reports = self.code.reports
        reports.pop("objects", None)
        self.station.events["inspect"] = {"objects": True}
        self._loop.advance(GLANCE, until=lambda: "objects" in reports)
        return Objects(**reports["objects"])

    def put(self, topic: str, kind: str, value: object) -> None:
        """Sets a NetworkTables value, with the robot disabled."""
        self.station.mode = wire.Mode.DISABLED
        self.code.outbox.append(typed_value(topic, kind, json.dumps(value)))
        self._loop.advance(2 * GLANCE)

    def choosers(self) -> dict[str, list[str]]:
        self.station.events["list_choosers"] = True
        self._loop.await_loops(0)
        return self.code.reports.get("choosers", {})

    def sensors(self) -> dict[str, str]:
        """The devices whose angle the code can read, and their roles."""
        blind = ("pwm", "talonsrx", "victorspx")
        return {name: role for name, role in self.roles.items() if kind_of(name) not in blind}


@contextlib.contextmanager
def open_probe(
    launch: ProbeLaunch, devices: Details, angles: dict[str, float] | None, inputs: InputHistory
) -> Iterator[Probe]:
    """Boots the program with these devices connected, and their sensors at these raw angles."""
    with contextlib.closing(start_program(launch)) as link:
        probe = Probe(link, devices, angles or {}, inputs)
        probe.boot(launch.real_robot, launch.model, launch.model_file)
        yield probe
