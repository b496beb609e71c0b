"""Runs the team's program on the main thread, and exchanges frames whenever it waits."""

import faulthandler
import threading
from pathlib import Path
from typing import NoReturn

from frcsim_bridge import clock, error_reports, exits, team_code, wire, workspace
from frcsim_bridge.adapters.base import registry
from frcsim_bridge.adapters.simulated.hardware import Hardware
from frcsim_bridge.clock.main_loop import progress
from frcsim_bridge.clock.scheduler import scheduler
from frcsim_bridge.clock.stalls import (
    BOOT_SECONDS,
    STILL_BOOTING,
)
from frcsim_bridge.connection import Connection, stuck_report
from frcsim_bridge.driver_station import DriverStation
from frcsim_bridge.events import RobotEvents
from frcsim_bridge.program import load_robot_class
from frcsim_bridge.seasons import view, wpilib
from frcsim_bridge.tables import Tables
from frcsim_bridge.watchers import Watchers

DISABLED = wire.Mode.DISABLED


class Agent:
    def __init__(self, connection: Connection, any_port: bool) -> None:
        """This runs before robot.py is imported, so its constructors see true readings."""
        self.connection = connection
        clock.stop()
        self.tables = Tables()
        self.events: RobotEvents = {"networktables_port": self.tables.serve(any_port)}
        self.setup = connection.greet()
        first = wire.unpack_readings(bytes.fromhex(self.setup["readings"]))
        self.driver_station = DriverStation(first)
        specs = wire.parse_devices(self.setup["devices"])
        self.hardware = Hardware(specs, first)
        self.watchers = Watchers(self.hardware, self.tables, first)
        self._check_motors = view(wpilib.MotorSafety).checkMotors
        self._survey_until = 0  # a count of the main loop's runs
        self._was_busy = False
        self._is_settled = False  # once it has booted, and nothing waits for its loop
        self._other_warnings: list[str] = []
        self._warnings: list[str] = []
        self._write(first)
        clock.install(self.exchange, registry)
        error_reports.install()

    def _write(self, readings: wire.Readings) -> None:
        self.hardware.write(readings)
        if self.driver_station.write(readings):
            self._survey_until = progress.loops + 1  # `autonomousInit` may make devices.
            self._is_settled = False
        if readings.values:
            self.tables.publish(readings.values, readings.time)
        if events := readings.events:
            if "await_loops" in events:
                progress.await_loops(events["await_loops"])
                self._is_settled = False
            self.tables.watch(events.get("watch", ()))
        self.watchers.hear(readings)

    def _note_progress(self, wake_time: int) -> None:
        is_busy = progress.is_busy(wake_time)
        if is_busy != self._was_busy:
            self.events["busy"] = self._was_busy = is_busy
        if not progress.has_booted and scheduler.now > BOOT_SECONDS * 1e6:
            exits.leave(exits.ROBOT_FAILED, stuck_report(STILL_BOOTING))
        if self._survey_until or not self.connection.booted:
            self.hardware.changed = True
            if progress.loops >= self._survey_until:
                self._survey_until = 0
        self.connection.booted = progress.has_booted
        self._is_settled = not (is_busy or self._survey_until)

    def _add_warnings(self, events: RobotEvents) -> None:
        self._other_warnings = events.pop("warnings", self._other_warnings)
        warnings = self._other_warnings + scheduler.warnings + progress.warnings()
        if warnings != self._warnings:
            events["warnings"] = self._warnings = warnings

    def _commands(self, wake_time: int) -> bytes:
        if not self._is_settled:
            self._note_progress(wake_time)
        if self.hardware.changed:
            self.events["devices"] = self.hardware.survey()
        numbers, values = self.hardware.read(), self.tables.changes()
        events = self.watchers.report()
        if self.events or self.driver_station.events:
            events = self.events | self.driver_station.events | events
            self.events, self.driver_station.events = {}, {}
        self._add_warnings(events)
        return wire.pack_commands(wire.Commands(scheduler.now, wake_time, numbers, events, values))

    def exchange(self, wake_time: int) -> int:
        """Send the outputs, show the code the next readings, and return their time."""
        try:
            if self.watchers.latest.mode != DISABLED:
                self._check_motors()
            readings = wire.unpack_readings(self.connection.request(self._commands(wake_time)))
            self._write(readings)
        # This runs inside the code's own waits, where the code could catch what is raised.
        except KeyboardInterrupt:
            exits.leave(exits.INTERRUPTED)
        except Exception as error:
            exits.fail_in_bridge(error)
        return readings.time


def _on_thread_failure(failure: threading.ExceptHookArgs) -> None:
    error = failure.exc_value
    if error is None or isinstance(error, SystemExit):
        return
    if failure.thread is not None and failure.thread.name.startswith("frcsim"):
        exits.fail_in_bridge(error)
    exits.fail(error)


def run(
    project: Path, port: int | None, scratch: Path, supervised: bool, any_port: bool
) -> NoReturn:
    faulthandler.enable(file=2)
    threading.excepthook = _on_thread_failure
    agent = None
    try:
        workspace.enter(project, scratch)
        team_code.project = project
        agent = Agent(Connection(port or wire.DEFAULT_PORT, supervised), any_port)
        view(load_robot_class(project, agent.setup["seed"])()).startCompetition()
    except KeyboardInterrupt:
        exits.leave(exits.INTERRUPTED)
    except BaseException as error:
        if agent is None:
            exits.fail_in_bridge(error)
        exits.fail(error)
    exits.leave(
        exits.ROBOT_FAILED,
        "error: [robot.ended] The robot's main loop returned. "
        "Look for a call of endCompetition, or a startCompetition that has no loop.",
    )
