"""TanStack Query: `mutation.mutate()` is a call of the mutation's own function. Internal."""

from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.values import (
    Both,
    Context,
    External,
    Result,
    Shape,
    Value,
)
from recon_tasks.languages.typescript.terms import Call, Member, New

PACKAGES = tuple(f"@tanstack/{name}-query" for name in ("react", "vue", "solid", "svelte"))

_FUNCTION = "mutationFn"

CUES = Cues(actions=frozenset((_FUNCTION,)))


def instance(type_: External, arguments: tuple[Value, ...]) -> Value:
    """The library's own types stay values from outside the project."""
    return None


def result(evaluator: Evaluation, callee: External, call: Call | New, at: Context) -> Value:
    outside = Result(callee, call.arguments, at, call.label, isinstance(call, New))
    options = call.arguments[0] if call.arguments else None
    if callee.names != ("useMutation",) or options is None:
        return outside
    function = Member(options, _FUNCTION)
    return Both((Shape((("mutate", function), ("mutateAsync", function)), at), outside))
