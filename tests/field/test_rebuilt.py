import math
from collections import Counter

import numpy as np
import pytest
from robotpy_apriltag import AprilTagField, AprilTagFieldLayout

from frcsim_py.world.geometry import to_euler, to_pose
from matches import DRIVE, SWERVE, Arena, depth_in_solids, duty
from support import TANK, changed, readings_of

OVER_THE_HUB = {"blue": (4.626, 4.035, 2.2), "red": (11.915, 4.035, 2.2)}


def test_tags_are_wpilibs_and_lie_on_the_solids(within):
    field = Arena().game.field
    layout = AprilTagFieldLayout.loadField(AprilTagField.k2026RebuiltWelded)
    tags = {number: to_pose(*pose) for number, *pose in field.tags()}
    assert sorted(tags) == sorted(tag.ID for tag in layout.getTags())
    assert field.file.size == pytest.approx(
        (layout.getFieldLength(), layout.getFieldWidth()), abs=0.001
    )
    for tag in layout.getTags():
        error = tags[tag.ID] - tag.pose
        within("REBUILT's tags against WPILib's layout, m", error.translation().norm(), 3e-4)
        assert abs(math.remainder(error.rotation().angle, math.tau)) < 1e-3
        point = np.array([list(tag.pose.translation())])
        within(
            "WPILib's tags from our solids' surfaces, m",
            abs(depth_in_solids(field.world, point)),
            0.01,
        )


def test_504_balls_start_where_the_manual_says_and_stay_there():
    arena = Arena()
    for y in (2.5, 4, 5.5):
        arena.add(SWERVE, (2, y, 0))
    before = arena.pieces.positions().copy()
    arena.run(2)
    assert np.abs(arena.pieces.positions() - before).max() < 1e-6
    assert sorted(Counter(arena.pieces.holders).values()) == [8, 8, 8, 24, 24, 432]
    middle = arena.pieces.select((8.27 - 0.915, 4.035 - 2.615, 0), (8.27 + 0.915, 4.035 + 2.615, 1))
    assert len(middle) == 408 - 24 and arena.world.store.scene.active_balls.length == 0
    arena.pieces.place(middle[0], (4, 7, 1))  # They lie still because they rest, not for good.
    arena.run(0.2)
    assert arena.pieces.positions()[middle[0], 2] == pytest.approx(1 - 9.81 * 0.2**2 / 2, abs=0.01)


@pytest.mark.parametrize(
    "table", [SWERVE, changed(TANK, gyro={"device": "adis16470"})], ids=["swerve", "tank"]
)
@pytest.mark.parametrize("power", [0.3, 0.6])
def test_crossing_a_bump_pitches_the_gyro_and_leaves_odometry_error(table, power):
    arena, pitches = Arena(), []
    robot = arena.add(changed(table, sensors={"ideal": True}), (2.5, 2.5, 0))
    wheel, radius, _ = robot.wheels[0]
    gyro = next(port.spec.name for port in robot.harness.ports if port.spec.role == "imu")
    for frame in range(400):
        duty(robot, min(power, frame / 50), *(DRIVE if table is SWERVE else range(4)))
        arena.run(0.02)
        pitches.append(math.degrees(readings_of(robot.harness, gyro)["pitch"]))
        if robot.placement()[0][0] > 6.3:
            break
    x = robot.placement()[0][0]
    assert x > 6.3 and (min(pitches), max(pitches)) == pytest.approx(
        (-15, 15), abs=2.5 if power < 0.5 else 6
    )
    assert abs(wheel.coordinate * radius - (x - 2.5)) > 0.02


