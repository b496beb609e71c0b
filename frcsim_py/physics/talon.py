"""A Talon's loop. Its output is a duty, volts or amps, and its gains are in that unit.

Its ticks act on a forecast of the rotor, as `onboard.py` describes. Over one tick that forecast
makes the motor a source behind a resistance, V = e + I·r, on which every limit is a range of I.
A motor whose current is held in all of a step's ticks gets that current, and otherwise their volts.
"""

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
    PROFILED_POSITION,
    PROFILED_VELOCITY,
    VELOCITY,
    VOLTS,
    Controller,
)
from frcsim_py.physics.corrections import clamp_value
from frcsim_py.physics.encoders import (
    filter_tick,
    low_pass,
    measured_angle,
    measured_speed,
    ticks_per_step,
    true_angle,
    true_speed,
)
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.motors import exact_blend, rotor_speed
from frcsim_py.physics.profiles import advance_exponential, advance_s_curve, advance_velocity
from frcsim_py.physics.scene import AT_FREE_SPEED, DYNAMIC, Motor, Scene

ACCELERATION_LAG = 0.01  # s: an estimate of the filter on the acceleration that a velocity kD sees
LIGHTEST_ROTOR = 5e-5  # kg·m²: what a current accelerates on a kinematic joint


@kernel
def _measure(controller: Controller, position: float, velocity: float, tick: float) -> None:
    if controller.mode in (VELOCITY, PROFILED_VELOCITY):
        seconds = max(tick, controller.sensor_period)
        controller.sensed_acceleration = low_pass(
            controller.sensed_acceleration,
            (velocity - controller.sensed_velocity) / seconds,
            seconds / (seconds + ACCELERATION_LAG),
        )
    controller.sensed_position, controller.sensed_velocity = position, velocity


@kernel
def _start_profile(controller: Controller) -> None:
    controller.profile_position = controller.sensed_position
    controller.profile_velocity = controller.sensed_velocity
    controller.profile_acceleration = controller.position_lag = controller.velocity_lag = 0.0
    controller.averaged_ticks = 0


@kernel
def _aim(
    scene: Scene, controller: Controller, bus: float, now: int, tick: float
) -> tuple[float, float, float]:
    """The position, velocity and acceleration that the loop is to have in this tick."""
    if controller.mode == POSITION:
        return controller.setpoint, 0.0, 0.0
    if controller.mode == VELOCITY:
        return 0.0, controller.setpoint, 0.0
    if controller.mode == PROFILED_VELOCITY:
        acceleration = advance_velocity(controller, tick)
    elif controller.runs_exponential:
        acceleration = advance_exponential(controller, bus, tick)
    else:
        acceleration = advance_s_curve(scene, controller, now, tick)
    controller.profile_acceleration = acceleration
    return (
        controller.profile_position - controller.position_lag,
        controller.profile_velocity - controller.velocity_lag,
        acceleration,
    )


@kernel
def _close_loop(controller: Controller, error: float, rest: float, tick: float) -> float:
    """Add the loop's terms to the rest. A Talon FX's integral takes only what the peak leaves."""
    change, controller.last_error = error - controller.last_error, error
    if abs(error) < controller.tolerance:
        controller.integral = 0.0
        return rest
    rest += controller.proportional * error + controller.derivative * change / tick
    integral = controller.integral + controller.integral_gain * error * tick
    low, high = -controller.integral_limit, controller.integral_limit
    if not controller.winds_up:
        low = clamp_value(controller.output_low - rest, low, 0.0)
        high = clamp_value(controller.output_high - rest, 0.0, high)
    is_far = abs(error) > controller.integral_zone
    controller.integral = 0.0 if is_far else clamp_value(integral, low, high)
    output = rest + controller.integral
    if output > 0.0:
        return max(output, controller.least_forward)
    return min(output, controller.least_reverse) if output < 0.0 else 0.0


@kernel
def _wanted_output(
    scene: Scene, controller: Controller, current: float, bus: float, now: int, tick: float
) -> float:
    mode = controller.mode
    if mode in (DUTY, VOLTS) or (mode == CURRENT and controller.output_unit == CURRENT):
        return controller.setpoint + controller.feedforward
    if mode == CURRENT:  # A Talon SRX's loop holds the supply's current, with its output's sign.
        duty = controller.output / (bus if controller.output_unit == VOLTS else 1.0)
        error, rest = controller.setpoint - duty * abs(current), 0.0
    else:
        position, velocity, acceleration = _aim(scene, controller, bus, now, tick)
        angle = controller.cosine_scale * (controller.sensed_position + controller.cosine_offset)
        rest = motion_feedforward(controller, velocity, acceleration) + controller.gravity_volts
        rest += controller.cosine_volts * elementary.cos(angle) if controller.cosine_volts else 0.0
        if mode in (POSITION, PROFILED_POSITION):
            error = shortest(controller, position - controller.sensed_position)
            rest += controller.damping * (velocity - controller.sensed_velocity)
            rest += controller.error_static_volts * sign(error)
        else:
            error = velocity - controller.sensed_velocity
            rest += controller.damping * (acceleration - controller.sensed_acceleration)
    return _close_loop(controller, error, rest + controller.feedforward, tick)


