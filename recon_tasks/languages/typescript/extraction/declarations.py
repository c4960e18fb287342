"""Declares the definitions that terms name: the head, typing and parameters of each. Internal."""

from typing import get_args

from recon_tasks.languages.typescript import facts
from recon_tasks.languages.typescript.extraction import scopes
from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.scopes import Definition
from recon_tasks.languages.typescript.facts import Formal, Head, Typing, packed
from recon_tasks.languages.typescript.terms import SPREAD, Entries, Name, Signature, Term

_NAMES = frozenset(get_args(Name))
_NO_TYPING = Typing()


def declare_named(terms: Terms, declarations: dict[str, object]) -> None:
    waiting = terms.names.undeclared
    while waiting:  # declaring one may name more
        if not (definition := waiting.pop()).is_replaceable:
            _declare(definition, terms, declarations)


def _declare(it: Definition, terms: Terms, declarations: dict[str, object]) -> None:
    if it.members or it.type_parameters:
        for piece in (*it.members.values(), *it.type_parameters):
            terms.names.defined(piece)
    kind, key, functions = it.kind, it.key, it.functions
    is_object = it.is_object and len(it.values) <= 1
    signatures: tuple[Signature, ...] = ()
    if functions:
        ways = [function for function in functions if not function.has_body] or functions
        signatures = tuple(map(terms.signature, ways))
    annotation, value = terms.of(it.annotation) if it.annotation else None, None
    if "property" in it.tags:
        annotation, signatures = signatures[0].returns if signatures else None, ()
    elif not signatures and not is_object:
        value = _value(it, terms)
    if functions and functions[-1].has_body and functions[-1].names:
        declarations[facts.PARAMETERS + key] = packed(_formals(functions[-1], terms))
    if is_object and kind == "variable":
        kind = "object"
    elif kind == "method" and not any(function.has_body for function in functions):
        kind = "signature"

    is_alias = type(value) in _NAMES and it.annotation is None and it.side != scopes.INSTANCE
    node, is_type = "" if it.provisional else it.node, it.spaces == scopes.TYPE
    head = Head(kind, node, value if is_alias else None, is_type, it.relays)
    declarations[facts.HEAD + key] = packed(head)
    if kind == "variable" and it.side == scopes.LOCAL:
        it.only_holds = not (it.line or is_alias or it.members)

    if it.meaning or it.type_parameters or it.extends or it.implements or it.spreads:
        typing = Typing(
            annotation,
            value,
            signatures,
            terms.of(it.meaning),
            tuple([parameter.key for parameter in it.type_parameters]),
            tuple(map(terms.of, it.extends)),
            tuple(map(terms.of, it.implements)),
            tuple(map(terms.of, it.spreads)),
        )
    else:
        typing = Typing(annotation, value, signatures)
    if typing != _NO_TYPING:
        declarations[facts.TYPING + key] = packed(typing)


def _value(it: Definition, terms: Terms) -> Term:
    value = it.imported or terms.agreed(it.values)
    if it.overwritten and isinstance(value, Entries):
        return Entries(((SPREAD, value), *((name, None) for name in it.overwritten)))
    return value


def _formals(function: scopes.Function, terms: Terms) -> list[Formal]:
    return [
        Formal(it.key, terms.of(it.default)) if it else Formal("", None) for it in function.names
    ]
