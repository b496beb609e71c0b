"""The motion profiles of onboard loops. Each function moves a controller's profile on by a tick."""

import math

from frcsim_py.physics import elementary
from frcsim_py.physics.control_loops import shortest, sign
from frcsim_py.physics.controller import Controller
from frcsim_py.physics.corrections import clamp_value
from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.scene import Scene

NEWTON_STEPS = 3  # from a start that is within a few percent


@kernel
def change_profile_velocity(controller: Controller, wanted: float, tick: float) -> float:
    """Move the profile's velocity towards `wanted`, and return its acceleration."""
    most = controller.acceleration * tick
    change = clamp_value(wanted - controller.profile_velocity, -most, most)
    controller.profile_velocity += change
    return change / tick


@kernel
def _stoppable(rate: float, remaining: float, tick: float) -> float:
    """Ending this tick at v leaves v·tick/2 + v²/(2·rate) still to cover; solve that for v."""
    half = 0.5 * rate * tick
    return math.sqrt(half * half + 2.0 * rate * abs(remaining)) - half


@kernel
def advance_trapezoid(controller: Controller, units: float, tick: float) -> float:
    """Go towards the setpoint as fast as can still stop there, and return the acceleration.

    `units` is the position units a second in one velocity unit.
    """
    before = controller.profile_velocity
    remaining = shortest(controller, controller.setpoint - controller.profile_position) / units
    remaining -= 0.5 * before * tick
    stoppable = _stoppable(controller.acceleration, remaining, tick)
    fastest = min(controller.cruise_velocity, stoppable, abs(remaining) / tick)
    acceleration = change_profile_velocity(controller, sign(remaining) * fastest, tick)
    controller.profile_position += 0.5 * (before + controller.profile_velocity) * units * tick
    return acceleration


@kernel
def advance_exponential(controller: Controller, volts: float, tick: float) -> float:
    """The fastest move of a mechanism with kA·a = u − kV·v and |u| ≤ volts.

    With τ = kA/kV, and x as a share of the top speed volts/kV, it stops within
    τ·(volts/kV)·(x − ln(1 + x)). Returns the acceleration.
    """
    before, top = controller.profile_velocity, volts / controller.expo_velocity_volts
    lag = controller.expo_acceleration_volts / controller.expo_velocity_volts
    remaining = shortest(controller, controller.setpoint - controller.profile_position)
    remaining -= 0.5 * before * tick
    room, half = abs(remaining) / (lag * top), 0.5 * tick / lag
    share = _stoppable(1.0, room, 2.0 * half) + 2.0 * room / 3.0
    for _ in range(NEWTON_STEPS):
        excess = half * share + share - elementary.log1p(share) - room
        share = max(0.0, share - excess / (half + share / (1.0 + share)))
    fastest = min(share * top, abs(remaining) / tick)
    if controller.cruise_velocity > 0.0:
        fastest = min(fastest, controller.cruise_velocity)
    reach = -elementary.expm1(-2.0 * half)
    controller.profile_velocity = clamp_value(
        sign(remaining) * fastest, before - reach * (top + before), before + reach * (top - before)
    )
    controller.profile_position += 0.5 * (before + controller.profile_velocity) * tick
    return (controller.profile_velocity - before) / tick


@kernel
def advance_velocity(controller: Controller, tick: float) -> float:
    """Go towards a velocity setpoint within the acceleration and the jerk. Returns the former."""
    if controller.jerk <= 0.0:
        return change_profile_velocity(controller, controller.setpoint, tick)
    before, most = controller.profile_acceleration, controller.jerk * tick
    remaining = controller.setpoint - controller.profile_velocity - 0.5 * before * tick
    stoppable = _stoppable(controller.jerk, remaining, tick)
    wanted = sign(remaining) * min(controller.acceleration, stoppable, abs(remaining) / tick)
    acceleration = clamp_value(wanted, before - most, before + most)
    controller.profile_velocity += 0.5 * (before + acceleration) * tick
    return acceleration


@kernel
def _start_average(scene: Scene, controller: Controller, ticks: int, now: int, tick: float) -> None:
    """Give the trapezoid a past at constant velocity, whose mean is the loop's present aim."""
    velocity = controller.profile_velocity - controller.velocity_lag
    lag = 0.5 * velocity * ticks * tick
    controller.profile_position += lag - controller.position_lag
    controller.profile_velocity, controller.averaged_ticks = velocity, ticks
    controller.position_lag, controller.velocity_lag = lag, 0.0
    for back in range(1, ticks + 1):
        scene.counts[controller.first_past + ((now - back) & controller.past_mask)].value = velocity


@kernel
def advance_s_curve(scene: Scene, controller: Controller, now: int, tick: float) -> float:
    """A trapezoid's mean over the last acceleration/jerk seconds. Returns its acceleration."""
    ticks, jerk = 0, controller.jerk
    if jerk > 0.0:
        ticks = int(min(controller.acceleration / (jerk * tick) + 0.5, controller.past_mask))
    if ticks != controller.averaged_ticks:
        _start_average(scene, controller, ticks, now, tick)
    before, lag = controller.profile_velocity, controller.velocity_lag
    acceleration = advance_trapezoid(controller, 1.0, tick)
    if ticks == 0:
        return acceleration
    first, mask, velocity = controller.first_past, controller.past_mask, controller.profile_velocity
    change = (velocity - scene.counts[first + ((now - ticks) & mask)].value) / ticks
    scene.counts[first + (now & mask)].value = velocity
    controller.velocity_lag += velocity - before - change
    controller.position_lag += 0.5 * (lag + controller.velocity_lag) * tick
    return change / tick
