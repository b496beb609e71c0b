"""What turns a camera's pictures into one vendor's NetworkTables values."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from frcsim_bridge import wire
from frcsim_py.field.origin import CORNER, Origin
from frcsim_py.robot.cameras.lens import Lens
from frcsim_py.robot.port import LARGEST

# A picture's values, given the time at which the robot gets them, in µs.
Result = Callable[[int], list[wire.NamedValue]]


def _numbers_in(value: wire.NamedValue) -> list[float] | None:
    try:
        given = wire.decode_value(value)
        numbers = given if isinstance(given, list) else [given]
        return numbers if math.hypot(*numbers) < LARGEST else None
    except (wire.WireError, TypeError):  # It is garbled, or it holds text or bytes.
        return None


class Coprocessor:
    REQUESTS: ClassVar[tuple[str, ...]] = ()  # the topics that the robot's code writes

    def __init__(self, table: str, lens: Lens) -> None:
        self.table, self.lens = table, lens
        self.requests = {f"{table}/{key}": key for key in self.REQUESTS}  # by whole name
        self.origin = CORNER  # the code's, of the poses that it is sent and sends
        self.is_looking = True  # false while it only shows the driver a picture
        self.least_period = 0  # µs between pictures, if the code has asked for fewer
        self._heard: dict[str, wire.NamedValue] = {}
        self._said: dict[str, Any] = {}

    def set_origin(self, origin: Origin) -> None:
        """Call it before the robot boots."""
        self.origin = origin

    def listen(self, watched: Mapping[str, wire.NamedValue]) -> None:
        """A request that isn't finite numbers is ignored, like one of the wrong length."""
        for name, key in self.requests.items():
            if name in watched and (value := watched[name]) is not self._heard.get(name):
                self._heard[name] = value
                if (numbers := _numbers_in(value)) is not None:
                    self.obey(key, numbers)

    def changed(self, kind: str, values: dict[str, Any]) -> list[wire.NamedValue]:
        """The values to send, which are those that differ from what was last sent."""
        news = []
        for key, value in values.items():
            if self._said.get(key) != value:
                self._said[key] = value
                news.append(wire.encode_value(f"{self.table}/{key}", kind, value))
        return news

    def obey(self, key: str, numbers: list[float]) -> None:
        raise NotImplementedError

    def greeting(self) -> list[wire.NamedValue]:
        """What is there before the robot boots."""
        raise NotImplementedError

    def process(self, sequence: int, taken: int, count: int) -> Result:
        """The picture that the lens now holds: its number, its time in µs, and how many tags."""
        raise NotImplementedError
