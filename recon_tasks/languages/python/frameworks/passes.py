"""The two passes over a file that may have endpoints, entities or entry points. Internal."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.msgpack import decode, encode

from recon_tasks.languages.python.facts import Definition
from recon_tasks.languages.python.frameworks.entities.relations import (
    Waiting,
    compose_entities,
    link_entities,
)
from recon_tasks.languages.python.frameworks.findings import Command, Findings, Route
from recon_tasks.languages.python.frameworks.mounts import Mounts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.routes.endpoints import add_endpoints
from recon_tasks.languages.python.linking.extension import Output, Source


class _Pending(Struct, array_like=True):
    routes: list[Route]
    commands: list[Command]
    entities: list[Waiting]


def link(
    source: Source,
    output: Output,
    classes: list[Definition],
    links: list[Callable[[File, Findings], None]],
) -> bytes | None:
    """Add what one file shows by itself, and give what is left for `compose`."""
    found = Findings(file := File(source))
    for link in links:
        link(file, found)
    output.entry_points += found.entry_points
    for script in found.scripts:
        output.script(script)
    output.requests += found.requests
    output.notes += dict.fromkeys(found.notes)
    waiting = link_entities(Reader(file.names), classes, output)
    if found.routes or found.commands or waiting:
        return encode(_Pending(found.routes, found.commands, waiting))
    return None


def compose(content: bytes, output: Output) -> None:
    pending, mounts = decode(content, type=_Pending), Mounts(output.resolver.lookups)
    add_endpoints(pending.routes, mounts, output)
    compose_entities(pending.entities, output)
    named = [
        it.entry_point._replace(name=" ".join(filter(None, place.prefixes)) or it.entry_point.name)
        for it in pending.commands
        for place in mounts.places(it.router)
    ]
    output.entry_points += dict.fromkeys(named)
