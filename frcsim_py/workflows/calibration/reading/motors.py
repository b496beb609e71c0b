"""Finding a log's motors: the entries whose names differ only in what they measure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from frcsim_py.workflows.calibration.reading.entries import Entry
from frcsim_py.workflows.calibration.reading.units import (
    UNIT_WORDS,
    UNITS,
    Unit,
    stated_unit,
    words_of,
)

ROLES = {
    "volts": {"volts", "volt", "voltage", "voltages"},
    "velocity": {"velocity", "velocities", "vel", "speed", "speeds", "rate"},
    "position": {"position", "positions", "pos", "distance", "distances", "angle", "height"},
    "current": {"current", "currents", "amps"},
}
# The name of a struct or an array may say once more what its members hold.
FILLERS = {"voltages", "velocities", "speeds", "positions", "distances", "state", "states"}
FILLERS |= {
    "applied",
    "output",
    "motor",
    "per",
    "sec",
    "second",
    "s",
    "v",
    "a",
    "angular",
    "linear",
}
FILLERS |= {"get", "encoder", "measured", "actual", "stator", "current", "amps", "rotor", "inputs"}
FILLERS |= {"nt", "smart", "dashboard", "real", "outputs", "advantage", "kit", "robot", *UNIT_WORDS}
SUPPLY = {"supply", "bus", "input", "battery"}
SETPOINT_WORDS = {
    "target",
    "targets",
    "setpoint",
    "setpoints",
    "desired",
    "goal",
    "commanded",
    "requested",
}
SETPOINT_WORDS |= {"reference", "command", "cmd"}
UNMEASURED = {"error", "feedforward", "ff", "feedback", "limit", "max", "min", "pid", "tolerance"}
UNMEASURED |= {"offset", "replay", "sim", "simulation", "tuning", "analog", "rail", "torque"}
DUTY = re.compile(r"applied.?output$|duty.?cycle\)?$|percent.?out(put)?$", re.IGNORECASE)
# As Phoenix 6, URCL, AdvantageScope and REV's converter name a device's folder.
DEVICE = re.compile(r"(.*\b(talonfxs?|cancoder|spark(?:max|flex)?)-(\d{1,2}))/(.+)", re.IGNORECASE)
SPARK_SENSORS = {"": "", "motor": "", "primaryencoder": "", "dutycycleencoder": "absolute"}
SPARK_SENSORS |= {"absoluteencoder": "absolute", "alternateencoder": "alternate"}
SPARK_SENSORS |= {"externalencoder": "alternate", "externaloraltencoder": "alternate"}
# By a device's signal, in lower case and with only its letters: its sensor, and its role.
SIGNALS = {
    "motorvoltage": ("", "volts"),
    "appliedoutputvoltage": ("", "volts"),
    "rotorposition": ("rotor", "position"),
    "rotorvelocity": ("rotor", "velocity"),
    **dict.fromkeys(("appliedoutput", "dutycycle"), ("", "duty")),
    **dict.fromkeys(("supplyvoltage", "busvoltage", "inputvoltage", "voltage"), ("", "supply")),
    **dict.fromkeys(
        ("statorcurrent", "motorcurrentamps", "currentoutput", "current"), ("", "current")
    ),
    **{
        f"{prefix}{role}{unit}": (sensor, role)
        for prefix, sensor in SPARK_SENSORS.items()
        for role, units in (("position", ("", "rotations")), ("velocity", ("", "rpm")))
        for unit in units
    },
}


@dataclass(eq=False)
class Motor:
    """The entries of one motor or lone sensor. A controller counts once for each sensor."""

    words: tuple[str, ...]  # those that its entries' names share
    roles: dict[str, Entry] = field(default_factory=dict)  # also "duty" and "supply"
    device: tuple[str, int] | None = None  # its kind and CAN id, if the log names it so
    sensor: str = ""  # "absolute", "alternate" or "rotor", or else the controller's main one
    # What the motion is likely to be in, if that doesn't come from its name.
    units: Sequence[Unit] = ()

    @property
    def name(self) -> str:
        return " ".join(self.words)

    @property
    def is_driven(self) -> bool:
        return bool(self.roles.keys() & {"volts", "duty"})

    @property
    def is_sensed(self) -> bool:
        return bool(self.roles.keys() & {"position", "velocity"})

    @property
    def is_setpoint(self) -> bool:
        """Whether it is what the code asked for, and not what happened."""
        return bool(SETPOINT_WORDS & set(self.words))

    def stated_units(self, role: str) -> Sequence[Unit]:
        """A device's signals keep their names whatever conversion factor the code sets."""
        entry = self.roles[role]
        if self.units:
            return self.units
        if self.device is not None:
            per_minute = role == "velocity" and self.device[0].startswith("spark")
            name = "rpm" if per_minute else "turns"
            is_own = self.sensor in ("", "rotor") and self.device[0] != "cancoder"
            return [UNITS[f"rotor-{name}"]] * is_own + [UNITS[name]] * (self.sensor != "rotor")
        if entry.within == "Rotation2d":
            return [UNITS["rad"]]
        if entry.within.startswith(("SwerveModule", "DifferentialDrive", "MecanumDrive")):
            return [UNITS["m"]]
        if (unit := stated_unit(entry.name, entry.metadata)) is None:
            return []
        of_rotor = Unit(f"rotor-{unit.name}", "rotor", unit.size)
        return [unit, of_rotor] if unit.measures == "angle" else [unit]


