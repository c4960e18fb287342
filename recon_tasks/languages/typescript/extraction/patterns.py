"""Takes apart the patterns that bind or assign names. Internal."""

from functools import partial

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction.outline import LazySite
from recon_tasks.languages.typescript.extraction.scopes import MAX_STEPS, Definition, Lazy, Scope
from recon_tasks.languages.typescript.extraction.syntax import callee_of, field, unwrap
from recon_tasks.languages.typescript.extraction.walker import Walker
from recon_tasks.languages.typescript.facts import THROUGH
from recon_tasks.languages.typescript.terms import Item, Member

_NAMES = ("identifier", "shorthand_property_identifier_pattern")


def bind(
    walker: Walker, pattern: Node, value: Lazy | None, scope: Scope, home: Scope
) -> list[tuple[Definition, Node, Lazy | None]]:
    """Declare a pattern's names in `home`, and give each with the part of `value` that it gets."""
    if pattern.type == "identifier":
        return [(walker.outline.declare(walker.source.of(pattern), home), pattern, value)]
    return [
        (walker.outline.declare(walker.source.of(name), home), name, held)
        for name, held in targets(walker, pattern, value, scope)
        if name.type in _NAMES
    ]


def targets(
    walker: Walker, pattern: Node, value: Lazy | None, scope: Scope
) -> list[tuple[Node, Lazy | None]]:
    """What a pattern assigns to. Its defaults and the properties that it reads are walked."""
    found = []
    waiting = [(pattern, value)]
    while waiting:
        node, value = waiting.pop()
        if value is not None and len(value.steps) > MAX_STEPS:
            value = None
        kind = node.type
        if kind == "array_pattern":
            position, items = 0, []
            for child in node.children:
                position += child.type == ","
                if child.is_named and not child.is_extra:
                    items.append((child, value and value.then(partial(Item, position=position))))
            waiting.extend(reversed(items))
        elif kind == "object_pattern":
            waiting.extend(
                reversed([_property(walker, p, value, scope) for p in children_of(node)])
            )
        elif kind in ("assignment_pattern", "object_assignment_pattern"):
            walker.visit(field(node, "right"), scope)
            waiting.append((children_of(node)[0], value))
        elif kind == "rest_pattern":
            waiting.extend((child, None) for child in children_of(node))
        else:
            found.append((node, value))
    return found


def _property(
    walker: Walker, node: Node, whole: Lazy | None, scope: Scope
) -> tuple[Node, Lazy | None]:
    key = field(node, "key") or field(node, "left") or node
    target = field(node, "value") or node
    if key.type == "computed_property_name":
        walker.visit(key, scope)
    elif whole is not None and node.type != "rest_pattern":
        value = whole.then(partial(Member, name=walker.source.name(key)))
        if whole.expression is None or not is_load(walker, whole.expression):
            walker.outline.mentions.append(LazySite(THROUGH, value, key, scope))
        return target, value
    return target, None


def is_load(walker: Walker, value: Node) -> bool:
    """Whether `value` is `require("x")`, `await import("x")` or a member of one."""
    if not walker.source.may_load:
        return False
    while True:
        value = unwrap(value)
        if value.type not in ("member_expression", "await_expression"):
            break
        value = children_of(value)[0]
    callee = callee_of(value) if value.type == "call_expression" else None
    return callee is not None and walker.source.is_loader(callee)
