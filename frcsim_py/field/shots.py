"""Following each launched piece until it scores or lands. This only watches the world."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from frcsim_py.field.flight import Air, Descent, descend
from frcsim_py.field.pieces import Pieces
from frcsim_py.physics.algebra import Quaternion, Vector, add_scaled

FOLLOWED = 8.0  # s: a piece that reaches a goal later than this was no longer a shot
JOLT = 0.5  # m/s that the air doesn't account for between two looks: it hit something
AT_REST = 0.1  # m/s
ON_THE_FLOOR = 0.15  # m under a piece: more than it falls between two looks


class Target(NamedTuple):
    """The top of a goal."""

    middle: Vector
    radius: float  # half of its shorter side


@dataclass
class Launch:
    """What a launcher did to a piece."""

    piece: int
    launcher: int  # its place among the robot's, from 0
    position: Vector
    velocity: Vector
    carried: Vector  # the part of that velocity that is the launcher's own
    spin: Vector
    flywheel: float  # m/s of its surface, just before
    turret: float  # rad, or 0 with none


@dataclass
class Shot:
    launch: Launch
    time: float  # since the world began
    alliance: str
    placement: tuple[Vector, Quaternion]  # the robot's
    air: Air
    target: Target | None  # the nearest of its alliance's goals, if the field has any
    entered: str = ""  # "scored", "inactive" or "wrong goal", once it is in a goal
    is_over: bool = False  # whether it has landed, or been taken out of play
    has_hit: bool = False
    # The end of its arc: the latest look at it before it hit anything.
    seconds: float = 0.0
    position: Vector = field(init=False)
    velocity: Vector = field(init=False)

    def __post_init__(self) -> None:
        self.position, self.velocity = self.launch.position, self.launch.velocity

    @cached_property
    def descent(self) -> Descent | None:
        launch, target = self.launch, self.target
        if target is None:
            return None
        return descend(self.air, launch.position, launch.velocity, launch.spin, target.middle)

    @property
    def result(self) -> str:
        return self.entered or (self.fault if self.is_over else "flying")

    @property
    def fault(self) -> str:
        """Why it would miss."""
        if self.target is None or (descent := self.descent) is None:
            return "landed"
        if descent.miss <= self.target.radius:
            return "blocked"
        if abs(descent.turn) > math.pi / 2 or abs(descent.left) > abs(descent.beyond):
            return "wide"
        return "short" if descent.beyond < 0 else "low" if descent.below else "long"


class Shots:
    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces
        self.all: list[Shot] = []
        self._followed: dict[int, Shot] = {}  # by piece

    def air_of(self, piece: int) -> Air:
        scene = self.pieces.world.store.scene
        x, y, z = map(float, scene.gravity)
        if piece >= self.pieces.ball_count:
            return Air((x, y, z))
        return Air((x, y, z), float(scene.ball_kinds[0].drag), float(scene.ball_kinds[0].lift))

    def add(self, shot: Shot) -> None:
        self.all.append(shot)
        self._followed[shot.launch.piece] = shot

    def latest_of(self, piece: int) -> Shot | None:
        return self._followed.get(piece)

    def enter(self, piece: int, alliance: str, counts: bool) -> None:
        """The piece is in one of this alliance's goals."""
        if (shot := self._followed.pop(piece, None)) is not None:
            own = "scored" if counts else "inactive"
            shot.entered, shot.is_over = own if alliance == shot.alliance else "wrong goal", True

    def update(self, time: float) -> None:
        for piece, shot in list(self._followed.items()):
            if self.pieces.holders[piece] is not None or time > shot.time + FOLLOWED:
                shot.is_over = True
                del self._followed[piece]
            elif not shot.is_over:
                self._look_at(shot, time - shot.time)

    def _look_at(self, shot: Shot, seconds: float) -> None:
        piece = shot.launch.piece
        position, velocity = self.pieces.motion(piece)
        if not shot.has_hit:
            pull = shot.air.acceleration(shot.velocity, shot.launch.spin)
            expected = add_scaled(shot.velocity, pull, seconds - shot.seconds)
            shot.has_hit = math.dist(velocity, expected) > JOLT
            if not shot.has_hit:
                shot.seconds, shot.position, shot.velocity = seconds, position, velocity
        is_down = position[2] < self.pieces.radius(piece) + ON_THE_FLOOR
        shot.is_over = shot.has_hit and (is_down or math.hypot(*velocity) < AT_REST)
