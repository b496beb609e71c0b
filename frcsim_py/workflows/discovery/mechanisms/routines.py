"""Plays a routine, and asks the code how it would shoot from several distances."""

import math
import re
from collections.abc import Collection
from pathlib import Path

from frcsim_bridge.wire import Mode
from frcsim_py.errors import InputError
from frcsim_py.files import read_text
from frcsim_py.physics.algebra import Vector
from frcsim_py.programs.projects import deploy_folder
from frcsim_py.session.chooser import choose_auto, list_choosers
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.flight import Flights
from frcsim_py.workflows.discovery.mechanisms.machine import LauncherPlan, Part
from frcsim_py.workflows.discovery.mechanisms.rehearsal import (
    BY_VELOCITY,
    Attempt,
    Frame,
    Rehearsal,
)
from frcsim_py.workflows.discovery.mechanisms.roles import is_running
from frcsim_py.workflows.discovery.tool_files import LARGEST_FILE

AUTONOMOUS, LANDING, HOMING = 20.0, 2.5, 2.0  # s
ENOUGH_SHOTS = 14  # well over a robot's preloads, so it has collected too
STILL = 110  # frames in which nothing changes, after which a routine is taken to be over
# The distance from the goal in m, and in rad the bearing to it and the robot's heading from that.
SPOTS = ((2.0, 0.0, 0.4), (2.7, 0.6, -0.9), (3.4, -0.6, 2.2), (4.1, 0.8, -2.6))
AIMING = 1.6  # s at each
TURNED = 2.0  # rad of a turret's rotor


def _values(path: Path, key: str) -> list[str]:
    try:
        return re.findall(rf'"{key}":\s*"([^"]*)"', read_text(path, LARGEST_FILE))
    except InputError:
        return []


def read_calls(project: Path) -> dict[str, list[str]]:
    """The named commands and events of each PathPlanner or Choreo routine, with its paths'."""
    deploy = deploy_folder(project)
    paths = {
        path.stem: _values(path, "name")
        for path in (*deploy.glob("choreo/*.traj"), *deploy.glob("pathplanner/paths/*.path"))
    }
    return paths | {
        auto.stem: _values(auto, "name")
        + [call for path in _values(auto, "pathName") for call in paths.get(path, ())]
        for auto in deploy.glob("pathplanner/autos/*.auto")
    }


def promise(name: str, calls: list[str], shooting: Collection[str] = ()) -> int:
    """How likely a routine is to collect and shoot. `shooting` are commands that shoot."""
    may_shoot = names.has(f"{names.SHOOTING}|aim|fly", " ".join(calls))
    return (
        12 * any(call in shooting for call in calls)
        + 4 * may_shoot
        + 3 * names.has(f"{names.SHOOTING}|preload", name)
        + names.has(names.INTAKE, " ".join(calls))
        + names.has("fuel|hub|depot|outpost|neutral|cent|mid|cycle", name)
        - 2 * names.has(names.IDLE, name)
        - 8 * (names.has(names.IDLE, name) and not (may_shoot or set(calls) & set(shooting)))
    )


def list_routines(rehearsal: Rehearsal) -> list[str]:
    """An empty name is whatever the code runs unasked."""
    return [*next(iter(list_choosers(rehearsal.session, rehearsal.player).values()), []), ""]


def shooting_commands(launcher: LauncherPlan | None, attempts: list[Attempt]) -> set[str]:
    actions = _shooting_actions(launcher, attempts) if launcher else []
    return {attempt.name for attempt in actions if attempt.kind == "command"}


def _is_over(attempt: Attempt) -> bool:
    if len(attempt.launches) >= ENOUGH_SHOTS:
        return True
    still = (
        STILL if attempt.launches else 2 * STILL
    )  # It may wait for its partners before it shoots.
    if len(attempt.frames) < still or len(attempt.frames) % 10:
        return False
    last, frames = attempt.frames[-1], attempt.frames[-still::5]
    is_shooting = bool(attempt.launches) and attempt.launches[-1].time > frames[0].time
    return not is_shooting and all(
        math.dist(frame.pose, last.pose) < 0.05
        and all(
            each.direction == last.motions[name].direction for name, each in frame.motions.items()
        )
        for frame in frames
    )


def play_routine(rehearsal: Rehearsal, attempt: Attempt) -> None:
    session = rehearsal.session
    if attempt.name:
        choose_auto(session, rehearsal.player, attempt.name)
    rehearsal.enable(Mode.AUTONOMOUS)
    try:
        rehearsal.record(attempt, AUTONOMOUS, lambda: _is_over(attempt))
        session.set_mode(Mode.DISABLED)
        session.advance(LANDING if attempt.launches or rehearsal.robot.grippers else 0.1)
    finally:
        # A feeder that coasts may pass one more after the robot is disabled.
        shots = sum(launcher.shots for launcher in rehearsal.robot.launchers)
        attempt.launches += attempt.frames[-1:] * (shots - len(attempt.launches))
        attempt.scored = session.game.tallies["blue"].pieces
        attempt.collected = rehearsal.robot.hopper.collected


def _spins(launcher: LauncherPlan, attempt: Attempt) -> bool:
    return attempt.kind in ("command", "control", "idle") and any(
        is_running(launcher.flywheel, frame) for frame in attempt.frames[-1:]
    )


