"""The calls that a framework says only stand for a function or a module. Internal."""

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import parts
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE, Scope
from recon_tasks.languages.typescript.extraction.syntax import (
    arguments_of,
    callee_of,
    unwrap,
)
from recon_tasks.languages.typescript.terms import (
    Imported,
)


def wrapped(outline: Outline, node: Node, scope: Scope) -> Node | None:
    """The `x` of a call such as `memo(x)`."""
    is_wrapper = _called(outline, node, scope) in outline.cues.wrappers
    return next(iter(arguments_of(node)), None) if is_wrapper else None


def lazily_loaded(outline: Outline, node: Node, scope: Scope) -> str | None:
    """The specifier in a call such as `lazy(() => import("x"))`."""
    if _called(outline, node, scope) in outline.cues.loaders:
        for loader in arguments_of(node)[:1]:
            body = unwrap(loader.child_by_field_name("body") or loader)
            callee = callee_of(body)
            if callee is not None and callee.type == "import":
                return outline.source.string(next(iter(arguments_of(body)), None))
    return None


def _called(outline: Outline, node: Node, scope: Scope) -> Imported | None:
    """The imported function that `node` calls, as `f` or as `module.f`."""
    callee = callee_of(node) if node.type == "call_expression" else None
    if callee is None:
        return None
    first, *member = parts(callee) if callee.type == "member_expression" else [callee]
    found = scope.find(outline.source.of(first), VALUE) if first.type == "identifier" else None
    imported = found.imported if found else None
    if imported and member:
        return Imported(imported.specifier, outline.source.of(member[-1]))
    return imported
