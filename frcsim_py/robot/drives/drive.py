"""What every drivetrain has: motors, a gearbox and wheels."""

import math
from collections.abc import Sequence
from typing import Annotated

from frcsim_py.notation import units
from frcsim_py.notation.section import Section
from frcsim_py.notation.usual import INVERTED, RADIUS_GIVEN, Usual
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.motors import USUAL_EFFICIENCY, Gearbox, MotorName, Neutral
from frcsim_py.robot.shaft import Shaft
from frcsim_py.world import parts
from frcsim_py.world.arithmetic import square, total

WHEEL_MASS = 0.25  # kg, an estimate, spread as a disc
DAMPING_RATIO = 0.5  # of the robot bouncing on its treads; an estimate
Spacing = Annotated[units.Size, Usual(0.05, 1.2, "m")]  # between wheels


class Drive(Section):
    type: str
    motor: MotorName
    """The type of the drive motors: any name on WPILib's `DCMotor`, such as "CIM", "NEO" or
    "krakenX60"."""
    gearing: Annotated[units.Ratio, Usual(1, 150, slips=(INVERTED,))]
    """The turns of a motor for each turn of its wheel."""
    wheel_diameter: Annotated[
        units.Size, units.at_most(0.6, "m", "6 in"), Usual(0.055, 0.32, "m", (RADIUS_GIVEN,))
    ]
    """The diameter of a wheel, over its tread."""
    rolling_diameter: Annotated[units.Size, Usual(0.05, 0.32, "m", (RADIUS_GIVEN,))] | None = None
    """The diameter of a wheel as it rolls, worn and pressed into the carpet. Default:
    `wheel_diameter`."""
    wheel_friction: units.Friction = 1.1
    """The tread's coefficient of friction on carpet. The default is an estimate."""
    efficiency: units.Efficiency = USUAL_EFFICIENCY
    """The share of the motors' torque that gets through the gearbox. The default is an estimate."""
    friction: Annotated[units.Torque, units.NOT_NEGATIVE, Usual(0, 10, "N*m")] | None = None
    """The dry friction at each gearbox's output. Default: what the motors' free current implies."""
    damping: Annotated[units.AngularDamping, Usual(0, 1, "N*m*s/rad")] = 0.0
    """The friction that grows with speed, at each gearbox's output."""
    rotor_inertia: units.RotorInertia | None = None
    """The inertia of one motor's rotor. Default: an estimate for that type of motor."""
    motor_resistance: units.MotorResistance | None = None
    """The resistance of one motor, with its controller and wires. Default: what its stall current
    implies."""
    neutral: Neutral = "brake"
    """What the motor controllers do at zero output."""
    wheel_inertia: Annotated[units.Inertia, units.NOT_NEGATIVE, Usual(0, 0.05, "kg*m^2")] | None = (
        None
    )
    """The inertia of one wheel. The default is an estimate: that of a 0.25 kg disc."""
    wheel_stiffness: Annotated[units.Stiffness, units.POSITIVE, Usual(5000, 1e8, "N/m")] = 200_000.0
    """The stiffness of the tread and the carpet under it. The default is an estimate."""
    slip_stiffness: Annotated[units.Ratio, Usual(1, 1e6, slips=(INVERTED,))] = 60.0
    """The tread's grip for each unit of load and of slip. At 60, a pull of 0.6 × the load slips by
    1%. The default is an estimate."""

    def build(self, assembly: Assembly) -> None:
        raise NotImplementedError

    def shafts(self) -> dict[str, Shaft]:
        """The drive's shafts, by their keys within its table."""
        return {key: value for key, value in self if isinstance(value, Shaft)}

    @property
    def radius(self) -> float:
        return (self.rolling_diameter or self.wheel_diameter) / 2

    @property
    def gearbox(self) -> Gearbox:
        return Gearbox(
            self.motor,
            self.gearing,
            self.efficiency,
            self.friction,
            self.rotor_inertia,
            self.neutral,
            self.motor_resistance,
        )

    def hub_height(self, assembly: Assembly, lifts: Sequence[float]) -> float:
        """The lowest hubs' height under the robot's weight, so that it starts at rest.

        Each wheel is mounted higher by its lift. The sag s solves Σ k·max(0, s − lift) = weight.
        """
        travel = assembly.mass * -float(assembly.world.gravity[2]) / self.wheel_stiffness
        ordered = sorted(lifts)
        counts = range(1, len(lifts) + 1)
        sag: float = min((travel + total(ordered[:count])) / count for count in counts)
        return self.radius - sag

    def add_wheel(
        self,
        assembly: Assembly,
        base: Base,
        position: tuple[float, float, float],
        name: str,
        chained: int = 1,
        follows: parts.Link | None = None,
        roller_angle: float | None = None,
    ) -> parts.Link:
        usual = WHEEL_MASS * square(self.radius) / 2
        inertia = usual if self.wheel_inertia is None else max(self.wheel_inertia, 1e-3 * usual)
        wheel = assembly.world.add_wheel(
            base.body,
            base.locate(position),
            radius=self.radius,
            inertia=chained * inertia,
            friction=self.wheel_friction,
            stiffness=self.wheel_stiffness,
            damping=2 * DAMPING_RATIO * math.sqrt(self.wheel_stiffness * assembly.mass / 4),
            slip_stiffness=self.slip_stiffness,
            roller_angle=roller_angle,
            follows=follows,
            name=name,
        )
        wheel.damping = self.damping if follows is None else 0.0
        return wheel
