"""What an answer may lack, and where to look for it. Internal.

A *caveat* comes only with evidence that bears on that one answer.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import Literal, NamedTuple

from recon_tasks.knowledge.conventions import conventions_of, outlined_language
from recon_tasks.model import UNKNOWN, Node, Unresolved, path_of
from recon_tasks.query.source import source_lines
from recon_tasks.query.trace.hops import unresolved_callers
from recon_tasks.store.graph.view import Graph

Kind = Literal[
    "unresolved_calls",
    "unlinked_requests",
    "unread_files",
    "test_namesakes",
    "unfollowed_holders",
    "outlined",
    "outlined_files",
]
Unread = Callable[[], Mapping[str, str]]
"""Gives the language of each file that recon does not read, or only outlines."""

_ANY_PART = "{...}"
_PARAMETER = r"[{<(*:]"


class Mention(NamedTuple):
    """A line that may belong in the answer."""

    file: str
    line: int
    name: str  # what it names there


class Caveat(NamedTuple):
    kind: Kind
    places: tuple[Mention, ...]


def caveat(kind: Kind, places: Iterable[Mention]) -> tuple[Caveat, ...]:
    """One caveat, or none if there is no place."""
    found = tuple(dict.fromkeys(places))
    return (Caveat(kind, found),) if found else ()


def mentions(items: Iterable[Unresolved]) -> Iterator[Mention]:
    return (Mention(path_of(it.source), line, it.name) for it in items for line in it.lines)


def definitions(nodes: Iterable[Node]) -> Iterator[Mention]:
    return (Mention(it.file, it.line or 1, it.qualname) for it in nodes if it.file)


def likeliest_first(graph: Graph, target: Node, calls: Iterable[Unresolved]) -> list[Unresolved]:
    """The calls that may mean `target`: those of product code first, then the nearest by folder."""
    folders = path_of(target.id).split("/")

    def unlikelihood(call: Unresolved) -> tuple[bool, int]:
        caller = graph.node(call.source)
        shared = takewhile(bool, map(eq, path_of(call.source).split("/"), folders))
        return bool(caller and "test" in caller.tags), -len(list(shared))

    return sorted(calls, key=unlikelihood)


def unseen_callers(graph: Graph, nodes: Iterable[Node], known: Iterable[str]) -> tuple[Caveat, ...]:
    """The unresolved calls that have the name of one of `nodes`, unless `known` has the caller."""
    listed = set(known)
    named = {(it.name, id(conventions_of(it.id))): it for it in nodes if "test_case" not in it.tags}
    calls = (
        call
        for node in named.values()
        for call in likeliest_first(graph, node, unresolved_callers(graph, node))
    )
    return caveat("unresolved_calls", mentions(it for it in calls if it.source not in listed))


def unseen_clients(graph: Graph, nodes: Iterable[Node]) -> tuple[Caveat, ...]:
    """The unlinked requests that could be for an endpoint among `nodes`."""
    return caveat("unlinked_requests", mentions(requests_for(graph, nodes)))


def unlinked_by_word(graph: Graph) -> dict[str, list[Unresolved]]:
    """The unlinked requests under each of their segments. One could only be for a route with it."""
    found: dict[str, list[Unresolved]] = {}
    for request in graph.unlinked_requests():
        for word in filter(None, set(_parts(request.name)[1])):
            found.setdefault(word, []).append(request)
    return found


def requests_for(
    graph: Graph, nodes: Iterable[Node], among: Iterable[Unresolved] | None = None
) -> list[Unresolved]:
    routes = [it.details or {} for it in nodes if it.kind == "endpoint"]
    by_word: dict[str, list[tuple[str, Sequence[str]]]] = {}
    for route in routes:
        segments = segments_of(route.get("path", ""))
        for word in set(segments):
            by_word.setdefault(word, []).append((route.get("method", "ANY"), segments))
    found = []
    if routes and among is None:
        among = graph.unlinked_requests()
    for request in among or ():
        method, asked = _parts(request.name)
        is_open = request.name.endswith(_ANY_PART)
        # A request of which nothing is known could match anything, and so says nothing here.
        if any(
            (its == "ANY" or method in (its, "ANY", UNKNOWN))
            and (_could_match(asked, segments) or (is_open and _could_go_on(asked, segments)))
            for word in asked
            if word and UNKNOWN not in word
            for its, segments in by_word.get(word, ())
        ):
            found.append(request)
    return found


def fits_whole(request: Unresolved, endpoint: Node) -> bool:
    """Whether a request could be for an endpoint with no prefix missing from either."""
    asked, route = _parts(request.name)[1], (endpoint.details or {}).get("path", "")
    segments = segments_of(route)
    is_whole = _ANY_PART not in request.name and len(asked) == len(segments)
    return is_whole and _could_match(asked, segments)


@lru_cache(1 << 14)
def segments_of(route: str) -> Sequence[str]:
    """A slash in a pattern's brackets, as in `(?P<pk>[^/.]+)`, divides nothing."""
    return re.split(r"/(?![^\[\]]*\])", route.strip("/"))


