"""Running the team's code in a copy of its project, so that nothing that it writes lands there.

| Module | Job |
|---|---|
| `paths` | where each path that the code names really leads |
| `file_functions` | sends Python's and the libraries' file functions through `paths` |
| `imports` | loads the code as a deployed robot does, under the names of the team's own files |
| `flushing` | gets what the code has logged or saved onto the disk at the end |
"""

import os
import sys
from pathlib import Path

from frcsim_bridge import exits
from frcsim_bridge.working_copy import WorkingCopy
from frcsim_bridge.workspace import file_functions, flushing, imports
from frcsim_bridge.workspace.paths import Paths

_paths: Paths | None = None


def enter(project: Path, scratch: Path) -> None:
    """`scratch` is an empty folder, which the supervisor clears away afterwards."""
    global _paths
    copy = WorkingCopy(scratch)
    try:
        _paths = Paths(project, copy)
    except OSError:
        exits.fail_to_copy(scratch)
    os.chdir(copy.folder)
    # RobotPy finds the operating and deploy directories beside one of these two files.
    sys.modules["__main__"].__file__ = str(copy.folder / "robot.py")
    if "robotpy.main" in sys.modules:
        vars(sys.modules["robotpy.main"])["robot_py_path"] = copy.folder / "robot.py"
    sys.path.insert(0, str(copy.folder))
    imports.install(_paths)
    file_functions.install(_paths)
    flushing.install()


def use_controllers_paths() -> None:
    """From now on the project is at /home/lvuser/py, and a USB drive is at /u."""
    assert _paths is not None
    _paths.become_controller()


def keep_asserts() -> None:
    """For the modules that are imported from now on."""
    imports.keeps_asserts = True


def original(path: str | Path) -> Path:
    """The team's own file, for a path in the copy. Any other path is returned as it is."""
    return Path(path) if _paths is None else _paths.original(Path(path))
