"""The built-in scorer, in short stretches of play. tests/bench/scorers.py plays whole matches."""

import itertools
import math

import pytest

from frcsim_bridge.wire import Mode
from frcsim_py.cli.options import settings
from frcsim_py.errors import InputError
from frcsim_py.session.collisions import Collisions
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.recording import Recorder
from frcsim_py.session.replay import Recording
from frcsim_py.session.scorer.link import next_turn
from frcsim_py.session.summary import summarize
from frcsim_py.workflows.trials.others import on_alliance
from frcsim_py.workflows.trials.trial import SETTINGS, settings_as_json
from matches import Arena
from sessions import held_session

# A made-up game: balls lie behind a wall, and go in an open bin from anywhere near it.
BINS = """
format = 1
size = [10, 5]
period = [{ name = "play", mode = "teleop", seconds = 60 }]
piece.ball = { shape = { type = "sphere", radius = 0.12 }, mass = 0.27 }
pile = [{ piece = "ball", position = [4.4, 1.2, 0.12], count = [1, 3], pitch = 0.3 }]
[[solid]]
name = "wall"
size = [0.2, 2.6, 0.6]
position = [3, 1.3, 0.3]
[[solid]]
name = "rim"
type = "tube"
radius = 0.6
inner_radius = 0.56
length = 0.1
position = [0.6, 4.4, 1.45]
[[goal]]
position = [0.6, 4.4, 1.2]
size = [0.9, 0.9, 0.4]
points = 2
exits = [{ position = [5, 2.5, 0.2] }]
delay = 60
"""


def play(
    folder, seconds, *others, field=BINS, seed=0, path=None, observer=None, start=(9.3, 4.4, 0)
):
    (folder / "field.toml").write_text(field)
    field = str(folder / "field.toml")
    with held_session(folder, field=field, start=start, seed=seed, others=others) as session:
        if path:
            Recorder(session, path)
        session.boot()
        session.hits = Collisions(session).events
        session.observers += [observer] if observer else []
        session.play(Mode.TELEOP, seconds)
    return session


def scorer(start=(1.5, 1, 0), skill="hard"):
    return Entrant("blue", "scorer", start, skill=skill)


def test_it_fetches_from_behind_a_wall_scores_and_replays(tmp_path):
    places, path = [], tmp_path / "run.frcsim"
    parked = Entrant("red", "parked", (1.9, 2.6, 0))
    session = play(
        tmp_path,
        14,
        scorer(),
        parked,
        path=path,
        observer=lambda session: places.append(session.players[1].robot.planar_pose()[:2]),
    )
    summary, replayed = summarize(session), Recording(path).replay()
    robot = summary["others"][0]
    assert robot["hopper"]["collected"] >= 3 and summary["score"]["blue"]["total"] >= 4
    assert [hit for hit in session.hits if hit.speed > 1 or hit.other == "red 1"] == []
    assert max(itertools.starmap(math.dist, itertools.pairwise(places))) < 4.9 * 0.02  # free speed
    assert 7.5 < robot["battery"]["lowest_voltage"] < 12
    assert replayed["reproduced"] and replayed["score"] == summary["score"]
    assert summary["warnings"] == []


def test_its_shots_vary_with_the_seed_alone_and_more_at_a_lower_skill(tmp_path):
    field = BINS.replace("0.12", "0.05").replace(
        "size = [10, 5]", "size = [10, 5]\nmost_preloads = 8"
    )
    field = field.replace("count = [1, 3]", "count = [1, 4], spare = true")

    def misses(seed, skill, seconds=2.5):
        session = play(tmp_path, seconds, scorer((1.6, 3.4, 2.36), skill), field=field, seed=seed)
        return [shot.descent.miss for shot in session.players[1].robot.shots]

    hard, easy = misses(1, "hard"), misses(1, "easy", 5)
    assert hard == misses(1, "hard") != misses(2, "hard")
    assert 0.02 < sum(hard) / len(hard) < sum(easy) / len(easy)


def test_it_backs_away_from_something_that_it_cannot_see_and_goes_round(tmp_path):
    crate = "[piece.rock]\nshape = { size = [0.4, 0.9, 0.4] }\nmass = 2000\nfriction = 2\n"
    field = BINS.replace("[4.4, 1.2, 0.12]", "[8, 2.5, 0.12], twin = false").replace(
        "pitch = 0.3 }",
        'pitch = 0.3 }, { piece = "rock", position = [5.3, 2.5, 0.2], twin = false }',
    )
    field = field.replace("size = [0.2, 2.6, 0.6]", "size = [0.2, 0.2, 0.6]") + crate
    session = play(tmp_path, 8, scorer((4.4, 2.5, 0)), field=field)
    assert session.players[1].link.driver.stuck_places
    assert session.players[1].robot.hopper.collected


