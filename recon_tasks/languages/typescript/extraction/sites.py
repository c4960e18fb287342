"""Turns a file's mentions into sites, each with the term that it names. Internal."""

from bisect import bisect_right

from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import (
    SHORTHAND,
    TYPE_USE,
    LazySite,
    Outline,
)
from recon_tasks.languages.typescript.extraction.scopes import TYPE, VALUE, Definition
from recon_tasks.languages.typescript.facts import THROUGH, Site
from recon_tasks.languages.typescript.terms import Declared, Imported, Member, Narrowed, Term

_WEAK = ("uses", THROUGH, TYPE_USE, SHORTHAND)  # where these lead nowhere, none is unresolved
_MAX_NAME = 100


def collect(outline: Outline, terms: Terms) -> tuple[list[Term], list[Site]]:
    """The distinct terms, and the sites, which hold indexes of those."""
    source, starts, names = outline.source, outline.source.starts, terms.names
    table: dict[Term, int] = {}
    sites: list[Site] = []
    term: Term
    for site in outline.mentions:
        kind, scope = site.kind, site.scope
        if isinstance(site, LazySite):
            label = site.name
            is_name = kind in _WEAK and site.target.what is label and label.type == "identifier"
            if is_name and not _may_be_edge(scope.find(source.of(label), VALUE)):
                continue
            term, start = terms.of(site.target), label.start_byte
            name = "" if kind in _WEAK else source.name(label)
        elif "." in (name := site.text):
            start = site.start
            term = terms.dotted(name, start, scope)
            first, _, rest = name.partition(".")
            is_seen = first != "this" and _may_be_edge(scope.find(first, VALUE))
            if is_seen or "." in rest:
                owner, line = scope.owner.index, bisect_right(starts, start)
                for passed in _passed(term)[not is_seen :]:
                    index = table.setdefault(passed, len(table))
                    sites.append(Site(owner, THROUGH, index, "", line))
        elif kind in _WEAK:
            found = scope.find(name, TYPE if kind == TYPE_USE else VALUE)
            if found is None or (kind == "uses" and not _may_be_edge(found)):
                continue
            term, start, kind = found.term or names.defined(found), site.start, "uses"
        else:
            term, start = names.plain(name, scope, VALUE), site.start
        if kind not in _WEAK:
            name = name.rpartition(".")[2][:_MAX_NAME]
        elif isinstance(term, (Member, Declared, Imported)):
            name = ""
        else:
            continue
        index = table.setdefault(term, len(table))
        sites.append(Site(scope.owner.index, kind, index, name, bisect_right(starts, start)))
    return list(table), sites


def _may_be_edge(found: Definition | None) -> bool:
    """Whether a bare mention of a name can be an edge. That of a local variable can't."""
    return found is not None and bool(found.imported or found.line or found.is_loaded)


def _passed(term: Term) -> list[Term]:
    """The `a` and `a.b` of `a.b.c`."""
    found: list[Term] = []
    while isinstance(term, Member):
        term = term.owner
        while isinstance(term, Narrowed):
            term = term.subject
        found.append(term)
    return found[::-1]
