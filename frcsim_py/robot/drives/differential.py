"""A tank drive: the wheels of each side are chained together."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem
from frcsim_py.notation.usual import Usual
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.drives.drive import Drive, Spacing
from frcsim_py.robot.shaft import Shaft


def _four_or_six(count: int) -> int:
    if count not in (4, 6):
        raise Problem("value.out-of-range", f"Got {count}.", "Give 4 or 6.")
    return count


class Differential(Drive):
    """A tank drive."""

    type: Literal["differential"]
    """The kind of drivetrain."""
    track_width: Spacing
    """The distance between the centres of the left and right wheels."""
    wheelbase: Spacing
    """The distance between the front and back axles."""
    wheels: Annotated[int, AfterValidator(_four_or_six)] = 6
    """The number of wheels, which is 4 or 6."""
    center_drop: Annotated[
        units.Length, units.NOT_NEGATIVE, units.at_most(0.03, "m", "1/8 in"), Usual(0, 0.013, "m")
    ] = 0.003
    """How much lower the middle pair of six wheels is than the others."""
    left: Shaft
    """The motors and sensors of the left side."""
    right: Shaft
    """The motors and sensors of the right side."""

    def build(self, assembly: Assembly) -> None:
        lift = self.center_drop if self.wheels == 6 else 0.0
        axles = [(0.0, 0.0), (self.wheelbase / 2, lift), (-self.wheelbase / 2, lift)]
        axles = axles[-self.wheels // 2 :]
        height = self.hub_height(assembly, [lift for _, lift in axles] * 2)
        for side, y in (("left", self.track_width / 2), ("right", -self.track_width / 2)):
            leader = None
            for x, lift in axles:
                position = (x, y, height + lift)
                wheel = self.add_wheel(
                    assembly, assembly.chassis, position, side, len(axles), leader
                )
                leader = leader or wheel
            assert leader is not None
            getattr(self, side).wire(assembly, leader, self.gearbox, f"drive.{side}")
            assembly.wheels.append((leader, self.radius, None))
