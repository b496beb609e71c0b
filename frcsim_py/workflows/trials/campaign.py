"""All the trials of a project: find its routines, run what isn't done yet, and report."""

import contextlib
import functools
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from frcsim_py import files
from frcsim_py.errors import InputError, suggest
from frcsim_py.field.loading import beside_field
from frcsim_py.session import recording
from frcsim_py.session.settings import Settings
from frcsim_py.workflows.trials import analysis, journal, junit, loaded, project, report
from frcsim_py.workflows.trials.cache import Cache
from frcsim_py.workflows.trials.cluster import Cluster
from frcsim_py.workflows.trials.fitted_values import REPLACES, draw_fitted, fitted_keys
from frcsim_py.workflows.trials.others import on_alliance
from frcsim_py.workflows.trials.plan import Limits, Trial, draw
from frcsim_py.workflows.trials.results_folder import check_output
from frcsim_py.workflows.trials.survey import Survey, take_survey
from frcsim_py.workflows.trials.trial import STUCK, settings_as_json
from frcsim_py.workflows.trials.workers import Jobs, Results, ThisComputer, usable_cores

FORMAT = 1
MOST_RESTARTS = 2  # after an edit; a file that changes more often is probably not being edited
SIMULATOR_LIBRARIES = ("llvmlite", "numpy", "scipy")
ROBOT_FILES = "trial-runs"  # the folder under .frcsim for what the code writes in a nominal trial

Note = Callable[[str], None]
Progress = Callable[[int, int], None]  # how many trials are done, and how many there are
Runner = ThisComputer | Cluster


class FileChanged(Exception):
    """The trials so far did not all run the same program."""


@dataclass(frozen=True)
class Campaign:
    settings: Settings
    alliances: tuple[str, ...]
    autos: list[str]  # none for all
    count: int  # for each routine and alliance
    seconds: float
    amounts: dict[str, float]
    limits: Limits
    output: Path | None
    fresh: bool
    workers: int | None
    scheduler: str | None
    python: str | None
    chosen: frozenset[str] = frozenset()  # the amounts that the user gave

    def run(self, note: Note, progress: Progress) -> dict[str, Any]:
        """Returns what results.json holds, and the reports' paths under `files`."""
        if self.output is not None:
            check_output(self.output)
        for _ in range(MOST_RESTARTS):
            try:
                return self._attempt(note, progress, may_restart=True)
            except FileChanged as change:
                note(f"{change} changed while the trials ran, so they start again.")
        return self._attempt(note, progress, may_restart=False)

    def _attempt(self, note: Note, progress: Progress, may_restart: bool) -> dict[str, Any]:
        settings = self.settings
        survey = take_survey(settings, self.python, note)
        for warning in survey.warnings:
            note(f"warning: {warning}")
        autos = self._choose(survey.autos)
        folder = self.output or files.output_folder(settings.project, "trials")
        sources = project.list_files(settings.project, settings.model_path, survey.field.path)
        sources |= project.files_of_others(settings.others)
        if (layout := survey.field.file.tag_layout) is not None:
            sources["tags.json"] = beside_field(survey.field.path, layout)
        plan = self._plan(survey, sources)
        jobs = self._jobs(autos, plan, survey)
        request = {"autos": autos, "alliances": self.alliances, "count": self.count}
        with contextlib.closing(self._runner(survey, sources, note)) as runner:
            cache = Cache(folder, plan, request | asdict(self.limits), runner.look)
            cache.differences({"computer": ThisComputer.NAME, "digests": survey.loaded})
            with cache.opened(jobs, self.fresh, note):
                _run_the_rest(jobs, cache, runner, note, progress, may_restart)
                document = self._document(plan, survey, jobs, cache.results)
                return document | {"files": _write_reports(document, survey, cache.journal.folder)}

    def _choose(self, offered: list[str]) -> list[str | None]:
        tidied = {name.strip().lower(): name for name in offered}
        chosen: list[str | None] = []
        for name in self.autos:
            if name not in offered and name.strip().lower() not in tidied:
                cause = f'There is no routine "{name}".'
                raise InputError("auto.unknown", "--auto-name", cause, suggest(name, offered))
            chosen.append(name if name in offered else tidied[name.strip().lower()])
        return list(dict.fromkeys(chosen or offered)) or [None]

    def _plan(self, survey: Survey, sources: dict[str, Path]) -> dict[str, Any]:
        """What every result depends on. Each also depends on what its own trial loaded."""
        absent = {"drift": survey.model.gyro is None, "layout": not survey.pieces}
        fitted = fitted_keys(survey.model)
        absent["fit"] = not fitted
        if self.amounts.get("fit"):
            absent |= {
                name: key in fitted for name, key in REPLACES.items() if name not in self.chosen
            }
        amounts = {key: size for key, size in self.amounts.items() if size and not absent.get(key)}
        at_boot = {name: each for name, each in survey.loaded.items() if each != loaded.ABSENT}
        settings = settings_as_json(on_alliance(self.settings, "blue", survey.field))
        # `files` covers the first three, each trial has its own alliance, and doubts change none.
        for key in ("project", "model", "field", "alliance", "doubts"):
            del settings[key]
        return recording.made_by() | {
            "simulator": loaded.simulator_digest(),
            "libraries": {name: metadata.version(name) for name in SIMULATOR_LIBRARIES},
            "files": project.fingerprint(sources),
            "loaded": loaded.digest_of(at_boot),
            "settings": settings,
            "origin": survey.field.origin.name,
            "seconds": self.seconds,
            "seed": self.settings.seed,
            "amounts": amounts,
        }

    def _jobs(self, autos: list[str | None], plan: dict[str, Any], survey: Survey) -> Jobs:
        settings = replace(
            self.settings,
            project=self.settings.project.absolute(),
            model=self.settings.model_path.absolute(),
            field=str(survey.field.path.absolute()),
            doubts=(),
        )
        jobs, most = {}, plan["amounts"].get("fit", 0.0)
        fitted = functools.cache(
            functools.partial(draw_fitted, settings.model_path, survey.model, most)
        )
        for number in range(self.count):  # first, so that a stopped run has some of everything
            seed = (settings.seed + number) % 2**32
            steps: dict[str, float] = {}
            values: dict[str, float] = {}
            for trial in (Trial(auto, side, number) for auto in autos for side in self.alliances):
                if number and "fit" in plan["amounts"]:
                    steps, values = fitted(f"{settings.seed} {trial.alliance} {number}")
                own = on_alliance(settings, trial.alliance, survey.field)
                own = replace(own, seed=seed, values=(*values.items(),))
                jobs[trial] = trial._asdict() | {
                    "seed": seed,
                    "variation": draw(plan["amounts"], settings.seed, trial) | steps,
                    "settings": settings_as_json(own),
                    "python": self.python,
                    "keep": None if number or self.scheduler else ROBOT_FILES,
                    **{key: plan[key] for key in ("seconds", "release", "simulator")},
                }
        return jobs

    def _runner(self, survey: Survey, sources: dict[str, Path], note: Note) -> Runner:
        if self.scheduler is not None:
            return Cluster(self.scheduler, project.archive(sources, survey.field), note)
        return ThisComputer(self.workers or usable_cores())

    def _document(
        self, plan: dict[str, Any], survey: Survey, jobs: Jobs, results: Jobs
    ) -> dict[str, Any]:
        rows = [
            trial._asdict()
            | {key: job[key] for key in ("seed", "variation")}
            | {key: value for key, value in results[trial].items() if key != "loaded"}
            for trial, job in jobs.items()
        ]
        return {
            "format": FORMAT,
            "release": plan["release"],
            "project": self.settings.project.resolve().name,
            "field": survey.field.path.stem,
            **{key: plan[key] for key in ("origin", "seconds", "seed", "amounts")},
            "limits": asdict(self.limits),
            "warnings": list(self.settings.doubts),
            "autos": analysis.judge(rows, self.limits, survey.field.sides, survey.field.origin),
        }


