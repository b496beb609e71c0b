"""Choosing the next piece to drive at."""

import math

import numpy as np
from scipy import ndimage

from frcsim_py.field.human_players import HumanPlayer
from frcsim_py.physics.algebra import Vector
from frcsim_py.session.routes import Cells, RoutesFrom
from frcsim_py.session.scorer.driving import Destination
from frcsim_py.session.scorer.skills import Skill
from frcsim_py.session.scorer.tool import WITHIN_REACH, Job
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import wrap_angle

REACH = 0.25  # m beyond the bumper
CLUSTER = 7  # cells along the side of the square in which pieces count as one heap
NEAR = 1.3  # m from a piece, within which the robot lines up on it
LOYALTY = 1.4  # how much better another heap must be for the robot to change its mind
PATIENCE, GIVEN_UP = 4.0, 25.0  # s of trying near a piece, and s for which it is then left alone
TURNING = 0.7  # m of driving that take as long as turning one radian
SETTING_OFF = 1.5  # m that stand for the time that any piece takes


class Collector:
    def __init__(self, job: Job, alliance: str, skill: Skill) -> None:
        game, routes, kinds, pieces = job.game, job.routes, job.kinds, job.game.pieces
        self.game, self.routes, self.skill, self.catches = game, routes, skill, job.catches
        offsets = routes.points[:, None] - job.places(alliance).reshape(-1, 2)
        self.way_back = np.linalg.norm(offsets, axis=2).min(axis=1, initial=20.0)  # by cell
        self._is_wanted = np.array([name in kinds for name in pieces.names], bool)
        self._highest = np.array(
            [WITHIN_REACH + pieces.radius(index) for index in range(len(pieces))]
        )
        self._ignored_until = np.zeros(len(pieces))
        _, nearest = ndimage.distance_transform_edt(
            ~routes.is_clear.reshape(routes.shape), return_indices=True
        )
        self._stands = np.ravel_multi_index(tuple(nearest), routes.shape).ravel()  # by cell
        self._humans = [
            human
            for human in game.humans
            if human.alliance == alliance
            and human.chute.piece in kinds
            and human.chute.release != "never"
        ]
        self._chutes_ignored_until = dict.fromkeys(self._humans, 0.0)
        self.target: Vector | None = None  # where the chosen piece, or chute, is
        self._piece: int | None = None
        self.trying_for, self._held = 0.0, 0

    def _loose_pieces(self, time: float) -> tuple[Cells, Array]:
        """Their numbers and places. One that has scored is left where it is."""
        pieces = self.game.pieces
        places = pieces.positions()
        is_loose = self._is_wanted & pieces.free & (places[:, 2] < self._highest)
        is_loose &= self._ignored_until <= time
        for goal in self.game.goals:
            is_loose[list(goal.credits)] = False
        return np.flatnonzero(is_loose), places[is_loose]

    def _lose_patience(self, time: float, seconds: float, pose: Vector, held: int) -> None:
        is_near = self.target is not None and math.dist(self.target[:2], pose[:2]) < NEAR + 0.3
        self.trying_for = 0.0 if held != self._held else self.trying_for + seconds * is_near
        self._held = held
        if self.target and self.trying_for > PATIENCE:
            offsets = self.game.pieces.positions()[:, :2] - self.target[:2]
            self._ignored_until[np.hypot(*offsets.T) < 0.4] = time + GIVEN_UP
            for human in self._humans:
                if self._piece is None and math.dist(human.opening, self.target[:2]) < 0.1:
                    self._chutes_ignored_until[human] = time + PATIENCE
            self.trying_for = 0.0

    def choose(
        self, time: float, seconds: float, pose: Vector, ways: RoutesFrom, held: int, room: int
    ) -> Destination | None:
        """It goes for the most pieces for the distance. It last chose `seconds` ago."""
        self._lose_patience(time, seconds, pose, held)
        routes = self.routes
        numbers, points = self._loose_pieces(time)
        places = points[:, :2]
        cells = routes.cells_of(places)
        counts = np.bincount(cells, minlength=len(routes.points)).reshape(routes.shape)
        heaps = ndimage.uniform_filter(counts * float(CLUSTER**2), CLUSTER, mode="constant")
        sizes = heaps.ravel()[cells]
        humans = [
            human
            for human in self._humans
            if human.queue.waiting and self._chutes_ignored_until[human] <= time
        ]
        if humans:
            openings = [(*human.opening, human.chute.outlets[0].position[2]) for human in humans]
            points = np.vstack([points, openings])
            places = points[:, :2]
            sizes = np.append(sizes, [len(human.queue.waiting) / 3 + 0.5 for human in humans])
            cells = routes.cells_of(places)
        stands = self._stands[cells]
        offsets = places - pose[:2]
        turns = np.abs((np.arctan2(*offsets.T[::-1]) - pose[2] + math.pi) % math.tau - math.pi)
        costs = ways.costs[stands] + TURNING * turns + SETTING_OFF
        costs += self.way_back[stands] * np.minimum(sizes / room, 1.0) / 2
        worth = np.minimum(sizes, room) ** 0.6 / costs
        worth[len(numbers) :] *= 1 if self.catches else 0.7  # or what it dropped would lie there
        is_in_reach = np.hypot(*(routes.points[stands] - places).T) < routes.half_width + REACH
        is_in_reach[len(numbers) :] = True
        worth *= is_in_reach
        if self.target is not None:
            worth[np.hypot(*(places - self.target[:2]).T) < 0.5] *= LOYALTY
        if not worth.any():
            self.target = None
            return None
        best = int(worth.argmax())
        x, y, z = points[best].tolist()
        self.target = (x, y, z)
        if best < len(numbers):
            self._piece = int(numbers[best])
            return self._to_piece(pose, int(stands[best]), ways)
        self._piece = None
        return self._to_chute(humans[best - len(numbers)])

    def _to_piece(self, pose: Vector, stand: int, ways: RoutesFrom) -> Destination:
        """It stays back from the piece until its intake faces it."""
        assert self.target is not None
        (x, y, _), half_width = self.target, self.routes.half_width
        bearing, distance = math.atan2(y - pose[1], x - pose[0]), math.dist((x, y), pose[:2])
        is_in_sight = distance < NEAR and ways.costs[stand] < 3 * NEAR
        is_facing = abs(wrap_angle(bearing - pose[2])) < 0.5
        back = half_width / 2 if is_facing else min(distance + 0.1, half_width + REACH + 0.15)
        place = (x - back * math.cos(bearing), y - back * math.sin(bearing))
        cell = self.routes.cell_of(pose[:2]) if is_in_sight else stand
        return Destination(cell, place, bearing, self.skill.collecting_speed * is_facing)

    def _to_chute(self, human: HumanPlayer) -> Destination:
        """It faces the chute: against it to catch a piece, or else within the player's reach."""
        routes, (x, y) = self.routes, human.opening
        stand_x, stand_y = routes.points[self._stands[routes.cell_of((x, y))]].tolist()
        x, y, yaw = human.approach or (x, y, math.atan2(y - stand_y, x - stand_x))
        room = 0.05 if self.catches else min(human.chute.reach - routes.half_width - 0.2, 0.6)
        back = routes.half_width + max(room, 0.05)
        place = (x - back * math.cos(yaw), y - back * math.sin(yaw))
        return Destination(int(self._stands[routes.cell_of(place)]), place, yaw)
