"""Tool files whose sizes disagree with the code or the model."""

import math
from collections.abc import Iterator

from frcsim_py.robot.driven_joints import joints_of
from frcsim_py.robot.drives.swerve import Swerve
from frcsim_py.robot.model import Model
from frcsim_py.workflows.discovery.checking.finding import PLACE, Finding, differs
from frcsim_py.workflows.discovery.layout import Layout
from frcsim_py.workflows.discovery.tool_files import ToolFile


def _stated(model: Model, layout: Layout | None) -> tuple[dict[str, float], str]:
    """The sizes to hold the files to, and whose they are."""
    drive = model.drive
    sizes = {"gearing": drive.gearing, "wheel_diameter": drive.wheel_diameter}
    if isinstance(drive, Swerve):
        sizes["steer_gearing"] = drive.steer_gearing
    if layout is not None and "gearing" in layout.stated:
        return {name: layout.stated[name] for name in sizes}, "the code"
    slopes = (
        [abs(wheel.rotor_slope) for wheel in layout.wheels() if wheel.rotor_slope] if layout else []
    )
    if slopes and differs(slopes[0], drive.wheel_diameter / 2 / drive.gearing):
        return sizes, "the model"
    return sizes, "the code and the model" if slopes else "the model"


def check_files(model: Model, layout: Layout | None, files: list[ToolFile]) -> Iterator[Finding]:
    if not any(joint.motors() for joint in joints_of(model) if joint.job != "mechanism"):
        return  # the empty drive that `init` writes when it finds none has no real sizes
    sizes, whose = _stated(model, layout)
    for file in files:
        for name, size in sizes.items():
            if name in file.numbers.keys() - file.untouched and differs(file.numbers[name], size):
                cause = (
                    f"Its {name.replace('_', ' ')} is {file.numbers[name]:.4g} "
                    f"against {size:.4g} in {whose}."
                )
                yield Finding("file.disagrees", file.path, f"{cause} Correct whichever is wrong.")
        if layout and layout.modules and layout.knows_positions and file.module_positions:
            apart = max(
                min(math.dist(module.position, place) for module in layout.modules)
                for place in file.module_positions
            )
            if apart > PLACE:
                cause = f"Its modules are up to {apart:.3f} m from where the code has them."
                yield Finding("file.disagrees", file.path, f"{cause} Correct whichever is wrong.")
