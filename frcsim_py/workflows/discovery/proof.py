"""Proves a drafted drive, by driving it on an open floor with the team's own code."""

import cmath
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from frcsim_bridge.wire import Mode
from frcsim_py.errors import RobotCodeError
from frcsim_py.session.session import Session
from frcsim_py.workflows.discovery.checking.finding import Finding
from frcsim_py.workflows.discovery.draft import write_draft
from frcsim_py.workflows.discovery.draft_session import draft_session
from frcsim_py.workflows.discovery.layout import Layout
from frcsim_py.workflows.discovery.probe import Inputs, ProbeLaunch, Stick
from frcsim_py.workflows.discovery.survey import Progress, Survey
from frcsim_py.workflows.discovery.tool_files import ToolFile
from frcsim_py.world.geometry import wrap_angle

PUSH = 0.65  # of a stick
RUN_UP, MEASURED, REST = 0.7, 0.4, 0.6  # s. The wheels may slip in the first.
LEAST_MOVE, LEAST_TURN = 0.04, 0.04  # m and rad while it is measured
MOST_SCALE, MOST_ANGLE = 1.3, math.radians(25)
SIGNS = r".*\.(inverted|encoder|start)"
SIZES = "gearing|wheel_diameter"


class Doubt(NamedTuple):
    keys: str  # a pattern for the keys to suspect
    fact: str


class _Motion(NamedTuple):
    move: complex  # m, forwards + i·left, in the robot's frame as it began
    turn: float  # rad


def _motion(before: tuple[float, ...], after: tuple[float, ...]) -> _Motion:
    move = complex(after[0] - before[0], after[1] - before[1]) * cmath.rect(1, -before[2])
    return _Motion(move, wrap_angle(after[2] - before[2]))


def _drive(session: Session, layout: Layout, sticks: dict[Stick, float]) -> list[_Motion]:
    """The true motion, and then the odometry's, if it has one that is being updated."""
    player, poses = session.players[0], []
    pushed = Inputs({stick: PUSH * value for stick, value in sticks.items()})
    player.station.hold(pushed.joysticks(layout.held))
    for seconds in (RUN_UP, MEASURED):
        session.play(Mode.TELEOP, seconds)
        believed = tuple((player.program.odometry or {}).values())[:3]
        poses.append((player.robot.planar_pose(), believed))
    player.station.hold({})
    session.play(Mode.TELEOP, REST)
    pairs = [pair for pair in zip(*poses, strict=True) if all(pair)]
    return [_motion(*pair) for index, pair in enumerate(pairs) if not index or pair[0] != pair[1]]


def _odometry_doubts(true: _Motion, believed: _Motion, way: str) -> Iterator[Doubt]:
    share = believed.move / true.move
    if not 1 / MOST_SCALE < abs(share) < MOST_SCALE:
        yield Doubt(SIZES, f"its odometry counted {abs(share):.2g} times the true distance")
    elif abs(angle := cmath.phase(share)) > MOST_ANGLE:
        yield Doubt(SIGNS, f"{way}, its odometry went {abs(math.degrees(angle)):.0f}° off course")


def _doubts(session: Session, layout: Layout) -> Iterator[Doubt]:
    ahead, *believed = _drive(session, layout, layout.forward)
    if abs(ahead.move) < LEAST_MOVE:
        yield Doubt(f"{SIGNS}|motor", "it hardly moved with the stick forwards")
        return
    if abs(ahead.turn) > MOST_ANGLE:
        yield Doubt(SIGNS, "it spun with the stick forwards")
        return
    for each in believed:
        yield from _odometry_doubts(ahead, each, "with the stick forwards")
    if layout.modules:
        left, *believed = _drive(session, layout, {(port, 0): -1.0 for port, _ in layout.forward})
        if abs(left.move) > LEAST_MOVE:  # some programs have sideways on another stick
            if abs(abs(cmath.phase(left.move / ahead.move)) - math.pi / 2) > MOST_ANGLE:
                yield Doubt(f"{SIGNS}|steer_gearing", "it didn't go sideways with the stick")
            for each in believed:
                yield from _odometry_doubts(left, each, "with the stick to the left")
    if layout.turning is not None:
        # A curvature drive turns only while it moves.
        rolling = {} if layout.modules else {x: y / 2 for x, y in layout.forward.items()}
        turning, *believed = _drive(session, layout, rolling | {layout.turning: -1.0})
        if abs(turning.turn) < LEAST_TURN:
            yield Doubt("position|track_width|wheelbase", "it hardly turned with the stick")
        elif believed and abs(wrap_angle(believed[0].turn - turning.turn)) > max(
            0.1, (MOST_SCALE - 1) * abs(turning.turn)
        ):
            yield Doubt("inverted", "its odometry's heading didn't follow a turn")


def _test_drive(text: str, layout: Layout, launch: ProbeLaunch) -> list[Doubt]:
    """What went wrong when the model in `text` was driven."""
    if not layout.forward:
        return [Doubt("", "no stick drives it")]
    try:
        with draft_session(
            text, launch.project, launch.python, launch.output, launch.errors, "open"
        ) as session:
            session.boot()
            return list(dict.fromkeys(_doubts(session, layout)))
    except RobotCodeError:
        return [Doubt("", "its code crashed")]


def _verdict(doubts: list[Doubt]) -> str:
    return f"In a test drive {', and '.join(doubt.fact for doubt in doubts)}."


def prove(
    found: Survey,
    reasons: list[str],
    tools: list[ToolFile],
    launch: ProbeLaunch,
    progress: Progress,
) -> tuple[list[str], list[Doubt]]:
    """Gives the reasons for `real_robot`, and the doubts that the test drive leaves.

    If the drive fails in the code's simulation but works on its real-robot path, that path is set.
    """
    if found.layout is None:
        return reasons, []
    progress("Taking the drive for a test.")
    doubts = _test_drive(write_draft(found, reasons, tools), found.layout, launch)
    if doubts and found.layout.forward and not found.real_robot:
        progress(f"{_verdict(doubts)} Trying its real-robot path.")
        facts = [doubt.fact for doubt in doubts]
        real = write_draft(replace(found, real_robot=True), facts, tools)
        if not _test_drive(real, found.layout, launch):
            found.real_robot = True
            return facts, []
    return reasons, doubts


def findings(doubts: list[Doubt]) -> list[Finding]:
    cure = "The code may be at fault, or the values marked DOUBTFUL. Compare them with the robot."
    return [Finding("drive.unproven", "drive", f"{_verdict(doubts)} {cure}")] if doubts else []


def marked(text: str, doubts: list[Doubt]) -> str:
    """The model, with the verdict above its drive, and a mark on each value to suspect."""
    if not doubts:
        return text
    lines, table = [], ""
    suspect = re.compile(f"({'|'.join(doubt.keys for doubt in doubts)}) = ")
    for line in text.splitlines():
        table = line if line.startswith("[") else table
        if re.match(r"\[+(drive|gyro)\b", table) and suspect.match(line):
            line = (
                line.replace(" # ", " # DOUBTFUL. ", 1) if " # " in line else f"{line} # DOUBTFUL"
            )
        lines.append(line)
        if line == "[drive]":
            lines += [f"# DOUBTFUL: In a test drive {doubt.fact}." for doubt in doubts]
    return "\n".join(lines) + "\n"
