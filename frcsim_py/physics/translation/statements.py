"""A kernel's statements: assignments, branches, loops and returns."""

import ast
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from frcsim_py.physics.lanes import lanes
from frcsim_py.physics.registry import Function
from frcsim_py.physics.translation import memory
from frcsim_py.physics.translation.expressions import Caller, Expressions
from frcsim_py.physics.translation.values import (
    INTEGER,
    NOTHING,
    POINTER,
    Kind,
    TableKind,
    UnsupportedError,
    Value,
    common_kind,
    constant,
    part_types,
    unpack,
    widen,
)
from frcsim_py.physics.translation.vectors import vectorise

RESULT = "return"  # The result is held like a variable, under a name that none can have.
SHORT_LOOP = 3  # rounds: a loop that always has so few is written out


class WidenedError(Exception):
    """A variable needs a wider kind than the code so far gave it, so that must be written again."""


def _short_range(over: Value) -> range | None:
    if not all(isinstance(part, ir.Constant) for part in over.parts):
        return None
    numbers = range(*(part.constant for part in over.parts))
    return numbers if len(numbers) <= SHORT_LOOP else None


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

    def _new_address(self, part_type: Any) -> Any:
        address = self.entry.alloca(part_type)
        address.type = POINTER  # llvmlite 0.45 would write a type that LLVM can't read.
        return address

    def _set(self, name: str, value: Value) -> None:
        if name == "_":
            return
        kind, parts = self._fit(name, value)
        if name not in self.variables:
            self.variables[name] = Value(kind, tuple(map(self._new_address, part_types(kind))))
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

    def _round(self, node: ast.For | ast.While, following: Any, after: Any) -> Any:
        """Run a loop's body once. Returns its jump to the following round."""
        if node.orelse:
            raise UnsupportedError("A kernel's loop can't have an else.")
        self.loops.append((following, after))
        self._run(node.body)
        self.loops.pop()
        return self.builder.branch(following)

    def _loop(self, node: ast.For | ast.While, test: Callable[[], Any], begin: Function) -> Any:
        """While the test holds, begin a round and run the body. Returns the jump back."""
        top, body, after = (self.builder.append_basic_block() for _ in range(3))
        self.builder.branch(top)
        self.builder.position_at_end(top)
        self.builder.cbranch(test(), body, after)
        self.builder.position_at_end(body)
        begin()
        jump = self._round(node, top, after)
        self.builder.position_at_end(after)
        return jump

    def _written_out(self, node: ast.For, items: list[Value]) -> None:
        """A copy of the body for each item, in place of a loop."""
        starts = [self.builder.append_basic_block() for _ in items]
        for item, following in zip(items, starts, strict=True):
            self._assign(node.target, item)
            self._round(node, following, starts[-1])
            self.builder.position_at_end(following)

    def _count(self, node: ast.For, start: Any, stop: Any, step: Any) -> Any:
        builder, counter = self.builder, self.entry.alloca(INTEGER)
        builder.store(start, counter)

        def test() -> Any:
            below, above = (builder.icmp_signed(way, builder.load(counter), stop) for way in "<>")
            return builder.select(builder.icmp_signed(">", step, INTEGER(0)), below, above)

        def begin() -> None:
            index = builder.load(counter)
            builder.store(builder.add(index, step, flags=["nsw"]), counter)
            self._assign(node.target, Value(int, (index,)))

        return self._loop(node, test, begin)

    def visit_While(self, node: ast.While) -> None:
        self._loop(node, lambda: self.test(node.test), lambda: None)

    def visit_For(self, node: ast.For) -> None:
        over, first_block = self.value(node.iter), len(self.function.blocks)
        if over.kind is not range:
            self._written_out(node, unpack(over))
        elif isinstance(node.iter, ast.Call) and self.outer(node.iter.func) is lanes:
            jump = self._count(node, *over.parts)
            vectorise(jump, self.function.blocks[first_block:])
        elif numbers := _short_range(over):
            self._written_out(node, [constant(number) for number in numbers])
        else:
            self._count(node, *over.parts)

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
