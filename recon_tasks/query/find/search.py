"""Find nodes by words. Internal.

The score is BM25F over the index's columns, times a prior for what kind of node it is. It is
worked out in three rounds, each dearer than the last and for fewer nodes. No round breaks a tie
by row, because rows depend on the history of updates. What a node's own lines hold is scored in
`bodies`, and added.
"""

import os
from collections.abc import Container, Iterable, Mapping, Sequence
from math import log, log2
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.model import NODE_KINDS, Node
from recon_tasks.query.find.bodies import Bodies, Body, BodySearch, is_aside
from recon_tasks.query.find.exact import Quotations, endpoints_quoted
from recon_tasks.query.find.words import Word, words_of
from recon_tasks.query.paths import project_paths, storable
from recon_tasks.store.graph.search import Filter, Index, parts_of_docs, spaced, split_humps
from recon_tasks.store.graph.texts import TextIndex
from recon_tasks.store.graph.view import Graph

_WEIGHTS = {"name": 2.5, "owner": 1.0, "context": 0.5, "summary": 1.5, "body": 0.4}
_USUAL_WORDS = {"name": 2.5, "summary": 14, "body": 60}
_K1, _B = 1.2, 0.5
_KIND_PRIORS = {"variable": 0.7, "module": 0.85, "document": 0.8, "section": 0.8}
_TEST_PRIOR = 0.35
_WHOLE_NAME = 0.25  # the bonus if the query has every word of the name
_STANDING = 0.1  # the bonus for each doubling of a node's users
_MOST_USERS = 64
_POOL, _FINALISTS, _FILES_READ = 400, 60, 25
_BODY = 0.5  # what a node's own lines count for, beside its name and docs
_SNIPPET = 140


class Hit(NamedTuple):
    """A node that a search found."""

    id: str
    kind: str
    name: str
    qualname: str
    file: str | None
    line: int | None
    end_line: int | None
    signature: str
    tags: tuple[str, ...]
    snippet: str  # the piece of its docs, or the line, that fits the query best
    score: float


class SearchResults(NamedTuple):
    query: str
    results: tuple[Hit, ...]  # best first
    total: int


class _Match(NamedTuple):
    """Where one word of the query occurs."""

    rarity: float
    counts: dict[int, dict[str, float]]  # by entry, then column


class Scored(NamedTuple):
    node: Node
    score: float
    exactness: tuple[int, int]  # lower comes first, whatever the score


class Ranking(NamedTuple):
    words: list[Word]
    nodes: list[Scored]  # best first
    bodies: Bodies
    total: int


INEXACT = (9, 0)


def search(
    graph: Graph, root: str, texts: TextIndex, query: str, only: Filter, limit: int | None
) -> SearchResults:
    words, ranked, bodies, total = ranking(graph, root, texts, query, only, limit)
    ranked = ranked[:limit]
    snippets = _snippets(graph.index(), [it.node for it in ranked], words, bodies.found)
    hits = [
        Hit(*node[:7], node.signature, node.tags, snippet, round(score, 3))
        for (node, score, _), snippet in zip(ranked, snippets, strict=True)
    ]
    return SearchResults(query, tuple(hits), total)


