"""A whole lockstep run against WPILib's in-process drivetrain model, interleaved.

python tests/bench/lockstep.py
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))
SECONDS, ROUNDS = 100, 5
ROBOT = """
import wpilib, wpilib.drive

class Robot(wpilib.TimedRobot):
    def robotInit(self):
        self.left, self.right = wpilib.PWMSparkMax(0), wpilib.PWMSparkMax(1)
        self.drive = wpilib.drive.DifferentialDrive(self.left, self.right)
        self.encoder = wpilib.Encoder(0, 1)

    def autonomousPeriodic(self):
        self.drive.arcadeDrive(0.5, 0.2)
"""


def peer(project):
    """The same robot with `DifferentialDrivetrainSim`, and no second process."""
    import hal.simulation
    from wpilib import simulation
    from wpimath.system.plant import DCMotor

    sys.path.insert(0, project)
    from robot import Robot

    class Simulated(Robot):
        def _simulationInit(self):
            self.plant = simulation.DifferentialDrivetrainSim(
                DCMotor.CIM(2), 8.45, 5, 50, 0.0762, 0.56
            )
            self.counter = simulation.EncoderSim(self.encoder)

        def _simulationPeriodic(self):
            self.plant.setInputs(12 * self.left.get(), 12 * self.right.get())
            self.plant.update(0.02)
            self.counter.setDistance(self.plant.getLeftPosition())

    hal.initialize(500, 0)
    hal.simulation.pauseTiming()
    import ntcore

    ntcore.NetworkTableInstance.getDefault().startLocal()
    threading.Thread(target=Simulated().startCompetition, daemon=True).start()
    while not hal.simulation.getProgramStarted():
        time.sleep(0.01)
    station = simulation.DriverStationSim
    for switch in (station.setDsAttached, station.setAutonomous, station.setEnabled):
        switch(True)
    start = time.perf_counter()
    for _ in range(SECONDS * 50):
        station.notifyNewData()
        simulation.stepTiming(0.02)
    print(f"\n{SECONDS / (time.perf_counter() - start)}", flush=True)
    os._exit(0)


def peer_speed():
    """Its multiple of real time, in a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "robot.py").write_text(ROBOT)
        printed = subprocess.check_output([sys.executable, __file__, folder], cwd=folder)
    return float(printed.split()[-1])


def start_up(command):
    """Seconds for a run of one frame, and the simulator's peak memory in MB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    return time.perf_counter() - start, peak / 1e6


def main():
    from support import FRCSIM, TANK_TOML, run_json, write_project

    encoder = '["pwm:0"], encoder = { device = "encoder:0", pulses_per_rev = 2048 }'
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        project = write_project(Path(folder), ROBOT, TANK_TOML.replace('["pwm:0"]', encoder))
        run_json(project, "--auto", 0)  # compiles, if it must
        for _ in range(ROUNDS):
            summary = run_json(project, "--auto", SECONDS)
            ours = summary["time"] / summary["wall_time"]
            theirs = peer_speed()
            brief = [*FRCSIM, "run", folder, "--field", "empty", "--auto", "0.02", "--json"]
            rows.append((ours, theirs, ours / theirs, *start_up(brief)))
    names = ("times_real_time", "peer_times_real_time", "ratio", "warm_start_seconds", "megabytes")
    medians = (round(statistics.median(column), 2) for column in zip(*rows, strict=True))
    print(json.dumps(dict(zip(names, medians, strict=True))))


if __name__ == "__main__":
    peer(sys.argv[1]) if len(sys.argv) > 1 else main()
