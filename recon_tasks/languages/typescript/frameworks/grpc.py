"""gRPC: grpc-js with loaded or generated services, grpc-web, Connect, nice-grpc, NestJS. Internal.

A service that is loaded at run time has no declaration, and a generated one may not be committed.
So a service is known by the last name that leads to it, and by what the library is told of it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recon_tasks.languages import UNKNOWN, node_id
from recon_tasks.languages.kit import rpc
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.frameworks.handlers import handler_of
from recon_tasks.languages.typescript.linking.decorators import applied
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.members import member
from recon_tasks.languages.typescript.linking.paths import parent
from recon_tasks.languages.typescript.linking.targets import target_of
from recon_tasks.languages.typescript.linking.text import text_of
from recon_tasks.languages.typescript.linking.values import (
    Context,
    Defined,
    External,
    Instance,
    Module,
    Result,
    Text,
)
from recon_tasks.languages.typescript.terms import Call, Declared, Imported, Member, New, Term

compose = rpc.compose

_NEST = "@nestjs/microservices"
_NEST_METHODS = ("GrpcMethod", "GrpcStreamMethod", "GrpcStreamCall")
_LIBRARIES = (
    "@grpc/grpc-js", "grpc", "grpc-web", "nice-grpc", "@connectrpc/connect",
    "@protobuf-ts/runtime-rpc", _NEST,
)  # fmt: skip
_FACTORIES = ("createClient", "createPromiseClient", "createCallbackClient")
_LOADERS = ("loadPackageDefinition", "load", "makeGenericClientConstructor")
_OF_EVERY_CLIENT = ("close", "getChannel", "waitForReady", "bind", "call", "apply")
_GENERATED = re.compile(
    r"_(?:grpc_|grpc_web_)?pb\b|Pb\b|\.(?:pb|client|grpc-client)\b|_connect\b"
    r"|(?:^|/)(?:gen|generated|protos?|pb)/"
)
_MAX_STEPS = 60

CUES = Cues(
    calls=frozenset(("addService", "service")),
    tables=frozenset(("addService", "service")),
    decorators=frozenset(_NEST_METHODS),
)


class _Name(NamedTuple):
    """A dotted name, as far as it can be followed through variables and imports."""

    last: str
    origin: str  # the names before it, and the module that it comes from
    is_generated: bool
    is_own: bool = False  # the project declares it by hand, as a class that wraps a client


def link(file: File, found: Findings) -> bytes | None:
    folder = parent(file.path)
    is_used = file.evaluator.lookups.cached(("ts grpc", folder), _has_library, file, folder)
    if not (is_used or any(it.specifier in _LIBRARIES for it in file.body.imports)):
        return None
    if not file.is_test:
        found.note(*(rpc.server_note(*it) for it in (*_added(file), *_decorated(file))))
    return rpc.pending(list(_calls(file)))


def _has_library(file: File, folder: str) -> bool:
    return any(file.evaluator.modules.packages.is_dependency(folder, it) for it in _LIBRARIES)


def _name(file: File, term: Term, at: Context) -> _Name | None:
    evaluator, names, origin = file.evaluator, list[str](), ""
    for _ in range(_MAX_STEPS):
        value = evaluator.name(term, at)
        if isinstance(value, Defined):
            head, typing = evaluator.declared.head(value), evaluator.declared.typing(value)
            held = head.alias or typing.value
            if isinstance(held, Member | Declared | Imported):
                term, at = held, value.at
                continue
            names = names or [re.split(r"[.#~]", value.key)[-1]]
            is_loaded = _is_from_library(file, evaluator.content(value), *_LOADERS)
            bases = evaluator.values(typing.extends, value.at)
            is_client = any(isinstance(it, External) and it.package in _LIBRARIES for it in bases)
            if is_loaded or is_client or _GENERATED.search(value.at.path):
                return _Name(names[0], " ".join((*names[1:], value.at.path)), True)
            is_own = len(names) == 1
            return _Name(names[0], value.at.path if is_own else " ".join(names[1:]), False, is_own)
        if isinstance(term, Member):
            names.append(term.name)
            term = term.owner
            continue
        if isinstance(term, Imported):
            names += [term.name] * (term.name not in ("", "default"))
            origin = value.path if isinstance(value, Module) else term.specifier
        break
    is_generated = bool(_GENERATED.search(origin)) or _is_from_library(file, value, *_LOADERS)
    return _Name(names[0], " ".join((*names[1:], origin)), is_generated) if names else None


def _is_from_library(file: File, value: object, *functions: str) -> bool:
    """Whether it is the result of one of these functions of a gRPC library, or of any."""
    callee = value.callee if isinstance(value, Result) else None
    if not (isinstance(callee, External) and callee.package in _LIBRARIES and callee.names):
        return False
    return not functions or callee.names[-1] in functions


# Clients


def _calls(file: File) -> Iterator[rpc.Sent]:
    stubs: dict[Term, list[rpc.Stub]] = {}
    for site in file.body.sites:
        term = file.names.term(site.term)
        if site.kind not in ("calls", "uses") or not isinstance(term, Member):
            continue
        if term.name in _OF_EVERY_CLIENT and isinstance(term.owner, Member):
            term = term.owner  # `promisify(client.get.bind(client))`
        elif site.kind != "calls":
            continue
        if term.owner not in stubs:
            stubs[term.owner] = list(dict.fromkeys(_stubs(file, term.owner)))
        for stub in stubs[term.owner] if term.name not in _OF_EVERY_CLIENT else ():
            yield rpc.Sent(file.id_at(site.source), stub, term.name, site.line)


def _stubs(file: File, receiver: Term) -> Iterator[rpc.Stub]:
    """The services whose client a term may be, by what it is given and by its declared type."""
    evaluator = file.evaluator
    waiting: list[tuple[Term, Context]] = [(receiver, file.at)]
    for _ in range(_MAX_STEPS):
        if not waiting:
            break
        term, at = waiting.pop()
        inner: Iterable[Term] = ()
        if stub := _made(file, term, at):
            yield stub
            continue
        match term:
            case terms.OneOf(inner):
                pass
            case terms.Await(one) | terms.Narrowed(one) | Call(one):
                inner = [one]
            case Declared() | Imported() | Member():
                if isinstance(found := evaluator.name(term, at), Defined):
                    typing, at = evaluator.declared.typing(found), found.at
                    results = (it.returns for it in typing.signatures[:1])
                    alias = evaluator.declared.head(found).alias
                    inner = [alias, typing.annotation, typing.value, *results]
        waiting += [(it, at) for it in inner if it]


def _made(file: File, term: Term, at: Context) -> rpc.Stub | None:
    """The service of the client that this very term makes, or has as its type."""
    evaluator = file.evaluator
    match term:
        case New(callee, _, arguments):
            name = _name(file, callee, at)
            given = evaluator.values(arguments[1:2], at) if name and not name.is_own else ()
            if name and (name.is_generated or any(_is_from_library(file, it) for it in given)):
                return rpc.Stub(re.sub("(?<=.)(?:Promise)?Client$", "", name.last), name.origin)
        case terms.Typed(written):
            name = _name(file, written, at)
            if name and name.is_generated and name.last.endswith("Client"):
                return rpc.Stub(name.last.removesuffix("Client"), name.origin)
        case Call(Member(owner, "getService"), _, [given]):
            client = evaluator.value(owner, at)
            if isinstance(client, External) and client.package == _NEST:
                return rpc.Stub(text_of(evaluator.value(given, at)))
        case Call(_, _, [given, _, *_]):
            if _is_from_library(file, evaluator.value(term, at), *_FACTORIES):
                name = _name(file, given, at)
                return name and rpc.Stub(name.last.removesuffix("Definition"), name.origin)
    return None


# Servers


def _added(file: File) -> Iterator[tuple[rpc.Stub, str, str]]:
    """`server.addService(shop.Cart.service, {…})`, and Connect's `router.service(Cart, {…})`."""
    for call in file.body.invocations:
        match call.callee, call.arguments:
            case Member(_, "addService"), [Member(loaded, "service"), table, *_]:
                name, ending = _name(file, loaded, file.at), ""
            case Member(_, "addService"), [generated, table, *_]:
                name = _name(file, generated, file.at)
                ending = "Definition" if name and name.last.endswith("Definition") else "Service"
            case Member(_, "service"), [generated, table, *_]:
                name, ending = _name(file, generated, file.at), ""
                name = name if name and name.is_generated else None
            case _:
                continue
        if name:
            stub = rpc.Stub(name.last.removesuffix(ending), name.origin)
            yield from ((stub, method, id) for method, id in _handlers(file, table) if id)


