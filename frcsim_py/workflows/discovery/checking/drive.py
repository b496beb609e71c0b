"""Wrong places, signs and scales among the drive's motors, encoders and gyro."""

import math
from collections.abc import Iterator

from frcsim_bridge.models.catalog import kind_of
from frcsim_py.robot.driven_joints import Joint, Point, corner_name, joints_of
from frcsim_py.robot.drives.swerve import Swerve
from frcsim_py.robot.model import Model
from frcsim_py.robot.shaft import Encoder
from frcsim_py.workflows.discovery.checking.finding import PLACE, Finding, differs
from frcsim_py.workflows.discovery.layout import Axis, Layout, Sensor
from frcsim_py.workflows.discovery.probe import COUNTS_PULSES, PULSES_PER_REV
from frcsim_py.workflows.discovery.survey import Survey

MOST_OFFSET = math.radians(3)  # that a module's encoder may read when it points forwards


class DriveCheck:
    def __init__(self, model: Model, found: Survey, layout: Layout) -> None:
        """`layout` is the survey's."""
        self.model, self.found, self.layout = model, found, layout
        self.joints = list(joints_of(model))

    def _joint_of(self, device: str) -> Joint | None:
        return next(
            (joint for joint in self.joints if device in joint.motors() | joint.encoders()), None
        )

    def _motors(self, axis: Axis, job: str, position: Point | None) -> Iterator[Finding]:
        for motor, inverted in axis.motors.items():
            if (joint := self._joint_of(motor)) is None:
                continue
            apart = math.dist(position, joint.position) if position and joint.position else 0.0
            if joint.job != job or (
                position and joint.position and corner_name(position) != corner_name(joint.position)
            ):
                believed = f"{corner_name(position)} {job}" if position else job.replace("_", " ")
                cause = f"The code uses it as the {believed} motor, but it turns {joint.label}."
                yield Finding(
                    "motor.misplaced",
                    motor,
                    f"{cause} Check the ids, and the turning stick's sign.",
                )
                continue
            if apart > PLACE and job == "drive" and self.layout.knows_positions:
                cause = f"The code puts {joint.label} {apart:.3f} m from where the model does."
                yield Finding(
                    "module.position", motor, f"{cause} Measure it, and correct one of them."
                )
            partners = [
                other
                for other, flipped in joint.motors().items()
                if axis.motors.get(other) == flipped
            ]
            if inverted == joint.motors()[motor]:
                continue
            if partners:
                cause = f"It fights {', '.join(partners)} on {joint.label}."
                yield Finding(
                    "motor.fighting", motor, f"{cause} Reverse its inversion in the code."
                )
            else:
                cause = f"It turns {joint.label} the wrong way."
                yield Finding(
                    "motor.backwards", motor, f"{cause} Reverse its inversion in the code."
                )

    def _scale(self, device: str, joint: Joint, share: float) -> Iterator[Finding]:
        """`share` is what the code reads, over what the joint truly does."""
        if share < 0:
            cause = f"The code reads the motion of {joint.label} backwards."
            yield Finding("sensor.backwards", device, f"{cause} Reverse its direction in the code.")
        if differs(abs(share), 1):
            cause = f"The code reads {abs(share):.3g} times the true motion of {joint.label}."
            cure = "Check its conversion factor against the gearing and wheel size."
            yield Finding("odometry.scale", device, f"{cause} {cure}")

    def _encoder(
        self, sensor: Sensor, joint: Joint, encoder: Encoder, unit: float
    ) -> Iterator[Finding]:
        turns = encoder.gearing * (-1 if encoder.inverted else 1)
        if kind_of(sensor.device) in COUNTS_PULSES:
            turns *= (encoder.pulses_per_rev or PULSES_PER_REV) / PULSES_PER_REV
        share = sensor.slope * turns / unit * sensor.frequency / encoder.frequency
        yield from self._scale(sensor.device, joint, share)
        if sensor.offset is not None and share > 0:
            error = math.remainder(sensor.slope * (encoder.offset - sensor.offset), math.tau)
            if abs(error) > MOST_OFFSET:
                cause = (
                    f"The code reads {math.degrees(error):.0f}° when {joint.label} points forwards."
                )
                yield Finding("sensor.offset", sensor.device, f"{cause} Correct its offset.")

    def _sensors(self, axis: Axis, steers: bool) -> Iterator[Finding]:
        motor, drive = next(iter(axis.motors)), self.model.drive
        if (joint := self._joint_of(motor)) is None:
            return
        unit = 1.0 if steers else drive.wheel_diameter / 2
        if axis.rotor_slope is not None:
            gearing = drive.steer_gearing if steers and isinstance(drive, Swerve) else drive.gearing
            yield from self._scale(motor, joint, axis.rotor_slope * gearing / unit)
        if not (axis.encoder and axis.encoder.seen):
            return
        if (home := self._joint_of(axis.encoder.device)) is None:
            return
        if home is not joint:
            cause = f"The code reads it for {joint.label}, but it is on {home.label}."
            yield Finding("sensor.misplaced", axis.encoder.device, f"{cause} Check the ids.")
        else:
            yield from self._encoder(
                axis.encoder, joint, joint.encoders()[axis.encoder.device], unit
            )

    def drivetrain(self) -> Iterator[Finding]:
        layout = self.layout
        if layout.type != self.model.drive.type:
            cause = f"The code's drive is {layout.type}, and the model's {self.model.drive.type}."
            yield Finding("drive.type", "drive.type", f"{cause} Correct the model.")
            return
        axes: list[tuple[Axis, str, Point | None]] = [
            (axis, side, None) for side, axis in layout.sides.items()
        ]
        for module in layout.modules:
            axes += [
                (module.drive, "drive", module.position),
                (module.steer, "steer", module.position),
            ]
        for axis, job, position in axes:
            yield from self._motors(axis, job, position)
            yield from self._sensors(axis, job == "steer")
        for joint in self.joints:
            for motor in joint.motors().keys() & self.found.devices.keys() - layout.devices():
                if joint.job != "mechanism":
                    cause = (
                        f"It is geared to {joint.label}, but doesn't answer when they are driven."
                    )
                    yield Finding("motor.idle", motor, f"{cause} Make it follow its partner.")
        believed = layout.stated.get("steer_gearing")
        drive = self.model.drive
        by_rotor = any(module.steer.rotor_slope for module in layout.modules)
        if (
            isinstance(drive, Swerve)
            and believed
            and not by_rotor
            and differs(believed, drive.steer_gearing)
        ):
            cause = f"The code's is {believed:.4g}, and the model's {drive.steer_gearing:.4g}."
            yield Finding("steering.scale", "drive.steer_gearing", f"{cause} Correct one of them.")

    def gyro(self) -> Iterator[Finding]:
        sensor, gyro = self.layout.gyro, self.model.gyro
        if sensor is None or gyro is None or sensor.device != str(gyro.device):
            return
        if sensor.inverted != gyro.inverted:
            cause = (
                "The code's heading falls as the robot turns left, where WPILib needs it to rise."
            )
            yield Finding("gyro.backwards", sensor.device, f"{cause} Reverse its sign in the code.")
        if not math.isclose(abs(sensor.slope), 1, rel_tol=0.1):
            cause = (
                f"The code's heading changes {abs(sensor.slope):.3g} times as much as the robot's."
            )
            yield Finding(
                "gyro.scale", sensor.device, f"{cause} Check for degrees used as radians."
            )
