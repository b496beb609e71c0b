"""Fits the launcher so that the code's own shots go in.

A team tunes its speeds and angles until they hit the goal on the real field. So wherever its code
shoots from, with whatever flywheel speed, hood and turret, the real launcher hit. That fixes the
ball's speed for a turn of the flywheel, its angle, and which way the launcher faces.
"""

import math
from dataclasses import dataclass

import numpy as np

from frcsim_py.workflows.discovery.dimensions import Value, guess
from frcsim_py.workflows.discovery.mechanisms.flight import Flights
from frcsim_py.workflows.discovery.mechanisms.machine import LauncherPlan, Part
from frcsim_py.workflows.discovery.mechanisms.rehearsal import BY_VELOCITY, Attempt, Frame
from frcsim_py.workflows.discovery.mechanisms.roles import is_running
from frcsim_py.world.checks import Array

EFFICIENCY = 0.9  # the launcher's default
USUAL_TRAVEL = 0.4  # m: the launcher's default feed_travel
SLOW_RATE = 3.0  # pieces a second
LIGHT_WHEEL = 0.025  # kg·m² for each m of its radius
MOST_DROOP = 0.1  # of the flywheel's speed, through a burst of shots
ROLLER_RADIUS = 0.0508  # m: a roller's default
RANGE = (0.9, 6.5)  # m from the goal, beyond which a shot is a pass
USUAL_ANGLE, ANGLE_SPREAD = math.radians(66), math.radians(10)
GOAL_SPREAD = 0.25  # m: how far short or long a shot may be and still go in
SPEED_SPREAD = 0.02  # how much one shot's speed differs from the next's
STEEPEST = math.radians(85)
FLATTEST_ENTRY = 1.1  # the tangent of its fall, below which a ball may skip out or hit the rim
TRUST = 10.0  # how much hitting with every shot counts, against an unusual angle or gearing
MOST_SHOTS = 24
RADII = (0.012, 0.4)  # m


def can_score(frame: Frame, flights: Flights) -> bool:
    distance = math.dist(frame.pose[:2], flights.goal)
    return bool(RANGE[0] < distance < RANGE[1] and frame.pose[0] < flights.goal[0])


def shooting_frames(launcher: LauncherPlan, attempt: Attempt, flights: Flights) -> list[Frame]:
    """The frames in which the feeder runs, and the flywheel has reached its speed."""
    name = launcher.flywheel.part.name
    frames = [
        now
        for now, later in zip(attempt.frames, attempt.frames[5:], strict=False)
        if is_running(launcher.feeder, now)
        and is_running(launcher.flywheel, now)
        and can_score(now, flights)
        and abs(later.motions[name].speed / now.motions[name].speed - 1) < 0.05
    ]
    top = max((abs(frame.motions[name].speed) for frame in frames), default=0.0)
    return [frame for frame in frames if abs(frame.motions[name].speed) > top / 2]


def _median(values: Array, weights: Array) -> Array:
    """The weighted median along the last axis."""
    order = np.argsort(values, axis=-1)
    middle = (np.cumsum(weights[order], axis=-1) < weights.sum() / 2).sum(axis=-1, keepdims=True)
    return np.take_along_axis(values, np.take_along_axis(order, middle, -1), -1)[..., 0]


def _loss(errors: Array, weights: Array) -> Array:
    """A miss is a miss however wide, so this grows slowly."""
    return np.asarray((np.log1p(errors**2) * weights).sum(axis=-1) / weights.sum())


@dataclass
class Shots:
    frames: list[Frame]
    weights: Array
    source: str
    routine: str  # its title
    routine_count: int  # its frames come first

    def angles(self, part: Part | None) -> Array:
        return np.array([each.motions[part.name].angle if part else 0.0 for each in self.frames])

    def offsets(self, launcher: LauncherPlan, flights: Flights, time: Array | float) -> Array:
        """The vectors from the muzzle to its aim, as complex numbers in the robot's frame."""
        x, y, yaw = np.array([frame.pose for frame in self.frames]).T
        drift = np.array([complex(*frame.velocity) for frame in self.frames]) * time
        to_goal = (complex(*flights.goal) - (x + 1j * y) - drift) * np.exp(-1j * yaw)
        return np.asarray(to_goal - complex(*launcher.position[:2]))


