"""The scorer's program. It sees the field as it truly is, and acts only through its motors."""

import math
import random
from collections.abc import Sequence

from frcsim_bridge.events import RobotEvents
from frcsim_bridge.wire import Commands, DeviceSpec, Readings
from frcsim_py.field.game import Game
from frcsim_py.links.link import Link
from frcsim_py.physics.algebra import Vector
from frcsim_py.robot.robot import Robot
from frcsim_py.session.avoidance import Avoidance
from frcsim_py.session.bots import PERIOD
from frcsim_py.session.scorer.collecting import NEAR, Collector
from frcsim_py.session.scorer.driving import Destination, Driver
from frcsim_py.session.scorer.motors import Motors
from frcsim_py.session.scorer.skills import Skill
from frcsim_py.session.scorer.tool import Job

THINKING_TIME = 0.3  # s between decisions
FLIGHT = 0.6  # s before its goal counts at which it may begin to score
AVERAGE_SPEED = 0.7  # as a share of its top speed
SPARE_TIME = 1.5  # s that it allows for the unexpected
REACTION = 0.15  # s ahead that it steers clear of a moving robot
STUCK_RADIUS = 1.2  # m that a route keeps from a place where it got stuck


def next_turn(game: Game, alliance: str) -> tuple[float, float]:
    """In how many seconds the alliance's goals will begin to count, and in how many stop."""
    left, start = game.time_left(), math.inf
    if left is None or game.period not in game.periods:
        return 0.0, math.inf
    periods = [each for each in game.periods if each.mode == game.mode]
    begins = left - sum(period.seconds for period in periods)
    for period in periods:
        if begins + period.seconds > 0:
            if game.rules.is_active(alliance, period):
                start = min(start, max(begins, 0.0))
            elif start < math.inf:
                return start, begins
        begins += period.seconds
    return (start, left) if left else (0.0, math.inf)


class ScorerLink(Link):
    def __init__(self, job: Job, robot: Robot, skill: Skill) -> None:
        self.game, self.robot, self.skill, self.routes = job.game, robot, skill, job.routes
        chance = random.Random(f"{job.game.seed} {robot.name}")
        self.motors = Motors(robot)
        self.driver = Driver(job.routes, self.motors, skill, chance)
        self.tool = job.tool(robot, self.motors, skill, chance)
        self.collector = Collector(job, robot.alliance, skill)
        self.avoidance = Avoidance(job.game, robot, job.routes)
        self.events: RobotEvents = {"settings": self.motors.settings}
        self.destination: Destination | None = None
        self.is_scoring, self.counts = True, True  # the latter: whether a piece would count now
        self.waits_until = 0.0
        # The scorers take turns to think, so that no one frame has to pay for them all.
        self.next_thought = PERIOD / 1e6 * sum(map(len, job.game.contestants.values()))

    def start(self, devices: Sequence[DeviceSpec], readings: Readings, seed: int) -> None:
        self.readings = readings

    def send(self, readings: Readings) -> None:
        self.readings = readings

    def receive(self) -> Commands:
        now, events, self.events = self.readings.time, self.events, {}
        time, pose = now / 1e6, self.robot.planar_pose()
        is_due = time >= self.next_thought
        self.next_thought += is_due * THINKING_TIME
        if self.readings.mode and self.game.mode:
            if is_due:
                self._think(time, pose)
            self._act(time, pose)
        else:
            self.driver.stop()
        return Commands(now, now + PERIOD, list(self.motors.commands), events)

    def close(self) -> None:
        """There is no process to end."""

    def _wants_to_score(self, held: int, has_source: bool, travel: float) -> bool:
        """`travel` is the seconds that it would take to get there."""
        begins, ends = next_turn(self.game, self.robot.alliance)
        self.counts = begins < FLIGHT
        if held >= self.tool.capacity or not has_source:
            return True
        if begins > travel + (2 if self.is_scoring else 1) * SPARE_TIME:
            return False  # there is time to fill up first
        is_last_chance = travel < ends < travel + self.tool.unloading_time() + SPARE_TIME
        return self.is_scoring or is_last_chance or (begins > 0 and 2 * held > self.tool.capacity)

    def _think(self, time: float, pose: Vector) -> None:
        held, avoidance = len(self.robot.held_pieces()), self.avoidance
        avoidance.look()
        if not held and self.tool.is_busy(time):
            return
        stuck_places = [
            (place, STUCK_RADIUS) for until, place in self.driver.stuck_places if until > time
        ]
        ways = self.routes.search_from(
            pose[:2], avoidance.avoided() + stuck_places, avoidance.extra_costs()
        )
        to_score = self.tool.choose(pose, ways) if held else None
        to_collect, room = None, self.tool.capacity - held
        if room > 0:
            seconds = THINKING_TIME * (not self.is_scoring)
            to_collect = self.collector.choose(time, seconds, pose, ways, held, room)
        was_scoring = self.is_scoring
        if to_score is None:
            self.is_scoring = False
        else:
            distance = len(ways.route_to(to_score.cell)) * self.routes.cell
            travel = distance / AVERAGE_SPEED / self.skill.speed
            self.is_scoring = self._wants_to_score(held, to_collect is not None, travel)
        if self.is_scoring != was_scoring:
            self.collector.trying_for = 0.0
            self.waits_until = time + self.skill.hesitation
        self.destination = to_score if self.is_scoring else to_collect
        self.driver.route = ways.route_to(self.destination.cell) if self.destination else []

    def _act(self, time: float, pose: Vector) -> None:
        destination, target = self.destination, self.collector.target
        if destination and self.is_scoring:
            destination = self.tool.score(time, pose, destination, self.counts)
        else:
            is_near = target is not None and math.dist(target[:2], pose[:2]) < NEAR
            self.tool.collect(target if is_near else None)
        if destination is None or time < self.waits_until:
            destination, self.driver.route = Destination(0, pose[:2], None), []
        self.driver.drive(time, PERIOD / 1e6, pose, destination, self.avoidance.circles(REACTION))
