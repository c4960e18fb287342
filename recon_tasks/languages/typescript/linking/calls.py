"""Finds what a call gives, and what it expects of a callback. Internal.

Overloads are told apart by the number of arguments only, so those that remain must agree.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from recon_tasks.languages.typescript.facts import CALLED, Op, Signature
from recon_tasks.languages.typescript.frameworks import react
from recon_tasks.languages.typescript.linking import library, members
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
    Part,
    Result,
    Row,
    Text,
    Value,
    either,
)

if TYPE_CHECKING:
    from recon_tasks.languages.typescript.linking.evaluator import Evaluator

_Way = tuple[Signature, Context]
_MAX_STEPS = 20


def result(evaluator: Evaluator, call: Any, at: Context) -> Value:
    op, callee_term, type_terms, arguments, site = call
    callee = callable_in(evaluator, evaluator.name(callee_term, at))
    match callee:
        case Global(name) if op == Op.NEW and name not in ("URL", "Request"):
            if not type_terms and arguments and name == "Set":
                return Builtin(name, (library.each(evaluator.value(arguments[0], at)),))
            return library.builtin(name, evaluator.values(type_terms, at))
        case Global(name) if op == Op.CALL:
            is_plain = len(arguments) == 1
            return (
                library.function_result(name, evaluator.value(arguments[0], at))
                if is_plain
                else None
            )
        case Part(Builtin() | Row() | Text(), name):
            given = (
                evaluator.value(arguments[0], at) if arguments and name in ("map", "then") else None
            )
            return library.method_result(callee, returned(evaluator, given))
        case External("react"):
            first = evaluator.value(arguments[0], at) if arguments else None
            types = evaluator.values(type_terms, at)
            return react.result(callee, types, first, returned(evaluator, first))
        case External() | Result() | Part() | Global():
            return Result(callee, arguments, at, site, op == Op.NEW)
        case Defined() if op == Op.NEW:
            return _constructed(evaluator, callee, call, at)
    ways = _applied(evaluator, callee, call, at)
    return _agreed([evaluator.value(signature.returns, inside) for signature, inside in ways])


def _constructed(evaluator: Evaluator, type_: Defined, call: Any, at: Context) -> Value:
    parameters = evaluator.typing(type_).type_parameters
    given = evaluator.values(call[2], at)
    if parameters and not given and call[3]:
        ways = _applied(evaluator, type_, call, at)
        if len(ways) == 1 and ways[0][1].path == type_.at.path:
            given = tuple(map(dict(ways[0][1].bound).get, parameters))
    return Instance(Defined(type_.at.binding(zip(parameters, given, strict=False)), type_.key))


def returned(evaluator: Evaluator, callee: Value, *, is_new: bool = False) -> Value:
    """What a function gives, whatever its arguments."""
    callee = callable_in(evaluator, callee)
    if is_new:
        return Instance(callee) if isinstance(callee, Defined) else None
    return _agreed([evaluator.value(way.returns, at) for way, at in _ways(evaluator, callee)])


def expected(evaluator: Evaluator, call: Any, position: int, at: Context) -> Value:
    """The type that a call expects of one argument."""
    callee = callable_in(evaluator, evaluator.name(call[1], at))
    if isinstance(callee, Part):
        return library.callback(callee) if position == 0 else None
    found = (
        evaluator.value(signature.parameters[position], inside)
        for signature, inside in _applied(evaluator, callee, call, at)
        if position < len(signature.parameters) - signature.variadic
    )
    return either(filter(None, found))


def parameter(evaluator: Evaluator, function: Value, position: int) -> Value:
    """The type that a function of this type gets for one parameter."""
    if isinstance(function, Callback):
        return function.parameters[position] if position < len(function.parameters) else None
    return _agreed(
        [
            evaluator.value(signature.parameters[position], at)
            for signature, at in _ways(evaluator, function)
            if position < len(signature.parameters) - signature.variadic
        ]
    )


def callable_in(evaluator: Evaluator, name: Value) -> Value:
    """What is called when `name` is. For a module, that is what `module.exports` was set to."""
    value = evaluator.content(name)
    return evaluator.content(evaluator.aliases(value)[-1]) if isinstance(value, Module) else value


def _ways(evaluator: Evaluator, function: Value) -> Iterator[_Way]:
    waiting = [function]
    for _ in range(_MAX_STEPS):
        match waiting.pop() if waiting else None:
            case Function(signatures, at):
                yield from ((Signature(*signature), at) for signature in signatures)
            case Defined() as found:
                for signature in evaluator.typing(found).signatures:
                    yield Signature(*signature), found.at
            case Instance(type_):
                waiting.append(members.inherited(evaluator, type_, CALLED))
            case Either(many) | Both(many):
                waiting += reversed(many)
        if not waiting:
            return


def _applied(evaluator: Evaluator, callee: Value, call: Any, at: Context) -> list[_Way]:
    """The signatures that fit a call, each with its type parameters bound."""
    _, _, type_terms, arguments, _ = call
    open_keys: tuple[str, ...] = ()
    if isinstance(callee, Instance) and call[1][0] == Op.BASE:
        callee = members.inherited(evaluator, callee.type, "constructor")
    elif isinstance(callee, Defined) and evaluator.head(callee).kind == "class":
        open_keys = tuple(evaluator.typing(callee).type_parameters)
        callee = members.inherited(evaluator, callee, "constructor")
    ways = list(_ways(evaluator, callee))
    fitting = [
        (way, inside)
        for way, inside in ways
        if way.required <= len(arguments)
        and (way.variadic or len(arguments) <= len(way.parameters))
    ]
    applied = []
    for way, inside in fitting or ways:
        keys = open_keys or way.type_parameters
        bound = dict(zip(keys, evaluator.values(type_terms, at), strict=False)) if keys else {}
        if keys and not type_terms:
            for declared, argument in zip(
                way.parameters[: len(way.parameters) - way.variadic], arguments, strict=False
            ):
                if argument is not None and _mentions(declared, keys):
                    _infer(evaluator, declared, inside, evaluator.value(argument, at), keys, bound)
        applied.append((way, inside.binding(bound.items()) if bound else inside))
    return applied


def _mentions(term: Any, keys: Any) -> bool:
    if type(term) is not tuple or not term:
        return False
    if term[0] == Op.DEFINED and len(term) == 2 and term[1] in keys:
        return True
    return any(_mentions(part, keys) for part in term)


def _infer(
    evaluator: Evaluator,
    declared: Any,
    at: Context,
    given: Value,
    keys: Any,
    bound: dict[str, Value],
) -> None:
    """Bind the type parameters in `declared` so that it fits `given`."""
    if declared is None or given is None:
        return
    pairs: list[tuple[Any, Value]] = []
    if declared[0] == Op.FUNCTION:
        pairs = [(Signature(*declared[1][0]).returns, returned(evaluator, given))]
    elif declared[0] == Op.INSTANCE and declared[1] is not None:
        name, arguments = declared[1:]
        if name[0] == Op.DEFINED and name[1] in keys:
            bound.setdefault(name[1], given)
        elif isinstance(given, Builtin | Row):
            given = library.array(library.item(given)) if isinstance(given, Row) else given
            if name[0] == Op.GLOBAL and library.builtin(name[1], given.arguments) == given:
                pairs = list(zip(arguments, given.arguments, strict=False))
        elif isinstance(given, Instance):
            generic = evaluator.name(name, at)
            if isinstance(generic, Defined) and is_same(generic, given.type):
                held = map(dict(given.type.at.bound).get, evaluator.typing(generic).type_parameters)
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
