"""Carrying on with a survey after the robot's code crashes, by starting it again."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from frcsim_bridge.events import Details
from frcsim_py.errors import RobotCodeError
from frcsim_py.workflows.discovery.probe import InputHistory, Inputs, Probe, ProbeLaunch, open_probe

KEPT_LINES = 60  # of what the code prints, which is enough for its traceback
MOST_CRASHES = 8  # each costs a boot
PLACE = re.compile(r'\s*File "(?:.*[/\\])?(.+)", line (\d+)')  # in a traceback
JAVA_EXCEPTION = re.compile(r"Unhandled exception[^:]*?:? ([\w.$]+(?:Exception|Error)\b.*)")
JAVA_PLACE = re.compile(r"\tat (?!java\.|edu\.wpi\.|org\.wpilib\.)[^(]+\((.+):(\d+)\)")
EXCEPTION = re.compile(r"[\w.]+(: .*)?$")


class Crash(NamedTuple):
    when: str
    cause: str


def _when(inputs: Inputs | None, first_button: int) -> str:
    """`first_button` is the number that the code gives a controller's first."""
    if inputs is None:
        return "before it is enabled"
    if inputs.autonomous:
        return "in autonomous"
    if inputs.button is not None:
        port, place = inputs.button
        return f"when button {port}:{place - 1 + first_button} is pressed"
    if inputs.sticks:
        held = (f"{port}:{axis}={value:g}" for (port, axis), value in inputs.sticks.items())
        return f"with the sticks at {', '.join(held)}"
    return "in teleop"


def crash_cause(printed: Sequence[str], error: RobotCodeError) -> str:
    """The exception and its line, from the last traceback that the code printed."""
    for index in reversed(range(len(printed))):
        if thrown := JAVA_EXCEPTION.match(printed[index]):
            call = next(filter(None, map(JAVA_PLACE.match, printed[index:])), None)
            return f"{thrown[1]:.200}" + (f" ({call[1]}, line {call[2]})" if call else "")
    places = [(index, found) for index, line in enumerate(printed) if (found := PLACE.match(line))]
    if not places:
        return error.cause
    index, place = places[-1]
    exception = next(filter(EXCEPTION.match, printed[index:]), error.cause)
    return f"{exception:.200} ({place[1]}, line {place[2]})"


class Restarter:
    """Runs jobs on the probe. It starts the code again after a crash."""

    def __init__(self, take_printed: Callable[[], Sequence[str]]) -> None:
        """`take_printed` gives what the code has printed lately."""
        self._take_printed = take_printed
        self._inputs = InputHistory()
        self._count = 0
        self.error: RobotCodeError | None = None  # the latest
        self.crashes: list[Crash] = []  # one for each different cause

    @property
    def can_enable(self) -> bool:
        return Inputs() not in self._inputs.avoided

    def run(
        self,
        job: Callable[[Probe], object],
        launch: ProbeLaunch,
        devices: Details,
        angles: dict[str, float] | None = None,
    ) -> bool:
        """Whether the job finished. After a crash it starts again, without the inputs then held."""
        first_button = 1
        while self._count < MOST_CRASHES:
            try:
                with open_probe(launch, devices, angles, self._inputs) as probe:
                    first_button = probe.station.season.FIRST_BUTTON
                    job(probe)
                return True
            except RobotCodeError as error:
                self.error = error
                cause = crash_cause(self._take_printed(), error)
            self._count += 1
            held = self._inputs.held
            if all(crash.cause != cause for crash in self.crashes):
                self.crashes.append(Crash(_when(held, first_button), cause))
            if held is None:
                break
            self._inputs.avoided.append(held)
        return False
