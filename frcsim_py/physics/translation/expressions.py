"""A kernel's expressions. Each method writes the code for one type of node, and gives its value."""

import ast
import builtins
import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any

from frcsim_py.physics.registry import PLATFORM_MATH, Function
from frcsim_py.physics.translation import complex_numbers, memory
from frcsim_py.physics.translation.arithmetic import (
    COMPARISONS,
    compare,
    is_true,
    negate,
    operate,
)
from frcsim_py.physics.translation.values import (
    NUMBERS,
    TableKind,
    UnsupportedError,
    Value,
    common_kind,
    constant,
    pack,
    select,
    unpack,
    widen,
)

Caller = Callable[[Any, Function, list[Value]], Value]  # writes a call, given the builder


class Expressions(ast.NodeVisitor):
    def __init__(self, source: Function, builder: Any, scalar: type, call: Caller) -> None:
        self.source, self.builder, self.scalar, self.call = source, builder, scalar, call
        self.variables: dict[str, Value] = {}  # whose parts are addresses

    def generic_visit(self, node: ast.AST) -> None:
        raise UnsupportedError(f"A kernel can't use {type(node).__name__}.")

    def value(self, node: ast.expr) -> Value:
        value: Value = self.visit(node)
        return value

    def test(self, node: ast.expr) -> Any:
        return is_true(self.builder, self.value(node))

    def outer(self, node: ast.expr) -> Any:
        """The object that a name outside the kernel stands for, such as `math.pi`, if it is one."""
        if isinstance(node, ast.Name) and node.id not in self.source.__code__.co_varnames:
            return self.source.__globals__.get(node.id, getattr(builtins, node.id, None))
        if isinstance(node, ast.Attribute):
            owner = self.outer(node.value)
            return getattr(owner, node.attr) if isinstance(owner, ModuleType) else None
        return None

    def _either(self, test: Any, first: Callable[[], Value], second: Callable[[], Value]) -> Value:
        """`first() if test else second()`, of which only one is worked out."""
        builder, ends = self.builder, []
        *starts, after = (builder.append_basic_block() for _ in range(3))
        builder.cbranch(test, *starts)
        for start, work_out in zip(starts, (first, second), strict=True):
            builder.position_at_end(start)
            ends.append((work_out(), builder.block))
        kind, arriving = common_kind(*(value.kind for value, _ in ends)), []
        for value, block in ends:
            builder.position_at_end(block)
            arriving.append(widen(builder, value, kind).parts)
            builder.branch(after)
        builder.position_at_end(after)
        merged = tuple(builder.phi(part.type) for part in arriving[0])
        for parts, (_, block) in zip(arriving, ends, strict=True):
            for phi, part in zip(merged, parts, strict=True):
                phi.add_incoming(part, block)
        return Value(kind, merged)

    def operate(self, operator: ast.operator, left: Value, right: Value) -> Value:
        if complex in (left.kind, right.kind) and type(operator) in complex_numbers.OPERATORS:
            operands = [widen(self.builder, each, complex) for each in (left, right)]
            return self.call(self.builder, complex_numbers.OPERATORS[type(operator)], operands)
        return operate(self.builder, type(operator), left, right)

    def _pick(self, items: list[Value], index: Value) -> Value:
        """An item of a tuple, by an index that is only known as the kernel runs."""
        *others, picked = items
        for number, item in enumerate(others):
            names = constant((number, number - len(items)))
            picked = select(self.builder, self._compare(ast.In(), index, names), item, picked)
        return picked

    def visit_Constant(self, node: ast.Constant) -> Value:
        return constant(node.value)

    def visit_Tuple(self, node: ast.Tuple) -> Value:
        return pack([self.value(each) for each in node.elts])

    def visit_Name(self, node: ast.Name) -> Value:
        if node.id in self.variables:
            kind, addresses = self.variables[node.id]
            return Value(
                kind, tuple(self.builder.load(each, typ=each.allocated_type) for each in addresses)
            )
        if (outer := self.outer(node)) is None:
            raise UnsupportedError(f"{node.id} has no value yet.")
        return constant(outer)

    def visit_Attribute(self, node: ast.Attribute) -> Value:
        if (outer := self.outer(node)) is not None:
            return constant(outer)
        if self.outer(node.value) is PLATFORM_MATH:
            return memory.read_shared(self.builder, PLATFORM_MATH)
        owner = self.value(node.value)
        if owner.kind is complex and node.attr in ("real", "imag"):
            return Value(float, (owner.parts[node.attr == "imag"],))
        if owner.kind in NUMBERS and node.attr == "real":
            return owner
        place = memory.field_of(self.builder, owner, node.attr, self.scalar)
        return memory.read(self.builder, place)

    def visit_Subscript(self, node: ast.Subscript) -> Value:
        owner = self.value(node.value)
        if isinstance(owner.kind, TableKind):
            place = memory.item_of(self.builder, owner, self.value(node.slice), self.scalar)
            return memory.read(self.builder, place)
        match node.slice:
            case ast.Constant(int()) | ast.UnaryOp(ast.USub(), ast.Constant(int())):
                return unpack(owner)[int(ast.literal_eval(node.slice))]
        return self._pick(unpack(owner), widen(self.builder, self.value(node.slice), int))

    def visit_Call(self, node: ast.Call) -> Value:
        if node.keywords or (function := self.outer(node.func)) is None:
            raise UnsupportedError("A kernel calls functions by name, with no keywords.")
        return self.call(self.builder, function, [self.value(each) for each in node.args])

    def visit_BinOp(self, node: ast.BinOp) -> Value:
        left = self.value(node.left)
        match node:
            case ast.BinOp(_, ast.Pow(), ast.Constant(2)):
                return self.operate(ast.Mult(), left, left)
        return self.operate(node.op, left, self.value(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return Value(bool, (self.builder.not_(self.test(node.operand)),))
        if not isinstance(node.op, ast.USub):
            self.generic_visit(node.op)
        return negate(self.builder, self.value(node.operand))

    def visit_IfExp(self, node: ast.IfExp) -> Value:
        return self._either(
            self.test(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse)
        )

    def visit_BoolOp(self, node: ast.BoolOp) -> Value:
        first, others = self.value(node.values[0]), node.values[1:]
        rest = ast.BoolOp(node.op, others) if len(others) > 1 else others[0]
        goes_on = is_true(self.builder, first)
        if isinstance(node.op, ast.Or):
            goes_on = self.builder.not_(goes_on)
        return self._either(goes_on, lambda: self.value(rest), lambda: first)

    def _compare(self, operator: ast.cmpop, left: Value, right: Value) -> Any:
        if isinstance(operator, ast.In | ast.NotIn):
            matches = [compare(self.builder, "==", left, each) for each in unpack(right)]
            is_in = functools.reduce(self.builder.or_, matches)
            return is_in if isinstance(operator, ast.In) else self.builder.not_(is_in)
        if type(operator) not in COMPARISONS:
            self.generic_visit(operator)
        return compare(self.builder, COMPARISONS[type(operator)], left, right)

    def _chain(self, left: Value, links: list[tuple[ast.cmpop, ast.expr]]) -> Value:
        (operator, node), *others = links
        right = self.value(node)
        holds = self._compare(operator, left, right)
        if not others:
            return Value(bool, (holds,))
        return self._either(holds, lambda: self._chain(right, others), lambda: constant(False))

    def visit_Compare(self, node: ast.Compare) -> Value:
        links = list(zip(node.ops, node.comparators, strict=True))
        return self._chain(self.value(node.left), links)
