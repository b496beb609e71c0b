"""A field file: solids, materials, game pieces, scoring zones, AprilTags and match timing.

It gives blue's half, and the field's symmetry makes red's.
"""

import math
import re
from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from frcsim_py.errors import suggest
from frcsim_py.field.bonuses import Bonus
from frcsim_py.field.fouls import Area, Foul
from frcsim_py.field.frame import LENGTH, WIDTH
from frcsim_py.field.repeats import Repeated, with_copies
from frcsim_py.field.throws import Throw
from frcsim_py.notation import units
from frcsim_py.notation.section import Document, Problem, Section, spelt_as, tidy
from frcsim_py.notation.shape import Long, Shape, SmallShape, Tall
from frcsim_py.notation.usual import PERCENT, Usual
from frcsim_py.physics import elementary
from frcsim_py.physics.algebra import ZERO, add_scaled, unit_or

FORMAT = 1
MOST_PIECES = 10_000
MOST_BODY_PIECES = 2000  # those that aren't the field's one kind of ball
Component = Annotated[units.SignedSpeed, Usual(0, 15, "m/s")]
Velocity = tuple[Component, Component, Component]
Delay = Annotated[units.Seconds, Usual(0, 60, "s")]
Count = Annotated[int, Field(ge=0, le=MOST_PIECES)]
Stand = tuple[units.Along, units.Along, units.Heading]  # x, y and yaw
Part = Annotated[units.Number, Usual(0, 1000)]  # of a direction, which may have any length
MOST_WITH_COPIES = {"solid": 2000, "marking": 2000, "pile": 1000, "goal": 200}


def _check_color(text: str) -> str:
    color = text.strip().lower()
    if not re.fullmatch(r"(#[0-9a-f]{6}|alliance|light)([0-9a-f]{2})?", color):
        cure = 'Give "#rrggbb", "alliance" or "light", and two more digits to see through it.'
        raise Problem("value.unknown", f'"{text:.40}" is not a colour.', cure)
    return color


class Material(Section):
    """The surface of a solid or the floor. A contact takes the lower friction and restitution of
    its two sides."""

    friction: Annotated[units.Coefficient, Usual(0, 10, slips=(PERCENT,))] = 10.0
    """The surface's coefficient of friction. The default is so high that the wheel's or piece's own
    applies."""
    restitution: units.Share = 1.0
    """The share of an impact's speed that comes back. With the default, the bumper's or piece's own
    applies."""


class Marking(Repeated, Shape):
    """Something that is drawn but that nothing touches, such as tape."""

    name: str
    """The name that messages and `[color]` use for this part. Several parts can share one."""
    twin: bool = True
    """Whether red's half of the field has a copy of this part."""


class Solid(Marking):
    """A fixed part of the field."""

    material: str | None = None
    """The name of the `[material.NAME]` table that describes its surface."""
    climbable: bool = False
    """Whether a robot scores by hanging from this solid."""
    in_model: bool = False
    """Whether the field's `model` shows this solid, so that the page needn't draw it too."""


class Piece(Section):
    """A kind of game piece."""

    shape: SmallShape
    """The piece's shape, about its centre of mass. The first kind that is a sphere is the field's
    ball, which is quick to simulate and feels the air."""
    mass: Annotated[units.Mass, units.POSITIVE, Usual(0, 12, "kg")]
    """The mass of one piece, which is spread evenly through it."""
    friction: units.Friction = 0.5
    """The piece's coefficient of friction against everything."""
    restitution: units.Share = 0.2
    """The share of its speed that comes back when the piece hits the field or a robot."""
    mutual_restitution: units.Share = 0.5
    """The share of their speed that comes back when two balls hit each other."""
    rolling_resistance: Annotated[units.Length, units.NOT_NEGATIVE, Usual(0, 0.1, "m")] = 0.002
    """The torque that resists rolling, for each newton of load. A box has none."""
    drag: Annotated[units.Coefficient, Usual(0, 3, slips=(PERCENT,))] = 0.47
    """A ball's coefficient of drag in the air."""
    lift: Annotated[units.Coefficient, Usual(0, 3, slips=(PERCENT,))] = 0.0
    """A ball's coefficient of lift, for each unit of its spin ratio rω/v."""


