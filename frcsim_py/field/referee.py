"""Calling the fouls that a field file declares. The referee only watches the world."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from frcsim_py.field.contestant import Contestant
from frcsim_py.field.field import Field
from frcsim_py.field.format import Period
from frcsim_py.field.fouls import Foul
from frcsim_py.field.frame import other_alliance
from frcsim_py.field.outlines import gap_between
from frcsim_py.field.pieces import Pieces
from frcsim_py.field.rules import Call, Tally
from frcsim_py.field.shots import Shot
from frcsim_py.field.touching import Touches
from frcsim_py.physics.algebra import Vector

NEAR = 2.2  # m between two robots' centres, beyond which even their mechanisms can't touch
HELD = 0.5  # s of being squeezed before a referee sees a pin; the count includes them
STILL = 0.25  # m that a pinned robot may move in that time
Pair = tuple[Contestant, Contestant | None]  # the robot at fault, and the opponent if there is one


class Moment(NamedTuple):
    time: float  # s since the world began
    period: Period | None  # the latest in which the robots were enabled
    is_enabled: bool
    clock: float | None  # s left of the mode, if the match is timed


@dataclass
class Count:
    """A foul that is going on, or a pin that may become one."""

    seconds: float = 0.0  # that it has lasted
    paused: float = 0.0  # s since it last held
    calls: int = 0
    places: tuple[Vector, ...] = ()  # of a pin's two robots, as it began


def _are_within(robot: Contestant, other: Contestant, distance: float) -> bool:
    """Whether their bumpers are less than this far apart, as they are if their centres are."""
    if math.dist(robot.placement()[0], other.placement()[0]) < distance:
        return True
    return gap_between(robot.outline(), other.outline()) < distance


class Referee:
    def __init__(
        self,
        field: Field,
        pieces: Pieces,
        contestants: dict[str, list[Contestant]],
        tallies: dict[str, Tally],
    ) -> None:
        self.field, self.pieces, self.tallies = field, pieces, tallies
        self.contestants, self.fouls = contestants, field.file.foul
        self.given_climbs: set[Contestant] = set()  # the robots that were fouled as they hung
        self._moment = Moment(0.0, None, False, None)
        self._counts: dict[str, dict[Pair, Count]] = {name: {} for name in self.fouls}
        self._shots_seen: dict[Contestant, int] = {}
        self._shots_in_doubt: list[tuple[str, Contestant, Shot]] = []  # fouls, if they go in

    def applies(self, foul: Foul) -> bool:
        """Whether it is the time of the match for this foul."""
        _, period, is_enabled, clock = self._moment
        if period is None or not is_enabled:
            return False
        if foul.last is not None and (period.mode == "auto" or clock is None or clock > foul.last):
            return False
        return not foul.during or period.name in foul.during or period.mode in foul.during

    def _is_in(self, robot: Contestant, areas: list[str]) -> bool:
        return any(self.field.areas[robot.alliance][name].has_part_of(robot) for name in areas)

    def _protects(self, foul: Foul, robot: Contestant, other: Contestant, now: Touches) -> bool:
        """Whether contact between them would be the first robot's foul."""
        solids = foul.opponent_touches
        return (
            not (foul.outside and self._is_in(robot, foul.outside))
            and (not foul.opponent_in or self._is_in(other, foul.opponent_in))
            and (not solids or now.touches_solid(other, solids, other.alliance))
        )

    def must_keep_off(self, robot: Contestant, other: Contestant) -> bool:
        """For the built-in robots: whether touching this opponent now would be a foul."""
        now = Touches(self.field)
        return any(
            foul.type == "contact"
            and self.applies(foul)
            and self._protects(foul, robot, other, now)
            for foul in self.fouls.values()
        )

    def pin_of(self, robot: Contestant) -> tuple[Contestant, float, float] | None:
        """Whom it is counted as pinning, the seconds until a foul, and the distance to go back."""
        for name, counts in self._counts.items():
            foul = self.fouls[name]
            for (pinner, other), count in counts.items():
                if foul.type == "pin" and pinner is robot and other and count.seconds >= HELD:
                    return other, foul.seconds * (count.calls + 1) - count.seconds, foul.distance
        return None

    def update(self, moment: Moment, seconds: float) -> None:
        """`seconds` have passed since the last look."""
        if not self.fouls:
            return
        self._moment, now = moment, Touches(self.field)
        robots = [robot for side in self.contestants.values() for robot in side]
        pairs = self._near_opponents()
        for name, foul in self.fouls.items():
            is_idle = foul.type in ("contact", "pin") and not pairs and not self._counts[name]
            if foul.type == "shot" or is_idle:
                continue
            if not self.applies(foul):
                self._counts[name].clear()
            elif foul.type == "pin":
                self._count_pins(name, robots, pairs, now, seconds)
            else:
                self._count(name, list(self._offences(name, robots, pairs, now)), seconds)
        self._judge_shots(robots)

    def _near_opponents(self) -> list[tuple[Contestant, Contestant]]:
        """The pairs of opponents that are near enough to touch. Each comes both ways round."""
        if not all(self.contestants.values()):
            return []
        places = self.field.world.store.scene.bodies.columns["position"]
        blue, red = (
            [(robot, places[robot.root].tolist()) for robot in side]
            for side in self.contestants.values()
        )
        near = [(a, b) for (a, p), (b, q) in itertools.product(blue, red) if math.dist(p, q) < NEAR]
        return near + [(b, a) for a, b in near]

    def _call(self, name: str, robot: Contestant, points: int) -> None:
        time, period, _, clock = self._moment
        assert period is not None
        if points:
            call = Call(time, period.name, clock, robot.name, name, self.fouls[name].rule, points)
            self.tallies[robot.alliance].fouls.append(call)

    def _offences(
        self,
        name: str,
        robots: list[Contestant],
        pairs: list[tuple[Contestant, Contestant]],
        now: Touches,
    ) -> Iterator[Pair]:
        foul = self.fouls[name]
        if foul.type == "contact":
            for robot, other in pairs:
                if now.are_touching(robot, other) and self._protects(foul, robot, other, now):
                    if foul.awards_climb and now.is_off_the_floor(other):
                        self.given_climbs.add(other)
                    yield robot, other
        elif foul.type == "position":
            for side in (side for side in self.contestants.values() if len(side) > foul.allowed):
                there = [robot for robot in side if not self._is_in(robot, foul.outside)]
                there.sort(key=lambda robot: (robot, None) in self._counts[name])
                yield from ((robot, None) for robot in there[foul.allowed :])
        else:
            for robot in robots:
                if foul.type == "touch":
                    does_it = now.touches_solid(robot, foul.solids, other_alliance(robot.alliance))
                else:
                    kinds = [self.pieces.names[index] for index in robot.held_pieces()]
                    does_it = sum(foul.piece in (None, kind) for kind in kinds) > foul.allowed
                if does_it and not (foul.outside and self._is_in(robot, foul.outside)):
                    yield robot, None

    def _count(self, name: str, offences: list[Pair], seconds: float) -> None:
        foul, counts = self.fouls[name], self._counts[name]
        for pair in offences:
            counts.setdefault(pair, Count())
        for pair, count in list(counts.items()):
            if pair in offences:
                if count.seconds >= count.calls * foul.seconds - 1e-9:
                    self._call(name, pair[0], foul.repeat_points if count.calls else foul.points)
                    count.calls += 1
                count.seconds, count.paused = count.seconds + seconds, 0.0
            else:
                count.paused += seconds
                if count.paused > foul.seconds:
                    del counts[pair]

    def _count_pins(
        self,
        name: str,
        robots: list[Contestant],
        pairs: list[tuple[Contestant, Contestant]],
        now: Touches,
        seconds: float,
    ) -> None:
        """As in the manual, a count runs on after the contact, until the robots are well apart."""
        foul, counts = self.fouls[name], self._counts[name]
        squeezed = [
            (robot, other)
            for robot, other in pairs
            if now.squeezes(robot, other, {each.root for each in robots} - {robot.root})
            and not (foul.outside and self._is_in(robot, foul.outside))
        ]
        for robot, other in squeezed:
            places = (robot.placement()[0], other.placement()[0])
            counts.setdefault((robot, other), Count(places=places))
        pinned = {other for (_, other), count in counts.items() if count.seconds >= HELD}
        for pair, count in list(counts.items()):
            robot, victim = pair
            assert victim is not None
            here = robot.placement()[0], victim.placement()[0]
            moved = list(map(math.dist, here, count.places))
            if count.seconds < HELD:
                holds = pair in squeezed and moved[1] < STILL
                is_over = not holds and count.paused > HELD / 2
            else:
                holds = max(moved) < foul.distance and _are_within(robot, victim, foul.distance)
                is_pinned_itself = robot in pinned and any(robot is each for _, each in squeezed)
                is_over = count.paused > foul.seconds or is_pinned_itself
            count.seconds += seconds * holds
            count.paused = 0.0 if holds else count.paused + seconds
            if is_over:
                del counts[pair]
            elif count.seconds > max(HELD, foul.seconds * (count.calls + 1)):
                self._call(name, robot, foul.repeat_points if count.calls else foul.points)
                count.calls += 1

    def _judge_shots(self, robots: list[Contestant]) -> None:
        """Where the robot was is noted at the launch, and the foul called as the piece goes in."""
        for robot in robots:
            for shot in robot.shots[self._shots_seen.get(robot, 0) :]:
                kind = self.pieces.names[shot.launch.piece]
                self._shots_in_doubt += [
                    (name, robot, shot)
                    for name, foul in self.fouls.items()
                    if foul.type == "shot" and foul.piece in (None, kind) and self.applies(foul)
                    if not self._is_in(robot, foul.outside)
                ]
            self._shots_seen[robot] = len(robot.shots)
        if not self._shots_in_doubt:
            return
        for name, robot, shot in self._shots_in_doubt:
            if shot.entered in ("scored", "inactive"):
                self._call(name, robot, self.fouls[name].points)
        self._shots_in_doubt = [each for each in self._shots_in_doubt if not each[2].is_over]
