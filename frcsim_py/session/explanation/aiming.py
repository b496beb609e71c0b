"""Why shots missed, and the speed, angle and yaw with which they would have gone in."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from frcsim_py.field.field import Field
from frcsim_py.field.flight import Descent, descend
from frcsim_py.field.shots import Shot
from frcsim_py.physics.algebra import add, norm, rotate, scale, subtract
from frcsim_py.physics.collision.spheres import distance_to
from frcsim_py.robot.handling.activity import LauncherActivity
from frcsim_py.robot.handling.launcher import MountedLauncher
from frcsim_py.robot.robot import Robot
from frcsim_py.session.explanation.finding import (
    Finding,
    degrees,
    find_mechanism,
    position_value,
    roller_with,
)
from frcsim_py.world.geometry import from_euler, wrap_angle

SOLVED = 5  # shots, spread through the run
MOST_FACTOR = 40.0  # on the speed, either way
# A piece that comes down flatter than the first may meet a goal's rim. Estimates.
LEAST_SLOPE, GOOD_SLOPE = math.radians(40), math.radians(52)
ELEVATIONS = [math.radians(angle) for angle in range(45, 90, 5)]
SAME_SPEED, SAME_ANGLE = 0.015, math.radians(2)
AGREEING = math.radians(8)
USUAL_DROP = 0.05  # of its speed, that a flywheel loses to one piece; an estimate
LARGEST_WHEEL = 0.2  # m in radius
SLOW = 0.88  # of the flywheel's top speed


class Correction(NamedTuple):
    factor: float  # on the speed
    turn: float  # rad to the left
    rise: float  # rad upwards


def _elevation(shot: Shot) -> float:
    x, y, z = subtract(shot.launch.velocity, shot.launch.carried)
    return math.atan2(z, math.hypot(x, y))


def _fly(shot: Shot, correction: Correction) -> Descent:
    launch, (factor, turn, rise) = shot.launch, correction
    assert shot.target is not None
    own = subtract(launch.velocity, launch.carried)
    heading = from_euler(0, -_elevation(shot) - rise, math.atan2(own[1], own[0]) + turn)
    velocity = add(launch.carried, rotate(heading, (factor * norm(own), 0.0, 0.0)))
    spin = scale(rotate(from_euler(0, 0, turn), launch.spin), factor)
    return descend(shot.air, launch.position, velocity, spin, shot.target.middle)


def _least_factor(shot: Shot, turn: float, rise: float) -> float:
    """The least factor on the speed with which the shot is not short."""
    assert shot.target is not None
    distance = math.dist(shot.launch.position[:2], shot.target.middle[:2])

    def is_short(factor: float) -> bool:
        descent = _fly(shot, Correction(factor, turn, rise))
        return descent.below > 0 or descent.reach < distance

    # Backspin curls a steep, fast shot back over the robot, so more speed may not go further.
    # The search therefore works up from the speed that the shot had.
    low, high = 1 / MOST_FACTOR, 1.1
    while high < MOST_FACTOR and is_short(high):
        low, high = high, min(high * min(high, 1.5), MOST_FACTOR)
    while high / low > 1.002:
        middle = math.sqrt(low * high)
        low, high = (middle, high) if is_short(middle) else (low, middle)
    return high


def _solve(shot: Shot, rise: float, least_slope: float) -> Correction | None:
    """The robot's own motion bends the aim, so the turn and the speed are found in rounds."""
    assert shot.target is not None and shot.descent is not None
    start, goal, turn = shot.launch.position, shot.target.middle, shot.descent.turn
    for _ in range(4):
        correction = Correction(_least_factor(shot, turn, rise), wrap_angle(turn), rise)
        descent = _fly(shot, correction)
        if descent.miss < shot.target.radius / 4:
            return correction if descent.slope >= least_slope or goal[2] < start[2] else None
        if abs(descent.turn) < 0.005:
            break
        turn += descent.turn
    return None


def _corrections(shots: Sequence[Shot]) -> list[tuple[Shot, Correction]]:
    """A correction for each shot: at the launcher's angle if most allow, or else a steeper one."""
    elevation = statistics.median(map(_elevation, shots))
    steeper = [(angle - elevation, GOOD_SLOPE) for angle in ELEVATIONS]
    for rise, least_slope in [(0.0, LEAST_SLOPE), *steeper]:
        solved = [(shot, found) for shot in shots if (found := _solve(shot, rise, least_slope))]
        if 2 * len(solved) > len(shots):
            return solved
    return []