def test_it_hangs_its_preload_on_the_reef_and_fetches_another_from_a_station(tmp_path):
    path, others = tmp_path / "run.frcsim", (scorer((3.3, 2.3, 1)),)
    field = 'format = 1\nextends = "reefscape"\npile = []'
    session = play(tmp_path, 8, *others, field=field, seed=1, path=path, start=(12, 7, 0))
    assert len(session.players[1].robot.grippers[0].releases) == 2
    assert session.game.score()["blue"]["goals"]["L4"] >= 1
    assert Recording(path).replay()["reproduced"]


def test_it_carries_crates_into_a_bay_on_the_floor(tmp_path):
    field = 'format = 1\nextends = "crates"\nmost_preloads = 0'
    session = play(tmp_path, 5, scorer((2.4, 4, 0)), field=field)
    assert session.game.score()["blue"]["total"] == 3


def test_it_knows_when_its_hub_will_count():
    arena = Arena()
    game = arena.game
    game.set_mode("teleop")
    first_off = game.rules.auto_winner
    second_off = "red" if first_off == "blue" else "blue"
    for time, turns in (
        (0, [(0, 10), (0, 35)]),
        (20, [(15, 40), (0, 15)]),
        (100, [(0, 40), (10, 40)]),
    ):
        game.update(time)
        assert [next_turn(game, first_off), next_turn(game, second_off)] == turns


def test_it_holds_its_fire_until_its_hub_counts(tmp_path):
    periods = ", ".join(f'{{ name = "shift {n}", mode = "teleop", seconds = 2.5 }}' for n in (1, 2))
    pile = '{ piece = "fuel", position = [8, 1, 0.075], count = [8, 1], pitch = 0.2, spare = true }'
    field = f'format = 1\nextends = "rebuilt"\nperiod = [{periods}]\npile = [{pile}]'
    others = (scorer((3, 4, 0)), Entrant("red", "scorer", (13.5, 4, math.pi), skill="hard"))
    session = play(tmp_path, 4, *others, field=field)
    for player in session.players[1:]:
        is_off_first = player.robot.alliance == session.game.rules.auto_winner
        assert (player.robot.shots[0].time > 1.9) == is_off_first


def test_with_nothing_to_score_it_parks_and_says_so(tmp_path):
    session = play(tmp_path, 0.2, scorer(), field="format = 1")
    assert [text[:15] for text in summarize(session)["warnings"]] == ["[scorer.no-job]"]


def test_defender_backs_off_before_a_pin_is_a_foul(tmp_path):
    (tmp_path / "field.toml").write_text(BINS + '[foul.pin]\ntype = "pin"\npoints = 5\n')
    others, counted = (Entrant("red", "defender", (7.7, 4.5, 0)),), []
    field = str(tmp_path / "field.toml")
    with held_session(
        tmp_path, field=field, start=(9.59, 4.5, math.pi / 2), others=others
    ) as session:
        session.boot()
        referee, defender = session.game.referee, session.players[1].robot
        session.observers.append(lambda _: counted.append(referee.pin_of(defender)))
        session.play(Mode.TELEOP, 8)
    assert any(counted) and session.game.score()["red"]["fouls"] == []


def given(tmp_path, *robots):
    return settings(tmp_path, None, None, None, "blue", 0, 0.005, list(robots))


def test_skill_is_read_from_the_flag(tmp_path):
    first, second = given(tmp_path, "Red: Scorer : HARD @12,2,0", "blue:scorer").others
    assert (first.program, first.skill, first.start) == ("scorer", "hard", (12, 2, 0))
    assert second.skill == "medium"
    with pytest.raises(InputError, match='Did you mean "hard"'):
        given(tmp_path, "red:scorer:herd")


def test_a_trials_other_robots_change_sides_with_it(tmp_path):
    blue = given(tmp_path, "red:path@14,2,180,13,1", f"blue:{tmp_path}")
    red = on_alliance(blue, "red", Arena().game.field)
    path, project = SETTINGS.validate_python(settings_as_json(red)).others
    assert (path.alliance, project.alliance, project.program) == ("blue", "red", tmp_path)
    assert (*path.start, *path.points[0]) == pytest.approx((2.541, 6.069, 0, 3.541, 7.069))
