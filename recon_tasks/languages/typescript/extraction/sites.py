"""Turns a file's mentions into sites, each with the term that it names. Internal."""

from bisect import bisect_right

from recon_tasks.languages.typescript.extraction.expressions import Terms
from recon_tasks.languages.typescript.extraction.outline import (
    SHORTHAND,
    TYPE_USE,
    ChainSite,
    DottedSite,
    LazySite,
    Outline,
)
from recon_tasks.languages.typescript.extraction.scopes import TYPE, VALUE, Definition, Scope
from recon_tasks.languages.typescript.facts import THROUGH, Entry, Local, Site, Step
from recon_tasks.languages.typescript.terms import Declared, Free, Imported, Member, Narrowed, Term

_WEAK = frozenset(("uses", THROUGH, TYPE_USE, SHORTHAND))  # none is unresolved if it leads nowhere
_NAMES = (Member, Declared, Imported)
_MODULE_EXPORTS = Member(Free("module"), "exports")  # no member, but the module itself
_MAX_NAME = 100

_Path = tuple[list[int], int | None, str]
"""The entries that `a.b.c` passes through, its own entry if it has a term, and its last name."""


class Sites:
    """The sites of a file, and the distinct terms of which they hold indexes."""

    def __init__(self, outline: Outline, terms: Terms) -> None:
        self.found: list[Site] = []
        self._source, self._terms = outline.source, terms
        self._indexes: dict[Term | Step, int] = {}
        self._paths: dict[tuple[object, str], _Path] = {}  # by what the first name is, and the text
        for site in outline.mentions:
            if type(site) is DottedSite:
                if "." in site.text:
                    self._add_dotted(site)
                else:
                    self._add_name(site)
            elif type(site) is ChainSite:
                self._add_chained(site)
            else:
                self._add_lazy(site)

    def entries(self) -> list[Entry]:
        """The terms. Ask once all that they name is declared."""
        named = self._terms.names.named
        return [
            Local(it.key) if type(it) is Declared and named[it.key].only_holds else it
            for it in self._indexes
        ]

    def _add(self, kind: str, term: Term, name: str, start: int, scope: Scope) -> None:
        if kind not in _WEAK:
            name = name[:_MAX_NAME]
        elif type(term) in _NAMES:
            name = ""
        else:
            return
        line = bisect_right(self._source.starts, start)
        self.found.append(Site(scope.owner.index, kind, self._index(term), name, line))

    def _add_name(self, site: DottedSite) -> None:
        kind, name, scope = site.kind, site.text, site.scope
        if kind not in _WEAK:
            self._add(kind, self._terms.names.plain(name, scope, VALUE), name, site.start, scope)
            return
        found = scope.find(name, TYPE if kind == TYPE_USE else VALUE)
        if found is not None and (kind != "uses" or _may_be_edge(found)):
            self._add("uses", found.term or self._terms.names.defined(found), "", site.start, scope)

    def _add_chained(self, site: ChainSite) -> None:
        term = self._terms.of_result(site.call, site.name, site.scope)
        self._add(site.kind, term, site.name, site.start, site.scope)

    def _add_lazy(self, site: LazySite) -> None:
        label, scope, is_weak = site.name, site.scope, site.kind in _WEAK
        is_name = is_weak and site.target.what is label and label.type == "identifier"
        if not is_name or _may_be_edge(scope.find(self._source.of(label), VALUE)):
            name = "" if is_weak else self._source.name(label).rpartition(".")[2]
            self._add(site.kind, self._terms.of(site.target), name, label.start_byte, scope)

    def _add_dotted(self, site: DottedSite) -> None:
        text, scope, kind = site.text, site.scope, site.kind
        first = text.partition(".")[0]
        found = None if first == "this" else scope.find(first, VALUE)
        key = scope.this if first == "this" else found, text
        path = self._paths.get(key)
        if path is None:
            if first in self._terms.guards.first_names or first == "module":
                path = self._whole_path(site, found)
            else:
                path = self._paths[key] = self._path(site, found)
        passed, index, name = path
        owner, line = scope.owner.index, bisect_right(self._source.starts, site.start)
        for through in passed:
            self.found.append(Site(owner, THROUGH, through, "", line))
        if index is None:
            self._add(kind, None, name, site.start, scope)
        else:
            self.found.append(Site(owner, kind, index, "" if kind in _WEAK else name, line))

    def _path(self, site: DottedSite, found: Definition | None) -> _Path:
        first, *rest = site.text.split(".")
        term = self._terms.names.first(first, site.scope)
        if term is None:
            return [], None, rest[-1][:_MAX_NAME]
        indexes = self._indexes
        steps = [indexes.setdefault(term, len(indexes))]
        for name in rest:
            steps.append(indexes.setdefault(Step(steps[-1], name), len(indexes)))
        return steps[not _may_be_edge(found) : -1], steps[-1], rest[-1][:_MAX_NAME]

    def _whole_path(self, site: DottedSite, found: Definition | None) -> _Path:
        """Like `_path`, by way of the whole term, in which a test may say more of a receiver."""
        term = self._terms.dotted(site.text, site.start, site.scope)
        index = None if term is None else self._index(term)
        passed = []
        while type(term) is Member:
            term = term.owner
            while type(term) is Narrowed:
                term = term.subject
            if type(term) is Member or _may_be_edge(found):
                passed.append(self._index(term))
        return passed[::-1], index, site.text.rpartition(".")[2][:_MAX_NAME]

    def _index(self, term: Term) -> int:
        entry: Term | Step = term
        if type(term) is Member and term != _MODULE_EXPORTS:
            entry = Step(self._index(term.owner), term.name)
        return self._indexes.setdefault(entry, len(self._indexes))


def _may_be_edge(found: Definition | None) -> bool:
    """Whether a bare mention of a name can be an edge. That of a local variable can't."""
    return found is not None and bool(found.imported or found.line or found.is_loaded)
