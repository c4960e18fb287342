"""React: the values that pass through hooks and props. Internal.

Wrappers such as `memo` decide what is a node, so extraction handles them.
"""

from recon_tasks.languages.typescript.linking.values import (
    Builtin,
    Callback,
    External,
    Instance,
    Row,
    Value,
)

_HOLDERS = {"useRef": "Ref", "createRef": "Ref", "createContext": "Context"}


def instance(type_: External, arguments: tuple[Value, ...]) -> Value:
    """A value of one of React's generic types."""
    if type_.specifier == "react" and type_.names and arguments:
        if type_.names[-1] in ("FC", "FunctionComponent"):
            return Callback(arguments[:1])
        if type_.names[-1] == "PropsWithChildren":
            return arguments[0]
    return None


def result(hook: External, types: tuple[Value, ...], first: Value, made: Value) -> Value:
    """What a hook gives, from its type arguments, its first argument and what that returns."""
    name = hook.names[-1] if hook.names else ""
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
    return Builtin(_HOLDERS[name], (held,)) if name in _HOLDERS else None
