"""On loopback: a process that plays the controller, and a relay that spoils the network."""

import contextlib
import json
import os
import queue
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

from frcsim_py.links.networktables import NetworkTablesLink
from frcsim_py.session.settings import Settings
from frcsim_py.session.setup import launch_session
from frcsim_py.workflows.hil.installing import copy_library
from support import FRCSIM, PATIENCE, ROBOTS, free_port, wait_for, write_project

ENABLE = "from frcsim_bridge import hil\nhil.enable()\n"


def deployed(project):
    """As a team would: the library is copied in, and robot.py gets its two lines."""
    copy_library(project)
    (project / "robot.py").write_text(ENABLE + (project / "robot.py").read_text("utf-8"), "utf-8")
    return project


def example(name, folder):
    return deployed(shutil.copytree(ROBOTS / name, folder / name))


def hil_project(folder, *code_and_model):
    return deployed(write_project(folder, *code_and_model))


@contextlib.contextmanager
def on_hil(project, port, field="open", start=None, **options):
    """A booted session whose robot is at this port."""
    link = NetworkTablesLink("127.0.0.1", port, **{"patience": PATIENCE} | options)
    with launch_session(Settings(project, field=field, start=start), link=link) as session:
        link.on_mode = session.set_mode
        session.boot()
        yield session


def start_hil(project, controller, *flags):
    command = [*FRCSIM, "hil", project, "--host", controller.host, "--field", "empty", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(list(map(str, command)), **pipes)


class Controller:
    """Runs tests/hil/controller.py, which says what the commands are."""

    def __init__(self, project, *commands, port=None, armed=True):
        self.port, self.lines = port or free_port(), []
        self.host = f"127.0.0.1:{self.port}"
        script = Path(__file__).parent / "hil" / "controller.py"
        self.process = subprocess.Popen(
            [sys.executable, script, project, str(self.port), *commands],
            env=os.environ | {"FRCSIM_HIL": "1" if armed else "", "PYTHONUNBUFFERED": ""},
            cwd=project,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.reader = threading.Thread(target=lambda: self.lines.extend(self.process.stdout))
        self.reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.reader.join()
        print("".join(line for line in self.lines if not line.startswith("REPORT"))[-3000:])

    def tell(self, command):
        print(command, file=self.process.stdin, flush=True)

    def said(self, start):
        return [line.removeprefix(start).strip() for line in self.lines if line.startswith(start)]

    def reports(self):
        return [json.loads(text) for text in self.said("REPORT ")]

    def real_hardware(self):
        before = len(self.said("HARDWARE"))
        self.tell("hardware")
        return wait_for(lambda: self.said("HARDWARE")[before:])[0]


class Relay:
    """Passes TCP on to a port, `delay` seconds late each way. While `cut`, nothing passes."""

    def __init__(self, port, delay):
        self.target, self.delay, self.cut = port, delay, False
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.cut = False
        _hang_up(self.listener)

    def _accept(self):
        while True:
            try:
                near, _ = self.listener.accept()
            except OSError:
                return
            try:
                far = socket.create_connection(("127.0.0.1", self.target))
            except OSError:
                near.close()
                continue
            for source, sink in ((near, far), (far, near)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                held = queue.SimpleQueue()
                threading.Thread(target=self._take, args=(source, held), daemon=True).start()
                threading.Thread(target=self._give, args=(held, sink), daemon=True).start()

    def _take(self, source, held):
        data = True
        while data:
            try:
                data = source.recv(65536)
            except OSError:
                data = b""
            held.put((time.monotonic() + self.delay, data))

    def _give(self, held, sink):
        data = True
        while data:
            due, data = held.get()
            time.sleep(max(due - time.monotonic(), 0))
            while self.cut:
                time.sleep(0.005)
            try:
                sink.sendall(data)
            except OSError:
                break
        _hang_up(sink)


def _hang_up(connection):
    try:
        connection.shutdown(socket.SHUT_RDWR)
    except OSError:
        pass  # the other end has gone already
    finally:
        connection.close()
