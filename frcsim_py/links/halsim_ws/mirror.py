"""Our copy of the simulated hardware in the robot's process, kept up by messages each way.

A message is {"type": …, "device": …, "data": {key: value}}, and holds only what has changed.
The extension echoes each value that we write. So a value that is not an echo is the code's own
doing, which is the only sign that it has reset an encoder or a gyro.
"""

import json
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

from frcsim_bridge.seasons import SEASONS, Season
from frcsim_bridge.wire import Mode

Address = tuple[str, str]  # a message's type and device

MOST_DEVICES = 4000  # the extension lists about 700 channels, used or not
MOST_KEYS = 64  # of one device
LONGEST_NAME = 100
LARGEST_NUMBER = 1e15  # anything larger counts as missing, so that products stay finite
MOST_UNECHOED = 1000  # writes of one key that are remembered
MOST_UNDER_WAY = 2  # with this many, the next waits for an echo, or for ECHO_SECONDS
ECHO_SECONDS = 0.05
# REVLib and Phoenix 6 send a motor's command as five messages, and these are the last of each.
END_OF_COMMAND = {"<Control Mode", "<supplyCurrent"}
POSITIONS = {">count", ">Position", ">rawPositionInput", ">rawYawInput", ">Yaw", ">angle_x"}
STEADY_WRITES, STEADY_SECONDS = 25, 3.0  # no routine sets a sensor this often
RECENT_ECHOES = 64
ROUNDING = 0.01  # turns or degrees


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and abs(value) < LARGEST_NUMBER else None


class OwnSimulationCheck:
    """Watches one sensor's position for a simulation in the code that writes to it too."""

    def __init__(self) -> None:
        self.found = False
        self.echoed: deque[float] = deque(maxlen=RECENT_ECHOES)
        self._stray: float | None = None
        self._times: deque[float] = deque(maxlen=STEADY_WRITES)

    def note_write(self, value: float) -> None:
        """Resets repeat one value, and Phoenix repeats ours in every loop, a little rounded."""
        ours = self.echoed
        is_ours = bool(ours) and min(ours) - ROUNDING < value < max(ours) + ROUNDING
        if value != self._stray and not is_ours:
            self._stray = value
            self._times.append(now := time.perf_counter())
            if len(self._times) == STEADY_WRITES and now - self._times[0] < STEADY_SECONDS:
                self.found = True


