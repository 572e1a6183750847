"""Says what a file imports, defines and names, without running it. `source/outline.rs` reads this."""

from __future__ import annotations

import ast
import contextlib
import gc
import io
import tokenize
import warnings
from collections.abc import Iterator
from typing import Any, NoReturn

from xadmin_host.wire import Wire

LONGEST_FILE_NAME = 255
ENUMERATIONS = {"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}
IMPORTERS = {"__import__", "import_module"}
# Files, output and generators belong to one game.
EFFECTS = {"open", "print", "Random", "RandomState", "default_rng", *IMPORTERS}
ENVIRONMENT = {"environ", "environb", "putenv", "unsetenv"}
READERS_OF_A_DICTIONARY = {"get", "copy", "items", "keys", "values"}


def serve(wire: Wire) -> NoReturn:
    """Answers each source with its outline."""
    warnings.simplefilter("ignore")
    # A tree has no cycles, and looking for them would take most of the time.
    gc.disable()
    while True:
        wire.write(outline(wire.read()))


def outline(source: str) -> dict[str, Any]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return {"error": explain(error), "defined": sorted(set(classes_begun(source)))}
    nodes = list(ast.walk(tree))
    strings = set(string_constants(nodes))
    top = list(top_level(tree))
    return {
        "imports": sorted(set(imports(nodes, strings))),
        "strings": sorted(strings),
        "defined": sorted({name for node in top for name in defined_by(node)}),
        "imported": sorted({name for node in top for name in imported_by(node)}),
        "changes_environment": changes_environment(nodes),
        "has_effects": not EFFECTS.isdisjoint(map(last_name, nodes)),
    }


def explain(error: Exception) -> str:
    if isinstance(error, SyntaxError):
        where = f" (line {error.lineno})" if error.lineno else ""
        return f"{type(error).__name__}: {error.msg}{where}"
    if isinstance(error, ValueError):
        return f"SyntaxError: {error}"
    return "it is nested too deeply for Python to parse"


def classes_begun(source: str) -> Iterator[str]:
    """The classes at the top of a file that does not parse. A line is read by itself, since the
    mistake may have put all that follows it in a string or in brackets."""
    for line in source.splitlines():
        if line.startswith("class"):
            with contextlib.suppress(tokenize.TokenError, SyntaxError, StopIteration):
                tokens = tokenize.generate_tokens(io.StringIO(line).readline)
                keyword, name = next(tokens), next(tokens)
                if keyword.string == "class" and name.type == tokenize.NAME:
                    yield name.string


def last_name(node: ast.AST) -> str:
    """`c`, for both `c` and `a.b.c`, whether it is used or imported."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.name if isinstance(node, ast.alias) else ""


def string_of(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def string_constants(nodes: list[ast.AST]) -> Iterator[str]:
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        text = string_of(node)
        if 0 < len(text) <= LONGEST_FILE_NAME and text.isprintable() and node not in docstrings:
            yield text


def imports(nodes: list[ast.AST], strings: set[str]) -> Iterator[str]:
    computes_one = False
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            prefix = f"{module}." if node.module else module
            yield module
            yield from (prefix + alias.name for alias in node.names if alias.name != "*")
        elif isinstance(node, ast.Call) and last_name(node.func) in IMPORTERS:
            name = string_of(node.args[0]) if node.args else ""
            if is_module_name(name):
                yield name
            else:
                computes_one = True
    if computes_one:
        yield from filter(is_module_name, strings)


def is_module_name(text: str) -> bool:
    return all(part.isidentifier() for part in text.lstrip(".").split("."))


def top_level(tree: ast.Module) -> Iterator[ast.AST]:
    """The statements that bind the module's own names, within an `if` or a `try` too."""
    pending: list[ast.AST] = [*tree.body]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)):
            children = ast.iter_child_nodes(node)
            pending += (child for child in children if not isinstance(child, ast.expr))


def defined_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ClassDef):
        return [node.name] if ENUMERATIONS.isdisjoint(map(last_name, node.bases)) else []
    if isinstance(node, ast.FunctionDef):
        return [node.name]
    if not isinstance(node, (ast.Assign, ast.AnnAssign)) or not may_be_a_class(node.value):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return [target.id for target in targets if isinstance(target, ast.Name)]


def may_be_a_class(value: ast.expr | None) -> bool:
    """False for an enumeration, and for an alias of a type such as `Player = int`."""
    if isinstance(value, ast.Call):
        return last_name(value.func) not in {*ENUMERATIONS, "NewType", "TypeVar"}
    if isinstance(value, ast.Subscript):
        return last_name(value.value) not in ("Literal", "Optional", "Union")
    if value is None or isinstance(value, ast.Constant):
        return False
    return last_name(value) not in ("int", "str", "bool")


def imported_by(node: ast.AST) -> list[str]:
    aliases = node.names if isinstance(node, ast.ImportFrom) else []
    return [alias.asname or alias.name for alias in aliases]


def changes_environment(nodes: list[ast.AST]) -> bool:
    """Whether the environment is used in any way but to read it."""
    uses = {node for node in nodes if last_name(node) in ENVIRONMENT}
    return bool(uses) and not uses.issubset(part for node in nodes for part in only_read(node))


def only_read(node: ast.AST) -> list[ast.AST]:
    """The parts of a node that it reads as a dictionary, or imports under their own names."""
    if isinstance(node, ast.alias):
        return [] if node.asname else [node]
    if isinstance(node, ast.Compare):
        return [*node.comparators]
    if isinstance(node, ast.Subscript):
        return [node.value] if isinstance(node.ctx, ast.Load) else []
    if isinstance(node, ast.Attribute) and node.attr in READERS_OF_A_DICTIONARY:
        return [node.value]
    return []
