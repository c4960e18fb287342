"""React: which functions are components, and which calls only wrap a function. Internal."""

from tree_sitter import Node

from recon_tasks.languages.typescript.extraction.scopes import VALUE, Definition, Scope
from recon_tasks.languages.typescript.extraction.syntax import (
    Source,
    arguments_of,
    callee_of,
    parts,
    unwrap,
)

_PACKAGES = ("react", "preact/compat", "preact/hooks")
_WRAPPERS = ("memo", "forwardRef", "useCallback")


def wrapped(node: Node, scope: Scope, source: Source) -> Node | None:
    """The `x` of `memo(x)`, `forwardRef(x)` or `useCallback(x)`."""
    return (
        next(iter(arguments_of(node)), None) if _called(node, scope, source) in _WRAPPERS else None
    )


def lazily_loaded(node: Node, scope: Scope, source: Source) -> str | None:
    """The specifier in `lazy(() => import("x"))`, which stands for that module's default export."""
    if _called(node, scope, source) == "lazy":
        for loader in arguments_of(node)[:1]:
            body = unwrap(loader.child_by_field_name("body") or loader)
            callee = callee_of(body)
            if callee is not None and callee.type == "import":
                return source.string(next(iter(arguments_of(body)), None))
    return None


def is_component(definition: Definition) -> bool:
    if definition.kind == "class":
        render = definition.members.get("#render")
        return render is not None and render.has_jsx and bool(definition.extends)
    is_capitalised = "A" <= definition.name[:1] <= "Z" or definition.name == "default"
    return definition.kind == "function" and definition.has_jsx and is_capitalised


def _called(node: Node, scope: Scope, source: Source) -> str:
    """The name of React's function that `node` calls, or ""."""
    callee = callee_of(node) if node.type == "call_expression" else None
    if callee is None:
        return ""
    first, *member = parts(callee) if callee.type == "member_expression" else [callee]
    found = scope.find(source.text(first), VALUE) if first.type == "identifier" else None
    if found is None or found.imported is None or found.imported[1] not in _PACKAGES:
        return ""
    return source.text(member[-1]) if member else str(found.imported[2])
