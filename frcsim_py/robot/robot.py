"""A robot in a world, built from its model."""

import math
from pathlib import Path
from typing import Self

from frcsim_py.errors import InputError, suggest
from frcsim_py.field.game import Game
from frcsim_py.field.goals import AllianceGoal
from frcsim_py.field.outlines import rectangle
from frcsim_py.field.shots import Shot
from frcsim_py.notation.section import Problem, in_file, with_doubts
from frcsim_py.physics.algebra import (
    NO_ROTATION,
    ZERO,
    Quaternion,
    Vector,
    add,
    cross,
    rotate,
    subtract,
    transform_back,
)
from frcsim_py.physics.euler import yaw_of
from frcsim_py.robot.assembly import Assembly, Base
from frcsim_py.robot.cameras.camera import MountedCamera
from frcsim_py.robot.cameras.rangefinder import RangefinderPort
from frcsim_py.robot.gyro import GyroPort
from frcsim_py.robot.handling.activity import Activity
from frcsim_py.robot.handling.gripper import MountedGripper
from frcsim_py.robot.handling.hopper import Hopper, MountedHopper
from frcsim_py.robot.handling.intake import MountedIntake
from frcsim_py.robot.handling.launcher import MountedLauncher
from frcsim_py.robot.harness import Harness
from frcsim_py.robot.model import Model, load_model
from frcsim_py.world import parts
from frcsim_py.world.checks import Array
from frcsim_py.world.geometry import from_euler, to_euler, wrap_angle
from frcsim_py.world.world import World

REACH = 0.6  # m past the bumpers: a robot that is further from a goal isn't placing in it


def _add_mechanisms(model: Model, assembly: Assembly) -> None:
    for key, mechanism in model.mechanisms_in_order():
        mechanism.build(assembly, key)


def _mechanisms_alone(model: Model) -> list[parts.Link]:
    """The mechanisms' links as they start, in the robot's frame, for weighing the chassis."""
    world = World()
    base = Base(world.add_body(kinematic=True))
    _add_mechanisms(model, Assembly(world, base, 0.0, world.add_battery(), Harness(world)))
    return [part for part in world.parts if isinstance(part, parts.Link)]


