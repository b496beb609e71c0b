"""frcsim asset"""

from pathlib import Path
from typing import Annotated

from typer import Option

from frcsim_py import files
from frcsim_py.cli import options
from frcsim_py.cli.terminal import say

Output = Annotated[
    Path | None,
    Option(
        metavar="FOLDER",
        help="The folder to write the asset in, such as AdvantageScope's custom assets folder.",
        show_default=".frcsim/assets in PROJECT",
    ),
]


def asset(project: options.Project, model: options.Model = None, output: Output = None) -> None:
    """Write an AdvantageScope robot from the model, to show logs with its mechanisms moving."""
    from frcsim_py.robot.robot import Robot
    from frcsim_py.session.settings import Settings
    from frcsim_py.workflows.assets.writing import write_asset
    from frcsim_py.world.world import World

    robot = Robot.load(World(), Settings(project, model).model_path, (0.0, 0.0, 0.0))
    name = project.resolve().name
    folder = write_asset(robot, name, output or files.output_folder(project, "assets"))
    say(f"Wrote {folder}, with these components: {', '.join(robot.mechanisms) or 'none'}.")
    say(f'In AdvantageScope, choose "Use Custom Assets Folder" and {folder.parent.absolute()}')
    say(f'In a 3D Field tab, add /frcsim/pose as the robot "{name} (frcsim)".')
    if robot.mechanisms:
        say("Drop /frcsim/components on it, as its components.")
