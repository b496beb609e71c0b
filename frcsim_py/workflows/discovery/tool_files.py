"""What PathPlanner, Choreo, Tuner X and YAGSL files say about a robot.

These files are often stale, so each is kept as a separate claim and believed only where the
running code is silent. A file that can't be read becomes a remark, never a failure.
"""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from frcsim_bridge.project_files import project_files
from frcsim_py.errors import InputError
from frcsim_py.files import read_text
from frcsim_py.notation.usual import INCH, POUND
from frcsim_py.robot.driven_joints import Point
from frcsim_py.robot.motors import ROTOR_INERTIAS

LARGEST_FILE = 5_000_000  # bytes
DEEPEST_FOLDER = 6

# What each app writes into a new project: such a value says nothing about the robot.
_PATHPLANNER_DEFAULTS = {
    "mass": 74.088,
    "inertia": 6.883,
    "wheel_diameter": 0.096,
    "gearing": 5.143,
    "wheel_friction": 1.2,
    "length": 0.9,
    "width": 0.9,
    "track_width": 0.546,
    "module": 0.273,  # each coordinate of each module
}
_CHOREO_DEFAULTS = {
    "mass": 150 * POUND,
    "inertia": 6.0,
    "wheel_diameter": 4 * INCH,
    "gearing": 6.5,
    "wheel_friction": 1.5,
    "length": 32 * INCH,
    "width": 32 * INCH,
    "track_width": 22 * INCH,
    "module": 11 * INCH,
}
_YAGSL_DEFAULTS = {"mass": 110.2311 * POUND, "wheel_friction": 1.19}
_PATHPLANNER_MOTORS = {"vortex": "neoVortex"} | {name.lower(): name for name in ROTOR_INERTIAS}


@dataclass
class ToolFile:
    """One file's claims, in SI units, under the names that frcsim.toml gives them."""

    path: str
    numbers: dict[str, float] = field(default_factory=dict)
    motor: str | None = None
    module_positions: list[Point] = field(default_factory=list)
    untouched: set[str] = field(default_factory=set)  # numbers still at the tool's default

    def claim(self, name: str, value: float | None, scale: float = 1.0) -> None:
        """Tools write 0 for a value that nobody has entered."""
        if value is not None and value > 0:
            self.numbers[name] = value * scale

    def pass_over(self, defaults: dict[str, float]) -> None:
        def is_default(name: str, value: float) -> bool:
            return name in defaults and math.isclose(value, defaults[name], rel_tol=1e-4)

        self.untouched = {name for name, value in self.numbers.items() if is_default(name, value)}
        if not self.untouched >= {"length", "width"}:  # one side was typed, so both were seen
            self.untouched -= {"length", "width"}
        if all(is_default("module", abs(x)) for place in self.module_positions for x in place):
            self.module_positions = []


class Unreadable(NamedTuple):
    path: str
    message: str


class Document:
    """A JSON file whose keys are looked up without regard to letter case."""

    def __init__(self, path: Path) -> None:
        self._name = path.name
        try:
            text = read_text(path, LARGEST_FILE)
        except InputError as error:
            raise ValueError(f"{path.name}: {error.cause.rstrip('.')}") from None
        try:
            self._root = json.loads(text)
        except json.JSONDecodeError as error:
            cause = f"isn't valid JSON at line {error.lineno}" if text.strip() else "is empty"
            if text[error.pos : error.pos + 1] in ("/", ",", "]", "}"):
                cause += ", and JSON allows no comment, and no comma after a last item"
            raise ValueError(f"{path.name} {cause}") from None
        except RecursionError:
            raise ValueError(f"{path.name} is nested too deeply") from None
        if not isinstance(self._root, dict):
            raise ValueError(f"{path.name} does not hold a JSON object")

    def get(self, *keys: str) -> Any:
        node = self._root
        for key in keys:
            if not isinstance(node, dict):
                return None
            node = next((node[name] for name in node if name.lower() == key.lower()), None)
        return node

    def flag(self, *keys: str) -> bool | None:
        """A true or false value, which people may also type as "true" or 1."""
        words = {"true": True, "1": True, "false": False, "0": False}
        return words.get(str(self.get(*keys)).strip().lower())

    def number(self, *keys: str) -> float | None:
        value = self.get(*keys)
        if value is None:
            return None
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            place = f"in {self._name}, {'.'.join(keys)}"
            raise ValueError(f"{place} is {value!r:.40}, which is not a number")
        return number

    def point(self, x: tuple[str, ...], y: tuple[str, ...], scale: float = 1.0) -> list[Point]:
        """The point as a list of one, or an empty list if the file lacks it."""
        forward, left = self.number(*x), self.number(*y)
        return [] if forward is None or left is None else [(forward * scale, left * scale)]


def _read_pathplanner(path: Path, claims: ToolFile) -> None:
    document = Document(path)
    for name, key in (
        ("mass", "robotMass"),
        ("inertia", "robotMOI"),
        ("length", "robotLength"),
        ("width", "robotWidth"),
        ("gearing", "driveGearing"),
        ("wheel_friction", "wheelCOF"),
    ):
        claims.claim(name, document.number(key))
    claims.claim("wheel_diameter", document.number("driveWheelRadius"), 2)
    if document.flag("holonomicMode") is False:
        claims.claim("track_width", document.number("robotTrackwidth"))
    else:
        for corner in ("fl", "fr", "bl", "br"):
            claims.module_positions += document.point((f"{corner}ModuleX",), (f"{corner}ModuleY",))
    motor = document.get("driveMotorType")
    if isinstance(motor, str):
        claims.motor = _PATHPLANNER_MOTORS.get(motor.strip().lower())
    claims.pass_over(_PATHPLANNER_DEFAULTS)