@lru_cache(1 << 14)
def _parts(request: str) -> tuple[str, Sequence[str]]:
    """Its method and segments, after the last part that may be any number of them."""
    method, _, url = request.partition(" ")
    known = re.split(r"(?<!\{)[?#]", url)[0].removesuffix(_ANY_PART).rpartition(_ANY_PART)[2]
    return method, known.strip("/").split("/")


def _could_match(asked: Sequence[str], route: Sequence[str]) -> bool:
    """Whether they end alike, since either may lack a prefix."""
    asked = asked[asked[0] == UNKNOWN :]
    pairs = list(zip(reversed(asked), reversed(route), strict=False))
    return any(text == part for text, part in pairs) and all(
        text == part or UNKNOWN in text or re.search(_PARAMETER, part) for text, part in pairs
    )


def _could_go_on(asked: Sequence[str], route: Sequence[str]) -> bool:
    return any(_could_match(asked, route[:end]) for end in range(len(asked), len(route)))


def without_calls(nodes: Iterable[Node]) -> tuple[Caveat, ...]:
    """Those of `nodes` whose language is only outlined, so that no call leads to or from them."""
    return caveat("outlined", definitions(it for it in nodes if outlined_language(it.id)))


def unread_users(root: str, unread: Unread, nodes: Sequence[Node]) -> tuple[Caveat, ...]:
    """The first line of each unread or outlined file that names one of `nodes` and could use it."""
    words: dict[tuple[str, ...], set[str]] = {}  # by the languages that could; () for any
    for node in nodes:
        if node.kind == "endpoint":
            path = re.split(_PARAMETER, (node.details or {}).get("path", ""))[0].rstrip("/")
            words.setdefault((), set()).update([path] * bool(path))
        elif node.kind == "env_var":
            words.setdefault((), set()).add(node.name)
        elif node.file and "test" not in node.tags and (users := conventions_of(node.id).used_from):
            words.setdefault(users, set()).add(node.name)
    found = []
    for path, language in sorted(unread().items()) if words else ():
        sought = {w for users, its in words.items() if not users or language in users for w in its}
        for number, text in enumerate(source_lines(root, path) if sought else (), 1):
            if named := sought.intersection(_words(text)):
                found.append(Mention(path, number, min(named)))
                break
    return (
        *caveat("unread_files", (it for it in found if not outlined_language(it.file))),
        *caveat("outlined_files", (it for it in found if outlined_language(it.file))),
        *without_calls(nodes),
    )


def _words(text: str) -> Iterator[str]:
    """Each name in a line, and each run of segments in a URL."""
    yield from re.findall(r"\w+", text)
    for url in re.findall(r"(?:/[\w.-]+){1,12}", text):
        ends = [*(slash.start() for slash in re.finditer("/", url)), len(url)]
        yield from (url[start:end] for start in ends for end in ends if start < end)
