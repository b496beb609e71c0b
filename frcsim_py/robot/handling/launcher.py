"""A feeder and a launcher.

A piece of radius R leaves between the flywheel's surface, at speed s, and an opposite surface at
c·s, which is a fixed hood if c = 0. It rolls on both, so

    speed = s (1 + c) / 2        spin = s (1 − c) / 2R

The piece's inertia, seen from the flywheel, joins it in an inelastic collision, which slows it.
"""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from frcsim_py.field.pieces import Pieces
from frcsim_py.field.shots import Launch
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.notation.usual import PERIOD_GIVEN, Usual
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import (
    Vector,
    Y,
    add_scaled,
    rotate,
    scale,
    subtract,
    transform,
    transform_back,
)
from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.handling.driven import (
    Roller,
    Surface,
    find_base,
    find_link,
    point_on,
    velocity_at,
)
from frcsim_py.robot.handling.hopper import MountedHopper
from frcsim_py.world import parts
from frcsim_py.world.arithmetic import matmul, square
from frcsim_py.world.geometry import from_euler

# A piece's speed, its surface's speed about its centre, and each wheel's new speed in rad/s.
Rolled = tuple[float, float, list[tuple[Surface, float]]]
MOST_RADII = 4  # of a piece: how far along its line a shot looks for room
LEAST_SPEED = 0.5  # m/s of the flywheel's surface: below this nothing gets through it


class Launcher(Section):
    """A launcher shoots along its mount's +x, raised by its angle. A shot also has the robot's own
    motion."""

    flywheel: Roller
    """The mechanism that launches a piece when it turns forwards."""
    feeder: list[Roller] = Field(min_length=1, max_length=8)
    """The mechanism that brings pieces to the flywheel when it turns forwards. With a list of
    stages, the slowest sets the pace."""
    mount: str = "chassis"
    """What the launcher rides on: the chassis, or the name of a turret or hood that aims it."""
    position: units.Point
    """Where a piece leaves, in the mount's frame. If that is inside the chassis, it comes out
    further along its line."""
    angle: units.Tilt = 0.0
    """The angle of a shot above the mount's +x. Past "90 deg" it shoots backwards."""
    yaw: Annotated[units.Angle, Usual(0, 6.3, "rad")] = 0.0
    """The angle of a shot to the left of the mount's +x. With "90 deg" it shoots out of the left
    side."""
    rate: Annotated[units.Ratio, Field(le=50), Usual(0.3, 30, slips=(PERIOD_GIVEN,))] = 8.0
    """The most pieces that are launched in a second. The default is an estimate for a single file
    of balls."""
    feed_travel: Annotated[units.Size, Usual(0, 2.5, "m")] = 0.4
    """How far the feeder's surface moves for each piece. The default is an estimate."""
    efficiency: units.Efficiency = 0.9
    """The share of a shot's ideal speed that is left after slip. The default is an estimate."""
    counter_speed: units.Share = 0.0
    """The speed of the surface opposite the flywheel, as a share of the flywheel's: 0 for a hood,
    or 1 for twin wheels."""
    counter_wheel: Roller | None = None
    """The wheel opposite the flywheel, if it has a motor of its own. It launches by turning
    forwards."""
    spin: Literal["back", "top"] = "back"
    """The way that a shot spins. Backspin comes from a flywheel under the piece."""

    @model_validator(mode="after")
    def _check_far_surface(self) -> Self:
        if self.counter_wheel and self.counter_speed:
            cause = "counter_wheel gives the far surface's speed too."
            raise Problem("value.conflict", cause, "Remove one.", "counter_speed")
        return self

    @property
    def moving_share(self) -> float:
        """How much of a piece's mass the flywheel's surface feels. Its I is 0.4·m·R²."""
        return square((1 + self.counter_speed) / 2) + 0.4 * square((1 - self.counter_speed) / 2)

    @property
    def rollers(self) -> list[Roller]:
        return [self.flywheel, *self.feeder, *filter(None, [self.counter_wheel])]


def _inertia_at(link: parts.Link) -> float:
    """A wheel's moment of inertia about its axle, counting its motors' rotors."""
    joint, motors = link.row("joints"), link.store.scene.motors
    own = motors.column("joint") == link.indices["joints"]
    rotors = (motors.column("rotor_inertia") * square(motors.column("ratio")))[own].sum()
    return float(matmul(joint.axis, matmul(link.inertia, joint.axis)) + rotors)


def _past_pieces(pieces: Pieces, index: int, point: Vector, direction: Vector) -> Vector:
    """A shot would knock aside a piece that lies at the muzzle. Here it comes out beyond it."""
    for _ in range(MOST_RADII):
        if pieces.has_room(index, point) or not pieces.is_clear_of_shapes(index, point):
            break
        point = add_scaled(point, direction, pieces.radius(index))
    return point


