"""One driver's robot: whether it is enabled, their sticks, and their reports."""

import dataclasses
import math
import time
from collections import deque
from pathlib import Path
from typing import Any

from frcsim_bridge.wire import Mode
from frcsim_py.session import real_station
from frcsim_py.session.driver_station import PORTS, Joystick
from frcsim_py.session.entrants import Entrant
from frcsim_py.session.player import Player
from frcsim_py.view.server import Page
from frcsim_py.workflows.practice.choosers import Choosers

STALE = 0.4  # s of silence after which the robot is disabled
MOST_NOT_KEPT = 10  # reports


class Seat:
    """It outlasts the sessions: each reset gives it a new player."""

    player: Player

    def __init__(self, entrant: Entrant, number: int) -> None:
        self.entrant, self.number = entrant, number  # that of its driver station, from 1
        self.project = Path(entrant.program).resolve().name
        self.name = self.default_name = ""  # the driver's, as typed and for when none is
        self.real: real_station.RealStation | None = None  # if set, it replaces the page's controls
        self.choosers, self.has_defender = Choosers(), False
        self.mode, self.enabled, self.stopped = Mode.TELEOP, False, False
        self.notice = ""  # why the last request did nothing, or why the robot was disabled
        self.sits_out = False  # the driver disabled the robot, so a match doesn't enable it
        self.report: dict[str, Any] | None = None  # the last match's, until the driver goes on
        self.not_kept: deque[dict[str, Any]] = deque(maxlen=MOST_NOT_KEPT)
        self.requests = 0  # sent to the page, so that it hears back even when one changes nothing
        self.is_live = False
        self._page: Page | None = None
        self._held: dict[int, Joystick] = {}

    @property
    def driver(self) -> str:
        return self.name or self.default_name

    @property
    def _is_in_autonomous(self) -> bool:
        return self.enabled and self.player.station.mode == Mode.AUTONOMOUS

    def take(self, player: Player) -> None:
        """Call it before the player boots."""
        self.player, self._held, self.notice = player, {}, ""
        self.choosers.attach(player)
        if self.stopped:
            player.station.events["emergency_stop"] = True
        player.station.place(self.entrant.alliance, self.number)

    def change_station(self, alliance: str, number: int) -> None:
        if alliance != self.entrant.alliance:
            self.entrant = dataclasses.replace(self.entrant, alliance=alliance, start=None)
        self.number = number

    def choose(self, table: str, option: str) -> None:
        """The routine that is running stays the one that is shown."""
        if not self._is_in_autonomous:
            self.choosers.choose(table, option)

    def mode_for(self, wanted: Mode) -> Mode:
        """Autonomous waits until the code has the routine that was chosen."""
        is_early = wanted == Mode.AUTONOMOUS and self.choosers.is_waiting
        is_early &= not self._is_in_autonomous
        return wanted if self.enabled and not is_early else Mode.DISABLED

    def give_report(self, report: dict[str, Any]) -> None:
        self.report = report
        if report["problem"]:
            self.not_kept.append(report)

    def enable(self) -> None:
        if self.real is None and self.is_live and not self.stopped:
            self.enabled, self.notice = True, ""

    def stop(self) -> None:
        if not self.stopped:
            self.player.station.events["emergency_stop"] = True
        self.enabled, self.stopped = False, True

    @property
    def rumble(self) -> list[list[float]]:
        """Left and right, for each port. A disabled robot has none."""
        return (self.enabled and self.player.program.rumble) or [[0.0, 0.0]] * PORTS

    def _follow_real(self, real: real_station.RealStation) -> tuple[float, dict[int, Joystick]]:
        battery = self.player.robot.battery
        real.poll(battery.voltage, battery.browned_out, self.rumble)
        if time.monotonic() - real.heard < STALE:
            if real.latest.control & real_station.STOPPED:
                self.stop()
            self.enabled = bool(real.latest.control & real_station.ENABLED) and not self.stopped
            self.mode, self.notice = real.latest.mode, ""
        if real.game_message is not None:
            self.player.station.events["game_message"], real.game_message = real.game_message, None
        return real.heard, real.latest.joysticks

    def listen(self, page: Page | None) -> None:
        """Take the latest sticks, or disable the robot if whoever drove it has gone quiet."""
        is_same, self._page = page is self._page, page
        if self.real is not None:
            heard, joysticks = self._follow_real(self.real)
        else:
            heard, joysticks = (page.heard, page.joysticks) if page and is_same else (-math.inf, {})
        self.is_live = time.monotonic() - heard < STALE
        if not self.is_live and self.enabled:
            self.enabled, self.notice = False, "Disabled, because the controls went quiet."
        # The real Driver Station, too, sends no new sticks in autonomous.
        is_driving = self.is_live and self.player.station.mode != Mode.AUTONOMOUS
        if (held := joysticks if is_driving else {}) != self._held:
            self.player.station.hold(held)
            self._held = held

    def describe(self) -> dict[str, Any]:
        return {
            "project": self.project,
            "alliance": self.entrant.alliance,
            "station": self.number,
            "mode": self.mode.name.lower(),
            "enabled": self.enabled,
            "stopped": self.stopped,
            "notice": self.notice,
            "real_station": None if self.real is None else self.is_live,
            "rumble": self.rumble,
            "layouts": self.player.station.season.STICK_LAYOUTS,
            "first_button": self.player.station.season.FIRST_BUTTON,
            "test_mode": self.player.station.season.TEST_MODE,
            "choosers": self.choosers.describe(),
            "may_choose": not self._is_in_autonomous,
            "defender": self.has_defender,
            "default_name": self.default_name,
            "report": self.report,
            "requests": self.requests,
        }