@kernel
def _shape_output(
    scene: Scene, controller: Controller, output: float, bus: float, tick: float
) -> float:
    """The peaks, the ramp, the limits of travel and the deadband, in that order."""
    is_open = controller.mode <= VOLTS or controller.mode == controller.output_unit
    ramp = tick * (controller.open_ramp if is_open else controller.closed_ramp)
    output = clamp_value(output, controller.output_low, controller.output_high)
    output = clamp_value(output, controller.output - ramp, controller.output + ramp)
    output = within_travel(scene, controller, controller.sensed_position, output)
    controller.output = output
    deadband = controller.deadband * (bus if controller.output_unit == VOLTS else 1.0)
    if abs(output) <= deadband:
        return 0.0
    if controller.deadband_span <= controller.deadband:
        return output
    stretch = controller.deadband_span / (controller.deadband_span - controller.deadband)
    return (output - sign(output) * deadband) * stretch


@kernel
def _supply_limit(controller: Controller) -> float:
    if controller.overdrawn_for > controller.lower_supply_time:
        return min(controller.supply_limit, controller.lower_supply_limit)
    return controller.supply_limit


@kernel
def _within_current(
    controller: Controller, current: float, source: float, ohms: float, bus: float
) -> float:
    """The stator's limit bounds |I|, and the supply's bounds (e + I·r)·I / bus."""
    current = clamp_value(current, -controller.stall_limit, controller.stall_limit)
    watts = _supply_limit(controller) * bus
    if (source + current * ohms) * current <= watts:
        return current
    root = math.sqrt(source * source + 4.0 * ohms * watts)
    return (sign(current) * root - source) / (2.0 * ohms)


@kernel
def _time_supply(controller: Controller, wanted: float, tick: float) -> None:
    """The lower limit holds once it has wanted too much for too long, and until it wants less."""
    is_lowered = controller.overdrawn_for > controller.lower_supply_time
    is_over = wanted > (controller.lower_supply_limit if is_lowered else controller.supply_trigger)
    controller.overdrawn_for = controller.overdrawn_for + tick if is_over else 0.0


@kernel
def _drive(
    controller: Controller, output: float, source: float, ohms: float, bus: float, limited: bool
) -> tuple[float, bool, float]:
    """The current for an output at the terminals, whether it is held, and the supply it wants."""
    unit, most = controller.output_unit, controller.most_duty * bus
    wanted = output
    if unit != CURRENT:
        wanted = ((output * bus if unit == DUTY else output) - source) / ohms
    low, high = (-most - source) / ohms, (most - source) / ohms
    wanted = clamp_value(wanted, low, high)
    current = _within_current(controller, wanted, source, ohms, bus) if limited else wanted
    is_held = low < current < high and (unit == CURRENT or current != wanted)
    stator = clamp_value(wanted, -controller.stall_limit, controller.stall_limit)
    return clamp_value(current, low, high), is_held, (source + stator * ohms) * stator / bus


@kernel
def _rotor_forecast(
    scene: Scene, controller: Controller, motor: Motor, tick: float
) -> tuple[float, float, float, float]:
    """In a tick the speed changes by per_amp·I + drift, and a share θ of that adds to e.

    Returns per_amp, drift, θ and r. A kinematic joint takes the free speed of its volts at once.
    """
    drive = scene.joints[motor.joint].drive
    if drive == AT_FREE_SPEED:
        per_amp = tick * motor.torque_constant / max(motor.rotor_inertia, LIGHTEST_ROTOR)
        return per_amp, 0.0, 1.0, per_amp / motor.speed_constant
    if drive != DYNAMIC or controller.inertia <= 0.0:
        return 0.0, 0.0, 0.0, motor.resistance
    per_amp = tick * motor.torque_constant / controller.inertia
    trend = (rotor_speed(scene, motor) - controller.last_speed) * tick / scene.step
    blend = exact_blend(per_amp / (motor.speed_constant * motor.resistance))
    ohms = motor.resistance + blend * per_amp / motor.speed_constant
    return per_amp, trend - per_amp * motor.current, blend, ohms


@kernel
def _change_unit(controller: Controller, motor: Motor) -> None:
    """A ramp carries on from the present output, in the new unit."""
    unit = controller.output_unit
    present = motor.duty if unit == DUTY else motor.voltage if unit == VOLTS else motor.current
    controller.output = controller.direction * present if motor.duty != 0.0 else 0.0
    controller.running_unit, controller.integral = unit, 0.0