def _obstacle(field: Field, shot: Shot) -> str:
    """The name of what the shot hit first, for a message."""
    scene, reach = field.world.store.scene, 0.1 + 0.02 * norm(shot.velocity)
    gap, name = min(
        (distance_to(scene, scene.shapes[row], shot.position, reach)[0], fixture.name)
        for row, fixture in field.fixtures.items()
    )
    return f'"{name}"' if gap < reach else "a robot or another piece"


def _describe(field: Field, shots: Sequence[Shot]) -> tuple[str, str]:
    """The commonest fault, and that in words."""
    fault, _ = Counter(shot.fault for shot in shots).most_common(1)[0]
    alike = [shot for shot in shots if shot.fault == fault]
    descents = [shot.descent for shot in alike if shot.descent]
    beyond, left, below, _, turn, _ = map(statistics.median_low, zip(*descents, strict=True))
    if fault == "blocked":
        return fault, f"were on target, but hit {_obstacle(field, alike[len(alike) // 2])}"
    if fault == "wide" and abs(turn) > math.pi / 2:
        return fault, f"went away from the goal, {abs(math.degrees(turn)):.0f}° off"
    if fault == "wide":
        return fault, f"went {abs(left):.1f} m to the {'left' if left > 0 else 'right'} of the goal"
    peak = f"peaked {below:.1f} m below the goal's top"
    if below > 0.05:
        return fault, f"{peak}, {-beyond:.1f} m short of it" if fault == "short" else peak
    return fault, f"fell {-beyond:.1f} m short" if beyond < 0 else f"went {beyond:.1f} m long"


def _speed_changes(
    launcher: MountedLauncher, wheel_key: str, factor: float, mass: float
) -> dict[str, Any]:
    """A wheel of radius r gives a speed in proportion to r / (1 + c·r²), as it slows."""
    settings, key = launcher.settings, launcher.key
    if 0.5 <= (efficiency := settings.efficiency * factor) <= 1:
        return {f"{key}.efficiency": round(efficiency, 3)}
    radius, c = abs(launcher.flywheel.radius), mass * settings.moving_share / launcher.inertia
    if settings.counter_wheel and launcher.counter_wheel:
        far = float(f"{abs(launcher.counter_wheel.radius) * factor:.3g}")
        return {
            f"{key}.flywheel": roller_with(
                settings.flywheel, radius=float(f"{radius * factor:.3g}")
            ),
            f"{key}.counter_wheel": roller_with(settings.counter_wheel, radius=far),
        }
    wanted = factor * radius / (1 + c * radius**2)
    changes: dict[str, Any] = {}
    if (room := 1 - 4 * c * wanted**2) >= 0.25:
        radius = 2 * wanted / (1 + math.sqrt(room))
    else:  # A piece would all but stop so light a wheel.
        radius = (1 + USUAL_DROP) * wanted
        inertia = mass * settings.moving_share * radius**2 / USUAL_DROP
        changes[f"{wheel_key}.inertia"] = float(f"{inertia:.2g}")
    if radius > LARGEST_WHEEL:
        return {}
    wheel = roller_with(settings.flywheel, radius=float(f"{radius:.3g}"))
    return {f"{key}.flywheel": wheel} | changes


def _turn_changes(
    robot: Robot, launcher: MountedLauncher, solved: Sequence[tuple[Shot, Correction]], turn: float
) -> dict[str, Any]:
    mounts = robot.model.mounts_of(launcher.settings.mount)
    if not mounts:
        return {f"{launcher.key}.yaw": degrees(wrap_angle(launcher.settings.yaw + turn))}
    if (name := robot.model.turret_of(launcher.settings)) is not None:
        key, turret = find_mechanism(robot.model, name)
        start = (turret.range or (0.0,))[0] if turret.start is None else turret.start
        # A turret that turns the wrong way is off by twice its travel.
        travels = [shot.launch.turret - start for shot, _ in solved]
        offs = [wrap_angle(fix.turn + 2 * x) for (_, fix), x in zip(solved, travels, strict=True)]
        if max(map(abs, offs)) < AGREEING < max(map(abs, travels)):
            changes: dict[str, Any] = {f"{key}.inverted": not getattr(turret, "inverted", False)}
            if turret.range:
                ends = [position_value(turret, 2 * start - end) for end in turret.range[::-1]]
                changes |= {f"{key}.range": ends, f"{key}.start": degrees(start)}
            if not any(getattr(turret, each, None) for each in ("encoder", "absolute_encoder")):
                return changes
    key, base = find_mechanism(robot.model, mounts[-1].name)
    roll, pitch, yaw = base.rotation
    return {f"{key}.rotation": [degrees(each) for each in (roll, pitch, wrap_angle(yaw + turn))]}


