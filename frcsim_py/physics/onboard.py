"""Motor controllers' onboard loops. A SPARK's is in `spark.py`, and a Talon's in `talon.py`.

A real loop ticks at 1 kHz, and one sampled only at every step would shake where the real one
settles. So each tick acts on a forecast of its own rotor,

    J ω̇ = Kt·(V − ω/Kv)/R + τ

where J is the joint's inertia and τ is the load that explains the last step's acceleration.
It sees that forecast through its encoder, with the counts and the speed filter that the code sees.
The motor then gets the ticks' mean duty. Every step starts again from the true state.
"""

from frcsim_py.physics.controller import NEUTRAL, Controller
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import Scene
from frcsim_py.physics.spark import apply_duty, mean_duty
from frcsim_py.physics.talon import commutate, run_talon


@kernel
def _run_controller(scene: Scene, controller: Controller) -> None:
    motor = scene.motors[controller.motor]
    motor.regulated = False
    if controller.mode == NEUTRAL:
        controller.output = controller.integral = controller.last_error = 0.0
        controller.overdrawn_for = duty = 0.0
        if controller.output_unit != NEUTRAL:
            commutate(controller, motor, False)
    elif controller.output_unit != NEUTRAL:
        run_talon(scene, controller, motor)
        return
    elif controller.leader < 0:
        duty = mean_duty(scene, controller, motor)
    else:
        duty = controller.follow_direction * scene.motors[controller.leader].duty
    apply_duty(scene, controller, duty)


@kernel
def run_controllers(scene: Scene) -> None:
    """Followers go last, so that they copy this step's outputs."""
    for followers in (False, True):
        for index in range(scene.controllers.length):
            controller = scene.controllers[index]
            if (controller.leader >= 0 and controller.mode != NEUTRAL) == followers:
                _run_controller(scene, controller)


@kernel
def note_joint_inertias(scene: Scene) -> None:
    """Note each joint's inertia for the next forecast, while the step's matrix holds only that."""
    for index in range(scene.controllers.length):
        controller = scene.controllers[index]
        motor = scene.motors[controller.motor]
        diagonal = scene.numbers[scene.freedoms[scene.joints[motor.joint].freedom].diagonal]
        controller.inertia = motor.share * diagonal / (motor.ratio * motor.ratio)
