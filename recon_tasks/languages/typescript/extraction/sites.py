"""Turns a file's mentions into sites, each with the term that it names. Internal."""

from bisect import bisect_right

from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import DottedSite, Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE, Scope
from recon_tasks.languages.typescript.facts import THROUGH, Site
from recon_tasks.languages.typescript.terms import Declared, Imported, Member, Narrowed, Term

_WEAK = ("uses", THROUGH)  # if these lead nowhere, nothing is unresolved
_MAX_NAME = 100


def collect(outline: Outline, terms: Terms) -> tuple[list[Term], list[Site]]:
    """The distinct terms, and the sites, which hold indexes of those."""
    source, starts = outline.source, outline.source.starts
    table: dict[Term, int] = {}
    sites: list[Site] = []
    for site in outline.mentions:
        kind, scope = site.kind, site.scope
        is_weak, owner = kind in _WEAK, scope.owner.index
        if isinstance(site, DottedSite):
            first, dot, _ = site.text.partition(".")
            is_seen = (dot or is_weak) and _is_seen_outside(first, scope)
            if is_weak and not dot and not is_seen:
                continue
            term = terms.dotted(site.text, site.start, scope)
            line, name = bisect_right(starts, site.start), site.text
            if dot and (is_seen or name.count(".") > 1):
                for passed in _passed(term)[not is_seen :]:
                    sites.append(
                        Site(owner, THROUGH, table.setdefault(passed, len(table)), "", line)
                    )
        else:
            label = site.name
            is_name = is_weak and site.target.what is label and label.type == "identifier"
            if is_name and not _is_seen_outside(source.of(label), scope):
                continue
            term = terms.of(site.target)
            line, name = source.line(label), "" if is_weak else source.name(label)
        if not is_weak:
            name = name.rpartition(".")[2][:_MAX_NAME]
            sites.append(Site(owner, kind, table.setdefault(term, len(table)), name, line))
        elif isinstance(term, (Member, Declared, Imported)):
            sites.append(Site(owner, kind, table.setdefault(term, len(table)), "", line))
    return list(table), sites


def _is_seen_outside(name: str, scope: Scope) -> bool:
    """Whether a bare mention of a name can be an edge. That of a local variable can't."""
    found = scope.find(name, VALUE)
    return found is not None and bool(found.line or found.imported or found.is_loaded)


def _passed(term: Term) -> list[Term]:
    """The `a` and `a.b` of `a.b.c`."""
    found: list[Term] = []
    while isinstance(term, Member):
        term = term.owner
        while isinstance(term, Narrowed):
            term = term.subject
        found.append(term)
    return found[::-1]
