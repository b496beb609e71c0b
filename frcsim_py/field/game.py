"""A match on a field: its clock, its goals and its score."""

import contextlib
import copy
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from frcsim_py.errors import InputError, suggest
from frcsim_py.field.bonuses import Achievement
from frcsim_py.field.clashes import find_clashes
from frcsim_py.field.climbing import levels_reached, parkings_reached
from frcsim_py.field.contestant import Contestant
from frcsim_py.field.field import Field
from frcsim_py.field.forecast import Forecast
from frcsim_py.field.format import Level, Parking, Period
from frcsim_py.field.frame import ALLIANCES, other_alliance
from frcsim_py.field.goals import AllianceGoal, GoalFinder
from frcsim_py.field.human_players import FieldStaff, HumanPlayer
from frcsim_py.field.loading import BUILT_IN
from frcsim_py.field.pieces import Pieces
from frcsim_py.field.referee import Moment, Referee
from frcsim_py.field.rules import Rules, Tally
from frcsim_py.field.seasons import RULES
from frcsim_py.field.shots import Shots, Target
from frcsim_py.physics.algebra import Vector
from frcsim_py.physics.scene import WHEEL
from frcsim_py.world.arithmetic import Chance, total

UPDATE_PERIOD = 0.02  # s between looks at the pieces, however often the robots' loops run
DRIVING = 0.1  # m/s


Arrival = tuple[AllianceGoal, int, Period]  # a goal, a piece, and the period that it counts for


