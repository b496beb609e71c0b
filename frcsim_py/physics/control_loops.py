"""What every vendor's onboard loop does alike: its sensor's units, its feedforward, its travel."""

from frcsim_py.physics.controller import Controller, Switch
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import Motor, Scene
from frcsim_py.physics.sensor import Encoder

LOWEST_BUS_VOLTS = 1.0  # keeps volts / bus finite on a collapsed battery


@kernel
def sign(value: float) -> float:
    return 1.0 if value > 0.0 else -1.0 if value < 0.0 else 0.0


@kernel
def shortest(controller: Controller, error: float) -> float:
    wrap = controller.wrap
    return (error + 0.5 * wrap) % wrap - 0.5 * wrap if wrap > 0.0 else error


@kernel
def sensed_position(controller: Controller, angle: float) -> float:
    position = controller.position_scale * angle + controller.position_offset
    if controller.position_span > 0.0:
        low = controller.position_low
        return low + (position - low) % controller.position_span
    return position


@kernel
def per_rotor(encoder: Encoder, motor: Motor) -> float:
    """How far the encoder turns for each turn of the rotor; 0 if it is on another joint."""
    return encoder.ratio / motor.ratio if encoder.joint == motor.joint else 0.0


@kernel
def motion_feedforward(controller: Controller, velocity: float, acceleration: float) -> float:
    moving = controller.static_volts * sign(velocity) + controller.velocity_volts * velocity
    return moving + controller.acceleration_volts * acceleration


@kernel
def _blocks(scene: Scene, switch: Switch) -> bool:
    joint, low, high, inside = switch
    return (low <= scene.joints[int(joint)].position <= high) == (inside > 0.0)


@kernel
def within_travel(scene: Scene, controller: Controller, position: float, duty: float) -> float:
    if position >= controller.soft_high or _blocks(scene, controller.forward_switch):
        duty = min(duty, 0.0)
    if position <= controller.soft_low or _blocks(scene, controller.reverse_switch):
        duty = max(duty, 0.0)
    return duty


@kernel
def bus_volts(scene: Scene, motor: Motor) -> float:
    return max(scene.batteries[motor.battery].voltage, LOWEST_BUS_VOLTS)
