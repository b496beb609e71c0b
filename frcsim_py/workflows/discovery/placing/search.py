"""The search for a gripper: try the controls, play a routine, fit the gripper, and play it again.

Code says how far its elevator travels, but seldom where the gripper sits on it. So the gripper is
put where the routine's first piece would go into the goal that the robot stands at.
"""

import copy
import math
import re

from frcsim_py.errors import FrcsimError
from frcsim_py.physics.algebra import add, rotate
from frcsim_py.robot.handling.gripper import Gripper, Release
from frcsim_py.robot.robot import Robot
from frcsim_py.session.placements import Placement, aim_from, mounting_for, placements
from frcsim_py.workflows.discovery.dimensions import Value, guess
from frcsim_py.workflows.discovery.mechanisms import controls, names, routines
from frcsim_py.workflows.discovery.mechanisms.gripper_table import ELEVATOR_FOOT
from frcsim_py.workflows.discovery.mechanisms.joints import find_joints
from frcsim_py.workflows.discovery.mechanisms.loose_encoders import connect_by_name
from frcsim_py.workflows.discovery.mechanisms.machine import GripperPlan, Machine, Part, Use
from frcsim_py.workflows.discovery.mechanisms.rehearsal import Attempt, DraftStarter
from frcsim_py.workflows.discovery.mechanisms.search import MOST_PIECE_SENSORS, Search
from frcsim_py.workflows.discovery.placing import moments
from frcsim_py.workflows.discovery.placing.moments import Moment
from frcsim_py.workflows.discovery.survey import Progress, Survey
from frcsim_py.world.geometry import from_euler

MOST_PLAYS = 4  # to find a routine that lets a piece go
MOST_PROOFS = 2
PLACING_SPEED = 1.5  # m/s of the roller's surface, an estimate of what teams settle on
PLACING = "scor|place|drop|eject|releas|deliver|launch|outtak|shoot|spit|trough"
SENSORS = f"beam|piece|banner|photo|prox|has|{names.INTAKE}|{names.GRIPPER}"
FETCHING_FRAMES = 15


