"""The methods that answer RPCs: those of a class whose base has a generated name. Internal."""

import re
from collections.abc import Iterator, Sequence

from recon_tasks.languages.kit.rpc import Stub, server_note
from recon_tasks.languages.outline.facts import Definition
from recon_tasks.model import node_id

_BASES = {
    "cs": r"[:,]\s*(?:global::)?((?:\w+\.)*?)(\w+)\.\2Base\b",
    "kt": r"[:,]\s*((?:\w+\.)*?)(\w+)Grpc(?:Kt)?\.\2(?:Coroutine)?ImplBase\b",
    "rb": r"<\s*(?:::)?((?:\w+::)*?)(\w+)::Service\b(?!::)",
    **dict.fromkeys(
        ("cc", "cpp", "cxx", "h", "hh", "hpp", "hxx"),
        r"public\s+(?:::)?((?:\w+::)*?)(\w+)::(?:Callback)?Service\b(?!::)",
    ),
}


def server_notes(path: str, definitions: Sequence[Definition]) -> Iterator[tuple[str, bytes]]:
    base = _BASES.get(path.rpartition(".")[2])
    stubs = {
        it.key: Stub(found[2], found[1])
        for it in definitions
        if base and it.kind == "class" and (found := re.search(base, it.signature))
    }
    for it in definitions if stubs else ():
        if it.kind == "method" and it.parent in stubs and not it.is_test:
            yield server_note(stubs[it.parent], it.name, node_id(path, it.key))
