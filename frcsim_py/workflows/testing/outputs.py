"""Where tests and trials leave their files, and the command that shows a recording."""

from pathlib import Path

from frcsim_bridge import shell
from frcsim_py.files import output_folder as output_folder

KEPT_LINES = 30  # of what a robot that failed had printed


def replay_command(recording: Path) -> str:
    return shell.frcsim("replay", recording.absolute(), "--view")
