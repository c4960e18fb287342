"""What the viewer marks under `--since`. Internal."""

from collections.abc import Sequence
from typing import NamedTuple

from recon_tasks.model import Node
from recon_tasks.query.trace.edits import Origins
from recon_tasks.query.trace.fields import Fields
from recon_tasks.query.trace.pages import pages_among
from recon_tasks.query.trace.reach import spread
from recon_tasks.query.trace.selection import tests_among
from recon_tasks.query.trace.steps import Step
from recon_tasks.store.graph.view import Graph


class Changes(NamedTuple):
    since: str  # the revision, as the user named it
    added: Sequence[Node]
    changed: Sequence[Node]
    removed: Sequence[Node]
    unmapped: Sequence[str]  # changed files that hold no nodes
    steps: Sequence[Step]  # those of `recon impact --since`, nearest first
    beyond: Sequence[Step]  # to the tests and pages that those lead to


def changes(since: str, old: Graph, new: Graph, root: str, edited: Origins) -> Changes:
    steps = list(spread(new, edited.steps, fields=Fields(new, root)).values())
    touched = [step.node for step in steps if not step.distance]
    return Changes(
        since,
        [node for node in touched if not old.node(node.id)],
        [node for node in touched if old.node(node.id)],
        edited.deleted,
        edited.unmapped,
        steps,
        [*tests_among(new, steps).values(), *pages_among(new, steps)],
    )
