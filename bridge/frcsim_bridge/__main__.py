"""Starts a robot program against a simulator. frcsim runs this, under its supervisor.

It can be run by its path, with any Python that has RobotPy. It then loads this
package from frcsim's own environment, and nothing else.
"""

import argparse
import importlib.util
import sys
from pathlib import Path


def _load_package(folder: Path) -> None:
    spec = importlib.util.spec_from_file_location(folder.name, folder / "__init__.py")
    if spec is None or spec.loader is None:
        raise ImportError(folder.name)
    sys.modules[folder.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


def _require_wpilib() -> None:
    if importlib.util.find_spec("wpilib") is None:
        from frcsim_bridge import shell

        print(
            f"error: [python.missing-package] {sys.executable}: It has no robotpy. "
            f"Install it with: {shell.pip_install('robotpy')}",
            file=sys.stderr,
        )
        sys.exit(2)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m frcsim_bridge", description=__doc__)
    parser.add_argument("project", type=Path, help="the folder with robot.py")
    parser.add_argument("--port", type=int, help="the simulator's")
    parser.add_argument("--scratch", type=Path, required=True, help="an empty folder to work in")
    parser.add_argument("--supervised", action="store_true", help="frcsim started this process")
    parser.add_argument("--any-port", action="store_true", help="leave 5810 to another robot")
    options = parser.parse_args()
    if sys.version_info < (3, 11):  # noqa: UP036
        print(f"error: [python.too-old] {sys.executable}: Use 3.11 or newer.", file=sys.stderr)
        sys.exit(2)
    if "frcsim_bridge" not in sys.modules:
        here = Path(__file__).resolve().parent
        sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
        _load_package(here)
    _require_wpilib()

    from frcsim_bridge import exits

    try:
        from frcsim_bridge.agent import run
    except Exception as error:  # Our modules look up WPILib's classes as they are imported.
        exits.fail_in_bridge(error)

    run(
        options.project.resolve(),
        options.port,
        options.scratch,
        options.supervised,
        options.any_port,
    )


if __name__ == "__main__":
    main()
