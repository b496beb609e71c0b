"""Motors, their controllers and their gearboxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator

from frcsim_bridge.seasons import plant, view
from frcsim_py.notation.section import Section, pick
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.devices import MotorDevice
from frcsim_py.robot.motor_ports import Commutation, motor_port
from frcsim_py.world import parts
from frcsim_py.world.machines import Winding

# kg·m². Estimates from each rotor's size and mass: makers don't publish them.
ROTOR_INERTIAS = {
    "krakenX60": 5e-5,
    "krakenX60FOC": 5e-5,
    "krakenX44": 2e-5,
    "krakenX44FOC": 2e-5,
    "falcon500": 5e-5,
    "falcon500FOC": 5e-5,
    "minion": 2e-5,
    "NEO": 6e-5,
    "NEO550": 8e-6,
    "neoVortex": 7e-5,
    "CIM": 8e-5,
    "miniCIM": 5e-5,
    "bag": 6e-6,
    "vex775Pro": 1e-5,
    "RS775_125": 1e-5,
    "banebotsRS775": 1e-5,
    "banebotsRS550": 4e-6,
    "andymark9015": 5e-6,
    "romiBuiltIn": 5e-4,  # WPILib gives this one at its gearbox's output
}
USUAL_EFFICIENCY = 0.95  # an estimate for two stages of spur gears

MotorName = Annotated[str, BeforeValidator(lambda name: pick(name, ROTOR_INERTIAS))]
Neutral = Literal["brake", "coast"]


def motor_constants(name: str) -> plant.DCMotor:
    """WPILib's figures for one motor of this name."""
    constants: plant.DCMotor = getattr(view(plant.DCMotor), name)(1)
    return view(constants)


def _commutation(name: str) -> Commutation:
    base = name.removesuffix("FOC")
    plain = motor_constants(base)
    foc = motor_constants(f"{base}FOC") if f"{base}FOC" in ROTOR_INERTIAS else plain
    return Commutation(name != base, (foc.R / plain.R, foc.Kt / plain.Kt, foc.Kv / plain.Kv))


class MotorEntry(Section):
    """One motor controller. A lone string is its device."""

    shorthand: ClassVar = "device"
    device: MotorDevice
    """The motor controller's device, such as "pwm:0"."""
    inverted: bool = False
    """Whether this motor faces the other way from the other motors on its shaft."""


@dataclass(frozen=True)
class Gearbox:
    motor: str
    ratio: float  # radians of the rotor per radian, or metre, of the joint
    efficiency: float
    friction: float | None  # at the joint; None leaves only the motors' own
    rotor_inertia: float | None
    neutral: Neutral
    resistance: float | None = None  # of one motor; None leaves the data sheet's

    def build(
        self,
        assembly: Assembly,
        link: parts.Link,
        entries: Sequence[MotorEntry],
        inverted: bool,
        key: str,
        coupling: tuple[parts.Link | None, float] = (None, 0.0),
    ) -> None:
        constants = motor_constants(self.motor)
        # A motor's free current is what its own bearings and brushes take.
        own_friction = len(entries) * constants.Kt * constants.freeCurrent * self.ratio
        link.friction = own_friction if self.friction is None else self.friction
        rotor_inertia = (
            ROTOR_INERTIAS[self.motor] if self.rotor_inertia is None else self.rotor_inertia
        )
        winding = Winding(self.resistance or constants.R, constants.Kt, constants.Kv)
        for entry in entries:
            sign = -1 if inverted != entry.inverted else 1
            motor = assembly.world.add_winding(
                link,
                winding,
                assembly.battery,
                gearing=sign * self.ratio,
                rotor_inertia=rotor_inertia,
                efficiency=self.efficiency,
                brakes=self.neutral == "brake",
                coupled_link=coupling[0],
                coupling=sign * coupling[1],
            )
            port = motor_port(assembly.world, entry.device, motor, _commutation(self.motor))
            assembly.harness.add(port, f"{key}.motors")
