"""An Angular template, as statements. Internal."""

import re

from recon_tasks.languages.typescript.extraction.templates.code import Code, Translation
from recon_tasks.languages.typescript.extraction.templates.markup import (
    Element,
    End,
    Markup,
    after,
    after_brackets,
)
from recon_tasks.languages.typescript.views import PIPE, Tag

_STRING = r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|`[^`]*+`?"""
_TOKEN = re.compile(rf"{_STRING}|\|\||\?[.?]|\|\s*(\w+)|[?:,()\[\]{{}}]")
_CLAUSE = re.compile(rf"(?:{_STRING}|(?!,?\s(?:trackBy|let|else|then)\b)[^;])+")
_STATEMENT = re.compile(rf"(?:{_STRING}|[^;])*+;?")
_LOOP = re.compile(r"(?:let\s+)?([\w$]+)\s+of\s")
_ALIAS = re.compile(r"(?:^|\s)as\s+([\w$]+)$")
_LABEL = re.compile(r"\w+\s*:|\w+\s+(?=[\w$(!])(?!as\s)")
_INTERPOLATION = re.compile(r"\{\{(.*?)(?:\}\}|\Z)", re.DOTALL)
# A method may have a name that is a keyword only in JavaScript.
_RESERVED = re.compile(r"(?<![\w.$])(?=(?:continue|default|delete|export|import|new|switch)\()")
_BLOCK = "@"


def _end_of(text: str, start: re.Match[str]) -> int:
    if start[0] == "{{":
        return after(text, "}}", start.end())
    if start[0].startswith("@let") and (statement := _STATEMENT.match(text, start.end())):
        return statement.end()
    if start[0].endswith("("):
        return after(text, "{", after_brackets(text, start.end() - 1))
    return start.end()


_MARKUP = Markup(
    r"\{\{(?!\{)|@let\s|@(?:if|else if|for|switch|case|defer|placeholder|loading)\s*\(|[{}]",
    _end_of,
)


def translate(text: str) -> Translation:
    code, pieces = Code(text), list(_MARKUP.scan(text))
    code.has_instance = True
    code.open(0, "")
    for piece in pieces:  # `#name` is known in the whole template
        for name, _, at in piece.attributes if isinstance(piece, Element) else ():
            if name.startswith("#"):
                code.declare(at, name[1:])
    verbatim, depth = "", 0  # the element with `ngNonBindable`, and how many of its name are open
    for piece in pieces:
        if depth:
            if isinstance(piece, Element | End) and piece.name == verbatim:
                depth += -1 if isinstance(piece, End) else not piece.is_empty
        elif isinstance(piece, End):
            code.close(piece.at, piece.name)
        elif not isinstance(piece, Element):
            _insert(piece.text, piece.at, code)
        elif piece.get("ngNonBindable") is not None:
            verbatim, depth = piece.name, not piece.is_empty
        else:
            _element(piece, code)
    return code.finish()


def _element(element: Element, code: Code) -> None:
    names = [it.name.strip("[()]*") for it in element.attributes]
    if names or "-" in element.name:
        code.tags.append(Tag(element.name, code.line(element.at), names))
    code.open(element.at, element.name)
    for name, value, at in sorted(element.attributes, key=lambda it: it.name[0] != "*"):
        if name.startswith("*"):
            _clauses(value, at, code)
        elif name.startswith("let-"):
            code.declare(at, name.removeprefix("let-"))
        elif name.startswith("("):
            code.handler(at, _RESERVED.sub("this.", value))
        elif name.startswith("["):
            code.expression(at, _without_pipes(value, at, code))
        else:
            for found in _INTERPOLATION.finditer(value):
                _insert(found[0], at + found.start(), code)
    if element.is_empty:
        code.close(element.end - 1, element.name)


def _insert(text: str, at: int, code: Code) -> None:
    if text.startswith("{{"):
        code.expression(at, _without_pipes(text[2:-2], at, code))
    elif text.startswith("@let"):
        name, _, value = text.removeprefix("@let").removesuffix(";").partition("=")
        code.declare(at, name, code.translated(at, _without_pipes(value, at, code)))
    elif text == "}":
        code.close(at, _BLOCK)
    else:
        code.open(at, _BLOCK)
        start = text.find("(") + 1
        if start and not text.startswith(("@defer", "@placeholder", "@loading")):
            _clauses(text[start : text.rfind(")")], at + start, code)


def _clauses(text: str, start: int, code: Code) -> None:
    """What `*ngFor`, `@if` and the like take: `let a of b; trackBy: c; index as i`."""
    for position, found in enumerate(_CLAUSE.finditer(text)):
        clause = found[0].strip()
        at = start + found.end() - len(found[0].lstrip())
        if loop := _LOOP.match(clause):
            items = _without_pipes(_ALIAS.sub("", clause[loop.end() :]), at, code)
            code.declare(at, loop[1], code.translated(at, items, item=True))
        elif clause.startswith("let "):
            code.declare(at, clause.removeprefix("let "))
        elif alias := _ALIAS.search(clause):
            # After the first clause, what is named is the directive's own, such as `index`.
            value = "null" if position else _without_pipes(clause[: alias.start()], at, code)
            code.declare(at, alias[1], code.translated(at, value))
        else:
            label = _LABEL.match(clause) if position else None
            code.expression(at, _without_pipes(clause[label.end() if label else 0 :], at, code))


def _without_pipes(text: str, at: int, code: Code) -> str:
    """`a | date: b` as `a | 0 | b`, which reads the same names and has no known value."""
    levels: list[list[str]] = [[]]  # for each open bracket, the pipes and `?` that await a colon

    def replace(token: re.Match[str]) -> str:
        sign, waiting = token[0], levels[-1]
        if token[1]:
            code.tags.append(Tag(PIPE + token[1], code.line(at + token.start())))
            waiting.append(PIPE)
            return "| 0" + "\n" * sign.count("\n")
        if sign == ":" and waiting:
            if waiting[-1] == PIPE:
                return "|"
            waiting.pop()
        elif sign == "?":
            waiting.append(sign)
        elif sign == ",":
            waiting.clear()
        elif sign in ("(", "[", "{"):
            levels.append([])
        elif sign in (")", "]", "}") and len(levels) > 1:
            levels.pop()
        return sign

    return _TOKEN.sub(replace, text) if "|" in text else text
