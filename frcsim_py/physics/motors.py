"""What drives a joint: DC motors, springs and dampers.

Motors are stiff: a steering module's time constant can be under 1 ms. For J·ω̇ = τ − b·ω and
z = b·h/J, this step is exact at any z:

    (J + θhb) Δω = h (τ − bω)      Δx = h (ω + θ Δω)      θ = 1/(1 − e^−z) − 1/z
"""

from frcsim_py.physics.algebra import exp, magnitude
from frcsim_py.physics.inertia import add_to_matrix
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import AT_FREE_SPEED, DYNAMIC, Freedom, Motor, Scene


@kernel
def rotor_speed(scene: Scene, motor: Motor) -> float:
    coupled = motor.coupled_ratio * scene.joints[motor.coupled_joint].speed
    return motor.ratio * scene.joints[motor.joint].speed + coupled


@kernel
def draws_current(scene: Scene, motor: Motor) -> bool:
    return motor.connected and scene.joints[motor.joint].drive == DYNAMIC


@kernel
def winding_current(scene: Scene, motor: Motor, speed: float) -> float:
    if not draws_current(scene, motor):
        return 0.0
    if motor.regulated:
        return motor.held_current
    return (motor.voltage - speed / motor.speed_constant) / motor.resistance


@kernel
def drive_kinematic_joints(scene: Scene) -> None:
    """A motor on a kinematic joint feels no load, so it turns at the free speed of its voltage."""
    for index in range(scene.joints.length):
        if scene.joints[index].drive == AT_FREE_SPEED:
            scene.joints[index].target = 0.0
    for index in range(scene.motors.length):
        motor = scene.motors[index]
        joint = scene.joints[motor.joint]
        if joint.drive == AT_FREE_SPEED:
            joint.target += motor.share * motor.voltage * motor.speed_constant / motor.ratio


@kernel
def exact_blend(z: float) -> float:
    if z.real < 0.1:  # the closed form cancels badly here; this series is exact to rounding
        square = z * z
        tail = 1.0 / 720.0 - square * (1.0 / 30240.0 - square * (1.0 / 1209600.0))
        return 0.5 + z * (1.0 / 12.0 - square * tail)
    return 1.0 / (1.0 - exp(-z)) - 1.0 / z


@kernel
def _back_emf_damping(scene: Scene, motor: Motor) -> float:
    """b at the rotor: the torque lost per unit of speed."""
    if motor.regulated or not draws_current(scene, motor):
        return 0.0
    return motor.torque_constant / (motor.speed_constant * motor.resistance)


@kernel
def _add_to_freedom(scene: Scene, freedom: Freedom, inertia: float, force: float) -> None:
    scene.numbers[freedom.diagonal] += inertia
    scene.numbers[freedom.force] += force


@kernel
def _add_at_rotor(scene: Scene, motor: Motor, inertia: float, torque: float) -> None:
    """A += inertia·r·rᵀ and f += torque·r, where r holds the motor's two gear ratios."""
    own, coupled = scene.joints[motor.joint].freedom, scene.joints[motor.coupled_joint].freedom
    ratio, other_ratio = motor.ratio, motor.coupled_ratio
    _add_to_freedom(scene, scene.freedoms[own], inertia * ratio * ratio, torque * ratio)
    if coupled != own and other_ratio != 0.0:
        tree, other = scene.trees[scene.freedoms[own].tree], scene.freedoms[coupled]
        tree.has_coupled_motors = True
        add_to_matrix(scene, tree, own, coupled, inertia * ratio * other_ratio)
        add_to_matrix(scene, tree, coupled, own, inertia * ratio * other_ratio)
        _add_to_freedom(scene, other, inertia * other_ratio * other_ratio, torque * other_ratio)


@kernel
def add_joint_forces(scene: Scene) -> None:
    """Efforts, springs and dampers. A spring is implicit at the midpoint, to keep its energy."""
    for index in range(scene.joints.length):
        joint = scene.joints[index]
        if joint.leader >= 0:
            continue
        freedom = scene.freedoms[joint.freedom]
        tree = scene.trees[freedom.tree]
        freedom.speed, freedom.damping = joint.speed, joint.damping
        freedom.friction = joint.friction
        stretch = joint.position + 0.5 * tree.step * joint.speed - joint.rest
        force = (
            joint.effort + joint.preload - joint.stiffness * stretch - joint.damping * joint.speed
        )
        inertia = joint.armature + 0.25 * tree.step * tree.step * joint.stiffness
        _add_to_freedom(scene, freedom, inertia, force)


@kernel
def add_motor_torques(scene: Scene) -> None:
    """Torque, rotor inertia, and the gearbox's loss as dry friction in proportion to the torque."""
    for index in range(scene.motors.length):
        motor = scene.motors[index]
        freedom = scene.freedoms[scene.joints[motor.joint].freedom]
        torque = motor.torque_constant * winding_current(scene, motor, rotor_speed(scene, motor))
        _add_at_rotor(scene, motor, motor.rotor_inertia, torque)
        motor.damping = _back_emf_damping(scene, motor)
        freedom.damping += motor.damping * motor.ratio * motor.ratio
        freedom.friction += (1.0 - motor.efficiency) * magnitude(torque * motor.ratio)


@kernel
def add_damping(scene: Scene) -> None:
    """Choose each joint's θ from its inertia and damping, then A += θ·h·b."""
    for index in range(scene.joints.length):
        joint = scene.joints[index]
        freedom = scene.freedoms[joint.freedom]
        if joint.leader >= 0 or freedom.prescribed:
            continue
        tree, diagonal = scene.trees[freedom.tree], freedom.diagonal
        z = tree.step * freedom.damping / scene.numbers[diagonal]
        if z != freedom.last_z:  # It seldom changes, and an exponential is slow.
            freedom.last_z, freedom.last_blend = z, exact_blend(z)
        freedom.blend = freedom.last_blend
        scene.numbers[diagonal] += freedom.blend * tree.step * joint.damping
    for index in range(scene.motors.length):
        motor = scene.motors[index]
        blend = scene.freedoms[scene.joints[motor.joint].freedom].blend
        _add_at_rotor(scene, motor, blend * scene.step * motor.damping, 0.0)
