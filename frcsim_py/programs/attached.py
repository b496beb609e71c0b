"""Running a Python robot in frcsim's own process, where a debugger can reach it."""

import contextlib
import os
import runpy
import sys
from pathlib import Path

from frcsim_bridge import exits
from frcsim_py.programs.descendants import MARK, hold_descendants
from frcsim_py.programs.process import RUNS, new_scratch, start_supervisor, stop_supervisor
from frcsim_py.programs.supervisor import Run


def run_here(project: Path, port: int) -> None:
    """The process ends with the robot. A supervisor cleans up, even if a debugger kills it."""
    run = Run(os.path.realpath(project), new_scratch(), RUNS, [], os.getpid())
    # The debugger of VS Code and PyCharm would hold any Python that we start, to debug that too.
    unseen = getattr(sys.modules.get("pydevd"), "skip_subprocess_arg_patch", contextlib.nullcontext)
    with unseen():
        supervisor = start_supervisor(run)
    os.environ[MARK] = run.scratch
    hold_descendants()
    if sys.platform != "win32":  # Windows can't remove the folder until this process has left it
        exits.cleanups.append(lambda: stop_supervisor(supervisor))
    sys.argv = ["frcsim_bridge", run.project, "--port", str(port), "--scratch", run.scratch]
    runpy.run_module("frcsim_bridge", run_name="__main__")
