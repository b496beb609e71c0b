"""A match on the frame loop, in which every change to the world is an input that is recorded."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Any, ClassVar, Self

from frcsim_bridge.events import RobotEvents, parse_events
from frcsim_bridge.wire import LONGEST_FRAME, Mode
from frcsim_py.field.game import Game
from frcsim_py.field.origin import Origin
from frcsim_py.session.loop import FrameLoop
from frcsim_py.session.player import Player
from frcsim_py.session.preparation import prepare, routine_values
from frcsim_py.session.settings import Settings

GAME_MODES = {Mode.AUTONOMOUS: "auto", Mode.TELEOP: "teleop"}
Observer = Callable[["Session"], object]


class Input:
    """A change to a session's world from outside. `Session.apply` takes one, and it is recorded.

    A replay builds the same world and applies the same inputs, so anything that changes the world
    in another way breaks it. An input's class's name is its name in a recording, and its fields
    are JSON. A `robot` is an index into the players. One that refuses to act has changed nothing.
    """

    kinds: ClassVar[dict[str, type["Input"]]] = {}

    def __init_subclass__(cls) -> None:
        Input.kinds[cls.__name__] = cls

    @classmethod
    def from_json(cls, *fields: Any) -> "Input":
        return cls(*fields)

    def act(self, session: "Session") -> None:
        raise NotImplementedError


@dataclass
class Step(Input):
    """Time passes, for at most one frame."""

    count: int

    def act(self, session: "Session") -> None:
        self.move_world(session)
        session.game.update(session.clock / 1e6)

    def move_world(self, session: "Session") -> None:
        if self.count * session.step >= LONGEST_FRAME + session.step:
            raise ValueError(f"{self.count} steps are longer than a frame")
        impacts = session.world.store.scene.impacts
        impacts.length = 0
        session.world.step(self.count)
        for observer in session.impact_observers if impacts.length else ():
            observer(session)
        session.clock += self.count * session.step
        session.game.time = session.clock / 1e6


@dataclass
class Command(Input):
    """A robot's outputs, and its events, which hold its devices' settings."""

    robot: int
    numbers: list[float]
    events: RobotEvents

    @classmethod
    def from_json(cls, *fields: Any) -> "Command":
        robot, numbers, events = fields
        return cls(robot, numbers, parse_events(RobotEvents, events) if events else {})

    def act(self, session: "Session") -> None:
        player = session.players[self.robot]
        player.obey(self.numbers, self.events)
        for camera in player.robot.cameras:  # here, so that a replay too shows what they saw
            camera.shoot(session.clock, player.watched)


@dataclass
class SetMode(Input):
    mode: int

    def act(self, session: "Session") -> None:
        mode, message = Mode(self.mode), session.game.rules.message
        session.game.set_mode(GAME_MODES.get(mode))
        for player in session.players:
            player.station.mode = mode
            if session.game.rules.message != message:
                player.station.events["game_message"] = session.game.rules.message
            if mode == Mode.DISABLED:
                player.cut_outputs()


class Session(FrameLoop[Player]):
    """The robots' code needn't wait for what its readings don't depend on.

    So after a step the next readings go out first, and the game and the `late_observers` look at
    the world while the code runs. The world changes in the same order either way.
    """

    def __init__(self, game: Game, players: Sequence[Player], settings: Settings) -> None:
        super().__init__(game.field.world, players, settings.seed)
        self.game, self.settings = game, settings
        self.observers: list[Observer] = []  # called after each frame, before the next begins
        self.late_observers: list[Observer] = []  # these may be called once its readings have gone
        self.impact_observers: list[Observer] = []  # called when `scene.impacts` has new rows
        self.recorders: list[Callable[[Input], None]] = []
        self.resources = contextlib.ExitStack()  # closed with the session
        for player in players:
            self.resources.callback(player.link.close)
        self.period_end: int | None = None  # µs
        self._unplayed_step: Step | None = None  # the world has taken it, but not yet the game
        self._is_frame_finished = True

    @property
    def origin(self) -> Origin:
        """Of the poses that users give and are shown. The world and the inputs have the corner."""
        return self.game.field.origin

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.resources.close()

    def apply(self, change: Input) -> None:
        """The one way to change the world from outside, so that a recording misses nothing."""
        change.act(self)
        for recorder in self.recorders:
            recorder(change)

    def boot(self) -> None:
        """Boot the robots, set their dashboards' values, and press their setups' buttons."""
        flags = [dict(self.settings.puts), *({} for _ in self.players[1:])]
        for player, puts in zip(self.players, flags, strict=True):
            if puts or player.robot.model.setup.sets_values:
                player.station.events["note_topics"] = True
        super().boot()
        for player, puts in zip(self.players, flags, strict=True):
            remarks = prepare(self, player, player.robot.model.setup, player.model_file, puts)
            player.program.remarks += remarks
            routines = player.own_routines
            routines.values = routine_values(self, player, routines.routines, player.model_file)

    def wait_disabled(self) -> None:
        """Wait for what is left of the time before the first period. `play` calls this too."""
        first, *others = (player.robot.model.setup.disabled for player in self.players)
        own = first if self.settings.disabled is None else self.settings.disabled
        if (left := max([own, *others]) - (self.clock - self.booted_at) / 1e6) > 0:
            self.wait(left)

    def collect_commands(self, player: Player) -> None:
        commands = player.receive()
        self.apply(Command(self.players.index(player), list(commands.numbers), commands.events))

    def play(self, mode: Mode, seconds: float, until: Callable[[], object] = bool) -> None:
        """One period. The match clock is the field's, or if it has none counts down to the end."""
        self.wait_disabled()
        if seconds == 0:
            return
        self.period_end = self.clock + round(seconds * 1e6)
        self.set_mode(mode)
        self.advance(seconds, until)
        self.period_end = None

    def set_mode(self, mode: Mode) -> None:
        self.apply(SetMode(mode))

    def _match_time(self) -> float:
        if (left := self.game.time_left()) is not None:
            return left
        untimed = self.period_end is None or self.game.mode is None
        return -1.0 if untimed else ((self.period_end or 0) - self.clock) / 1e6

    def _take_steps(self, count: int) -> None:
        step = Step(count)
        step.move_world(self)
        self._unplayed_step, self._is_frame_finished = step, False
        if self.observers:
            self._move_pieces()
            self.game.judge()
            for observer in self.observers:
                observer(self)

    def _move_pieces(self) -> None:
        """This completes the step's changes to the world, so it is then recorded."""
        step, self._unplayed_step = self._unplayed_step, None
        if step is not None:
            self.game.move_pieces(self.clock / 1e6)
            for recorder in self.recorders:
                recorder(step)

    def _send_readings(self, player: Player, match_time: float) -> None:
        if player.harness.may_sense_pieces:
            self._move_pieces()
        player.link.send(player.readings(self.clock, match_time))

    def _finish_frame(self) -> None:
        if not self._is_frame_finished:
            self._is_frame_finished = True
            self._move_pieces()
            self.game.judge()
            for observer in self.late_observers:
                observer(self)
