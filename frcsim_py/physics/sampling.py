"""The step's last stage: every sensor measures, and its readings set off for the robot's code."""

from frcsim_py.physics import sensor
from frcsim_py.physics.algebra import Vector, add, scale, subtract, transform_back
from frcsim_py.physics.encoders import (
    measured_angle,
    measured_speed,
    sample_encoders,
    ticks_per_step,
    true_angle,
    true_speed,
)
from frcsim_py.physics.euler import to_euler, wrap_angle
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.noise import draw
from frcsim_py.physics.scene import Scene
from frcsim_py.physics.sensor import Gyro, JointSwitch, Signal


@kernel
def _as_mounted(gyro: Gyro, vector: Vector) -> Vector:
    return vector[0], gyro.sign * vector[1], gyro.sign * vector[2]


@kernel
def sample_gyro(scene: Scene, gyro: Gyro) -> None:
    body = scene.bodies[gyro.body]
    roll, pitch, heading = to_euler(body.orientation)
    gyro.yaw += wrap_angle(heading - gyro.heading)
    gyro.drifted += gyro.drift * scene.step
    felt = subtract(scale(subtract(body.velocity, gyro.velocity), 1.0 / scene.step), scene.gravity)
    gyro.heading, gyro.velocity = heading, body.velocity

    error = (0.0, 0.0, gyro.drifted + draw(scene.noises[gyro.noise]))
    rate = _as_mounted(gyro, transform_back(body.rotation, body.angular_velocity))
    gyro.euler_angles = add(_as_mounted(gyro, (roll, pitch, gyro.yaw)), error)
    gyro.turned = add(_as_mounted(gyro, body.turned), error)
    gyro.rate = add(rate, (0.0, 0.0, gyro.drift))
    gyro.acceleration = _as_mounted(gyro, transform_back(body.rotation, felt))


@kernel
def _level(scene: Scene, switch: JointSwitch) -> float:
    distance = scene.joints[switch.joint].position - switch.at
    if abs(wrap_angle(distance) if switch.wraps else distance) <= switch.width:
        return switch.pressed_level
    return 1.0 - switch.pressed_level


@kernel
def present_value(scene: Scene, signal: Signal) -> float:
    """What the signal would report now."""
    source, index = signal.source, signal.index
    if source == sensor.ANGLE:
        encoder = scene.encoders[index]
        return encoder.offset + measured_angle(encoder, true_angle(scene, encoder))
    if source == sensor.SPEED:
        encoder = scene.encoders[index]
        return measured_speed(scene, encoder, encoder.total, true_speed(scene, encoder))
    if source == sensor.VOLTAGE:
        return scene.motors[index].voltage
    if source == sensor.CURRENT:
        return scene.motors[index].current
    if source == sensor.BUS_VOLTAGE:
        return scene.batteries[index].voltage
    if source == sensor.INTEGRAL:
        return scene.controllers[index].integral
    if source == sensor.PROFILE_POSITION:
        return scene.controllers[index].profile_position - scene.controllers[index].position_lag
    if source == sensor.PROFILE_VELOCITY:
        return scene.controllers[index].profile_velocity - scene.controllers[index].velocity_lag
    if source == sensor.LEVEL:
        return _level(scene, scene.switches[index])
    if source == sensor.EULER_ANGLE:
        return scene.gyros[index].euler_angles[signal.axis]
    if source == sensor.TURNED:
        return scene.gyros[index].turned[signal.axis]
    if source == sensor.RATE:
        return scene.gyros[index].rate[signal.axis]
    return scene.gyros[index].acceleration[signal.axis]


@kernel
def _advance_signal(scene: Scene, signal: Signal, now: int) -> None:
    """A report that falls due within a step is taken at that step's end."""
    is_due = now >= signal.due
    if is_due or signal.averages:
        signal.total += present_value(scene, signal)
        signal.steps += 1
    if is_due:
        signal.reported = signal.total if signal.steps == 1 else signal.total / signal.steps
        signal.total, signal.steps = 0.0, 0
        signal.due += signal.period
    if signal.delay == 0:
        signal.reading = signal.reported
    else:
        place = signal.first_delayed + scene.steps_taken % signal.delay
        signal.reading = scene.delayed[place]
        scene.delayed[place] = signal.reported


@kernel
def sample_sensors(scene: Scene, is_last: bool) -> None:
    """Only a call's last step is seen, so the others skip reports that the next would replace."""
    ticks = ticks_per_step(scene)
    now = scene.steps_taken * ticks
    sample_encoders(scene, now, ticks)
    for index in range(scene.gyros.length):
        sample_gyro(scene, scene.gyros[index])
    for index in range(scene.signals.length):
        signal = scene.signals[index]
        is_plain = signal.period <= ticks and signal.delay == 0 and signal.steps == 0
        if is_plain and now >= signal.due and not is_last:
            signal.due += signal.period
        else:
            _advance_signal(scene, signal, now)
