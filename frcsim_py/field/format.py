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
    """A contact takes the lower friction and restitution of its two sides."""

    friction: Annotated[units.Coefficient, Usual(0, 10, slips=(PERCENT,))] = 10.0
    """The default leaves it to the wheel or piece."""
    restitution: units.Share = 1.0
    """The default leaves it to the bumper or piece."""


class Marking(Repeated, Shape):
    """Something that is drawn but that nothing touches, such as tape."""

    name: str
    """For messages and colours. Several can share one."""
    twin: bool = True
    """Whether red has one too."""


class Solid(Marking):
    """A fixed part of the field."""

    material: str | None = None
    """One of the `[material.NAME]` tables."""
    climbable: bool = False
    """Whether a robot that hangs from it scores."""
    in_model: bool = False
    """Whether the field's `model` shows it, so that the page needn't draw it too."""


class Piece(Section):
    """A kind of game piece."""

    shape: SmallShape
    """About its centre of mass. The first sphere gets the fast path for balls, and the air."""
    mass: Annotated[units.Mass, units.POSITIVE, Usual(0, 12, "kg")]
    """Spread evenly through it."""
    friction: units.Friction = 0.5
    """Against everything."""
    restitution: units.Share = 0.2
    """Against the field and robots."""
    mutual_restitution: units.Share = 0.5
    """Of one ball against another."""
    rolling_resistance: Annotated[units.Length, units.NOT_NEGATIVE, Usual(0, 0.1, "m")] = 0.002
    """The resisting torque per unit of load. A box has none."""
    drag: Annotated[units.Coefficient, Usual(0, 3, slips=(PERCENT,))] = 0.47
    """A ball's drag coefficient."""
    lift: Annotated[units.Coefficient, Usual(0, 3, slips=(PERCENT,))] = 0.0
    """A ball's lift coefficient per unit of spin ratio, rω/v."""


class Pile(Repeated):
    """Pieces that start in a grid."""

    piece: str
    """One of the `[piece.NAME]` tables."""
    position: units.Place
    """The grid's middle, at the height of the pieces' centres."""
    count: tuple[Count, Count] = (1, 1)
    """Along x and y."""
    pitch: Annotated[units.Span, Usual(0, 5, "m")] = 0.5
    """Between neighbours' centres."""
    rotation: units.Rotation = ZERO
    """Roll, pitch and yaw of each piece, on top of its shape's."""
    spare: bool = False
    """Whether robots' preloads come from here, outermost first."""
    twin: bool = True
    """Whether red has one too."""


class Zone(Section):
    """A box in line with the field's axes. A piece is in it when its centre is."""

    position: units.Place
    """Its middle."""
    size: tuple[Long, Long, Tall]
    """Along x, y and z."""


class Outlet(Section):
    """Where a piece comes onto the field."""

    position: units.Place
    """Of the piece's centre."""
    velocity: Velocity = ZERO
    """As it comes out."""
    rotation: units.Rotation = ZERO
    """The piece's roll, pitch and yaw, on top of its shape's."""
    spread: units.Share = 0.15
    """The most that each component is changed at random, as a share of the speed."""


class Goal(Repeated):
    """It scores each piece that stays in it, or with `exits` or `passes_to`, passes through."""

    name: str | None = None
    """For the summary and bonuses. Goals of one level share it, and count a piece only once."""
    type: Literal["zone", "peg"] = "zone"
    """A zone is a box that holds a piece's centre. A peg is a solid rod, inside a hollow piece."""
    position: units.Place
    """A zone's middle, or a peg's tip."""
    size: tuple[Long, Long, Tall] | None = None
    """A zone's, along its x, y and z."""
    rotation: units.Rotation = ZERO
    """A zone's roll, pitch and yaw."""
    direction: tuple[Part, Part, Part] | None = None
    """The way that a peg points, at any length: [0, 0, 1] is straight up."""
    length: Annotated[units.Span, Usual(0, 2.5, "m")] | None = None
    """A peg's."""
    radius: Annotated[units.Span, Usual(0, 0.3, "m")] | None = None
    """A peg's."""
    depth: Annotated[units.Length, units.NOT_NEGATIVE, Usual(0, 1, "m")] = 0.0
    """How far onto a peg a piece's nearer end must be."""
    piece: str | None = None
    """The kind that counts. If left out, any."""
    points: int = 1
    """For each piece."""
    auto_points: int | None = None
    """In autonomous, if that differs."""
    exits: list[Outlet] = Field(default=[], max_length=32)
    """One is picked at random for each piece."""
    delay: Delay = 1.0
    """From going in to coming out."""
    passes_to: str | None = None
    """A `[chute.NAME]` of the other alliance, which gets each piece in place of `exits`."""
    capacity: int | None = Field(default=None, ge=1)
    """The most pieces that count while they stay in it. If left out, one on a peg, else all."""
    restores_auto: bool = False
    """Whether a piece that replaces one from autonomous gets that one's points back."""
    approach: Stand | None = None
    """For a goal that pieces are placed in: the x and y of a robot's front bumper, and its yaw."""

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
    """One of the `[piece.NAME]` tables."""
    count: Count
    """How many it starts with."""
    outlets: list[Outlet] = Field(min_length=1, max_length=32)
    """One is picked at random for each piece."""
    release: Literal["near", "needed", "always", "never"] = "near"
    """When the player opens it. "near" is while a robot of the alliance is within reach. "needed"
    is while one has stopped there with room for the piece, and uses the outlet nearest to it."""
    reach: Annotated[units.Span, Usual(0, 20, "m")] = 1.5
    """From the first outlet to the robot's centre."""
    interval: Delay = 0.15
    """Between pieces."""
    refill: Zone | None = None
    """Pieces that are pushed in here go back in the chute."""
    throw: Throw | None = None
    """How the player throws pieces at a goal, if the game allows that."""
    preloads: bool = False
    """Whether the alliance's preloads come from here, once no `spare` pile has any."""
    approach: Stand | None = None
    """To be fed: the x and y of a robot's front bumper, and its yaw."""


