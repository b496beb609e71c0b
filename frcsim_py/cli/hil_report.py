"""The timing report of hardware in the loop, and the limits that can fail it."""

from dataclasses import asdict, dataclass
from typing import Any

from frcsim_py.cli import options, slips
from frcsim_py.cli.terminal import say
from frcsim_py.errors import RobotCodeError

TIMES = {"round_trip": "Round trip", "loop_time": "Loop time", "jitter": "Jitter"}


def print_report(report: dict[str, Any]) -> None:
    rows = {
        label: "not measured"
        if report[key] is None
        else "median {median:.1f} ms, 99% within {p99:.1f} ms, longest {max:.1f} ms".format(
            **{name: 1000 * seconds for name, seconds in report[key].items()}
        )
        for key, label in TIMES.items()
    } | {
        "Overruns": "{overruns} in {loops} loops",
        "Frames": "{frames} heard, {lost_frames} lost",
        "Outages": "{outages}, for {outage_time:.2f} s in all",
        "Restarts": "{robot_restarts} of the robot, {simulator_restarts} of the simulator",
    }
    for label, text in rows.items():
        say(f"{label:<11} {text.format(**report)}")


@dataclass(frozen=True)
class Limits:
    """By the summary's keys. Times are in ms, and limit the 99th percentile."""

    round_trip: float | None
    loop_time: float | None
    jitter: float | None
    overruns: int | None
    lost_frames: int | None
    outages: int | None

    def __post_init__(self) -> None:
        for flag, _, limit in self._given():
            if not limit >= 0:
                raise options.refuse(flag, limit, "Give 0 or more.")
            slips.warn(flag, limit)

    def _given(self) -> list[tuple[str, str, float]]:
        limits = {key: limit for key, limit in asdict(self).items() if limit is not None}
        return [(f"--max-{key.replace('_', '-')}", key, limit) for key, limit in limits.items()]

    def check(self, report: dict[str, Any]) -> None:
        """What was never measured can't be said to pass."""
        failures = []
        for flag, key, limit in self._given():
            if report[key] is None or (key == "overruns" and not report["loops"]):
                failures.append(f"{flag} is {limit:g}, and the robot sent no measurement.")
            elif (figure := 1000 * report[key]["p99"] if key in TIMES else report[key]) > limit:
                unit = " ms" if key in TIMES else ""
                failures.append(f"{flag} is {limit:g}, and the run had {figure:g}{unit}.")
        if failures:
            raise RobotCodeError("hil.limit", "", " ".join(failures))