def _shooting_actions(launcher: LauncherPlan, attempts: list[Attempt]) -> list[Attempt]:
    def merit(attempt: Attempt) -> tuple[bool, ...]:
        return (
            not is_running(launcher.flywheel, attempt.frames[0]),
            not names.has(f"{names.UNDOING}|pass|manual|test|{names.INTAKE}", attempt.words),
            names.has("aim|auto|dist|target|hub", attempt.words),
            is_running(launcher.feeder, attempt.frames[-1]),
            attempt.kind == "command",
        )

    return sorted(
        (attempt for attempt in attempts if _spins(launcher, attempt)), key=merit, reverse=True
    )


def _begin_at(rehearsal: Rehearsal, action: Attempt, spot: Vector, flights: Flights) -> None:
    distance, bearing, turn = spot
    x = flights.goal[0] - distance * math.cos(bearing)
    y = flights.goal[1] - distance * math.sin(bearing)
    rehearsal.place((x, y, bearing + turn))
    rehearsal.session.advance(0.1)
    rehearsal.begin(action)


def pointing_frames(turret: Part, attempts: list[Attempt]) -> list[Frame]:
    """The last frame at each of several spots, if the spot made a difference to the turret."""
    for kind in ("table", "pointing"):
        frames = [attempt.frames[-1] for attempt in attempts if attempt.kind == kind]
        angles = [frame.motions[turret.name].angle for frame in frames] or [0.0]
        if max(angles) - min(angles) > TURNED:
            return frames
    return []


def read_pointing(rehearsal: Rehearsal, attempts: list[Attempt], flights: Flights) -> list[Attempt]:
    """Holds what aims the turret at several spots, if shooting doesn't aim it."""
    launcher = rehearsal.machine.launcher
    if launcher is None or (turret := launcher.turret) is None or pointing_frames(turret, attempts):
        return []
    actions = [
        attempt
        for attempt in attempts
        if attempt.kind in ("command", "control") and names.has("aim|track|target", attempt.words)
        if any(frame.motions[turret.name].volts for frame in attempt.frames)
        and not names.has(f"{names.UNDOING}|manual|pass", attempt.words)
    ]
    # A named command comes last, and is never a toggle.
    found = [Attempt("pointing", action.name) for action in actions[-1:] for _ in SPOTS]
    for attempt, spot in zip(found, SPOTS, strict=False):
        _begin_at(rehearsal, actions[-1], spot, flights)
        rehearsal.record(attempt, AIMING)
        rehearsal.release()
    return found


def read_table(rehearsal: Rehearsal, attempts: list[Attempt], flights: Flights) -> list[Attempt]:
    """Holds a control that shoots at each of several spots. Empty if the spot makes no difference.

    This finds a table of distance against speed however the code holds it, and a formula too.
    """
    if (launcher := rehearsal.machine.launcher) is None:
        return []
    rehearsal.enable(Mode.TELEOP)
    rehearsal.session.advance(HOMING * any(part.homes for part in rehearsal.machine.parts))
    for action in _shooting_actions(launcher, attempts)[:2]:
        table: list[Attempt] = []
        for spot in SPOTS:
            _begin_at(rehearsal, action, spot, flights)
            table.append(attempt := Attempt("table", action.name))
            rehearsal.record(attempt, AIMING)
            if is_running(launcher.flywheel, attempt.frames[-1]) and not _is_steady(
                launcher, attempt
            ):
                rehearsal.record(attempt, AIMING)
            rehearsal.release()
            # The first may have been spent spinning up, which only a setpoint doesn't show.
            by_setpoint = (
                attempt.frames[-1].motions[launcher.flywheel.part.name].control in BY_VELOCITY
            )
            if len(table) == 3 - by_setpoint and not _differ(rehearsal, launcher, table[-2:]):
                break
        else:
            return [attempt for attempt in table if _is_steady(launcher, attempt)]
    return []


def _is_steady(launcher: LauncherPlan, attempt: Attempt) -> bool:
    name = launcher.flywheel.part.name
    earlier = max(abs(frame.motions[name].speed) for frame in attempt.frames[-14:-6])
    now = abs(best_frame(launcher, attempt).motions[name].speed)
    return is_running(launcher.flywheel, attempt.frames[-1]) and abs(now - earlier) < 0.04 * now


def _differ(rehearsal: Rehearsal, launcher: LauncherPlan, pair: list[Attempt]) -> bool:
    frames = [best_frame(launcher, attempt) for attempt in pair]
    near, far = (frame.motions[launcher.flywheel.part.name] for frame in frames)
    speeds = (
        (near.setpoint, far.setpoint) if far.control in BY_VELOCITY else (near.speed, far.speed)
    )
    hoods = [part.name for part in rehearsal.machine.parts if part.kind == "hood"]
    is_asked = not math.isclose(near.setpoint, far.setpoint, rel_tol=0.01)
    return (is_asked and not math.isclose(*speeds, rel_tol=0.025)) or any(
        not math.isclose(*(each.motions[name].angle for each in frames), rel_tol=0.05, abs_tol=0.02)
        for name in hoods
    )


def best_frame(launcher: LauncherPlan, attempt: Attempt) -> Frame:
    """The frame near an attempt's end in which the flywheel has most recovered from any shot."""
    name = launcher.flywheel.part.name
    return max(attempt.frames[-6:], key=lambda frame: abs(frame.motions[name].speed))
