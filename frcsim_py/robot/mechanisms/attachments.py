"""What can be attached to a mechanism: limit switches, a spring and a servo."""

import math
from collections.abc import Sequence
from typing import Annotated, ClassVar

from pydantic import WrapValidator

from frcsim_py.notation import units
from frcsim_py.notation.section import Section, tidy
from frcsim_py.notation.shape import SmallShape
from frcsim_py.notation.usual import Usual
from frcsim_py.robot.devices import ServoDevice, SwitchDevice
from frcsim_py.robot.port import Port
from frcsim_py.world import parts
from frcsim_py.world.geometry import from_euler
from frcsim_py.world.sensors import add_joint_switch
from frcsim_py.world.world import World

ENDS = {"low": -math.inf, "high": math.inf}
OR_AN_END = WrapValidator(
    lambda value, parse: ENDS[tidy(value)] if tidy(str(value)) in ENDS else parse(value)
)


class LimitSwitch(Section):
    device: SwitchDevice
    """The switch's device, such as "dio:0". It reads false when pressed, as the roboRIO pulls its
    inputs up."""
    normally_closed: bool = False
    """Whether the switch reads true when pressed instead."""
    at: float
    width: float


class LinearSwitch(LimitSwitch):
    """A limit switch on something that slides."""

    at: Annotated[units.Travel, OR_AN_END]
    """Where the mechanism presses the switch: "low", "high" or a position."""
    width: Annotated[units.Size, Usual(0, 0.2, "m")] = 0.005
    """How far from `at` the switch is still pressed."""


class RotarySwitch(LimitSwitch):
    """A limit switch on something that turns."""

    at: Annotated[units.Sweep, OR_AN_END]
    """Where the mechanism presses the switch: "low", "high" or an angle."""
    width: Annotated[units.Angle, units.POSITIVE, Usual(0, 0.8, "rad")] = 0.02
    """How far from `at` the switch is still pressed."""


class SwitchPort(Port):
    def __init__(self, switch: LimitSwitch, link: parts.Link) -> None:
        super().__init__(switch.device, "switch")
        joint = link.row("joints")
        self.switch, self.joint = switch, link.indices["joints"]
        self.at = min(max(switch.at, joint.low), joint.high)
        level = add_joint_switch(link, self.at, switch.width, switch.normally_closed)
        self.sources = {"level": level}

    def low_range(self) -> tuple[int, float, float, bool]:
        width = self.switch.width
        return self.joint, self.at - width, self.at + width, not self.switch.normally_closed


class LinearSpring(Section):
    """A spring that pushes forwards with force − stiffness × (position − rest)."""

    force: Annotated[units.Force, Usual(0, 1500, "N")] = 0.0
    """The constant part of the spring's force, as from a constant-force spring."""
    stiffness: Annotated[units.Stiffness, Usual(0, 1e5, "N/m")] = 0.0
    """How much the spring's force changes for each metre of stretch."""
    rest: units.Travel = 0.0
    """The mechanism's position at which the spring has no stretch."""

    def fit(self, link: parts.Link) -> None:
        link.preload, link.stiffness, link.rest = self.force, self.stiffness, self.rest


class RotarySpring(Section):
    """A spring that turns forwards with torque − stiffness × (angle − rest)."""

    torque: Annotated[units.Torque, Usual(0, 150, "N*m")] = 0.0
    """The constant part of the spring's torque."""
    stiffness: Annotated[units.AngularStiffness, Usual(0, 1000, "N*m/rad")] = 0.0
    """How much the spring's torque changes for each radian of twist."""
    rest: units.Sweep = 0.0
    """The mechanism's angle at which the spring has no twist."""

    def fit(self, link: parts.Link) -> None:
        link.preload, link.stiffness, link.rest = self.torque, self.stiffness, self.rest


class Servo(Section):
    shorthand: ClassVar = "device"
    device: ServoDevice
    """The servo's device, such as "pwm:9". Its 0 to 1 spans the mechanism's range, backwards if the
    mechanism is `inverted`."""
    speed: float


class LinearServo(Servo):
    """A linear servo, in place of motors."""

    speed: Annotated[units.Speed, Usual(0, 1, "m/s")] = 0.03
    """The servo's rated speed. The default is an estimate."""


class RotaryServo(Servo):
    """A servo, in place of motors."""

    speed: Annotated[units.AngularSpeed, Usual(0, 35, "rad/s")] = 6.0
    """The servo's rated speed. The default is an estimate."""


class ServoPort(Port):
    """Without pulses, as when the robot is disabled, it stays where it is."""

    def __init__(self, servo: Servo, link: parts.Link, inverted: bool) -> None:
        super().__init__(servo.device, "servo")
        self.joint, self.inverted = link.row("joints"), inverted

    def command(self, numbers: Sequence[float]) -> None:
        has_pulses, position = numbers
        joint, fraction = self.joint, 1 - position if self.inverted else position
        joint.target = (
            joint.low + fraction * (joint.high - joint.low) if has_pulses else joint.position
        )


class Collider(SmallShape):
    """The shape with which a mechanism collides, in the mechanism's own moving frame."""

    friction: units.Friction = 0.5
    """The shape's coefficient of friction. The default is an estimate."""
    restitution: units.Share = 0.1
    """The share of an impact's speed that comes back. The default is an estimate."""

    def fit(self, world: World, link: parts.Link) -> None:
        material = self.model_dump(include={"friction", "restitution"})
        world.add_shape(link, self.geometry, self.position, from_euler(*self.rotation), **material)
