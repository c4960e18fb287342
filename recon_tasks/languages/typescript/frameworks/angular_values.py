"""Angular: the values that pass through its injector, its signals and its test bed. Internal."""

from recon_tasks.languages.typescript.linking.calls import returned
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.values import (
    Both,
    Builtin,
    Context,
    Defined,
    External,
    Function,
    Result,
    Shape,
    Value,
)
from recon_tasks.languages.typescript.terms import Call, Name, New, Signature, Term, Typed

_INJECTORS = (("inject",), ("TestBed", "inject"))
_SIGNALS = ("signal", "computed", "linkedSignal", "input", "model", "viewChild", "contentChild")


def instance(type_: External, arguments: tuple[Value, ...]) -> Value:
    """Angular's own types stay values from outside the project."""
    return None


def result(evaluator: Evaluation, callee: External, call: Call | New, at: Context) -> Value:
    """What a function of `@angular/core` gives."""
    outside = Result(callee, call.arguments, at, call.label, isinstance(call, New))
    first = call.arguments[0] if call.arguments else None
    written = call.types[0] if call.types else None
    if callee.names in _INJECTORS:
        return evaluator.value(written, at) or _provided(evaluator, evaluator.value(first, at))
    if callee.names == ("InjectionToken",):
        return Builtin("InjectionToken", (evaluator.value(written, at),))
    if callee.names == ("forwardRef",):
        return returned(evaluator, evaluator.value(first, at))
    if callee.names == ("TestBed", "createComponent") and first:
        return Both((Shape((("componentInstance", Typed(first)),), at), outside))
    if callee.names and callee.names[0] in _SIGNALS and callee.names[1:] in ((), ("required",)):
        held = written or _held(callee.names[0], first)
        if held:
            return Both((Function(Signature((), (), 0, False, held), at), outside))
    return outside


def _provided(evaluator: Evaluation, token: Value) -> Value:
    """The type that a token stands for: that of an `InjectionToken`, or the class itself."""
    if isinstance(token, Builtin) and token.name == "InjectionToken":
        return token.arguments[0]
    return evaluator.instance(token, ()) if isinstance(token, Defined | External) else None


def _held(maker: str, first: Term) -> Term:
    """What a signal without a type argument holds. One that starts as a string may become any."""
    if maker == "computed":
        return first and Call(first)
    if maker.endswith("Child"):
        return Typed(first) if isinstance(first, Name) else None
    return first if isinstance(first, New) else None
