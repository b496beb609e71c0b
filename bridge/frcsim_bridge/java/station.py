"""What a Java robot sees of the Driver Station and its controller: mode, sticks and battery."""

from typing import Any

from frcsim_bridge.clock.scheduler import NEVER
from frcsim_bridge.driver_station import FULL_RUMBLE, PACKET_EVENTS, UNKNOWN_STATION
from frcsim_bridge.events import JoystickState, RobotEvents
from frcsim_bridge.java import hooks
from frcsim_bridge.java.classes import named, wpilib
from frcsim_bridge.java.expressions import argument
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.tables import JavaOpModes
from frcsim_bridge.java.turns import turns
from frcsim_bridge.java.wpilib2026 import Wpilib2026
from frcsim_bridge.wire import JOYSTICK_PORTS, Mode, Readings


class Station:
    def __init__(self, season: Wpilib2026, first: Readings) -> None:
        self.latest, self._season = first, season
        self.events: RobotEvents = {}  # to go with the next commands
        self._opmodes = JavaOpModes(season.opmodes)
        self._control: tuple[int, int] | None = None
        self._joysticks: list[JoystickState] = []
        self._gamepad_ports: set[int] = set()
        self._rumble = [(0.0, 0.0)] * JOYSTICK_PORTS
        self._is_connected, self._is_stale = True, False
        self._connection_waits: list[hooks.Wait] = []
        controller, panel = named("RobotController"), named("PowerDistribution")
        hooks.read(controller, "get(Battery|Input)Voltage", lambda: self.latest.voltage)
        hooks.read(controller, "isBrownedOut", lambda: self.latest.browned_out)
        hooks.read(panel, "getVoltage", lambda: self.latest.voltage)
        hooks.read(panel, "getTotalCurrent", lambda: self.latest.current)
        hooks.read(panel, "getTotalPower", lambda: self.latest.voltage * self.latest.current)
        # The model doesn't say which channel is which, so all of the current is on the first.
        hooks.read(panel, "getCurrent", lambda at: 0.0 if at else self.latest.current, argument(0))
        hooks.ask(named(season.STATION), "waitForDsConnection", self._await_connection, argument(0))
        method, left = season.RUMBLE
        sides = (argument(0), argument(left), argument(left + 1))
        hooks.tell(named("DriverStationJNI"), method, self._note_rumble, *sides)

    def note_gamepad(self, port: int) -> None:
        self._is_stale |= port not in self._gamepad_ports
        self._gamepad_ports.add(port)

    def _note_rumble(self, port: int, left: int, right: int) -> None:
        now = ((left & FULL_RUMBLE) / FULL_RUMBLE, (right & FULL_RUMBLE) / FULL_RUMBLE)
        if 0 <= port < JOYSTICK_PORTS and now != self._rumble[port]:
            self._rumble[port] = now
            self.events["rumble"] = self._rumble

    def _await_connection(self, seconds: float) -> Any:
        due = turns.now + round(seconds * 1e6) if seconds else NEVER
        self._connection_waits.append(hooks.Wait(due, lambda: self._is_connected))
        return self._is_connected or self._connection_waits[-1]

    def write(self, readings: Readings) -> bool:
        """Returns whether the mode or the OpMode changed."""
        before, self.latest = self.latest, readings
        station, events = wpilib("DriverStationDataJNI"), readings.events
        control = (readings.mode, readings.station)
        changed, self._control = control != self._control, control
        changed |= bool(readings.values) and self._opmodes.hear(readings.values)
        if "list_choosers" in events:
            self._opmodes.publish()
        if changed:
            jvm.do(station.setEnabled(readings.mode != Mode.DISABLED))
            self._season.set_mode(*self._opmodes.select(Mode(readings.mode)))
        if "game_message" in events:
            jvm.do(getattr(station, self._season.GAME_MESSAGE)(events["game_message"]))
        if "emergency_stop" in events:
            jvm.do(station.setEStop(events["emergency_stop"]))
        if "joysticks" in events or self._is_stale:
            self._joysticks = events.get("joysticks", self._joysticks)
            for port, joystick in enumerate(self._joysticks):
                self._season.set_joystick(port, joystick, port in self._gamepad_ports)
        self._is_connected = events.get("connected", self._is_connected)
        is_news = changed or self._is_stale or not PACKET_EVENTS.isdisjoint(events)
        if is_news:
            place = readings.station + 1 if self._is_connected else UNKNOWN_STATION
            jvm.do(station.setAllianceStationId(place))
        if is_news or readings.match_time != before.match_time:
            self._send_packet(is_news)
        return changed

    def _send_packet(self, is_news: bool) -> None:
        station, self._is_stale = wpilib("DriverStationDataJNI"), False
        jvm.do(station.setMatchTime(self.latest.match_time), station.notifyNewData())
        if not self._is_connected:  # Each packet attaches the Driver Station.
            jvm.do(station.setDsAttached(False))
        if is_news:
            jvm.do(wpilib(self._season.STATION).refreshData())
        while self._is_connected and self._connection_waits:
            self._connection_waits.pop().due = turns.now
