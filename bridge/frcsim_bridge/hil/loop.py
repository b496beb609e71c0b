"""Hooks into the robot's loop: readings before the code runs, commands after, and the timing."""

import functools
import threading
from collections.abc import Callable
from typing import Any

from frcsim_bridge import patching
from frcsim_bridge.adapters.base import registry
from frcsim_bridge.adapters.wpilib.station import Station
from frcsim_bridge.hil.exchange import Exchange
from frcsim_bridge.hil.opmode_loop import OpModeRunner
from frcsim_bridge.seasons import controller, name_in, optional, season, view, wpilib
from frcsim_bridge.wire import Mode

# NetworkTables sends at most every 5 ms. So if one of the code's callbacks is due sooner than that,
# its frame does for both, unless the last frame is about a usual loop old. In µs.
SHORTEST_GAP, LONGEST_GAP = 5000, 18_000


class Loop:
    def __init__(self, exchange: Exchange, station: Station) -> None:
        self.exchange, self.station = exchange, station
        self.period = 20_000  # µs, as are all the times here
        self.began: int | None = None  # while the code runs
        self.thread: int | None = None  # the robot's
        self._main_began: int | None = None
        self._busy = self._sent = 0
        self._timing = (0, 0)  # the interval and busy time of the last main loop, until it is sent
        patching.after(wpilib.RobotBase, "__init__", self._hook_python_loop)
        for kind in (wpilib.TimedRobot, wpilib.TimesliceRobot):
            patching.after(kind, "__init__", self._hook_timed_loop)
        if opmode_robot := optional(wpilib, "OpModeRobotBase"):
            patching.after(opmode_robot, "__init__", self._hook_opmode_loop)

    def begin(self, is_main: bool) -> None:
        self.began, registry.booting = controller.now(), False
        if is_main:
            if self._main_began is not None:
                self._timing = (self.began - self._main_began, self._busy)
            self._main_began, self._busy = self.began, 0
        self.exchange.read()

    def end(self, wake_time: int, next_is_main: bool = True) -> None:
        time = controller.now()
        if next_is_main or wake_time - time >= SHORTEST_GAP or time - self._sent >= LONGEST_GAP:
            self.exchange.write(wake_time, self.period, *self._timing)
            self._sent, self._timing = time, (0, 0)
        self._busy += controller.now() - (self.began or time)
        self.began = None

    def _hook_timed_loop(self, robot: wpilib.TimedRobot, *_: Any, **__: Any) -> None:
        self.thread = threading.get_ident()
        TimedHooks(self, robot)
        self.exchange.wait_for_simulator()

    def _hook_opmode_loop(self, robot: Any, period: float = 0.02) -> None:
        self.thread = threading.get_ident()
        OpModeHooks(self, robot, period)
        self.exchange.wait_for_simulator()

    def _hook_python_loop(self, robot: wpilib.RobotBase, *_: Any, **__: Any) -> None:
        """MagicBot's loop is in Python, and sleeps on the HAL's alarms."""
        self.thread = threading.get_ident()
        alarms: dict[int, int] = {}

        def note_alarm(handle: int, time: int, *_: Any, **__: Any) -> None:
            alarms[handle] = time // season.TICKS_PER_MICROSECOND

        def sleep(original: Callable[..., Any], handle: int, *rest: Any, **keywords: Any) -> Any:
            if threading.get_ident() != self.thread or handle not in alarms:
                return original(handle, *rest, **keywords)
            self.period = round(getattr(robot, "control_loop_wait_time", self.period / 1e6) * 1e6)
            self.end(alarms[handle])
            try:
                return original(handle, *rest, **keywords)
            finally:
                self.begin(is_main=True)

        patching.after(*controller.SET_ALARM, note_alarm)
        patching.instead(*controller.WAIT_FOR_ALARM, sleep)
        self.exchange.wait_for_simulator()


