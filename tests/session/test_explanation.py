"""Each broken link is named, and the values that the explanation gives make the robot score."""

import math
import random
import re

import numpy as np
import pytest
import tomlkit

from frcsim_bridge.wire import Mode
from frcsim_py.field.flight import Air, descend
from frcsim_py.session.collisions import Collisions
from frcsim_py.session.replay import Recording
from frcsim_py.workflows.practice.match_stats import MatchStats
from frcsim_py.workflows.testing.match import Match
from frcsim_py.workflows.testing.simulator import _account
from sessions import held_session
from shooters import GOOD, ON_TURRET, SHOOTER, edited, play


def codes(summary):
    return [each["code"] for each in summary["explanation"]]


def cured(table, summary):
    for finding in summary["explanation"]:
        table = edited(table, finding["changes"])
    return table


def test_flight_in_a_vacuum_is_a_parabola():
    chance = random.Random(0)
    for _ in range(50):
        vx, vy, vz = chance.uniform(1, 6), chance.uniform(-3, 3), chance.uniform(5.5, 9)
        descent = descend(Air((0, 0, -9.81)), (1, 1, 0.5), (vx, vy, vz), (0, 0, 0), (4, 1, 1.7))
        seconds = (vz + math.sqrt(vz**2 - 2 * 9.81 * 1.2)) / 9.81
        assert descent[:3] == pytest.approx((vx * seconds - 3, vy * seconds, 0), abs=0.003)


def test_shots_that_score_are_listed_with_no_nagging_and_replay_the_same(tmp_path):
    summary = play(tmp_path, SHOOTER, record=tmp_path / "run.frcsim")
    shots = summary["shots"]
    assert len(shots) == summary["score"]["blue"]["pieces"] == 8 and not summary["warnings"]
    assert {(shot["result"], shot["miss"]) for shot in shots} == {("scored", 0)}
    assert 1.6 < shots[0]["time"] < 1.8 and shots[0]["pose"]["x"] == pytest.approx(2, abs=0.01)
    assert shots[0]["speed"] == pytest.approx(np.linalg.norm(shots[0]["velocity"]))
    assert Recording(tmp_path / "run.frcsim").replay()["shots"] == shots


def test_miss_is_where_the_physics_takes_the_ball(tmp_path):
    """Across open carpet, against the drawn arc, which ends where the ball hit the floor."""
    table = edited(SHOOTER, {"hopper.preload": 1, "launcher.yaw": "-70 deg"})
    summary = play(tmp_path, table, (1.5, 0, 0, 0, GOOD), (2, 0, 0, 0.5, GOOD))
    ((shot,), (arc,)) = summary["shots"], summary["arcs"]
    a, b, c, d = np.reshape(arc["curve"], (4, 3)) / 100
    t = np.linspace(0.5, 1, 1000)[:, None]
    curve = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
    x, y, _ = curve[np.abs(curve[:, 2] - 1.685).argmin()]
    assert (x - 4.626, y - 4.0345) == pytest.approx((shot["beyond"], shot["left"]), abs=0.05)
    assert shot["miss"] == pytest.approx(math.hypot(shot["beyond"], shot["left"]))
    assert (shot["result"], arc["result"]) == ("wide", "wide") and d[2] < 0.25


TURNED = {"start": (2, 4.0345, -math.pi / 2), "aim": 90}
CURABLE = {
    "short": ({"launcher.efficiency": 0.78}, {}, "shots.short", r"fell 0\.\d m short"),
    "long": ({"mechanism[3].radius": 0.075}, {}, "shots.long", r"went \d\.\d m long"),
    "weak": ({"mechanism[3].gearing": 2}, {}, "shots.short", "peaked .* below"),
    "flat": ({"launcher.angle": "15 deg"}, {}, "shots.short", 'angle = "6'),
    "steep": ({"launcher.angle": "79 deg", "mechanism[3].radius": 0.06}, {}, "shots.short", r"needed 1\.\d+ times"),
    "behind": ({"launcher.yaw": "180 deg"}, {}, "shots.wide", "away from the goal, 180° off"),
    "wide": (ON_TURRET, {"aim": 25}, "shots.wide", r"1\.\d m to the left"),
    "mirrored turret": (ON_TURRET, TURNED | {"start": (2, 4.0345, 0.26), "aim": 15}, "shots.wide", "inverted = true"),
    "turret at a stop": (ON_TURRET | {"mechanism[4].range": [0, 0.5]}, TURNED, "mechanism.not-arrived", "at 29°, and the code asked for 90°"),
    "flywheel": ({"mechanism[3].inverted": True}, {}, "flywheel.backwards", '"wheel" ran back'),
    "feeder": ({"mechanism[2].inverted": True}, {}, "feeder.backwards", '"feeder" ran back'),
    "crawling feeder": ({"mechanism[2].gearing": 200}, {}, "feeder.slow", r"0\.0\d m/s"),
    "no hopper": ({"hopper": None}, {}, "hopper.empty", "capacity = 20"),
}  # fmt: skip


