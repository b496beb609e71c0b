"""Trials of robots/rev_swerve: `python tests/bench/trials.py PEER [COUNT] [ROUNDS]`.

Each is a 20 s autonomous on the full field. PEER is the `frcsim` command of another install, such
as the last release's, and the two take turns.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support import FRCSIM, ROBOTS


def seconds_for(command, count):
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(
            ROBOTS / "rev_swerve", Path(folder, "robot"), ignore=shutil.ignore_patterns(".frcsim")
        )
        flags = ("--auto-name", "Across", "-n", str(count // 2), "--json")
        started = time.perf_counter()
        printed = subprocess.run([*command, "trials", project, *flags], stdout=subprocess.PIPE)
        seconds = time.perf_counter() - started
    [auto] = json.loads(printed.stdout)["autos"]
    assert len(auto["trials"]) == count and not any(row["error"] for row in auto["trials"])
    return seconds


def main(peer, count="100", rounds="3"):
    commands = (FRCSIM, [peer])
    for command in commands:
        seconds_for(command, 2)  # compiles the physics, if need be
    times = [[seconds_for(each, int(count)) for each in commands] for _ in range(int(rounds))]
    columns = (*zip(*times, strict=True), [ours / theirs for ours, theirs in times])
    medians = (round(statistics.median(column), 2) for column in columns)
    print(json.dumps(dict(zip(("seconds", "peer_seconds", "ratio"), medians, strict=True))))


if __name__ == "__main__":
    main(*sys.argv[1:])
