"""Which definitions of an edited file mean something else than before. Internal."""

from collections.abc import Sequence
from typing import NamedTuple

from recon_tasks.knowledge.conventions import conventions_of
from recon_tasks.model import Node
from recon_tasks.query.source import owners


class Version(NamedTuple):
    """A file before or after an edit."""

    nodes: Sequence[Node]
    lines: Sequence[str]


class Difference(NamedTuple):
    """Ids of definitions, and of the file for its top level."""

    code: set[str]
    docstrings: set[str]


def difference(path: str, old: Version, new: Version) -> Difference | None:
    """None if the language can't tell, so that every changed line counts."""
    before, after = _meanings(path, old), _meanings(path, new)
    if before is None or after is None:
        return None
    found = Difference(set(), set())
    for id, is_docstring in before.keys() | after.keys():
        if before.get((id, is_docstring)) != after.get((id, is_docstring)):
            (found.docstrings if is_docstring else found.code).add(id)
    # The order of assignments and of routes matters; that of functions not.
    first, second = (_in_order(version, other) for version, other in ((old, new), (new, old)))
    found.code.update(id for id, other in zip(first, second, strict=True) if id != other)
    return found


def _meanings(path: str, version: Version) -> dict[tuple[str, bool], list[str]] | None:
    tokens = conventions_of(path).tokens(path, "\n".join(version.lines))
    if tokens is None:
        return None
    owned = owners(version.nodes, version.lines)
    found: dict[tuple[str, bool], list[str]] = {}
    for line, text, is_docstring in tokens:
        owner = owned.get(line)
        found.setdefault((owner.id if owner else path, is_docstring), []).append(text)
    return found


def _in_order(version: Version, other: Version) -> list[str]:
    shared = set(_ordered(other))
    return [id for id in _ordered(version) if id in shared]


def _ordered(version: Version) -> list[str]:
    nodes = sorted(version.nodes, key=lambda it: it.line or 0)
    return [it.id for it in nodes if it.kind in ("variable", "endpoint")]
