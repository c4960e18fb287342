"""All that tracing may ask of the graph. Internal.

A *reading* is one question about one node or place. Each is recorded with its workflow, which is
traced again exactly when an answer changes. Answers hold no lines, so moving code changes none.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from heapq import merge
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from recon_tasks.knowledge.conventions import (
    all_conventions,
)
from recon_tasks.knowledge.entries import Spans
from recon_tasks.model import SEPARATOR, Call, Half, is_rpc, path_of
from recon_tasks.store.graph.halves import Side, is_indirect, owed_name, side_key, without_line
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import Extracts, Reach

T = TypeVar("T")

Reading = tuple[str, str]
"""A node's id or a place, and the aspect of it that was asked for."""

OVERRIDES = "overrides"

_SIDES = frozenset(Side)
_LINE = attrgetter("line")
_MENTIONS = ("calls", "uses", "handled_by")
_RUNNING = ("function", "method", "endpoint")
_SUMMARY_END = re.compile(r"\n(?:\n|[ \t]*@\w)")  # an empty line, or a tag such as `@param`


class Body(NamedTuple):
    """What one definition does itself."""

    calls: tuple[tuple[str, ...], ...] = ()  # each target's id, kind and note, in source order
    halves: tuple[tuple[int, Half], ...] = ()  # that may begin a step, each after so many calls
    classes: tuple[str, ...] = ()  # that it names, or names a member of
    env_vars: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    stdlib: tuple[str, ...] = ()
    raises: tuple[str, ...] = ()


def home_of(reading: Reading) -> str:
    """What the workflows are owed when the answer may have changed: a path, or a place's name."""
    name, aspect = reading
    return owed_name(side_key(Side(aspect), name)) if aspect in _SIDES else path_of(name)


class Readings:
    """Each answer is fetched once, so make a new one when the graph has changed."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._extracts = graph, Extracts(graph)
        self.answers: dict[Reading, Any] = {}
        self.made: set[Reading] = set()
        """The readings since the caller last cleared this."""
        self._worked: dict[tuple[object, Half], tuple[list[Any], set[Reading]]] = {}

    def answer(self, id: str, aspect: str) -> Any:
        self.made.add(reading := (id, aspect))
        if reading not in self.answers:
            self.answers[reading] = _ASPECTS[aspect](self, id)
        return self.answers[reading]

    def once(self, work: Callable[[Half, "Readings"], Iterable[T]], half: Half) -> Sequence[T]:
        """What `work` makes of a half. Each caller rests on the readings that it took."""
        if (work, half) not in self._worked:
            earlier, self.made = self.made, set()
            self._worked[work, half] = list(work(half, self)), self.made
            self.made = earlier
        found, made = self._worked[work, half]
        self.made |= made
        return found

    def kind(self, id: str) -> str:
        """The node's kind, `entity` for a data model, or nothing if there is no such node."""
        return str(self.answer(id, "kind"))

    def body(self, id: str) -> Body:
        body: Body = self.answer(id, "body")
        return body

    def halves(self, side: Side, name: str) -> Sequence[Half]:
        """What tests connect is no part of a workflow."""
        halves: Sequence[Half] = self.answer(name, side.value)
        return halves

    def bases(self, id: str) -> Sequence[str]:
        bases: Sequence[str] = self.answer(id, "bases")
        return bases

    def methods(self, id: str) -> Sequence[str]:
        """The names of a class's own methods."""
        own = self.answer(id, "methods") if SEPARATOR in id else ()
        return [method.rpartition(".")[2] for method in own]

    def lineage(self, id: str) -> set[str]:
        """A class, and all its bases in the project."""
        found, waiting = {id}, [id]
        while waiting:
            new = {base for base in self.bases(waiting.pop()) if SEPARATOR in base} - found
            found |= new
            waiting += new
        return found

    def overrides(self, id: str) -> Sequence[str]:
        """The product's methods that directly override one.

        Other files decide this. The loss of one shows in a reading of the override itself, and
        the stage looks for new ones in the files that it is owed.
        """
        found: Sequence[str] = self.answer(id, OVERRIDES)
        for method in found:
            self.answer(method, "overridden")
        return found

    def block(self, id: str, spans: Spans) -> Body:
        """What a module does within some lines. It is no reading: its entry's digest holds it."""

        def within(lines: Iterable[int]) -> tuple[int, ...]:
            return tuple(n for n in lines if any(a <= n <= b for a, b in spans))

        reaches = (it._replace(lines=within(it.lines)) for it in self._extracts.reaches_from(id))
        placed = sorted((it for it in reaches if it.lines), key=lambda it: it.lines[0])
        return _body(placed, (), [it for it in self._graph.halves.of(id) if within([it.line])])

    def _kind(self, id: str) -> str:
        node = self._graph.node(id)
        return "" if node is None else "entity" if "entity" in (node.details or ()) else node.kind

    def _body(self, id: str) -> Body:
        node = self._graph.node(id)
        raises = (node.details or {}).get("raises", ()) if node else ()
        return _body(self._extracts.reaches_from(id), raises, self._graph.halves.of(id))

    def _docstring(self, id: str) -> str:
        node = self._graph.node(id)
        return " ".join(_SUMMARY_END.split(node.docstring, maxsplit=1)[0].split()) if node else ""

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

    def _bases(self, id: str) -> tuple[str, ...]:
        return tuple(edge.target for edge in self._graph.edges_from(id, "inherits"))

    def _overridden(self, id: str) -> tuple[str, ...]:
        edges = self._graph.edges_from(id, "overrides") if self._is_product(id) else ()
        return tuple(edge.target for edge in edges)

    def _overrides(self, id: str) -> tuple[str, ...]:
        sources = (edge.source for edge in self._graph.edges_to(id, "overrides"))
        return tuple(sorted(filter(self._is_product, sources)))

    def _is_product(self, id: str) -> bool:
        return (node := self._graph.node(id)) is not None and "test" not in node.tags

    def _halves(self, name: str, side: Side) -> tuple[Half, ...]:
        halves = self._graph.halves.at(side, name, tests=False)
        return tuple(without_line(half) for half in halves if not is_indirect(half))

    def _uses(self, id: str) -> tuple[tuple[str, str], ...]:
        used = (it for it in self._extracts.reaches_from(id) if it.kind == "uses")
        return tuple((it.target, it.target_kind) for it in used if it.target_kind != "external")

    def _runs(self, id: str) -> bool:
        """Whether it is code, a component, or a variable that the project's code fills."""
        node = self._graph.node(id)
        if node is None or node.kind == "class":
            return node is not None and "component" in node.tags
        return node.kind != "variable" or any(
            it.kind in ("calls", "requests", "uses") and it.target_kind in _RUNNING
            for it in self._extracts.reaches_from(id)
        )

    def _handlers(self, id: str) -> tuple[str, ...]:
        return tuple(edge.target for edge in self._graph.edges_from(id, "handled_by"))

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
    "handlers": Readings._handlers,
    "guards": Readings._guards,
    "uses": Readings._uses,
    "runs": Readings._runs,
    "bases": Readings._bases,
    "overridden": Readings._overridden,
    OVERRIDES: Readings._overrides,
    **{side.value: partial(Readings._halves, side=side) for side in Side},
}