def ranking(
    graph: Graph, root: str, texts: TextIndex, query: str, only: Filter, limit: int | None
) -> Ranking:
    """At least the `limit` best nodes."""
    index, text = graph.index(), storable(query).strip()
    if not text:
        raise UsageError("the query is empty; give a name or a few words")
    words = words_of(index, text)
    size = index.size()
    matches = [_match(index, word, size) for word in words]
    rough: dict[int, float] = {}
    for rarity, counts in matches:
        for entry, columns in counts.items():
            score = rarity * _saturated(columns, {}) * (_TEST_PRIOR if entry & 1 else 1)
            rough[entry] = rough.get(entry, 0) + score
    names = _names_in(text)
    named = {entry for name in names for entry in index.entries_named(name.rpartition(".")[2])}
    rough = dict.fromkeys(named, 0.0) | rough
    if any(only):
        rough = {entry: rough[entry] for entry in graph.allowed(rough, only)}

    wanted = limit or len(rough)
    pool = graph.nodes_of_entries(_best(rough, max(_POOL, wanted)) | (named & rough.keys()))
    nodes = {node.id: node for node in pool.values()}
    scores = {node.id: _score(entry, node, matches, names) for entry, node in pool.items()}

    paths = graph.paths_matching(only.globs) if only.globs else None
    most = limit and max(_FILES_READ, limit)
    bodies = BodySearch(graph, root, texts, words).run(Quotations(text), paths, most)
    routes = {node.id: node for node in endpoints_quoted(graph, text)}
    for node in (*routes.values(), *(it.node for it in bodies.found.values())):
        is_of_kind = node.kind in (only.kinds or [node.kind]) and set(only.tags) <= set(node.tags)
        if is_of_kind and (paths is None or node.file in paths):
            nodes[node.id] = node
    outside = [
        node
        for node in graph.nodes_named(text)
        if not (node.file or only.globs or only.tags) and node.kind in (only.kinds or ["env_var"])
    ]

    def scored(node: Node) -> Scored:
        body = bodies.found.get(node.id)
        score = scores.get(node.id, 0) + (_BODY * body.score if body else 0)
        return Scored(node, score * _prior(node), _exactness(node, text, routes, body))

    def order(it: Scored) -> tuple[tuple[int, int], float, str]:
        return it.exactness, -it.score, it.node.id

    ranked = sorted(map(scored, (*nodes.values(), *outside)), key=order)
    finalists = (
        it._replace(score=it.score * _standing(graph, it.node)) for it in ranked[:_FINALISTS]
    )
    ranked[:_FINALISTS] = sorted(finalists, key=order)
    return Ranking(words, ranked, bodies, max(len(rough) + len(outside), len(ranked)))


def filter_of(root: str, kinds: Sequence[str], paths: Sequence[str], tags: Sequence[str]) -> Filter:
    """A path is a file, a folder or a pattern, from the working folder or the root."""
    for kind in kinds:
        if kind not in NODE_KINDS:
            raise UsageError(f"unknown kind `{kind}`; the kinds are {', '.join(NODE_KINDS)}")
    globs = []
    for path in map(storable, paths):
        spellings = list(project_paths(root, path))
        if found := [it for it in spellings if os.path.lexists(f"{root}/{it}")]:
            exact = "".join(f"[{letter}]" if letter in "*?[" else letter for letter in found[0])
            globs += [exact, f"{exact}/*".lstrip("/")]
        elif spellings and set(path) & set("*?["):
            globs += [glob for it in spellings for glob in (it, f"{it}/*")]
        else:
            raise UsageError(f"there is no {path} in {root}; give a file, a folder or a pattern")
    return Filter(kinds, globs, list(map(storable, tags)))


def _match(index: Index, word: Word, size: int) -> _Match:
    counts: dict[int, dict[str, float]] = {}
    holders = 0
    for stem, weight, longer in word:
        for entry, column in index.occurrences(stem, longer=longer):
            columns = counts.setdefault(entry, {})
            columns[column] = columns.get(column, 0) + weight
        holders = holders or len(counts)
    # A rare word is no better a clue than the common ones that may stand in for it.
    holders = (holders + len(counts)) // 2
    return _Match(log(1 + (size - holders + 0.5) / (holders + 0.5)), counts)


def _saturated(columns: Mapping[str, float], lengths: Mapping[str, float]) -> float:
    frequency = 0.0
    for column, count in columns.items():
        # A word twice in a name or a signature says no more than once.
        count = count if column in ("summary", "body") else min(count, 1)
        frequency += _WEIGHTS[column] * count / lengths.get(column, 1)
    # Saturation would hide that only a synonym or a piece of the word is there.
    return min(1, max(columns.values())) * frequency * (_K1 + 1) / (frequency + _K1)


def _best(scores: Mapping[int, float], count: int) -> set[int]:
    """The `count` best entries, and all that tie with the last."""
    least = min(sorted(scores.values(), reverse=True)[:count], default=0)
    return {entry for entry, score in scores.items() if score >= least}


