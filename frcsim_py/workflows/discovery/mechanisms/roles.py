"""Which roller is the intake, the feeder and the flywheel, and which way each does its job.

Names suggest the candidates. What runs with what, and in which order, settles it. A routine is
believed before a named command or a button, since it seldom runs anything backwards for long.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable

from frcsim_bridge.settings import CodeSettings
from frcsim_py.workflows.discovery.dimensions import Value, guess
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.machine import (
    IntakePlan,
    LauncherPlan,
    Machine,
    Part,
    Use,
)
from frcsim_py.workflows.discovery.mechanisms.names import has
from frcsim_py.workflows.discovery.mechanisms.rehearsal import (
    BY_VELOCITY,
    LAUNCHING_SPEED,
    Attempt,
    Frame,
)

Test = Callable[[Frame], object]
LEAST_FRAMES = 4
ALWAYS = 0.93  # of a flywheel's time: what runs for this much is a second flywheel
TRAVELLING = 0.3  # m/s


def is_running(use: Use, frame: Frame) -> bool:
    return frame.motions[use.part.name].direction == use.sign.value


class _Evidence:
    def __init__(self, attempts: list[Attempt], settings: dict[str, CodeSettings]) -> None:
        self.attempts = [
            attempt for attempt in attempts if attempt.kind not in ("idle", "table", "pointing")
        ]
        self.routines = [attempt for attempt in attempts if attempt.kind == "routine"]
        self.settings = settings

    def frames(self, attempts: Iterable[Attempt] | None = None) -> list[Frame]:
        return [
            frame
            for attempt in (self.attempts if attempts is None else attempts)
            for frame in attempt.settled
        ]

    def top_speed(self, part: Part, attempts: Iterable[Attempt] | None = None) -> float:
        motions = (frame.motions[part.name] for frame in self.frames(attempts))
        return max((abs(each.speed) for each in motions if each.direction), default=0.0)

    def sign(self, part: Part, job: str, when: Test | None = None) -> Value:
        """`job` has the words for commands that do it, and `when` picks the frames that may."""
        actions = [
            attempt
            for attempt in self.attempts
            if attempt.kind != "routine" and not has(names.UNDOING, attempt.words)
        ]
        named = [attempt for attempt in actions if has(job, attempt.words)]
        own = self.settings.get(part.device, {}).get("direction", 1.0)
        ways = Counter(
            each.motions[part.name].direction for each in filter(when, self.frames(self.routines))
        )
        is_two_way = min(ways[1], ways[-1]) > max(LEAST_FRAMES, max(ways[1], ways[-1]) / 4)
        for attempts, test in (
            (named if is_two_way else [], when),
            (self.routines, when),
            (named, when),
            (named, None),
            (self.routines, None),
            (actions, when),
            (actions, None),
        ):
            votes = [
                (
                    sum(
                        each.motions[part.name].direction for each in filter(test, attempt.settled)
                    ),
                    attempt,
                )
                for attempt in attempts
            ]
            # One that was left running says nothing of the attempts that follow.
            votes = [
                (vote, attempt)
                for vote, attempt in votes
                if abs(vote) >= LEAST_FRAMES
                and (
                    attempt.kind == "routine"
                    or attempt.frames[0].motions[part.name].direction * vote <= 0
                )
            ]
            signs = {math.copysign(1, vote) for vote, _ in votes}
            if len(signs) == 2 and attempts is actions:
                break
            if total := sum(vote for vote, _ in votes):
                _, attempt = max(votes, key=lambda each: each[0] * total)
                return Value(math.copysign(1, total), f"INFERRED: as {attempt.title} runs it")
        return guess(own, "the code's own forwards")


def _waits_for(part: Part, other: Part, evidence: _Evidence) -> bool:
    """Whether one command or control starts it only once the other has spun up."""
    for attempt in evidence.attempts:
        start = next((each for each in attempt.frames if each.motions[part.name].direction), None)
        if (
            attempt.kind != "routine"
            and start
            and not attempt.frames[0].motions[other.name].direction
        ):
            leader = start.motions[other.name]
            is_later = start.time > attempt.frames[0].time + 0.3 and other is not part
            if is_later and leader.direction and abs(leader.speed) > LAUNCHING_SPEED:
                return True
    return False


def _flywheel(spinners: list[Part], evidence: _Evidence) -> Part | None:
    others = f"{names.FEEDER}|{names.CONVEYOR}"

    def merit(part: Part) -> tuple[float, ...]:
        own, speed = part.naming.own, evidence.top_speed(part)
        is_own = has(names.FLYWHEEL, own) or not has(names.INTAKE, own)
        is_held = any(each.motions[part.name].control in BY_VELOCITY for each in evidence.frames())
        is_plain = is_own and not has(others, own)
        leads = not any(_waits_for(part, other, evidence) for other in named)
        is_named = not own or has(names.FLYWHEEL, own)
        size = len(part.motors)
        return is_plain, speed > 0, has("fly", own), leads, is_held, is_named, size, speed

    named = [part for part in spinners if has(names.FLYWHEEL, part.naming.words)]
    named = named or [part for part in spinners if has(names.TURRET, part.naming.words)]
    return max(named, key=merit, default=None) or _leading_spinner(spinners, evidence)


def _leading_spinner(spinners: list[Part], evidence: _Evidence) -> Part | None:
    """The flywheel, when no name tells: it runs fast by itself until another roller joins in."""
    unnamed = f"{names.INTAKE}|{names.FEEDER}|{names.CONVEYOR}"
    for attempt in evidence.routines + evidence.attempts:
        starts = {
            part.name: next(
                (each.time for each in attempt.frames if each.motions[part.name].direction), 0
            )
            for part in spinners
            if attempt.frames and not attempt.frames[0].motions[part.name].direction
        }
        for part in sorted(spinners, key=evidence.top_speed, reverse=True):
            start = starts.get(part.name)
            if not start or has(unnamed, part.naming.words):
                continue
            for frame in attempt.frames:
                own = frame.motions[part.name]
                is_joined = any(frame.time == other > start + 0.2 for other in starts.values())
                if is_joined and own.direction and abs(own.speed) > LAUNCHING_SPEED:
                    return part
    return None


def _feeder(spinners: list[Part], flywheel: Use, evidence: _Evidence) -> Use | None:
    """Of those that run with the flywheel, the last to start is what lets a piece through."""

    usual_speed = evidence.top_speed(flywheel.part, evidence.routines)

    def is_spun(frame: Frame) -> bool:
        return is_running(flywheel, frame)

    def may_shoot(frame: Frame) -> bool:
        """A roller that both launches and collects runs on the move too, and often slower."""
        is_fast = abs(frame.motions[flywheel.part.name].speed) > usual_speed / 2
        return is_spun(frame) and is_fast and math.hypot(*frame.velocity) < TRAVELLING

    uses = [
        Use(part, evidence.sign(part, names.SHOOTING, may_shoot))
        for part in spinners
        if part is not flywheel.part
    ]
    every = [frame for attempt in evidence.attempts for frame in attempt.frames]
    in_routines = list(filter(is_spun, evidence.frames(evidence.routines)))
    spun = list(filter(is_spun, every))

    def merit(use: Use) -> tuple[bool, ...]:
        own, words = use.part.naming.own, use.part.naming.words
        share = sum(is_running(use, frame) for frame in spun) / max(len(spun), 1)
        is_feeder = has(names.FEEDER, own or words)
        is_twin = share >= ALWAYS and not is_feeder and has(names.FLYWHEEL, words)
        return (
            not is_twin,
            is_feeder or not has(f"{names.INTAKE}|{names.CLIMBER}", words),
            sum(is_running(use, frame) for frame in in_routines) >= LEAST_FRAMES,
            0 < share < ALWAYS,
            is_feeder or has(names.CONVEYOR, words),
            share > 0,
        )

    def rank(use: Use) -> tuple[object, ...]:
        frames = in_routines or spun
        share = sum(is_running(use, frame) for frame in frames) / max(len(frames), 1)
        return *merit(use), has(names.FEEDER, use.part.naming.name), -share

    return max(uses, key=rank, default=None)


def _side(roller: Use, idle: Test, evidence: _Evidence) -> Value:
    """A robot drives its intake into the pieces."""
    ahead = left = 0.0
    frames = [
        frame
        for frame in evidence.frames(evidence.routines)
        if is_running(roller, frame) and idle(frame) and math.hypot(*frame.velocity) > TRAVELLING
    ]
    frames = [frame for frame in frames if frame.pieces]
    seen: set[tuple[int, int]] = set()
    for frame in frames:  # The way back, over the same ground, collects nothing.
        if (cell := (round(frame.pose[0] / 0.3), round(frame.pose[1] / 0.3))) not in seen:
            seen.add(cell)
            bearing = math.atan2(frame.velocity[1], frame.velocity[0]) - frame.pose[2]
            ahead, left = ahead + math.cos(bearing), left + math.sin(bearing)
    if math.hypot(ahead, left) < max(1.5, len(seen) / 4):
        return guess(0.0, "at the front")
    # Few robots collect at a side, and many slide along a row of pieces.
    quarter = round(math.atan2(left / 2, ahead) / (math.pi / 2))
    return Value(quarter * math.pi / 2, "INFERRED: the side that leads while its routine collects")


def _deployed(
    roller: Use, idle: Test, machine: Machine, evidence: _Evidence
) -> tuple[Part, float, float] | None:
    arms = [
        part
        for part in machine.parts
        if part.kind == "arm" and part.stops and has(names.INTAKE, part.naming.words)
    ]
    frames = [
        each
        for each in evidence.frames(evidence.routines)
        if is_running(roller, each) and idle(each)
    ]
    if len(arms) != 1 or len(frames) < LEAST_FRAMES or (stops := arms[0].stops) is None:
        return None
    angles = sorted(frame.motions[arms[0].name].angle for frame in frames)
    usual, (low, high) = angles[len(angles) // 2], stops
    if abs(usual) < (high - low) / 3:
        return None
    return (arms[0], usual / 2, high) if usual > 0 else (arms[0], low, usual / 2)


def _intakes(spinners: list[Part], machine: Machine, evidence: _Evidence) -> list[IntakePlan]:
    launcher = machine.launcher

    def idle(frame: Frame) -> bool:
        return launcher is None or not (
            is_running(launcher.feeder, frame) and is_running(launcher.flywheel, frame)
        )

    def merit(part: Part) -> tuple[int, ...]:
        own, owner = part.naming.own, part.naming.owner
        is_plain = not has(f"{names.FEEDER}|{names.CONVEYOR}", own)
        is_used = evidence.top_speed(part) > 0
        is_roller = has("roll|wheel|spin", part.naming.name)
        is_free = launcher is None or part not in (launcher.feeder.part, launcher.flywheel.part)
        # One that ran for less long may only swing the intake out, on the code's own loop.
        ran = sum(bool(frame.motions[part.name].direction) for frame in evidence.frames())
        return is_used, is_plain, has(names.INTAKE, owner), is_roller, is_free, ran

    named = [part for part in spinners if has(names.INTAKE, part.naming.words)]
    named = named or [  # Those that are started by a command that says so.
        part
        for attempt in evidence.attempts
        if attempt.frames
        and has(names.INTAKE, attempt.words)
        and not has(names.UNDOING, attempt.words)
        for part in spinners
        if attempt.frames[-1].motions[part.name].direction
        not in (0, attempt.frames[0].motions[part.name].direction)
    ]
    if not named:
        return []
    part = max(named, key=merit)
    roller = Use(part, evidence.sign(part, names.INTAKE, idle))
    side, deployed = _side(roller, idle, evidence), _deployed(roller, idle, machine, evidence)
    # No routine throws its pieces away, and no driver does while shooting.
    keeping = evidence.frames(evidence.routines) + [x for x in evidence.frames() if not idle(x)]
    reversed_ = sum(each.motions[part.name].direction == -roller.sign.value for each in keeping)
    return [IntakePlan(roller, side, deployed, ejects=reversed_ < LEAST_FRAMES)]


def find_roles(
    machine: Machine, settings: dict[str, CodeSettings], attempts: list[Attempt]
) -> None:
    evidence = _Evidence(attempts, settings)
    spinners = [part for part in machine.parts if not part.is_joint]
    machine.launcher = None
    if wheel := _flywheel(spinners, evidence):
        flywheel = Use(wheel, evidence.sign(wheel, names.SHOOTING))
        if feeder := _feeder(spinners, flywheel, evidence):
            machine.launcher = LauncherPlan(flywheel, feeder)
    machine.intakes = _intakes(spinners, machine, evidence)
    for part in spinners:
        part.kind = "flywheel" if part is wheel else "roller"
        part.forwards = evidence.sign(part, f"{names.SHOOTING}|{names.INTAKE}")
    uses = [intake.roller for intake in machine.intakes]
    for use in uses + ([machine.launcher.feeder, flywheel] if machine.launcher else []):
        use.part.forwards = use.sign