class Tag(Section):
    """An AprilTag, facing along its own +x, as in WPILib's layouts."""

    id: int = Field(ge=0)
    """Its number."""
    twin_id: int | None = Field(default=None, ge=0)
    """The number of red's, if there is one."""
    position: units.Place
    """Of its centre."""
    rotation: units.Rotation = ZERO
    """Roll, pitch and yaw."""


class Period(Section):
    """A part of the match."""

    name: str
    """Scores are kept by this."""
    mode: Literal["auto", "pause", "teleop"]
    """Robots are disabled in a pause."""
    seconds: Annotated[units.Seconds, units.POSITIVE, Usual(0, 1800, "s")]
    """Its length."""


class Level(Section):
    """A robot reaches it by touching something climbable of its alliance, and not the floor."""

    name: str | None = None
    """For bonuses."""
    on: str | None = None
    """The name of the solids that it must touch. If left out, any that are climbable."""
    above: Annotated[units.Distance, Usual(0, 3, "m")] = 0.0
    """The height that its bumpers must be wholly above."""
    points: int
    """At the end of the match. Only the best level counts."""
    auto_points: int = 0
    """At the end of autonomous."""


class Parking(Section):
    """Points for where a robot stands. A robot gets its best parking or level, not both."""

    name: str | None = None
    """For bonuses."""
    area: str
    """One of the `[area.NAME]` tables, which any part of the bumpers must be over."""
    leave: bool = False
    """Whether the robot must instead have driven, and be wholly off the area."""
    points: int = 0
    """At the end of the match."""
    auto_points: int = 0
    """At the end of autonomous."""


class FieldFile(Document):
    """A field for frcsim."""

    format: int
    """The version of this file's format: 1."""
    extends: str | None = None
    """A built-in field. This file's keys replace its keys, table by table, and lists whole."""
    season: int | None = None
    """Its year. A built-in field is the default for programs of that year."""
    size: tuple[Long, Long] = (LENGTH, WIDTH)
    """Length and width."""
    boundary: Literal["solids", "walls", "none"] = "walls"
    """Endlessly tall "walls", or "none". With "solids" the file gives them; pieces can leave."""
    symmetry: Literal["rotational", "mirrored"] = "rotational"
    """Whether red's half is blue's turned about the centre, or reflected in the centre line."""
    floor: str | None = None
    """The floor's material."""
    rules: str | None = None
    """A built-in season's rules, for what this file can't say: "rebuilt"."""
    grace: Delay = 0.0
    """How long a goal still counts after it, or the robots, are turned off."""
    return_delay: Delay = 3.0
    """Until a piece that left the field is put back where it left."""
    most_preloads: Count = 0
    """For each robot."""
    starts: tuple[Stand, Stand, Stand] = ((2.0, 4.0, 0.0), (2.0, 5.5, 0.0), (2.0, 2.5, 0.0))
    """The x, y and yaw of blue's robots, in order, when nothing else says where they start."""
    material: dict[str, Material] = Field(default={}, max_length=50)
    """One `[material.NAME]` table for each."""
    piece: dict[str, Piece] = Field(default={}, max_length=50)
    """One `[piece.NAME]` table for each kind."""
    solid: list[Solid] = Field(default=[], max_length=500)
    """One `[[solid]]` table for each."""
    pile: list[Pile] = Field(default=[], max_length=200)
    """One `[[pile]]` table for each."""
    goal: list[Goal] = Field(default=[], max_length=50)
    """Blue's goals."""
    chute: dict[str, Chute] = Field(default={}, max_length=50)
    """Blue's, as `[chute.NAME]` tables."""
    tag: list[Tag] = Field(default=[], max_length=200)
    """One `[[tag]]` table for each."""
    tag_layout: str | None = None
    """[WPILib's JSON file of tags](#tags-from-wpilib), found from this file, in place of `tag`."""
    period: list[Period] = Field(default=[], max_length=50)
    """In order. With none, goals count whenever the robots are enabled."""
    level: list[Level] = Field(default=[], max_length=10)
    """The heights that a climb can score at."""
    area: dict[str, Area] = Field(default={}, max_length=50)
    """Blue's parts of the floor that the rules name, as `[area.NAME]` tables."""
    foul: dict[str, Foul] = Field(default={}, max_length=50)
    """One `[foul.NAME]` table for each that the referee calls."""
    parking: list[Parking] = Field(default=[], max_length=10)
    """Blue's places that a robot scores by ending in, or leaving."""
    bonus: list[Bonus] = Field(default=[], max_length=20)
    """One `[[bonus]]` table for each."""
    marking: list[Marking] = Field(default=[], max_length=500)
    """One `[[marking]]` table for each."""
    color: dict[str, Annotated[str, AfterValidator(_check_color)]] = Field(
        default={}, max_length=1000
    )
    """By a solid's, marking's or piece's name: "#rrggbb", "alliance", or "light" for the alliance's
    colour while its goals count. Two more hexadecimal digits are the opacity."""
    model: str | None = None
    """A .glb file for the page to draw, found from this file. It is in metres, with z up, from
    blue's corner, as [`frcsim field new`](new-game.md) writes it."""
    stations: tuple[units.Along, units.Along, units.Along] | None = None
    """The y of blue's three driver stations. If left out, they are spread evenly."""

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
