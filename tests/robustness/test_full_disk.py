import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from frcsim_py import InputError, files
from frcsim_py.workflows.hil.installing import copy_library
from support import FRCSIM, write_project


def test_a_full_disk_under_the_output_is_not_called_a_fault_of_ours():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*FRCSIM, "schema"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("error: [file.unwritable]") and result.stderr.count("\n") == 1


def test_a_library_that_does_not_fit_says_why_and_leaves_nothing(tmp_path, monkeypatch):
    def fill(source, target, **options):
        raise OSError(errno.ENOSPC, "No space left on device", str(target))

    monkeypatch.setattr(shutil, "copyfile", fill)
    with pytest.raises(InputError, match=r"frcsim_bridge: No space left on device\. Choose"):
        copy_library(write_project(tmp_path, "pass"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["frcsim.toml", "robot.py"]


def test_the_robot_never_gets_half_of_a_data_file(tmp_path, tmp_path_factory):
    (tmp_path / "path.json").write_text("{}")
    script = """import errno, pathlib, shutil, sys
from frcsim_bridge import workspace
def fill(*paths):
    raise OSError(errno.ENOSPC, "")
shutil.copyfile = fill
workspace.enter(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]))"""
    result = subprocess.run(
        [sys.executable, "-c", script, tmp_path, tmp_path_factory.mktemp("scratch")],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2 and "no room" in result.stderr


def test_a_write_that_cannot_even_be_cleaned_up_is_still_a_short_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"file\.unwritable"):
        files.write_text(tmp_path / "file" / "frcsim.toml", "")
