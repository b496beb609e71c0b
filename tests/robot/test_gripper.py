"""Grippers, against closed forms, and what a run says when one places nothing."""

import copy
import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest
import tomlkit

from frcsim_bridge.wire import Mode
from frcsim_py import InputError
from frcsim_py.robot.model import load_model
from frcsim_py.session.explanation.placing import explain_grippers
from frcsim_py.session.placements import placements
from frcsim_py.session.summary import summarize
from frcsim_py.workflows.practice.match_stats import MatchStats
from matches import Arena, duty
from sessions import held_session
from support import ROBOTS, TANK

CORAL = 0.6577  # kg
ROLLER = {"name": "rollers", "type": "roller", "motor": "NEO", "motors": ["pwm:7"]}
ROLLER |= {"gearing": 10, "radius": 0.04, "mass": 0.3}
AT_THE_REEF = (5.321 + 0.45, 3.8616, math.pi)
OVER_L4 = {"position": [0.5, 0, 2.02], "rotation": [0, "90 deg", 0]}


def robot_with(gripper, *mechanisms, start=(2.5, 2, 0), **tables):
    arena = Arena("reefscape")
    table = copy.deepcopy(TANK) | {"mechanism": [ROLLER, *mechanisms], "gripper": gripper} | tables
    robot = arena.add(table, start)
    arena.game.set_mode("auto")
    return arena, robot


def reading(robot, name):
    return next(port for port in robot.harness.ports if port.spec.name == name).read()[0]


def test_the_piece_weighs_on_its_arm():
    """A spring of stiffness k holds a level arm, which sags until k·θ = −m·g·r·cos θ."""
    arm = {"name": "arm", "type": "arm", "length": 0.6, "mass": 1, "center_of_mass": 0}
    arm |= {"position": [0, 0, 0.8], "spring": {"stiffness": 40}, "damping": 5, "friction": 0}
    arena, robot = robot_with({"mount": "arm", "roller": "rollers"}, arm)
    arena.run(1.5)
    angle = robot.mechanisms["arm"].coordinate
    assert 40 * angle == pytest.approx(-CORAL * 9.81 * 0.6 * math.cos(angle), rel=0.01)
    duty(robot, -0.5, 7)
    arena.run(1.5)
    assert robot.mechanisms["arm"].coordinate == pytest.approx(0, abs=1e-3)


def test_a_jaw_drops_the_piece_with_its_mounts_motion_and_takes_one_only_by_closing():
    turret = {"name": "turret", "type": "turret", "mass": 30, "friction": 0, "position": [0, 0, 1]}
    jaw = {"name": "jaw", "type": "turret", "mass": 1, "friction": 1}
    closed = {"mechanism": "jaw", "range": [-0.1, 0.1]}
    gripper = {"mount": "turret", "position": [0.8, 0, 0], "jaw": closed, "axis": "free"}
    arena, robot = robot_with(gripper, turret, jaw)
    (grip,), pieces, links = robot.grippers, arena.pieces, robot.mechanisms
    arena.run(0.6)  # for the chassis to settle on its wheels
    index, links["turret"].speed = grip.held, 2.0
    arena.run(0.2)
    links["jaw"].coordinate = 1.0
    arena.run(0.02)
    angle, rate = links["turret"].coordinate, links["turret"].speed
    outwards = np.array([math.cos(angle), math.sin(angle), 0])
    assert grip.held is None
    assert pieces.positions()[index] == pytest.approx((2.5, 2, 1) + 0.8 * outwards, abs=0.01)
    assert pieces.velocity(index) == pytest.approx(np.cross((0, 0, rate), 0.8 * outwards), abs=0.03)
    links["turret"].speed = links["jaw"].coordinate = 0.0
    pieces.take(index, "test")
    arena.run(0.04)
    place, turn = tuple((2.5, 2.05, 1) + 0.8 * outwards), (0.8, 0.6, 0.0, 0.0)
    pieces.place(index, place, turn)
    arena.run(0.02)
    links["jaw"].coordinate = 1.0
    arena.run(0.02)
    assert grip.held is None
    links["jaw"].coordinate = 0.0
    arena.run(0.3)
    assert grip.held == index
    assert pieces.pose(index)[0] == pytest.approx(place, abs=0.03)
    assert pieces.pose(index)[1] == pytest.approx(turn, abs=0.01)


@pytest.mark.parametrize("grip", [5, 200])
def test_it_leaves_at_the_rollers_speed_or_at_what_the_grip_can_give(grip):
    gripper = {"position": [0, 0, 1], "roller": "rollers", "grip": grip}
    arena, robot = robot_with(gripper)
    duty(robot, -1, 7)
    arena.run(0.4)
    surface = -robot.mechanisms["rollers"].speed * 0.04
    (release,) = robot.grippers[0].releases
    assert release.speed == pytest.approx(min(surface, math.sqrt(2 * grip / CORAL * 0.15)), rel=0.1)
    assert arena.pieces.velocity(release.piece)[0] == pytest.approx(release.speed, abs=0.02)


