"""What every mechanism has, and what those with motors have besides."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.notation.usual import INVERTED, Usual
from frcsim_py.physics.algebra import ZERO, Vector
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.mechanisms import attachments
from frcsim_py.robot.motors import USUAL_EFFICIENCY, Gearbox, MotorName, Neutral
from frcsim_py.robot.shaft import Shaft
from frcsim_py.world import parts
from frcsim_py.world.geometry import from_euler


class Mechanism(Section):
    name: str = Field(min_length=1, max_length=64, pattern=r"^[^/]+$")
    """The mechanism's name in other tables, in summaries and in topics."""
    type: str
    mount: str = "chassis"
    """What the mechanism rides on: the chassis, or another mechanism's name."""
    position: units.Point | None = None
    """Where the mechanism is, in its mount's frame. Default: an arm's tip, or else the mount's
    origin."""
    rotation: units.Rotation = ZERO
    """The mechanism's roll, pitch and yaw in its mount's frame. With [0, 0, "180 deg"] it faces
    backwards."""
    mass: Annotated[units.Mass, units.POSITIVE, Usual(0, 30, "kg")] | None = None
    """The mass of the moving part, without what is mounted on it. Only a kinematic mechanism may
    leave it out."""
    shape: attachments.Collider | None = None
    """The shape with which the mechanism collides. Default: it collides with nothing."""
    # Each type narrows these to lengths or angles.
    range: tuple[float, float] | None = None
    start: float | None = None
    limit_switches: Sequence[attachments.LimitSwitch] = ()

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        low, high = self.range or (-math.inf, math.inf)
        if self.start is not None and not low <= self.start <= high:
            raise Problem("value.out-of-range", "It is outside the range.", "Move it in.", "start")
        for switch in self.limit_switches:
            at_an_end = math.isinf(switch.at)
            if (at_an_end and self.range is None) or not (at_an_end or low <= switch.at <= high):
                cause = f"{switch.device} can never be reached."
                raise Problem(
                    "value.out-of-range", cause, "Put it within the range.", "limit_switches"
                )
        return self

    def add_moving_part(self, assembly: Assembly, base: Base) -> Base:
        """Add its links, and return the one that other mechanisms can ride on."""
        raise NotImplementedError

    def add_devices(self, assembly: Assembly, link: parts.Link, key: str) -> None:
        for switch in self.limit_switches:
            assembly.harness.add(attachments.SwitchPort(switch, link), f"{key}.limit_switches")

    def link_settings(self, base: Base, axis: Vector) -> dict[str, Any]:
        """The arguments of `World.add_link` that don't depend on the type."""
        return {
            "position": base.locate(self.position),
            "orientation": from_euler(*self.rotation),
            "axis": axis,
            "mass": self.mass or 0.0,
            "limits": self.range,
            "name": self.name,
        }

    def build(self, assembly: Assembly, key: str) -> None:
        base = assembly.mechanisms.get(self.mount, assembly.chassis)
        assembly.mechanisms[self.name] = moving = self.add_moving_part(assembly, base)
        link = moving.body
        assert isinstance(link, parts.Link)
        low_end = self.range[0] if self.range else 0.0
        link.coordinate = link.target = low_end if self.start is None else self.start
        if self.shape is not None:
            self.shape.fit(assembly.world, link)
        self.add_devices(assembly, link, key)


class Motorized(Shaft, Mechanism):
    """With no motors and no servo, it moves freely."""

    motor: MotorName | None = None
    """The type of its motors: any name on WPILib's `DCMotor`, such as "NEO"."""
    gearing: Annotated[units.Ratio, Usual(1, 2000, slips=(INVERTED,))] = 1.0
    """The turns of a motor for each turn of the output shaft."""
    efficiency: units.Efficiency = USUAL_EFFICIENCY
    """The share of the motors' torque that gets through the gearbox. The default is an estimate."""
    rotor_inertia: units.RotorInertia | None = None
    """The inertia of one motor's rotor. Default: an estimate for that type of motor."""
    motor_resistance: units.MotorResistance | None = None
    """The resistance of one motor, with its controller and wires. Default: what its stall current
    implies."""
    neutral: Neutral = "brake"
    """What the motor controllers do at zero output."""
    kinematic: bool = False
    """Whether the mechanism is ideal, and moves at its motors' free speed whatever the load."""
    friction: float | None = None
    damping: float = 0.0
    spring: attachments.LinearSpring | attachments.RotarySpring | None = None
    servo: attachments.Servo | None = None

    @model_validator(mode="after")
    def _check_drive(self) -> Self:
        if self.motors and self.motor is None:
            raise Problem("key.missing", "It has motors.", 'Name their type, as "NEO".', "motor")
        if self.servo is not None and (self.motors or self.range is None):
            cure = "Give the mechanism a range and no motors."
            raise Problem("value.conflict", "A servo alone spans the range.", cure, "servo")
        if self.mass is None and not self.kinematic and self.servo is None:
            raise Problem("key.missing", "It is missing.", "Add it, or kinematic = true.", "mass")
        return self

    @property
    def shaft_ratio(self) -> float:
        """Radians of the output shaft per radian, or metre, of the mechanism."""
        return 1.0

    def link_settings(self, base: Base, axis: Vector) -> dict[str, Any]:
        drive = {"kinematic": self.kinematic, "top_speed": self.servo and self.servo.speed}
        return super().link_settings(base, axis) | drive

    def add_devices(self, assembly: Assembly, link: parts.Link, key: str) -> None:
        link.friction, link.damping = self.friction or 0.0, self.damping
        if self.spring is not None:
            self.spring.fit(link)
        gearbox = None
        if self.motor is not None:
            ratio = self.gearing * self.shaft_ratio
            gearbox = Gearbox(
                self.motor,
                ratio,
                self.efficiency,
                self.friction,
                self.rotor_inertia,
                self.neutral,
                self.motor_resistance,
            )
        self.wire(assembly, link, gearbox, key, self.shaft_ratio)
        if self.servo is not None:
            assembly.harness.add(
                attachments.ServoPort(self.servo, link, self.inverted), f"{key}.servo"
            )
        super().add_devices(assembly, link, key)


class Rotary(Motorized):
    range: Annotated[tuple[units.Sweep, units.Sweep], units.ORDERED] | None = None
    """The mechanism's angles at its low and high hard stops. Default: it turns for ever."""
    start: units.Sweep | None = None
    """The mechanism's angle when the robot boots. Default: the low end of its range, or 0."""
    friction: Annotated[units.Torque, units.NOT_NEGATIVE, Usual(0, 50, "N*m")] | None = None
    """The dry friction at the joint. Default: what the motors' free current implies."""
    damping: Annotated[units.AngularDamping, Usual(0, 100, "N*m*s/rad")] = 0.0
    """The friction that grows with the joint's speed."""
    spring: attachments.RotarySpring | None = None
    """A spring that counterbalances the mechanism."""
    servo: attachments.RotaryServo | None = None
    """A servo that moves the mechanism in place of motors. That makes it kinematic."""
    limit_switches: list[attachments.RotarySwitch] = Field(default=[], max_length=8)
    """The mechanism's limit switches, such as [{ device = "dio:0", at = "low" }]."""
