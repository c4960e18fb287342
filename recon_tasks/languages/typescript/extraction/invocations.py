"""Keeps the calls whose arguments a framework may need: routes, mounts and requests. Internal.

The tests here only decide what is worth keeping. What a call is, linking decides.
"""

import re
from collections.abc import Iterator

from recon_tasks.languages.typescript import facts
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import LazyCall, Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE, Definition
from recon_tasks.languages.typescript.extraction.syntax import FUNCTIONS, Source, field
from recon_tasks.languages.typescript.terms import Declared, Entries, Member, Template, Term

_ADDRESS = r"ur[il]|path|endpoint|route|resource|href"
_NAMES_ADDRESS = re.compile(rf"(?:api|relative|request|sub)?(?:{_ADDRESS})(?:name)?", re.IGNORECASE)
_GLANCE = 200  # bytes of an argument
_MAX_FORWARDS = 8
_MAX_LOCALS = 4


def collect(
    outline: Outline, terms: Terms, declarations: dict[str, object]
) -> list[facts.Invocation]:
    """The file's invocations. One whose address is a parameter is declared for callers as well."""
    source, cues, found = outline.source, outline.cues, []
    forwards: dict[str, list[facts.Forward]] = {}
    in_argument = re.compile("|".join(("/", _ADDRESS, *sorted(cues.arguments))), re.IGNORECASE)
    in_variable = re.compile("|".join((r"""["'`][^ ]*/""", *sorted(cues.variables))))
    for call in outline.calls:
        if call.name not in cues.calls and not _is_wanted(call, source, in_argument, in_variable):
            continue
        callee = terms.expression(call.callee, call.scope)
        if callee is None:
            continue
        owner = call.scope.owner
        arguments = terms.arguments(call.arguments, call.scope)
        if supplier := _supplier(arguments, owner, terms):
            forwards.setdefault(owner.key, []).append(facts.Forward(callee, arguments))
        line = source.line(field(call.callee, "property") or call.callee)
        is_forward = _NAMES_ADDRESS.fullmatch(supplier) is not None
        found.append(facts.Invocation(owner.index, callee, arguments, line, is_forward))
    for key, calls in forwards.items():
        declarations[facts.FORWARDS + key] = calls[:_MAX_FORWARDS]
    for ending in sorted(cues.assignments):
        if assignments := list(_assignments(ending, outline, terms)):
            declarations[facts.ASSIGNED + ending] = assignments
    return found


def _is_wanted(
    call: LazyCall, source: Source, in_argument: re.Pattern[str], in_variable: re.Pattern[str]
) -> bool:
    for argument in call.arguments[:2]:
        if argument.type in FUNCTIONS or argument.type == "regex":
            continue
        if in_argument.search(source.start(argument, _GLANCE)):
            return True
        local = argument.type == "identifier" and call.scope.find(source.of(argument), VALUE)
        held = local.values[0].expression if local and local.values and local.values[0] else None
        if held and in_variable.match(source.start(held, _GLANCE)):
            return True
    return False


def _supplier(arguments: tuple[Term, ...], function: Definition, terms: Terms) -> str:
    """The name of a parameter of `function` that may give more of the address than a segment."""
    pieces = _pieces(arguments[0], function, terms, _MAX_LOCALS)
    first = pieces[0] if len(pieces) == 1 else None
    word = first.name if isinstance(first, Definition) else first or ""
    if len(arguments) > 1 and word.lower() in ("method", *facts.VERBS):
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


def _pieces(
    term: str | Term, function: Definition, terms: Terms, depth: int
) -> list[str | Definition | None]:
    """An address as text, parameters of `function`, and None for the rest."""
    match term:
        case str():
            return [term]
        case Template(pieces) if depth:
            return [piece for it in pieces for piece in _pieces(it, function, terms, depth)]
        case Entries(entries) if depth:
            return _pieces(dict(entries).get("url"), function, terms, depth)
        case Declared(key) if depth and (local := terms.names.named[key]).parent is function:
            if local.is_parameter:
                return [local]
            return _pieces(terms.agreed(local.values), function, terms, depth - 1)
    return [None]


def _assignments(ending: str, outline: Outline, terms: Terms) -> Iterator[facts.Assignment]:
    for target, value, scope in outline.assignments:
        if outline.source.letters.endswith(f".{ending}", 0, target.end_byte):
            receiver = terms.expression(target, scope)
            for _ in ending.split("."):
                receiver = receiver.owner if isinstance(receiver, Member) else None
            if receiver is not None:
                yield facts.Assignment(receiver, terms.of(value))
