"""What the game needs of a robot. The `robot` package is above this one, so it is a protocol."""

from typing import Protocol

from frcsim_py.field.outlines import Footprint
from frcsim_py.field.shots import Shot
from frcsim_py.physics.algebra import Vector


class Contestant(Footprint, Protocol):
    root: int  # its chassis, among the world's bodies
    name: str
    alliance: str
    shots: list[Shot]

    def held_pieces(self) -> list[int]: ...
    def bumper_height(self) -> float: ...
    def chassis_speeds(self) -> Vector: ...
    def has_room_for(self, kind: str) -> bool: ...
    def handle_pieces(self, seconds: float) -> None: ...
