"""Naming a team's own asset in the model that `init` writes."""

import os
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

from frcsim_py import files
from frcsim_py.errors import InputError
from frcsim_py.notation.toml_text import TomlText, comment_line
from frcsim_py.robot import asset
from frcsim_py.robot.look import Look
from frcsim_py.robot.model import Model
from frcsim_py.workflows.editing.trying import build

DEEPEST = 3  # folders between the project and the asset
NAMED_NODES = 2  # levels of a file's tree: below them are screws, and not assemblies


def _folders(project: Path) -> Iterator[Path]:
    for root, inside, names in os.walk(project):
        is_deep = len(Path(root).relative_to(project).parts) > DEEPEST
        inside[:] = [] if is_deep else sorted(name for name in inside if name[0] != ".")
        if Path(root).name.startswith("Robot_") and "config.json" in names:
            yield Path(root)


def _node_names(path: Path) -> list[str]:
    """CAD exports keep the assembly's name at the top of their tree."""
    try:
        with path.open("rb") as file:
            length = struct.unpack("<I", file.read(20)[12:16])[0]
            tree = files.parse_json(file.read(min(length, asset.MOST_MODEL_BYTES)).decode())
        level, names = tree["scenes"][0]["nodes"], []
        for _ in range(NAMED_NODES):
            if len(level) == 1:
                names.append(str(tree["nodes"][level[0]].get("name", "")))
                level = tree["nodes"][level[0]].get("children", [])
    except (OSError, ValueError, LookupError, TypeError, AttributeError, struct.error):
        return []
    return names


def _words(text: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])", text)}


def _mechanism_for(names: str, model: Model) -> str:
    """The one joint that shares most words with the component. A whole assembly never spins."""
    scores = {
        item.name: len(_words(names) & _words(item.name))
        for item in model.mechanism
        if item.type not in ("roller", "flywheel")
    }
    best = [name for name, score in scores.items() if score and score == max(scores.values())]
    return best[0] if len(best) == 1 else "chassis"


def _may_move(document: TomlText, model: Model, name: str) -> int | None:
    """Its place in the list, if its position is a guess on which nothing else was placed."""
    riders = (*model.mechanism, *model.intake, *model.launcher, *model.climber, *model.camera)
    for place, item in enumerate(model.mechanism):
        found = document.find(("mechanism", place, "position"))
        is_guess = found is None or "GUESS" in found[0].comment
        is_free = item.mount == "chassis" and all(each.mount != name for each in riders)
        if item.name == name and is_guess and is_free:
            return place
    return None


def _describe_components(document: TomlText, model: Model, folder: Path) -> None:
    config, mounts, remarks = asset.read_config(folder), [], []
    for number, component in enumerate(config.components):
        file = f"model_{number}.glb"
        names = component.name or " ".join(_node_names(folder / file))
        mounts.append(_mechanism_for(names, model))
        remark = f"{file} {re.sub(r'[^ -~]', '', names)[:50]}".rstrip()
        if pivot := asset.pivot(config, component):
            point = [round(float(each), 4) + 0.0 for each in pivot]
            remark += f": its joint is at {point}"
            if (place := _may_move(document, model, mounts[-1])) is not None:
                entry = document.set(("mechanism", place, "position"), point)
                entry.set_comment(f"INFERRED from {file} in the AdvantageScope asset")
        remarks.append(comment_line(remark))
    if mounts:
        entry = document.set(("look", "components"), mounts)
        entry.above = remarks
        entry.set_comment("GUESS: the mechanism that moves each of those")


def add_asset(text: str, project: Path, path: Path, warn: Callable[[str], object]) -> str:
    """`text` is to be the model at `path`. Of several assets, the most articulated is taken."""
    usable = {}
    for folder in _folders(project):
        try:
            if asset.read_config(folder).generator != asset.GENERATOR:
                usable[folder] = len(asset.parts(Look(asset=folder.name), folder.parent))
        except InputError as error:
            warn(f"warning: An AdvantageScope asset was passed over. {error}")
    if not usable:
        return text
    folder, document = max(reversed(usable), key=usable.__getitem__), TomlText(text)
    try:
        name = os.path.relpath(folder, path.parent)
    except ValueError:  # on another drive
        name = str(folder.absolute())
    entry = document.set(("look", "asset"), Path(name).as_posix())
    entry.set_comment("the project's" if len(usable) == 1 else f"GUESS: one of {len(usable)}")
    _describe_components(document, build(text, path).model, folder)
    return str(document)
