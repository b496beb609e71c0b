"""Chooses each size and ratio of the model, and remembers where it came from.

The order of trust: the code's live objects and behaviour, then its named constants, then
tool files, then a guess.
"""

import math
import re
from dataclasses import dataclass
from statistics import median

from frcsim_py.notation.usual import INCH
from frcsim_py.robot.presets import MODULE_PRESETS, ModulePreset
from frcsim_py.workflows.discovery.layout import Layout, Sensor
from frcsim_py.workflows.discovery.probe import PULSES_PER_REV
from frcsim_py.workflows.discovery.tool_files import ToolFile

DRIVE_GEARINGS = (2.5, 25.0)  # what real drivetrains have
STEER_GEARINGS = (6.0, 100.0)
SENSOR_GEARINGS = (0.2, 25.0)
FEWEST_PULSES = 5  # in a turn: a CIMcoder has 20, and a Hall sensor about this many
_SAME = 0.005  # two ratios this close are one ratio, rounded differently
_NOT_THE_DRIVE = re.compile(
    "fly|shoot|launch|intake|feed|index|roller|arm|wrist|elevat|climb|turret|hood|pivot|lift|hopper"
)
_STEERING = re.compile("steer|turn|azimuth|angle|rotat")
_RATIO = re.compile("gear|(?<!ele)(?<!du)(?<!gu)(?<!ib)ratio|reduction")


@dataclass(frozen=True)
class Value:
    value: float
    source: str


def guess(value: float, why: str) -> Value:
    return Value(value, f"GUESS: {why}")


class Evidence:
    """The candidates for each quantity, most trusted first."""

    def __init__(self, constants: dict[str, float], files: list[ToolFile]) -> None:
        self._constants = {
            name: value
            for name, value in constants.items()
            if value > 0 and not _NOT_THE_DRIVE.search(name.lower())
        }
        self._files = files

    def _named(self, pattern: re.Pattern[str] | str) -> list[tuple[str, Value]]:
        return [
            (word, Value(value, f"the code's {name}"))
            for name, value in self._constants.items()
            if re.search(pattern, word := name.rpartition(".")[2].lower())
        ]

    def from_files(self, name: str) -> list[Value]:
        return [
            Value(file.numbers[name], file.path)
            for file in self._files
            if name in file.numbers and name not in file.untouched
        ]

    def _lengths(self, pattern: str, shortest: float, longest: float) -> list[Value]:
        """Constants come in metres or inches; only one reading is of a plausible size."""
        return [
            Value(length, found.source)
            for word, found in self._named(pattern)
            for unit in (1, INCH)
            if shortest
            <= (length := found.value * unit * (2 if "radius" in word else 1))
            <= longest
        ]

    def wheel_diameters(self) -> list[Value]:
        constants = self._lengths("wheel.*(diam|radius)|(diam|radius).*wheel", 0.055, 0.26)
        return constants + self.from_files("wheel_diameter")

    def spacings(self, name: str) -> list[Value]:
        pattern = {"track_width": "track_?width", "wheelbase": "wheel_?base(?!.*radius)"}[name]
        return self._lengths(pattern, 0.25, 1.0) + self.from_files(name)

    def _ratios(self, steering: bool, lowest: float, highest: float) -> list[Value]:
        return [
            Value(ratio, found.source)
            for word, found in self._named(_RATIO)
            if bool(_STEERING.search(word)) == steering and "coupl" not in word
            if lowest <= (ratio := max(found.value, 1 / found.value)) <= highest
        ]

    def gearings(self) -> list[Value]:
        return self._ratios(False, *DRIVE_GEARINGS) + self.from_files("gearing")

    def steer_gearings(self) -> list[Value]:
        return self._ratios(True, *STEER_GEARINGS) + self.from_files("steer_gearing")


def _close(a: float, b: float, tolerance: float = _SAME) -> bool:
    return math.isclose(a, b, rel_tol=tolerance)


def _typical(slopes: list[float | None]) -> float | None:
    known = [abs(slope) for slope in slopes if slope]
    return median(known) if known else None


def _usual_wheel(layout: Layout) -> Value:
    inches = 4 if layout.type == "swerve" else 6
    return guess(inches * INCH, f"the usual wheel of a {layout.type} drive")


