"""Playing a run's volts through the simulator."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from frcsim_py.errors import SimulationError
from frcsim_py.physics import arrange
from frcsim_py.physics.algebra import add, cross
from frcsim_py.physics.scene import AT_SPEED, DYNAMIC, HEALTHY, NONE
from frcsim_py.physics.step import compiled_steps
from frcsim_py.physics.tables import Table, address_of, is_table
from frcsim_py.robot.model import Model
from frcsim_py.robot.robot import Robot
from frcsim_py.workflows.calibration import odometry
from frcsim_py.workflows.calibration.runs import Run
from frcsim_py.world import parts
from frcsim_py.world.checks import Array
from frcsim_py.world.world import World

STIFF_SUPPLY = 40.0  # V: with no resistance, a duty of V/40 is exactly the logged volts
MOST_CONTACTS = 400


class Motion(NamedTuple):
    """What the simulator did, with a row for each sample of a run."""

    speed: Array  # of each gearbox, in the log's units
    pose: Array | None = None  # a drive's x, y and unwrapped heading, from a start at 0, 0, 0


def on_carpet(model: Model) -> Robot:
    world = World()
    world.add_floor()
    return Robot(world, model, (0.0, 0.0, 0.0))


class Playback:
    """A world in which only these links are free, and their motors get the logged volts."""

    def __init__(self, links: Sequence[parts.Link], scale: float = 1.0) -> None:
        """`scale` is the log's units in one of a joint's."""
        self.scene = scene = links[0].store.scene
        self.scale, self.joints = scale, [link.indices["joints"] for link in links]
        for index, joint in enumerate(scene.joints):
            if index in self.joints:
                joint.low, joint.high = -math.inf, math.inf
            elif joint.leader == NONE and joint.drive == DYNAMIC and not joint.rolls:
                joint.drive, joint.target = AT_SPEED, 0.0
        scene.controllers.length = 0
        battery = scene.batteries[0]
        battery.open_voltage = STIFF_SUPPLY
        battery.resistance = battery.droop = battery.brownout_voltage = 0.0
        arrange.arrange(scene)
        arrange.make_room(scene, MOST_CONTACTS if scene.shapes.length else 0, 0)
        motors = scene.motors
        # For each link, the sign that makes each motor push it forwards, or 0 if it is another's.
        self.signs = np.array(
            [np.sign(motors.column("ratio")) * (motors.column("joint") == j) for j in self.joints]
        )
        tables: list[Table[object]] = [
            getattr(scene, name) for name, hint in scene.fields.items() if is_table(hint)
        ]
        # A table in columns holds balls, of which there are none here, or what each step renews.
        self._as_built = [
            (each, each.length, each.data[: each.length].tobytes())
            for each in tables
            if not each.is_in_columns
        ]

    def _reset_for(self, run: Run, offset: float) -> None:
        for table, length, content in self._as_built:
            table.length = length
            table.data.data.cast("B")[: len(content)] = content
        self.scene.steps_taken = 0
        for column, index in enumerate(self.joints):
            joint = self.scene.joints[index]
            joint.position = (run.position[0, column] + offset) / self.scale
            joint.speed = run.start_speed[column] / self.scale
            if run.stop_side:
                setattr(joint, "low" if run.stop_side < 0 else "high", joint.position)

    def _follow(
        self, run: Run, inputs: Sequence[tuple[Array, Array]], watched: Sequence[Array]
    ) -> list[Array]:
        """Each input is a column of the scene, with a row of values for each sample.

        Gives the history of each watched column. This loop is where a fit spends its time.
        """
        scene, samples = self.scene, len(run.volts)
        duties = run.volts / STIFF_SUPPLY @ self.signs
        inputs = [(scene.motors.column("duty"), duties), *inputs]
        outputs = [(np.tile(column, (samples, 1)), column) for column in watched]
        advance, address = compiled_steps.machine_code, address_of(scene)
        steps, release = round(run.period / scene.step), run.stop_samples if run.stop_side else -1
        for index in range(samples - 1):
            if index == release:
                joint = scene.joints[self.joints[0]]
                joint.low, joint.high = -math.inf, math.inf
            for column, rows in inputs:
                column[:] = rows[index]
            if advance(address, steps) != HEALTHY:
                cure = "Check the model's values, and the log's units."
                raise SimulationError("fit.diverged", "", "The simulation of a run failed.", cure)
            for history, column in outputs:
                history[index + 1] = column
        return [history for history, _ in outputs]

    def play(self, run: Run, offset: float = 0.0) -> Motion:
        """`offset` is the joint's position when its sensor reads zero."""
        self._reset_for(run, offset)
        (speeds,) = self._follow(run, [], [self.scene.joints.column("speed")])
        return Motion(speeds[:, self.joints] * self.scale)


