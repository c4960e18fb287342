"""Compare the nodes and edges of the files that differ between two graphs. Internal."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Literal

from recon_tasks.model import SEPARATOR, Edge, Node, path_of
from recon_tasks.query.diff.results import BrokenReference, Difference, NodeChange
from recon_tasks.store.graph.view import Graph

_SYMBOL_KINDS = ("module", "class", "function", "method", "variable")

_Aspects = dict[tuple[str, str], str]
"""What is compared of a node: text, under an aspect and a key within that aspect."""


class Side:
    """One graph's share of the files that differ."""

    def __init__(self, graph: Graph, paths: list[str]) -> None:
        self.nodes = {node.id: node for path in paths for node in graph.nodes_in(path)}
        self.unresolved = [item for path in paths for item in graph.unresolved_in(path)]
        self.edges: dict[str, list[Edge]] = {}
        for path in paths:
            self.edges |= graph.file(path).edges_by_source


class Comparison:
    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new = old, new
        self._moves = _moves(old.nodes, new.nodes)

    def symbols(self) -> tuple[NodeChange, ...]:
        def aspects(node: Node, side: Side) -> _Aspects:
            found = {("kind", ""): node.kind, ("signature", ""): node.signature}
            edges = side.edges.get(node.id, ())
            return found | {(edge.kind, self.now(edge.target)): edge.target for edge in edges}

        return self._changes(lambda node: node.kind in _SYMBOL_KINDS, aspects, whole=False)

    def endpoints(self) -> tuple[NodeChange, ...]:
        def aspects(node: Node, side: Side) -> _Aspects:
            details = node.details or {}
            found = {("handler", ""): details.get("handler") or ""}
            for it in details.get("parameters", ()):
                text = f"{_typed(it['name'], it['type'])} in {it['location']}"
                found["parameter", f"{it['name']} {it['location']}"] = text
            for aspect, ids in (
                ("request_model", details.get("request_models", ())),
                ("response_model", details.get("response_models", ())),
                ("guard", details.get("guards", ())),
            ):
                found |= {(aspect, self.now(id)): id for id in ids}
            return found

        return self._changes(lambda node: node.kind == "endpoint", aspects, whole=True)

    def entities(self) -> tuple[NodeChange, ...]:
        def aspects(node: Node, side: Side) -> _Aspects:
            entity = (node.details or {})["entity"]
            found = {("table", ""): entity["table"] or ""}
            for field in entity["fields"]:
                found["field", field["name"]] = _typed(field["name"], field["type"])
            for it in entity["relations"]:
                text = f"{it['field']}: {it['multiplicity']} {self.now(it['target'])}"
                found["relation", it["field"]] = text
            return found

        return self._changes(lambda node: "entity" in (node.details or {}), aspects, whole=True)

    def now(self, id: str) -> str:
        """An old id, after any move."""
        return self._moves.get(id, id)

    def _changes(
        self,
        counts: Callable[[Node], bool],
        aspects: Callable[[Node, Side], _Aspects],
        *,
        whole: bool,  # whether an added node lists all of its aspects
    ) -> tuple[NodeChange, ...]:
        before = {self.now(id): node for id, node in self._old.nodes.items() if counts(node)}
        after = {id: node for id, node in self._new.nodes.items() if counts(node)}
        changes = [_change("removed", before[id], ()) for id in before.keys() - after]
        for id, node in after.items():
            now = aspects(node, self._new)
            if (old := before.get(id)) is None:
                changes.append(_change("added", node, self._compare({}, now) if whole else ()))
                continue
            differences = list(self._compare(aspects(old, self._old), now))
            if old.id != id:
                changes.append(_change("moved", node, [Difference("id", old.id, id), *differences]))
            elif differences:
                changes.append(_change("modified", node, differences))
        return tuple(sorted(changes, key=lambda change: (change.file, change.line, change.id)))

    def _compare(self, old: _Aspects, new: _Aspects) -> Iterator[Difference]:
        for key in old | new:
            before, after = old.get(key, ""), new.get(key, "")
            if before != after and self.now(before) != after:
                yield Difference(key[0], before or None, after or None)

    def broken(self) -> tuple[BrokenReference, ...]:
        """Mentions that led to a node which is gone, and new imports that lead nowhere."""
        gone = {id: node for id, node in self._old.nodes.items() if id not in self._new.nodes}
        lost: dict[tuple[str, str], str] = {}  # by the source and by its file, with the name
        for source, edges in self._old.edges.items():
            for edge in edges:
                if node := gone.get(edge.target):
                    for name in (node.name, node.qualname):
                        lost[self.now(source), name] = node.id
                        lost.setdefault((self.now(path_of(source)), name), node.id)
        known = {(self.now(item.source), item.kind, item.name) for item in self._old.unresolved}
        lost |= self._lost_endpoints(gone)
        broken = set()
        for source, kind, name, lines in self._new.unresolved:
            found = lost.get((source, name)) or lost.get((source, name.rpartition(".")[2]))
            if (found or kind == "imports") and (source, kind, name) not in known:
                broken.add(BrokenReference(source, kind, found or name, path_of(source), lines))
        # A top-level module that is gone now reads as one from outside the project.
        for source, edges in self._new.edges.items():
            for _, target, kind, lines, _ in edges:
                outside = target.startswith("external:")
                if outside and (found := lost.get((source, target.split(":", 2)[2]))):
                    broken.add(BrokenReference(source, kind, found, path_of(source), lines))
        return tuple(sorted(broken, key=lambda it: (it.file, it.lines, it)))

    def _lost_endpoints(self, gone: dict[str, Node]) -> dict[tuple[str, str], str]:
        """By a source and its unlinked request, which is not spelled as the route is."""
        asked = {
            (self.now(source), edge.target)
            for source, edges in self._old.edges.items()
            for edge in edges
            if edge.kind == "requests" and edge.target in gone
        }
        if not asked:
            return {}
        from recon_tasks.languages.kit.routing.matching import Matcher

        matcher, found = Matcher(it for it in gone.values() if it.kind == "endpoint"), {}
        for request in (it for it in self._new.unresolved if it.kind == "requests"):
            method, _, path = request.name.partition(" ")
            for id in matcher.why_unlinked(method, path)[1]:
                if (request.source, id) in asked:
                    found[request.source, request.name] = id
        return found