def _wheel_for_travel(layout: Layout, evidence: Evidence, travel: float) -> tuple[Value, Value]:
    """The odometry shows only travel = radius / gearing, so look for a pair that gives it."""
    diameters = evidence.wheel_diameters()
    pairs = [(diameter, gearing) for diameter in diameters for gearing in evidence.gearings()]
    for preset in MODULE_PRESETS if layout.type == "swerve" else ():
        if diameters and not any(
            _close(each.value, preset.wheel_diameter, 0.05) for each in diameters
        ):
            continue  # another module may have the same travel
        source = f"a {preset.name} module"
        pairs.append((Value(preset.wheel_diameter, source), Value(preset.gearing, source)))
    for diameter, gearing in pairs:
        if _close(diameter.value / 2 / gearing.value, travel):
            return diameter, Value(gearing.value, f"{gearing.source}, which fits the odometry")
    diameter = diameters[0] if diameters else _usual_wheel(layout)
    return diameter, Value(diameter.value / 2 / travel, "the odometry's scale, for this wheel")


def wheel_and_gearing(layout: Layout, evidence: Evidence) -> tuple[Value, Value]:
    if "gearing" in layout.stated:
        return (
            Value(layout.stated["wheel_diameter"], layout.source),
            Value(layout.stated["gearing"], layout.source),
        )
    if travel := _typical([wheel.rotor_slope for wheel in layout.wheels()]):
        diameter, gearing = _wheel_for_travel(layout, evidence, travel)
        if DRIVE_GEARINGS[0] <= gearing.value <= DRIVE_GEARINGS[1]:  # or it isn't in metres
            return diameter, gearing
    usual = (
        guess(6.75, "an L2 module") if layout.type == "swerve" else guess(8.45, "the kit chassis")
    )
    diameters = evidence.wheel_diameters() or [_usual_wheel(layout)]
    return diameters[0], (evidence.gearings() or [usual])[0]


def matching_preset(
    diameter: float, gearing: float, steer_gearing: float | None
) -> ModulePreset | None:
    for preset in MODULE_PRESETS:
        steering_fits = steer_gearing is None or _close(preset.steer_gearing, steer_gearing)
        if (
            _close(preset.wheel_diameter, diameter)
            and _close(preset.gearing, gearing)
            and steering_fits
        ):
            return preset
    return None


def steer_gearing(layout: Layout, evidence: Evidence, diameter: float, gearing: float) -> Value:
    candidates = evidence.steer_gearings()
    measured = layout.stated.get("steer_gearing", 0.0)
    if "gearing" in layout.stated:
        return Value(measured, layout.source)
    if STEER_GEARINGS[0] <= measured <= STEER_GEARINGS[1]:
        exact = [found.value for found in candidates] + [p.steer_gearing for p in MODULE_PRESETS]
        nearest = min(exact, key=lambda ratio: abs(ratio - measured))
        return Value(
            nearest if _close(nearest, measured, 0.01) else measured, "the steering loop's scale"
        )
    if candidates:
        return candidates[0]
    if preset := matching_preset(diameter, gearing, None):
        return guess(preset.steer_gearing, f"the wheel and gearing are those of a {preset.name}")
    return guess(150 / 7, "an MK4i module")


def pulses_per_rev(sensor: Sensor, per_radian: float) -> float:
    """`per_radian` is what the code should read per radian of the output shaft."""
    pulses = PULSES_PER_REV * per_radian / abs(sensor.slope) if sensor.slope else 0.0
    # Odometry is in metres; other code may count in inches. A whole number gives it away.
    units = (1,) if sensor.seen else (1, INCH)
    counts = [pulses / unit for unit in units if pulses / unit >= FEWEST_PULSES]
    best = min(counts, key=lambda count: abs(count - round(count)), default=PULSES_PER_REV)
    if _close(best, round(best), 0.002):
        return round(best)
    return best if sensor.seen else PULSES_PER_REV


def sensor_gearing(sensor: Sensor, per_radian: float) -> float:
    """Turns of an encoder per turn of the output shaft; 1 unless the code plausibly says not."""
    turns = per_radian / abs(sensor.slope)
    is_plausible = sensor.seen and SENSOR_GEARINGS[0] <= turns <= SENSOR_GEARINGS[1]
    return turns if is_plausible and not _close(turns, 1, 0.01) else 1.0
