"""The value of a Java or C++ expression: arithmetic on numbers, constants and WPILib's units."""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from frcsim_py.notation.usual import INCH
from frcsim_py.workflows.discovery.gradle.syntax import name_of, parts_of, text_of

# The names of each unit: in Java, as a C++ literal, and as a C++ type in 2026 and in 2027.
UNITS = {
    name: size
    for names, size in (
        ("Meters Meter m meter_t meters", 1.0),
        ("Centimeters Centimeter cm centimeter_t centimeters", 0.01),
        ("Millimeters Millimeter mm millimeter_t millimeters", 0.001),
        ("Inches Inch in inch_t inches", INCH),
        ("Feet Foot ft foot_t feet", 12 * INCH),
        ("Radians Radian rad radian_t radians scalar_t", 1.0),
        ("Degrees Degree deg degree_t degrees", math.radians(1)),
        ("Rotations Rotation tr turn_t turns", math.tau),
    )
    for name in names.split()
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "inchesToMeters": lambda inches: inches * INCH,
    "feetToMeters": lambda feet: feet * 12 * INCH,
    "degreesToRadians": math.radians,
    "toRadians": math.radians,
    "rotationsToRadians": lambda turns: turns * math.tau,
    "sqrt": math.sqrt,
    "hypot": math.hypot,
}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
METHODS = {"plus": "+", "minus": "-", "times": "*", "div": "/", "divide": "/"}  # of Java's measures
NUMBER_TYPES = {*UNITS, "double", "float", "int", "long", "bool", "auto"}
LARGEST = 1e18


class Number(NamedTuple):
    """A whole number stays an int, since both languages round its division towards zero."""

    value: float  # in SI units, if it has a unit
    unit: float | None = None  # the size of the unit that the program keeps it in; nan if unknown


Value = Number | list[Number]  # the list is an array


def as_type(number: Number, kind: str) -> Number:
    """What a cast or a declaration makes of it."""
    if kind in UNITS:
        return Number(number.value * (1 if number.unit else UNITS[kind]), UNITS[kind])
    if kind in ("double", "float"):
        return Number(float(number.value))
    return Number(int(number.value)) if kind in ("int", "long") else number


def _literal(text: str, is_java: bool) -> Number:
    digits, _, unit = text.replace("_" if is_java else "'", "").partition("_")
    digits = digits.lower().rstrip("ul")
    if digits.lstrip("+-").isdigit():
        value: float = int(digits, 8 if digits.lstrip("+-").startswith("0") else 10)
    else:
        value = int(digits, 0) if "x" in digits or "b" in digits else float(digits.rstrip("df"))
    return Number(value * UNITS[unit], UNITS[unit]) if unit else Number(value)


def _combine(sign: str, a: Number, b: Number) -> Number:
    value = OPERATORS[sign](a.value, b.value)
    if isinstance(a.value, int) and isinstance(b.value, int):
        return Number(int(value))
    is_new_unit = b.unit and (sign == "/" or (a.unit and (sign == "*" or a.unit != b.unit)))
    return Number(value, math.nan if is_new_unit else a.unit or b.unit)


class Calculator:
    """Its methods raise ValueError or LookupError for what is more than arithmetic."""

    def __init__(self, look_up: Callable[[Node], Value]) -> None:
        self._look_up = look_up

    def number(self, node: Node) -> Number:
        value = self.value(node)
        if not isinstance(value, Number) or not abs(value.value) < LARGEST:
            raise ValueError("not a number")
        return value

    def value(self, node: Node) -> Value:
        parts = parts_of(node)
        match node.type:
            case "true" | "false":
                return Number(int(node.type == "true"))
            case "number_literal" | "user_defined_literal":
                return _literal(text_of(node), is_java=False)
            case kind if kind.endswith(("_integer_literal", "_floating_point_literal")):
                return _literal(text_of(node), is_java=True)
            case "identifier" | "field_access" | "qualified_identifier":
                return self._look_up(node)
            case "parenthesized_expression" | "array_creation_expression":
                return self.value(parts[-1])
            case "array_initializer" | "initializer_list" | "argument_list":
                return [self.number(part) for part in parts]
            case "array_access" | "subscript_expression":
                index = parts_of(parts[1])[0] if node.type == "subscript_expression" else parts[1]
                array, place = self.value(parts[0]), self.number(index).value
                if isinstance(array, list) and place >= 0:
                    return array[int(place)]
            case "unary_expression":
                sign = Number({"-": -1, "+": 1}[node.children[0].type])
                return _combine("*", self.number(parts[0]), sign)
            case "binary_expression" if symbol := node.child_by_field_name("operator"):
                return _combine(symbol.type, self.number(parts[0]), self.number(parts[-1]))
            case "ternary_expression" | "conditional_expression":
                return self.value(parts[1] if self.number(parts[0]).value else parts[-1])
            case "cast_expression":
                return as_type(self.number(parts[-1]), name_of(parts[0])[-1])
            case "method_invocation" if len(parts) > 2:
                return self._method(parts[0], text_of(parts[-2]), parts_of(parts[-1]))
            case "call_expression" if parts[0].type == "field_expression":
                owner, method = parts_of(parts[0])
                return self._method(owner, name_of(method)[-1], parts_of(parts[1]))
            case "call_expression" | "compound_literal_expression" | "method_invocation":
                return self._function(name_of(parts[0])[-1], parts[0], parts_of(parts[1]))
        raise ValueError("not arithmetic")

    def _function(self, name: str, node: Node, arguments: list[Node]) -> Number:
        if name in FUNCTIONS:
            return Number(FUNCTIONS[name](*(self.number(each).value for each in arguments)))
        if name == "static_cast":
            name = name_of(parts_of(parts_of(node)[1])[0])[-1]
        if name not in NUMBER_TYPES:
            raise ValueError("not a conversion")
        (argument,) = arguments
        return as_type(self.number(argument), name)

    def _method(self, owner: Node, name: str, arguments: list[Node]) -> Number:
        match name, arguments:
            case "of", [size]:
                return self._function(name_of(owner)[-1], owner, [size])
            case "in", [unit]:
                return Number(self.number(owner).value / UNITS[name_of(unit)[-1]])
            case "value" | "to" | "magnitude", []:
                measure = self.number(owner)
                return Number(measure.value / (measure.unit or 1))
            case _, [other] if name in METHODS:
                return _combine(METHODS[name], self.number(owner), self.number(other))
        return self._function(name, owner, arguments)