def _typed(name: str, type: str) -> str:
    return f"{name}: {type}" if type else name


def _change(
    change: Literal["added", "removed", "moved", "modified"],
    node: Node,
    differences: Iterable[Difference],
) -> NodeChange:
    place = node.file or "", node.line or 1
    return NodeChange(
        change, node.id, node.kind, node.name, *place, node.signature, tuple(differences)
    )


def _moves(old: dict[str, Node], new: dict[str, Node]) -> dict[str, str]:
    """The new id of each node that left one file and appeared in just one other.

    A module has moved if it is gone, and all that moved out of it went to one new module.
    """
    gone = [node for id, node in old.items() if id not in new]
    come = [node for id, node in new.items() if id not in old]
    moves = _paired(gone, come, lambda node: (_local(node), node.kind, node.signature))
    homes: dict[str, set[str]] = {}
    for before, after in moves.items():
        homes.setdefault(path_of(before), set()).add(path_of(after))
    taken = set(moves.values())
    for path, (home, *others) in sorted(homes.items()):
        free = path not in moves and home not in taken
        if free and not others and path not in new and home not in old:
            moves[path] = home
            taken.add(home)
    return moves


def _local(node: Node) -> str:
    return node.id.partition(SEPARATOR)[2] or node.id.rpartition("/")[2]


def _paired(gone: list[Node], come: list[Node], key: Callable[[Node], Hashable]) -> dict[str, str]:
    groups: dict[Hashable, tuple[list[str], list[str]]] = {}
    for side, nodes in enumerate((gone, come)):
        for node in nodes:
            groups.setdefault(key(node), ([], []))[side].append(node.id)
    return {old[0]: new[0] for old, new in groups.values() if len(old) == len(new) == 1}
