"""A module of LLVM's, with one function for each kernel and each set of kinds that it is given."""

import ast
import contextlib
import functools
from collections.abc import Collection
from pathlib import Path
from typing import Any, get_type_hints

from llvmlite import ir

from frcsim_py.physics.registry import KERNELS, Function
from frcsim_py.physics.stages import symbol
from frcsim_py.physics.translation import complex_numbers
from frcsim_py.physics.translation.arithmetic import BUILT_IN
from frcsim_py.physics.translation.statements import RESULT, Statements, WidenedError
from frcsim_py.physics.translation.values import (
    Kind,
    UnsupportedError,
    Value,
    kind_of,
    pack,
    part_types,
    widen,
)


@functools.cache
def _definitions(path: str) -> dict[str, ast.FunctionDef]:
    statements = ast.parse(Path(path).read_bytes()).body
    return {each.name: each for each in statements if isinstance(each, ast.FunctionDef)}


@functools.cache
def _result_of(source: Function) -> Kind:
    return kind_of(get_type_hints(source)["return"], float)


def _source(function: Function, arguments: list[Value]) -> Function:
    if function in KERNELS:
        for_real, for_complex = KERNELS[function]
        function = for_complex if for_complex and arguments[0].kind is complex else for_real
    elif function not in BUILT_IN and function not in complex_numbers.OPERATORS.values():
        raise UnsupportedError(f"{function.__name__} is not a kernel.")
    return complex_numbers.FUNCTIONS.get(function, function)


class Translation:
    """The `public` kernels take and give the kinds of their annotations, and are known by their
    symbols. So a call to one may lead to another object file."""

    def __init__(self, public: Collection[Function], scalar: type) -> None:
        self.module = ir.Module()
        self._public, self._scalar = public, scalar
        self._written: dict[tuple[Function, Kind], tuple[Any, Kind]] = {}

    def _signature(self, source: Function) -> tuple[Kind, Kind]:
        *arguments, result = (
            kind_of(hint, self._scalar) for hint in get_type_hints(source).values()
        )
        return tuple(arguments), result

    def _declare(self, name: str, arguments: Kind, result: Kind) -> Any:
        signature = ir.FunctionType(ir.LiteralStructType(part_types(result)), part_types(arguments))
        function = ir.Function(self.module, signature, name)
        function.attributes.add("nounwind")
        return function

    def _public_function(self, source: Function) -> Any:
        if symbol(source) not in self.module.globals:
            self._declare(symbol(source), *self._signature(source)).attributes.add("noinline")
        return self.module.globals[symbol(source)]

    def _write(
        self, source: Function, function: Any, arguments: Kind, kinds: dict[str, Kind]
    ) -> None:
        tree = _definitions(source.__code__.co_filename)[source.__name__]
        if len(arguments) != len(tree.args.args):
            raise UnsupportedError(f"{source.__name__} takes {len(tree.args.args)} arguments.")
        writer = Statements(source, function, kinds, self._scalar, self._call)
        writer.write(tree, Value(arguments, function.args))

    def define(self, source: Function) -> None:
        """Write a public kernel, and all the others that it needs."""
        (arguments, result), function = self._signature(source), self._public_function(source)
        kinds = {RESULT: result}
        while kinds[RESULT] == result:
            with contextlib.suppress(WidenedError):
                return self._write(source, function, arguments, kinds)
            function.blocks.clear()
        raise UnsupportedError(f"{source.__name__} gives {kinds[RESULT]}, not {result}.")

    def _private_function(self, source: Function, arguments: Kind) -> tuple[Any, Kind]:
        """The function, and the kind of its result: that of its annotation, or wider."""
        kinds = {RESULT: _result_of(source)}
        while (source, arguments) not in self._written:
            name = self.module.get_unique_name(f"{source.__name__}.")
            function = self._declare(name, arguments, kinds[RESULT])
            function.linkage = "internal"
            function.attributes.add("inlinehint")
            try:
                self._write(source, function, arguments, kinds)
                self._written[source, arguments] = function, kinds[RESULT]
            except WidenedError:
                del self.module.globals[function.name]
        return self._written[source, arguments]

    def _call(self, builder: Any, called: Function, arguments: list[Value]) -> Value:
        source, given = _source(called, arguments), pack(arguments)
        if source in BUILT_IN:
            return BUILT_IN[source](builder, *arguments)
        if source in self._public:
            wanted, result = self._signature(source)
            function, given = self._public_function(source), widen(builder, given, wanted)
        else:
            function, result = self._private_function(source, given.kind)
        returned, count = builder.call(function, given.parts), len(part_types(result))
        return Value(result, tuple(builder.extract_value(returned, n) for n in range(count)))
