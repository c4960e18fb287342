"""The words of code, strings, templates and settings: each may name a definition. Internal."""

import re

from recon_tasks.config import load_settings
from recon_tasks.knowledge.conventions import conventions_of, outlined_language
from recon_tasks.query.source import owners, read_sources, source_lines
from recon_tasks.sources.worktree import WorkTree
from recon_tasks.store.graph.view import Graph

_WORD = re.compile(r"[\w$]+(?:-[\w$]+)*")
_PROSE = (".md", ".rst", ".txt", ".po", ".xlf", ".lock", ".map", ".svg", ".log")


def words_in(text: str) -> set[str]:
    """`my-list` also counts as `myList` and `MyList`, which is how templates spell names."""
    words = set(_WORD.findall(text))
    for word in [it for it in words if "-" in it]:
        first, *rest = word.split("-")
        tail = "".join(map(str.capitalize, rest))
        words.update((first, *rest, first + tail, first.capitalize() + tail))
    return words


def words_by_node(graph: Graph, root: str, path: str) -> dict[str, set[str]]:
    """Those on each node's own lines. A comment uses nothing, and a definition not its own name."""
    lines, comments = source_lines(root, path), conventions_of(path).comments
    owned, words = owners(graph.nodes_in(path), lines), dict[str, set[str]]()
    bodies: dict[str, list[str]] = {}
    for number, line in enumerate(lines, 1):
        if not line.lstrip().startswith(comments) or "{" in line:  # `{Type}` in a doc comment
            if (node := owned.get(number)) and node.line == number:
                words[node.id] = words_in(line) - {node.name}
            else:
                bodies.setdefault(node.id if node else path, []).append(line)
    for id, body in bodies.items():
        words.setdefault(id, set()).update(words_in("\n".join(body)))
    return words


def words_outside(graph: Graph, root: str) -> set[str]:
    """Those of all other text but prose, including the files that the settings leave out."""
    settings = load_settings(root)._replace(include=(), exclude=())
    files = WorkTree(root, settings, lambda name, start=b"": not name.endswith(_PROSE)).sources
    paths = [
        path
        for path, status in files.items()
        if status.st_size <= settings.max_file_size and not is_code(graph, path)
    ]
    texts = (it.decode(errors="replace") for _, it in read_sources(root, paths) if b"\0" not in it)
    return set[str]().union(*map(words_in, texts))


def is_code(graph: Graph, path: str) -> bool:
    """Whether edges show what it uses. An outlined file counts as text."""
    module = graph.file(path).nodes.get(path)
    return module is not None and module.kind == "module" and not outlined_language(path)
