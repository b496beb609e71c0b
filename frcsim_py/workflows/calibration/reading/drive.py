"""The drive of a log: its wheels, its steering and its gyro, each checked against the others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from frcsim_py.workflows.calibration.reading import gyro, steering
from frcsim_py.workflows.calibration.reading.entries import Entry
from frcsim_py.workflows.calibration.reading.gearboxes import DRIVE, STEERING, Gearbox
from frcsim_py.workflows.calibration.reading.motors import Motor
from frcsim_py.workflows.calibration.reading.placing import Parts
from frcsim_py.workflows.calibration.reading.robot_log import MotorLog, RobotLog


def with_drive(
    log: RobotLog,
    read: Mapping[Gearbox, MotorLog],
    placed: Mapping[Gearbox, Sequence[Motor]],
    parts: Parts,
    entries: Sequence[Entry],
    gyros: Sequence[Entry],
) -> RobotLog:
    """The log with its drive filled in. `read` has the gearboxes whose signals made sense."""
    boxes, modules = parts.get(DRIVE, []), parts.get(STEERING, [])
    spans = log.enabled or log.tests
    wheels = [read[box] for box in boxes if box in read]
    sources = {wheel.volts and wheel.volts.source for wheel in wheels}
    if wheels and (len(wheels) < len(boxes) or len(sources) == 1):
        wheels = [replace(wheels[0], name="wheels")]
    angles = None
    if modules and (found := steering.by_structs(entries, wheels, boxes, spans)):
        wheels, angles = found
    elif modules:
        steered = {box: (read.get(box), placed[box]) for box in modules}
        angles = steering.by_sensors(wheels, steered, log.odometry, spans, log.notes)
    elif len(wheels) == 2:
        wheels = gyro.forwards(wheels, boxes, gyros, log.odometry, log.spans_of(DRIVE))
    rate = None
    if angles or not modules:
        rate = gyro.wheels_yaw_rate(wheels, angles or [], boxes, spans)
    steers = [
        steering.with_motor(angle, read.get(box), box, spans)
        for angle, box in zip(angles or [], modules, strict=False)
    ]
    heading = gyro.heading_of(gyros, rate, log.odometry, spans)
    return replace(log, wheels=wheels, steering=steers, heading=heading)