class LoopHooks:
    """WPILib's compiled loop keeps the time, and calls a mode's methods by the Driver Station.

    We take those calls on the robot's object, and make the ones for `Station.mode` instead.
    """

    def __init__(self, loop: Loop, robot: Any, base: type, period: float) -> None:
        """`base` is WPILib's class, and `period` is in seconds."""
        self.loop, self.robot, self.base, self.start = loop, robot, base, controller.now()
        loop.period = round(period * 1e6)
        # When each callback is next due, and its period. The main loop is the first.
        self.schedule = [[self.start + loop.period, loop.period]]
        self.in_mode_code = False
        patching.instead(robot, "addPeriodic", self._add_periodic)

    def _loop_start(self) -> int:
        return int(view(self.robot).getLoopStartTime()) // season.TICKS_PER_MICROSECOND

    def _call(self, name: str) -> None:
        """WPILib's own versions only ask to be overridden, and would call us back."""
        name = name_in(self.base, name)
        if (method := getattr(type(self.robot), name)) is not getattr(self.base, name):
            method(self.robot)

    def _take_over(self, name: str, action: Callable[[], None] | None) -> None:
        def call() -> None:
            looping = self._loop_start() and threading.get_ident() == self.loop.thread
            if self.in_mode_code or not looping:  # the team's code made this call
                self._call(name)
            elif action is not None:
                self._as_team(action)

        patching.replace(self.robot, name, call)

    def _as_team(self, action: Callable[[], None]) -> None:
        self.in_mode_code = True
        try:
            action()
        finally:
            self.in_mode_code = False

    def _finish(self) -> None:
        self._call("robotPeriodic")
        self._end()

    def _begin(self, index: int) -> None:
        """WPILib skips the periods that were missed. Our `start` is a moment after its own."""
        due, period = self.schedule[index]
        late = self._loop_start() + period // 8 - due
        self.schedule[index][0] = due + period * (1 + late // period)
        self.loop.begin(is_main=index == 0)

    def _end(self) -> None:
        first = min(self.schedule)
        self.loop.end(first[0], next_is_main=first is self.schedule[0])

    def _add_periodic(
        self, original: Any, callback: Callable[[], None], period: float, offset: float = 0.0
    ) -> None:
        """An OpModeRobot takes no offset."""
        every, first = max(round(period * 1e6), 1), self.start + round(offset * 1e6)
        self.schedule.append(
            [first + every * (1 + (controller.now() - self.start) // every), every]
        )
        run = functools.partial(self._run_added, len(self.schedule) - 1, callback)
        original(run, period, *[offset] * bool(offset))

    def _run_added(self, index: int, callback: Callable[[], None]) -> None:
        self._begin(index)
        self._as_team(callback)
        self._end()


class TimedHooks(LoopHooks):
    def __init__(self, loop: Loop, robot: wpilib.TimedRobot) -> None:
        super().__init__(loop, robot, wpilib.TimedRobot, view(robot).getPeriod())
        self.mode: Mode | None = None
        for mode in Mode:
            for stage, action in (("Init", None), ("Exit", None), ("Periodic", self._run_mode)):
                self._take_over(f"{mode.name.lower()}{stage}", action)
        self._take_over("robotPeriodic", self._finish)

    def _run_mode(self) -> None:
        self._begin(0)
        before, self.mode = self.mode, self.loop.station.mode
        if before != self.mode:
            if before is not None:
                self._call(f"{before.name.lower()}Exit")
            self._call(f"{self.mode.name.lower()}Init")
        self._call(f"{self.mode.name.lower()}Periodic")


class OpModeHooks(LoopHooks):
    def __init__(self, loop: Loop, robot: Any, period: float) -> None:
        super().__init__(loop, robot, optional(wpilib, "OpModeRobotBase"), period)
        self.runner = OpModeRunner(loop.station, self._call)
        self.runner.take_over(robot)
        for name in ("disabledInit", "disabledPeriodic", "disabledExit", "nonePeriodic"):
            self._take_over(name, None)
        self._take_over("robotPeriodic", self._run)

    def _run(self) -> None:
        self._begin(0)
        self.runner.run()
        self._finish()
