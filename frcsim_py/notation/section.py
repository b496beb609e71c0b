"""The tables of a file that users type, and how their faults become one short message."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from frcsim_py import files
from frcsim_py.errors import InputError, suggest
from frcsim_py.notation.descriptions import describe_fields

MOST_DOUBTS = 20
FIND_DOUBTS = "find doubts"  # as pydantic's context, it makes a fault of each unusual value


class Problem(ValueError):
    """A fault in a value. `key` leads from the table being checked to that value."""

    def __init__(self, code: str, cause: str, cure: str, key: str = "") -> None:
        super().__init__(cause)
        self.code, self.cause, self.cure, self.key = code, cause, cure, key


class Doubt(NamedTuple):
    """Something in a file that is used as it stands, but is probably a mistake."""

    code: str
    key: str
    message: str

    def __str__(self) -> str:
        return f"[{self.code}] {self.key}: {self.message}"


def tidy(word: str) -> str:
    """Letter case, stray spaces and hyphens don't matter in keys and fixed words."""
    return "_".join(word.lower().replace("-", " ").split())


def pick(word: Any, choices: Iterable[str], key: str = "") -> str:
    by_tidy_name = {tidy(choice).replace("_", ""): choice for choice in choices}
    choice = by_tidy_name.get(tidy(str(word)).replace("_", ""))
    if choice is None:
        cure = suggest(str(word), by_tidy_name.values())
        raise Problem("value.unknown", f'"{word!s:.40}" is unknown.', cure, key)
    return choice


def spelt_as(name: str, names: Collection[str]) -> str:
    """The one of `names` that differs at most in letter case and spacing; failing that, `name`."""
    alike = [each for each in names if tidy(each) == tidy(name)]
    return alike[0] if len(alike) == 1 else name


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
    shorthand: ClassVar[str | None] = None  # the key that a lone string stands for

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, table: Any) -> Any:
        if isinstance(table, str) and cls.shorthand:
            return {cls.shorthand: table}
        if not isinstance(table, dict):
            return table
        tidied: dict[str, Any] = {}
        for given, value in table.items():
            key = tidy(given)
            if key not in cls.model_fields:
                raise Problem(
                    "key.unknown", "There is no such key.", suggest(key, cls.model_fields), given
                )
            if key in tidied:
                raise Problem("key.repeated", "It is given twice.", "Remove one.", given)
            annotation = cls.model_fields[key].annotation
            if get_origin(annotation) is Literal:
                value = pick(value, get_args(annotation), key)
            elif get_origin(annotation) is list and not isinstance(value, list):
                value = [value]
            tidied[key] = value
        return tidied

    def respell(self, key: str, names: Collection[str]) -> None:
        """While the file is checked: make a reference to one of `names` exact."""
        if (name := getattr(self, key, None)) is not None:
            self.__dict__[key] = spelt_as(name, names)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Any:
        result = handler(schema)
        table = handler.resolve_ref_schema(result)
        if cls.shorthand:  # the other keywords apply only to tables
            table["type"] = ["object", "string"]
        descriptions: dict[str, str] = {}
        for kind in reversed(cls.mro()[: cls.mro().index(Section)]):
            descriptions |= describe_fields(kind)
        for key, entry in table.get("properties", {}).items():
            if key in descriptions:
                entry["description"] = descriptions[key]
            if entry.get("type") == "array" and "$ref" in entry.get("items", {}):
                del entry["type"]  # a lone table stands for a list of one
                entry["anyOf"] = [{"type": "array"}, entry["items"]]
        return result


class Document(Section):
    """A whole file."""

    _unusual: list[Doubt] = PrivateAttr(default=[])

    def doubts(self) -> list[Doubt]:
        return list(self._unusual)


