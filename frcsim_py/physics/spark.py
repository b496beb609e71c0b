"""A SPARK's loop. Its ticks act on a forecast of the rotor, as `onboard.py` describes."""

import math

from frcsim_py.physics import elementary
from frcsim_py.physics.control_loops import (
    bus_volts,
    motion_feedforward,
    per_rotor,
    sensed_position,
    shortest,
    sign,
    within_travel,
)
from frcsim_py.physics.controller import (
    CURRENT,
    DUTY,
    POSITION,
    PROFILED_VELOCITY,
    VELOCITY,
    VOLTS,
    Controller,
)
from frcsim_py.physics.corrections import clamp_value
from frcsim_py.physics.encoders import (
    filter_tick,
    measured_angle,
    measured_speed,
    ticks_per_step,
    true_angle,
    true_speed,
)
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.motors import rotor_speed
from frcsim_py.physics.profiles import advance_trapezoid, change_profile_velocity
from frcsim_py.physics.scene import AT_FREE_SPEED, DYNAMIC, Motor, Scene

NOMINAL_VOLTS = 12.0
LEAD_STEPS = 4  # in which a profile is followed ahead, to where its loop aims


@kernel
def _advance_trapezoid(controller: Controller, tick: float) -> float:
    if controller.position_scale == 0.0 or controller.velocity_scale == 0.0:
        return 0.0
    units = abs(controller.position_scale / controller.velocity_scale)
    return advance_trapezoid(controller, units, tick)


@kernel
def _gravity_volts(controller: Controller, position: float) -> float:
    arm = controller.cosine_volts * elementary.cos(controller.cosine_scale * position)
    return controller.gravity_volts + arm


@kernel
def _profile_volts(controller: Controller, acceleration: float) -> float:
    volts = motion_feedforward(controller, controller.profile_velocity, acceleration)
    return volts + _gravity_volts(controller, controller.profile_position)


@kernel
def _aim_ahead(controller: Controller, position: float, seconds: float) -> tuple[float, float]:
    """The error and feedforward for a later point of the profile, which itself stays put."""
    present, acceleration = (controller.profile_position, controller.profile_velocity), 0.0
    for _ in range(LEAD_STEPS):
        acceleration = _advance_trapezoid(controller, seconds / LEAD_STEPS)
    error = shortest(controller, controller.profile_position - position)
    volts = _profile_volts(controller, acceleration)
    controller.profile_position, controller.profile_velocity = present
    return error, volts


@kernel
def _follow_profile(
    controller: Controller, position: float, velocity: float, tick: float
) -> tuple[float, float]:
    """The error and feedforward of a profiled move. A new profile starts from what it measures."""
    goal = (controller.setpoint, controller.cruise_velocity, controller.acceleration)
    error = shortest(controller, controller.profile_position - position)
    is_new_goal = controller.replans and goal != controller.planned_for
    if is_new_goal or abs(error) > controller.profile_tolerance:
        controller.profile_position, controller.profile_velocity, error = position, velocity, 0.0
        controller.planned_for = goal
    if controller.replans and min(controller.cruise_velocity, controller.acceleration) == 0.0:
        controller.profile_position, controller.profile_velocity = position, 0.0  # it has no plan
    acceleration = _advance_trapezoid(controller, tick)
    if controller.profile_lead > tick:
        return _aim_ahead(controller, position, controller.profile_lead - tick)
    return error, _profile_volts(controller, acceleration)


@kernel
def _error_and_volts(
    controller: Controller, position: float, velocity: float, current: float, tick: float
) -> tuple[float, float]:
    """The loop's error and its feedforward, which depend on the mode."""
    mode, setpoint = controller.mode, controller.setpoint
    if mode == CURRENT:
        return setpoint - current, 0.0
    if mode == VELOCITY:
        return setpoint - velocity, motion_feedforward(controller, setpoint, 0.0)
    if mode == POSITION:
        error = shortest(controller, setpoint - position)
        return error, controller.static_volts * sign(error) + _gravity_volts(controller, setpoint)
    if mode == PROFILED_VELOCITY:
        acceleration = change_profile_velocity(controller, setpoint, tick)
        volts = motion_feedforward(controller, controller.profile_velocity, acceleration)
        return controller.profile_velocity - velocity, volts
    return _follow_profile(controller, position, velocity, tick)


@kernel
def _feedback(controller: Controller, error: float, tick: float) -> float:
    change, controller.last_error = error - controller.last_error, error
    if abs(error) < controller.tolerance:
        return 0.0
    integral = controller.integral + controller.integral_gain * error * tick
    if abs(error) > controller.integral_zone:
        integral = 0.0
    controller.integral = clamp_value(
        integral, -controller.integral_limit, controller.integral_limit
    )
    return (
        controller.proportional * error
        + controller.integral
        + controller.derivative * change / tick
    )


