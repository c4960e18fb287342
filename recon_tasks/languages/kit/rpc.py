"""Ties the code that serves and calls an RPC to the `.proto` file that declares it. Internal.

Generated stubs may not be committed, so code is read by the names that the generators give: a
`Stub` is a service's name without its package. Each side leaves notes under that name, and
`compose` joins them. So an edit to a `.proto` file redoes only the files that name its services.

One `.proto` file is often copied into several services. An RPC is one endpoint all the same, in
the copy that is `first`.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.msgpack import Decoder, decode, encode

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import RPC, node_id


class Stub(Struct, array_like=True, frozen=True):
    """What generated code shows of a service."""

    service: str  # without its package
    origin: str = ""  # the generated module's name or path, to tell `v1` from `v2`


class Sent(Struct, array_like=True, frozen=True):
    """A call of a client's method."""

    source: str
    stub: Stub
    method: str  # in any language's spelling
    line: int


class Declared(Struct, array_like=True, frozen=True):
    """A service in a `.proto` file."""

    name: str  # with its package
    methods: tuple[str, ...]
    options: tuple[str, ...]  # the packages that it names for Go, Java and the like


class _Served(Struct, array_like=True, frozen=True):
    origin: str
    method: str
    handler: str
    owners: tuple[tuple[str, str], ...] = ()  # in place of a method and its handler


_decode_declared = Decoder(Declared).decode
_decode_served = Decoder(_Served).decode


def first(paths: Iterable[str]) -> str:
    """The copy that stands for all: the one nearest to the root."""
    return min(paths, key=lambda path: (path.count("/"), path))


def endpoint_name(service: str, method: str) -> str:
    return f"{RPC} /{service}/{method}"


def declaration_note(service: Declared) -> tuple[str, bytes]:
    return f"rpc service {service.name.rpartition('.')[2]}", encode(service)


def server_note(stub: Stub, method: str, handler: str) -> tuple[str, bytes]:
    """Says that `handler`, an id, answers the RPC of this name, if the service has one."""
    return f"rpc server {stub.service}", encode(_Served(stub.origin, _key(method), handler))


def owner_note(stub: Stub, owners: Iterable[tuple[str, str]]) -> tuple[str, bytes]:
    """For a type whose methods may lie in any file of a folder, which declares them as `T.m`.

    `owners` are folders and types. The first that has a method with an RPC's name answers it.
    """
    return f"rpc server {stub.service}", encode(_Served(stub.origin, "", "", tuple(owners)))


def pending(calls: Sequence[Sent]) -> bytes | None:
    """What a framework's `link` returns, if its `compose` is this module's."""
    return encode(calls) if calls else None


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    """A service that no `.proto` file of the project declares is another party's."""
    for call in decode(pending, type=list[Sent]):
        if not _declarations(lookups, call.stub.service):
            continue
        if meant := _meant(lookups, call.stub, _key(call.method)):
            service, method = meant
            id = node_id(first(copies(lookups, service, method)), endpoint_name(service, method))
            part.edge(call.source, "requests", id, call.line)
        else:
            name = endpoint_name(call.stub.service, call.method)
            part.unresolved(call.source, "requests", name, call.line)


def copies(lookups: Lookups, service: str, method: str) -> list[str]:
    """The files that declare an RPC. `service` has its package."""
    found = _declarations(lookups, service.rpartition(".")[2])
    return [path for path, it in found if it.name == service and method in it.methods]


def handlers(lookups: Lookups, service: str, method: str) -> list[str]:
    """The sorted ids of all that answers an RPC."""
    short, key = service.rpartition(".")[2], _key(method)
    topic = f"rpc server {short}"
    by_method = lookups.cached(("rpc", topic), _servers, lookups, topic) or {}
    found: set[str] = set()
    for it in (*by_method.get(key, ()), *by_method.get("", ())):
        if _meant(lookups, Stub(short, it.origin), key) == (service, method):
            found.update([it.handler] if it.handler else _methods(lookups, it.owners, method))
    return sorted(found)


def _methods(lookups: Lookups, owners: Iterable[tuple[str, str]], method: str) -> list[str]:
    exported = re.sub(r"(?:^|_)([a-z])", lambda found: found[1].upper(), method)
    for folder, name in owners:
        if declared := lookups.declared_in(folder, key := f"{name}.{exported}"):
            return [node_id(path, key) for path, _ in declared]
    return []


def _servers(lookups: Lookups, topic: str) -> dict[str, list[_Served]]:
    found: dict[str, list[_Served]] = {}
    for _, value in lookups.notes(topic):
        served = _decode_served(value)
        found.setdefault(served.method, []).append(served)
    return found


def _declarations(lookups: Lookups, service: str) -> list[tuple[str, Declared]]:
    def read(topic: str) -> list[tuple[str, Declared]]:
        return [(path, _decode_declared(value)) for path, value in lookups.notes(topic)]

    topic = f"rpc service {service}"
    return lookups.cached(("rpc", topic), read, topic) or []


def _meant(lookups: Lookups, stub: Stub, key: str) -> tuple[str, str] | None:
    """The service, with its package, and the method as they are declared.

    Of several services with one name, it is the one whose package and paths have all the words of
    the stub's origin that any of the others have, and more.
    """
    declarations, asked = _declarations(lookups, stub.service), _words(stub.origin)
    shared: dict[str, set[str]] = {}
    for path, it in declarations:
        own = _words(" ".join((path.removesuffix(".proto"), it.name, *it.options)))
        shared.setdefault(it.name, set()).update(own & asked)
    best = max(shared, key=lambda name: len(shared[name]), default="")
    if not all(name == best or words < shared[best] for name, words in shared.items()):
        return None
    methods = (name for _, it in declarations if it.name == best for name in it.methods)
    return next(((best, name) for name in methods if _key(name) == key), None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _key(method: str) -> str:
    """`GetCart`, `getCart` and `get_cart` are one method."""
    return method.replace("_", "").lower()
