"""The frames that pass between one robot's code and its devices."""

from collections.abc import Sequence

from frcsim_bridge import wire
from frcsim_bridge.events import RobotEvents
from frcsim_bridge.seasons import season_of
from frcsim_bridge.table_limits import MOST_VALUE_BYTES
from frcsim_bridge.wire import LONGEST_FRAME
from frcsim_py.links.link import Link, garbled, too_much_in_tables
from frcsim_py.robot.harness import Harness
from frcsim_py.session.driver_station import DriverStation

AT_THE_ORIGIN = (0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)


class Exchange:
    """On its own, its devices are on no robot: they stand still, on a battery that never sags."""

    def __init__(self, harness: Harness, link: Link, station: DriverStation) -> None:
        self.harness, self.link, self.station = harness, link, station
        self.wake_time = 0  # µs
        self.outbox: list[wire.NamedValue] = []  # for the robot's NetworkTables
        self.watched: dict[str, wire.NamedValue] = {}  # from them
        self.reports: RobotEvents = {}  # the latest of each event from the robot's process

    def watch(self, *names: str) -> None:
        """Keep these NetworkTables values of the robot's in `watched`."""
        self.station.events.setdefault("watch", []).extend(names)

    def readings(self, time: int, match_time: float) -> wire.Readings:
        return self._readings(time, match_time, False, 12.0, 0.0, AT_THE_ORIGIN)

    def _readings(
        self,
        time: int,
        match_time: float,
        browned_out: bool,
        voltage: float,
        current: float,
        pose: Sequence[float],
    ) -> wire.Readings:
        station = self.station
        self.latest = wire.Readings(
            time,
            station.mode,
            station.station,
            browned_out,
            match_time,
            voltage,
            current,
            pose,
            self.harness.read(),
            station.events,
            self.outbox,
        )
        station.events, self.outbox = {}, []
        return self.latest

    def start(self, seed: int) -> None:
        """Tell the robot's process its devices. Its code then boots."""
        self.link.start([port.spec for port in self.harness.ports], self.readings(0, -1.0), seed)

    def receive(self) -> wire.Commands:
        """The answer to the latest readings. It changes nothing in the world."""
        commands, count, time = self.link.receive(), self.harness.command_count, self.latest.time
        if commands.time != time or len(commands.numbers) != count:
            came = f"{len(commands.numbers)} commands came for {commands.time} µs"
            raise garbled(f"{came}, not {count} for {time} µs")
        self.wake_time = min(max(commands.wake_time, time + 1), time + LONGEST_FRAME)
        if "too_much" in commands.events:
            raise too_much_in_tables(f"{commands.events['too_much']:.200}")
        for value in commands.values:
            if len(value.data) > MOST_VALUE_BYTES:
                raise too_much_in_tables(f"over {MOST_VALUE_BYTES:,} bytes in {value.name:.100}")
            self.watched[value.name] = value
        return commands

    def obey(self, numbers: Sequence[float], events: RobotEvents) -> None:
        if events:
            self.reports |= events
            if "wpilib" in events:
                self.station.season = season_of(events["wpilib"])
            self.harness.configure(events.get("settings", {}))
        if self.station.mode == wire.Mode.DISABLED:
            self.cut_outputs()
        else:
            self.harness.command(numbers)

    def cut_outputs(self) -> None:
        self.harness.command([0.0] * self.harness.command_count)
