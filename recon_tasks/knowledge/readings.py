"""All that tracing may ask of the graph. Internal.

A *reading* is one question about one node. Each is recorded with its workflow, which is traced
again exactly when an answer changes. Answers hold no lines, so moving code changes none.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from recon_tasks.knowledge.conventions import (
    all_conventions,
)
from recon_tasks.knowledge.entries import Spans
from recon_tasks.model import SEPARATOR
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import Extracts, Reach

Reading = tuple[str, str]
"""A node's id, and the aspect of it that was asked for."""

_MENTIONS = ("calls", "uses", "handled_by")


class Body(NamedTuple):
    """What one definition does itself."""

    calls: tuple[tuple[str, ...], ...] = ()  # each target's id and kind, in source order
    classes: tuple[str, ...] = ()  # that it names, or names a member of
    env_vars: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    stdlib: tuple[str, ...] = ()
    raises: tuple[str, ...] = ()


class Readings:
    """Each answer is fetched once, so make a new one when the graph has changed."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._extracts = graph, Extracts(graph)
        self.answers: dict[Reading, Any] = {}
        self.made: set[Reading] = set()
        """The readings since the caller last cleared this."""

    def answer(self, id: str, aspect: str) -> Any:
        self.made.add(reading := (id, aspect))
        if reading not in self.answers:
            self.answers[reading] = _ASPECTS[aspect](self, id)
        return self.answers[reading]

    def kind(self, id: str) -> str:
        """The node's kind, `entity` for a data model, or nothing if there is no such node."""
        return str(self.answer(id, "kind"))

    def body(self, id: str) -> Body:
        body: Body = self.answer(id, "body")
        return body

    def block(self, id: str, spans: Spans) -> Body:
        """What a module does within some lines. It is no reading: its entry's digest holds it."""
        placed = []
        for reach in self._extracts.reaches_from(id):
            lines = [n for n in reach.lines if any(a <= n <= b for a, b in spans)]
            placed += [(lines[0], reach)] if lines else []
        return _body([reach for _, reach in sorted(placed, key=lambda it: it[0])], ())

    def _kind(self, id: str) -> str:
        node = self._graph.node(id)
        return "" if node is None else "entity" if "entity" in (node.details or ()) else node.kind

    def _body(self, id: str) -> Body:
        node = self._graph.node(id)
        raises = (node.details or {}).get("raises", ()) if node else ()
        return _body(self._extracts.reaches_from(id), raises)

    def _docstring(self, id: str) -> str:
        node = self._graph.node(id)
        return " ".join(node.docstring.partition("\n\n")[0].split()) if node else ""

    def _unresolved(self, id: str) -> tuple[str, ...]:
        return tuple(sorted({u.name for u in self._graph.unresolved_from(id) if u.kind == "calls"}))

    def _methods(self, id: str) -> tuple[str, ...]:
        return tuple(self._extracts.members(id, "method"))

    def _only_base(self, id: str) -> str | None:
        """With several bases, only the language knows where a method comes from."""
        bases = [reach for reach in self._extracts.reaches_from(id) if reach.kind == "inherits"]
        if len(bases) != 1 or any(u.kind == "inherits" for u in self._graph.unresolved_from(id)):
            return None
        return bases[0].target if bases[0].target_kind == "class" else None

    def _guards(self, id: str) -> tuple[str, ...]:
        node = self._graph.node(id)
        guards = (node.details or {}).get("guards", ()) if node else ()
        return tuple(guard for guard in guards if SEPARATOR in guard)


_ASPECTS: dict[str, Callable[[Readings, str], Any]] = {
    "kind": Readings._kind,
    "body": Readings._body,
    "docstring": Readings._docstring,
    "unresolved": Readings._unresolved,
    "methods": Readings._methods,
    "only_base": Readings._only_base,
    "guards": Readings._guards,
}


def _body(reaches: Sequence[Reach], raises: Sequence[str]) -> Body:
    calls, classes, env_vars, libraries, stdlib = [], set(), set(), set(), set()
    for kind, target, target_kind, package, origin, _, _ in reaches:
        if kind == "reads_env":
            env_vars.add(target.partition(":")[2])
        elif origin == "stdlib":
            if kind == "calls" and package and not _is_prelude(package):
                stdlib.add(package)
        elif kind in ("calls", "requests"):
            calls.append((target, target_kind))
        if kind not in _MENTIONS:
            continue
        if origin == "third_party" and package:
            libraries.add(package)
        elif target_kind == "class":
            classes.add(target)
        elif target_kind in ("method", "variable") and "." in target.partition(SEPARATOR)[2]:
            classes.add(target.rpartition(".")[0])
    sets = classes, env_vars, libraries, stdlib, set(raises)
    return Body(tuple(calls), *(tuple(sorted(found)) for found in sets))


def _is_prelude(package: str) -> bool:
    return any(package in it.preludes for it in all_conventions())
