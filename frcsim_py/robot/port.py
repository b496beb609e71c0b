"""The simulator's side of one device."""

import math
from collections.abc import Mapping, Sequence

from frcsim_bridge.models.catalog import KINDS
from frcsim_bridge.settings import CodeSettings, Sampling, SpeedFilter
from frcsim_bridge.wire import ROLES, DeviceSpec
from frcsim_py.robot.devices import DeviceName
from frcsim_py.world.sensors import Encoder, Signal, Source

LARGEST = 1e12  # of a command or a setting: products and ratios of a few can't overflow
LONGEST_PERIOD = 1e5  # s: longer than any run, and still a modest number of ticks
NO_FILTER = SpeedFilter(period=0.0, window=0.0, depth=0)


def clamp_finite(number: float, otherwise: float = 0.0) -> float:
    """The number within ±LARGEST, or `otherwise` in place of a NaN or an infinity."""
    if not math.isfinite(number):
        return otherwise
    return 0.0 if abs(number) < 1 / (LARGEST * LARGEST) else min(max(number, -LARGEST), LARGEST)


def _seconds(number: float) -> float:
    return min(max(clamp_finite(number), 0.0), LONGEST_PERIOD)


class Port:
    """One device. Its commands and readings are those of its role in `wire.ROLES`.

    The physics samples the readings that it names in `sources`. One with no sources has `read`.
    """

    def __init__(self, device: DeviceName, role: str) -> None:
        self.device = device
        self.spec = DeviceSpec(device.kind, device.number, role, {}, device.bus)
        self.sources: dict[str, Source] = {}  # by reading, as are the signals
        self.signals: dict[str, Signal] = {}  # the harness makes them
        self.encoder: Encoder | None = None  # if it measures an angle
        kind = KINDS[device.kind]
        self.usual_sampling: Sampling = {
            "counts_per_turn": kind.counts_per_turn,
            "periods": dict.fromkeys(ROLES[role].readings, kind.period) if kind.period else {},
        }
        self.fixed_sampling: Sampling = {}  # the model's, which goes over the code's and the usual
        self.delay = kind.delay

    def read(self) -> Sequence[float]:
        """Readings that the physics doesn't have, such as whether a hopper holds a piece."""
        return ()

    def low_range(self) -> tuple[int, float, float, bool] | None:
        """A switch's joint, a range of that joint, and whether it reads low inside or outside."""
        return None

    def command(self, numbers: Sequence[float]) -> None:
        """Take one frame's commands. All zeros means off, which is what a disabled robot gets."""

    def configure(self, settings: CodeSettings, ports: Mapping[str, "Port"]) -> None:
        """Take the settings that the code has given this device. They may name other ports."""

    def sample(self, from_code: Sampling, can_delay: float) -> None:
        """Set how it measures, and when its readings reach the code."""
        sampling = self.usual_sampling | from_code | self.fixed_sampling
        if self.encoder is not None:
            counts = clamp_finite(sampling.get("counts_per_turn", 0.0))
            speed = sampling.get("speed_filter", NO_FILTER)
            self.encoder.measure_with(
                math.tau / counts if counts > 0 else 0.0,
                _seconds(speed["period"]),
                _seconds(speed["window"]),
                speed["depth"],
                _seconds(speed.get("time_constant", 0.0)),
            )
        periods = sampling.get("periods", {})
        for reading, signal in self.signals.items():
            on_bus = can_delay if reading in periods else 0.0
            delay = on_bus if self.delay is None else self.delay
            signal.report(_seconds(periods.get(reading, 0.0)), delay)

    def warnings(self) -> list[str]:
        return []
