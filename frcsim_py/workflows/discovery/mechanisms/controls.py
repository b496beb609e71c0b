"""Tries each named command and each control in turn, in front of the goal."""

import math
from collections.abc import Collection, Iterator
from itertools import product

from frcsim_bridge.wire import Mode
from frcsim_py.session.driver_station import Joystick
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.loose_encoders import Sweeper
from frcsim_py.workflows.discovery.mechanisms.machine import Machine, Part
from frcsim_py.workflows.discovery.mechanisms.rehearsal import (
    BY_POSITION,
    Attempt,
    Motion,
    Rehearsal,
)

SPOT = (2.2, 4.03, 0.0)  # in the alliance's zone, facing the goal
IDLE, COMMAND, PRESS, RELEASE = 1.5, 0.6, 0.2, 0.1  # s
LONG_PRESS = 1.0  # s more, for a control that starts something: a feeder may wait for a flywheel
SPIN_UP, RUN_ON = 1.4, 0.6  # s
MOST_COMMANDS = 16
BUTTONS = (*map(str, range(1, 13)), "axis2", "axis3", "up", "down", "left", "right")
CONTROLS = (
    *(f"{port}:{name}" for port, name in product((1, 0), BUTTONS)),
    *("1:axis1", "1:axis5"),
)
LIBRARY_COMMANDS = (
    *("", "Instant", "Run", "Functional", "StartEnd", "Wrapper", "Conditional", "Repeat"),
    *("Deferred", "Proxy", "Select", "Wait", "WaitUntil", "Print", "Schedule"),
)
PANEL = 2  # the port of a third controller, which few teams have
PANEL_BUTTONS = range(1, 13)


def _state(motion: Motion) -> tuple[int, float]:
    if motion.control in BY_POSITION:
        return 2, float(f"{motion.setpoint:.2g}")
    return (motion.volts > 0.3) - (motion.volts < -0.3), 0.0


def _states(rehearsal: Rehearsal) -> list[tuple[int, float]]:
    return [_state(rehearsal.motion(part)) for part in rehearsal.machine.parts]


def _spinning(rehearsal: Rehearsal) -> set[int]:
    return {at for at, (state, _) in enumerate(_states(rehearsal)) if abs(state) == 1}


def _try(rehearsal: Rehearsal, attempt: Attempt, sweeper: Sweeper, patience: list[float]) -> None:
    """`patience` has the seconds more for which each of the first few flywheels is waited for."""
    session = rehearsal.session
    before, was_spinning = _states(rehearsal), _spinning(rehearsal)
    if math.dist(rehearsal.robot.planar_pose(), SPOT) > 0.2:
        rehearsal.place(SPOT)
    rehearsal.record(attempt, 0.02)  # its first frame shows how things stood before
    rehearsal.begin(attempt)
    rehearsal.record(attempt, COMMAND if attempt.kind == "command" else PRESS)
    if attempt.commands or _states(rehearsal) != before:
        rehearsal.record(attempt, PRESS)
    if _spinning(rehearsal) - was_spinning:
        rehearsal.record(attempt, LONG_PRESS)
        started = [rehearsal.machine.parts[at] for at in _spinning(rehearsal) - was_spinning]
        if any(names.has(names.FLYWHEEL, part.naming.name) for part in started) and patience:
            rehearsal.record(attempt, patience.pop())
    if _states(rehearsal) != before:
        sweeper.sweep(rehearsal)
    has_acted = attempt.commands or _states(rehearsal) != before
    rehearsal.release()
    session.advance(RELEASE if has_acted else 0.02)
    # Something may run on for a moment, such as to clear the feeder.
    session.advance(RUN_ON, lambda: not _spinning(rehearsal) - was_spinning)
    if attempt.kind == "control" and _spinning(rehearsal) - was_spinning:  # it may be a toggle
        rehearsal.begin(attempt)
        session.advance(RELEASE)
        rehearsal.release()
        session.advance(RELEASE)


def try_everything(
    rehearsal: Rehearsal, attempts: list[Attempt], sweeper: Sweeper, called: Collection[str]
) -> None:
    """It adds to `attempts` as it goes and skips what is there, so it can carry on after a crash.

    If routines have `called` some of the named commands, the rest are left out unless they home.
    """
    rehearsal.ask({"list": True})
    rehearsal.session.await_loops(1)
    rehearsal.place(SPOT)
    rehearsal.enable(Mode.TELEOP)
    idle = Attempt("idle", "")
    rehearsal.record(idle, IDLE)
    if not attempts:
        attempts.append(idle)
        sweeper.sweep(rehearsal)
    named = rehearsal.player.reports.get("named_commands", [])
    used = [name for name in named if name in called or names.has(names.HOMING, name)]
    commands = (used if set(named) & set(called) else named)[:MOST_COMMANDS]
    patience = [SPIN_UP] * 3
    tried = {(attempt.kind, attempt.name) for attempt in attempts}
    wanted = [Attempt("control", name) for name in CONTROLS]
    for attempt in wanted + [Attempt("command", name) for name in commands]:
        if (attempt.kind, attempt.name) not in tried:
            attempts.append(attempt)
            _try(rehearsal, attempt, sweeper, patience)
    if ("control", f"{PANEL}:1") not in tried and _has_panel(rehearsal):
        for number in PANEL_BUTTONS:
            attempts.append(Attempt("control", f"{PANEL}:{number}"))
            _try(rehearsal, attempts[-1], sweeper, patience)


def _has_panel(rehearsal: Rehearsal) -> bool:
    before, attempt = _states(rehearsal), Attempt("control", "")
    rehearsal.player.station.hold({PANEL: Joystick(buttons=set(PANEL_BUTTONS))})
    rehearsal.record(attempt, PRESS)
    has_acted = bool(attempt.commands) or _states(rehearsal) != before
    rehearsal.release()
    rehearsal.session.advance(RELEASE)
    return has_acted


def _effect(part: Part, attempt: Attempt) -> Iterator[str]:
    before = attempt.frames[0].motions[part.name]
    motions = [frame.motions[part.name] for frame in attempt.frames[2:]]
    if part.servo:
        if before.speed == 0 and any(abs(each.angle - before.angle) > 0.02 for each in motions):
            yield f"moves {part.name}"
    elif part.is_joint:
        if any(_state(each) != _state(before) and _state(each)[0] for each in motions):
            yield f"moves {part.name}"
    elif motions and (now := _state(motions[-1])[0]) != _state(before)[0]:
        way = "forwards" if now == part.forwards.value else "backwards"
        yield f"runs {part.name} {way}" if now else f"stops {part.name}"


def describe(machine: Machine, attempts: list[Attempt]) -> dict[str, str]:
    """What each control does, in words. Buttons get the numbers that the code has for them."""
    described = {}
    for attempt in attempts:
        if attempt.kind == "control" and attempt.frames:
            effects = ", ".join(each for part in machine.parts for each in _effect(part, attempt))
            # A command that has no name of its own takes that of one of the library's classes.
            named = [
                name
                for name in attempt.commands
                if not name.endswith(("CommandGroup", "RaceGroup", "DeadlineGroup"))
                and name.removesuffix("Command") not in LIBRARY_COMMANDS
            ]
            if text := ": ".join(filter(None, [*named[:1], effects])):
                port, control = attempt.name.split(":")
                number = int(control) - 1 + machine.first_button if control.isdigit() else control
                described[f"{port}:{number}"] = text[:200]
    return dict(sorted(described.items(), key=lambda item: item[0][0]))
