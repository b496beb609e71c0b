"""The constants and calls in a project's Java and C++, in SI units. Nothing is compiled or run."""

import contextlib
import math
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from tree_sitter import Node

from frcsim_bridge.project_files import project_files
from frcsim_py.errors import InputError
from frcsim_py.files import read_text
from frcsim_py.workflows.discovery.gradle.arithmetic import (
    NUMBER_TYPES,
    Calculator,
    Number,
    Value,
    as_type,
)
from frcsim_py.workflows.discovery.gradle.syntax import (
    Call,
    Name,
    SourceFile,
    Variable,
    name_of,
    scope_of,
)

SUFFIXES = (".java", ".h", ".hpp", ".cpp", ".cc")
MOST_FILES, LARGEST_FILE = 2000, 1_000_000
WORDS = {"PI": math.pi, "pi": math.pi, "M_PI": math.pi, "TAU": math.tau}
NO_VALUE = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


def _shared(first: Name, second: Name) -> int:
    """How many words they begin with in common."""
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


class Source:
    def __init__(self, project: Path) -> None:
        self.constants: list[Variable] = []
        self.calls: list[Call] = []
        self._imports: dict[str, set[Name]] = {}  # by file
        self._by_name: dict[str, list[Variable]] = defaultdict(list)
        self._values: dict[Variable, Value | None] = {}
        paths = (path for path in project_files(project / "src") if path.suffix.lower() in SUFFIXES)
        for path in sorted(paths)[:MOST_FILES]:
            file = path.relative_to(project).as_posix()
            with contextlib.suppress(InputError):
                if not file.startswith("src/test/"):
                    self.add(file, read_text(path, LARGEST_FILE))

    def add(self, file: str, text: str) -> None:
        with contextlib.suppress(RecursionError):  # a name of thousands of words
            parsed = SourceFile(file, text)
            self._imports[file] = parsed.imports
            self.calls += parsed.calls
            self.constants += [each for each in parsed.variables if each.is_constant]
            for variable in parsed.variables:
                self._by_name[variable.name].append(variable)

    def constructions(self, kind: str) -> list[Call]:
        """Each call of this class's constructor that gives a variable its value."""

        def is_declared(call: Call) -> bool:
            return not call.name and any(each.type == kind for each in self._by_name[call.variable])

        return [call for call in self.calls if call.name == kind or is_declared(call)]

    def number(self, expression: Node, file: str) -> float | None:
        """The value of an expression that stands in this file, if it can be worked out."""
        return self._number_from(lambda: self._calculator(file).value(expression))

    def value_of(self, constant: Variable) -> float | None:
        return self._number_from(lambda: self._value(constant))

    def numbers(self) -> dict[str, float]:
        """Every constant that has a value, as `Scope.name`."""
        return {
            ".".join((*each.scope[-1:], each.name)): value
            for each in self.constants
            if (value := self.value_of(each)) is not None
        }

    @staticmethod
    def _number_from(work_out: Callable[[], Value]) -> float | None:
        with contextlib.suppress(*NO_VALUE):
            if isinstance(number := work_out(), Number) and math.isfinite(number.value):
                return float(number.value)
        return None

    def _calculator(self, file: str) -> Calculator:
        return Calculator(lambda node: self._look_up(node, file))

    def _meanings(self, name: Name, node: Node, file: str) -> list[Variable]:
        """The variables that a name may stand for. Headers aren't followed, so several may fit."""
        named, qualifier = self._by_name[name[-1]], name[:-1]
        around = [each for each in named if each.file == file and node.start_byte in each.reach]
        if around and not qualifier:
            return [min(around, key=lambda each: len(each.reach))]
        scope, imports = scope_of(node), self._imports[file]

        def likelihood(variable: Variable) -> tuple[int, bool, int, bool]:
            """Ranks by the qualifier's words, then by the imports, then by shared scopes."""
            path = (*variable.scope, variable.name)
            outer = path[: max(len(path) - len(name) + 1, 1)]  # up to the name's first word
            is_imported = any(
                whole and each[-len(whole) :] == whole
                for each in imports
                for whole in (outer, outer[:-1])
            )
            words = _shared(qualifier[::-1], variable.scope[::-1])
            return words, is_imported, _shared(scope, variable.scope), variable.file == file

        ranks = {each: likelihood(each) for each in named if not each.is_local}
        best = max(ranks.values(), default=(0,))
        return [each for each, rank in ranks.items() if rank == best and (rank[0] or not qualifier)]

    def _look_up(self, node: Node, file: str) -> Value:
        name = name_of(node)
        values = [self._value(each) for each in self._meanings(name, node, file)]
        if any(each != values[0] for each in values):
            raise LookupError("several constants have that name")
        return values[0] if values else Number(WORDS[name[-1]])

    def _value(self, variable: Variable) -> Value:
        if variable not in self._values and variable.is_constant and variable.value is not None:
            self._values[variable] = None  # so that a circle of constants has no value
            value = self._calculator(variable.file).value(variable.value)
            if isinstance(value, Number):
                self._values[variable] = as_type(value, variable.type)
            elif len(value) == 1 and variable.type in NUMBER_TYPES:  # as in `inch_t kWidth{22}`
                self._values[variable] = as_type(value[0], variable.type)
            else:
                self._values[variable] = [as_type(each, variable.type) for each in value]
        if (known := self._values.get(variable)) is None:
            raise LookupError(f"{variable.name} isn't a constant number")
        return known
