"""When each of the HAL's alarms is due, for a program in any language. All times are in µs."""

import itertools

from frcsim_bridge.clock.scheduler import NEVER

FIRST_HANDLE = 0x7F000000  # A handle's top byte is its kind, and WPILib has no kind 0x7F.


class AlarmTable:
    def __init__(self) -> None:
        self._handles = itertools.count(FIRST_HANDLE)
        self._alarms: dict[int, tuple[int, int]] = {}  # by handle: when it is due, and its period

    def __contains__(self, handle: int) -> bool:
        return handle in self._alarms

    def create(self) -> int:
        handle = next(self._handles)
        self._alarms[handle] = (NEVER, 0)
        return handle

    def _set_next(self, handle: int, now: int) -> None:
        """After it has rung. A periodic alarm skips the periods that it has missed."""
        due, period = self._alarms[handle]
        following = due + (1 + (now - due) // period) * period if period else NEVER
        self._alarms[handle] = (following, period)
