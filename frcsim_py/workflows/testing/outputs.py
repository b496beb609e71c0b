"""What tests and trials both show of a failure: the robot's last lines, and how to replay it."""

from pathlib import Path

from frcsim_bridge import shell

KEPT_LINES = 30  # of what a robot that failed had printed


def replay_command(recording: Path) -> str:
    return shell.frcsim("replay", recording.absolute(), "--view")