class Pile(Repeated):
    """Pieces that start in a grid."""

    piece: str
    """The kind of piece, as the name of a `[piece.NAME]` table."""
    position: units.Place
    """The middle of the grid, at the height of the pieces' centres."""
    count: tuple[Count, Count] = (1, 1)
    """The number of pieces along the field's x and y, in every copy of the pile too."""
    pitch: Annotated[units.Span, Usual(0, 5, "m")] = 0.5
    """The distance between the centres of neighbouring pieces."""
    rotation: units.Rotation = ZERO
    """The roll, pitch and yaw of each piece, on top of its shape's own."""
    spare: bool = False
    """Whether robots' preloads come from this pile, outermost first."""
    twin: bool = True
    """Whether red's half of the field has a copy of this pile."""


class Zone(Section):
    """A box in line with the field's axes. A piece is in it when its centre is."""

    position: units.Place
    """The middle of the box."""
    size: tuple[Long, Long, Tall]
    """The box's lengths along x, y and z."""


class Outlet(Section):
    """Where a piece comes onto the field."""

    position: units.Place
    """Where the piece's centre is as it comes out."""
    velocity: Velocity = ZERO
    """The piece's velocity as it comes out."""
    rotation: units.Rotation = ZERO
    """The piece's roll, pitch and yaw, on top of its shape's own."""
    spread: units.Share = 0.15
    """The most that each part of the velocity is changed at random, as a share of the speed."""


class Goal(Repeated):
    """A place where pieces score: each one that stays in it, or with `exits` or `passes_to`, each
    that passes through."""

    name: str | None = None
    """The goal's name in the summary and in bonuses. Goals of one level share it, and count a piece
    only once."""
    type: Literal["zone", "peg"] = "zone"
    """The kind of goal. A zone is a box that must hold a piece's centre. A peg is a solid rod that
    must be inside a hollow piece."""
    position: units.Place
    """The middle of a zone, or the tip of a peg."""
    size: tuple[Long, Long, Tall] | None = None
    """A zone's lengths along its own x, y and z."""
    rotation: units.Rotation = ZERO
    """The roll, pitch and yaw of a zone."""
    direction: tuple[Part, Part, Part] | None = None
    """The way that a peg points, at any length: [0, 0, 1] is straight up."""
    length: Annotated[units.Span, Usual(0, 2.5, "m")] | None = None
    """The length of a peg."""
    radius: Annotated[units.Span, Usual(0, 0.3, "m")] | None = None
    """The radius of a peg."""
    depth: Annotated[units.Length, units.NOT_NEGATIVE, Usual(0, 1, "m")] = 0.0
    """How far onto a peg a piece's nearer end must be."""
    piece: str | None = None
    """The kind of piece that counts in this goal. Default: any."""
    points: int = 1
    """The points for each piece."""
    auto_points: int | None = None
    """The points for each piece in autonomous. Default: the same as `points`."""
    exits: list[Outlet] = Field(default=[], max_length=32)
    """Where scored pieces come out again. One exit is picked at random for each piece."""
    delay: Delay = 1.0
    """The time from a piece going in until it comes out."""
    passes_to: str | None = None
    """The name of a `[chute.NAME]` of the other alliance, which gets each piece in place of
    `exits`."""
    capacity: int | None = Field(default=None, ge=1)
    """The most pieces that count while they stay in the goal. Default: one on a peg, and otherwise
    all."""
    restores_auto: bool = False
    """Whether a piece that replaces one from autonomous gets that one's points back."""
    approach: Stand | None = None
    """Where a robot stands to place a piece: the x and y of its front bumper, and its yaw."""

    @property
    def swallows(self) -> bool:
        return bool(self.exits) or self.passes_to is not None

    @model_validator(mode="after")
    def _check_dimensions(self) -> Self:
        needed = ("size",) if self.type == "zone" else ("direction", "length", "radius")
        cause = f"A {self.type} is given by its {', '.join(needed)}."
        for key in ("size", "direction", "length", "radius"):
            if key in needed and getattr(self, key) is None:
                raise Problem("key.missing", cause, "Add it.", key)
            if key not in needed and getattr(self, key) is not None:
                raise Problem("value.conflict", cause, "Remove it.", key)
        if self.type == "peg" and any(self.rotation):
            raise Problem("value.conflict", cause, "Remove it.", "rotation")
        if self.depth > (self.length or 0.0):
            cause = "It is more than the peg's length." if self.length else "Only a peg has one."
            raise Problem("value.conflict", cause, "Lower or remove it.", "depth")
        if self.direction is not None and math.hypot(*self.direction) < 1e-6:
            raise Problem(
                "value.zero-length", "It has no length.", "Give a direction.", "direction"
            )
        if self.exits and self.passes_to is not None:
            raise Problem("value.conflict", "It has exits too.", "Remove one.", "passes_to")
        if self.exits and self.repeat:
            raise Problem("value.conflict", "Exits aren't copied.", "Write each goal.", "repeat")
        if self.swallows and self.capacity is not None:
            raise Problem("value.conflict", "No piece stays in it.", "Remove it.", "capacity")
        return self

    def rod(self) -> Solid:
        """A peg's solid."""
        assert self.direction is not None and self.length is not None
        x, y, z = out = unit_or(self.direction, ZERO)
        return Solid.model_construct(
            name=self.name or "peg",
            type="cylinder",
            radius=self.radius,
            length=self.length,
            position=add_scaled(self.position, out, -self.length / 2),
            rotation=(0.0, elementary.atan2(math.hypot(x, y), z), elementary.atan2(y, x)),
        )


