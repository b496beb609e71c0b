"""An AdvantageScope robot asset: a folder with config.json, model.glb and model_N.glb."""

import math
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.notation.section import key_at
from frcsim_py.physics.algebra import NO_ROTATION, ZERO, Quaternion, Vector, compose
from frcsim_py.robot.cameras.lens import Placement, chain, inverse
from frcsim_py.robot.look import MOST_COMPONENTS, Look
from frcsim_py.world.geometry import from_euler

MOST_CONFIG_BYTES, MOST_MODEL_BYTES = 1_000_000, 200_000_000
FURTHEST_JOINT = 1.5  # m from the robot's origin
GENERATOR = "frcsim"  # in the config.json of an asset that we wrote; AdvantageScope ignores it
Point = tuple[FiniteFloat, FiniteFloat, FiniteFloat]


class Turn(BaseModel):
    axis: Literal["x", "y", "z"]
    degrees: FiniteFloat


class Component(BaseModel):
    name: str = ""  # no part of the format, but teams note it
    rotations: Annotated[list[Turn], Field(alias="zeroedRotations")] = []
    position: Annotated[Point, Field(alias="zeroedPosition")] = ZERO


class Config(BaseModel):
    generator: str = ""
    rotations: list[Turn] = []
    position: Point = ZERO
    components: list[Component] = Field(default=[], max_length=MOST_COMPONENTS)


AnyConfig = TypeVar("AnyConfig", bound=Config)


class Part(NamedTuple):
    """A .glb file, and where its frame is in that of what it rides on."""

    path: Path
    mount: str
    position: Vector
    orientation: Quaternion


def placement(item: Config | Component) -> Placement:
    """The turns are about fixed axes, in order, and the position is added after them."""
    orientation = NO_ROTATION
    for turn in item.rotations:
        angles = (math.radians(turn.degrees) * (turn.axis == axis) for axis in "xyz")
        orientation = compose(from_euler(*angles), orientation)
    return item.position, orientation


def pivot(config: Config, component: Component) -> Vector | None:
    """The point on the robot that zeroing brings to the origin.

    None if zeroing moves nothing, or if the file doesn't show the component on the robot.
    """
    point = chain(placement(config), inverse(placement(component)))[0]
    return point if 1e-3 < math.hypot(*point) < FURTHEST_JOINT and point[2] > 0 else None


def read_config(folder: Path) -> Config:
    return read_json(folder / "config.json", Config)


def read_json(path: Path, kind: type[AnyConfig]) -> AnyConfig:
    cure = "Mend it, so that AdvantageScope can read it too."
    try:
        return kind.model_validate(files.parse_json(files.read_text(path, MOST_CONFIG_BYTES)))
    except ValidationError as errors:
        error = errors.errors()[0]
        cause = f"{key_at(error['loc']) or 'The file'}: {error['msg']}."
        raise InputError("value.wrong-type", str(path), cause, cure) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError("file.syntax", str(path), f"It isn't JSON: {error}.", cure) from None


def check_glb(path: Path, what: str = "robot") -> Path:
    cure = f"Export the {what} as binary glTF (.glb), and put it there."
    try:
        with path.open("rb") as file:
            start, size = file.read(24), path.stat().st_size
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError("file.missing", "", f"{path}: {reason}.", cure) from None
    if start.startswith(b"version https://git-lfs"):
        cure = "It only points to one: fetch it with `git lfs pull`."
    if not start.startswith(b"glTF"):
        raise InputError("file.syntax", "", f"{path} is not a .glb file.", cure)
    if size > MOST_MODEL_BYTES:
        cause = f"{path} is over the limit of {MOST_MODEL_BYTES / 1e6:g} MB."
        raise InputError("file.too-large", "", cause, "Export it with less detail.")
    return path


def parts(look: Look, beside: Path) -> list[Part]:
    """A component with a mechanism is zeroed in that one's frame, as AdvantageScope would have it.

    The others stay where the asset has them by default.
    """
    if look.asset is None:
        return []
    folder = beside / look.asset.removesuffix("config.json")
    config = read_config(folder)
    if len(look.components) > len(config.components):
        cause = f"It has {len(config.components)} components, and look.components names more."
        raise InputError("value.conflict", str(folder), cause, "Name one for each model_N.glb.")
    found = [Part(check_glb(folder / "model.glb"), "chassis", *placement(config))]
    mounts = iter(look.components)
    for number, component in enumerate(config.components):
        mount = next(mounts, "chassis")
        place = placement(config if mount == "chassis" else component)
        found.append(Part(check_glb(folder / f"model_{number}.glb"), mount, *place))
    return found
