"""The practice loop: hear the drivers, step one frame, draw it. A reset begins a new session."""

import dataclasses
import gc
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from frcsim_bridge.wire import STATIONS, Mode
from frcsim_py.errors import FrcsimError, InputError
from frcsim_py.links.pacing import Pacer
from frcsim_py.programs.process import Printer
from frcsim_py.session import real_station, telemetry, track
from frcsim_py.session.chooser import list_choosers
from frcsim_py.session.inputs import MoveRobot
from frcsim_py.session.session import Session
from frcsim_py.session.summary import follows_wall_clock, warnings_of
from frcsim_py.view import messages
from frcsim_py.view.server import Server
from frcsim_py.view.watching import show_session
from frcsim_py.workflows.editing.editor import Editor
from frcsim_py.workflows.practice.console import Console
from frcsim_py.workflows.practice.history import History
from frcsim_py.workflows.practice.lineup import Lineup
from frcsim_py.workflows.practice.seat import Seat
from frcsim_py.workflows.practice.timed_match import TimedMatch

FRAME = 0.02  # s
CONSOLE_FRAMES = 10  # between updates of the console
CHECK_FRAMES = 50  # between looks for new warnings and choosers
CODE_FAILED = "The robot's code failed. The console says why."
FULL = "An alliance has at most three robots."


