"""Vectors, 3×3 matrices (as rows) and quaternions (w, x, y, z), all as tuples."""

import cmath
import math

from frcsim_py.physics import elementary
from frcsim_py.physics.kernel import kernel, scalar_kernel

Vector = tuple[float, float, float]
Matrix = tuple[Vector, Vector, Vector]
Quaternion = tuple[float, float, float, float]

ZERO: Vector = (0.0, 0.0, 0.0)
X: Vector = (1.0, 0.0, 0.0)
Y: Vector = (0.0, 1.0, 0.0)
Z: Vector = (0.0, 0.0, 1.0)
IDENTITY: Matrix = (X, Y, Z)
ZERO_MATRIX: Matrix = (ZERO, ZERO, ZERO)
NO_ROTATION: Quaternion = (1.0, 0.0, 0.0, 0.0)

sqrt = scalar_kernel(math.sqrt, cmath.sqrt)
sin = scalar_kernel(elementary.sin, cmath.sin)
cos = scalar_kernel(elementary.cos, cmath.cos)
exp = scalar_kernel(elementary.exp, cmath.exp)


@kernel
def magnitude(value: float) -> float:
    """`abs`, in a form that carries a derivative."""
    return -value if value.real < 0.0 else value


@kernel
def absolute(a: Vector) -> Vector:
    return (abs(a[0]), abs(a[1]), abs(a[2]))


@kernel
def add(a: Vector, b: Vector) -> Vector:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


@kernel
def subtract(a: Vector, b: Vector) -> Vector:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


@kernel
def scale(a: Vector, factor: float) -> Vector:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


@kernel
def add_scaled(a: Vector, b: Vector, factor: float) -> Vector:
    """a + b·factor"""
    return (a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor)


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


@kernel
def norm(a: Vector) -> float:
    return sqrt(dot(a, a))


@kernel
def unit_or(a: Vector, fallback: Vector) -> Vector:
    """`a` at unit length, or the fallback if it is shorter than 1e-9."""
    length = norm(a)
    return scale(a, 1.0 / length) if length.real >= 1e-9 else fallback


@kernel
def basis_around(axis: Vector) -> Matrix:
    """A right-handed orthonormal basis whose first row is the given unit vector."""
    second = unit_or(cross(Z if abs(axis[2].real) < 0.7 else X, axis), Y)
    return (axis, second, cross(axis, second))


@kernel
def transform(matrix: Matrix, a: Vector) -> Vector:
    """M·a"""
    return (dot(matrix[0], a), dot(matrix[1], a), dot(matrix[2], a))


@kernel
def transform_back(matrix: Matrix, a: Vector) -> Vector:
    """Mᵀ·a"""
    return add_scaled(add_scaled(scale(matrix[0], a[0]), matrix[1], a[1]), matrix[2], a[2])


@kernel
def transpose(matrix: Matrix) -> Matrix:
    a, b, c = matrix
    return ((a[0], b[0], c[0]), (a[1], b[1], c[1]), (a[2], b[2], c[2]))


@kernel
def multiply(left: Matrix, right: Matrix) -> Matrix:
    a, b, c = left
    return (transform_back(right, a), transform_back(right, b), transform_back(right, c))


@kernel
def add_outer(matrix: Matrix, a: Vector, b: Vector) -> Matrix:
    """M + a·bᵀ"""
    first, second, third = matrix
    return (add_scaled(first, b, a[0]), add_scaled(second, b, a[1]), add_scaled(third, b, a[2]))


@kernel
def invert(matrix: Matrix) -> Matrix:
    a, b, c = matrix
    factor = 1.0 / dot(a, cross(b, c))
    return transpose(
        (scale(cross(b, c), factor), scale(cross(c, a), factor), scale(cross(a, b), factor))
    )


@kernel
def tensor_in_world(rotation: Matrix, tensor: Matrix) -> Matrix:
    """R·T·Rᵀ"""
    return multiply(multiply(rotation, tensor), transpose(rotation))


@kernel
def compose(a: Quaternion, b: Quaternion) -> Quaternion:
    """The rotation b, then a."""
    return (
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    )


@kernel
def conjugate(q: Quaternion) -> Quaternion:
    return (q[0], -q[1], -q[2], -q[3])


@kernel
def normalize(q: Quaternion) -> Quaternion:
    factor = 1.0 / sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])
    return (q[0] * factor, q[1] * factor, q[2] * factor, q[3] * factor)


@kernel
def rotate(q: Quaternion, a: Vector) -> Vector:
    axis = (q[1], q[2], q[3])
    twice = scale(cross(axis, a), 2.0)
    return add(add_scaled(a, twice, q[0]), cross(axis, twice))


@kernel
def rotation_matrix(q: Quaternion) -> Matrix:
    w, x, y, z = q
    return (
        (1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y - w * z), 2.0 * (x * z + w * y)),
        (2.0 * (x * y + w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z - w * x)),
        (2.0 * (x * z - w * y), 2.0 * (y * z + w * x), 1.0 - 2.0 * (x * x + y * y)),
    )


@kernel
def from_rotation_vector(a: Vector) -> Quaternion:
    """exp(a): a turn of |a| radians about a."""
    square = dot(a, a)
    if square.real < 1e-4:  # the series is exact to rounding here, and smooth through zero
        w = 1.0 - square * (1.0 / 8.0 - square * (1.0 / 384.0 - square * (1.0 / 46080.0)))
        factor = 0.5 - square * (1.0 / 48.0 - square * (1.0 / 3840.0))
    else:
        angle = sqrt(square)
        w, factor = cos(0.5 * angle), sin(0.5 * angle) / angle
    return (w, a[0] * factor, a[1] * factor, a[2] * factor)


@kernel
def to_rotation_vector(q: Quaternion) -> Vector:
    """The shortest rotation that q stands for; q and −q give the same vector."""
    leading = q[0]  # at exactly half a turn w is 0, and the next component settles the sign
    for component in (q[1], q[2], q[3]):
        if leading == 0.0:
            leading = component
    axis = (q[1], q[2], q[3])
    sine = norm(axis)
    if sine == 0.0:
        return ZERO
    return scale(axis, math.copysign(2.0 * elementary.atan2(sine, abs(q[0])) / sine, leading))
