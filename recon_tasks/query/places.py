"""A node in brief, as answers list it. Internal."""

from typing import NamedTuple

from recon_tasks.model import Node


class Place(NamedTuple):
    """What a node is, and where. The records of every answer start with these fields."""

    id: str
    kind: str
    name: str
    qualname: str
    file: str | None
    line: int | None
    end_line: int | None


def place(node: Node) -> Place:
    return Place(*node[:7])
