"""Holds what the code believes against the model and the tool files."""

from frcsim_py.robot.model import Model
from frcsim_py.workflows.discovery.checking.devices import check_cameras, check_devices
from frcsim_py.workflows.discovery.checking.drive import DriveCheck
from frcsim_py.workflows.discovery.checking.finding import Finding
from frcsim_py.workflows.discovery.checking.mechanisms import check_mechanisms
from frcsim_py.workflows.discovery.checking.stale_files import check_files
from frcsim_py.workflows.discovery.survey import Survey
from frcsim_py.workflows.discovery.tool_files import ToolFile

NEGATED = (
    "It gives its odometry the negative of the angles that it steers by, so the odometry has left "
    "for right. Give it the same angles."
)
MIRRORED = (
    "It steers by the negative of the angles that it gives its odometry, and negates the gyro to "
    "match. The odometry is taken to be right, so the kinematics' y points to the right. "
    "Check that against the real robot."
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
    findings = [Finding(*doubt, is_fault=False) for doubt in model.doubts()]
    findings += [
        Finding("robot.failed", "robot.py", f"It crashes {when}: {cause}")
        for when, cause in found.crashes
    ]
    if found.boots:
        findings += [*check_devices(model_keys, found), *check_cameras(model, found)]
    # Without the stick that crashes it, a drive may look like none, or like another type.
    if found.crashes and (found.layout is None or found.layout.type != model.drive.type):
        unchecked = "drive's signs and scales" if found.boots else "devices and the drive"
        message = f"The crash kept the {unchecked} from being checked. Mend it, and check again."
        findings.append(Finding("check.incomplete", "robot.py", message, is_fault=False))
    elif found.layout is not None:
        drive = DriveCheck(model, found, found.layout)
        findings += [*drive.drivetrain(), *drive.gyro()]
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
    return [*findings, *check_mechanisms(model, found), *check_files(model, found.layout, files)]
