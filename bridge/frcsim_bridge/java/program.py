"""Runs the team's Java program, and exchanges a frame with the simulator whenever it waits."""

import importlib.util
import json
import re
import time
from pathlib import Path
from typing import NoReturn

from frcsim_bridge import exits, shell, team_simulation, wire
from frcsim_bridge.adapters.base import registry
from frcsim_bridge.connection import StreamClient, checked
from frcsim_bridge.events import RobotEvents
from frcsim_bridge.java import cameras, classes, hooks, stacks
from frcsim_bridge.java.alarms import Alarms
from frcsim_bridge.java.classes import named, wpilib
from frcsim_bridge.java.devices import Devices
from frcsim_bridge.java.expressions import ITEM, ORIGINAL, Held, argument, each
from frcsim_bridge.java.first_path import JavaFirstPath
from frcsim_bridge.java.inspection import JavaInspector
from frcsim_bridge.java.jvm import JavaError, jvm
from frcsim_bridge.java.main_loop import Progress
from frcsim_bridge.java.odometry import JavaOdometry
from frcsim_bridge.java.real_robot import pretend_to_be_real
from frcsim_bridge.java.rehearsal import JavaRehearser
from frcsim_bridge.java.rev import Sparks
from frcsim_bridge.java.start import Start
from frcsim_bridge.java.station import Station
from frcsim_bridge.java.tables import Tables
from frcsim_bridge.java.turns import turns
from frcsim_bridge.java.wpilib2026 import Wpilib2026
from frcsim_bridge.java.wpilib2027 import Wpilib2027
from frcsim_bridge.table_limits import list_tables

PHOENIX_DEVICE = "com.ctre.phoenix6.hardware.ParentDevice"
SERVER_SECONDS = 5.0  # for NetworkTables to start
FLUSH_SECONDS = 0.05  # for WPILib's thread to write out a log


def _fail_as_unsupported(error: str) -> NoReturn:
    cause = f"frcsim needs something that the program's libraries lack: {error.split()[-1]}."
    cure = "It was made for WPILib 2026.2 and 2027's alphas. Upgrade frcsim, or use those."
    exits.leave(exits.BAD_INPUT, f"error: [wpilib.unsupported] {cause} {cure}")


def _refuse_phoenix(code: str, cause: str, cure: str) -> None:
    """The run ends at the first CTRE device, so a project that only lists the library runs."""

    def refuse() -> NoReturn:
        exits.leave(exits.BAD_INPUT, f"error: [{code}] {stacks.current_line()}: {cause} {cure}")

    hooks.before(PHOENIX_DEVICE, "<init>", refuse)


def _report_error(text: str, details: list[Held]) -> object:
    """WPILib catches what a robot or a Notifier throws, and would carry on or exit with 0."""
    if str(text).startswith("Unhandled exception"):
        parts = [
            ITEM.getClassName(),
            ITEM.getMethodName(),
            ITEM.getFileName(),
            ITEM.getLineNumber(),
        ]
        calls = [stacks.Call(*call) for call in jvm.get(each(details, parts))]
        if calls and calls[0].owner == "frcsim.Reflection":  # A hook looked for something in vain.
            _fail_as_unsupported(text)
        exits.leave(
            exits.ROBOT_FAILED, "\n\tat ".join([text, *map(str, stacks.without_ours(calls))])
        )
    return ORIGINAL


