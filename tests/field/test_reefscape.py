"""The 2025 game. The points that are expected here are the game manual's."""

import math
import random

import numpy as np
import pytest
from robotpy_apriltag import AprilTagField, AprilTagFieldLayout
from wpimath.geometry import Pose2d, Pose3d, Rotation3d

from frcsim_py import InputError, flip
from frcsim_py.field.bonuses import Achievement, earned
from frcsim_py.field.loading import BUILT_IN, load_field
from frcsim_py.physics.algebra import add, add_scaled
from frcsim_py.session.default_field import default_field
from frcsim_py.world.geometry import from_euler, to_pose
from matches import Arena, duty
from support import TANK, changed

LAYOUT = AprilTagFieldLayout.loadField(AprilTagField.k2025ReefscapeWelded)
FILE = load_field(BUILT_IN["reefscape"])
INCH = 0.0254


def goal_at(arena, name, tag, alliance="blue"):
    place = LAYOUT.getTagPose(tag)
    own = [s for s in arena.game.goals if (s.settings.name, s.alliance) == (name, alliance)]
    return min(own, key=lambda goal: math.dist(goal.middle[:2], (place.x, place.y)))


def offer_coral(arena, goal, aside=0.0):
    """Sends one along a branch from just off its tip."""
    x, y, z = goal.direction
    turn = from_euler(0, math.acos(z), math.atan2(y, x))
    index = arena.game.take_preload(goal.alliance, bool)
    left = (-math.sin(goal.approach[2]) * aside, math.cos(goal.approach[2]) * aside, 0)
    start = add(add_scaled(goal.middle, goal.direction, 0.17), left)
    arena.pieces.place(index, start, turn, add_scaled((0, 0, 0), goal.direction, -2.0))
    return index


def test_tags_are_wpilibs_and_the_reef_is_the_manuals():
    arena = Arena("reefscape")
    tags = {number: to_pose(at, turn) for number, at, turn in arena.game.field.tags()}
    assert sorted(tags) == list(range(1, 23))
    for number, pose in tags.items():
        error = pose.relativeTo(LAYOUT.getTagPose(number))
        assert error.translation().norm() < 0.001 and error.rotation() == Rotation3d()
    for name, top, inset in (("L2", 31.875, 1.625), ("L3", 47.625, 1.625), ("L4", 72, 1.125)):
        pegs = [s for s in arena.game.goals if s.settings.name == name]
        assert len(pegs) == 24
        for peg in pegs:
            faces = (tags[number] for number in (*range(6, 12), *range(17, 23)))
            tips = (Pose3d(*peg.middle, Rotation3d()).relativeTo(face) for face in faces)
            tip = min(tips, key=lambda each: each.translation().norm())
            level, up = math.hypot(*peg.direction[:2]), peg.direction[2]
            assert peg.middle[2] + 0.83 * INCH * level == pytest.approx(top * INCH, abs=0.002)
            assert tip.x + 0.83 * INCH * up == pytest.approx(-inset * INCH, abs=0.002)
            assert abs(tip.y) == pytest.approx(6.5 * INCH, abs=0.002)


def test_staged_pieces_stay_where_they_are():
    arena = Arena("reefscape")
    before = arena.pieces.positions().copy()
    assert (arena.pieces.names.count("coral"), arena.pieces.names.count("algae")) == (126, 18)
    arena.run(2)
    assert np.abs(arena.pieces.positions() - before).max() < 0.01


@pytest.mark.parametrize(("alliance", "low", "high"), [("blue", 21, 18), ("red", 10, 7)])
def test_coral_and_algae_score_by_the_manual(alliance, low, high):
    """`low` and `high` are faces with their algae on L2 and on L3."""
    arena = Arena("reefscape")
    game, pieces, side = arena.game, arena.pieces, arena.game.field.sides[alliance]
    algae = pieces.select(*(np.add(side.point((5.17, 4.03, 0.92)), d) for d in (-0.1, 0.1)))
    pieces.place(algae[0], side.point((8.77, 6, 2.8)))
    game.set_mode("auto")
    offer_coral(arena, goal_at(arena, "L2", low, alliance))
    top = offer_coral(arena, goal_at(arena, "L4", low, alliance))
    offer_coral(arena, goal_at(arena, "L3", high, alliance))  # the algae is in its way
    arena.run(1.5)
    score = game.score()[alliance]
    assert {name: score["goals"].get(name) for name in ("L2", "L3", "L4", "net")} == {
        "L2": 1, "L3": None, "L4": 1, "net": 1,
    }  # fmt: skip
    before = score["total"]
    assert before == 4 + 7 + 4 + 3 * score["goals"].get("L1", 0)
    game.set_mode("teleop")
    offer_coral(arena, goal_at(arena, "L3", low, alliance))
    lying = from_euler(math.pi / 2, 0, 0)
    pieces.place(game.take_preload(alliance, bool), side.point((5.2, 4.03, 0.6)), lying)
    pieces.place(algae[0], side.point((5.99, 0.3, 0.45)), None, side.direction((0, -2, 0.5)))
    pieces.take(top, "test")
    arena.run(1.5)
    assert game.rules.total(alliance) == before + 4 + 2 + (6 - 4) - 7
    assert pieces.holders[algae[0]] == f"{'red' if alliance == 'blue' else 'blue'} processor area"
    offer_coral(arena, goal_at(arena, "L4", low, alliance))  # where autonomous had one
    arena.run(1)
    assert game.rules.total(alliance) == before + 4 + 2 + (6 - 4)


