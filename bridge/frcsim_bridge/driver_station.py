"""What the robot sees of the Driver Station and its controller: mode, sticks, clock and battery."""

from typing import Any

from frcsim_bridge import gamepads
from frcsim_bridge.events import JoystickState, RobotEvents
from frcsim_bridge.opmodes import OpModes
from frcsim_bridge.patching import after, replace
from frcsim_bridge.seasons import (
    VERSION,
    controller,
    hal,
    simulation,
    spell,
    station,
    sticks,
    view,
    wpilib,
)
from frcsim_bridge.wire import JOYSTICK_PORTS, Mode, Readings

# Each of these events needs a new packet from the Driver Station.
PACKET_EVENTS = {"joysticks", "game_message", "emergency_stop", "connected"}
UNKNOWN_STATION = 0
FULL_RUMBLE = 65535


class DriverStation:
    def __init__(self, first: Readings) -> None:
        self.latest = first
        self.events: RobotEvents = {"wpilib": VERSION}  # to go with the next commands
        # These are taken before the team's own simulation is given muted ones.
        self._simulated = view(simulation.DriverStationSim)
        self._set_voltage = view(simulation.RoboRioSim).setVInVoltage
        self._control: tuple[int, int] | None = None
        self._panels: list[simulation.PowerDistributionSim] = []
        self._opmodes = OpModes(station.opmodes)
        self._joysticks: list[JoystickState] = []
        self._gamepad_ports: set[int] = set()
        self._stale = False  # whether the next frame needs a packet, whatever it holds
        self._rumble = [(0.0, 0.0)] * JOYSTICK_PORTS
        # The simulated HAL never browns out. Match time is answered here too, because each new
        # packet wakes WPILib's motor-safety thread, at a moment that wouldn't repeat.
        for owner in station.MATCH_TIMERS:
            replace(owner, "getMatchTime", staticmethod(lambda: self.latest.match_time))
        replace(
            wpilib.RobotController, "isBrownedOut", staticmethod(lambda: self.latest.browned_out)
        )
        for kind in sticks.RUMBLERS:
            after(kind, "setRumble", self._note_rumble)
        gamepads.watch_ports(self._note_gamepad)
        after(wpilib.PowerDistribution, "__init__", self._add_panel)
        self._is_connected = True
        self._refresh = getattr(controller.STATION, spell("refreshData"))

    def _note_gamepad(self, port: int) -> None:
        if port not in self._gamepad_ports:
            self._gamepad_ports.add(port)
            self._stale = True

    def _note_rumble(self, stick: Any, *_: Any, **__: Any) -> None:
        port = view(stick).getPort()
        left, right = (self._simulated.getJoystickRumble(port, side) for side in (0, 1))
        if (now := (left / FULL_RUMBLE, right / FULL_RUMBLE)) != self._rumble[port]:
            self._rumble[port] = now
            self.events["rumble"] = self._rumble

    def _add_panel(self, panel: wpilib.PowerDistribution, *_: Any, **__: Any) -> None:
        self._panels.append(view(simulation.PowerDistributionSim(panel)))
        self._panels[-1].setVoltage(self.latest.voltage)

    def write(self, readings: Readings) -> bool:
        """Returns whether the mode or the OpMode changed."""
        self.latest, events = readings, readings.events
        self._set_voltage(readings.voltage)
        for panel in self._panels:
            panel.setVoltage(readings.voltage)
            panel.setCurrent(0, readings.current)  # the model doesn't say which channel is which
        control = (readings.mode, readings.station)
        changed, self._control = control != self._control, control
        if readings.values and self._opmodes.hear(readings.values):
            changed = True
        if "list_choosers" in events:
            self._opmodes.publish()
        if changed:
            mode = Mode(readings.mode)
            station.set_mode(mode != Mode.DISABLED, *self._opmodes.select(mode))
        if changed or self._stale or (events and not PACKET_EVENTS.isdisjoint(events)):
            self._send_packet(readings)
        return changed

    def _send_packet(self, readings: Readings) -> None:
        simulated, events = self._simulated, readings.events
        if "game_message" in events:
            simulated.setGameSpecificMessage(events["game_message"])
        if "emergency_stop" in events:
            simulated.setEStop(events["emergency_stop"])
        self._is_connected = events.get("connected", self._is_connected)
        place = readings.station + 1 if self._is_connected else UNKNOWN_STATION
        simulated.setAllianceStationId(hal.AllianceStationID(place))
        simulated.setMatchTime(readings.match_time)
        if "joysticks" in events or self._stale:
            self._joysticks, self._stale = events.get("joysticks", self._joysticks), False
            for port, joystick in enumerate(self._joysticks):
                station.set_joystick(port, joystick, port in self._gamepad_ports)
        simulated.notifyNewData()  # This also attaches the Driver Station.
        if not self._is_connected:
            simulated.setDsAttached(False)
            self._refresh()
