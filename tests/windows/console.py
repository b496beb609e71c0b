"""Runs under Wine: it starts a command in a console of its own, and ends it as a user would.

`python console.py COMMAND...` waits for a line on its input: "ctrl-c" presses that in the console,
and "kill" ends frcsim's own process as Task Manager does. It then exits with the command's status,
once every Python that the command started has gone.
"""

import ctypes
import os
import subprocess
import sys
import time

import psutil

CTRL_C_EVENT, EVERY_PROCESS = 0, 0
PATIENCE = 30  # s


def pythons():
    found = psutil.process_iter(["name"])
    return {each.pid for each in found if each.info["name"] in ("python.exe", "py.exe")}


def press_ctrl_c(process):
    system = ctypes.WinDLL("kernel32")
    system.FreeConsole()
    assert system.AttachConsole(process.pid)
    system.SetConsoleCtrlHandler(None, True)  # so that this process ignores it
    assert system.GenerateConsoleCtrlEvent(CTRL_C_EVENT, EVERY_PROCESS)


def main(*command):
    before = pythons()
    streams = {"stdin": subprocess.DEVNULL, "stdout": sys.stdout, "stderr": sys.stderr}
    process = subprocess.Popen(command, creationflags=subprocess.CREATE_NO_WINDOW, **streams)
    if sys.stdin.readline().strip() == "ctrl-c":
        press_ctrl_c(process)
    else:  # A virtual environment's python.exe only starts the real one.
        (real,) = [each for each in psutil.Process(process.pid).children() if each.pid in pythons()]
        real.kill()
    status, deadline = process.wait(PATIENCE), time.monotonic() + PATIENCE
    while left := pythons() - before:
        assert time.monotonic() < deadline, f"These outlived frcsim: {left}"
        time.sleep(0.2)
    os._exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
