"""What each robot has hit: the field, another robot, or a piece that isn't a ball."""

import math
from typing import NamedTuple

from frcsim_py.session.session import Session

MOST_IMPACTS = 20_000  # in one frame
SAME_HIT = 0.25  # s: further impacts on one thing within this time are the same hit


class Collision(NamedTuple):
    time: float  # s since the warm-up
    robot: str
    other: str  # a solid's name in the field file, "wall", "floor", a robot, or a kind of piece
    speed: float  # m/s of closing, along the contact's normal


class Collisions:
    """Making one starts it.

    Only what the physics treats as an impact counts, so neither a touch below 0.2 m/s nor a wheel.
    """

    def __init__(self, session: Session) -> None:
        self.events: list[Collision] = []
        self._store, self._fixtures = session.world.store, session.game.field.fixtures
        self._store.scene.impacts.reserve(MOST_IMPACTS)
        self._robots = {player.robot.root: player.robot.name for player in session.players}
        self._latest: dict[tuple[str, str], tuple[float, int]] = {}  # a time, and its event
        session.impact_observers.append(self)

    def _owner(self, shape: int) -> tuple[int, str]:
        scene = self._store.scene
        root = scene.bodies[scene.shapes[shape].body].root
        fixture = self._fixtures.get(shape)
        return root, fixture.name if fixture else self._store.body_names[root]

    def __call__(self, session: Session) -> None:
        for impact in self._store.scene.impacts:
            ends = self._owner(impact.shape_a), self._owner(impact.shape_b)
            now = session.since_warm_up(impact.steps_taken * session.world.step_size)
            for (root, _), (_, other) in (ends, ends[::-1]):
                if root in self._robots:
                    self._note(Collision(now, self._robots[root], other, impact.speed))

    def _note(self, hit: Collision) -> None:
        time, index = self._latest.get((hit.robot, hit.other), (-math.inf, 0))
        if hit.time - time > SAME_HIT:
            index = len(self.events)
            self.events.append(hit)
        elif hit.speed > self.events[index].speed:
            self.events[index] = self.events[index]._replace(speed=hit.speed)
        self._latest[hit.robot, hit.other] = (hit.time, index)
