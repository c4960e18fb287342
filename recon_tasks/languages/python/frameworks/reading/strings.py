"""The text of a string term, with UNKNOWN for each piece that can't be known. Internal."""

import re
from collections.abc import Callable
from functools import partial

from recon_tasks.languages.kit.text import MAX_LENGTH, MAX_TEXTS, either, joined, only
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.settings import as_setting
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.model import UNKNOWN

_UNCHANGED = ("builtins.str", "django.gettext", "django.gettext_lazy")
_METHODS = frozenset((
    "strip", "lstrip", "rstrip", "lower", "upper", "replace", "removeprefix", "removesuffix",
))  # fmt: skip
_PERCENT = re.compile(r"%(?:\((\w+)\))?([sd%])")
_BRACES = re.compile(r"\{\{|\}\}|\{(\w*)([^{}]*)\}")

Piece = Callable[[Snippet | None], str]
"""Gives the text of what is put into a template."""


def texts(reader: Reader, snippet: Snippet | None) -> list[str]:
    """Each text that a snippet may have. There is none if it is missing or None."""
    if snippet is None:
        return []
    written = reader.opened(snippet).term
    constant = written.value if type(written) is facts.Literal and written.type == "str" else None
    if type(constant) is str and len(constant) <= MAX_LENGTH and UNKNOWN not in constant:
        return [constant]
    with reader.limits as within_limits:
        options = (
            reader.options(as_setting(reader, snippet) or snippet) if within_limits else [None]
        )
        found = [it for value in options for it in texts_of(reader, value)]
    # In a loop, a choice is usually made by the turn, and only one branch goes with each.
    return either(found, 1 if snippet.bound else MAX_TEXTS)


def text(reader: Reader, snippet: Snippet | None, default: str = UNKNOWN) -> str:
    """The one text of a snippet."""
    return only(texts(reader, snippet), default)


def texts_of(reader: Reader, value: Value) -> list[str]:
    match value:
        case Snippet(term=facts.Literal("str" | "int", constant)) if constant is not None:
            return [str(constant)]
        case Snippet(term=facts.Format(pieces)):
            return joined([texts(reader, value.at(piece)) for piece in pieces])
        case Snippet(term=facts.Binary("+", left, right)):
            return joined([texts(reader, value.at(side)) for side in (left, right)])
        case Snippet(term=facts.Binary("%", left, right)):
            return [
                percent(
                    reader, partial(text, reader), text(reader, value.at(left)), value.at(right)
                )
            ]
        case Made() if reader.is_a(value.callee, *_UNCHANGED):
            return texts(reader, value.argument(0))
        case Made(method="format"):
            return [formatted(partial(text, reader), text(reader, value.receiver), value)]
        case Made(method="join"):
            items = [text(reader, item) for item in reader.items(value.argument(0))]
            glue = text(reader, value.receiver)
            return [UNKNOWN if glue == UNKNOWN else glue.join(items)]
        case Made(method=method) if method in _METHODS:
            arguments = [text(reader, argument) for argument in value.arguments]
            if UNKNOWN not in arguments:
                try:
                    return [getattr(it, method)(*arguments) for it in texts(reader, value.receiver)]
                except TypeError:
                    pass
    return [UNKNOWN]


def percent(reader: Reader, piece: Piece, template: str, operand: Snippet) -> str:
    display, named = reader.display(operand), reader.mapping(operand)
    values = iter(reader.items(operand) if display and display.type == "tuple" else [operand])

    def fill(found: re.Match[str]) -> str:
        if found[2] == "%":
            return "%"
        return piece(named.get(found[1]) if found[1] else next(values, None))

    return _PERCENT.sub(fill, template)


def formatted(piece: Piece, template: str, call: Made) -> str:
    values = iter(call.arguments)

    def fill(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]
        if found[2]:
            return UNKNOWN
        if found[1].isdecimal():
            return piece(call.argument(int(found[1])))
        return piece(call.keyword(found[1]) if found[1] else next(values, None))

    return _BRACES.sub(fill, template)


def spelling(reader: Reader, snippet: Snippet | None) -> str:
    """A name or an annotation as it is written, without the arguments of calls."""
    with reader.limits as within_limits:
        if snippet is None or not within_limits:
            return UNKNOWN
        snippet = reader.opened(snippet)
        match snippet.term:
            case facts.Import(module, ""):
                return module
            case str(name) | facts.Import(_, name) | facts.Argument(_, name) | facts.Quoted(name):
                return name
            case facts.Var(name) | facts.Defined(name) | facts.Earlier(name):
                return name
            case facts.Literal("None"):
                return "None"
            case facts.Call(function) | facts.Either((function,)):
                return spelling(reader, snippet.at(function))
            case facts.Attribute(base, name):
                return f"{spelling(reader, snippet.at(base))}.{name}"
            case facts.Binary("|", left, right):
                return " | ".join([spelling(reader, snippet.at(side)) for side in (left, right)])
            case facts.Index(base, items):
                inner = ", ".join([spelling(reader, snippet.at(item)) for item in items])
                return f"{spelling(reader, snippet.at(base))}[{inner}]"
    return UNKNOWN