def role_and_rest(name: str) -> tuple[str | None, tuple[str, ...]]:
    """SysId puts the role first, as in "voltage-left-drive"; everyone else puts it last."""
    words, role = words_of(name), None
    if DUTY.search(name):
        role, words = "duty", words_of(DUTY.sub("", name))
    order = range(len(words))
    for index in order if re.match(r"(voltage|position|velocity|current)-", name) else order[::-1]:
        if role is None and (role := next((r for r in ROLES if words[index] in ROLES[r]), None)):
            # An angle that belongs to a module is its steering's.
            is_steering = words[index] == "angle" and index == len(words) - 1
            words = [*words[:index], *["angle"] * is_steering, *words[index + 1 :]]
    if role is None and words and words[-1] in ("rpm", "rps", "rotations"):
        role = "position" if words[-1] == "rotations" else "velocity"
    if UNMEASURED & set(words) or (SUPPLY & set(words) and role == "current"):
        return None, ()
    if SUPPLY & set(words) and role == "volts":
        role, words = "supply", [word for word in words if word not in SUPPLY | {"volts"}]
    return role, tuple(word for word in words if word not in FILLERS)


def _of_devices(entries: Sequence[Entry]) -> list[Motor]:
    devices: dict[tuple[str, int, str], dict[str, dict[str, Entry]]] = {}
    for entry in entries:
        match = DEVICE.fullmatch(entry.name)
        if match and (signal := SIGNALS.get(re.sub("[^a-z]", "", match[4].lower()))):
            sensors = devices.setdefault((match[2].lower(), int(match[3]), match[1]), {"": {}})
            sensors.setdefault(signal[0], {}).setdefault(signal[1], entry)
    return [
        Motor(
            (f"{kind}:{number}",),
            {role: e for role, e in sensors[""].items() if role not in ("position", "velocity")}
            | roles,
            (kind, number),
            sensor,
        )
        for (kind, number, _), sensors in devices.items()
        for sensor, roles in sensors.items()
    ]


def find_motors(entries: Sequence[Entry]) -> list[Motor]:
    numbers = [entry for entry in entries if entry.kind == "number"]
    found: dict[tuple[str, ...], Motor] = {}
    for entry in numbers:
        role, words = (None, ()) if DEVICE.fullmatch(entry.name) else role_and_rest(entry.name)
        if role is not None:
            # A module's states and positions, and each folder of sensors, stay apart.
            key = (*words, entry.within) if entry.within.startswith("SwerveModule") else words
            found.setdefault(key, Motor(words)).roles.setdefault(role, entry)
    return _of_devices(numbers) + list(found.values())
