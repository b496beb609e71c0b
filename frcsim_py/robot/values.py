"""Reading and changing a model's numbers by name, as fitting and trials do."""

import pathlib
import tomllib
from collections.abc import Mapping
from typing import Any

from frcsim_py import files
from frcsim_py.notation.section import validate
from frcsim_py.robot.model import Model, load_model

Path = tuple[str | int, ...]  # to a key of the model
YAW_INERTIA = ("chassis", "inertia")
NO_MOMENTS = ((None, 0.0, 0.0), (0.0, None, 0.0), (0.0, 0.0, None))


def path_of(model: Model, name: str) -> Path | None:
    """The path for a name such as "drive.friction", or None if the model has no such key."""
    owner, _, key = name.rpartition(".")
    sections: dict[str, Path] = {
        item.name: ("mechanism", index) for index, item in enumerate(model.mechanism)
    }
    sections |= {each: (each,) for each in ("chassis", "drive", "battery")}
    if owner not in sections or key not in type(value_at(model, sections[owner])).model_fields:
        return None
    return (*sections[owner], key)


def value_at(model: Model, path: Path) -> Any:
    """The model's value at this path. For the chassis's inertia, that is only the yaw moment."""
    found: Any = model
    for key in path:
        found = found[key] if isinstance(key, int) else getattr(found, key)
    return found[2][2] if path == YAW_INERTIA and found else found


def _replaced(section: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    if isinstance(key := path[0], int):
        inner = _replaced(section[key], path[1:], value)
        return type(section)([*section[:key], inner, *section[key + 1 :]])
    return section.model_copy(update={key: _replaced(getattr(section, key), path[1:], value)})


def text_with(file: pathlib.Path, values: Mapping[str, float]) -> str:
    """A model file's text, with other numbers for the keys of these names."""
    text = files.read_text(file, files.MOST_TOML_BYTES)
    if not values:
        return text
    from frcsim_py.notation.toml_text import TomlText  # most runs never need tomlkit

    document, model = TomlText(text), load_model(file)
    for name, value in values.items():
        if (path := path_of(model, name)) is not None:
            document.set(path, value)
    return str(document)


def load_with(file: pathlib.Path, values: Mapping[str, float]) -> Model:
    if not values:
        return load_model(file)
    return validate(Model, tomllib.loads(text_with(file, values)), file)


def with_values(model: Model, values: Mapping[Path, Any]) -> Model:
    """A copy of a model with these keys changed, and not checked."""
    for path, value in values.items():
        if path == YAW_INERTIA:
            value = _replaced(model.chassis.inertia or NO_MOMENTS, (2, 2), value)
        model = _replaced(model, path, value)
    return model
