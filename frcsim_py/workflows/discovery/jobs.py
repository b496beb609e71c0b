"""The two jobs: writing a model from the code, and checking the code against a model."""

import contextlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from frcsim_py import files
from frcsim_py.errors import FrcsimError, InputError, RobotCodeError
from frcsim_py.programs.projects import is_gradle_project, require_robot
from frcsim_py.robot.robot import Robot
from frcsim_py.workflows.discovery import proof
from frcsim_py.workflows.discovery.checking.comparison import compare
from frcsim_py.workflows.discovery.checking.finding import Finding
from frcsim_py.workflows.discovery.code_path import survey_best_path
from frcsim_py.workflows.discovery.crashes import KEPT_LINES, Restarter
from frcsim_py.workflows.discovery.draft import write_draft
from frcsim_py.workflows.discovery.layout import Layout
from frcsim_py.workflows.discovery.mechanisms.launcher_search import find_launcher
from frcsim_py.workflows.discovery.mechanisms.machine import Machine, free_machine
from frcsim_py.workflows.discovery.mechanisms.rehearsal import DraftStarter
from frcsim_py.workflows.discovery.placing.search import find_placer
from frcsim_py.workflows.discovery.probe import ProbeLaunch
from frcsim_py.workflows.discovery.routine_probe import find_routines
from frcsim_py.workflows.discovery.survey import Progress, Survey, survey
from frcsim_py.workflows.discovery.tool_files import ToolFile, Unreadable, read_tool_files
from frcsim_py.workflows.editing.trying import build
from frcsim_py.world.world import World

if TYPE_CHECKING:
    from frcsim_py.links.halsim_ws import HalsimLink

OTHER_NAME = "Rename it, or pass --output with another name."


@dataclass(frozen=True)
class Written:
    survey: Survey
    text: str
    findings: list[Finding]
    machine: Machine


class _Printed:
    """What the robot prints, which is shown only if it fails."""

    def __init__(self, progress: Progress) -> None:
        self._lines: deque[str] = deque(maxlen=KEPT_LINES)
        self._progress = progress

    def lines(self) -> list[str]:
        return list(self._lines)

    def show(self) -> list[str]:
        lines = list(self._lines)
        self._lines.clear()
        self._progress("\n".join(lines))
        return lines

    @contextlib.contextmanager
    def launch(self, project: Path, python: str | None, real_robot: bool) -> Iterator[ProbeLaunch]:
        require_robot(project)
        keep = self._lines.append
        try:
            yield ProbeLaunch(project, python, keep, keep, real_robot=real_robot)
        except FrcsimError:
            self.show()
            raise


def _build(text: str) -> Robot:
    """A draft that makes no robot is the fault of the code's numbers, and not of any file."""
    try:
        return build(text, Path("frcsim.toml"))
    except InputError as error:
        key = error.place.partition(".toml: ")[2]
        cause = f"Its numbers don't make a robot. For {key}: {error.cause}"
        cure = "Check the code's units, or write the model by hand as docs/model.md shows."
        raise RobotCodeError("init.implausible", "The code", cause, cure) from None


def _write_new(path: Path, text: str) -> None:
    try:
        path.touch(exist_ok=False)  # The name may have been taken while the code was probed.
    except FileExistsError:
        raise files.already_exists(path, OTHER_NAME) from None
    except OSError as error:
        raise files.unwritable(path, error) from None
    try:
        files.write_text(path, text)
    except BaseException:
        path.unlink()
        raise


def _findings(
    project: Path,
    robot: Robot,
    found: Survey,
    tool_files: list[ToolFile],
    unreadable: list[Unreadable],
) -> list[Finding]:
    findings = compare(robot.model, robot.harness.keys, found, tool_files)
    if is_gradle_project(project):  # A finding about the code as a whole names its main file.
        findings = [
            replace(each, subject="The code") if each.subject == "robot.py" else each
            for each in findings
        ]
    return findings + [Finding("file.unreadable", *each, is_fault=False) for each in unreadable]


def write_model(
    project: Path,
    output: Path,
    python: str | None,
    progress: Progress,
    link: "HalsimLink | None" = None,
) -> Written:
    """Probes the code and writes its model. With `link`, the user starts the program."""
    if link is None:
        require_robot(project)
    files.check_new(output, OTHER_NAME)
    tool_files, unreadable = read_tool_files(project)
    if link is None:
        printed = _Printed(progress)
        with printed.launch(project, python, False) as launch:
            found, reasons = survey_best_path(launch, progress, printed.lines)
            _build(write_draft(found, reasons, tool_files))  # before anything is played
            reasons, doubts = proof.prove(found, reasons, tool_files, launch, progress)
            find_routines(launch, found, progress)
        draft = partial(write_draft, found, reasons, tool_files)
        starter = DraftStarter(project, python, draft)
        search = find_placer if starter.field.is_placed else find_launcher
        machine = search(found, starter, progress)
        try:
            _build(draft(machine))
        except RobotCodeError as error:
            machine = free_machine(found)
            machine.proof = f"Its mechanisms were left as free loads. {error.cause}"
        text = draft(machine)
    else:
        from frcsim_py.workflows.discovery.gradle.survey import draft_model

        found, text = draft_model(project, link, tool_files, progress)
        machine = free_machine(found)
        doubts = []
    # What `check` would say at once: the places where the code contradicts itself or its files.
    # The file itself lists the devices that it leaves unconnected.
    findings = [
        each
        for each in _findings(project, _build(text), found, tool_files, unreadable)
        if each.code != "device.not-in-model"
    ]
    findings += proof.findings(doubts)
    text = proof.marked(text, doubts)
    _write_new(output, text)
    return Written(found, text, findings, machine)


def _survey_for(
    robot: Robot, model_path: Path, project: Path, python: str | None, progress: Progress
) -> Survey:
    """Probes the code on the path, and with the setup, that its model gives."""
    model = robot.model
    has_partners = any(len(getattr(mechanism, "motors", ())) > 1 for mechanism in model.mechanism)
    printed = _Printed(progress)
    with printed.launch(project, python, model.code.real_robot) as plain:
        launch = replace(plain, model=model, model_file=str(model_path))
        return survey(launch, progress, Restarter(printed.show), has_partners, robot.harness.keys)


def find_drive(
    project: Path, model_path: Path, python: str | None, progress: Progress
) -> Layout | None:
    """The drive that the code of a project with a model believes in, if any answers."""
    robot = Robot.load(World(), model_path, (0.0, 0.0, 0.0))
    return _survey_for(robot, model_path, project, python, progress).layout


def check_project(
    project: Path, model_path: Path, python: str | None, progress: Progress
) -> list[Finding]:
    robot = Robot.load(World(), model_path, (0.0, 0.0, 0.0))
    found = _survey_for(robot, model_path, project, python, progress)
    return _findings(project, robot, found, *read_tool_files(project))
