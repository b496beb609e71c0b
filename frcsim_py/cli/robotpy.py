"""robotpy frcsim. RobotPy loads this for every one of its commands, so it imports nothing heavy."""

import argparse
import sys
from pathlib import Path

OWN_FLAGS = ("--help", "--version")


class Frcsim:
    """Run the robot code against a 3D physical robot"""

    def __init__(self, parser: argparse.ArgumentParser) -> None:
        parser.prefix_chars = "\0"  # so that our flags, and --help, reach our own parser
        parser.add_argument("arguments", nargs="*")

    def run(self, project_path: Path, arguments: list[str]) -> None:
        """The same commands as `frcsim`, with this project filled in. With none, it is `run`."""
        import inspect

        from frcsim_py.cli.main import app, main

        if not arguments or (arguments[0].startswith("-") and arguments[0] not in OWN_FLAGS):
            arguments = ["run", *arguments]
        for command in app.registered_commands:
            function = command.callback
            if function is None or function.__name__.replace("_", "-") != arguments[0]:
                continue
            if {"project", "projects"} & inspect.signature(function).parameters.keys():
                arguments.insert(1, str(project_path))
        sys.argv[1:] = arguments
        main()
