"""The chains of calls that join the results of `context`. Internal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from recon_tasks.model import Node
from recon_tasks.query.trace.hops import CALLING, Hop, hops_back, hops_on, landings
from recon_tasks.store.graph.view import Graph

_MOST_STEPS, _MOST_NODES = 3, 150  # of one walk
_MOST_CHAINS = 3

Chain = tuple[Node, ...]


def joining(graph: Graph, results: Sequence[Node]) -> list[Chain]:
    """Chains through the results, those of the first results first. Callers come before callees.

    Each starts at an endpoint, if one leads to it in a few steps.
    """
    ids = {node.id for node in results}

    def onward(node: Node) -> Iterable[Hop]:
        return (*hops_on(graph, node, CALLING), *landings(graph, node, overrides=True))

    links = {
        node.id: [it for it in _walk(graph, node, onward) if it[-1].id in ids] for node in results
    }
    whole = [_longest((node,), links) for node in results]
    chains: list[Chain] = []
    for node in results:
        if len(chains) < _MOST_CHAINS and not any(node in chain for chain in chains):
            chain = max((it for it in whole if node in it), key=len)
            if len(chain) > 1 or node is results[0]:
                chains.append((*_way_in(graph, chain), *chain))
    return [chain for chain in chains if len(chain) > 1]


def _longest(chain: Chain, links: dict[str, list[Chain]]) -> Chain:
    """Go on to the nearest result each time, for as long as there is a new one."""
    while link := next((it for it in links[chain[-1].id] if _are_apart(it[1:], chain)), None):
        chain += link[1:]
    return chain


def _are_apart(one: Chain, other: Chain) -> bool:
    return {node.id for node in one}.isdisjoint(node.id for node in other)


def _way_in(graph: Graph, chain: Chain) -> Chain:
    if chain[0].kind != "endpoint":
        for way in _walk(graph, chain[0], lambda node: hops_back(graph, node, CALLING)):
            if way[-1].kind == "endpoint" and _are_apart(way[1:], chain):
                return way[:0:-1]
    return ()


def _walk(graph: Graph, start: Node, hops: Callable[[Node], Iterable[Hop]]) -> Iterator[Chain]:
    """The shortest chain to each node of the product that is near `start`, nearest first."""
    chains: list[Chain] = [(start,)]
    seen = {start.id}
    for chain in islice(chains, _MOST_NODES):
        for hop in hops(chain[-1]) if len(chain) <= _MOST_STEPS else ():
            node = None if hop.id in seen else graph.node(hop.id)
            seen.add(hop.id)
            if node and node.file and "test" not in node.tags:
                chains.append((*chain, node))
                yield chains[-1]
