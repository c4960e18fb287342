"""Vue: the values that pass through its reactivity and its props. Internal."""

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
from recon_tasks.languages.typescript.terms import Call, Imported, Lambda, New

PACKAGES = ("vue", "@vue/composition-api", "@nuxtjs/composition-api")

CUES = Cues(loaders=frozenset((Imported("vue", "defineAsyncComponent"),)))

_SAME = ("reactive", "shallowReactive", "readonly", "markRaw", "toRefs", "withDefaults")
_REFS = ("ref", "shallowRef", "computed", "defineModel")


def instance(type_: External, arguments: tuple[Value, ...]) -> Value:
    """Vue's own types stay values from outside the project."""
    return None


def result(evaluator: Evaluation, callee: External, call: Call | New, at: Context) -> Value:
    name = callee.names[-1] if callee.names else ""
    first = call.arguments[0] if call.arguments else None
    written = call.types[0] if call.types else None
    if name in _SAME or name in ("defineProps", "inject"):
        return evaluator.value(written or (first if name in _SAME else None), at)
    if name in _REFS:
        # Of a first value only the class lasts: what starts as one string may become any.
        held = written or (first if isinstance(first, New) else None)
        if name == "computed" and isinstance(first, Lambda):
            held = held or first.signature.returns
        if held:  # a script reads `it.value.name`, and a template `it.name`
            return Both((Shape((("value", held),), at), evaluator.value(held, at)))
    return Result(callee, call.arguments, at, call.label, isinstance(call, New))
