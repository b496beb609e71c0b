"""What the session needs of any link."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

from frcsim_bridge.wire import Commands, DeviceSpec, Readings
from frcsim_py.errors import SimulationError
from frcsim_py.links.health import Health


def garbled(reason: object) -> SimulationError:
    cause = f"From the robot, {reason}."
    return SimulationError("link.garbled", "", cause, "See docs/protocol.md for the format.")


def too_much_in_tables(what: str) -> SimulationError:
    cause = f"The robot's NetworkTables has {what}."
    cure = "Publish less, from the code and from any dashboard."
    return SimulationError("limit.networktables", "", cause, cure)


class Process(Protocol):
    """A robot program that frcsim started."""

    @property
    def id(self) -> int: ...

    def check(self) -> None:
        """Raise if it has ended."""

    def close(self, patience: float = 0.0) -> None:
        """End it, after waiting this many seconds for it to end by itself."""


class Link(ABC):
    real_time = False  # whether the code follows the wall clock; the link then holds the pace
    has_ctre_firmware = False  # whether the code's CTRE devices can only run on CTRE's firmware
    process: Process | None = None  # set if the robot is ours to watch and end
    health: Health | None = None  # set if the code is on a real controller

    def wpilib_release(self) -> str | None:
        """The robot's, if that is known before `start`. It may wait for a process of our own."""
        return None

    def set_polling(self, polls: bool) -> None:  # noqa: B027
        """Have both ends poll for the next message instead of sleeping, if this link can."""

    @abstractmethod
    def start(self, devices: Sequence[DeviceSpec], readings: Readings, seed: int) -> None:
        """Wait for the robot's process, and tell it the hardware. Its code then boots."""

    @abstractmethod
    def receive(self) -> Commands:
        """Wait for the robot's answer to `start` or `send`."""

    @abstractmethod
    def send(self, readings: Readings) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Let the robot's process go. It is safe to call at any time, and twice."""
