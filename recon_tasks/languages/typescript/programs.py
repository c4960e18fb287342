"""What a `package.json` adds to the graph: its description and its commands. Internal."""

from collections.abc import Iterator

import msgspec

from recon_tasks.languages import EntryPoint, Links, Lookups
from recon_tasks.languages.typescript.facts import Package


def link_package(path: str, body: object, lookups: Lookups) -> Links:
    package = msgspec.convert(body, Package)
    about = [package.name, package.description]
    scripts = list(_scripts(path, package, lookups)) if package.programs else []
    return Links(entry_points=scripts, notes=[("project", about)] if any(about) else ())


def _scripts(path: str, package: Package, lookups: Lookups) -> Iterator[EntryPoint]:
    # Many Python projects have a `package.json` for their tools, and never need the linker.
    from recon_tasks.languages.typescript.linking.modules import Modules
    from recon_tasks.languages.typescript.linking.paths import parent

    modules = Modules(lookups)
    for name, file in package.programs:
        if module := modules.program(parent(path), file):
            yield EntryPoint("script", name, module.path, 1, 1)