@pytest.mark.parametrize(("height", "passes"), [(0.55, True), (0.60, False)])
@pytest.mark.parametrize("start", [(2.5, 0.64, 0), (14, 0.64, math.pi)])
def test_trench_lets_only_a_low_robot_through(height, passes, start):
    arena = Arena()
    robot = arena.add(changed(TANK, chassis={"size": [0.85, 0.8, height]}), start)
    duty(robot, 0.3, 0, 1, 2, 3)
    arena.run(3.2)
    travelled = abs(robot.placement()[0][0] - start[0])
    assert travelled > 3.5 if passes else travelled == pytest.approx(4.55 - 0.425 - 2.5, abs=0.06)


def test_ball_scores_through_the_opening_and_comes_out_in_the_neutral_zone():
    arena = Arena()
    arena.game.set_mode("auto")
    inside = arena.throw((4.626 - 0.42, 4.035, 2))
    outside = arena.throw((4.626 - 0.63, 4.035, 2))
    from_behind = arena.throw((6.2, 4.035, 2.4), (-5, 0, 0))
    arena.run(2.5)
    x = arena.pieces.positions()[:, 0]
    assert arena.game.score()["blue"]["by_period"] == {"auto": 1} and arena.pieces.free.sum() == 456
    assert x[inside] > 5.3 and x[outside] < 4 and x[from_behind] > 5.2


@pytest.mark.parametrize(("winner", "loser"), [("blue", "red"), ("red", "blue")])
def test_hubs_shift_and_count_for_three_seconds_more(winner, loser):
    arena = Arena()
    game, seen = arena.game, {winner: [], loser: []}

    def probe(seconds):
        """Drops a ball in each hub, to land at about that many seconds into the match."""
        arena.run(seconds - 0.4 - game.time)
        before = {side: game.rules.total(side) for side in seen}
        for side in seen:
            arena.throw(OVER_THE_HUB[side])
        arena.run(0.6)
        for side, scored in seen.items():
            scored.append(game.rules.total(side) - before[side])

    game.set_mode("auto")
    arena.run(20)
    game.set_mode(None)
    arena.throw(OVER_THE_HUB[winner])  # in the pause, it still counts for autonomous
    arena.run(3)
    assert game.rules.message == ""
    game.set_mode("teleop")
    assert (game.rules.message, game.time_left()) == (winner[0].upper(), 140)
    for seconds in (25, 35.5, 36.5, 57.5, 58.5, 62, 90, 115, 140):
        probe(seconds)
    arena.run(163 - game.time)
    game.set_mode(None)
    probe(165.5)
    probe(166.5)
    assert seen[winner] == [1, 1, 0, 0, 1, 1, 0, 1, 1, 1, 0]
    assert seen[loser] == [1, 1, 1, 1, 1, 0, 1, 0, 1, 1, 0]
    assert game.score()[winner]["ranking_points"] == 1  # 8 all


@pytest.mark.parametrize("pause", [0, 1, 3])
@pytest.mark.parametrize("alliance", ["blue", "red"])
def test_balls_in_the_air_as_autonomous_ends_count_for_it_within_three_seconds(alliance, pause):
    arena, (x, y, z) = Arena(), OVER_THE_HUB[alliance]
    game = arena.game
    game.set_mode("auto")
    arena.throw((x, y, z), (0, 0, 5))  # in the hub after some 1.2 s
    arena.throw((x, y, z + 1), (0, 0, 25))  # after some 4 s, which is too late for autonomous
    arena.throw((2, 2, 2))
    arena.run(0.1)
    before = arena.world.state_hash
    assert game.score()[alliance]["by_period"] == {"auto": 1}
    assert (game.rules.total(alliance), arena.world.state_hash) == (0, before)
    game.set_mode(None)
    arena.run(pause)
    game.set_mode("teleop")
    assert game.rules.message == alliance[0].upper()
    arena.run(6 - pause)
    assert game.score()[alliance]["by_period"] == {"auto": 1, "transition": 1}


def test_tie_in_autonomous_is_drawn_by_the_seed():
    def message(seed):
        game = Arena(seed=seed).game
        game.set_mode("teleop")
        return game.rules.message

    messages = [message(seed) for seed in (0, 0, 1, 2, 3, 4, 5)]
    assert messages[0] == messages[1] and set(messages) == {"B", "R"}