def gather(routine: list[Frame], table: list[Frame], name: str) -> Shots:
    """The routine's shots count for twice the table's."""
    routine = routine[:: math.ceil(len(routine) / MOST_SHOTS) or 1]
    weights = [2 / len(routine) for _ in routine] + [1 / len(table) for _ in table]
    sources = [f"the shots of {name}"] * bool(routine)
    sources += [f"its settings for {len(table)} distances"] * bool(table)
    return Shots(routine + table, np.array(weights), " and ".join(sources), name, len(routine))


def _is_stated(part: Part) -> bool:
    return "GUESS" not in part.gearing.source and "INFERRED" not in part.gearing.source


def _best_ratios(ratios: Array, reach: Array, weights: Array) -> tuple[Array, Array]:
    """For each row of shots: the log of speed over spin that hits with most, and its share of hits.

    `ratios` are what each shot needs, and `reach` is its metres of range for a unit of that log.
    An average could miss with all, as where the code shoots from two places at one speed.
    """
    spread = np.hypot(GOAL_SPREAD, SPEED_SPREAD * reach)

    def hits(tried: Array) -> Array:
        misses = (tried[:, :, None] - ratios[:, None]) * (reach / spread)[:, None]
        return np.asarray(np.exp(-(misses**2) / 2) * (weights * GOAL_SPREAD / spread)[:, None])

    each = hits(ratios)
    near = each[np.arange(len(ratios)), each.sum(axis=-1).argmax(axis=-1)] + 1e-12
    best = (near * ratios).sum(axis=-1) / near.sum(axis=-1)
    return best, hits(best[:, None]).sum(axis=(1, 2))


def _fit_speed(launcher: LauncherPlan, shots: Shots, flights: Flights) -> Array:
    """Sets the angle, the hood's gearing and the flywheel's radius. Gives the times of flight."""
    hood, source = launcher.hood, f"INFERRED: so that {shots.source} hit the goal"
    positions = shots.angles(hood)
    middle = float(_median(positions, shots.weights))
    slopes = np.zeros(1)  # rad of the shot for one of the hood's rotor
    if hood is not None:
        scales = [1.0] if _is_stated(hood) else [0.25, 0.5, 0.75, 1.0, 1.3, 1.7]
        slopes = np.outer((1, -1), scales).ravel() / hood.ratio
    middles, slope = (
        each.reshape(-1, 1) for each in np.meshgrid(np.radians(range(44, 83)), slopes)
    )
    angles = middles + slope * (positions - middle)
    _, time = flights.needed(angles, np.abs(shots.offsets(launcher, flights, 0.0)))
    distances = np.abs(shots.offsets(launcher, flights, time))
    needed, time = flights.needed(angles, distances)
    spins = np.abs([each.motions[launcher.flywheel.part.name].speed for each in shots.frames])
    gain = np.log(flights.needed(angles, distances + GOAL_SPREAD)[0] / needed) / GOAL_SPREAD
    # On a parabola, the tangent of the fall at the goal is tan θ − 2·rise/distance.
    entry = np.tan(np.clip(angles, 0.1, 1.5)) - 2 * flights.rise / distances
    too_flat = np.maximum(FLATTEST_ENTRY - entry, 0) + 10 * np.maximum(angles - STEEPEST, 0)
    weights = shots.weights / shots.weights.sum() / (1 + (too_flat / 0.2) ** 2)
    ratio, share = _best_ratios(np.log(needed / spins), 1 / np.maximum(gain, 0.06), weights)
    cost = -TRUST * share + ((middles[:, 0] - USUAL_ANGLE) / ANGLE_SPREAD) ** 2 / 2
    if hood is not None:
        cost += 0.3 * np.abs(slope[:, 0] * hood.ratio - 1)
        cost += 5 * np.maximum(middles[:, 0] - slope[:, 0] * middle - STEEPEST, 0)
    best = int(np.argmin(cost))
    if hood is not None and not math.isclose(slope[best, 0] * hood.ratio, 1):
        hood.forwards = Value(math.copysign(1, slope[best, 0]), source)
        if not _is_stated(hood):
            hood.gearing = Value(min(max(1 / abs(slope[best, 0]), 1), 2000), source)
    launcher.angle = Value(float(middles[best, 0] - slope[best, 0] * middle), source)
    # The ball leaves at half of the surface's speed, after slowing the flywheel as Launcher says.
    # With an inertia of c·r, it keeps 1 / (1 + 0.35·m·r/c) of its speed.
    ideal = 2 * math.exp(ratio[best]) / EFFICIENCY * launcher.flywheel.part.gearing.value
    radius = ideal / max(1 - 0.35 * flights.mass * ideal / launcher.inertia_per_radius, 0.1)
    launcher.radius = Value(min(max(radius, RADII[0]), RADII[1]), source)
    return np.asarray(time[best])


