import math

import pytest

from frcsim_bridge.wire import Mode
from frcsim_py.errors import InputError
from frcsim_py.session.collisions import Collisions
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.inputs import MoveRobot
from sessions import held_session
from support import TANK_TOML

# It slides with no loss, and bounces clear within a step.
PUCK = TANK_TOML.replace("[drive]", "bumper_restitution = 0.9\n[drive]\nwheel_friction = 1e-9")


@pytest.mark.parametrize("gap", [0.301, 0.316, 0.331, 0.346])  # each step of a frame
def test_a_bounce_between_two_frames_is_seen_at_its_time_and_speed(tmp_path, gap):
    session = held_session(tmp_path, model=PUCK, field="empty", start=(0.425 + gap, 4, 0))
    hits = Collisions(session)
    session.boot()
    session.players[0].robot.chassis.velocity = (-3, 0, 0)
    session.play(Mode.TELEOP, 0.4)
    [hit] = [hit for hit in hits.events if hit.other == "wall"]
    assert hit.robot == "blue 1" and hit.speed == pytest.approx(3, rel=1e-3)
    assert 0 <= hit.time - gap / 3 <= 0.005


def test_pushing_is_one_hit_for_each_robot_and_watching_changes_nothing(tmp_path):
    others = (Entrant("red", "parked", (4, 4, 0)),)
    watched, plain = (held_session(tmp_path, (0.4, 0.4), field="open", others=others) for _ in "ab")
    hits = Collisions(watched)
    for session in (watched, plain):
        session.boot()
        session.play(Mode.TELEOP, 3)
    pairs = sorted((hit.robot, hit.other) for hit in hits.events)
    assert pairs == [("blue 1", "red 1"), ("red 1", "blue 1")]
    assert watched.world.state_hash == plain.world.state_hash


def test_a_moved_robot_stands_still_and_a_refused_move_changes_nothing(tmp_path):
    session = held_session(tmp_path, (0.5, 0.3))
    session.boot()
    session.play(Mode.TELEOP, 0.5)
    before, robot = session.world.state_hash, session.players[0].robot
    for x, code in ((4.6, "start.blocked"), (-1, "start.outside"), (math.nan, "value.not-finite")):
        with pytest.raises(InputError, match=code):
            session.apply(MoveRobot(0, x, 4, 0))
    assert session.world.state_hash == before
    robot.chassis.orientation = (0, 1, 0, 0)  # on its back
    session.apply(MoveRobot(0, 8.27, 2.7, 1))  # on the pile
    session.play(Mode.DISABLED, 0.5)
    position, orientation = robot.placement()
    assert position == pytest.approx((8.27, 2.7, 0), abs=0.01)
    assert orientation == pytest.approx((math.cos(0.5), 0, 0, math.sin(0.5)), abs=0.01)


def test_a_start_is_refused_inside_a_solid_that_has_a_pieces_name(tmp_path):
    (field := tmp_path / "field.toml").write_text(
        "format = 1\n[piece.crate]\nshape = { size = [0.2, 0.2, 0.2] }\nmass = 1\n"
        '[[solid]]\nname = "crate"\nsize = [2, 2, 1]\nposition = [4, 4, 0.5]\n'
    )
    with pytest.raises(InputError, match=r"start\.blocked"):
        held_session(tmp_path, field=str(field), start=(4, 4, 0))
