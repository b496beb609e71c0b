"""Hard stops and dry friction on a tree's own joints."""

from frcsim_py.physics.algebra import ZERO, scale
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import STOP, Joint, Scene

UNLIMITED = 1e30  # stands for an infinite speed, which has no derivative


@kernel
def _has_stop(scene: Scene, joint: Joint) -> bool:
    freedom = scene.freedoms[joint.freedom]
    limited = joint.low.real > -UNLIMITED or joint.high.real < UNLIMITED
    return joint.leader < 0 and not freedom.prescribed and (limited or freedom.friction != 0.0)


@kernel
def speed_to_reach(limit: float, position: float, step: float) -> float:
    """The speed that ends the step exactly on a limit."""
    return limit if abs(limit.real) > UNLIMITED else (limit - position) / step


@kernel
def _add_stop(scene: Scene, joint: Joint) -> None:
    """The constraint's first two rows are both the joint's speed. It has no axes."""
    constraint = scene.constraints[scene.constraints.length]
    freedom, rows, end = scene.freedoms[joint.freedom], (1.0, 1.0, 0.0), scene.entries.length
    tree = scene.trees[freedom.tree]
    constraint.kind, constraint.first_entry = STOP, end
    for coupled in range(freedom.first_coupled, freedom.end_coupled):
        row, entry, end = tree.first_freedom + coupled, scene.entries[end], end + 1
        inverse = scene.numbers[freedom.diagonal + (row - joint.freedom) * tree.size]
        entry.freedom, entry.response = row, scale(rows, inverse)
        entry.jacobian = rows if row == joint.freedom else ZERO
    constraint.entry_count, scene.entries.length = end - constraint.first_entry, end
    constraint.stop_mobility = scene.numbers[freedom.diagonal]
    constraint.base, constraint.impulse = scale(rows, freedom.speed), joint.impulse
    constraint.low = speed_to_reach(joint.low, joint.position, scene.step)
    constraint.high = speed_to_reach(joint.high, joint.position, scene.step)
    constraint.friction = freedom.friction * scene.step
    scene.constraints.length += 1


@kernel
def constrain_joints(scene: Scene) -> None:
    """These come first in the list of constraints, in the order of the joints."""
    for index in range(scene.joints.length):
        joint = scene.joints[index]
        if _has_stop(scene, joint):
            _add_stop(scene, joint)
        else:
            joint.impulse = ZERO
    scene.stop_count = scene.constraints.length


@kernel
def settle_joints(scene: Scene) -> None:
    """Keep each impulse for the next step. A joint that met its stop lands on it."""
    count = 0
    for index in range(scene.joints.length):
        joint = scene.joints[index]
        if _has_stop(scene, joint):
            joint.impulse = scene.constraints[count].impulse
            count += 1
            if joint.impulse[0].real != 0.0:
                scene.freedoms[joint.freedom].blend = 1.0
