"""A YAGSL swerve, from the JSON files that the library itself is configured with."""

import math
from pathlib import Path

from frcsim_bridge.events import Details
from frcsim_py.workflows.discovery.gradle.sparks import Table, is_spark
from frcsim_py.workflows.discovery.layout import Axis, Layout, Module, Sensor
from frcsim_py.workflows.discovery.tool_files import Document, ToolFile, child, yagsl_documents

# By a word of YAGSL's name for the device. The first that fits is taken.
CONTROLLERS = {
    "talonfxs": "talonfxs",
    "talonsrx": "talonsrx",
    **dict.fromkeys(("talonfx", "falcon", "kraken"), "talonfx"),
    "sparkflex": "sparkflex",
    **dict.fromkeys(("sparkmax", "neo"), "sparkmax"),
}
MOTORS = {
    "neo550": "NEO550",
    "vortex": "neoVortex",
    "neo": "NEO",
    "minion": "minion",
    "falcon": "falcon500",
    "krakenx44": "krakenX44",
    "krakenx60foc": "krakenX60FOC",
    "krakenx60": "krakenX60",
}
ENCODERS = {
    "cancoder": "cancoder",
    **dict.fromkeys(("_can", "nova", "talon", "5v", "none"), ""),
    "sparkmax_analog": "spark_analog",
    **dict.fromkeys(("attached", "integrated"), "spark_absolute"),
    **dict.fromkeys(("_dio", "ctre_mag", "rev_hex", "throughbore", "am_mag", "dutycycle"), "dio"),
    "canand": "spark_absolute",
    **dict.fromkeys(("thrifty", "ma3", "analog"), "analog"),
}
GYROS = ("pigeon2", "navx", "adis16470", "adis16448", "adxrs450")


def _choose(document: Document, key: str, choices: dict[str, str]) -> str:
    name = str(document.get(key, "type")).lower()
    return next((choice for word, choice in choices.items() if word in name), "")


def _motor(module: Document, job: str, devices: Details) -> Axis:
    name = f"{_choose(module, job, CONTROLLERS)}:{module.number(job, 'id') or 0:.0f}"
    if name not in devices:
        raise ValueError(f"the program has no {name if name[0] != ':' else 'motor of that type'}")
    if motor := _choose(module, job, MOTORS):
        devices[name]["motor"] = motor
    return Axis({name: module.flag("inverted", job) is True})


def _encoder(module: Document, steer: str) -> Sensor | None:
    key = "encoder" if module.get("encoder") else "absoluteEncoder"
    kind = _choose(module, key, ENCODERS)
    if not kind or (kind.startswith("spark") and not is_spark(steer)):
        return None
    by_channel = kind in ("dio", "analog") and key == "absoluteEncoder"
    number = f"{module.number(key, 'channel' if by_channel else 'id') or 0:.0f}"
    number = steer.partition(":")[2] if kind.startswith("spark") else number
    # The code takes sign × raw − offset for the module's angle.
    sign = -1.0 if module.flag("absoluteEncoderInverted") is True else 1.0
    offset = math.radians(module.number("absoluteEncoderOffset") or 0.0)
    return Sensor(f"{kind}:{number}", sign, math.remainder(sign * offset, math.tau))


def _gyro(drive: Document, devices: Details) -> Sensor | None:
    key = "imu" if drive.get("imu") else "gyro"
    kind = _choose(drive, key, {kind: kind for kind in GYROS})
    inverted = drive.flag("invertedIMU") is True or drive.flag("gyroInvert") is True
    made = (name for name in devices if name.startswith(f"{kind}:"))
    return next((Sensor(name, -1.0 if inverted else 1.0) for name in made), None)


def _gains(layout: Layout, properties: Document, gains: Document) -> list[Table]:
    """The settings that YAGSL, up to 2026.4, gives its SPARKs."""
    tables = []
    for job, axes in (("drive", layout.wheels()), ("angle", [m.steer for m in layout.modules])):
        names = {"p": "p", "i": "i", "d": "d", "i_zone": "iz"}
        ramp = properties.number("rampRate", job)
        numbers = {key: gains.number(job, name) for key, name in names.items()} | {
            "current_limit": properties.number("currentLimit", job),
            "voltage_compensation": properties.number("optimalVoltage"),
            "open_loop_ramp": ramp,
            "closed_loop_ramp": ramp,
        }
        keys: dict[str, object] = {key: value for key, value in numbers.items() if value}
        keys["idle_mode"] = "brake" if job == "drive" else "coast"
        if job == "angle":
            keys["position_wrapping"] = [0, 360]
            if properties.number("conversionFactors", "angle", "factor") == 360:
                keys["feedback_sensor"] = "absolute"
        if sparks := [name for axis in axes for name in axis.motors if is_spark(name)]:
            tables.append(Table(sparks, keys, "YAGSL's files"))
    return tables


def read_yagsl_swerve(
    project: Path, claims: ToolFile, devices: Details
) -> tuple[Layout, list[Table], bool]:
    """Gives the layout, its SPARKs' tables, and whether those hold gains.

    If the files don't fit the devices, it raises a ValueError that says why.
    """
    path = project / claims.path
    drive, properties, modules = yagsl_documents(path)
    if len(modules) < 2 or len(claims.module_positions) != len(modules):
        raise ValueError("a module has no location")
    layout = Layout("swerve", claims.path, gyro=_gyro(drive, devices))
    for module, position in zip(modules, claims.module_positions, strict=True):
        steer = _motor(module, "angle", devices)
        steer.encoder = _encoder(module, *steer.motors)
        layout.modules.append(Module(position, _motor(module, "drive", devices), steer))
    sizes = ("gearing", "steer_gearing", "wheel_diameter")
    if all(name in claims.numbers for name in sizes):
        layout.stated = {name: claims.numbers[name] for name in sizes}
    tables = []
    if has_gains := drive.get("imu") is not None:
        gains = Document(child(child(path.parent, "modules"), "pidfproperties.json"))
        tables = _gains(layout, properties, gains)
    motors = {name: inverted for axis in layout.axes() for name, inverted in axis.motors.items()}
    if inverted := [name for name in motors if motors[name] and is_spark(name)]:
        tables.append(Table(inverted, {"inverted": True}, "YAGSL's files"))
    return layout, tables, has_gains
