"""Cycles and layers of a directed graph whose nodes are names. Internal.

Every result depends on the names and arrows alone, never on the order in which they are given.
"""

from collections import deque
from collections.abc import Collection, Iterator, Mapping

Arrows = Mapping[str, Collection[str]]
Weights = Mapping[tuple[str, str], int]

_SIFTING_ROUNDS = 10


def components(arrows: Arrows) -> Iterator[list[str]]:
    """The strongly connected components, each sorted, and each after all that it reaches."""
    position: dict[str, int] = {}  # on `open_nodes`; -1 once its component is given
    open_nodes: list[str] = []
    starts: list[int] = []  # where on `open_nodes` each unfinished component begins
    path = [("", iter(sorted(arrows)))]
    while path:
        for node in path[-1][1]:
            if node not in position:
                position[node] = len(open_nodes)
                starts.append(len(open_nodes))
                open_nodes.append(node)
                path.append((node, iter(sorted(arrows.get(node, ())))))
                break
            while position[node] >= 0 and position[node] < starts[-1]:
                starts.pop()
        else:
            node = path.pop()[0]
            if path and starts[-1] == position[node]:
                members = open_nodes[starts[-1] :]
                del open_nodes[starts.pop() :]
                position.update(dict.fromkeys(members, -1))
                yield sorted(members)


def shortest_path(arrows: Arrows, start: str, end: str, within: Collection[str]) -> list[str]:
    """From `start` to `end`, both included. There must be one."""
    before, queue = {start: start}, deque([start])
    while end not in before:
        node = queue.popleft()
        for target in sorted(arrows.get(node, ())):
            if target in within and target not in before:
                before[target] = node
                queue.append(target)
    path = [end]
    while path[-1] != start:
        path.append(before[path[-1]])
    return path[::-1]


def layers(weights: Weights) -> dict[str, int]:
    """Each node's layer, from 0. Arrows point down, but for a light set that breaks all cycles."""
    arrows: dict[str, list[str]] = {}
    for source, target in weights:
        arrows.setdefault(source, []).append(target)
    layer: dict[str, int] = {}
    for component in components(arrows):
        for node in _bottom_up(component, weights):
            below = (layer[target] for target in arrows.get(node, ()) if target in layer)
            layer[node] = max(below, default=-1) + 1
    return layer


def _bottom_up(nodes: list[str], weights: Weights) -> list[str]:
    """An order in which little weight points forward. The least is NP-hard to find, so each node
    in turn moves to its best place, until none can do better."""

    def lead(node: str, other: str) -> int:
        return weights.get((node, other), 0) - weights.get((other, node), 0)

    order = sorted(nodes, key=lambda node: sum(_sign(lead(node, other)) for other in nodes))
    for _ in range(_SIFTING_ROUNDS):
        before = list(order)
        for node in nodes:
            place = order.index(node)
            del order[place]
            gains = [0]
            for other in order:
                gains.append(gains[-1] + lead(node, other))
            order.insert(place if gains[place] == max(gains) else gains.index(max(gains)), node)
        if order == before:
            break
    return order


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def without_shortcuts(arrows: Arrows) -> list[tuple[str, str]]:
    """The arrows of an acyclic graph that no longer path implies, sorted."""
    reached: dict[str, set[str]] = {}
    kept: list[tuple[str, str]] = []
    for (node,) in components(arrows):
        targets = set(arrows.get(node, ()))
        further = {far for target in targets for far in reached[target]}
        kept += ((node, target) for target in targets - further)
        reached[node] = targets | further
    return sorted(kept)
