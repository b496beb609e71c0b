"""What pint makes of a unit. Loading pint takes a third of a second, so its answers are kept."""

import contextlib
import functools
import json
from fractions import Fraction
from typing import Any

import platformdirs
from pydantic import TypeAdapter, ValidationError

from frcsim_py import files
from frcsim_py.errors import InputError

Size = tuple[float, str]  # the size in SI base units, and those units with their powers
KEPT = platformdirs.user_cache_path("frcsim", False) / "units-1.json"
MOST_KEPT, MOST_BYTES = 1000, 1_000_000


@functools.cache
def _registry(number: type) -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=number)


def _ask_pint(unit: str, number: type) -> Size | None:
    registry = _registry(number)
    try:
        one = registry.Quantity(1, unit).to_base_units()
        return float(one.magnitude), str(sorted((name, float(n)) for name, n in one.unit_items()))
    except Exception:  # pint's parser raises many kinds
        return None


@functools.cache
def _answers() -> dict[str, Size | None]:
    try:
        return TypeAdapter(dict[str, Size | None]).validate_json(files.read_bytes(KEPT, MOST_BYTES))
    except (InputError, ValidationError):
        return {}


def size_of(unit: str) -> Size | None:
    """A unit's size in SI base units, or None if it is no unit."""
    if unit not in (answers := _answers()):
        # With exact fractions a foot is 0.3048 m to the last bit, in every release of pint.
        answers[unit] = _ask_pint(unit, Fraction)
        with contextlib.suppress(OSError, InputError):  # then the next run asks again
            KEPT.parent.mkdir(parents=True, exist_ok=True)
            files.write_text(KEPT, json.dumps(dict([*answers.items()][-MOST_KEPT:])))
    return answers[unit]


def rounded_size_of(unit: str) -> Size | None:
    """As pint works it out in floats. A recording without the law "arithmetic" needs those bits."""
    return _ask_pint(unit, float)
