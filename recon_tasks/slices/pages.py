"""The files under `.ste/state/` that belong to no one source. Internal."""

import json
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from recon_tasks.slices.names import DOMAINS, INDEXES, NOTICE, slice_path
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.slices import Slices


class Page(NamedTuple):
    subject: str  # the page is rendered again when the store owes `index` this
    render: Callable[[Store], bytes]


def _index(type: str, store: Store) -> bytes:
    from recon_tasks.slices.writer import Inline, to_yaml

    entries = [
        Inline(id=id, **summary, slice=slice_path(type, id))
        for id, summary in Slices(store).summaries(type)
    ]
    return to_yaml({"domain": DOMAINS[type], "type": type, "entries": entries})


def _architecture(store: Store) -> bytes:
    from recon_tasks.knowledge.architecture import architecture_of
    from recon_tasks.slices.architecture import render_architecture

    return render_architecture(architecture_of(Graph(store)))


def summarised_unread(store: Store) -> dict[str, int]:
    """The counts of unread files that the summary has. They are no part of the graph."""
    counts: dict[str, int] = json.loads(store.meta("unread") or "{}")
    return counts


def summarise_unread(store: Store, counts: dict[str, int]) -> None:
    if counts != summarised_unread(store):
        store.set_meta("unread", json.dumps(counts))
        store.owe("index", [("architecture", "the files that recon does not read changed")])


def _summary(store: Store) -> bytes:
    from recon_tasks.knowledge.architecture import architecture_of
    from recon_tasks.knowledge.summary import summary_lines

    architecture = architecture_of(Graph(store))._replace(unread=summarised_unread(store))
    lines = f"<!-- {NOTICE} -->", *summary_lines(architecture)
    return "".join(f"{line}\n" for line in lines).encode()


PAGES = {path: Page(type, partial(_index, type)) for type, path in INDEXES.items()} | {
    "graph/architecture.yaml": Page("architecture", _architecture),
    "SUMMARY.md": Page("architecture", _summary),
}
