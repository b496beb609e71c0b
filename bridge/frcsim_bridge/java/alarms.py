"""WPILib's notifiers in Java, on simulated time."""

from typing import Any

from frcsim_bridge.clock.alarm_table import AlarmTable
from frcsim_bridge.clock.scheduler import NEVER
from frcsim_bridge.java.hooks import Wait
from frcsim_bridge.java.jvm import Thread, jvm
from frcsim_bridge.java.turns import turns


class Alarms(AlarmTable):
    """TimedRobot, AdvantageKit's LoggedRobot, each Notifier and the Watchdog all wait on these."""

    def __init__(self) -> None:
        super().__init__()
        self._waits: dict[int, Wait] = {}
        self._handles_by_thread: dict[Thread | None, int] = {}  # the last that each waited on

    def set(self, handle: int, due: int = NEVER, period: int = 0) -> None:
        """Java has no unsigned numbers, so the latest time of all is negative."""
        if handle in self._alarms:
            self._alarms[handle] = (due if 0 <= due < NEVER else NEVER, period)
            if handle in self._waits:
                self._waits[handle].due = self._alarms[handle][0]

    def stop_calling_notifier(self) -> None:
        """Stop the Notifier whose thread is asking, if one is."""
        if jvm.caller is not jvm.threads[0]:
            self.set(self._handles_by_thread.get(jvm.caller, 0))

    def destroy(self, handle: int) -> None:
        """Its thread goes on at once, since `Notifier.close` is about to wait for it to end."""
        self._alarms.pop(handle, None)
        wait = self._waits.get(handle)
        for thread in [thread for thread, each in jvm.waiting.items() if each is wait]:
            jvm.resume(thread)

    def wait(self, handle: int, answers: Any) -> Wait | int:
        """It answers with the time, or with 0 if the notifier has been destroyed."""

        def ring() -> int:
            del self._waits[handle]
            if handle not in self._alarms:
                return 0
            self._set_next(handle, turns.now)
            return max(turns.now, 1)

        if handle not in self._alarms:
            return 0
        self._handles_by_thread[jvm.caller] = handle
        turns.take_answers(answers)
        self._waits[handle] = Wait(self._alarms[handle][0], ring, is_alarm=True)
        return self._waits[handle]
