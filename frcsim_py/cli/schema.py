"""frcsim schema"""

import json
from typing import Annotated

from typer import Option


def schema(
    of_field: Annotated[
        bool, Option("--field", help="Print the schema of a field file instead.")
    ] = False,
) -> None:
    """Print the JSON Schema of frcsim.toml, for an editor's completion and checks."""
    from frcsim_py.field import loading
    from frcsim_py.robot import model

    print(json.dumps((loading if of_field else model).json_schema(), indent=2))
