"""Playing a session in the terminal: progress while it runs, and a summary at the end."""

import json
import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.progress import BarColumn

from frcsim_bridge.wire import Mode
from frcsim_py.cli.interrupts import deferring_ctrl_c
from frcsim_py.cli.progress import description, new_bar
from frcsim_py.cli.summary import print_summary
from frcsim_py.cli.terminal import note, say
from frcsim_py.errors import InputError
from frcsim_py.field.game import Game
from frcsim_py.links.pacing import Pacer
from frcsim_py.session import telemetry
from frcsim_py.session.affinity import arrange_cores
from frcsim_py.session.chooser import choose_auto
from frcsim_py.session.driver_station import Joystick
from frcsim_py.session.inputs import ROBOT_MODES
from frcsim_py.session.run_files import RunFiles
from frcsim_py.session.session import Session
from frcsim_py.session.summary import follows_wall_clock, summarize, warnings_of


class ProgressLine:
    """A bar in a terminal; elsewhere a line every five seconds."""

    def __init__(self, session: Session, seconds: float) -> None:
        self.bar = new_bar(BarColumn(20), description())
        self.task = self.bar.add_task("", total=seconds)
        self.period = 5.0 if self.bar.disable else 0.1
        self.due = time.perf_counter() + self.period
        session.resources.enter_context(self.bar)

    def __call__(self, session: Session) -> None:
        if (now := time.perf_counter()) < self.due:
            return
        self.due = now + self.period
        player = session.players[0]
        x, y, yaw = session.origin.planar(player.robot.planar_pose())
        text = (
            f"{player.station.mode.name.lower()} {session.time:5.1f} s  x {x:5.2f}  y {y:5.2f}  "
            f"{math.degrees(yaw):4.0f}°  {player.robot.battery.voltage:4.1f} V"
        )
        if session.game.goals:
            text += "".join(
                f"  {side} {session.game.rules.total(side)}" for side in session.game.tallies
            )
        self.bar.update(self.task, completed=session.time, description=text)
        if self.bar.disable:
            note(text)


@dataclass(frozen=True)
class Match:
    periods: tuple[float, float] | None  # autonomous and teleop; None for the field's whole match
    joysticks: dict[int, Joystick]
    speed: float
    log: Path | None
    as_json: bool
    auto_name: str | None = None
    view: bool = False
    record: Path | None = None

    def _schedule(self, game: Game) -> list[tuple[Mode, float]]:
        if self.periods is not None:
            return list(zip((Mode.AUTONOMOUS, Mode.TELEOP), self.periods, strict=True))
        if not game.schedule():
            cure = "Give --auto and --teleop."
            raise InputError("flag.invalid", "--match", "This field has no match timing.", cure)
        return [(ROBOT_MODES[mode], seconds) for mode, seconds in game.schedule()]

    def _boot(self, session: Session) -> None:
        session.boot()

    def _play_periods(self, session: Session, schedule: list[tuple[Mode, float]]) -> bool:
        """Returns whether Ctrl-C cut them short."""
        station = session.players[0].station
        joysticks = station.from_codes_numbers(self.joysticks, "--button")
        with deferring_ctrl_c() as is_stopped:
            for mode, seconds in schedule:
                if mode == Mode.TELEOP:
                    station.hold(joysticks)
                session.play(mode, seconds, is_stopped)
                if is_stopped():
                    break
        return is_stopped()

    def play(self, session: Session) -> dict[str, Any]:
        player = session.players[0]
        with session, RunFiles(session, self.log, self.record) as run_files:
            schedule = self._schedule(session.game)
            publisher = telemetry.Publisher(session)
            (session.observers if publisher.is_read else session.late_observers).append(publisher)
            self._boot(session)
            # This refuses a wrong button before an older recording or log is replaced.
            player.station.from_codes_numbers(self.joysticks, "--button")
            if port := player.reports.get("networktables_port"):
                note(f"NetworkTables is at 127.0.0.1:{port}; the true state is under /frcsim.")
            if self.auto_name is not None:
                choose_auto(session, player, self.auto_name)
            early_warnings = warnings_of(session)
            for warning in early_warnings:
                note(f"warning: {warning}")
            if self.view:
                from frcsim_py.view.watching import watch

                watch(session, note)
            run_files.start()
            length = sum(seconds for _, seconds in schedule)
            session.late_observers.append(ProgressLine(session, length))
            if math.isfinite(self.speed) and not follows_wall_clock(session):
                pacer = Pacer(speed=self.speed)
                session.observers.append(lambda _: pacer.wait(session.clock / 1e6))
            elif not follows_wall_clock(session):
                arrange_cores(session)
            is_cut_short = self._play_periods(session, schedule)
        summary = summarize(session)
        if is_cut_short:
            summary["warnings"].append(
                f"[run.stopped] It was stopped after {session.time:.2f} s, so this is the result "
                "so far. Let it run to its end for the whole result."
            )
        for warning in summary["warnings"]:
            if warning not in early_warnings:
                note(f"warning: {warning}")
        for line in player.program.notes():
            note(line)
        if self.as_json:
            say(json.dumps(summary))
        else:
            print_summary(summary)
        if is_cut_short:
            raise KeyboardInterrupt
        return summary