class MountedLauncher:
    """A launcher on a robot in a world. `settings` is its table in the model."""

    def __init__(
        self,
        settings: Launcher,
        number: int,
        assembly: Assembly,
        hopper: MountedHopper,
        size: Vector,
        turret: str | None,
    ) -> None:
        """`number` counts from 0, `size` is the chassis's, and `turret` names what turns it."""
        self.settings = settings
        self.hopper = hopper
        self.chassis = assembly.chassis
        self.size = size
        self.number = number
        self.key = key = f"launcher[{number + 1}]"
        self.base = find_base(assembly, settings.mount, f"{key}.mount")
        self.turret = find_link(assembly, turret, key) if turret else None
        self.flywheel = settings.flywheel.bind(assembly, f"{key}.flywheel")
        far = settings.counter_wheel
        self.counter_wheel = far.bind(assembly, f"{key}.counter_wheel") if far else None
        self.feeders = [
            stage.bind(assembly, f"{key}.feeder" + f"[{place}]" * (len(settings.feeder) > 1))
            for place, stage in enumerate(settings.feeder, 1)
        ]
        self.inertia = _inertia_at(self.flywheel.link)
        self.interval = 1 / settings.rate  # s: the least between pieces, on average
        self.passes_pieces = True  # whether a shot gets past one that lies at the muzzle
        self.wait = 0.0  # s until it allows the next
        self.fed = 0.0  # m that the next piece has come
        self.shots = 0
        self.blocked = 0.0  # s for which a piece was ready, with something in front of the muzzle

    def update(self, pieces: Pieces, seconds: float) -> Launch | None:
        # What is left of one wait shortens the next, so that the rate needn't fit the frames.
        self.wait = self.wait - seconds if self.wait > 0 else 0.0
        if not self.hopper.held:
            self.fed = 0.0
            return None
        travel, speed = self.settings.feed_travel, min(stage.speed for stage in self.feeders)
        self.fed = max(0.0, min(self.fed, travel) + speed * seconds)
        if self.fed <= travel or self.wait > 0 or self.flywheel.speed <= LEAST_SPEED:
            return None
        if launch := self._shoot(pieces):
            self.fed -= travel
            self.wait += self.interval
            self.shots += 1
        else:
            self.blocked += seconds
        return launch

    def _clear_of_chassis(self, point: Vector, direction: Vector, radius: float) -> Vector:
        body = self.chassis.body.row("bodies")
        own = transform_back(
            body.rotation, subtract(point, point_on(self.chassis, (0.0, 0.0, 0.0)))
        )
        limits = np.multiply(self.size, (0.5, 0.5, 1)) + radius + 0.005
        if (np.abs(own) > limits).any():
            return point
        heading = np.array(transform_back(body.rotation, direction)) + 1e-12
        return add_scaled(
            point, direction, float(((np.sign(heading) * limits - own) / heading).min())
        )

    def _roll_on_fixed_share(self, mass: float) -> Rolled:
        settings = self.settings
        carried, spun = (1 + settings.counter_speed) / 2, (1 - settings.counter_speed) / 2
        seen = mass * square(self.flywheel.radius) * settings.moving_share
        kept = self.inertia / (self.inertia + seen)
        surface = self.flywheel.speed * kept * settings.efficiency
        return (
            surface * carried,
            surface * spun,
            [(self.flywheel, self.flywheel.joint.speed * kept)],
        )

    def _roll_between(self, other: Surface, mass: float) -> Rolled:
        """For two free wheels: (M + P)·s' = M·s, with the wheels' masses M at their
        surfaces, and P from the piece's energy, m·v²/2 + 0.4·m·(Rω)²/2."""
        first, second = (
            _inertia_at(each.link) / square(each.radius) for each in (self.flywheel, other)
        )
        own, shared = 1.4 * mass / 4, 0.6 * mass / 4  # P's diagonal, and its other two entries
        momenta = (first * self.flywheel.speed, second * other.speed)
        determinant = (first + own) * (second + own) - shared * shared
        near = ((second + own) * momenta[0] - shared * momenta[1]) / determinant
        far = ((first + own) * momenta[1] - shared * momenta[0]) / determinant
        half = self.settings.efficiency / 2
        slowed = [(self.flywheel, near / self.flywheel.radius), (other, far / other.radius)]
        return half * (near + far), half * (near - far), slowed

    def _shoot(self, pieces: Pieces) -> Launch | None:
        settings, index = self.settings, self.hopper.held[0]
        radius, mass = pieces.radius(index), pieces.mass(index)
        speed, rolling, slowed = (
            self._roll_between(self.counter_wheel, mass)
            if self.counter_wheel
            else self._roll_on_fixed_share(mass)
        )
        rotation = self.base.body.row("bodies").rotation
        aim, axle = (elementary.cos(settings.angle), 0.0, elementary.sin(settings.angle)), Y
        if settings.yaw:
            turn = from_euler(0, 0, settings.yaw)
            aim, axle = rotate(turn, aim), rotate(turn, axle)
        direction = transform(rotation, aim)
        place = self._clear_of_chassis(point_on(self.base, settings.position), direction, radius)
        if self.passes_pieces:
            place = _past_pieces(pieces, index, place, direction)
        carried = velocity_at(self.base, place)
        velocity = add_scaled(carried, direction, speed)
        forwards = (settings.spin == "top") == (elementary.cos(settings.angle) >= 0)
        spin = scale(transform(rotation, axle), (1 if forwards else -1) * rolling / radius)
        if not self.hopper.release(pieces, place, direction, velocity, spin):
            return None
        surface, turret = self.flywheel.speed, self.turret.coordinate if self.turret else 0.0
        for wheel, after in slowed:
            wheel.joint.speed = after
        return Launch(index, self.number, place, velocity, carried, spin, surface, turret)
