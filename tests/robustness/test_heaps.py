"""A heap of overlapping things is refused before all of its contacts have been counted."""

import numpy as np
import pytest

from frcsim_py import Box, World
from frcsim_py.errors import SimulationError
from frcsim_py.physics.scene import MOST_CONTACTS

CUBE = Box((1, 1, 1))


def bodies(world, places):
    for place in places[:500]:
        world.add_shape(world.add_body(1, 1, place), CUBE)


def pieces(world, places):
    for place in places[:500]:
        world.add_piece(CUBE, 1, place)


def balls(world, places):
    world.add_balls(places, radius=1, mass=1)


@pytest.mark.parametrize("add", [bodies, pieces, balls])
def test_the_search_stops_at_the_limit(add):
    """The 500 cubes have about 500,000 contacts, and the 20,000 balls have 200 million."""
    world = World()
    add(world, np.random.default_rng(0).random((20_000, 3)) / 10)
    with pytest.raises(SimulationError, match=r"limit\.contacts"):
        world.step()
    scene = world.store.scene
    counted = max(scene.contacts.length, scene.touches.length, scene.patch_points.length)
    assert counted < 1.2 * MOST_CONTACTS and world.time == 0
