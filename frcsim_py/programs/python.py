"""The command that starts a Python robot."""

import os
import shutil
import sys
from pathlib import Path

from frcsim_py.errors import InputError
from frcsim_py.programs.process import Launch, RobotProcess, folder_of, new_scratch


def _find_python(python: str | None) -> str:
    """An interpreter by name, by path, or by its virtual environment's folder."""
    if python is None:
        return sys.executable
    for candidate in (python, Path(python, "bin", "python"), Path(python, "Scripts", "python.exe")):
        if found := shutil.which(candidate):
            return str(Path(found).absolute())  # resolving links would leave the environment
    cure = "Give the Python that has the robot's packages."
    raise InputError("python.missing", "--python", f'"{python}" is not a program.', cure)


def start_python(launch: Launch, port: int) -> RobotProcess:
    python = _find_python(launch.python)
    project, scratch = os.path.realpath(launch.project), new_scratch()
    command = [python, str(folder_of("frcsim_bridge") / "__main__.py"), project]
    command += ["--port", str(port), "--scratch", scratch, "--supervised"]
    command += [] if launch.is_first else ["--any-port"]
    return RobotProcess(
        launch, scratch, command, launch.project / "robot.py", python == sys.executable
    )