@pytest.mark.parametrize("name", CURABLE)
def test_the_first_cure_makes_it_score(tmp_path, name):
    fault, how, code, words = CURABLE[name]
    summary = play(tmp_path, table := edited(SHOOTER, fault), **how)
    assert summary["score"]["blue"]["pieces"] < 4 and codes(summary)[0] == code
    assert re.search(words, summary["warnings"][0])
    summary = play(tmp_path, cured(table, summary), **how)
    assert summary["score"]["blue"]["pieces"] >= 6 and not summary["explanation"]


def test_a_flywheel_too_light_for_any_radius_is_given_an_inertia(tmp_path):
    """It then droops through the volley, so only the first half go in."""
    table = edited(SHOOTER, {"mechanism[3].gearing": 2, "mechanism[3].inertia": 0.0005})
    summary = play(tmp_path, table)
    assert "mechanism[3].inertia" in summary["explanation"][0]["changes"]
    assert play(tmp_path, cured(table, summary))["score"]["blue"]["pieces"] >= 4


ARM = {"name": "arm", "type": "arm", "kinematic": True, "length": 0.3, "start": "80 deg"}
INTAKES = {
    "intake.backwards": {"mechanism[1].inverted": True},
    "intake.slow": {"mechanism[1].gearing": 60},
    "intake.misplaced": {"intake.position": [-0.56, 0, 0.1]},
    "intake.not-deployed": {
        "mechanism": [*SHOOTER["mechanism"], ARM],
        "intake.deployed": {"mechanism": "arm", "range": [0, 0.2]},
    },
}


@pytest.mark.parametrize("code", INTAKES)
def test_the_cure_makes_an_intake_collect(tmp_path, code):
    table, stage = edited(SHOOTER, INTAKES[code]), (2, 0.1, 0.5, 0, 0)
    summary = play(tmp_path, table, stage, balls=[(2.56, 4, 0.075)])
    hopper = summary["hopper"]
    assert codes(summary) == [code] and hopper["held"] + hopper["ejected"] == 8
    assert bool(hopper["ejected"]) == (f"threw out {hopper['ejected']}" in summary["warnings"][0])
    summary = play(tmp_path, cured(table, summary), stage, balls=[(2.56, 4, 0.075)])
    assert summary["hopper"]["held"] == 9 and not summary["explanation"]


@pytest.mark.parametrize(
    ("fault", "stage", "aim", "found"),
    [
        ({}, (2, 0, 0, 0, GOOD), None, ["feeder.never-ran"]),
        ({"mechanism[4].friction": 60}, (2, 0, 0, 0, GOOD), 90, ["mechanism.not-arrived", "feeder.never-ran"]),
        ({}, (2, 0, 0, 0.5, 0), None, ["flywheel.never-ran"]),
        ({"mechanism[3].inertia": 0.012}, (3.5, 0, 0, 0.5, GOOD), None, ["flywheel.slow"]),
        ({"launcher": None, "intake": None}, (1, 0, 0.5, 0.5, 0), None, []),
        ({"launcher": None}, (1, 0, 0, 0.5, GOOD), None, ["launcher.missing"]),
        ({}, (2, 0.2, 0, 0, 0), 90, []),  # it only drives and aims
        ({}, (2, 0, 0.5, 0.5, 0), None, []),  # it collects and indexes, with no piece near
        ({}, (1, 0, 0, 0, GOOD), None, []),  # it is still spinning up
    ],
)  # fmt: skip
def test_what_is_said_of_a_run_that_launches_too_little(tmp_path, fault, stage, aim, found):
    assert codes(play(tmp_path, edited(SHOOTER, fault), stage, aim=aim)) == found


def test_stirring_the_pile_while_the_turret_is_stuck_is_no_wrong_sign(tmp_path):
    table = edited(SHOOTER, ON_TURRET | {"mechanism[4].range": [0, 0.5]})
    summary = play(tmp_path, table, (0.5, 0, 0, -0.5, GOOD), (2, 0, 0, 0, GOOD), aim=90)
    assert codes(summary) == ["mechanism.not-arrived", "feeder.never-ran"]


def test_a_test_and_a_practice_report_are_told_too(tmp_path):
    duties, model = [0.0] * 10, tomlkit.dumps(edited(SHOOTER, {"launcher.efficiency": 0.7}))
    with held_session(tmp_path, duties, model) as session:
        session.boot()
        match, stats = Match(session), MatchStats(session, session.players[0])
        for duties[5], duties[6] in ((0, GOOD), (0.5, GOOD)):
            match.autonomous(1.6)
        report = stats.report(Collisions(session))
        (line,) = match.explanation
        assert line.startswith("[shots.short] launcher[1].efficiency") and not match.warnings
        assert report["explanation"] == [line] and (report["hits"], report["shots"]) == (0, 8)
        assert f"warning: {line}" in _account(match)
        first = match.shots[0]
        assert (first.pose.x, first.miss) == pytest.approx((2, -first.beyond), abs=0.01)


def test_a_flywheel_that_idles_through_teleop_is_no_attempt(tmp_path):
    assert not play(tmp_path, SHOOTER, (2, 0.1, 0, 0, 0.2), mode=Mode.TELEOP)["warnings"]
