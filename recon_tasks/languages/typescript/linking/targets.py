"""Picks the node that a call or a mention is an edge to. Internal."""

from typing import Any, NamedTuple

from recon_tasks.languages import Node, external
from recon_tasks.languages.typescript.facts import Op
from recon_tasks.languages.typescript.linking import library
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.values import (
    Builtin,
    Context,
    Defined,
    Either,
    External,
    Global,
    Instance,
    Part,
    Result,
    Row,
    Text,
    Value,
)

_ENVIRONMENTS = ("process.env", "import.meta.env", "Bun.env")
_CALLABLE = ("function", "method", "class")


class Target(NamedTuple):
    node: str | Node | None = None  # an id in the project, or the node of an external
    variable: str = ""  # the environment variable that it is
    is_builtin: bool = False  # the runtime's own, so neither an edge nor unresolved


def external_node(value: External) -> Node:
    qualname = ".".join((value.specifier, *value.names))
    node = external("npm", qualname, value.package, stdlib=value.stdlib)
    return node._replace(name=value.names[-1] if value.names else qualname)


def environment_variable(value: Value) -> str:
    """The `X` of `process.env.X`, or ""."""
    if isinstance(value, External):
        value = Global(".".join((value.specifier, *value.names)))
    owner, _, name = value.name.rpartition(".") if isinstance(value, Global) else ("", "", "")
    return name if owner in _ENVIRONMENTS else ""


def mentioned(evaluator: Evaluator, term: Any, at: Context) -> Target:
    """The first node among a name and those that it is an alias of."""
    name = evaluator.name(term, at)
    if term[0] != Op.DEFINED and (variable := environment_variable(name)):
        return Target(variable=variable)
    for alias in evaluator.aliases(_one(name)):
        if isinstance(alias, Defined) and (id := evaluator.id_of(alias)):
            return Target(id)
        if isinstance(alias, External) and not alias.is_instance:
            return Target(external_node(alias))
    return Target()


def called(evaluator: Evaluator, term: Any, at: Context) -> Target:
    """The function or class that a name stands for, or else the variable that holds one."""
    if term is None:
        return Target()
    name = evaluator.name(term, at)
    if term[0] == Op.BASE:  # `super(…)`
        name = name.type if isinstance(name, Instance) else name
        name = name.callee if isinstance(name, Result) else name
        if isinstance(name, Builtin):
            return Target(is_builtin=True)
    elif term[0] == Op.MEMBER and term[2] in ("call", "apply") and not isinstance(name, Defined):
        return called(evaluator, term[1], at)
    return target_of(evaluator, name)


def target_of(evaluator: Evaluator, name: Value) -> Target:
    chain = evaluator.aliases(_one(name))
    match last := chain[-1]:
        case External(is_instance=False):
            return Target(external_node(last))
        case Part(External() as owner, member) | Part(
            Result(External() as owner, is_new=True), member
        ):
            names = (*owner.names, member)
            return Target(
                external_node(External(owner.package, owner.specifier, owner.stdlib, names))
            )
        case Global(dotted) if dotted.partition(".")[0] in library.GLOBALS:
            return Target(is_builtin=True)
        case Part(Builtin() | Row() | Text() | Result(Global())):
            return Target(is_builtin=True)
        case Defined() if evaluator.head(last).kind in _CALLABLE:
            chain = [last]
    ids = (evaluator.id_of(alias) for alias in chain if isinstance(alias, Defined))
    return Target(next(filter(None, ids), None))


def _one(name: Value) -> Value:
    """The one definition that all options are, whatever their type arguments."""
    if isinstance(name, Either):
        places = {(it.at.path, it.key) if isinstance(it, Defined) else it for it in name.options}
        return name.options[0] if len(places) == 1 else None
    return name
