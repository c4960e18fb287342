"""Mark all that is reached, surely, possibly or by tests, and list the rest. Internal."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recon_tasks.knowledge.conventions import conventions_of
from recon_tasks.knowledge.packages import marks_package
from recon_tasks.model import Node, path_of
from recon_tasks.query.find.requests import unlinked_requests
from recon_tasks.query.places import Place, place
from recon_tasks.query.unused import mentions, roots
from recon_tasks.store.graph.view import Graph

_LISTED = ("module", "class", "function", "method")
_SHORTEST_PREFIX = 3
_MANY_ALIKE = 5


class Unused(NamedTuple):
    """Each list is sorted by place, and leaves out the members of what it holds."""

    results: tuple[Place, ...]
    """Files and definitions that nothing reaches, and that nothing reached names."""
    only_tests: tuple[Place, ...]
    possible: tuple[Place, ...]
    """No edge reaches these, but an unresolved name, a string, a template or a library may."""
    endpoints: tuple[Place, ...]
    """Those that no request in the project calls, if its product code calls any of its own."""
    totals: dict[str, int]
    """The lengths of the four lists before any limit."""


def find_unused(graph: Graph, root: str, *, limit: int | None) -> Unused:
    paths = [path for path in graph.paths_below("") if mentions.is_code(graph, path)]
    nodes = {node.id: node for path in paths for node in graph.nodes_in(path)}
    product = [node for node in nodes.values() if "test" not in node.tags]
    modules = [node for node in product if node.kind == "module"]
    sweep = _Sweep(graph, root, nodes)

    offered = (*roots.public_names(graph, root, modules), *roots.exported(graph, product))
    sure = sweep.mark([*roots.entry_points(graph), *offered])
    sweep.follow_names(mentions.words_outside(graph, root))
    hooks = [it.id for it in product if it.kind != "method" and roots.is_hook(graph, it)]
    possible = sweep.mark([*hooks, *_loaded_by_name(graph, modules)])
    tested = sweep.mark(node.id for node in nodes.values() if "test" in node.tags)

    def between(inner: set[str], outer: Iterable[str]) -> list[Node]:
        found = {it.id: it for it in product if it.id in outer and it.id not in inner}
        return [it for it in found.values() if it.parent not in found and it.kind in _LISTED]

    groups = {
        "results": between(tested, nodes),
        "only_tests": between(possible, tested),
        "possible": between(sure, possible),
        "endpoints": _unrequested(graph),
    }
    results, only_tests, doubtful, endpoints = (
        tuple(sorted(map(place, group), key=lambda it: (it.file, it.line, it.id))[:limit])
        for group in groups.values()
    )
    totals = {name: len(group) for name, group in groups.items()}
    return Unused(results, only_tests, doubtful, endpoints, totals)


class _Sweep:
    def __init__(self, graph: Graph, root: str, nodes: dict[str, Node]) -> None:
        self._graph, self._root, self._nodes = graph, root, nodes
        self._marked: set[str] = set()
        self._words: dict[str, dict[str, set[str]]] | None = None  # by file, once names count
        self._said: set[str] = set()
        self._waiting: dict[str, list[str]] = {}  # the nodes that each word would mark

    def mark(self, ids: Iterable[str]) -> set[str]:
        """Mark these and what they lead to, and give all that is marked so far."""
        pending = list(ids)
        while pending:
            if (id := pending.pop()) not in self._marked and (node := self._nodes.get(id)):
                self._marked.add(id)
                pending += self._reached_from(node)
        return set(self._marked)

    def follow_names(self, words: set[str]) -> None:
        """From now on, a word in marked code marks what has that name."""
        self._words, self._said = {}, words
        for node in self._nodes.values():
            if node.kind == "module":
                self._waiting.setdefault(_stem(node.id), []).append(node.id)
        again, self._marked = self._marked, set()
        self.mark([*again, *(id for word in words for id in self._waiting.pop(word, ()))])

    def _reached_from(self, node: Node) -> Iterator[str]:
        graph, path = self._graph, path_of(node.id)
        file = graph.file(path)
        members = file.members.get(node.id, ())
        yield node.parent or ""
        yield from (edge.target for edge in file.edges_by_source.get(node.id, ()))
        yield from (it.id for it in members if roots.goes_with_parent(graph, it))
        if node.kind == "method":
            yield from (edge.source for edge in graph.edges_to(node.id, "overrides"))
        if self._words is None:
            return
        if path not in self._words:
            self._words[path] = mentions.words_by_node(graph, self._root, path)
        for word in self._words[path].get(node.id, set()) - self._said:
            self._said.add(word)
            yield from self._waiting.pop(word, ())
        for member in members:  # a name counts only for the members of what is itself reached
            spellings = _spellings(member)
            if roots.is_hook(graph, member) or not self._said.isdisjoint(spellings):
                yield member.id
            else:
                for word in spellings:
                    self._waiting.setdefault(word, []).append(member.id)


def _spellings(node: Node) -> list[str]:
    """Its names, and the starts from which code may build one, such as `visit_`."""
    name = node.name
    ends = (end for end in range(_SHORTEST_PREFIX, len(name)) if name[end - 1] == "_")
    return [name, *conventions_of(node.id).other_names(node), *(name[:end] for end in ends)]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _loaded_by_name(graph: Graph, modules: list[Node]) -> Iterator[str]:
    """All of each file that nothing imports, unless it lies among files that are imported.

    Migrations, pages, plug-ins and scripts have folders of their own. A command's or a task's file
    is loaded for that alone.
    """
    explained = {path_of(it.target) for _, it in graph.entry_points() if it.kind != "page"}
    is_imported = {
        module.id: any(
            path_of(edge.source) != module.id
            for node in graph.nodes_in(module.id)
            for edge in graph.edges_to(node.id, "imports")
        )
        for module in modules
    }
    lead = Counter[str]()
    for path, imported in is_imported.items():
        lead[path.rpartition("/")[0]] += 1 if imported else -1
    alike: dict[str, list[Node]] = {}
    for module in modules:
        folder = module.id.rpartition("/")[0]
        members = graph.file(module.id).members.get(module.id, ())
        is_library = lead[folder] > 0 and folder and any(it.kind in _LISTED for it in members)
        is_known = is_imported[module.id] or is_library or module.id in explained
        if roots.is_not_ours(module):
            yield from (node.id for node in graph.nodes_in(module.id))
        elif conventions_of(module.id).is_linked_whole:
            yield module.id
        elif not (is_known or marks_package(module.id)):
            alike.setdefault(folder, []).extend(graph.nodes_in(module.id))
    for nodes in alike.values():
        yield from _asked_of(nodes)


def _asked_of(nodes: list[Node]) -> Iterator[str]:
    """What a loader may ask of a folder's files.

    If nearly all have one function, as migrations have `upgrade`, it asks for none that one has.
    """
    files = sum(it.kind == "module" for it in nodes)
    functions = [it for it in nodes if it.kind == "function" and it.parent == it.file]
    names = Counter(it.name for it in functions)
    is_uniform = files >= _MANY_ALIKE and 10 * max(names.values(), default=0) >= 9 * files
    alone = {
        it.id
        for it in functions
        if is_uniform and names[it.name] == 1 and conventions_of(it.id).loads_by_name
    }
    return (it.id for it in nodes if it.id not in alone and it.parent not in alone)


def _unrequested(graph: Graph) -> list[Node]:
    endpoints = [node for node in graph.endpoints() if "test" not in node.tags]
    requests = [edge for node in endpoints for edge in graph.edges_to(node.id, "requests")]
    if all("test" in it.tags for edge in requests if (it := graph.node(edge.source))):
        return []
    asked = {id for request in unlinked_requests(graph) for id in request.candidates}
    asked.update(edge.target for edge in requests)
    return [node for node in endpoints if node.id not in asked]
