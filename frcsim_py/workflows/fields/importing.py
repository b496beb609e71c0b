"""`frcsim field new`: from a tag layout and the field's CAD to a field file and its model."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.field.frame import Side
from frcsim_py.field.tag_layout import layout_size, read_tags
from frcsim_py.robot import asset
from frcsim_py.workflows.fields import sorting
from frcsim_py.workflows.fields.cad import Part, plain_name, read_parts
from frcsim_py.workflows.fields.drawing import light_model
from frcsim_py.workflows.fields.hulls import make_solids
from frcsim_py.workflows.fields.placing import FieldConfig, place_on_field
from frcsim_py.workflows.fields.surface import Surface
from frcsim_py.workflows.fields.template import field_text
from frcsim_py.world.geometry import from_euler

MOST_SOLIDS = 450  # which leaves the user 50 of a file's 500
SYMMETRY_SPACING = 0.1  # m between the points that are compared with their twins
OTHER_NAME = "Give another name to --output, or move it away."

Say = Callable[[str], object]


def _is_mirrored(parts: Sequence[Part], size: tuple[float, float]) -> bool:
    """Whether the field is more like its reflection than like itself turned round."""
    surface = Surface(parts, SYMMETRY_SPACING)

    def misfit(side: Side) -> float:
        twins = surface.points * side.direction((1, 1, 1)) + side.point((0, 0, 0))
        return float(surface.distances(twins, 0.5).mean())

    return misfit(Side("red", size, mirrored=True)) < misfit(Side("red", size))


def _stations(config: FieldConfig, size: tuple[float, float]) -> list[float]:
    """The y of blue's, which come first."""
    return [float(config.to_corner(size)[1] @ (x, y, 0, 1)) for x, y in config.stations[:3]]


def _find_model(given: Path) -> tuple[Path, FieldConfig | None]:
    """AdvantageScope's asset may be given by its folder, or by either of its files."""
    path = given / "model.glb" if given.is_dir() else given
    path = path.with_name("model.glb") if path.name.lower() == "config.json" else path
    is_asset = path.name.lower() == "model.glb" and path.with_name("config.json").is_file()
    return path, asset.read_json(path.with_name("config.json"), FieldConfig) if is_asset else None


def new_field(
    layout: Path, model: Path, output: Path, pieces: Sequence[str], most: int, say: Say
) -> None:
    """`pieces` name the parts that are game pieces, if the asset or a guess gets those wrong."""
    drawing = output.with_suffix(".glb")
    for path in (output, drawing):
        files.check_new(path, OTHER_NAME)
    size = layout_size(layout)
    tags = read_tags(layout, size)
    placements = [(tuple(tag["position"]), from_euler(*tag["rotation"])) for tag in tags]
    model, config = _find_model(model)
    parts = read_parts(model)
    names = sorting.names_meant(pieces, parts)
    centers = np.reshape([tag["position"] for tag in tags], (-1, 3))
    parts = place_on_field(parts, size, centers, config, model, say)

    names |= (
        {plain_name(name) for kind in config.pieces for name in kind.staged} if config else set()
    )
    names = names or sorting.loose_names(parts, size)
    staged: dict[str | None, list[Part]] = defaultdict(list)
    for part in parts:
        staged[sorting.piece_name(part, names)].append(part)
    fixed = staged.pop(None, [])
    kinds = {str(name): found for name, found in staged.items()}
    counts = ", ".join(f"{len(found)} of {name}" for name, found in kinds.items())
    say(f"Left out as game pieces: {counts or 'nothing'}. --piece names others.")

    if not (solid := [part for part in fixed if sorting.is_solid(part, size)]):
        cause = "Nothing in it stands on the field."
        raise InputError("field.misfit", str(model), cause, "Give the whole field's model.")
    solids = make_solids(solid, size, placements, most, say)
    if len(solids.hulls) > MOST_SOLIDS:
        cause = f"It has {len(solids.hulls)} separate things; the limit is {MOST_SOLIDS}."
        cure = "If some are game pieces, give their name to --piece."
        raise InputError("limit.parts", str(model), cause, cure)
    stations = _stations(config, size) if config else []
    is_mirrored = _is_mirrored(solid, size)
    text = field_text(drawing.name, size, is_mirrored, stations, kinds, tags, solids.hulls)
    for path in (output, drawing):  # minutes have passed
        files.check_new(path, OTHER_NAME)
    files.write_bytes(drawing, light_model(fixed, size))
    try:
        files.write_text(output, text)
    except InputError:
        drawing.unlink()
        raise
    x, y, z = solids.worst_place
    say(
        f"Wrote {output} and {drawing}, with {len(solids.hulls)} solids. 95% of their surface is "
        f"within {100 * solids.usual:.1f} cm of the model's; the worst is "
        f"{100 * solids.worst:.1f} cm, at ({x:.2f}, {y:.2f}, {z:.2f})."
    )
