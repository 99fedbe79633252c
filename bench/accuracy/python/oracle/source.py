"""Reads what the oracle needs from one file's syntax: its definitions and its written calls."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

type Span = tuple[
    int, int, int, int
]  # First line, last line, first column, last column.

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Definition:
    place: str
    name: str
    is_class: bool
    is_decorated: bool
    is_protocol_method: bool
    # A read of a cached property, or of one that yields, need not start its code.
    is_lazy_property: bool


@dataclass(frozen=True, eq=False)
class Call:
    """A written call, or the application of a decorator."""

    line: int
    name: str | None
    shape: str


class Source:
    def __init__(self, path: str) -> None:
        self.path = path
        self.tree = ast.parse(Path(path).read_bytes())
        # By the key that the tracer gives them.
        self.definitions: dict[str, Definition] = {}
        self.aliases: dict[str, str] = {}
        self.calls: list[Call] = []
        # `@make()` is two calls over one span, in the order in which they run.
        self.calls_by_span: dict[Span, list[Call]] = {}
        self.read(self.tree, parameters=frozenset(), variables=frozenset())

    def read(
        self, node: ast.AST, parameters: frozenset[str], variables: frozenset[str]
    ) -> None:
        if isinstance(node, (*FUNCTIONS, ast.Lambda)):
            parameters |= {
                each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)
            }
            variables |= set(assigned_names(node))
        for child in ast.iter_child_nodes(node):
            self.read(child, parameters, variables)
        if isinstance(node, ast.Call):
            self.add_call(node, node.func, shape_of(node.func, parameters, variables))
        for decorator in getattr(node, "decorator_list", []):
            self.add_call(decorator, decorator, "decorator application")
        self.add_definitions(node)

    def add_call(self, node: ast.expr, callee: ast.expr, shape: str) -> None:
        call = Call(line_of(callee), name_of(callee), shape)
        self.calls.append(call)
        for span in instruction_spans(node):
            self.calls_by_span.setdefault(span, []).append(call)

    def add_definitions(self, parent: ast.AST) -> None:
        bases = getattr(parent, "bases", [])
        in_protocol = any("Protocol" in ast.unparse(base) for base in bases)
        overloads: dict[str, list[str]] = {}
        for node in ast.iter_child_nodes(parent):
            if not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                continue
            place = f"{self.path}:{node.lineno}"
            decorators = [name_of(decorator) for decorator in node.decorator_list]
            first_line = min(each.lineno for each in [node, *node.decorator_list])
            self.definitions[f"{self.path}:{first_line}:{node.name}"] = Definition(
                place,
                node.name,
                is_class=isinstance(node, ast.ClassDef),
                is_decorated=bool(decorators),
                is_protocol_method=in_protocol,
                is_lazy_property="cached_property" in decorators
                or ("property" in decorators and yields(node)),
            )
            if "overload" in decorators:
                overloads.setdefault(node.name, []).append(place)
            else:
                self.aliases |= dict.fromkeys(overloads.pop(node.name, []), place)

    def attribute_reads(self) -> Iterator[tuple[int, str]]:
        """The line and name of each attribute that is not called on the spot."""
        nodes = list(ast.walk(self.tree))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            if isinstance(node, ast.Attribute) and node not in called:
                yield line_of(node), node.attr

    def blind_lines(self) -> set[int]:
        """Lines that can make an unwritten call which the trace does not show there."""
        lines: set[int] = set()
        for node in ast.walk(self.tree):
            match node:
                # pytest calls the fixtures that a signature asks for from its own frames.
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.arg():
                    lines.add(node.lineno)
                # `raise Error` makes an instance, and need not run any Python code for it.
                case ast.Raise(exc=ast.Name() | ast.Attribute()):
                    lines.add(node.lineno)
                # An operator is traced to the first line of its expression, wherever it stands.
                case ast.BinOp() | ast.Compare() | ast.Subscript():
                    lines.update(range(node.lineno + 1, (node.end_lineno or 0) + 1))
        return lines

    def conditional_lines(self) -> set[int]:
        """Lines of which a part may not run when the line does."""
        parts: list[ast.AST] = []
        for node in ast.walk(self.tree):
            match node:
                case (
                    ast.BoolOp(values=[_, *rest]) | ast.Compare(comparators=[_, *rest])
                ):
                    parts += rest
                case ast.IfExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
                    parts.append(node)
                case ast.Lambda() | ast.GeneratorExp():
                    parts.append(node)
                case ast.Assert(msg=ast.expr() as message):
                    parts.append(message)
        spans = (span_of(part) for part in parts if isinstance(part, ast.expr))
        return {line for first, last, _, _ in spans for line in range(first, last + 1)}


def span_of(node: ast.expr) -> Span:
    return (
        node.lineno,
        node.end_lineno or 0,
        node.col_offset,
        node.end_col_offset or 0,
    )


def instruction_spans(node: ast.expr) -> set[Span]:
    """Python starts a method call at the method's name, if its receiver began on an earlier line."""
    span = span_of(node)
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
        return {span}
    _, name_line, _, name_end = span_of(node.func)
    return {span, (name_line, span[1], name_end - len(node.func.attr), span[3])}


def name_of(callee: ast.expr) -> str | None:
    match callee:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return None


def line_of(callee: ast.expr) -> int:
    """The line of the called name; where there is none, of the last name before the call."""
    match callee:
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return line_of(inner)
    return callee.end_lineno or callee.lineno


def yields(function: ast.AST) -> bool:
    return any(
        isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(function)
    )


def assigned_names(function: ast.AST) -> Iterator[str]:
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def shape_of(
    callee: ast.expr, parameters: frozenset[str], variables: frozenset[str]
) -> str:
    def describe(node: ast.expr) -> str:
        match node:
            case ast.Name(id="self" | "cls" as name):
                return name
            case ast.Name(id=name) if name in parameters:
                return "parameter"
            case ast.Name(id=name):
                return "local" if name in variables else "global"
            case ast.Attribute(value=ast.Attribute() as inner):
                return describe(inner)
            case ast.Attribute(value=inner):
                return f"{describe(inner)}.x"
            case ast.Call(func=ast.Name(id="super" | "getattr" as name)):
                return f"{name}()"
            case ast.Call():
                return "call()"
            case ast.Subscript():
                return "item[]"
        return "expression"

    if isinstance(callee, ast.Attribute):
        return f"{describe(callee.value)}.f()"
    return f"{describe(callee)}()"
