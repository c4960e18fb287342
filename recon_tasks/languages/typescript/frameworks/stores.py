"""Pinia and Zustand: from a store's hook to its actions. Internal."""

from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.values import (
    Both,
    Context,
    External,
    Function,
    Result,
    Shape,
    Value,
)
from recon_tasks.languages.typescript.terms import (
    Call,
    Declared,
    Entries,
    Imported,
    Lambda,
    New,
    Signature,
    Term,
    Typed,
)

PACKAGES = ("pinia", "zustand")

_ZUSTAND = ("create", "createStore", "createWithEqualityFn", "default")
_SELECTED = "<selected>"  # the key of the type parameter that a selector's result binds

CUES = Cues(
    stores=frozenset(
        (
            Imported("pinia", "defineStore"),
            *(
                Imported(f"zustand{module}", name)
                for module in ("", "/vanilla", "/traditional")
                for name in _ZUSTAND
            ),
        )
    )
)


def instance(type_: External, arguments: tuple[Value, ...]) -> Value:
    return None


def result(evaluator: Evaluation, callee: External, call: Call | New, at: Context) -> Value:
    name = callee.names[-1] if callee.names else "default"
    last = call.arguments[-1] if call.arguments else None
    if callee.package == "pinia" and name == "defineStore":
        actions = dict(last.entries).get("actions") if isinstance(last, Entries) else _state(last)
        return Function(_giving(actions), at) if actions else None
    if callee.package == "zustand" and name in _ZUSTAND:
        if not call.arguments:  # `create<State>()` is `create`
            return callee
        if state := _state(last) or next(iter(call.types), None):
            return _hook(state, at)
    return Result(callee, call.arguments, at, call.label, isinstance(call, New))


def _state(creator: Term) -> Term:
    return creator.signature.returns if isinstance(creator, Lambda) else None


def _hook(state: Term, at: Context) -> Value:
    """`() => State`, `<T>(select: (state: State) => T) => T`, and `getState`."""
    selected = Typed(Declared(_SELECTED))
    selector = Lambda(Signature((), (state,), 1, False, selected))
    selecting = Signature((_SELECTED,), (selector, None), 1, False, Declared(_SELECTED))
    api = Shape((("getState", Lambda(_giving(state))),), at)
    return Both((Function(_giving(state), at), Function(selecting, at), api))


def _giving(term: Term) -> Signature:
    return Signature((), (), 0, False, term)
