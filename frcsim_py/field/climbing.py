"""Judging where a robot ends: a climb by what it touches, and a parking by its bumpers."""

from frcsim_py.field.contestant import Contestant
from frcsim_py.field.field import Field
from frcsim_py.field.format import Level, Parking

FLOOR_HEIGHT = 0.02  # m: touching anything this low is touching the floor
TOUCHING = 1e-3  # m


def levels_reached(field: Field, robot: Contestant, alliance: str) -> list[Level]:
    if robot.placement()[0][2] < 0.005:  # as nearly always
        return []
    scene = field.world.store.scene
    contacts, held = scene.contacts, set()
    roots = scene.bodies.column("root")[scene.shapes.column("body")]
    columns = [contacts.column(name) for name in ("shape_a", "shape_b", "point", "gap")]
    own = (roots[columns[0]] == robot.root) | (roots[columns[1]] == robot.root)
    for a, b, point, gap in zip(*(column[own].tolist() for column in columns), strict=True):
        fixture = field.fixtures.get(a) or field.fixtures.get(b)
        if fixture is not None and gap < TOUCHING:
            if point[2] < FLOOR_HEIGHT:
                return []
            if fixture.climbable_by == alliance:
                held |= {fixture.name, None}
    height = robot.bumper_height()
    return [level for level in field.file.level if level.on in held and height > level.above]


def parkings_reached(field: Field, robot: Contestant, mode: str, has_driven: bool) -> list[Parking]:
    """The parkings that the robot has earned, of those that are worth points in this mode."""
    reached = []
    for parking in field.file.parking:
        if parking.auto_points if mode == "auto" else parking.points:
            is_off = not field.areas[robot.alliance][parking.area].has_part_of(robot)
            if (is_off and has_driven) if parking.leave else not is_off:
                reached.append(parking)
    return reached
