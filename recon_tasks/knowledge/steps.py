"""The steps of a workflow, and their sequence diagram in Mermaid. Internal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recon_tasks.knowledge.markup import label
from recon_tasks.model import SEPARATOR


class WorkflowStep(NamedTuple):
    """One call. Its caller is the nearest step before it with a lower depth."""

    depth: int  # 0 for what the entry runs
    id: str
    kind: str  # the node's
    note: str = ""
    """How it is reached: guard, hook, override, or a channel's name such as queued or signal.
    For a plain call: repeat (its calls are listed elsewhere) or cut (some are not)."""


def sequence_diagram(title: str, steps: Sequence[WorkflowStep]) -> Iterator[str]:
    """Each file and each third-party package is a participant."""
    places = list(dict.fromkeys(_split(step)[0] for step in steps))
    participant = {place: f"p{number}" for number, place in enumerate(places, 1)}
    yield "sequenceDiagram"
    yield f"  actor p0 as {label(title)}"
    for place in places:
        yield f"  participant {participant[place]} as {label(place)}"
    callers = ["p0"]  # at each depth so far

    def finish(depth: int) -> Iterator[str]:
        while len(callers) > depth + 1:
            yield f"  deactivate {callers.pop()}"

    for step, after in zip(steps, (*steps[1:], None), strict=False):
        yield from finish(step.depth)
        place, name = _split(step)
        has_calls = after is not None and after.depth > step.depth
        text = f"{name} ({step.note})" if step.note else name
        yield f"  {callers[-1]}->>{'+' * has_calls}{participant[place]}: {label(text)}"
        if has_calls:
            callers.append(participant[place])
    yield from finish(0)


def _split(step: WorkflowStep) -> tuple[str, str]:
    """Where a step's target lies, and its name there."""
    if step.kind == "external":
        package, _, name = step.id.split(":", 2)[2].partition(".")
        return package, name or package
    path, _, name = step.id.partition(SEPARATOR)
    return path, name or "__main__"
