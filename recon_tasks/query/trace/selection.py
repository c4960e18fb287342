"""From the nodes that a change reaches to the tests that a runner collects. Internal."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from recon_tasks.knowledge.conventions import (
    conventions_of,
)
from recon_tasks.knowledge.inheritance import heirs
from recon_tasks.model import Node, path_of
from recon_tasks.query.trace.hops import lineage
from recon_tasks.query.trace.reach import Step
from recon_tasks.store.graph.view import Graph


def tests_among(graph: Graph, steps: Iterable[Step]) -> dict[str, Step]:
    """Each test that is reached, or whose class or file is, by its id in the class that runs it.

    A method that several classes inherit is a test of each, and may be none of its own class.
    """
    suite = _Suite(graph)
    found: dict[str, Step] = {}
    for step in steps:
        for id, test in suite.tests_of(step.node) if "test" in step.node.tags else ():
            if test.id != step.node.id:
                found.setdefault(id, Step(test, step.distance + 1, step, "contains"))
            elif id not in found or found[id].distance >= step.distance:
                found[id] = step
    return dict(sorted(found.items(), key=lambda item: item[1].distance))


def runner_arguments(tests: Mapping[str, Step], runner: str) -> tuple[str, ...]:
    """What has `runner` run its share of `tests`, sorted."""
    own = (id for id, step in tests.items() if conventions_of(id).runner(step.node) == runner)
    return tuple(sorted({conventions_of(id).runner_argument(id) for id in own}))


class _Suite:
    """Languages tag the tests that a file defines. This adds those that its classes inherit."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._children_in = cache(self._read_children)

    def tests_of(self, node: Node) -> Iterator[tuple[str, Node]]:
        """The tests that `node` is or holds, each after its id in the class that runs it."""
        if node.kind == "module":
            folder = node.id.rpartition("/")[0]
            is_shared = conventions_of(node.id).sets_up_folder(node.id)
            for path in self._graph.paths_below(folder) if is_shared else [node.id]:
                for child in self._children(path):
                    yield from self.tests_of(child)
        elif node.kind == "class":
            if "test_case" in node.tags:
                yield from ((f"{node.id}.{it.name}", it) for it in self._methods(node.id))
                for child in self._children(node.id):
                    yield from self.tests_of(child) if child.kind == "class" else ()
        elif _is_test_method(node) and node.parent:
            for owner in map(self._graph.node, heirs(self._graph, node.parent, node.name)):
                if owner and "test_case" in owner.tags:
                    yield f"{owner.id}.{node.name}", node
        elif "test_case" in node.tags:
            yield node.id, node

    def _read_children(self, path: str) -> dict[str | None, list[Node]]:
        children: dict[str | None, list[Node]] = {}
        for node in self._graph.nodes_in(path):
            children.setdefault(node.parent, []).append(node)
        return children

    def _children(self, id: str) -> list[Node]:
        return self._children_in(path_of(id)).get(id, [])

    def _methods(self, id: str) -> list[Node]:
        """The tests of a class and its bases, except those whose name a nearer class takes."""
        named: dict[str, Node] = {}
        for each in lineage(self._graph, id):
            for child in self._children(each):
                named.setdefault(child.name, child)
        return list(filter(_is_test_method, named.values()))


def _is_test_method(node: Node) -> bool:
    return conventions_of(node.id).is_heritable_test(node)
