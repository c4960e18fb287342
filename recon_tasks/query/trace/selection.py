"""From the nodes that a change reaches to the tests that a runner collects. Internal."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache

from recon_tasks.knowledge.conventions import conventions_of
from recon_tasks.knowledge.inheritance import heirs
from recon_tasks.languages import Conventions
from recon_tasks.model import Node, node_id, path_of
from recon_tasks.query.trace.hops import lineage
from recon_tasks.query.trace.steps import Step
from recon_tasks.store.graph.files import StoredAnswers
from recon_tasks.store.graph.view import Graph


def tests_among(graph: Graph, steps: Iterable[Step]) -> dict[str, Step]:
    """Each test that is reached, or whose class or file is, by its id in the class that runs it.

    A method that several classes inherit is a test of each, and may be none of its own class.
    """
    suite = Suite(graph)
    found: dict[str, Step] = {}
    for step in steps:
        for id, test in suite.tests_of(step.node):
            own = step if test.id == step.node.id else step.to(test, "contains")
            if id not in found or _rank(own) < _rank(found[id]):
                found[id] = own
    return dict(sorted(found.items(), key=lambda item: _rank(item[1])))


def _rank(step: Step) -> tuple[bool, int, bool]:
    return not step.certain, step.distance, step.via == "contains"


def runner_arguments(tests: Mapping[str, Step], runner: str) -> tuple[str, ...]:
    """What has `runner` run its share of `tests`, sorted."""
    own = (id for id, step in tests.items() if conventions_of(id).runner(step.node) == runner)
    return tuple(sorted({conventions_of(id).runner_argument(id) for id in own}))


def command_lines(graph: Graph, tests: Mapping[str, Step]) -> dict[str, tuple[str, ...]]:
    """By its name, the arguments for each runner that takes no paths."""
    shares: dict[Conventions, dict[str, Node]] = {}
    for id in sorted(tests):
        shares.setdefault(conventions_of(id), {})[id] = tests[id].node
    lines = (
        it for own, share in shares.items() for it in own.command_lines(share, graph.node).items()
    )
    return {runner: tuple(arguments) for runner, arguments in lines}


def doctests(graph: Graph, nodes: Iterable[Node]) -> set[str]:
    """The arguments for the files whose examples the runner collects, if `nodes` have any."""
    files = {path for path, _ in StoredAnswers(graph.store, "", ()).notes("doctests")}
    own = {it.file for it in nodes if it.file and ">>>" in it.docstring}
    return {conventions_of(path).runner_argument(path) for path in own & files}


class Suite:
    """Languages tag the tests that a file defines. This adds those that it inherits or imports."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._methods = cache(self._read_methods)
        self._aliases: dict[str, list[str]] = {}  # of each imported test, in the importing files
        self._imports: dict[str, list[tuple[str, str]]] = {}
        notes = StoredAnswers(graph.store, "", ()).notes
        self._patterns: dict[str, list[str]] = dict(note for _, note in notes("test_patterns"))
        for path, (name, id) in notes("imported_test"):
            self._aliases.setdefault(id, []).append(node_id(path, name))
            self._imports.setdefault(path, []).append((node_id(path, name), id))

    def tests_of(self, node: Node) -> Iterator[tuple[str, Node]]:
        """The tests that `node` is or holds, each after its id in the class that runs it."""
        if "test" not in node.tags and node.id not in self._aliases:
            return
        if node.kind == "module":
            folder = node.id.rpartition("/")[0]
            is_shared = conventions_of(node.id).sets_up_folder(node.id)
            for path in self._graph.paths_below(folder) if is_shared else [node.id]:
                for child in self._children(path):
                    yield from self.tests_of(child)
                for alias, id in self._imports.get(path, ()):
                    if imported := self._graph.node(id):
                        yield from self._named(imported, alias)
        elif node.parent and node.kind == "method":
            for owner in map(self._graph.node, heirs(self._graph, node.parent, node.name)):
                if owner and node.name in self._methods(owner.id):
                    yield from ((f"{id}.{node.name}", node) for id in self._ids(owner))
        else:
            for id in self._ids(node):
                yield from self._named(node, id)

    def _ids(self, node: Node) -> list[str]:
        """Each id under which a runner collects a test or a class."""
        return [node.id] * ("test_case" in node.tags) + self._aliases.get(node.id, [])

    def _named(self, node: Node, id: str) -> Iterator[tuple[str, Node]]:
        if node.kind != "class":
            yield from [(id, node)] * ("fixture" not in node.tags)
            return
        yield from ((f"{id}.{name}", it) for name, it in self._methods(node.id).items())
        for child in self._children(node.id):
            if child.kind == "class" and "test_case" in child.tags:
                yield from self._named(child, f"{id}.{child.name}")

    def _children(self, id: str) -> list[Node]:
        return self._graph.file(path_of(id)).members.get(id, [])

    def _read_methods(self, id: str) -> dict[str, Node]:
        """The tests of a class and its bases, except those whose name a nearer class takes."""
        conventions = conventions_of(id)
        named: dict[str, Node | None] = {}
        for owner in filter(None, map(self._graph.node, lineage(self._graph, id))):
            for child in self._children(owner.id):
                # In a class that is collected, the tags say which methods are tests.
                is_refused = "test_case" in owner.tags and "test_case" not in child.tags
                is_test = conventions.is_heritable_test(child) and not is_refused
                if id in self._patterns:
                    fits = any(fnmatchcase(child.name, it) for it in self._patterns[id])
                    is_special = {"fixture", "property"}.intersection(child.tags)
                    is_test = fits and child.kind == "method" and not is_special
                named.setdefault(child.name, child if is_test else None)
        tests = {name: it for name, it in named.items() if it}
        return {name: it for name, it in tests.items() if name != conventions.lone_test} or tests
