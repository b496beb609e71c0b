"""The messages between the simulator and the robot's process. docs/protocol.md describes them.

This module needs only the standard library, since both sides import it.
"""

import functools
import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple, NotRequired, TypedDict

from frcsim_bridge.declared import WireError as WireError
from frcsim_bridge.declared import parse
from frcsim_bridge.events import RobotEvents, SimulatorEvents, parse_events
from frcsim_bridge.settings import ModelSettings

VERSION = 1
DEFAULT_PORT = 5870
MOST_BYTES = 4_000_000
LONGEST_FRAME = 20_000  # µs
GRAVITY = 9.81  # m/s²
JOYSTICK_PORTS, JOYSTICK_AXES, JOYSTICK_BUTTONS = 6, 12, 32
# Each driver station's alliance and number, in the order of a frame's `station`.
STATIONS = tuple((alliance, number) for alliance in ("red", "blue") for number in (1, 2, 3))

# A message's first byte says what it is.
HELLO, SETUP, READINGS, COMMANDS, END = b"H", b"S", b"R", b"C", b"E"


class Mode(IntEnum):
    DISABLED = 0
    AUTONOMOUS = 1
    TELEOP = 2
    TEST = 3


class Control(IntEnum):
    """What the setpoint of a motor with an onboard controller means."""

    NEUTRAL = 0
    DUTY = 1
    VOLTS = 2
    CURRENT = 3
    VELOCITY = 4
    POSITION = 5
    PROFILED_VELOCITY = 6
    PROFILED_POSITION = 7


class MotorReadings(NamedTuple):
    """Positive in the direction that positive volts turn the rotor. A role may lack some."""

    angle: float = 0.0  # rad
    speed: float = 0.0  # rad/s
    voltage: float = 0.0  # V at the terminals
    current: float = 0.0  # A
    bus_voltage: float = 0.0  # V
    integral: float = 0.0  # duty
    profile_position: float = 0.0  # in the code's units
    profile_velocity: float = 0.0


class EncoderReadings(NamedTuple):
    angle: float = 0.0  # rad
    speed: float = 0.0  # rad/s


class SwitchReadings(NamedTuple):
    level: float = 1.0  # 1 is high, as an input with nothing on it is


class DistanceReadings(NamedTuple):
    distance: float = 0.0  # m; its whole range if it sees nothing
    sees: float = 1.0  # 1 or 0


class ImuReadings(NamedTuple):
    """Counter-clockwise positive. The axes are the robot's: forwards, left and up."""

    roll: float = 0.0  # rad
    pitch: float = 0.0
    yaw: float = 0.0  # since boot, with its whole turns
    turned_x: float = 0.0  # rad: the sum of each rate
    turned_y: float = 0.0
    turned_z: float = 0.0
    rate_x: float = 0.0  # rad/s
    rate_y: float = 0.0
    rate_z: float = 0.0
    acceleration_x: float = 0.0  # m/s², as an accelerometer feels it
    acceleration_y: float = 0.0
    acceleration_z: float = GRAVITY


class Role(NamedTuple):
    """The numbers that a device has in each frame, whoever made it."""

    readings: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    record: Any = None  # the type that holds its readings


_ROTOR = ("angle", "speed", "voltage", "current")
ROLES = {
    "motor": Role(_ROTOR, ("duty",), MotorReadings),
    "voltage_motor": Role((*_ROTOR, "bus_voltage"), ("volts", "brake"), MotorReadings),
    "onboard_motor": Role(
        MotorReadings._fields, ("control", "setpoint", "feedforward"), MotorReadings
    ),
    "servo": Role(commands=("active", "position")),
    "solenoid": Role(commands=("on",)),
    "encoder": Role(EncoderReadings._fields, record=EncoderReadings),
    "switch": Role(SwitchReadings._fields, record=SwitchReadings),
    "distance": Role(DistanceReadings._fields, record=DistanceReadings),
    "imu": Role(ImuReadings._fields, record=ImuReadings),
}


def device_name(kind: str, number: int, bus: str = "") -> str:
    return f"{kind}:{number}@{bus}" if bus else f"{kind}:{number}"


class DeviceSpec(NamedTuple):
    """One device of the model."""

    kind: str
    number: int
    role: str
    settings: ModelSettings
    bus: str = ""  # a CAN bus, if the model names one

    @property
    def name(self) -> str:
        return device_name(self.kind, self.number, self.bus)

    def document(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if key != "bus" or value}


