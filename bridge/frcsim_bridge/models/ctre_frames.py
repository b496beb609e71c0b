"""The status frames of one of CTRE's devices: how often each signal is sent, and when."""

from collections.abc import Mapping
from typing import NamedTuple

from frcsim_bridge.settings import Reports

SLOWEST, FASTEST = 4.0, 1000.0  # Hz that the code can ask for, besides 0
# The simulator samples a device at least this often. Slower frames hold one of its samples.
LONGEST_SAMPLING = 20_000  # µs, as are all the times here
MILLISECOND = 1000
INSTANT = Reports(step=0.001, delay=0.0, ideal=False, classic_can=False)


class Rates(NamedTuple):
    """A signal's frame and its usual rate, on each kind of bus."""

    fd_frame: str
    fd_hertz: float
    classic_frame: str
    classic_hertz: float

    def on_bus(self, is_classic: bool) -> tuple[str, float]:
        if is_classic:
            return self.classic_frame, self.classic_hertz
        return self.fd_frame, self.fd_hertz


class StatusFrames:
    """A frame goes at the fastest rate that the code has asked for any of its signals."""

    def __init__(self, rates: Mapping[str, Rates]) -> None:
        self._rates = rates
        self.asked: dict[str, float] = {}  # Hz, by signal
        self.others: float | None = None  # Hz of the frames that the code hasn't asked about
        self.periods: dict[str, int] = {}  # by signal; 0 if it is not sent
        self.plan(INSTANT)

    def plan(self, reports: Reports) -> None:
        """Take up a change to `asked`, to `others`, or to how the simulator samples."""
        self.reports, classic = reports, reports["classic_can"]
        frames = {name: rates.on_bus(classic) for name, rates in self._rates.items()}
        fastest: dict[str, float] = {}
        for signal, hertz in self.asked.items():
            frame = frames[signal][0]
            fastest[frame] = max(fastest.get(frame, 0.0), hertz)
        for signal, (frame, usual) in frames.items():
            hertz = fastest.get(frame, usual if self.others is None else self.others)
            within = min(max(hertz, SLOWEST), FASTEST)
            self.periods[signal] = MILLISECOND * round(FASTEST / within) if hertz > 0 else 0
        self._step = max(round(reports["step"] * 1e6), 1)
        self._delay = self._step * round(reports["delay"] / reports["step"])
        self.sampling_period = min([LONGEST_SAMPLING, *filter(None, self.periods.values())])
        if "period" in reports:
            self.sampling_period = MILLISECOND * round(reports["period"] * FASTEST)
        if reports["ideal"]:
            self.sampling_period = self._delay = 0
        self.sampling_period = max(self.sampling_period, self._step)

    def hertz(self, signal: str) -> float:
        return 1e6 / period if (period := self.periods[signal]) else 0.0

    def is_held(self, signal: str) -> bool:
        """Whether it is sent less often than the simulator samples it, or not at all."""
        period = self.periods[signal]
        return not (0 < period <= self.sampling_period or self.reports["ideal"])

    def taken(self, time: int) -> int:
        """When the sample that the code sees at `time` was taken.

        As in the sensor stage, a report falls due halfway through each period, less its delay,
        and is taken at the end of that step.
        """
        period = self.sampling_period
        due = time - self._delay - (time - _halfway(period)) % period
        return due + -due % self._step

    def count(self, signal: str, time: int) -> int:
        """A number that goes up by one as each of its frames arrives."""
        period = self.periods[signal]
        return (time - _halfway(period)) // period if period else 0

    def until_next(self, signal: str, time: int) -> int | None:
        """None if it is not sent."""
        if not (period := self.periods[signal] if self.is_held(signal) else self.sampling_period):
            return None
        return period - (time - _halfway(period)) % period


def _halfway(period: int) -> int:
    return period // MILLISECOND // 2 * MILLISECOND
