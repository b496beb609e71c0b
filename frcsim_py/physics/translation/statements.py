"""A kernel's statements: assignments, branches, loops and returns."""

import ast
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from frcsim_py.physics.registry import Function
from frcsim_py.physics.translation import memory
from frcsim_py.physics.translation.expressions import Caller, Expressions
from frcsim_py.physics.translation.values import (
    INTEGER,
    NOTHING,
    Kind,
    TableKind,
    UnsupportedError,
    Value,
    common_kind,
    part_types,
    unpack,
    widen,
)

RESULT = "return"  # The result is held like a variable, under a name that none can have.


class WidenedError(Exception):
    """A variable needs a wider kind than the code so far gave it, so that must be written again."""


class Statements(Expressions):
    """Writes one function. `kinds` has the one kind of each variable, and gains those it finds."""

    def __init__(
        self, source: Function, function: Any, kinds: dict[str, Kind], scalar: type, call: Caller
    ) -> None:
        self.entry = ir.IRBuilder(function.append_basic_block())  # where the variables are made
        super().__init__(source, ir.IRBuilder(function.append_basic_block()), scalar, call)
        self.function, self.kinds = function, kinds
        self.loops: list[tuple[Any, Any]] = []  # where `continue` and `break` go

    def write(self, tree: ast.FunctionDef, arguments: Value) -> None:
        for parameter, value in zip(tree.args.args, unpack(arguments), strict=True):
            self._set(parameter.arg, value)
        self._run(tree.body[ast.get_docstring(tree) is not None :])
        self.builder.ret(self.function.ftype.return_type(None))
        self.entry.branch(self.function.blocks[1])

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            try:
                self.visit(statement)
            except Exception as error:
                error.add_note(f"{self.source.__code__.co_filename}, line {statement.lineno}")
                raise

    def _fit(self, name: str, value: Value) -> Value:
        kind = self.kinds.setdefault(name, value.kind)
        if (wider := common_kind(kind, value.kind)) != kind:
            self.kinds[name] = wider
            raise WidenedError
        return widen(self.builder, value, kind)

    def _set(self, name: str, value: Value) -> None:
        if name == "_":
            return
        kind, parts = self._fit(name, value)
        if name not in self.variables:
            self.variables[name] = Value(kind, tuple(map(self.entry.alloca, part_types(kind))))
        for part, address in zip(parts, self.variables[name].parts, strict=True):
            self.builder.store(part, address)

    def _place(self, target: ast.expr) -> memory.Place:
        if isinstance(target, ast.Attribute):
            return memory.field_of(self.builder, self.value(target.value), target.attr, self.scalar)
        if isinstance(target, ast.Subscript):
            table = self.value(target.value)
            if isinstance(table.kind, TableKind):
                return memory.item_of(self.builder, table, self.value(target.slice), self.scalar)
        raise UnsupportedError(f"{ast.unparse(target)} can't be assigned to.")

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._set(target.id, value)
        elif isinstance(target, ast.Tuple):
            for each, item in zip(target.elts, unpack(value), strict=True):
                self._assign(each, item)
        else:
            memory.write(self.builder, self._place(target), value)

    def _leave(self) -> None:
        """Whatever follows a jump goes in a block that nothing reaches."""
        self.builder.position_at_end(self.builder.append_basic_block())

    def _loop(self, node: ast.For | ast.While, test: Callable[[], Any], begin: Function) -> None:
        """While the test holds, begin a round and run the body."""
        if node.orelse:
            raise UnsupportedError("A kernel's loop can't have an else.")
        top, body, after = (self.builder.append_basic_block() for _ in range(3))
        self.builder.branch(top)
        self.builder.position_at_end(top)
        self.builder.cbranch(test(), body, after)
        self.builder.position_at_end(body)
        begin()
        self.loops.append((top, after))
        self._run(node.body)
        self.loops.pop()
        self.builder.branch(top)
        self.builder.position_at_end(after)

    def visit_While(self, node: ast.While) -> None:
        self._loop(node, lambda: self.test(node.test), lambda: None)

    def visit_For(self, node: ast.For) -> None:
        """Over a range, or over the items of a tuple."""
        builder, over = self.builder, self.value(node.iter)
        items = [] if over.kind is range else unpack(over)
        start, stop, step = over.parts if over.kind is range else map(INTEGER, (0, len(items), 1))
        counter = self.entry.alloca(INTEGER)
        builder.store(start, counter)

        def test() -> Any:
            below, above = (builder.icmp_signed(way, builder.load(counter), stop) for way in "<>")
            return builder.select(builder.icmp_signed(">", step, INTEGER(0)), below, above)

        def begin() -> None:
            index = Value(int, (builder.load(counter),))
            builder.store(builder.add(*index.parts, step, flags=["nsw"]), counter)
            self._assign(node.target, self.pick(items, index) if items else index)

        self._loop(node, test, begin)

    def visit_Continue(self, node: ast.Continue) -> None:
        self.builder.branch(self.loops[-1][0])
        self._leave()

    def visit_Break(self, node: ast.Break) -> None:
        self.builder.branch(self.loops[-1][1])
        self._leave()

    def visit_If(self, node: ast.If) -> None:
        with self.builder.if_else(self.test(node.test)) as (then, otherwise):
            with then:
                self._run(node.body)
            with otherwise:
                self._run(node.orelse)

    def visit_Return(self, node: ast.Return) -> None:
        parts = self._fit(RESULT, self.value(node.value) if node.value else NOTHING).parts
        result = self.function.ftype.return_type(None)
        for number, part in enumerate(parts):
            result = self.builder.insert_value(result, part, number)
        self.builder.ret(result)
        self._leave()

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self._assign(target, value)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if isinstance(node.target, ast.Name):
            old = self.value(node.target)
            self._set(node.target.id, self.operate(node.op, old, self.value(node.value)))
            return
        place = self._place(node.target)
        old = memory.read(self.builder, place)
        memory.write(self.builder, place, self.operate(node.op, old, self.value(node.value)))

    def visit_Expr(self, node: ast.Expr) -> None:
        self.value(node.value)

    def visit_Pass(self, node: ast.Pass) -> None:
        pass
