"""What a `package.json` adds to the graph: its description and its commands. Internal."""

from collections.abc import Sequence

from recon_tasks.languages import EntryPoint, Links, Lookups
from recon_tasks.languages.typescript.linking.modules import Modules
from recon_tasks.languages.typescript.linking.paths import parent


def link_manifest(
    path: str, about: Sequence[str], programs: Sequence[Sequence[str]], lookups: Lookups
) -> Links:
    modules = Modules(lookups)
    scripts = [
        EntryPoint("script", name, module.path, 1, 1)
        for name, file in programs
        if (module := modules.program(parent(path), file))
    ]
    return Links(entry_points=scripts, notes=[("project", about)] if any(about) else ())
