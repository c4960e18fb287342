"""Makes the nodes, ids, edges and unresolved names of one part. Internal."""

from collections.abc import Sequence

from recon_tasks.model import (
    SEPARATOR,
    Details,
    Edge,
    EntryPoint,
    Half,
    Links,
    Node,
    Request,
    Unresolved,
    env_var,
)

record = tuple.__new__
"""Makes a named tuple from all its fields, in half the time that calling its class takes."""


class Builder:
    """One pass's part for one file, while it is being made."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.nodes: dict[str, Node] = {}
        self.edges: list[Edge] = []
        self.requests: list[Request] = []
        self.halves: list[Half] = []
        self.entry_points: list[EntryPoint] = []
        self.notes: list[tuple[str, object]] = []  # topic and value, for any file's `compose`
        self.pending: dict[str, bytes] = {}  # by framework, for its `compose` of this file
        self._unresolved: list[Unresolved] = []
        self._resolved: set[tuple[str, str, int]] = set()

    def id(self, name: str) -> str:
        """The id of one of this file's definitions, by its dotted name. "" is the module."""
        return f"{self.path}{SEPARATOR}{name}" if name else self.path

    def add(self, node: Node) -> str:
        """Add a node, such as an external's, and give its id. The first with an id stays."""
        self.nodes.setdefault(node.id, node)
        return node.id

    def define(
        self,
        name: str,
        kind: str,
        short_name: str,
        qualname: str,
        line: int,
        end_line: int,
        parent: str | None = None,
        signature: str = "",
        docstring: str = "",
        tags: tuple[str, ...] = (),
        decorators: Sequence[str] = (),
        raises: Sequence[str] = (),
    ) -> str:
        """Add the node of a definition and give its id. `name` is as for `id`; `parent` is one."""
        details: Details | None = None
        if decorators or raises:
            details = {"decorators": list(decorators)} if decorators else {}
            if raises:
                details["raises"] = list(raises)
        id = f"{self.path}{SEPARATOR}{name}" if name else self.path
        if id not in self.nodes:
            self.nodes[id] = record(Node, (
                id, kind, short_name, qualname, self.path, line, end_line, parent,
                signature, docstring, tags, details,
            ))  # fmt: skip
        return id

    def variable(self, name: str) -> str:
        """Add the node of an environment variable, and give its id."""
        return self.add(env_var(name))

    def tag(self, id: str, *tags: str) -> None:
        """Add tags that a node of this part does not have yet."""
        node = self.nodes[id]
        self.nodes[id] = record(Node, (*node[:-2], node.tags + tags, node.details))

    def describe(self, id: str, details: Details) -> None:
        """Add details to a node of this part."""
        node = self.nodes[id]
        self.nodes[id] = node._replace(details={**(node.details or {}), **details})

    def edge(
        self, source: str, kind: str, target: str, *lines: int, tags: tuple[str, ...] = ()
    ) -> None:
        self.edges.append(record(Edge, (source, target, kind, lines, tags)))

    def unresolved(self, source: str, kind: str, name: str, *lines: int) -> None:
        """Keep, under its name, what would be an edge of this kind if its target could be shown."""
        self._unresolved.append(record(Unresolved, (source, kind, name, lines)))

    def resolved(self, source: str, name: str, line: int) -> None:
        """Take back an unresolved call, whose target a framework has found."""
        self._resolved.add((source, name, line))

    def _still_unresolved(self) -> list[Unresolved]:
        found = []
        for it in self._unresolved:
            lines = tuple(n for n in it.lines if (it.source, it.name, n) not in self._resolved)
            found += [it._replace(lines=lines)] if lines else []
        return found

    def links(self) -> Links:
        return Links(
            list(self.nodes.values()),
            self.edges,
            self._still_unresolved() if self._resolved else self._unresolved,
            self.requests,
            self.entry_points,
            self.notes,
            self.pending or None,
            self.halves,
        )
