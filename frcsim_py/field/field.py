"""A field's fixed parts in a world."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from frcsim_py.errors import InputError
from frcsim_py.field.format import Material, Solid
from frcsim_py.field.frame import ALLIANCES, Side
from frcsim_py.field.loading import find_field, load_field
from frcsim_py.field.origin import Origin
from frcsim_py.field.outlines import Region
from frcsim_py.notation.usual import INCH
from frcsim_py.physics import arrange, tables
from frcsim_py.physics.algebra import Quaternion, Vector, scale
from frcsim_py.physics.collision.pairs import find_contacts
from frcsim_py.physics.kinematics import place_bodies
from frcsim_py.physics.scene import WHEEL
from frcsim_py.world.geometry import from_euler
from frcsim_py.world.shapes import Hull
from frcsim_py.world.world import World

ALLOWED_OVERLAP = 0.002  # m, for a robot that starts against something
LEAST_FROM_WALL = 0.3  # m, of the centre of a small robot
WHEEL_OVERLAP = 0.01  # m: it may stand on a thin plate


class Fixture(NamedTuple):
    """What one of the world's fixed shapes is."""

    name: str
    climbable_by: str | None = None
    alliance: str | None = None  # whose it is, if each has one


class Overlap(NamedTuple):
    name: str  # of what the robot is inside
    depth: float  # m
    way_out: Vector  # a unit vector


class Field:
    def __init__(self, world: World, name: str | Path) -> None:
        """`name` is a built-in field's, or a file's path."""
        self.world, self.path = world, find_field(str(name))
        self.file = file = load_field(self.path)
        world.warnings += [str(each._replace(key=f"field.{each.key}")) for each in file.doubts()]
        self.sides = {
            each: Side(each, file.size, file.symmetry == "mirrored") for each in ALLIANCES
        }
        self.areas = {
            alliance: {name: Region(area.outline(side)) for name, area in file.area.items()}
            for alliance, side in self.sides.items()
        }
        self.origin = Origin("corner", file.size)  # of the poses that users give and are shown
        self.fixtures: dict[int, Fixture] = {}  # by shape
        self._add_fixture(world.add_floor(**self._material(file.floor)), Fixture("floor"))
        for normal in ((1, 0, 0), (0, 1, 0)) if file.boundary == "walls" else ():
            self._add_fixture(world.add_wall((0, 0, 0), normal), Fixture("wall"))
            self._add_fixture(world.add_wall((*file.size, 0), np.negative(normal)), Fixture("wall"))
        for number, solid in enumerate(file.solid, 1):
            try:
                for side in self.sides_of(solid.twin):
                    self._add_solid(solid, side)
            except InputError as error:
                raise error.within(f"{self.path}: solid[{number}]") from None

    def sides_of(self, twin: bool) -> list[Side]:
        return list(self.sides.values())[: 1 + twin]

    def _material(self, name: str | None) -> dict[str, Any]:
        return (Material() if name is None else self.file.material[name]).model_dump()

    def _add_fixture(self, shape: Any, fixture: Fixture) -> None:
        self.fixtures[shape.indices["shapes"]] = fixture

    def _add_solid(self, solid: Solid, side: Side) -> None:
        geometry = solid.geometry
        if solid.points is not None:
            geometry = Hull([side.local(point) for point in solid.points])
        placement = side.point(solid.position), side.orientation(from_euler(*solid.rotation))
        shape = self.world.add_shape(None, geometry, *placement, **self._material(solid.material))
        climber = side.alliance if solid.climbable else None
        self._add_fixture(
            shape, Fixture(solid.name, climber, side.alliance if solid.twin else None)
        )

    def tags(self) -> Iterator[tuple[int, Vector, Quaternion]]:
        for tag in self.file.tag:
            for number, side in zip((tag.id, tag.twin_id), self.sides.values(), strict=True):
                if number is not None:
                    yield (
                        number,
                        side.point(tag.position),
                        side.orientation(from_euler(*tag.rotation)),
                    )

    def _likely_slip(self, position: Vector) -> str:
        """A question about what the user meant by a place that is off the field."""
        (length, width), given, other = self.file.size, self.origin.xy(position), self.origin.other

        def fits(x: float, y: float) -> bool:
            return min(x, y, length - x, width - y) > LEAST_FROM_WALL

        if fits(*other.xy(given)):
            return f"Is it measured from {other.description}? Then pass --origin {other.name}. "
        for unit, size in (("feet", 12 * INCH), ("inches", INCH), ("millimetres", 0.001)):
            x, y = given[0] * size, given[1] * size
            if fits(*self.origin.xy((x, y))):
                return f"Is it in {unit}? In metres that is ({x:.2f}, {y:.2f}). "
        return ""

    def check_start(self, root: int, position: Vector, orientation: Quaternion, place: str) -> None:
        """Refuse a pose of a robot's root body that is off the field or inside something."""
        length, width = self.file.size
        cure = "Start it somewhere clear, or use --field open."
        if self.file.boundary != "none" and not (
            0 < position[0] < length and 0 < position[1] < width
        ):
            cause = f"It is outside the field, which is {length:g} by {width:g} m."
            raise InputError("start.outside", place, cause, self._likely_slip(position) + cure)
        if overlaps := self.overlaps(root, position, orientation):
            name = overlaps[0].name
            code = "start.outside" if name == "wall" else "start.blocked"
            cause = f'At {self.origin.label(position)} it overlaps "{name}".'
            raise InputError(code, place, cause, cure)

    def overlaps(self, root: int, position: Vector, orientation: Quaternion) -> list[Overlap]:
        """What a robot would be inside with its root body at this pose, the deepest first."""
        self.world.store.arrange()
        scene = tables.duplicate(self.world.store.scene)  # plain Python, which needs no compile
        scene.bodies[root].position, scene.bodies[root].orientation = position, orientation
        scene.bodies.column("movable")[scene.bodies.column("root") != root] = False
        place_bodies(scene)
        arrange.make_room(scene, contacts=1000, touches=0)
        find_contacts(scene)
        found = []
        for index in range(min(scene.contacts.length, scene.contacts.capacity)):
            contact = scene.contacts[index]
            is_second = scene.bodies[scene.shapes[contact.shape_b].body].root == root
            other = contact.shape_a if is_second else contact.shape_b
            body = scene.bodies[scene.shapes[other].body].root
            fixture = self.fixtures.get(other)
            name = fixture.name if fixture else self.world.store.body_names[body]
            is_piece = fixture is None and name in self.file.piece  # The staff move those away.
            on_a_wheel = scene.shapes[contact.shape_b].kind == WHEEL
            allowed = WHEEL_OVERLAP if on_a_wheel else ALLOWED_OVERLAP
            if contact.gap < -allowed and name != "floor" and not is_piece:
                way_out = scale(contact.normal, 1.0 if is_second else -1.0)
                found.append(Overlap(name, -contact.gap, way_out))
        return sorted(found, key=lambda overlap: -overlap.depth)
