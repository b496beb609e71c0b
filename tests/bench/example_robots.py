"""The examples' multiples of real time: `python tests/bench/example_robots.py [match|open]`.

match  A whole match on the full field, driving in circles with any intake running.
open   The three swerves, driving for a minute on the `open` field.

Each round also times lockstep.py's peer, and gives each speed as if the peer had run at 240.
"""

import json
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from lockstep import peer_speed

from support import ROBOTS, run_json

USUAL_PEER = 240
JOBS = {  # the rounds, the robots and the flags
    "match": (
        5,
        ("tank", "kitbot", "rev_swerve", "ctre_swerve", "swerve"),
        "--field rebuilt --match --stick 0:1=-0.4 --stick 0:4=0.3 --button 0:5",
    ),
    "open": (
        5,
        ("rev_swerve", "ctre_swerve", "swerve"),
        "--field open --teleop 60 --stick 0:1=-0.5 --stick 0:4=0.3",
    ),
}


def measure(rounds, names, flags):
    speeds, hashes = {name: [] for name in names}, {name: set() for name in names}
    peers = []
    for _ in range(rounds):
        peers.append(peer_speed())
        for name, measured in speeds.items():
            summary = run_json(ROBOTS / name, *flags.split())
            measured.append(summary["time"] / summary["wall_time"])
            hashes[name].add(summary["state_hash"])
            assert len(hashes[name]) == 1, f"Two runs of {name} differ."
    figures = {"peer": round(statistics.median(peers))}
    for name, measured in speeds.items():
        scaled = [ours / peer * USUAL_PEER for ours, peer in zip(measured, peers, strict=True)]
        figures[name] = {
            "times_real_time": round(statistics.median(measured), 1),
            "scaled": round(statistics.median(scaled), 1),
        }
    return figures


if __name__ == "__main__":
    for job in sys.argv[1:] or JOBS:
        print(job, json.dumps(measure(*JOBS[job])))
