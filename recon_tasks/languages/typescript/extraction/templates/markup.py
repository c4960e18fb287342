"""Splits a template into elements and inserts. Internal.

An HTML parser can't: `{{ a < b }}` and `onclick={() => f()}` are not HTML, and names keep their
case. Each character is read once, and what is never closed runs to the end of the text.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_VOID = frozenset((
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
))  # fmt: skip
_MARKUP = r"<!--|<(?P<end>/)?(?P<name>[A-Za-z][^\s/<>]*)"
_ATTRIBUTE = re.compile(r"\s*+(?:(?P<end>/?>|\Z)|(?P<name>[^\s/>={][^\s/>=]*)(?P<is>\s*=\s*)?|.)")
_UNQUOTED = re.compile(r"(?:[^\s>/]|/(?!>))*")
_IN_CODE = re.compile(
    r"""[(){}]|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\(?s:.))*+`?"""
    r"|\\.|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
)


class Attribute(NamedTuple):
    name: str  # "" for Svelte's `{name}` and `{...rest}`
    value: str  # without quotes
    at: int  # where the value starts


class Element(NamedTuple):
    name: str
    attributes: list[Attribute]
    at: int
    end: int  # of the start tag
    is_empty: bool  # no end tag follows

    def get(self, name: str) -> str | None:
        return next((it.value for it in self.attributes if it.name == name), None)


class End(NamedTuple):
    name: str
    at: int


class Insert(NamedTuple):
    """Code among the text, with its brackets."""

    text: str
    at: int


class Markup:
    """The syntax of one kind of template."""

    def __init__(
        self, inserts: str, end_of: Callable[[str, re.Match[str]], int], *, has_braces: bool = False
    ) -> None:
        """`inserts` is a pattern for how one starts. With `has_braces`, attributes hold them."""
        self._start = re.compile(f"{_MARKUP}|{inserts}")
        self._end_of, self._has_braces = end_of, has_braces

    def scan(self, text: str, at: int = 0) -> Iterator[Element | End | Insert]:
        while found := self._start.search(text, at):
            if found[0] == "<!--":
                at = after(text, "-->", found.end())
            elif found["end"]:
                at = found.end()
                yield End(found["name"], found.start())
            elif found["name"]:
                element = self._element(text, found)
                is_raw = element.name in ("script", "style") and not element.is_empty
                at = content_end(text, element) if is_raw else element.end
                yield element
            else:
                at = self._end_of(text, found)
                yield Insert(text[found.start() : at], found.start())

    def _element(self, text: str, start: re.Match[str]) -> Element:
        attributes, at = [], start.end()
        while (found := _ATTRIBUTE.match(text, at)) and found["end"] is None:
            at = found.end()
            if found["is"]:
                quote = text[at : at + 1] if text.startswith(("'", '"'), at) else ""
                first = at + len(quote)
                end = self._value_end(text, first, quote)
                attributes.append(Attribute(found["name"], text[first:end], first))
                at = end + len(quote)
            elif found["name"]:
                attributes.append(Attribute(found["name"], "", at))
            elif self._has_braces and found[0].endswith("{"):
                first, at = at - 1, after_brackets(text, at - 1)
                attributes.append(Attribute("", text[first:at], first))
        is_empty = start["name"] in _VOID or bool(found and found["end"] == "/>")
        return Element(
            start["name"], attributes, start.start(), found.end() if found else at, is_empty
        )

    def _value_end(self, text: str, at: int, quote: str) -> int:
        if not quote:
            if self._has_braces and text.startswith("{", at):
                return after_brackets(text, at)
            bare = _UNQUOTED.match(text, at)
            return bare.end() if bare else at
        stops = re.compile(f"[{quote}{{]" if self._has_braces else quote)
        while (stop := stops.search(text, at)) and stop[0] == "{":
            at = after_brackets(text, stop.start())
        return stop.start() if stop else len(text)


def after(text: str, ending: str, at: int) -> int:
    found = text.find(ending, at)
    return len(text) if found < 0 else found + len(ending)


def after_brackets(text: str, at: int) -> int:
    """Where the code ends that starts with a `(` or `{` at `at`."""
    opening, depth = text[at], 0
    closing = ")" if opening == "(" else "}"
    for token in _IN_CODE.finditer(text, at):
        depth += (token[0] == opening) - (token[0] == closing)
        if not depth:
            return token.end()
    return len(text)


def content_end(text: str, element: Element) -> int:
    """Where the end tag is, of an element whose content is not markup."""
    found = text.find(f"</{element.name}", element.end)
    return len(text) if found < 0 else found
