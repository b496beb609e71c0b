"""The mode that the code runs in: the Driver Station's, unless the simulator drives.

The simulator may drive only while the Driver Station has the robot enabled, so a disable or an
emergency stop always wins. Only a desktop with no Driver Station attached needs no such consent.
"""

from collections.abc import Callable
from typing import Any

from frcsim_bridge import gamepads, hil_wire, patching
from frcsim_bridge.events import JoystickState
from frcsim_bridge.seasons import controller, name_in, season, sticks, view, wpilib
from frcsim_bridge.wire import JOYSTICK_PORTS, Mode, Readings, WireError

QUESTIONS: dict[str, Callable[[Mode], Any]] = {
    "isEnabled": lambda mode: mode != Mode.DISABLED,
    "isDisabled": lambda mode: mode == Mode.DISABLED,
    "isAutonomous": lambda mode: mode == Mode.AUTONOMOUS,
    "isAutonomousEnabled": lambda mode: mode == Mode.AUTONOMOUS,
    "isTeleop": lambda mode: mode in (Mode.TELEOP, Mode.DISABLED),
    "isTeleopEnabled": lambda mode: mode == Mode.TELEOP,
    "isTest": lambda mode: mode == Mode.TEST,
    "isTestEnabled": lambda mode: mode == Mode.TEST,
}


def override(owner: type, name: str, when: Callable[[], bool], answer: Callable[..., Any]) -> None:
    """While `when()`, answer a method or a static function in WPILib's place."""

    def call(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        return (answer if when() else original)(*arguments, **keywords)

    patching.instead(owner, name, call)


class Stick:
    """One of the simulator's. Its buttons are bit masks."""

    def __init__(self) -> None:
        self.axes: list[float] = []
        self.pov, self.buttons, self.is_gamepad = -1, 0, False
        self.edges = {"Pressed": 0, "Released": 0}  # since the code last asked

    def hold(self, event: JoystickState) -> None:
        buttons = sticks.buttons_of(event, self.is_gamepad)
        self.axes, self.pov = event["axes"], event["pov"]
        self.edges["Pressed"] |= buttons & ~self.buttons
        self.edges["Released"] |= self.buttons & ~buttons
        self.buttons = buttons


class Station:
    def __init__(self) -> None:
        self.mode, self.drivable = Mode.DISABLED, False
        self.fms = False  # it stays set until the code restarts
        self.sticks = [Stick() for _ in range(JOYSTICK_PORTS)]
        self._request: Readings | None = None  # the simulator's latest, while it drives
        self._message = ""
        self._is_connected = True  # the simulator's Driver Station
        self._is_desktop = view(wpilib.RobotBase).isSimulation()
        self.real = controller.real_word()
        gamepads.watch_ports(lambda port: setattr(self.sticks[port], "is_gamepad", True))
        self._answer_for_wpilib()

    def is_driven(self) -> bool:
        return self._request is not None and not self.fms

    def hear(self, readings: Readings, drives: bool) -> None:
        try:
            Mode(readings.mode)
            for stick, event in zip(
                self.sticks, readings.events.get("joysticks", ()), strict=False
            ):
                stick.hold(event)
        except (LookupError, TypeError, ValueError, OverflowError):
            raise WireError("the mode or the sticks are garbled") from None
        self._message = str(readings.events.get("game_message", self._message))
        connected = readings.events.get("connected", self._is_connected)
        self._is_connected = connected or readings.mode != Mode.DISABLED  # a frame may be lost
        self._request = readings if drives else None

    def stop_driving(self) -> None:
        self._request = None

    def refresh(self) -> None:
        real = self.real = controller.real_word()
        self.fms |= real.has_fms
        stopped = self.fms or real.is_stopped
        enabled = real.mode != Mode.DISABLED and not stopped
        self.drivable = enabled or (self._is_desktop and not real.is_attached and not stopped)
        if self._request is not None and self.drivable:
            self.mode = Mode(self._request.mode)
        else:
            self.mode = real.mode if enabled else Mode.DISABLED

    def position(self) -> int:
        """As the frames number the stations."""
        station: Any = view(controller.STATION)
        if (alliance := station.getAlliance()) is None:
            return hil_wire.NO_STATION
        return int(3 * controller.ALLIANCES.index(alliance) + (station.getLocation() or 1) - 1)

    def _answer_for_wpilib(self) -> None:
        def sets_mode() -> bool:
            return self.fms or self._request is not None

        patching.after(controller.STATION, "refreshData", self.refresh)
        for name, question in QUESTIONS.items():
            for owner in _owners_of(name):
                override(owner, name, sets_mode, lambda *_, question=question: question(self.mode))
        for owner, answers in controller.mode_answers(lambda: self.mode).items():
            for name, answer in answers.items():
                override(owner, name, sets_mode, answer)
        of_match: dict[str, Callable[[Any], Any]] = {
            "getAlliance": lambda request: (
                controller.ALLIANCES[request.station >= 3] if self._is_connected else None
            ),
            "getLocation": lambda request: request.station % 3 + 1 if self._is_connected else None,
            "getMatchTime": lambda request: request.match_time,
            "getGameSpecificMessage": lambda _: self._message or season.NO_GAME_MESSAGE,
        }
        for name, read in of_match.items():
            for owner in (*controller.MATCH_OWNERS, *[wpilib.Timer] * (name == "getMatchTime")):
                override(owner, name, self.is_driven, lambda read=read: read(self._request))
        for owner in _owners_of("isDSAttached"):
            override(owner, "isDSAttached", self.is_driven, lambda *_: self._is_connected)


def _owners_of(question: str) -> list[type]:
    """Not every class has every question, but the Driver Station's own must."""
    name = name_in(controller.STATION, question)
    return [owner for owner in controller.MODE_OWNERS if name in vars(owner)]
