"""The robot's one clock: the HAL's, Python's, and the threads that wait on it.

Start reading at `scheduler.py`. Each other module puts one way of reading or waiting on that clock.
"""

from frcsim_bridge.clock import (
    alarms,
    event_loops,
    listeners,
    locks,
    main_loop,
    notifier,
    polling,
    python_time,
    sockets,
    threads,
)
from frcsim_bridge.clock.scheduler import Exchange, scheduler
from frcsim_bridge.models.registry import Registry
from frcsim_bridge.seasons import timing


def stop() -> None:
    """Start the HAL with its clock standing at 0. This comes before any other use of WPILib."""
    timing.stop_clock()


def install(exchange: Exchange, registry: Registry) -> None:
    """Put this thread, and all that it starts, on simulated time.

    This comes after the devices' patches, so that it counts the reads of their sensors.
    """
    scheduler.start(exchange)
    for part in (python_time, locks, threads, sockets, event_loops):
        part.install()
    for part in (main_loop, alarms, notifier, listeners):
        part.install()
    polling.install(registry)