def test_a_coral_that_only_passes_through_in_autonomous_leaves_no_points_to_restore():
    arena = Arena("reefscape")
    index, trough = arena.game.take_preload("blue", bool), goal_at(arena, "L1", 21).middle
    for mode, points in (("auto", 3), ("teleop", 2)):
        arena.game.set_mode(mode)
        arena.pieces.place(index, trough, from_euler(math.pi / 2, 0, 0))
        arena.run(0.04)
        assert arena.game.rules.total("blue") == points
        arena.pieces.take(index, "test")
        arena.run(0.04)


@pytest.mark.slow
def test_a_coral_hangs_only_if_the_branch_is_in_its_bore():
    """The bore's radius is 51 mm and the branch's 21 mm."""
    arena, chance = Arena("reefscape"), random.Random(1)
    arena.game.set_mode("teleop")
    tried = {}
    for number, goal in enumerate(s for s in arena.game.goals if s.settings.name == "L4"):
        aside = chance.uniform(0, 0.025) if number % 3 else chance.uniform(0.085, 0.1)
        tried[goal] = offer_coral(arena, goal, aside * chance.choice((-1, 1))), aside
    arena.run(1.5)
    for goal, (index, aside) in tried.items():
        assert (index in goal.credits) == (aside < 0.03)


def test_leaving_takes_driving_and_parking_takes_the_own_zone():
    arena = Arena("reefscape")
    leaver = arena.add(TANK, (7.3, 1, math.pi))
    arena.add(TANK, (6.5, 7, 0))  # it is off the line, but was put there
    arena.add(TANK, (7.8, 5.1, 0))  # its bumper is 3 cm into the zone
    arena.add(TANK, (9.7, 6.7, 0), "red")  # that is blue's zone
    arena.game.set_mode("auto")
    duty(leaver, 0.2, 0, 1, 2, 3)
    arena.run(0.2)
    assert arena.game.rules.total("blue") == 0  # it is still over the line
    arena.run(0.8)
    duty(leaver, 0, 0, 1, 2, 3)
    arena.game.set_mode("teleop")
    arena.run(0.1)
    scores = arena.game.score()
    assert (scores["blue"]["parking"], scores["blue"]["climb"], scores["red"]["total"]) == (5, 0, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "rim", "alliance", "points"),
    [
        ((8.697, 5.08), 0.785, "blue", 6),
        ((8.697, 5.08), 0.785, "red", 0),
        (None, 0.689, "blue", 12),
    ],
)
def test_a_cage_scores_by_its_depth_and_in_place_of_parking(place, rim, alliance, points):
    """A deep cage is fixed, so its robot has its weight out in front, under the hook."""
    reach = 0.0 if place else 0.45
    winch = {"name": "winch", "type": "elevator", "mass": 1, "range": [0.1, 1], "friction": 900}
    winch |= {"position": [reach, 0, 0], "motor": "krakenX60", "motors": ["pwm:5"], "gearing": 40}
    model = changed(
        TANK,
        mechanism=[winch],
        climber={"mount": "winch", "width": 0.1},
        chassis={"size": [0.8, 0.8, 0.3], "center_of_mass": [0.6 * reach, 0, 0.15]},
    )
    arena, (x, y) = Arena("reefscape"), place or (8.697, 6.169)
    robot = arena.add(model, (x - reach, y, 0), alliance)
    robot.mechanisms["winch"].coordinate = rim + 0.05
    arena.game.set_mode("teleop")
    arena.run(0.1)
    assert arena.game.rules.total(alliance) == (2 if alliance == "blue" else 0)
    duty(robot, -0.5, 5)
    arena.run(1.6)
    score = arena.game.score()[alliance]
    assert (score["climb"], score["parking"]) == (points, 0)


