"""With hardware in the loop: how the link and the controller's loop kept time."""

import math
from array import array
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from frcsim_bridge.hil_wire import CommandsHeader


def _spread(microseconds: "array[int]") -> dict[str, float] | None:
    """The median, 99th percentile and largest of these times, in seconds, by nearest rank."""
    ordered = sorted(microseconds)
    if not ordered:
        return None
    shares = {"median": 0.5, "p99": 0.99, "max": 1.0}
    return {
        name: ordered[math.ceil(share * len(ordered)) - 1] / 1e6 for name, share in shares.items()
    }


class Health:
    def __init__(self) -> None:
        self.warnings: dict[str, str] = {}  # by code
        self.reset(None)

    def reset(self, latest: "CommandsHeader | None") -> None:
        """Count from the frame after this one."""
        self._round_trips, self._loop_times, self._jitters = array("L"), array("L"), array("L")
        self._latest = latest
        self.frames = self.lost_frames = self.overruns = 0
        self.outages, self.outage_time = 0, 0.0
        self.robot_restarts = self.simulator_restarts = 0

    def hear(self, header: "CommandsHeader") -> None:
        """Frames from before the first, and before the first after a restart, aren't missed."""
        before, self._latest = self._latest, header
        if before is not None and before.boot != header.boot:
            self.robot_restarts += 1
        elif before is not None:
            self.lost_frames += max(header.sequence - before.sequence - 1, 0)
            self.lost_frames += max(header.lost - before.lost, 0)
        self.frames += 1
        if header.round_trip:
            self._round_trips.append(header.round_trip)
        if header.interval:
            self._loop_times.append(header.busy)
            self._jitters.append(abs(header.interval - header.period))
            self.overruns += header.busy > header.period

    def warn(self, code: str, text: str) -> None:
        self.warnings[code] = f"[{code}] {text}"

    def report(self) -> dict[str, Any]:
        return {
            "round_trip": _spread(self._round_trips),
            "loop_time": _spread(self._loop_times),
            "jitter": _spread(self._jitters),
            "loops": len(self._loop_times),
            "overruns": self.overruns,
            "frames": self.frames,
            "lost_frames": self.lost_frames,
            "outages": self.outages,
            "outage_time": self.outage_time,
            "robot_restarts": self.robot_restarts,
            "simulator_restarts": self.simulator_restarts,
        }
