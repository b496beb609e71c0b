"""The HAL's alarms, on which loops that are written in Python wait, such as MagicBot's."""

import time

from frcsim_bridge import patching
from frcsim_bridge.clock.alarm_table import AlarmTable
from frcsim_bridge.clock.main_loop import progress
from frcsim_bridge.clock.scheduler import NEVER, Task, scheduler
from frcsim_bridge.seasons import timing


class Alarms(AlarmTable):
    def __init__(self) -> None:
        super().__init__()
        self._waiters: dict[int, Task] = {}

    def set(self, handle: int, due: int = NEVER, period: int = 0) -> None:
        if handle in self._alarms:
            self._alarms[handle] = (min(due, NEVER), period)
            if handle in self._waiters:
                scheduler.wake(self._waiters[handle], due)

    def destroy(self, handle: int) -> None:
        self.set(handle, 0)
        self._alarms.pop(handle, None)

    def wait(self, handle: int) -> bool:
        """It returns False if the notifier was destroyed."""
        while handle in self._alarms:
            task = scheduler.current()
            if task is None:
                time.sleep(0.001)  # This thread takes no turns, so it can only watch the clock.
            else:
                self._waiters[handle] = task
                if task is scheduler.main:
                    progress.count_loop()
                    progress.wait_between_loops(self._alarms[handle][0])
                else:
                    scheduler.wait(task, self._alarms[handle][0])
                self._waiters.pop(handle, None)
            if handle in self._alarms and self._alarms[handle][0] <= scheduler.now:
                self._set_next(handle, scheduler.now)
                return True
        return False


def install() -> None:
    for owner, name, function in timing.alarm_functions(Alarms()):
        patching.replace(owner, name, function)
