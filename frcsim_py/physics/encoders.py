"""Encoders: an angle in whole counts, and a speed that is worked out from those counts.

With c(n) the count at tick n, a filter of period P, window W and depth N measures at every Pth tick

    speed = Σ (c(n − iP) − c(n − iP − W)) / (N·W)        for i from 0 to N − 1

and holds that until the next. Counts are whole numbers, so the running sum never drifts.
A filter with a time constant is a first-order low-pass of one window's speed instead.
"""

import math

from frcsim_py.physics.kernel import kernel
from frcsim_py.physics.noise import draw
from frcsim_py.physics.scene import Scene
from frcsim_py.physics.sensor import TICK, UNPLUGGED, Encoder

NEGLIGIBLE = 1e-9


@kernel
def low_pass(value: float, measured: float, share: float) -> float:
    """It ends at the measured value itself, since numbers near underflow are slow."""
    gap = measured - value
    return value + share * gap if abs(gap) > NEGLIGIBLE else measured


@kernel
def ticks_per_step(scene: Scene) -> int:
    return max(1, int(scene.step / TICK + 0.5))


@kernel
def true_angle(scene: Scene, encoder: Encoder) -> float:
    coupled = encoder.coupled_ratio * scene.joints[encoder.coupled_joint].position
    return encoder.ratio * scene.joints[encoder.joint].position + coupled


@kernel
def true_speed(scene: Scene, encoder: Encoder) -> float:
    coupled = encoder.coupled_ratio * scene.joints[encoder.coupled_joint].speed
    return encoder.ratio * scene.joints[encoder.joint].speed + coupled


@kernel
def _count_at(encoder: Encoder, angle: float) -> float:
    return float(math.floor((angle - encoder.origin) / encoder.count + 0.5))


@kernel
def measured_angle(encoder: Encoder, angle: float) -> float:
    """What it makes of this true angle, before its offset."""
    if encoder.count == 0.0:
        return angle
    return encoder.origin + encoder.count * _count_at(encoder, angle)


@kernel
def measured_speed(scene: Scene, encoder: Encoder, total: float, speed: float) -> float:
    """What it makes of this true speed, with this total in its filter."""
    if encoder.depth > 0:
        seconds = encoder.depth * encoder.window * scene.step / ticks_per_step(scene)
        speed = total * encoder.count / seconds
    return speed * (1.0 + encoder.speed_error)


@kernel
def counted_in_window(scene: Scene, encoder: Encoder, tick: int) -> float:
    """The change of its count over the window that ends at this tick."""
    first, mask = encoder.first_count, encoder.ring_mask
    before = scene.counts[first + ((tick - encoder.window) & mask)].value
    return scene.counts[first + (tick & mask)].value - before


@kernel
def filter_tick(scene: Scene, encoder: Encoder, tick: int, angle: float, total: float) -> float:
    """Note its true angle at this tick, and return the filter's new total.

    An onboard loop calls this with its forecast, which the truth overwrites after the step.
    """
    if encoder.depth == 0:
        return total
    scene.counts[encoder.first_count + (tick & encoder.ring_mask)].value = _count_at(encoder, angle)
    if encoder.period > 1 and tick % encoder.period != 0:
        return total
    if encoder.smoothing > 0.0:
        return low_pass(total, counted_in_window(scene, encoder, tick), encoder.smoothing)
    oldest = counted_in_window(scene, encoder, tick - encoder.depth * encoder.period)
    return total + counted_in_window(scene, encoder, tick) - oldest


@kernel
def _filter_step(scene: Scene, encoder: Encoder, now: int, ticks: int) -> None:
    """Between steps the angle is the parabola through both ends, with the end's true speed."""
    angle, travel = true_angle(scene, encoder), true_speed(scene, encoder) * scene.step
    bend = travel - (angle - encoder.true_angle)
    for back in range(ticks - 1, -1, -1):
        share = back / ticks
        earlier = angle - share * (travel - share * bend)
        encoder.total = filter_tick(scene, encoder, now - back, earlier, encoder.total)
    encoder.true_angle = angle


@kernel
def sample_encoders(scene: Scene, now: int, ticks: int) -> None:
    for index in range(UNPLUGGED + 1, scene.encoders.length):
        encoder = scene.encoders[index]
        if encoder.depth > 0:
            _filter_step(scene, encoder, now, ticks)
        if encoder.period <= ticks or now % encoder.period < ticks:  # it has measured anew
            encoder.speed_error = draw(scene.noises[encoder.noise])
