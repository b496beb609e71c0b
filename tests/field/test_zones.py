"""The compiled survey of zones and selection, against looking at every piece with numpy."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from matches import Arena


@pytest.mark.parametrize("field", ["rebuilt", "crates"])  # balls, and bodies
def test_survey_agrees_with_looking_at_every_piece(field):
    arena, chance = Arena(field), np.random.default_rng(0)
    pieces, zones = arena.pieces, arena.pieces.zones
    turn, position = Rotation.random(random_state=1), np.array([3.0, 2.0, 5.0])
    quaternion = np.roll(turn.as_quat(), 1)
    body = arena.world.add_body(position=position, orientation=quaternion, kinematic=True)
    for index in range(0, len(pieces), 3):
        pieces.take(index, "test")
    arena.world.step()
    loose, expected = pieces.positions()[pieces.free], {}
    for _ in range(100):
        middle = chance.choice(pieces.positions()) + chance.normal(0, 0.1, 3)
        half = chance.uniform(0.01, 0.2, 3)
        inside = (np.abs(loose - middle) <= half).all(axis=1)
        expected[zones.add_fixed(middle - half, middle + half)] = inside.any()
        numbers = np.flatnonzero(pieces.free)
        assert pieces.select(middle - half, middle + half) == numbers[inside].tolist()
        assert pieces.select(middle - half, middle + half, False) == numbers[~inside].tolist()
        moving = zones.add_moving(body.indices["bodies"], turn.inv().apply(middle - position), half)
        inside = (np.abs(loose - middle) <= np.abs(turn.as_matrix()) @ half).all(axis=1)
        expected[moving] = inside.any()
    low, high = loose.min(axis=0), loose.max(axis=0)
    expected[zones.add_fixed(low, high, inside=False)] = False
    expected[zones.add_fixed(low, high - 1e-9, inside=False)] = True
    zones.survey()
    assert {zone: zones.may_have_piece[zone] for zone in expected} == expected
    assert 10 < sum(expected.values()) < 190


def test_a_piece_that_is_put_down_after_the_survey_is_not_missed():
    arena = Arena()
    zones = arena.pieces.zones
    zone = zones.add_fixed((2, 2, 2), (3, 3, 3))
    zones.survey()
    assert not zones.may_have_piece[zone]
    arena.throw((2.5, 2.5, 2.5))
    assert zones.may_have_piece[zone]