def _read_choreo(path: Path, claims: ToolFile) -> None:
    document = Document(path)

    def value(*keys: str) -> float | None:
        return document.number("config", *keys, "val")

    for name in ("mass", "inertia", "gearing"):
        claims.claim(name, value(name))
    claims.claim("wheel_friction", value("cof"))
    claims.claim("wheel_diameter", value("radius"), 2)
    claims.claim("width", value("bumper", "side"), 2)
    front, back = value("bumper", "front"), value("bumper", "back")
    if front and back:
        claims.claim("length", front + back)
    drive = str(document.get("type") or "swerve").strip().lower()
    if drive not in ("swerve", "differential"):
        raise ValueError(f"its type is {drive!r:.40}, not Swerve or Differential")
    if drive == "differential":
        claims.claim("track_width", value("differentialTrackWidth"))
    for corner in ("frontLeft", "backLeft") if drive == "swerve" else ():
        for x, y in document.point(("config", corner, "x", "val"), ("config", corner, "y", "val")):
            claims.module_positions += [(x, y), (x, -y)]
    claims.pass_over(_CHOREO_DEFAULTS)


def _read_tuner(path: Path, claims: ToolFile) -> None:
    document = Document(path)
    module = ("SwerveOptions", "SwerveModuleConfiguration")
    claims.claim("gearing", document.number(*module, "DriveRatio"))
    claims.claim("steer_gearing", document.number(*module, "SteerRatio"))
    claims.claim("wheel_diameter", document.number("SwerveOptions", "WheelRadiusInches"), 2 * INCH)
    for x, y in document.point(
        ("SwerveOptions", "VerticalTrackSizeInches"),
        ("SwerveOptions", "HorizontalTrackSizeInches"),
        INCH / 2,
    ):
        claims.module_positions = [(x, y), (x, -y), (-x, y), (-x, -y)]


def child(folder: Path, name: str) -> Path:
    """The entry of that name in any letter case, as Windows would find it."""
    return next(
        (entry for entry in folder.iterdir() if entry.name.lower() == name.lower()), folder / name
    )


def yagsl_documents(path: Path) -> tuple[Document, Document, list[Document]]:
    """The drive's own file, its physical properties, and each module's."""
    drive = Document(path)
    names = drive.get("modules")
    if not isinstance(names, list):
        raise ValueError("it has no list of modules")
    folder = child(path.parent, "modules")
    properties = Document(child(folder, "physicalproperties.json"))
    return drive, properties, [Document(child(folder, str(name))) for name in names]


def _read_yagsl(path: Path, claims: ToolFile) -> None:
    """Reads both layouts: gearings are under `conversionFactors` until 2026.8, then `gearing`."""
    _, properties, modules = yagsl_documents(path)
    claims.claim("mass", properties.number("robotMass"), POUND)
    claims.claim("wheel_friction", properties.number("wheelGripCoefficientOfFriction"))
    for document in (properties, *modules[:1]):  # a module's own gearing wins
        for table in ("conversionFactors", "gearing"):
            claims.claim("gearing", document.number(table, "drive", "gearRatio"))
            claims.claim("steer_gearing", document.number(table, "angle", "gearRatio"))
            claims.claim("wheel_diameter", document.number(table, "drive", "diameter"), INCH)
    for module in modules:
        claims.module_positions += module.point(("location", "front"), ("location", "left"), INCH)
    claims.pass_over(_YAGSL_DEFAULTS)


Reader = Callable[[Path, ToolFile], None]


def _reader_for(path: Path) -> Reader | None:
    name = path.name.lower()
    if name == "settings.json" and path.parent.name.lower() in ("pathplanner", ".pathplanner"):
        return _read_pathplanner
    if name.endswith(".chor"):
        return _read_choreo
    return {"tuner-project.json": _read_tuner, "swervedrive.json": _read_yagsl}.get(name)


def _project_files(project: Path) -> Iterator[Path]:
    def is_elsewhere(folder: Path) -> bool:
        is_too_deep = len(folder.relative_to(project).parts) > DEEPEST_FOLDER
        return is_too_deep or any(folder.glob("robot.py"))  # that is another robot's project

    return project_files(project, is_elsewhere)


def read_tool_files(project: Path) -> tuple[list[ToolFile], list[Unreadable]]:
    """The project's tool files, and a remark on each one that could not be read."""
    files: list[ToolFile] = []
    remarks: list[Unreadable] = []
    for path in _project_files(project):
        reader = _reader_for(path)
        if reader is None:
            continue
        claims = ToolFile(path.relative_to(project).as_posix())
        try:
            reader(path, claims)
        except (OSError, ValueError, RecursionError) as error:
            remarks.append(
                Unreadable(claims.path, f"It was left out: {error}. Save it again from its tool.")
            )
        else:
            files.append(claims)
    return files, remarks
