"""How a drive's wheels say that its chassis moves, if they don't slip."""

import numpy as np

from frcsim_py.robot.drives import AnyDrive
from frcsim_py.robot.drives.mecanum import CORNERS
from frcsim_py.robot.drives.swerve import Swerve
from frcsim_py.world.checks import Array


def chassis_speeds(drive: AnyDrive, speeds: Array, angles: Array | None) -> Array:
    """For each row of wheel speeds, the chassis's speed forwards, leftwards and anticlockwise."""
    if isinstance(drive, Swerve):
        places = [module.position for module in drive.module]
        rows = [(1.0, 0.0, -y) for _, y in places] + [(0.0, 1.0, x) for x, _ in places]
        turned = np.zeros_like(speeds) if angles is None else angles
        speeds = np.hstack([speeds * np.cos(turned), speeds * np.sin(turned)])
    elif drive.type == "mecanum":
        reach = (drive.wheelbase + drive.track_width) / 2
        rows = [(1.0, -ahead * left, -left * reach) for ahead, left in CORNERS.values()]
    else:
        rows = [(1.0, 0.0, -drive.track_width / 2), (1.0, 0.0, drive.track_width / 2)]
    return np.asarray(speeds @ np.linalg.pinv(rows).T)


def on_the_floor(vectors: Array, headings: Array | float) -> Array:
    """Rows of forwards and leftwards, turned into the frame that the headings are measured in."""
    turned = (vectors[:, 0] + 1j * vectors[:, 1]) * np.exp(1j * headings)
    return np.column_stack([turned.real, turned.imag])