class Chute(Section):
    """A human player, who feeds pieces in while the robots are enabled."""

    piece: str
    """The kind of piece, as the name of a `[piece.NAME]` table."""
    count: Count
    """How many pieces the chute starts with."""
    outlets: list[Outlet] = Field(min_length=1, max_length=32)
    """Where the pieces come out. One outlet is picked at random for each piece."""
    release: Literal["near", "needed", "always", "never"] = "near"
    """When the player opens the chute. "near" is while a robot of the alliance is within `reach`.
    "needed" is while one has stopped there with room for the piece, and uses the outlet nearest to
    it."""
    reach: Annotated[units.Span, Usual(0, 20, "m")] = 1.5
    """How near a robot's centre must be to the first outlet for the player to feed it."""
    interval: Delay = 0.15
    """The time between one piece and the next."""
    refill: Zone | None = None
    """A box on the field. Pieces that are pushed into it go back in the chute."""
    throw: Throw | None = None
    """How the player throws pieces at a goal, if the game allows that."""
    preloads: bool = False
    """Whether the alliance's preloads come from this chute, once no `spare` pile has any."""
    approach: Stand | None = None
    """Where a robot stands to be fed: the x and y of its front bumper, and its yaw."""


class Tag(Section):
    """An AprilTag, facing along its own +x, as in WPILib's layouts."""

    id: int = Field(ge=0)
    """The tag's number."""
    twin_id: int | None = Field(default=None, ge=0)
    """The number of the matching tag on red's half. Default: there is none."""
    position: units.Place
    """Where the tag's centre is."""
    rotation: units.Rotation = ZERO
    """The tag's roll, pitch and yaw."""


class Period(Section):
    """A part of the match."""

    name: str
    """The period's name, under which its scores are kept."""
    mode: Literal["auto", "pause", "teleop"]
    """What the robots do in this period. They are disabled in a pause."""
    seconds: Annotated[units.Seconds, units.POSITIVE, Usual(0, 1800, "s")]
    """How long the period lasts."""


class Level(Section):
    """A height of climb. A robot reaches it by touching something climbable of its alliance, and
    not the floor."""

    name: str | None = None
    """The name by which a bonus refers to this level."""
    on: str | None = None
    """The name of the solids that the robot must touch. Default: any that are climbable."""
    above: Annotated[units.Distance, Usual(0, 3, "m")] = 0.0
    """The height that the robot's bumpers must be wholly above."""
    points: int
    """The points for this level at the end of the match. Only a robot's best level counts."""
    auto_points: int = 0
    """The points for this level at the end of autonomous."""


class Parking(Section):
    """Points for where a robot stands. A robot gets its best parking or level, not both."""

    name: str | None = None
    """The name by which a bonus refers to this parking."""
    area: str
    """The name of the `[area.NAME]` table that some part of the bumpers must be over."""
    leave: bool = False
    """Whether the robot must instead have driven, and be wholly off the area."""
    points: int = 0
    """The points for each robot at the end of the match."""
    auto_points: int = 0
    """The points for each robot at the end of autonomous."""