class Game:
    def __init__(self, field: Field, seed: int = 0) -> None:
        self.field, self.pieces, self.seed = field, Pieces(field), seed
        self.clashes = [] if field.path in BUILT_IN.values() else find_clashes(field, self.pieces)
        field.world.warnings += map(str, self.clashes)
        file, chance = field.file, Chance(seed)
        if file.rules is not None and file.rules.lower() not in RULES:
            place, cause = f"{field.path}: rules", f'"{file.rules}" is unknown.'
            raise InputError("value.unknown", place, cause, suggest(file.rules, RULES))
        self.tallies = {alliance: Tally() for alliance in ALLIANCES}
        self.rules = RULES.get((file.rules or "").lower(), Rules)(self.tallies, chance)
        self.rules.bonuses = file.bonus
        sides = field.sides.values()
        self.goals = [
            AllianceGoal(number, table, side, self.pieces, chance)
            for number, table in enumerate(file.goal, 1)
            for side in sides
        ]
        self._goal_finder = GoalFinder(self.goals)
        self._goal_zone = self.pieces.zones.add_fixed(*self._goal_finder.around)
        self.humans = [
            HumanPlayer(name, chute, side, self.pieces, chance)
            for name, chute in file.chute.items()
            for side in sides
        ]
        self.staff = FieldStaff(field, self.pieces, chance)
        self.shots = Shots(self.pieces)
        self.contestants: dict[str, list[Contestant]] = {alliance: [] for alliance in ALLIANCES}
        self.referee = Referee(field, self.pieces, self.contestants, self.tallies)
        self.periods = file.period  # with none, as in free practice, the goals always count
        self.time = 0.0  # since the world began
        self.mode: str | None = None  # "auto" or "teleop" while the robots are enabled
        self.period: Period | None = None  # the latest in which they were
        self._mode_began = self._last_update = 0.0
        self._unjudged = 0.0  # s that `move_pieces` has played, and `judge` has yet to see
        self._period_ends = -math.inf  # until when `period` needn't be looked up again
        self._has_play = bool(file.level or file.parking or file.foul or len(self.pieces))
        self._has_driven: set[int] = set()  # robots' roots
        self._mode_length = 0.0
        self._spent: dict[str | None, float] = {}  # in each mode, which carries on after a pause
        self._last_enabled = -np.inf
        self._last_active: dict[str, tuple[float, Period]] = {}

    def make_room_for_robots(self) -> None:
        """The staff move any piece that a robot has been put down on."""
        scene = self.field.world.store.scene
        roots = {robot.root for robots in self.contestants.values() for robot in robots}
        for shape in scene.shapes:
            if scene.bodies[shape.body].root in roots and shape.kind != WHEEL:
                self.field.world.store.placed(shape.body)
                for index in self.pieces.overlapping(shape):
                    self.staff.pick_up(index, self.time)

    def time_left(self) -> float | None:
        """What the match clock shows, if the field times this mode."""
        if not self._mode_length:
            return None
        return max(0.0, round(self._mode_length - (self.time - self._mode_began), 6))

    def schedule(self) -> list[tuple[str | None, float]]:
        """A whole match: each stretch's mode and seconds, to the end of the grace."""
        periods = self.field.file.period
        modes = [(None if each.mode == "pause" else each.mode, each.seconds) for each in periods]
        return [*modes, (None, self.field.file.grace)] if periods else []

    def set_mode(self, mode: str | None) -> None:
        if mode == "teleop" and (self.period is None or self.period.mode != "teleop"):
            with self._counting_early(arrivals := self.arrivals()):
                self.rules.begin_teleop()
            for goal, index, period in arrivals:
                goal.late[index] = (period, self.time + self._grace_left(goal))
        if mode != self.mode:
            self._spent[self.mode] = self.time - self._mode_began
            self.mode, self._mode_began = mode, self.time - self._spent.get(mode, 0.0)
            self._mode_length = total(each.seconds for each in self.periods if each.mode == mode)
        self._period_ends = -math.inf
        self._update_period()

    def _find_period(self) -> None:
        """A mode that is run for longer than the match has it stays in its last period."""
        periods = [period for period in self.periods if period.mode == self.mode]
        left = self.time - self._mode_began + 1e-9
        while len(periods) > 1 and left >= periods[0].seconds:
            left -= periods.pop(0).seconds
        if not periods and (self.period is None or self.period.mode != self.mode):
            periods = [Period.model_validate({"name": self.mode, "mode": self.mode, "seconds": 1})]
        self.period = periods[0] if periods else self.period
        remaining = periods[0].seconds - left if len(periods) > 1 else math.inf
        self._period_ends = self.time + remaining - UPDATE_PERIOD

    def _update_period(self) -> None:
        if self.mode is None:
            return
        if self.time >= self._period_ends:
            self._find_period()
        period, self._last_enabled = self.period, self.time
        assert period is not None
        for alliance in ALLIANCES:
            if self.rules.is_active(alliance, period):
                self._last_active[alliance] = (self.time, period)

    def target_for(self, alliance: str, piece: int, place: Vector) -> Target | None:
        """The alliance's nearest goal that takes this piece."""
        kind = self.pieces.names[piece]
        targets = [s.target for s in self.goals if s.alliance == alliance and s.takes(kind)]
        return min(targets, key=lambda target: math.dist(target.middle, place), default=None)

    def goal_of(self, piece: int, start: float, end: float) -> AllianceGoal | None:
        """The goal that a piece went through between these times, or with no end, now lies in."""
        for goal in self.goals:
            passed = any(start <= time < end for time, each in goal.swallowed if each == piece)
            if passed or (end == math.inf and piece in goal.credits):
                return goal
        return None

    def is_active(self, alliance: str) -> bool:
        return self.mode is not None and self._last_active.get(alliance, (None,))[0] == self.time

    def update(self, time: float) -> None:
        """Call it after the world has been stepped to this time."""
        self.move_pieces(time)
        self.judge()

    def move_pieces(self, time: float) -> None:
        """The part of `update` that changes the world: goals, people and robots handle pieces."""
        self.time = time
        seconds = time - self._last_update
        if not self._has_play:
            return
        self._update_period()
        if seconds < UPDATE_PERIOD - 1e-9:
            return
        self._last_update, self._unjudged = time, seconds
        self.shots.update(time)
        zones = self.pieces.zones
        zones.survey()
        may_score = zones.may_have_piece[self._goal_zone]
        contents = self._goal_finder.contents(self.pieces) if may_score else {}
        for goal in self.goals:
            if goal in contents or goal.credits or goal.queue.waiting:
                self._score(goal, contents.get(goal, []))
        for human in self.humans:
            human.update(time, self.mode is not None, self.contestants[human.alliance])
            if self.mode == "teleop" and self.is_active(human.alliance):
                human.throw(seconds, self.shots, self.target_for)
        self.staff.update(time)
        for robots in self.contestants.values():
            for robot in robots:
                robot.handle_pieces(seconds)

    def judge(self) -> None:
        """The part of `update` that only looks: climbs, parking and fouls."""
        seconds, self._unjudged = self._unjudged, 0.0
        if seconds:
            for alliance in ALLIANCES:
                self._judge_robots(alliance)
            moment = Moment(self.time, self.period, bool(self.mode), self.time_left())
            self.referee.update(moment, seconds)

    def _credit(self, goal: AllianceGoal, period: Period, sign: int) -> None:
        tally, points = self.tallies[goal.alliance], goal.points(period)
        tally.scored[Achievement(goal.settings.name, period.mode, points)] += sign
        tally.pieces += sign
        tally.points[period.name] += sign * points
        tally.auto_points += sign * points if period.mode == "auto" else 0

    def _grace_left(self, goal: AllianceGoal) -> float:
        """For how many more seconds the goal would count if the robots stopped now."""
        last_time, _ = self._last_active.get(goal.alliance, (-np.inf, None))
        return last_time + self.field.file.grace + 1e-9 - self.time

    def arrivals(self) -> list[Arrival]:
        """The pieces that will still score if autonomous, or a whole match, ends now."""
        has_ended = self.period is not None and (
            self.period.mode == "auto" or self.time_left() == 0
        )
        graces = {goal: self._grace_left(goal) for goal in self.goals}
        if not has_ended or (longest := max(graces.values(), default=0)) < UPDATE_PERIOD:
            return []
        forecast, names = Forecast(self.pieces), self.pieces.names
        arrived: dict[AllianceGoal, set[int]] = {goal: set() for goal in self.goals}
        for seconds in forecast.looks(UPDATE_PERIOD, longest):
            contents = self._goal_finder.contents(forecast)
            for goal in (goal for goal in self.goals if seconds <= graces[goal]):
                inside = [each for each in contents.get(goal, ()) if goal.takes(names[each])]
                if goal.settings.swallows:
                    arrived[goal].update(inside)
                    for index in inside:
                        forecast.take(index)
                else:
                    arrived[goal] = set(inside) - goal.credits.keys()
        return [
            (goal, index, self._last_active[goal.alliance][1])
            for goal, indices in arrived.items()
            for number, index in enumerate(sorted(indices))
            if number < goal.room
        ]

    @contextlib.contextmanager
    def _counting_early(self, arrivals: list[Arrival]) -> Iterator[None]:
        """Within it, the tallies include these pieces."""
        before = dict(self.tallies)
        self.tallies.update(copy.deepcopy(before))
        for goal, _, period in arrivals:
            self._credit(goal, period, 1)
        try:
            yield
        finally:
            self.tallies.update(before)

    def _score(self, goal: AllianceGoal, inside: list[int]) -> None:
        settings, counts = goal.settings, self._grace_left(goal) >= 0
        inside = [index for index in inside if self.pieces.free[index]]
        for index in inside:
            self.shots.enter(index, goal.alliance, counts and goal.takes(self.pieces.names[index]))
        if counts:
            for index in sorted(goal.credits.keys() - inside):
                period, _ = goal.credits.pop(index)
                self._credit(goal, period, -1)
                is_over = self._last_active[goal.alliance][1].mode != "auto"
                if settings.restores_auto and period.mode == "auto" and is_over:
                    goal.lost.append(period)
            for index in inside:
                is_new = index not in goal.credits and not goal.is_full
                if is_new and goal.takes(self.pieces.names[index]):
                    self._credit(goal, period := self._period_for(goal, index), 1)
                    if settings.swallows:
                        goal.swallowed.append((self.time, index))
                    else:
                        goal.credits[index] = (period, goal.points(period))
        if settings.swallows:
            self._pass_on(goal, inside)

    def _pass_on(self, goal: AllianceGoal, inside: list[int]) -> None:
        settings, due = goal.settings, self.time + goal.settings.delay
        if settings.exits:
            for index in inside:
                goal.queue.add(index, due)
            goal.queue.release_one(self.time)
            return
        name = f"{other_alliance(goal.alliance)} {settings.passes_to}"
        for index in inside:
            if goal.takes(self.pieces.names[index]):
                next(each for each in self.humans if each.queue.name == name).queue.add(index, due)

    def _period_for(self, goal: AllianceGoal, index: int) -> Period:
        """The one that a piece counts for, as it arrives."""
        period, until = goal.late.pop(index, (None, -np.inf))
        if goal.lost:
            return goal.lost.pop()
        return (
            self._last_active[goal.alliance][1] if period is None or self.time > until else period
        )

    def _judge_robots(self, alliance: str) -> None:
        """Autonomous is judged as it ends, and teleop once the grace is over."""
        file, period, tally = self.field.file, self.period, self.tallies[alliance]
        tally.robots = len(self.contestants[alliance])
        if not (file.level or file.parking) or period is None:
            return
        if self.time - self._last_enabled > (file.grace if period.mode == "teleop" else 0) + 1e-9:
            return
        climbs, parkings = tally.climbs[period.mode], tally.parkings[period.mode] = [], []
        tally.robot_results[period.mode] = results = []
        for robot in self.contestants[alliance]:
            is_given = robot in self.referee.given_climbs
            if file.parking and math.hypot(*robot.chassis_speeds()[:2]) > DRIVING:
                self._has_driven.add(robot.root)
            reached: list[Level | Parking] = [
                *(file.level if is_given else levels_reached(self.field, robot, alliance)),
                *parkings_reached(self.field, robot, period.mode, robot.root in self._has_driven),
            ]
            if not reached:
                climbs.append(0)
                parkings.append(0)
                continue
            worth = [each.auto_points if period.mode == "auto" else each.points for each in reached]
            points = max(worth, default=0)
            best = reached[worth.index(points)] if points else None
            climbs.append(points * isinstance(best, Level))
            parkings.append(points * isinstance(best, Parking))
            if best is not None:
                results.append(Achievement(best.name, period.mode, points))

    def take_preload(self, alliance: str, wanted: Callable[[str], bool]) -> int | None:
        """A piece for a robot to start with, of a kind that it wants."""
        pieces = self.pieces
        for index in pieces.spares:
            if wanted(pieces.names[index]):
                pieces.spares.remove(index)
                return index
        queues = [
            human.queue.waiting
            for human in self.humans
            if human.alliance == alliance and human.chute.preloads and wanted(human.chute.piece)
        ]
        return fullest.pop()[1] if (fullest := max(queues, key=len, default=None)) else None

    def score(self) -> dict[str, dict[str, Any]]:
        """The result if play stops now, with the pieces that will arrive within the grace."""
        with self._counting_early(self.arrivals()):
            return {
                alliance: {
                    "total": self.rules.total(alliance),
                    "pieces": tally.pieces,
                    "by_period": dict(tally.points),
                    "climb": self.rules.climb_points(alliance),
                    "foul_points": self.rules.foul_points(alliance),
                    "fouls": [call._asdict() for call in tally.fouls],
                    "parking": self.rules.parking_points(alliance),
                    "goals": tally.by_goal(),
                    "bonuses": [bonus.name for bonus in self.rules.earned(alliance)],
                    "ranking_points": self.rules.ranking_points(alliance),
                }
                for alliance, tally in self.tallies.items()
            }
