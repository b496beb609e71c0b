"""Reading WPILib's JSON layout of AprilTags, in either of its shapes and frames."""

import math
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, FiniteFloat, ValidationError

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.field.origin import Origin
from frcsim_py.physics.algebra import normalize
from frcsim_py.world.geometry import to_euler

MOST_BYTES = 1_000_000
BEHIND_THE_WALL = 0.5  # m: in the corner frame no tag's x or y is further below zero
SIZE_TOLERANCE = 0.5  # m: two makes of one field differ by centimetres
CURE = "Give a layout as WPILib writes it, with `tags` or `field-tags`."


class Translation(BaseModel):
    x: FiniteFloat
    y: FiniteFloat
    z: FiniteFloat


class Quaternion(BaseModel):
    W: FiniteFloat
    X: FiniteFloat
    Y: FiniteFloat
    Z: FiniteFloat


class Rotation(BaseModel):
    quaternion: Quaternion


class Pose(BaseModel):
    translation: Translation
    rotation: Rotation


class Tag(BaseModel):
    ID: int = Field(ge=0)
    pose: Pose


class Size(BaseModel):
    length: FiniteFloat
    width: FiniteFloat


class Layout(BaseModel):
    """Each key has WPILib 2026's name, and then 2027's."""

    tags: list[Tag] = Field(validation_alias=AliasChoices("tags", "field-tags"), max_length=200)
    size: Size = Field(validation_alias=AliasChoices("field", "field-dimensions"))


def _parse(path: Path) -> Layout:
    try:
        return Layout.model_validate_json(files.read_text(path, MOST_BYTES))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        place = f"{path}: {key}" if key else str(path)
        raise InputError("tags.invalid", place, f"{first['msg']:.200}.", CURE) from None


def layout_size(path: Path) -> tuple[float, float]:
    size = _parse(path).size
    if not 1 <= min(size.length, size.width) <= max(size.length, size.width) <= 30:
        cause = f"Its field is {size.length:g} by {size.width:g}."
        raise InputError("tags.invalid", str(path), cause, "Give a layout in metres.")
    return size.length, size.width


def read_tags(path: Path, size: tuple[float, float]) -> list[dict[str, Any]]:
    """A layout's tags as `[[tag]]` tables. It doesn't name its frame, so their places tell."""
    layout = _parse(path)
    own_size = (layout.size.length, layout.size.width)
    if math.dist(own_size, size) > SIZE_TOLERANCE:
        cause = "Its field is {:g} by {:g} m, and this one {:g} by {:g}.".format(*own_size, *size)
        raise InputError("tags.other-field", str(path), cause, "Correct the field file's size.")
    places = [tag.pose.translation for tag in layout.tags]
    is_centered = any(min(place.x, place.y) < -BEHIND_THE_WALL for place in places)
    origin = Origin("center" if is_centered else "corner", size)
    tables, seen = [], set()
    for tag, place in zip(layout.tags, places, strict=True):
        turn = tag.pose.rotation.quaternion
        if not 0.5 < math.hypot(turn.W, turn.X, turn.Y, turn.Z) < 2:
            cause = f"Tag {tag.ID}'s quaternion is no rotation."
            raise InputError("tags.invalid", str(path), cause, "Give one of length 1.")
        if tag.ID in seen:
            raise InputError(
                "tags.invalid", str(path), f"Id {tag.ID} is used twice.", "Change one."
            )
        seen.add(tag.ID)
        position, orientation = origin.placement(
            (place.x, place.y, place.z), normalize((turn.W, turn.X, turn.Y, turn.Z))
        )
        tables.append({"id": tag.ID, "position": [*position], "rotation": [*to_euler(orientation)]})
    return tables
