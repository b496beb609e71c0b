"""The folder of trials' results: what is reused, what is kept, and what is never touched."""

import base64
import contextlib
import errno
import os
import random
import shutil

import pytest

from frcsim_py.errors import InputError
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.settings import Settings
from frcsim_py.workflows.trials import results_folder
from frcsim_py.workflows.trials.cache import Cache
from frcsim_py.workflows.trials.campaign import _with_second_tries
from frcsim_py.workflows.trials.journal import JOURNAL, Journal
from frcsim_py.workflows.trials.loaded import LoadList, digests_now
from frcsim_py.workflows.trials.plan import Trial
from frcsim_py.workflows.trials.results_folder import check_output
from frcsim_py.workflows.trials.trial import STUCK
from frcsim_py.workflows.trials.workers import ThisComputer
from support import ROOT

SAMPLES = ROOT / "tests" / "samples"
TRIALS = [Trial("é/..", "blue", number) for number in range(5)]


@contextlib.contextmanager
def campaign(folder, plan=0, count=2, fresh=False):
    cache = Cache(folder, {"start": (plan, 2)}, {"count": count}, ThisComputer(1).look)
    with cache.opened(TRIALS[:count], fresh, print):
        yield cache


def add(cache, trial, mark, reads=(), **more):
    loaded = {"computer": "", "digests": digests_now(f"read {path}" for path in reads)}
    recording = base64.b64encode(mark.encode())
    cache.add(trial, {"mark": mark, "recording": recording, "loaded": loaded} | more)


def complete(folder, mark, count=2, reads=(), **options):
    """Gives the campaign's folder and each result's mark, which its recording must also hold."""
    with campaign(folder, count=count, **options) as cache:
        for trial in TRIALS[:count]:
            if trial not in cache.results:
                add(cache, trial, mark, reads)
        (cache.journal.folder / "results.json").write_text(f'{{"format": 1, "release": "{mark}"}}')
    results = [cache.results[trial] for trial in TRIALS[:count]]
    for place in (folder, cache.journal.folder):
        assert all((place / each["recording"]).read_text() == each["mark"] for each in results)
    return cache.journal.folder, "".join(each["mark"] for each in results)


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize("has_links", [True, False])
def test_earlier_campaigns_are_reused_and_never_changed(tmp_path, monkeypatch, has_links):
    def refuse(*_):
        raise OSError(errno.EPERM, "This disk has no links")

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    first, _ = complete(tmp_path, "a")
    assert complete(tmp_path, "b") == (first, "aa")
    before = contents(first)
    assert complete(tmp_path, "c", plan=1)[1] == "cc"
    assert complete(tmp_path, "d", count=3)[1] == "aad"
    assert complete(tmp_path, "e", count=1, fresh=True)[1] == "e"
    assert len(list(tmp_path.glob("recordings/*"))) == 1
    assert complete(tmp_path, "f")[1] == "ef"
    assert contents(first) == before and len(list(tmp_path.glob("campaigns/*/journal.txt"))) == 5
    assert '"f"' in (tmp_path / "results.json").read_text()


def test_a_result_is_reused_only_while_what_it_loaded_is_the_same(tmp_path):
    (library := tmp_path / "library.py").write_text("SPEED = 1")
    (folder := tmp_path / "out").mkdir()
    with campaign(folder, count=3) as cache:
        add(cache, TRIALS[0], "a")
        add(cache, TRIALS[1], "a", [library])
        add(cache, TRIALS[2], "a", retry=True)
    os.utime(library, (0, 0))
    assert complete(folder, "b", count=3)[1] == "aab"
    library.write_text("SPEED = 2")
    os.utime(library, (0, 0))
    assert complete(folder, "c", count=3, reads=[library])[1] == "acb"


def test_campaigns_at_once_have_their_own_folders_and_the_top_is_wholly_one(tmp_path):
    with campaign(tmp_path) as slow, campaign(tmp_path) as twin:
        add(slow, TRIALS[0], "a")
        assert twin.journal.folder != slow.journal.folder
        assert complete(tmp_path, "b", plan=1, count=3)[1] == "bbb"
        add(slow, TRIALS[1], "a")
    assert [path.read_text() for path in tmp_path.glob("recordings/*")] == ["a", "a"]
    assert Journal(tmp_path).results() == slow.results and not (tmp_path / "results.json").exists()
    assert complete(tmp_path, "c")[1] == "aa" and complete(tmp_path, "d", plan=1)[1] == "bb"


