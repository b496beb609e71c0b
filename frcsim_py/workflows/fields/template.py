"""The text of a new field file: what the user must add comes first, and the solids last."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import tomlkit
from numpy.typing import ArrayLike

from frcsim_py.notation.toml_text import comment_line, inline
from frcsim_py.workflows.fields.cad import Part
from frcsim_py.workflows.fields.hulls import Hull

MOST_PILES = 20  # that are suggested for a kind of piece
INTRODUCTION = """\
From `frcsim field new`. Give blue's half, in metres from the right-hand corner of blue's wall.
`frcsim field view` shows this file each time that you save it."""
PERIODS = (("auto", 15), ("pause", 3), ("teleop", 135))
GOAL = {"position": [0.5, 4, 1], "size": [0.5, 1, 0.5], "points": 2}
RULE = "---------- All below is from the tag layout and the model, for both halves. ----------"


def _comments(*texts: str) -> str:
    return "".join(comment_line(line) + "\n" for text in texts for line in text.splitlines())


def _numbers(values: ArrayLike, decimals: int = 3) -> Any:
    return (np.asarray(values, float).round(decimals) + 0.0).tolist()


def _word(name: str) -> str:
    """Only what is safe in a key, a string and a comment."""
    return re.sub(r"[^A-Za-z0-9-]+", "_", name)[:40].strip("_") or "part"


def _shape(part: Part) -> dict[str, Any]:
    """A ball, or else a box round it as it lies."""
    points = part.placed(part.mesh.vertices)
    radii = np.linalg.norm(points - part.bounds.mean(axis=0), axis=1)
    sides = part.bounds[1] - part.bounds[0]
    if np.allclose(sides, 2 * radii.max(), rtol=0.1):
        return {"type": "sphere", "radius": _numbers(radii.max())}
    return {"size": _numbers(sides)}


def _pieces(kinds: Mapping[str, Sequence[Part]], size: tuple[float, float]) -> Iterator[str]:
    """With a pile for each that starts on blue's half or the centre line."""
    for name, parts in kinds.items():
        key, lowest = _word(name).lower(), min(parts, key=lambda part: round(part.bounds[0, 2], 2))
        yield _comments(
            f"The model's {_word(name)}. Correct its shape and mass from the manual, "
            'and remove each line\'s "# ".',
            tomlkit.dumps({"piece": {key: {"shape": inline(_shape(lowest)), "mass": 0.25}}}),
        )
        places = np.unique(np.round([part.bounds.mean(axis=0) for part in parts], 3), axis=0)
        middle, width = size[0] / 2, size[1]
        own = [each for each in places if 0 < each[0] < middle + 0.01 and 0 < each[1] < width]
        lowest_height = min((each[2] for each in own), default=0.0)
        # Of many, most are in the human players' racks, and those on the carpet matter more.
        listed = [each for each in own if each[2] < lowest_height + 0.02 or len(own) <= MOST_PILES]
        for place in listed[:MOST_PILES]:
            pile = {"piece": key, "position": _numbers(place)}
            twin = {"twin": False} if place[0] > middle - 0.01 else {}
            yield _comments(tomlkit.dumps({"pile": [pile | twin]}))
        if len(own) > MOST_PILES:
            ends = f"{_numbers(np.min(own, axis=0))} to {_numbers(np.max(own, axis=0))}"
            yield f"## Not all are listed: this half has {len(own)}, from {ends}.\n"


def _solids(hulls: Sequence[Hull]) -> Iterator[dict[str, Any]]:
    """In order along the field, each with a name of its own."""
    used = Counter[str]()
    for hull in sorted(hulls, key=lambda hull: hull.bounds.mean(axis=0).round(2).tolist()):
        center, name = hull.bounds.mean(axis=0).round(3), _word(hull.name)
        used[name.lower()] += 1
        yield {
            "name": f"{name} #{used[name.lower()]}",
            "twin": False,
            "in_model": True,
            "type": "hull",
            "position": _numbers(center),
            "points": _numbers(hull.points - center),
        }


def field_text(
    model: str,
    size: tuple[float, float],
    is_mirrored: bool,
    stations: Sequence[float],
    kinds: Mapping[str, Sequence[Part]],
    tags: Sequence[dict[str, Any]],
    hulls: Sequence[Hull],
) -> str:
    top = {
        "format": 1,
        "size": _numbers(size, 4),
        "symmetry": "mirrored" if is_mirrored else "rotational",
        "boundary": "solids",
        "model": model,
        **({"stations": _numbers(stations)} if len(stations) == 3 else {}),
        "most_preloads": 1,
    }
    periods = inline([{"name": name, "mode": name, "seconds": time} for name, time in PERIODS])
    placed = [
        {"id": tag["id"]} | {key: _numbers(tag[key], 6) for key in ("position", "rotation")}
        for tag in tags
    ]
    lists = {"tag": placed, "solid": list(_solids(hulls))}
    paragraphs = (
        _comments(INTRODUCTION) + tomlkit.dumps(top),
        _comments("GUESS: copy the periods from the game manual.")
        + tomlkit.dumps({"period": periods.multiline(True)}),
        *_pieces(kinds, size),
        _comments(
            "Click on the page to measure a place. Add `exits` if pieces pass through the goal.",
            tomlkit.dumps({"goal": [GOAL]}),
        ),
        _comments(RULE),
        tomlkit.dumps({key: tables for key, tables in lists.items() if tables}),
    )
    return "\n".join(paragraphs)
