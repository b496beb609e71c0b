"""What the scorer needs of the part of it that scores: a launcher, or a gripper on an elevator."""

import random
from abc import ABC, abstractmethod
from typing import Any

from frcsim_py.field.game import Game
from frcsim_py.physics.algebra import Vector
from frcsim_py.robot.robot import Robot
from frcsim_py.session.routes import Routes, RoutesFrom
from frcsim_py.session.scorer.driving import Destination
from frcsim_py.session.scorer.motors import Motors
from frcsim_py.session.scorer.skills import Skill
from frcsim_py.world.checks import Array

WIDTH, HEIGHT = 0.8, 0.5  # m, of the chassis, which is square
TRIPS = 12  # that a robot makes in a match, roughly
WITHIN_REACH = 0.15  # m under a piece that can be picked up
HEAVIEST = 6.0  # kg, of a piece
FIRST_DEVICE = 8  # the drive has those before it


class Tool(ABC):
    """Works one robot's launcher or gripper during a match."""

    capacity: int  # pieces

    def __init__(self, robot: Robot, motors: Motors, skill: Skill, chance: random.Random) -> None:
        self.robot, self.motors, self.skill, self.chance = robot, motors, skill, chance

    @abstractmethod
    def unloading_time(self) -> float:
        """Seconds to score what it holds, once it is there."""

    @abstractmethod
    def choose(self, pose: Vector, ways: RoutesFrom) -> Destination | None:
        """Where to score, if anywhere."""

    @abstractmethod
    def collect(self, near: Vector | None) -> None:
        """One frame of collecting. `near` is where its piece is or will appear, once close."""

    @abstractmethod
    def score(
        self, time: float, pose: Vector, destination: Destination, counts: bool
    ) -> Destination:
        """One frame on the way to score, or there. It returns the destination, or a finer one."""

    def is_busy(self, time: float) -> bool:
        """Whether the robot must stay where it is, though it holds nothing."""
        return False


class Job(ABC):
    """A way to score on a field. All the scorers of a match share one."""

    kinds: set[str]  # of the pieces that it handles
    catches = False  # whether it takes a piece straight from a chute

    def __init__(self, game: Game, routes: Routes) -> None:
        self.game, self.routes = game, routes

    def supply(self, kind: str) -> float:
        """How many start on the floor or in a chute, for one alliance, if it can lift them."""
        pieces = self.game.pieces
        if pieces.kinds[kind].mass > HEAVIEST:
            return 0.0
        heights = pieces.positions()[:, 2].tolist()
        at_hand = sum(
            not pieces.free[index] or heights[index] < WITHIN_REACH + pieces.radius(index)
            for index, name in enumerate(pieces.names)
            if name == kind
        )
        return at_hand / 2

    @abstractmethod
    def worth(self) -> float:
        """Roughly the points that a robot could make by it in a match."""

    @abstractmethod
    def places(self, alliance: str) -> Array:
        """The x and y of each place near which it scores."""

    @abstractmethod
    def tables(self, skill: Skill) -> dict[str, Any]:
        """What it adds to the robot's model. Its mechanisms have no motors yet."""

    @abstractmethod
    def tool(self, robot: Robot, motors: Motors, skill: Skill, chance: random.Random) -> Tool: ...