class SteeringPlayback(Playback):
    """Through a module's coupling, its drive motor's torque turns the steering too."""

    def __init__(self, links: Sequence[parts.Link], torque_per_volt: float) -> None:
        super().__init__(links)
        self.torque_per_volt = torque_per_volt

    def play(self, run: Run, offset: float = 0.0) -> Motion:
        self._reset_for(run, 0.0)
        joints = self.scene.joints
        push = 0 * run.volts if run.wheel_push is None else run.wheel_push
        efforts = (joints.column("effort"), self.torque_per_volt * push)
        return Motion(self._follow(run, [efforts], [joints.column("speed")])[0])


class DrivePlayback(Playback):
    """The whole robot on endless carpet. Its modules steer as the log says, or else ahead."""

    def __init__(self, model: Model) -> None:
        self.robot = robot = on_carpet(model)
        self.steering = [link.indices["joints"] for _, _, link in robot.wheels if link is not None]
        for index in self.steering:
            robot.chassis.store.scene.joints[index].drive = AT_SPEED
        # The robot's code turns a wheel's angle into metres by the diameter that it believes in.
        super().__init__([wheel for wheel, _, _ in robot.wheels], model.drive.wheel_diameter / 2)
        self.coupling: float = getattr(model.drive, "coupling", 0.0) / model.drive.gearing

    def play(self, run: Run, offset: float = 0.0) -> Motion:
        scene, drive = self.scene, self.robot.model.drive
        self._reset_for(run, 0.0)
        rates = np.zeros((len(run.volts), scene.joints.length))
        scene.joints.column("position")[self.steering] = (
            0.0 if run.angles is None else run.angles[0]
        )
        if run.angles is not None:
            rates[:-1, self.steering] = np.diff(run.angles, axis=0) / run.period
        angles = None if run.angles is None else run.angles[:1]
        rims = run.start_speed[None] * drive.radius / self.scale
        forward, left, spin = odometry.chassis_speeds(drive, rims, angles)[0]
        if run.heading is not None and run.start_speed.any() and drive.type == "differential":
            spin = (run.heading[1] - run.heading[0]) / run.period  # its wheels scrub
        body, center = scene.bodies[self.robot.root], self.robot.center_of_mass
        body.angular_velocity = (0.0, 0.0, spin)
        body.velocity = add((forward, left, 0.0), cross(body.angular_velocity, center))
        watched = [
            scene.bodies.column(name)[self.robot.root] for name in ("position", "orientation")
        ]
        speeds, places, turns = self._follow(
            run, [(scene.joints.column("target"), rates)], [scene.joints.column("speed"), *watched]
        )
        wheels = speeds[:, self.joints]
        if self.coupling:  # the sensor is on the motor, which steering turns too
            wheels = wheels + self.coupling * speeds[:, self.steering]
        w, x, y, z = turns.T
        heading = np.unwrap(np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))
        path = places[:, :2] - odometry.on_the_floor(np.array([center[:2]]), heading)
        return Motion(wheels * self.scale, np.column_stack([path, heading]))
