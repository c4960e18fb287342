"""gRPC and Connect: the types that serve a service, and the calls on its client. Internal.

A generated package that is not committed is known by the names that are taken from it.
"""

import re
from collections.abc import Iterator

from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.linking.members import MAX_DEPTH
from recon_tasks.languages.go.linking.operands import Mode, Operand
from recon_tasks.languages.go.terms import Library, Named, Structure, Term, without_pointer
from recon_tasks.languages.kit import rpc
from recon_tasks.languages.kit.framework import Findings

compose = rpc.compose

_GENERATED_FILES = (".pb.go", ".connect.go")
_GENERATED_PATH = re.compile(r"pb\b|proto|grpc|connect\b|/gen\b|/apis?\b|/v\d+\w*$")
_CLIENT = re.compile(r"(?:New(\w+)Client\(\)|(\w+)Client)\.(\w+)")
_REGISTER = re.compile(r"Register(\w+)Server|New(\w+)Handler")
_EMBEDDED = re.compile(r"Unimplemented(\w+)(?:Server|Handler)")


def link(file: File, found: Findings) -> bytes | None:
    if file.path.endswith(_GENERATED_FILES):
        return None
    for stub, type_ in () if file.home.is_test else _servers(file):
        if owners := _with_embedded(file, type_):
            found.note(rpc.owner_note(stub, [(it.folder, it.name) for it in owners]))
    calls = []
    for call, callee in file.calls if file.may_use_grpc else ():
        name, origin = _generated(file, callee)
        if name and (method := _CLIENT.fullmatch(name)):
            stub = rpc.Stub(method[1] or method[2], origin)
            calls.append(rpc.Sent(file.ids[call.source], stub, method[3], call.line))
    return rpc.pending(calls)


def _generated(file: File, thing: Operand) -> tuple[str, str]:
    """The name and the package of something generated. For all else they are empty."""
    if thing.variants:
        home = thing.variants[0].home
        if home.path.endswith(_GENERATED_FILES):
            return thing.key, home.path.partition(".pb.")[0]
    elif thing.mode is Mode.LIBRARY and type(outside := thing.type) is Library:
        is_named_so = outside.name.count(".") < 2 and _GENERATED_PATH.search(outside.path)
        if is_named_so or outside.path in file.checker.missing:
            return outside.name, outside.path
    return "", ""


def _servers(file: File) -> Iterator[tuple[rpc.Stub, Term]]:
    """Each type that is registered, or that embeds the generated defaults."""
    for call, callee in file.calls if file.may_use_grpc else ():
        name, origin = _generated(file, callee)
        if name and (service := _REGISTER.fullmatch(name)):
            for given in call.arguments[1:2] if service[1] else call.arguments[:1]:
                yield rpc.Stub(service[1] or service[2], origin), file.operand(given).type
    for base in file.body.bases:
        name, origin = _generated(file, file.operand(base.term))
        if service := _EMBEDDED.fullmatch(name):
            owner = file.body.definitions[base.source].name
            yield rpc.Stub(service[1], origin), Named(file.home.folder, file.home.package, owner)


def _with_embedded(file: File, type_: Term) -> list[Named]:
    """A type and those whose methods it promotes, the shallowest first. None is generated."""
    found: list[Named] = []
    waiting = [without_pointer(type_)]
    for it in waiting:
        if type(it) is not Named or it in found or len(found) >= MAX_DEPTH:
            continue
        variants = file.packages.of_type(it)
        if variants and not variants[0].home.path.endswith(_GENERATED_FILES):
            found.append(it)
            if type(shape := file.checker.members.underlying(it)) is Structure:
                waiting += map(without_pointer, shape.embedded)
    return found
