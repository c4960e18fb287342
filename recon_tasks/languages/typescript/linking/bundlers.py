"""What a bundler adds to resolving: its aliases, and the sources of what it writes. Internal."""

import re
from collections.abc import Collection, Iterator

from recon_tasks.languages import Lookups
from recon_tasks.languages.typescript.facts import ALIASES
from recon_tasks.languages.typescript.linking.paths import below, join, parent, upwards

_SETTINGS = [
    f"{tool}.{ending}"
    for tool in ("vite.config", "webpack.config", "rspack.config", "vitest.config")
    for ending in ("ts", "mts", "js", "mjs", "cjs")
]
_OUTPUT = re.compile(
    r"(?:dist|build|lib|out|esm|cjs)/(?:(?:esm|es|cjs|mjs|types|src)/)?"
    r"(.+?)(?:\.(?:d|esm|es|cjs|umd))?(?:\.[cm]?[jt]sx?)?"
)


def aliased(lookups: Lookups, folder: str, specifier: str) -> str | None:
    """The path that an alias in the nearest settings above `folder` makes of a specifier."""
    tables = lookups.cached("ts bundler aliases", _tables, lookups)
    home = next((above for above in upwards(folder) if above in tables), None) if tables else None
    for name, target in tables[home] if tables and home is not None else ():
        # For webpack, `name$` takes only the name itself.
        rest = "" if name == f"{specifier}$" else below(name.rstrip("/"), specifier)
        if rest is not None and name.strip("/"):
            return join(join(home or "", target), rest)
    return None


def folders(lookups: Lookups) -> Collection[str]:
    """Those that hold a bundler's settings."""
    return lookups.cached("ts bundler aliases", _tables, lookups) or ()


def _tables(lookups: Lookups) -> dict[str, list[tuple[str, str]]]:
    tables: dict[str, list[tuple[str, str]]] = {}
    for name in _SETTINGS:
        for path in lookups.named(name):
            tables.setdefault(parent(path), []).extend(lookups.declared(path, ALIASES) or ())
    return tables


def sources_of(package: str, output: str) -> Iterator[str]:
    """`src/a` for `dist/a.mjs`: where a package keeps the source of a file that it lacks."""
    if found := _OUTPUT.fullmatch(below(package, output) or ""):
        yield join(package, f"src/{found[1]}")
