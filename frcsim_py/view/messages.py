"""What a page may send to the server. Anything else closes its connection."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from frcsim_py.session.driver_station import AXES, BUTTONS, PORTS, Joystick


class _Checked(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=500)


class Stick(_Checked):
    axes: list[Annotated[float, Field(ge=-1, le=1)]] = Field(max_length=AXES)
    buttons: list[Annotated[int, Field(ge=1, le=BUTTONS)]] = Field(max_length=BUTTONS)
    pov: int = Field(ge=-1, le=359)

    def as_joystick(self) -> Joystick:
        return Joystick(dict(enumerate(self.axes)), set(self.buttons), self.pov)


class Sticks(_Checked):
    """The page's controllers. It keeps sending them, which shows that it is still there."""

    type: Literal["sticks"]
    ports: list[Stick] = Field(max_length=PORTS)


class Press(_Checked):
    type: Literal["disable", "stop", "match", "reset", "restart", "defender", "play", "pause"]


class Enable(_Checked):
    type: Literal["enable"]
    mode: Literal["autonomous", "teleop", "test"]


class Station(_Checked):
    type: Literal["station"]
    alliance: Literal["blue", "red"]
    number: int = Field(ge=1, le=3)


class Fill(_Checked):
    type: Literal["fill"]
    skill: Literal["easy", "medium", "hard"] | None


class Choose(_Checked):
    type: Literal["choose"]
    table: str
    option: str


class Place(_Checked):
    type: Literal["place"]
    x: float = Field(ge=-1e4, le=1e4)
    y: float = Field(ge=-1e4, le=1e4)
    yaw: float = Field(ge=-1e4, le=1e4)


class Driver(_Checked):
    type: Literal["driver"]
    name: str = Field(max_length=40)


class Seek(_Checked):
    type: Literal["seek"]
    index: int = Field(ge=0)


class Change(_Checked):
    address: tuple[str | int, ...] = Field(max_length=20)
    text: str | None  # as typed; None says that the value is right as it is


class Edit(_Checked):
    """Changes to the model file. The model's page has no socket, and posts this to /edit."""

    version: str = ""  # of the file that the changes are to
    changes: list[Change] = Field(default=[], max_length=500)
    save: bool = False


Message = Sticks | Press | Enable | Station | Fill | Choose | Place | Driver | Seek
MESSAGES: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])
