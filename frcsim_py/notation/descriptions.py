"""What each key means, from the string under its field.

pydantic can read these too, but does so as each class is made, which adds a sixth to every start.
"""

import ast
import inspect
import itertools


def describe_fields(kind: type) -> dict[str, str]:
    """The description of each key that this class itself declares, and doesn't inherit."""
    definition = ast.parse(inspect.getsource(kind)).body[0]
    assert isinstance(definition, ast.ClassDef)
    found = {}
    for pair in itertools.pairwise(definition.body):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found
