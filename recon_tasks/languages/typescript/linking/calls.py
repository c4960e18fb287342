"""Finds what a call gives, and what it expects of a callback. Internal.

Overloads are told apart by the number of arguments only, so those that remain must agree.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import astuple, replace

from recon_tasks.languages.typescript.facts import CALLED
from recon_tasks.languages.typescript.linking import library, members
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.values import (
    Both,
    Builtin,
    Callback,
    Context,
    Defined,
    Either,
    External,
    Function,
    Global,
    Instance,
    Module,
    Property,
    Result,
    Row,
    Text,
    Value,
    either,
)
from recon_tasks.languages.typescript.terms import (
    Call,
    Declared,
    Free,
    Lambda,
    New,
    Record,
    Signature,
    Super,
    Term,
    Typed,
)

MAX_OVERLOADS = 32
"""Where more fit a call, its arguments are only counted, so that all such calls share the work."""

_Way = tuple[Signature, Context]
_MAX_STEPS = 20


def result(evaluator: Evaluation, call: Call | New, at: Context) -> Value:
    type_terms, arguments, is_new = call.types, call.arguments, isinstance(call, New)
    callee = callable_in(evaluator, evaluator.name(call.callee, at))
    match callee:
        case Global(name) if is_new and name not in ("URL", "Request"):
            if not type_terms and arguments and name == "Set":
                return Builtin(name, (library.each(evaluator.value(arguments[0], at)),))
            return library.builtin(name, evaluator.values(type_terms, at))
        case Global(name) if not is_new:
            is_plain = len(arguments) == 1
            return (
                library.function_result(name, evaluator.value(arguments[0], at))
                if is_plain
                else None
            )
        case Property(Builtin() | Row() | Text(), name):
            given = (
                evaluator.value(arguments[0], at) if arguments and name in ("map", "then") else None
            )
            return library.method_result(callee, returned(evaluator, given))
        case External(package) if package in evaluator.libraries:
            return evaluator.libraries[package].result(evaluator, callee, call, at)
        case External() | Result() | Property() | Global():
            return Result(callee, arguments, at, call.label, is_new)
        case Defined() if is_new:
            return _constructed(evaluator, callee, call, at)
    return _applied(evaluator, callee, call, at, None)


def _constructed(evaluator: Evaluation, type_: Defined, call: Call | New, at: Context) -> Value:
    parameters = evaluator.declarations.typing(type_).type_parameters
    given = evaluator.values(call.types, at)
    if parameters and not given and call.arguments:
        ways = _fitting(evaluator, type_, len(call.arguments))
        if len(ways) == 1 and ways[0][1].path == type_.at.path:
            given = tuple(map(dict(_inside(evaluator, ways[0], call, at).bound).get, parameters))
    return Instance(Defined(type_.at.binding(zip(parameters, given, strict=False)), type_.key))


def returned(evaluator: Evaluation, callee: Value, *, is_new: bool = False) -> Value:
    """What a function gives, whatever its arguments."""
    callee = callable_in(evaluator, callee)
    if is_new:
        return Instance(callee) if isinstance(callee, Defined) else None
    return _of_any_call(evaluator, callee, None)


def expected(evaluator: Evaluation, call: Call | New, position: int, at: Context) -> Value:
    """The type that a call expects of one argument."""
    callee = callable_in(evaluator, evaluator.name(call.callee, at))
    if isinstance(callee, Property):
        return library.callback(callee) if position == 0 else None
    return _applied(evaluator, callee, call, at, position)


def parameter(evaluator: Evaluation, function: Value, position: int) -> Value:
    """The type that a function of this type gets for one parameter."""
    if isinstance(function, Callback):
        return function.parameters[position] if position < len(function.parameters) else None
    return _of_any_call(evaluator, function, position)


def callable_in(evaluator: Evaluation, name: Value) -> Value:
    """What is called when `name` is. For a module, that is what `module.exports` was set to."""
    value = evaluator.content(name)
    return evaluator.content(evaluator.aliases(value)[-1]) if isinstance(value, Module) else value


def _ways(evaluator: Evaluation, function: Value) -> Iterator[_Way]:
    waiting = [function]
    for _ in range(_MAX_STEPS):
        match waiting.pop() if waiting else None:
            case Function(signature, at):
                yield signature, at
            case Defined() as found:
                yield from (
                    (it, found.at) for it in evaluator.declarations.typing(found).signatures
                )
            case Instance(type_):
                waiting.append(members.inherited(evaluator, type_, CALLED))
            case Either(many) | Both(many):
                waiting += reversed(many)
        if not waiting:
            return


def _written(evaluator: Evaluation, ways: Iterable[_Way], position: int | None) -> list[Value]:
    """What each way says of the parameter at `position`, or for None of the result."""
    return [
        evaluator.value(way.returns if position is None else way.parameters[position], at)
        for way, at in ways
        if position is None or position < len(way.parameters) - way.variadic
    ]


def _of_any_call(evaluator: Evaluation, function: Value, position: int | None) -> Value:
    def compute() -> Value:
        return _agreed(_written(evaluator, _ways(evaluator, function), position))

    return function and evaluator.lookups.cached(("ts any call", function, position), compute)


def _applied(
    evaluator: Evaluation, callee: Value, call: Call | New, at: Context, position: int | None
) -> Value:
    """What the ways that fit a call say of the parameter at `position`, or of the result."""

    def combine(ways: list[_Way]) -> Value:
        found = _written(evaluator, ways, position)
        return _agreed(found) if position is None else either(filter(None, found))

    if isinstance(callee, Instance) and isinstance(call.callee, Super):
        callee = members.inherited(evaluator, callee.type, "constructor")
    ways = _fitting(evaluator, callee, len(call.arguments))
    if len(ways) > MAX_OVERLOADS:
        key = ("ts overloads", callee, len(call.arguments), position)
        return evaluator.lookups.cached(key, combine, ways)
    return combine([(way[0], _inside(evaluator, way, call, at)) for way in ways])


def _fitting(evaluator: Evaluation, callee: Value, count: int) -> list[_Way]:
    """The ways to call something with `count` arguments, or all of them if none fits."""

    def compute() -> list[_Way]:
        function, keys = callee, None
        if isinstance(callee, Defined) and evaluator.declarations.head(callee).kind == "class":
            keys = evaluator.declarations.typing(callee).type_parameters
            function = members.inherited(evaluator, callee, "constructor")
        ways = [
            (replace(way, type_parameters=keys) if keys else way, at)
            for way, at in _ways(evaluator, function)
        ]
        return [
            (way, at)
            for way, at in ways
            if way.required <= count and (way.variadic or count <= len(way.parameters))
        ] or ways

    return (callee and evaluator.lookups.cached(("ts ways", callee, count), compute)) or []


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


def _mentions(term: object, keys: tuple[str, ...]) -> bool:
    if isinstance(term, Declared):
        return term.key in keys
    operands = astuple(term) if isinstance(term, Record) else term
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
        case Lambda(signature), _:
            pairs = [(signature.returns, returned(evaluator, given))]
        case Typed(Declared(key)), _ if key in keys:
            bound.setdefault(key, given)
        case Typed(Free(name), arguments), Builtin() | Row() as whole:
            builtin = library.array(library.item(whole)) if isinstance(whole, Row) else whole
            if library.builtin(name, builtin.arguments) == builtin:
                pairs = list(zip(arguments, builtin.arguments, strict=False))
        case Typed(written, arguments), Instance(type_):
            generic = evaluator.name(written, at)
            if isinstance(generic, Defined) and is_same(generic, type_):
                held = map(
                    dict(type_.at.bound).get, evaluator.declarations.typing(generic).type_parameters
                )
                pairs = list(zip(arguments, held, strict=False))
    for inner, part in pairs:
        _infer(evaluator, inner, at, part, keys, bound)


def is_same(one: Defined, other: Defined) -> bool:
    """Whether two are the same definition, type arguments aside."""
    return one.key == other.key and one.at.path == other.at.path


def _agreed(results: list[Value]) -> Value:
    if not results or all(result == results[0] for result in results):
        return results[0] if results else None
    types = [result.type for result in results if isinstance(result, Instance)]
    if len(types) == len(results) and all(is_same(types[0], other) for other in types):
        return Instance(Defined(Context(types[0].at.path), types[0].key))
    return None
