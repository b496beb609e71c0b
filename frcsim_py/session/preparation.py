"""What the drive team does while the robot is disabled: set dashboard values, and press buttons."""

import difflib
from collections.abc import Mapping
from typing import Any, NamedTuple

from frcsim_bridge import wire
from frcsim_bridge.seasons import SEASONS
from frcsim_py.errors import InputError, suggest
from frcsim_py.robot.setup import ButtonPort, ControllerButton, Press, Routine, Setup
from frcsim_py.session.driver_station import Joystick
from frcsim_py.session.exchange import Exchange
from frcsim_py.session.loop import TWO_LOOPS, FrameLoop
from frcsim_py.session.program import Remark
from frcsim_py.session.typed_values import guess_type, typed_value

DASHBOARD = "/SmartDashboard/"
PATIENCE = 2.0  # s for a robot on the wall clock to list its topics
LIKENESS = 0.85  # of two names, above which one is taken for a misspelling of the other


class Put(NamedTuple):
    name: str
    text: str
    place: str  # where the user gave it


def _spellings(name: str) -> list[str]:
    """The topics that a name may mean, the usual one first."""
    return [name] if name.startswith("/") else [DASHBOARD + name, f"/{name}", name]


def _places(name: str) -> list[str]:
    """Where each season's WPILib shows the value that frames call by this name."""
    return [shown for season in SEASONS.values() for shown in season.topics_to_write(name)]


def topic_type(player: Exchange, name: str) -> str | None:
    """The type of this topic in the code's latest list of them, or None if it isn't there."""
    topics = player.reports.get("topics", {})
    return next((topics[shown] for shown in _places(name) if shown in topics), None)


def ask_for_topics(loop: FrameLoop[Any], player: Exchange) -> None:
    def has_answered() -> bool:
        if "topics" not in player.reports:  # a frame to a real controller may be lost
            player.station.events |= {"list_topics": True, "list_choosers": True}
        return "topics" in player.reports

    player.reports.pop("topics", None)
    loop.wait(PATIENCE, has_answered)


def _chosen(put: Put, table: str, options: list[str]) -> wire.NamedValue:
    wanted = str(wire.decode_value(typed_value(table, "string", put.text)))
    alike = [each for each in options if each.strip().lower() == wanted.strip().lower()]
    if not alike:
        cause = f'{table} has no option "{wanted:.60}".'
        raise InputError("value.unknown", put.place, cause, suggest(wanted, options))
    return wire.encode_value(f"{table}/selected", "string", wanted if wanted in alike else alike[0])


def typed(put: Put, name: str, kind: str) -> wire.NamedValue:
    try:
        return typed_value(name, kind, put.text)
    except ValueError as cure:
        cause = f"{name} is of type {kind}, and can't be set to {put.text!r:.60}."
        raise InputError("value.wrong-type", put.place, cause, str(cure)) from None


def _known_value(put: Put, player: Exchange) -> wire.NamedValue | None:
    """The value in its topic's own type, or None if the code has shown no sign of that topic."""
    choosers = player.reports.get("choosers", {})
    for name in _spellings(put.name):
        for table in _places(name.removesuffix("/selected")):
            if table in choosers:
                return _chosen(put, table, choosers[table])
        if kind := topic_type(player, name):
            return typed(put, name, kind)
    return None


def _guessed_value(put: Put) -> wire.NamedValue:
    """The value in the type that its text suggests, for a topic that the code hasn't shown."""
    return typed(put, _spellings(put.name)[0], guess_type(put.text))


def _remark(put: Put, value: wire.NamedValue, player: Exchange) -> Remark:
    """Code may first read a topic in autonomous, so an unknown name is no error."""
    known = (*player.reports["topics"], *player.reports.get("choosers", ()))
    short = {each.removeprefix(DASHBOARD).lower(): each for each in known}
    wanted = value.name.removeprefix(DASHBOARD).lower()
    text = f"{put.place}: {value.name} was set as a {value.type}, but the code had not used it."
    if alike := difflib.get_close_matches(wanted, short, 1, LIKENESS):
        return Remark(f'[put.unknown-topic] {text} Did you mean "{short[alike[0]]}"?', True)
    return Remark(text, False)


def _put_values(loop: FrameLoop[Any], player: Exchange, puts: list[Put]) -> list[Remark]:
    ask_for_topics(loop, player)
    if "topics" not in player.reports:
        cause = "The robot's NetworkTables can't be reached."
        cure = "For Java and C++, give their port with --tables-port."
        raise InputError("put.no-networktables", puts[0].place, cause, cure)
    values, remarks = {}, []
    for put in puts:
        if (value := _known_value(put, player)) is None:
            value = _guessed_value(put)
            remarks.append(_remark(put, value, player))
        values[value.name] = value  # so that a flag replaces the model's value
    player.outbox += values.values()
    loop.await_loops(2)
    return remarks


def routine_values(
    loop: FrameLoop[Any], player: Exchange, routines: Mapping[str, Routine], model: str
) -> dict[str, list[wire.NamedValue]]:
    """What each routine sets, in the types that the code has for those topics."""
    if any(routine.put for routine in routines.values()):
        ask_for_topics(loop, player)

    def value(put: Put) -> wire.NamedValue:
        return _known_value(put, player) or _guessed_value(put)

    return {
        name: [
            value(Put(*each, f"{model}: setup.routine[{number}].put"))
            for each in routine.put.items()
        ]
        for number, (name, routine) in enumerate(routines.items(), 1)
    }


def _press(loop: FrameLoop[Any], player: Exchange, press: Press, place: str) -> None:
    """It is held for whole loops, and so is the pause after it, however slow the code's are."""
    button, station = press.button, player.station
    for is_pressed in (True, False):
        if isinstance(button, ControllerButton):
            numbers = set() if button.number is None else {button.number}
            held = {button.port: Joystick(buttons=numbers, pov=button.pov)} if is_pressed else {}
            station.hold(station.from_codes_numbers(held, place))
        for port in player.harness.ports:
            if isinstance(port, ButtonPort) and port.spec.name == str(button):
                port.is_pressed = is_pressed
        loop.await_loops(2, press.seconds if is_pressed else TWO_LOOPS)


def prepare(
    loop: FrameLoop[Any],
    player: Exchange,
    setup: Setup,
    model: str,
    flags: Mapping[str, str],
) -> list[Remark]:
    """Apply a model's [setup], and then any values of `--put`.

    `model` names the file in messages. This changes the world only through the robot's own
    commands, so a recording needs nothing of it.
    """
    puts = [Put(name, text, f"{model}: setup.put") for name, text in setup.put.items()]
    puts += [Put(name, text, "--put") for name, text in flags.items()]
    remarks = _put_values(loop, player, puts) if puts else []
    for number, press in enumerate(setup.press, 1):
        _press(loop, player, press, f"{model}: setup.press[{number}]")
    return remarks
