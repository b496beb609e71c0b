"""What is known so far of the robot's mechanisms.

A joint's positions are kept in radians of its first motor's rotor, from where it is at boot and
positive the way that positive volts turn it. That is all that the code can see of it, so they stay
true whatever gearing and direction the joint is later given.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from frcsim_py.robot.model import MOST_MECHANISMS
from frcsim_py.workflows.discovery.dimensions import Value, guess
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.names import Naming
from frcsim_py.workflows.discovery.survey import Survey

Kind = Literal["roller", "flywheel", "arm", "hood", "turret", "climber", "elevator"]
Point = tuple[float, float, float]
USUAL_GEARING = 25.0
DRUM_RADIUS = 0.0254  # m: an elevator's default
SERVO_SWEEP = 0.45  # rad of a hood


@dataclass
class OwnEncoder:
    """A joint's own encoder."""

    device: str
    per_rotor: float  # its radians for one of the rotor's, with their sign
    source: str
    at_boot: float = 0.0  # rad: its raw reading


@dataclass
class Part:
    name: str
    naming: Naming
    motors: dict[str, bool]  # device → whether it opposes the first; a servo's has none
    details: dict[str, Any]
    servo: str = ""
    kind: Kind = "roller"
    forwards: Value = field(default=Value(1, ""))  # the sign of the volts that move it forwards
    gearing: Value = field(default=Value(1, ""))
    encoder: OwnEncoder | None = None
    stops: tuple[float, float] | None = None
    stops_source: str = ""
    start: float = 0.0  # rad or m of the joint, at boot
    switches: list[tuple[str, float]] = field(default_factory=list)  # each with its position
    normally_closed: set[str] = field(default_factory=set)  # of those
    targets: set[float] = field(default_factory=set)  # rad of its encoder, or else of its rotor
    homes: int = 0  # the sign of the volts that the code drives it against a stop with
    pushed: int = 0  # and of those that hold an arm against its far stop, with no loop
    motor: str = ""  # its type, if that isn't the usual one
    damping: float = 0.0  # N·m·s/rad, of a flywheel

    @property
    def device(self) -> str:
        return self.servo or next(iter(self.motors))

    @property
    def is_joint(self) -> bool:
        return self.kind not in ("roller", "flywheel")

    @property
    def slides(self) -> bool:
        return self.kind in ("climber", "elevator")

    @property
    def ratio(self) -> float:
        """Radians of the rotor for a radian or metre of the joint, with their sign."""
        drum = DRUM_RADIUS if self.slides else 1.0
        return self.forwards.value * self.gearing.value / drum

    def coordinate(self, rotor: float) -> float:
        return self.start + rotor / self.ratio


@dataclass
class Use:
    """A spinning part's job, and the sign of the volts with which it does it."""

    part: Part
    sign: Value


@dataclass
class IntakePlan:
    roller: Use
    side: Value  # rad from forwards
    deployed: tuple[Part, float, float] | None = None  # an arm, and its positions
    ejects: bool = True


@dataclass
class LauncherPlan:
    flywheel: Use
    feeder: Use
    hood: Part | None = None
    turret: Part | None = None
    position: Point = (0.0, 0.0, 0.74)  # m: clear of a ball that has fallen on the chassis
    position_source: str = "GUESS: the code doesn't say"
    yaw: Value = field(default=guess(0.0, "forwards"))  # with the turret as it boots
    angle: Value = field(default=guess(1.1, "a usual shot"))  # with the hood as it boots
    radius: Value = field(default=guess(0.0508, "a usual wheel"))
    feed_travel: Value | None = None
    rate: Value = field(default=guess(5.0, "pieces a second"))
    inertia_per_radius: float = 0.06  # kg·m² per m: a wheel that stands for a geared one is heavier


@dataclass
class GripperPlan:
    roller: Use
    piece: str
    sensors: list[str]
    gauges: list[str]
    inverts_sensors: bool = False
    through: bool = False
    axis: str = "x"
    radius: float = 0.01  # m, for each turn of the rotor
    position: Point = (0.3, 0.0, 0.5)  # m, on its mount
    rotation: Point = (0.0, 0.6, 0.0)
    source: str = "GUESS: the code doesn't say"


