"""Inputs for the ways in which one real match differs from the next."""

import contextlib
import random
from dataclasses import dataclass

from frcsim_py.errors import InputError
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import Vector, add
from frcsim_py.physics.scene import WHEEL
from frcsim_py.session.session import Input, Session
from frcsim_py.session.starts import clear_place
from frcsim_py.world import checks
from frcsim_py.world.arithmetic import matmul
from frcsim_py.world.geometry import wrap_angle


@dataclass
class Misplace(Input):
    """The robot stands this far from where it should, now and where autonomous puts it.

    Against a wall or a hub it can't be off in every direction, so it is pushed clear, still
    turned. If that is too far to push, it gets those parts of the offset that fit.
    """

    robot: int
    forward: float
    left: float
    turn: float

    def act(self, session: Session) -> None:
        player = session.players[self.robot]
        forward, left, turn = checks.vector((self.forward, self.left, self.turn), "offset")

        def misplace(pose: Vector) -> Vector:
            x, y, yaw = pose
            cos, sin = elementary.cos(yaw), elementary.sin(yaw)
            for ahead, aside, turned in (
                (forward, left, turn),
                (forward, left, 0.0),
                (0.0, left, 0.0),
                (forward, 0.0, 0.0),
            ):
                x_off, y_off = ahead * cos - aside * sin, ahead * sin + aside * cos
                place = (x + x_off, y + y_off, wrap_angle(yaw + turned))
                with contextlib.suppress(InputError):
                    return clear_place(player.robot, place, "", player.program.most_push)
            return pose

        player.program.misplace = misplace
        player.program.put_down(player.robot.planar_pose())


@dataclass
class ScaleFriction(Input):
    """Multiplies the friction of the wheels' treads."""

    robot: int
    factor: float

    def act(self, session: Session) -> None:
        scene, root = session.world.store.scene, session.players[self.robot].robot.root
        is_own = scene.bodies.column("root")[scene.shapes.column("body")] == root
        wheels = is_own & (scene.shapes.column("kind") == WHEEL)
        scene.shapes.column("friction")[wheels] *= checks.positive(self.factor, "friction")


@dataclass
class ScaleMass(Input):
    """Multiplies the robot's mass. The chassis takes the difference, with inertia in proportion."""

    robot: int
    factor: float

    def act(self, session: Session) -> None:
        robot = session.players[self.robot].robot
        chassis, before = robot.chassis, robot.chassis.mass
        chassis.mass += (checks.positive(self.factor, "mass") - 1) * robot.model.chassis.mass
        chassis.inertia *= chassis.mass / before


@dataclass
class ScatterPieces(Input):
    """Every loose piece is put down up to this far from its place, in x and in y.

    Pieces in a tight pile can't move singly, so half of it is a shift that they all share.
    """

    distance: float
    seed: int

    def act(self, session: Session) -> None:
        pieces, chance = session.game.pieces, random.Random(self.seed)
        half = checks.not_negative(self.distance, "distance") / 2

        def offset() -> Vector:
            return chance.uniform(-half, half), chance.uniform(-half, half), 0.0

        loose = pieces.free.nonzero()[0].tolist()
        places = pieces.positions().copy()
        shift = offset()
        # Those in front go first, to make room for those behind.
        for index in sorted(loose, key=lambda index: -float(matmul(places[index], shift))):
            pieces.release(index, add(places[index].tolist(), shift))
        for index in loose:
            pieces.release(index, add(pieces.positions()[index].tolist(), offset()))