class FieldFile(Document):
    """A field for frcsim."""

    format: int
    """The version of this file's format, which is 1."""
    extends: str | None = None
    """The name of a built-in field to start from. This file's keys replace that field's, table by
    table, and its lists replace whole lists."""
    season: int | None = None
    """The year of the game. A built-in field is the default for programs of its year."""
    size: tuple[Long, Long] = (LENGTH, WIDTH)
    """The field's length and width."""
    boundary: Literal["solids", "walls", "none"] = "walls"
    """What surrounds the field: endlessly tall "walls", or "none". With "solids", the file gives
    the walls, and pieces can leave over them."""
    symmetry: Literal["rotational", "mirrored"] = "rotational"
    """Whether red's half is blue's turned about the centre, or reflected in the centre line."""
    floor: str | None = None
    """The name of the `[material.NAME]` table that describes the floor."""
    rules: str | None = None
    """The name of a built-in season's rules, such as "rebuilt", for what this file can't say."""
    grace: Delay = 0.0
    """How long a goal still counts after it, or the robots, are turned off."""
    return_delay: Delay = 3.0
    """The time until a piece that left the field is put back where it left."""
    most_preloads: Count = 0
    """The most pieces that each robot may start with."""
    starts: tuple[Stand, Stand, Stand] = ((2.0, 4.0, 0.0), (2.0, 5.5, 0.0), (2.0, 2.5, 0.0))
    """The x, y and yaw of blue's robots, in order, when nothing else says where they start."""
    material: dict[str, Material] = Field(default={}, max_length=50)
    """The kinds of surface, with one `[material.NAME]` table for each."""
    piece: dict[str, Piece] = Field(default={}, max_length=50)
    """The kinds of game piece, with one `[piece.NAME]` table for each."""
    solid: list[Solid] = Field(default=[], max_length=500)
    """The fixed parts of the field, with one `[[solid]]` table for each."""
    pile: list[Pile] = Field(default=[], max_length=200)
    """Where the pieces start, with one `[[pile]]` table for each group."""
    goal: list[Goal] = Field(default=[], max_length=50)
    """Blue's goals, with one `[[goal]]` table for each."""
    chute: dict[str, Chute] = Field(default={}, max_length=50)
    """Blue's human players, with one `[chute.NAME]` table for each."""
    tag: list[Tag] = Field(default=[], max_length=200)
    """The AprilTags, with one `[[tag]]` table for each."""
    tag_layout: str | None = None
    """The path from this file to [WPILib's JSON file of tags](#tags-from-wpilib), in place of
    `tag`."""
    period: list[Period] = Field(default=[], max_length=50)
    """The periods of the match, in order. With none, goals count whenever the robots are
    enabled."""
    level: list[Level] = Field(default=[], max_length=10)
    """The heights that a climb can score at."""
    area: dict[str, Area] = Field(default={}, max_length=50)
    """Blue's parts of the floor that the rules name, as `[area.NAME]` tables."""
    foul: dict[str, Foul] = Field(default={}, max_length=50)
    """The fouls that the referee calls, with one `[foul.NAME]` table for each."""
    parking: list[Parking] = Field(default=[], max_length=10)
    """Blue's places that a robot scores by ending in, or leaving."""
    bonus: list[Bonus] = Field(default=[], max_length=20)
    """The bonuses and ranking points, with one `[[bonus]]` table for each."""
    marking: list[Marking] = Field(default=[], max_length=500)
    """The parts that are only drawn, with one `[[marking]]` table for each."""
    color: dict[str, Annotated[str, AfterValidator(_check_color)]] = Field(
        default={}, max_length=1000
    )
    """The colour for each name of a solid, marking or piece: "#rrggbb", "alliance", or "light" for
    the alliance's colour while its goals count. Two more hexadecimal digits are the opacity."""
    model: str | None = None
    """A .glb file for the page to draw, found from this file. It is in metres, with z up, from
    blue's corner, as [`frcsim field new`](new-game.md) writes it."""
    stations: tuple[units.Along, units.Along, units.Along] | None = None
    """The y of blue's three driver stations. Default: they are spread evenly."""

    @property
    def ball(self) -> str | None:
        """The kind of piece that gets the fast path."""
        return next(
            (name for name, kind in self.piece.items() if kind.shape.type == "sphere"), None
        )

    @property
    def is_placed(self) -> bool:
        """Whether its main goal, the first, is one that pieces are placed in, not launched at."""
        is_placed = any(goal.type == "peg" or goal.approach is not None for goal in self.goal[:1])
        return is_placed and bool(self.piece)

    @property
    def kinds_by_goal(self) -> list[str]:
        """The kinds of piece, with that of its main goal first."""
        return sorted(
            self.piece, key=lambda kind: all(goal.piece != kind for goal in self.goal[:1])
        )

    @property
    def drawn(self) -> set[str]:
        """The names that can have a colour."""
        pegs = (goal.name or "peg" for goal in self.goal if goal.type == "peg")
        return {*(item.name for item in (*self.solid, *self.marking)), *pegs, *self.piece}

    def spelt_out(self) -> Self:
        """With every copy that `repeat` asks for, and with each peg among the solids."""
        lists: dict[str, list[Any]] = {
            table: with_copies(getattr(self, table)) for table in MOST_WITH_COPIES
        }
        lists["solid"] += [goal.rod() for goal in lists["goal"] if goal.type == "peg"]
        return self.model_copy(update=lists)

    @model_validator(mode="after")
    def _check_scoring_names(self) -> Self:
        def known(name: str, names: Collection[str], what: str, key: str) -> str:
            if (spelt := spelt_as(name, names)) not in names:
                cause = f'There is no {what} "{name}".'
                cure, table = suggest(name, names), key.partition("[")[0]
                if self.extends:
                    cure += f" If this came from the field that it extends, give `{table}` anew."
                raise Problem("value.unknown", cause, cure, key)
            return spelt

        for number, goal in enumerate(self.goal, 1):
            if goal.passes_to is not None:
                known(goal.passes_to, self.chute, "chute", f"goal[{number}].passes_to")
                goal.respell("passes_to", self.chute)
        for number, parking in enumerate(self.parking, 1):
            known(parking.area, self.area, "area", f"parking[{number}].area")
            parking.respell("area", self.area)
        climbable = sorted({solid.name for solid in self.solid if solid.climbable})
        for number, level in enumerate(self.level, 1):
            if level.on is not None:
                known(level.on, climbable, "climbable solid", f"level[{number}].on")
                level.respell("on", climbable)
        scoring: list[Goal | Level | Parking] = [*self.goal, *self.level, *self.parking]
        names = {item.name for item in scoring if item.name is not None}
        for number, bonus in enumerate(self.bonus, 1):
            what, key = "goal, level, parking or earlier bonus", f"bonus[{number}].needs"
            for need in bonus.needs:
                need.of[:] = [known(name, sorted(names), what, key) for name in need.of]
            names.add(bonus.name)
        for table, most in MOST_WITH_COPIES.items():
            if (count := sum(item.times for item in getattr(self, table))) > most:
                cause = f"With its repeats there are {count}; the limit is {most}."
                raise Problem("limit.parts", cause, "Use fewer.", table)
        return self

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        uses: list[tuple[str, Section, str, str]] = [("", self, "floor", "material")]
        for table, key in (("solid", "material"), ("pile", "piece"), ("goal", "piece")):
            for number, item in enumerate(getattr(self, table), 1):
                uses.append((f"{table}[{number}].", item, key, key))
        uses += [(f"chute.{name}.", chute, "piece", "piece") for name, chute in self.chute.items()]
        for place, user, key, table in uses:
            user.respell(key, names := getattr(self, table))
            if (name := getattr(user, key)) is not None and name not in names:
                cause = f"There is no [{table}.{name}]."
                raise Problem("value.unknown", cause, suggest(name, names), place + key)
        colors = {tidy(name): color for name, color in self.color.items()}
        for name in self.drawn - self.color.keys():
            if tidy(name) in colors:
                self.color[name] = colors[tidy(name)]
        for number, goal in enumerate(self.goal, 1):
            if goal.type == "peg" and goal.piece is not None:
                bore = self.piece[goal.piece].shape.inner_radius or 0.0
                if bore <= (goal.radius or 0.0):
                    cause = f'"{goal.piece}" has no hole that this peg fits.'
                    cure = "Give its shape a larger `inner_radius`, or make the goal a zone."
                    raise Problem("value.conflict", cause, cure, f"goal[{number}].piece")
        ids = [each for tag in self.tag for each in (tag.id, tag.twin_id) if each is not None]
        if repeated := [each for each in ids if ids.count(each) > 1]:
            raise Problem("name.repeated", f"Id {repeated[0]} is used twice.", "Change one.", "tag")
        return self

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        counts = [
            (pile.piece, pile.count[0] * pile.count[1] * pile.times * (1 + pile.twin))
            for pile in self.pile
        ]
        counts += [(chute.piece, 2 * chute.count) for chute in self.chute.values()]
        bodies = sum(count for name, count in counts if name != self.ball)
        if sum(count for _, count in counts) > MOST_PIECES or bodies > MOST_BODY_PIECES:
            cause = f"A field holds {MOST_PIECES} pieces, of which {MOST_BODY_PIECES} aren't balls."
            raise Problem("limit.pieces", cause, "Use fewer.", "pile")
        return self
