"""A test's match: its modes, its controls, its pieces and its score."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsIndex

from frcsim_bridge.seasons import geometry, season
from frcsim_bridge.wire import Mode
from frcsim_py.errors import FrcsimError, InputError, suggest
from frcsim_py.field.shots import Shot as Flight
from frcsim_py.physics.algebra import ZERO
from frcsim_py.session import chooser, driver_station, inputs
from frcsim_py.session.driver_station import Joystick
from frcsim_py.session.explanation.scoring import explain
from frcsim_py.session.session import Session
from frcsim_py.session.shots import describe_shots, final_shots
from frcsim_py.session.summary import fouls_of, warnings_of
from frcsim_py.session.track import ask_for_ghosts
from frcsim_py.workflows.testing import tables
from frcsim_py.workflows.testing.robot import Robot, Shot, as_shot
from frcsim_py.world import checks

Condition = Callable[[], object]
REQUIRED: Any = object()


class ConditionNotMet(FrcsimError, AssertionError):
    """The time ran out before `until` was true."""


def _index(value: object, choices: range, place: str) -> int:
    """A member of one of WPILib's enumerations counts as its number."""
    if not isinstance(value, SupportsIndex) or operator.index(value) not in choices:
        cure = f"Give a whole number from {choices[0]} to {choices[-1]}."
        raise InputError("value.out-of-range", place, f"Got {value!r:.40}.", cure)
    return operator.index(value)


def _degrees(pov: Any) -> Any:
    """A member of WPILib's `POVDirection` counts in bits. A plain number is already degrees."""
    if not (season.POV_BITS and hasattr(pov, "value")):
        return pov
    return next((way for way, bits in season.POV_BITS.items() if bits == pov.value), -1)