def _body(reaches: Sequence[Reach], raises: Sequence[str], halves: Sequence[Half]) -> Body:
    calls, classes, env_vars, libraries, stdlib = [], set(), set(), set(), set()
    call_lines = [0]  # the furthest so far, since an inner call on a later line comes first
    for kind, target, target_kind, package, origin, tags, lines in _queued_in_place(reaches):
        if kind == "reads_env":
            env_vars.add(target.partition(":")[2])
        elif origin == "stdlib":
            if kind == "calls" and package and not _is_prelude(package):
                stdlib.add(package)
        elif kind in ("calls", "requests"):
            calls.append((target, target_kind, "queued" if "queued" in tags else ""))
            call_lines.append(max(call_lines[-1], min(lines, default=0)))
        if kind not in _MENTIONS:
            continue
        if origin == "third_party" and package:
            libraries.add(package)
        elif target_kind == "class":
            classes.add(target)
        elif target_kind in ("method", "variable") and "." in target.partition(SEPARATOR)[2]:
            classes.add(target.rpartition(".")[0])
    sets = classes, env_vars, libraries, stdlib, set(raises)
    plain = (it for it in halves if not is_indirect(it))
    beginning = sorted((it for it in plain if isinstance(it, Call) or it.passed), key=_LINE)
    placed = tuple((bisect_right(call_lines, it.line) - 1, without_line(it)) for it in beginning)
    return Body(tuple(calls), placed, *(tuple(sorted(found)) for found in sets))


def _queued_in_place(reaches: Sequence[Reach]) -> Iterable[Reach]:
    """Frameworks add their edges last. This puts queued calls and RPCs among the others."""

    def line(reach: Reach) -> int:
        return min(reach.lines, default=0)

    def is_late(reach: Reach) -> bool:
        return "queued" in reach.tags or (reach.kind == "requests" and is_rpc(reach.target))

    late = sorted(filter(is_late, reaches), key=line)
    return merge((it for it in reaches if not is_late(it)), late, key=line)


def _is_prelude(package: str) -> bool:
    return any(package in it.preludes for it in all_conventions())