def by_type(union: Any) -> BeforeValidator:
    """Chooses among a union of sections by the table's `type`."""

    def choose(table: Any, info: ValidationInfo) -> Any:
        if not isinstance(table, dict):
            if isinstance(table, union):
                return table
            raise Problem("value.wrong-type", f"Got {table!r:.40}.", "Give a table with a type.")
        kinds = {
            name: kind
            for kind in get_args(union)
            for name in get_args(kind.model_fields["type"].annotation)
        }
        given = [value for key, value in table.items() if tidy(key) == "type"]
        if not given:
            raise Problem("key.missing", "It is missing.", suggest("", kinds), "type")
        return kinds[pick(given[0], kinds, "type")].model_validate(table, context=info.context)

    return BeforeValidator(choose)


Kind = TypeVar("Kind", bound=Document)


def validate(kind: type[Kind], table: dict[str, Any], path: Path) -> Kind:
    """Check a whole file, and report its first fault. Unusual values become its doubts."""
    try:
        return kind.model_validate(table, context=FIND_DOUBTS)
    except ValidationError as errors:
        doubts = [
            Doubt(problem.code, key, f"{problem.cause} {problem.cure}")
            for problem, key in map(_explained, errors.errors()[:MOST_DOUBTS])
            if problem.code == "value.unusual"
        ]
    try:
        document = kind.model_validate(table)
    except ValidationError as errors:
        raise with_doubts(in_file(path, *_explained(errors.errors()[0])), doubts) from None
    document._unusual = doubts
    return document


def with_doubts(error: InputError, doubts: Sequence[Doubt]) -> InputError:
    """When values contradict each other, a slip in one of them is the likely reason."""
    if not doubts or error.code not in ("value.conflict", "value.out-of-range", "value.reversed"):
        return error
    cure = f"{error.cure}\nSee also {doubts[0].key}: {doubts[0].message}"
    return InputError(error.code, error.place, error.cause, cure)


def _explained(error: ErrorDetails) -> tuple[Problem, str]:
    """One of pydantic's errors in our words, and the key that it is at."""
    problem = error.get("ctx", {}).get("error")
    location = error["loc"]
    if not isinstance(problem, Problem):
        if error["type"] == "missing" and isinstance(location[-1], str):
            problem = Problem(
                "key.missing", "It is missing.", "Add it; the manual explains every key."
            )
        else:
            wanted = error["msg"].replace("Tuple", "The list").replace("Input", "It")
            wanted = wanted.replace("Field required", "The list is too short").replace(
                "tuple", "list"
            )
            wanted = wanted.split(" or instance")[0].replace("valid dictionary", "table")
            if error["type"] == "too_long" and "The list" in wanted:
                wanted += ". Write decimals with a point, since a comma parts the items"
            elif error["type"] == "string_pattern_mismatch":
                wanted = "A name can't hold a slash"
            problem = Problem("value.wrong-type", f"Got {error['input']!r:.40}.", f"{wanted}.")
    return problem, key_at(location)


def key_at(location: Iterable[str | int]) -> str:
    """A place in a file as messages write it, such as "mechanism[2].mass". Lists count from 1."""
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location)
    return key.removeprefix(".")


def in_file(path: Path, problem: Problem, key: str = "") -> InputError:
    place = f"{path}: {f'{key}.{problem.key}'.strip('.')}".removesuffix(": ")
    return InputError(problem.code, place, problem.cause, problem.cure)


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    return check_version(files.read_toml(path), path, version)


def check_version(table: dict[str, Any], path: Path, version: int) -> dict[str, Any]:
    given = [value for key, value in table.items() if tidy(key) == "format"]
    place = f"{path}: format"
    if not given:
        raise InputError("key.missing", place, "It is missing.", f"Begin with format = {version}.")
    if str(given[0]).strip() not in (f"{version}", f"{version}.0"):
        cause = f"It is {given[0]!r:.20}, and this release reads format {version}."
        raise InputError("load.version", place, cause, "Upgrade frcsim, or correct it.")
    return table


def json_schema(kind: type[Section]) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **kind.model_json_schema()}