def test_a_station_feeds_one_coral_which_the_sensors_and_the_current_show():
    gripper = {"position": [0, 0, 0.5], "roller": "rollers", "preload": False}
    gripper |= {"zone": {"position": [0.2, 0, 0.8], "size": [0.5, 0.5, 0.4]}}
    gripper |= {"sensors": [{"device": "dio:9"}], "gauges": [{"device": "analog:3"}]}
    arena, robot = robot_with(gripper, start=(1.14, 1.06, math.radians(-126)))
    assert (reading(robot, "dio:9"), reading(robot, "analog:3")) == (True, 0.3)
    duty(robot, 0.3, 7)
    arena.run(2.5)
    assert (reading(robot, "dio:9"), reading(robot, "analog:3")) == pytest.approx((False, 0.02))
    assert len(arena.pieces.held_by("blue right station")) == 29
    motor = list(arena.world.store.scene.motors)[-1]
    assert motor.current * motor.torque_constant * 10 > 40 * 0.04


def test_a_piece_from_the_hopper_passes_through_the_beams_in_turn():
    beams = [{"device": "dio:8", "at": -0.3}, {"device": "dio:9", "at": 0.1}]
    gripper = {"position": [0, 0, 1], "roller": "rollers", "through": True, "sensors": beams}
    arena, robot = robot_with(gripper | {"from_hopper": True, "preload": False}, hopper={})
    seen, mass = [], robot.chassis.mass
    duty(robot, 0.3, 7)
    arena.run(1, lambda: seen.append((not reading(robot, "dio:8"), not reading(robot, "dio:9"))))
    changes = [now for before, now in itertools.pairwise(seen) if now != before]
    assert changes == [(True, False), (False, False), (False, True), (False, False)]
    assert robot.chassis.mass == pytest.approx(mass - CORAL, abs=1e-3)


def findings_of(gripper, volts=-0.5, start=AT_THE_REEF, wait=1.0, seconds=1.5):
    arena, robot = robot_with({"roller": "rollers"} | gripper, start=start)
    arena.run(wait)
    duty(robot, volts, 7)
    arena.run(seconds)
    placed = placements(arena.game, robot)
    return arena, list(explain_grippers(arena.game, robot, placed, 0.0))


def test_the_cure_for_a_miss_places_the_piece():
    _, (finding,) = findings_of(OVER_L4 | {"position": [0.4, 0.09, 2.02]})
    assert finding.code == "placing.missed"
    assert '0.10 m short of and 0.09 m left of the place for "L4"' in finding.cause
    cure = {key.partition(".")[2]: value for key, value in finding.changes.items()}
    assert cure["rotation"] == ["0 deg", "90 deg", "0 deg"]
    arena, findings = findings_of(cure)
    assert (findings, arena.game.score()["blue"]["goals"]) == ([], {"L4": 1})


@pytest.mark.parametrize(
    ("code", "gripper", "options"),
    [
        ("gripper.backwards", {}, {"volts": 0.5}),
        ("gripper.backwards", {}, {"start": (2.5, 2, 0), "wait": 0}),
        ("placing.far", {}, {"start": (2.5, 2, 0)}),
        ("gripper.empty", {"preload": False}, {}),
        ("gripper.slow", {"travel": 0.9, "rotation": [0, 0, 0]}, {"volts": -0.1}),
        ("gripper.waiting", {}, {"volts": 0}),
        (None, {}, {"volts": 0.1, "start": (2.5, 2, 0)}),
    ],
)
def test_each_broken_link_is_named(code, gripper, options):
    _, findings = findings_of(OVER_L4 | gripper, **options)
    assert [finding.code for finding in findings] == [code] * bool(code)


def test_the_practice_report_counts_a_placed_piece():
    arena, robot = robot_with({"roller": "rollers"} | OVER_L4, start=AT_THE_REEF)
    session = SimpleNamespace(game=arena.game, observers=[], time=0.0)
    program, station = SimpleNamespace(odometry=None), SimpleNamespace(alliance="blue")
    stats = MatchStats(session, SimpleNamespace(robot=robot, program=program, station=station))
    duty(robot, -0.5, 7)
    arena.run(0.8)
    report = stats.report(SimpleNamespace(events=[]))
    assert (report["shots"], report["hits"], report["explanation"]) == (1, 1, [])


def test_a_gripper_needs_something_to_hold_with(tmp_path):
    text = (ROBOTS / "placer" / "frcsim.toml").read_text("utf-8")
    (path := tmp_path / "frcsim.toml").write_text(text.replace('roller = "rollers"\n', ""), "utf-8")
    with pytest.raises(InputError, match=r"gripper\[1\].roller"):
        load_model(path)


def test_a_placement_is_timed_from_the_first_period_as_a_shot_is(tmp_path):
    table = TANK | {"mechanism": [ROLLER], "gripper": {"position": [0, 0, 1], "roller": "rollers"}}
    session = held_session(
        tmp_path, (0, 0, 0, 0, -1), tomlkit.dumps(table), field="reefscape", disabled=1
    )
    session.boot()
    session.play(Mode.AUTONOMOUS, 1, lambda: session.players[0].robot.grippers[0].releases)
    summary = summarize(session)
    assert [each["time"] for each in summary["placements"]] == [pytest.approx(summary["time"])]