def _mean_angle(angles: Array, weights: Array) -> Array:
    mean = np.angle((np.exp(1j * angles) * weights).sum(axis=-1, keepdims=True))
    return np.asarray(mean[..., 0] + _median(np.angle(np.exp(1j * (angles - mean))), weights))


def _fit_turret(launcher: LauncherPlan, turret: Part, shots: Shots, bearings: Array) -> None:
    source, positions = f"INFERRED: so that {shots.source} face the goal", shots.angles(turret)
    gearings = np.array([turret.gearing.value])
    if not _is_stated(turret) and np.ptp(positions) > 1:
        gearings = np.r_[gearings, np.geomspace(3, 300, 400)]
    ratios = np.r_[gearings, -gearings][:, None] * turret.forwards.value
    zeros = bearings - positions / ratios
    zero = _mean_angle(zeros, shots.weights)
    errors = np.angle(np.exp(1j * (zeros - zero[:, None])))
    changes = np.abs(np.log(np.abs(ratios[:, 0] / turret.ratio))) + (
        ratios[:, 0] * turret.ratio < 0
    )
    best = int(np.argmin(_loss(errors / 0.05, shots.weights) + 0.05 * changes))
    if ratios[best, 0] * turret.ratio < 0:
        turret.forwards = Value(-turret.forwards.value, source)
    if best % len(gearings):
        turret.gearing = Value(abs(float(ratios[best, 0])), source)
    launcher.yaw = Value(float(zero[best]), source)


def fit(
    launcher: LauncherPlan, shots: Shots, flights: Flights, aimed: int, pointing: list[Frame]
) -> None:
    """The first `aimed` shots are those for which the code chose the robot's heading.

    In the frames of `pointing`, a turret faces the goal from a robot that stands still.
    """
    time = _fit_speed(launcher, shots, flights)
    bearings = np.angle(shots.offsets(launcher, flights, time))
    if launcher.turret is not None:
        own = shots.routine_count
        if pointing or own:
            shots = gather(shots.frames[:own], pointing, shots.routine)
            times = np.r_[time[:own], np.zeros(len(pointing))]
            bearings = np.angle(shots.offsets(launcher, flights, times))
        _fit_turret(launcher, launcher.turret, shots, bearings)
    elif aimed:  # A fixed launcher is square to its chassis; any more is the robot's poor aim.
        quarters = round(
            float(_mean_angle(bearings[:aimed], shots.weights[:aimed])) / (math.pi / 2)
        )
        source = "INFERRED: the side that the code turns to the goal"
        launcher.yaw = Value(quarters * math.pi / 2, source)


def set_pace(launcher: LauncherPlan, launches: list[Frame]) -> None:
    """If the flywheel's speed differs through the first burst, no one fit can hit with every shot.

    The real one hits, so it must be fed more slowly. With no loop to make it ring, it may be
    lighter too, and so quicker to recover.
    """
    motions = [
        frame.motions[launcher.flywheel.part.name]
        for frame in launches
        if frame.time < launches[0].time + 1.5
    ]
    speeds, setpoints = np.abs([(each.speed, each.setpoint) for each in motions] or [(1, 1)]).T
    is_held = any(each.control in BY_VELOCITY for each in motions)
    shares = speeds / np.maximum(setpoints, 1e-9) if is_held else speeds
    if np.ptp(shares) > MOST_DROOP * shares.max():
        source = "INFERRED: pieces a second, so that the flywheel keeps its speed"
        launcher.rate = Value(SLOW_RATE, source)
        if not is_held and np.ptp(setpoints) < 0.01 * setpoints.max():
            launcher.inertia_per_radius = LIGHT_WHEEL


def set_feed(launcher: LauncherPlan, attempts: list[Attempt]) -> None:
    feeder = launcher.feeder
    for kinds in (("routine",), ("command", "control")):
        speeds = [
            abs(frame.motions[feeder.part.name].speed)
            for attempt in attempts
            for frame in attempt.settled
            if attempt.kind in kinds and is_running(feeder, frame)
        ]
        if speeds:
            surface = float(np.median(speeds)) / feeder.part.gearing.value * ROLLER_RADIUS
            travel = float(f"{surface / launcher.rate.value:.2g}")
            if travel < USUAL_TRAVEL:
                launcher.feed_travel = guess(travel, "so that its slow feeder keeps up the rate")
            return
