"""Find where the graph breaks the rules. Internal."""

from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.knowledge import ordering
from recon_tasks.model import Node
from recon_tasks.query.rules.reading import Rule
from recon_tasks.query.rules.ties import Tie, Ties, chosen
from recon_tasks.store.graph.view import Graph

_TRACED_CYCLES = 100  # for each rule; every import on a ring of n files has a chain of n


class Known(NamedTuple):
    """A breach without its line, which would move with every edit above it."""

    rule: str
    file: str
    target: str


class Breach(NamedTuple):
    rule: str
    file: str
    line: int
    target: str  # what `file` depends on directly, or an endpoint's method and path
    reason: str
    chain: tuple[Tie, ...]

    def known(self) -> Known:
        return Known(self.rule, self.file, self.target)


class RulesReport(NamedTuple):
    """The rules that were checked, and their breaches."""

    rules: tuple[str, ...]
    breaches: tuple[Breach, ...]
    """Those that are not on the list of known breaches."""
    known: tuple[Breach, ...]
    outdated: tuple[Known, ...]
    """The entries of that list that no longer apply."""


def check_rules(graph: Graph, rules: Sequence[Rule], known: Set[Known]) -> RulesReport:
    paths = graph.paths_below("")
    found: dict[Known, Breach] = {}
    for rule in rules:
        for breach in sorted(_Check(graph, paths, rule, known).breaches()):
            found.setdefault(breach.known(), breach)
    return RulesReport(
        tuple(rule.name for rule in rules),
        tuple(breach for key, breach in found.items() if key not in known),
        tuple(breach for key, breach in found.items() if key in known),
        tuple(sorted(known - found.keys())),
    )


def new_breaches(
    old: Graph, new: Graph, rules: Sequence[Rule], known: Set[Known]
) -> tuple[Breach, ...]:
    before = set(known)
    for rule in rules:
        with suppress(UsageError):  # what the rule names may be new
            before.update(it.known() for it in check_rules(old, [rule], known).breaches)
    return check_rules(new, rules, before).breaches


class _Check:
    def __init__(self, graph: Graph, paths: list[str], rule: Rule, known: Set[Known]) -> None:
        self._graph, self._paths, self._rule, self._known = graph, set(paths), rule, known
        self._sources = chosen(rule, rule.sources, paths) if rule.sources else self._paths
        self._ties = Ties(graph, paths, rule)

    def breaches(self) -> Iterator[Breach]:
        rule = self._rule
        if rule.forbid:
            forbidden = chosen(rule, rule.forbid, self._paths)
            if not (sources := self._sources - forbidden):
                raise rule.error("forbids all of `from`, so it can't fail; narrow `forbid`")
            yield from self._reaching(sources, forbidden, self._paths - sources, "is forbidden")
        if rule.forbid_libraries:
            modules = {it.id for it in self._graph.outside() if self._is_forbidden_library(it)}
            others = self._paths - self._sources
            yield from self._reaching(self._sources, modules, others, "is a forbidden library")
        if rule.layers:
            yield from self._upward()
        if rule.no_cycles:
            yield from self._cycles()
        if rule.guard:
            yield from self._unguarded()

    def _is_forbidden_library(self, node: Node) -> bool:
        return node.kind == "external" and any(
            node.qualname == name or node.qualname.startswith((f"{name}.", f"{name}/"))
            for name in self._rule.forbid_libraries
        )

    def _reaching(
        self, sources: Set[str], goals: Set[str], through: Collection[str], fault: str
    ) -> Iterator[Breach]:
        onward = self._ties.toward(goals, through) if self._rule.indirect else {}
        for tie in (tie for path in sources for tie in self._ties.leaving[path].values()):
            if tie.target in goals or tie.target in onward:
                chain = [tie]
                while chain[-1].target not in goals:
                    chain.append(onward[chain[-1].target])
                yield self._breach(chain, f"{shown(chain[-1].target)} {fault}")

    def _breach(self, chain: list[Tie], reason: str) -> Breach:
        file, line, _, target = chain[0]
        return Breach(self._rule.name, file, line, target, reason, tuple(chain))

    def _upward(self) -> Iterator[Breach]:
        """A file that several layers match belongs to the first."""
        rule, layers, outside = self._rule, [], set(self._paths)
        for patterns in ((it,) if isinstance(it, str) else it for it in rule.layers):
            if not (layer := chosen(rule, patterns, self._paths) & outside):
                raise rule.error(f"has the layer {list(patterns)} within earlier ones; narrow them")
            layers.append(layer)
            outside -= layer
        above: set[str] = set()
        for layer in layers:
            yield from self._reaching(layer & self._sources, above, outside, "is in a higher layer")
            above |= layer

    def _cycles(self) -> Iterator[Breach]:
        """Each tie on a cycle is a breach, so that a new one inside a known tangle is new."""
        leaving, traced = self._ties.leaving, 0
        arrows = {path: leaving[path].keys() & self._sources for path in self._sources}
        for members in map(set, ordering.components(arrows)):
            for source, target in sorted((a, b) for a in members for b in arrows[a] & members):
                way = [source, target]
                if traced < _TRACED_CYCLES and (self._rule.name, source, target) not in self._known:
                    way[1:] = ordering.shortest_path(arrows, target, source, members)
                    traced += 1
                chain = [leaving[a][b] for a, b in pairwise(way)]
                yield self._breach(chain, f"{target} leads back to {source}")

    def _unguarded(self) -> Iterator[Breach]:
        rule = self._rule
        served = [
            (node, node.details or {})
            for node in self._graph.endpoints()
            if node.file in self._sources and "test" not in node.tags
        ]
        for prefix in rule.endpoints:
            if not any(_is_under(details["path"], prefix) for _, details in served):
                raise rule.error(f"has `{prefix}`, which matches no endpoint; mend or remove it")
        for node, details in served:
            matching = [it for it in rule.endpoints if _is_under(details["path"], it)]
            is_guarded = any(_names(it, rule.guard) for it in details.get("guards", ()))
            if matching and not matching[-1].startswith("!") and not is_guarded:
                reason = f"{node.name} lacks the guard {rule.guard}"
                yield Breach(rule.name, node.file or "", node.line or 1, node.name, reason, ())


def _is_under(path: str, prefix: str) -> bool:
    return f"{path}/".startswith(prefix.removeprefix("!").rstrip("/") + "/")


def _names(guard: str, name: str) -> bool:
    return guard == name or guard.endswith((f":{name}", f".{name}"))


def shown(target: str) -> str:
    return target.split(":", 2)[2] if target.startswith("external:") else target
