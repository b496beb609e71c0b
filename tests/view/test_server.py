import contextlib
import http.client
import json
import random
import socket

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from drivers import Page, socket_of
from frcsim_py.errors import InputError
from frcsim_py.view import browser, server
from frcsim_py.view.access import Access
from frcsim_py.view.server import Server
from support import wait_for

PICTURE = b"\x08\0\0\0" + b'{"a": 0}'


@pytest.fixture
def served():
    with contextlib.closing(Server(0, seats=2)) as running:
        running.show({}, PICTURE, {})
        yield running


def get(served, path, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", served.port)) as client:
        client.request("GET", path, headers=headers)
        return client.getresponse()


def refusal(link, **options):
    with pytest.raises(InvalidStatus) as refused, connect(socket_of(link), proxy=None, **options):
        pass
    return refused.value.response.status_code, refused.value.response.body.decode()


def is_cut_off(served, *messages):
    with connect(socket_of(served.link(0)), proxy=None) as client:
        with pytest.raises(ConnectionClosed) as closed:
            for message in messages:
                client.send(message)
            while True:
                client.recv(timeout=30)
        return closed.value.rcvd is None or closed.value.rcvd.code in (1008, 1009)


def test_only_the_pages_own_files_are_served(served):
    page = get(served, "/main.js")
    assert (page.status, page.getheader("Content-Type")) == (200, "text/javascript; charset=utf-8")
    assert "script-src 'self';" in page.getheader("Content-Security-Policy")
    for path in ("/../server.py", "/%2e%2e/server.py", "/model/0", "/three"):
        assert get(served, path).status == 404


@pytest.mark.parametrize("origin", ["http://example.test", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(served, origin):
    status, text = refusal(served.link(0), origin=origin)
    assert status == 403 and "[view.origin]" in text
    with connect(
        socket_of(served.link(0)), proxy=None, origin=served.link(0).split("/#")[0]
    ) as own:
        assert "welcome" in own.recv(30)


@pytest.mark.parametrize("lan", [False, True])
def test_a_foreign_host_is_refused(served, lan):
    served.access = Access(1, lan)
    hosts = {"localhost": 200, "[::1]": 200, "192.168.1.5": 200 if lan else 403}
    hosts |= {"example.test": 403, "127.0.0.1.example.test": 403, "[": 403}
    assert {host: get(served, "/", Host=f"{host}:{served.port}").status for host in hosts} == hosts


def test_with_tokens_each_drives_only_its_own_robot_and_anyone_may_watch(served):
    served.access = Access(2, lan=True)  # as --lan has it, but still on loopback
    for token in ("", "&token=wrong", "&token=é", f"&token={served.access.tokens[1]}"):
        status, text = refusal(f"http://127.0.0.1:{served.port}/#robot=1{token}")
        assert status == 403 and "[view.token]" in text
    with Page(served.link()) as watcher, Page(served.link(1)) as driver:
        watcher.send("reset")
        watcher.socket.ping().wait(30)
        driver.send("disable")
        wait_for(lambda: served.inbox)
        assert [(seat, message.type) for seat, message in served.inbox] == [(1, "disable")]


def test_with_tokens_a_watcher_is_sent_only_what_was_called_public(served):
    served.access = Access(2, lan=True)
    served.tell("console", {"lines": ["secret"]})
    served.tell("practice", {"failure": "secret"}, public={"phase": "failed"})
    address = served.link().split("#")[0]
    for query in ("", "last=1", "last=1&token=wrong"):
        with Page(f"{address}#{query}") as watcher:
            wait_for(lambda: "practice" in watcher.latest)  # It was told last, so it is sent last.
            assert "secret" not in json.dumps(watcher.latest)
            assert watcher.latest["practice"]["phase"] == "failed"
    with Page(served.link(1)) as driver:
        wait_for(lambda: "practice" in driver.latest)
        assert driver.printed() == ["secret"] and driver.latest["practice"]["failure"] == "secret"


def test_the_bare_address_gives_the_last_seat_or_the_first_if_that_is_free(served):
    def seat(query):
        with Page(f"http://127.0.0.1:{served.port}/#{query}") as page:
            found = page.latest["welcome"]["seat"]
        wait_for(lambda: served.drivers.get(found) is None)
        return found

    assert [seat(query) for query in ("", "last=", "last=2", "last=9")] == [None, 0, 1, 0]
    with Page(served.link(0)):
        assert seat("last=") is None
    served.access = Access(2, lan=True)
    tokens = ("", *served.access.tokens)
    assert [seat(f"last=2&token={token}") for token in tokens] == [None, None, 1]


def test_a_newer_page_takes_the_seat(served):
    with Page(served.link(0)) as first, Page(served.link(0)):
        assert wait_for(lambda: first.socket.close_code) == server.SEAT_TAKEN
        assert wait_for(lambda: len(served.pages) == 1) and served.drivers[0] in served.pages


def test_size_rate_and_the_number_of_pages_are_capped(served, monkeypatch):
    disable = json.dumps({"type": "disable"})
    assert is_cut_off(served, disable + " " * server.MOST_BYTES) and not served.inbox
    assert is_cut_off(served, *[disable] * 20 * server.MOST_PER_SECOND)
    monkeypatch.setattr(server, "MOST_PAGES", 0)
    assert refusal(served.link())[0] == 503


def test_garbled_messages_close_the_page_and_reach_nobody(served):
    chance = random.Random(0)
    place = '{"type": "place", "x": 1, "y": 2, "yaw": 3}'
    garbled = [place.replace("1", bad) for bad in ("NaN", "1e999", "null", '"a"', "[" * 3000)]
    garbled += [place[: chance.randrange(len(place))] for _ in range(10)]
    garbled += [chance.randbytes(20), '{"type": "sticks", "ports": [{"axes": [2]}]}', "[]"]
    assert all(is_cut_off(served, message) for message in garbled) and not served.inbox


def test_a_stalled_page_is_skipped_and_then_gets_the_latest(served):
    stalled = connect(socket_of(served.link()), proxy=None, max_queue=1)
    with stalled, Page(served.link()) as keen:
        for number in range(1, 1001):
            served.draw(b"\x0c\0\0\0" + b'{"a": %5d}' % number + bytes(24_000))
            while keen.status["a"] != number:
                keen.socket.ping().wait(30)
        count = 0
        while b"1000}" not in bytes(stalled.recv(timeout=30, decode=False)[:20]):
            count += 1
    assert count < 500


def test_a_busy_port_and_a_missing_bundle_say_what_to_do(monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        with pytest.raises(InputError, match=r"port\.busy.*in use"):
            Server(busy.getsockname()[1])
        monkeypatch.setattr(server, "USUAL_PORT", busy.getsockname()[1])
        with contextlib.closing(Server()) as moved:
            assert moved.port != server.USUAL_PORT and get(moved, "/").status == 200
    monkeypatch.setattr(browser, "PAGE", tmp_path)
    with pytest.raises(InputError, match=r"view\.not-bundled.*pip install"):
        Server(0)
