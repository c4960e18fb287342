"""Finds what a call gives, and what it expects of a callback. Internal.

Overloads are told apart by the number of arguments only, so those that remain must agree.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import astuple, replace

from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.facts import CALLED
from recon_tasks.languages.typescript.linking import library, members, values
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.values import Context, Defined, Value
from recon_tasks.languages.typescript.terms import Call, New, Term

MAX_OVERLOADS = 32
"""Where more fit a call, its arguments are only counted, so that all such calls share the work."""

_Way = tuple[terms.Signature, Context]
_MAX_STEPS = 20
_MAY_HAVE_WAYS = (Defined, values.Function, values.Instance, values.Either, values.Both)
_OF_THE_RUNTIME = (values.Builtin, values.Row, values.Text)
_OUTSIDE = (values.External, values.Result, values.Property, values.Global)


def result(evaluator: Evaluation, call: Call | New, at: Context) -> Value:
    type_terms, arguments, is_new = call.types, call.arguments, type(call) is New
    callee = callable_in(evaluator, evaluator.name(call.callee, at))
    if callee is None:
        return None
    if type(callee) is Defined:
        return (
            _constructed(evaluator, callee, call, at)
            if is_new
            else _applied(evaluator, callee, call, at, None)
        )
    first = arguments[0] if arguments else None
    if type(callee) is values.External and callee.package in evaluator.extensions:
        return evaluator.extensions[callee.package].result(evaluator, callee, call, at)
    if type(callee) is values.Property and type(callee.owner) in _OF_THE_RUNTIME:
        given = evaluator.value(first, at) if callee.name in ("map", "then") else None
        return library.method_result(callee, given and returned(evaluator, given))
    if type(callee) is values.Global and not is_new:
        if len(arguments) != 1 or callee.name not in library.FUNCTIONS:
            return None
        return library.function_result(callee.name, evaluator.value(first, at))
    if type(callee) is values.Global and callee.name not in ("URL", "Request"):
        if not type_terms and arguments and callee.name == "Set":
            return values.Builtin("Set", (library.each(evaluator.value(first, at)),))
        return library.builtin(callee.name, evaluator.values(type_terms, at))
    if type(callee) in _OUTSIDE:
        return values.Result(callee, arguments, at, call.label, is_new)
    return _applied(evaluator, callee, call, at, None)


def _constructed(evaluator: Evaluation, type_: Defined, call: Call | New, at: Context) -> Value:
    parameters = evaluator.declared.typing(type_).type_parameters
    given = evaluator.values(call.types, at)
    if parameters and not given and call.arguments:
        ways = _fitting(evaluator, type_, len(call.arguments))
        if len(ways) == 1 and ways[0][1].path == type_.at.path:
            given = tuple(map(dict(_inside(evaluator, ways[0], call, at).bound).get, parameters))
    inside = type_.at.binding(zip(parameters, given, strict=False))
    return values.Instance(Defined(inside, type_.key))


def returned(evaluator: Evaluation, callee: Value, *, is_new: bool = False) -> Value:
    """What a function gives, whatever its arguments."""
    callee = callable_in(evaluator, callee)
    if is_new:
        return values.Instance(callee) if isinstance(callee, Defined) else None
    return _of_any_call(evaluator, callee, None)


def expected(evaluator: Evaluation, call: Call | New, position: int, at: Context) -> Value:
    """The type that a call expects of one argument."""
    callee = callable_in(evaluator, evaluator.name(call.callee, at))
    if type(callee) is values.Property:
        return library.callback(callee) if position == 0 else None
    return _applied(evaluator, callee, call, at, position)


def parameter(evaluator: Evaluation, function: Value, position: int) -> Value:
    """The type that a function of this type gets for one parameter."""
    if isinstance(function, values.Callback):
        return function.parameters[position] if position < len(function.parameters) else None
    return _of_any_call(evaluator, function, position)


def callable_in(evaluator: Evaluation, name: Value) -> Value:
    """What is called when `name` is. For a module, that is what `module.exports` was set to."""
    value = evaluator.content(name)
    if type(value) is values.Module:
        return evaluator.content(evaluator.aliases(value)[-1])
    return value


def _ways(evaluator: Evaluation, function: Value) -> Iterator[_Way]:
    waiting = [function]
    for _ in range(_MAX_STEPS):
        match waiting.pop() if waiting else None:
            case values.Function(signature, at):
                yield signature, at
            case Defined() as found:
                yield from ((it, found.at) for it in evaluator.declared.typing(found).signatures)
            case values.Instance(type_):
                waiting.append(members.inherited(evaluator, type_, CALLED))
            case values.Either(many) | values.Both(many):
                waiting += reversed(many)
        if not waiting:
            return


def _written(evaluator: Evaluation, ways: Iterable[_Way], position: int | None) -> Iterator[Value]:
    """What each way says of the parameter at `position`, or for None of the result."""
    for way, at in ways:
        if position is None:
            yield evaluator.value(way.returns, at)
        elif position < len(way.parameters) - way.variadic:
            yield evaluator.value(way.parameters[position], at)


def _of_any_call(evaluator: Evaluation, function: Value, position: int | None) -> Value:
    def compute() -> Value:
        return _agreed(_written(evaluator, _ways(evaluator, function), position))

    if type(function) not in _MAY_HAVE_WAYS:
        return None
    return evaluator.lookups.cached(("ts any call", function, position), compute)


def _applied(
    evaluator: Evaluation, callee: Value, call: Call | New, at: Context, position: int | None
) -> Value:
    """What the ways that fit a call say of the parameter at `position`, or of the result."""
    if type(callee) is values.Instance and type(call.callee) is terms.Super:
        callee = members.inherited(evaluator, callee.type, "constructor")
    ways = _fitting(evaluator, callee, len(call.arguments))
    if not ways:
        return None
    if len(ways) > MAX_OVERLOADS or (len(ways) == 1 and not ways[0][0].type_parameters):
        key = ("ts any such call", callee, len(call.arguments), position)
        return evaluator.lookups.cached(key, _combined, evaluator, ways, position)
    inside = [(way[0], _inside(evaluator, way, call, at)) for way in ways]
    return _combined(evaluator, inside, position)


def _combined(evaluator: Evaluation, ways: list[_Way], position: int | None) -> Value:
    found = _written(evaluator, ways, position)
    return _agreed(found) if position is None else values.either(filter(None, found))


def _fitting(evaluator: Evaluation, callee: Value, count: int) -> list[_Way]:
    """The ways to call something with `count` arguments, or all of them if none fits."""
    if type(callee) not in _MAY_HAVE_WAYS:
        return []
    return (
        evaluator.lookups.cached(("ts ways", callee, count), _fit, evaluator, callee, count) or []
    )


def _fit(evaluator: Evaluation, callee: Value, count: int) -> list[_Way]:
    keys = None
    if type(callee) is Defined and evaluator.declared.head(callee).kind == "class":
        keys = evaluator.declared.typing(callee).type_parameters
        callee = members.inherited(evaluator, callee, "constructor")
    ways = [
        (replace(way, type_parameters=keys) if keys else way, at)
        for way, at in _ways(evaluator, callee)
    ]
    return [
        (way, at)
        for way, at in ways
        if way.required <= count and (way.variadic or count <= len(way.parameters))
    ] or ways


def _inside(evaluator: Evaluation, way: _Way, call: Call | New, at: Context) -> Context:
    """The context of a signature, with its type parameters bound for one call."""
    signature, inside = way
    keys = signature.type_parameters
    if not keys:
        return inside
    bound = dict(zip(keys, evaluator.values(call.types, at), strict=False))
    parameters = signature.parameters[: len(signature.parameters) - signature.variadic]
    for declared, argument in zip(parameters, () if call.types else call.arguments, strict=False):
        if argument is not None and _mentions(declared, keys):
            _infer(evaluator, declared, inside, evaluator.value(argument, at), keys, bound)
    return inside.binding(bound.items()) if bound else inside


@lru_cache(maxsize=4096)
def _mentions(term: object, keys: tuple[str, ...]) -> bool:
    if isinstance(term, terms.Declared):
        return term.key in keys
    operands = astuple(term) if isinstance(term, terms.Frozen) else term
    return isinstance(operands, tuple) and any(_mentions(it, keys) for it in operands)


def _infer(
    evaluator: Evaluation,
    declared: Term,
    at: Context,
    given: Value,
    keys: tuple[str, ...],
    bound: dict[str, Value],
) -> None:
    """Bind the type parameters in `declared` so that it fits `given`."""
    pairs: list[tuple[Term, Value]] = []
    match declared, given:
        case _, None:
            return
        case terms.Lambda(signature), _:
            pairs = [(signature.returns, returned(evaluator, given))]
        case terms.Typed(terms.Declared(key)), _ if key in keys:
            bound.setdefault(key, given)
        case terms.Typed(terms.Free(name), arguments), values.Builtin() | values.Row() as whole:
            builtin = library.array(library.item(whole)) if isinstance(whole, values.Row) else whole
            if library.builtin(name, builtin.arguments) == builtin:
                pairs = list(zip(arguments, builtin.arguments, strict=False))
        case terms.Typed(written, arguments), values.Instance(type_):
            generic = evaluator.name(written, at)
            if isinstance(generic, Defined) and _bare(values.Instance(generic)) == _bare(given):
                parameters = evaluator.declared.typing(generic).type_parameters
                pairs = list(
                    zip(arguments, map(dict(type_.at.bound).get, parameters), strict=False)
                )
    for inner, piece in pairs:
        _infer(evaluator, inner, at, piece, keys, bound)


def _agreed(results: Iterator[Value]) -> Value:
    """What all results are, if need be without type arguments. It stops at one that differs."""
    agreed = next(results, None)
    for result in results if agreed else ():
        if result != agreed and (agreed := _bare(agreed)) != _bare(result):
            return None
    return agreed


def _bare(value: Value) -> Value:
    if isinstance(value, values.Instance):
        return values.Instance(Defined(values.context_of(value.type.at.path), value.type.key))
    return value
