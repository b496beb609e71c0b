"""A shape that collides, as a file gives it."""

import dataclasses
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import model_validator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.notation.usual import Usual
from frcsim_py.physics.algebra import ZERO
from frcsim_py.world import shapes

Long = Annotated[units.Span, Usual(0, 30, "m")]
Tall = Annotated[units.Span, Usual(0, 8, "m")]
Short = Annotated[units.Span, Usual(0, 2.5, "m")]
Near = Annotated[units.Distance, Usual(0, 2.5, "m")]
DIMENSIONS = ("size", "radius", "inner_radius", "top_radius", "length", "points")


class Shape(Section):
    """A box, sphere, cylinder, disc, tube, ring, cone or convex hull."""

    type: Literal["box", "sphere", "cylinder", "disc", "tube", "ring", "cone", "hull"] = "box"
    """The kind of shape. A round shape's axis is z, until it is rotated. A ring is a torus, and a
    cone's base is at −z."""
    size: tuple[Long, Long, Tall] | None = None
    """A box's lengths along x, y and z."""
    radius: Annotated[units.Span, Usual(0, 4, "m")] | None = None
    """The outer radius of a round shape. A cone's is measured at its base."""
    inner_radius: Annotated[units.Span, Usual(0, 4, "m")] | None = None
    """The radius of a tube's or ring's hole. It makes a cone hollow, and is then measured at the
    base."""
    top_radius: Annotated[units.Span, Usual(0, 4, "m")] | None = None
    """The radius of a cone's top, if it doesn't end in a point."""
    length: Long | None = None
    """The length of a cylinder, tube or cone along its axis, or the thickness of a disc."""
    points: tuple[units.Place, ...] | None = None
    """The points that a hull is wrapped round."""
    position: units.Place = ZERO
    """Where the shape's centre is."""
    rotation: units.Rotation = ZERO
    """The shape's roll, pitch and yaw."""

    KINDS: ClassVar[dict[str, Any]] = {
        "box": shapes.Box,
        "sphere": shapes.Sphere,
        "cylinder": shapes.Cylinder,
        "disc": shapes.Cylinder,
        "tube": shapes.Tube,
        "ring": shapes.Ring,
        "cone": shapes.Cone,
        "hull": shapes.Hull,
    }

    @model_validator(mode="after")
    def _check_dimensions(self) -> Self:
        known = self.KINDS[self.type].__dataclass_fields__
        needed = [key for key in known if known[key].default is dataclasses.MISSING]
        cause = f"A {self.type} is given by its {' and '.join(needed)}."
        for key in DIMENSIONS:
            if key in needed and getattr(self, key) is None:
                raise Problem("key.missing", cause, "Add it.", key)
            if key not in known and getattr(self, key) is not None:
                raise Problem("value.conflict", cause, "Remove it.", key)
        if self.points == ():
            cure = "Give at least four points that aren't in one plane."
            raise Problem("shape.flat", "They hold no volume.", cure, "points")
        radius = self.radius or 0.0
        if self.inner_radius and self.inner_radius > radius - shapes.LEAST_WALL:
            cause = f"It leaves no wall inside the radius of {radius:g} m."
            cure = "Give the hole's radius, not its diameter, and leave at least 0.5 mm."
            raise Problem("value.out-of-range", cause, cure, "inner_radius")
        if self.top_radius and self.top_radius > radius:
            cure = "Give the wide end as the radius, and turn it over with rotation."
            raise Problem("value.reversed", "It is wider than the base.", cure, "top_radius")
        return self

    @property
    def geometry(self) -> Any:
        given = {key: getattr(self, key) for key in DIMENSIONS if getattr(self, key) is not None}
        return self.KINDS[self.type](**given)


class SmallShape(Shape):
    """A shape that a robot could carry."""

    size: tuple[Short, Short, Short] | None = None
    radius: Annotated[units.Span, Usual(0, 0.6, "m")] | None = None
    inner_radius: Annotated[units.Span, Usual(0, 0.6, "m")] | None = None
    top_radius: Annotated[units.Span, Usual(0, 0.6, "m")] | None = None
    length: Short | None = None
    points: tuple[tuple[Near, Near, Near], ...] | None = None
    position: tuple[Near, Near, Near] = ZERO
