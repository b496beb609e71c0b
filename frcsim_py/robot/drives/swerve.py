"""A swerve drive: each module steers its wheel about a vertical axis."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, model_validator

from frcsim_py.errors import suggest
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section, tidy
from frcsim_py.notation.usual import INVERTED, Usual
from frcsim_py.physics.algebra import ZERO
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.drives.drive import Drive
from frcsim_py.robot.motors import Gearbox, MotorName
from frcsim_py.robot.presets import MODULE_PRESETS, find_preset
from frcsim_py.robot.shaft import Shaft

PRESET_KEYS = ("gearing", "steer_gearing", "wheel_diameter")
FromCenter = Annotated[units.Length, Usual(0, 0.7, "m")]


def _allow_preset(schema: dict[str, Any]) -> None:
    schema["required"] = [key for key in schema["required"] if key not in PRESET_KEYS]
    schema["anyOf"] = [{"required": ["preset"]}, {"required": list(PRESET_KEYS)}]


class Steering(Shaft):
    """A module's steering. Its angle is 0 forwards, and counter-clockwise is positive."""

    kinematic: bool = False
    """Whether the steering is ideal, and turns at its motor's free speed whatever the load."""
    start: units.Heading = 0.0
    """The angle at which the module points when the robot boots."""


class Module(Section):
    """One swerve module."""

    position: tuple[FromCenter, FromCenter]
    """How far the module is forwards and to the left of the robot's centre."""
    drive: Shaft
    """The motors and sensors that drive the wheel."""
    steer: Steering
    """The motors and sensors that steer the module."""


class Swerve(Drive):
    """A swerve drive with three to eight modules. For AdvantageScope, list the front pair first,
    and left before right."""

    model_config = ConfigDict(json_schema_extra=_allow_preset)

    type: Literal["swerve"]
    """The kind of drivetrain."""
    preset: str | None = None
    """The make of module, such as "MK4i L2" or "MAXSwerve 13T". It gives both gearings and the
    wheel's diameter."""
    steer_motor: MotorName
    """The type of the steering motors: any name on WPILib's `DCMotor`."""
    steer_gearing: Annotated[units.Ratio, Usual(1, 200, slips=(INVERTED,))]
    """The turns of a steering motor for each turn of its module."""
    coupling: Annotated[units.Number, Usual(0.5, 20, slips=(INVERTED,))] = 0.0
    """The turns of a drive motor for each turn of its module while the wheel is held, as CTRE's
    coupling ratio."""
    steer_inertia: Annotated[units.Inertia, units.POSITIVE, Usual(0, 0.2, "kg*m^2")] = 0.004
    """The inertia of a module about its steering axis. The default is an estimate."""
    steer_friction: Annotated[units.Torque, units.NOT_NEGATIVE, Usual(0, 5, "N*m")] | None = None
    """The dry friction of the steering, at the module. Default: what the motor's free current
    implies."""
    steer_damping: Annotated[units.AngularDamping, Usual(0, 2, "N*m*s/rad")] = 0.0
    """The friction that grows with the speed of the steering."""
    steer_motor_resistance: units.MotorResistance | None = None
    """The resistance of one steering motor, with its controller and wires. Default: what its stall
    current implies."""
    module: list[Module] = Field(min_length=3, max_length=8)
    """The modules, with one `[[drive.module]]` table for each."""

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, table: Any) -> Any:
        """Keys that the file gives win over the preset's."""
        given = (
            {tidy(key): value for key, value in table.items()} if isinstance(table, dict) else {}
        )
        if "preset" not in given:
            return table
        preset = find_preset(str(given["preset"]))
        if preset is None:
            cure = suggest(str(given["preset"]), [each.name for each in MODULE_PRESETS])
            raise Problem("value.unknown", f'"{given["preset"]!s:.40}" is unknown.', cure, "preset")
        keys = set(PRESET_KEYS) - given.keys()
        return {key: getattr(preset, key) for key in sorted(keys)} | table

    def shafts(self) -> dict[str, Shaft]:
        return {
            f"module[{number}].{job}": getattr(module, job)
            for number, module in enumerate(self.module, 1)
            for job in ("drive", "steer")
        }

    @property
    def steer_gearbox(self) -> Gearbox:
        return Gearbox(
            self.steer_motor,
            self.steer_gearing,
            self.efficiency,
            self.steer_friction,
            self.rotor_inertia,
            self.neutral,
            self.steer_motor_resistance,
        )

    def build(self, assembly: Assembly) -> None:
        height = self.hub_height(assembly, [0.0] * len(self.module))
        for number, module in enumerate(self.module, 1):
            key = f"drive.module[{number}]"
            steering = assembly.world.add_link(
                assembly.chassis.body,
                position=assembly.chassis.locate((*module.position, height)),
                armature=self.steer_inertia,
                kinematic=module.steer.kinematic,
                name=f"{key}.steer",
            )
            steering.coordinate, steering.damping = module.steer.start, self.steer_damping
            wheel = self.add_wheel(assembly, Base(steering), ZERO, f"{key}.drive")
            coupling = (steering, self.coupling)
            module.drive.wire(assembly, wheel, self.gearbox, f"{key}.drive", coupling=coupling)
            module.steer.wire(assembly, steering, self.steer_gearbox, f"{key}.steer")
            assembly.wheels.append((wheel, self.radius, steering))
