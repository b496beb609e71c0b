"""An intake: a zone that takes pieces while its roller turns inwards."""

from typing import Annotated

import numpy as np
from pydantic import Field

from frcsim_py.field.pieces import Pieces
from frcsim_py.field.zones import Zones
from frcsim_py.notation import units
from frcsim_py.notation.section import Section, tidy
from frcsim_py.notation.usual import PERIOD_GIVEN, Usual
from frcsim_py.physics.algebra import add, add_scaled, subtract, unit_or
from frcsim_py.physics.scene import NONE
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.handling.driven import Roller, find_base, find_link, point_on, velocity_at
from frcsim_py.robot.handling.hopper import MountedHopper
from frcsim_py.world import parts
from frcsim_py.world.arithmetic import matmul

EJECTING_SPEED = 2.0  # m/s at most
Position = Annotated[units.Coordinate, Usual(0, 9.5, "m or rad")]
Extent = Annotated[units.Size, Usual(0, 1.8, "m")]


class Deployment(Section):
    """Where a mechanism must be for an intake or a gripper to work."""

    mechanism: str
    """The name of the mechanism, such as an arm or a pneumatic cylinder."""
    range: Annotated[tuple[Position, Position], units.ORDERED]
    """The lowest and highest position or angle at which the mechanism counts as there."""

    def holds(self, link: parts.Link) -> bool:
        return self.range[0] <= link.coordinate <= self.range[1]


class Intake(Section):
    """An intake takes each piece whose centre is in its zone. When it is reversed, it puts pieces
    out there."""

    roller: Roller
    """The mechanism that draws pieces in when it turns forwards."""
    position: units.Point
    """The middle of the zone. The zone must reach past the bumpers by more than a piece's
    radius."""
    size: tuple[Extent, Extent, Extent]
    """The zone's lengths along x, y and z."""
    mount: str = "chassis"
    """What the zone rides on: the chassis, or a mechanism's name."""
    deployed: Deployment | None = None
    """When the intake counts as deployed. Default: always."""
    least_speed: Annotated[units.Speed, Usual(0, 10, "m/s")] = 0.5
    """The lowest speed of the roller's surface at which it takes pieces. The default is an
    estimate."""
    rate: Annotated[units.Ratio, Field(le=1000), Usual(0.3, 100, slips=(PERIOD_GIVEN,))] = 12.0
    """The most pieces that the intake takes in a second. It puts them out at half that rate. The
    default is an estimate."""
    ejects: bool = True
    """Whether the intake puts pieces out when it is reversed."""
    piece: str | None = None
    """The kind of piece that the intake takes. Default: any."""

    def takes(self, kind: str) -> bool:
        return self.piece is None or tidy(self.piece) == tidy(kind)


class MountedIntake:
    """An intake on a robot in a world. `settings` is its table in the model."""

    def __init__(
        self, settings: Intake, assembly: Assembly, hopper: MountedHopper, key: str
    ) -> None:
        self.settings, self.hopper, self.chassis = settings, hopper, assembly.chassis
        self.base = find_base(assembly, settings.mount, f"{key}.mount")
        self.roller = settings.roller.bind(assembly, f"{key}.roller")
        deployed, place = settings.deployed, f"{key}.deployed.mechanism"
        self.arm = find_link(assembly, deployed.mechanism, place) if deployed else None
        self.half = [side / 2 for side in settings.size]
        self.allowance = 0.0  # how many pieces its rate allows now
        self._zone = NONE  # until the robot joins a game

    def add_zone(self, zones: Zones) -> None:
        middle = self.base.locate(self.settings.position)
        self._zone = zones.add_moving(self.base.body.indices["bodies"], middle, self.half)

    def is_deployed(self) -> bool:
        return (
            self.settings.deployed is None or not self.arm or self.settings.deployed.holds(self.arm)
        )

    def update(self, pieces: Pieces, seconds: float) -> None:
        speed = self.roller.speed
        if abs(speed) < self.settings.least_speed or not self.is_deployed():
            return
        self.allowance = min(self.allowance, 1.0) + self.settings.rate * seconds
        if self.allowance < 1:
            return
        if speed > 0 and self.hopper.has_room and pieces.zones.may_have_piece[self._zone]:
            self._take(pieces)
        elif speed < 0 and self.hopper.held and self.settings.ejects:
            self._eject(pieces, min(-speed / 2, EJECTING_SPEED))

    def _take(self, pieces: Pieces) -> None:
        middle = point_on(self.base, self.settings.position)
        rotation, (a, b, c) = self.base.body.row("bodies").rotation, self.half
        x, y, z = (abs(i) * a + abs(j) * b + abs(k) * c for i, j, k in rotation)
        for index in pieces.select(subtract(middle, (x, y, z)), add(middle, (x, y, z))):
            within = (
                np.abs(matmul(pieces.positions()[index] - middle, rotation)) <= self.half
            ).all()
            wanted = within and self.settings.takes(pieces.names[index])
            if wanted and self.allowance >= 1 and self.hopper.has_room:
                self.hopper.add(pieces, index)
                self.hopper.collected += 1
                self.allowance -= 1

    def _eject(self, pieces: Pieces, speed: float) -> None:
        middle = point_on(self.base, self.settings.position)
        radius = pieces.radius(self.hopper.held[0])
        x, y, _ = subtract(middle, self.chassis.body.row("bodies").position)
        outwards = unit_or((x, y, 0.0), (1.0, 0.0, 0.0))
        x, y, z = add_scaled(middle, outwards, radius)
        place = (x, y, max(z, 1.05 * radius))
        if self.hopper.release(
            pieces, place, outwards, add_scaled(velocity_at(self.base, place), outwards, speed)
        ):
            self.hopper.ejected += 1
            self.allowance -= 2
