"""What a query quotes from the project: a route, or a message. Internal."""

import re
from collections.abc import Iterator, Sequence

from recon_tasks.model import Node
from recon_tasks.query.find.words import FILLER
from recon_tasks.store.graph.view import Graph

_LONGEST = 1000  # letters of a query, or of a line, that are compared
_MOST_QUOTATIONS = 4
_LEAST_WORDS = 3  # fewer are a message only as a whole string, spelled as in the query

_ROUTE = re.compile(r"(?:\b([A-Za-z]+) +)?(?:https?://[^/\s]+|(?<![\w./<*]))(/[^\s\"'`?#]*)")
_PARAMETER = re.compile(r"[{<(*\[]|^:")
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_QUOTED = re.compile(r"(?<!\w)[\"'`\u201c\u2018](.+?)[\"'`\u201d\u2019](?!\w)")
_STRING = re.compile(r"""(["'`])((?:\\.|(?!\1)[^\\])*)\1""")
# Where a program puts a value into a message, in any usual notation.
_HOLE = re.compile(r"[$#]?\{[^{}]*\}+|%(?:\(\w+\))?[-#0-9.]*[a-z]|\$\w+|\\[nt]")
_WORD = re.compile(r"[^\W_]+")


def endpoints_quoted(graph: Graph, query: str) -> list[Node]:
    """The endpoints that best fit each route or URL in the query."""
    found = []
    for method, route in _routes(query):
        fits = [(fit, it) for it in graph.endpoints() if (fit := _fit(it, method, route))]
        best = max((fit for fit, _ in fits), default=None)
        found += [node for fit, node in fits if fit == best]
    return found


def _routes(query: str) -> list[tuple[str, str]]:
    """Each route with its method, or with "". A lone slash needs a method to be one."""
    routes = [
        (word.upper() if word.upper() in _METHODS else "", route.rstrip(".,:;!)"))
        for word, route in _ROUTE.findall(query[:_LONGEST])
    ]
    return [it for it in routes if it[0] or it[1] != "/"][:_MOST_QUOTATIONS]


def _fit(endpoint: Node, method: str, route: str) -> tuple[bool, ...]:
    """Which segments are the same, and not only allowed. Empty if the endpoint does not fit."""
    details = endpoint.details or {}
    served, asked = (it.strip("/").split("/") for it in (details.get("path", ""), route))
    if len(served) != len(asked) or (method and details.get("method") not in (method, "ANY")):
        return ()
    pairs = list(zip(served, asked, strict=True))
    if not all(ours == theirs or _PARAMETER.search(ours) for ours, theirs in pairs):
        return ()
    same = tuple(ours == theirs for ours, theirs in pairs)
    return same if any(same) else ()


def _spelled(text: str) -> str:
    """Only the words, in lower case, each between spaces."""
    return f" {' '.join(_WORD.findall(text.lower()))} "


class Quotations:
    """Finds the strings that a query holds, and those that hold it or what it puts in quotes."""

    def __init__(self, query: str) -> None:
        query = query[:_LONGEST]
        self._query = _spelled(query)
        self._routes = [route for _, route in _routes(query) if route != "/"]
        messages = [query, *_QUOTED.findall(query)[:_MOST_QUOTATIONS]]
        self._messages = {it: _spelled(it) for it in messages if len(it.split()) > 1}
        self.texts = [*self._messages, *self._routes]
        """A file that holds every word of one of these is worth reading."""

    def lines_in(self, lines: Sequence[str]) -> dict[int, int]:
        """The lines on which a quoted string starts, each with the number of words that agree."""
        found: dict[int, int] = {}
        for number, text in _strings(lines) if self.texts else ():
            if words := self._agreement(text):
                found[number] = max(words, found.get(number, 0))
        return found

    def _agreement(self, text: str) -> int:
        if text in self._routes or text in self._messages:
            return len(_WORD.findall(text))
        if " " not in text:
            return 0
        pieces = [it for it in map(_spelled, _HOLE.split(text)) if it.strip()]
        whole = _spelled(_HOLE.sub(" ", text))
        shared = [it for it in self._messages.values() if it in whole]
        # Three words of a long task agree with some string by chance.
        is_much = len(whole.split()) > _LEAST_WORDS or len(whole) * 3 > len(self._query)
        if is_much and _in_order(pieces, self._query):
            shared.append(whole)
        words = max((it.split() for it in shared), key=len, default=[])
        return len(words) if len(words) >= _LEAST_WORDS and len(set(words) - FILLER) > 1 else 0


def _in_order(pieces: Sequence[str], text: str) -> bool:
    position = 0
    for piece in pieces:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece) - 1
    return True


def _strings(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """What stands between quotes. A string that goes on in the next line also comes joined."""
    start, parts = 0, list[str]()
    for number, line in enumerate([*lines, ""], 1):
        if not (parts or '"' in line or "'" in line or "`" in line):
            continue
        texts = [text for _, text in _STRING.findall(line[:_LONGEST]) if text]
        yield from ((number, text) for text in texts)
        if parts and texts and _STRING.match(line[:_LONGEST].lstrip(" \t+frbu")):
            parts.append(texts[0])
        else:
            if len(parts) > 1:
                yield start, " ".join(parts)
            start, parts = number, texts[-1:]
        if not line.rstrip(" +\\").endswith(('"', "'", "`")):
            if len(parts) > 1:
                yield start, " ".join(parts)
            parts = []
