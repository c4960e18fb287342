"""Bring the text index up to date, when a search needs it. Internal.

No build pays for it. It reads only the sources whose content is not the one that it has seen.
"""

from collections.abc import Iterator, Mapping

from recon_tasks.config import Layout
from recon_tasks.query.find.words import Vocabulary
from recon_tasks.query.source import read_sources, split_lines
from recon_tasks.sources.freshness import digest
from recon_tasks.store.graph.files import Files
from recon_tasks.store.graph.texts import NAME, Text, TextFile, TextIndex
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.record.manifest import Recorded
from recon_tasks.workspace.guards import Progress

_LARGEST = 1_000_000  # bytes; a larger source is data, and is found by its definitions alone


def text_index(
    layout: Layout, graph: Graph, manifest: Mapping[str, Recorded], progress: Progress
) -> TextIndex:
    code, skipped = graph.store.meta("toolchain"), Files(graph.store).skipped()
    versions = {
        path: f"{code} {entry.digest}"
        for path in graph.paths_below("")
        if (entry := manifest.get(path)) and entry.sha256 and entry.size <= _LARGEST
        if path not in skipped
    }
    file = TextFile(layout.cached(NAME), versions)
    due = [path for path in versions if path not in file.texts]

    def made() -> Iterator[tuple[str, str, Text]]:
        vocabulary = Vocabulary(graph.index())
        for done, (path, content) in enumerate(read_sources(layout.root, due), 1):
            text = "\n".join(split_lines(path, content))
            yield path, f"{code} {digest(content)}", Text.of(vocabulary.count(f"{path}\n{text}"))
            progress("text", done, len(due))
        if due:
            progress("", 0, 0)

    file.update(made())
    return TextIndex(file.texts)
