"""A time-of-flight sensor: the distance along one ray to the first thing in its way."""

import math
from collections.abc import Sequence
from typing import Annotated

from frcsim_py.notation import units
from frcsim_py.notation.usual import Usual
from frcsim_py.physics import tables
from frcsim_py.physics.algebra import ZERO, Quaternion, Vector, conjugate, rotate, subtract
from frcsim_py.physics.kernel import Program, kernel
from frcsim_py.physics.scene import GROUND, WHEEL, Ball, Body, Face, Shape
from frcsim_py.physics.tables import Row, Table
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.cameras.lens import chain
from frcsim_py.robot.cameras.occlusion import entry, within_radius
from frcsim_py.robot.distance import DistancePort, DistanceSensor
from frcsim_py.robot.handling.driven import find_base
from frcsim_py.world.geometry import from_euler


class Rangefinder(DistanceSensor):
    """A distance sensor that looks along its own +x. It sees whatever collides, except its mount
    and its chassis."""

    mount: str = "chassis"
    """What the sensor rides on: the chassis, or a mechanism's name."""
    position: units.Point | None = None
    """Where the sensor is, in its mount's frame. Default: an arm's tip, or else the mount's
    origin."""
    rotation: units.Rotation = ZERO
    """The sensor's roll, pitch and yaw. With [0, "90 deg", 0] it looks down."""
    range: Annotated[units.Span, Usual(0.05, 10, "m")] = 4.0
    """The distance that the sensor reads when it sees nothing nearer."""


class Beam(Row):
    body: int
    chassis: int
    offset: Vector  # its placement in the body's frame
    turn: Quaternion
    range: float
    ball_radius: float
    distance: float  # the latest result
    # The scene's own tables.
    bodies: Table[Body]
    shapes: Table[Shape]
    faces: Table[Face]
    balls: Table[Ball]


@kernel
def cast_beam(beam: Beam, _: int) -> int:
    """Returns whether it meets anything within its range."""
    mount = beam.bodies[beam.body]
    eye, facing = chain((mount.position, mount.orientation), (beam.offset, beam.turn))
    ray, nearest = rotate(facing, (beam.range, 0.0, 0.0)), math.inf  # in lengths of the ray
    for index in range(beam.shapes.length):
        shape = beam.shapes[index]
        body = beam.bodies[shape.body]
        is_own = shape.body == beam.chassis or shape.body == beam.body
        if is_own or (body.parked and not body.carried) or shape.kind == WHEEL:
            continue
        placement = (shape.offset, shape.orientation)
        if shape.body != GROUND:
            placement = chain((body.position, body.orientation), placement)
        back = conjugate(placement[1])
        start = rotate(back, subtract(eye, placement[0]))
        nearest = min(nearest, entry(beam.faces, shape, start, rotate(back, ray)))
    for index in range(beam.balls.length):
        ball = beam.balls[index]
        first, last = within_radius(subtract(eye, ball.position), ray, beam.ball_radius)
        if (ball.carried or not ball.parked) and first < last and last > 0.0:
            nearest = min(nearest, max(first, 0.0))
    beam.distance = beam.range * min(nearest, 1.0)
    return 1 if nearest < 1.0 else 0


compiled_beam = Program(cast_beam, Beam)


class RangefinderPort(DistancePort):
    def __init__(self, sensor: Rangefinder, assembly: Assembly, key: str) -> None:
        super().__init__(sensor)
        self._store, base = assembly.world.store, find_base(assembly, sensor.mount, f"{key}.mount")
        self.beam = beam = tables.create(Beam)
        for name in ("bodies", "shapes", "faces", "balls"):
            tables.share(beam, name, getattr(self._store.scene, name))
        beam.body = base.body.indices["bodies"]
        beam.chassis = assembly.chassis.body.indices["bodies"]
        beam.offset, beam.turn = base.locate(sensor.position), from_euler(*sensor.rotation)
        beam.range = sensor.range

    def read(self) -> Sequence[float]:
        self._store.arrange()
        if (kinds := self._store.scene.ball_kinds).length:
            self.beam.ball_radius = kinds[0].radius
        sees = compiled_beam(self.beam, 0)
        return self.beam.distance, float(sees)