class Channel:
    """One device, as the protocol has them."""

    def __init__(self) -> None:
        self.values: dict[str, float | None] = {}  # as last heard; None unless it is a number
        self.command: dict[str, float | None] = {}  # the same, when a command was last complete
        self.commands = 0  # how many of those there have been
        self.own_simulation = OwnSimulationCheck()
        self.unsent: dict[str, Any] = {}
        self._latest: dict[str, Any] = {}  # as last sent, or as the code has set it since
        self._unechoed: dict[str, deque[tuple[Any, float]]] = {}  # with its sensor's raw turns
        self._turns: dict[str, float] = {}  # of each relative sensor, now
        self._shown_turns: dict[str, float] = {}  # and behind the code's latest value of it
        self._settings: dict[str, tuple[float, float]] = {}  # for `take_setting`
        self._sent_at = 0.0

    def get(self, key: str, default: float = 0.0) -> float:
        value = self.values.get(key)
        return default if value is None else value

    def show(self, key: str, value: float) -> None:
        """Let the code read this value, if it has made such an input."""
        if key in self.values and value != self._latest.get(key):
            self.unsent[key] = value
        else:
            self.unsent.pop(key, None)

    def tell(self, key: str, value: float) -> None:
        """The same, for an input that the extension takes but neither lists nor echoes."""
        if self.values and value != self._latest.get(key):
            self.unsent[key] = value

    def take_setting(self, key: str, turns: float) -> tuple[float, float] | None:
        """What the code has set a relative sensor to, if it has, and the raw turns at that time.

        `turns` are the raw turns now. The first value that is heard of counts as such a setting.
        """
        if key in self.values and key not in self._turns:
            self._shown_turns[key], self._settings[key] = turns, (self.get(key), turns)
        if key in self.values:
            self._turns[key] = turns
        return self._settings.pop(key, None)

    def hear(self, key: str, value: Any) -> None:
        if key not in self.values and (len(self.values) >= MOST_KEYS or len(key) > LONGEST_NAME):
            return
        self.values[key] = number = _number(value)
        if key in END_OF_COMMAND:
            self.command, self.commands = dict(self.values), self.commands + 1
        waiting = self._unechoed.get(key)
        if waiting and any(sent == value for sent, _ in waiting):
            sent = None
            while sent != value:  # the HAL is silent about a write that changes nothing
                sent, self._shown_turns[key] = waiting.popleft()
            if key in POSITIONS:
                self.own_simulation.echoed.append(value)
            return
        self._latest[key] = number
        if key in POSITIONS and number is not None:
            self.own_simulation.note_write(number)
        if key in self._turns and number is not None:
            self._settings[key] = (number, self._shown_turns[key])
            self.unsent.pop(key, None)
            if waiting:
                self._latest[key] = None  # a write of ours is under way, and will undo the code's

    def is_behind(self) -> bool:
        """Whether the program has yet to take in what we sent. More would only add to the delay."""
        backlog = max((len(self._unechoed.get(key, ())) for key in self.unsent), default=0)
        return backlog >= MOST_UNDER_WAY and time.perf_counter() - self._sent_at < ECHO_SECONDS

    def take_unsent(self) -> dict[str, Any]:
        data, self.unsent, self._sent_at = self.unsent, {}, time.perf_counter()
        self._latest |= data
        for key, value in data.items():
            if isinstance(value, int | float) and key in self.values:
                turns = self._turns.get(key, 0.0)
                self._unechoed.setdefault(key, deque(maxlen=MOST_UNECHOED)).append((value, turns))
        return data


class Mirror:
    def __init__(self) -> None:
        self.channels: dict[Address, Channel] = {}
        self.revision = 0  # goes up whenever the code may have made a device

    def __getitem__(self, address: Address) -> Channel:
        """One that the code hasn't made reads as zeros, and takes no writes."""
        return self.channels.get(address) or Channel()

    @property
    def season(self) -> Season:
        """The protocol has no version, but each season has its own keys for the robot's mode."""
        keys = self["DriverStation", ""].values.keys()
        fitting = (
            each for each in SEASONS.values() if each.HALSIM_MODES[Mode.TELEOP].keys() <= keys
        )
        return next(fitting, SEASONS[min(SEASONS)])

    def hear(self, text: str) -> None:
        """As the specification asks, a message that isn't understood is ignored."""
        try:
            message = json.loads(text)
            kind, device, data = message["type"], message["device"], message["data"]
        except (ValueError, RecursionError, TypeError, KeyError):
            return
        if not (isinstance(kind, str) and isinstance(device, str) and isinstance(data, dict)):
            return
        channel = self.channels.get((kind, device))
        if channel is None:
            if len(self.channels) >= MOST_DEVICES or len(kind + device) > LONGEST_NAME:
                return
            self.channels[kind, device] = channel = Channel()
        before = (len(channel.values), channel.values.get("<init"), channel.values.get("<input"))
        for key, value in data.items():
            channel.hear(key, value)
        after = (len(channel.values), channel.values.get("<init"), channel.values.get("<input"))
        self.revision += before != after

    def take_messages(self) -> Iterator[str]:
        """The driver station's comes last, because it makes the joysticks' take effect."""
        waiting = [address for address, channel in self.channels.items() if channel.unsent]
        for kind, device in sorted(waiting, key=lambda address: address[0] == "DriverStation"):
            channel = self.channels[kind, device]
            if kind == "DriverStation" or not channel.is_behind():
                yield json.dumps({"type": kind, "device": device, "data": channel.take_unsent()})
