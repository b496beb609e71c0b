"""An inertia tensor as seen from other axes, or from another point."""

import numpy as np
from numpy.typing import ArrayLike

from frcsim_py.physics.algebra import Quaternion, rotation_matrix
from frcsim_py.world.arithmetic import matmul
from frcsim_py.world.checks import Array


def turned_inertia(inertia: ArrayLike, orientation: Quaternion) -> Array:
    """R·I·Rᵀ, which is a body's tensor along the axes that its orientation is given in."""
    turn = np.array(rotation_matrix(orientation))
    return np.array(matmul(matmul(turn, inertia), turn.T))


def parallel_axis_term(mass: float, offset: Array) -> Array:
    """m·(|r|²·1 − r·rᵀ), which a tensor gains about a point that is r from the centre of mass."""
    return np.array(mass * (matmul(offset, offset) * np.eye(3) - np.outer(offset, offset)))
