"""A gripper: it takes one piece, carries it on a mechanism, and lets it go.

Rollers slide the piece along the gripper's x. The piece's speed v chases their surface's, but the
grip force F limits how fast it can change: |dv/dt| ≤ F/m.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from frcsim_py.field.pieces import Pieces
from frcsim_py.field.zones import Zones
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section, tidy
from frcsim_py.notation.usual import Usual
from frcsim_py.physics.algebra import (
    ZERO,
    Quaternion,
    Vector,
    X,
    add,
    add_scaled,
    compose,
    conjugate,
    rotate,
    scale,
    subtract,
    transform,
    transform_back,
)
from frcsim_py.physics.scene import NONE
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.devices import SwitchDevice
from frcsim_py.robot.distance import DistanceSensor
from frcsim_py.robot.handling.driven import Roller, find_base, find_link, point_on
from frcsim_py.robot.handling.hopper import BeamBreakPort, GaugePort, MountedHopper
from frcsim_py.robot.handling.intake import Deployment, Extent
from frcsim_py.world.arithmetic import matmul, square
from frcsim_py.world.geometry import from_euler

LEAST_SPEED = 0.1  # m/s of the rollers' surface, to draw a piece in
STILL = 1e-4  # m/s: a roller that is slower than this moves nothing
USUAL_ZONE = (0.35, 0.35, 0.35)  # m
# Each turns a piece's own z onto one of the gripper's axes.
SEATS = {"x": (0.0, math.pi / 2, 0.0), "y": (math.pi / 2, 0.0, 0.0), "z": ZERO}
Along = Annotated[units.Length, Usual(0, 1, "m")]


class PieceSwitch(Section):
    """A beam across the piece's way. It reads false while the piece breaks it."""

    device: SwitchDevice
    """The sensor's device, such as "dio:0"."""
    at: Along = 0.0
    """How far the beam is along the gripper's x, from the gripper's `position`."""
    inverted: bool = False
    """Whether the sensor reads true while its beam is broken instead."""


class PieceGauge(DistanceSensor):
    """A distance sensor that looks across the piece's way."""

    at: Along = 0.0
    """How far the sensor is along the gripper's x, from the gripper's `position`."""
    empty: Annotated[units.Span, Usual(0, 4, "m")] = 0.3
    """The distance that the sensor measures with no piece in front of it. The default is an
    estimate."""
    full: Annotated[units.Length, units.NOT_NEGATIVE, Usual(0, 4, "m")] = 0.02
    """The distance that the sensor measures with a piece in front of it. The default is an
    estimate."""


class Catch(Section):
    """A box in which a gripper takes a piece's centre, such as the mouth of its funnel."""

    mount: str = "chassis"
    """What the box rides on: the chassis, or a mechanism's name."""
    position: units.Point
    """The middle of the box, in its mount's frame. A piece can't get inside the chassis."""
    size: tuple[Extent, Extent, Extent] = USUAL_ZONE
    """The box's lengths along x, y and z."""


class Gripper(Section):
    """A gripper holds one piece, whose weight its mount carries. Pieces leave along its +x."""

    mount: str = "chassis"
    """What the gripper rides on: the chassis, or a mechanism's name."""
    position: units.Point | None = None
    """Where a held piece's centre is, in the mount's frame. Default: an arm's tip, or else the
    mount's origin."""
    rotation: units.Rotation = ZERO
    """The gripper's roll, pitch and yaw in its mount's frame. With [0, "35 deg", 0] it points
    downwards."""
    axis: Literal["x", "y", "z", "free"] = "x"
    """The gripper's axis that a held piece's own axis lies along. "free" holds a piece just as it
    was taken."""
    roller: Roller | None = None
    """The mechanism that moves a piece. Turning forwards, it draws one in and stalls on it. Turning
    backwards, it pushes it out."""
    through: bool = False
    """Whether pieces drop in from behind instead, and the roller moves them out by turning
    forwards."""
    jaw: Deployment | None = None
    """The mechanism that pinches a piece, and where it is when closed. Closing takes a piece, and
    opening drops it."""
    travel: Annotated[units.Size, Usual(0, 1, "m")] = 0.15
    """How far the roller moves a piece before it is free. With `through`, a piece enters from twice
    as far behind. The default is an estimate."""
    grip: Annotated[units.Force, units.POSITIVE, Usual(1, 500, "N")] = 40.0
    """The force at which the roller slips on a piece. The default is an estimate."""
    zone: Catch | None = None
    """The box in which the gripper takes pieces. Default: a cube of 0.35 m round where they
    enter."""
    from_hopper: bool = False
    """Whether the gripper takes its pieces from the hopper, and not from a zone."""
    deployed: Deployment | None = None
    """Where a mechanism must be for the gripper to take a piece. Default: anywhere."""
    piece: str | None = None
    """The kind of piece that the gripper takes. Default: any."""
    preload: bool = True
    """Whether the gripper starts with a piece, if the game allows one."""
    sensors: list[PieceSwitch] = Field(default=[], max_length=8)
    """The beam breaks that sense a held piece, such as [{ device = "dio:0" }]."""
    gauges: list[PieceGauge] = Field(default=[], max_length=8)
    """The distance sensors that sense a held piece, such as [{ device = "canrange:5" }]."""

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.roller is None and self.through:
            raise Problem("key.missing", "`through` needs one.", "Add it.", "roller")
        if self.roller is None and self.jaw is None:
            raise Problem("key.missing", "Nothing holds a piece.", "Add it, or a `jaw`.", "roller")
        if self.from_hopper and self.zone is not None:
            raise Problem("value.conflict", "`from_hopper` is set too.", "Remove one.", "zone")
        if self.from_hopper and self.axis == "free":
            cause = "A piece in the hopper has no pose to keep."
            raise Problem("value.conflict", cause, 'Use "x", "y" or "z".', "axis")
        return self

    def takes(self, kind: str) -> bool:
        return self.piece is None or tidy(self.piece) == tidy(kind)


