"""Say why a target names nothing, and what may have been meant. Internal."""

import os
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher, get_close_matches

from recon_tasks.config import load_settings
from recon_tasks.knowledge.conventions import (
    all_conventions,
    name_of,
)
from recon_tasks.model import SEPARATOR, Node
from recon_tasks.query.errors import TargetNotFound, product_first
from recon_tasks.query.paths import project_paths, source_paths, split_line
from recon_tasks.query.source import source_lines
from recon_tasks.store.graph.files import Files
from recon_tasks.store.graph.view import Graph
from recon_tasks.toolchain import toolchain

_SUGGESTED = 5
_FAULTY_FILES_READ = 50


def not_found(graph: Graph, root: str, target: str) -> TargetNotFound:
    path, line = split_line(target.partition(SEPARATOR)[0])
    sources = source_paths(graph, root, path)
    cause = next(_causes(graph, root, target, path, sources), "")
    if not cause and sources and line is not None:
        cause = f"{sources[0]} has no line {line}"
    near = [] if cause and SEPARATOR not in target else _near(graph, target, path, sources)
    advice = "did you mean:" if near else "" if cause else "try `recon search` with words for it"
    message = "; ".join(filter(None, (f"nothing is named `{target}`", cause, advice)))
    return TargetNotFound(message, target, near)


def _causes(graph: Graph, root: str, target: str, path: str, sources: list[str]) -> Iterator[str]:
    files = Files(graph.store)
    problems, skipped = files.problems(), files.skipped()
    for source in sources:
        if source in skipped:
            yield f"{source} is left out ({skipped[source]})"
        yield from (f"{f}:{n} has a problem: {text}" for f, n, text in problems if f == source)
        if graph.node(source) is None:
            yield f"{source} holds settings, not definitions"
    if sources:
        return
    inside = list(project_paths(root, path))
    if not inside:
        yield f"it is not a file or route of the project at {root}"
    import_roots = load_settings(root).import_roots
    modules = [file for it in all_conventions() for file in it.module_paths(path, import_roots)]
    for candidate in (*inside, *modules):
        if cause := _why_unread(graph, root, candidate):
            yield cause
    word = name_of(target)
    for file, line, message in problems[:_FAULTY_FILES_READ]:
        if any(word in text for text in source_lines(root, file)):
            yield f"{file}:{line} mentions it but has a problem: {message}"


def _why_unread(graph: Graph, root: str, path: str) -> str | None:
    whole = os.path.normpath(f"{root}/{path}")
    if not os.path.lexists(whole) or Files(graph.store).get(path):
        return None
    if os.path.realpath(whole) != whole:
        return f"{path} is behind a link, and recon follows none"
    if os.path.isdir(whole):
        if graph.paths_below(path):
            return f"{path or '.'} is a folder: name a file in it"
        return f"the folder {path or '.'} has no sources, or is excluded"
    if not toolchain().claim(os.path.basename(path)):
        return f"{path} is in no language that recon reads"
    return f"{path} is excluded, by a .gitignore, the settings or the folder that it is in"


def _near(graph: Graph, target: str, path: str, sources: list[str]) -> list[Node]:
    word = name_of(target)
    if sources:
        nodes = [node for source in sources for node in graph.nodes_in(source)]
        nodes = [node for node in nodes if _is_near(word, node.name)]
        return _closest(target, nodes, lambda node: node.id)
    if toolchain().claim(os.path.basename(path)):
        paths = graph.paths_named(os.path.basename(path)) or get_close_matches(
            path, graph.paths_below(""), _SUGGESTED, 0.8
        )
        return _closest(path, filter(None, map(graph.node, paths)), lambda node: node.id)
    if target.startswith("/") or " /" in target:
        nodes = [node for node in graph.endpoints() if _likeness(target, node.name) >= 0.6]
        return _closest(target, nodes, lambda node: node.name)
    spellings: dict[str, list[str]] = {}
    for name in graph.names_like(word):
        spellings.setdefault(name.lower(), []).append(name)
    nodes = [
        node
        for folded in get_close_matches(word.lower(), spellings, _SUGGESTED, 0.75)
        for name in spellings[folded]
        for node in graph.nodes_named(name)
    ]
    nodes += [node for node in _of_the_owner(graph, target) if node not in nodes]
    depth = target.count(".") + 1
    return _closest(target, nodes, lambda node: ".".join(node.qualname.split(".")[-depth:]))


def _of_the_owner(graph: Graph, target: str) -> list[Node]:
    """For `Order.total`, the members of any `Order` whose names hold the word or come near it."""
    owner, _, word = target.rpartition(".")
    return [
        node
        for holder in graph.nodes_named(name_of(owner))
        for node in (graph.nodes_in(holder.file) if holder.file else ())
        if node.parent == holder.id and _is_near(word, node.name)
    ]


def _closest(text: str, nodes: Iterable[Node], spelling: Callable[[Node], str]) -> list[Node]:
    ranked = sorted(nodes, key=lambda node: (-_likeness(text, spelling(node)), product_first(node)))
    return ranked[:_SUGGESTED]


def _is_near(word: str, name: str) -> bool:
    return word.lower() in name.lower() or _likeness(word, name) >= 0.6


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()
