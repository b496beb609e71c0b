"""Makes a flywheel settle at the speed that its code asks for, since code waits for that to feed.

A feedforward that was tuned on the real wheel includes its drag. Without that drag the wheel here
runs too fast, by the spare torque over the loop's stiffness.
"""

import statistics

from frcsim_bridge.models.catalog import kind_of
from frcsim_py.workflows.discovery.mechanisms import names
from frcsim_py.workflows.discovery.mechanisms.machine import Machine, Part
from frcsim_py.workflows.discovery.mechanisms.rehearsal import LAUNCHING_SPEED, Attempt, Motion

SETTLING = 10  # frames
TOO_FAST, TOO_SLOW = (0.005, 0.3), (-0.35, -0.06)  # shares of the speed that is asked for
FASTER_MOTOR = "krakenX44FOC"


def _settled(part: Part, attempt: Attempt) -> list[Motion]:
    motions = [frame.motions[part.name] for frame in attempt.frames]
    return [
        now
        for before, now in zip(motions, motions[SETTLING:], strict=False)
        if now.asked_speed > LAUNCHING_SPEED
        and abs(now.asked_speed - before.asked_speed) < 0.01 * now.asked_speed
        and abs(now.speed - before.speed) < 0.01 * now.asked_speed
    ]


def correct_speeds(machine: Machine, attempt: Attempt) -> bool:
    """Changes each of a launcher's wheels that settled off its speed. True if there was one."""
    is_changed = False
    for part in machine.parts:
        is_wheel = part.kind == "flywheel" or names.has(names.FLYWHEEL, part.naming.name)
        if not is_wheel or len(motions := _settled(part, attempt)) < SETTLING:
            continue
        error = statistics.median(abs(each.speed) / each.asked_speed - 1 for each in motions)
        if TOO_FAST[0] < error < TOO_FAST[1] and not part.damping:
            stiffness = len(part.motors) * motions[-1].stiffness * part.gearing.value**2
            part.damping, is_changed = error * stiffness, True
        elif TOO_SLOW[0] < error < TOO_SLOW[1] and kind_of(part.device) == "talonfx":
            part.motor, is_changed = FASTER_MOTOR, is_changed or not part.motor
    return is_changed
