"""A Svelte file's scripts and markup, as one program. Internal."""

import re

from recon_tasks.languages.typescript.extraction.templates.code import Code, Translation
from recon_tasks.languages.typescript.extraction.templates.markup import (
    Attribute,
    Element,
    End,
    Markup,
    after_brackets,
    content_end,
)

_MARKUP = Markup(r"\{", lambda text, start: after_brackets(text, start.start()), has_braces=True)
_KEYWORD = re.compile(r"\s*([#:@/](?:else if|\w+)|\.\.\.)?")
_AS = re.compile(r"\sas\s(?!const\b)")
_SETTLED = re.compile(r"\s(?:then|catch)\b")
_KEY = re.compile(r"(?<=[\w\]}\s])\((?![^{}()]*\)[^()]*[\]}])")
_ASSIGNS = re.compile(r"=(?![=>])")
_NAMING = ("use", "transition", "in", "out", "animate")  # `use:tooltip` names a function
_SHORTHANDS = ("bind", "class", "style")  # `bind:value` is `bind:value={value}`
_BLOCK = "#"


def translate(text: str) -> Translation:
    code, dialect = Code(text), "js"
    for piece in _MARKUP.scan(text):
        if isinstance(piece, End):
            code.close(piece.at, piece.name)
        elif not isinstance(piece, Element):
            _insert(piece.text[1:-1], piece.at, code)
        elif piece.name != "script":
            _element(piece, code)
        elif code.is_at_top and not piece.is_empty:
            dialect = "ts" if piece.get("lang") in ("ts", "typescript") else dialect
            code.script(piece.end, text[piece.end : content_end(text, piece)])
    return code.finish(dialect)


def _element(element: Element, code: Code) -> None:
    code.open(element.at, element.name)
    if element.name[0].isupper() or "." in element.name:
        code.expression(element.at, element.name)
    for attribute in element.attributes:
        _attribute(attribute, code)
    if element.is_empty:
        code.close(element.end - 1, element.name)


def _attribute(attribute: Attribute, code: Code) -> None:
    name, value, at = attribute
    directive, _, subject = name.partition("|")[0].partition(":")
    if subject and directive == "let":
        return code.declare(at, value[1:-1] or subject.replace("-", "_"))
    is_shorthand = directive in _SHORTHANDS and not value
    if (directive in _NAMING or is_shorthand) and subject.isidentifier():
        code.expression(at, subject)
    end = 0
    while (start := value.find("{", end)) >= 0:
        end = after_brackets(value, start)
        _insert(value[start + 1 : end - 1], at + start, code)


def _insert(text: str, at: int, code: Code) -> None:
    found = _KEYWORD.match(text)
    keyword, rest = (found[1], text[found.end() :]) if found and found[1] else ("", text)
    if keyword.startswith((":", "/")):
        code.close(at, _BLOCK)
    if keyword.startswith((":", "#")):
        code.open(at, _BLOCK)
    if keyword == "#each":
        _each(rest, at, code)
    elif keyword == "#await" and (word := _SETTLED.search(rest)):
        code.expression(at, rest[: word.start()])
        code.declare(at, rest[word.end() :])
    elif keyword in (":then", ":catch"):
        code.declare(at, rest)
    elif keyword == "#snippet":
        code.declare(at, rest.partition("(")[2].rpartition(")")[0])
    elif keyword == "@const" and (sign := _ASSIGNS.search(rest)):
        code.declare(at, rest[: sign.start()], code.translated(at, rest[sign.end() :]))
    else:
        code.expression(at, rest)


def _each(text: str, at: int, code: Code) -> None:
    """`items as item, index (key)`."""
    words = list(_AS.finditer(text))
    if not words:
        return code.expression(at, text)
    patterns, *key = _KEY.split(text[words[-1].end() :], maxsplit=1)
    code.declare(at, patterns, code.translated(at, text[: words[-1].start()], item=True))
    for rest in key:
        code.expression(at, f"({rest}")
