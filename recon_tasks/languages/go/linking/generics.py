"""Type arguments: put in, and inferred from a call's arguments. Internal."""

from collections.abc import Callable, Sequence

from recon_tasks.languages.go.terms import (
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

MAX_DEPTH = 8
MAX_PARTS = 200

Underlying = Callable[[Term], Term]


def rebuilt(type_: Term, change: Callable[[Term], Term]) -> Term:
    """A type literal with each of its parts changed."""
    match type_:
        case Pointer(to):
            return Pointer(change(to))
        case Slice(element, length):
            return Slice(change(element), length)
        case Map(key, element):
            return Map(change(key), change(element))
        case Channel(element, direction):
            return Channel(change(element), direction)
        case Func(parameters, results, is_variadic):
            return Func(tuple(map(change, parameters)), tuple(map(change, results)), is_variadic)
        case Structure(is_interface, names, types, embedded):
            parts = tuple(map(change, types)), tuple(map(change, embedded))
            return Structure(is_interface, names, *parts)
        case Named(folder, package, name, arguments) if arguments:
            return Named(folder, package, name, tuple(map(change, arguments)))
        case Library(path, name, arguments) if arguments:
            return Library(path, name, tuple(map(change, arguments)))
    return type_


def bounded(type_: Term) -> Term:
    """None for a type of very many parts. Each `y := pair(x, x)` of a chain would double them."""
    parts = [type_]
    for it in parts:
        parts += (*it.types, *it.embedded) if type(it) is Structure else _parts(it)
        if len(parts) > MAX_PARTS:
            return None
    return type_


def substituted(type_: Term, arguments: Sequence[Term]) -> Term:
    if not arguments:
        return type_
    if type(type_) is TypeParameter:
        return bounded(arguments[type_.position]) if type_.position < len(arguments) else None
    return rebuilt(type_, lambda part: substituted(part, arguments))


def inferred(function: Func, arguments: Sequence[Term], underlying: Underlying) -> list[Term]:
    """The type arguments of a call, from the types of its arguments. None for each unknown."""
    found = [*function.given, *[None] * (len(function.bounds) - len(function.given))]
    parameters = list(function.parameters)
    if function.is_variadic and parameters and type(last := parameters[-1]) is Slice:
        is_spread = len(arguments) == len(parameters) and type(underlying(arguments[-1])) is Slice
        parameters[-1:] = [last] if is_spread else [last.element] * len(arguments)
    for parameter, argument in zip(parameters, arguments, strict=False):
        _unify(parameter, argument, found, underlying)
    for position, bound in enumerate(function.bounds):
        _unify(bound, found[position], found, underlying)
    return found


def _unify(
    wanted: Term, actual: Term, found: list[Term], underlying: Underlying, depth: int = 0
) -> None:
    if actual is None or depth > MAX_DEPTH:
        return
    if type(wanted) is TypeParameter and wanted.position < len(found):
        found[wanted.position] = found[wanted.position] or actual
    if not _parts(wanted):
        return
    if _origin(wanted) != _origin(actual):
        wanted, actual = underlying(wanted), underlying(actual)
    if type(wanted) is type(actual) and _origin(wanted) == _origin(actual):
        # From the end, since only the results of a declared function are known.
        for pair in zip(_parts(wanted)[::-1], _parts(actual)[::-1], strict=False):
            _unify(*pair, found, underlying, depth + 1)


def _origin(type_: Term) -> tuple[str, str] | None:
    match type_:
        case Named(place, _, name) | Library(place, name):
            return place, name
    return None


def _parts(type_: Term) -> tuple[Term, ...]:
    match type_:
        case Pointer(part) | Slice(part) | Channel(part):
            return (part,)
        case Map(key, element):
            return key, element
        case Func(parameters, results):
            return parameters + results
        case Named() | Library():
            return type_.arguments
    return ()
