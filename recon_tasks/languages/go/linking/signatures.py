"""Methods as text, which is equal just where Go takes two of them for the same. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.go.terms import (
    Basic,
    Channel,
    Func,
    Library,
    Map,
    Named,
    Pointer,
    Slice,
    Structure,
    Term,
    TypeParameter,
)

UNREAD = "?"
"""In a signature, a type that can't be known. Such a signature equals no other."""

MAX_DEPTH = 8

_SAME = {"byte": "uint8", "rune": "int32", "any": "interface{}"}


def signature(name: str, type_: Term, folder: str) -> str:
    """A name in lower case belongs to its package."""
    return f"{name}{spelled(type_)}{'' if name[:1].isupper() else f' in {folder}/'}"


def spelled(type_: Term, depth: int = 0) -> str:
    depth += 1
    match type_ if depth <= MAX_DEPTH else None:
        case Basic(name):
            return _SAME.get(name, name)
        case Pointer(to):
            return f"*{spelled(to, depth)}"
        case Named(place, _, name, arguments) | Library(place, name, arguments):
            return f"{place}.{name}[{_each(arguments, depth)}]" if arguments else f"{place}.{name}"
        case Func(parameters, results, is_variadic):
            return f"({_each(parameters, depth)}{'...' * is_variadic})({_each(results, depth)})"
        case Slice(element, length):
            return f"[{length}]{spelled(element, depth)}"
        case Map(key, element):
            return f"map[{spelled(key, depth)}]{spelled(element, depth)}"
        case Channel(element, direction):
            return f"{direction} {spelled(element, depth)}"
        case Structure(is_interface, names, types, embedded):
            parts = " ".join((*names, _each((*types, *embedded), depth)))
            return f"{'interface' if is_interface else 'struct'}{{{parts}}}"
        case TypeParameter(position):
            return f"${position}"
    return UNREAD


def _each(types: Sequence[Term], depth: int) -> str:
    return ",".join([spelled(it, depth) for it in types])
