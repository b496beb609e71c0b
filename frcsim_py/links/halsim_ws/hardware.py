"""A session's devices on a connected program: readings go in, commands and events come out."""

from collections.abc import Sequence

from frcsim_bridge.events import Details, RobotEvents, picked
from frcsim_bridge.models.registry import Registry
from frcsim_bridge.wire import DeviceSpec, Mode, Readings
from frcsim_py.links.halsim_ws import gyros, phoenix, roborio, spark, station
from frcsim_py.links.halsim_ws.device import Unreachable, name_of
from frcsim_py.links.halsim_ws.mirror import Mirror

CHECK_PERIOD = 100_000  # µs between looks for things to warn of
LONG_IDLE = 1_000_000  # µs enabled with no output, after which we ask about OpModes
DEVICES = roborio.DEVICES | gyros.DEVICES | phoenix.DEVICES | spark.DEVICES


class Hardware:
    def __init__(
        self,
        specs: Sequence[DeviceSpec],
        mirror: Mirror,
        first: Readings,
        earlier: Registry | None = None,
    ) -> None:
        """`earlier` is that of the session before, if the same program goes on."""
        self.mirror, self.station = mirror, station.Station()
        self.registry = registry = earlier or Registry()
        registry.carry_back(specs, first)
        self.take(first)
        self.devices = {
            spec.name: DEVICES.get((spec.kind, spec.role), Unreachable)(spec, mirror, registry)
            for spec in specs
        }
        self._reported: RobotEvents = {"rumble": station.rumble(Mirror()), "warnings": []}
        self._surveyed: tuple[int, list[str]] = (-1, [])  # the mirror's revision, and its devices
        self._next_check = self._status_time = 0
        self._has_output, self._enabled_at, self._was_idle = False, 0, False

    def take(self, readings: Readings) -> None:
        self.readings = readings
        self.registry.show(readings)

    def write(self) -> None:
        now = self.readings.time
        status_is_due = not 0 < now - self._status_time < station.PERIOD
        self._status_time = now if status_is_due else self._status_time
        for device in self.devices.values():
            device.write()
            if status_is_due:
                device.write_status()
        self.station.write(self.mirror, self.readings)

    def read(self) -> list[float]:
        for device in self.devices.values():
            device.read()
        self._note_idleness()
        return self.registry.commands()

    def _note_idleness(self) -> None:
        """The protocol doesn't show whether a program has OpModes, but such a one does nothing."""
        if self.readings.mode == Mode.DISABLED:
            self._enabled_at = self.readings.time
        elif not self._has_output:
            self._has_output = any(device.has_output() for device in self.devices.values())
            self._was_idle |= self.readings.time - self._enabled_at >= LONG_IDLE

    def is_overdue(self) -> bool:
        overdue = [device.is_overdue(self.readings.time) for device in self.devices.values()]
        return any(overdue) and self.readings.mode != Mode.DISABLED

    def survey(self) -> Details:
        """The devices that the code has made, and what the protocol shows of each."""
        mirror, registry = self.mirror, self.registry
        names = filter(None, (name_of(title, mirror, registry) for _, title in mirror.channels))
        found: Details = {name: {} for name in names}
        for name, title in spark.titles(mirror, registry).items():
            found[name] = spark.describe(mirror, title)
        return found | roborio.survey(mirror)

    def made(self) -> list[str]:
        """The names of the devices that the code has made."""
        if self._surveyed[0] != self.mirror.revision:
            listed = self.survey()
            ours = {name for name, device in self.devices.items() if device.is_made()}
            # An AnalogGyro shows only as the input that it has taken.
            inputs = {name.replace("_gyro", "") for name in ours if name.startswith("analog_gyro")}
            self._surveyed = (self.mirror.revision, sorted(ours | (listed.keys() - inputs)))
        return self._surveyed[1]

    def _warnings(self) -> list[str]:
        found = [warning for device in self.devices.values() for warning in device.warnings()]
        if overwritten := [
            name for name, device in self.devices.items() if device.channel.own_simulation.found
        ]:
            found.append(
                f"[code.own-simulation] {', '.join(overwritten)}: The code keeps setting it, so it "
                "doesn't follow the robot. Turn off the code's own simulation, as "
                "docs/java-and-cpp.md shows."
            )
        if self._was_idle and not self._has_output and self.mirror.season.HAS_OPMODES:
            found.append(
                "[link.no-opmode] The code was enabled, but has run no motor. If it is an "
                "OpModeRobot, it must select its own OpMode, since halsim_ws has no message for "
                "that. See docs/java-and-cpp.md for how."
            )
        return found

    def events(self, warnings: list[str]) -> RobotEvents:
        """The events that have changed since the last call. `warnings` are the link's own."""
        now: RobotEvents = {"devices": self.made(), "rumble": station.rumble(self.mirror)}
        now["wpilib"] = str(self.mirror.season.YEAR)
        if self.readings.time >= self._next_check:
            now["warnings"] = self._warnings() + warnings
            self._next_check = self.readings.time + CHECK_PERIOD
        events = picked(now, [name for name in now if self._reported.get(name) != now.get(name)])
        self._reported |= events
        return events | self.registry.events()