def _with_second_tries(jobs: Jobs, runner: Runner) -> Results:
    """A trial that the watchdog ended runs again alone, since the others may have starved it.

    Once a routine has been stuck even then, the rest of its trials are not worth the wait.
    """
    stuck = {}
    with contextlib.closing(runner.run(jobs)) as results:
        for trial, result in results:
            if result["error"] == STUCK:
                stuck[trial] = result
            else:
                yield trial, result
    hopeless = set()
    for trial in filter(stuck.__contains__, jobs):
        if trial.auto not in hopeless:
            stuck |= dict(runner.run({trial: jobs[trial]}))
            if stuck[trial]["error"] == STUCK:
                hopeless.add(trial.auto)
        yield trial, stuck[trial]


def _run_the_rest(
    jobs: Jobs, cache: Cache, runner: Runner, note: Note, progress: Progress, may_restart: bool
) -> None:
    if not (waiting := {trial: job for trial, job in jobs.items() if trial not in cache.results}):
        return
    progress(finished := len(jobs) - len(waiting), len(jobs))
    with contextlib.closing(_with_second_tries(waiting, runner)) as results:
        for trial, result in results:
            for line in result.pop("kept", ()):
                note(line)
            if "loaded" in result and (changed := cache.differences(result["loaded"])):
                if may_restart:
                    raise FileChanged(changed[0])
                result["retry"] = True
                result.setdefault("warnings", []).append(
                    f"[trial.file-changed] {changed[0]}: It kept changing, so the trials did not "
                    "all load the same. Run them again while nothing writes to it."
                )
            cache.add(trial, result)
            progress(finished := finished + 1, len(jobs))


def _write_reports(document: dict[str, Any], survey: Survey, folder: Path) -> dict[str, str]:
    texts = {
        "json": json.dumps(document) + "\n",
        "junit": junit.render(document, folder),
        "html": report.render(document, survey.scenery, survey.pieces, folder),
    }
    paths = {kind: (folder / name).absolute() for kind, name in journal.REPORTS.items()}
    for kind, path in paths.items():
        files.write_text(path, texts[kind])
    return {kind: str(path) for kind, path in paths.items()}