class _DeviceDocument(TypedDict):
    kind: str
    number: int
    role: str
    settings: dict[str, Any]
    bus: NotRequired[str]


def parse_devices(documents: object) -> list[DeviceSpec]:
    """The setup's devices. Their `code` is for a link inside the simulator, and is left out."""
    specs = []
    for device in parse(list[_DeviceDocument], documents):
        if device["role"] not in ROLES:
            raise WireError(f"{device['role']!r:.40} is not a known role")
        device["settings"].pop("code", None)
        settings = parse(ModelSettings, device["settings"])
        bus = device.get("bus", "")
        specs.append(DeviceSpec(device["kind"], device["number"], device["role"], settings, bus))
    return specs


class NamedValue(NamedTuple):
    """A NetworkTables value. `data` is encoded as in a .wpilog, so structs pass unchanged."""

    name: str
    type: str
    data: bytes


@dataclass(slots=True)
class Readings:
    time: int  # µs on the robot's clock
    mode: int
    station: int  # in STATIONS
    browned_out: bool
    match_time: float  # s left in the period, or −1
    voltage: float
    current: float
    pose: Sequence[float]  # the truth, from the code's origin: x, y, z, qw, qx, qy, qz
    numbers: Sequence[float]  # each device's readings, in the order of the setup
    events: SimulatorEvents = field(default_factory=SimulatorEvents)
    values: Sequence[NamedValue] = ()


@dataclass(slots=True)
class Commands:
    time: int  # of the readings that this answers
    wake_time: int  # when the robot next needs readings
    numbers: Sequence[float]
    events: RobotEvents = field(default_factory=RobotEvents)
    values: Sequence[NamedValue] = ()


_READINGS = struct.Struct("<cqBB?3d7dH")
_COMMANDS = struct.Struct("<cqqH")
_LENGTH = struct.Struct("<I")
_SCALARS = {"double": "d", "float": "f", "int": "q", "boolean": "?"}
_ARRAYS = {f"{kind}[]": kind for kind in _SCALARS}
_NO_EVENTS = _LENGTH.pack(2) + b"{}"
# NamedValue's own constructor is Python, and takes as long as all the rest of unpacking one.
_named_value = functools.partial(tuple.__new__, NamedValue)


def pack_document(kind: bytes, document: dict[str, Any]) -> bytes:
    return kind + json.dumps(document).encode()


def _parse_object(data: bytes) -> dict[str, Any]:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise WireError("expected a JSON object")
    return document


def unpack_document(kind: bytes, message: bytes) -> dict[str, Any]:
    if message[:1] != kind:
        raise WireError(f"expected a message of kind {kind!r}, not {message[:1]!r}")
    return _parse_object(message[1:])


def _sized(chunk: bytes) -> bytes:
    return _LENGTH.pack(len(chunk)) + chunk


@functools.lru_cache(1024)  # a camera sends the same twenty names with every picture
def _label(name: str, kind: str) -> bytes:
    return _sized(name.encode()) + _sized(kind.encode())


@functools.lru_cache(256)
def _read_label(label: bytes) -> tuple[str, str]:
    end = _LENGTH.size + _LENGTH.unpack_from(label)[0]
    return label[_LENGTH.size : end].decode(), label[end + _LENGTH.size :].decode()


@functools.lru_cache(256)
def _numbers(kind: str, count: int) -> struct.Struct:
    return struct.Struct(f"<{count}{_SCALARS[kind]}")


def _pack_tail(frame: Readings | Commands) -> bytes:
    """The events and the named values. Most frames have neither, and end with their numbers."""
    parts = [_sized(json.dumps(frame.events).encode()) if frame.events else _NO_EVENTS]
    for name, kind, data in frame.values:
        parts += (_label(name, kind), _LENGTH.pack(len(data)), data)
    return b"".join(parts)


def _unpack_tail(message: bytes, offset: int) -> tuple[dict[str, Any], list[NamedValue]]:
    end, length_at, values = len(message), _LENGTH.unpack_from, []
    start = offset + 4  # past a length
    offset = start + length_at(message, offset)[0]
    events = message[start:offset]
    while offset < end:
        kind_at = offset + 4 + length_at(message, offset)[0]
        size_at = kind_at + 4 + length_at(message, kind_at)[0]
        name, kind = _read_label(message[offset:size_at])
        offset = size_at + 4 + length_at(message, size_at)[0]
        values.append(_named_value((name, kind, message[size_at + 4 : offset])))
    if offset != end:
        raise WireError("the frame is cut short")
    return {} if events == b"{}" else _parse_object(events), values


