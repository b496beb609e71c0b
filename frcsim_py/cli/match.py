"""Playing a session in the terminal: progress while it runs, and a summary at the end."""

import json
import math
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from frcsim_bridge.wire import Mode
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
        console = Console(stderr=True)
        self.bar = Progress(
            BarColumn(20),
            TextColumn("{task.description}", markup=False),
            console=console,
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
            disable=not console.is_terminal,
        )
        self.task = self.bar.add_task("", total=seconds)
        self.period = 0.1 if console.is_terminal else 5.0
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
        if session.game.scorers:
            text += "".join(
                f"  {side} {session.game.rules.total(side)}" for side in session.game.tallies
            )
        self.bar.update(self.task, completed=session.time, description=text)
        if self.bar.disable:
            note(text)


def _place(pose: dict[str, float]) -> str:
    return f"x {pose['x']:z.3f} m, y {pose['y']:z.3f} m, heading {math.degrees(pose['yaw']):z.1f}°"


def print_summary(summary: dict[str, Any]) -> None:
    pose, battery = summary["pose"], summary["battery"]
    seconds, wall_time = summary["time"], summary["wall_time"]
    speed = seconds / max(wall_time, 1e-9)
    rows = {
        "Simulated": f"{seconds:.2f} s in {wall_time:.2f} s ({speed:.1f}× real time)",
        "Pose": _place(pose),
        "Battery": f"{battery['voltage']:.2f} V, lowest {battery['lowest_voltage']:.2f} V",
    }
    if summary["origin"] == "center":
        rows["Origin"] = "the field's centre, with +x towards blue"
    if odometry := summary["odometry"]:
        rows["Odometry"] = _place(odometry)
    if max(abs(pose["roll"]), abs(pose["pitch"])) > math.radians(5):
        rows["Tilt"] = (
            f"roll {math.degrees(pose['roll']):.0f}°, pitch {math.degrees(pose['pitch']):.0f}°"
        )
    if summary["pieces"]["count"]:
        if any(summary["hopper"].values()) or not summary["grippers"]:
            rows["Pieces"] = ", ".join(f"{n} {what}" for what, n in summary["hopper"].items())
        if summary["grippers"]:
            results = [each["goal"] or each["result"] for each in summary["placements"]]
            rows["Placed"] = ", ".join(f"{n} {what}" for what, n in Counter(results).items())
            rows["Placed"] = rows["Placed"] or "nothing"
        rows["Score"] = ", ".join(
            f"{side} {score['total']}" for side, score in summary["score"].items()
        )
    for side, score in summary["score"].items():
        for number, call in enumerate(score["fouls"], 1):
            what = f"{call['rule']} {call['name']}".strip()
            text = f"{call['robot']} at {call['time']:.1f} s: {what}, {call['points']} points"
            rows[f"{side.title()} foul {number}"] = text
    for other in summary["others"]:
        rows[other["name"].title()] = f"x {other['pose']['x']:.3f} m, y {other['pose']['y']:.3f} m"
    lines = list(rows.items())
    for name, state in summary["mechanisms"].items():
        lines.append(
            (name, f"position {state['position']:z.3f}, velocity {state['velocity']:z.3f}")
        )
    for label, text in (*lines, ("State hash", summary["state_hash"])):
        say(f"{label:<11} {text}")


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

    def _play_periods(self, session: Session, schedule: list[tuple[Mode, float]]) -> None:
        station = session.players[0].station
        joysticks = station.from_codes_numbers(self.joysticks, "--button")
        for mode, seconds in schedule:
            if mode == Mode.TELEOP:
                station.hold(joysticks)
            session.play(mode, seconds)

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
            self._play_periods(session, schedule)
        summary = summarize(session)
        for warning in summary["warnings"]:
            if warning not in early_warnings:
                note(f"warning: {warning}")
        for line in player.program.notes():
            note(line)
        if self.as_json:
            say(json.dumps(summary))
        else:
            print_summary(summary)
        return summary