def _score(entry: int, node: Node, matches: Sequence[_Match], names: Iterable[str]) -> float:
    name = spaced(split_humps(node.name)).replace("_", " ").replace("/", " ")
    texts = zip(_USUAL_WORDS, (name, *parts_of_docs(node)), strict=True)
    lengths = {it: 1 - _B + _B * len(text.split()) / _USUAL_WORDS[it] for it, text in texts}
    score = in_name = 0.0
    for rarity, counts in matches:
        if columns := counts.get(entry):
            score += rarity * _saturated(columns, lengths)
            in_name += min(columns.get("name", 0), 1)
    score *= 1 + _WHOLE_NAME * min(1, in_name / (len(name.split()) or 1))
    return score * 2 if any(_is_called(node, it) for it in names) else score


def _prior(node: Node) -> float:
    private = 0.85 if node.name.startswith("_") else 1
    return private * _KIND_PRIORS.get(node.kind, 1) * (_TEST_PRIOR if is_aside(node) else 1)


def _standing(graph: Graph, node: Node) -> float:
    """What much code uses is more often what is sought."""
    return 1 + _STANDING * log2(1 + min(graph.count_edges_to(node.id), _MOST_USERS))


def _names_in(query: str) -> list[str]:
    """The whole query, and each word in it that is spelled as code is."""
    words = [word.strip("`'\"()[],.:;?!") for word in query.split()[:200]]
    return [query, *(w for w in words if "_" in w or "." in w or split_humps(w) != w)]


def _is_called(node: Node, name: str) -> bool:
    return name in (node.name, node.id) or f".{node.qualname}".endswith(f".{name}")


def _exactness(
    node: Node, query: str, routes: Container[str], body: Body | None
) -> tuple[int, int]:
    """The very name, the name in another case, a route, the longest message; then all else."""
    is_minor = node.kind in ("document", "section") or is_aside(node)
    if _is_called(node, query):
        return 5 if is_minor else 1 if node.kind == "module" else 0, 0
    if node.name.lower() == query.lower():
        return 6 if is_minor else 2, 0
    if node.id in routes:
        return 7 if is_minor else 3, 0
    if body and body.quoted and not is_minor:
        return 4, -body.quoted
    return INEXACT


def _snippets(
    index: Index, nodes: Sequence[Node], words: Sequence[Word], bodies: Mapping[str, Body]
) -> list[str]:
    sought = {word[0].stem for word in words}

    def fits(texts: Iterable[str]) -> list[int]:
        stems = index.stems(split_humps(spaced(text)) for text in texts)
        return [len(sought.intersection(it)) for it in stems]

    snippets = []
    for node in nodes:
        passages = _passages(node.docstring)
        each = fits(passages)
        # The opening says what a thing is, so it yields only to a far better fit.
        best = each.index(max(each)) if each and max(each) > 2 * each[0] else 0
        text = " ".join(passages[best : best + 3])
        if (body := bodies.get(node.id)) and body.line != node.line:
            shown, own = fits([f"{node.name} {text}", body.text])
            is_docs = body.text.strip("\"'/* \t") in node.docstring
            if not is_docs and (body.quoted or own > shown):
                text = f"line {body.line}: {' '.join(body.text.split())}"
        snippets.append(text if len(text) <= _SNIPPET else text[: _SNIPPET - 3].rstrip() + "...")
    return snippets


def _passages(docs: str) -> list[str]:
    """Sentences, of which long ones are cut so that any word can be shown."""
    sentences = " ".join(docs.replace("\n\n", "\0").split()).replace(". ", ".\0").split("\0")
    passages = []
    for sentence in filter(None, map(str.strip, sentences)):
        start = 0
        while start < len(sentence):
            end = start + _SNIPPET - 3
            if end < len(sentence) and (space := sentence.rfind(" ", start + 1, end)) > 0:
                end = space
            passages.append(sentence[start:end].strip())
            start = end
    return passages