class PlacerSearch(Search):
    def __init__(self, found: Survey, starter: DraftStarter, progress: Progress) -> None:
        super().__init__(found, starter, progress)
        self.kind, *self.others = starter.field.kinds_by_goal
        self.sensors: list[str] = []
        self.gauges: list[str] = []
        self.robot: Robot | None = None  # as it was last played
        self.placed: list[Placement] = []

    def connect_piece_sensors(self) -> None:
        for device in self.found.devices:
            words = self.machine.namings[device].words
            is_others = any(names.has(re.escape(other), words) for other in self.others)
            is_own = names.has(re.escape(self.kind), words)
            if not (is_own or (names.has(SENSORS, words) and not is_others)):
                continue
            if device in self.switches and not names.has(f"button|{names.HOMING}", words):
                self.sensors.append(device)
            elif self.measures_distance(device):
                self.gauges.append(device)
        self.switches = [each for each in self.switches if each not in self.sensors]
        self.machine.gripper_devices = {*self.sensors, *self.gauges}

    def _rollers(self) -> list[Part]:
        """The likeliest first."""
        spinners = [part for part in self.machine.parts if not part.is_joint]
        spinners = [part for part in spinners if not names.has(names.CLIMBER, part.naming.words)]
        return sorted(
            spinners, key=lambda part: moments.merit(part, self.kind, self.others), reverse=True
        )

    def infer(self) -> None:
        machine = self.machine
        find_joints(machine, self.settings, self.attempts, self.switches, has_elevators=True)
        connect_by_name(machine, self.loose, self.directions)
        for part in (rollers := self._rollers()):
            part.forwards = guess(self.directions.get(part.device, 1.0), "the code's own forwards")
        if machine.gripper is None or machine.gripper.roller.part.is_joint:
            machine.gripper = None
            for part in rollers[:1]:
                use = Use(part, part.forwards)
                machine.gripper = GripperPlan(
                    use,
                    self.kind,
                    self.sensors[:MOST_PIECE_SENSORS],
                    self.gauges[:MOST_PIECE_SENSORS],
                )
        machine.controls = controls.describe(machine, self.attempts)

    def play(self, name: str, holds_on: bool) -> Attempt:
        """Plays a routine. With `holds_on`, the gripper never lets its piece go."""
        attempt, self.placed = Attempt("routine", name), []
        self.progress(f"Playing {attempt.title}.")
        try:
            with self.starter.open(self.machine) as rehearsal:
                self.robot = rehearsal.robot
                for gripper in self.robot.grippers if holds_on else ():
                    gripper.roller = None
                routines.play_routine(rehearsal, attempt)
                self.placed = placements(rehearsal.session.game, self.robot)
        except FrcsimError as error:
            self.failure = error.cause
        return attempt

    def _promise(self, name: str) -> tuple[float, ...]:
        words = " ".join([name, *self.calls.get(name, ())])
        goals = [" ".join(names.split(goal.name or "?")) for goal in self.starter.field.goal]
        does = names.has(f"{PLACING}|piece|cycle|{re.escape(self.kind)}", words)
        return (
            not names.has(f"{names.IDLE}|leave|move|forward|push|defen", name),
            names.has("|".join(map(re.escape, goals[:1])), words),
            does or names.has("|".join(map(re.escape, goals)), words),
        )

    def _first_moment(self, attempt: Attempt) -> Moment | None:
        if self.robot is None or self.robot.game is None:
            return None
        rollers, piece = self._rollers(), self.robot.game.pieces.names.index(self.kind)
        found = moments.find_moments(attempt, rollers, self.robot, piece)
        return min(found, key=lambda each: rollers.index(each.roller), default=None)

    def find_moment(self) -> Moment | None:
        waiting, has_flipped = sorted(self.routines, key=self._promise, reverse=True), False
        for _ in range(MOST_PLAYS):
            if not waiting or (plan := self.machine.gripper) is None:
                break
            name, ends = waiting.pop(0), [(each.homes, each.kind) for each in self.machine.parts]
            self.attempts.append(attempt := self.play(name, holds_on=True))
            self.infer()
            if moment := self._first_moment(attempt):
                return moment
            if ends != [(each.homes, each.kind) for each in self.machine.parts]:
                waiting.insert(0, name)  # it was waiting for a stop
            elif plan.sensors and not has_flipped:  # it may have taken itself for empty
                has_flipped = plan.inverts_sensors = True
                waiting.insert(0, name)
            else:
                plan.inverts_sensors = False
        return None

    def _passes_through(self, moment: Moment) -> bool:
        """Whether the roller takes pieces by turning the way that it lets them go."""
        name, robot = moment.roller.name, self.robot
        assert robot is not None and robot.game is not None
        piece = robot.game.pieces.names.index(self.kind)
        away = [
            each for each in moment.attempt.frames if not robot.goals_in_reach(piece, each.pose)
        ]
        taking = [
            frame
            for attempt in self.attempts
            if attempt.kind != "routine"
            and names.has(f"{names.INTAKE}|load|station", attempt.words)
            if not names.has(names.UNDOING, attempt.words)
            for frame in attempt.settled
        ]
        for frames in (away, taking):
            votes = sum(frame.motions[name].direction for frame in frames)
            if abs(votes) >= FETCHING_FRAMES:
                return votes * moment.sign > 0
        return False

    def _imagined_release(self, moment: Moment) -> Release:
        """Only its mount's pose and the robot's matter."""
        x, y, yaw = pose = moment.frame.pose
        lifts = [part for part in self.machine.parts if part.kind == "elevator"]
        height = sum(part.coordinate(moment.frame.motions[part.name].angle) for part in lifts)
        turn = from_euler(0, 0, yaw)
        origin = add((x, y, height), rotate(turn, ELEVATOR_FOOT)) if lifts else (x, y, 0.0)
        travel = Gripper.model_fields["travel"].default
        return Release(0, origin, origin, 0.0, travel, (origin, turn), robot=pose)

    def fit(self, moment: Moment) -> None:
        plan, attempt = self.machine.gripper, moment.attempt
        assert plan is not None
        title, through = attempt.title, self._passes_through(moment)
        source = f"INFERRED: as {title} runs it at a goal"
        moment.roller.forwards = sign = Value(moment.sign if through else -moment.sign, source)
        plan.roller, plan.through = Use(moment.roller, sign), through
        soon = (each for each in attempt.frames if 0 <= each.time - moment.frame.time < 0.2)
        rotor = max(abs(each.motions[moment.roller.name].speed) for each in soon)
        plan.radius = min(PLACING_SPEED * moment.roller.gearing.value / max(rotor, 1.0), 0.05)
        share = moments.raised_share(self.machine, moment.frame, self.attempts)
        words = [attempt.name, *self.calls.get(attempt.name, ()), *attempt.commands]
        self.goal, why = moments.choose_goal(moment, share, "\n".join(words))
        plan.axis = "x" if self.goal.settings.type == "peg" else "y"
        plan.source = f'INFERRED: where {title} would place in "{self.goal.settings.name}", {why}'
        self._aim(self._imagined_release(moment))

    def _aim(self, release: Release) -> None:
        plan = self.machine.gripper
        assert plan is not None
        plan.position, plan.rotation = mounting_for(release, aim_from(self.goal, release))

    def prove(self, routine: Attempt) -> None:
        """If the piece misses, it fits the gripper again by where that was really let go."""
        results: list[tuple[int, int, Machine]] = []
        for _ in range(MOST_PROOFS):
            scored = self.play(routine.name, holds_on=False).scored
            results.append((scored, len(self.placed), copy.deepcopy(self.machine)))
            place = self.goal.middle[:2]
            near = [each for each in self.placed if math.dist(each.release.robot[:2], place) < 1.2]
            if not near or near[0].goal:
                break
            self._aim(near[0].release)
        scored, released, self.machine = max(results, key=lambda result: result[0])
        self.machine.routine = routine.name
        self.machine.is_proven = scored > 0
        self.machine.proof = (
            f"With this model, {routine.title} let go of {released} and scored {scored}."
        )


def find_placer(found: Survey, starter: DraftStarter, progress: Progress) -> Machine:
    search = PlacerSearch(found, starter, progress)
    if not search.find_roles():
        return search.machine
    if moment := search.find_moment():
        search.fit(moment)
        search.prove(moment.attempt)
        return search.machine
    tried = dict.fromkeys(attempt.title for attempt in search.attempts if attempt.kind == "routine")
    cause = f"No roller started at a goal in {', '.join(tried)}, so the gripper is a guess."
    if search.machine.gripper is None:
        cause = "No roller was found for a gripper, so it can't place."
    else:
        search.machine.gripper.inverts_sensors = False
    search.machine.proof = cause + f" The code stopped: {search.failure}" * bool(search.failure)
    return search.machine
