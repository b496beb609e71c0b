"""How sure `frcsim fit` was of the values that it wrote, so that trials can vary them."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from frcsim_py.notation.section import Problem, Section

MOST_KEYS = 16
ROUNDING = 0.02  # by which rounded correlations may miss being possible ones
AGAIN = "Delete this [[fitted]] table, or run `frcsim fit` again."
Finite = Annotated[float, Field(allow_inf_nan=False)]


class Fitted(Section):
    """How sure [`fit`](calibration.md#trials-vary-what-the-fit-is-unsure-of) was of one part."""

    keys: list[str] = Field(min_length=1, max_length=MOST_KEYS)
    """The keys that were fitted, such as "drive.friction", or a mechanism's name and key."""
    values: list[Finite]
    """The keys' values as they were fitted, without units. A key that has since been changed is not
    varied."""
    deviations: list[Annotated[Finite, Field(ge=0)]]
    """The standard deviation of each key's value."""
    correlations: list[list[Annotated[float, Field(ge=-1, le=1)]]]
    """The correlations between the keys' values, with a row for each key."""
    spans: dict[str, list[tuple[Finite, Finite]]] = Field(default={})
    """The seconds of each log that were fitted, by a digest of its content, for `compare`."""

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        rows = (self.values, self.deviations, *self.correlations)
        if {len(self.correlations), *map(len, rows)} != {len(self.keys)}:
            raise Problem("value.conflict", "Its lists differ in length.", AGAIN, "keys")
        matrix = np.array(self.correlations)
        is_square = np.allclose(matrix, matrix.T) and np.allclose(np.diag(matrix), 1)
        if not is_square or np.linalg.eigvalsh(matrix)[0] < -ROUNDING:
            raise Problem("value.conflict", "No values vary like this.", AGAIN, "correlations")
        return self