def _slow_flywheel(
    robot: Robot, activity: LauncherActivity, solved: Sequence[tuple[Shot, Correction]], cause: str
) -> Finding | None:
    """A finding, if the shots would have gone about far enough at the flywheel's top speed."""
    top, launcher = activity.flywheel.fastest, activity.launcher
    share = statistics.median(shot.launch.flywheel for shot, _ in solved) / max(top, 1e-9)
    needed = statistics.median(shot.launch.flywheel * fix.factor for shot, fix in solved)
    if share > SLOW or not SLOW * top < needed < top / SLOW:
        return None
    key, _ = find_mechanism(robot.model, launcher.settings.flywheel.mechanism)
    cause += f" The flywheel was slow: at {share:.0%} of its top speed."
    if solved[0][0].launch.flywheel < SLOW * top:
        advice = "It was fed before it had spun up. Lower its inertia, or have the code wait."
        return Finding("flywheel.slow", f"{key}.inertia", cause, advice)
    changes = {f"{launcher.key}.rate": round(launcher.settings.rate / 2, 1)}
    advice = f"The pieces slowed it down. Or check the inertia and motors of {key}."
    return Finding("flywheel.slow", f"{launcher.key}.rate", cause, advice, changes)


def describe_misses(robot: Robot, missed: Sequence[Shot], total: int) -> tuple[str, str]:
    """A finding's code and cause. `missed` are those of `total` shots that went into no goal."""
    assert robot.game is not None
    fault, words = _describe(robot.game.field, missed)
    return f"shots.{fault}", f"{len(missed)} of {total} shots missed. Most {words}."


def explain_misses(
    robot: Robot, activity: LauncherActivity, missed: Sequence[Shot], total: int
) -> Finding:
    assert robot.game is not None
    launcher, settings = activity.launcher, activity.launcher.settings
    code, cause = describe_misses(robot, missed, total)
    solved = _corrections(missed[:: math.ceil(len(missed) / SOLVED)])
    if not solved:
        hint = "No speed or angle reaches the goal from there. Check where the robot stood."
        return Finding(code, f"{launcher.key}.position", cause, hint)
    if slow := _slow_flywheel(robot, activity, solved, cause):
        return slow
    factor, rise = statistics.median(fix.factor for _, fix in solved), solved[0][1].rise
    first = solved[0][1].turn  # angles are compared from here, since they wrap
    turns = [first + wrap_angle(fix.turn - first) for _, fix in solved]
    turn, changes, advice = statistics.median(turns), dict[str, Any](), list[str]()
    key = f"{launcher.key}.position"  # unless a change has another
    if abs(turn) > SAME_ANGLE:
        changes |= _turn_changes(robot, launcher, solved, turn)
    if max(turns) - min(turns) > 2 * AGREEING and not any("inverted" in key for key in changes):
        changes = {}
        advice.append("Their aim varied: check the code's pose, and a turret's gearing and sign.")
    if rise:
        upwards = math.copysign(1, math.cos(settings.angle))
        changes[f"{launcher.key}.angle"] = degrees(settings.angle + upwards * rise)
    if abs(factor - 1) > SAME_SPEED:
        mass = robot.game.pieces.mass(missed[0].launch.piece)
        wheel_key, _ = find_mechanism(robot.model, settings.flywheel.mechanism)
        changes |= (of_speed := _speed_changes(launcher, wheel_key, factor, mass))
        key = f"{wheel_key}.gearing"
        cause += f" They needed {factor:.2f} times their speed{' at a better angle' * bool(rise)}."
        if not of_speed or not 0.6 < factor < 1.6:
            advice.append(f"So large a change points to the gearing or inertia in {wheel_key}.")
    if not (changes or advice):
        advice.append("Check where the robot stood, and the muzzle's place and angle.")
    return Finding(code, next(iter(changes), key), cause, " ".join(advice), changes)
