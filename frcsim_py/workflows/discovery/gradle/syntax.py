"""The variables and calls in a Java or C++ file, from tree-sitter's syntax tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import tree_sitter_cpp
import tree_sitter_java
from tree_sitter import Language, Node, Parser, Query, QueryCursor

# Each pattern finds a `variable`, a `call`, the `initializer` of a C++ member, or an `import`.
JAVA = """
(_ type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value)) @variable
(formal_parameter type: (_) @type name: (_) @name) @variable
(assignment_expression
  left: [(identifier) @name (field_access field: (_) @name)]
  right: (object_creation_expression) @value) @initializer
(method_invocation
  object: [(identifier) @object (field_access field: (_) @object)]
  name: (_) @name arguments: (_) @value) @call
(import_declaration (scoped_identifier) @import)
"""
CPP = """
(declaration type: (_) @type declarator: [
  (identifier) @name
  (init_declarator
    declarator: [(identifier) @name (array_declarator declarator: (_) @name)] value: (_) @value)
]) @variable
(field_declaration type: (_) @type
  declarator: [(field_identifier) @name (array_declarator declarator: (_) @name)]
  . default_value: (_)? @value) @variable
(parameter_declaration type: (_) @type declarator: (identifier) @name) @variable
(enumerator name: (_) @name value: (_) @value) @variable
(field_initializer
  (field_identifier) @name [(initializer_list) (argument_list)] @value) @initializer
(call_expression
  function: (field_expression argument: (identifier) @object field: (_) @name)
  arguments: (_) @value) @call
(using_declaration [(identifier) (qualified_identifier)] @import)
"""
NAMED_SCOPES = {
    *("class_declaration", "interface_declaration", "enum_declaration", "record_declaration"),
    *("class_specifier", "struct_specifier", "enum_specifier", "namespace_definition"),
}
LOCAL_SCOPES = {
    *("block", "method_declaration", "constructor_declaration", "lambda_expression"),
    *("compound_statement", "function_definition", "field_declaration", "declaration"),
}
CONSTANT_WORDS = {"static", "final", "const", "constexpr"}
DEEPEST_NESTING = 100  # of the syntax round a variable

Name = tuple[str, ...]  # such as ("Constants", "Drive", "kRatio")


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def parts_of(node: Node) -> list[Node]:
    """A node's children, such as the arguments in a list, without any comments."""
    return [each for each in node.named_children if not each.is_extra]


def name_of(node: Node) -> Name:
    """The name of a variable or type, with what qualifies it. It is empty for anything else."""
    match node.type:
        case "identifier" | "type_identifier" | "field_identifier" | "namespace_identifier":
            return (text_of(node),)
        case (
            "primitive_type"
            | "placeholder_type_specifier"
            | "floating_point_type"
            | "integral_type"
        ):
            return (text_of(node),)
        case "template_type" | "template_function" | "generic_type" | "type_descriptor":
            return name_of(parts_of(node)[0])
        case "field_access" if parts_of(node)[0].type == "this":
            return name_of(parts_of(node)[-1])
        case (
            "field_access"
            | "scoped_identifier"
            | "scoped_type_identifier"
            | "qualified_identifier"
            | "nested_namespace_specifier"
        ):
            names = [name_of(part) for part in parts_of(node)]
            return sum(names, ()) if all(names) else ()
    return ()


def _ancestors(node: Node) -> Iterator[Node]:
    for _ in range(DEEPEST_NESTING):
        if (parent := node.parent) is None:
            return
        yield (node := parent)


def scope_of(node: Node) -> Name:
    """The classes and namespaces round it, outermost first."""
    scope: Name = ()
    for above in _ancestors(node):
        if above.type in NAMED_SCOPES and (name := above.child_by_field_name("name")):
            scope = name_of(name) + scope
    return scope


@dataclass(frozen=True, eq=False)
class Variable:
    file: str
    scope: Name
    name: str
    type: str  # the last word of its type's name
    value: Node | None
    is_constant: bool
    reach: range  # the bytes of its file in which its name alone means it
    is_local: bool


@dataclass(frozen=True)
class Call:
    """A call of a variable's method, or of its constructor."""

    file: str
    variable: str
    name: str  # the method's, or the class's; empty where C++ leaves that to the declaration
    arguments: list[Node]


@cache
def _grammar(is_java: bool) -> tuple[Language, Query]:
    language = Language((tree_sitter_java if is_java else tree_sitter_cpp).language())
    return language, Query(language, JAVA if is_java else CPP)


def _is_constant(declaration: Node) -> bool:
    if declaration.type in ("constant_declaration", "enumerator"):  # in an interface, or an enum
        return True
    marks = ("modifiers", "type_qualifier", "storage_class_specifier")
    words = (text_of(each).split() for each in declaration.children if each.type in marks)
    return any(map(CONSTANT_WORDS.intersection, words))


class SourceFile:
    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.variables: list[Variable] = []
        self.calls: list[Call] = []
        self.imports: set[Name] = set()
        language, query = _grammar(file.lower().endswith(".java"))
        root = Parser(language).parse(text.encode(errors="replace")).root_node
        for _, captures in QueryCursor(query).matches(root):
            found = {key: nodes[0] for key, nodes in captures.items()}
            if "import" in found:
                self.imports.add(name_of(found["import"]))
            elif "call" in found:
                variable, method = text_of(found["object"]), text_of(found["name"])
                self.calls.append(Call(file, variable, method, parts_of(found["value"])))
            else:
                self._declare(found, root)

    def _declare(self, found: dict[str, Node], root: Node) -> None:
        name, value = text_of(found["name"]), found.get("value")
        kind = "".join(name_of(found["type"])[-1:]) if "type" in found else ""
        if value is not None and value.type == "object_creation_expression":
            made, arguments = map(value.child_by_field_name, ("type", "arguments"))
            if made and arguments:
                made_name = "".join(name_of(made)[-1:])
                self.calls.append(Call(self.file, name, made_name, parts_of(arguments)))
        elif value is not None and value.type in ("initializer_list", "argument_list"):
            self.calls.append(Call(self.file, name, kind, parts_of(value)))
        if declaration := found.get("variable"):
            scopes = NAMED_SCOPES | LOCAL_SCOPES
            if declaration.type == "enumerator":  # the members of a plain enum are seen outside it
                scopes = {"namespace_definition", "class_specifier", "struct_specifier"}
            home = next((each for each in _ancestors(declaration) if each.type in scopes), root)
            is_constant = _is_constant(declaration) and not declaration.has_error
            reach, is_local = range(*home.byte_range), home.type in LOCAL_SCOPES
            scope = scope_of(declaration)
            self.variables.append(
                Variable(self.file, scope, name, kind, value, is_constant, reach, is_local)
            )