class Match:
    """Time passes only in `autonomous`, `teleop`, `utility`, `disabled` and `press`."""

    def __init__(self, session: Session) -> None:
        self.session, self.robot = session, Robot(session)
        self._player = session.players[0]
        self._joysticks: dict[int, Joystick] = {}
        self._subscribed: set[str] = set()
        self._placed: set[int] = set()
        self._ran_out_at: int | None = None  # the clock, when a mode last ran for all of its time

    def __repr__(self) -> str:
        return "match"

    @property
    def time(self) -> float:
        """Seconds since it booted."""
        return self.session.time

    @property
    def origin(self) -> str:
        """Either "corner" or "center": where (0, 0) is, in every pose that a test gives or gets."""
        return self.session.origin.name

    @property
    def score(self) -> int:
        """The points of the robot's own alliance. Once autonomous has run for all of its time,
        they include the pieces that are still on their way into a goal."""
        game, alliance = self.session.game, self._player.station.alliance
        if self._ran_out_at == self.session.clock:
            return int(game.score()[alliance]["total"])
        return game.rules.total(alliance)

    def _shots(self) -> list[Flight]:
        if self._ran_out_at == self.session.clock:
            return final_shots(self.session, self._player)
        return self._player.robot.shots

    @property
    def fouls(self) -> list[dict[str, Any]]:
        """The fouls that the robot has committed, as the summary gives them."""
        robot = self.session.players[0].robot
        calls = fouls_of(self.session, robot.alliance)
        return [call for call in calls if call["robot"] == robot.name]

    @property
    def shots(self) -> list[Shot]:
        """The pieces that the robot has launched. They count as `score` counts them."""
        return [as_shot(each) for each in describe_shots(self.session, self._shots())]

    @property
    def explanation(self) -> list[str]:
        """Why the robot hasn't scored so far, if it has tried to."""
        return [str(finding) for finding in explain(self._player, self._shots())]

    @property
    def warnings(self) -> list[str]:
        return warnings_of(self.session)

    @property
    def autos(self) -> list[str]:
        """The options of the code's autonomous chooser."""
        return next(iter(chooser.list_choosers(self.session, self._player).values()), [])

    def choose_auto(self, name: str) -> None:
        try:
            chooser.choose_auto(self.session, self._player, str(name))
        except InputError as error:
            raise InputError(error.code, "auto", error.cause, error.cure) from None

    def _play(self, mode: Mode, seconds: float, until: Condition | None) -> None:
        session, began, met = self.session, self.session.clock, []
        seconds = checks.positive(seconds, "seconds")
        if until is None:
            session.play(mode, seconds)
            self._ran_out_at = session.clock
            return
        if not callable(until):
            cure = "Give a function, as in until=lambda: match.robot.pose.x > 4."
            raise InputError("value.wrong-type", "until", f"Got {until!r:.40}.", cure)

        def is_met() -> bool:
            ask_for_ghosts(session)  # any frame may be the last, so keep `robot.odometry` fresh
            if session.clock > began and until():  # the code has had a loop in this mode
                met.append(True)
            return bool(met)

        session.play(mode, seconds, is_met)
        if not (met or is_met()):
            cause = f"It was still false after {seconds:g} s of {mode.name.lower()}."
            raise ConditionNotMet(
                "test.timed-out", "until", cause, "Allow more seconds, or mend the robot."
            )

    def autonomous(self, seconds: float = 20.0, until: Condition | None = None) -> None:
        """Run for this long. With `until`, stop as soon as it is true, and fail if it never is."""
        self._play(Mode.AUTONOMOUS, seconds, until)

    def teleop(self, seconds: float = 20.0, until: Condition | None = None) -> None:
        self._play(Mode.TELEOP, seconds, until)

    def utility(self, seconds: float = 20.0, until: Condition | None = None) -> None:
        """Utility mode, which is test mode in WPILib 2026."""
        self._play(Mode.TEST, seconds, until)

    def disabled(self, seconds: float = 20.0, until: Condition | None = None) -> None:
        self._play(Mode.DISABLED, seconds, until)

    def hold(
        self,
        port: int = 0,
        *,
        axes: Mapping[int, float] | None = None,
        buttons: Iterable[int] = (),
        pov: int = -1,
    ) -> None:
        """Hold just these on one controller until told otherwise. With none, let go of it."""
        stick = Joystick(pov=_index(_degrees(pov), range(-1, 360), "pov"))
        stick.buttons = {self._button(button) for button in buttons}
        for axis, value in (axes or {}).items():
            if abs(number := checks.number(value, f"axis {axis}")) > 1:
                raise InputError("value.out-of-range", f"axis {axis}", f"Got {value}.", "Give ±1.")
            stick.axes[_index(axis, range(driver_station.AXES), "axis")] = number
        self._joysticks[_index(port, range(driver_station.PORTS), "port")] = stick
        station = self._player.station
        station.hold(station.from_codes_numbers(self._joysticks, "button"))

    def _button(self, button: Any) -> int:
        first = self._player.station.season.FIRST_BUTTON
        return _index(button, range(first, first + driver_station.BUTTONS), "button")

    def press(self, button: int, port: int = 0, seconds: float = 0.1) -> None:
        """In teleop, hold a button for this long, then let go of it for one loop."""
        held, button = self._joysticks.get(port, Joystick()), self._button(button)
        for buttons, time in ((held.buttons | {button}, seconds), (held.buttons - {button}, 0.02)):
            self.hold(port, axes=held.axes, buttons=buttons, pov=held.pov)
            self.teleop(time)

    def get(self, name: str, default: Any = REQUIRED) -> Any:
        """A NetworkTables value. A name with no leading slash is one of the dashboard's."""
        if (topic := tables.full_name(name)) not in self._subscribed:
            self._subscribed.add(topic)
            tables.subscribe(self.session, topic)
        if topic in self._player.watched:
            return tables.decode(self._player.watched[topic])
        if default is REQUIRED:
            cure = "Check its name, or pass a default."
            raise InputError("topic.missing", name, "The robot has not published it.", cure)
        return default

    def put(self, name: str, value: Any) -> None:
        """Publish a value, which the code sees in its next loop."""
        topic = tables.full_name(name)
        self._player.outbox.append(tables.encode(topic, value, tables.type_of(self.session, topic)))

    @property
    def pieces(self) -> list[geometry.Translation3d]:
        """The centres of those that are loose on the field."""
        pieces = self.session.game.pieces
        places = self.session.origin.points(pieces.positions()[pieces.free])
        return [geometry.Translation3d(*place) for place in places.tolist()]

    def clear_pieces(self) -> None:
        """Take every loose piece off the field."""
        self.session.apply(inputs.ClearPieces())
        self._placed.clear()

    def place_piece(
        self,
        x: float,
        y: float,
        z: float | None = None,
        *,
        velocity: Any = ZERO,
        kind: str | None = None,
    ) -> None:
        """On the floor, unless `z` is given. It is one of the field's own, cleared or loose."""
        pieces = self.session.game.pieces
        if kind is not None and kind not in pieces.kinds:
            cause = f'This field has no "{kind}".'
            raise InputError("value.unknown", "kind", cause, suggest(str(kind), pieces.kinds))
        for index in pieces.held_by(inputs.SET_ASIDE) + pieces.free.nonzero()[0].tolist():
            if kind in (None, pieces.names[index]) and index not in self._placed:
                place = (x, y, pieces.standing_height(index) if z is None else z)
                position = self.session.origin.point(checks.vector(place, "position"))
                motion = self.session.origin.direction(checks.vector(velocity, "velocity"))
                self.session.apply(inputs.PlacePiece(index, position, motion))
                self._ran_out_at = None
                return self._placed.add(index)
        cure = 'Use a field that has more, such as "rebuilt".'
        raise InputError("piece.none-left", "piece", "There is none to place.", cure)