@kernel
def _wanted_duty(
    controller: Controller,
    position: float,
    velocity: float,
    current: float,
    bus: float,
    tick: float,
) -> float:
    full = controller.compensation if controller.compensation > 0.0 else bus
    if controller.mode == DUTY:
        volts = controller.setpoint * full
    elif controller.mode == VOLTS:
        volts = controller.setpoint
    else:
        error, feedforward = _error_and_volts(controller, position, velocity, current, tick)
        output = _feedback(controller, error, tick) + feedforward / full
        volts = clamp_value(output, controller.output_low, controller.output_high) * full
    return (volts + controller.feedforward) / bus


@kernel
def _within_current(
    controller: Controller, motor: Motor, speed: float, bus: float, duty: float
) -> float:
    """|V − ω/Kv| ≤ limit × R. Zero is neutral, where the bridge brakes or coasts unregulated."""
    limit = controller.stall_limit
    if duty == 0.0 or limit == math.inf:
        return duty
    free_speed = NOMINAL_VOLTS * motor.speed_constant
    if controller.knee_speed < min(abs(speed), free_speed):
        along = min(
            1.0, (abs(speed) - controller.knee_speed) / (free_speed - controller.knee_speed)
        )
        limit += along * (controller.free_limit - limit)
    back_emf, margin = speed / motor.speed_constant, limit * motor.resistance
    limited = clamp_value(duty * bus, back_emf - margin, back_emf + margin)
    return clamp_value(limited / bus, -1.0, 1.0)


@kernel
def mean_duty(scene: Scene, controller: Controller, motor: Motor) -> float:
    """The mean duty, at the terminals, of this step's ticks."""
    ticks, encoder = ticks_per_step(scene), scene.encoders[controller.encoder]
    tick, bus, drive = scene.step / ticks, bus_volts(scene, motor), scene.joints[motor.joint].drive
    angle, rate, counted = true_angle(scene, encoder), true_speed(scene, encoder), encoder.total
    gearing = per_rotor(encoder, motor)

    speed = rotor_speed(scene, motor)
    inertia = controller.inertia if drive == DYNAMIC else 0.0
    load = (
        inertia * (speed - controller.last_speed) / scene.step
        - motor.torque_constant * motor.current
    )
    damping = motor.torque_constant / (motor.speed_constant * motor.resistance)
    # Backward Euler. A joint whose motion is prescribed doesn't answer the motor at all.
    response = tick / (inertia + damping * tick) if drive in (DYNAMIC, AT_FREE_SPEED) else 0.0

    ramp = tick * (controller.open_ramp if controller.mode <= VOLTS else controller.closed_ramp)
    total, current, change = 0.0, motor.current, (speed - controller.last_speed) / ticks
    for done in range(ticks):
        position = sensed_position(controller, measured_angle(encoder, angle))
        velocity = controller.velocity_scale * measured_speed(scene, encoder, counted, rate)
        if done == 0 and controller.running_mode != controller.mode:
            controller.profile_position, controller.profile_velocity = position, velocity
        duty = _wanted_duty(
            controller, position, velocity, controller.direction * current, bus, tick
        )
        duty = clamp_value(
            clamp_value(duty, -1.0, 1.0), controller.output - ramp, controller.output + ramp
        )
        controller.output = within_travel(scene, controller, position, duty)
        duty = controller.direction * controller.output
        if drive == DYNAMIC:
            duty = _within_current(controller, motor, speed + 0.5 * change, bus, duty)
        total += duty
        current = (duty * bus - speed / motor.speed_constant) / motor.resistance
        change = response * (motor.torque_constant * current + load)
        angle += tick * (rate + 0.5 * gearing * change)
        rate += gearing * change
        speed += change
        counted = filter_tick(scene, encoder, scene.steps_taken * ticks + done + 1, angle, counted)
    return total / ticks


@kernel
def apply_duty(scene: Scene, controller: Controller, duty: float) -> None:
    motor = scene.motors[controller.motor]
    speed = rotor_speed(scene, motor)
    if scene.joints[motor.joint].drive == DYNAMIC:
        # The forecast knows nothing of the chassis behind a wheel, so limit by the true trend too.
        midway = speed + 0.5 * (speed - controller.last_speed)
        duty = _within_current(controller, motor, midway, bus_volts(scene, motor), duty)
    motor.duty = duty
    controller.last_speed, controller.running_mode = speed, controller.mode