class Program:
    def __init__(self, start: Start) -> None:
        self._start = start
        self._season = Wpilib2027() if start.season >= 2027 else Wpilib2026()
        self._client = StreamClient(start.port)
        self._events: RobotEvents = {}  # to go with the next commands
        self._was_busy, self._was_enabled, self._has_made = False, False, True
        self._warnings: list[str] = []
        self._silenced = 0
        self.has_started = False

    def make_hooks(self) -> object:
        """The agent asks for these first, before any class of the robot's is loaded."""
        self._events["wpilib"] = release = jvm.get(wpilib("WPILibVersion")["Version"])
        hello = wire.pack_document(wire.HELLO, {"version": wire.VERSION, "wpilib": release})
        setup = wire.unpack_document(wire.SETUP, checked(self._client.request(hello)))
        self._latest = first = wire.unpack_readings(bytes.fromhex(setup["readings"]))
        season, wanted = self._season, first.events
        registry.wire_up(wire.parse_devices(setup["devices"]))
        registry.show(first)
        registry.on_making = self._note_making
        team_simulation.install(registry.specs)

        turns.install(setup["seed"])
        self._progress, self._station = Progress(), Station(season, first)
        season.install(alarms := Alarms(), self._station.note_gamepad)
        hooks.count(named("RobotController"), season.CLOCK)
        hooks.drop(named("NotifierJNI"), "setNotifierName|acknowledge.*|getNotifierOverrun")
        hooks.drop(named("MotorSafety"), "threadMain")  # `exchange` checks, at times that repeat.
        # This is where the stack has been taken already, so that our own calls aren't in it.
        errors, given = (named(season.STATION), "reportErrorImpl"), (argument(2), argument(4))
        hooks.ask(*errors, _report_error, *given, parameters=6, changes=False)

        self._tables, self._devices = Tables(season), Devices(season)
        self._odometry = JavaOdometry(season)
        self._first_path = JavaFirstPath(self._odometry, lambda: self._latest)
        Sparks(season)
        cameras.silence_simulations(wanted.get("cameras", ()))
        self._inspector = self._rehearser = None
        if "inspect" in wanted:
            self._inspector = JavaInspector(season, self._devices, self._odometry, self._tables)
        self._hook_phoenix(alarms)
        if "rehearse" in wanted:
            self._rehearser = JavaRehearser(self._odometry)
        if wanted.get("real_robot"):
            pretend_to_be_real(season)
        if wanted.get("note_topics"):
            self._tables.note_reads()
        if "list_files_in" in wanted:
            self._list_files(Path(wanted["list_files_in"]))
        return [hook.row for hook in hooks.made]

    def _hook_phoenix(self, alarms: Alarms) -> None:
        if self._start.season >= 2027:
            cause = "frcsim can't yet run 2027's Phoenix 6 for Java in lockstep."
            cure = "Pass --link halsim-ws, as docs/java-and-cpp.md shows."
            _refuse_phoenix("wpilib.unsupported", cause, cure)
        elif importlib.util.find_spec("phoenix6") is None:
            cause = "A CTRE device needs CTRE's Python package, which isn't installed."
            cure = f"Install it with: {shell.pip_install('phoenix6==26.*')}"
            _refuse_phoenix("python.missing-package", cause, cure)
        elif classes.has(PHOENIX_DEVICE):
            from frcsim_bridge.java import phoenix6  # It takes most of a second.

            swerve = phoenix6.install(self._odometry, self._first_path, alarms)
            if self._inspector is not None:
                self._inspector.swerve = swerve

    def _list_files(self, listing: Path) -> None:
        """The project's own source is in a campaign's plan already, so these are its libraries."""
        with listing.open("a", encoding="utf-8") as file:
            for entry in map(Path, (self._start.command[0], *self._start.class_path)):
                if not entry.is_relative_to(self._start.project):
                    for path in entry.rglob("*.class") if entry.is_dir() else [entry]:
                        print(json.dumps(["read", str(path)]), file=file)

    def start(self) -> None:
        """The agent asks for this just before the robot's own main method."""
        self._season.stop_clock()
        clock = wpilib("SimulatorJNI")
        turns.on_step = lambda time: jvm.do(clock.stepTimingAsync(time * self._season.ticks))
        self._events["networktables_port"] = self._tables.serve(self._start.any_port)
        self._devices.start()
        self._write(self._latest)
        deadline = time.monotonic() + SERVER_SECONDS
        while self._tables.is_starting() and time.monotonic() < deadline:
            time.sleep(0.002)
        self.has_started = True

    def _note_making(self) -> None:
        self._has_made = True
        if self._inspector is not None:
            self._inspector.note_origins()

    def _write(self, readings: wire.Readings) -> None:
        self._latest = readings
        registry.show(readings)
        self._station.write(readings)
        if "await_loops" in readings.events:
            self._progress.await_loops(readings.events["await_loops"])
        self._tables.publish(readings.values, readings.time)
        self._tables.watch(readings.events.get("watch", ()))
        self._first_path.hear(readings)

    def _report(self, wake_time: int) -> RobotEvents:
        """The events for the frame that the code has just run."""
        asked, events = self._latest.events, self._events | self._station.events | registry.events()
        self._events, self._station.events = {}, {}
        if (is_busy := self._progress.is_busy(wake_time)) != self._was_busy:
            events["busy"] = self._was_busy = is_busy
        if self._has_made:
            events["devices"], self._has_made = sorted(registry.made()), False
        events |= self._odometry.report(self._latest.mode, "report_odometry" in asked)
        events |= self._first_path.report()
        if len(team_simulation.silenced) > self._silenced:
            events["silenced"] = dict(team_simulation.silenced)
            self._silenced = len(events["silenced"])
        events |= list_tables(self._tables, asked, self._tables.read_as)
        if self._inspector is not None:
            events |= self._inspector.report(asked.get("inspect"))
        if self._rehearser is not None:
            events |= self._rehearser.report(asked.get("rehearse", {}))
        warnings = [*registry.warnings.values(), *turns.warnings, *self._progress.warnings()]
        events.pop("warnings", None)
        if warnings != self._warnings:
            events["warnings"] = self._warnings = warnings
        return events

    def _update_question(self) -> None:
        is_enabled = self._latest.mode != wire.Mode.DISABLED
        if self._has_made or is_enabled != self._was_enabled or "watch" in self._latest.events:
            self._was_enabled = is_enabled
            check = wpilib("MotorSafety").checkMotors() if is_enabled else None
            turns.ask_each_frame([check, self._devices.question(), self._tables.question()])

    def exchange(self, wake_time: int) -> int:
        """Send the outputs, show the code the next readings, and return their time."""
        self._update_question()
        _, outputs, watched = turns.answer()
        self._devices.take(outputs)
        numbers, values = registry.commands(), self._tables.changes(watched)
        commands = wire.Commands(turns.now, wake_time, numbers, self._report(wake_time), values)
        answer = self._client.request(wire.pack_commands(commands))
        if answer[:1] == wire.END and jvm.get(log := wpilib("DataLogManager")["m_log"]):
            jvm.get(log.flush())
            time.sleep(FLUSH_SECONDS)
        self._write(wire.unpack_readings(checked(answer)))
        return self._latest.time


def run(start: Start) -> NoReturn:
    classes.index([Path(entry) for entry in start.class_path])
    if not classes.has("RobotBase"):
        cause = "WPILib isn't among its libraries. Give the folder of a robot's project."
        exits.leave(exits.BAD_INPUT, f"error: [project.no-robot] {start.project}: {cause}")
    stacks.install(Path(start.project))
    program = Program(start)
    jvm.questions = {"hooks": program.make_hooks, "start": program.start}
    try:
        while not (program.has_started and jvm.service):
            jvm.serve(0.2)
        turns.run(program.exchange)
    except JavaError as error:
        stack = str(error).rstrip()
        if re.match(r"java\.lang\.(NoSuch|ClassNotFound)\w+: ", stack):
            _fail_as_unsupported(stack.splitlines()[0])
        exits.leave(exits.ROBOT_FAILED, stack)  # frcsim called the team's code, and that threw.
