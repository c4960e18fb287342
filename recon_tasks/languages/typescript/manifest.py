"""What a `package.json` adds to the graph: its description and its commands. Internal."""

from collections.abc import Iterator, Sequence

from recon_tasks.languages import EntryPoint, Links, Lookups

Programs = Sequence[Sequence[str]]
"""Each command's name and file."""


def link_manifest(path: str, about: Sequence[str], programs: Programs, lookups: Lookups) -> Links:
    scripts = list(_scripts(path, programs, lookups)) if programs else []
    return Links(entry_points=scripts, notes=[("project", about)] if any(about) else ())


def _scripts(path: str, programs: Programs, lookups: Lookups) -> Iterator[EntryPoint]:
    # Many Python projects have a `package.json` for their tools, and never need the linker.
    from recon_tasks.languages.typescript.linking.modules import Modules
    from recon_tasks.languages.typescript.linking.paths import parent

    modules = Modules(lookups)
    for name, file in programs:
        if module := modules.program(parent(path), file):
            yield EntryPoint("script", name, module.path, 1, 1)
