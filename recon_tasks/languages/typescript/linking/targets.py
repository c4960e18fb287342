"""Picks the node that a call or a mention is an edge to. Internal."""

from functools import lru_cache
from typing import NamedTuple

from recon_tasks.languages import Node, external, node_id
from recon_tasks.languages.typescript.facts import Typing
from recon_tasks.languages.typescript.linking import library
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.values import (
    Builtin,
    Defined,
    Either,
    External,
    Global,
    Instance,
    Module,
    Property,
    Result,
    Row,
    Text,
    Value,
)
from recon_tasks.languages.typescript.terms import (
    Call,
    Declared,
    Lambda,
    Member,
    Parameter,
    Signature,
    Super,
    Term,
)
from recon_tasks.languages.typescript.views import COMPONENT_FILES

_ENVIRONMENTS = ("process.env", "import.meta.env", "Bun.env")
_INDIRECT = ("call", "apply")
_CALLABLE = ("function", "method", "class")


class Target(NamedTuple):
    node: str | Node | None = None  # an id in the project, or the node of an external
    alias: str | None = None  # the id of the variable that it was reached through
    variable: str = ""  # the environment variable that it is
    is_builtin: bool = False  # the runtime's own, so neither an edge nor unresolved


_NOWHERE = Target()


@lru_cache(maxsize=4096)
def external_node(value: External) -> Node:
    qualname = ".".join((value.specifier, *value.names))
    node = external("npm", qualname, value.package, stdlib=value.stdlib)
    return node._replace(name=value.names[-1] if value.names else qualname)


def environment_variable(value: Value) -> str:
    """The `X` of `process.env.X`, or ""."""
    if isinstance(value, External):
        value = Global(".".join((value.specifier, *value.names)))
    if not isinstance(value, Global):
        return ""
    owner, _, name = value.name.rpartition(".")
    return name if owner in _ENVIRONMENTS and name != "hasOwnProperty" else ""


def mentioned(file: File, term: Term) -> Target:
    """The definition or the environment variable that a name stands for."""
    name = file.named(term)
    if name is None or isinstance(name, Property):
        return _NOWHERE
    if not isinstance(term, Declared) and (variable := environment_variable(name)):
        return Target(variable=variable)
    return named(file.evaluator, name)


def named(evaluator: Evaluator, name: Value) -> Target:
    """The node that a name leads to, through any aliases."""
    if isinstance(name, Defined) and (head := evaluator.declared.head(name)).alias is None:
        return Target(node_id(name.at.path, head.node)) if head.node else _NOWHERE
    chain = evaluator.aliases(_one(name))
    nodes = [id for it in chain if isinstance(it, Defined) and (id := evaluator.declared.id_of(it))]
    if isinstance(last := chain[-1], Module) and last.path.endswith(COMPONENT_FILES):
        nodes.append(last.path)
    if len(nodes) > 1:
        return Target(nodes[-1], alias=nodes[0])
    if not nodes and isinstance(chain[-1], External) and not chain[-1].is_instance:
        return Target(external_node(chain[-1]))
    return Target(nodes[0] if nodes else None)


def called(file: File, term: Term) -> Target:
    """The function or class that a name stands for, or else the variable that holds one."""
    evaluator, name = file.evaluator, file.named(term)
    if isinstance(term, Super):  # `super(…)`
        name = name.type if isinstance(name, Instance) else name
        name = name.callee if isinstance(name, Result) else name
        if isinstance(name, Builtin):
            return Target(is_builtin=True)
    elif isinstance(term, Member) and term.name in _INDIRECT and not isinstance(name, Defined):
        return called(file, term.owner)
    elif isinstance(term, Declared) and isinstance(name, Defined) and _is_picked(evaluator, name):
        held = evaluator.content(name)
        name = held if evaluator.declared.id_of(held) else name
    return target_of(evaluator, name)


def _is_picked(evaluator: Evaluator, variable: Defined) -> bool:
    """As in `const add = useStore((state) => state.add)` or `import("a").then(({ add }) => …)`."""
    match evaluator.declared.typing(variable):
        case Typing(None, Call(arguments=[Lambda(Signature(returns=Member()))])):
            return True
        case Typing(Member(Parameter() as owner)):
            return isinstance(evaluator.value(owner, variable.at), Module)
    return False


def target_of(evaluator: Evaluator, name: Value) -> Target:
    if name is None:
        return _NOWHERE
    chain = evaluator.aliases(_one(name))
    nodes = [id for it in chain if isinstance(it, Defined) and (id := evaluator.declared.id_of(it))]
    first = nodes[0] if nodes else None
    match last := chain[-1]:
        case External(is_instance=False):
            return Target(external_node(last), alias=first)
        case Property(External() as owner, member) | Property(
            Result(External() as owner, is_new=True), member
        ):
            method = External(owner.package, owner.specifier, owner.stdlib, (*owner.names, member))
            return Target(external_node(method), alias=first)
        case Module(path) if path.endswith(COMPONENT_FILES):
            return Target(path, alias=first)
        case Global(dotted) if dotted.partition(".")[0] in library.GLOBALS:
            return Target(first, is_builtin=True)
        case Property(Builtin() | Row() | Text() | Result(Global())):
            return Target(first, is_builtin=True)
        case Defined() if (head := evaluator.declared.head(last)).kind in _CALLABLE and head.node:
            return Target(nodes[-1], alias=first if len(nodes) > 1 else None)
    # A local copy of a field has left it behind, and may have a default.
    is_local = isinstance(chain[0], Defined) and "~" in chain[0].key
    return Target(None if is_local and not evaluator.declared.id_of(chain[0]) else first)


def _one(name: Value) -> Value:
    """The one definition that all options are, whatever their type arguments."""
    if isinstance(name, Either):
        places = {(it.at.path, it.key) if isinstance(it, Defined) else it for it in name.options}
        return name.options[0] if len(places) == 1 else None
    return name
