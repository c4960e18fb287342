"""gRPC: the subclasses of a generated `ImplBase`, and the calls on a generated stub. Internal.

Both are known by their names, so the generated `…Grpc` class need not be there.
"""

import re

from recon_tasks.languages.java.facts import CONSTRUCTOR
from recon_tasks.languages.java.linking.file import Call, File
from recon_tasks.languages.java.linking.types import Class
from recon_tasks.languages.kit import rpc
from recon_tasks.languages.kit.framework import Findings

compose = rpc.compose

_OUTER = r"(?P<package>.*\.)?(?:Reactor|Rx|Mutiny)?(?P<service>\w+)Grpc"
_STUB = re.compile(rf"{_OUTER}\.\w+Stub")
_BASE = re.compile(rf"{_OUTER}\.(?:\w+ImplBase|AsyncService)")
_FACTORY = re.compile(_OUTER)
_MAKES_STUB = re.compile(r"new\w*Stub")
_OPTIONS = re.compile(
    r"with(?:Deadline|DeadlineAfter|Executor|Compression|Channel|Option|Interceptors"
    r"|CallCredentials|WaitForReady|Max\w+MessageSize|OnReadyThreshold)"
)
_OF_EVERY_STUB = ("getChannel", "getCallOptions", "toString", "equals", "hashCode", CONSTRUCTOR)


def link(file: File, found: Findings) -> bytes | None:
    if _is_generated(file):
        return None
    for _, of in () if file.is_test else file.classes:
        for served in filter(None, (_named(_BASE, it) for it in file.lineage(of))):
            for method in file.methods(of):
                found.note(rpc.server_note(served, method.name, file.id(method.key)))
    return rpc.pending(
        [
            rpc.Sent(call.source, stub, call.name, call.line)
            for call in file.calls
            if call.name not in _OF_EVERY_STUB and not _OPTIONS.fullmatch(call.name)
            if (stub := _receiver(file, call))
        ]
    )


def _is_generated(file: File) -> bool:
    names = [of.qualname for _, of in file.classes]
    return any(map(_STUB.fullmatch, names)) and bool(_FACTORY.fullmatch(names[0]))


def _receiver(file: File, call: Call) -> rpc.Stub | None:
    """By its declared class, or else by the call that made it, behind any `withDeadline(…)`."""
    if call.receiver is None:
        return None
    if call.owner and (stub := _named(_STUB, call.owner)):
        return stub
    for maker in file.chain(call.receiver):
        if _MAKES_STUB.fullmatch(maker.name):
            return _named(_FACTORY, maker.owner)
        if not _OPTIONS.fullmatch(maker.name):
            break
        if stub := _named(_STUB, maker.owner):
            return stub
    return None


def _named(pattern: re.Pattern[str], of: Class | None) -> rpc.Stub | None:
    """Under several wildcard imports, a missing class may be in any of their packages."""
    found = [it for it in map(pattern.fullmatch, of.qualnames if of else ()) if it]
    packages = " ".join(it["package"] or "" for it in found)
    return rpc.Stub(found[0]["service"], packages) if found else None
