"""When a routine lets a piece go, with which roller, and for which goal."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from frcsim_py.field.goals import AllianceGoal
from frcsim_py.robot.robot import Robot
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.machine import Machine, Part
from frcsim_py.workflows.discovery.mechanisms.rehearsal import Attempt, Frame

SLOW = 0.6  # m/s
LEAST_VOLTS = 0.9
BEFORE, AFTER = 4, 4  # frames: a piece leaves about this long after the roller starts


class Moment(NamedTuple):
    attempt: Attempt
    frame: Frame  # as the piece would leave
    roller: Part
    sign: float  # of the volts that push it out
    goals: list[AllianceGoal]  # in reach


def merit(part: Part, kind: str, others: Sequence[str]) -> tuple[bool, ...]:
    """How much a roller's name is that of a gripper of this kind of piece, and not of another."""
    words = part.naming.words
    is_own = names.has(re.escape(kind), words)
    is_others = any(names.has(re.escape(other), words) for other in others)
    return (
        is_own or not is_others,
        names.has(f"{names.GRIPPER}|{names.ELEVATOR}|arm|wrist", words),
        not names.has("funnel|ground|floor|index|feed", words),
        is_own,
    )


def find_moments(
    attempt: Attempt, rollers: Sequence[Part], robot: Robot, piece: int
) -> Iterator[Moment]:
    """Each time that a roller starts, or turns round, while the robot stands at a goal."""
    frames = attempt.frames
    for number in range(BEFORE, len(frames) - AFTER):
        earlier, now, later = (frames[number + step] for step in (-BEFORE, 0, AFTER))
        for part in rollers:
            was, last, volts = (
                each.motions[part.name].volts for each in (earlier, frames[number - 1], now)
            )
            sign = math.copysign(1, volts)
            starts = abs(volts) > LEAST_VOLTS and max(sign * was, sign * last) < abs(volts) / 2
            lasts = sign * frames[number + 2].motions[part.name].volts > LEAST_VOLTS / 2
            is_slow = math.hypot(*later.velocity) < SLOW
            if starts and lasts and is_slow and (goals := robot.goals_in_reach(piece, later.pose)):
                yield Moment(attempt, later, part, sign, goals)


def raised_share(machine: Machine, frame: Frame, attempts: Sequence[Attempt]) -> float | None:
    """How much of the highest that the code ever raises its elevators. None if it has none."""
    lifts = [part for part in machine.parts if part.kind == "elevator"]

    def height(at: Frame) -> float:
        return sum(abs(at.motions[part.name].angle / part.ratio) for part in lifts)

    most = max(height(each) for attempt in attempts for each in attempt.frames)
    return height(frame) / most if most > 0.05 else None


def choose_goal(moment: Moment, share: float | None, words: str) -> tuple[AllianceGoal, str]:
    """It comes with the reason. `words` are the names of the routine and of its commands."""
    x, y, _ = moment.frame.pose
    nearest: dict[str | None, AllianceGoal] = {}
    for goal in sorted(moment.goals, key=lambda each: math.dist(each.middle[:2], (x, y))):
        nearest.setdefault(goal.settings.name, goal)
    levels = sorted(nearest.values(), key=lambda goal: goal.middle[2])
    for text in words.splitlines():
        spelt = f" {' '.join(names.split(text))} ".replace(" level ", " l ").replace(" lvl ", " l ")
        named = [
            each
            for each in levels
            if f" {' '.join(names.split(each.settings.name or '?'))} " in spelt
        ]
        if len(named) == 1:
            return named[0], f'which "{text}" names'
    if share is None:
        return levels[0], "the lowest, since no elevator rose"
    low, high = levels[0].middle[2], levels[-1].middle[2]
    goal = min(levels, key=lambda each: abs(each.middle[2] - low - share * (high - low)))
    return goal, f"since the elevator was at {share:.0%} of its highest"
