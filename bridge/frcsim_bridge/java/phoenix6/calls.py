"""Calling the functions that were written for Phoenix's Python package, on a Java robot's clock."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from frcsim_bridge.adapters.phoenix6 import native
from frcsim_bridge.clock.scheduler import NEVER
from frcsim_bridge.java import hooks
from frcsim_bridge.java.expressions import java_class
from frcsim_bridge.java.jvm import jvm
from frcsim_bridge.java.turns import turns
from frcsim_bridge.wire import LONGEST_FRAME

PACKAGE = "com.ctre.phoenix6"


class JavaClock(native.Clock):
    is_simulation = True
    _owed = 0.0  # s that the present call is to take

    def now(self) -> float:
        return turns.now / 1e6

    def sleep(self, seconds: float) -> None:
        """Only the Java thread can wait, so this adds to what `after_waiting` holds it for."""
        self._owed += seconds

    def after_waiting(self, answer: Callable[[], object]) -> object:
        owed, self._owed = self._owed, 0.0
        return hooks.Wait(turns.now + round(owed * 1e6), answer) if owed else answer()

    def repeat(self, update: Callable[[float, float], float], period: float) -> None:
        """It runs after each frame's code, but at most once in a period."""
        shortest, earliest = round(period * 1e6), turns.now

        def follow(due: int) -> int:
            nonlocal earliest
            if turns.now < earliest:
                return earliest
            earliest = turns.now + shortest
            longest = max(min(due - turns.now, LONGEST_FRAME), shortest)
            jvm.do(java_class("frcsim.Link").noteChange())
            wanted = round(update(longest / 1e6, period) * 1e6)
            return turns.now + wanted if wanted < longest else NEVER

        turns.followers.append(follow)


clock = JavaClock()


def call(name: str, *arguments: Any) -> Any:
    """Text is passed as ctypes would hold it."""
    given = (box(each.encode()) if isinstance(each, str) else each for each in arguments)
    return getattr(native.library, native.PREFIX + name)(*given)


def box(value: Any = 0) -> SimpleNamespace:
    """For a function to put its result in."""
    return SimpleNamespace(value=value)


def result_of(name: str, *arguments: Any) -> Any:
    """Of a function that puts it in its last argument."""
    call(name, *arguments, result := box())
    return result.value


def taking_time(name: str, *arguments: Any) -> object:
    """The answer for a hook, of a function that may wait for its device."""
    status = call(name, *arguments)
    return clock.after_waiting(lambda: status)
