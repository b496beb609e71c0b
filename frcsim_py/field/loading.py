"""Finding and reading a field file."""

import functools
from pathlib import Path
from typing import Any

import tomlkit

from frcsim_py import files
from frcsim_py.errors import InputError, suggest
from frcsim_py.field.format import FORMAT, FieldFile
from frcsim_py.field.tag_layout import read_tags
from frcsim_py.notation import section

BUILT_IN = {path.stem: path for path in sorted((Path(__file__).parent / "seasons").glob("*.toml"))}


def find_field(name: str) -> Path:
    """A built-in field by its name, or else a file."""
    if name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()]
    if not Path(name).suffix and not Path(name).exists():
        cause = f'There is no field or file "{name}".'
        raise InputError("field.unknown", "--field", cause, suggest(name, BUILT_IN))
    return Path(name)


def _overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for given, value in changes.items():
        key = section.spelt_as(given, base)
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _overlay(base[key], value) if both_tables else value
    return merged


def _check_colors(path: Path, own: dict[str, Any], drawn: set[str]) -> None:
    """Only the file's own, since it may have replaced the solids that its base colours."""
    known = set(map(section.tidy, drawn))
    for name in own.get(section.spelt_as("color", own), ()):
        if section.tidy(name) not in known:
            cause, cure = "No solid, marking or piece has this name.", suggest(name, sorted(drawn))
            raise InputError("value.unknown", f"{path}: color.{name}", cause, cure)


def _check_fouls(path: Path, own: dict[str, Any], field: FieldFile) -> None:
    """Only the file's own, since it may have replaced the periods and solids of its base's."""
    periods, solids = {each.name for each in field.period}, {each.name for each in field.solid}
    for name in own.get(section.spelt_as("foul", own), ()):
        try:
            foul = field.foul[section.spelt_as(name, field.foul)]
            foul.check_names(periods, field.area, solids, field.piece)
        except section.Problem as problem:
            raise section.in_file(path, problem, f"foul.{name}") from None


def beside_field(field: Path, name: str) -> Path:
    """The path of a file that a field file names, with either kind of slash."""
    return field.parent / files.typed_path(name)


def load_field(path: Path) -> FieldFile:
    return _load_built_in(path) if path in BUILT_IN.values() else _load(path)


@functools.cache
def _load_built_in(path: Path) -> FieldFile:
    """Trials and tests build the same field many times, and these files never change."""
    return _load(path)


def _load(path: Path) -> FieldFile:
    table = own = section.read_versioned(path, FORMAT)
    for base in [value for key, value in table.items() if section.tidy(key) == "extends"]:
        try:
            base_path = BUILT_IN[section.pick(base, BUILT_IN, "extends")]
        except section.Problem as problem:
            raise section.in_file(path, problem) from None
        table = _overlay(section.read_versioned(base_path, FORMAT), table)
    field = section.validate(FieldFile, table, path)
    _check_colors(path, own, field.drawn)
    if field.tag_layout is not None:
        if section.spelt_as("tag", own) in own:
            cause = "The file has [[tag]] tables too."
            raise InputError("tags.twice", f"{path}: tag_layout", cause, "Keep one or the other.")
        tags = read_tags(beside_field(path, field.tag_layout), field.size)
        field = section.validate(FieldFile, table | {"tag": tags}, path)
    _check_fouls(path, own, field := field.spelt_out())
    return field


def whole_text(path: Path, field: FieldFile) -> str:
    """The file with its layout's tags written in, so that a copy needs nothing beside it."""
    if field.tag_layout is None:
        return files.read_text(path, files.MOST_TOML_BYTES)
    own = section.read_versioned(path, FORMAT)
    del own[section.spelt_as("tag_layout", own)]
    return tomlkit.dumps(own | {"tag": [tag.model_dump(exclude_none=True) for tag in field.tag]})


def json_schema() -> dict[str, Any]:
    return section.json_schema(FieldFile)
