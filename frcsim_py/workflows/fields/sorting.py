"""Which of the CAD's parts are game pieces, which are solid, and which are only to be drawn."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from frcsim_py.errors import InputError, suggest
from frcsim_py.workflows.fields.cad import Part, plain_name
from frcsim_py.workflows.fields.hulls import MARGIN, gaps

FLAT = 0.012  # m: what is no higher is carpet, tape or a base plate
TINY = 0.05  # m across: nuts and rivets
PIECE_SPANS = (0.1, 1.0)  # m across the box round a piece, or round a few that touch
TOUCHING = 0.01  # m
FEWEST_PIECES = 3


def is_solid(part: Part, size: tuple[float, float]) -> bool:
    low, high = part.bounds
    is_near = (high[:2] > -MARGIN).all() and (low[:2] < np.add(size, MARGIN)).all()
    return bool(is_near and part.span > TINY and high[2] > FLAT)


def loose_names(parts: Sequence[Part], size: tuple[float, float]) -> set[str]:
    """The names of small parts that lie on the carpet in several places, touching nothing large."""
    if not (solid := [part for part in parts if is_solid(part, size)]):
        return set()
    bounds = np.array([part.bounds for part in solid])
    touching = [np.flatnonzero(gaps(each, bounds) < TOUCHING) for each in bounds]
    starts = np.cumsum([0, *map(len, touching)])
    links = csr_array((np.ones(starts[-1]), np.concatenate(touching), starts))
    count, groups = connected_components(links, directed=False)
    found = Counter[str]()
    for members in (np.flatnonzero(groups == group) for group in range(count)):
        low, high = bounds[members, 0].min(axis=0), bounds[members, 1].max(axis=0)
        is_inside = (low[:2] > 0).all() and (high[:2] < size).all()
        are_small = all(PIECE_SPANS[0] < solid[each].span < PIECE_SPANS[1] for each in members)
        if is_inside and are_small and low[2] < 2 * FLAT and high[2] < PIECE_SPANS[1]:
            found.update(solid[each].names[0] for each in members)
    return {name for name, times in found.items() if times >= FEWEST_PIECES}


def piece_name(part: Part, names: Collection[str]) -> str | None:
    """Which of these plain names it has, or an assembly that it is in."""
    return next((name for name in part.names if name in names), None)


def names_meant(typed: Sequence[str], parts: Sequence[Part]) -> set[str]:
    known = {name.lower(): name for part in parts for name in part.names}
    for name in typed:
        if plain_name(name.strip()).lower() not in known:
            cure = suggest(plain_name(name), known.values())[:400]
            raise InputError("value.unknown", "--piece", f'No part is named "{name:.60}".', cure)
    return {known[plain_name(name.strip()).lower()] for name in typed}