@kernel
def _followed_output(scene: Scene, controller: Controller, bus: float) -> float:
    leader, unit = scene.motors[controller.leader], controller.output_unit
    output = leader.duty * bus if unit == VOLTS else leader.duty
    if unit == CURRENT and output != 0.0:
        output = leader.held_current
    return controller.direction * controller.follow_direction * output


@kernel
def _run_ticks(scene: Scene, controller: Controller, motor: Motor, bus: float) -> float:
    """The mean volts of this step's ticks, or 0 if all are neutral. It sets the held current."""
    ticks = ticks_per_step(scene)
    tick, speed = scene.step / ticks, rotor_speed(scene, motor)
    period = max(1, int(controller.sensor_period / tick + 0.5))
    per_amp, drift, blend, ohms = _rotor_forecast(scene, controller, motor, tick)
    is_dynamic = scene.joints[motor.joint].drive == DYNAMIC

    encoder, tachometer = (
        scene.encoders[controller.encoder],
        scene.encoders[controller.speed_encoder],
    )
    angle, rate = true_angle(scene, encoder), true_speed(scene, encoder)
    turned, turning = true_angle(scene, tachometer), true_speed(scene, tachometer)
    counted, current = tachometer.total, motor.current
    is_exponential = min(controller.expo_velocity_volts, controller.expo_acceleration_volts) > 0.0
    is_new = (
        controller.running_mode != controller.mode or controller.runs_exponential != is_exponential
    )
    controller.runs_exponential = is_exponential

    volts, amps, held, driven = 0.0, 0.0, 0, False
    for now in range(scene.steps_taken * ticks, (scene.steps_taken + 1) * ticks):
        if is_new or now % period == 0:
            position = sensed_position(controller, measured_angle(encoder, angle))
            sensed = measured_speed(scene, tachometer, counted, turning)
            _measure(controller, position, controller.velocity_scale * sensed, tick)
        if is_new:
            _start_profile(controller)
            controller.sensed_acceleration, is_new = 0.0, False
        if controller.leader >= 0:
            output = _followed_output(scene, controller, bus)
        else:
            output = _wanted_output(scene, controller, current, bus, now, tick)
        output = controller.direction * _shape_output(scene, controller, output, bus, tick)

        source = (speed + blend * drift) / motor.speed_constant
        if output == 0.0:
            is_held, supply = is_dynamic and not motor.brakes, 0.0
            current = 0.0 if is_held else -source / ohms
        else:
            current, is_held, supply = _drive(controller, output, source, ohms, bus, is_dynamic)
        _time_supply(controller, supply, tick)
        volts, amps = volts + source + current * ohms, amps + current
        held, driven = held + is_held, driven or output != 0.0

        change = per_amp * current + drift
        speed += change
        angle += tick * (rate + blend * per_rotor(encoder, motor) * change)
        rate += per_rotor(encoder, motor) * change
        turned += tick * (turning + blend * per_rotor(tachometer, motor) * change)
        turning += per_rotor(tachometer, motor) * change
        counted = filter_tick(scene, tachometer, now + 1, turned, counted)
    motor.regulated, motor.held_current = driven and is_dynamic and held == ticks, amps / ticks
    return volts / ticks if driven else 0.0


@kernel
def commutate(controller: Controller, motor: Motor, foc: bool) -> None:
    """The motor's constants are scaled, not replaced, so that a dead motor stays dead."""
    if foc != controller.runs_foc:
        ohms, torque, speed = controller.foc_factors
        motor.resistance *= ohms if foc else 1.0 / ohms
        motor.torque_constant *= torque if foc else 1.0 / torque
        motor.speed_constant *= speed if foc else 1.0 / speed
        controller.runs_foc = foc


@kernel
def run_talon(scene: Scene, controller: Controller, motor: Motor) -> None:
    bus, speed = bus_volts(scene, motor), rotor_speed(scene, motor)
    commutate(controller, motor, controller.foc)
    if controller.running_unit != controller.output_unit:
        _change_unit(controller, motor)
    volts = _run_ticks(scene, controller, motor, bus)
    if volts != 0.0 and scene.joints[motor.joint].drive == DYNAMIC and not motor.regulated:
        # The forecast knows nothing of the chassis behind a wheel, so limit by the true trend too.
        source = (speed + 0.5 * (speed - controller.last_speed)) / motor.speed_constant
        current = (volts - source) / motor.resistance
        current = _within_current(controller, current, source, motor.resistance, bus)
        volts = source + current * motor.resistance
    commutate(controller, motor, controller.foc and volts != 0.0)  # Neutral has no commutation.
    motor.duty = clamp_value(volts / bus, -1.0, 1.0)
    motor.regulated = motor.regulated and not scene.batteries[motor.battery].browned_out
    controller.last_speed, controller.running_mode = speed, controller.mode
