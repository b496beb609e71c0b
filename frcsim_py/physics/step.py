"""One step of the world, as a list of stages. docs/physics.md follows the same order."""

from frcsim_py.physics.balls.motion import bounce_balls, move_balls, prepare_balls
from frcsim_py.physics.balls.neighbors import find_touches
from frcsim_py.physics.balls.touches import sweep_balls
from frcsim_py.physics.battery import measure_batteries, supply_motors
from frcsim_py.physics.collision.pairs import find_contacts
from frcsim_py.physics.confinement import confine_bodies
from frcsim_py.physics.connections import (
    constrain_connections,
    correct_connections,
    settle_connections,
)
from frcsim_py.physics.constraints import clear_constraints
from frcsim_py.physics.contacts import bounce, constrain_contacts, settle_contacts
from frcsim_py.physics.inertia import add_resistances, assemble_inertia, solve_free_motion
from frcsim_py.physics.integration import advance_positions, advance_velocities, check_bodies
from frcsim_py.physics.kernel import Program, kernel
from frcsim_py.physics.kinematics import place_bodies, prescribe_speeds
from frcsim_py.physics.motors import (
    add_damping,
    add_joint_forces,
    add_motor_torques,
    drive_kinematic_joints,
)
from frcsim_py.physics.onboard import note_joint_inertias, run_controllers
from frcsim_py.physics.pieces.carrying import move_carried
from frcsim_py.physics.pieces.neighbors import find_patches
from frcsim_py.physics.pieces.patches import prepare_patches, settle_patches
from frcsim_py.physics.pieces.sleep import list_awake_pieces, rest_pieces
from frcsim_py.physics.pieces.solver import bounce_patches, start_patches, sweep_patches
from frcsim_py.physics.sampling import sample_sensors
from frcsim_py.physics.scene import HEALTHY, Scene
from frcsim_py.physics.solver import SETTLED, solve_constraints, sweep, warm_start
from frcsim_py.physics.stops import constrain_joints, settle_joints

MOST_SWEEPS = 12  # times the usual number of sweeps, at most


@kernel
def _apply_forces(scene: Scene) -> None:
    """What every freedom would do if nothing were in its way."""
    supply_motors(scene)
    drive_kinematic_joints(scene)
    prescribe_speeds(scene)
    assemble_inertia(scene)
    add_resistances(scene)
    add_joint_forces(scene)
    add_motor_torques(scene)
    note_joint_inertias(scene)
    add_damping(scene)
    solve_free_motion(scene)
    clear_constraints(scene)
    constrain_joints(scene)


@kernel
def _solve(scene: Scene, chained: bool) -> None:
    """Sweep over the balls, the constraints and the pieces in turn.

    A load passes one contact a sweep, so a stack, a chain or a crush of balls gets many more.
    """
    warm_start(scene)
    prepare_balls(scene)
    start_patches(scene)
    smooth = scene.contacts.length == 0  # then match `smooth_step`, which never stops early
    settled = crushed = False
    stirring = scene.patches.length > 0
    for count in range(1, MOST_SWEEPS * scene.iterations + 1):
        usual = count <= scene.iterations
        if not usual or count % 2 == scene.iterations % 2:  # balls need half as many as trees do
            crushed = sweep_balls(scene, usual)
            settled = settled and scene.pushers.length == 0
        if not settled or (usual and smooth):
            settled = sweep(scene, SETTLED if usual else scene.patch_tolerance)
        if stirring or scene.has_pressed_pieces:
            stirring = sweep_patches(scene, count)
            settled = settled and not (stirring and scene.has_pressed_pieces)
        if count >= scene.iterations and not (crushed or stirring) and (settled or not chained):
            break


@kernel
def _move(scene: Scene) -> None:
    settle_joints(scene)
    measure_batteries(scene)
    advance_positions(scene)


@kernel
def _finish(scene: Scene) -> None:
    place_bodies(scene)
    check_bodies(scene)
    scene.steps_taken += 1


@kernel
def step(scene: Scene, is_last: bool) -> None:
    find_contacts(scene)
    list_awake_pieces(scene)
    find_touches(scene)
    find_patches(scene)
    if scene.status != HEALTHY:  # out of room: nothing has changed, so Python can grow and retry
        return
    run_controllers(scene)
    _apply_forces(scene)
    constrain_connections(scene)
    stacked = constrain_contacts(scene)
    prepare_patches(scene)
    _solve(scene, stacked or scene.connections.length > 0)
    settle_connections(scene)
    settle_contacts(scene)
    settle_patches(scene)
    move_balls(scene)
    _move(scene)
    bounce(scene)
    bounce_balls(scene)
    bounce_patches(scene)
    advance_velocities(scene)
    correct_connections(scene)
    confine_bodies(scene)
    rest_pieces(scene)
    _finish(scene)
    move_carried(scene)
    sample_sensors(scene, is_last or scene.status != HEALTHY)


@kernel
def smooth_step(scene: Scene) -> None:
    """`step` for a world in which nothing touches: the part that has a derivative."""
    _apply_forces(scene)
    solve_constraints(scene, scene.iterations)
    _move(scene)
    advance_velocities(scene)
    _finish(scene)


@kernel
def take_steps(scene: Scene, count: int) -> int:
    """Take up to `count` steps and return the status. With 0, only bring the links up to date."""
    end = scene.steps_taken + count
    scene.status = HEALTHY
    place_bodies(scene)
    while scene.steps_taken < end and scene.status == HEALTHY:
        step(scene, scene.steps_taken + 1 == end)
    scene.steps_left = end - scene.steps_taken
    return scene.status


@kernel
def take_smooth_steps(scene: Scene, count: int) -> int:
    place_bodies(scene)
    for _ in range(count):
        smooth_step(scene)
    return scene.status


compiled_steps = Program(take_steps, Scene)
complex_steps = Program(take_smooth_steps, Scene, complex)