def test_only_the_oldest_go_and_never_a_running_one_or_what_people_added(tmp_path, monkeypatch):
    with campaign(tmp_path, plan=-1) as running:
        add(running, TRIALS[0], "a")
        folders = [complete(tmp_path, "b", plan=0)[0]]
        (folders[0] / "notes.txt").write_text("Good run.")
        folders += [complete(tmp_path, "b", plan=plan)[0] for plan in range(1, 22)]
        assert [each.exists() for each in folders[1:]] == [False] + [True] * 20
        assert list(contents(folders[0])) == ["notes.txt"] and running.journal.results()
    monkeypatch.setattr(results_folder, "MOST_BYTES", 1)
    last, _ = complete(tmp_path, "c", plan=22)
    kept = {path.parent for path in tmp_path.glob("campaigns/*/journal.txt")}
    assert kept == {last, running.journal.folder}


def test_a_damaged_journal_keeps_what_is_whole(tmp_path):
    journal, chance, counts = Journal(complete(tmp_path, "a", count=5)[0]), random.Random(0), set()
    path, results = journal.folder / JOURNAL, journal.results()
    whole = path.read_bytes()
    for _ in range(200):
        data = bytearray(whole[: chance.randint(len(whole) // 3, len(whole) + 50)])
        data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        kept = Journal(journal.folder).results()
        assert kept.items() <= results.items()
        counts.add(len(kept))
    assert {0, 2, 4} <= counts
    path.write_bytes(whole.replace(b'"blue", 3', b'"blue", 4'))
    (journal.folder / results[TRIALS[1]]["recording"]).unlink()
    assert complete(tmp_path, "b", count=5)[1] == "ababa"


def test_the_stored_results_of_format_1_open_and_are_kept(tmp_path):
    shutil.copy(SAMPLES / "journal-1.txt", tmp_path / JOURNAL)
    shutil.copy(SAMPLES / "results-1.json", tmp_path / "results.json")
    result = Journal(tmp_path).results()[Trial(None, "blue", 0)]
    assert result["pose"]["x"] > 2 and Journal(tmp_path).header["format"] == 1
    (tmp_path / "recordings").mkdir()
    (recording := tmp_path / result["recording"]).write_text("old")
    before = contents(tmp_path)
    start = '<?xml version="1.0" encoding="utf-8"?>\n<testsuites name="frcsim trials">'
    (tmp_path / "junit.xml").write_text(f"{start}{recording}")
    check_output(tmp_path)
    complete(tmp_path, "a")
    kept, _ = sorted(path.parent for path in tmp_path.glob("campaigns/*/journal.txt"))
    assert before.items() <= contents(kept).items()
    assert (kept / "junit.xml").read_text() == f"{start}{kept / result['recording']}"


@pytest.mark.parametrize("name", ["journal.txt", "report.html", "junit.xml", "results.json"])
def test_a_file_of_the_users_is_refused_even_in_a_folder_of_ours(tmp_path, name):
    complete(tmp_path, "a")
    (mine := tmp_path / "recordings" / "finals.frcsim").write_text("mine")
    check_output(tmp_path)
    complete(tmp_path, "b", plan=1)
    assert mine.read_text() == "mine"
    (tmp_path / name).unlink(missing_ok=True)
    (tmp_path / name).write_text("Week 1\nWe built the chassis.\n")
    with pytest.raises(InputError, match=f"{name}.*left as it is"):
        check_output(tmp_path)


def test_a_stuck_trial_runs_again_alone_until_its_routine_proves_hopeless():
    batches = []

    class Busy:
        def run(self, jobs):
            batches.append(list(jobs))
            for trial in jobs:
                is_stuck = trial.auto == "loops" or (len(jobs) > 1 and trial.number == 1)
                yield trial, {"error": STUCK if is_stuck else None}

    jobs = {Trial(auto, "red", number): {} for number in range(3) for auto in ("loops", "fine")}
    results = dict(_with_second_tries(jobs, Busy()))
    assert [results[trial]["error"] for trial in jobs] == [STUCK, None] * 3
    assert batches[1:] == [[Trial("loops", "red", 0)], [Trial("fine", "red", 1)]]


@pytest.mark.parametrize("name", ["java/Robot.java", "deploy/pathplanner/paths/a.path"])
@pytest.mark.parametrize("is_partner", [False, True])
def test_an_edit_to_a_java_project_between_two_trials_is_noticed(tmp_path, name, is_partner):
    project = tmp_path.resolve() / "robot"
    (path := project / "src" / "main" / name).parent.mkdir(parents=True)
    (project / "build.gradle").touch()
    cache = Cache(tmp_path / "results", {}, {}, ThisComputer(1).look)

    own, others = (tmp_path / "own", (Entrant("blue", project),)) if is_partner else (project, ())
    settings = Settings(own, model=own / "frcsim.toml", others=others)

    def changed_files_in_a_trial_of(text):
        path.write_text(text)
        os.utime(path, (len(text), len(text)))  # long before the trial
        digests = LoadList(tmp_path / "loads").digests(settings, tmp_path / "field.toml")
        return cache.differences({"computer": "", "digests": digests})

    assert changed_files_in_a_trial_of("one") == changed_files_in_a_trial_of("one") == []
    assert changed_files_in_a_trial_of("another") == [path]
