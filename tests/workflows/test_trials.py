"""The parts of `frcsim trials` that need no robot."""

import math
import random
import threading
from concurrent.futures import CancelledError
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

from frcsim_py.cli.main import app
from frcsim_py.cli.trials import _print
from frcsim_py.errors import InputError
from frcsim_py.field.frame import Side
from frcsim_py.workflows.trials import analysis, junit, project, workers
from frcsim_py.workflows.trials.plan import VARIATIONS, Limits, Trial, draw
from support import ROBOTS, wait_for, write_project

USUAL = {name: kind.usual for name, kind in VARIATIONS.items()}
SIDES = {alliance: Side(alliance) for alliance in ("blue", "red")}


def judged(outcome, count=15, seed=0, flips=True):
    """`outcome` gives blue's x, y and score from the variation. Red's are the same, turned."""
    rows = []
    for number in range(count):
        for alliance, side in SIDES.items():
            values = draw(USUAL, seed, trial := Trial("A", alliance, number))
            x, y, score = outcome(dict.fromkeys(USUAL, 0) | values)
            pose = dict(
                zip(("x", "y", "yaw"), side.planar((x, y, 0)) if flips else (x, y, 0), strict=True)
            )
            result = {
                "pose": pose,
                "score": score,
                "tipped": False,
                "error": None,
                "recording": "a",
            }
            rows.append(trial._asdict() | result | {"variation": values})
    [auto] = analysis.judge(rows, Limits(0.5, 15, None), SIDES)
    return auto


def test_draws_are_uniform_and_independent_of_the_other_amounts():
    draws = [draw(USUAL, 3, Trial("A", "red", number)) for number in range(1, 400)]
    for name in VARIATIONS.keys() - {"fit"}:
        kind = VARIATIONS[name]
        low = -kind.usual * kind.signed
        assert (
            stats.kstest([each[name] for each in draws], "uniform", (low, kind.usual - low)).pvalue
            > 1e-3
        )
    assert draw({"mass": USUAL["mass"]}, 3, Trial("B", "red", 1)) == {"mass": draws[0]["mass"]}
    assert draw(USUAL, 3, Trial("A", "red", 0)) == {}


def test_the_share_and_its_chance_match_a_fit_by_numpy_and_a_shuffle():
    chance = np.random.default_rng(0)
    values = chance.uniform(-1, 1, 20)
    outcomes = values**2 + chance.normal(0, 0.4, 20)

    def r_squared(ys):
        return np.corrcoef(np.polyval(np.polyfit(values, ys, 2), values), ys)[0, 1] ** 2

    share, odds = analysis.explained(values, outcomes[:, None])
    assert share == pytest.approx(1 - (1 - r_squared(outcomes)) * 19 / 17)
    shuffled = [r_squared(chance.permutation(outcomes)) >= r_squared(outcomes) for _ in range(2000)]
    assert odds == pytest.approx(np.mean(shuffled), abs=0.015)


def test_the_variations_that_were_planted_are_the_ones_named():
    auto = judged(
        lambda v: (3 + v["battery"] + v["forward"], 4, 2 if abs(v["heading"]) > 1.2 else 8)
    )
    named = {
        kind: [each["variation"] for each in found if each["clear"]]
        for kind, found in auto["influences"].items()
    }
    assert named == {"pose": ["battery"], "score": ["heading"]}
    assert auto["verdict"] == "fragile" and auto["asymmetry"] == pytest.approx(0, abs=1e-9)
    for row in auto["trials"][2:]:
        values = row["variation"]
        assert row["offset"] == pytest.approx((values["battery"] + values["forward"], 0))
        assert len(row["failures"]) == (row["offset"][0] > 0.5) + (abs(values["heading"]) > 1.2)
    assert auto["trials"][auto["worst"]]["score"] == 2


def test_noise_alone_is_seldom_blamed_on_a_variation():
    chance = random.Random(0)
    autos = [
        judged(lambda _: (chance.gauss(3, 0.05), chance.gauss(4, 0.01), 0), 10, seed)
        for seed in range(60)
    ]
    assert sum(any(each["clear"] for each in auto["influences"]["pose"]) for auto in autos) <= 6


def test_a_routine_that_is_not_flipped_shows_it():
    auto = judged(lambda _: (3, 4, 0), flips=False)
    assert auto["asymmetry"] == pytest.approx(math.dist((3, 4), (13.541, 4.069)))
    assert auto["influences"] == {"pose": [], "score": []}


def verdict_of(*results, name="A", limits=(0.5, 15, None)):
    """Each result is what differs from a trial that drove to (3, 4) and scored nothing."""
    usual = {"auto": name, "alliance": "blue", "variation": {}, "error": None, "recording": "a"}
    usual |= {"pose": pose(), "score": 0, "tipped": False, "moved": 1, "turned": 0}
    rows = [usual | {"number": number} | each for number, each in enumerate(results)]
    return analysis.judge(rows, Limits(*limits), SIDES)[0]


def pose(x=3, degrees=0):
    return {"x": x, "y": 4, "yaw": math.radians(degrees)}