def bonuses_for(blue, red=(), robots=3):
    own = {"blue": list(blue), "red": list(red)}
    return [each.name for each in earned(FILE.bonus, own, dict.fromkeys(own, robots))["blue"]]


def test_ranking_points_are_the_manuals():
    def some(count, name, mode="teleop", points=1):
        return [Achievement(name, mode, points)] * count

    left, processed = some(3, "leave", "auto"), some(2, "processor")
    assert bonuses_for(left + some(1, "L1", "auto")) == ["auto"]
    assert bonuses_for(left[:2] + some(1, "L1", "auto")) == bonuses_for(left + some(1, "L1")) == []
    three = some(5, "L1") + some(5, "L2") + some(9, "L4")
    assert bonuses_for(three + some(4, "L3") + processed, processed[:1]) == []
    assert bonuses_for(three + some(5, "L3")) == ["coral"]
    assert bonuses_for(three + processed, processed) == ["coopertition", "coral"]
    assert bonuses_for(three + some(5, "L3") + processed, processed) == ["coopertition", "coral"]
    assert bonuses_for(some(2, "shallow climb", points=6)) == []
    assert bonuses_for(some(1, "deep climb", points=12) + some(1, "park", points=2)) == ["barge"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[[goal]]\ntype = "peg"\nposition = [1, 1, 1]\nlength = 1\nradius = 0.1', "direction"),
        ('[[goal]]\nposition = [1, 1, 1]\nsize = [1, 1, 1]\npasses_to = "x"', 'no chute "x"'),
        ("[piece.coral.shape]\ninner_radius = 0.02", "no hole"),
        ('[[bonus]]\nname = "b"\nneeds = { of = "L5" }', 'bonus "L5"'),
        ('[[parking]]\narea = "barge"', "barge zone"),
        ('[[level]]\npoints = 1\non = "net"', "no climbable solid"),
        ('[[pile]]\npiece = "algae"\nposition = [1, 1, 1]\nrepeat = { count = 2 }', "`step`"),
        (
            '[[marking]]\nname = "m"\nsize = [1, 1, 1]\n'
            "repeat = [{ count = 99, about = [1, 1] }, { count = 99, about = [2, 2] }]",
            "9801",
        ),
    ],
)
def test_a_faulty_goal_or_bonus_is_named(tmp_path, text, words):
    (path := tmp_path / "field.toml").write_text(f'format = 1\nextends = "reefscape"\n{text}')
    with pytest.raises(InputError, match=words):
        load_field(path)


@pytest.mark.parametrize(
    ("release", "source", "model", "field"),
    [
        ("2025.3.2.0", "", "", "reefscape"),
        (None, "AprilTagField.k2025ReefscapeWelded", "", "reefscape"),
        ("2026.2.1", "AprilTagField.k2025ReefscapeWelded", "", "rebuilt"),
        ("2025.3.2.0", "'2026-rebuilt-welded.json'", "", "rebuilt"),
        ("2024.3.2", "", "", "rebuilt"),
        ("2027.0.0a7", "", "", "rebuilt"),
        (None, "", "", "rebuilt"),
        ("2026.2.1", "", '[Code]\nField = "reefscape"', "reefscape"),
    ],
)
def test_the_default_field_is_the_programs_season(tmp_path, release, source, model, field):
    if release:
        (tmp_path / "pyproject.toml").write_text(f'[tool.robotpy]\nrobotpy_version = "{release}"')
    (tmp_path / "robot.py").write_text(source)
    (tmp_path / "frcsim.toml").write_text(model)
    assert default_field(tmp_path) == field


def test_a_misspelt_field_in_the_model_is_named(tmp_path):
    (tmp_path / "frcsim.toml").write_text('[code]\nfield = "reefscap"')
    with pytest.raises(InputError, match=r'code.field.*"reefscape"'):
        default_field(tmp_path)


def test_flip_follows_the_fields_symmetry():
    twin = flip(LAYOUT.getTagPose(14), "corner", "reefscape").relativeTo(LAYOUT.getTagPose(5))
    assert twin.translation().norm() < 0.001 and twin.rotation() == Rotation3d()
    assert flip(Pose2d(2, 1, 0.5), "corner", "crates") == Pose2d(7.7536, 1, math.pi - 0.5)
    assert flip(Pose2d(2, 1, 0.5), "center", "crates") == Pose2d(-2, 1, math.pi - 0.5)
    turned = flip(Pose3d(2, 1, 3, Rotation3d(0.1, 0.2, 0.3)), "corner", "crates")
    assert turned == Pose3d(7.7536, 1, 3, Rotation3d(-0.1, 0.2, math.pi - 0.3))
