"""What a Python file means, without its comments and layout. Internal."""

import ast
import warnings
from collections.abc import Iterator

from recon_tasks.languages.kit.conventions import Token

_DOCUMENTED = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef


def tokens(text: str) -> list[Token] | None:
    """None if this interpreter can't parse it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _walk(tree: ast.AST) -> Iterator[Token]:
    waiting = [(tree, "", 0, 0)]
    while waiting:
        node, role, depth, line = waiting.pop()
        line = getattr(node, "lineno", line)
        if isinstance(node, _DOCUMENTED) and (docstring := ast.get_docstring(node)) is not None:
            yield Token(line, docstring, is_docstring=True)
            del node.body[0]
        own, children = [], []
        for name, value in ast.iter_fields(node):
            for position, it in enumerate(value if isinstance(value, list) else [value]):
                if isinstance(it, ast.AST):
                    children.append((it, name, depth + 1, line))
                else:
                    own.append((name, position, hex(it) if type(it) is int else it))
        yield Token(line, f"{depth} {role} {type(node).__name__} {own}")
        waiting += reversed(children)
