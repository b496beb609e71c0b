"""One trial, from a job to its result. Both are JSON."""

import base64
import math
import re
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from frcsim_py.errors import FrcsimError, RobotCodeError, SimulationError
from frcsim_py.programs.process import CODE_FAILED, Printer
from frcsim_py.session import faults, recording, variation
from frcsim_py.session.affinity import arrange_cores
from frcsim_py.session.session import Input, Session
from frcsim_py.session.settings import Settings
from frcsim_py.session.setup import launch_session
from frcsim_py.workflows.testing.match import Match
from frcsim_py.workflows.testing.outputs import KEPT_LINES
from frcsim_py.workflows.trials import wording
from frcsim_py.workflows.trials.loaded import LoadList, simulator_digest

SETTINGS = TypeAdapter(Settings)
WATCHDOG = re.compile(r"\[robot\.stuck\]|Timeout \(\d+:\d\d:[\d.]+\)!")  # ours, or faulthandler's
STUCK = "[robot.stuck] The code was stuck, or the computer was too busy to run it."
PATH_PERIOD = 100_000  # µs
OHMS_PER_VOLT_LOST = 0.02  # an estimate: a battery's resistance rises as it runs down
YAW_NOISE = math.radians(0.05)  # for each 1% of noise in speeds; an estimate


def _inputs(values: dict[str, float], session: Session) -> Iterator[Input]:
    battery, seed = session.players[0].robot.model.battery, session.seed
    forward, left, turn = (values.get(name, 0.0) for name in ("forward", "sideways", "heading"))
    if layout := values.get("layout"):
        yield variation.ScatterPieces(layout, seed)
    if forward or left or turn:
        yield variation.Misplace(0, forward, left, math.radians(turn))
    if friction := values.get("friction"):
        yield variation.ScaleFriction(0, 1 + friction / 100)
    if mass := values.get("mass"):
        yield variation.ScaleMass(0, 1 + mass / 100)
    if lost := values.get("battery"):
        resistance = battery.resistance + OHMS_PER_VOLT_LOST * lost
        yield faults.SetBattery(0, battery.voltage - lost, resistance)
    if noise := values.get("noise"):
        yield faults.AddNoise(0, noise / 100, noise * YAW_NOISE, seed)
    if drift := values.get("drift"):
        yield faults.DriftGyro(0, math.radians(drift))


class Motion:
    """How far the robot has been from where it began. Being put in its place doesn't count."""

    def __init__(self, session: Session) -> None:
        self._body = session.players[0].robot.chassis.row("bodies")
        self._clock, self._x, self._y = session.clock, 0.0, 0.0
        self._heading = self._body.turned[2]
        self.distance = self.turn = 0.0  # m and rad
        session.late_observers.append(self._observe)

    def _observe(self, session: Session) -> None:
        seconds, self._clock = (session.clock - self._clock) / 1e6, session.clock
        vx, vy, _ = self._body.velocity
        self._x, self._y = self._x + vx * seconds, self._y + vy * seconds
        self.distance = max(self.distance, math.hypot(self._x, self._y))
        self.turn = max(self.turn, abs(self._body.turned[2] - self._heading))


def _incidents(match: Match) -> dict[str, Any]:
    robot = match.robot
    return {
        "tipped": robot.tipped,
        "brownouts": robot.brownouts,
        "lowest_voltage": robot.lowest_voltage,
        "collisions": [
            {"time": hit.time, "other": hit.other, "speed": round(hit.speed, 3)}
            for hit in robot.collisions
        ],
        "fouls": match.fouls,
        "warnings": match.warnings + match.explanation,
    }


def _play(match: Match, job: dict[str, Any], result: dict[str, Any]) -> None:
    """It fills in the result as it goes, so that a failure keeps the path so far."""
    session = match.session
    for change in _inputs(job["variation"], session):
        session.apply(change)
    session.boot()
    if job["auto"] is not None:
        match.choose_auto(job["auto"])
    session.wait_disabled()  # before the path is traced
    arrange_cores(session)
    robot, path, motion = match.robot, result["path"], Motion(session)

    def trace(session: Session) -> None:
        """It begins a period late, since autonomous may first put the robot in its place."""
        if session.clock - session.start >= (len(path) + 1) * PATH_PERIOD:
            pose = robot.pose
            path.append([round(pose.x, 3), round(pose.y, 3)])

    session.late_observers.append(trace)
    match.autonomous(job["seconds"])
    pose = robot.pose
    result |= {
        "pose": {"x": pose.x, "y": pose.y, "yaw": pose.rotation().radians()},
        "score": match.score,
        "moved": round(motion.distance, 3),
        "turned": round(math.degrees(motion.turn), 1),
        "state_hash": session.world.state_hash,
    }
    if len(session.players) > 1:  # then the score may be others' work
        result["launched"] = len(match.shots)


def settings_as_json(settings: Settings) -> dict[str, Any]:
    return dict(SETTINGS.dump_python(settings, mode="json"))


def launch(
    settings: Settings, python: str | None, printer: Printer, loads: LoadList, keep: str | None
) -> Session:
    session = launch_session(settings, python, printer, printer, any_port=True, keep=keep)
    for player in session.players:
        player.station.events["list_files_in"] = str(loads.path)
    return session


class Printed:
    """The end of what the robot printed, and whether its watchdog was among the writers."""

    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=KEPT_LINES)
        self.by_watchdog = False

    def __call__(self, line: str) -> None:
        self.lines.append(line)
        self.by_watchdog |= WATCHDOG.search(line) is not None


def _failure(error: FrcsimError, printed: Printed) -> dict[str, Any]:
    """Only an exception is surely the code's fault: a computer may stall or kill any process."""
    if not isinstance(error, RobotCodeError):
        message, is_sure = str(error), False
    elif printed.by_watchdog:
        message, is_sure = STUCK, False
    else:
        message, is_sure = f"[{error.code}] {error.cause}", error.cause == CODE_FAILED
    lines = [] if error.code.startswith("start.") else list(printed.lines)  # that error says it all
    return {"error": message, "printed": lines, "retry": not is_sure}


def _require_same_simulator(job: dict[str, Any]) -> None:
    if simulator_digest() != job["simulator"]:
        release = recording.made_by()["release"]
        cause = f"A worker's frcsim ({release}) differs from this command's ({job['release']})."
        raise SimulationError("trial.release", "", cause, "Install the same everywhere.")


def run_trial(
    job: dict[str, Any], folder: str, starting: AbstractContextManager[None]
) -> dict[str, Any]:
    """A result with `retry` may say nothing about the robot, so a later campaign tries it again.

    Its temporary files go under `folder`, and it starts its robots within `starting`.
    """
    result: dict[str, Any] = {"path": [], "error": None}
    settings, printed, match = SETTINGS.validate_python(job["settings"]), Printed(), None
    title = f"{wording.title({'name': job['auto']})}: {wording.trial_name(job)}"
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        file, loads = Path(scratch, "trial"), LoadList(Path(scratch, "loads"))
        try:
            _require_same_simulator(job)
            with starting:
                session = launch(settings, job["python"], printed, loads, job["keep"])
            with session:
                recording.Recorder(session, file, title)
                _play(match := Match(session), job, result)
        except FrcsimError as error:
            result |= _failure(error, printed)
        if match is not None:
            result |= _incidents(match)
        if job["keep"]:
            result["kept"] = [f"{title}: {line}" for line in printed.lines if job["keep"] in line]
        if result["path"]:
            result["recording"] = base64.b64encode(file.read_bytes()).decode()
        result["loaded"] = loads.digests(settings, Path(settings.field))
    return result
