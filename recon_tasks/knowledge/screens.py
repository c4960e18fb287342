"""What a step of a page's workflow runs. Internal.

A page renders its components and hands its handlers to the framework. It calls neither, so here
a use of something that can run is a step. Calls into libraries are not: a page has hundreds.
"""

from recon_tasks.knowledge.readings import Body, Readings
from recon_tasks.knowledge.steps import WorkflowStep


def on_page(step: WorkflowStep, called: Body, readings: Readings) -> Body:
    """`called` is what a call of the step's node runs: for a class, its constructor."""
    is_own = step.kind == "variable" or (step.kind == "class" and readings.answer(step.id, "runs"))
    body = readings.body(step.id) if is_own else called
    calls = {it[0]: it for it in (*called.calls, *body.calls) if it[1] != "external"}
    uses = readings.answer(step.id, "uses") if is_own or step.kind != "class" else ()
    for id, kind in uses:
        if id not in calls and readings.answer(id, "runs"):
            calls[id] = id, kind, "used"
    return body._replace(calls=tuple(calls.values()))
