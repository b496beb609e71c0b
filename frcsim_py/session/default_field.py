"""Which field a program plays on when nobody says: its model's, or else its season's.

This runs before the robot's program starts, so it loads nothing heavy.
"""

import contextlib
import itertools
import re
from pathlib import Path

from frcsim_bridge.project_files import project_files
from frcsim_py import files
from frcsim_py.errors import InputError, suggest
from frcsim_py.programs.projects import declared_release

USUAL_FIELD = "rebuilt"
SEASONS = Path(__file__).parents[1] / "field" / "seasons"
SOURCES = {".py", ".java", ".kt", ".cpp", ".h", ".hpp"}
MOST_FILES = 2000


def fields_by_year() -> dict[str, str]:
    texts = {path.stem: path.read_text("utf-8") for path in SEASONS.glob("*.toml")}
    years = {name: re.search(r"(?m)^season = (\d+)", text) for name, text in texts.items()}
    return {year[1]: name for name, year in years.items() if year}


def _value_of(key: str, table: object) -> object:
    pairs = table.items() if isinstance(table, dict) else ()
    return next((value for given, value in pairs if given.strip().lower() == key), None)


def _in_model(model: Path) -> str | None:
    """The field that the model names, if any. A faulty model is reported when it is loaded."""
    try:
        code = _value_of("code", files.read_toml(model))
    except InputError:
        return None
    if not isinstance(name := _value_of("field", code), str):
        return None
    name, built_in = files.typed_path(name), sorted(p.stem for p in SEASONS.glob("*.toml"))
    if Path(name).suffix:
        return str(model.parent / name)
    if name.lower() not in built_in:
        cause = f'There is no field "{name:.40}".'
        raise InputError("field.unknown", f"{model}: code.field", cause, suggest(name, built_in))
    return name


def _layout_years(project: Path, fields: dict[str, str]) -> set[str]:
    """The years whose tag layouts the source names, as in `k2025ReefscapeWelded`."""
    layout = re.compile("|".join(f"{year}[-_]?{name}" for year, name in fields.items()), re.I)
    years: set[str] = set()
    for path in itertools.islice(project_files(project), MOST_FILES):
        if path.suffix in SOURCES:
            with contextlib.suppress(InputError):
                text = files.read_text(path, files.MOST_TOML_BYTES)
                years.update(name[:4] for name in layout.findall(text))
    return years


def default_field(project: Path, model: Path | None = None) -> str:
    """The latest season that the program names, since code keeps leftovers of earlier ones."""
    if (chosen := _in_model(model or project / "frcsim.toml")) is not None:
        return chosen
    fields, declared = fields_by_year(), (declared_release(project) or "")[:4]
    years = {declared} if declared >= max(fields) else {declared, *_layout_years(project, fields)}
    return fields.get(max(years), USUAL_FIELD)
