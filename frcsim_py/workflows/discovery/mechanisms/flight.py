"""How fast a ball must leave, at each angle and distance, to drop into the goal."""

import math

import numpy as np
from scipy.interpolate import RegularGridInterpolator

from frcsim_py.field.flight import Air, descend
from frcsim_py.field.game import Game
from frcsim_py.world.checks import Array

ANGLES = np.radians(np.arange(31.0, 88.1, 3.0))
DISTANCES = np.arange(0.5, 8.01, 0.25)  # m
SPEEDS = np.geomspace(4.0, 20.0, 28)  # m/s


class Flights:
    """A table of shots by a ball that rolls between a flywheel and a hood, so that rω = v."""

    def __init__(self, game: Game, height: float) -> None:
        """`height` is the muzzle's."""
        x, y, z = next(each for each in game.goals if each.alliance == "blue").target.middle
        self.goal, self.rise = (x, y), z - height
        self.mass, self._radius = game.pieces.mass(0), game.pieces.radius(0)
        table = [self._speeds(game.shots.air_of(0), angle) for angle in ANGLES.tolist()]
        self._table = RegularGridInterpolator((ANGLES, DISTANCES), np.array(table))

    def _speeds(self, air: Air, angle: float) -> Array:
        """The speed that reaches the goal at this angle, for each of `DISTANCES`."""
        reaches, speeds = [0.0], [math.sqrt(2 * max(-air.gravity[2] * self.rise, 0.0))]
        for speed in SPEEDS.tolist():
            velocity = (speed * math.cos(angle), 0.0, speed * math.sin(angle))
            spin = (0.0, -speed / self._radius, 0.0)
            descent = descend(air, (0.0, 0.0, 0.0), velocity, spin, (1.0, 0.0, self.rise))
            if descent.below == 0 and 1 + descent.beyond > reaches[-1]:
                reaches.append(1 + descent.beyond)
                speeds.append(speed)
        return np.asarray(np.interp(DISTANCES, reaches, speeds))

    def needed(self, angles: Array, distances: Array) -> tuple[Array, Array]:
        """The speeds, and roughly the times of flight."""
        angles = np.clip(angles, ANGLES[0], ANGLES[-1])
        distances = np.clip(distances, DISTANCES[0], DISTANCES[-1])
        speeds = self._table(np.stack(np.broadcast_arrays(angles, distances), axis=-1))
        return speeds, distances / (speeds * np.cos(angles))
