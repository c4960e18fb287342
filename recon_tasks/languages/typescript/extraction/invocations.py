"""Keeps the calls whose arguments a framework may need: routes, mounts and requests. Internal.

The tests here only decide what is worth keeping. What a call is, linking decides.
"""

import re
from typing import Any

from tree_sitter import Node

from recon_tasks.languages.typescript.extraction.outline import Call, Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE, Definition, Lazy
from recon_tasks.languages.typescript.extraction.syntax import FUNCTIONS, Source
from recon_tasks.languages.typescript.extraction.terms import Terms
from recon_tasks.languages.typescript.facts import BASE_URLS, FORWARDS, VERBS, Invocation, Op, Term

_NAMES = frozenset((*VERBS, "use", "fetch", "request", "axios"))
_ADDRESS = r"ur[il]|path|endpoint|route|resource|href"
_MAY_BE_ADDRESS = re.compile(rf"/|{_ADDRESS}|(?:app|server|api)$", re.IGNORECASE)
_MAY_BE_KEPT = re.compile(r"""[\w.]*(?:Router|express)\(|["'`][^ ]*/""")  # in a variable
_NAMES_ADDRESS = re.compile(rf"(?:api|relative|request|sub)?(?:{_ADDRESS})(?:name)?", re.IGNORECASE)
_GLANCE = 200  # bytes of an argument
_MAX_FORWARDS = 8
_MAX_LOCALS = 4


def collect(outline: Outline, terms: Terms, declarations: dict[str, Any]) -> list[Invocation]:
    """The file's invocations. One whose address is a parameter is declared for callers as well."""
    source, found = outline.source, []
    for call in outline.calls:
        if not _is_wanted(call, source):
            continue
        callee = terms.expression(call.callee, call.scope)
        if callee is None:
            continue
        owner = call.scope.owner
        arguments = terms.arguments(call.arguments, call.scope)
        supplier = _supplier(arguments, owner, terms)
        if supplier:
            declared = declarations.setdefault(FORWARDS + owner.key, [])
            if len(declared) < _MAX_FORWARDS:
                declared.append((callee, arguments))
        line = source.line(call.callee.child_by_field_name("property") or call.callee)
        forwards = _NAMES_ADDRESS.fullmatch(supplier) is not None
        found.append(Invocation(owner.index, callee, arguments, line, forwards))
    if base_urls := _base_urls(outline, terms):
        declarations[BASE_URLS] = base_urls
    return found


def _is_wanted(call: Call, source: Source) -> bool:
    if call.name in _NAMES:
        return True
    for argument in call.arguments[:2]:
        if argument.type in FUNCTIONS or argument.type == "regex":
            continue
        if _MAY_BE_ADDRESS.search(_glance(argument, source)):
            return True
        local = (
            call.scope.find(source.text(argument), VALUE) if argument.type == "identifier" else None
        )
        for value in local.values[:1] if local else ():
            if (
                value
                and value.form == "expression"
                and _MAY_BE_KEPT.match(_glance(value.what, source))
            ):
                return True
    return False


def _glance(node: Node, source: Source) -> str:
    start = node.start_byte
    return source.content[start : min(node.end_byte, start + _GLANCE)].decode("latin-1")


def _supplier(arguments: tuple[Term, ...], function: Definition, terms: Terms) -> str:
    """The name of a parameter of `function` that may give more of the address than a segment."""
    pieces = _pieces(arguments[0], function, terms, _MAX_LOCALS)
    first = pieces[0] if len(pieces) == 1 else None
    if len(arguments) > 1 and str(getattr(first, "name", first)).lower() in ("method", *VERBS):
        pieces = _pieces(arguments[1], function, terms, _MAX_LOCALS)
    before, supplier = "", ""
    for piece in pieces:
        if isinstance(piece, str) and "?" in piece:
            break
        if isinstance(piece, Definition) and _NAMES_ADDRESS.fullmatch(piece.name):
            return piece.name
        if isinstance(piece, Definition) and not before.endswith("/"):
            supplier = piece.name
        before = piece if isinstance(piece, str) else ""
    return supplier


def _pieces(term: Any, function: Definition, terms: Terms, depth: int) -> list[Any]:
    """An address as text, parameters of `function`, and None for the rest."""
    if term is None or isinstance(term, str) or not depth:
        return [term]
    if term[0] == Op.TEXT:
        return [piece for part in term[1] for piece in _pieces(part, function, terms, depth)]
    if term[0] == Op.SHAPE:
        return _pieces(dict(term[1]).get("url"), function, terms, depth)
    local = terms.named.get(term[1]) if term[0] == Op.DEFINED else None
    if local is None or local.parent is not function:
        return [None]
    if any(local in signature.names for signature in function.functions):
        return [local]
    return _pieces(terms.agreed(local.values), function, terms, depth - 1)


def _base_urls(outline: Outline, terms: Terms) -> list[tuple[Term, Term]]:
    """Each `client.defaults.baseURL = value`, as the client and the value."""
    found = []
    for target, value, scope in outline.assignments:
        if outline.source.content.endswith(b".defaults.baseURL", 0, target.end_byte):
            term: Any = terms.of(Lazy("expression", target, scope))
            if term and term[0] == Op.MEMBER and term[1][0] == Op.MEMBER:
                found.append((term[1][1], terms.of(value)))
    return found
