"""How a robot is drawn. None of this changes the physics."""

import math
from collections.abc import Collection
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from frcsim_py import files
from frcsim_py.errors import suggest
from frcsim_py.notation import units
from frcsim_py.notation.section import Problem, Section, spelt_as
from frcsim_py.physics.algebra import ZERO

MOST_CONTROLS, MOST_COMPONENTS = 300, 64
RelativePath = Annotated[str, AfterValidator(files.typed_path)]


class Look(Section):
    """How the robot is drawn in the browser. None of this changes the physics."""

    team: int | None = Field(default=None, ge=1, le=99999)
    """The team's number, which is drawn on the bumpers."""
    model: RelativePath | None = None
    """A .glb file beside this file, to draw in place of the plain shapes. A node with a mechanism's
    name moves with that mechanism."""
    position: units.Point = ZERO
    """Where the origin of the .glb file is, in the robot's frame."""
    rotation: units.Rotation = (math.pi / 2, 0.0, 0.0)
    """The roll, pitch and yaw of the .glb file's frame. The default stands glTF's +y upright."""
    asset: RelativePath | None = None
    """The folder of an [AdvantageScope robot](practice.md#advantagescope), in place of `model`."""
    components: list[str] = Field(default=[], max_length=MOST_COMPONENTS)
    """What moves each of the asset's model_0.glb, model_1.glb and so on: a mechanism's name, or
    "chassis"."""
    controls: dict[str, str] = Field(default={}, max_length=MOST_CONTROLS)
    """What the Controls panel says that each control does, as in `"0:1" = "shoots"`. The D-pad is
    written "0:up", and an axis "0:axis3"."""

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if self.asset is not None and self.model is not None:
            raise Problem("value.conflict", "`model` is given too.", "Remove one.", "asset")
        return self

    def check_components(self, names: Collection[str]) -> None:
        """While the file is checked: make each exactly one of `names`."""
        for place, name in enumerate(self.components):
            self.components[place] = spelt_as(name, names)
            if self.components[place] not in names:
                cause, key = f'There is no mechanism "{name}".', f"look.components[{place + 1}]"
                raise Problem("mount.unknown", cause, suggest(name, names), key)
