"""React: its components, and the values that pass through hooks and props. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.linking.calls import returned
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.values import (
    Builtin,
    Callback,
    Context,
    Defined,
    External,
    Instance,
    Row,
    Value,
)
from recon_tasks.languages.typescript.terms import Call, Imported, New

_PACKAGES = ("react", "preact/compat", "preact/hooks")
_WRAPPERS = ("memo", "forwardRef", "useCallback")

CUES = Cues(
    wrappers=frozenset(Imported(package, name) for package in _PACKAGES for name in _WRAPPERS),
    loaders=frozenset(Imported(package, "lazy") for package in _PACKAGES),
)


def link(file: File, found: Findings) -> None:
    """Tag the components."""
    symbols = file.body.symbols
    for symbol in symbols:
        if not symbol.has_jsx:
            continue
        name, owner = symbol.short_name, symbols[symbol.parent]
        if symbol.kind == "function" and ("A" <= name[:1] <= "Z" or name == "default"):
            symbol.tags.append("component")
        elif (
            owner.kind == "class"
            and symbol.key == f"{owner.key}#render"
            and file.evaluator.declared.typing(Defined(file.at, owner.key)).extends
        ):
            owner.tags.append("component")


def instance(type_: External, arguments: tuple[Value, ...]) -> Value:
    """A value of one of React's generic types."""
    if type_.specifier == "react" and type_.names and arguments:
        if type_.names[-1] in ("FC", "FunctionComponent"):
            return Callback(arguments[:1])
        if type_.names[-1] == "PropsWithChildren":
            return arguments[0]
    return None


def result(evaluator: Evaluation, callee: External, call: Call | New, at: Context) -> Value:
    """What a hook gives, from its type arguments, its first argument and what that returns."""
    first = evaluator.value(call.arguments[0], at) if call.arguments else None
    types, made = evaluator.values(call.types, at), returned(evaluator, first)
    name = callee.names[-1] if callee.names else ""
    if name == "useMemo":
        return types[0] if types else made
    if name in ("useContext", "use"):
        return (
            first.arguments[0] if isinstance(first, Builtin) and first.name == "Context" else None
        )
    # Of a first value only the class lasts: state that starts as one string may become any.
    held = (
        types[0] if types else next((it for it in (first, made) if isinstance(it, Instance)), None)
    )
    if name == "useState":
        return Row((held, None))
    if name in ("useRef", "createRef"):
        return Builtin("Record", (None, held))  # its only member is `current`
    return Builtin("Context", (held,)) if name == "createContext" else None
