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
from frcsim_py.workflows.discovery.mechanisms.rehearsal import BY_VELOCITY, Frame, Rehearsal, Take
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


def shooting_commands(launcher: LauncherPlan | None, takes: list[Take]) -> set[str]:
    actions = _shooting_actions(launcher, takes) if launcher else []
    return {take.name for take in actions if take.kind == "command"}


def _is_over(take: Take) -> bool:
    if len(take.launches) >= ENOUGH_SHOTS:
        return True
    still = STILL if take.launches else 2 * STILL  # It may wait for its partners before it shoots.
    if len(take.frames) < still or len(take.frames) % 10:
        return False
    last, frames = take.frames[-1], take.frames[-still::5]
    is_shooting = bool(take.launches) and take.launches[-1].time > frames[0].time
    return not is_shooting and all(
        math.dist(frame.pose, last.pose) < 0.05
        and all(
            each.direction == last.motions[name].direction for name, each in frame.motions.items()
        )
        for frame in frames
    )


def play_routine(rehearsal: Rehearsal, take: Take) -> None:
    session = rehearsal.session
    if take.name:
        choose_auto(session, rehearsal.player, take.name)
    rehearsal.enable(Mode.AUTONOMOUS)
    try:
        rehearsal.record(take, AUTONOMOUS, lambda: _is_over(take))
        session.set_mode(Mode.DISABLED)
        session.advance(LANDING if take.launches or rehearsal.robot.grips else 0.1)
    finally:
        # A feeder that coasts may pass one more after the robot is disabled.
        shots = sum(barrel.shots for barrel in rehearsal.robot.barrels)
        take.launches += take.frames[-1:] * (shots - len(take.launches))
        take.scored = session.game.tallies["blue"].pieces
        take.collected = rehearsal.robot.hopper.collected


def _spins(launcher: LauncherPlan, take: Take) -> bool:
    return take.kind in ("command", "control", "idle") and any(
        is_running(launcher.flywheel, frame) for frame in take.frames[-1:]
    )


def _shooting_actions(launcher: LauncherPlan, takes: list[Take]) -> list[Take]:
    def merit(take: Take) -> tuple[bool, ...]:
        return (
            not is_running(launcher.flywheel, take.frames[0]),
            not names.has(f"{names.UNDOING}|pass|manual|test|{names.INTAKE}", take.words),
            names.has("aim|auto|dist|target|hub", take.words),
            is_running(launcher.feeder, take.frames[-1]),
            take.kind == "command",
        )

    return sorted((take for take in takes if _spins(launcher, take)), key=merit, reverse=True)


def _begin_at(rehearsal: Rehearsal, action: Take, spot: Vector, flights: Flights) -> None:
    distance, bearing, turn = spot
    x = flights.goal[0] - distance * math.cos(bearing)
    y = flights.goal[1] - distance * math.sin(bearing)
    rehearsal.place((x, y, bearing + turn))
    rehearsal.session.advance(0.1)
    rehearsal.begin(action)


def pointing_frames(turret: Part, takes: list[Take]) -> list[Frame]:
    """From the takes at several spots, if the spot made a difference to the turret."""
    for kind in ("table", "pointing"):
        frames = [take.frames[-1] for take in takes if take.kind == kind]
        angles = [frame.motions[turret.name].angle for frame in frames] or [0.0]
        if max(angles) - min(angles) > TURNED:
            return frames
    return []


def read_pointing(rehearsal: Rehearsal, takes: list[Take], flights: Flights) -> list[Take]:
    """Holds what aims the turret at several spots, if shooting doesn't aim it."""
    launcher = rehearsal.machine.launcher
    if launcher is None or (turret := launcher.turret) is None or pointing_frames(turret, takes):
        return []
    actions = [
        take
        for take in takes
        if take.kind in ("command", "control") and names.has("aim|track|target", take.words)
        if any(frame.motions[turret.name].volts for frame in take.frames)
        and not names.has(f"{names.UNDOING}|manual|pass", take.words)
    ]
    # A named command comes last, and is never a toggle.
    found = [Take("pointing", action.name) for action in actions[-1:] for _ in SPOTS]
    for take, spot in zip(found, SPOTS, strict=False):
        _begin_at(rehearsal, actions[-1], spot, flights)
        rehearsal.record(take, AIMING)
        rehearsal.release()
    return found


def read_table(rehearsal: Rehearsal, takes: list[Take], flights: Flights) -> list[Take]:
    """Holds a control that shoots at each of several spots. Empty if the spot makes no difference.

    This finds a table of distance against speed however the code holds it, and a formula too.
    """
    if (launcher := rehearsal.machine.launcher) is None:
        return []
    rehearsal.enable(Mode.TELEOP)
    rehearsal.session.advance(HOMING * any(part.homes for part in rehearsal.machine.parts))
    for action in _shooting_actions(launcher, takes)[:2]:
        table: list[Take] = []
        for spot in SPOTS:
            _begin_at(rehearsal, action, spot, flights)
            table.append(take := Take("table", action.name))
            rehearsal.record(take, AIMING)
            if is_running(launcher.flywheel, take.frames[-1]) and not _is_steady(launcher, take):
                rehearsal.record(take, AIMING)
            rehearsal.release()
            # The first may have been spent spinning up, which only a setpoint doesn't show.
            by_setpoint = (
                take.frames[-1].motions[launcher.flywheel.part.name].control in BY_VELOCITY
            )
            if len(table) == 3 - by_setpoint and not _differ(rehearsal, launcher, table[-2:]):
                break
        else:
            return [take for take in table if _is_steady(launcher, take)]
    return []


def _is_steady(launcher: LauncherPlan, take: Take) -> bool:
    name = launcher.flywheel.part.name
    earlier = max(abs(frame.motions[name].speed) for frame in take.frames[-14:-6])
    now = abs(best_frame(launcher, take).motions[name].speed)
    return is_running(launcher.flywheel, take.frames[-1]) and abs(now - earlier) < 0.04 * now


def _differ(rehearsal: Rehearsal, launcher: LauncherPlan, pair: list[Take]) -> bool:
    frames = [best_frame(launcher, take) for take in pair]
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


def best_frame(launcher: LauncherPlan, take: Take) -> Frame:
    """Near the end of a take, when the flywheel has most recovered from any shot."""
    name = launcher.flywheel.part.name
    return max(take.frames[-6:], key=lambda frame: abs(frame.motions[name].speed))
