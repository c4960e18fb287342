"""Makes a store's actions methods of the variable that holds the store. Internal."""

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import Definition, Scope
from recon_tasks.languages.typescript.extraction.syntax import (
    FUNCTIONS,
    arguments_of,
    callee_of,
    field,
    holds_functions,
    unwrap,
)

_MAX_WRAPPERS = 8


def define_store(outline: Outline, definition: Definition, value: Node, scope: Scope) -> None:
    """If `value` calls one of `Cues.stores`, its object of actions becomes a definition."""
    maker = callee_of(value)
    is_curried = maker is not None and maker.type == "call_expression"  # `create<T>()(…)`
    if outline.called(maker if maker and is_curried else value, scope) in outline.cues.stores:
        for literal in _actions(outline, value):
            actions = outline.defined[literal.id] = outline.define("return", definition)
            actions.is_object = True


def _actions(outline: Outline, call: Node) -> list[Node]:
    """The object under `actions`, or that a function gives inside any middleware."""
    node = (arguments_of(call) or [call])[-1]
    for _ in range(_MAX_WRAPPERS):
        if inner := arguments_of(node):
            outline.middleware[node.id] = inner[0]
            node = inner[0]
    if node.type in FUNCTIONS:
        body = field(node, "body") or node
        last = children_of(body)[-1:] if body.type == "statement_block" else []
        found = children_of(last[0]) if last and last[0].type == "return_statement" else [body]
    else:
        keyed = ((field(entry, "key"), field(entry, "value")) for entry in children_of(node))
        found = [it for key, it in keyed if key and it and outline.source.name(key) == "actions"]
    return [literal for literal in map(unwrap, found) if holds_functions(literal)]