class Practice:
    session: Session

    def __init__(self, lineup: Lineup, server: Server, history: History, echo: Printer) -> None:
        self.lineup, self.seats, self.server, self.history = lineup, lineup.seats, server, history
        self.console = Console(echo)
        self.phase, self.failure = "starting", ""  # or "running", or "failed"
        self.match: TimedMatch | None = None
        self.match_is_due = False  # it begins in the next session, once a driver is there
        self.must_relaunch = False
        self.in_place = False  # whether the next session has the robots where they are
        self.may_save = True  # the models, from their page
        self.model_was_saved = False  # the server's thread sets it

    def run(self, on_ready: Callable[[], None]) -> NoReturn:
        """A fault in the first start is raised. After that, faults show in the page."""
        with self.lineup.launch(self.console) as self.session:
            on_saved = self._note_saving if self.may_save else None
            for number, seat in enumerate(self.seats):
                path = Path(seat.player.model_file)
                self.server.editors[number] = Editor(path, number, on_saved)
            self._boot()
            on_ready()
            self._survive(self._play)
        while True:
            self._survive(self._start_again)

    def _note_saving(self) -> None:
        self.model_was_saved = True

    def _start_again(self) -> None:
        self.phase, self.must_relaunch = "starting", False
        self.model_was_saved = False
        self._tell()
        with self.lineup.relaunch(self.console, self.in_place) as self.session:
            gc.collect()  # the last world's arrays are in cycles, and now a pause costs nothing
            self._boot()
            self._play()

    def _survive(self, job: Callable[[], None]) -> None:
        try:
            job()
        except FrcsimError as error:
            self.console(f"error: {error}")
            is_printed = error.code == "robot.failed"
            self.phase, self.failure = "failed", CODE_FAILED if is_printed else str(error)
            self.match_is_due = False
            while not self.must_relaunch:
                self._tell()
                time.sleep(5 * FRAME)
                self._hear_pages()

    def _boot(self) -> None:
        session = self.session
        session.game.periods = []  # until a match begins
        show_session(self.server, session)
        session.observers.append(telemetry.Publisher(session))
        self.console.set_warnings([])
        for player in session.players:  # a driver can carry on from anywhere
            player.program.refuses_start = False
        session.boot()
        session.wait_disabled()
        for seat in self.seats:
            list_choosers(session, seat.player)
            if seat.real is not None:
                seat.real.forget()
        self._tell_history()
        self._hear_pages()
        self.phase, self.failure = "running", ""

    def _play(self) -> None:
        session, pacer, frame = self.session, Pacer(), 0
        try:
            while not self.must_relaunch or (self.match is not None and self.match.is_time_up):
                if frame % CHECK_FRAMES == 0:
                    self.console.set_warnings(warnings_of(session))
                    for seat in self.seats:
                        seat.choosers.ask_for_options()
                for number, seat in enumerate(self.seats):
                    seat.listen(self.server.drivers.get(number))
                    seat.choosers.update(session.time)
                self._hear_pages()
                self._follow_real_station(self.seats[0])
                self._begin_match()
                self._set_modes()
                track.ask_for_ghosts(session)
                session.advance(FRAME)
                self.server.draw(track.snapshot(session))
                self._tell(with_console=frame % CONSOLE_FRAMES == 0)
                frame += 1
                if not follows_wall_clock(session):
                    pacer.wait(session.time)
        finally:
            self._end_match()
            for seat in self.seats:
                seat.enabled = False
        self.console.set_warnings(warnings_of(session))

    def _hear_pages(self) -> None:
        while self.server.inbox:
            number, message = self.server.inbox.popleft()
            seat = self.seats[number]
            seat.requests += 1
            self._obey(seat, message)
        # A saved model waits for a moment when a restart interrupts nobody, and lifts no stop.
        is_busy = any(seat.enabled or seat.stopped for seat in self.seats)
        if self.model_was_saved and not (is_busy or self.match or self.match_is_due):
            self.must_relaunch = True

    def _obey(self, seat: Seat, message: messages.Message) -> None:
        """With no code running, requests to enable or move a robot are dropped."""
        is_running = self.phase == "running" and not self.must_relaunch
        if not isinstance(message, messages.Driver):
            seat.notice = ""
        match message:
            case messages.Enable() if is_running:
                seat.mode, seat.sits_out, seat.report = Mode[message.mode.upper()], False, None
                seat.enable()
            case messages.Press(type="disable" | "stop"):
                self._disable(seat, is_emergency=message.type == "stop")
            case messages.Press(type="match" | "reset"):
                self._reset()
                self.match_is_due = message.type == "match"
            case messages.Press(type="restart"):
                self._restart()
            case messages.Press(type="defender"):
                self._toggle_defender(seat)
            case messages.Fill():
                self.lineup.fill = message.skill
                self._reset()
            case messages.Station():
                self._change_station(seat, message.alliance, message.number)
            case messages.Choose():
                seat.choose(message.table, message.option)
            case messages.Place() if is_running and not seat.enabled and self.match is None:
                self._place(seat, (message.x, message.y, message.yaw))
            case messages.Driver():
                seat.name = message.name.strip()
                self._tell_history()

    def _disable(self, seat: Seat, is_emergency: bool) -> None:
        """A match that is about to begin is called off once no driver wants it."""
        seat.enabled, seat.sits_out = False, True
        if is_emergency:
            seat.stop()
        self.match_is_due &= any(
            not each.sits_out and number in self.server.drivers
            for number, each in enumerate(self.seats)
        )

    def _restart(self) -> None:
        """Stops are lifted now, so that one pressed while the code boots holds."""
        self.must_relaunch, self.match_is_due = True, False
        for seat in self.seats:
            seat.enabled = seat.stopped = seat.sits_out = False

    def _reset(self) -> None:
        self._restart()
        self.in_place = False

    def _toggle_defender(self, seat: Seat) -> None:
        seat.has_defender = not seat.has_defender
        if self.lineup.is_legal():
            self._reset()
        else:
            seat.has_defender, seat.notice = False, FULL

    def _change_station(self, seat: Seat, alliance: str, number: int) -> None:
        before = seat.entrant, seat.number
        seat.change_station(alliance, number)
        if not self.lineup.is_legal():
            (seat.entrant, seat.number), seat.notice = before, FULL
        elif alliance != before[0].alliance:
            self._reset()
        elif alliance == seat.player.station.alliance:  # or else the reset is still to come
            seat.player.station.place(alliance, number)

    def _place(self, seat: Seat, pose: tuple[float, float, float]) -> None:
        try:
            self.session.apply(MoveRobot(self.seats.index(seat), *pose))
            seat.entrant = dataclasses.replace(seat.entrant, start=self.session.origin.planar(pose))
        except InputError as error:
            seat.notice = f"The robot doesn't fit there. {error.cause}"

    def _follow_real_station(self, seat: Seat) -> None:
        if seat.real is None or not seat.is_live:
            return
        heard = seat.real.latest
        self._change_station(seat, *STATIONS[heard.station])
        if heard.request & real_station.RESTART:
            self._restart()
        timed = heard.match_time >= 0
        self.session.period_end = (
            self.session.clock + round(heard.match_time * 1e6) if timed else None
        )

    def _begin_match(self) -> None:
        self.match_is_due &= bool(self.session.game.schedule())
        has_driver = any(seat.is_live and not seat.sits_out for seat in self.seats)
        if self.match_is_due and has_driver and not self.must_relaunch:
            self.match, self.match_is_due = TimedMatch(self.session, self.seats), False
            for seat in self.seats:
                seat.report = None

    def _set_modes(self) -> None:
        """Outside a match, the field follows the first robot that is enabled."""
        scheduled = None if self.match is None else self.match.mode()
        if scheduled is None:
            self._end_match()
        for seat in self.seats:
            if self.match is not None and not seat.sits_out and not self.must_relaunch:
                seat.enable()  # as on a real field, a robot joins in whenever its driver is heard
        modes = [
            seat.mode_for(seat.mode if scheduled is None else scheduled) for seat in self.seats
        ]
        first = next(filter(None, modes), Mode.DISABLED)
        self.in_place |= bool(first) and not self.must_relaunch
        self.session.set_mode(first if scheduled is None else scheduled)
        for seat, mode in zip(self.seats, modes, strict=True):
            seat.player.station.mode = mode

    def _end_match(self) -> None:
        """However a match ends, each driver gets its report. Only a whole one is kept."""
        match, self.match = self.match, None
        if match is None or match.countdown:
            return
        self.session.game.periods = []
        for seat in self.seats:
            problem = ""
            if not match.is_time_up:
                problem = "It ended early."
            elif seat not in match.took_part:
                problem = "This robot was never enabled in it."
            report = self.history.add(seat.project, match.driver(seat), match.report(seat), problem)
            seat.enabled = False
            seat.give_report(report)
            if report["problem"] and not problem:
                self.console(f"warning: The match was not kept. {report['problem']}")
        self._tell_history()

    def _tell_history(self) -> None:
        matches = [self.history.matches(seat.project, seat.driver) for seat in self.seats]
        not_kept = [list(seat.not_kept) for seat in self.seats]
        self.server.tell("history", {"seats": matches, "not_kept": not_kept})

    def _tell(self, with_console: bool = True) -> None:
        public = {  # all that a watcher's scoreboard needs; a failure's text may quote the code
            "phase": self.phase,
            "in_match": self.match is not None,
            "countdown": self.match and self.match.countdown,
            "has_report": any(seat.report for seat in self.seats),
        }
        state = public | {
            "failure": self.failure,
            "match_is_due": self.match_is_due,
            "fill": self.lineup.fill,
            "seats": [seat.describe() for seat in self.seats],
        }
        self.server.tell("practice", state, public)
        if with_console:
            lines, warnings = list(self.console.lines), self.console.warnings
            self.server.tell("console", {"lines": lines, "warnings": warnings})
