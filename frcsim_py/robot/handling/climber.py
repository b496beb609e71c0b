"""A climber's hook. It is only a shape: the robot hangs from a rung by contact."""

from typing import Annotated

from frcsim_py.notation import units
from frcsim_py.notation.section import Section
from frcsim_py.notation.usual import Usual
from frcsim_py.physics.algebra import ZERO, add
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.handling.driven import find_base
from frcsim_py.world.shapes import Box

THICKNESS = 0.012  # m


class Climber(Section):
    """A hook, shaped as a channel that opens downwards and runs along its mount's y. Lower it onto
    a rung."""

    mount: str
    """The name of the mechanism that raises and lowers the hook."""
    position: units.Point = ZERO
    """Where the top of the rung sits in the hook, in its mount's frame."""
    opening: Annotated[units.Size, Usual(0, 0.4, "m")] = 0.09
    """The gap between the hook's two lips."""
    depth: Annotated[units.Size, Usual(0, 0.4, "m")] = 0.04
    """How far the hook's lips reach down."""
    width: Annotated[units.Size, Usual(0, 0.95, "m")] = 0.2
    """The hook's width along the rung."""
    friction: units.Friction = 0.5
    """The hook's coefficient of friction on the rung. The default is an estimate."""

    def build(self, assembly: Assembly, key: str) -> None:
        base = find_base(assembly, self.mount, f"{key}.mount")
        lip = Box((THICKNESS, self.width, self.depth))
        reach = (self.opening + THICKNESS) / 2
        for box, offset in (
            (Box((self.opening + 2 * THICKNESS, self.width, THICKNESS)), (0.0, 0.0, THICKNESS / 2)),
            (lip, (reach, 0.0, -self.depth / 2)),
            (lip, (-reach, 0.0, -self.depth / 2)),
        ):
            place = base.locate(add(self.position, offset))
            assembly.world.add_shape(base.body, box, place, friction=self.friction)
