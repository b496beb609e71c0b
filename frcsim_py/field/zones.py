"""The boxes in which goals, human players, the staff and robots look for pieces in every frame.

Nearly always they are empty. One compiled call finds which aren't, and only those need Python.
"""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from frcsim_py.physics import tables
from frcsim_py.physics.algebra import Vector, add, dot, subtract, transform
from frcsim_py.physics.kernel import Program, kernel
from frcsim_py.physics.scene import NONE, Ball, Body, Scene
from frcsim_py.physics.tables import Row, Table

MARGIN = 1e-6  # m around a moving zone, so that rounding can't hide a piece


class Zone(Row):
    low: Vector  # the corners of a box along the field's axes
    high: Vector
    inside: bool = True  # or else the zone is everywhere outside the box
    body: int = NONE  # if it moves with one
    middle: Vector  # in that body's frame
    half: Vector  # of its size, along that body's axes
    occupied: bool


class Survey(Row):
    zones: Table[Zone]
    ball_count: int
    piece_bodies: Table[int]  # the pieces that aren't balls
    low: Vector  # the box that `select_pieces` looks in
    high: Vector
    found: Table[int]  # the pieces in the box that was last looked in
    # The scene's own tables.
    balls: Table[Ball]
    bodies: Table[Body]


@kernel
def _absolute(vector: Vector) -> Vector:
    return abs(vector[0]), abs(vector[1]), abs(vector[2])


@kernel
def _follow(zone: Zone, body: Body) -> None:
    """Draw the box around the zone, as it is now turned."""
    x, y, z = body.rotation
    half = dot(_absolute(x), zone.half), dot(_absolute(y), zone.half), dot(_absolute(z), zone.half)
    middle = add(body.position, transform(body.rotation, zone.middle))
    zone.low, zone.high = subtract(middle, half), add(middle, half)


@kernel
def _is_within(low: Vector, high: Vector, point: Vector) -> bool:
    x, y, z = point
    return low[2] <= z <= high[2] and low[0] <= x <= high[0] and low[1] <= y <= high[1]


@kernel
def _find_pieces(survey: Survey, low: Vector, high: Vector, inside: bool) -> int:
    """List the loose pieces whose centres are inside a box, or outside it, and count them."""
    count = 0
    for index in range(survey.ball_count):
        ball = survey.balls[index]
        if _is_within(low, high, ball.position) == inside and not ball.parked:
            survey.found[count] = index
            count += 1
    for index in range(survey.piece_bodies.length):
        body = survey.bodies[survey.piece_bodies[index]]
        if _is_within(low, high, body.position) == inside and not body.parked:
            survey.found[count] = survey.ball_count + index
            count += 1
    return count


@kernel
def select_pieces(survey: Survey, inside: int) -> int:
    return _find_pieces(survey, survey.low, survey.high, inside != 0)


@kernel
def survey_zones(survey: Survey, _: int) -> int:
    for index in range(survey.zones.length):
        zone = survey.zones[index]
        if zone.body != NONE:
            _follow(zone, survey.bodies[zone.body])
        zone.occupied = _find_pieces(survey, zone.low, zone.high, zone.inside) > 0
    return 0


compiled_survey = Program(survey_zones, Survey)
compiled_piece_selection = Program(select_pieces, Survey)


class Zones:
    """A zone is known by its number."""

    def __init__(self, scene: Scene, piece_bodies: Sequence[int]) -> None:
        self._survey = survey = tables.create(Survey)
        tables.share(survey, "balls", scene.balls)
        tables.share(survey, "bodies", scene.bodies)
        for body in piece_bodies:
            survey.piece_bodies.append(body)
        survey.ball_count = scene.balls.length
        survey.found.reserve(survey.ball_count + len(piece_bodies))
        self._zones, self._found = survey.zones, survey.found.data
        self.may_have_piece: list[bool] = []  # false where no loose piece has its centre

    def add_fixed(self, low: ArrayLike, high: ArrayLike, inside: bool = True) -> int:
        self.may_have_piece.append(True)
        return self._zones.append(low=low, high=high, inside=inside)

    def add_moving(self, body: int, middle: Vector, half: Sequence[float]) -> int:
        self.may_have_piece.append(True)
        return self._zones.append(body=body, middle=middle, half=[x + MARGIN for x in half])

    def select(self, low: ArrayLike, high: ArrayLike, inside: bool) -> list[int]:
        self._survey.low, self._survey.high = low, high  # type: ignore[assignment]
        found: list[int] = self._found[: compiled_piece_selection(self._survey, inside)].tolist()
        return found

    def survey(self) -> None:
        """Call it whenever the world has moved."""
        compiled_survey(self._survey, 0)
        self.may_have_piece = self._zones.column("occupied").tolist()

    def forget(self) -> None:
        """A piece has been put somewhere since the survey."""
        self.may_have_piece = [True] * len(self.may_have_piece)
