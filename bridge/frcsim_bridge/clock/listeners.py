"""Moves the code's NetworkTables listeners from ntcore's thread to one that takes turns.

A listener hears of a change at the start of the next frame.
"""

import functools
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from frcsim_bridge import exits, patching
from frcsim_bridge.clock import callers, threads
from frcsim_bridge.clock.scheduler import NEVER, Task, scheduler
from frcsim_bridge.seasons import ntcore, view

QUEUE_SECONDS = 5.0  # for ntcore's thread, which only has to queue the calls
MOST_WAITING_CALLS = 100_000  # A dashboard goes on sending while time stands still.


class Listeners:
    def __init__(self) -> None:
        self._calls: deque[Callable[[], object]] = deque(maxlen=MOST_WAITING_CALLS)
        self._instances: list[Any] = []
        self._count, self._is_calling = 0, False
        self._task = Task(threading.Thread(target=self._serve, name="Listeners", daemon=True))
        threads.start(self._task, NEVER)
        scheduler.on_frame.append(self._collect)

    def defer(self, instance: Any, listener: Callable[..., object]) -> Callable[..., None]:
        if instance not in self._instances:
            self._instances.append(instance)
        return lambda *event: self._calls.append(functools.partial(listener, *event))

    def _collect(self) -> None:
        for instance in self._instances:
            view(instance).waitForListenerQueue(QUEUE_SECONDS)
        if self._calls and not self._is_calling:
            self._count = len(self._calls)  # What these calls cause is heard in the next frame.
            scheduler.wake(self._task)

    def _serve(self) -> None:
        while True:
            self._is_calling = True
            try:
                for _ in range(self._count):
                    self._calls.popleft()()
            except BaseException as error:
                exits.fail(error)
            self._is_calling = False
            scheduler.wait(self._task, NEVER)


_listeners = functools.cache(Listeners)  # Most programs have none, and pay nothing.


def _add(original: Callable[..., Any], owner: Any, *arguments: Any, **keywords: Any) -> Any:
    if callers.wants_real_time():
        return original(owner, *arguments, **keywords)
    instance = view(owner).getInstance() if isinstance(owner, ntcore.NetworkTable) else owner

    def deferred(argument: Any) -> Any:
        return _listeners().defer(instance, argument) if callable(argument) else argument

    named = {name: deferred(argument) for name, argument in keywords.items()}
    return original(owner, *map(deferred, arguments), **named)


def install() -> None:
    for method in ("addListener", "addConnectionListener"):
        patching.instead(ntcore.NetworkTableInstance, method, _add)
    for method in ("addListener", "addSubTableListener"):
        patching.instead(ntcore.NetworkTable, method, _add)
