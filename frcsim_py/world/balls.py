"""Adding many equal balls to a world, and the handle on them."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from frcsim_py.errors import InputError
from frcsim_py.physics.algebra import ZERO
from frcsim_py.world import checks
from frcsim_py.world.arithmetic import lengths, square
from frcsim_py.world.checks import Array
from frcsim_py.world.laws import MOST_BALLS
from frcsim_py.world.store import Part, Store, recorded

AIR_DENSITY = 1.2  # kg/m³, indoors


class Balls(Part):
    """Arrays have a row for each ball. A parked ball is out of play until it is placed again."""

    __slots__ = ()

    def __len__(self) -> int:
        return self.store.scene.balls.length

    @property
    def positions(self) -> Array:
        return self.store.scene.balls.column("position").copy()

    @property
    def velocities(self) -> Array:
        return self.store.scene.balls.column("velocity").copy()

    @property
    def spins(self) -> Array:
        return self.store.scene.balls.column("spin").copy()

    @property
    def parked(self) -> NDArray[np.bool_]:
        return self.store.scene.balls.column("parked").copy()

    def _row(self, index: int) -> Any:
        return self.store.scene.balls[range(len(self))[index]]

    def park(self, index: int) -> None:
        """What rested on it wakes up."""
        balls, ball = self.store.scene.balls, self._row(index)
        ball.parked, ball.velocity, ball.spin = True, ZERO, ZERO
        apart = balls.column("position") - ball.position
        near = (apart * apart).sum(axis=1) < square(2.2 * self.row("ball_kinds").radius)
        balls.column("still_steps")[near] = 0
        if (pieces := self.store.scene.pieces).length:
            apart = lengths(pieces.column("last_position") - ball.position)
            near = apart < pieces.column("radius") + 1.1 * self.row("ball_kinds").radius
            pieces.column("still_time")[near] = 0

    def place(self, index: int, position: Any, velocity: Any = ZERO, spin: Any = ZERO) -> None:
        given = {"position": position, "velocity": velocity, "spin": spin}
        state = [checks.vector(value, f"ball {index}.{name}") for name, value in given.items()]
        self.park(index)
        ball = self._row(index)
        ball.position, ball.velocity, ball.spin = state
        ball.parked, ball.floor_impulse, ball.load, ball.clearance = False, ZERO, 0.0, 0.0


class BallBuilder:
    store: Store

    @recorded
    def add_balls(
        self,
        positions: ArrayLike,
        *,
        radius: float,
        mass: float,
        inertia: float | None = None,
        friction: float = 0.5,
        restitution: float = 0.5,
        mutual_restitution: float = 0.5,
        rolling_resistance: float = 0.002,
        drag: float = 0.47,
        lift: float = 0.0,
    ) -> Balls:
        """A world's one set of equal balls, which cost far less than bodies with spheres.

        `drag` is the drag coefficient. The lift coefficient is `lift` × the spin ratio, rω/v.
        """
        scene, places = self.store.scene, checks.numbers(positions, (-1, 3), "balls.positions")
        if scene.ball_kinds.length or len(places) > MOST_BALLS:
            cause = f"A world holds one set of at most {MOST_BALLS} balls."
            raise InputError("limit.balls", "balls", cause, "Add others as bodies.")
        radius, mass = checks.positive(radius, "balls.radius"), checks.positive(mass, "balls.mass")
        inertia = checks.positive(
            0.4 * mass * square(radius) if inertia is None else inertia, "balls.inertia"
        )
        air = AIR_DENSITY * math.pi * square(radius) / (2 * mass)
        kind = scene.ball_kinds.append(
            radius=radius,
            mass=mass,
            inertia=inertia,
            inverse_mass=1 / mass,
            grip_mass=1 / (1 / mass + square(radius) / inertia),
            spin_per_impulse=radius / inertia,
            friction=checks.not_negative(friction, "balls.friction"),
            restitution=checks.fraction(restitution, "balls.restitution"),
            mutual_restitution=checks.fraction(mutual_restitution, "balls.mutual_restitution"),
            rolling_resistance=checks.not_negative(rolling_resistance, "balls.rolling_resistance"),
            drag=air * checks.not_negative(drag, "balls.drag"),
            lift=air * radius * checks.not_negative(lift, "balls.lift"),
        )
        scene.balls.reserve(len(places))
        scene.balls.length = len(places)
        scene.balls.column("position")[:] = places
        return Balls(self.store, "balls", ball_kinds=kind)
