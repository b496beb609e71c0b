"""What puts pieces back in play: goals' exits, human players, and the field staff."""

import math
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from frcsim_py.field.contestant import Contestant
from frcsim_py.field.field import Field
from frcsim_py.field.format import Chute, Outlet, Zone
from frcsim_py.field.frame import Side
from frcsim_py.field.pieces import Pieces
from frcsim_py.field.shots import Shots, Target
from frcsim_py.field.throws import aim, with_error
from frcsim_py.physics.algebra import Vector, norm
from frcsim_py.physics.scene import NONE
from frcsim_py.world.arithmetic import Chance
from frcsim_py.world.checks import Array

DROP_HEIGHT = 0.15  # m: the staff let go of a piece this far above the floor
STOPPED = 0.3  # m/s: a human player feeds a robot that is slower than this


def _waits_for(robot: Contestant, kind: str) -> bool:
    return robot.has_room_for(kind) and math.hypot(*robot.chassis_speeds()[:2]) < STOPPED


def corners(zone: Zone, side: Side) -> tuple[Array, Array]:
    middle, half = np.array(side.point(zone.position)), np.array(zone.size) / 2
    return middle - half, middle + half


class Queue:
    """Pieces that wait out of play, each until its time, and then leave by an outlet."""

    def __init__(
        self,
        name: str,
        pieces: Pieces,
        outlets: Sequence[Outlet],
        side: Side,
        chance: Chance,
    ) -> None:
        self.name = name
        self.pieces = pieces
        self.outlets = outlets
        self.side = side
        self.chance = chance
        self.waiting = deque((0.0, index) for index in pieces.held_by(name))

    def add(self, index: int, due: float) -> None:
        self.pieces.take(index, self.name)
        self.waiting.append((due, index))

    def release_one(self, time: float, towards: Vector | None = None) -> bool:
        """It uses the outlet that is nearest to `towards`, or with none, any."""
        if not self.waiting or self.waiting[0][0] > time:
            return False
        if towards is None:
            outlet = self.chance.choice(self.outlets)
        else:
            outlet = min(
                self.outlets, key=lambda o: math.dist(self.side.point(o.position), towards)
            )
        most = outlet.spread * norm(outlet.velocity)
        x, y, z = (part + self.chance.uniform(-most, most) for part in outlet.velocity)
        place = self.side.point(outlet.position), self.side.direction((x, y, z))
        index, turn = self.waiting[0][1], None
        if any(outlet.rotation):
            turn = self.pieces.turned(self.pieces.names[index], outlet.rotation, self.side)
        if released := self.pieces.release(index, *place, orientation=turn):
            self.waiting.popleft()
        return released


class HumanPlayer:
    def __init__(self, name: str, chute: Chute, side: Side, pieces: Pieces, chance: Chance) -> None:
        self.chute, self.alliance, self.pieces = chute, side.alliance, pieces
        self.queue = Queue(f"{side.alliance} {name}", pieces, chute.outlets, side, chance)
        self.opening = side.point(chute.outlets[0].position)[:2]
        self.refill = None if chute.refill is None else corners(chute.refill, side)
        self._zone = pieces.zones.add_fixed(*self.refill) if self.refill else NONE
        self.approach = chute.approach and side.planar(chute.approach)
        self.ready = 0.0
        self.throws_all = False  # whether the pieces that the chute starts with are thrown too
        self.aimed_for = 0.0  # s spent on the next throw
        self.thrown = 0

    def _nearby(self, robots: Sequence[Contestant]) -> Vector | None:
        """The position of the first of these robots that the chute would open for."""
        chute = self.chute
        for robot in robots:
            place = robot.placement()[0]
            is_near = math.dist(place[:2], self.opening) < chute.reach
            if is_near and (chute.release != "needed" or _waits_for(robot, chute.piece)):
                return place
        return None

    def update(self, time: float, enabled: bool, robots: Sequence[Contestant]) -> None:
        """`robots` are the alliance's own."""
        if self.refill and self.pieces.zones.may_have_piece[self._zone]:
            for index in self.pieces.select(*self.refill):
                self.queue.add(index, time)
        release = self.chute.release
        if not (enabled and time >= self.ready and self.queue.waiting) or release == "never":
            return
        near = self._nearby(robots)
        towards = near if release == "needed" else None
        if (near or release == "always") and self.queue.release_one(time, towards):
            self.ready = time + self.chute.interval

    def throw(
        self, seconds: float, shots: Shots, target_for: Callable[[str, int, Vector], Target | None]
    ) -> None:
        """Call it while the alliance's goals count."""
        throw, queue = self.chute.throw, self.queue
        usual = 0 if self.throws_all else self.chute.count
        if throw is None or len(queue.waiting) <= (usual if throw.keep is None else throw.keep):
            return
        self.aimed_for += seconds
        if self.aimed_for < throw.interval:
            return
        index, start = queue.waiting[0][1], queue.side.point(throw.position)
        if target := target_for(self.alliance, index, start):
            velocity = aim(shots.air_of(index), start, throw.angle, target.middle)
            if self.pieces.release(index, start, with_error(velocity, throw.spread, queue.chance)):
                queue.waiting.popleft()
                self.aimed_for, self.thrown = 0.0, self.thrown + 1


class FieldStaff:
    """They put a piece that left the field back near where it left, wherever there is room."""

    def __init__(self, field: Field, pieces: Pieces, chance: Chance) -> None:
        self.file, self.pieces, self.chance = field.file, pieces, chance
        self.waiting: deque[tuple[float, int, Array]] = deque()
        self._in_play = (0, 0, -np.inf), (*self.file.size, np.inf)
        self._zone = pieces.zones.add_fixed(*self._in_play, inside=False)

    def pick_up(self, index: int, due: float) -> None:
        self.waiting.append((due, index, self.pieces.positions()[index, :2].copy()))
        self.pieces.take(index, "staff")

    def update(self, time: float) -> None:
        if self.pieces.zones.may_have_piece[self._zone] and self.file.boundary == "solids":
            for index in self.pieces.select(*self._in_play, inside=False):
                self.pick_up(index, time + self.file.return_delay)
        if self.waiting and self.waiting[0][0] <= time:
            due, index, exit_point = self.waiting.popleft()
            radius, (length, width) = self.pieces.radius(index), self.file.size
            search = 0.1 + 2 * (time - due)  # m: they look further, the longer it has waited
            near = exit_point + [self.chance.uniform(-search, search) for _ in "xy"]
            x, y = np.clip(near, 2 * radius, (length - 2 * radius, width - 2 * radius)).tolist()
            if not self.pieces.release(index, (x, y, radius + DROP_HEIGHT)):
                self.waiting.appendleft((due, index, exit_point))
