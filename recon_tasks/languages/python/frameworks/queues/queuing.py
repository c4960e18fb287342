"""Adds the steps from one call that queues work. Internal."""

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.python.frameworks.reading.callables import Held, functions_in, places_in
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Snippet
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.model import Call

QUEUED = "queued"


def queue(part: Builder, site: Site, target: str) -> None:
    part.edge(part.id(site.definition.name), "calls", target, site.line, tags=(QUEUED,))


def queue_from(part: Builder, site: Site, held: Held) -> None:
    """Queue whatever other code puts into a place."""
    source = part.id(site.definition.name)
    part.halves.append(Call(held.place, source, site.line, held.member, QUEUED, held.taken))


def queue_argument(file: File, part: Builder, site: Site, argument: Snippet | None) -> None:
    for target in functions_in(file, argument):
        queue(part, site, target)
    for held in places_in(file, argument):
        queue_from(part, site, held)
