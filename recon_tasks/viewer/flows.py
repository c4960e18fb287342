"""How each workflow goes on past its limits. Internal.

A stored workflow ends after a few steps, and at a request. So that the page can follow it to its
end, this gives the next steps of all that a workflow may come to, each node's only once.
"""

from collections.abc import Sequence

from recon_tasks.knowledge.conventions import conventions_of
from recon_tasks.knowledge.readings import Readings
from recon_tasks.knowledge.workflows import Workflow, next_steps
from recon_tasks.model import PAGE
from recon_tasks.store.graph.view import Graph
from recon_tasks.viewer.blocks import Block
from recon_tasks.viewer.numbering import Numbers


def flows(graph: Graph, workflows: Sequence[Workflow], numbers: Numbers) -> Block:
    """By node: its next steps `elsewhere` or `onPage`, with their notes, and its `tables`."""
    readings, tables = Readings(graph), _tables(graph)
    block: Block = {"elsewhere": {}, "onPage": {}, "tables": {}}
    for name, is_page in (("elsewhere", False), ("onPage", True)):
        own = (it for it in workflows if (it.kind == PAGE) == is_page)
        waiting = list({step.id: step for it in own for step in it.steps}.values())
        seen = {step.id for step in waiting}
        for step in waiting:
            if step.id not in numbers or step.kind == "external":
                continue
            steps, classes = next_steps(step, readings, is_page=is_page)
            if row := [it for it in steps if it.id in numbers]:
                block[name][numbers[step.id]] = [(numbers[it.id], it.note) for it in row]
            if used := [numbers[id] for id in (step.id, *classes) if id in tables]:
                block["tables"][numbers[step.id]] = sorted(set(used))
            waiting += (it for it in row if it.id not in seen)
            seen.update(it.id for it in row)
    return block


def _tables(graph: Graph) -> set[str]:
    """An ORM's class whose table has no known name counts too, unless it is a base."""
    found = set()
    for node in graph.entities():
        entity = (node.details or {})["entity"]
        is_mapped = entity["framework"] in conventions_of(node.id).mappers
        if entity["table"] or (is_mapped and not graph.edges_to(node.id, "inherits")):
            found.add(node.id)
    return found
