"""Picks the node that a call or a mention is an edge to. Internal."""

from functools import lru_cache

from msgspec import Struct

from recon_tasks.languages import Node, external, node_id
from recon_tasks.languages.typescript.facts import Head, Local, Step, Typing
from recon_tasks.languages.typescript.linking import library
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.names import Names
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
)
from recon_tasks.languages.typescript.views import COMPONENT_FILES

_ENVIRONMENTS = ("process.env", "import.meta.env", "Bun.env")
_INDIRECT = ("call", "apply")
_MAY_BE_MENTIONED = (External, Global, Module, Either)  # beside a definition
_CALLABLE = ("function", "method", "class")


class Target(Struct, frozen=True):
    node: str | Node | None = None  # an id in the project, or the node of an external
    alias: str | None = None  # the id of the variable that it was reached through
    variable: str = ""  # the environment variable that it is
    is_builtin: bool = False  # the runtime's own, so neither an edge nor unresolved


_NOWHERE = Target()
_BUILTIN = Target(is_builtin=True)


@lru_cache(maxsize=4096)
def external_node(value: External) -> Node:
    qualname = ".".join((value.specifier, *value.names))
    node = external("npm", qualname, value.package, stdlib=value.stdlib)
    return node._replace(name=value.names[-1] if value.names else qualname)


def environment_variable(value: Value) -> str:
    """The `X` of `process.env.X`, or ""."""
    if type(value) is External:
        dotted = ".".join((value.specifier, *value.names))
    elif type(value) is Global:
        dotted = value.name
    else:
        return ""
    owner, _, name = dotted.rpartition(".")
    return name if owner in _ENVIRONMENTS and name != "hasOwnProperty" else ""


def mentioned(evaluator: Evaluator, names: Names, index: int) -> Target:
    """The definition or the environment variable that an entry stands for."""
    name = names.values[index]
    if type(name) is Defined:
        if (head := names.heads.get(index)) is None:
            return _NOWHERE
        return named(evaluator, name) if head.alias else _itself(name, head)
    if type(name) not in _MAY_BE_MENTIONED:
        return _NOWHERE
    if variable := environment_variable(name):
        return Target(variable=variable)
    return named(evaluator, name)


def named(evaluator: Evaluator, name: Value) -> Target:
    """The node that a name leads to, through any aliases."""
    if type(name) is Defined and (head := evaluator.declared.head(name)).alias is None:
        return _itself(name, head)
    chain = evaluator.aliases(_one(name))
    nodes, last = _nodes(evaluator, chain), chain[-1]
    if type(last) is Module and last.path.endswith(COMPONENT_FILES):
        nodes.append(last.path)
    if len(nodes) > 1:
        return Target(nodes[-1], alias=nodes[0])
    if not nodes and type(last) is External and not last.is_instance:
        return Target(external_node(last))
    return Target(nodes[0] if nodes else None)


def called(evaluator: Evaluator, names: Names, index: int) -> Target:
    """The function or class that an entry stands for, or else the variable that holds one."""
    entry, name = names.entries[index], names.values[index]
    if type(entry) is Step:
        if entry.name in _INDIRECT and type(name) is not Defined:
            return called(evaluator, names, entry.owner)
    elif type(entry) is Super:  # `super(…)`
        name = name.type if isinstance(name, Instance) else name
        name = name.callee if isinstance(name, Result) else name
        return _BUILTIN if isinstance(name, Builtin) else target_of(evaluator, name)
    elif type(entry) in (Declared, Local) and (picked := _picked(evaluator, name)):
        return target_of(evaluator, picked)
    if type(name) is Defined and not ((head := names.heads.get(index)) and head.alias):
        return _itself(name, head) if head else _NOWHERE
    return target_of(evaluator, name)


def _itself(definition: Defined, head: Head) -> Target:
    return Target(node_id(definition.at.path, head.node)) if head.node else _NOWHERE


def _picked(evaluator: Evaluator, name: Value) -> Value:
    """The node that a variable was picked from a store or a module to hold."""
    held = (
        evaluator.content(name) if type(name) is Defined and _is_picked(evaluator, name) else None
    )
    return held if evaluator.declared.id_of(held) else None


def _is_picked(evaluator: Evaluator, variable: Defined) -> bool:
    """As in `const add = useStore((state) => state.add)` or `import("a").then(({ add }) => …)`."""
    typing = evaluator.declared.typing(variable)
    if type(typing.value) is not Call and type(typing.annotation) is not Member:
        return False
    match typing:
        case Typing(None, Call(arguments=[Lambda(Signature(returns=Member()))])):
            return True
        case Typing(Member(Parameter() as owner)):
            return isinstance(evaluator.value(owner, variable.at), Module)
    return False


def target_of(evaluator: Evaluator, name: Value) -> Target:
    if name is None:
        return _NOWHERE
    if type(name) is Defined and (head := evaluator.declared.head(name)).alias is None:
        return _itself(name, head)
    chain = evaluator.aliases(_one(name))
    nodes, last = _nodes(evaluator, chain), chain[-1]
    first = nodes[0] if nodes else None
    if type(last) is External and not last.is_instance:
        return Target(external_node(last), alias=first)
    if type(last) is Global and last.name.partition(".")[0] in library.GLOBALS:
        return Target(first, is_builtin=True)
    if type(last) is Property and (method := _method(last, first)):
        return method
    if type(last) is Module and last.path.endswith(COMPONENT_FILES):
        return Target(last.path, alias=first)
    if (
        type(last) is Defined
        and (head := evaluator.declared.head(last)).kind in _CALLABLE
        and head.node
    ):
        return Target(nodes[-1], alias=first if len(nodes) > 1 else None)
    # A local copy of a field has left it behind, and may have a default.
    is_local = type(chain[0]) is Defined and "~" in chain[0].key
    return Target(None if is_local and not evaluator.declared.id_of(chain[0]) else first)


def _method(method: Property, alias: str | None) -> Target | None:
    """A method of a library's class, or of the runtime's."""
    owner = method.owner
    if type(owner) is Result:
        if type(owner.callee) is Global:
            return Target(alias, is_builtin=True)
        if owner.is_new and type(owner.callee) is External:
            owner = owner.callee
    if type(owner) is External:
        whole = External(owner.package, owner.specifier, owner.stdlib, (*owner.names, method.name))
        return Target(external_node(whole), alias=alias)
    return Target(alias, is_builtin=True) if type(owner) in (Builtin, Row, Text) else None


def _nodes(evaluator: Evaluator, chain: list[Value]) -> list[str]:
    return [id for it in chain if type(it) is Defined and (id := evaluator.declared.id_of(it))]


def _one(name: Value) -> Value:
    """The one definition that all options are, whatever their type arguments."""
    if type(name) is Either:
        places = {(it.at.path, it.key) if isinstance(it, Defined) else it for it in name.options}
        return name.options[0] if len(places) == 1 else None
    return name
