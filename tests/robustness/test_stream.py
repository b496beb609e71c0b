"""The framing of messages between frcsim and the processes that it starts."""

import os
import random
import socket
import threading
import time

import pytest

from frcsim_bridge import shared_memory, stream, wire
from frcsim_bridge.stream import Stream


@pytest.fixture
def ends():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        near = socket.create_connection(listener.getsockname())
        far, _ = listener.accept()
    with near, far:
        yield near, far


def test_messages_of_any_size_arrive_whole_through_timeouts(ends):
    numbers = random.Random(1)
    messages = [numbers.randbytes(size) for size in (0, 1, 65532, 65536, wire.MOST_BYTES, 3)]
    for end in ends:
        end.settimeout(0.001)
    sending = threading.Thread(target=lambda: list(map(Stream(ends[0]).send, messages)))
    receiver = Stream(ends[1], lambda: sending.ident or sending.start())
    assert [receiver.receive() for _ in messages] == messages
    sending.join()


def test_too_long_a_message_is_refused_from_its_length_alone(ends):
    ends[0].sendall((wire.MOST_BYTES + 1).to_bytes(5, "little"))
    with pytest.raises(wire.WireError, match="4,000,001 bytes"):
        Stream(ends[1]).receive()


def test_a_message_that_is_cut_short_is_a_lost_connection(ends):
    ends[0].sendall(b"\x09\0\0\0\0abc")
    ends[0].close()
    with pytest.raises(ConnectionError):
        Stream(ends[1]).receive()


@pytest.fixture
def sharing(ends):
    """The simulator's end and the robot's, once the robot has been answered for the first time."""
    near, far = map(Stream, ends)
    for end in ends:
        end.settimeout(5)
    near.share_memory()
    near.send(b"setup")
    assert far.receive() == b"setup"
    near._on_timeout = far._on_timeout = lambda: pytest.fail("A message was lost.")
    yield near, far
    near.close()
    far.close()


def echo(far, count, pause=lambda: None):
    def answer():
        for _ in range(count):
            message = far.receive()
            pause()
            far.send(message[::-1])

    thread = threading.Thread(target=answer, daemon=True)
    thread.start()
    return thread


def test_turns_arrive_whole_as_polling_sizes_and_delays_vary(sharing, monkeypatch):
    monkeypatch.setattr(stream, "POLLING_SECONDS", 0.0001)
    (near, far), numbers, delays = sharing, random.Random(2), random.Random(3)
    thread = echo(far, 400, lambda: time.sleep(delays.choice([0, 0, 0.0003])))
    limit = shared_memory.CAPACITY
    for _ in range(400):  # The count of messages wraps at 256.
        (size,) = numbers.choices([0, 1, 300, limit, limit + 1], [9, 9, 30, 1, 1])
        message, polls = numbers.randbytes(size), numbers.random() < 0.8
        near.set_polling(polls)
        near.send(message)
        assert near.receive() == message[::-1]
        assert near.polls == (polls and size <= limit)
    thread.join()


def test_ends_that_poll_leave_the_socket_alone(sharing):
    near, far = sharing
    near.set_polling(True)
    near.send(b"This one wakes it.")
    far.send(far.receive())
    near.receive()
    near.socket.close()
    near.send(b"second")
    far.send(far.receive().upper())
    assert near.receive() == b"SECOND"


def test_an_end_that_fell_asleep_unnoticed_is_woken_after_all(sharing, monkeypatch):
    near, far = sharing
    thread = echo(far, 1)
    near.set_polling(True)
    with monkeypatch.context() as patch:
        patch.setattr(near._memory, "is_other_awake", lambda: True)
        near.send(b"abc")
    assert near.receive() == b"cba"
    thread.join()


def test_a_message_is_not_taken_until_all_of_it_shows(sharing):
    ours, theirs = (end._memory for end in sharing)
    ours.put(b"whole")
    place = ours._memory.find(b"whole")
    ours._memory[place] = 0
    assert theirs.take() is None
    ours._memory[place] = ord("w")
    assert (theirs.take(), theirs.take()) == (b"whole", None)


def test_an_end_that_polls_notices_that_the_other_has_gone(sharing):
    near, far = sharing
    near.set_polling(True)
    near.send(b"last")
    far.receive()
    far.close()
    with pytest.raises(ConnectionError):
        near.receive()


def test_an_end_that_cannot_open_the_memory_keeps_to_the_socket(ends, monkeypatch):
    near, far = map(Stream, ends)
    near.share_memory()
    monkeypatch.setattr(shared_memory, "_map", lambda _: os.open("/no/such/memory", os.O_RDWR))
    for message in (b"first", b"second"):
        near.set_polling(True)
        near.send(message)
        assert (far.receive(), far.polls) == (message, False)
    near.close()


def test_the_simulator_opens_no_memory_that_the_other_end_names(sharing):
    near, far = sharing
    far.share_memory()
    with pytest.raises(wire.WireError, match="unknown kind"):
        near.receive()
