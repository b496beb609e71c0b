"""The simulator's side of a frame, in µs: `python tests/bench/frame.py [EXAMPLE...]`.

An example plays a match once with its code. The rounds then feed the same commands to the frame
loop with no second process. `physics` is the compiled step, `waited_for` is all else that the code
has to wait for, and `alongside` is what the simulator does while the code runs. Packing the frames
and sending them are left out.
"""

import json
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from frcsim_bridge.wire import Mode
from frcsim_py.links.link import Link
from frcsim_py.session.driver_station import Joystick
from frcsim_py.session.inputs import ROBOT_MODES
from frcsim_py.session.settings import Settings
from frcsim_py.session.setup import launch_session
from frcsim_py.world import world
from support import ROBOTS

EXAMPLES, ROUNDS = ("tank", "kitbot", "rev_swerve", "ctre_swerve", "swerve"), 5


class RepeatingLink(Link):
    """It gives the commands of an earlier run, and times the wait for each."""

    def __init__(self, commands):
        self.commands, self.seconds = iter(commands), 0.0

    def start(self, devices, readings, seed):
        self.send(readings)

    def send(self, readings):
        self.sent = time.perf_counter()

    def receive(self):
        self.seconds += time.perf_counter() - self.sent
        return next(self.commands)

    def close(self):
        pass


def play(session):
    """As `example_robots.py match` does."""
    for mode, seconds in session.game.schedule():
        if ROBOT_MODES[mode] == Mode.TELEOP:
            session.players[0].station.hold({0: Joystick({1: -0.4, 4: 0.3}, {5})})
        session.play(ROBOT_MODES[mode], seconds)


def record(settings):
    with launch_session(settings, any_port=True, keep=None) as session:
        link, commands = session.players[0].link, []
        receive = link.receive
        link.receive = lambda: commands.append(receive()) or commands[-1]
        session.boot()
        play(session)
        return commands, session.world.state_hash


def repeat(settings, commands, state_hash):
    link, compiled_steps, physics = RepeatingLink(commands), world.compiled_steps, []

    def timed_steps(scene, count):
        start = time.perf_counter()
        status = compiled_steps(scene, count)
        physics.append(time.perf_counter() - start)
        return status

    with launch_session(settings, link=link) as session:
        session.boot()
        link.seconds, world.compiled_steps = 0.0, timed_steps
        play(session)
        world.compiled_steps = compiled_steps
        assert session.world.state_hash == state_hash, "The same commands gave another match."
    parts = sum(physics), session.wall_time - sum(physics) - link.seconds, link.seconds
    return [1e6 * seconds / len(physics) for seconds in parts]


if __name__ == "__main__":
    for name in sys.argv[1:] or EXAMPLES:
        settings = Settings(ROBOTS / name, field="rebuilt")
        match = record(settings)
        rounds = [repeat(settings, *match) for _ in range(ROUNDS)]
        medians = [round(statistics.median(column)) for column in zip(*rounds, strict=True)]
        parts = zip(("physics", "waited_for", "alongside"), medians, strict=True)
        print(name, json.dumps(dict(parts)))
