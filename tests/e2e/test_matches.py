"""Whole matches on the real field, with real robot programs."""

import json
import math
from collections import Counter

import numpy as np
import pytest

from frcsim_bridge.wire import Mode
from frcsim_py.session.driver_station import Joystick
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.settings import Settings
from frcsim_py.session.setup import launch_session
from matches import depth_in_solids
from support import ROBOTS, frcsim, reports, write_project


def play(project, *flags):
    result = frcsim("run", project, "--json", *flags)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout) | {"printed": result.stderr}


@pytest.mark.parametrize(("name", "seconds", "points"), [("kitbot", 8, 8), ("swerve", 6, 8)])
def test_preloads_score_the_same_when_half_turned_to_red(name, seconds, points):
    for own, other in (("blue", "red"), ("red", "blue")):
        summary = play(ROBOTS / name, "--auto", seconds, "--alliance", own)
        assert (summary["score"][own]["total"], summary["score"][other]["total"]) == (points, 0)
        pieces = summary["pieces"]
        assert (
            len(pieces["positions"]["fuel"]) + sum(pieces["held"].values())
            == pieces["count"]
            == 504
        )


def test_code_sees_the_match_clock_and_the_game_message(tmp_path):
    code = """def robotPeriodic(self):
    ds = wpilib.DriverStation
    if wpilib.RobotController.getFPGATime() % 1_000_000 == 100_000:
        print("REPORT", __import__("json").dumps([self.isEnabled(), ds.getMatchTime(), ds.getGameSpecificMessage()]))"""
    summary = play(write_project(tmp_path, code), "--match", "--robot", f"red:{ROBOTS / 'kitbot'}")
    assert reports(summary) == [
        *([True, 20 - second, ""] for second in range(20)),
        *[[False, -1, ""]] * 3,
        *([True, 140 - second, "R"] for second in range(140)),
        *[[False, -1, "R"]] * 3,
    ]
    assert (
        summary["score"]["red"]["by_period"] == {"auto": 8}
        and summary["others"][0]["name"] == "red 1"
    )


def test_built_in_robots_park_follow_a_path_and_defend(tmp_path):
    robots = (
        "red:parked@14,1.2,90",
        "red:path@14,7.4,180,10.2,7.4,10.2,6",
        "red:defender@13,2.5,0",
    )
    flags = [part for robot in robots for part in ("--robot", robot)]
    summary = play(write_project(tmp_path, "pass"), "--auto", 15, "--start", "2,2,0", *flags)
    parked, path, defender = ([other["pose"][key] for key in "xy"] for other in summary["others"])
    assert parked == pytest.approx((14, 1.2), abs=0.001)
    assert path == pytest.approx((10.2, 6), abs=0.05)
    own, hub = (summary["pose"]["x"], summary["pose"]["y"]), (4.6, 4)
    assert math.dist(defender, own) < 1.3 and math.dist(defender, hub) < math.dist(own, hub)


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--start", "4.6,4,0"], "start.blocked"),
        (["--start", "3.85,2.5,0"], '"bump"'),
        (["--robot", "red:parked@2.5,4,0"], "start.blocked"),
        (["--robot", "blue:parked"] * 3, "limit.robots"),
        (["--robot", "red:defendr"], 'Did you mean "defender"'),
        (["--robot", "red:path"], "X,Y of each point"),
        (["--match", "--field", "empty"], "no match timing"),
    ],
)
def test_bad_line_up_is_refused(flags, code):
    result = frcsim("run", ROBOTS / "tank", *flags)
    assert result.returncode == 2 and code in result.stderr


def test_robot_put_down_in_the_pile_gets_room(tmp_path):
    summary = play(write_project(tmp_path, "pass"), "--auto", 3, "--start", "8.27,3,0")
    assert (summary["pose"]["x"], summary["pose"]["z"]) == pytest.approx((8.27, 0), abs=0.005)


@pytest.mark.long
@pytest.mark.slow
def test_six_robot_match_loses_no_ball_and_leaves_none_inside_a_solid():
    laps = ((6.3, 7.4), (8.3, 7.4), (8.3, 0.3), (9.5, 0.3), (9.5, 7.8), (6.3, 7.8), (6.3, 0.3)) * 20
    others = (
        Entrant("blue", ROBOTS / "kitbot", (7.2, 5, 0)),  # among the balls, so that it collects
        Entrant("blue", "path", (6.3, 6, 0), laps),
        Entrant("red", ROBOTS / "kitbot", (9.3, 3, math.pi)),
        Entrant("red", "defender", (13.5, 6.5, 0)),
        Entrant("red", "path", (10.3, 2, 0), tuple((16.541 - x, 8.069 - y) for x, y in laps)),
    )
    random, checks = np.random.default_rng(1), Counter()

    def audit(session):
        if session.clock % 200_000:
            return
        pieces, game = session.game.pieces, session.game
        held = [index for player in session.players for index in player.robot.hopper.held]
        for queue in (
            *(s.queue for s in game.goals),
            *(h.queue for h in game.humans),
            game.staff,
        ):
            held += [entry[1] for entry in queue.waiting]
        free = np.flatnonzero(~pieces.balls.parked)
        assert sorted([*held, *free]) == list(range(504))
        points = pieces.balls.positions[free]
        assert depth_in_solids(session.world, points) < -0.03 and points[:, 2].min() > 0.04
        assert depth_in_solids(session.world, points, movable=True) < 0
        assert points[:, :2].min() >= 0 and (points[:, :2] <= (16.541, 8.069)).all()
        checks["audits"] += 1

    with launch_session(Settings(ROBOTS / "swerve", others=others)) as session:
        session.observers.append(audit)
        session.boot()
        session.play(Mode.AUTONOMOUS, 20)
        session.play(Mode.DISABLED, 3)
        for _ in range(70):  # wild driving at full stick, into walls and all
            for player in session.players:
                stick = Joystick(
                    dict(enumerate(random.choice((-1.0, 0.0, 1.0), 5).tolist())),
                    {int(random.choice((5, 6)))},
                )
                player.station.hold({0: stick, 1: stick})
            session.play(Mode.TELEOP, 2)
    assert checks["audits"] > 800
    assert sum(player.robot.hopper.collected for player in session.players) > 40


def test_bench_reports_its_scenes():
    scenes = json.loads(frcsim("bench", "--json").stdout)["scenes"]
    assert set(scenes) == {"one_robot", "full_field", "rebuilt", "boxes"}
    assert scenes["one_robot"]["mean_contacts"] == 4 and scenes["full_field"]["mean_contacts"] > 100
    assert all(scene["us_per_step"] > 0 for scene in scenes.values())
