"""A pneumatic cylinder at a steady pressure. The valve's flow is modelled as a damper."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem
from frcsim_py.notation.usual import RADIUS_GIVEN, Usual
from frcsim_py.physics.algebra import X
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.devices import DeviceName, SolenoidDevice
from frcsim_py.robot.mechanisms import attachments
from frcsim_py.robot.mechanisms.mechanism import Mechanism
from frcsim_py.robot.port import Port
from frcsim_py.world import parts
from frcsim_py.world.arithmetic import square

Stroke = Annotated[units.Length, Usual(0, 0.95, "m")]


class Pneumatic(Mechanism):
    """A pneumatic cylinder, which extends along its mount's +x."""

    type: Literal["pneumatic", "cylinder"]
    """The kind of mechanism."""
    range: Annotated[tuple[Stroke, Stroke], units.ORDERED]
    """The two ends of the cylinder's stroke, such as [0, "6 in"]."""
    start: Stroke | None = None
    """The cylinder's position when the robot boots. Default: retracted."""
    extend: SolenoidDevice
    """The solenoid that extends the cylinder: "pcm:N" on CTRE's module, or "ph:N" on REV's hub."""
    retract: SolenoidDevice | None = None
    """A double solenoid's other channel. Default: the cylinder retracts whenever `extend` is
    off."""
    bore: Annotated[
        units.Size, units.at_most(0.2, "m", "3/4 in"), Usual(0.005, 0.08, "m", (RADIUS_GIVEN,))
    ]
    """The diameter of the piston."""
    rod_diameter: Annotated[units.Length, units.NOT_NEGATIVE, Usual(0, 0.03, "m")] = 0.0
    """The diameter of the rod, whose area is lost from the retracting side."""
    pressure: Annotated[units.Pressure, Usual(3e4, 9e5, "Pa")] = 413_685.0
    """The working pressure. The default is 60 psi. The tanks never run down."""
    speed: Annotated[units.Speed, Usual(0, 4, "m/s")] = 1.0
    """How fast the cylinder extends with no load. The default is an estimate."""
    friction: Annotated[units.Force, units.NOT_NEGATIVE, Usual(0, 300, "N")] = 0.0
    """The dry friction at the seals."""
    kinematic: bool = False
    """Whether the cylinder is ideal, and moves at `speed` whatever the load."""
    limit_switches: list[attachments.LinearSwitch] = Field(default=[], max_length=8)
    """The cylinder's reed switches, such as [{ device = "dio:0", at = "high" }]."""

    @model_validator(mode="after")
    def _check_piston(self) -> Self:
        if self.rod_diameter >= self.bore:
            raise Problem(
                "value.conflict", "It fills the bore.", "Make it smaller.", "rod_diameter"
            )
        if self.mass is None and not self.kinematic:
            raise Problem("key.missing", "It is missing.", "Add it, or kinematic = true.", "mass")
        return self

    def add_moving_part(self, assembly: Assembly, base: Base) -> Base:
        top_speed = self.speed if self.kinematic else None
        settings = self.link_settings(base, X)
        return Base(assembly.world.add_link(base.body, "slider", top_speed=top_speed, **settings))

    def add_devices(self, assembly: Assembly, link: parts.Link, key: str) -> None:
        link.friction, link.damping = self.friction, self.force(True) / self.speed
        self.set_valve(link, extending=link.coordinate >= self.range[1])
        assembly.harness.add(SolenoidPort(self.extend, self, link), f"{key}.extend")
        if self.retract is not None:
            assembly.harness.add(SolenoidPort(self.retract, self, link), f"{key}.retract")
        super().add_devices(assembly, link, key)

    def force(self, extending: bool) -> float:
        diameter_squared = (
            square(self.bore) if extending else square(self.rod_diameter) - square(self.bore)
        )
        return self.pressure * math.pi / 4 * diameter_squared

    def set_valve(self, link: parts.Link, extending: bool) -> None:
        joint = link.row("joints")
        joint.effort, joint.target = self.force(extending), self.range[extending]


class SolenoidPort(Port):
    """A double solenoid's valve stays put when both coils are off; a single one springs back."""

    def __init__(self, device: DeviceName, cylinder: Pneumatic, link: parts.Link) -> None:
        super().__init__(device, "solenoid")
        self.cylinder, self.link, self.extends = cylinder, link, device == cylinder.extend

    def command(self, numbers: Sequence[float]) -> None:
        (is_on,) = numbers
        if is_on or self.cylinder.retract is None:
            self.cylinder.set_valve(self.link, self.extends and bool(is_on))