class Robot:
    """Its pose is that of its centre at floor level, with +x forwards."""

    def __init__(self, world: World, model: Model, start: Vector, name: str = "robot") -> None:
        """`start` is x, y and yaw on the field."""
        self.model, self.name = model, name
        self.reach = math.hypot(*model.chassis.size[:2]) / 2  # m to a corner of its bumpers
        base = model.chassis.build(world, start, _mechanisms_alone(model), name)
        self.battery = model.battery.build(world)
        self.harness = Harness(world, model.sensors)
        assembly = Assembly(world, base, model.chassis.mass, self.battery, self.harness)
        model.drive.build(assembly)
        _add_mechanisms(model, assembly)
        if model.gyro is not None:
            model.gyro.build(assembly)
        for number, sensor in enumerate(model.rangefinder, 1):
            key = f"rangefinder[{number}]"
            self.harness.add(RangefinderPort(sensor, assembly, key), f"{key}.device")
        model.setup.add_buttons(self.harness)
        model.code.attach(self.harness)
        assert isinstance(base.body, parts.Body)
        self.chassis, self.center_of_mass = base.body, base.origin
        self.wheels = assembly.wheels
        self.mechanisms: dict[str, parts.Link] = {
            item.name: link
            for item in model.mechanism
            if isinstance(link := assembly.mechanisms[item.name].body, parts.Link)
        }
        self._bodies, self.root = world.store.scene.bodies, base.body.indices["bodies"]
        self._placed_for, self._placement = b"", (ZERO, NO_ROTATION)
        for number, climber in enumerate(model.climber, 1):
            climber.build(assembly, f"climber[{number}]")
        self.hopper = MountedHopper(model.hopper or Hopper(), assembly)
        self.intakes = [
            MountedIntake(table, assembly, self.hopper, f"intake[{number}]")
            for number, table in enumerate(model.intake, 1)
        ]
        self.launchers = [
            MountedLauncher(
                table,
                number,
                assembly,
                self.hopper,
                model.chassis.size,
                model.turret_of(table),
            )
            for number, table in enumerate(model.launcher)
        ]
        self.grippers = [
            MountedGripper(table, assembly, self.hopper, f"gripper[{number}]")
            for number, table in enumerate(model.gripper, 1)
        ]
        self.activity = Activity(
            self.mechanisms, self.intakes, self.launchers, self.grippers, model.chassis.size
        )
        self.cameras = [
            MountedCamera(camera, assembly, self.placement(), f"camera[{number}]")
            for number, camera in enumerate(model.camera, 1)
        ]
        self.game: Game | None = None
        self.alliance = "blue"
        self.shots: list[Shot] = []
        self.folder = Path()  # where the files that the model names are

    @classmethod
    def load(cls, world: World, path: Path, start: Vector, name: str = "robot") -> Self:
        return cls.from_file(world, load_model(Path(path)), path, start, name)

    @classmethod
    def from_file(cls, world: World, model: Model, path: Path, start: Vector, name: str) -> Self:
        """`model` was read from `path`, which errors then name."""
        try:
            robot = cls(world, model, start, name)
        except Problem as problem:
            raise with_doubts(in_file(path, problem), model.doubts()) from None
        except InputError as error:
            raise error.within(str(path)) from None
        robot.folder = Path(path).parent
        return robot

    def join(self, game: Game, alliance: str) -> None:
        """Enter a match, with the preloads that the model asks for and the game allows."""
        game.contestants[alliance].append(self)
        self.game, self.alliance, pieces = game, alliance, game.pieces
        for camera in self.cameras:
            camera.look_at(game.field, game.seed, self.name)
        for intake in self.intakes:
            intake.add_zone(pieces.zones)
        for gripper in self.grippers:
            gripper.add_zone(pieces.zones)
        hopper = self.model.hopper
        wanted = (
            0 if hopper is None else hopper.capacity if hopper.preload is None else hopper.preload
        )
        allowed = game.field.file.most_preloads
        for gripper in (gripper for gripper in self.grippers if gripper.settings.preload):
            if (
                allowed
                and (index := game.take_preload(alliance, gripper.settings.takes)) is not None
            ):
                gripper.hold(pieces, index)
                allowed -= 1
        for _ in range(min(wanted, self.hopper.capacity, allowed)):
            if (index := game.take_preload(alliance, bool)) is not None:
                self.hopper.add(pieces, index)

    def warnings(self) -> list[str]:
        kinds = {} if self.game is None else self.game.pieces.kinds
        found = [*map(str, self.model.doubts()), *self.harness.warnings()]
        return found + [
            f'[{table}.unknown-piece] {table}[{number}].piece: This field has no "{part.piece}". '
            + suggest(part.piece, kinds)
            for table in ("intake", "gripper")
            for number, part in enumerate(getattr(self.model, table), 1)
            if kinds and part.piece is not None and not any(map(part.takes, kinds))
        ]

    def has_room_for(self, kind: str) -> bool:
        """Whether it could take another piece of this kind."""
        grippers = [gripper for gripper in self.grippers if gripper.settings.takes(kind)]
        if grippers:
            return any(gripper.held is None for gripper in grippers) and self.hopper.has_room
        return self.hopper.has_room and any(intake.settings.takes(kind) for intake in self.intakes)

    def goals_in_reach(self, piece: int, pose: Vector | None = None) -> list[AllianceGoal]:
        """Its alliance's goals that take this piece, near it or else near this x, y and yaw."""
        assert self.game is not None
        place = (pose or self.placement()[0])[:2]
        reach = max(self.model.chassis.size[:2]) / 2 + REACH
        return [
            goal
            for goal in self.game.goals
            if goal.alliance == self.alliance and math.dist(goal.middle[:2], place) < reach
            if goal.takes(self.game.pieces.names[piece])
        ]

    def handle_pieces(self, seconds: float) -> None:
        if (game := self.game) is None:
            return
        if game.mode is not None:
            self.activity.note(game.pieces, game.mode, seconds, self.goals_in_reach)
        for intake in self.intakes:
            intake.update(game.pieces, seconds)
        for gripper in self.grippers:
            if release := gripper.update(game.pieces, seconds):
                release.time, release.robot = game.time, self.planar_pose()
        for launcher in self.launchers:
            if launch := launcher.update(game.pieces, seconds):
                air = game.shots.air_of(launch.piece)
                target = game.target_for(self.alliance, launch.piece, launch.position)
                shot = Shot(launch, game.time, self.alliance, self.placement(), air, target)
                self.shots.append(shot)
                game.shots.add(shot)

    def held_pieces(self) -> list[int]:
        return self.hopper.held + [
            gripper.held for gripper in self.grippers if gripper.held is not None
        ]

    def outline(self) -> Array:
        """Its bumpers' corners, seen from above."""
        return rectangle(*self.planar_pose(), *self.model.chassis.size[:2])

    def bumper_height(self) -> float:
        """The height of the bumpers' lowest corner above the floor, in metres."""
        (length, width, _), chassis = self.model.chassis.size, self.model.chassis
        up = self._bodies[self.root].rotation[2]
        lean = (abs(up[0]) * length + abs(up[1]) * width) / 2
        return (
            self.placement()[0][2] + min(up[2] * chassis.clearance, up[2] * chassis.size[2]) - lean
        )

    def placement(self) -> tuple[Vector, Quaternion]:
        """The robot's position and orientation. They are worked out only if it has moved."""
        columns = self._bodies.columns
        position, orientation = columns["position"][self.root], columns["orientation"][self.root]
        if (state := position.tobytes() + orientation.tobytes()) != self._placed_for:
            turn = tuple(orientation.tolist())
            self._placement = subtract(position.tolist(), rotate(turn, self.center_of_mass)), turn
            self._placed_for = state
        return self._placement

    def chassis_placement(self, pose: Vector) -> tuple[Vector, Quaternion]:
        """Where the chassis's centre of mass would be if it stood upright at this x, y and yaw."""
        orientation = from_euler(0, 0, pose[2])
        return add((pose[0], pose[1], 0.0), rotate(orientation, self.center_of_mass)), orientation

    def check_place(self, pose: Vector, place: str) -> None:
        """Refuse an x, y and yaw at which it doesn't fit. `place` is for the message."""
        if self.game is not None:
            self.game.field.check_start(self.root, *self.chassis_placement(pose), place)

    def stand_up(self) -> None:
        """Set it on its wheels where it is, at rest."""
        (x, y, _), orientation = self.placement()
        upright = self.chassis_placement((x, y, to_euler(orientation)[2]))
        self.chassis.position, self.chassis.orientation = upright
        self.chassis.velocity = self.chassis.angular_velocity = ZERO
        for wheel, _, _ in self.wheels:
            wheel.speed = 0.0

    def planar_pose(self) -> Vector:
        """x, y and yaw."""
        (x, y, _), orientation = self.placement()
        return x, y, yaw_of(orientation)

    def move_to(self, start: Vector) -> None:
        """Pick the robot up and put it down at x, y and yaw, without its gyro noticing."""
        (_, _, height), orientation = self.placement()
        roll, pitch, yaw = to_euler(orientation)
        turn = from_euler(0, 0, start[2] - yaw)
        self.chassis.orientation = orientation = from_euler(roll, pitch, start[2])
        self.chassis.position = add((*start[:2], height), rotate(orientation, self.center_of_mass))
        body = self._bodies[self.root]
        self.chassis.velocity = rotate(turn, body.velocity)
        self.chassis.angular_velocity = rotate(turn, body.angular_velocity)
        for port in self.harness.ports:
            if isinstance(port, GyroPort):
                port.gyro.ignore_move()
        if self.game is not None:
            self.game.make_room_for_robots()

    def chassis_speeds(self) -> Vector:
        """Forwards, leftwards and counter-clockwise, in the robot's own frame."""
        body = self._bodies[self.root]
        spin = transform_back(body.rotation, body.angular_velocity)
        velocity = subtract(
            transform_back(body.rotation, body.velocity), cross(spin, self.center_of_mass)
        )
        return velocity[0], velocity[1], spin[2]

    def wheel_states(self) -> list[tuple[float, float]]:
        """Each driven wheel's tread speed and heading."""
        return [
            (wheel.speed * radius, wrap_angle(steering.coordinate) if steering else 0.0)
            for wheel, radius, steering in self.wheels
        ]