def _handlers(file: File, table: Term) -> Iterator[tuple[str, str | None]]:
    evaluator = file.evaluator
    if isinstance(table, terms.Entries):
        yield from ((name, handler_of(file, term)) for name, term in table.entries)
        return
    named = evaluator.name(table, file.at)
    for value in dict.fromkeys((evaluator.aliases(named)[-1], evaluator.content(named))):
        owner = value.type if isinstance(value, Instance) else value
        if isinstance(owner, Defined | Module):
            path = owner.path if isinstance(owner, Module) else owner.at.path
            for name in evaluator.declared.function_names(path):
                node = target_of(evaluator, member(evaluator, value, name)).node
                yield name, node if isinstance(node, str) else None


def _decorated(file: File) -> Iterator[tuple[rpc.Stub, str, str]]:
    """NestJS's `@GrpcMethod`, which by default takes the names of the class and the method."""
    for symbol in file.body.symbols:
        if symbol.kind != "class":
            continue
        for it in applied(file.evaluator, Defined(file.at, symbol.key), _NEST):
            if it.name in _NEST_METHODS:
                given = [it.argument(file.evaluator, n) for n in range(len(it.on.arguments))]
                names = [text_of(one) if isinstance(one, Text) else UNKNOWN for one in given]
                service, method = (*names, *(symbol.short_name, it.on.member)[len(names) :])[:2]
                yield rpc.Stub(service), method, node_id(file.path, f"{symbol.name}.{it.on.member}")
