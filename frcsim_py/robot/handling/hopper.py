"""The hopper: pieces in it are out of the physics, but add their mass to the chassis."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

from pydantic import Field

from frcsim_py.field.pieces import Pieces
from frcsim_py.notation import units
from frcsim_py.notation.section import Section
from frcsim_py.notation.usual import Usual
from frcsim_py.physics.algebra import ZERO, Vector, add_scaled, subtract
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.devices import DeviceName, SwitchDevice
from frcsim_py.robot.distance import DistancePort, DistanceSensor
from frcsim_py.robot.port import Port
from frcsim_py.world import checks


class BeamBreak(Section):
    """A sensor of the pieces in the hopper. It reads false while its beam is broken."""

    device: SwitchDevice
    """The sensor's device, such as "dio:0"."""
    count: int = Field(default=1, ge=1)
    """The beam is broken while the hopper holds at least this many pieces."""
    inverted: bool = False
    """Whether the sensor reads true while its beam is broken instead."""


class Gauge(DistanceSensor):
    """A distance sensor that looks at the pile. Its reading goes in a line from empty to full."""

    empty: Annotated[units.Span, Usual(0, 4, "m")] = 0.6
    """The distance that the sensor measures with no piece in the hopper. The default is an
    estimate."""
    full: Annotated[units.Length, units.NOT_NEGATIVE, Usual(0, 4, "m")] = 0.1
    """The distance that the sensor measures when the hopper is full. The default is an estimate."""


class Hopper(Section):
    """Where the robot keeps game pieces. The first in is the first out."""

    capacity: int = Field(default=1, ge=1, le=1000)
    """How many pieces the robot can hold."""
    preload: int | None = Field(default=None, ge=0)
    """How many pieces the robot starts with. Default: as many as the game and the capacity
    allow."""
    sensors: list[BeamBreak] = Field(default=[], max_length=8)
    """The beam breaks in the hopper, such as [{ device = "dio:0", count = 1 }]."""
    gauges: list[Gauge] = Field(default=[], max_length=8)
    """The distance sensors that look at the pile, such as [{ device = "canrange:5", empty = 0.6,
    full = 0.1 }]."""


class MountedHopper:
    """What a hopper holds. Its mass is carried at the chassis's centre of mass."""

    def __init__(self, hopper: Hopper, assembly: Assembly) -> None:
        self.capacity, self.chassis = hopper.capacity, assembly.chassis.body
        self.held: list[int] = []
        self.collected = self.ejected = 0
        for sensor in hopper.sensors:
            port = BeamBreakPort(sensor.device, sensor.inverted, partial(self.holds, sensor.count))
            assembly.harness.add(port, "hopper.sensors")
        for gauge in hopper.gauges:
            meter = GaugePort(
                gauge, gauge.empty, gauge.full, lambda: len(self.held) / self.capacity
            )
            assembly.harness.add(meter, "hopper.gauges")

    def holds(self, count: int) -> bool:
        return len(self.held) >= count

    @property
    def has_room(self) -> bool:
        return len(self.held) < self.capacity

    def _exchange(self, mass: float, velocity: Vector) -> None:
        """Gain a mass, or with a negative one lose it, keeping the total momentum."""
        self.chassis.mass += mass
        chassis = self.chassis.row("bodies")
        change = subtract(velocity, chassis.velocity)
        chassis.velocity = add_scaled(chassis.velocity, change, mass * chassis.inverse_mass)

    def add(self, pieces: Pieces, index: int) -> None:
        self._exchange(pieces.mass(index), checks.vector(pieces.velocity(index), "piece"))
        pieces.take(index, self.chassis.name)
        self.held.append(index)

    def release(
        self,
        pieces: Pieces,
        position: Vector,
        direction: Vector,
        velocity: Vector,
        spin: Vector = ZERO,
    ) -> bool:
        """Let the next piece go this way round, unless something is there. Only spheres spin."""
        index = self.held[0]
        spin = spin if pieces.kinds[pieces.names[index]].shape.type == "sphere" else ZERO
        turn = pieces.facing(index, direction)
        through = None if turn is None else self.chassis.indices["bodies"]
        if released := pieces.release(index, position, velocity, spin, turn, through):
            self._exchange(-pieces.mass(self.held.pop(0)), velocity)
        return released

    def hand_over(self, pieces: Pieces, wanted: Callable[[str], bool]) -> int | None:
        """Give a gripper the first piece of a kind that it wants."""
        index = next((each for each in self.held if wanted(pieces.names[each])), None)
        if index is not None:
            self.held.remove(index)
            self.chassis.mass -= pieces.mass(index)
        return index


class GaugePort(DistancePort):
    def __init__(
        self, sensor: DistanceSensor, empty: float, full: float, share: Callable[[], float]
    ) -> None:
        super().__init__(sensor)
        self.empty, self.full, self.share = empty, full, share

    def read(self) -> Sequence[float]:
        return self.empty + self.share() * (self.full - self.empty), 1.0


class BeamBreakPort(Port):
    def __init__(self, device: DeviceName, inverted: bool, is_broken: Callable[[], bool]) -> None:
        super().__init__(device, "switch")
        self.inverted, self.is_broken = inverted, is_broken

    def read(self) -> Sequence[float]:
        return (self.is_broken() == self.inverted,)

    def low_range(self) -> tuple[int, float, float, bool]:
        """No joint moves it, so its present level holds wherever any joint is."""
        (level,) = self.read()
        return 0, -math.inf, math.inf, not level
