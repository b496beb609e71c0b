"""One robot's figures for a match: its shots, cycles, collisions and brownouts."""

import itertools
from typing import Any

from frcsim_py.session.collisions import Collisions
from frcsim_py.session.explanation.scoring import explain
from frcsim_py.session.placements import placements
from frcsim_py.session.player import Player
from frcsim_py.session.session import Session
from frcsim_py.session.summary import score_of

VOLLEY_GAP = 2.0  # s without a shot, after which the next one can begin a cycle
HARD_HIT = 1.0  # m/s


class MatchStats:
    """Making one starts it. A cycle runs from one volley's first shot to the next's.

    A piece that a gripper lets go counts as a shot, and as a volley of its own.
    """

    def __init__(self, session: Session, player: Player) -> None:
        self.session, self.player, self.robot = session, player, player.robot
        self._earlier = self._seen = len(self.robot.shots)
        self._began = session.game.time
        self.volleys: list[float] = []  # when each began
        self._last_shot, self._collected_by_then = -VOLLEY_GAP, -1
        session.observers.append(self)

    def __call__(self, session: Session) -> None:
        if len(self.robot.shots) == self._seen:
            return
        self._seen, time, hopper = len(self.robot.shots), session.time, self.robot.hopper
        if time - self._last_shot >= VOLLEY_GAP and hopper.collected > self._collected_by_then:
            self.volleys.append(time)
        self._last_shot, self._collected_by_then = time, hopper.collected

    def report(self, collisions: Collisions) -> dict[str, Any]:
        alliance, shots = self.player.station.alliance, self.robot.shots[self._earlier :]
        hits = [hit for hit in collisions.events if hit.robot == self.robot.name]
        placed = placements(self.session.game, self.robot)
        placed = [each for each in placed if each.release.time > self._began]
        offset = self.session.time - self.session.game.time
        starts = sorted(self.volleys + [each.release.time + offset for each in placed])
        return {
            "alliance": alliance,
            "score": score_of(self.session),
            "partners": len(self.session.game.contestants[alliance]) - 1,
            "shots": len(shots) + len(placed),
            "hits": sum(shot.entered in ("scored", "inactive") for shot in shots)
            + sum(each.goal is not None for each in placed),
            "cycles": [round(end - start, 2) for start, end in itertools.pairwise(starts)],
            "collisions": sum(hit.speed >= HARD_HIT for hit in hits),
            "brownouts": self.robot.battery.brownouts,
            "explanation": [str(finding) for finding in explain(self.player, shots, placed)],
        }
