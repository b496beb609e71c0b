"""The commands that frcsim prints for a user to paste."""

import subprocess
from types import SimpleNamespace

import pytest

from frcsim_bridge import shell

AWKWARD = [
    "a b",
    "Équipe's",
    "2,4,0",
    "a@b",
    "x[y]",
    "*",
    "~",
    "$HOME",
    "a`b",
    'a"b',
    "a&b",
    "(a)",
    "#",
    "a\\",
    "",
]


def test_a_real_shell_gets_each_argument_back():
    line = " ".join(["printf '%s\\n'", *map(shell.quoted, AWKWARD)])
    printed = subprocess.run(["sh", "-c", line], capture_output=True, check=True).stdout
    assert printed.decode().splitlines() == AWKWARD


def test_the_printed_command_starts_this_frcsim_whatever_is_on_the_path(tmp_path, monkeypatch):
    for name in ("frcsim", "python"):
        (tmp_path / name).write_text("#!/bin/sh\necho another\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    printed = subprocess.run(shell.frcsim("--version"), shell=True, capture_output=True, text=True)
    assert printed.stdout.startswith("frcsim 0.")


@pytest.mark.parametrize(
    ("executable", "is_virtual", "start"),
    [
        (r"C:\Users\Ana Lee\Python313\python.exe", False, "py -3.13"),
        (r"C:\robot\.venv\Scripts\python.exe", True, r"C:\robot\.venv\Scripts\python.exe"),
        (r"C:\My robot\python.exe", True, r'cmd /c call "C:\My robot\python.exe"'),
    ],
)
def test_on_windows_a_command_never_begins_with_a_quote(executable, is_virtual, start, monkeypatch):
    windows = SimpleNamespace(
        platform="win32",
        executable=executable,
        prefix="venv" if is_virtual else "base",
        base_prefix="base",
        version_info=SimpleNamespace(major=3, minor=13),
    )
    monkeypatch.setattr(shell, "sys", windows)
    monkeypatch.setattr(shell.shutil, "which", {"py": r"C:\Windows\py.exe"}.get)
    assert shell.pip_install("dask[distributed]") == f'{start} -m pip install "dask[distributed]"'
    assert shell.frcsim("run", r"C:\Ana's $5") == rf"{start} -m frcsim_py run 'C:\Ana''s $5'"
