"""The part of a field file that says what is a foul. `referee.py` calls them."""

from collections.abc import Collection
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from frcsim_py.errors import suggest
from frcsim_py.field.frame import Side
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section, spelt_as
from frcsim_py.notation.usual import Usual
from frcsim_py.world.arithmetic import lengths
from frcsim_py.world.checks import Array

Points = Annotated[int, Field(ge=0, le=1000)]

# The keys that mean something to only some types of foul.
KEYS_OF_TYPES = {
    "opponent_in": ("contact",),
    "opponent_touches": ("contact",),
    "awards_climb": ("contact",),
    "solids": ("touch",),
    "piece": ("shot", "holding"),
    "allowed": ("position", "holding"),
    "distance": ("pin",),
    "repeat_points": ("pin", "contact", "touch", "position", "holding"),
}


class Area(Section):
    """A convex part of the floor, and all that is above it."""

    corners: list[tuple[units.Along, units.Along]] = Field(min_length=2, max_length=32)
    """The x and y of each corner, in order round the area. If there are two, they are a rectangle's
    opposite corners."""

    def outline(self, side: Side) -> Array:
        corners = self.corners
        if len(corners) == 2:
            (x1, y1), (x2, y2) = corners
            corners = [(x1, y1), (x2, y1), (x2, y2), (x1, y2)]
        return np.array([side.point((x, y, 0.0))[:2] for x, y in corners])

    @model_validator(mode="after")
    def _check_convex(self) -> Self:
        corners = self.outline(Side("blue"))
        edges, spokes = np.roll(corners, -1, axis=0) - corners, corners[:, None] - corners
        sides = edges[:, 0] * spokes[..., 1] - edges[:, 1] * spokes[..., 0]
        is_to_one_side = (sides.min() < -1e-6) != (sides.max() > 1e-6)
        if not (is_to_one_side and lengths(edges).min() > 1e-6):
            cure = "Give each corner once, in order, and split a hollow shape into several areas."
            raise Problem("value.conflict", "They don't enclose a convex area.", cure, "corners")
        return self


class Foul(Section):
    """Something that a robot may not do. It is called when all the conditions given hold."""

    type: Literal["pin", "contact", "touch", "shot", "position", "holding"]
    """What the robot does to commit the foul, as [Fouls](opponents.md#fouls) describes."""
    rule: str = ""
    """The rule's number in the game manual, such as "G418"."""
    points: Points
    """The points that the other alliance gets."""
    repeat_points: Points = 0
    """The points that the other alliance gets for each further `seconds` that the foul goes on."""
    seconds: Annotated[units.Seconds, Field(ge=0.1), Usual(0, 60, "s")] = 3.0
    """How long a pin may last. Any other foul is a new one after a break this long."""
    during: list[str] = Field(default=[], max_length=50)
    """The periods that the foul applies in, by name, or "auto" or "teleop". Default: all."""
    last: Annotated[units.Seconds, Usual(0, 300, "s")] | None = None
    """The foul applies only when the match has this long left, or less."""
    outside: list[str] = Field(default=[], max_length=50)
    """The foul applies only while the robot's bumpers are wholly outside all these areas of its
    alliance."""
    opponent_in: list[str] = Field(default=[], max_length=50)
    """The foul applies only while the opponent's bumpers are partly in one of these areas of its
    alliance."""
    opponent_touches: list[str] = Field(default=[], max_length=50)
    """The foul applies only while the opponent touches one of these solids of its alliance."""
    awards_climb: bool = False
    """Whether an opponent that was off the floor gets the best climb's points."""
    solids: list[str] = Field(default=[], max_length=50)
    """The other alliance's solids that a robot may not touch, in a foul of type "touch"."""
    piece: str | None = None
    """The kind of piece, in a foul of type "shot" or "holding". Default: any."""
    allowed: int = Field(default=0, ge=0)
    """How many of an alliance's robots may be there, in a foul of type "position". How many pieces
    a robot may have, in one of type "holding"."""
    distance: Annotated[units.Span, Usual(0, 5, "m")] = 1.83
    """How far the robots must part, or either must go, to stop the count of a pin."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        for key, types in KEYS_OF_TYPES.items():
            if key in self.model_fields_set and self.type not in types:
                cause = f'It means nothing to a "{self.type}" foul.'
                raise Problem("value.conflict", cause, "Remove it, or change the type.", key)
        needed = {"touch": "solids", "position": "outside"}.get(self.type)
        if needed and not getattr(self, needed):
            raise Problem("key.missing", f'A "{self.type}" foul needs it.', "Add it.", needed)
        return self

    def check_names(
        self,
        periods: Collection[str],
        areas: Collection[str],
        solids: Collection[str],
        pieces: Collection[str],
    ) -> None:
        """While the file is checked: make its references exact, or refuse them."""
        self.respell("piece", pieces)
        for key, what, names, known in (
            ("during", "period", self.during, {"auto", "teleop", *periods}),
            ("outside", "area", self.outside, areas),
            ("opponent_in", "area", self.opponent_in, areas),
            ("opponent_touches", "solid", self.opponent_touches, solids),
            ("solids", "solid", self.solids, solids),
            ("piece", "piece", [self.piece] if self.piece else [], pieces),
        ):
            names[:] = [spelt_as(name, known) for name in names]
            for name in (name for name in names if name not in known):
                cause = f'There is no {what} "{name:.40}".'
                raise Problem("value.unknown", cause, suggest(name, sorted(known)), key)
