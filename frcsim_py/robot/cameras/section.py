"""A camera, as frcsim.toml gives it."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section
from frcsim_py.notation.usual import PERIOD_GIVEN, Usual
from frcsim_py.physics.algebra import ZERO

MOST_CAMERAS = 8
Pixels = Annotated[int, Field(ge=16, le=10_000)]
Rate = Annotated[float, units.measured_in("Hz", "30 Hz")]
Turn = Annotated[units.Radians, units.at_most(1.001 * math.tau, "rad", "-15 deg")]
Tilt = Annotated[Turn, Usual(0, 3.2, "rad")]
Opening = Annotated[
    units.Radians, units.POSITIVE, units.at_most(3.0, "rad", "70 deg"), Usual(0.1, 3, "rad")
]


class Camera(Section):
    """An AprilTag camera, as [Cameras](cameras.md) describes. It looks along its own +x."""

    name: str = Field(min_length=1, max_length=64, pattern=r"^[^/]+$")
    """The camera's name as the code spells it: a `PhotonCamera`'s name, or a Limelight's table."""
    type: Literal["limelight", "photonvision"]
    """The make of camera, which decides the topics that it publishes."""
    mount: str = "chassis"
    """What the camera rides on: the chassis, or a mechanism's name."""
    position: units.Point | None = None
    """Where the lens is, in its mount's frame. Default: an arm's tip, or else the mount's
    origin."""
    rotation: tuple[Tilt, Tilt, Annotated[Turn, Usual(0, 6.3, "rad")]] = ZERO
    """The camera's roll, pitch and yaw, as in `Rotation3d`. A negative pitch looks up."""
    resolution: tuple[Pixels, Pixels] = (1280, 800)
    """The picture's width and height, in square pixels."""
    field_of_view: Opening = 1.4
    """The angle that the picture spans across its width. The default is 80°."""
    range: Annotated[units.Span, Usual(0.3, 20, "m")] = 7.0
    """The distance beyond which a tag is not seen. The default is an estimate."""
    smallest_tag: Annotated[units.Coefficient, Usual(0, 300)] = 12.0
    """The fewest pixels that each side of a tag must span for it to be seen. The default is an
    estimate."""
    viewing_angle: Opening = 1.3
    """How far a tag may be turned from the camera and still be seen. The default, 74°, is an
    estimate."""
    frame_rate: Annotated[
        Rate,
        units.POSITIVE,
        units.at_most(250, "Hz", "30 Hz"),
        Usual(1, 250, "Hz", (PERIOD_GIVEN,)),
    ] = 30.0
    """The number of pictures in a second. There is at most one in each loop of the code. The
    default is an estimate."""
    latency: Annotated[units.Seconds, units.at_most(1, "s", "30 ms"), Usual(0, 0.5, "s")] = 0.02
    """The time from taking a picture until the code can read its result. The default is an
    estimate."""
    noise: Annotated[units.Coefficient, units.at_most(20, "pixels", "0.25"), Usual(0, 10)] = 0.25
    """The standard deviation of the error in a tag's corner, in pixels. With 0 the poses are exact.
    The default is an estimate."""

    @model_validator(mode="after")
    def _check_name(self) -> Self:
        if self.name != self.name.strip():
            cause = "It begins or ends with a space, so the code would not find the camera."
            raise Problem("name.spaces", cause, "Remove the space.", "name")
        return self

    @property
    def focal_length(self) -> float:
        """The lens's focal length, in pixels."""
        return self.resolution[0] / 2 / math.tan(self.field_of_view / 2)
