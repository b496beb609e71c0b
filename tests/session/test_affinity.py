"""When the two processes of a run poll for their turns, and that the run is the same if they do."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from frcsim_py.session import affinity
from support import ROBOTS, run_json

POLLING = """
import runpy, sys
from frcsim_bridge.shared_memory import SharedMemory
from frcsim_py.session import affinity

put = SharedMemory.put
SharedMemory.put = lambda *given: print("shared", file=sys.stderr) or put(*given)
affinity._LinuxCores._free_cores = lambda _: 2
runpy.run_module("frcsim_py", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("cores", "threads", "busy", "polls"),
    [
        (4, 8, [1.1, 2.2, 4.0, 5.0, 4.0, 1.0], [True, True, True, False, False, True]),
        (2, 4, [1.2, 2.3, 3.0, 2.0], [True, True, False, False]),
        (2, 2, [1.0, 1.0], [False, False]),
    ],
)
def test_windows_polls_while_other_work_leaves_two_whole_cores(
    monkeypatch, cores, threads, busy, polls
):
    """`busy` counts the run itself, which is one processor, or two while it polls."""
    computer, chosen = SimpleNamespace(time=0.0, idle=0.0), []
    monkeypatch.setattr(affinity, "time", SimpleNamespace(perf_counter=lambda: computer.time))
    monkeypatch.setattr(affinity, "os", SimpleNamespace(cpu_count=lambda: threads))
    monkeypatch.setattr(affinity, "_idle_seconds", lambda: computer.idle)
    monkeypatch.setattr(affinity, "_whole_cores", lambda: cores)
    session = SimpleNamespace(late_observers=[])
    look = affinity._WindowsCores(session, SimpleNamespace(set_polling=chosen.append))
    for processors in busy:
        computer.time += 1
        computer.idle += threads - processors
        look(session)
    assert chosen == polls


def test_a_run_through_shared_memory_ends_as_any_other():
    flags = ["--field", "empty", "--auto", "0.5"]
    command = [sys.executable, "-c", POLLING, "run", ROBOTS / "tank", "--json", *flags]
    polled = subprocess.run(command, capture_output=True, text=True, check=True)
    assert polled.stderr.count("shared") >= 20
    paced = run_json(ROBOTS / "tank", *flags, "--speed", 100)  # This never polls.
    assert json.loads(polled.stdout)["state_hash"] == paced["state_hash"]
