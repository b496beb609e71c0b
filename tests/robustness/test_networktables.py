"""The limits on what frcsim takes from NetworkTables, against ntcore itself."""

import contextlib
from types import SimpleNamespace

import ntcore
import pytest

from frcsim_bridge import hil_wire, table_limits, wire
from frcsim_bridge.tables import Tables, frame_options
from frcsim_py.errors import SimulationError
from frcsim_py.links.hil_topics import HilTopics
from frcsim_py.session.exchange import Exchange
from support import frcsim, free_port, wait_for, write_project

ROBOT = """
def robotInit(self):
    for number in range(20_001):
        wpilib.SmartDashboard.putNumber(str(number), 0)
"""


@pytest.fixture
def instance():
    made = ntcore.NetworkTableInstance.create()
    yield made
    made.stopServer()


def listed(instance):
    return table_limits.list_tables(Tables(instance), {"list_topics", "list_choosers"})


def test_too_many_topics_end_the_run_with_a_short_message(tmp_path):
    flags = ("--field", "open", "--auto", 0.1, "--put", "1=2")
    result = frcsim("run", write_project(tmp_path, ROBOT), *flags)
    assert "[limit.networktables]" in result.stderr and "the limit is 20,000" in result.stderr
    assert result.returncode == 3 and "Traceback" not in result.stderr


def test_choosers_are_listed_up_to_their_limits(instance):
    entries = [instance.getEntry(f"/{number}/options") for number in range(201)]
    for entry in entries[:200]:
        entry.setStringArray(["a", "b"])
    assert listed(instance)["choosers"] == {f"/{number}": ["a", "b"] for number in range(200)}
    entries[0].setStringArray(["a" * 100] * 15_000)
    assert "bytes of topics' names and choosers' options" in listed(instance)["too_much"]
    entries[200].setStringArray(["a"])
    assert listed(instance) == {"too_much": "201 choosers, and the limit is 200"}


@pytest.mark.parametrize(("size", "taken"), [(1_000_000, 1_000_000), (9_000_000, 1_000_001)])
def test_a_large_value_is_cut_to_fit_its_frame_and_then_refused(instance, size, taken):
    (tables := Tables(instance)).watch(["/large"])
    instance.getEntry("/large").setRaw(bytes(size))
    (value,) = tables.changes()
    assert len(value.data) == taken
    link = SimpleNamespace(receive=lambda: wire.Commands(0, 1, [], {}, [value]))
    exchange = Exchange(SimpleNamespace(command_count=0), link, station=None)
    exchange.latest = SimpleNamespace(time=0)
    if size == taken:
        assert exchange.receive().values == [exchange.watched["/large"]]
    else:
        with pytest.raises(SimulationError, match="over 1,000,000 bytes in /large"):
            exchange.receive()


def test_a_controller_that_floods_the_link_is_refused(instance, tmp_path):
    instance.startServer(str(tmp_path / "saved.json"), "127.0.0.1", 0, port := free_port())
    topic = instance.getRawTopic(hil_wire.COMMANDS)
    frames = topic.publish(hil_wire.FRAME_TYPE, frame_options())

    def send(count):
        for _ in range(count):
            frames.set(bytes(100))
        instance.flush()

    with contextlib.closing(HilTopics(["127.0.0.1"], port)) as topics:
        topics.connect("{}")
        wait_for(topics.is_connected)
        send(250)  # five seconds of a real robot's
        topics.poll(0.1)
        with pytest.raises(SimulationError, match=r"limit\.networktables.*2,000 messages"):
            wait_for(lambda: send(2000) or topics.poll(0.01))