@dataclass
class Release:
    """A piece as it left a gripper. Poses are on the field."""

    piece: int
    position: Vector
    direction: Vector  # the gripper's +x
    speed: float  # m/s along that, from the roller
    slid: float  # m along that, from where it was held
    mount: tuple[Vector, Quaternion]
    time: float = 0.0
    robot: Vector = ZERO  # x, y and yaw


class MountedGripper:
    """A gripper on a robot in a world. `settings` is its table in the model."""

    def __init__(
        self, settings: Gripper, assembly: Assembly, hopper: MountedHopper, key: str
    ) -> None:
        self.settings, self.hopper, self.key, self.name = settings, hopper, key, hopper.chassis.name
        self.base = find_base(assembly, settings.mount, f"{key}.mount")
        self.origin, self.turn = self.base.locate(settings.position), from_euler(*settings.rotation)
        self.roller = settings.roller.bind(assembly, f"{key}.roller") if settings.roller else None
        self.jaw, self.arm = (
            find_link(assembly, part.mechanism, f"{key}.{name}.mechanism") if part else None
            for name, part in (("jaw", settings.jaw), ("deployed", settings.deployed))
        )
        self.entry = -2 * settings.travel if settings.through else 0.0
        zone = settings.zone
        self.zone_base = find_base(assembly, zone.mount, f"{key}.zone.mount") if zone else self.base
        self.zone_middle = zone.position if zone else add(self.base.origin, self._along(self.entry))
        self.zone_half = np.array(zone.size if zone else USUAL_ZONE) / 2
        self._zone = NONE  # until the robot joins a game
        self.held: int | None = None
        self.slid = self.speed = 0.0  # of the piece, along the gripper's x
        self.taken = 0  # without a preload
        self.releases: list[Release] = []
        self._seat = ZERO, self.turn  # the piece's offset from its place, and its orientation
        self._half_length = 0.0  # of the piece, along the gripper's x
        self._leaving: int | None = None  # a released piece that is still in the zone
        self._was_closed = self.is_closed()
        self._stall = 0.0  # N·m of friction that the piece now adds to the roller
        for switch in settings.sensors:
            port = BeamBreakPort(switch.device, switch.inverted, partial(self.covers, switch.at))
            assembly.harness.add(port, f"{key}.sensors")
        for gauge in settings.gauges:
            meter = GaugePort(gauge, gauge.empty, gauge.full, partial(self.covers, gauge.at))
            assembly.harness.add(meter, f"{key}.gauges")

    def add_zone(self, zones: Zones) -> None:
        body, middle = self.zone_base.body, self.zone_base.locate(self.zone_middle)
        self._zone = zones.add_moving(body.indices["bodies"], middle, self.zone_half.tolist())

    def _along(self, distance: float) -> Vector:
        """A point on the piece's way, in the frame of the mount's body."""
        return add_scaled(self.origin, rotate(self.turn, X), distance)

    def covers(self, at: float) -> bool:
        return self.held is not None and abs(self.slid - at) < self._half_length

    def is_closed(self) -> bool:
        jaw = self.settings.jaw
        return jaw is None or self.jaw is None or jaw.holds(self.jaw)

    def is_deployed(self) -> bool:
        deployed = self.settings.deployed
        return deployed is None or self.arm is None or deployed.holds(self.arm)

    @property
    def outwards(self) -> float:
        """m/s of the roller's surface along the gripper's x."""
        speed = self.roller.speed if self.roller else 0.0
        speed *= abs(speed) > STILL  # or a piece would be seated afresh in every frame
        return speed if self.settings.through else -speed

    def hold(self, pieces: Pieces, index: int, slid: float = 0.0) -> None:
        self.held, self.slid, self.speed = index, slid, 0.0
        self._seat = ZERO, compose(self.turn, from_euler(*SEATS.get(self.settings.axis, ZERO)))
        if self.settings.axis == "free" and pieces.free[index] and self._is_in_zone(pieces, index):
            body, (position, orientation) = self.base.body.row("bodies"), pieces.pose(index)
            own = transform_back(body.rotation, subtract(position, body.position))
            turn = compose(conjugate(body.orientation), orientation)
            self._seat = subtract(own, self._along(slid)), turn
        way = rotate(conjugate(self._seat[1]), rotate(self.turn, X))
        self._half_length = float(matmul(np.abs(way), pieces.extent(index)) / 2)
        self._carry(pieces)

    def _carry(self, pieces: Pieces) -> None:
        assert self.held is not None
        offset, turn = self._seat
        pieces.carry(
            self.held, self.name, self.base.body, add(self._along(self.slid), offset), turn
        )

    def _is_in_zone(self, pieces: Pieces, index: int) -> bool:
        rotation = self.zone_base.body.row("bodies").rotation
        offset = pieces.positions()[index] - point_on(self.zone_base, self.zone_middle)
        return bool((np.abs(matmul(offset, rotation)) <= self.zone_half).all())

    def within_reach(self, pieces: Pieces, margin: float = 0.0) -> list[int]:
        """The loose pieces of its kind in a box round its zone, the nearest first."""
        middle = np.array(point_on(self.zone_base, self.zone_middle))
        reach = matmul(np.abs(self.zone_base.body.row("bodies").rotation), self.zone_half) + margin
        near = pieces.select(middle - reach, middle + reach)
        wanted = [index for index in near if self.settings.takes(pieces.names[index])]
        return sorted(wanted, key=lambda index: math.dist(pieces.positions()[index], middle))

    def _take(self, pieces: Pieces) -> None:
        if self.settings.from_hopper:
            index = self.hopper.hand_over(pieces, self.settings.takes)
        elif not pieces.zones.may_have_piece[self._zone]:
            return
        else:
            near = (each for each in self.within_reach(pieces) if each != self._leaving)
            index = next((each for each in near if self._is_in_zone(pieces, each)), None)
        if index is not None:
            self.hold(pieces, index, self.entry)
            self.taken += 1

    def _slide(self, pieces: Pieces, index: int, seconds: float) -> bool:
        """Returns whether the piece is to be let go."""
        most, travel = self.settings.grip / pieces.mass(index), self.settings.travel
        before, was_at = self.speed, self.slid
        self.speed += min(max(self.outwards - before, -most * seconds), most * seconds)
        self.slid += (before + self.speed) / 2 * seconds
        if self.slid <= self.entry:
            self.slid, self.speed = self.entry, 0.0
        elif self.slid >= travel:  # it gains nothing in the rest of the period: v² = u² + 2as
            self.speed = min(self.speed, math.sqrt(square(before) + 2 * most * (travel - was_at)))
            self.slid = travel
        if self.slid > max(was_at, 0.0) and self.speed > LEAST_SPEED:
            # A held piece touches nothing, so one that is about to meet something is let go now.
            position, orientation = pieces.pose(index)
            root = self.hopper.chassis.indices["bodies"]
            ahead = add_scaled(position, self._direction(), self.slid - was_at)
            fits = partial(pieces.fits, index, orientation=orientation, through=root)
            if not fits(ahead) and fits(position):
                self.slid = was_at
                return True
        if self.slid != was_at:
            self._carry(pieces)
        return self.slid == travel

    def _direction(self) -> Vector:
        return transform(self.base.body.row("bodies").rotation, rotate(self.turn, X))

    def _load_roller(self) -> None:
        """A piece at the back of the gripper drags on a roller that goes on pulling it in."""
        if (roller := self.roller) is None or self.settings.through:
            return
        stalls = self.held is not None and self.slid == self.entry and roller.drive() > 0
        stall = self.settings.grip * abs(roller.radius) * stalls
        if stall != self._stall:
            roller.link.friction = max(0.0, roller.link.friction + stall - self._stall)
            self._stall = stall

    def _let_go(self, pieces: Pieces, index: int) -> Release:
        body, direction = self.base.body.row("bodies"), self._direction()
        pieces.drop(index, scale(direction, self.speed))
        self.held, self._leaving = None, index
        mount = point_on(self.base, ZERO), body.orientation
        position = pieces.pose(index)[0]
        self.releases.append(Release(index, position, direction, self.speed, self.slid, mount))
        return self.releases[-1]

    def update(self, pieces: Pieces, seconds: float) -> Release | None:
        is_closed, release = self.is_closed(), None
        if self._leaving is not None and not self._is_in_zone(pieces, self._leaving):
            self._leaving = None
        if (index := self.held) is not None:
            if not is_closed or self._slide(pieces, index, seconds):
                release = self._let_go(pieces, index)
        elif is_closed and self.is_deployed():
            if not self._was_closed:
                self._leaving = None
            if not self._was_closed or self.settings.through or self.outwards < -LEAST_SPEED:
                self._take(pieces)
        self._was_closed = is_closed
        self._load_roller()
        return release