def _unpack_frame(
    kind: bytes, header: struct.Struct, message: bytes
) -> tuple[tuple[Any, ...], tuple[float, ...], dict[str, Any], list[NamedValue]]:
    """The header's fields, the devices' numbers, the events and the named values."""
    try:
        fields = header.unpack_from(message)
        if fields[0] != kind:
            raise WireError(f"expected a message of kind {kind!r}, not {fields[0]!r}")
        layout, start = _numbers("double", fields[-1]), header.size
        numbers = layout.unpack_from(message, start)
        if start + layout.size == len(message):
            return fields, numbers, {}, []
        events, values = _unpack_tail(message, start + layout.size)
        return fields, numbers, events, values
    except (struct.error, UnicodeDecodeError):
        raise WireError("the frame is cut short or garbled") from None


def pack_readings(frame: Readings) -> bytes:
    x, y, z, qw, qx, qy, qz = frame.pose
    count = len(frame.numbers)
    # Arguments that are written out are passed faster than those that are unpacked with a star.
    header = _READINGS.pack(
        READINGS, frame.time, frame.mode, frame.station, frame.browned_out, frame.match_time,
        frame.voltage, frame.current, x, y, z, qw, qx, qy, qz, count,
    )  # fmt: skip
    message = header + _numbers("double", count).pack(*frame.numbers)
    return message + _pack_tail(frame) if frame.events or frame.values else message


def unpack_readings(message: bytes) -> Readings:
    fields, numbers, events, values = _unpack_frame(READINGS, _READINGS, message)
    time, mode, station, browned_out, match_time, voltage, current = fields[1:8]
    pose = fields[8:15]
    return Readings(
        time,
        mode,
        station,
        browned_out,
        match_time,
        voltage,
        current,
        pose,
        numbers,
        parse_events(SimulatorEvents, events) if events else {},
        values,
    )


def pack_commands(frame: Commands) -> bytes:
    count = len(frame.numbers)
    header = _COMMANDS.pack(COMMANDS, frame.time, frame.wake_time, count)
    message = header + _numbers("double", count).pack(*frame.numbers)
    return message + _pack_tail(frame) if frame.events or frame.values else message


def unpack_commands(message: bytes) -> Commands:
    fields, numbers, events, values = _unpack_frame(COMMANDS, _COMMANDS, message)
    parsed: RobotEvents = parse_events(RobotEvents, events) if events else {}
    return Commands(fields[1], fields[2], numbers, parsed, values)


def encode_value(name: str, kind: str, value: Any) -> NamedValue:
    """`kind` is a NetworkTables type: "double", "int[]", "string", "struct:Pose2d" and so on."""
    if kind in _SCALARS:
        return _named_value((name, kind, _numbers(kind, 1).pack(value)))
    if kind in _ARRAYS:
        return _named_value((name, kind, _numbers(_ARRAYS[kind], len(value)).pack(*value)))
    if kind == "string[]":
        texts = [_sized(item.encode()) for item in value]
        return NamedValue(name, kind, _LENGTH.pack(len(texts)) + b"".join(texts))
    return NamedValue(name, kind, value.encode() if kind in ("string", "json") else bytes(value))


@functools.lru_cache(1024)
def _layout(kind: str, size: int) -> struct.Struct | None:
    """Of a number or an array of numbers with this many bytes."""
    code = _SCALARS.get(kind.removesuffix("[]"))
    return struct.Struct(f"<{size // struct.calcsize(code)}{code}") if code else None


def decode_value(value: NamedValue) -> Any:
    """The reverse of `encode_value`. A struct stays as bytes."""
    name, kind, data = value
    try:
        if layout := _layout(kind, len(data)):
            items = layout.unpack(data)
            return list(items) if kind[-1] == "]" else items[0]
        if kind == "string[]":
            texts, offset = [], _LENGTH.size
            for _ in range(_LENGTH.unpack_from(data)[0]):
                start = offset + _LENGTH.size
                offset = start + _LENGTH.unpack_from(data, offset)[0]
                texts.append(data[start:offset].decode())
            return texts
        return data.decode() if kind in ("string", "json") else data
    except (struct.error, IndexError, UnicodeDecodeError):
        raise WireError(f"{name} doesn't hold a {kind}") from None
