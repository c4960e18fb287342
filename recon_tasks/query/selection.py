"""From the nodes that a change reaches to the tests that a runner collects. Internal."""

from collections.abc import Iterable, Iterator

from recon_tasks.model import SEPARATOR, Node
from recon_tasks.query.hops import heirs, members
from recon_tasks.query.reach import Step
from recon_tasks.store.graph import Graph


def tests_among(graph: Graph, steps: Iterable[Step]) -> dict[str, Step]:
    """Each test that is reached, or whose class or file is, by the name that its runner uses.

    A method that several classes inherit is a test of each, and may be none of its own class.
    """
    found: dict[str, Step] = {}
    for step in steps:
        if "test" in step.node.tags or "test_case" in step.node.tags:
            for owner, test in _tests(graph, step.node):
                name = _runner_name(f"{owner}.{test.name}" if owner else test.id)
                further = Step(test, step.distance + 1, step, "contains")
                if name not in found or (test is step.node and found[name].via == "contains"):
                    found[name] = step if test is step.node else further
    return dict(sorted(found.items(), key=lambda item: item[1].distance))


def is_python(name: str) -> bool:
    return name.partition(SEPARATOR)[0].endswith(".py")


def _runner_name(id: str) -> str:
    path, _, name = id.partition(SEPARATOR)
    return SEPARATOR.join((path, *name.split("."))) if is_python(id) else id


def _tests(graph: Graph, node: Node) -> Iterator[tuple[str | None, Node]]:
    """The tests that `node` is or holds, each after the class that runs it, if any."""
    if node.kind == "module":
        paths = [node.id]
        if node.id.rpartition("/")[2] == "conftest.py":
            paths = graph.paths_below(node.id.rpartition("/")[0])
        for it in (it for path in paths for it in graph.nodes_in(path)):
            if "test_case" in it.tags and it.kind != "method" and it.kind != "module":
                yield from _tests(graph, it)
    elif node.kind == "class":
        if "test_case" in node.tags:
            yield from ((node.id, method) for method in _test_methods(graph, node))
    elif node.kind == "method" and node.parent and is_python(node.id):
        if _is_test_method(node):
            for owner in filter(None, map(graph.node, heirs(graph, node.parent, node.name))):
                if "test_case" in owner.tags:
                    yield owner.id, node
    elif "test_case" in node.tags:
        yield None, node


def _is_test_method(node: Node) -> bool:
    return (
        node.kind == "method"
        and ("test_case" in node.tags or node.name.startswith("test"))
        and not {"fixture", "property"}.intersection(node.tags)
    )


def _test_methods(graph: Graph, owner: Node) -> list[Node]:
    """Those of a class and of its bases, unless a nearer class gives the name another meaning."""
    named: dict[str, Node] = {}
    classes, seen = [owner], {owner.id}
    for each in classes:
        for member in members(graph, each):
            if member.parent == each.id:
                named.setdefault(member.name, member)
        for edge in graph.edges_from(each.id, "inherits"):
            if edge.target not in seen and (base := graph.node(edge.target)):
                seen.add(base.id)
                classes.append(base)
    return list(filter(_is_test_method, named.values()))