def test_ball_that_leaves_comes_back_where_it_left():
    arena = Arena()
    index = arena.throw((6, 1, 1), (0, -4, 1))
    arena.run(1)
    assert arena.pieces.holders[index] == "staff"
    arena.run(4)
    assert arena.pieces.free[index] and arena.pieces.positions()[index] == pytest.approx(
        (6, 0.15, 0.075), abs=0.2
    )


def test_human_player_feeds_only_their_own_enabled_robot_and_takes_from_the_corral():
    arena = Arena()
    arena.add(TANK, (1.4, 0.666, 0), "blue")
    arena.add(TANK, (15.2, 7.4, 0), "blue")
    arena.throw((16.42, 7.6, 0.14), (3, 0, 0))
    arena.run(1)
    assert [len(arena.pieces.held_by(f"{side} outpost")) for side in ("blue", "red")] == [24, 25]
    arena.game.set_mode("teleop")
    arena.run(2)
    assert len(arena.pieces.select((0, 0, 0), (2, 2, 1))) >= 10
    assert len(arena.pieces.held_by("red outpost")) == 25


CLIMBER = changed(
    TANK,
    mechanism=[
        {
            "name": "winch",
            "type": "elevator",
            "mass": 1,
            "range": [0.15, 1.3],
            "position": [0.395, 0, 0.12],
        }
        | {"motor": "krakenX60", "motors": ["pwm:5"], "gearing": 40, "friction": 900}
    ],
    climber={"mount": "winch"},
    chassis={"size": [0.7, 0.9, 0.4], "center_of_mass": [0.1, 0, 0.18]},
    drive={"wheelbase": 0.55},
)


@pytest.mark.parametrize(
    ("rung", "mode", "alliance", "points"),
    [
        (0.686, "auto", "blue", 15),
        (0.686, "teleop", "blue", 10),
        (1.143, "teleop", "blue", 20),
        (0.686, "teleop", "red", 0),
    ],
)
def test_robot_hooks_a_rung_and_hangs_from_it(rung, mode, alliance, points):
    arena = Arena()
    robot = arena.add(CLIMBER, (1.062 + 0.396, 3.746, math.pi), alliance)
    winch = robot.mechanisms["winch"]
    winch.coordinate = rung + 0.1 - 0.12
    arena.game.set_mode(mode)
    arena.run(0.5)
    assert arena.game.rules.total(alliance) == 0
    duty(robot, -0.6, 5)
    arena.run(6)
    duty(robot, 0, 5)
    arena.run(3)
    assert winch.position[2] == pytest.approx(rung + 0.021, abs=0.01)
    assert robot.bumper_height() > 0.15 and abs(to_euler(robot.chassis.orientation)[1]) < 0.4
    assert arena.game.rules.total(alliance) == points


@pytest.mark.parametrize("power", [0.35, 0.5, 0.8])
def test_robot_that_drives_into_the_depot_can_back_out(power):
    arena = Arena()
    robot = arena.add(TANK, (2, 5.96, math.pi))
    for value, seconds in ((power, 3), (-0.6, 1.5)):
        duty(robot, value, 0, 1, 2, 3)
        arena.run(seconds)
    assert robot.placement()[0][0] > 2


def test_robot_moved_into_the_pile_gets_room():
    arena = Arena()
    robot = arena.add(TANK, (2, 2, 0))
    arena.run(0.5)
    robot.move_to((8.27, 3, 0.7))
    arena.run(2)
    assert robot.placement()[0] == pytest.approx((8.27, 3, 0), abs=0.005)
    robot.chassis.velocity = (2 * np.cos(0.7), 2 * np.sin(0.7), 0)  # It is free to roll on.
    arena.run(0.2)
    assert robot.placement()[0][0] > 8.4
