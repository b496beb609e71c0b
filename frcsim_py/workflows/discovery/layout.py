"""The drivetrain that a robot program assumes it is driving."""

from dataclasses import dataclass, field

from frcsim_bridge.models.inputs import DUTY_CYCLE_HERTZ
from frcsim_py.robot.driven_joints import Point
from frcsim_py.workflows.discovery.probe import Inputs, Stick


@dataclass
class Sensor:
    """An external encoder or a gyro, as the code reads it."""

    device: str
    slope: float  # the code's radians or metres per radian that the sensor counts up
    offset: float | None = None  # rad: the raw reading that the code takes for zero
    seen: bool = True  # false if it was placed by its name, not by what the code does with it
    frequency: float = DUTY_CYCLE_HERTZ  # Hz of the pulses that the code expects

    @property
    def inverted(self) -> bool:
        return self.slope < 0


@dataclass
class Axis:
    """One driven joint: a wheel, a side of a tank drive or a module's steering."""

    motors: dict[str, bool]  # device → whether the code sends negative volts to go forward
    encoder: Sensor | None = None
    # The code's radians or metres per radian that the rotors turn forward; None if it never
    # reads them.
    rotor_slope: float | None = None
    start: float = 0.0  # rad: where the code takes it to be at boot, with no absolute encoder


@dataclass
class Module:
    position: Point
    drive: Axis
    steer: Axis


@dataclass
class Layout:
    type: str  # "swerve", "differential" or "mecanum"
    source: str  # how it was found, in words
    modules: list[Module] = field(default_factory=list)
    sides: dict[str, Axis] = field(default_factory=dict)  # under frcsim.toml's names
    gyro: Sensor | None = None
    reversed_sticks: list[str] = field(default_factory=list)  # in words
    position_source: str = "the code's kinematics"
    is_mirrored: bool = False  # whether the code steers clockwise for positive angles
    negates_odometry: bool = False  # whether only its odometry has the angles backwards
    forward: dict[Stick, float] = field(default_factory=dict)  # full ahead; empty if not known
    turning: Stick | None = None
    held: Inputs = field(default_factory=Inputs)  # a control without which it doesn't drive
    held_flag: str = ""  # the same, for `frcsim run`
    held_button: int | None = None  # as the code numbers it
    stated: dict[str, float] = field(default_factory=dict)  # sizes that live objects hold

    @property
    def knows_positions(self) -> bool:
        return not self.position_source.startswith("GUESS")

    def wheels(self) -> list[Axis]:
        return [module.drive for module in self.modules] + list(self.sides.values())

    def axes(self) -> list[Axis]:
        return self.wheels() + [module.steer for module in self.modules]

    def devices(self) -> set[str]:
        sensors = [axis.encoder for axis in self.axes()] + [self.gyro]
        motors = {device for axis in self.axes() for device in axis.motors}
        return motors | {sensor.device for sensor in sensors if sensor}
