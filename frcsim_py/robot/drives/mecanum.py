"""A mecanum drive, with its rollers forming an X seen from above, as WPILib expects."""

import math
from typing import Literal

from frcsim_py.robot.assembly import Assembly
from frcsim_py.robot.drives.drive import Drive, Spacing
from frcsim_py.robot.shaft import Shaft

CORNERS = {
    "front_left": (1, 1),
    "front_right": (1, -1),
    "back_left": (-1, 1),
    "back_right": (-1, -1),
}


class Mecanum(Drive):
    """A mecanum drive: four wheels whose rollers turn freely."""

    type: Literal["mecanum"]
    """The kind of drivetrain."""
    track_width: Spacing
    """The distance between the centres of the left and right wheels."""
    wheelbase: Spacing
    """The distance between the front and back axles."""
    front_left: Shaft
    """The motors and sensors of the front left wheel."""
    front_right: Shaft
    """The motors and sensors of the front right wheel."""
    back_left: Shaft
    """The motors and sensors of the back left wheel."""
    back_right: Shaft
    """The motors and sensors of the back right wheel."""

    def build(self, assembly: Assembly) -> None:
        height = self.hub_height(assembly, [0.0] * 4)
        for name, (forward, left) in CORNERS.items():
            position = (forward * self.wheelbase / 2, left * self.track_width / 2, height)
            # Turning forwards, the front left wheel pushes the robot forwards and to the right.
            grip = -forward * left * math.pi / 4
            wheel = self.add_wheel(assembly, assembly.chassis, position, name, roller_angle=grip)
            getattr(self, name).wire(assembly, wheel, self.gearbox, f"drive.{name}")
            assembly.wheels.append((wheel, self.radius, None))
