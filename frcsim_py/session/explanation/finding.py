"""One broken link in the chain from the floor to the goal."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from frcsim_py.robot.handling.driven import Roller
from frcsim_py.robot.mechanisms import AnyMechanism
from frcsim_py.robot.model import Model

BRIEFLY = 0.25  # s: a mechanism that ran for less than this didn't really run
LONG_ENOUGH = 0.95  # s for a mechanism to have done its job


@dataclass(frozen=True)
class Finding:
    code: str
    key: str
    cause: str
    advice: str = ""
    changes: Mapping[str, Any] = field(default_factory=dict)  # values that would cure it, by key

    @property
    def cure(self) -> str:
        if not self.changes:
            return self.advice
        from frcsim_py.notation.toml_text import written  # Most runs never need tomlkit.

        lines = []
        for key, value in self.changes.items():
            table, _, name = key.rpartition(".")
            lines.append(f"{name} = {written(value)} in {table}")
        return f"Try {', and '.join(lines)}. {self.advice}".strip()

    def __str__(self) -> str:
        return as_warning(self.as_json())

    def as_json(self) -> dict[str, Any]:
        told = {"code": self.code, "key": self.key, "cause": self.cause, "cure": self.cure}
        return told | {"changes": dict(self.changes)}


def as_warning(finding: Mapping[str, Any]) -> str:
    return "[{code}] {key}: {cause} {cure}".format_map(finding)


def degrees(angle: float) -> str:
    """An angle as a model file has it, such as "35.5 deg"."""
    return f"{round(math.degrees(angle), 1):zg} deg"


def count_of(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def roller_with(roller: Roller, **changes: Any) -> dict[str, Any] | str:
    """A roller with these changes, as a model file has it."""
    table = roller.model_copy(update=changes).model_dump(exclude_defaults=True)
    return table if len(table) > 1 else roller.mechanism


def find_mechanism(model: Model, name: str) -> tuple[str, AnyMechanism]:
    """The key in the file, and the table, of the mechanism with this name."""
    return next((key, item) for key, item in model.mechanisms_in_order() if item.name == name)


def slides(mechanism: AnyMechanism) -> bool:
    return mechanism.type in ("elevator", "pneumatic", "cylinder")


def position_value(mechanism: AnyMechanism, position: float) -> float | str:
    return round(position, 3) if slides(mechanism) else degrees(position)


def position_text(mechanism: AnyMechanism, position: float) -> str:
    return f"{position:z.2f} m" if slides(mechanism) else f"{math.degrees(position):z.0f}°"
