"""Projected Gauss-Seidel over the constraints, started from the previous step's impulses."""

from frcsim_py.physics.algebra import Matrix, Vector, dot, sqrt, subtract, transform
from frcsim_py.physics.constraints import apply_impulse, velocity_of
from frcsim_py.physics.corrections import clamp_value
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import CONTACT, ROLLING, Constraint, Scene

# Added to a mobility so that a direction in which nothing can move takes a finite impulse.
TINY_MOBILITY = 1e-12
SETTLED = 1e-5  # m/s


@kernel
def _friction(
    mobility: Matrix, slip_1: float, slip_2: float, give: float, bound: float
) -> tuple[float, float]:
    """The impulse in rows 1 and 2 that stops a slip, or else the one on the cone that opposes it.

    Both solve (A + s·1)·λ = −slip, with s = give while sticking, and s raised until |λ| = bound
    while sliding. Merely scaling λ down would not oppose the slip, since a wheel is far easier to
    turn than to push sideways. Newton's method on 1/|λ(s)|, nearly linear, finds s.
    """
    if bound.real < 1e-30:  # as a contact lets go, its load dwindles until its square underflows
        return 0.0, 0.0
    shift = give + TINY_MOBILITY
    first = second = length = 0.0
    for _ in range(4):
        a, b, c, d = mobility[1][1] + shift, mobility[1][2], mobility[2][1], mobility[2][2] + shift
        reciprocal = 1.0 / (a * d - b * c)
        first, second = (
            (b * slip_2 - d * slip_1) * reciprocal,
            (c * slip_1 - a * slip_2) * reciprocal,
        )
        square = first * first + second * second
        if square.real <= (bound * bound).real:
            return first, second
        length = sqrt(square)
        if length.real < 1.001 * bound.real:
            break
        slope = (d * first * first - (b + c) * first * second + a * second * second) * reciprocal
        shift += (length / bound - 1.0) * square / slope
    return first * bound / length, second * bound / length


@kernel
def _contact(constraint: Constraint, free: Vector) -> Vector:
    """Push but never pull along row 0, with Coulomb friction across it."""
    mobility, old = constraint.mobility, constraint.impulse
    closing = constraint.low - free[0] - mobility[0][1] * old[1] - mobility[0][2] * old[2]
    if closing.real <= 0.0:
        return (0.0, 0.0, 0.0)
    normal = closing / (mobility[0][0] + constraint.softness + TINY_MOBILITY)
    first, second = _friction(
        mobility,
        free[1] + mobility[1][0] * normal,
        free[2] + mobility[2][0] * normal,
        constraint.creep / normal,
        constraint.friction * normal,
    )
    return (normal, first, second)


@kernel
def _rolling(constraint: Constraint, free: Vector, load: float) -> Vector:
    """Resist twisting about the normal, and rolling, each up to friction × the normal impulse."""
    mobility, old = constraint.mobility, constraint.impulse
    bound = constraint.friction * load
    twisting = free[0] + mobility[0][1] * old[1] + mobility[0][2] * old[2]
    twist = clamp_value(-twisting / (mobility[0][0] + TINY_MOBILITY), -bound, bound)
    first, second = _friction(
        mobility, free[1] + mobility[1][0] * twist, free[2] + mobility[2][0] * twist, 0.0, bound
    )
    return (twist, first, second)


@kernel
def _into_range(constraint: Constraint, velocity: float, mobility: float) -> float:
    wanted = clamp_value(velocity, constraint.low, constraint.high)
    return 0.0 if wanted == velocity else (wanted - velocity) / (mobility + TINY_MOBILITY)


@kernel
def _lock(constraint: Constraint, free: Vector) -> Vector:
    """Hold rows 1 and 2 at zero and row 0 in its range, exactly, by eliminating rows 1 and 2."""
    top, middle, bottom = constraint.mobility
    a, b, c, d = middle[1] + TINY_MOBILITY, middle[2], bottom[1], bottom[2] + TINY_MOBILITY
    reciprocal = 1.0 / (a * d - b * c)
    first = (b * free[2] - d * free[1]) * reciprocal
    second = (c * free[1] - a * free[2]) * reciprocal
    first_slope = (b * bottom[0] - d * middle[0]) * reciprocal  # per unit of row 0's impulse
    second_slope = (c * middle[0] - a * bottom[0]) * reciprocal
    impulse = _into_range(
        constraint,
        free[0] + top[1] * first + top[2] * second,
        top[0] + top[1] * first_slope + top[2] * second_slope,
    )
    return (impulse, first + first_slope * impulse, second + second_slope * impulse)


@kernel
def _relax_stop(scene: Scene, constraint: Constraint) -> float:
    """One coordinate: dry friction (row 1) slows it, then its limits (row 0) take the rest.

    Both rows are that coordinate's speed, so this works on numbers where `relax` has vectors.
    """
    mobility, bound, old = constraint.stop_mobility, constraint.friction, constraint.impulse
    entries = range(constraint.first_entry, constraint.first_entry + constraint.entry_count)
    speed = constraint.base[0]
    for index in entries:
        entry = scene.entries[index]
        speed += entry.jacobian[0] * scene.freedoms[entry.freedom].change
    free = speed - (mobility * old[0] + mobility * old[1])
    friction = clamp_value(-free / (mobility + TINY_MOBILITY), -bound, bound)
    stop = _into_range(constraint, free + mobility * friction, mobility)
    constraint.impulse = (stop, friction, 0.0)
    stop, friction = stop - old[0], friction - old[1]
    for index in entries:
        entry = scene.entries[index]
        response = entry.response[0]
        scene.freedoms[entry.freedom].change += response * stop + response * friction
    change = mobility * stop + mobility * friction
    return 2.0 * (change * change).real


@kernel
def relax(scene: Scene, constraint: Constraint) -> float:
    """Satisfy a constraint that is no STOP, with the others held.

    Returns the square of its velocity's change.
    """
    old = constraint.impulse
    free = subtract(velocity_of(scene, constraint), transform(constraint.mobility, old))
    if constraint.kind == CONTACT:
        new = _contact(constraint, free)
    elif constraint.kind == ROLLING:
        new = _rolling(constraint, free, scene.constraints[constraint.load_from].impulse[0])
    else:
        new = _lock(constraint, free)
    constraint.impulse = new
    apply_impulse(scene, constraint, subtract(new, old))
    change = transform(constraint.mobility, subtract(new, old))
    return dot(change, change).real


@kernel
def warm_start(scene: Scene) -> None:
    scene.solved_constraints = scene.constraints.length
    for index in range(scene.constraints.length):
        apply_impulse(scene, scene.constraints[index], scene.constraints[index].impulse)


@kernel
def sweep(scene: Scene, tolerance: float) -> bool:
    """Relax every constraint once. Returns whether none changed by as much as the tolerance."""
    largest = 0.0
    for index in range(scene.stop_count):
        largest = max(largest, _relax_stop(scene, scene.constraints[index]))
    for index in range(scene.stop_count, scene.solved_constraints):
        largest = max(largest, relax(scene, scene.constraints[index]))
    return largest < (tolerance * tolerance).real


@kernel
def solve_constraints(scene: Scene, sweeps: int) -> None:
    warm_start(scene)
    for _ in range(sweeps):
        sweep(scene, SETTLED)
