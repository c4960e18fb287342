"""One step of the walk from a change. Internal."""

from typing import NamedTuple

from recon_tasks.model import Node

_UNSURE = ("dispatch", "possible", "hook", "mirrors", "relation", "unlinked", "names", "template")


class Step(NamedTuple):
    """How the walk came to a node."""

    node: Node
    distance: int  # 0 for what changed
    previous: "Step | None" = None
    via: str = "changed"  # an edge's kind, or `dispatch`, `member` or `possible`
    lines: tuple[int, ...] = ()  # of that edge, in the node's file
    certain: bool = True  # whether every step so far is proven

    def to(self, node: Node, via: str, lines: tuple[int, ...] = ()) -> "Step":
        certain = self.certain and via not in _UNSURE
        return Step(
            node, self.distance + 1, self, "member" if via == "hook" else via, lines, certain
        )

    def chain(self) -> tuple[str, ...]:
        """The ids from what changed to this node."""
        ids, step = [self.node.id], self.previous
        while step:
            ids.append(step.node.id)
            step = step.previous
        return tuple(reversed(ids))
