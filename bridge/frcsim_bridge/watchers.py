"""What the bridge tells the simulator about the program, besides its devices' commands."""

from frcsim_bridge import cameras, loaded_files, team_simulation, topic_types, wire, workspace
from frcsim_bridge.adapters.simulated.hardware import Hardware
from frcsim_bridge.events import RobotEvents
from frcsim_bridge.first_path import FirstPath
from frcsim_bridge.inspection import Inspector
from frcsim_bridge.odometry import Odometry
from frcsim_bridge.real_robot import pretend_to_be_real
from frcsim_bridge.rehearsal import Rehearser
from frcsim_bridge.table_limits import list_tables
from frcsim_bridge.tables import Tables


class Watchers:
    def __init__(self, hardware: Hardware, tables: Tables, first: wire.Readings) -> None:
        self.hardware, self.tables, self.latest = hardware, tables, first
        self.odometry = Odometry()
        self.first_path = FirstPath(self.odometry, lambda: self.latest)
        cameras.silence_simulations(first.events.get("cameras", ()), lambda: self.latest.pose)
        if first.events.get("real_robot"):
            pretend_to_be_real()
            workspace.use_controllers_paths()
        if first.events.get("note_topics"):
            topic_types.install()
        if first.events.get("asserts"):
            workspace.keep_asserts()
        if "list_files_in" in first.events:
            loaded_files.list_in(first.events["list_files_in"])
        self.inspector = Inspector(hardware, self.odometry) if "inspect" in first.events else None
        self.rehearser = Rehearser() if "rehearse" in first.events else None
        self._silenced = 0

    def hear(self, readings: wire.Readings) -> None:
        self.latest = readings
        self.first_path.hear(readings)

    def report(self) -> RobotEvents:
        """The events for the frame that the code has just run."""
        readings, events = self.latest, self.hardware.report()
        events |= self.odometry.report(readings.mode, "report_odometry" in readings.events)
        events |= self.first_path.report()
        if len(team_simulation.silenced) > self._silenced:
            events["silenced"] = dict(team_simulation.silenced)
            self._silenced = len(events["silenced"])
        events |= list_tables(self.tables, readings.events, topic_types.read_as)
        if self.inspector is not None:
            events |= self.inspector.report(readings.events.get("inspect"))
        if self.rehearser is not None:
            events |= self.rehearser.report(readings.events.get("rehearse", {}))
        return events
