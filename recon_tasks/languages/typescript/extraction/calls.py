"""Walks calls and `new`, and the calls that load a module. Internal."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import attrgetter

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction import references
from recon_tasks.languages.typescript.extraction.callbacks import name_callback, name_table
from recon_tasks.languages.typescript.extraction.outline import DottedSite, LazyCall
from recon_tasks.languages.typescript.extraction.scopes import TYPE, Lazy, Scope
from recon_tasks.languages.typescript.extraction.syntax import FUNCTIONS, callee_of, unwrap
from recon_tasks.languages.typescript.extraction.walker import Handlers, Walker
from recon_tasks.languages.typescript.terms import Argument, Form

_EXPECTING = FUNCTIONS | {"object"}  # arguments that can use the type that is expected of them
_KIND = attrgetter("type")

HANDLERS = Handlers()


@HANDLERS.of("call_expression", "new_expression")
def _call(walker: Walker, node: Node, scope: Scope) -> None:
    outline = walker.outline
    call = outline.call_at(node, scope)
    if call is None:
        return walker.visit_children(node, scope)
    callee, dotted, arguments = call.callee, call.dotted, call.arguments
    if walker.source.may_load and walker.source.is_loader(callee):
        return _load(walker, callee, arguments, scope)
    written = call.written
    while written is not callee and written != callee:  # see `callee_of`
        *operands, written = children_of(written)
        walker.visit_all(operands, scope)
    if dotted:
        outline.mentions.append(DottedSite("calls", dotted, callee.start_byte, scope))
        call.name = dotted.rpartition(".")[2]
    else:
        call.name = walker.refer_in_steps("calls", callee, scope)
        loader = None if call.name else callee_of(unwrap(callee))
        if loader is not None and walker.source.start(loader, 8) == "require":
            outline.mention("calls", callee, loader, scope)
    if call.types is not None:
        walker.visit(call.types, scope)
    if arguments:
        _arguments(walker, node, call)
    elif scope.this and walker.source.letters.startswith(("this", "super"), callee.start_byte):
        outline.own_calls.append(call)
    if call.given is not None and call.given.named_child_count:
        walker.visit_all(call.given.named_children, scope)


def _arguments(walker: Walker, node: Node, call: LazyCall) -> None:
    """Note what a call's arguments mean for imports, frameworks and callbacks."""
    outline = walker.outline
    if call.name in references.LAST_NAMES:
        references.in_call(outline, call.callee, call.arguments)
    if node.type == "call_expression":
        outline.calls.append(call)
        if call.name in walker.naming:
            walker.callbacks |= name_table(call, outline)
            if named := name_callback(call, outline):
                walker.callbacks[named[0].id] = named[1]
    kinds = call.kinds = list(map(_KIND, call.arguments))
    if not _EXPECTING.isdisjoint(kinds):
        for position, argument in enumerate(call.arguments):
            if kinds[position] in _EXPECTING:
                outline.contexts[argument.id] = Lazy(
                    node, call.scope, "call", _to_argument(position)
                )


@lru_cache
def _to_argument(position: int) -> tuple[Callable[[Form], Form]]:
    return (partial(Argument, position=position),)


def _load(walker: Walker, callee: Node, arguments: list[Node], scope: Scope) -> None:
    """`import("x")` or `require("x")`."""
    specifier = walker.source.string(arguments[0]) if arguments else None
    is_dynamic = callee.type == "import"
    shadow = None if is_dynamic else scope.find("require", ~TYPE)
    # `const require = createRequire(…)` and the parameter of a UMD wrapper are the real thing.
    if shadow is not None and shadow.kind == "function":
        walker.outline.mention("calls", callee, callee, scope)
    elif specifier is not None:
        tags = ["deferred"] if is_dynamic or scope.function else []
        walker.outline.add_import(specifier, arguments[0], *tags, *["optional"] * walker.optional)
    elif arguments and arguments[0].type == "template_string":
        references.in_template(walker.outline, arguments[0])
    for argument in arguments:
        walker.visit(argument, scope)