@dataclass
class Machine:
    parts: list[Part]
    namings: dict[str, Naming]
    loose_sensors: list[str] = field(default_factory=list)  # each gets a joint that we can turn
    intakes: list[IntakePlan] = field(default_factory=list)
    launcher: LauncherPlan | None = None
    gripper: GripperPlan | None = None
    gripper_devices: set[str] = field(default_factory=set)  # its sensors
    hopper_sensors: list[str] = field(default_factory=list)
    inverts_hopper_sensors: bool = False
    hopper_gauges: list[str] = field(default_factory=list)
    controls: dict[str, str] = field(default_factory=dict)  # what each button does
    first_button: int = 1  # the number that the code gives a controller's first button
    proof: str = ""  # what playing the model showed
    routine: str = ""  # the name of the routine that was played for it, if the code has a choice
    is_proven: bool = False

    def summary(self) -> str:
        count = len(self.parts)
        jobs = ["an intake"] * bool(self.intakes) + ["a launcher"] * bool(self.launcher)
        jobs += ["a gripper"] * bool(self.gripper)
        jobs += ["a climber"] * any(part.kind == "climber" for part in self.parts)
        mechanisms = f"{count} mechanism{'s' * (count != 1)}"
        return f"{mechanisms} that make {' and '.join(jobs)}" if jobs else mechanisms

    def devices(self) -> set[str]:
        found = {*self.loose_sensors, *self.hopper_sensors, *self.hopper_gauges}
        found |= self.gripper_devices if self.gripper else set()
        for part in self.parts:
            found |= {part.device, *part.motors, *(device for device, _ in part.switches)}
            found |= {part.encoder.device} if part.encoder else set()
        return found


def _groups(found: Survey, taken: set[str]) -> dict[str, dict[str, bool]]:
    """The motors that are left, each with its followers and whether they oppose it."""
    spare = [name for name in found.devices_in_role("motor") if name not in taken]
    leaders = {name: found.devices[name].get("leader", "") for name in spare}
    groups = {
        name: {name: False}
        for name in spare
        if leaders[name] not in spare or leaders[leaders[name]]
    }
    for name in spare:
        if name not in groups:
            groups[leaders[name]][name] = found.devices[name]["opposed"]
    return groups


def _connect_feedback(part: Part) -> None:
    ratio = part.details.get("rotor_to_sensor")
    own, words = part.naming.own, part.naming.words
    is_joint = names.has(f"{names.JOINT}|{names.HOOD}|{names.TURRET}|{names.CLIMBER}", own)
    spins = not is_joint and names.has(f"{names.SPINNER}|{names.FLYWHEEL}", own or words)
    usual = guess(1, "direct drive") if spins else guess(USUAL_GEARING, "a typical arm")
    part.gearing = Value(ratio, "the controller's configuration") if ratio else usual
    sign = -1 if part.details["sensor_opposed"] else 1
    part.encoder = OwnEncoder(part.details["sensor"], sign / part.gearing.value, "UNVERIFIED")


def free_machine(found: Survey) -> Machine:
    """Each motor outside the drive spins a small free load, with its followers and its sensor."""
    taken = found.layout.devices() if found.layout else set()
    namings = names.name_devices(found.devices)
    parts = [
        Part("", namings[leader], motors, found.devices[leader])
        for leader, motors in _groups(found, taken).items()
    ]
    for device, details in found.devices.items():
        words = namings[device].words
        if details.get("use") == "servo" and names.has(f"{names.HOOD}|{names.FLYWHEEL}", words):
            parts.append(hood := Part("", namings[device], {}, details, device, "hood"))
            hood.gearing = guess(1 / SERVO_SWEEP, "a usual hood")
            hood.stops, hood.stops_source = (0.0, 1.0), hood.gearing.source
    parts = parts[:MOST_MECHANISMS]
    for part, name in zip(parts, names.numbered(each.naming.name for each in parts), strict=True):
        part.name = name
        if (sensor := part.details.get("sensor")) in found.devices and sensor not in taken:
            _connect_feedback(part)
            taken.add(sensor)
    return Machine(parts, namings)