@pytest.mark.parametrize(
    ("name", "result", "verdict", "passes_alone", "passes_beside_another"),
    [
        ("Leave", {"moved": 0.001}, "broken", False, False),
        (None, {"moved": 0.001, "turned": 0.1}, "broken", False, False),
        ("Shoot", {"moved": 0, "score": 8}, "reliable", True, True),
        ("Aim", {"moved": 0, "turned": 30}, "reliable", True, True),
        ("None", {"moved": 0}, "idle", False, True),
        ("DO_NOTHING", {"moved": 0}, "idle", False, True),
        ("None", {"error": "It crashed."}, "broken", False, False),
    ],
)
def test_a_routine_must_move_or_score(name, result, verdict, passes_alone, passes_beside_another):
    auto = verdict_of(result, result, name=name)
    assert (auto["verdict"], analysis.has_passed([auto])) == (verdict, passes_alone)
    assert analysis.has_passed([auto, verdict_of({})]) == passes_beside_another


@pytest.mark.parametrize(
    ("milder", "worse"),
    [
        ({"pose": pose(3.1)}, {"pose": pose(3.01, 12)}),
        ({"pose": pose(3.6)}, {"pose": pose(3.01, -170)}),
        ({"score": 7}, {"pose": pose(3, 14)}),
        ({"pose": pose(3, 16)}, {"pose": pose(5)}),
        ({"pose": pose(3, 16)}, {"score": 0}),
    ],
)
def test_the_worst_trial_is_the_furthest_past_any_of_its_limits(milder, worse):
    results = ({"score": 8} | each for each in ({}, milder, worse, milder))
    assert verdict_of(*results)["worst"] == 2


def test_warnings_collisions_and_brownouts_reach_the_terminal_and_junit(tmp_path, capsys):
    def bad_day(volts, speed):
        warnings = [f"[battery.brownout] It fell to {volts} V.", "No <pwm:3>.", "No <pwm:4>."]
        hits = [{"time": 1.5, "other": "hub", "speed": speed}] * 2
        return {"brownouts": 2, "lowest_voltage": volts, "collisions": hits, "warnings": warnings}

    auto = verdict_of({"warnings": ["No <pwm:4>."]}, bad_day(6.1, 2.5), bad_day(5.5, 1))
    document = {"autos": [auto], "limits": {"distance": 0.5}, "files": {"html": "report.html"}}
    _print(document := document | {"warnings": []})
    expected = [
        "2 of 3 had a brownout, down to 5.5 V.",
        '2 of 3 had a collision: hit "hub" at up to 2.5 m/s.',
        "warning in 2 of 3: [battery.brownout] It fell to 6.1 V.",
        "warning in 2 of 3: No <pwm:3>.",
        "warning in every trial: No <pwm:4>.",
    ]
    assert [line.strip() for line in capsys.readouterr().out.splitlines()[1:-1]] == expected
    [suite] = ElementTree.fromstring(junit.render(document, tmp_path))
    outputs = [case.findtext("system-out") for case in suite.iter("testcase")]
    assert (
        outputs[0] == "warning: No <pwm:4>."
        and '"hub" at 1.0 m/s' in outputs[2]
        and "5.5 V" in outputs[2]
    )


def test_the_fingerprint_follows_code_and_data_but_not_results_or_tests(tmp_path):
    robot = write_project(tmp_path / "robot", "pass")
    (tmp_path / "shared").mkdir()
    (robot / "linked").symlink_to(tmp_path / "shared")

    def after_writing(name):
        (robot / name).parent.mkdir(exist_ok=True, parents=True)
        (robot / name).write_text("new")
        model = robot / "frcsim.toml"
        return project.fingerprint(project.list_files(robot, model, model))

    others = (
        "tests/a.py",
        ".git/a",
        ".env",
        "a.wpilog",
        "out/campaigns/1/journal.txt",
        "out/report.html",
    )
    ignored = {after_writing(name) for name in others}
    code = (
        "robot.py",
        "deploy/a.path",
        "frcsim.toml",
        "utilities/logs/writer.py",
        "../shared/a.py",
    )
    counted = {after_writing(name) for name in code}
    assert len(ignored) == 1 and len(ignored | counted) == 6


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--vary batery=1", 'Did you mean "battery"'),
        ("--vary mass=200%", "Give 0 to 30"),
        ("--vary mass", "as in mass=5"),
        ("--auto nan", "Give 0.1 to 300"),
        ("--tolerance 0", "above zero"),
        ("--scheduler a --workers 2", "its own workers"),
        ("--scheduler foo://a", "tcp://HOST:8786"),
        ("--output .", "other files"),
    ],
)
def test_bad_flags_are_refused_before_anything_runs(flags, message):
    error = CliRunner().invoke(app, ["trials", str(ROBOTS / "tank"), *flags.split()]).exception
    assert isinstance(error, InputError) and message in str(error)


def test_the_pool_stops_no_worker_while_it_starts_a_robot():
    pool = workers.Workers(1)
    folder, closer = pool._folder.name, threading.Thread(target=pool.close)
    with workers._starting(folder):
        closer.start()
        wait_for(Path(folder, workers.CLOSING).exists)
        closer.join(0.3)
        assert pool.is_working
    closer.join()
    assert not pool.is_working and not Path(folder).exists()


def test_a_closing_pool_starts_no_robot(tmp_path):
    (tmp_path / workers.CLOSING).touch()
    with pytest.raises(CancelledError), workers._starting(str(tmp_path)):
        pass
