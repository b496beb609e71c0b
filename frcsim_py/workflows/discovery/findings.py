"""Holds what the code believes against the model and the tool files."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from frcsim_bridge.models.catalog import kind_of
from frcsim_py.physics.algebra import compose, conjugate, norm, to_rotation_vector
from frcsim_py.robot.driven_joints import Joint, Point, corner_name, joints_of
from frcsim_py.robot.drives.swerve import Swerve
from frcsim_py.robot.model import Model
from frcsim_py.robot.shaft import Encoder
from frcsim_py.workflows.discovery.layout import Axis, Layout, Sensor
from frcsim_py.workflows.discovery.probe import ANSWER_VOLTS, COUNTS_PULSES, PULSES_PER_REV
from frcsim_py.workflows.discovery.survey import Survey
from frcsim_py.workflows.discovery.tool_files import ToolFile
from frcsim_py.world.geometry import from_euler

SCALE = 0.03  # sizes and ratios may differ by this share: tread wears by about as much
ZERO = math.radians(3)
AIM = math.radians(1)  # a camera's: 7 cm at 4 m
PLACE = 0.025  # m
NEGATED = (
    "It gives its odometry the negative of the angles that it steers by, so the odometry has left "
    "for right. Give it the same angles."
)
MIRRORED = (
    "It steers by the negative of the angles that it gives its odometry, and negates the gyro to "
    "match. The odometry is taken to be right, so the kinematics' y points to the right."
)


@dataclass(frozen=True)
class Finding:
    code: str
    subject: str  # a device or a file
    message: str  # the cause and the cure
    is_fault: bool = True

    def __str__(self) -> str:
        return f"[{self.code}] {self.subject}: {self.message}"


def _differs(a: float, b: float) -> bool:
    return not math.isclose(a, b, rel_tol=SCALE)


class Comparison:
    def __init__(self, model: Model, model_keys: dict[str, str], found: Survey) -> None:
        self.model, self.keys, self.found = model, model_keys, found
        self.joints = list(joints_of(model))

    def unbound(self) -> Iterator[Finding]:
        for name, key in self.keys.items():
            # A controller reads what is plugged into it, whether or not the code asks.
            family, plugged, _ = kind_of(name).partition("_")
            number = name.partition(":")[2]
            hosts = [f"{kind}:{number}" for kind in (family, f"{family}max", f"{family}flex")]
            if name not in self.found.devices and not (
                plugged and self.found.devices.keys() & hosts
            ):
                cause = f"The model has it at {key}, but the code never makes it."
                yield Finding("device.not-in-code", name, f"{cause} Correct the id in one of them.")
        for name, details in self.found.devices.items():
            if name not in self.keys:
                where = f" at {details['line']}" if details.get("line") else ""
                message = f"The code makes it{where}, but the model lacks it. Add it there."
                is_needed = name in self.found.devices_in_role("motor") or (
                    self.found.layout is not None and name in self.found.layout.devices()
                )
                yield Finding("device.not-in-model", name, message, is_needed)

    def cameras(self) -> Iterator[Finding]:
        in_model = {(camera.name, str(camera.type)): camera for camera in self.model.camera}
        for found in self.found.cameras:
            camera = in_model.get((found.name, found.type))
            if camera is None:
                message = f"The code reads this {found.type} camera, but the model lacks it."
                yield Finding("camera.not-in-model", found.name, f"{message} Add it there.", False)
            elif found.mounting and camera.mount == "chassis":
                position, angles = found.mounting
                apart = math.dist(position, camera.position or (0, 0, 0))
                turn = compose(conjugate(from_euler(*angles)), from_euler(*camera.rotation))
                angle = norm(to_rotation_vector(turn))
                if apart > PLACE or angle > AIM:
                    cause = (
                        f"The code has it {apart:.3f} m and {math.degrees(angle):.1f}° from where "
                        f"the model does ({found.source})."
                    )
                    cure = "Measure it, and mind that negative pitch looks up."
                    is_sure = not found.source.startswith("UNVERIFIED")
                    yield Finding("camera.misplaced", found.name, f"{cause} {cure}", is_sure)

    def _joint_of(self, device: str) -> Joint | None:
        return next(
            (joint for joint in self.joints if device in joint.motors() | joint.encoders()), None
        )

    def _knows_positions(self) -> bool:
        layout = self.found.layout
        return layout is not None and not layout.position_source.startswith("GUESS")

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
            if apart > PLACE and job == "drive" and self._knows_positions():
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
        if _differs(abs(share), 1):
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
            if abs(error) > ZERO:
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

    def drivetrain(self, layout: Layout) -> Iterator[Finding]:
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
            and _differs(believed, drive.steer_gearing)
        ):
            cause = f"The code's is {believed:.4g}, and the model's {drive.steer_gearing:.4g}."
            yield Finding("steering.scale", "drive.steer_gearing", f"{cause} Correct one of them.")

    def gyro(self, layout: Layout) -> Iterator[Finding]:
        sensor, gyro = layout.gyro, self.model.gyro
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

    def _fights(self, motors: dict[str, bool], a: str, b: str) -> bool:
        opposed = motors[a] != motors[b]
        details = self.found.devices.get(b, {})
        if details.get("leader") == a and kind_of(b).startswith("spark"):
            return bool(details["opposed"] != opposed)
        products = [
            trial[a] * trial[b] * (-1 if opposed else 1)
            for trial in self.found.volts
            if min(abs(trial.get(a, 0.0)), abs(trial.get(b, 0.0))) > ANSWER_VOLTS
        ]
        if not products and details.get("leader") == a:
            return bool(details["opposed"] != opposed)
        return bool(products) and max(products) < 0

    def mechanisms(self) -> Iterator[Finding]:
        for joint in self.joints:
            if joint.job != "mechanism":
                continue
            motors = joint.motors()
            for pair in combinations(motors, 2):
                a, b = (
                    pair[::-1]
                    if self.found.devices.get(pair[0], {}).get("leader") == pair[1]
                    else pair
                )
                if self._fights(motors, a, b):
                    cure = "Reverse one of them in the code."
                    yield Finding("motor.fighting", b, f"It fights {a} on {joint.label}. {cure}")
            for motor, inverted in motors.items():
                details = self.found.devices.get(motor, {})
                encoder = joint.encoders().get(details.get("sensor", ""))
                if encoder is not None and details["sensor_opposed"] != (
                    inverted != encoder.inverted
                ):
                    cause = f"It counts down as {motor} drives forwards, so their loop runs away."
                    yield Finding(
                        "sensor.backwards",
                        details["sensor"],
                        f"{cause} Reverse one of them in the code.",
                    )

    def _stated(self, layout: Layout | None) -> tuple[dict[str, float], str]:
        """The sizes to hold the files to, and whose they are."""
        drive = self.model.drive
        sizes = {"gearing": drive.gearing, "wheel_diameter": drive.wheel_diameter}
        if isinstance(drive, Swerve):
            sizes["steer_gearing"] = drive.steer_gearing
        if layout is not None and "gearing" in layout.stated:
            return {name: layout.stated[name] for name in sizes}, "the code"
        slopes = (
            [abs(wheel.rotor_slope) for wheel in layout.wheels() if wheel.rotor_slope]
            if layout
            else []
        )
        if slopes and _differs(slopes[0], drive.wheel_diameter / 2 / drive.gearing):
            return sizes, "the model"
        return sizes, "the code and the model" if slopes else "the model"

    def files(self, files: list[ToolFile]) -> Iterator[Finding]:
        layout = self.found.layout
        if not any(joint.motors() for joint in self.joints if joint.job != "mechanism"):
            return  # the empty drive that `init` writes when it finds none has no real sizes
        sizes, whose = self._stated(layout)
        for file in files:
            for name, size in sizes.items():
                if name in file.numbers.keys() - file.untouched and _differs(
                    file.numbers[name], size
                ):
                    cause = (
                        f"Its {name.replace('_', ' ')} is {file.numbers[name]:.4g} "
                        f"against {size:.4g} in {whose}."
                    )
                    yield Finding(
                        "file.disagrees", file.path, f"{cause} Correct whichever is wrong."
                    )
            if layout and layout.modules and file.module_positions and self._knows_positions():
                apart = max(
                    min(math.dist(module.position, place) for module in layout.modules)
                    for place in file.module_positions
                )
                if apart > PLACE:
                    cause = f"Its modules are up to {apart:.3f} m from where the code has them."
                    yield Finding(
                        "file.disagrees", file.path, f"{cause} Correct whichever is wrong."
                    )


def _stick_findings(found: Survey) -> list[Finding]:
    """Only a warning, since a driver may want it so."""
    if found.layout is None or not found.layout.reversed_sticks:
        return []
    cause = f"With the robot facing downfield, {', and '.join(found.layout.reversed_sticks)}."
    cure = "A stick reads negative forwards and to the left, so negate it in the code."
    return [Finding("sticks.reversed", "robot.py", f"{cause} {cure}", is_fault=False)]


def compare(
    model: Model, model_keys: dict[str, str], found: Survey, files: list[ToolFile]
) -> list[Finding]:
    """`model_keys` gives every device of the model, with the key that names it."""
    comparison = Comparison(model, model_keys, found)
    findings = [Finding(*doubt, is_fault=False) for doubt in model.doubts()]
    findings += [
        Finding("robot.failed", "robot.py", f"It crashes {when}: {cause}")
        for when, cause in found.crashes
    ]
    if found.boots:
        findings += [*comparison.unbound(), *comparison.cameras()]
    # Without the stick that crashes it, a drive may look like none, or like another type.
    if found.crashes and (found.layout is None or found.layout.type != model.drive.type):
        unchecked = "drive's signs and scales" if found.boots else "devices and the drive"
        message = f"The crash kept the {unchecked} from being checked. Mend it, and check again."
        findings.append(Finding("check.incomplete", "robot.py", message, is_fault=False))
    elif found.layout is not None:
        findings += [*comparison.drivetrain(found.layout), *comparison.gyro(found.layout)]
    else:
        cure = "Describe it under [drive] by hand; its signs and scales can't be checked."
        message = f"No drivetrain was found, because {found.why_no_layout}. {cure}"
        findings.append(Finding("drive.not-found", "drive", message))
    for shortcoming in found.shortcomings() if found.layout else ():
        cure = (
            ""
            if found.real_robot
            else " If that is its own simulation, set real_robot = true under [code]."
        )
        findings.append(
            Finding("odometry.unchecked", "robot.py", f"{shortcoming.capitalize()}.{cure}", False)
        )
    findings += _stick_findings(found)
    if found.layout is not None and found.layout.negates_odometry:
        findings.append(Finding("sensor.backwards", "robot.py", NEGATED))
    if found.layout is not None and found.layout.is_mirrored:
        findings.append(Finding("steering.mirrored", "robot.py", MIRRORED, is_fault=False))
    return [*findings, *comparison.mechanisms(), *comparison.files(files)]
