"""An outlined file's nodes and imports. Internal."""

import re
from typing import Any

from recon_tasks.languages import Links, Lookups
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.outline.facts import Body, Definition, Import
from recon_tasks.languages.outline.grpc import server_notes
from recon_tasks.languages.outline.imports import RESOLVERS

_TEST_PATH = re.compile(
    r"(?:^|/)(?:[Tt]ests?|spec|[\w.]+\.\w*Tests|(?:android|common|jvm)Test)/"
    r"|(?:^|/)(?:test_[^/]*|[^/]*_(?:test|spec|unittest)|tests)\.\w+$"
)


def link(path: str, stored: Any, lookups: Lookups) -> Links:
    body, part = Body(*stored), Builder(path)
    module = path.rpartition(".")[0].replace("/", ".")
    test = ("test",) if _TEST_PATH.search(path) else ()
    tags = (*test, "outline", *["partial"] * body.is_partial)
    name = module.rpartition(".")[2] or path
    part.define("", "module", name, module or path, 1, body.length, None, "", body.docstring, tags)
    definitions = list(map(Definition._make, body.definitions))
    part.notes += () if test else server_notes(path, definitions)
    for it in definitions:
        part.define(
            it.key,
            it.kind,
            it.name,
            f"{it.namespace or module}.{it.qualname}",
            it.line,
            it.end_line,
            part.id(it.parent),
            it.signature,
            it.docstring,
            ("test",) if it.is_test else test,
        )
    for statement in map(Import._make, body.imports):
        for name, target in RESOLVERS[statement.form](path, statement, lookups):
            if target is None:
                part.unresolved(path, "imports", name, statement.line)
            elif target != path:
                part.edge(path, "imports", target, statement.line)
    return part.links()
