"""How much longer a command takes when nothing is compiled yet. Its robot has a camera.

python tests/bench/first_compile.py
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
ROBOT = Path(__file__).parents[2] / "robots" / "swerve"
# The command as usual, but that it sees no cache other than the folder that it is given.
SCRIPT = """
import pathlib, sys
from frcsim_py.cli.main import main
from frcsim_py.physics import machine_code
folder = pathlib.Path(sys.argv.pop(1))
machine_code._cache_folders = lambda: [folder]
main()
"""


def seconds_of_a_run(cache):
    command = [sys.executable, "-c", SCRIPT, cache, "run", ROBOT, "--auto", "1", "--json"]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def one_round():
    with tempfile.TemporaryDirectory() as cache:
        first, second = seconds_of_a_run(cache), seconds_of_a_run(cache)
        assert list(Path(cache).glob("take_steps-*.zip"))
    return {"first run, s": first, "second run, s": second, "the wait, s": first - second}


if __name__ == "__main__":
    rows = [one_round() for _ in range(ROUNDS)]
    medians = {key: round(statistics.median(row[key] for row in rows), 1) for key in rows[0]}
    print(json.dumps(medians, indent=1))
